"""Intervals of one parameter with algebraic ends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from symmdp.algebra.evaluate import parameter
from symmdp.algebra.formula import SIGNS, Formula, all_of, satisfied, values
from symmdp.algebra.rational import Exact, Rational, RationalFunction, denominator, variables
from symmdp.algebra.reader import Reader
from symmdp.algebra.region import Region
from symmdp.algebra.roots import Real, Root, between, real_roots, real_to_term, sign_at
from symmdp.errors import LimitError
from symmdp.syntax.term import Sym, Term, apply, free_symbols


class Span(Region):
    """The values of one parameter from `low` to `high`. An end that is None is unbounded."""

    def __init__(
        self, name: str, low: Real | None, high: Real | None, closed: tuple[bool, bool] = (False, False)
    ) -> None:
        self.name, self.low, self.high, self.closed = name, low, high, closed
        self.atom, self._known = parameter, {}
        self._seen: dict[Exact, frozenset[int | None]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.name, self.conditions)

    def at(self, x: Real) -> Span:
        """The span of one point."""
        return Span(self.name, x, x, (True, True))

    @cached_property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high

    @cached_property
    def sample(self) -> Real:
        """A simple rational inside the span, unless it is one point."""
        return self.low if self.is_point else between(self.low, self.high)

    @cached_property
    def conditions(self) -> tuple[Term, ...]:  # type: ignore[override]
        return self.bounds()

    def bounds(self, within: Sequence[Span] = ()) -> tuple[Term, ...]:
        """Its conditions, without those that go without saying within a range."""
        x, (left, right) = Sym(self.name), self.closed
        if self.is_point:
            return (apply("=", x, real_to_term(self.sample)),)
        low, high = (None if end is None else real_to_term(end) for end in (self.low, self.high))
        if within and (self.high, right) == (within[-1].high, within[-1].closed[1]):
            high = None
        if within and (self.low, left) == (within[0].low, within[0].closed[0]):
            low = None
        if high is None:
            return () if low is None else (apply(">=" if left else ">", x, low),)
        below = apply("<=" if right else "<", x, high)
        return (below,) if low is None else (apply("<=" if left else "<", low, x), below)

    def surrounds(self, x: Real) -> bool:
        return (self.low is None or self.low < x) and (self.high is None or x < self.high)

    def includes(self, x: Real) -> bool:
        return self.surrounds(x) or (self.closed[0] and x == self.low) or (self.closed[1] and x == self.high)

    def zeros(self, *xs: Exact) -> list[Real]:
        """The zeros and the poles of some functions, strictly between the ends."""
        found: list[Real] = []
        for x in () if self.is_point else xs:
            if isinstance(x, RationalFunction):
                found += real_roots(x, *self._outer)
                found += [] if x.den.is_constant() else real_roots(1 / x, *self._outer)
        return list(filter(self.surrounds, found))

    @cached_property
    def _outer(self) -> tuple[Rational | None, Rational | None]:
        """Rational bounds that lie close outside the ends."""
        low, high = (end.enclosure if isinstance(end, Root) else (end, end) for end in (self.low, self.high))
        return low[0], high[1]

    def cut(self, points: Iterable[Real]) -> list[Span]:
        """The span as single points and open intervals, ascending, with a break at each of these points."""
        if self.is_point:
            return [self]
        ends = [self.low, *sorted(set(filter(self.surrounds, points))), self.high]
        parts: list[Span] = []
        for low, high in pairwise(ends):
            if low is not None and (parts or self.closed[0]):
                parts.append(self.at(low))
            parts.append(Span(self.name, low, high))
        return [*parts, self.at(self.high)] if self.high is not None and self.closed[1] else parts

    def signs(self, x: Exact) -> frozenset[int | None]:
        """Each sign that a function of the parameter takes here, with None for a pole."""
        if not isinstance(x, RationalFunction):
            return frozenset([sign_at(x, x)])
        if len(x.num) == 2 and len(x.den) == 1 and self.low is not None and self.high is not None:
            left, right = sign_at(x, self.low), sign_at(x, self.high)  # they settle a straight line
            if left * right > 0 or (left * right == 0 and not any(self.closed)):
                return frozenset([left or right])
        if x not in self._seen:
            parts = self.cut(zeros) if (zeros := self.zeros(x)) or any(self.closed) else [self]
            points = [part.sample for part in parts]
            self._seen[x] = frozenset(
                sign_at(x, z) or (0 if sign_at(denominator(x), z) else None) for z in points
            )
        return self._seen[x]

    def _reads(self, x: Exact) -> bool:
        return not isinstance(x, RationalFunction) or x.names == (self.name,)

    def holds(self, x: Exact, op: str) -> bool | None:
        return self.signs(x) <= SIGNS[op] if self._reads(x) else super().holds(x, op)

    def sign(self, x: Exact) -> int | None:
        if not self._reads(x):
            return super().sign(x)
        return next(iter(signs)) if len(signs := self.signs(x)) == 1 else None

    def is_empty(self) -> bool:
        return False

    def select(self, region: Region) -> list[Span]:
        """The points and open intervals of this span that lie in a region of the same parameter."""
        reader = Reader(region.atom)
        formula = all_of(*map(reader.formula, region.conditions), *reader.needs)
        if not set(variables(*values(formula))) <= {self.name}:
            raise LimitError(f"a condition on {self.name} is past the limit of what is solved")
        return [part for part in self.cut(self.zeros(*values(formula))) if _satisfies(part, formula)]


def _satisfies(part: Span, formula: Formula) -> bool:
    return satisfied(formula, partial(sign_at, point=part.sample))


def _restore(name: str, conditions: tuple[Term, ...]) -> Span:
    return spans(Region(conditions), name)[0]


def spans(region: Region, name: str) -> list[Span]:
    """A region of one parameter, as the fewest intervals, ascending."""
    return united(Span(name, None, None).select(region))


def line(region: Region, name: str) -> list[Span] | None:
    """The range of one of a region's parameters, unless it is tied to that of another."""
    own = [condition for condition in region.conditions if Sym(name) in free_symbols(condition)]
    try:
        return spans(Region(own, region.atom), name)
    except LimitError:
        return None


def touch(left: Span, right: Span) -> bool:
    """Whether the second starts just where the first stops."""
    return left.high is not None and left.high == right.low and left.closed[1] != right.closed[0]


def hull(left: Span, right: Span) -> Span:
    return Span(left.name, left.low, right.high, (left.closed[0], right.closed[1]))


def united(parts: Iterable[Span]) -> list[Span]:
    """Ascending spans, with those that touch made one."""
    found: list[Span] = []
    for part in parts:
        found.append(hull(found.pop(), part) if found and touch(found[-1], part) else part)
    return found


def same_ends(left: Sequence[Span], right: Sequence[Span]) -> bool:
    return [(x.low, x.high, x.closed) for x in left] == [(x.low, x.high, x.closed) for x in right]
