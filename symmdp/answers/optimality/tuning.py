"""The best value of a parameter, such as a probability in a stochastic policy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symmdp.algebra import Rational, derivative, real_to_term, to_sympy, to_term, variables
from symmdp.algebra.conditions import along_line, where_holds
from symmdp.algebra.extended import difference
from symmdp.algebra.roots import irrational
from symmdp.algebra.spans import Span, line
from symmdp.algebra.stretches import stretches
from symmdp.answers.answer import Answer
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.topics import answer, is_whole, read
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.proof.certificates.preference import check_best
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.render.document import Block, Paragraph, equations
from symmdp.render.policies import roughly
from symmdp.solve.optimality.preference import Peak, peaks
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import FALSE, INFINITY, TRUE, Sym, Term, Words


def best_parameter(mdp: MDP, quantity: str = "J") -> BestParameter:
    """The value of the one free parameter at which a quantity is greatest, or a cost is least.

    Examples
    --------
    >>> import symmdp as sm
    >>> corridor = sm.MDP(chain=[(1, 2, "p", -1), (1, 1, "1-p", -1), (2, 1, "p", -1), (2, 3, "1-p", -1),
    ...                          (3, "goal", "p", -1), (3, 2, "1-p", -1)],
    ...                   parameters={"p": "0 < p < 1"}, terminal=["goal"], start=1, discount=1)
    >>> best = sm.best_parameter(corridor)
    >>> best.points, best.exact, best.verdict
    ([2 - sqrt(2)], -6 - 4*sqrt(2), 'verified')
    """
    if len(mdp.parameters) != 1 or not (whole := line(mdp.domain, mdp.parameters[0])):
        free = f"has {', '.join(mdp.parameters)}" if mdp.parameters else "has none"
        raise InputError(f"the best value is found for one free parameter, and the model {free}")
    if not is_whole(asked := read(mdp, quantity)) or asked.kind == "pi":
        raise InputError(
            f"{quantity} is not one number; ask for one such as J or V({mdp.label(mdp.states[0])})"
        )
    found, unit = answer(mdp, asked), -1 if mdp.minimise else 1
    gains = [
        (span, difference(Rational(0), x) if mdp.minimise else x) for span, x in stretches(found.term, whole)
    ]
    if not (best := peaks(gains)):
        raise InputError(f"{to_text(found.quantity)} is undefined throughout the range")
    height = _height(best[0], unit)
    if not best[0].attained:
        end = best[0].where.low
        towards = "grows without bound in size" if end is None else f"approaches {to_text(real_to_term(end))}"
        raise InputError(
            f"{to_text(found.quantity)} has no best value: it tends to {to_text(height)} as "
            f"{to_text(Sym(mdp.parameters[0]))} {towards}, and never gets there"
        )
    places = [peak.where for peak in best]
    return BestParameter(mdp, found, height, places, along_line(places, whole))


def _height(peak: Peak, unit: int) -> Term:
    if peak.rank:
        return INFINITY if peak.rank * unit > 0 else -INFINITY
    return real_to_term(peak.height if unit == 1 else -peak.height)


@dataclass(frozen=True, eq=False, repr=False)
class BestParameter(Analysis):
    """The best that a quantity can be, and where."""

    title = "The best parameter"
    model: MDP
    answer: Answer
    best: Term
    places: list[Span]
    where: Term

    @property
    def exact(self) -> Any:
        """The best value of the quantity."""
        return to_sympy(self.best)

    @property
    def condition(self) -> Any:
        """Where it takes that value, as a SymPy condition."""
        return to_sympy(self.where, self.model.symbols)

    @property
    def points(self) -> list[Any]:
        """The values of the parameter at which it does."""
        if not all(span.is_point for span in self.places):
            raise InputError(f"every value with {to_text(self.where)} is best; read .condition")
        return [to_sympy(real_to_term(span.sample)) for span in self.places]

    @cached_property
    def finding(self) -> Finding:
        claim = self.answer.term, self.model.no_worse, self.best, self.where
        return worst(self.answer.finding, judge(check_best, *claim, self.model.domain))

    def blocks(self) -> Iterator[Block]:
        mdp, (name,), f = self.model, self.model.parameters, self.answer.value
        yield equations(self.answer.statement)
        if not isinstance(f, Term) and variables(f):
            level = where_holds(slope := derivative(f, name), "=", mdp.domain)
            zeros: Words = ("is never 0",) if level == FALSE else ("is 0 where ", level)
            yield Paragraph(("Its derivative is ", to_term(slope), ", which ", *zeros, "."))
        extreme = f"At its {'least' if mdp.minimise else 'greatest'}, "
        height: Words = (self.best,) if (root := irrational(self.best)) is None else roughly(root)
        where: Words = (" throughout",) if self.where == TRUE else (", where ", self.where)
        if len(self.places) == 1 and self.places[0].is_point:
            where = (", where ", Sym(name), " ", *_is(roughly(self.places[0].sample)))
        yield Paragraph((extreme, self.answer.quantity, " ", *_is(height), *where, "."))

    def entries(self) -> dict[str, Any]:
        return {
            "quantity": to_source(self.answer.quantity),
            "exact": to_source(self.best),
            "where": to_source(self.where),
        }


def _is(number: Words) -> Words:
    """With an equals sign before it, unless it starts with ≈."""
    return number if isinstance(number[0], str) else ("= ", *number)
