"""Tables of sweeps, in which each cell unfolds to its arithmetic."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from symmdp.algebra import to_sympy
from symmdp.algebra.extremes import Mixture, Spline, length, value_term
from symmdp.answers.algorithms.tabular import caveats, names_cell, table, value_cell
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.topics import answer
from symmdp.errors import InputError
from symmdp.explain.algorithms.iteration import explain_cell
from symmdp.model import MDP
from symmdp.model.columns import as_float
from symmdp.model.quantities import names, pair_of, state_of, steps_of
from symmdp.proof.certificates.iteration import check_greedy, check_q_sweeps, check_sweeps
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.render.document import Block, Fold, Paragraph
from symmdp.render.subjects import working
from symmdp.solve.algorithms.iteration import Row, action_values, best_actions
from symmdp.syntax import to_source
from symmdp.syntax.term import Quantity, Term, Words, term

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_COLUMNS = 8  # of values; of more, the first few and the last two are shown
MOST_UNFOLDED = 200  # cells that a displayed table can unfold
LONGEST_UNFOLDED = 600  # binary digits


@dataclass(frozen=True, eq=False, repr=False)
class Sweeps(Analysis):
    """`sweeps[k]` maps each state to its value after k sweeps."""

    kind: ClassVar[str] = "V"
    model: MDP
    mark: str  # of the policy whose values the sweeps approach
    in_place: bool
    rows: list[Row]

    def __getitem__(self, k: int) -> dict[Hashable, Any]:
        if k not in range(-len(self), len(self)):
            raise InputError(f"there is no sweep {k}; they run from 0 to {len(self) - 1}")
        return {key: to_sympy(value_term(x), self.model.symbols) for key, x in self.rows[k].items()}

    def __iter__(self) -> Iterator[dict[Hashable, Any]]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return len(self.rows)

    def cell(self, k: int, *key: Hashable) -> Derivation:
        """The checked arithmetic of one cell: `cell(2, "S0")`, or for Q-values `cell(2, "S0", "a0")`."""
        own = self._key(key[0] if len(key) == 1 else key)
        if k not in range(1, len(self)) or own not in self.rows[k]:
            raise InputError(f"the table works out no such cell; its sweeps run from 1 to {len(self) - 1}")
        return explain_cell(self._model_of(k), self._quantity(own, term(k)), self.in_place, self.value)

    @cached_property
    def greedy(self) -> dict[Hashable, list[Hashable]]:
        """All the best actions by the last sweep's values. There are none where the parameters decide."""
        mdp, V = self.model, self.rows[-1]
        if len(V) < len(mdp.states):
            return {}
        return {s: best_actions(mdp, action_values(mdp, s, V)) for s in V if s not in mdp.terminal}

    @cached_property
    def errors(self) -> list[float]:
        """After each sweep, the largest distance from the values over an unbounded horizon."""
        if self.model.parameters:
            raise InputError(f"the errors need a value for {' and '.join(self.model.parameters)}")
        mdp = self.model if self.model.horizon is None else self.model.replace(horizon=None)
        limits: dict[Hashable, Any] = {key: answer(mdp, self._quantity(key)).value for key in self.rows[0]}
        if any(isinstance(x, Term) for x in limits.values()):
            raise InputError("the sweeps have no errors to show, since not every value is finite")
        return [as_float(max(abs(row[key] - x) for key, x in limits.items())) for row in self.rows]

    @property
    def bounds(self) -> list[float]:
        """γᵏ times the first error, which the error after k sweeps cannot exceed."""
        return [self.errors[0] * as_float(self.model.discount) ** k for k in range(len(self))]

    def draw(self, ax: Axes | None = None) -> Axes:
        from symmdp.render.plots.returns import convergence

        return convergence(self.errors, self.bounds, ax)

    @cached_property
    def finding(self) -> Finding:
        return worst(judge(self._check), *(cell.finding for cells in self._folds.values() for cell in cells))

    def blocks(self) -> Iterator[Block]:
        header: list[Words] = [("state",), *((Quantity(self.kind, steps=term(k)),) for k in self._shown)]
        rows = [self.rows[k] for k in self._shown]
        chooses = bool(self.greedy) and not self.model.is_chain

        def line(key: Hashable) -> list[Words]:
            values = (value_cell(self.model, row[key]) if key in row else () for row in rows)
            return [
                names_cell(self.model, self._parts(key)),
                *values,
                *([self._choice(key)] if chooses else []),
            ]

        yield from table([*header, *[("greedy",)] * chooses], map(line, self.rows[0]), len(self.rows[0]))
        for k, cells in self._folds.items():
            yield Fold((f"Sweep {k}",), tuple(block for cell in cells for block in working(cell)))
        yield from map(Paragraph, [*caveats(self.model, self.mark), (self._convention,)])
        if chooses:
            yield Paragraph(
                ("The greedy actions are for the last values. Ties are exact, and all are shown.",)
            )

    def entries(self) -> dict[str, Any]:
        label = self.model.label
        keys = {key: ", ".join(map(label, self._parts(key))) for key in self.rows[0]}
        return {
            "sweeps": [{keys[key]: to_source(value_term(x)) for key, x in row.items()} for row in self.rows],
            "in_place": self.in_place,
            "greedy": {label(s): list(map(label, best)) for s, best in self.greedy.items()},
        }

    @property
    def _convention(self) -> str:
        if self.in_place:
            return "In place: the states are updated from the top down, each from the newest values."
        return "Synchronous: each sweep reads only the values of the sweep before."

    @property
    def _shown(self) -> list[int]:
        return [k for k in range(len(self)) if k < MOST_COLUMNS - 2 or k >= len(self) - 2]

    @cached_property
    def _folds(self) -> dict[int, list[Derivation]]:
        """The arithmetic of those sweeps that could be done by hand."""
        keys = [key for key in self.rows[0] if key not in self.model.terminal]

        def is_short(k: int) -> bool:
            values = (*self.rows[k - 1].values(), *self.rows[k].values())
            return not any(isinstance(x, Spline | Mixture) or length(x) > LONGEST_UNFOLDED for x in values)

        unfolded = filter(is_short, self._shown[1 : 1 + MOST_UNFOLDED // len(keys)])
        return {k: [self.cell(k, key) for key in keys if key in self.rows[k]] for k in unfolded}

    def _model_of(self, k: int) -> MDP:
        return self.model

    def _quantity(self, key: Hashable, steps: Term | None = None) -> Quantity:
        return Quantity(self.kind, names(self.model, *self._parts(key)), self.mark, steps)

    def value(self, x: Quantity) -> Term:
        """The cell that a quantity such as V_2(s) stands for."""
        key = pair_of(self.model, x) if x.kind == "Q" else state_of(self.model, x)
        return value_term(self.rows[steps_of(self.model, x) or 0][key], self.model.decimals)

    def _key(self, given: Any) -> Hashable:
        return self.model.state(given)

    def _parts(self, key: Any) -> tuple[Hashable, ...]:
        return (key,)

    def _choice(self, key: Any) -> Words:
        return (names_cell(self.model, self.greedy[key]) or ("varies",)) if key in self.greedy else ()

    def _check(self) -> None:
        policy = None if self.mark == "*" else self.model.policy_named(self.mark)
        check_sweeps(self.model, policy, self.in_place, self.rows)
        check_greedy(self.model, self.rows[-1], self.greedy)


class ValueIteration(Sweeps):
    title = "Value iteration"


class PolicyEvaluation(Sweeps):
    title = "Iterative policy evaluation"


class QIteration(Sweeps):
    """`sweeps[k]` maps each state and action to its value after k sweeps."""

    title, kind = "Q-value iteration", "Q"

    @cached_property
    def greedy(self) -> dict[Hashable, list[Hashable]]:
        mdp, Q = self.model, self.rows[-1]
        return {s: best_actions(mdp, {a: Q[s, a] for a in own}) for s, own in mdp.outcomes.items() if own}

    def _key(self, given: Any) -> Hashable:
        return pair_named(self.model, given)

    def _parts(self, key: Any) -> tuple[Hashable, ...]:
        return key

    def _choice(self, key: Any) -> Words:
        s, a = key
        return ("yes",) * (a in self.greedy[s]) if self.greedy[s] else ("varies",)

    def _check(self) -> None:
        check_q_sweeps(self.model, self.rows)


def pair_named(mdp: MDP, given: Any) -> tuple[Hashable, Hashable]:
    if not isinstance(given, tuple) or len(given) != 2:
        raise InputError(f"Q is indexed by a state and an action, not by {given}")
    return mdp.state(given[0]), mdp.action(*given)
