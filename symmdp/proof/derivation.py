"""A derivation is data: hypotheses, a claim, and the steps that lead from the first to the second."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from symmdp.display import Display
from symmdp.proof.verdict import Finding, Judged
from symmdp.syntax.term import Term, Words

if TYPE_CHECKING:
    from symmdp.model import MDP


@dataclass(frozen=True)
class Step:
    """One line of working: a statement, and the rule by which it follows from earlier statements."""

    statement: Term
    rule: str
    premises: tuple[Term, ...] = ()  # hypotheses, or statements of earlier steps or of the substeps
    reason: Words = ()  # shown in the margin
    heading: Words = ()  # opens a new part of the working
    witness: tuple[Term, ...] = ()  # whatever else the rule needs
    substeps: tuple[Step, ...] = ()  # detail that a reader can unfold
    cites: Derivation | None = None  # the theorem or axiom of a `cite` step
    unfolded: bool = False  # the substeps are shown unasked, as the working of one case is


@dataclass(frozen=True, repr=False)
class Derivation(Judged, Display):
    """Working that ends in `claim`. With a `model`, it holds throughout that model's parameter range."""

    title: Words
    claim: Term
    steps: tuple[Step, ...]
    hypotheses: tuple[Term, ...] = ()
    model: MDP | None = None
    name: str = ""  # by which other proofs cite it
    labels: tuple[str, ...] = ()  # what each hypothesis is called, if anything

    @cached_property
    def finding(self) -> Finding:
        """What the checker makes of it."""
        from symmdp.proof.checker import check

        return check(self)
