"""One quantity's exact value, with the checker's finding and the working."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symmdp.algebra import Exact, to_sympy, written
from symmdp.display import Display
from symmdp.model import MDP
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, Judged
from symmdp.syntax import to_source
from symmdp.syntax.term import Quantity, Term, Words, equation

if TYPE_CHECKING:
    from symmdp.render.document import Block, Document

# The working for several answers of one topic together, by a named method or else the most fitting one.
Explain = Callable[[MDP, Mapping[Quantity, Term], str | None], Derivation]


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Judged, Display):
    """An exact value. It shows itself as one equation, with the condition under which it holds."""

    model: MDP
    quantity: Quantity
    value: Exact | Term
    finding: Finding
    explain: Explain
    notes: tuple[Words, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # further keys of its JSON

    @cached_property
    def term(self) -> Term:
        return written(self.value)

    @property
    def statement(self) -> Term:
        return equation(self.quantity, self.term)

    @cached_property
    def exact(self) -> Any:
        """The value as a SymPy expression. One that is undefined is nan."""
        return to_sympy(self.value, self.model.symbols)

    @property
    def condition(self) -> Any:
        """Where the formula holds, as a SymPy condition."""
        return to_sympy(self.model.domain.condition, self.model.symbols)

    @cached_property
    def derivation(self) -> Derivation:
        return self.derive()

    def derive(self, method: str | None = None) -> Derivation:
        """The working by a method of your choice, such as "elimination", "series" or "matrix"."""
        return self.explain(self.model, {self.quantity: self.term}, method)

    def worked(self, method: str | None = None) -> Display:
        """The working, the answer and the verdict together."""
        from symmdp.answers.report import Report

        return Report(self.model, (self.quantity,), working=True, method=method)

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Answer:
        """The answer in the model that has these numbers written in."""
        from symmdp.answers.topics import answer

        return answer(self.model.at(values, **named), self.quantity)

    def __call__(self, **arrays: Any) -> Any:
        """Floats at arrays of the parameters, good to about 12 digits, and nan outside the range."""
        from symmdp.answers.arrays import evaluate_over

        return evaluate_over(self, arrays)

    def _sympy_(self) -> Any:
        return self.exact

    def entry(self) -> dict[str, Any]:
        """Its place in the JSON list of answers."""
        stated = {"quantity": to_source(self.quantity), "exact": to_source(self.term)}
        reason = {"reason": self.finding.reason} if self.finding.reason else {}
        return {**stated, **self.details, "verdict": self.verdict, **reason}

    def blocks(self) -> list[Block] | None:
        """What is shown in a list of answers, if that is not just its equation."""
        return None

    def document(self) -> Document:
        from symmdp.answers.report import Report

        return Report(self.model, (self.quantity,)).document()

    def data(self) -> dict[str, Any]:
        return self.worked().data()
