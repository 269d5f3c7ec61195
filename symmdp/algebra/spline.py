"""Continuous functions of one parameter that are rational between exact knots."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from symmdp.algebra.rational import Exact, Rational, dot
from symmdp.algebra.roots import Real, sign_at
from symmdp.algebra.spans import Span
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import Term, cases

ONE = Rational(1)


@dataclass(frozen=True)
class Spline:
    """pieces[i] holds up to knots[i], and the last piece beyond the last knot."""

    name: str
    knots: tuple[Real, ...]
    pieces: tuple[Exact, ...]

    def __add__(self, other: Spline | Exact) -> Spline | Exact:
        return combination([(ONE, self), (ONE, other)])

    def __mul__(self, other: Exact) -> Spline | Exact:
        return other and Spline(self.name, self.knots, tuple(piece * other for piece in self.pieces))

    __radd__, __rmul__ = __add__, __mul__

    def term(self, decimals: bool = False) -> Term:
        spans = (Span(self.name, *ends, (False, True)) for ends in pairwise([None, *self.knots, None]))
        return cases(
            (to_term(f, decimals), span.condition) for f, span in zip(self.pieces, spans, strict=True)
        )


def combination(terms: Sequence[tuple[Exact, Spline | Exact]]) -> Spline | Exact:
    """Σ weight·f, where some f is a spline."""
    weights, functions = zip(*terms, strict=True)
    name = next(f.name for f in functions if isinstance(f, Spline))
    spans = aligned(functions, Span(name, None, None))
    return spliced(name, ((span.high, dot(zip(weights, pieces, strict=True))) for span, pieces in spans))


def spliced(name: str, spans: Iterable[tuple[Real | None, Exact]]) -> Spline | Exact:
    """The function with these (upper end, piece) pairs. It has a knot only where the piece changes."""
    ends, pieces = zip(*spans, strict=True)
    changes = [i for i in range(len(pieces) - 1) if pieces[i] != pieces[i + 1]]
    if not changes:
        return pieces[0]
    return Spline(name, tuple(ends[i] for i in changes), (*(pieces[i] for i in changes), pieces[-1]))


def aligned(functions: Sequence[Spline | Exact], within: Span) -> Iterator[tuple[Span, list[Exact]]]:
    """The open spans between the knots of all the functions, with the piece of each function there."""
    later = [iter(f.pieces if isinstance(f, Spline) else [f]) for f in functions]
    knots = [(knot, j) for j, f in enumerate(functions) if isinstance(f, Spline) for knot in f.knots]
    low, pieces = within.low, [next(own) for own in later]
    for knot, j in sorted(knots):
        if knot != low:
            yield Span(within.name, low, knot), pieces.copy()
        low, pieces[j] = knot, next(later[j])
    yield Span(within.name, low, within.high), pieces


def upper_envelope(f: Spline | Exact, g: Spline | Exact, within: Span) -> Spline | Exact:
    """max(f, g)."""
    found: list[tuple[Real | None, Exact]] = []
    for span, (a, b) in aligned([f, g], within):
        signs = span.signs(gap := a - b)
        if {-1, 1} <= signs:
            parts = span.cut(span.zeros(gap))[::2]
            found += [(part.high, a if sign_at(gap, part.sample) > 0 else b) for part in parts]
        else:
            found.append((span.high, b if -1 in signs else a))
    return spliced(within.name, found)


def piece_at(f: Spline | Exact, x: Real) -> Exact:
    return f.pieces[bisect_left(f.knots, x)] if isinstance(f, Spline) else f
