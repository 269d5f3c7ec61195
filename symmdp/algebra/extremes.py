"""Values that are made with max or min, where which option is the best may depend on the parameters.

With one parameter such a value is a `Spline`. With several it is a `Mixture`, in which max stays unresolved.
Both can be added and scaled like exact values, and a result that needs neither is an exact value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from symmdp.algebra.rational import Exact, Rational, RationalFunction, size, total
from symmdp.algebra.spline import Spline, combination
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import Apply, Term, joined


@dataclass(frozen=True)
class Extreme:
    op: str  # "max" or "min"
    options: tuple[Value, ...]

    @cached_property
    def count(self) -> int:
        return 1 + sum(option.count for option in self.options if isinstance(option, Mixture))


@dataclass(frozen=True)
class Mixture:
    """constant + Σ weight·max(…)."""

    constant: Exact
    weights: dict[Extreme, Exact]

    def __add__(self, other: Mixture | Exact) -> Mixture | Exact:
        if not isinstance(other, Mixture):
            return Mixture(self.constant + other, self.weights)
        both = self.weights | other.weights
        weights = {x: w for x in both if (w := self.weights.get(x, 0) + other.weights.get(x, 0))}
        return Mixture(self.constant + other.constant, weights) if weights else self.constant + other.constant

    def __mul__(self, other: Exact) -> Mixture | Exact:
        return other and Mixture(self.constant * other, {x: w * other for x, w in self.weights.items()})

    __radd__, __rmul__ = __add__, __mul__

    def __hash__(self) -> int:
        return hash((self.constant, *sorted(x.count for x in self.weights)))

    @property
    def count(self) -> int:
        return sum(x.count for x in self.weights)

    def term(self, decimals: bool = False) -> Term:
        parts = [to_term(self.constant, decimals)] if self.constant else []
        for x, weight in self.weights.items():
            inner = Apply(x.op, tuple(value_term(option, decimals) for option in x.options))
            parts.append(
                inner if weight == 1 else -inner if weight == -1 else to_term(weight, decimals) * inner
            )
        return joined("+", parts)


Value: TypeAlias = Exact | Spline | Mixture


def value_term(x: Value, decimals: bool = False) -> Term:
    return x.term(decimals) if isinstance(x, Spline | Mixture) else to_term(x, decimals)


def weighted(terms: Sequence[tuple[Exact, Value]]) -> Value:
    """Σ weight·value."""
    if any(isinstance(x, Spline) for _, x in terms):
        return combination(terms)
    return total(x * weight for weight, x in terms)


def minus(x: Value, y: Value) -> Value:
    return weighted([(Rational(1), x), (Rational(-1), y)])


def length(x: Value) -> int:
    """Roughly how many binary digits it takes to write x."""
    if isinstance(x, Spline):
        return sum(map(length, x.pieces))
    if isinstance(x, Mixture):
        return sum(map(length, (x.constant, *x.weights.values())))
    if isinstance(x, RationalFunction):
        return size(x) * (64 + max(abs(poly.leading_coefficient()).bit_length() for poly in (x.num, x.den)))
    return x.height_bits()
