"""The return G = Σ γᵏrₖ of a sequence of rewards, and the bounds that a model puts on any return.

No return of T steps exceeds r_max·(1 + γ + … + γ^(T−1)). Where episodes end, the rewards include 0, and the
best terminal value v may come at once or after the last step.
"""

from collections.abc import Sequence
from typing import NamedTuple

from symmdp.algebra import (
    Exact,
    Rational,
    Region,
    by_cases,
    power,
    relation,
    total,
    variables,
)
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.solve.chain import Chain
from symmdp.solve.values import evaluate_chain
from symmdp.syntax.term import Term, joined

MAX_BOUND_CASES = 32  # of which rewards can occur

Chances = dict[Exact, Exact]  # from a value to something that is positive just where the value can occur


def discounted_sum(rewards: Sequence[Exact], gamma: Exact) -> Exact:
    return total(r * power(gamma, k) for k, r in enumerate(rewards))


def sequence_return(mdp: MDP, first: Sequence[Exact], repeated: Sequence[Exact]) -> Exact | Term:
    """The return of some rewards and then others for ever. At γ = 1 those are a ring of states."""
    gamma, m, n = mdp.discount, len(first), len(repeated)
    if not repeated:
        return discounted_sum(first, gamma)
    if gamma != 1:
        return discounted_sum(first, gamma) + gamma**m * discounted_sum(repeated, gamma) / (1 - gamma**n)
    ring = Chain(range(n), [{(k + 1) % n: Rational(1)} for k in range(n)], repeated)
    return by_cases(
        evaluate_chain(ring, gamma, mdp.domain).expectation({0: Rational(1)}, total(first)), mdp.domain
    )


def possible(mdp: MDP) -> tuple[Chances, Chances]:
    """The rewards and the terminal values that can occur. An episode that has ended pays 0."""
    rewards: Chances = {}
    values: Chances = {}
    outcomes = [o for actions in mdp.outcomes.values() for each in actions.values() for o in each]
    for s, p in [*((next, p) for next, p, _ in outcomes), *(mdp.start or {}).items()]:
        if s in mdp.terminal:
            _count(values, mdp.terminal[s], p)
            _count(rewards, Rational(0), p)
    for _, p, r in outcomes:
        _count(rewards, r, p)
    return rewards, values | {Rational(0): Rational(1)}


def _count(chances: Chances, value: Exact, p: Exact) -> None:
    so_far = chances.get(value, Rational(0))
    chances[value] = so_far + p if variables(p) and (variables(so_far) or not so_far) else Rational(1)


class Extremes(NamedTuple):
    """Where the extreme reward and terminal value lie, in a case that counts when no earlier one does."""

    rewards: list[Exact]
    values: list[Exact]
    condition: Term
    region: Region


def extremes(mdp: MDP, op: str) -> list[Extremes]:
    """The candidates for the "max" or "min", by cases where a probability of 0 would change them."""
    sign, kinds = 1 if op == "max" else -1, possible(mdp)
    found: list[Extremes] = []

    def split(part: Region, taken: tuple[Term, ...]) -> None:
        (rewards, doubts), (values, more) = (_candidates(chances, sign, part) for chances in kinds)
        if not (doubts := doubts or more):
            found.append(Extremes(rewards, values, joined("and", taken), part))
            return
        if len(found) + len(taken) >= MAX_BOUND_CASES:
            raise LimitError(
                f"the bound is past the limit of {MAX_BOUND_CASES} cases; fix {variables(doubts[0])[0]}"
            )
        split(part.where(occurs := relation(doubts[0], ">")), (*taken, occurs))
        split(part.where(relation(doubts[0], "=")), taken)

    split(mdp.domain, ())
    return found


def _candidates(chances: Chances, sign: int, region: Region) -> tuple[list[Exact], list[Exact]]:
    """The sure values that no other outdoes, and the chances of doubtful ones that might outdo them."""

    def outdone(x: Exact, others: list[Exact]) -> bool:
        return any(region.holds(sign * (y - x), ">=") for y in others)

    ranked = sorted(chances, key=lambda x: (True, 0) if variables(x) else (False, -sign * x))
    kept: list[Exact] = []
    for x in ranked:
        if not outdone(x, kept) and region.holds(chances[x], ">"):
            kept = [*(y for y in kept if not outdone(y, [x])), x]
    return kept, [chances[x] for x in ranked if not outdone(x, kept) and not region.holds(chances[x], "=")]
