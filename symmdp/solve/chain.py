"""A policy turns an MDP into a Markov chain with rewards, whose values satisfy v = r + γPv."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import Any

from symmdp.algebra import Exact, Rational, reachable
from symmdp.errors import InputError
from symmdp.model import MDP, Policy


def backup(outcomes: Iterable[tuple[Hashable, Any, Any]], gamma: Any, V: Callable[[Hashable], Any]) -> Any:
    """The Bellman backup Σ p·(r + γV(s′)), for exact values and Terms alike."""
    return reduce(add, (p * (r + gamma * V(next)) for next, p, r in outcomes))


def expected_reward(mdp: MDP, s: Hashable, a: Hashable) -> Exact:
    return backup(mdp.outcomes[s][a], 0, lambda _: 0)


@dataclass(frozen=True)
class Chain:
    """A terminal state pays its own value and leads nowhere, so its row of P is empty."""

    states: Sequence[Hashable]
    P: Sequence[dict[int, Exact]]
    r: Sequence[Exact]

    @cached_property
    def index(self) -> dict[Hashable, int]:
        return {s: i for i, s in enumerate(self.states)}


def induced_chain(mdp: MDP, policy: Policy) -> Chain:
    """The chain on the states from which the policy never comes to a state that it leaves out."""
    states = list(mdp.states)
    if gaps := [s for s in states if s not in policy and s not in mdp.terminal]:
        sources: dict[Hashable, list[Hashable]] = {s: [] for s in states}
        for s in policy:
            for next in _successors(mdp, policy, s):
                sources[next].append(s)
        lost = reachable(gaps, sources.__getitem__)
        states = [s for s in states if s not in lost]
    index = {s: i for i, s in enumerate(states)}
    P: list[dict[int, Exact]] = [{} for _ in states]
    r = [mdp.terminal.get(s, Rational(0)) for s in states]
    for i, s in enumerate(states):
        for a, weight in policy.get(s, {}).items():
            for next, p, reward in mdp.outcomes[s][a] if weight else ():
                P[i][index[next]] = P[i].get(index[next], 0) + weight * p
                r[i] += weight * p * reward
    return Chain(states, P, r)


def _successors(mdp: MDP, policy: Policy, s: Hashable) -> list[Hashable]:
    return [o.next for a, weight in policy.get(s, {}).items() if weight for o in mdp.outcomes[s][a]]


def left_out(mdp: MDP, policy: Policy, s: Hashable) -> InputError:
    """Why a partial policy gives s no value."""
    reached = reachable([s], lambda state: _successors(mdp, policy, state))
    gap = next(state for state in reached if state not in policy and state not in mdp.terminal)
    route = "" if gap == s else f", which it can reach from {mdp.label(s)}"
    return InputError(f"the policy has no action for state {mdp.label(gap)}{route}")
