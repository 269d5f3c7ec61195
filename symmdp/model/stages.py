"""Dynamics, rewards and policies that depend on time. Putting the time into the state makes them an MDP.

The state s at time t becomes (s, t), for t from 0 up to the horizon, where the episode ends.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from symmdp.errors import InputError, LimitError, located
from symmdp.model.labels import State, as_name, find
from symmdp.model.scalars import Scalars, name_of
from symmdp.model.table import with_action
from symmdp.model.written import as_list, as_mapping, as_whole_number, line_of, notes_in, quoted, refusal
from symmdp.syntax.term import Sym, free_symbols, substitute, term

MAX_TIMED_ROWS = 500_000
NOTE = "The state (s, t) is s at time t, counted from 0. Episodes end at time {}."


def unrolled(given: Mapping[str, Any], terminal: Mapping[State, Any], scalars: Scalars) -> dict[str, Any]:
    """The keywords that change when a model with `time` or `stages` is written out for each time."""
    clock = _Clock(given, terminal, scalars)
    changes = {
        "transitions": list(clock.rows()),
        "terminal": {**terminal, **{(s, clock.horizon): scalars.number(0) for s in clock.states[-1]}},
        "start": clock.start(given["start"]) if "start" in given else None,
        "notes": [*notes_in(given), NOTE.format(clock.horizon)],
        "observations": given.get("observations") and list(clock.observations(given["observations"])),
        "policies": {
            name: clock.policy(x) for name, x in as_mapping(given.get("policies"), "policies", "{…}").items()
        },
        "policy": clock.policy(given.get("policy")),
    }
    return changes | dict.fromkeys(("chain", "horizon", "state_rewards", "entry_rewards"))


class _Clock:
    def __init__(self, given: Mapping[str, Any], terminal: Mapping[State, Any], scalars: Scalars) -> None:
        self.given, self.terminal, self.scalars = given, terminal, scalars
        self.symbol = Sym(name_of(given["time"])) if "time" in given else None
        if self.symbol and self.symbol.name in scalars.names:
            raise refusal(f"{self.symbol.name} is the time, so it cannot be a parameter too", given["time"])
        self.tables = _tables(given)
        self.horizon, self.tree = len(self.tables), cache(scalars.term)
        self.states = [self._live(row[0] for row in table) for table in self.tables]
        self.states.append(self._live(row[2] for row in self.tables[-1]))
        self.known = {s: None for each in (*self.states, terminal) for s in each}

    def _live(self, states: Iterator[object]) -> dict[State, None]:
        return dict.fromkeys(s for s in (as_name(s, "a state") for s in states) if s not in self.terminal)

    def state(self, key: object) -> State:
        return (
            key if as_name(key, "a state") in self.known else find(key, self.known, "the model has no state")
        )

    def stamped(self, s: State, t: int) -> State:
        return s if s in self.terminal else (as_name(s, "a state"), t)

    def at(self, x: object, t: int) -> object:
        """A number as written, with the time put in."""
        if not isinstance(x, str) or self.symbol not in free_symbols(self.tree(x)):
            return x
        with located(line_of(x)):
            try:
                return self.scalars.number(substitute(self.tree(x), {self.symbol: term(t)}))
            except InputError as error:
                raise type(error)(f"at time {t}, {error.cause}") from None

    def rows(self) -> Iterator[tuple[Any, ...]]:
        leaving, entering = (
            {self.state(s): r for s, r in as_mapping(self.given.get(key), key, "{A: 1, B: -2}").items()}
            for key in ("state_rewards", "entry_rewards")
        )
        for s in leaving.keys() & self.terminal.keys():
            raise refusal(f"{quoted(s)} is terminal, so no step leaves it to earn state_rewards", s)
        for t, table in enumerate(self.tables):
            for s, a, after, p, r in table:
                parts = (r, leaving.get(s, 0), entering.get(after, 0) if s not in self.terminal else 0)
                reward = sum(self.scalars.number(self.at(x, t)) for x in parts)
                yield self.stamped(s, t), a, self.stamped(after, t + 1), self.at(p, t), reward

    def start(self, given: object) -> dict[State, object]:
        weights = given if isinstance(given, Mapping) else {as_name(given, "a state"): 1}
        return {self.stamped(self.state(s), 0): p for s, p in weights.items()}

    def observations(self, given: object) -> Iterator[tuple[Any, ...]]:
        for row in as_list(given, "observations", "[[listen, left, growl, 0.85], …]"):
            if isinstance(row, str) or not isinstance(row, Sequence) or len(row) not in (3, 4):
                raise refusal(f"a row of observations has three or four entries, not {quoted(row)}", row)
            *action, s, o, p = row
            times = (
                [0]
                if self.state(s) in self.terminal
                else [t for t, live in enumerate(self.states) if s in live]
            )
            yield from ((*action, self.stamped(s, t), o, self.at(p, t)) for t in times)

    def policy(self, given: object) -> object:
        """One table for all times, or a list with one for each. Anything else already speaks of (s, t)."""
        if not isinstance(given, Mapping | list):
            return given
        tables = given if isinstance(given, list) else [given] * self.horizon
        if len(tables) != self.horizon:
            raise refusal(f"a policy by time needs {self.horizon} tables, not {len(tables)}", given)
        return {
            (s, t): {a: self.at(p, t) for a, p in choice.items()} if isinstance(choice, Mapping) else choice
            for t, table in enumerate(tables)
            for key, choice in as_mapping(table, "a policy", "{high: wait}").items()
            if (s := as_name(self.state(key), "a state")) in self.states[t]
        }


def _tables(given: Mapping[str, Any]) -> list[list[Sequence[Any]]]:
    """The rows at each time."""
    if "stages" in given:
        tables = [
            _rows(stage) for stage in as_list(given["stages"], "stages", "[rows at time 0, rows at time 1]")
        ]
        if as_whole_number(given.get("horizon", len(tables)), "the horizon") != len(tables):
            raise refusal(f"there are {len(tables)} stages, so that is the horizon", given["horizon"])
    elif "horizon" not in given or not given.keys() & {"transitions", "chain"}:
        raise refusal("a model with a time needs a horizon, and transitions or a chain", given["time"])
    else:
        rows = _rows(with_action(given["chain"]) if "chain" in given else given["transitions"])
        if len(rows) * (horizon := as_whole_number(given["horizon"], "the horizon")) > MAX_TIMED_ROWS:
            cause = f"a row for each time is past the limit of {MAX_TIMED_ROWS:,} rows; shorten the horizon"
            raise LimitError(cause, line_of(given["horizon"]))
        tables = [rows] * horizon if rows else []
    if not tables:
        raise InputError("a model that depends on time needs at least one step")
    return tables


def _rows(given: object) -> list[Sequence[Any]]:
    rows = list(as_list(given, "the rows of a stage", "[[S0, a, S1, 1/2, 0], …]"))
    for row in rows:
        if isinstance(row, str) or not isinstance(row, Sequence) or len(row) != 5:
            raise refusal(f"a row is [state, action, next, probability, reward], not {quoted(row)}", row)
    return rows
