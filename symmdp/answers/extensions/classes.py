"""The communicating classes of a policy's chain, and the period of each."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from symmdp.algebra import Piece, Rational, by_cases, written
from symmdp.answers.answer import Answer
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.extensions.averages import lasting_policy
from symmdp.answers.tables import under
from symmdp.model import MDP
from symmdp.model.certificate import Structure
from symmdp.model.quantities import names, state_of
from symmdp.proof.certificates.classes import check_period, check_structures
from symmdp.proof.certificates.rows import system
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.render.document import Block, Heading, Paragraph, Table
from symmdp.render.model import listed
from symmdp.solve.extensions.averages import places
from symmdp.solve.extensions.classes import structures_of
from symmdp.solve.values import chain_of
from symmdp.syntax import to_source
from symmdp.syntax.term import TRUE, UNDEFINED, Quantity, Term, branches, term


class CommunicatingClass(NamedTuple):
    states: tuple[Hashable, ...]
    closed: bool
    period: int | None  # None for a state that the chain never returns to, and in continuous time


@dataclass(frozen=True, repr=False)
class Classes(Analysis):
    """Iterating gives the classes where the most moves are possible. `cases` covers the whole range."""

    model: MDP
    mark: str
    title = "Communicating classes"

    @property
    def discounted(self) -> bool:
        return self.mark == "*"

    @cached_property
    def cases(self) -> dict[Term, tuple[CommunicatingClass, ...]]:
        """The classes, by a condition on the parameters. The first condition that holds counts."""
        structures = structures_of(self.model, self.mark)
        found = [self._named(structure) for structure in structures]
        numbered = [
            Piece(Rational(found.index(f)), tuple(s.conditions))
            for f, s in zip(found, structures, strict=True)
        ]
        merged = branches(written(by_cases(numbered, self.model.domain)))
        by_number = {term(i): each for i, each in enumerate(found)}
        return {condition: by_number[number] for number, condition in merged}

    def _named(self, structure: Structure) -> tuple[CommunicatingClass, ...]:
        states, clock = chain_of(self.model, self.mark).states, self.model.clock
        return tuple(
            CommunicatingClass(tuple(states[i] for i in members), closed, None if clock else period or None)
            for members, closed, period in structure.classes
        )

    def __iter__(self) -> Iterator[CommunicatingClass]:
        return iter(self._named(structures_of(self.model, self.mark)[0]))

    @cached_property
    def finding(self) -> Finding:
        mdp = self.model
        return judge(check_structures, system(mdp, self.mark), structures_of(mdp, self.mark), mdp.domain)

    def blocks(self) -> Iterator[Block]:
        for condition, found in self.cases.items():
            if len(self.cases) > 1:
                yield Heading(("Otherwise",) if condition == TRUE else ("If ", condition))
            rows = (
                (
                    listed((x,) for x in names(self.model, *c.states)),
                    (self._kind(c),),
                    (str(c.period or "none"),),
                )
                for c in found
            )
            width = 2 if self.model.clock else 3
            yield Table((("class",), ("kind",), ("period",))[:width], tuple(row[:width] for row in rows))
            yield Paragraph((_summary(found),))

    def _kind(self, c: CommunicatingClass) -> str:
        return "terminal" if c.states[0] in self.model.terminal else "closed" if c.closed else "transient"

    def asked(self) -> dict[str, Any]:
        return {"topic": "classes", "policy": self.mark}

    def entries(self) -> dict[str, Any]:
        def entry(c: CommunicatingClass) -> dict[str, Any]:
            return c._asdict() | {"states": list(map(self.model.label, c.states))}

        cases = self.cases.items()
        return {
            "cases": [{"condition": to_source(where), "classes": [*map(entry, cs)]} for where, cs in cases]
        }


def _summary(found: tuple[CommunicatingClass, ...]) -> str:
    closed = [c for c in found if c.closed]
    if len(closed) > 1:
        return f"The chain can end up in any of {len(closed)} classes, so its long run depends on its start."
    if len(found) > 1:
        return "The chain ends up in one class wherever it starts, so it has one stationary distribution."
    if closed[0].period is None:
        return "The chain is irreducible, so in continuous time it approaches its stationary distribution."
    if closed[0].period == 1:
        return "The chain is irreducible and aperiodic, and so ergodic."
    return "The chain is irreducible but periodic, so it need not approach its one stationary distribution."


def classes(mdp: MDP, policy: Any = None) -> Classes:
    """The sets of states that lead to one another under a policy, each closed or transient, with its period.

    With no policy, in the model or here, every action is taken.

    Examples
    --------
    >>> list(classes(MDP(chain=[("A", "B", 1), ("B", "C", 1), ("C", "B", 1)])))[1]
    CommunicatingClass(states=('B', 'C'), closed=True, period=2)
    """
    mdp, quantity = under(mdp, "uniform" if policy is None and mdp.policy is None else policy, "period")
    return Classes(mdp, lasting_policy(mdp, quantity))


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    mark = lasting_policy(mdp, quantity)
    (i,), structures = places(mdp, mark, [state_of(mdp, quantity)]), structures_of(mdp, mark)
    pieces = [
        Piece(Rational(period) if period else UNDEFINED, tuple(conditions))
        for found, conditions in structures
        for states, _, period in found
        if i in states
    ]
    value = by_cases(pieces, mdp.domain)
    certified = mdp.cache.setdefault((Classes, mark), Classes(mdp, mark)).finding
    finding = worst(certified, judge(check_period, mdp, quantity, value, structures))
    return Answer(mdp, quantity, value, finding, _explain)


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.extensions.averages import explain_periods

    return explain_periods(mdp, claims, method)
