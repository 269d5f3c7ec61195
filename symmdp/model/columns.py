"""A model in floats, laid out so that NumPy and SciPy can wrap it without copying."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symmdp.algebra import Exact, variables
from symmdp.errors import InputError
from symmdp.model.labels import Action, State
from symmdp.model.scalars import as_fraction
from symmdp.model.table import Column, once_each

if TYPE_CHECKING:
    from symmdp.model.mdp import MDP


@dataclass(frozen=True)
class Columns:
    """`csr_array((probability, next, first_row))` has a row for each pair and a column for each state.

    A next state may occur twice in a pair. The arrays are the model's own, and must not be changed.
    """

    first_pair: array[int]  # the pairs of state i run from first_pair[i] up to first_pair[i + 1]
    actions: tuple[Action, ...]  # one for each pair
    first_row: array[int]  # the rows of pair k run from first_row[k] up to first_row[k + 1]
    next: array[int]
    probability: array[float]
    reward: array[float]  # of each row, with the rewards for leaving and entering added
    terminal: array[float]  # the values of the terminal states, which are the last states


def columns_of(mdp: MDP) -> Columns:
    table = mdp.table
    reward = _floats(table.reward)
    if mdp.state_rewards or mdp.entry_rewards:
        leaving, entering = _by_state(mdp.state_rewards), _by_state(mdp.entry_rewards)
        reward = array("d", reward)
        for state, _, span in table.pairs():
            for row in range(span.start, span.stop):
                reward[row] += leaving.get(state, 0) + entering.get(table.states[table.next[row]], 0)
    probability, terminal = _floats(table.probability), _floats(tuple(mdp.terminal.values()))
    return Columns(
        table.first_pair, table.actions, table.first_row, table.next, probability, reward, terminal
    )


def as_float(x: Exact) -> float:
    if free := sorted(variables(x)):
        raise InputError(f"floats need a value for {' and '.join(free)}; fix it with at")
    try:
        return float(as_fraction(x))
    except OverflowError:
        raise InputError("a number of the model is too large for a float") from None


def _floats(column: Column) -> array[float]:
    return column if isinstance(column, array) else array("d", once_each(as_float, column))


def _by_state(rewards: Mapping[State, Exact]) -> dict[State, float]:
    return {state: as_float(reward) for state, reward in rewards.items()}
