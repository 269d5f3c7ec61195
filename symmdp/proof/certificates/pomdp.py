"""The best value from observations alone, confirmed in either of two ways.

The checker can work back through the beliefs that follow from the start. Or it can build α-vectors: each is
the value of a plan, and none that matters is lost, since a mixture of those kept covers each one dropped.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from symmdp.algebra import Exact, Rational, to_term, total, written
from symmdp.algebra.dominance import Pruning
from symmdp.algebra.extremes import Value, value_term
from symmdp.algebra.recurrence import Recurrence
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.events import history, sensor
from symmdp.model.quantities import names, resolve, steps_of
from symmdp.proof.certificates.events import following, probability
from symmdp.proof.certificates.rows import moves, weighted
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, apply, equation, joined, term

MAX_BELIEFS = 200_000
ZERO, ONE = Rational(0), Rational(1)
Weights = Mapping[Hashable, Exact]
Vector = tuple[Rational, ...]


def _act(mdp: MDP, b: Weights, a: Hashable) -> tuple[Exact, dict[Hashable, dict[Hashable, Exact]]]:
    """What an action earns at once, and the weights that go on with each observation.

    A terminal state's value v is carried on as (1 − γ)v + γv, and is paid in full once it is out of sight.
    """
    earned, ahead = ZERO, dict[Hashable, dict[Hashable, Exact]]()
    for s, w in b.items():
        require(s in mdp.terminal or a in moves(mdp)[s], f"{s} has no action {a}")
        earned += w * (1 - mdp.discount) * mdp.terminal[s] if s in mdp.terminal else 0
        for p, r, next in following(mdp, s, a):
            seen, weight = sensor(mdp).given(a, next), w * p
            earned += weight * (r if seen else r + mdp.discount * mdp.terminal[next])
            for o, q in seen.items():
                row = ahead.setdefault(o, {})
                row[next] = row.get(next, 0) + weight * q
    return earned, ahead


def _at_the_end(mdp: MDP, *weights: Weights) -> Exact:
    return total(w * mdp.terminal[s] for each in weights for s, w in each.items() if s in mdp.terminal)


def belief_after(mdp: MDP, quantity: Quantity) -> tuple[Weights, int]:
    """The belief after the history in J*_k(…), and k."""
    k, story = steps_of(mdp, quantity), history(mdp, quantity)
    if quantity.kind != "J" or resolve(mdp, quantity).policy != "*" or k is None:
        raise Refuted(f"{to_text(quantity)} is not a best value over a finite horizon")
    joint = {s: probability(story.ending_in(s), lambda *_: True) for s in mdp.states}
    require(mdp.domain.holds(evidence := total(joint.values()), ">"), "the history is impossible")
    return {s: w / evidence for s, w in joint.items() if w}, k


class _Tree:
    """Values are proportional to the weights, so weights that differ only in scale are worked once."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self.places: dict[frozenset, int] = {}
        self.beliefs: list[Weights] = []
        self.acted: dict[Hashable, list[tuple[Exact, list[tuple[Exact, int]]]]] = {}
        self.values = Recurrence(self._needs, self._value)

    def place(self, weights: Weights) -> tuple[Exact, int]:
        scale = total(weights.values())
        if not all(self.mdp.domain.holds(w / scale, ">=") for w in weights.values()):
            scale = ONE
        b = {s: w / scale for s, w in weights.items()}
        if (i := self.places.setdefault(frozenset(b.items()), len(self.beliefs))) == len(self.beliefs):
            self.beliefs.append(b)
        return scale, i

    def _needs(self, i: Hashable) -> list[int]:
        if len(self.beliefs) > MAX_BELIEFS:
            raise LimitError(f"the check is past the limit of {MAX_BELIEFS:,} beliefs")
        acts = (_act(self.mdp, self.beliefs[i], a) for a in self.mdp.all_actions)  # type: ignore[call-overload]
        self.acted[i] = [(earned, [*map(self.place, ahead.values())]) for earned, ahead in acts]
        return [j for _, ahead in self.acted[i] for _, j in ahead]

    def _value(self, k: int, i: Hashable) -> Value:
        """With k + 1 decisions left."""
        mdp = self.mdp
        if k:
            sums = [
                (earned, total(self.values(k - 1, j) * p for p, j in ahead))
                for earned, ahead in self.acted[i]
            ]
        else:
            acts = (_act(mdp, self.beliefs[i], a) for a in mdp.all_actions)  # type: ignore[call-overload]
            sums = [(earned, _at_the_end(mdp, *ahead.values())) for earned, ahead in acts]
        best = mdp.order.best(options := [later * mdp.discount + earned for earned, later in sums])
        require(mdp.order.is_best(best, options), "the best action was not found")
        return best


def check_by_beliefs(mdp: MDP, quantity: Quantity, claimed: Exact | Term) -> None:
    b, k = belief_after(mdp, quantity)
    tree = mdp.cache.get(_Tree) or mdp.cache.setdefault(_Tree, _Tree(mdp))
    own = tree.values(k - 1, tree.place(b)[1]) if k else _at_the_end(mdp, b)
    if claimed != own and all(claimed != value_term(own, decimals) for decimals in (False, True)):
        same = mdp.domain.implies(equation(written(claimed), value_term(own)))
        require(same, f"the value given for {to_text(quantity)} is wrong")


def check_by_vectors(mdp: MDP, quantity: Quantity, claimed: Exact, prunings: Sequence[Pruning]) -> None:
    b, k = belief_after(mdp, quantity)
    values = [
        total(b.get(s, 0) * x for s, x in zip(mdp.states, v, strict=True)) for v in vectors(mdp, k, prunings)
    ]
    require(claimed == mdp.order.best(values), f"the value given for {to_text(quantity)} is wrong")


def vectors(mdp: MDP, k: int, prunings: Sequence[Pruning]) -> list[Vector]:
    """The α-vectors with k decisions left, where each set of candidates is cut down by the next pruning."""
    remaining, sign = iter(prunings), -1 if mdp.minimise else 1
    stage: list[Vector] = [tuple(mdp.terminal.get(s, ZERO) for s in mdp.states)]
    acts = [[_act(mdp, {s: ONE}, a) for s in mdp.states] for a in mdp.all_actions]
    for _ in range(k):
        union = []
        for act in acts:
            sums: list[Vector] = [tuple(earned for earned, _ in act)]
            for o in (o for o in sensor(mdp).names if any(o in ahead for _, ahead in act)):
                rows = [
                    [(mdp.index[t], mdp.discount * p) for t, p in ahead.get(o, {}).items()]
                    for _, ahead in act
                ]
                parts = [tuple(total(p * alpha[j] for j, p in row) for row in rows) for alpha in stage]
                parts = _kept(parts, remaining, sign)
                candidates = [tuple(x + y for x, y in zip(u, v, strict=True)) for u in sums for v in parts]
                sums = _kept(candidates, remaining, sign)
            union += sums
        stage = _kept(union, remaining, sign)
    return stage


def _kept(candidates: list[Vector], prunings: Iterator[Pruning], sign: int) -> list[Vector]:
    kept, mixtures = next(prunings, ((), ()))
    places = set(kept)
    require(
        len(mixtures) == len(candidates) and places <= set(range(len(candidates))), "a pruning does not fit"
    )
    for candidate, mixture in zip(candidates, mixtures, strict=True):
        convex = total(w for _, w in mixture) == 1 and all(w > 0 and i in places for i, w in mixture)
        require(convex, "a vector is not covered by a mixture of those that are kept")
        cover: list[Rational] = [
            total(w * candidates[i][j] for i, w in mixture) for j in range(len(candidate))
        ]
        require(
            all(sign * (y - x) >= 0 for x, y in zip(candidate, cover, strict=True)),
            "a better plan was dropped",
        )
    return [candidates[i] for i in kept]


def best_action(mdp: MDP, quantity: Quantity) -> Term:
    """J*_k(…), from the best values after one more action and observation."""
    b, k = belief_after(mdp, quantity)
    if k == 0:
        return to_term(_at_the_end(mdp, b), mdp.decimals)

    def taking(a: Hashable) -> Term:
        earned, ahead = _act(mdp, b, a)
        if k == 1:
            return to_term(earned + mdp.discount * _at_the_end(mdp, *ahead.values()), mdp.decimals)
        chances = [(total(weights.values()), o) for o, weights in ahead.items()]
        later = (
            (
                p,
                replace(
                    quantity, args=(*quantity.args, apply("tuple", *names(mdp, a, o))), steps=term(k - 1)
                ),
            )
            for p, o in chances
        )
        return to_term(earned, mdp.decimals) + to_term(mdp.discount, mdp.decimals) * weighted(mdp, later)

    return joined("min" if mdp.minimise else "max", map(taking, mdp.all_actions))
