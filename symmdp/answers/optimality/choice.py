"""The optimal actions as an answer, for any horizon. It is made from plain data: the ties in each region."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symmdp.algebra import Real, Region, Span, real_to_term, to_sympy, written
from symmdp.algebra.piecewise import formula
from symmdp.algebra.stretches import switches
from symmdp.answers.answer import Answer, Explain
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.certificate import Tied
from symmdp.model.quantities import action_set, names, state_of
from symmdp.proof.verdict import Finding
from symmdp.render.document import Block, Paragraph, equations
from symmdp.render.policies import changes, is_long, roughly
from symmdp.syntax import to_source
from symmdp.syntax.term import Apply, Quantity, Sym, Term, Words, equation, joined

MOST_CASES = 2  # breakpoints of π* that are shown by cases; more go into a table
MOST_ROWS = 150  # states

# By state: on ascending spans, or on regions that may overlap, or on the whole range.
Ties = Mapping[Hashable, Sequence[tuple[Region, Tied]]]


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Answer):
    """π*(s), or π* in every state: all the actions with Q* = V*, throughout the range."""

    ties: Ties = field(default_factory=dict)  # by state
    sets: Mapping[Quantity, Term] = field(default_factory=dict)  # the formula for π*(s) in each of them
    points: Sequence[Real] = ()  # the breakpoints

    @property
    def statement(self) -> Term:
        return joined("and", map(equation, self.sets, self.sets.values()))

    @property
    def actions(self) -> Any:
        """The optimal actions of the state, or a dict of them by state, if no parameter changes them."""
        found = steady_actions(self.model, self.ties)
        return next(iter(found.values())) if self.quantity.args else found

    @cached_property
    def breakpoints(self) -> list[Any]:
        """The values of the one free parameter, ascending, on whose two sides the optimal actions differ."""
        return breakpoints(self.model, self.ties)

    def blocks(self) -> list[Block] | None:
        """With many breakpoints or long ones, the actions at the start of the range and then each change."""
        if len(self.points) > MOST_CASES or any(map(is_long, self.points)):
            return list(changes(self._parameter, self._on_intervals(), self.points))
        if not self.points and len(self._shown) == len(self.sets) and 0 < len(self.sets) <= MOST_ROWS:
            return None
        notes: list[Words] = [
            (f"There is {'another' if i else 'a breakpoint'} at ", self._parameter, " = ", *roughly(x), ".")
            for i, x in enumerate(self.points)
        ]
        if (rest := len(self._shown) - MOST_ROWS) > 0:
            notes.insert(0, (f"… and {rest:,} more states, which JSON lists.",))
        shown = [equation(x, self.sets[x]) for x in self._shown][:MOST_ROWS]
        return [*[equations(*shown)] * bool(shown), *map(Paragraph, notes)]

    @cached_property
    def _shown(self) -> dict[Quantity, Sequence[tuple[Region, Tied]]]:
        """The ties of the states that have a choice to make, if any has."""
        ties = dict(zip(self.sets, self.ties.values(), strict=True))
        return {x: own for x, own in ties.items() if self.model.actions(state_of(self.model, x))[1:]} or ties

    @property
    def _parameter(self) -> Sym:
        return next(
            Sym(where.name) for own in self.ties.values() for where, _ in own if isinstance(where, Span)
        )

    def _on_intervals(self) -> dict[Quantity, list[tuple[Span, Term]]]:
        return {
            each: [
                (span, action_set(self.model, tied))
                for span, tied in own
                if isinstance(span, Span) and not span.is_point
            ]
            for each, own in self._shown.items()
            if isinstance(own[0][0], Span)
        }


def steady_actions(mdp: MDP, ties: Ties) -> dict[Hashable, Tied]:
    if any(len({tied for _, tied in own}) > 1 for own in ties.values()):
        raise InputError(
            f"the optimal actions depend on {' and '.join(mdp.parameters)}; fix a value with .at(…)"
        )
    return {s: own[0][1] for s, own in ties.items()}


def breakpoints(mdp: MDP, ties: Ties) -> list[Any]:
    if not _has_breakpoints(ties):
        raise InputError(
            f"breakpoints need one free parameter; fix all but one of {', '.join(mdp.parameters)}"
        )
    return [to_sympy(real_to_term(x)) for x in switches(*ties.values())]


def _has_breakpoints(ties: Ties) -> bool:
    return all(len(own) == 1 or isinstance(own[0][0], Span) for own in ties.values())


def asked_states(mdp: MDP, quantity: Quantity) -> list[Hashable]:
    """The state of π*(s), or for π* all those that have actions."""
    if quantity.args[1:]:
        raise InputError(
            "an optimal policy need not be unique, so ask for pi*(s), the set of optimal actions"
        )
    return [state_of(mdp, quantity)] if quantity.args else [s for s in mdp.states if s not in mdp.terminal]


def choice(
    mdp: MDP,
    quantity: Quantity,
    ties: Ties,
    check: Callable[[Mapping[Quantity, Term], Sequence[Real]], Finding],
    explain: Explain,
    notes: Sequence[Words] = (),
) -> Choice:
    """The answer for π* in the `asked_states`. `check` is given each state's formula, and the breakpoints."""
    sets = {
        replace(quantity, args=names(mdp, s)): written(
            formula([(where, action_set(mdp, tied)) for where, tied in own], mdp.domain)
        )
        for s, own in ties.items()
    }
    points = switches(*ties.values())
    details: dict[str, Any] = {}
    if not mdp.parameters:
        labels = {mdp.label(s): own[0][1] and [*map(mdp.label, own[0][1])] for s, own in ties.items()}
        details["actions"] = list(labels.popitem()[1] or ()) if quantity.args else labels
    elif _has_breakpoints(ties) and (points or len(mdp.parameters) == 1):
        details["breakpoints"] = [to_source(real_to_term(x)) for x in points]
    value = next(iter(sets.values())) if quantity.args else Apply("tuple", tuple(sets.values()))
    return Choice(
        mdp, quantity, value, check(sets, points), explain, tuple(notes), details, ties, sets, points
    )
