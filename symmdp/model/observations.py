"""What the agent of a partially observed model sees: p(o | a, s′), or p(o | s′) whatever the action."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from symmdp.algebra import Exact
from symmdp.model.labels import Action, State, as_name, find, spelling
from symmdp.model.policy import without_zeros
from symmdp.model.scalars import Scalars
from symmdp.model.written import as_list, quoted, refusal

if TYPE_CHECKING:
    from symmdp.model.mdp import MDP


@dataclass(frozen=True)
class Observations:
    names: tuple[Any, ...]
    table: Mapping[tuple[Action, State], Mapping[Any, Exact]]  # the action is None where `by_state`
    by_state: bool  # then there can be an observation before the first action

    def given(self, action: Action, state: State) -> Mapping[Any, Exact]:
        """The distribution of what is seen on arriving in `state`. It may be empty for a terminal state."""
        return self.table.get((None if self.by_state else action, state), {})

    def named(self, key: object) -> Any:
        return find(key, self.names, "the model has no observation")

    def map(self, change: Callable[[Exact], Exact]) -> Observations:
        return replace(self, table={key: without_zeros(seen, change) for key, seen in self.table.items()})

    def rows(self) -> list[tuple[Any, ...]]:
        """The rows of a model file. An observation that is never made has one too, to keep its name."""
        made = {o for seen in self.table.values() for o in seen}
        rows = [(*key, o, p) for key, seen in self.table.items() for o, p in seen.items()]
        rows += [(*rows[0][:2], o, 0) for o in self.names if o not in made]
        return [row[1:] for row in rows] if self.by_state else rows


def read_observations(mdp: MDP, given: object, scalars: Scalars) -> Observations:
    rows = list(as_list(given, "observations", "[[listen, left, growl, 0.85], …]"))
    by_state = _width(rows, given) == 3
    actions = {action: action for action in mdp.table.actions}
    written: dict[tuple[Action, State], dict[Any, object]] = {}
    for row in rows:
        state, seen, p = mdp.state(row[-3]), as_name(row[-2], "an observation"), row[-1]
        action = None if by_state else as_name(row[0], "an action")
        if not by_state and action not in actions:
            action = find(row[0], actions, "the model has no action")
        if seen in written.setdefault((action, state), {}):
            raise refusal(f"the observation {spelling(seen)} is given twice {_place(action, state)}", row)
        written[action, state][seen] = p
    table = {
        key: scalars.weights(row, lambda o: o, f"the observations {_place(*key)}")
        for key, row in written.items()
    }
    observations = Observations(
        tuple(dict.fromkeys(o for row in written.values() for o in row)), table, by_state
    )
    needed = (
        [(None, s) for s in mdp.states]
        if by_state
        else [(r.action, r.next) for r in mdp.rows if r.probability != 0]
    )
    for action, state in needed:
        if state not in mdp.terminal and not observations.given(action, state):
            raise refusal(f"nothing is observed {_place(action, state)}; add a row for it", given)
    return observations


def _width(rows: list[Any], given: object) -> int:
    if not rows:
        raise refusal("observations has no rows", given)
    for row in rows:
        if isinstance(row, str) or not isinstance(row, Sequence) or len(row) not in {3, 4} & {len(rows[0])}:
            raise refusal(
                "the rows of observations are all [action, next, observation, probability], or all "
                f"[state, observation, probability], but one is {quoted(row)}",
                row,
            )
    return len(rows[0])


def _place(action: Action, state: State) -> str:
    return f"in {spelling(state)}" + ("" if action is None else f" after {spelling(action)}")
