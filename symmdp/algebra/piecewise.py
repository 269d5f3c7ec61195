"""Values by cases, which may be infinite or undefined in some of them."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from symmdp.algebra.rational import Exact, RationalFunction, coefficients, numerator, variable, variables
from symmdp.algebra.region import Region
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import (
    INFINITY,
    RELATIONS,
    TRUE,
    UNDEFINED,
    Apply,
    Term,
    apply,
    branches,
    cases,
    joined,
    operands,
)

Extended: TypeAlias = Exact | Term  # a Term here is one of NOT_FINITE
NOT_FINITE = (INFINITY, -INFINITY, UNDEFINED)
MIRRORED = dict(zip(RELATIONS, ("=", "!=", ">", ">=", "<", "<="), strict=True))


class Piece(NamedTuple):
    """A value, and where it holds. The pieces of one function cover the range, and agree where they meet."""

    value: Extended
    conditions: tuple[Term, ...] = ()


def relation(x: Exact, op: str) -> Term:
    """`x op 0`, as a person would write it: p < 1 rather than 1 − p > 0."""
    if len(variables(x)) == 1 and x.den.is_constant() and x.num.degree() == 1:
        constant, slope = coefficients(x, x.names[0])
        return apply(
            op if x.num[1] > 0 else MIRRORED[op], to_term(variable(x.names[0])), to_term(-constant / slope)
        )
    return apply(op, to_term(numerator(x) if variables(x) and x.den.is_constant() else x), 0)


def written(value: Extended) -> Term:
    return value if isinstance(value, Term) else to_term(value)


def subtract(left: Iterable[Piece], right: list[Piece]) -> list[Piece]:
    """The difference of two functions. ∞ − ∞ is undefined."""

    def minus(a: Extended, b: Extended) -> Extended:
        if not isinstance(b, Term):
            return a if isinstance(a, Term) else a - b
        if UNDEFINED in (a, b) or a == b:
            return UNDEFINED
        return -INFINITY if b == INFINITY else INFINITY

    return [Piece(minus(a, b), (*here, *there)) for a, here in left for b, there in right]


def by_cases(pieces: list[Piece], region: Region) -> Exact | Term:
    """One formula, with as few cases as can be found. A single finite value stays exact."""
    if len(pieces) == 1:
        return pieces[0].value
    groups: list[tuple[Extended, list[Term]]] = []
    for value, conditions in pieces:
        if (part := region.where(*conditions)).is_empty():
            continue
        home = next((group for group in groups if _same(group[0], value, part)), None)
        if home is None:
            groups.append(home := (value, []))
        home[1].append(shortest(conditions, region))
    if len(groups) == 1:
        return groups[0][0]
    *first, (value, rest) = sorted(groups, key=lambda group: len(group[1]))
    last = written(value), rest[0] if len(rest) == 1 else TRUE
    return cases([*((written(v), joined("or", conditions)) for v, conditions in first), last])


def shortest(conditions: Iterable[Term], region: Region) -> Term:
    """The conjunction without the parts that the rest imply, and with p < 1 for p ≠ 1 where p ≤ 1."""
    kept = list(dict.fromkeys(conditions))
    for condition in list(kept):
        others = region.where(*(c for c in kept if c != condition))
        if others.implies(condition):
            kept.remove(condition)
        elif isinstance(condition, Apply) and condition.op == "!=":
            sharper = (
                Apply(op, condition.args) for op in "<>" if others.implies(Apply(op + "=", condition.args))
            )
            kept[kept.index(condition)] = next(sharper, condition)
    match sorted(kept, key=lambda condition: getattr(condition, "op", "")):
        case [Apply("<", (x, _)) as below, Apply(">", (y, low))] if x == y:
            kept = [apply("<", low, x), below]
    return joined("and", kept)


def _same(a: Extended, b: Extended, region: Region) -> bool | None:
    if isinstance(a, Term) or isinstance(b, Term) or a == b:
        return a == b
    if isinstance(a, RationalFunction) or isinstance(b, RationalFunction):
        return region.implies(apply("=", to_term(a), to_term(b)))
    return False


def agrees(claimed: Exact | Term, pieces: list[Piece], region: Region) -> bool | None:
    """Whether a formula, perhaps by cases, is this function throughout the region."""
    if len(pieces) == 1 and claimed == pieces[0].value:
        return True
    outcomes: list[bool | None] = []
    passed: list[Term] = []
    for value, condition in branches(written(claimed)):
        for expected, conditions in pieces:
            part = region.where(*passed, *operands(condition, "and"), *conditions)
            if value == written(expected):
                continue
            finite = (
                value not in NOT_FINITE
                and getattr(value, "op", "") != "set"
                and not isinstance(expected, Term)
            )
            outcomes.append(part.implies(apply("=", value, to_term(expected))) if finite else part.is_empty())
        passed.append(apply("not", condition))
    outcomes.append(region.where(*passed).is_empty())
    return False if False in outcomes else all(outcomes) or None
