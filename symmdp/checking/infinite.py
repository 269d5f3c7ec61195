"""Statements in which a value may be ∞, −∞ or undefined."""

from collections.abc import Callable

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
    branches,
    is_a,
    joined,
    substitute,
    subterms,
)

ENDS = {1: INFINITY, -1: -INFINITY}
DIRECTION = {INFINITY: 1, -INFINITY: -1}
Decide = Callable[[Term, Region], bool | None]


def is_finite(x: Term) -> bool:
    return not any(is_a(y, "oo", "undefined") for y in subterms(x))


def decide_extended(statement: Term, region: Region, decide_finite: Decide) -> bool | None:
    """Splits the region until each value is finite throughout or nowhere, and compares the infinite ones."""
    if is_finite(statement):
        return decide_finite(statement, region)
    split = next(
        (x for x in subterms(statement) if is_a(x, "cases") and not is_finite(x)),
        None,
    )
    if split is None:
        return decide_finite(compared(statement, region), region)
    outcomes = []
    for value, condition in branches(split) if len(split.args) > 2 else [split.args]:
        if not (part := region.where(condition)).is_empty():
            outcomes.append(decide_extended(substitute(statement, {split: value}), part, decide_finite))
        region = region.where(apply("not", condition))
    outcomes.append(region.is_empty())
    return False if False in outcomes else all(outcomes) or None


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
