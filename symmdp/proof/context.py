"""What is in force at one place in a derivation."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from symmdp.algebra import Exact, Region, parameter
from symmdp.errors import InputError
from symmdp.proof.language import NATURALS, conjuncts, is_random
from symmdp.proof.verdict import Unknown
from symmdp.syntax.term import RELATIONS, ZERO, Apply, Sym, Term, apply, equation, joined

if TYPE_CHECKING:
    from symmdp.model import MDP


@dataclass(frozen=True)
class Context:
    model: MDP | None
    region: Region  # the model's range, and the assumptions that speak of parameters alone
    assumptions: tuple[Term, ...] = ()
    facts: set[Term] = field(default_factory=set)  # the assumptions, and all that has been established
    axioms: set[str] = field(default_factory=set)  # used so far, anywhere in the derivation
    formal: set[Term] = field(default_factory=set)  # the model's equations among what may be undefined

    @classmethod
    def of(cls, model: MDP | None, hypotheses: tuple[Term, ...] = ()) -> Context:
        if model is None:
            return cls(None, Region()).assuming(*hypotheses)

        fixed = model.fixed

        def atom(x: Term) -> Exact:
            return fixed[x.name] if isinstance(x, Sym) and x.name in fixed else parameter(x)

        domain = model.domain.conditions
        return cls(model, Region(domain, atom), domain, set(domain)).assuming(*hypotheses)

    def assuming(self, *statements: Term) -> Context:
        """An inner context. What is established in it stays there."""
        parts, region = conjuncts(*statements), self.region
        for part in parts:
            if isinstance(part, Apply) and part.op == "in" and part.args[1] == NATURALS:
                part = apply(">=", part.args[0], ZERO)
            if _is_condition_on(region, part):
                region = region.where(part)
        return replace(
            self, region=region, assumptions=(*self.assumptions, *parts), facts=self.facts | {*parts}
        )

    def is_formal(self, fact: Term) -> bool:
        """Whether it became a fact without its quantities being known to be numbers."""
        return fact in self.formal or fact in self.assumptions

    @property
    def declarations(self) -> list[Term]:
        """The assumptions such as n ∈ N. Like the region, they need not be cited."""
        return [x for x in self.assumptions if isinstance(x, Apply) and x.op == "in"]


def supposable(statement: Term) -> Term:
    """A statement that may be supposed for a while. A random one would pass for true on every trajectory."""
    if is_random(statement):
        raise Unknown("a condition on random variables can be a hypothesis, but cannot be supposed in a step")
    return statement


def _is_condition_on(region: Region, x: Term) -> bool:
    """Whether x is a condition on parameters that is defined throughout the region."""
    if not isinstance(x, Apply) or x.op not in (*RELATIONS, "and", "or", "not", "=>", "<=>"):
        return False
    if x.op not in RELATIONS:
        return all(_is_condition_on(region, part) for part in x.args)
    try:
        return bool(region.implies(joined("and", (equation(side, side) for side in x.args))))
    except InputError:
        return False
