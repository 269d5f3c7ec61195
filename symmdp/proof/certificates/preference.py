"""Checks on what is said of confirmed formulas: where one is at least another, and where one is greatest."""

from collections.abc import Iterator

from symmdp.algebra import NOT_FINITE, Region
from symmdp.proof.verdict import require
from symmdp.syntax.term import FALSE, INFINITY, TRUE, UNDEFINED, Term, apply, branches


def _cases(formula: Term, region: Region) -> Iterator[tuple[Term, Region]]:
    for value, condition in branches(formula):
        if not (part := region.where(condition)).is_empty():
            yield value, part
        region = region.where(apply("not", condition))


def _ordered(a: Term, op: str, b: Term) -> Term:
    """The condition a ≥ b or a ≤ b. It is false of an undefined value."""
    low, high = (b, a) if op == ">=" else (a, b)
    if a not in NOT_FINITE and b not in NOT_FINITE:
        return apply(op, a, b)
    return TRUE if UNDEFINED not in (a, b) and (high == INFINITY or low == -INFINITY) else FALSE


def check_comparison(first: Term, op: str, second: Term, claimed: Term, region: Region) -> None:
    """Confirm that `first op second` holds just where the claimed condition does."""
    for a, here in _cases(first, region):
        for b, part in _cases(second, here):
            require(part.implies(apply("<=>", claimed, _ordered(a, op, b))), "the condition is wrong")


def check_best(formula: Term, op: str, best: Term, where: Term, region: Region) -> None:
    """Confirm that `best op formula` wherever that is defined, and that they are equal just `where`."""
    require(not region.where(where).is_empty(), "the best value is taken nowhere")
    for value, part in _cases(formula, region):
        require(value == UNDEFINED or part.implies(_ordered(best, op, value)), "there is a better value")
    check_comparison(formula, op, best, where, region)
