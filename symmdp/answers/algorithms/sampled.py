"""Sampled episodes as a result: their mean return and its interval, beside the value that it estimates."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil, fsum, inf, isfinite, log, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from symmdp.algebra import total
from symmdp.answers.algorithms.floats import approximate, decimal
from symmdp.answers.algorithms.tabular import caveats, names_cell, value_cell
from symmdp.answers.topics import answer
from symmdp.answers.validity import range_of
from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.model.columns import as_float
from symmdp.model.quantities import names
from symmdp.render.document import Document, Paragraph, Table
from symmdp.render.model import listed
from symmdp.solve.algorithms.episodes import Sample
from symmdp.solve.algorithms.sparse import Floats
from symmdp.syntax.term import Quantity, Term, Words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NEGLIGIBLE = 1e-6  # as a share of the largest reward
MOST_EXACT = 2_000  # rows; a larger model's value and optimal policy are found in floats
SHOWN_EPISODES, SHOWN_STEPS = 3, 6


def _largest(numbers: Any) -> float:
    return float(abs(np.asarray(numbers)).max(initial=0))


def float_tolerance(mdp: MDP) -> float:
    return NEGLIGIBLE * (max(_largest(mdp.columns.reward), _largest(mdp.columns.terminal)) or 1)


class Transition(NamedTuple):
    state: Hashable
    action: Hashable
    reward: float
    next: Hashable


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Display):
    model: MDP
    quantity: Quantity
    seed: int
    steps: int  # the most that an episode was given
    sample: Sample

    @property
    def returns(self) -> Floats:
        """The discounted return of each episode."""
        return self.sample.returns

    @cached_property
    def mean(self) -> float:
        return fsum(self.returns) / len(self.returns)

    @property
    def truncated(self) -> int:
        """How many episodes were cut short, before their end or the horizon."""
        return 0 if self.steps == self.model.horizon else self.sample.unfinished

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Student's 95% interval, widened by all that the episodes cut short could still have paid."""
        n = len(self.returns)
        error = sqrt(fsum((self.returns - self.mean) ** 2) / (n - 1) / n)
        reach = float(stdtrit(n - 1, 0.975)) * error + (self.truncated and self._tail * self.truncated / n)
        return self.mean - reach, self.mean + reach

    @property
    def _tail(self) -> float:
        mdp, gamma = self.model, as_float(self.model.discount)
        left = inf if mdp.horizon is None else mdp.horizon - self.steps
        weights, reward = min(left, 1 / (1 - gamma) if gamma < 1 else inf), _largest(mdp.columns.reward)
        return gamma**self.steps * ((reward and reward * weights) + _largest(mdp.columns.terminal))

    @cached_property
    def _value(self) -> tuple[float | None, Words]:
        """The expected return if it is a number, and how to say it."""
        mdp, start = self.model, self.model.start or {}
        try:
            if len(mdp.table.next) > MOST_EXACT:
                V = approximate(mdp, self.quantity, float_tolerance(mdp))
                x = fsum(as_float(p) * V[s] for s, p in start.items())
                return x, ("In floats the value is ", decimal(x, self._places))
            values = {s: answer(mdp, Quantity("V", names(mdp, s), self.quantity.policy)).value for s in start}
        except InputError as error:
            return None, (f"There is no value to compare with: {error}",)
        if any(isinstance(x, Term) for x in values.values()):
            return None, ("The exact value is not a finite number",)
        exact = total(p * values[s] for s, p in start.items())
        return as_float(exact), ("The closed form gives ", *value_cell(mdp, exact))

    @property
    def exact(self) -> float | None:
        """The expected return as a float, if it is finite and can be found."""
        return self._value[0]

    @property
    def agrees(self) -> bool | None:
        """Whether the interval holds the expected return, as it should for about 19 seeds in 20."""
        low, high = self.interval
        if self.exact is None or not isfinite(high):
            return None
        slack = 1e-9 * abs(self.exact) + float_tolerance(self.model)
        return low - slack <= self.exact <= high + slack

    @cached_property
    def episodes(self) -> list[list[Transition]]:
        """The first few episodes, step by step."""
        columns, states = self.model.columns, self.model.states

        def step(row: int) -> Transition:
            pair = bisect_right(columns.first_row, row) - 1
            s = states[bisect_right(columns.first_pair, pair) - 1]
            return Transition(s, columns.actions[pair], columns.reward[row], states[columns.next[row]])

        return [list(map(step, path)) for path in self.sample.paths]

    def draw(self, ax: Axes | None = None) -> Axes:
        """Plot the histogram of the returns."""
        from symmdp.render.plots.returns import histogram

        return histogram(
            self.returns.tolist(),
            self.interval if isfinite(self.interval[0]) else (self.mean,) * 2,
            self.exact,
            ax,
        )

    @property
    def _places(self) -> int:
        width = self.interval[1] - self.interval[0]
        return min(6, max(0, 2 + ceil(-log(width, 10)))) if 0 < width < inf else 4

    def _findings(self) -> Iterator[Words]:
        mean, (low, high) = decimal(self.mean, self._places), self.interval
        yield (f"The mean return of {len(self.returns):,} episodes, with seed {self.seed}, is ", mean, ".")
        if self.truncated:
            effect = (
                "The interval allows for the rest"
                if isfinite(high)
                else "So the mean may be far from the value"
            )
            were = "was" if self.truncated == 1 else "were"
            yield (f"{self.truncated:,} of them {were} cut short after {self.steps:,} steps. {effect}.",)
        if isfinite(high):
            yield (
                "The 95% interval is from ",
                decimal(low, self._places),
                " to ",
                decimal(high, self._places),
                ".",
            )
        place = {True: ", which is inside it.", False: ", which is outside it.", None: "."}[self.agrees]
        yield (*self._value[1], place)

    def _story(self, i: int) -> Words:
        mdp, steps = self.model, self.episodes[i]
        parts = [names_cell(mdp, [mdp.states[self.sample.starts[i]]])]
        for _, a, r, after in steps[:SHOWN_STEPS]:
            reward = f"{r:+g}".replace("-", "−") if r else "0"
            parts += [*[names_cell(mdp, [a])] * mdp.has_actions, (reward,), names_cell(mdp, [after])]
        return listed([*parts, *[("…",)] * (len(steps) > SHOWN_STEPS)])

    def document(self) -> Document:
        mdp, shown = self.model, range(min(SHOWN_EPISODES, len(self.returns)))
        lines = tuple((self._story(i), (decimal(self.returns[i], 2),)) for i in shown)
        notes = (*caveats(mdp, self.quantity.policy), *self._findings(), *range_of(mdp))
        title = "Sampled episodes" + ", under an optimal policy" * (self.quantity.policy == "*")
        return Document(
            (title,), (Table((("episode",), ("return",)), lines), *map(Paragraph, notes)), mdp.notation
        )

    def data(self) -> dict[str, Any]:
        interval = list(self.interval) if isfinite(self.interval[0]) else None
        counts = {
            "seed": self.seed,
            "episodes": len(self.returns),
            "steps": self.steps,
            "truncated": self.truncated,
        }
        return {"version": VERSION, **counts, "mean": self.mean, "interval": interval, "value": self.exact}
