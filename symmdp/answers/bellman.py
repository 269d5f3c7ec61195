"""A model's Bellman equations: in general form, with its numbers in, and as matrices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

from symmdp.algebra import to_sympy
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.tables import under
from symmdp.answers.topics import entries
from symmdp.errors import InputError, LimitError
from symmdp.explain.equations import defined, next_value, right_side
from symmdp.explain.general import general_equations
from symmdp.explain.matrices import LARGEST_MATRIX, Transitions, column, fits, in_letters, table
from symmdp.formats import describe
from symmdp.model import MDP
from symmdp.model.quantities import resolve, state_of
from symmdp.proof.arithmetic import follows
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.context import Context
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.render.document import Block, Equations, Heading, Line, Paragraph, equations
from symmdp.solve.values import chain_of
from symmdp.syntax import to_source
from symmdp.syntax.term import Quantity, Term, equation

MAX_EQUATIONS_SHOWN = 60  # of V, and as many of Q; of more, only the first few are displayed
FIRST_FEW = 6
MAX_DENSE_STATES = 1_000  # of the matrix P, written out in full
UNDISCOUNTED = "With no discount these hold only among finite values, and may have many solutions or none."


def bellman(mdp: MDP, policy: Any = None) -> "Bellman":
    """The Bellman equations for V and Q.

    Parameters
    ----------
    policy
        As for `value`. An optimal one gives the optimality equations.

    Examples
    --------
    >>> import symmdp as sm
    >>> equations = sm.bellman(sm.load("cyclic"))
    >>> equations.r.T, equations.verdict
    (Matrix([[19/5, 1, 37/10, 0]]), 'verified')
    """
    mdp, V = under(mdp, policy, "V")
    resolved = resolve(mdp, V)
    return Bellman(mdp, replace(resolved, policy="*" if resolved.policy == "*" else V.policy))


@dataclass(frozen=True, repr=False)
class Bellman(Analysis):
    title = "Bellman equations"

    model: MDP
    V: Quantity  # with the marks that all the quantities carry

    @cached_property
    def quantities(self) -> dict[str, list[Quantity]]:
        kinds = "VQ" if self.model.has_actions else "V"
        return {kind: list(entries(self.model, replace(self.V, kind=kind)).values()) for kind in kinds}

    @property
    def P(self) -> Any:
        """The policy's transition matrix, in SymPy. The row of a terminal state is 0."""
        return to_sympy(table(self.model, self._transitions().rows), self.model.symbols)

    @property
    def r(self) -> Any:
        """The policy's expected rewards, as a SymPy column. A terminal state has its own value there."""
        return to_sympy(self._rewards(), self.model.symbols)

    def _chain_states(self) -> list[Quantity]:
        if self.V.policy == "*":
            raise InputError("the optimality equations are not linear; name a policy to have its matrices")
        return list(entries(self.model, replace(self.V, steps=None)).values())

    def _transitions(self) -> Transitions:
        if len(self.model.states) > MAX_DENSE_STATES:
            raise LimitError(f"a matrix that is written out is limited to {MAX_DENSE_STATES:,} states")
        return Transitions.among(self.model, self._chain_states())

    def _rewards(self) -> Term:
        self._chain_states()
        return table(self.model, zip(chain_of(self.model, self.V.policy or "pi").r))

    @cached_property
    def _matrix_form(self) -> Term | None:
        """The right side of v = r + γPv, where there is one and it fits a page."""
        xs = self.quantities["V"]
        if self.V.policy == "*" or not 1 < len(xs) <= LARGEST_MATRIX:
            return None
        if len(chain_of(self.model, self.V.policy or "pi").states) < len(xs):
            return None
        if not fits(table(self.model, (transitions := self._transitions()).rows)):
            return None
        ahead = column(next_value(self.model, x)(state_of(self.model, x)) for x in xs)
        return self._rewards() + transitions.discounted * ahead

    def _shown(self, kind: str) -> list[Quantity]:
        xs = self.quantities[kind]
        return xs if len(xs) <= MAX_EQUATIONS_SHOWN else xs[:FIRST_FEW]

    def _check(self, xs: list[Quantity]) -> Finding:
        """Compare each right side with the one that the checker builds from the rows."""
        mdp = self.model
        same = [equation(right_side(mdp, x), definition(mdp, x)) for x in xs]
        if self._matrix_form:
            same.append(equation(self._matrix_form, column(definition(mdp, x) for x in self.quantities["V"])))
        return worst(*(judge(follows, Context.of(mdp), (), x) for x in same))

    @cached_property
    def finding(self) -> Finding:
        """On the equations that are displayed."""
        return self._check([x for kind in self.quantities for x in self._shown(kind)])

    def blocks(self) -> Iterator[Block]:
        mdp = self.model
        yield Heading(("The optimality equations in general" if self.V.policy == "*" else "In general",))
        yield equations(*general_equations(mdp, self.V.policy))
        for kind, title in (("V", "Values"), ("Q", "Action values"))[: len(self.quantities)]:
            yield Heading((f"{title}, with the model's numbers in",))
            steps = [defined(mdp, x) for x in self._shown(kind)]
            yield Equations(tuple(Line(step.statement, step.reason) for step in steps))
            if rest := len(self.quantities[kind]) - len(steps):
                yield Paragraph((f"… and {rest:,} more. JSON holds them all.",))
        if self._matrix_form:
            yield Heading(("Matrix form: ", in_letters(mdp)))
            yield equations(equation(column(self.quantities["V"]), self._matrix_form))
        if mdp.discount == 1 and mdp.horizon is None:
            yield Paragraph((UNDISCOUNTED,))

    def entries(self) -> dict[str, Any]:
        xs = chain(*self.quantities.values())
        stated = [{"quantity": to_source(x), "equals": to_source(right_side(self.model, x))} for x in xs]
        return {"equations": stated, "model": describe(self.model)}

    def data(self) -> dict[str, Any]:
        """All the equations, and so the verdict on them all."""
        return super().data() | {"verdict": self._check([*chain(*self.quantities.values())]).verdict}
