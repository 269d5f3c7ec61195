"""The linear programme whose solution is V*: the least v with v(s) ≥ Σ p·(r + γv(s′)) for every action."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from symmdp.algebra import Exact, to_sympy
from symmdp.answers.algorithms.tabular import caveats, names_cell, table, value_cell
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.report import MAX_SHOWN
from symmdp.answers.table import Table
from symmdp.errors import InputError
from symmdp.explain.equations import right_side
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.proof.certificates.iteration import check_programme
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.render.document import Block, Equations, Heading, Line, Paragraph, equations
from symmdp.solve.algorithms.iteration import action_values
from symmdp.syntax import to_source
from symmdp.syntax.term import Quantity, Term, apply, equation, joined


def linear_programme(mdp: MDP) -> Programme:
    """The linear programme for V*, with the slack of each constraint at its solution.

    Examples
    --------
    >>> import symmdp as sm
    >>> programme = sm.linear_programme(sm.load("blackjack"))
    >>> programme.slack["0", "draw"], programme.slack["0", "stop"], programme.verdict
    (0, 10/3, 'verified')
    """
    if mdp.horizon is not None:
        raise InputError("the linear programme is for an unbounded horizon, and this model has a horizon")
    solution = Table(mdp, Quantity("V", policy="*"))
    values = {s: solution.formula(s).value for s in solution}
    for s in (s for s, x in values.items() if isinstance(x, Term)):
        cause = "depends on the case; fix the parameters" if mdp.parameters else "is not finite"
        raise InputError(
            f"the linear programme has no one solution, since the value of {mdp.label(s)} {cause}"
        )
    return Programme(mdp, solution, values)


@dataclass(frozen=True, eq=False, repr=False)
class Programme(Analysis):
    """`solution` is the table of V*."""

    title = "Linear programme"
    model: MDP
    solution: Table
    values: dict[Hashable, Exact]

    @property
    def slack(self) -> dict[tuple[Hashable, Hashable], Any]:
        """By state and action. It is 0 just where the action is greedy."""
        return {pair: to_sympy(x, self.model.symbols) for pair, x in self._slack.items()}

    @cached_property
    def _slack(self) -> dict[tuple[Hashable, Hashable], Exact]:
        mdp, V = self.model, self.values
        return {(s, a): mdp.order.margin(V[s], q) for s in V for a, q in action_values(mdp, s, V).items()}

    @cached_property
    def finding(self) -> Finding:
        return worst(self.solution.finding, judge(check_programme, self.model, self.values))

    @property
    def _sense(self) -> str:
        return "maximise" if self.model.minimise else "minimise"

    def _unknown(self, s: Hashable) -> Quantity:
        return Quantity("V", names(self.model, s))

    def _objective(self) -> Term:
        return joined("+", (self._unknown(s) for s in self.values if s not in self.model.terminal))

    def _constraints(self) -> Iterator[Line]:
        mdp = self.model
        for (s, a), slack in self._slack.items():
            ahead = right_side(mdp, Quantity("Q", names(mdp, s, a)))
            remark = (", slack ", *value_cell(mdp, slack)) if slack else (", tight",)
            yield Line(
                apply("<=" if mdp.minimise else ">=", self._unknown(s), ahead), (*names(mdp, a), *remark)
            )
        for s in mdp.terminal:
            yield Line(equation(self._unknown(s), right_side(mdp, self._unknown(s))), ("terminal",))

    def blocks(self) -> Iterator[Block]:
        mdp, more = self.model, len(self._slack) + len(self.model.terminal) - MAX_SHOWN
        yield Heading((self._sense.capitalize(),))
        yield equations(self._objective()) if more <= 0 else Paragraph(("the sum of the values",))
        yield Heading(("Subject to",))
        yield Equations(tuple(islice(self._constraints(), MAX_SHOWN)))
        if more > 0:
            yield Paragraph((f"… and {more:,} more.",))
        yield Heading(("Solution",))
        lines = ([names_cell(mdp, [s]), value_cell(mdp, x)] for s, x in self.values.items())
        yield from table([("state",), (self.solution.quantity,)], lines, len(self.values))
        yield from map(Paragraph, caveats(mdp, "*"))

    def entries(self) -> dict[str, Any]:
        return {
            self._sense: to_source(self._objective()),
            "constraints": [to_source(line.statement) for line in self._constraints()],
            "answers": [self.solution.formula(s).entry() for s in self.solution],
        }
