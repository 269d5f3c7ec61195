"""Conditions on real variables, as and/or trees over the signs of rational functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symmdp.algebra.rational import Exact, Point, Rational, substitute
from symmdp.errors import InputError
from symmdp.syntax.term import Apply, Term

SIGNS = {
    op: frozenset(signs)
    for op, signs in {"=": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}.items()
}
ANY_SIGN = frozenset([-1, 0, 1])


@dataclass(frozen=True)
class Sign:
    """`value` has one of these signs."""

    value: Exact
    signs: frozenset[int]

    def __invert__(self) -> Sign:
        return Sign(self.value, ANY_SIGN - self.signs)


@dataclass(frozen=True)
class Junction:
    """All of the parts hold or, unless `every`, one of them."""

    every: bool
    parts: tuple[Formula, ...]

    def __invert__(self) -> Junction:
        return Junction(not self.every, tuple(~part for part in self.parts))


Formula = Sign | Junction


def all_of(*parts: Formula) -> Formula:
    return Junction(True, parts)


def any_of(*parts: Formula) -> Formula:
    return Junction(False, parts)


def to_formula(condition: Term, compare: Callable[[Term, frozenset[int], Term], Formula]) -> Formula:
    """Read a condition, with `compare` to read that a left side minus a right side has one of some signs."""
    match condition:
        case Apply(op, (left, right)) if op in SIGNS:
            return compare(left, SIGNS[op], right)
        case Apply("and" | "or" as op, args):
            return Junction(op == "and", tuple(to_formula(arg, compare) for arg in args))
        case Apply("not", (inner,)):
            return ~to_formula(inner, compare)
        case Apply("=>" | "<=>" as op, (left, right)):
            a, b = to_formula(left, compare), to_formula(right, compare)
            return any_of(~a, b) if op == "=>" else any_of(all_of(a, b), all_of(~a, ~b))
    raise InputError("expected a condition, such as 0 < p <= 1")


def conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Junction) and (formula.every or len(formula.parts) == 1):
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def values(formula: Formula) -> list[Exact]:
    if isinstance(formula, Sign):
        return [formula.value]
    return [value for part in formula.parts for value in values(part)]


def rewritten(formula: Formula, change: Callable[[Sign], Formula]) -> Formula:
    if isinstance(formula, Sign):
        return change(formula)
    return Junction(formula.every, tuple(rewritten(part, change) for part in formula.parts))


def satisfied(formula: Formula, sign: Callable[[Exact], int]) -> bool:
    if isinstance(formula, Sign):
        return sign(formula.value) in formula.signs
    return (all if formula.every else any)(satisfied(part, sign) for part in formula.parts)


def satisfied_at(formula: Formula, point: Point) -> bool:
    """Whether a formula holds where all of its variables have these values. It does not at a pole."""

    def sign(x: Exact) -> int:
        value: Rational = substitute(x, point)
        return (value > 0) - (value < 0)

    try:
        return satisfied(formula, sign)
    except ZeroDivisionError:
        return False
