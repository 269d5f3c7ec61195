"""The best value of a POMDP from observations alone, and its α-vectors."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from symmdp.algebra import Rational, to_sympy, to_term, total, variables
from symmdp.algebra.extremes import Mixture, Spline
from symmdp.answers.answer import Answer
from symmdp.answers.extensions.analysis import Analysis, horizon_of
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.events import history, sensor
from symmdp.model.quantities import names, resolve, steps_of
from symmdp.model.scalars import Scalars
from symmdp.proof.certificates.pomdp import check_by_beliefs, check_by_vectors, vectors
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, judge, require
from symmdp.render.document import Block, Fold, Heading, Paragraph, Table
from symmdp.render.model import MOST_ROWS, listed, number
from symmdp.solve.extensions.events import Weights, forward, impossible
from symmdp.solve.extensions.pomdp import Plan, Planner, beliefs_of, effects
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import Quantity, Term, Words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

IN_THE_DARK = "This is the best that can be done from observations alone"


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    if resolve(mdp, quantity).policy != "*" or mdp.is_chain:
        raise InputError("only the best value J* of a POMDP takes a history")
    if (k := steps_of(mdp, quantity)) is None:
        raise InputError(
            "in a POMDP, the best value from observations alone needs a horizon, as in J*_3; "
            "V* is that of the fully observed model"
        )
    b = _belief(mdp, quantity)
    try:
        found = beliefs_of(mdp).value(k, b)
        value = found.term() if isinstance(found, Spline | Mixture) else found
        finding = judge(check_by_beliefs, mdp, quantity, value)
    except LimitError:
        if mdp.parameters:
            raise
        planner = Planner(mdp, k)
        value = _best(mdp, planner.stages[-1], b)
        finding = judge(check_by_vectors, mdp, quantity, value, planner.prunings)
    blind = ", the first of which follows the first action" * (sensor(mdp).by_state and not quantity.args)
    return Answer(mdp, quantity, value, finding, _explain, ((f"{IN_THE_DARK}{blind}.",),))


def _belief(mdp: MDP, quantity: Quantity) -> Weights:
    weights = forward(history(mdp, quantity), lambda *_: True)
    if not weights:
        raise impossible(quantity)
    if not mdp.domain.holds(evidence := total(weights.values()), ">"):
        raise InputError(
            f"the history in {to_text(quantity)} has probability {to_text(to_term(evidence))}; "
            "narrow the range to keep that above 0"
        )
    return {s: w / evidence for s, w in weights.items()}


def _best(mdp: MDP, plans: list[Plan], b: Weights) -> Rational:
    return mdp.order.best([total(w * plan.vector[mdp.index[s]] for s, w in b.items()) for plan in plans])


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.extensions.pomdp import explain_plans

    return explain_plans(mdp, claims, method)


class AlphaVector(NamedTuple):
    action: Hashable  # the first of its plan
    values: Mapping[Hashable, Any]  # by state


@dataclass(frozen=True, repr=False)
class AlphaVectors(Analysis):
    """The fewest plans that include a best one for every belief. Iterating gives their vectors."""

    model: MDP
    horizon: int
    planner: Planner
    title = "α-vectors"

    def __iter__(self) -> Iterator[AlphaVector]:
        for plan in self.planner.stages[-1]:
            yield AlphaVector(
                plan.action, dict(zip(self.model.states, map(to_sympy, plan.vector), strict=True))
            )

    def __len__(self) -> int:
        return len(self.planner.stages[-1])

    def value(self, belief: Mapping[Hashable, Any]) -> Any:
        """The best value at a belief, given as the probability of each state."""
        b = Scalars().weights(belief, self.model.state, "the belief")
        if variables(*b.values()):
            raise InputError("the probabilities of this belief must be numbers")
        return to_sympy(_best(self.model, self.planner.stages[-1], b))

    @cached_property
    def finding(self) -> Finding:
        def check() -> None:
            own = vectors(self.model, self.horizon, self.planner.prunings)
            require(own == [plan.vector for plan in self.planner.stages[-1]], "an α-vector is wrong")

        return judge(check)

    def blocks(self) -> Iterator[Block]:
        from symmdp.explain.algorithms.horizon import decisions_left

        best = "least" if self.model.minimise else "greatest"
        yield Paragraph(
            (
                "Each row is a plan, with its value from each state: the reward of its action, plus the "
                "discounted value of the plan that follows each observation, which has one decision fewer. "
                f"The best value at a belief is the {best} mean of a row.",
            )
        )
        for k in range(1, self.horizon + 1):
            title = (f"{decisions_left(k)}: {len(self.planner.stages[k])} vectors",)
            shown = k == self.horizon or self.horizon <= 3
            yield from (Heading(title), self._table(k)) if shown else (Fold(title, (self._table(k),)),)

    def _table(self, k: int) -> Table:
        mdp = self.model

        def row(i: int, plan: Plan) -> tuple[Words, ...]:
            then = listed((*names(mdp, o), f" → {j + 1}") for o, j in plan.then)
            values = ((number(mdp, x),) for x in plan.vector)
            return (str(i),), names(mdp, plan.action), *[then] * (k > 1), *values

        words: Words = ("plan", "action", *["then"] * (k > 1), *names(mdp, *mdp.states))
        header = tuple((word,) for word in words)
        rows = [row(*each) for each in enumerate(self.planner.stages[k][:MOST_ROWS], 1)]
        return Table(header, (*rows, *[(("…",),) * len(header)] * (len(self.planner.stages[k]) > MOST_ROWS)))

    def asked(self) -> dict[str, Any]:
        return {"topic": "vectors", "horizon": self.horizon}

    def entries(self) -> dict[str, Any]:
        mdp = self.model

        def entry(plan: Plan) -> dict[str, Any]:
            values = {
                mdp.label(s): to_source(to_term(x)) for s, x in zip(mdp.states, plan.vector, strict=True)
            }
            return {"action": mdp.label(plan.action), "values": values}

        return {"horizon": self.horizon, "vectors": [entry(plan) for plan in self.planner.stages[-1]]}

    def draw(self, ax: Axes | None = None) -> Axes:
        from symmdp.render.plots.vectors import alpha_lines

        plans = self.planner.stages[-1]
        return alpha_lines(self.model, self.horizon, [(plan.action, plan.vector) for plan in plans], ax)


def alpha_vectors(mdp: MDP, horizon: int | None = None) -> AlphaVectors:
    """The value of a POMDP over a finite horizon, at every belief at once. `plot` draws it for two states.

    Examples
    --------
    >>> import symmdp as sm
    >>> found = sm.alpha_vectors(sm.load("tiger").at(gamma=0.75), 3)
    >>> len(found), found.value({"left": 0.5, "right": 0.5}), found.verdict
    (9, 181/200, 'verified')
    """
    effects(mdp)
    if not (k := horizon_of(mdp, horizon)):
        raise InputError("α-vectors need a horizon of at least 1")
    if mdp.parameters:
        raise InputError(
            f"which α-vectors are needed depends on {' and '.join(mdp.parameters)}; fix each first"
        )
    return AlphaVectors(mdp, k, Planner(mdp, k))
