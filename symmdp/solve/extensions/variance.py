"""The variance of the return. It is a value too: of the squared TD errors, at discount γ² (Sobel, 1982).

Var(s) = Σ p·((r + γV(s′) − V(s))² + γ²Var(s′))
"""

from collections.abc import Callable, Collection, Hashable, Mapping

from symmdp.algebra import Exact, fixed_point, total
from symmdp.algebra.recurrence import Recurrence
from symmdp.model import MDP, Outcome, Policy
from symmdp.model.events import choice_in
from symmdp.progress import tracked
from symmdp.solve.algorithms.horizon import Induction
from symmdp.solve.extensions.events import ZERO
from symmdp.solve.values import chain_of

Moments = tuple[Exact, Exact]  # the mean and the variance


def _outcomes(mdp: MDP, policy: Policy, s: Hashable) -> list[Outcome]:
    taken = {} if s in mdp.terminal else choice_in(mdp, policy, s)
    return [Outcome(next, w * p, r) for a, w in taken.items() for next, p, r in mdp.outcomes[s][a]]


def _squared_error(mdp: MDP, ahead: list[Outcome], now: Exact, later: Callable[[Hashable], Exact]) -> Exact:
    return total(p * (r + mdp.discount * later(next) - now) ** 2 for next, p, r in ahead)


def unbounded(mdp: MDP, mark: str, states: Collection[Hashable]) -> dict[Hashable, Moments]:
    """The moments in states that lead only to one another and, at discount 1, surely end."""
    chain, policy = chain_of(mdp, mark), mdp.policy_named(mark)
    place = {chain.index[s]: k for k, s in enumerate(states)}
    P = [{place[j]: p for j, p in chain.P[i].items()} for i in place]
    means = fixed_point([chain.r[i] for i in place], mdp.discount, P)
    V = {s: means[k] for k, s in enumerate(states)}
    each = tracked(states, "Squaring the errors", len(states))
    errors = [_squared_error(mdp, _outcomes(mdp, policy, s), V[s], V.__getitem__) for s in each]
    variances = fixed_point(errors, mdp.discount**2, P)
    return {s: (V[s], variances[k]) for k, s in enumerate(states)}


def bounded(mdp: MDP, mark: str) -> Callable[[int, Hashable], Moments]:
    """The moments by the number of decisions left and the state."""
    policy = mdp.policy_named(mark)
    V = Induction(mdp, policy).V

    def rule(k: int, s: Hashable) -> Exact:
        if not k or s in mdp.terminal:
            return ZERO
        ahead = _outcomes(mdp, policy, s)
        later = total(p * variance(k - 1, next) for next, p, _ in ahead)
        return _squared_error(mdp, ahead, V(k, s), lambda next: V(k - 1, next)) + mdp.discount**2 * later

    variance = Recurrence(lambda s: [o.next for o in _outcomes(mdp, policy, s)] if s in policy else [], rule)
    return lambda k, s: (V(k, s), variance(k, s))


def mixed(start: Mapping[Hashable, Exact], moments: Mapping[Hashable, Moments]) -> Exact:
    """The variance from a random start: the mean of the variances, plus the variance of the means."""
    mean = total(p * moments[s][0] for s, p in start.items())
    return total(p * (moments[s][1] + (moments[s][0] - mean) ** 2) for s, p in start.items())
