"""Statements whose values are by cases, and may be ∞, −∞ or undefined in some of them."""

from collections.abc import Callable
from itertools import islice

from symmdp.algebra import NOT_FINITE, Region
from symmdp.algebra.formula import SIGNS
from symmdp.checking.verdicts import Undecided
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    FALSE,
    INFINITY,
    TRUE,
    UNDEFINED,
    ZERO,
    Apply,
    Term,
    apply,
    is_a,
    joined,
    substitute,
    subterms,
)

MAX_PARTS = 400
ENDS = {1: INFINITY, -1: -INFINITY}
DIRECTION = {INFINITY: 1, -INFINITY: -1}
Decide = Callable[[Term, Region], bool | None]


def is_finite(x: Term) -> bool:
    return not any(is_a(y, "oo", "undefined") for y in subterms(x))


def decide_by_parts(
    statement: Term, region: Region, decide_finite: Decide, one_variable: bool
) -> bool | None:
    """Splits the region until each value is finite throughout or nowhere, and compares the infinite ones.

    With `one_variable`, every formula by cases and every maximum is split, so that roots alone decide.
    """
    outcomes, waiting = [], [(statement, region)]
    for x, part in islice(waiting, MAX_PARTS):
        if not (split := choice_in(x, one_variable)):
            outcomes.append(decide_finite(x if is_finite(x) else compared(x, part), part))
            if outcomes[-1] is False:
                return False
            continue
        for value, condition in options(split):
            if not (taken := part.where(condition)).is_empty():
                waiting.append((substitute(x, {split: value}), taken))
            part = part.where(apply("not", condition))
        if part.is_empty() is False:
            return False
    return (len(waiting) <= MAX_PARTS and all(outcomes)) or None


def choice_in(x: Term, every: bool) -> Apply | None:
    """The outermost formula by cases, or else the innermost maximum, that is to be split."""
    found = [y for y in subterms(x) if is_a(y, "cases") and (every or not is_finite(y))]
    extremes = [y for y in subterms(x) if is_a(y, "max", "min", "abs") and every and is_finite(y)]
    return next(iter([*found, *reversed(extremes)]), None)


def options(x: Apply) -> list[tuple[Term, Term]]:
    if x.op == "cases":
        return list(zip(x.args[::2], x.args[1::2], strict=True))
    args = (x.args[0], -x.args[0]) if x.op == "abs" else x.args
    op = "<=" if x.op == "min" else ">="
    return [(a, joined("and", (apply(op, a, b) for b in args[i + 1 :]))) for i, a in enumerate(args)]


def compared(statement: Term, region: Region) -> Term:
    if not is_a(statement, *SIGNS):
        return statement.map(lambda part: compared(part, region))
    left, right = (extended(side, region) for side in statement.args)
    if left not in NOT_FINITE and right not in NOT_FINITE:
        return apply(statement.op, left, right)
    if UNDEFINED in (left, right):
        holds = statement.op == ("=" if left == right else "!=")
    else:
        gap = DIRECTION.get(left, 0) - DIRECTION.get(right, 0)
        holds = (gap > 0) - (gap < 0) in SIGNS[statement.op]
    return TRUE if holds else FALSE


def extended(x: Term, region: Region) -> Term:
    """x as ∞, −∞, undefined, or a term with none of these in it. A weight of 0 makes anything 0."""
    if x in NOT_FINITE or is_finite(x):
        return x
    assert isinstance(x, Apply)
    args = [extended(arg, region) for arg in x.args]
    ends, finite = [arg for arg in args if arg in NOT_FINITE], [arg for arg in args if arg not in NOT_FINITE]
    if not ends:
        return Apply(x.op, tuple(args))
    match x.op:
        case "*" if sign(joined("*", finite), region) == 0:
            return ZERO
        case _ if UNDEFINED in ends:
            return UNDEFINED
        case "+":
            return ends[0] if len(set(ends)) == 1 else UNDEFINED
        case "neg":
            return ENDS[-DIRECTION[ends[0]]]
        case "*" | "/" if x.op == "*" or args[1] not in NOT_FINITE:
            return ENDS.get(sign(joined("*", finite), region) * (-1) ** ends.count(-INFINITY), UNDEFINED)
        case "max" | "min":
            winner = ENDS[1 if x.op == "max" else -1]
            return winner if winner in ends else joined(x.op, finite or ends[:1])
    raise Undecided(f"{to_text(x)} cannot be worked out exactly")


def sign(x: Term, region: Region) -> int:
    value = region.value(x)
    if value is None or (found := region.sign(value)) is None:
        raise Undecided(f"∞ is multiplied by {to_text(x)}, whose sign is not fixed")
    return found
