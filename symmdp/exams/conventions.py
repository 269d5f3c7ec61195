"""Other books' conventions, each as a change to a question, so that an answer can be tried under it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from symmdp.algebra import Exact, Rational
from symmdp.model import MDP
from symmdp.model.quantities import resolve
from symmdp.syntax.term import Num, Quantity, Term, term

Row = tuple[Hashable, Hashable, Hashable, Exact, Exact]
ENDED = "(ended)"


@dataclass(frozen=True)
class Reading:
    """A way to understand a question."""

    model: MDP
    in_place: bool = False
    steps: Callable[[int], int] = int  # the decisions that are left, from the number that is written

    def meaning(self, x: Term) -> Term:
        if isinstance(x, Quantity) and isinstance(k := resolve(self.model, x).steps, Num):
            return replace(x, steps=term(max(0, self.steps(int(k.value)))))
        return x.map(self.meaning)


@dataclass(frozen=True)
class Convention:
    topic: str
    words: str
    apply: Callable[[Reading], Reading | None]  # None where it makes no difference


def rows_of(mdp: MDP) -> Iterator[Row]:
    """The transitions, with all the rewards of each step added up."""
    return ((s, a, *o) for s, own in mdp.outcomes.items() for a, outcomes in own.items() for o in outcomes)


def with_rows(reading: Reading, rows: Iterator[Row] | list[Row], **keywords: Any) -> Reading:
    model = reading.model.replace(
        transitions=list(rows), state_rewards=None, entry_rewards=None, clock=None, **keywords
    )
    return replace(reading, model=model)


def by_state(mdp: MDP, side: int) -> Mapping[Hashable, Exact]:
    """The rewards that belong to the state left (side 0) or entered (side 2), however they were written."""
    rows = list(rows_of(mdp))
    found = {row[side]: row[4] for row in rows}
    declared = mdp.entry_rewards if side else mdp.state_rewards
    return declared or (found if all(found[row[side]] == row[4] for row in rows) else {})


def a_step_later(reading: Reading) -> Reading:
    mdp = reading.model
    return with_rows(reading, ((s, a, after, p, mdp.discount * r) for s, a, after, p, r in rows_of(mdp)))


def on_entry(reading: Reading) -> Reading | None:
    mdp = reading.model
    if not (own := by_state(mdp, 0)):
        return None
    R = {**own, **mdp.terminal}
    rows = ((s, a, after, p, r - R.get(s, 0) + R.get(after, 0)) for s, a, after, p, r in rows_of(mdp))
    return with_rows(reading, rows, terminal=list(mdp.terminal))


def on_leaving(reading: Reading) -> Reading | None:
    mdp = reading.model
    if not (R := by_state(mdp, 2)):
        return None
    rows = ((s, a, after, p, r - R.get(after, 0) + R.get(s, 0)) for s, a, after, p, r in rows_of(mdp))
    return with_rows(reading, rows, terminal={s: x + R.get(s, 0) for s, x in mdp.terminal.items()})


def ending_paid_at_once(reading: Reading) -> Reading | None:
    mdp = reading.model
    rows = ((s, a, after, p, r + mdp.terminal.get(after, 0)) for s, a, after, p, r in rows_of(mdp))
    return with_rows(reading, rows, terminal=list(mdp.terminal)) if any(mdp.terminal.values()) else None


def ending_takes_a_step(reading: Reading) -> Reading | None:
    mdp = reading.model
    exits: list[Row] = [(s, mdp.all_actions[0], ENDED, Rational(1), x) for s, x in mdp.terminal.items()]
    return (
        with_rows(reading, [*rows_of(mdp), *exits], terminal=[ENDED]) if any(mdp.terminal.values()) else None
    )


def from_the_start(reading: Reading) -> Reading | None:
    horizon = reading.model.horizon
    return None if horizon is None else replace(reading, steps=lambda t: horizon - t)


def backwards(reading: Reading) -> Reading:
    rows = sorted(rows_of(reading.model), key=lambda row: -reading.model.index[row[0]])
    return replace(with_rows(reading, rows), in_place=True)


TIMING, COUNTING, SWEEPS = "reward timing", "horizon counting", "in-place sweeps"
CONVENTIONS = (
    Convention(TIMING, "a state's reward is paid on entering it, and not on leaving it", on_entry),
    Convention(TIMING, "a state's reward is paid on leaving it, and not on entering it", on_leaving),
    Convention(
        TIMING, "a terminal state's value is paid with the step into it, undiscounted", ending_paid_at_once
    ),
    Convention(TIMING, "each reward comes a step later, so that even the first is discounted", a_step_later),
    Convention(
        COUNTING,
        "there is one decision more, as when time runs from 0 to H",
        lambda x: replace(x, steps=lambda k: k + 1),
    ),
    Convention(
        COUNTING,
        "there is one decision fewer, as when states are counted",
        lambda x: replace(x, steps=lambda k: k - 1),
    ),
    Convention(COUNTING, "the subscript is the time gone, and not the decisions left", from_the_start),
    Convention(
        COUNTING, "a terminal state starts at 0, and takes a step of its own to pay out", ending_takes_a_step
    ),
    Convention(
        SWEEPS,
        "the sweeps are in place, in the model's order",
        lambda x: None if x.in_place else replace(x, in_place=True),
    ),
    Convention(SWEEPS, "the sweeps are in place, in the reverse of the model's order", backwards),
    Convention(
        SWEEPS,
        "each sweep reads only the one before",
        lambda x: replace(x, in_place=False) if x.in_place else None,
    ),
)
