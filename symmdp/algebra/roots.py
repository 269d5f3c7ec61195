"""Real roots of a polynomial in one variable, isolated exactly by Descartes' rule of signs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache, total_ordering
from itertools import pairwise
from math import isqrt
from typing import TypeAlias

from flint import arb, fmpq_poly, fmpz, fmpz_poly

from symmdp.algebra.evaluate import evaluate
from symmdp.algebra.polynomial import Polynomial, build, rename
from symmdp.algebra.rational import (
    Exact,
    Rational,
    RationalFunction,
    coefficients,
    denominator,
    ratio,
    variable,
    variables,
)
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import ONE, Apply, Num, Term, apply, joined, subterms

HALVINGS = 10  # of the interval of a root, before other polynomials are signed at it
_FIELD = ("+", "*", "neg", "/")


@total_ordering
@dataclass(eq=False)
class Root:
    """An irrational number: the one root of an irreducible polynomial between `low` and `high`.

    It compares exactly with rationals and other roots, narrowing its interval as it needs to.
    """

    poly: Polynomial
    low: Rational
    high: Rational

    def narrow(self) -> None:
        middle = (self.low + self.high) / 2
        if (self.poly(middle) > 0) == (self.poly(self.low) > 0):
            self.low = middle
        else:
            self.high = middle

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root) or self.poly != other.poly:
            return False
        low, high = max(self.low, other.low), min(self.high, other.high)
        return low < high and self.poly(low) * self.poly(high) < 0

    def __hash__(self) -> int:
        return hash(tuple(self.poly.coeffs()))

    def __lt__(self, other: Real) -> bool:
        return self != other and _separate(self, other)[0][1] <= _separate(self, other)[1][0]

    def __neg__(self) -> Root:
        mirrored = self.poly(fmpz_poly([0, -1]))
        return Root(mirrored * (-1) ** mirrored.degree(), -self.high, -self.low)

    def __float__(self) -> float:
        while (self.high - self.low) * 2**60 > abs(self.low):
            self.narrow()
        return float(self.low)

    @cached_property
    def enclosure(self) -> tuple[Rational, Rational]:
        """A short interval around it with simple ends, on which most other polynomials keep one sign."""
        for _ in range(HALVINGS):
            self.narrow()
        width = self.high - self.low
        return _simplest(self.low - width, self.low), _simplest(self.high, self.high + width)

    @cached_property
    def ball(self) -> arb:
        low, high = self.enclosure
        return arb(low).union(arb(high))

    @cached_property
    def term(self) -> Term:
        return _written(self)

    @cached_property
    def index(self) -> int:
        """How many real roots of the polynomial are smaller."""
        return len(_isolate(self.poly, -_root_bound(self.poly), self.low))


Real: TypeAlias = Rational | Root


def _separate(x: Real, y: Real) -> list[tuple[Rational, Rational]]:
    """Disjoint intervals around two different numbers."""
    while True:
        (a, b), (c, d) = spans = [(z.low, z.high) if isinstance(z, Root) else (z, z) for z in (x, y)]
        if b < c or d < a:
            return spans
        for z in (x, y):
            if isinstance(z, Root):
                z.narrow()


def between(x: Real | None, y: Real | None) -> Rational:
    """A simple rational strictly between x and y, where x < y and None is unbounded."""
    if x is None or y is None:
        ends = [z.high if isinstance(z, Root) else z for z in (x,) if z is not None]
        ends += [z.low - 2 if isinstance(z, Root) else z - 2 for z in (y,) if z is not None]
        return Rational(ends[0].floor() + 1 if ends else 0)
    (_, low), (high, _) = _separate(x, y)
    return _simplest(Rational(low), Rational(high))


def _simplest(low: Rational, high: Rational) -> Rational:
    """The fraction of least denominator in an open interval, by continued fractions."""
    if low < 0 < high:
        return Rational(0)
    if high <= 0:
        return -_simplest(-high, -low)
    wholes = []
    while (whole := low.floor()) + 1 >= high:
        wholes.append(whole)
        if low == whole:
            low = 1 / (high - whole)
            break
        low, high = 1 / (high - whole), 1 / (low - whole)
    result = Rational(low.floor() + 1)
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result


def _root_bound(poly: Polynomial) -> Rational:
    """A power of 2 beyond every root. They are at most twice the largest |aₙ₋ₖ/aₙ|^(1/k), by Fujiwara."""
    first, *rest = (abs(c).bit_length() for c in reversed(poly.coeffs()))
    return Rational(2) ** (2 + max([0, *((bits - first + k) // k for k, bits in enumerate(rest, 1))]))


def sign_changes(poly: Polynomial, low: Rational, high: Rational) -> int:
    """Descartes' bound on the number of roots in (low, high). It is exact when it is 0 or 1."""
    on_unit = fmpq_poly(poly)(fmpq_poly([low, high - low])).numer()
    shifted = fmpz_poly(on_unit.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs()
    if not shifted or min(shifted) >= 0 or max(shifted) <= 0:
        return 0
    return sum(a != b for a, b in pairwise(c > 0 for c in shifted if c))


def _isolate(poly: Polynomial, low: Rational, high: Rational) -> list[Root]:
    roots, waiting = [], [(low, high)]
    while waiting:
        a, b = waiting.pop()
        count = sign_changes(poly, a, b)
        if count == 1:
            roots.append(Root(poly, a, b))
        elif count:
            waiting += [((a + b) / 2, b), (a, (a + b) / 2)]
    return roots


def real_roots(x: Exact, low: Rational | None = None, high: Rational | None = None) -> list[Real]:
    """The distinct zeros, ascending, of a function of one variable, strictly between low and high."""
    if not isinstance(x, RationalFunction) or x.num.is_constant():
        return []
    low = -_root_bound(x.num) if low is None else low
    high = _root_bound(x.num) if high is None else high
    if low >= high or not sign_changes(x.num, low, high):
        return []
    roots: list[Real] = []
    for factor, _ in x.num.factor()[1]:
        if factor.degree() > 1:
            roots += _isolate(factor, low, high)
        elif low < (root := Rational(-factor[0], factor[1])) < high:
            roots.append(root)
    return sorted(roots)


def sign_at(x: Exact, point: Real) -> int:
    """The sign at a point of a function of one variable: 0 at a zero, and at a pole."""
    if isinstance(x, RationalFunction):
        return _sign_at(x.num, point) * (1 if x.den.is_constant() else _sign_at(x.den, point))
    return (x > 0) - (x < 0)


def _sign_at(poly: Polynomial, point: Real) -> int:
    if not isinstance(point, Root):
        return ((value := poly(point)) > 0) - (value < 0)
    if not (value := poly(point.ball)).contains(0):
        return 1 if value > 0 else -1
    if not poly.gcd(point.poly).is_constant():
        return 0
    while sign_changes(poly, point.low, point.high):
        point.narrow()
    return _sign_at(poly, (point.low + point.high) / 2)


def value_at(x: Exact, point: Real) -> Real:
    """The value of a function of one variable, away from its poles. A resultant has it among its roots."""
    if not isinstance(x, RationalFunction):
        return x
    if not isinstance(point, Root):
        return Rational(x.num(point)) / x.den(point)
    root, num, den = (rename(poly, ("x",), ("x", "y")) for poly in (point.poly, x.num, x.den))
    y = build(("x", "y"), {(0, 1): 1})
    *smaller, last = roots = real_roots(ratio(("x", "y"), root.resultant(y * den - num, 0)))
    return next(
        (a for a, b in zip(smaller, roots[1:], strict=True) if _is_below(x, point, between(a, b))), last
    )


def _is_below(x: Exact, point: Root, bound: Rational) -> bool:
    return sign_at(x - bound, point) < 0


def real_to_term(x: Real) -> Term:
    """Write a rational as it is, the root of a quadratic with a square root, and any other as a `root`."""
    return x.term if isinstance(x, Root) else to_term(x)


def _written(x: Root) -> Term:
    if x.poly.degree() > 2 or x.poly.height_bits() > 32:
        return apply("root", to_term(ratio(("x",), x.poly)), x.index)
    c, b, a = x.poly.coeffs()
    discriminant = b * b - 4 * a * c
    outside = fmpz(1)
    for prime, k in discriminant.factor():
        outside *= prime ** (k // 2)
    common = b.gcd(outside).gcd(2 * a)
    surd: Term = apply("sqrt", int(discriminant // outside**2))
    surd = surd if outside == common else int(outside // common) * surd
    surd, whole = surd if x.index else -surd, to_term(Rational(-b // common))
    above = joined("+", [surd] if not b else [surd, whole] if b > 0 and x.index else [whole, surd])
    below = to_term(Rational(2 * a // common))
    return above if below == ONE else above / below


@lru_cache(maxsize=1024)
def irrational(x: Term) -> Root | None:
    """The number, if x is irrational and is written as `real_to_term` would write one."""
    match x:
        case Apply("root", (poly, Num(index))) if variables(value := evaluate(poly)) == ("x",):
            found = real_roots(value)[int(index) :]
            return found[0] if found and isinstance(found[0], Root) else None
    surds = {y for y in subterms(x) if not isinstance(y, Num) and getattr(y, "op", "") not in _FIELD}
    match list(surds):
        case [Apply("sqrt", (Num(square),))] if square_root(d := evaluate(Num(square))) is None:
            if not variables(denominator(value := evaluate(x, lambda _: variable("x")))):
                a, b, *higher = *coefficients(value, "x"), 0
                if b and not any(higher):
                    return real_roots((variable("x") - a) ** 2 - b * b * d)[sign_at(b, 0) > 0]
    return None


def square_root(x: Rational) -> Rational | None:
    """The rational square root of x, if it has one."""
    root = Rational(isqrt(abs(int(x.numerator))), isqrt(int(x.denominator)))
    return root if root**2 == x else None
