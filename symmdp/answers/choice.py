"""The optimal actions as an answer, for any horizon. It is made from plain data: the ties in each region."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symmdp.algebra import Real, Region, Span, real_to_term, to_sympy, written
from symmdp.algebra.cover import formula
from symmdp.algebra.spans import switches
from symmdp.answers.answer import Answer, Explain
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import action_set, names, state_of
from symmdp.proof.verdict import Finding
from symmdp.solve.optimal import Tied
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import UNDEFINED, Apply, Quantity, Term, Words, equation, joined

Ties = Sequence[
    tuple[Region, Tied]
]  # on ascending spans, or on regions that may overlap, or on the whole range


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Answer):
    """π*(s), or π* in every state: all the actions with Q* = V*, throughout the range."""

    ties: Mapping[Hashable, Ties] = field(default_factory=dict)  # by state
    sets: Mapping[Quantity, Term] = field(default_factory=dict)  # the formula for π*(s) in each of them
    points: Sequence[Real] = ()  # the breakpoints

    @property
    def statement(self) -> Term:
        return joined("and", map(equation, self.sets, self.sets.values()))

    @property
    def actions(self) -> Any:
        """The optimal actions of the state, or a dict of them by state, if no parameter changes them."""
        if any(len({tied for _, tied in own}) > 1 for own in self.ties.values()):
            raise InputError(f"{to_text(self.quantity)} depends on {' and '.join(self.model.parameters)}")
        found = {s: own[0][1] for s, own in self.ties.items()}
        return next(iter(found.values())) if self.quantity.args else found

    @cached_property
    def breakpoints(self) -> list[Any]:
        """The values of the one free parameter, ascending, on whose two sides the optimal actions differ."""
        if not _has_breakpoints(self.ties):
            raise InputError(
                f"breakpoints need one free parameter; fix all but one of {', '.join(self.model.parameters)}"
            )
        return [to_sympy(real_to_term(x)) for x in self.points]


def _has_breakpoints(ties: Mapping[Hashable, Ties]) -> bool:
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
    ties: Mapping[Hashable, Ties],
    check: Callable[[Mapping[Quantity, Term], Sequence[Real]], Finding],
    explain: Explain,
    notes: Sequence[Words] = (),
) -> Choice:
    """The answer for π* in the `asked_states`. `check` is given each state's formula, and the breakpoints."""
    sets = {replace(quantity, args=names(mdp, s)): _formula(mdp, own) for s, own in ties.items()}
    swept = [own for own in ties.values() if isinstance(own[0][0], Span)]
    points = sorted({x for own in swept for x in switches(own)})  # type: ignore[arg-type]
    details: dict[str, Any] = {}
    if not mdp.parameters:
        listed = {mdp.label(s): own[0][1] and [*map(mdp.label, own[0][1])] for s, own in ties.items()}
        details["actions"] = list(listed.popitem()[1] or ()) if quantity.args else listed
    elif swept or len(mdp.parameters) == 1 and _has_breakpoints(ties):
        details["breakpoints"] = [to_source(real_to_term(x)) for x in points]
    value = next(iter(sets.values())) if quantity.args else Apply("tuple", tuple(sets.values()))
    return Choice(
        mdp, quantity, value, check(sets, points), explain, tuple(notes), details, ties, sets, points
    )


def _formula(mdp: MDP, ties: Ties) -> Term:
    cover = [(where, UNDEFINED if tied is None else action_set(mdp, tied)) for where, tied in ties]
    return written(formula(cover, mdp.domain))
