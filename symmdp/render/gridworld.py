"""A gridworld as a map and a few sentences. The sentences are given only if they reproduce every row."""

from collections import Counter, defaultdict
from typing import Any

from symmdp.algebra import Exact, Rational, to_term
from symmdp.model import MDP
from symmdp.model.grid import Grid, named_move
from symmdp.render.document import Table
from symmdp.syntax.term import Name, Term, Words

Rewards = dict[tuple[str, Any], Exact]  # by ("move", into), ("jump", from) or ("bump", None)


def grid_table(mdp: MDP, grid: Grid) -> Table:
    names = {cell: Name(mdp.label(state)) for state, cell in grid.cells.items()}
    return Table(
        (), tuple(tuple((names.get((r, c), "■"),) for c in range(grid.width)) for r in range(grid.height))
    )


def grid_rules(mdp: MDP, grid: Grid) -> list[Words]:
    """How moves go and what they pay, or nothing where the model is not that regular."""
    slip, pays = _slip(mdp, grid), rewards_by_place(mdp, grid)
    if slip is None or pays is None:
        return []

    def number(x: Exact) -> Term:
        return to_term(x, mdp.decimals)

    verb = "costs" if mdp.minimise else "pays"
    rules: list[Words] = [(f"The actions are {', '.join(map(mdp.label, mdp.all_actions))}.",)]
    if slip != 0:
        aimed, aside = number(1 - slip), number(slip / 2)
        rules.append(
            ("A move goes as aimed with probability ", aimed, ", and to each side with ", aside, ".")
        )
    rules.append((f"A move {verb} ", number(_usual(pays)), ", except as follows." if unusual(pays) else "."))
    for (kind, state), reward in unusual(pays).items():
        paying = (f" {verb} ", number(reward), ".")
        if kind == "move":
            rules.append(("A move into ", Name(mdp.label(state)), *paying))
        else:
            source, target = Name(mdp.label(state)), Name(mdp.label(grid.jumps[state]))
            rules.append(("From ", source, " every action jumps to ", target, " and", *paying))
    if (bump := pays.get(("bump", None))) is not None:
        obstacle = "a wall or the edge" if grid.walls else "the edge"
        rules.append((f"A move that meets {obstacle} stays where it is and {verb} ", number(bump), "."))
    return rules


def _usual(pays: Rewards) -> Exact:
    return Counter(reward for (kind, _), reward in pays.items() if kind == "move").most_common(1)[0][0]


def unusual(pays: Rewards) -> Rewards:
    """The jumps, and the moves that do not pay what most moves do."""
    usual = pays and _usual(pays)
    return {key: x for key, x in pays.items() if key[0] == "jump" or (key[0] == "move" and x != usual)}


def _slip(mdp: MDP, grid: Grid) -> Exact | None:
    """The probability of going to one side or the other, if that one number gives every transition."""
    moving = [s for s in mdp.states if s not in mdp.terminal]
    if len(grid.cells) < len(mdp.states) or not all(map(named_move, mdp.all_actions)):
        return None
    if any(len(mdp.actions(s)) < len(mdp.all_actions) for s in moving):
        return None
    states = {cell: state for state, cell in grid.cells.items()}
    chances: dict[tuple[Any, Any], dict[Any, Exact]] = defaultdict(lambda: defaultdict(Rational))
    for state, action, after, p, _ in mdp.rows:
        if p != 0 and state not in grid.jumps:
            chances[state, action][after] += p

    def reached(state: Any, action: Any) -> list[Any]:
        (r, c), (dr, dc) = grid.cells[state], grid.directions[action]
        return [states.get((r + i, c + j), state) for i, j in ((dr, dc), (dc, dr), (-dc, -dr))]

    slips = (1 - own.get(to, 0) for (s, a), own in chances.items() if (to := reached(s, a)[0]) != s)
    if (slip := next(slips, None)) is None:
        return None
    for pair, own in chances.items():
        left = own.copy()
        for after, p in zip(reached(*pair), (1 - slip, slip / 2, slip / 2), strict=True):
            left[after] -= p
        if any(p != 0 for p in left.values()):
            return None
    return Rational(0) + slip


def rewards_by_place(mdp: MDP, grid: Grid) -> Rewards | None:
    """The reward for a bump, for each jump and for a move into each cell, if it depends on nothing else."""
    pays: Rewards = {}
    for state, _, after, p, reward in mdp.rows:
        key = (
            ("jump", state) if state in grid.jumps else ("bump", None) if after == state else ("move", after)
        )
        if p != 0 and pays.setdefault(key, reward) != reward:
            return None
    return pays if any(kind == "move" for kind, _ in pays) else None
