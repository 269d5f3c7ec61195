"""The partial order of policies: where one is at least as good as another."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from symmdp.algebra import to_sympy
from symmdp.algebra.conditions import solutions
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.topics import answer
from symmdp.answers.values import covered
from symmdp.errors import InputError
from symmdp.explain.optimality.inequalities import compared
from symmdp.explain.values import value_steps
from symmdp.model import MDP
from symmdp.model.policy import spare_names
from symmdp.model.quantities import names
from symmdp.progress import tracked
from symmdp.proof.certificates.preference import check_comparison
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, judge, require, worst
from symmdp.render.document import Block, Equations, Line, Paragraph
from symmdp.solve.optimality.preference import at_least
from symmdp.solve.values import pieces
from symmdp.syntax import to_source
from symmdp.syntax.term import FALSE, TRUE, Quantity, Term, Words, apply, joined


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
        ordered = tracked([(s, x[::order]) for s, x in self._pairs.items()], "Comparing", len(self._pairs))
        return {s: at_least(pieces(mdp, a), pieces(mdp, b), mdp.domain) for s, (a, b) in ordered}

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
        for s, pair in tracked(self._pairs.items(), "Checking", len(self._pairs)):
            a, b = (answer(mdp, x) for x in pair)
            findings += [
                a.finding,
                b.finding,
                judge(check_comparison, a.term, mdp.no_worse, b.term, self.terms[s], mdp.domain),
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
                question = apply(mdp.no_worse, a.quantity, b.quantity)
                first, *rest = compared(mdp, question, (a.value, b.value), (a.statement, b.statement))
                steps += [replace(first, heading=heading), *rest]
                claims, heading = [*claims, steps[-1].statement], ()
        return Derivation((self.title,), joined("and", claims), tuple(steps), model=mdp)

    def blocks(self) -> Iterator[Block]:
        for s, pair in self._pairs.items():
            question = Line(apply(self.model.no_worse, *pair), _when(self.terms[s]))
            yield Equations((*(Line(answer(self.model, x).statement) for x in pair), question))
        first, second = (Quantity("V", policy=mark) for mark in (self.first, self.second))
        yield Paragraph(
            (
                "In every state at once, ",
                apply(self.model.no_worse, first, second),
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
