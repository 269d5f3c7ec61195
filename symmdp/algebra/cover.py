"""Functions with a value on each of some regions, which cover a range and agree where they overlap.

With one parameter the regions are ascending spans, and roots decide everything. With several, z3 does.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import TypeAlias

from symmdp.algebra.piecewise import MIRRORED, Extended, Piece, agrees, written
from symmdp.algebra.polynomial import build, monomials
from symmdp.algebra.rational import Exact, RationalFunction, coefficients, factors, ratio, variables
from symmdp.algebra.region import Region
from symmdp.algebra.roots import sign_at
from symmdp.algebra.spans import Span, Stretch, along, equal_on, line, same_ends, spans, united
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import (
    FALSE,
    TRUE,
    Apply,
    Sym,
    Term,
    apply,
    branches,
    cases,
    free_symbols,
    joined,
    operands,
    subterms,
)

Cover: TypeAlias = Sequence[tuple[Region, Extended]]
MISSING = Apply("dots")  # the value of a formula where none of its cases holds
WEAKER = {"<": ["<="], ">": [">="], "=": ["<=", ">="]}


def essential(x: Exact, region: Region) -> Exact:
    """A polynomial that has the sign of x throughout the region, without the factors that are never 0."""
    scale, found = factors(x)
    kept = (
        sign**k if (sign := region.sign(f)) else f ** (2 - k % 2) for f, k in ((f, abs(k)) for f, k in found)
    )
    return prod(kept, start=scale and scale / abs(scale))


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
    return _either(span.bounds(whole) for span in united(parts))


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


def simplest(parts: Sequence[Region], region: Region) -> Term:
    """A short condition for lying in one of the parts: each is widened for as long as it stays in them."""
    whole, found = union(parts, region), list[list[Term]]()
    for part in parts:
        if not (found and part.implies(_either(found))):
            found.append(_widened(beyond(part, region), whole, region))
    for conditions in list(found):
        others = [other for other in found if other is not conditions]
        if others and region.where(*conditions).implies(_either(others)):
            found = others
    return _either(found)


def _either(alternatives: Iterable[Iterable[Term]]) -> Term:
    return joined("or", (joined("and", conditions) for conditions in alternatives))


def _widened(conditions: list[Term], limit: Term, region: Region) -> list[Term]:
    for old in sorted(conditions, key=lambda condition: -len(list(subterms(condition)))):
        weaker = [[Apply(op, old.args)] for op in WEAKER.get(old.op, ())] if isinstance(old, Apply) else []
        for new in ([], *weaker):
            wider = [each for condition in conditions for each in (new if condition == old else [condition])]
            if (part := region.where(*wider)).implies(limit) and not (new and part.implies(old)):
                conditions = wider
                break
    return conditions


def _having(value: Extended, cover: Cover) -> list[Region]:
    """The regions on which the function is this value: first those where it is the same formula."""
    same = [where for where, own in cover if own == value]
    return same + [where for where, own in cover if own != value and equal_on(where, own, value)]


def formula(cover: Cover, region: Region) -> Exact | Term:
    """The function as one formula by cases. A single finite value stays exact."""
    if all(value == cover[0][1] for _, value in cover):
        return cover[0][1]
    if isinstance(cover[0][0], Span):
        return along(cover)  # type: ignore[arg-type]
    cover = [(where, value) for where, value in cover if not where.is_empty()]
    left, groups = {where for where, _ in cover}, []
    homes = {value: _having(value, cover) for value in dict.fromkeys(value for _, value in cover)}
    for value in sorted(homes, key=lambda value: -len(homes[value])):
        if left.intersection(homes[value]):
            left.difference_update(homes[value])
            groups.append(value)
    if len(groups) == 1:
        return groups[0]
    found = [(written(value), simplest(homes[value], region)) for value in homes if value in groups]
    *first, (value, rest) = sorted(found, key=lambda branch: len(operands(branch[1], "or")))
    return cases([*first, (value, TRUE if len(operands(rest, "or")) > 1 else rest)])


def is_formula(claimed: Exact | Term, cover: Cover, region: Region) -> bool | None:
    """Whether a formula, perhaps by cases, is this function throughout the region."""
    if all(value == claimed for _, value in cover):
        return True
    if all(isinstance(where, Span) for where, _ in cover):
        return _follows_spans(written(claimed), cover)  # type: ignore[arg-type]
    stated = [(_read(value), condition) for value, condition in branches(written(claimed))]
    if _follows_regions(stated, cover, region):
        return True
    return agrees(claimed, [Piece(value, tuple(beyond(where, region))) for where, value in cover], region)


def _read(x: Term) -> Extended:
    """A Term stays one unless it is a rational function."""
    plain = all(not isinstance(y, Apply) or y.op in ("+", "*", "neg", "/", "^") for y in subterms(x))
    return x if not plain or (value := Region().value(x)) is None else value


@lru_cache(maxsize=1024)
def _solved(condition: Term, name: str) -> list[Span]:
    return spans(Region([condition]), name)


def stretches(x: Term, whole: Sequence[Span]) -> list[Stretch]:
    """A formula by cases in one parameter, as its values on points and open intervals, ascending."""
    taken = [(_read(value), _solved(condition, whole[0].name)) for value, condition in branches(x)]
    ends = [end for _, own in taken for span in own for end in (span.low, span.high) if end is not None]
    return [
        (part, next((v for v, own in taken if any(span.includes(part.sample) for span in own)), MISSING))
        for span in whole
        for part in span.cut(ends)
    ]


def _follows_spans(claimed: Term, cover: Sequence[Stretch]) -> bool:
    expected = iter(cover)
    where, value = next(expected)
    for part, found in stretches(claimed, [span for span, _ in cover]):
        if not where.includes(part.sample):
            where, value = next(expected)
        if not equal_on(part, found, value):
            return False
    return True


def _follows_regions(stated: list[tuple[Extended, Term]], cover: Cover, region: Region) -> bool:
    """A quick sufficient test: each case is right wherever its condition holds, and none is left out."""
    *first, (default, last) = stated
    explicit = first if last == TRUE else stated
    for value, condition in explicit:
        right = union(_having(value, cover), region)
        if not all(region.where(part).implies(right) for part in operands(condition, "or")):
            return False
    otherwise = _having(default, cover) if last == TRUE else []
    return all(
        where in otherwise
        or any(where.implies(c) for _, c in sorted(explicit, key=lambda case: case[0] != value))
        for where, value in cover
    )
