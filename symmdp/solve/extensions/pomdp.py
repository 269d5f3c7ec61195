"""The best that can be done from observations alone, with k decisions left.

A belief b is a state of an ordinary MDP, so J_k(b) = max_a [b·r_a + γ Σ_o Pr(o)·J_{k−1}(b after a and o)].
Each plan's value is linear in b. So J_k(b) = max α·b over a finite set of α-vectors, which is built from the
set for k − 1 as r_a + γ Σ_o M_ao α_o, and pruned after each observation is added (incremental pruning).
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from operator import add
from typing import NamedTuple

from symmdp.algebra import Exact, total, variables
from symmdp.algebra.dominance import Pruning, prune
from symmdp.algebra.extremes import Value
from symmdp.algebra.recurrence import Recurrence
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.events import sensor
from symmdp.progress import tracked
from symmdp.solve.extensions.events import ONE, ZERO, Weights, gathered, outcomes

MAX_BELIEFS = 20_000  # that one answer may meet; a symbolic one counts as ten
MAX_OPERATIONS = 20_000_000  # in building and pruning α-vectors, over all the stages

Vector = tuple[Exact, ...]


class Effect(NamedTuple):
    """What an action does. A terminal state stays and pays 1 − γ times its value, which keeps that value."""

    reward: Weights
    arrivals: dict[Hashable, dict[Hashable, Weights]]  # Pr(next, o | s), by o, by s and by next


def effects(mdp: MDP) -> dict[Hashable, Effect]:
    if Effect not in mdp.cache:
        for s in mdp.states:
            if s not in mdp.terminal and (
                lacking := [a for a in mdp.all_actions if a not in mdp.outcomes[s]]
            ):
                raise InputError(
                    f"the state {mdp.label(s)} has no action {mdp.label(lacking[0])}; "
                    "an agent that cannot see the state needs the same actions in all of them"
                )
        mdp.cache[Effect] = {a: _effect(mdp, a) for a in mdp.all_actions}
    return mdp.cache[Effect]


def _effect(mdp: MDP, a: Hashable) -> Effect:
    reward = {s: (1 - mdp.discount) * mdp.terminal.get(s, ZERO) for s in mdp.states}
    arrivals: dict = {o: {} for o in sensor(mdp).names}
    for s in mdp.states:
        for next, p, r in outcomes(mdp, s, a):
            seen = sensor(mdp).given(a, next)
            reward[s] += p * (r if seen else r + mdp.discount * mdp.terminal[next])
            for o, q in seen.items():
                row = arrivals[o].setdefault(s, {})
                row[next] = row.get(next, 0) + p * q
    return Effect(reward, {o: rows for o, rows in arrivals.items() if rows})


class Beliefs:
    """The beliefs that have been met, by number, and the best value in each."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp, self.effects = mdp, effects(mdp)
        self.weights: list[Weights] = []
        self.numbers: dict[tuple, int] = {}
        self.branches: dict[int, dict[Hashable, list[tuple[Hashable, Exact, int]]]] = {}
        self.later = Recurrence(self._expand, self._best)  # its count leaves out the first decision
        self.room = MAX_BELIEFS

    def value(self, k: int, weights: Weights) -> Value:
        self.room = MAX_BELIEFS
        mass, i = self.number(weights)
        return self.later(k - 1, i) * mass if k else _dot(weights, self.mdp.terminal)

    def number(self, weights: Weights) -> tuple[Exact, int]:
        """The weights as a multiple of a numbered belief. They are not scaled if that could divide by 0."""
        mass = total(weights.values())
        scaled = {s: w / mass for s, w in weights.items()}
        symbolic = variables(*scaled.values())
        if symbolic and not all(self.mdp.domain.holds(x, ">=") for x in scaled.values()):
            mass, scaled = ONE, dict(weights)
        key = tuple(sorted((self.mdp.index[s], x) for s, x in scaled.items()))
        if (i := self.numbers.setdefault(key, len(self.weights))) == len(self.weights):
            self.weights.append(scaled)
            self.room -= 10 if self.mdp.parameters else 1
            if self.room < 0:
                del self.numbers[key], self.weights[-1]
                advice = "ask for fewer decisions" + ", or fix the parameters" * bool(self.mdp.parameters)
                raise LimitError(f"this is past the limit of {MAX_BELIEFS:,} beliefs; {advice}")
        return mass, i

    def _expand(self, i: Hashable) -> list[int]:
        assert isinstance(i, int)
        self.branches[i] = {a: list(self._after(self.weights[i], e)) for a, e in self.effects.items()}
        return [j for branches in self.branches[i].values() for _, _, j in branches]

    def _after(self, b: Weights, effect: Effect) -> Iterator[tuple[Hashable, Exact, int]]:
        for o, rows in effect.arrivals.items():
            if joint := gathered((t, w * p) for s, w in b.items() for t, p in rows.get(s, {}).items()):
                yield o, *self.number(joint)

    def _best(self, later: int, i: Hashable) -> Value:
        assert isinstance(i, int)
        b, values = self.weights[i], []
        for a, effect in self.effects.items():
            if later:
                ahead = total(self.later(later - 1, j) * p for _, p, j in self.branches[i][a])
            else:
                ahead = total(
                    _dot(_ending(self.mdp, rows), b) for rows in effect.arrivals.values() if self.mdp.terminal
                )
            values.append(ahead * self.mdp.discount + _dot(b, effect.reward))
        return self.mdp.order.best(values)


def _ending(mdp: MDP, rows: dict[Hashable, Weights]) -> Weights:
    return {s: _dot(row, mdp.terminal) for s, row in rows.items()}


def _dot(weights: Weights, values: Weights) -> Exact:
    return total(w * values[s] for s, w in weights.items() if s in values)


def beliefs_of(mdp: MDP) -> Beliefs:
    return mdp.cache.get(Beliefs) or mdp.cache.setdefault(Beliefs, Beliefs(mdp))


class Plan(NamedTuple):
    """An action and, for each observation, the place of the plan to go on with."""

    vector: Vector
    action: Hashable = None
    then: tuple[tuple[Hashable, int], ...] = ()


class Planner:
    """The plans that are needed at each stage, with every pruning that was done, in order."""

    def __init__(self, mdp: MDP, k: int) -> None:
        self.mdp, self.room = mdp, MAX_OPERATIONS
        self.prunings: list[Pruning] = []
        self.stages = [[Plan(tuple(mdp.terminal.get(s, ZERO) for s in mdp.states))]]
        for _ in tracked(range(k), "α-vectors", k):
            self.stages.append(
                self._pruned([plan for a in mdp.all_actions for plan in self._starting_with(a)])
            )

    def _starting_with(self, a: Hashable) -> list[Plan]:
        mdp, effect = self.mdp, effects(self.mdp)[a]
        later = [dict(zip(mdp.states, plan.vector, strict=True)) for plan in self.stages[-1]]
        plans = [Plan(tuple(effect.reward[s] for s in mdp.states), a)]
        for o, rows in effect.arrivals.items():
            vectors = (
                tuple(mdp.discount * _dot(rows.get(s, {}), alpha) for s in mdp.states) for alpha in later
            )
            parts = self._pruned([Plan(vector, a, ((o, j),)) for j, vector in enumerate(vectors)])
            self._spend(len(plans) * len(parts) * len(mdp.states) ** 2 * 5)
            plans = self._pruned(
                [
                    Plan(tuple(map(add, x.vector, y.vector)), a, x.then + y.then)
                    for x, y in product(plans, parts)
                ]
            )
        return plans

    def _spend(self, operations: int) -> None:
        self.room -= operations
        if self.room < 0:
            raise LimitError(
                f"the α-vectors are past the limit of {MAX_OPERATIONS:,} operations with {len(self.stages)} "
                "decisions left; ask for fewer decisions"
            )

    def _pruned(self, plans: Sequence[Plan]) -> list[Plan]:
        vectors = [tuple(-x for x in plan.vector) if self.mdp.minimise else plan.vector for plan in plans]
        self.prunings.append(prune(vectors, self._spend))
        return [plans[i] for i in self.prunings[-1].kept]
