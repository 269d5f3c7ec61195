"""Conditions on the parameters, written as a person would write them, and as briefly."""

from collections.abc import Iterable, Sequence
from math import prod

from symmdp.algebra.polynomial import build, monomials
from symmdp.algebra.rational import (
    Exact,
    RationalFunction,
    coefficients,
    factors,
    numerator,
    ratio,
    variable,
    variables,
)
from symmdp.algebra.region import Region
from symmdp.algebra.roots import sign_at
from symmdp.algebra.spans import Span, line, same_ends, united
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import (
    FALSE,
    RELATIONS,
    TRUE,
    Apply,
    Sym,
    Term,
    apply,
    free_symbols,
    joined,
    operands,
    subterms,
)

MIRRORED = dict(zip(RELATIONS, ("=", "!=", ">", ">=", "<", "<="), strict=True))
WEAKER = {"<": ["<="], ">": [">="], "=": ["<=", ">="]}


def relation(x: Exact, op: str) -> Term:
    """`x op 0`, as a person would write it: p < 1 rather than 1 − p > 0."""
    if len(variables(x)) == 1 and x.den.is_constant() and x.num.degree() == 1:
        constant, slope = coefficients(x, x.names[0])
        return apply(
            op if x.num[1] > 0 else MIRRORED[op], to_term(variable(x.names[0])), to_term(-constant / slope)
        )
    return apply(op, to_term(numerator(x) if variables(x) and x.den.is_constant() else x), 0)


def inequality(x: Exact, op: str) -> Term:
    """`x op 0` for a polynomial: solved for a parameter if that is easy, or else with no minus signs."""
    if not isinstance(x, RationalFunction) or len(factors(x)[1]) > 1:
        negated = isinstance(side := to_term(x), Apply) and side.op == "neg" and variables(x)
        return apply(MIRRORED[op], to_term(-x), 0) if negated else apply(op, side, 0)
    for name in sorted(x.names, key=lambda name: name != "gamma"):
        constant, slope, *higher = coefficients(x, name)
        if not higher and not variables(slope):
            return apply(op if sign_at(slope, 0) > 0 else MIRRORED[op], Sym(name), to_term(-constant / slope))
    terms = monomials(x.num).items()
    left, right = (ratio(x.names, build(x.names, {k: c * s for k, c in terms if c * s > 0})) for s in (1, -1))
    if not variables(left):
        left, right, op = right, left, MIRRORED[op]
    return apply(op, to_term(left), to_term(right))


def essential(x: Exact, region: Region) -> Exact:
    """A polynomial that has the sign of x throughout the region, without the factors that are never 0."""
    scale, found = factors(x)
    kept = (sign ** abs(k) if (sign := region.sign(f)) else f ** (2 - k % 2) for f, k in found)
    return prod(kept, start=scale and scale / abs(scale))


def where_holds(x: Exact, op: str, region: Region) -> Term:
    """The condition under which `x op 0` within a region."""
    return solutions(inequality(essential(x, region), op), region)


def solutions(condition: Term, region: Region) -> Term:
    """The same condition within a region, more simply. One on a single parameter is solved."""
    if region.implies(condition):
        return TRUE
    if not (parts := [region.where(c) for c in operands(condition, "or") if not region.where(c).is_empty()]):
        return FALSE
    name, *others = sorted(symbol.name for symbol in free_symbols(condition))
    if others or not (whole := line(region, name)):
        return simplest(parts, region)
    return along_line((part for span in whole for part in span.select(Region([condition]))), whole)


def along_line(parts: Iterable[Span], whole: Sequence[Span]) -> Term:
    """The condition for lying in one of some ascending spans, within a range."""
    return joined("or", (joined("and", span.bounds(whole)) for span in united(parts)))


def beyond(part: Region, region: Region) -> list[Term]:
    """The conditions that set a part of a region apart from the rest."""
    return [condition for condition in part.conditions if condition not in region.conditions]


def union(parts: Iterable[Region], region: Region) -> Term:
    return joined("or", dict.fromkeys(joined("and", beyond(part, region)) for part in parts))


def covers(parts: Sequence[Region], region: Region) -> bool | None:
    """Whether the parts leave out nothing. Spans have to be ascending, and to fit the region exactly."""
    if stretches := [part for part in parts if isinstance(part, Span)]:
        whole = line(region, stretches[0].name)
        alike = len(stretches) == len(parts) and len({span.name for span in stretches}) == 1
        return alike and whole is not None and same_ends(united(stretches), whole)
    return any(not beyond(part, region) for part in parts) or region.implies(union(parts, region))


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


def simplest(parts: Sequence[Region], region: Region) -> Term:
    """A short condition for lying in one of the parts: each is widened for as long as it stays in them."""
    whole, found = union(parts, region), list[Region]()
    for part in parts:
        if not (found and part.implies(union(found, region))):
            found.append(region.where(*_widened(beyond(part, region), whole, region)))
    return union(needed(found, region), region)


def needed(parts: Sequence[Region], region: Region) -> Sequence[Region]:
    """The parts, without those that lie within the rest."""
    kept = parts
    for part in parts:
        others = [other for other in kept if other is not part]
        if others and part.implies(union(others, region)):
            kept = others
    return kept


def _widened(conditions: list[Term], limit: Term, region: Region) -> list[Term]:
    for old in sorted(conditions, key=lambda condition: -len(list(subterms(condition)))):
        weaker = [[Apply(op, old.args)] for op in WEAKER.get(old.op, ())] if isinstance(old, Apply) else []
        for new in ([], *weaker):
            wider = [each for condition in conditions for each in (new if condition == old else [condition])]
            if (part := region.where(*wider)).implies(limit) and not (new and part.implies(old)):
                conditions = wider
                break
    return conditions
