"""Curves in the plane, for a cylindrical decomposition in two variables.

Between two neighbouring critical values of x the curves f(x, y) = 0 run side by side, and never meet or turn
back. So one vertical line crosses every cell of that strip. A cell that no strip has lies on a critical line:
it is a point where two curves meet or one turns, or else part of a curve that is itself a vertical line.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, dropwhile
from typing import NamedTuple

from symmdp.algebra.rational import Exact, coefficients, derivative, parts, ratio, variables
from symmdp.algebra.roots import Real, real_roots, sign_at
from symmdp.algebra.signs import Interval


class Crossing(NamedTuple):
    """Two coprime polynomials that may have a common zero where x is `place`."""

    f: Exact
    g: Exact
    place: Real


def crossings(curves: Sequence[Exact], x: str, y: str, within: Interval) -> Iterator[Crossing]:
    """Of each two irreducible polynomials, and of each with its own slope in y."""
    turns = [(f, slope) for f in curves if y in variables(slope := derivative(f, y))]
    for f, g in (*(pair for pair in combinations(curves, 2) if y in variables(*pair)), *turns):
        yield from (Crossing(f, g, place) for place in _places(f, g, x, y, within))


@lru_cache(maxsize=4096)
def _places(f: Exact, g: Exact, x: str, y: str, within: Interval) -> list[Real]:
    names = tuple(sorted([x, y]))
    resultant = parts(f, names)[0].resultant(parts(g, names)[0], names.index(y))
    return real_roots(ratio(names, resultant), within.low, within.high)


@lru_cache(maxsize=4096)
def heights(crossing: Crossing, y: str) -> list[Exact] | None:
    """y at each common zero, as a function of x that is right at the place. None if there may be several."""
    f, g, place = crossing
    common = _gcd(coefficients(f, y), coefficients(g, y), place)
    if len(common) < 2:
        return []
    slope = [k * c for k, c in enumerate(common)][1:]
    one_root = len(_gcd(common, slope, place)) == len(slope)
    return [-common[-2] / slope[-1]] if one_root else None


def _gcd(a: list[Exact], b: list[Exact], place: Real) -> list[Exact]:
    """Euclid's algorithm on lists of coefficients, where one that is 0 at the place counts as 0."""

    def trimmed(coefficients: list[Exact]) -> list[Exact]:
        return list(dropwhile(lambda c: not sign_at(c, place), coefficients[::-1]))[::-1]

    a, b = trimmed(a), trimmed(b)
    while b:
        while len(a) >= len(b):
            quotient, shift = a[-1] / b[-1], len(a) - len(b)
            a = trimmed(a[:shift] + [c - quotient * d for c, d in zip(a[shift:], b, strict=True)])
        a, b = b, a
    return a


def walls(curves: Sequence[Exact], y: str, within: Interval) -> list[Real]:
    """The values of x at which a curve is a vertical line, or runs off to infinity."""
    return [z for f in curves for z in real_roots(coefficients(f, y)[-1], within.low, within.high)]
