"""The transitions of a model that is given as a function, found by search from its start."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from symmdp.errors import InputError, LimitError
from symmdp.model.labels import State, as_name, spelling
from symmdp.model.table import CHAIN_ACTION, MAX_ROWS, pair_name
from symmdp.model.written import as_list, quoted

MAX_EXPLORED = 200_000  # states

Step = Callable[..., Iterable[tuple[State, Any, Any]]]


def explore(step: Step, start: object, actions: Any, terminal: Any) -> dict[str, Any]:
    """The keywords `transitions` and `terminal` of everything that can be reached."""
    listed = [terminal] if isinstance(terminal, str) else () if callable(terminal) else terminal or ()
    ends = dict(listed) if isinstance(listed, Mapping) else dict.fromkeys(listed, 0)
    queue = list(start) if isinstance(start, Mapping) else [as_name(start, "a state")]
    seen, rows = set(queue), list[tuple[Any, ...]]()
    for state in queue:
        if len(queue) > MAX_EXPLORED or len(rows) > MAX_ROWS:
            limits = f"{MAX_EXPLORED:,} states or {MAX_ROWS:,} rows"
            raise LimitError(
                f"the search is past the limit of {limits}, at {spelling(state)}; bound the state"
            )
        ended = state in ends or (callable(terminal) and terminal(state))
        own = [] if ended else _rows_from(state, step, actions)
        if not own:
            ends.setdefault(state, 0)
        rows += own
        fresh = dict.fromkeys(row[2] for row in own if row[2] not in seen)
        seen.update(fresh)
        queue += fresh
    return {"transitions": rows, "terminal": ends}


def _rows_from(state: State, step: Step, actions: Any) -> list[tuple[Any, ...]]:
    """The rows of one state, without those that cannot happen."""
    choices = [CHAIN_ACTION] if actions is None else actions(state) if callable(actions) else actions
    rows = []
    for action in as_list(choices or (), "actions", "['hit', 'stick']"):
        outcomes = (step(state) if actions is None else step(state, action)) or ()
        outcomes = list(as_list(outcomes, f"what follows {pair_name(state, action)}", "[(next, 1, reward)]"))
        if not outcomes and actions is not None:
            raise InputError(f"nothing follows {pair_name(state, action)}; leave that action out of actions")
        for outcome in outcomes:
            if not isinstance(outcome, tuple | list) or len(outcome) != 3:
                cause = f"an outcome is (next, probability, reward), but {pair_name(state, action)} gave"
                raise InputError(f"{cause} {quoted(outcome)}")
        possible = [outcome for outcome in outcomes if outcome[1] != 0] or outcomes
        rows += [(state, action, as_name(after, "a state"), p, r) for after, p, r in possible]
    return rows
