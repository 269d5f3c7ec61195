"""The values of a policy.

Below γ = 1 they are the one solution of v = r + γPv. At γ = 1 a value is the limit of the expected partial
sums, which the long run decides: infinite if the gain is not 0, undefined if a wave lasts, else the bias.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import lcm

from symmdp.algebra import Exact, Piece, Rational, Region, Vector, fixed_point, relation, substitute, total
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.solve.chain import Chain, expected_reward
from symmdp.solve.longrun import long_runs
from symmdp.syntax.term import INFINITY, UNDEFINED, joined

Weights = Mapping[Hashable, Exact]


@dataclass(frozen=True)
class Values:
    chain: Chain
    solution: Vector | list[LongRun]  # the second at discount 1

    def expectation(self, weights: Weights, reward: Exact = Rational(0)) -> list[Piece]:
        """reward + Σ weight·V(state), by cases."""
        terms = [(self.chain.index[s], w) for s, w in weights.items()]
        if isinstance(v := self.solution, Vector):
            return [Piece(reward + total(w * v.numerators[i] for i, w in terms) / v.denominator)]
        return [piece for run in v for piece in _limit(run, terms, reward)]


def evaluate_chain(chain: Chain, gamma: Exact, region: Region) -> Values:
    return Values(chain, long_runs(chain, region) if gamma == 1 else fixed_point(chain.r, gamma, chain.P))


def counting_visits(chain: Chain, state: Hashable) -> Chain:
    """The chain that pays 1 in this state alone. Its values are a column of the occupancy matrix."""
    return replace(chain, r=[Rational(int(s == state)) for s in chain.states])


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


def _limit(run: LongRun, terms: list[tuple[int, Exact]], reward: Exact) -> list[Piece]:
    point = {x.names[0]: value for x, value in run.substitution}
    terms = [(i, substitute(w, point)) for i, w in terms]
    gain = total(w * run.gain[i] for i, w in terms)
    level, pieces = tuple(run.conditions), []
    if isinstance(gain, Rational) and gain:
        return [Piece(INFINITY if gain > 0 else -INFINITY, level)]
    if gain:
        pieces = [Piece(end, (*level, relation(gain, op))) for end, op in ((INFINITY, ">"), (-INFINITY, "<"))]
        level += (relation(gain, "="),)
    if offsets := [x for x in swings(run, terms) if x]:
        pieces.append(
            Piece(UNDEFINED, (*level, joined("or", dict.fromkeys(relation(x, "!=") for x in offsets))))
        )
        level += tuple(relation(x, "=") for x in offsets)
    return [*pieces, Piece(substitute(reward, point) + total(w * run.bias[i] for i, w in terms), level)]
