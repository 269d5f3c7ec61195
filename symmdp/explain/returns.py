"""The working for the return of a sequence of rewards: G = r₀ + γr₁ + γ²r₂ + …."""

from collections.abc import Mapping, Sequence

from symmdp.algebra import total
from symmdp.explain.bounds import bound_steps, hypotheses
from symmdp.explain.equations import number, tidy
from symmdp.explain.linear import times
from symmdp.explain.series import geometric, series
from symmdp.explain.working import Working, all_equal, listed
from symmdp.model import MDP
from symmdp.model.quantities import sequence_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax.term import (
    INFINITY,
    ONE,
    UNDEFINED,
    ZERO,
    Quantity,
    Term,
    Words,
    branches,
    equation,
    joined,
)


def explain_returns(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    """The working for returns and for return bounds. There is only one method."""
    page = Working(mdp, claims)
    for x in claims:
        (_sequence if x.kind == "G" else bound_steps)(page, x)
    return Derivation(("Returns",), all_equal(claims), tuple(page.steps), hypotheses(claims), mdp)


def _sequence(page: Working, x: Quantity) -> None:
    mdp = page.model
    first, repeated = sequence_of(mdp, x)
    head = _discounted(mdp, x.args[: len(first)])
    page.heading = ("Discount each reward by the steps before it",)
    if mdp.discount == 0:
        now = (x.args if first else x.args[-1].children)[0]
        page.state(Step(equation(x, now), "return", reason=("only the first counts, with weight 0⁰ = 1",)))
    elif not repeated:
        page.state(Step(equation(x, head), "return"))
    elif mdp.discount == 1:
        _partial_sums(page, x)
        return
    else:
        once, ratio = _discounted(mdp, x.args[-1].children), _power(mdp, len(repeated))
        weight = tidy(_power(mdp, len(first)) * once)
        summed = geometric(equation(series(mdp, ratio), 1 / (1 - ratio)), ratio, ())
        unrolled = equation(x, tidy(head + times(weight, series(mdp, ratio))))
        reason: Words = ("each round is worth ", ratio, " times the last")
        page.state(Step(unrolled, "return", (summed.statement,), reason, substeps=(summed,)))
        page.state(geometric(equation(x, tidy(head + weight / (1 - ratio))), ratio, (unrolled,)))
    page.conclude(x)


def _power(mdp: MDP, k: int) -> Term:
    gamma = number(mdp, mdp.discount)
    return ONE if k == 0 or mdp.discount == 1 else gamma if k == 1 else gamma**k


def _discounted(mdp: MDP, rewards: Sequence[Term]) -> Term:
    return joined("+", (tidy(times(r, _power(mdp, k))) for k, r in enumerate(rewards) if r != ZERO))


def _partial_sums(page: Working, x: Quantity) -> None:
    """At γ = 1 the return is the limit of the partial sums, which one round of the rewards decides."""
    mdp, value, (first, repeated) = page.model, page.claims[x], sequence_of(page.model, x)
    page.heading = ("The limit of the partial sums",)
    if len(repeated) > 1:
        each_round = equation(joined("+", x.args[-1].children), number(mdp, total(repeated)))
        page.add(Step(each_round, "algebra", reason=("the total of one round",)))
    reason: Words = ("no more is added",)
    if value in (INFINITY, -INFINITY) or len(branches(value)) > 1:
        reason = ("each round adds ", number(mdp, total(repeated)))
    elif value == UNDEFINED:
        sums = dict.fromkeys(number(mdp, total([*first, *repeated[: k + 1]])) for k in range(len(repeated)))
        reason = ("they swing between ", *listed(list(sums)))
    page.state(Step(equation(x, value), "return", reason=reason))
