"""Continuous functions of one parameter that are rational between exact knots."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import add, mul

from symmdp.algebra.rational import Exact
from symmdp.algebra.roots import Real, real_to_term, sign_at
from symmdp.algebra.spans import Span
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import Sym, Term, apply, cases, joined


@dataclass(frozen=True)
class Spline:
    """pieces[i] holds up to knots[i], and the last piece beyond the last knot."""

    name: str
    knots: tuple[Real, ...]
    pieces: tuple[Exact, ...]

    def __add__(self, other: Spline | Exact) -> Spline | Exact:
        return self._combined(add, other)

    def __mul__(self, other: Exact) -> Spline | Exact:
        return self._combined(mul, other)

    __radd__, __rmul__ = __add__, __mul__

    def _combined(self, op: Callable[[Exact, Exact], Exact], other: Spline | Exact) -> Spline | Exact:
        spans = aligned([self, other], Span(self.name, None, None))
        return spliced(self.name, ((span.high, op(f, g)) for span, (f, g) in spans))

    def term(self, decimals: bool = False) -> Term:
        x, knots = Sym(self.name), [real_to_term(knot) for knot in self.knots]
        inner = (joined("and", [apply("<", low, x), apply("<=", x, high)]) for low, high in pairwise(knots))
        conditions = [apply("<=", x, knots[0]), *inner, apply(">", x, knots[-1])]
        return cases(zip((to_term(piece, decimals) for piece in self.pieces), conditions, strict=True))


def spliced(name: str, spans: Iterable[tuple[Real | None, Exact]]) -> Spline | Exact:
    """The function with these (upper end, piece) pairs. It has a knot only where the piece changes."""
    ends, pieces = zip(*spans, strict=True)
    changes = [i for i in range(len(pieces) - 1) if pieces[i] != pieces[i + 1]]
    if not changes:
        return pieces[0]
    return Spline(name, tuple(ends[i] for i in changes), (*(pieces[i] for i in changes), pieces[-1]))


def aligned(functions: Sequence[Spline | Exact], within: Span) -> Iterator[tuple[Span, list[Exact]]]:
    """The open spans between the knots of all the functions, with the piece of each function there."""
    splines = [f if isinstance(f, Spline) else Spline(within.name, (), (f,)) for f in functions]
    places, low = [0] * len(splines), within.low
    while True:
        ahead = {j: f.knots[places[j]] for j, f in enumerate(splines) if places[j] < len(f.knots)}
        high = min(ahead.values(), default=within.high)
        yield Span(within.name, low, high), [f.pieces[i] for f, i in zip(splines, places, strict=True)]
        if not ahead:
            return
        for j, knot in ahead.items():
            places[j] += knot == high
        low = high


def upper_envelope(f: Spline | Exact, g: Spline | Exact, within: Span) -> Spline | Exact:
    """max(f, g)."""
    return spliced(
        within.name,
        (
            (part.high, a if sign_at(a - b, part.sample) >= 0 else b)
            for span, (a, b) in aligned([f, g], within)
            for part in span.cut(span.zeros(a - b))[::2]
        ),
    )


def piece_at(f: Spline | Exact, x: Real) -> Exact:
    return f.pieces[bisect_left(f.knots, x)] if isinstance(f, Spline) else f
