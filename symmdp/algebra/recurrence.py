"""Values x(k, s) that depend on some of the values x(k − 1, ·). Only those that are needed are computed."""

from collections.abc import Callable, Collection, Hashable
from functools import cache

from symmdp.algebra.extremes import Spline, Value, length
from symmdp.algebra.rational import Rational
from symmdp.errors import LimitError
from symmdp.progress import tracked

MAX_OPERATIONS = 4_000_000  # for one answer; an operation on long numbers or on formulas counts as several
ADVICE = "ask for fewer steps, fix the parameters, or give a tolerance to compute in floats"


class Recurrence:
    def __init__(
        self, needs: Callable[[Hashable], Collection[Hashable]], rule: Callable[[int, Hashable], Value]
    ) -> None:
        self.needs, self.rule = cache(needs), rule
        self.known: dict[tuple[int, Hashable], Value] = {}

    def __call__(self, k: int, s: Hashable) -> Value:
        if (k, s) not in self.known:
            self._fill(self.layers(k, [s], self.known))
        return self.known[k, s]

    def layers(
        self, k: int, states: Collection[Hashable], known: Collection = ()
    ) -> dict[int, list[Hashable]]:
        """For each number of steps, from the least, the states whose values are needed and not `known`."""
        found, operations, layer = {}, 0, list(states)
        while layer:
            found[k] = layer
            ahead = [t for s in layer for t in self.needs(s)] if k else []
            k, operations = k - 1, operations + len(ahead)
            layer = [t for t in dict.fromkeys(ahead) if (k, t) not in known]
            circling = len(found) > self.needs.cache_info().currsize  # more steps than states: all k are left
            require_within_limit(max(operations, k * circling))
        return dict(reversed(found.items()))

    def _fill(self, layers: dict[int, list[Hashable]]) -> None:
        counts = {k: sum(len(self.needs(s)) for s in layer) if k else 0 for k, layer in layers.items()}
        done, left = 0.0, sum(counts.values())
        for k, layer in tracked(layers.items(), "Backward induction", len(layers)):
            values = {(k, s): self.rule(k, s) for s in layer}
            self.known |= values
            each = sum(map(effort, values.values())) / len(values)
            done, left = done + each * counts[k], left - counts[k]
            require_within_limit(done + each * left if left else 0)  # values seldom grow shorter


def effort(x: Value) -> float:
    """What an operation on x costs, in operations on short fractions."""
    digits = length(x) / 1000
    if isinstance(x, Rational):
        return 1 + digits**1.5
    return 3 + digits / 2 if not isinstance(x, Spline) else 12 * len(x.pieces) + 4 * digits


def require_within_limit(operations: float) -> None:
    if operations > MAX_OPERATIONS:
        raise LimitError(f"this is past the limit of {MAX_OPERATIONS:,} exact operations; {ADVICE}")
