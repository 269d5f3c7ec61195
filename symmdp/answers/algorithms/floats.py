"""Values in floats, for models too large to solve exactly. They carry an error bound, and no verdict."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_UP, Context
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import ceil, inf, log10
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from symmdp.answers.algorithms.tabular import ByState, caveats, names_cell
from symmdp.answers.validity import range_of
from symmdp.errors import InputError
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.model.quantities import resolve, steps_of
from symmdp.render.document import Document, Paragraph, Table
from symmdp.solve.algorithms.floats import Solution, solve
from symmdp.solve.algorithms.horizon import states_with_values
from symmdp.solve.algorithms.sparse import Floats, Indices, operator_of
from symmdp.solve.chain import left_out
from symmdp.syntax import to_text
from symmdp.syntax.term import Num, Quantity, Term, Words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_SHOWN = 30  # states; of more, only the first few are displayed
FIRST_FEW = 8


def approximate(mdp: MDP, quantity: Quantity, tolerance: float) -> Approximation:
    """The value of every state, in floats that are guaranteed to be within the tolerance."""
    if not isinstance(tolerance, Real) or isinstance(tolerance, bool) or not 0 < tolerance < inf:
        raise InputError(f"the tolerance is a positive number, such as 1e-6, not {tolerance!r}")
    if quantity.kind != "V" or quantity.args:
        raise InputError(
            f"a tolerance is for the values of all the states, such as V or V*, not for {to_text(quantity)}"
        )
    resolved = resolve(mdp, quantity)
    policy = None if resolved.policy == "*" or mdp.is_chain else mdp.policy_named(resolved.policy or "pi")
    found = solve(operator_of(mdp, policy), float(tolerance), steps_of(mdp, quantity))
    return Approximation(mdp, resolved, found)


@dataclass(frozen=True, eq=False, repr=False)
class Approximation(ByState):
    """Floats by state, each within `bound` of the true value."""

    model: MDP
    quantity: Quantity
    solution: Solution
    verdict = "approximate"

    @property
    def bound(self) -> float:
        """The most by which any value can be wrong, rounding included."""
        return self.solution.bound

    @cached_property
    def array(self) -> Floats:
        """The values in the order of `model.states`, and nan where a partial policy gives none."""
        values = 0 - self.solution.values if self.model.minimise else self.solution.values
        whole = len(self) == len(values)
        return values if whole else np.where([s in self for s in self.model.states], values, np.nan)

    @cached_property
    def policy(self) -> Any:
        """An action for each state, which earns its value to within `bound`; with a horizon, a list."""
        if self.quantity.policy != "*":
            raise InputError("these are the values of a given policy; optimal finds a best one")
        if self.quantity.steps is None:
            return self._first_actions
        tables = {id(rows): rows for rows in self.solution.choices}
        named = {key: self._actions(rows) for key, rows in tables.items()}
        return [named[id(rows)] for rows in self.solution.choices]

    @cached_property
    def _first_actions(self) -> dict[Hashable, Hashable]:
        return self._actions(self.solution.choices[0]) if self._chooses else {}

    def _actions(self, rows: Indices) -> dict[Hashable, Hashable]:
        actions = self.model.columns.actions
        return {
            s: actions[k] for s, k in zip(self.model.states, rows.tolist(), strict=True) if k < len(actions)
        }

    @cached_property
    def _states(self) -> Mapping[Hashable, Any]:
        mdp, mark = self.model, self.quantity.policy or "pi"
        if mark == "*" or len(policy := mdp.policy_named(mark)) + len(mdp.terminal) == len(mdp.states):
            return mdp.index
        k = steps_of(mdp, self.quantity)
        return states_with_values(mdp, policy, len(mdp.states) if k is None else k)

    def __getitem__(self, key: Hashable) -> float:
        if (s := self.model.state(key)) not in self:
            raise left_out(self.model, self.model.policy_named(self.quantity.policy or "pi"), s)
        return float(self.array[self.model.index[s]])

    def __contains__(self, key: object) -> bool:
        return key in self._states

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._states)

    def __len__(self) -> int:
        return len(self._states)

    @property
    def _chooses(self) -> bool:
        return self.quantity.policy == "*" and bool(self.solution.choices)

    def draw(self, ax: Axes | None = None) -> Axes:
        from symmdp.answers.plots.at_point import approximate

        return approximate(self.model, dict(self), self._first_actions, ax)

    def document(self) -> Document:
        mdp, places = self.model, min(6, max(0, ceil(-log10(self.bound or 1e-9))))

        first = self._first_actions

        def line(s: Hashable) -> tuple[Words, ...]:
            action = [names_cell(mdp, [first[s]] if s in first else [])] if self._chooses else []
            return (names_cell(mdp, [s]), (decimal(self[s], places),), *action)

        lines = tuple(map(line, islice(self, None if len(self) <= MOST_SHOWN else FIRST_FEW)))
        notes = caveats(mdp, self.quantity.policy)
        if more := len(self) - len(lines):
            low, high = (decimal(float(x(self.array)), places) for x in (np.nanmin, np.nanmax))
            notes.append((f"… and {more:,} more states. The values run from ", low, " to ", high, "."))
        bound = Context(2, ROUND_UP).create_decimal(self.bound)
        notes += [*range_of(mdp), (f"Not exact: each float is within {bound:.1e} of the true value.",)]
        table = Table((("state",), (self.quantity,), *[("action",)] * self._chooses), lines)
        return Document((), (table, *map(Paragraph, notes)), mdp.notation)

    def data(self) -> dict[str, Any]:
        label = self.model.label
        actions = {label(s): label(a) for s, a in self._first_actions.items()}
        stated = {"quantity": to_text(self.quantity), "verdict": self.verdict, "bound": self.bound}
        return {"version": VERSION, **stated, "values": {label(s): self[s] for s in self}, "actions": actions}


def decimal(x: float, places: int) -> Term:
    size = Num(round(Fraction(abs(x)), places), places or None)
    return -size if x < 0 and size.value else size
