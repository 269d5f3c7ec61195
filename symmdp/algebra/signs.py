"""A quick test of a polynomial's sign over a box, by its Bernstein coefficients."""

from dataclasses import dataclass
from itertools import product
from math import prod

from symmdp.algebra.formula import ANY_SIGN
from symmdp.algebra.polynomial import Names, Polynomial, build, degrees, monomials
from symmdp.algebra.rational import Rational
from symmdp.algebra.roots import between

MAX_COEFFICIENTS = 20_000


@dataclass(frozen=True)
class Interval:
    """An end that is None is unbounded."""

    low: Rational | None = None
    high: Rational | None = None
    low_closed: bool = False
    high_closed: bool = False

    def above(self, low: Rational, closed: bool) -> "Interval":
        looser = self.low is not None and (low, not closed) <= (self.low, not self.low_closed)
        return self if looser else Interval(low, self.high, closed, self.high_closed)

    def below(self, high: Rational, closed: bool) -> "Interval":
        looser = self.high is not None and (high, closed) >= (self.high, self.high_closed)
        return self if looser else Interval(self.low, high, self.low_closed, closed)

    def samples(self) -> list[Rational]:
        """A few simple points, the inner ones first."""
        if self.low is not None and self.high is not None and self.low >= self.high:
            return [self.low]
        middle = between(self.low, self.high)
        ends = [end for end, closed in ((self.low, self.low_closed), (self.high, self.high_closed)) if closed]
        return [middle, between(middle, self.high), between(self.low, middle), *ends]


def possible_signs(names: Names, poly: Polynomial, box: list[Interval]) -> frozenset[int]:
    """A set that holds every sign that the polynomial takes on the box.

    Each variable is mapped from t ≥ 0 onto its interval. If no coefficient is then negative, no value is,
    and a value can be 0 only on a closed face on which every term vanishes.
    """
    spans = [int(d) for d in degrees(poly)]
    if prod(d + 1 for d in spans) > MAX_COEFFICIENTS or len(names) > 8:
        return ANY_SIGN
    faces = []
    for i, (interval, degree) in enumerate(zip(box, spans, strict=True)):
        low, high = interval.low, interval.high
        if low is None and high is None:  # even powers are as good as a variable that is not negative
            if any(powers[i] % 2 for powers in monomials(poly)):
                return ANY_SIGN
            faces.append([None, 0])
            continue
        poly = _onto_half_line(names, poly, i, degree, interval)
        start_closed = interval.high_closed if low is None else interval.low_closed
        faces.append([None, *[0] * start_closed, *[degree] * (low is not None and interval.high_closed)])
    terms = monomials(poly)
    signs = {1 if c > 0 else -1 for c in terms.values()}
    if len(signs) > 1:
        return ANY_SIGN
    corners = product(*(face[1:] or face for face in faces))
    never_zero = all(
        any(all(k in (None, power) for k, power in zip(corner, powers, strict=True)) for powers in terms)
        for corner in corners
    )
    return frozenset(signs if never_zero else signs | {0})


def _onto_half_line(names: Names, poly: Polynomial, i: int, degree: int, interval: Interval) -> Polynomial:
    """Put (a + bt)/(c + dt) for the i-th variable, and clear the positive denominator."""
    low, high = interval.low, interval.high
    if low is None:
        a, b, c, d = high.p, -high.q, high.q, 0  # type: ignore[union-attr]
    else:
        a, b, c, d = (low.p, low.q, low.q, 0) if high is None else (low.p, high.p, low.q, high.q)
    t = build(names, {tuple(int(j == i) for j in range(len(names))): 1})
    layers: list[dict] = [{} for _ in range(degree + 1)]
    for powers, coefficient in monomials(poly).items():
        layers[powers[i]][(*powers[:i], 0, *powers[i + 1 :])] = coefficient
    result, cleared = t * 0, t * 0 + 1
    for layer in reversed(layers):
        result = result * (a + b * t) + build(names, layer) * cleared
        cleared *= c + d * t
    return result
