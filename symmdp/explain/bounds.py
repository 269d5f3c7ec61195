"""A return bound as a formula, and its working: the extreme reward at every step, as a geometric series.

With R and W the greatest reward and terminal value, G_max_T = max(W, R(1 − γ^T)/(1 − γ) + γ^T·W).
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from symmdp.algebra import Exact, evaluate, to_term, variables
from symmdp.errors import InputError
from symmdp.explain.equations import number, tidy
from symmdp.explain.linear import times
from symmdp.explain.series import geometric, series
from symmdp.explain.working import Working, length
from symmdp.model import MDP
from symmdp.model.quantities import resolve, steps_of
from symmdp.proof.derivation import Step
from symmdp.proof.language import NATURALS
from symmdp.solve.returns import Extremes, extremes, possible
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Num,
    Quantity,
    Sym,
    Term,
    Words,
    apply,
    cases,
    equation,
    free_symbols,
    joined,
    term,
)

MOST_LISTED = 12  # rewards among which the extreme is picked on the page
LONGEST_SUM = 1_000  # steps; for more, the working goes straight to the closed form


def hypotheses(quantities: Iterable[Quantity]) -> tuple[Term, ...]:
    """That each letter which counts steps is a whole number."""
    letters = dict.fromkeys(x.steps for x in quantities if isinstance(x.steps, Sym))
    return tuple(apply("in", letter, NATURALS) for letter in letters)


@dataclass(frozen=True)
class Bound:
    model: MDP
    quantity: Quantity

    @property
    def op(self) -> str:
        return self.quantity.kind.removeprefix("G_")

    @cached_property
    def gamma(self) -> Term:
        return number(self.model, self.model.discount)

    @cached_property
    def T(self) -> Term | None:
        """The number of steps: a whole number, a letter, or None for no end."""
        mdp = self.model
        if not isinstance(steps := resolve(mdp, self.quantity).steps, Sym):
            return None if steps_of(mdp, self.quantity) is None else steps
        if steps.name in (*mdp.parameters, *mdp.fixed):
            raise InputError(f"{to_text(steps)} is a parameter of this model, so it cannot count steps too")
        return steps

    @cached_property
    def cases(self) -> list[Extremes]:
        return extremes(self.model, self.op)

    def extreme(self, values: Iterable[Exact]) -> Term:
        return joined(self.op, (number(self.model, x) for x in values))

    @cached_property
    def formula(self) -> Term:
        found = [
            (value, joined("and", [case.condition, condition]))
            for case in self.cases
            for value, condition in self._within(case)
        ]
        while len(found) > 1 and found[-2][0] == found[-1][0]:
            del found[-2]
        return cases(found)

    def stated(self, value: Term, reason: Words = ()) -> Step:
        """The step that the checker confirms from the model's rows."""
        R = cases((self.extreme(case.rewards), case.condition) for case in self.cases)
        W = cases((self.extreme(case.values), case.condition) for case in self.cases)
        return Step(equation(self.quantity, value), "return", reason=reason, witness=(R, W))

    def summed(self, case: Extremes) -> Term:
        """The extreme reward at every step, in closed form."""
        R, T, gamma = self.extreme(case.rewards), self.T, self.gamma
        if R == ZERO:
            return ZERO
        if T is None:
            return R / (1 - gamma)
        return times(R, T) if gamma == ONE else times(R, 1 - gamma**T) / (1 - gamma)

    def ending_last(self, case: Extremes, rewards: Term) -> Term:
        """Some rewards, and then the extreme terminal value."""
        if (W := self.extreme(case.values)) == ZERO or self.T is None:
            return rewards
        return tidy(rewards + times(W, ONE if self.gamma == ONE else self.gamma**self.T))

    def either_ending(self, case: Extremes, rewards: Term) -> Term:
        W, whole = self.extreme(case.values), self.ending_last(case, rewards)
        return whole if W == ZERO else joined(self.op, [W, whole])

    def _within(self, case: Extremes) -> list[tuple[Term, Term]]:
        """The formula in one case, as simple as the range allows."""
        R, W, region = self.extreme(case.rewards), self.extreme(case.values), case.region
        if self.T is None and self.gamma == ONE:
            signs = [(INFINITY, apply(">", R, 0)), (-INFINITY, apply("<", R, 0)), (W, equation(R, 0))]
            *some, (last, _) = [(x, sign) for x, sign in signs if not region.where(sign).is_empty()]
            return [*some, (last, TRUE)]
        beyond = ">=" if self.op == "max" else "<="
        steady = (1 - self.gamma) * W  # the reward that is worth as much as ending at once
        summed = self.summed(case)
        if (
            isinstance(self.T, Sym)
            and self.gamma != ONE
            and R != ZERO
            and not free_symbols(summed) - {self.T}
        ):
            summed = times(to_term(evaluate(R / (1 - self.gamma))), 1 - self.gamma**self.T)
        if W == ZERO or region.implies(apply(beyond, R, steady)):
            value = self.ending_last(case, summed)
        elif region.implies(apply(beyond, steady, R)):
            value = W
        else:
            value = self.either_ending(case, summed)
        if isinstance(self.T, Sym) or (exact := region.value(value)) is None:
            return [(value, TRUE)]
        return [(min(to_term(exact), value, key=length) if variables(exact) else to_term(exact), TRUE)]


def bound_steps(page: Working, x: Quantity) -> None:
    bound = Bound(page.model, x)
    case, T, best = bound.cases[0], bound.T, "greatest" if bound.op == "max" else "least"
    span: Words = ("every step",) if T is None else ("each of ", T, " steps")
    page.heading = (f"The {best} reward, at ", *span)
    if len(bound.cases) > 1:
        page.state(bound.stated(page.claims[x], ("by which rewards can occur",)))
        return
    _pick(page, bound)
    ending: Words = () if case.values == [0] else (f"the {best} terminal value comes first or last",)
    if T is None and bound.gamma == ONE:
        page.state(bound.stated(page.claims[x], ending or ("with no discount",)))
    elif bound.gamma == ONE or case.rewards == [0] or (isinstance(T, Num) and not 1 < T.value <= LONGEST_SUM):
        page.state(bound.stated(bound.either_ending(case, bound.summed(case)), ending))
    else:
        _as_series(page, bound, ending)
    page.conclude(x)


def _pick(page: Working, bound: Bound) -> None:
    """Show the choice of the extreme reward, unless it has been shown or there is nothing to see."""
    case, (rewards, _) = bound.cases[0], possible(page.model)
    if not len(case.rewards) < len(rewards) <= MOST_LISTED:
        return
    picked = equation(bound.extreme(rewards), bound.extreme(case.rewards))
    if picked not in (step.statement for step in page.steps) and case.region.implies(picked):
        ended = bool(page.model.terminal) and 0 in rewards
        page.add(Step(picked, "algebra", reason=("an ended episode pays 0",) if ended else ()))


def _as_series(page: Working, bound: Bound, reason: Words) -> None:
    x, case, gamma, T = bound.quantity, bound.cases[0], bound.gamma, bound.T
    weights = series(page.model, gamma, term(T.value - 1) if isinstance(T, Num) else T - 1 if T else INFINITY)
    summed = geometric(equation(weights, (1 - gamma**T if T else ONE) / (1 - gamma)), gamma, (), T)
    unrolled = bound.stated(bound.either_ending(case, times(bound.extreme(case.rewards), weights)), reason)
    page.state(replace(unrolled, premises=(summed.statement,), substeps=(summed,)))
    closed = equation(x, bound.either_ending(case, bound.summed(case)))
    page.state(geometric(closed, gamma, (unrolled.statement,), T))
