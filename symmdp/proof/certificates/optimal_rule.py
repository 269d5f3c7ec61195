"""The rule by which a derivation states optimal values and actions, given a certificate as its witness.

The witness holds the regions. Each is the parameter that it is a span of (or 0), its conditions, a policy
by the places of its actions, and at discount 1 the long runs of that policy and of its rivals.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any

from symmdp.algebra import (
    NOT_FINITE,
    Exact,
    Rational,
    Region,
    Vector,
    denominator,
    fixed_point,
    numerator,
    variables,
)
from symmdp.algebra.spans import spans
from symmdp.model import MDP
from symmdp.model.certificate import LongRun, Optimum
from symmdp.model.quantities import names, state_of
from symmdp.proof.certificates.model_rules import certificate, model_of, stated
from symmdp.proof.certificates.optimal import Optimality
from symmdp.proof.certificates.undiscounted import menus_of
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Term, apply, branches, is_a


def optimal(context: Context, step: Step) -> None:
    """The values and actions stated are read from policies that no action improves on."""
    mdp, claims = model_of(context), stated(context, step.statement)
    require(bool(claims), "the step states nothing")
    average = claims[0][0].kind == "gain"
    if (key := (Optimality, step.witness, average)) not in mdp.cache:
        with certificate(step) as data:
            mdp.cache[key] = Optimality(mdp, list(_regions(mdp, data)), average=average)
    for quantity, claimed in claims:
        mdp.cache[key].check(quantity, claimed)
        _require_no_cancelled_pole(claimed, context.region)


def _require_no_cancelled_pole(formula: Term, region: Region) -> None:
    """A formula is compared in lowest terms, and so p/p would pass for 1 where p is 0."""
    for value, condition in branches(formula):
        divisors: list[Exact] = []
        if value not in NOT_FINITE and not is_a(value, "set"):
            below = denominator(region.value(value, divisors) or Rational(1))
            for x in (x for x in divisors if variables(denominator(below / numerator(x)))):
                require(region.where(condition).holds(x, "!="), f"{to_text(value)} divides by 0")
        region = region.where(apply("not", condition))


def policy(context: Context, step: Step) -> None:
    """Each action stated is the one that a named policy always takes."""
    mdp = model_of(context)
    for quantity, action in stated(context, step.statement):
        require(
            (quantity.kind, len(quantity.args), quantity.steps) == ("pi", 1, None),
            f"{to_text(quantity)} is not an action",
        )
        taken = mdp.policy_named(quantity.policy or "pi").get(state_of(mdp, quantity), {})
        require(names(mdp, *taken) == (action,), f"{to_text(quantity)} is not {to_text(action)}")


def _regions(mdp: MDP, data: Sequence[Any]) -> Iterator[Optimum]:
    menus = menus_of(mdp, {})

    def decisions(places: Sequence[Any]) -> tuple[Hashable, ...]:
        return tuple(list(menu)[int(k)] for menu, k in zip(menus, places, strict=True))

    @cache
    def values(chosen: tuple[Hashable, ...]) -> Vector:
        rewards, rows = zip(*(menu[a] for menu, a in zip(menus, chosen, strict=True)), strict=True)
        return fixed_point(rewards, mdp.discount, rows)

    for parameter, conditions, places, runs in data:
        (where,) = (
            spans(Region(conditions), *variables(parameter)) if parameter else [mdp.domain.where(*conditions)]
        )
        if not runs:
            yield Optimum(where, decisions(places), values(decisions(places)))
        else:
            own, *rivals = [(decisions(each), LongRun(*run)) for each, run in runs]
            yield Optimum(where, decisions(places), own[1], rivals)
