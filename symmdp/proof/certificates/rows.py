"""The checker's own reading of a model, from its rows as written."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from symmdp.algebra import Exact, Rational, reachable, to_term
from symmdp.model import MDP, Policy
from symmdp.model.quantities import resolve
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, joined


class Move(NamedTuple):
    probability: Exact
    reward: Exact
    next: Hashable


class System(NamedTuple):
    """v = r + γPv. A state that is left out can reach one for which the policy has no action."""

    states: list[Hashable]
    P: list[dict[int, Exact]]
    r: list[Exact]


def moves(mdp: MDP) -> Mapping[Hashable, Mapping[Hashable, list[Move]]]:
    """What can follow each state and action, with the rewards for leaving and for entering added."""
    if moves not in mdp.cache:
        table: dict[Hashable, dict[Hashable, list[Move]]] = {s: {} for s in mdp.states}
        for s, a, next, p, r in mdp.rows:
            if p and s not in mdp.terminal:
                reward = r + mdp.state_rewards.get(s, 0) + mdp.entry_rewards.get(next, 0)
                table[s].setdefault(a, []).append(Move(p, reward, next))
        mdp.cache[moves] = table
    return mdp.cache[moves]


def system(mdp: MDP, mark: str) -> System:
    """The equations of the policy with this name."""
    if (System, mark) not in mdp.cache:
        mdp.cache[System, mark] = policy_system(mdp, mdp.policy_named(mark))
    return mdp.cache[System, mark]


def chain_for(mdp: MDP, quantity: Quantity) -> System:
    """The chain of the quantity's policy. For a duration, its rewards count the steps."""
    mark = resolve(mdp, quantity).policy
    require(mark not in (None, "*") and quantity.steps is None, f"{to_text(quantity)} needs a policy")
    equations = system(mdp, mark or "pi")
    if quantity.kind == "duration":
        return equations._replace(r=[Rational(int(s not in mdp.terminal)) for s in equations.states])
    if mdp.clock:  # a bias in time is that of the ticks over γ, apart from terminal values
        paid = zip(equations.states, equations.r, strict=True)
        return equations._replace(r=[mdp.discount * r if s in mdp.terminal else r for s, r in paid])
    return equations


def policy_system(mdp: MDP, policy: Policy) -> System:
    steps = {
        s: [(w * p, r, next) for a, w in policy.get(s, {}).items() if w for p, r, next in actions[a]]
        for s, actions in moves(mdp).items()
    }
    before: dict[Hashable, list[Hashable]] = {s: [] for s in steps}
    for s in steps:
        for _, _, next in steps[s]:
            before[next].append(s)
    open_ended = reachable((s for s in steps if not steps[s] and s not in mdp.terminal), before.__getitem__)
    index = {s: i for i, s in enumerate(s for s in mdp.states if s not in open_ended)}
    P, rewards = [], []
    for s in index:
        row: dict[int, Exact] = {}
        reward = mdp.terminal.get(s, Rational(0))
        for p, r, next in steps[s]:
            row[index[next]] = row.get(index[next], 0) + p
            reward += p * r
        P.append(row)
        rewards.append(reward)
    return System(list(index), P, rewards)


def place(equations: System, s: Hashable) -> int:
    require(s in equations.states, f"the policy gives {s} no value")
    return equations.states.index(s)


def weighted(mdp: MDP, parts: Iterable[tuple[Exact, Term]]) -> Term:
    return joined("+", (x if w == 1 else to_term(w, mdp.decimals) * x for w, x in parts if w))
