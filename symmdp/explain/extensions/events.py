"""The working for beliefs, by Bayes' rule, and for the probability of a trajectory, factor by factor."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod

from symmdp.algebra import Rational, evaluate, reachable, to_term, variables
from symmdp.errors import LimitError
from symmdp.explain.equations import number
from symmdp.explain.linear import unknowns
from symmdp.explain.working import MAX_WORKING, all_equal
from symmdp.model import MDP
from symmdp.model.events import is_about_the_return, step_of, stories
from symmdp.model.quantities import state_of
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.certificates.events import paths
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    TRUE,
    UNDEFINED,
    ZERO,
    Apply,
    Quantity,
    Term,
    Words,
    apply,
    branches,
    equation,
    joined,
    substitute,
)

MAX_BELIEFS = 200  # in one derivation


def explain_beliefs(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    """Where a history may be impossible, the working supposes that it is not."""
    formulas = {x: next(v for v, _ in branches(value) if v != UNDEFINED) for x, value in claims.items()}
    possible = tuple(dict.fromkeys(c for value in claims.values() if (c := _where_defined(value)) != TRUE))
    steps: list[Step] = []
    room, title = MAX_WORKING, None
    for x, lines in _updates(mdp, formulas):
        if (room := room - sum(len(to_text(line.statement)) for line in lines)) < 0:
            raise LimitError("it would run to many pages; ask about a shorter history")
        heading = _stage(mdp, x) if x.args[1:] != title else ()
        if possible and not steps:
            heading = (*heading, ", supposing ", joined("and", possible))
        steps += [replace(lines[0], heading=heading), *lines[1:]]
        title = x.args[1:]
    return Derivation(("Beliefs",), all_equal(formulas), tuple(steps), possible, mdp)


def _where_defined(value: Term) -> Term:
    (first, condition), *rest = branches(value)
    if not rest or first != UNDEFINED:
        return condition
    return apply("not", condition) if rest[0][1] == TRUE else rest[0][1]


def _updates(mdp: MDP, claims: Mapping[Quantity, Term]) -> Iterator[tuple[Quantity, list[Step]]]:
    """Each belief that is needed, the earliest first, with its lines."""
    own: dict[Quantity, Term] = {}
    needed = reachable(claims, lambda x: unknowns(own.setdefault(x, definition(mdp, x))))
    if len(needed) > MAX_BELIEFS:
        raise LimitError(f"it would need more than {MAX_BELIEFS} beliefs; ask about a shorter history")
    values: dict[Term, Term] = {}

    def order(x: Quantity) -> tuple[int, bool, str, int]:
        observed = bool(x.args[1:]) and step_of(mdp, x.args[-1])[1] is not None
        return len(x.args), observed, repr(x.args[1:]), mdp.index[state_of(mdp, x)]

    for x in sorted(needed, key=order):
        known = tuple(equation(y, values[y]) for y in unknowns(own[x]))
        filled = _without_zeros(substitute(own[x], values))
        values[x] = to_term(value := evaluate(filled), mdp.decimals and not variables(value))
        lines = [Step(equation(x, filled), "definition", known)]
        if known and len(x.args) > 1 and len(to_text(own[x])) < 150 and x in claims:
            lines.insert(0, Step(equation(x, own[x]), "definition", known))
        for result in dict.fromkeys([values[x], claims.get(x, values[x])]):
            if to_text(result) != to_text(lines[-1].statement.children[1]) or x in claims:
                lines += [Step(equation(x, result), "algebra", (lines[-1].statement,))] * (
                    equation(x, result) != lines[-1].statement
                )
            else:
                lines[-1] = replace(lines[-1], statement=equation(x, result))
        yield x, lines


def _without_zeros(x: Term) -> Term:
    """x without the summands that have a factor 0."""
    x = x.map(_without_zeros)
    if isinstance(x, Apply) and x.op == "*" and ZERO in x.args:
        return ZERO
    return joined("+", (y for y in x.args if y != ZERO)) if isinstance(x, Apply) and x.op == "+" else x


def _stage(mdp: MDP, x: Quantity) -> Words:
    if len(x.args) == 1:
        return ("At the start",)
    *_, last = x.args[-1].children
    if step_of(mdp, x.args[-1])[1] is None:
        return ("Predict: where ", last, " leads") if mdp.has_actions else ("Predict: one step on",)
    return ("Update: weigh each state by its chance of giving ", last, ", and normalise")


def explain_chances(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    steps = [step for x, value in claims.items() for step in _chance(mdp, x, value)]
    return Derivation(("Probabilities",), all_equal(claims), tuple(steps), model=mdp)


def _chance(mdp: MDP, x: Quantity, value: Term) -> list[Step]:
    try:
        written = None if branches(value)[1:] else definition(mdp, x)
    except LimitError:
        written = None
    if written is None:
        return [Step(equation(x, value), "probability", reason=("add up the ways in which it can happen",))]
    lines = [
        Step(equation(x, written), "definition", heading=("Multiply along each way in which it can happen",))
    ]
    whole, given = (None, None) if is_about_the_return(x) else stories(mdp, x)
    if whole and not given and len(found := paths(whole)) == 1 and found[0]:
        lines[0] = replace(
            lines[0], heading=("Factor by factor: ", Apply("*", tuple(f.name for f in found[0])))
        )
        shares = [[f.value for f in found[0] if f.by_agent == side] for side in (True, False)]
        if all(shares) and len(found[0]) > 2:
            split = Apply("*", tuple(number(mdp, prod(share, start=Rational(1))) for share in shares))
            reason = ("the agent's share, times the environment's",)
            lines.append(Step(equation(x, split), "algebra", (lines[0].statement,), reason))
    if equation(x, value) != lines[-1].statement:
        lines.append(Step(equation(x, value), "algebra", (lines[-1].statement,)))
    return lines
