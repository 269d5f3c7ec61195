"""Sums of rewards that are written with dots, such as R_{t+1} + γR_{t+2} + γ²R_{t+3} + …."""

from itertools import pairwise

from symmdp.algebra import Exact, evaluate, to_term
from symmdp.checking.dots import dots_apart, dots_summed
from symmdp.errors import InputError
from symmdp.proof.language import fresh
from symmdp.syntax.term import (
    DOTS,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Binder,
    Sym,
    Term,
    is_a,
    joined,
    substitute,
    subterms,
)


def summed(x: Term) -> Term:
    """x with a Σ for each series that is written with dots."""
    return dots_summed(_rewards_summed(x))


def _rewards_summed(x: Term) -> Term:
    x = x.map(_rewards_summed)
    args = [part for arg in x.args for part in dots_apart(arg)] if is_a(x, "+") else []
    if DOTS not in args:
        return x
    shown, after = args[: args.index(DOTS)], args[args.index(DOTS) + 1 :]
    start = next((i for i, y in enumerate(shown) if _reward(y)), len(shown))
    if len({_reward(y) for y in shown[start:]}) < 2:
        return x
    (weights, times), first = zip(*map(_parts, shown[start:]), strict=True), _reward(shown[start])
    ratios = {b / a for a, b in pairwise(weights) if a}
    if first is None or len(ratios) != 1 or any(b - a != 1 for a, b in pairwise(times)):
        raise InputError("the rewards before the dots show no clear pattern; use Σ")
    j, endless = fresh(Sym("j"), [x]), not after or DOTS in after
    body = to_term(weights[0]) * to_term(ratios.pop()) ** j * Apply(first.op, (first.args[0] + j,))
    last = INFINITY if endless else to_term(_parts(after[0], weighed=False)[1] - times[0] - 1)
    return joined("+", [*shown[:start], Binder("sum", j, (ZERO, last), body), *([] if endless else after)])


def _reward(x: Term) -> Apply | None:
    found = [y for y in subterms(x) if is_a(y, "R_", "r_")]
    return found[0] if len(found) == 1 else None


def _parts(x: Term, weighed: bool = True) -> tuple[Exact, Exact]:
    """The weight and the time of one reward."""
    if (reward := _reward(x)) is None:
        raise InputError("each term beside the dots needs one reward; use Σ")
    return evaluate(substitute(x, {reward: ONE}) if weighed else ONE), evaluate(reward.args[0])
