"""Which of two values is the better, and where a value is at its best, over the range of the parameters."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from symmdp.algebra import (
    Exact,
    Piece,
    Rational,
    Real,
    Region,
    Span,
    denominator,
    derivative,
    substitute,
    variable,
    variables,
)
from symmdp.algebra.conditions import essential, inequality, solutions
from symmdp.algebra.extended import Extended
from symmdp.algebra.roots import sign_at, value_at
from symmdp.algebra.stretches import Stretch
from symmdp.syntax.term import INFINITY, UNDEFINED, Term, joined

RANKS = {INFINITY: inf, -INFINITY: -inf}


def at_least(first: Sequence[Piece], second: Sequence[Piece], region: Region) -> Term:
    """The condition under which both functions have values, and the first is no smaller."""
    ways = []
    for a, here in first:
        for b, there in second:
            if not isinstance(a, Term) and not isinstance(b, Term):
                part = region.where(*here, *there)
                if not part.is_empty():
                    ways.append(joined("and", [*here, *there, inequality(essential(a - b, part), ">=")]))
            elif UNDEFINED not in (a, b) and (a == INFINITY or b == -INFINITY):
                ways.append(joined("and", [*here, *there]))
    return solutions(joined("or", ways), region)


class Peak(NamedTuple):
    """A height that a function has on `where`, or only approaches at that end of the range."""

    rank: float  # ±∞ for an infinite height, and otherwise 0
    height: Real
    attained: bool
    where: Span


def peaks(stretches: Sequence[Stretch]) -> list[Peak]:
    """The places at which a function of one parameter is greatest, or else comes closest to its supremum."""
    found = [peak for span, value in stretches if value != UNDEFINED for peak in _candidates(span, value)]
    top = max((peak[:3] for peak in found), default=None)
    return [peak for peak in found if peak[:3] == top]


def _candidates(span: Span, f: Extended) -> Iterator[Peak]:
    if isinstance(f, Term):
        yield Peak(RANKS[f], Rational(0), True, span)
    elif span.is_point or not variables(f):
        yield Peak(0, value_at(f, span.sample), True, span)
    else:
        for x in sorted(set(span.zeros(derivative(f, span.name)))):
            yield Peak(0, value_at(f, x), True, span.at(x))
        first, last = (parts := span.cut(span.zeros(f)))[0], parts[-1]
        yield _limit(f, span.low, first)
        yield _limit(f, span.high, last)


def _limit(f: Exact, end: Real | None, beside: Span) -> Peak:
    """At an end of a span, beside which f keeps one sign."""
    g, x = (substitute(f, {beside.name: 1 / variable(beside.name)}), Rational(0)) if end is None else (f, end)
    where = Span(beside.name, end, end, (end is not None,) * 2)
    if sign_at(denominator(g), x):
        return Peak(0, value_at(g, x), False, where)
    return Peak(inf * sign_at(f, beside.sample), Rational(0), False, where)
