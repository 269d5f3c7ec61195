"""Comparing two policies over the range of the parameters, and tuning the parameter of one."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from symmdp.algebra import Piece, Rational, derivative, real_to_term, subtract, to_sympy, to_term, variables
from symmdp.algebra.cover import along_line, solutions, stretches, where_holds
from symmdp.algebra.spans import Span, line
from symmdp.answers.analysis import Analysis
from symmdp.answers.answer import Answer
from symmdp.answers.topics import answer, is_whole, read
from symmdp.answers.values import covered
from symmdp.errors import InputError
from symmdp.explain.inequalities import compared
from symmdp.explain.values import value_steps
from symmdp.model import MDP
from symmdp.model.policy import spare_names
from symmdp.model.quantities import names
from symmdp.proof.derivation import Derivation
from symmdp.proof.preference import check_best, check_comparison
from symmdp.proof.verdict import Finding, judge, require, worst
from symmdp.render.document import Block, Equations, Line, Paragraph, equations
from symmdp.solve.preference import Peak, at_least, peaks
from symmdp.solve.values import pieces
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import FALSE, INFINITY, TRUE, Quantity, Sym, Term, Words, apply, equation, joined


def compare(mdp: MDP, first: Any, second: Any) -> Comparison:
    """Where one policy is at least as good as another: in each state, and in all of them at once.

    Parameters
    ----------
    first, second
        Each is a policy's name, "uniform", a table or a function of the state.

    Examples
    --------
    >>> import symmdp as sm
    >>> dice = sm.MDP([("in", "stay", "in", "2/3", 4), ("in", "stay", "end", "1/3", 4),
    ...                ("in", "quit", "end", 1, 10)], terminal=["end"])
    >>> sm.compare(dice, {"in": "stay"}, {"in": "quit"}).condition
    gamma >= 9/10
    """
    if mdp.horizon is not None:
        raise InputError("policies are compared over an unbounded horizon, and this model has a horizon")
    spare = spare_names(mdp)
    marks = [policy if isinstance(policy, str) else next(spare) for policy in (first, second)]
    tables = {mark: own for mark, own in zip(marks, (first, second), strict=True) if not isinstance(own, str)}
    model = mdp.replace(policies={**mdp.policies, **tables}) if tables else mdp
    for mark in marks:
        model.policy_named(mark)
    return Comparison(model, *marks)


def _better(mdp: MDP) -> str:
    return "<=" if mdp.minimise else ">="


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Analysis):
    """Where the first policy is at least as good as the second. Index it by a state for that state alone."""

    title = "Comparison"
    model: MDP
    first: str
    second: str

    @cached_property
    def _pairs(self) -> dict[Hashable, tuple[Quantity, Quantity]]:
        """The two values of each state to which both policies give one."""
        mdp, (a, b) = self.model, (Quantity("V", policy=mark) for mark in (self.first, self.second))
        if not (both := [s for s in covered(mdp, a) if s in covered(mdp, b) and s not in mdp.terminal]):
            raise InputError("there is no state to which both policies give a value")
        return {s: (replace(a, args=names(mdp, s)), replace(b, args=names(mdp, s))) for s in both}

    @cached_property
    def terms(self) -> dict[Hashable, Term]:
        mdp, order = self.model, -1 if self.model.minimise else 1
        return {
            s: at_least(*(pieces(mdp, x) for x in pair[::order]), mdp.domain)
            for s, pair in self._pairs.items()
        }

    @cached_property
    def term(self) -> Term:
        return solutions(joined("and", dict.fromkeys(self.terms.values())), self.model.domain)

    @property
    def condition(self) -> Any:
        """Where it is at least as good in every state, as a SymPy condition."""
        return to_sympy(self.term, self.model.symbols)

    def __getitem__(self, state: Hashable) -> Any:
        if (s := self.model.state(state)) not in self.terms:
            raise InputError(f"the policies have no values to compare in {self.model.label(s)}")
        return to_sympy(self.terms[s], self.model.symbols)

    @cached_property
    def finding(self) -> Finding:
        mdp, together = self.model, apply("<=>", self.term, joined("and", self.terms.values()))
        findings = [judge(require, mdp.domain.implies(together), "the condition for all the states is wrong")]
        for s, pair in self._pairs.items():
            a, b = (answer(mdp, x) for x in pair)
            findings += [
                a.finding,
                b.finding,
                judge(check_comparison, a.term, _better(mdp), b.term, self.terms[s], mdp.domain),
            ]
        return worst(*findings)

    @cached_property
    def derivation(self) -> Derivation:
        """Each policy's values, and then each inequality between two formulas, solved."""
        mdp, answers = self.model, [[answer(self.model, x) for x in pair] for pair in self._pairs.values()]
        steps = [
            step
            for side in zip(*answers, strict=True)
            for step in value_steps(mdp, {x.quantity: x.term for x in side})
        ]
        claims = [each.statement for pair in answers for each in pair]
        heading: Words = ("Compare",)
        for a, b in answers:
            if not isinstance(a.value, Term) and not isinstance(b.value, Term):
                question = apply(_better(mdp), a.quantity, b.quantity)
                first, *rest = compared(mdp, question, (a.value, b.value), (a.statement, b.statement))
                steps += [replace(first, heading=heading), *rest]
                claims, heading = [*claims, steps[-1].statement], ()
        return Derivation((self.title,), joined("and", claims), tuple(steps), model=mdp)

    def blocks(self) -> Iterator[Block]:
        for s, pair in self._pairs.items():
            question = Line(apply(_better(self.model), *pair), _when(self.terms[s]))
            yield Equations((*(Line(answer(self.model, x).statement) for x in pair), question))
        first, second = (Quantity("V", policy=mark) for mark in (self.first, self.second))
        yield Paragraph(
            (
                "In every state at once, ",
                apply(_better(self.model), first, second),
                " ",
                *_when(self.term),
                ".",
            )
        )

    def entries(self) -> dict[str, Any]:
        states = {self.model.label(s): to_source(term) for s, term in self.terms.items()}
        return {"policies": [self.first, self.second], "condition": to_source(self.term), "states": states}


def _when(condition: Term) -> Words:
    return (
        ("always holds",)
        if condition == TRUE
        else ("never holds",)
        if condition == FALSE
        else ("holds just when ", condition)
    )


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
    gains = [(span, _times(unit, value)) for span, value in stretches(found.term, whole)]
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


def _times(unit: int, value: Any) -> Any:
    return value if unit == 1 else subtract([Piece(Rational(0))], [Piece(value)])[0].value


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
        claim = self.answer.term, _better(self.model), self.best, self.where
        return worst(self.answer.finding, judge(check_best, *claim, self.model.domain))

    def blocks(self) -> Iterator[Block]:
        mdp, (name,), f = self.model, self.model.parameters, self.answer.value
        yield equations(self.answer.statement)
        if not isinstance(f, Term) and variables(f):
            level = where_holds(slope := derivative(f, name), "=", mdp.domain)
            zeros: Words = ("is never 0",) if level == FALSE else ("is 0 where ", level)
            yield Paragraph(("Its derivative is ", to_term(slope), ", which ", *zeros, "."))
        where: Words = (" throughout",) if self.where == TRUE else (", where ", self.where)
        yield Paragraph(
            (
                f"At its {'least' if mdp.minimise else 'greatest'}, ",
                equation(self.answer.quantity, self.best),
                *where,
                ".",
            )
        )

    def entries(self) -> dict[str, Any]:
        return {
            "quantity": to_source(self.answer.quantity),
            "exact": to_source(self.best),
            "where": to_source(self.where),
        }
