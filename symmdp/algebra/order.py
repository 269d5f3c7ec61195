"""Which of several values is the best, and where, throughout a range of the parameters."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import combinations
from typing import TypeAlias

from symmdp.algebra.extremes import Extreme, Mixture, Value, minus, value_term
from symmdp.algebra.rational import Rational, RationalFunction
from symmdp.algebra.region import Region
from symmdp.algebra.roots import sign_at
from symmdp.algebra.spans import Span, line
from symmdp.algebra.spline import aligned, piece_at, upper_envelope
from symmdp.errors import LimitError
from symmdp.syntax.term import apply

MAX_MAXIMA = 1_000  # in one formula, once it is written out
MAX_RIVALS = 5  # options and maxima within them, whose regions are sought over several parameters
ADVICE = "ask for fewer steps, or fix all the parameters but one"

Ties: TypeAlias = Sequence[tuple[Region, tuple[Hashable, ...]]]


@dataclass(frozen=True)
class Order:
    """The greater value is the better, or with `least` the smaller. `names` are the free parameters."""

    region: Region
    names: Sequence[str]
    least: bool = False

    @cached_property
    def line(self) -> list[Span] | None:
        """The range as intervals, if it has one parameter and is more than a point."""
        found = line(self.region, self.names[0]) if len(self.names) == 1 else None
        return found if found and not all(span.is_point for span in found) else None

    @cached_property
    def _hull(self) -> Span | None:
        return Span(self.names[0], self.line[0].low, self.line[-1].high) if self.line else None

    def margin(self, x: Value, y: Value) -> Value:
        """By how much x is better than y."""
        return minus(y, x) if self.least else minus(x, y)

    def is_as_good(self, x: Value, y: Value) -> bool:
        """Whether x is known to be as good as y throughout."""
        margin = self.margin(x, y)
        if isinstance(margin, Rational):
            return margin >= 0
        if self._hull:
            return not any(-1 in span.signs(f) for span, (f,) in aligned([margin], self._hull))
        return isinstance(margin, RationalFunction) and bool(self.region.holds(margin, ">="))

    def best(self, options: Sequence[Value]) -> Value:
        numbers: list[Rational] = [x for x in options if isinstance(x, Rational)]
        if len(numbers) == len(options):
            return min(numbers) if self.least else max(numbers)
        if self._hull:
            sign = Rational(-1 if self.least else 1)
            return reduce(partial(upper_envelope, within=self._hull), (x * sign for x in options)) * sign
        kept: list[Value] = []
        for x in options:
            if not any(self.is_as_good(y, x) for y in kept):
                kept = [*(y for y in kept if not self.is_as_good(x, y)), x]
        return self._unresolved(kept) if kept[1:] else kept[0]

    def _unresolved(self, options: Sequence[Value]) -> Mixture:
        extreme = Extreme("min" if self.least else "max", tuple(options))
        if extreme.count > MAX_MAXIMA:
            raise LimitError(f"the formula is past the limit of {MAX_MAXIMA:,} nested choices; {ADVICE}")
        return Mixture(Rational(0), {extreme: Rational(1)})

    def is_best(self, x: Value, options: Sequence[Value]) -> bool:
        """Whether x is everywhere one of the options, and everywhere as good as each."""
        if self._hull:
            wrong = 1 if self.least else -1
            return all(
                f in others and not any(wrong in span.signs(f - g) for g in others if g != f)
                for span, (f, *others) in aligned([x, *options], self._hull)
            )
        kept: Sequence[Value] = [x]
        if isinstance(x, Mixture) and x not in options:
            inner = next(iter(x.weights)).options
            kept = inner if x == self._unresolved(inner) else kept
        unbeaten = all(any(self.is_as_good(y, other) for y in kept) for other in options)
        return unbeaten and all(y in options for y in kept)

    def ties(self, best: Value, options: Mapping[Hashable, Value]) -> Ties:
        """The parts of the range, each with the keys of all the options that equal `best` there."""
        gaps = {key: self.margin(best, x) for key, x in options.items()}
        if self.line and self._hull:
            spans = aligned(list(gaps.values()), self._hull)
            cuts = [x for span, fs in spans for x in (span.high, *span.zeros(*fs)) if x is not None]
            return [(part, _vanishing(gaps, part)) for span in self.line for part in span.cut(cuts)]
        rivals = {key: x for key, x in options.items() if not self._is_beaten(x, options)}
        values = list(dict.fromkeys(rivals.values()))
        if not values[1:]:
            return [(self.region, tuple(rivals))]
        if len(values) + sum(self._depth(x, values[0]) for x in values) > MAX_RIVALS:
            raise LimitError(f"the best action is past the limit of {MAX_RIVALS} open choices; {ADVICE}")
        groups = (tied for n in range(len(values)) for tied in combinations(values, n + 1))
        parts = (
            (self._where(tied, values), tuple(key for key in rivals if rivals[key] in tied))
            for tied in groups
        )
        return [(where, tied) for where, tied in parts if not where.is_empty()]

    def _depth(self, x: Value, y: Value) -> int:
        return gap.count if isinstance(gap := minus(x, y), Mixture) else 0

    def _is_beaten(self, x: Value, options: Mapping[Hashable, Value]) -> bool:
        margins = (self.margin(y, x) for y in options.values())
        return any(not isinstance(margin, Mixture) and self.region.holds(margin, ">") for margin in margins)

    def _where(self, tied: Sequence[Value], values: Sequence[Value]) -> Region:
        """Where just these of the values are the best."""
        first, better = value_term(tied[0]), "<" if self.least else ">"
        others = (x for x in values if x != tied[0])
        return self.region.where(*(apply("=" if x in tied else better, first, value_term(x)) for x in others))


def _vanishing(gaps: Mapping[Hashable, Value], part: Span) -> tuple[Hashable, ...]:
    return tuple(key for key, gap in gaps.items() if not sign_at(piece_at(gap, part.sample), part.sample))
