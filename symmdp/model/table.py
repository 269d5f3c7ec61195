"""The transitions of a model, kept by columns so that a million rows stay light.

Rows are grouped by pair (a state with one of its actions), and pairs by state, as in a compressed sparse
matrix. States with actions come first, and terminal states last.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from math import fsum, isfinite
from typing import Any, NamedTuple, TypeVar

from symmdp.algebra import Exact
from symmdp.errors import InputError, LimitError, suggestion
from symmdp.model.floats import ROW_SLACK, is_decimal
from symmdp.model.labels import Action, State, as_name, slips, spelling
from symmdp.model.scalars import Scalars, exact_float
from symmdp.model.written import as_list, line_of, plain, quoted, refusal

MAX_ROWS = 10_000_000
STYLE_SAMPLE = 1_000  # floats of a column that are looked at to see whether their author wrote decimals
CHAIN_ACTION = "step"  # the one action of a process that was written without actions

Column = Sequence[Any]  # a tuple of Exact, or an array of floats as they were given
T = TypeVar("T")


class Row(NamedTuple):
    state: State
    action: Action
    next: State
    probability: Exact
    reward: Exact


class Outcome(NamedTuple):
    next: State
    probability: Exact
    reward: Exact


@dataclass(frozen=True)
class Table:
    states: tuple[State, ...]
    first_pair: array[int]  # the pairs of state i run from first_pair[i] up to first_pair[i + 1]
    actions: tuple[Action, ...]  # one for each pair
    first_row: array[int]  # the rows of pair k run from first_row[k] up to first_row[k + 1]
    next: array[int]  # a state's index, one for each row
    probability: Column
    reward: Column

    def pairs(self) -> Iterator[tuple[State, Action, slice]]:
        """Each state and action, with the place of its rows."""
        for state, (first, end) in zip(self.states, pairwise(self.first_pair), strict=True):
            for k in range(first, end):
                yield state, self.actions[k], slice(self.first_row[k], self.first_row[k + 1])

    def rows(self) -> Iterator[Row]:
        """The rows in exact numbers."""
        rescale = isinstance(self.probability, array)
        for state, action, span in self.pairs():
            probabilities = _exact(self.probability[span])
            if rescale and (total := sum(probabilities)) != 1:
                probabilities = [p / total for p in probabilities]
            for i, p, r in zip(self.next[span], probabilities, _exact(self.reward[span]), strict=True):
                yield Row(state, action, self.states[i], p, r)

    def rescaled(self) -> Iterator[str]:
        """The pairs whose floats, as fractions, miss 1."""
        if isinstance(self.probability, array):
            missing = (pair for pair in self.pairs() if sum(_exact(self.probability[pair[2]])) != 1)
            yield from (pair_name(state, action) for state, action, _ in missing)

    def map(self, probability: Callable[[Exact], Exact], reward: Callable[[Exact], Exact]) -> Table:
        """This table with a change to each probability and each reward that is not a float."""
        p, r = (
            column if isinstance(column, array) else tuple(once_each(change, column))
            for change, column in ((probability, self.probability), (reward, self.reward))
        )
        return replace(self, probability=p, reward=r)


def once_each(change: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
    """map(change, items), with one call for each distinct object: a long column holds few."""
    changed = {key: change(x) for key, x in dict(zip(map(id, items), items, strict=True)).items()}
    return map(changed.__getitem__, map(id, items))


def pair_name(state: State, action: Action) -> str:
    return (
        "" if action == CHAIN_ACTION else f"action {quoted(spelling(action))} in "
    ) + f"state {quoted(spelling(state))}"


def with_action(rows: object) -> Iterator[tuple[Any, ...]]:
    """The rows of a chain, as those of a model with one action."""
    for row in as_list(rows, "chain", "[[A, B, 1/2, 0], …]"):
        if isinstance(row, str) or not isinstance(row, Sequence) or len(row) not in (3, 4):
            raise refusal(f"a row of a chain is [state, next, probability, reward], not {quoted(row)}", row)
        yield row[0], CHAIN_ACTION, row[1], row[2], row[3] if len(row) == 4 else 0


def tabulate(rows: object, terminal: Collection[State], scalars: Scalars) -> Table:
    """The table of rows (state, action, next, probability, reward), with every pair's total checked."""
    pairs, pair_of_row, columns = _split(rows, terminal, scalars)
    actions_of: dict[State, list[Action]] = {}
    for state, action in pairs:
        actions_of.setdefault(as_name(state, "a state"), []).append(as_name(action, "an action"))
    if not actions_of:
        raise refusal("the model has no state with an action", rows)
    order = [pairs[state, action] for state, actions in actions_of.items() for action in actions]
    nexts, probabilities, rewards = _grouped(columns, pair_of_row, order)
    states, sizes = (*actions_of, *map(plain, terminal)), Counter(pair_of_row)
    table = Table(
        states,
        array("i", accumulate((len(actions_of.get(state, ())) for state in states), initial=0)),
        tuple(chain.from_iterable(actions_of.values())),
        array("i", accumulate(map(sizes.__getitem__, order), initial=0)),
        _indices(nexts, states),
        _column(probabilities, scalars.probability, scalars),
        _column(rewards, scalars.number, scalars),
    )
    _check_unreached(table, terminal)
    return _with_checked_totals(table, probabilities, scalars)


def _split(
    rows: object, terminal: Collection[State], scalars: Scalars
) -> tuple[dict[tuple[State, Action], int], array[int], tuple[list[Any], ...]]:
    """A number for each pair, the pair of each row, and the other three columns as written."""
    pairs: dict[tuple[State, Action], int] = {}
    pair_of_row, nexts, probabilities, rewards = array("i"), [], [], []
    for count, row in enumerate(as_list(rows, "transitions", "[[S0, a, S1, 1/2, 0], …]")):
        if count == MAX_ROWS:
            raise LimitError(f"the model is past the limit of {MAX_ROWS:,} rows; merge states", line_of(row))
        try:
            state, action, after, p, r = [] if isinstance(row, str | dict) else row
            pair = None if state in terminal else pairs.setdefault((state, action), len(pairs))
        except (TypeError, ValueError):
            raise _malformed(row) from None
        if pair is not None:
            pair_of_row.append(pair)
            nexts.append(after)
            probabilities.append(p)
            rewards.append(r)
        elif after != state or scalars.number(r) != 0:
            raise refusal(
                f"{spelling(state)} is terminal, so its only row can be a self-loop that pays 0", state
            )
    return pairs, pair_of_row, (nexts, probabilities, rewards)


def _malformed(row: object) -> InputError:
    advice = ""
    if isinstance(row, list | tuple):
        for name in row[:2]:
            as_name(name, "a state or an action")
        advice = "; rows without actions go under chain" if len(row) < 5 else "; write decimals with a point"
    return refusal(f"a row is [state, action, next, probability, reward], not {quoted(row)}{advice}", row)


def _grouped(columns: Iterable[list[Any]], pair_of_row: array[int], order: list[int]) -> Iterable[list[Any]]:
    """The columns with their rows sorted by pair, the pairs being in the given order."""
    rank = sorted(range(len(order)), key=order.__getitem__)
    keys = list(map(rank.__getitem__, pair_of_row))
    if keys == sorted(keys):
        return columns
    moved = sorted(range(len(keys)), key=keys.__getitem__)
    return [list(map(column.__getitem__, moved)) for column in columns]


def _indices(nexts: list[Any], states: tuple[State, ...]) -> array[int]:
    index = {state: i for i, state in enumerate(states)}
    try:
        return array("i", map(index.__getitem__, nexts))
    except (KeyError, TypeError):
        stray = next(name for name in nexts if as_name(name, "a state") not in index)
    advice = (
        suggestion(spelling(stray), map(spelling, states)) or "; give it a row, or list it under terminal"
    )
    raise refusal(f"the state {quoted(spelling(stray))} has no action and is not terminal{advice}", stray)


def _check_unreached(table: Table, terminal: Collection[State]) -> None:
    """A terminal state that no row names is refused if it looks like a slip for one with actions."""
    acting, reached = len(table.states) - len(terminal), set(table.next)
    unreached = [
        state for i, state in enumerate(terminal, acting) if i not in reached and isinstance(state, str)
    ]
    for state, meant in slips(unreached, map(spelling, table.states[:acting])):
        raise refusal(f"no row leads to the terminal state {quoted(state)}; did you mean {meant}?", state)


def _column(written: list[Any], read: Callable[[object], Exact], scalars: Scalars) -> Column:
    """Floats are kept as they are, where nothing is lost by it; anything else is read at once."""
    kinds = set(map(type, written))
    if all(issubclass(kind, float | int) for kind in kinds) and any(issubclass(k, float) for k in kinds):
        least, greatest = min(written), max(written)
        if -(10**12) < least <= greatest < 10**12 and isfinite(sum(written)):
            floats = array("d", written)
            read(least)
            scalars.decimals |= any(map(is_decimal, floats[:STYLE_SAMPLE]))
            return floats
    return tuple(once_each(read, written))


def _exact(numbers: Column) -> Sequence[Exact]:
    return list(map(exact_float, numbers)) if isinstance(numbers, array) else numbers


def _with_checked_totals(table: Table, written: list[Any], scalars: Scalars) -> Table:
    if isinstance(table.probability, array):
        for state, action, span in table.pairs():
            if abs(fsum(table.probability[span]) - 1) > ROW_SLACK:
                scalars.distribution(written[span], pair_name(state, action))
        return table
    probabilities, sound = list(table.probability), set()
    for state, action, span in table.pairs():
        objects = tuple(map(id, table.probability[span]))
        if objects in sound or sum(probabilities[span]) == 1:
            sound.add(objects)
        else:
            probabilities[span] = scalars.distribution(written[span], pair_name(state, action))
    return replace(table, probability=tuple(probabilities))
