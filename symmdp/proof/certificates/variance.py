"""The certificate for the variance of the return, by way of the second moment M = E[G²].

    M(s) = Σ p·(r² + 2γrV(s′) + γ²M(s′))

Like the Bellman equation, this has one solution below discount 1, and at 1 where episodes surely end.
"""

from collections.abc import Callable, Hashable, Mapping

from symmdp.algebra import Exact, Rational, total
from symmdp.algebra.recurrence import Recurrence
from symmdp.model import MDP
from symmdp.model.events import choice_in, start_of
from symmdp.model.quantities import named_policy, state_of, steps_of
from symmdp.progress import tracked
from symmdp.proof.certificates.horizon import Sums
from symmdp.proof.certificates.longrun import surely_finite
from symmdp.proof.certificates.rows import Move, chain_for, moves
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity

ByState = Callable[[Hashable], Exact]


def ending(mdp: MDP, mark: str) -> list[Hashable]:
    """The states from which the episode is sure to end, throughout the range."""
    if (ending, mark) not in mdp.cache:
        chain = chain_for(mdp, Quantity("duration", policy=mark))
        mdp.cache[ending, mark] = [chain.states[i] for i in sorted(surely_finite(chain, mdp.domain))]
    return mdp.cache[ending, mark]


def _ahead(mdp: MDP, mark: str, s: Hashable) -> list[Move]:
    taken = {} if s in mdp.terminal else choice_in(mdp, mdp.policy_named(mark), s)
    return [Move(w * p, r, next) for a, w in taken.items() for p, r, next in moves(mdp)[s][a]]


def _second_moment(mdp: MDP, ahead: list[Move], V: ByState, M: ByState) -> Exact:
    gamma = mdp.discount
    return total(p * (r**2 + 2 * gamma * r * V(next) + gamma**2 * M(next)) for p, r, next in ahead)


def check_moments(mdp: MDP, mark: str, moments: Mapping[Hashable, tuple[Exact, Exact]]) -> None:
    """Confirm the mean and the variance in some states, over an unbounded horizon."""
    require(mdp.discount != 1 or set(moments) <= set(ending(mdp, mark)) or None, "an episode never ends")
    V, M = {s: v for s, (v, _) in moments.items()}, {s: x + v**2 for s, (v, x) in moments.items()}
    for s in tracked(moments, "Checking", len(moments)):
        ahead, own = _ahead(mdp, mark, s), mdp.terminal.get(s, 0)
        require(all(next in moments for _, _, next in ahead), "the certificate leaves out a state")
        require(
            V[s] == own + total(p * (r + mdp.discount * V[next]) for p, r, next in ahead), f"V({s}) is wrong"
        )
        second = own**2 + _second_moment(mdp, ahead, V.__getitem__, M.__getitem__)
        require(M[s] == second, f"the variance in {s} is wrong")


def check_variance(
    mdp: MDP, quantity: Quantity, claimed: Exact, moments: Mapping[Hashable, tuple[Exact, Exact]]
) -> None:
    """Confirm Var or Var(s). Over an unbounded horizon it is read from `moments`, which have been checked."""
    start = {state_of(mdp, quantity): Rational(1)} if quantity.args else start_of(mdp, quantity)
    if (k := steps_of(mdp, quantity)) is None:
        raw = {s: (moments[s][0], moments[s][1] + moments[s][0] ** 2) for s in start}
    else:
        V, M = _over_a_horizon(mdp, named_policy(mdp, quantity))
        raw = {s: (V(k, s), M(k, s)) for s in start}
    mean, second = (total(p * raw[s][i] for s, p in start.items()) for i in (0, 1))
    require(claimed == second - mean**2, f"the value given for {to_text(quantity)} is wrong")


def _over_a_horizon(mdp: MDP, mark: str) -> tuple[Recurrence, Recurrence]:
    V = Sums(mdp, mark).of_state

    def rule(k: int, s: Hashable) -> Exact:
        if not k or s in mdp.terminal:
            return mdp.terminal.get(s, Rational(0)) ** 2
        return _second_moment(mdp, _ahead(mdp, mark, s), lambda t: V(k - 1, t), lambda t: M(k - 1, t))

    return V, (M := Recurrence(V.needs, rule))
