"""The greatest or least of several values, where which it is may depend on the parameters.

With one parameter the result is a `Spline`. With several it is a `Mixture`, in which max stays unresolved.
Both can be added and scaled like exact values, and a result that needs neither is an exact value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import TypeAlias

from symmdp.algebra.rational import Exact, Rational, RationalFunction, size
from symmdp.algebra.region import Region
from symmdp.algebra.signs import Interval
from symmdp.algebra.spline import Spline, aligned, sign_spans, upper_envelope
from symmdp.algebra.textbook import to_term
from symmdp.errors import LimitError
from symmdp.syntax.term import Apply, Term, joined

MAX_MAXIMA = 1_000  # in one formula, once it is written out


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


def minus(x: Value, y: Value) -> Value:
    return x + y * Rational(-1)


def length(x: Value) -> int:
    """Roughly how many binary digits it takes to write x."""
    if isinstance(x, Spline):
        return sum(map(length, x.pieces))
    if isinstance(x, Mixture):
        return sum(map(length, (x.constant, *x.weights.values())))
    if isinstance(x, RationalFunction):
        return size(x) * (64 + max(abs(poly.leading_coefficient()).bit_length() for poly in (x.num, x.den)))
    return x.height_bits()


@dataclass(frozen=True)
class Order:
    """Which values are better, throughout the range of the parameters that are named."""

    region: Region
    names: Sequence[str]
    least: bool = False

    @cached_property
    def interval(self) -> Interval | None:
        """The range, if it lies on a line."""
        ends = self.region.interval(self.names[0]) if len(self.names) == 1 else None
        return ends if ends and (ends.low is None or ends.low != ends.high) else None

    def margin(self, x: Value, y: Value) -> Value:
        """By how much x is better than y."""
        return minus(y, x) if self.least else minus(x, y)

    def is_as_good(self, x: Value, y: Value) -> bool:
        """Whether x is known to be as good as y throughout."""
        margin = self.margin(x, y)
        if isinstance(margin, Rational):
            return margin >= 0
        if self.interval:
            spans = aligned([margin], self.interval)
            return all(sign >= 0 for low, high, (f,) in spans for _, sign in sign_spans(f, low, high))
        return isinstance(margin, RationalFunction) and bool(self.region.holds(margin, ">="))

    def best(self, options: Sequence[Value]) -> Value:
        if all(isinstance(x, Rational) for x in options):
            return min(options) if self.least else max(options)
        if self.interval:
            sign = Rational(-1 if self.least else 1)
            upper = partial(upper_envelope, name=self.names[0], interval=self.interval)
            return reduce(upper, (x * sign for x in options)) * sign
        kept: list[Value] = []
        for x in options:
            if not any(self.is_as_good(y, x) for y in kept):
                kept = [*(y for y in kept if not self.is_as_good(x, y)), x]
        if len(kept) == 1:
            return kept[0]
        if (extreme := Extreme("min" if self.least else "max", tuple(kept))).count > MAX_MAXIMA:
            raise LimitError(
                f"the formula is past the limit of {MAX_MAXIMA:,} choices between actions; "
                "ask for fewer steps, or fix all the parameters but one"
            )
        return Mixture(Rational(0), {extreme: Rational(1)})

    def is_best(self, x: Value, options: Sequence[Value]) -> bool:
        """Whether x is everywhere one of the options, and everywhere as good as each."""
        if self.interval:
            attained = all(f in others for _, _, (f, *others) in aligned([x, *options], self.interval))
            return attained and all(self.is_as_good(x, y) for y in options)
        kept: Sequence[Value] = [x]
        if isinstance(x, Mixture) and x not in options:
            extreme = next(iter(x.weights))
            alone = Mixture(Rational(0), {Extreme("min" if self.least else "max", extreme.options): 1})
            kept = extreme.options if x == alone else kept
        return all(y in options for y in kept) and all(
            any(self.is_as_good(y, z) for y in kept) for z in options
        )
