"""Continuous functions of one parameter that are rational between exact knots."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import add, mul

from symmdp.algebra.rational import Exact, denominator
from symmdp.algebra.roots import Real, Root, between, real_roots, real_to_term, sign_at
from symmdp.algebra.signs import Interval
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import Sym, Term, apply, cases, joined

End = Real | None  # None is unbounded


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
        return spliced(self.name, ((end, op(f, g)) for _, end, (f, g) in aligned([self, other], Interval())))

    def term(self, decimals: bool = False) -> Term:
        x, knots = Sym(self.name), [real_to_term(knot) for knot in self.knots]
        inner = (joined("and", [apply("<", low, x), apply("<=", x, high)]) for low, high in pairwise(knots))
        conditions = [apply("<=", x, knots[0]), *inner, apply(">", x, knots[-1])]
        return cases(zip((to_term(piece, decimals) for piece in self.pieces), conditions, strict=True))


def spliced(name: str, spans: Iterable[tuple[End, Exact]]) -> Spline | Exact:
    """The function with these (upper end, piece) pairs. It has a knot only where the piece changes."""
    ends, pieces = zip(*spans, strict=True)
    changes = [i for i in range(len(pieces) - 1) if pieces[i] != pieces[i + 1]]
    if not changes:
        return pieces[0]
    return Spline(name, tuple(ends[i] for i in changes), (*(pieces[i] for i in changes), pieces[-1]))


def aligned(
    functions: Sequence[Spline | Exact], interval: Interval
) -> Iterator[tuple[End, End, list[Exact]]]:
    """The spans between the knots of all the functions, with the piece of each function there."""
    splines = [f if isinstance(f, Spline) else Spline("", (), (f,)) for f in functions]
    places, low = [0] * len(splines), interval.low
    while True:
        pieces = [f.pieces[i] for f, i in zip(splines, places, strict=True)]
        ahead = {j: f.knots[places[j]] for j, f in enumerate(splines) if places[j] < len(f.knots)}
        if not ahead:
            yield low, interval.high, pieces
            return
        high = min(ahead.values())
        yield low, high, pieces
        low = high
        for j, knot in ahead.items():
            places[j] += knot == high


def sign_spans(x: Exact, low: End, high: End) -> Iterator[tuple[End, int]]:
    """The span cut at the zeros and poles of x: the upper end of each part, and the sign of x inside it."""
    around = low.low if isinstance(low, Root) else low, high.high if isinstance(high, Root) else high
    found = sorted([*real_roots(x, *around), *real_roots(denominator(x), *around)])
    cuts = [z for z in found if (low is None or low < z) and (high is None or z < high)]
    for start, end in pairwise([low, *cuts, high]):
        yield end, sign_at(x, between(start, end))


def upper_envelope(f: Spline | Exact, g: Spline | Exact, name: str, interval: Interval) -> Spline | Exact:
    """max(f, g) over an interval."""
    return spliced(
        name,
        (
            (end, a if sign >= 0 else b)
            for low, high, (a, b) in aligned([f, g], interval)
            for end, sign in sign_spans(a - b, low, high)
        ),
    )
