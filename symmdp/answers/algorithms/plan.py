"""The optimum over a finite horizon, whose best actions depend on how many decisions are left."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from symmdp.answers.algorithms.tabular import names_cell, table
from symmdp.answers.optimality.choice import Choice
from symmdp.answers.report import Report
from symmdp.answers.table import Table
from symmdp.answers.topics import answer
from symmdp.errors import InputError, LimitError
from symmdp.model.quantities import names
from symmdp.proof.verdict import Finding, worst
from symmdp.render.document import Block, Document, Heading, Paragraph
from symmdp.render.subjects import status
from symmdp.syntax.term import Quantity, Words, term

BEST_ACTIONS = Quantity("pi", policy="*")


class Plan(Table):
    """V* by state, with the whole horizon left, and the time-dependent optimal policy."""

    @property
    def choice(self) -> Choice:
        """π* for the first decision, as an answer of its own."""
        return self._choice(BEST_ACTIONS)

    @property
    def actions(self) -> dict[Hashable, tuple[Hashable, ...]]:
        """All the optimal first actions in each state."""
        return self.choice.actions

    @property
    def breakpoints(self) -> list[Any]:
        """The values of the one free parameter, ascending, at which the optimal first actions change."""
        return self.choice.breakpoints

    @cached_property
    def choices(self) -> list[Choice]:
        """π* for each decision in turn."""
        left = range(self.model.horizon or 0, 0, -1)
        return [self._choice(replace(BEST_ACTIONS, steps=term(k))) for k in left]

    @property
    def policy(self) -> list[dict[Hashable, Hashable]]:
        """A policy for each decision in turn, which attains V* throughout the range. `value` takes it."""
        return [{s: self._always_best(each, s) for s in each.ties} for each in self.choices]

    def _always_best(self, choice: Choice, s: Hashable) -> Hashable:
        for a in self.model.actions(s):
            if all(a in (tied or ()) for _, tied in choice.ties[s]):
                return a
        raise InputError(
            f"the optimal policy depends on {' and '.join(self.model.parameters)}; "
            "read .choices, or fix a value with .at(…)"
        )

    def _choice(self, quantity: Quantity) -> Choice:
        found = answer(self.model, quantity)
        assert isinstance(found, Choice)
        return found

    def worked(self, method: str | None = None) -> Report:
        """The working, the values, the optimal first actions and the verdict together."""
        asked = [BEST_ACTIONS] if self.model.horizon and len(self.model.parameters) < 2 else []
        return Report(self.model, (*self.quantities.values(), *asked), working=True, method=method)

    def document(self) -> Document:
        values = Report(self.model, tuple(self.quantities.values()))
        *blocks, _ = values.document().blocks
        schedule, findings = self._schedule()
        verdict = status(worst(values.finding, *findings))
        return Document((), (*blocks, Heading(("Optimal actions",)), *schedule, verdict), self.model.notation)

    def _schedule(self) -> tuple[list[Block], list[Finding]]:
        try:
            lines = [line for s in self if s not in self.model.terminal for line in self._lines(s)]
        except LimitError as error:
            return [Paragraph((f"They are not shown: {error}.",))], []
        header: list[Words] = [("state",), ("decisions left",), (BEST_ACTIONS,)]
        return table(header, lines, len(lines)), [each.finding for each in self.choices]

    def _lines(self, s: Hashable) -> Iterator[list[Words]]:
        """One for each run of decisions with the same optimal actions."""
        left, label = len(self.choices), names_cell(self.model, [s])
        sets = (each.sets[replace(each.quantity, args=names(self.model, s))] for each in self.choices)
        for actions, run in groupby(sets):
            first, left = left, left - len(list(run))
            yield [label, (f"{first} to {left + 1}" if first > left + 1 else str(first),), (actions,)]
            label = ()
