"""Backward induction. With k decisions left,

    Q_k(s, a) = Σ p·(r + γV_{k−1}(s′))    and    V_k(s) = max_a Q_k(s, a)  or  Σ_a π(a|s)Q_k(s, a),

from V_0 = 0. A terminal state has its own value for every k.
"""

from collections.abc import Hashable

from symmdp.algebra import Rational, reachable, total
from symmdp.algebra.extremes import Value, minus, weighted
from symmdp.algebra.order import Ties
from symmdp.algebra.recurrence import Recurrence
from symmdp.errors import InputError
from symmdp.model import MDP, Policy
from symmdp.model.quantities import pair_of, resolve, state_of, steps_of
from symmdp.syntax.term import Quantity

ZERO, ONE = Rational(0), Rational(1)


class Induction:
    """The values of a policy, or with None the optimal ones. Visits to a `counted` state replace rewards."""

    def __init__(self, mdp: MDP, policy: Policy | None, counted: tuple[Hashable, ...] = ()) -> None:
        self.mdp, self.policy, self.counted = mdp, policy, counted
        self.V = Recurrence(self._successors, self._value)

    def Q(self, k: int, s: Hashable, a: Hashable) -> Value:
        if k == 0:
            return ZERO
        outcomes, gamma = self.mdp.outcomes[s][a], self.mdp.discount
        now = Rational(int(s in self.counted)) if self.counted else total(p * r for _, p, r in outcomes)
        return weighted([(ONE, now), *((gamma * p, self.V(k - 1, next)) for next, p, _ in outcomes)])

    def actions(self, s: Hashable) -> list[Hashable]:
        """Those that may be taken."""
        if self.policy is not None and s not in self.policy and s not in self.mdp.terminal:
            raise InputError(f"the policy has no action for state {self.mdp.label(s)}, which it can reach")
        return list(self.mdp.outcomes[s] if self.policy is None else self.policy.get(s, ()))

    def _successors(self, s: Hashable) -> list[Hashable]:
        return [outcome.next for a in self.actions(s) for outcome in self.mdp.outcomes[s][a]]

    def _value(self, k: int, s: Hashable) -> Value:
        if s in self.mdp.terminal:
            return Rational(int(s in self.counted)) if self.counted else self.mdp.terminal[s]
        if k == 0:
            return ZERO
        if self.policy is None:
            return self.mdp.order.best([self.Q(k, s, a) for a in self.actions(s)])
        return total(weight * self.Q(k, s, a) for a, weight in self.policy[s].items())


def induction_for(mdp: MDP, quantity: Quantity) -> Induction:
    """The induction that a quantity is read from, made once for each model."""
    mark = resolve(mdp, quantity).policy or "pi"
    counted = (state_of(mdp, quantity, -1),) if quantity.kind == "occupancy" else ()
    if (key := (Induction, mark, counted)) not in mdp.cache:
        mdp.cache[key] = Induction(mdp, None if mark == "*" else mdp.policy_named(mark), counted)
    return mdp.cache[key]


def value_of(mdp: MDP, quantity: Quantity) -> Value:
    """V, Q, A, J, δ or an occupancy, with a number of decisions left."""
    found, k = induction_for(mdp, quantity), steps_of(mdp, quantity) or 0
    match quantity.kind, len(quantity.args):
        case ("V", _) | ("occupancy", 2):
            return found.V(k, state_of(mdp, quantity))
        case "J" | "occupancy", _:
            return total(p * found.V(k, s) for s, p in (mdp.start or {}).items())
        case "Q", _:
            return found.Q(k, *pair_of(mdp, quantity))
    own = found.V(k, state_of(mdp, quantity))
    return minus(found.Q(k, *pair_of(mdp, quantity)) if quantity.args[1:] else own, own)


def ties(mdp: MDP, k: int, s: Hashable) -> Ties:
    """All the best actions with k decisions left, in each part of the range."""
    found = induction_for(mdp, Quantity("V", policy="*"))
    return mdp.order.ties(found.V(k, s), {a: found.Q(k, s, a) for a in mdp.outcomes[s]})


def states_with_values(mdp: MDP, policy: Policy, k: int) -> dict[Hashable, None]:
    """The states from which a partial policy has an action for each of k decisions."""
    sources: dict[Hashable, list[Hashable]] = {s: [] for s in mdp.states}
    for s, choice in policy.items():
        for outcome in (outcome for a in choice for outcome in mdp.outcomes[s][a]):
            sources[outcome.next].append(s)
    gaps = (s for s in mdp.states if s not in policy and s not in mdp.terminal)
    distance = reachable(gaps, sources.__getitem__)
    return dict.fromkeys(s for s in mdp.states if distance.get(s, k) >= k)
