"""The values of a policy.

Below γ = 1 they are the one solution of v = r + γPv. At γ = 1 a value is the limit of the expected partial
sums, which the long run decides: infinite if the gain is not 0, undefined if a wave lasts, else the bias.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import lcm

from symmdp.algebra import (
    Exact,
    Piece,
    Rational,
    Region,
    Vector,
    fixed_point,
    substitute,
    subtract,
    total,
)
from symmdp.algebra.conditions import essential, inequality
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.model.quantities import pair_of, resolve, state_of
from symmdp.solve.chain import Chain, expected_reward, induced_chain, left_out
from symmdp.solve.longrun import ONE, ZERO, long_runs
from symmdp.syntax.term import INFINITY, UNDEFINED, Quantity, Term, joined

Weights = Mapping[Hashable, Exact]


@dataclass(frozen=True, eq=False)
class Values:
    chain: Chain
    solution: Vector | list[LongRun]  # the second at discount 1
    region: Region

    def expectation(self, weights: Weights, reward: Exact = ZERO) -> list[Piece]:
        """reward + Σ weight·V(state), by cases."""
        terms = [(self.chain.index[s], w) for s, w in weights.items()]
        if isinstance(v := self.solution, Vector):
            return [Piece(reward + total(w * v.numerators[i] for i, w in terms) / v.denominator)]
        return [piece for run in v for piece in _limit(run, terms, reward, self.region)]


def evaluate_chain(chain: Chain, gamma: Exact, region: Region) -> Values:
    solution = long_runs(chain, region) if gamma == 1 else fixed_point(chain.r, gamma, chain.P)
    return Values(chain, solution, region)


def chain_of(mdp: MDP, policy: str) -> Chain:
    """The chain of a named policy, built once for each model."""
    if (Chain, policy) not in mdp.cache:
        mdp.cache[Chain, policy] = induced_chain(mdp, mdp.policy_named(policy))
    return mdp.cache[Chain, policy]


def values_of(mdp: MDP, quantity: Quantity) -> Values:
    """The values that a quantity is read from. For an occupancy, the reward is 1 in the state counted."""
    policy = resolve(mdp, quantity).policy or "pi"
    counted = [state_of(mdp, quantity, -1)] if quantity.kind == "occupancy" else []
    if (key := (Values, policy, *counted)) not in mdp.cache:
        chain = chain_of(mdp, policy)
        if counted:
            chain = replace(chain, r=[Rational(int(s in counted)) for s in chain.states])
        mdp.cache[key] = evaluate_chain(chain, mdp.discount, mdp.domain)
    return mdp.cache[key]


def pieces(mdp: MDP, quantity: Quantity) -> list[Piece]:
    """V, Q, A, J, δ or an occupancy under a policy, by cases."""
    values = values_of(mdp, quantity)

    def expectation(weights: Weights, reward: Exact = ZERO) -> list[Piece]:
        for s in weights:
            if s not in values.chain.index:
                raise left_out(mdp, mdp.policy_named(resolve(mdp, quantity).policy or "pi"), s)
        return values.expectation(weights, reward)

    def V() -> list[Piece]:
        return expectation({state_of(mdp, quantity): ONE})

    match quantity.kind, len(quantity.args):
        case ("V", _) | ("occupancy", 2):
            return V()
        case "J" | "occupancy", _:
            return expectation({s: p for s, p in (mdp.start or {}).items() if p})
        case "delta", 1:
            return subtract(V(), V())
    Q = expectation(*lookahead(mdp, *pair_of(mdp, quantity)))
    return Q if quantity.kind == "Q" else subtract(Q, V())


def lookahead(mdp: MDP, s: Hashable, a: Hashable) -> tuple[Weights, Exact]:
    """Q(s, a) as weights on the next states' values, and a reward."""
    weights: dict[Hashable, Exact] = {}
    for next, p, _ in mdp.outcomes[s][a]:
        weights[next] = weights.get(next, 0) + mdp.discount * p
    return weights, expected_reward(mdp, s, a)


def swings(run: LongRun, terms: Sequence[tuple[int, Exact]]) -> list[Exact]:
    """How far below the bias the partial sums lie in the end, at enough steps to show any oscillation."""
    periods = [len(wave) for wave in run.waves]
    steps = range(min(lcm(*periods), sum(periods)))
    return [total(w * wave[k % len(wave)][i] for wave in run.waves for i, w in terms) for k in steps]


def _limit(run: LongRun, terms: list[tuple[int, Exact]], reward: Exact, region: Region) -> list[Piece]:
    def sign(x: Exact, op: str) -> Term:
        return inequality(essential(x, region.where(*run.conditions)), op)

    point = run.point
    terms = [(i, substitute(w, point)) for i, w in terms]
    gain = total(w * run.gain[i] for i, w in terms)
    level, pieces = tuple(run.conditions), []
    if isinstance(gain, Rational) and gain:
        return [Piece(INFINITY if gain > 0 else -INFINITY, level)]
    if gain:
        pieces = [Piece(end, (*level, sign(gain, op))) for end, op in ((INFINITY, ">"), (-INFINITY, "<"))]
        level += (sign(gain, "="),)
    if offsets := [x for x in swings(run, terms) if x]:
        pieces.append(Piece(UNDEFINED, (*level, joined("or", dict.fromkeys(sign(x, "!=") for x in offsets)))))
        level += tuple(sign(x, "=") for x in offsets)
    return [*pieces, Piece(substitute(reward, point) + total(w * run.bias[i] for i, w in terms), level)]
