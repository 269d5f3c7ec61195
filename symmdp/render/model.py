"""A model as a paper would state it: its conventions in words, and then its transitions."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, starmap
from typing import Any

from symmdp.algebra import Exact, Rational, to_term
from symmdp.model import MDP
from symmdp.model.clock import Clock
from symmdp.model.control import LinearQuadratic
from symmdp.model.policy import Policy
from symmdp.model.table import Row
from symmdp.render.document import Block, Fold, Item, Items, Paragraph, Table, equations
from symmdp.render.gridworld import grid_rules, grid_table
from symmdp.syntax.term import Name, Sym, Term, Words, apply, equation, joined

MOST_ROWS = 150  # of a table of transitions; a larger model is summarised
MOST_LISTED = 30  # states in a sentence


def model_blocks(mdp: MDP, transitions: bool = True, parameters: bool = True) -> tuple[Block, ...]:
    """All that a reader needs in order to solve the model.

    Leave out `transitions` beside a state diagram, and `parameters` where each question states its own.
    """
    if isinstance(mdp, LinearQuadratic):
        return tuple(_system(mdp, parameters))
    facts = Items(tuple(map(Item, [*(_parameters(mdp) if parameters else ()), *_facts(mdp)])))
    return (*(_transitions(mdp) if transitions else ()), *_observations(mdp), facts)


def number(mdp: MDP, x: Exact) -> Term:
    """x in decimals or fractions, as the model's author writes."""
    return to_term(x, mdp.decimals)


def name(mdp: MDP, x: Any) -> Name:
    return Name(mdp.label(x))


def listed(items: Iterable[Words], separator: str = ", ") -> Words:
    """The items in one phrase, cut short when there are many."""
    shown = list(islice(items, MOST_LISTED + 1))
    shown[MOST_LISTED:] = [("…",)] * (len(shown) > MOST_LISTED)
    return tuple(word for item in shown for word in (separator, *item))[1:]


def _noun(mdp: MDP) -> str:
    return "cost" if mdp.minimise else "reward"


def transition_table(mdp: MDP, most: int | None = None) -> Table:
    """The rows as written. A state or an action is named only on its first row."""
    rows, before = [], None
    for row in islice(starmap(Row, mdp.clock.jumps(mdp)) if mdp.clock else mdp.table.rows(), most):
        state: Words = () if before and before[0] == row.state else (name(mdp, row.state),)
        action: Words = () if before == row[:2] else (name(mdp, row.action),)
        cells = (number(mdp, row.probability),), (number(mdp, row.reward),)
        rows.append((state, *[action] * mdp.has_actions, (name(mdp, row.next),), *cells))
        before = row[:2]
    numbers = ("rate", f"{_noun(mdp)} of the jump") if mdp.clock else ("probability", _noun(mdp))
    header = ("state", *["action"] * mdp.has_actions, "next", *numbers)
    return Table(tuple((word,) for word in header), tuple(rows))


def _transitions(mdp: MDP) -> Iterator[Block]:
    count = len(mdp.table.next)
    if mdp.grid and max(mdp.grid.height, mdp.grid.width) <= MOST_LISTED:
        yield grid_table(mdp, mdp.grid)
        if rules := grid_rules(mdp, mdp.grid):
            yield Items(tuple(map(Item, rules)))
            yield from [Fold(("Transitions",), (transition_table(mdp),))] * (count <= MOST_ROWS)
            return
    if count > MOST_ROWS:
        yield Paragraph(
            (f"{len(mdp.states):,} states and {count:,} transitions, of which these are the first:",)
        )
    yield transition_table(mdp, 10 if count > MOST_ROWS else None)


def _observations(mdp: MDP) -> Iterator[Block]:
    if mdp.observations:
        header = (
            *(["state"] if mdp.observations.by_state else ["action", "next"]),
            "observation",
            "probability",
        )
        rows = mdp.observations.rows()
        cells = ((*((name(mdp, x),) for x in row[:-1]), (number(mdp, row[-1]),)) for row in rows[:MOST_ROWS])
        yield Table(tuple((word,) for word in header), tuple(cells))
        yield from [Paragraph((f"… and {len(rows) - MOST_ROWS:,} more rows.",))] * (len(rows) > MOST_ROWS)


def _system(system: LinearQuadratic, parameters: bool) -> Iterator[Block]:
    A, B, Q, R, K, x, u = map(Sym, "ABQRKxu")
    state, control, final = (
        a * y**2 if system.is_scalar else apply("transpose", y) * a * y
        for a, y in ((Q, x), (R, u), (apply("P_", 0), x))
    )
    moves = equation(Sym("x'"), A * x + B * u)
    opening = "The state moves by ", moves, ", and each step costs ", state + control, ", where"
    given = [equation(Sym(key), system.shown(system.matrices[key])) for key in "ABQR"]
    if system.is_scalar:
        yield Paragraph((*opening, " ", *listed((x,) for x in given), "."))
    else:
        yield from (Paragraph(opening), equations(*given))
    facts = [*(_parameters(system) if parameters else ()), *_horizon(system)]
    if "final" in system.matrices:
        last = equation(apply("P_", 0), system.shown(system.final))
        facts.append(("When no decision is left, the cost is ", final, ", where ", last, "."))
    if system.K:
        facts.append(
            ("The policy is ", equation(u, K * x), ", where ", equation(K, system.shown(system.K)), ".")
        )
    yield from [Items(tuple(map(Item, facts)))] * bool(facts)


def _parameters(mdp: MDP) -> Iterator[Words]:
    discount = number(mdp, mdp.discount)
    symbol = Sym(mdp.ranges.discount or "gamma")
    named = mdp.ranges.discount is not None and discount != symbol
    if not mdp.clock:
        yield "The discount is ", equation(symbol, discount) if named else discount, "."
    if ranges := list(_ranges(mdp)):
        yield "Parameters: ", *listed(ranges, "; "), "."


def _horizon(mdp: MDP) -> Iterator[Words]:
    if mdp.horizon is not None:
        yield (f"The horizon is {mdp.horizon} decision{'s' * (mdp.horizon != 1)}.",)


def _time(mdp: MDP, clock: Clock) -> Iterator[Words]:
    each = (
        (number(mdp, x), *(" for ", name(mdp, a)) * mdp.has_actions, " in ", name(mdp, s))
        for (s, a), x in clock.reward_rates.items()
    )
    if clock.reward_rates:
        yield f"The {_noun(mdp)} for each unit of time is ", *listed(each, "; "), ". Any other is 0."
    yield "The discount rate is ", number(mdp, clock.discount_rate), "."


def _facts(mdp: MDP) -> Iterator[Words]:
    yield from _horizon(mdp)
    if mdp.clock:
        yield from _time(mdp, mdp.clock)
    if mdp.minimise:
        yield ("The numbers are costs, which the agent minimises.",)
    if mdp.terminal:
        worth = ((name(mdp, s), " (worth ", number(mdp, x), ")") for s, x in mdp.terminal.items())
        yield f"Terminal state{'s' * (len(mdp.terminal) > 1)}: ", *listed(worth), "."
    for rewards, step in (mdp.state_rewards, "leaves"), (mdp.entry_rewards, "arrives in"):
        if rewards:
            each = ((number(mdp, x), " for ", name(mdp, s)) for s, x in rewards.items())
            opening = f"Each step that {step} a state, even from it to itself, adds a {_noun(mdp)}: "
            yield opening, *listed(each), "."
    if mdp.start:
        yield "Episodes start in ", *_distribution(mdp, mdp.start), "."
    yield from _policies(mdp)
    yield from ((note,) for note in mdp.notes)


def _ranges(mdp: MDP) -> Iterator[Words]:
    for parameter, conditions in mdp.ranges.conditions.items():
        yield (joined("and", conditions),) if conditions else (Sym(parameter), " is real")
    for parameter, x in mdp.fixed.items():
        if parameter != mdp.ranges.discount:
            yield (equation(Sym(parameter), number(mdp, x)),)


def _distribution(mdp: MDP, weights: Mapping[Any, Exact]) -> Words:
    if list(weights.values()) == [Rational(1)]:
        return (name(mdp, *weights),)
    return listed(((name(mdp, x), " with probability ", number(mdp, p)) for x, p in weights.items()), " or ")


def _policies(mdp: MDP) -> Iterator[Words]:
    def choices(policy: Policy) -> Words:
        open_ = ((s, choice) for s, choice in policy.items() if len(mdp.actions(s)) > 1)
        return listed(((*_distribution(mdp, choice), " in ", name(mdp, s)) for s, choice in open_), "; ")

    for title, policy in mdp.policies.items():
        yield f"The policy “{title}” takes ", *(choices(policy) or ("the only action",)), "."
    if mdp.policy_name == "uniform":
        yield "The policy ", Sym("pi"), " takes each of a state's actions with equal probability."
    elif mdp.policy_name:
        yield "The policy ", Sym("pi"), f" is “{mdp.policy_name}”."
    elif mdp.policy and choices(mdp.policy):
        yield "The policy ", Sym("pi"), " takes ", *choices(mdp.policy), "."
