"""The certificate that observations are a Markov state, and that a reduced model is their law.

The weights that histories leave on the hidden states are spanned by a few of them. If each of those predicts
what the reduced model does, then so does every history, because predictions are linear in the weights.
"""

from collections.abc import Hashable, Mapping

from symmdp.algebra import Exact, Rational, total
from symmdp.algebra.subspace import Subspace
from symmdp.model import MDP
from symmdp.model.events import appearances
from symmdp.proof.certificates.rows import moves
from symmdp.proof.verdict import require


def check_reduction(mdp: MDP, reduced: MDP) -> None:
    require(reduced.discount == mdp.discount, "the discount differs")
    starts = [mdp.start] if mdp.start else [{s: Rational(1)} for s in mdp.states]
    waiting = [part for start in starts for part in _by_observation(mdp, start).items()]
    first = {o: total(weights.values()) for o, weights in waiting} if mdp.start else None
    require(reduced.start == first, "the start differs")
    spans: dict[Hashable, Subspace] = {}
    for o, weights in waiting:
        require(o in reduced.index, f"the reduced model has no state {o}")
        for s in weights:
            alike = set(moves(mdp)[s]) == set(moves(reduced)[o]) and mdp.terminal.get(
                s
            ) == reduced.terminal.get(o)
            require(alike, f"{s} and {o} differ in their actions or their terminal value")
        for a in moves(reduced)[o] if spans.setdefault(o, Subspace()).add(weights) else ():
            gaps: dict[tuple[Exact, Hashable], Exact] = {}
            for p, r, seen in moves(reduced)[o][a]:
                gaps[r, seen] = gaps.get((r, seen), 0) + p * total(weights.values())
            for r, arrived in _by_reward(mdp, weights, a).items():
                for seen, after in _by_observation(mdp, arrived).items():
                    gaps[r, seen] = gaps.get((r, seen), 0) - total(after.values())
                    waiting.append((seen, after))
            require(not any(gaps.values()), f"a history that ends in {o} predicts otherwise under {a}")


def _by_reward(
    mdp: MDP, weights: Mapping[Hashable, Exact], a: Hashable
) -> dict[Exact, dict[Hashable, Exact]]:
    found: dict[Exact, dict[Hashable, Exact]] = {}
    for s, w in weights.items():
        for p, r, after in moves(mdp)[s][a]:
            found[r][after] = found.setdefault(r, {}).get(after, 0) + w * p
    return found


def _by_observation(mdp: MDP, weights: Mapping[Hashable, Exact]) -> dict[Hashable, dict[Hashable, Exact]]:
    found: dict[Hashable, dict[Hashable, Exact]] = {}
    for s, w in weights.items():
        for o, p in appearances(mdp, s).items():
            found.setdefault(o, {})[s] = w * p
    return found
