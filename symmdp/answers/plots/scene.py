"""What is to be plotted: a model, some of its quantities, and the ranges of the axes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, isfinite
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from symmdp.algebra import to_term, variables
from symmdp.answers.answer import Answer
from symmdp.answers.optimality.choice import Choice
from symmdp.answers.report import Report
from symmdp.answers.table import Table
from symmdp.answers.topics import answer, entries, is_whole, read, sorts_of
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.columns import as_float
from symmdp.model.quantities import resolve
from symmdp.model.scalars import Scalars
from symmdp.render.model import listed
from symmdp.render.plots.canvas import label
from symmdp.render.plots.charts import Axis
from symmdp.syntax.term import ZERO, Quantity, Sym, Term, equation

USUAL_WIDTH = 10  # of an axis whose parameter is unbounded


@dataclass(frozen=True)
class Scene:
    model: MDP
    asked: tuple[Quantity, ...]
    over: Mapping[str, tuple[float, float]]
    drawn: list[Answer] = field(default_factory=list)  # the answers that the picture has used

    @property
    def numeric(self) -> list[Quantity]:
        """Those asked for that are not a policy."""
        return [quantity for quantity in self.asked if quantity.kind != "pi"]

    @cached_property
    def quantities(self) -> list[Quantity]:
        """The numeric ones, with `V` or `Q(s)` spelt out entry by entry."""
        return [x for q in self.numeric for x in ([q] if is_whole(q) else entries(self.model, q).values())]

    def answers(self) -> list[Answer]:
        if any(isinstance(quantity.steps, Sym) for quantity in self.asked):
            raise InputError("this picture needs a number of steps, as in G_max_10")
        self.drawn.extend(found := [answer(self.model, quantity) for quantity in self.quantities])
        return found

    @property
    def fills_a_grid(self) -> bool:
        """Whether there is one number for each state."""
        return [(x.args, is_whole(x) or sorts_of(self.model, x)) for x in self.numeric] == [((), "s")]

    @property
    def optimal(self) -> Quantity | None:
        """The optimal policy on which the quantities rest, if any. If all are of one state, it is too."""
        resolved = [resolve(self.model, quantity) for quantity in self.asked]
        (policy, steps), *others = {(x.policy, x.steps) for x in resolved}
        if others or policy != "*" or steps == ZERO or self.model.is_chain:
            return None
        if any(x.kind not in ("V", "Q", "A", "J", "pi") for x in resolved):
            return None
        state, *elsewhere = {x.args[:1] for x in resolved}
        deciding = not elsewhere and all(x.kind != "V" for x in resolved)
        return Quantity("pi", state if deciding else (), "*", steps)

    def choice(self) -> Choice:
        if self.optimal is None:
            raise InputError(
                "this picture shows optimal actions; ask for pi*, V* or Q* of a model with a choice"
            )
        found = answer(self.model, self.optimal)
        assert isinstance(found, Choice)
        self.drawn.append(found)
        return found

    def asking(self, *quantities: Quantity) -> Scene:
        return replace(self, asked=quantities)

    def label(self, *words: str | Term) -> str:
        return label(words, self.model.notation)

    def shown_as(self, quantity: Quantity) -> Quantity:
        return replace(quantity, policy="*") if resolve(self.model, quantity).policy == "*" else quantity

    def titled(self, ax: Axes, *words: str | Term) -> Axes:
        """Name the picture, with the values of the fixed parameters, and say if the checker has doubts."""
        fixed = listed((equation(Sym(name), to_term(x, True)),) for name, x in self.model.fixed.items())
        doubt = " (not verified)" * any(each.verdict != "verified" for each in self.drawn)
        ax.title.set(text=self.label(*words, " at " * bool(words and fixed), *fixed, doubt), size="medium")
        return ax

    def free(self, count: int) -> tuple[str, ...]:
        """The free parameters, of which the picture needs so many. Those that `over` names come first."""
        names = self.model.parameters
        if len(names) > count:
            advice = f"as in --at {names[-1]}=… or .at({names[-1]}=…)"
            raise InputError(
                f"{', '.join(names)} {'are' if names[1:] else 'is'} free, and this picture has room for "
                f"{count or 'none'}; fix {len(names) - count}, {advice}"
            )
        if len(names) < count:
            raise InputError(
                f"this picture needs {count} free parameter{'s' * (count > 1)}, not {len(names)}"
            )
        return tuple(dict.fromkeys([*self.over, *names]))

    def ends(self, name: str, around: Collection[float] = ()) -> tuple[float, float]:
        """The range of a parameter or, where it is unbounded, a part that shows the points `around`."""
        if name in self.over:
            return self.over[name]
        low, high = _bounds(self.model, name)
        finite = [end for end in (low, high) if isfinite(end)]
        marks = [*around, *finite] or [0.0]
        margin = (max(marks) - min(marks)) / 4 or USUAL_WIDTH / (1 if finite else 2)
        return low if isfinite(low) else min(marks) - margin, high if isfinite(high) else max(marks) + margin

    def axis(self, name: str, samples: int, around: Collection[float] = (), inside: bool = False) -> Axis:
        """Evenly spaced points, with those `around`. A discount stops just short of 1, which is special.

        Points `inside` miss both ends, and the round numbers at which actions tend to tie.
        """
        low, high = self.ends(name, around)
        nudge = (high - low) * np.pi * 1e-5 * (1 + self.model.parameters.index(name))
        short = inside or name in variables(self.model.discount)
        points = np.linspace(low + inside * nudge, high - short * nudge / 2, samples)
        return Axis(
            self.label(Sym(name)), np.union1d(points, [x for x in around if low < x < high]), (low, high)
        )


def _bounds(mdp: MDP, name: str) -> tuple[float, float]:
    interval = mdp.region.interval(name)
    return -inf if interval.low is None else float(interval.low), inf if interval.high is None else float(
        interval.high
    )


def scene_of(subject: object, quantities: Sequence[str], over: Mapping[Any, Any] | None) -> Scene:
    """The quantities that are named, or else those that the subject holds."""
    mdp = getattr(subject, "model", subject)
    if not isinstance(mdp, MDP):
        raise InputError(
            f"a {type(subject).__name__} cannot be plotted; give a model, or a result such as value(mdp)"
        )
    asked = tuple(read(mdp, quantity) for quantity in quantities) or _held(subject)
    return Scene(mdp, asked, read_ranges(mdp, over))


def _held(subject: object) -> tuple[Quantity, ...]:
    match subject:
        case Table(quantity=Quantity("V") as V) if resolve(subject.model, V).policy == "*":
            return V, replace(V, kind="pi", policy="*")
        case Table() | Answer():
            return (subject.quantity,)
        case Report():
            return tuple(subject.quantities)
        case MDP():
            return ()
    raise InputError('this result has no picture of its own; name a quantity, as in plot(result, "V*")')


def read_ranges(mdp: MDP, over: Mapping[Any, Any] | None) -> dict[str, tuple[float, float]]:
    """Ranges as the user gives them: {"r": (-2, 0)}."""
    if not isinstance(over, Mapping | None):
        raise InputError(f'over gives the ends of each axis, as in over={{"gamma": (0, 0.9)}}, not {over!r}')
    ranges, scalars = {}, Scalars((), {})
    for key, ends in (over or {}).items():
        if (name := mdp.ranges.name(key)) not in mdp.parameters:
            raise InputError(f"{name} is fixed, so it cannot be varied")
        try:
            low, high = (as_float(scalars.number(end)) for end in ends)
        except (TypeError, ValueError, OverflowError):
            low = high = 0
        if not (low < high and isfinite(high - low)):
            raise InputError(f"the range of {name} is two numbers, the lower first, not {ends!r}")
        least, most = _bounds(mdp, name)
        if high <= least or most <= low:
            raise InputError(f"{name} from {low:g} to {high:g} is outside its range")
        ranges[name] = low, high
    return ranges
