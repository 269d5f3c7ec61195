"""The parts of the range in which one policy is optimal, as a reader is given them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symmdp.algebra import Real, Region, Span, real_to_term, to_sympy
from symmdp.algebra.conditions import simplest
from symmdp.algebra.extended import Extended, equal_on
from symmdp.algebra.spans import hull, touch
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.certificate import Tied
from symmdp.model.quantities import names
from symmdp.solve.optimality.criteria import Evaluation
from symmdp.solve.optimality.optimal import optimum, tied, value
from symmdp.solve.optimality.regions import Solved
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import INFINITY, Quantity, Term, joined


@dataclass(frozen=True, eq=False, repr=False)
class PolicyRegion:
    """A policy that attains V* throughout a part of the range, with its closed form there."""

    model: MDP
    where: Region
    actions: Mapping[Hashable, Tied]  # all that are optimal inside it; more may tie at its edge
    evaluation: Evaluation
    range: tuple[Span, ...] = field(default=())  # of the one parameter

    @property
    def policy(self) -> dict[Hashable, Hashable]:
        chosen = zip(self.model.states, self.evaluation.policy, strict=True)
        return {s: a for s, a in chosen if s not in self.model.terminal}

    def value(self, s: Hashable) -> Extended:
        return value(self.model, Quantity("V", names(self.model, s)), self.evaluation)

    @cached_property
    def values(self) -> dict[Hashable, Any]:
        """V* in each state, as SymPy expressions."""
        return {s: to_sympy(self.value(s), self.model.symbols) for s in self.model.states}

    @property
    def term(self) -> Term:
        """Its condition, without what the model's range already says."""
        if isinstance(self.where, Span):
            return joined("and", self.where.bounds(self.range))
        return joined("and", (c for c in self.where.conditions if c not in self.model.domain.conditions))

    @property
    def condition(self) -> Any:
        return to_sympy(self.where.condition, self.model.symbols)

    @property
    def ends(self) -> tuple[Any, Any]:
        """The ends of a region of one parameter, as SymPy numbers."""
        if not isinstance(self.where, Span):
            raise InputError("only a region of one parameter has ends; see its condition")

        def end(x: Real | None, unbounded: Term) -> Any:
            return to_sympy(unbounded if x is None else real_to_term(x))

        return end(self.where.low, -INFINITY), end(self.where.high, INFINITY)

    def entry(self) -> dict[str, Any]:
        label = self.model.label
        return {
            "condition": to_source(self.where.condition),
            "policy": {label(s): label(a) for s, a in self.policy.items()},
        }

    def __repr__(self) -> str:
        return f"{self.policy} for {to_text(self.where.condition)}"


def regions_of(mdp: MDP, average: bool = False) -> list[PolicyRegion]:
    """Over one parameter they are ascending and do not overlap. Over several, each has another policy."""
    if (PolicyRegion, average) not in mdp.cache:
        solved = optimum(mdp, average=average)
        join = _along_the_line if isinstance(solved[0].where, Span) else _by_policy
        mdp.cache[PolicyRegion, average] = join([_region(mdp, part) for part in solved])
    return mdp.cache[PolicyRegion, average]


def _region(mdp: MDP, part: Solved) -> PolicyRegion:
    ties = {s: tied(part, i) for i, s in enumerate(mdp.states) if s not in mdp.terminal}
    return PolicyRegion(mdp, part.where, ties, part.best)


def _same_values(a: PolicyRegion, b: PolicyRegion, where: Region) -> bool:
    return a.evaluation is b.evaluation or (
        a.policy == b.policy and all(equal_on(where, a.value(s), b.value(s)) for s in a.model.states)
    )


def _along_the_line(parts: list[PolicyRegion]) -> list[PolicyRegion]:
    """A point joins a neighbour whose policy and formulas hold there too."""
    found = parts[:1]
    for part in parts[1:]:
        before, after = (last := found[-1]).where, part.where
        assert isinstance(before, Span) and isinstance(after, Span)
        alike = before.is_point or after.is_point or last.actions == part.actions
        if touch(before, after) and alike and _same_values(last, part, before if before.is_point else after):
            found[-1] = replace(part if before.is_point else last, where=hull(before, after))
        else:
            found.append(part)
    return [replace(part, range=tuple(each.where for each in found)) for part in found]  # type: ignore[misc]


def _by_policy(parts: list[PolicyRegion]) -> list[PolicyRegion]:
    """A thin part joins one whose policy and formulas hold there too."""
    groups: list[list[PolicyRegion]] = []
    for part in sorted(parts, key=lambda part: len(part.evaluation.choices.point)):
        if not part.where.is_empty():
            home = next((group for group in groups if _same_values(group[0], part, part.where)), None)
            groups.append([part]) if home is None else home.append(part)
    domain = parts[0].model.domain
    return [
        replace(first, where=domain.where(simplest([part.where for part in (first, *rest)], domain)))
        if rest
        else first
        for first, *rest in groups
    ]
