"""Exact values: rational numbers, and rational functions of named parameters in lowest terms.

The form is canonical. A function that turns out constant is a `Rational`, so `==` decides identity.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from math import prod
from operator import getitem
from typing import Any, TypeAlias

from flint import fmpq as Rational
from flint import fmpq_poly, fmpz, fmpz_poly

from symmdp.algebra.polynomial import Names, Polynomial, Powers, build, constant, degrees, monomials, rename

_NUMBERS = (Rational, int, fmpz)


class RationalFunction:
    """num/den over the sorted `names`. Make one with `variable` and arithmetic."""

    __slots__ = ("names", "num", "den", "_hash")

    def __init__(self, names: Names, num: Polynomial, den: Polynomial) -> None:
        self.names, self.num, self.den, self._hash = names, num, den, 0

    def __add__(self, other: Exact) -> Exact:
        if isinstance(other, _NUMBERS):
            p, q = other.numerator, other.denominator
            return ratio(self.names, self.num * q + self.den * p, self.den * q) if p else self
        if not isinstance(other, RationalFunction):
            return NotImplemented
        names, (a, b), (c, d) = _aligned(self, other)
        return ratio(names, a + c, b) if b == d else ratio(names, a * d + c * b, b * d)

    def __mul__(self, other: Exact) -> Exact:
        if isinstance(other, _NUMBERS):
            p, q = other.numerator, other.denominator
            return self if p == q else ratio(self.names, self.num * p, self.den * q)
        if not isinstance(other, RationalFunction):
            return NotImplemented
        names, (a, b), (c, d) = _aligned(self, other)
        return ratio(names, a * c, b * d)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Exact:
        return RationalFunction(self.names, -self.num, self.den)

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __rsub__(self, other: Exact) -> Exact:
        return -self + other

    def __truediv__(self, other: Exact) -> Exact:
        return self * (Rational(1) / other)

    def __rtruediv__(self, other: Exact) -> Exact:
        sign = 1 if self.num.leading_coefficient() > 0 else -1
        return RationalFunction(self.names, self.den * sign, self.num * sign) * other

    def __pow__(self, n: int) -> Exact:
        if n <= 0:
            return (1 / self) ** -n if n else Rational(1)
        return RationalFunction(self.names, self.num**n, self.den**n)

    def __eq__(self, other: object) -> bool:
        same_kind = isinstance(other, RationalFunction) and self.names == other.names
        return same_kind and self.num == other.num and self.den == other.den  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        self._hash = self._hash or hash((self.names, *self.num.coeffs(), *self.den.coeffs()))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.names, monomials(self.num), monomials(self.den))

    def __repr__(self) -> str:
        return f"RationalFunction({self.names}, {self.num}, {self.den})"


Exact: TypeAlias = Rational | RationalFunction
Point: TypeAlias = Mapping[str, Exact]


def _restore(names: Names, num: dict[Powers, int], den: dict[Powers, int]) -> RationalFunction:
    return RationalFunction(names, build(names, num), build(names, den))


def _aligned(x: RationalFunction, y: RationalFunction) -> tuple[Any, ...]:
    if x.names == y.names:
        return x.names, (x.num, x.den), (y.num, y.den)
    names = variables(x, y)
    return names, parts(x, names), parts(y, names)


def ratio(names: Names, num: Polynomial, den: Polynomial | None = None) -> Exact:
    """num/den in canonical form."""
    if not num:
        return Rational(0)
    if den is None:
        den = constant(names, 1)
    elif not den.is_one():
        divisor = num.gcd(den) * (1 if den.leading_coefficient() > 0 else -1)
        if not divisor.is_one():
            num, den = num / divisor, den / divisor
    if num.is_constant() and den.is_constant():
        return Rational(num.leading_coefficient(), den.leading_coefficient())
    if len(names) == 1:
        return RationalFunction(names, num, den)
    used = tuple(name for name, a, b in zip(names, degrees(num), degrees(den), strict=True) if a or b)
    return RationalFunction(used, rename(num, names, used), rename(den, names, used))


def parts(x: Exact, names: Names) -> tuple[Polynomial, Polynomial]:
    """The numerator and denominator of x, as polynomials over `names`."""
    if isinstance(x, RationalFunction):
        return rename(x.num, x.names, names), rename(x.den, x.names, names)
    return constant(names, x.numerator), constant(names, x.denominator)


@cache
def variable(name: str) -> RationalFunction:
    return RationalFunction((name,), build((name,), {(1,): 1}), constant((name,), 1))


def variables(*xs: Exact) -> Names:
    """The names on which any of the values depends, sorted."""
    return tuple(sorted({name for x in xs if isinstance(x, RationalFunction) for name in x.names}))


def numerator(x: Exact) -> Exact:
    return ratio(x.names, x.num) if isinstance(x, RationalFunction) else Rational(x.numerator)


def denominator(x: Exact) -> Exact:
    return ratio(x.names, x.den) if isinstance(x, RationalFunction) else Rational(x.denominator)


def size(x: Exact) -> int:
    """The number of terms, above and below the line."""
    return len(x.num) + len(x.den) if isinstance(x, RationalFunction) else 1


def total(xs: Iterable[Exact]) -> Exact:
    return sum(xs, Rational(0))


def dot(pairs: Iterable[tuple[Exact, Exact]]) -> Exact:
    """The sum of the pairs' products. Multiples of polynomials in one variable are cancelled only once."""
    names: Names = ()
    poly: Polynomial = 0
    rest: Exact = Rational(0)
    for c, x in pairs:
        whole = type(x) is RationalFunction and len(x.names) == 1 and len(x.den) == 1
        if whole and type(c) is Rational and names in ((), x.names):
            names, poly = x.names, fmpq_poly(x.num) * (c / x.den[0]) + poly
        else:
            rest += c * x
    if not names or poly.degree() < 1:
        return rest + poly[0] if names else rest
    return RationalFunction(names, poly.numer(), fmpz_poly([poly.denom()])) + rest


@lru_cache(maxsize=256)
def factors(x: Exact) -> tuple[Rational, tuple[tuple[Exact, int], ...]]:
    """A number and irreducible polynomials with powers, negative below the line, whose product is x."""
    if not isinstance(x, RationalFunction):
        return Rational(x), ()
    (a, above), (b, below) = x.num.factor(), x.den.factor()
    powers = [*above, *((f, -k) for f, k in below)]
    return Rational(a, b), tuple((ratio(x.names, f), int(k)) for f, k in powers)


def coefficients(x: Exact, name: str) -> list[Exact]:
    """The coefficients of 1, name, name²… in x, whose denominator does not depend on `name`."""
    if name not in variables(x):
        return [x]
    i = x.names.index(name)
    if degrees(x.den)[i]:
        raise ValueError(f"not a polynomial in {name}")
    grouped: list[dict[Powers, int]] = [{} for _ in range(degrees(x.num)[i] + 1)]
    for powers, c in monomials(x.num).items():
        grouped[powers[i]][(*powers[:i], 0, *powers[i + 1 :])] = c
    return [ratio(x.names, build(x.names, group), x.den) for group in grouped]


def derivative(x: Exact, name: str) -> Exact:
    if name not in variables(x):
        return Rational(0)
    by = () if len(x.names) == 1 else (x.names.index(name),)
    return ratio(x.names, x.num.derivative(*by) * x.den - x.num * x.den.derivative(*by), x.den**2)


def substitute(x: Exact, point: Point) -> Exact:
    """x with values for some of its variables, all at once. Raises ZeroDivisionError at a pole."""
    if not isinstance(x, RationalFunction) or not any(name in point for name in x.names):
        return x
    values = [point[name] if name in point else variable(name) for name in x.names]
    if len(values) == 1 and isinstance(values[0], _NUMBERS):
        return Rational(x.num(values[0])) / x.den(values[0])
    if all(isinstance(point.get(name, 0), _NUMBERS) for name in x.names):
        return _with_numbers(x, point)

    def at(poly: Polynomial) -> Exact:
        terms = monomials(poly).items()
        return total(prod((v**k for v, k in zip(values, ks, strict=True) if k), start=c) for ks, c in terms)

    return at(x.num) / at(x.den)


def _with_numbers(x: RationalFunction, point: Mapping[str, Rational]) -> Exact:
    """In whole numbers: pᵏqᵈ⁻ᵏ stands for (p/q)ᵏ, above the line and below it."""
    rest = tuple(name for name in x.names if name not in point)
    kept = [i for i, name in enumerate(x.names) if name not in point]
    tables = []
    for name, d in zip(x.names, map(max, degrees(x.num), degrees(x.den)), strict=True):
        p, q = (v := point.get(name, 1)).numerator, v.denominator
        tables.append([p**k * q ** (d - k) for k in range(d + 1)])

    def at(poly: Polynomial) -> dict[Powers, int]:
        found: dict[Powers, int] = defaultdict(int)
        for powers, c in poly.terms():
            found[tuple(int(powers[i]) for i in kept)] += prod(map(getitem, tables, powers), start=c)
        return found

    above, below = at(x.num), at(x.den)
    if not any(below.values()):
        raise ZeroDivisionError("a pole")
    return ratio(rest, build(rest, above), build(rest, below)) if rest else Rational(above[()], below[()])
