"""Values over a finite horizon. They are finite sums, so the checker works them out from its own rows."""

from collections.abc import Hashable, Mapping, Sequence

from symmdp.algebra import Exact, Rational, Real, total, written
from symmdp.algebra.extremes import Value, minus, value_term, weighted
from symmdp.algebra.order import Ties
from symmdp.algebra.piecewise import is_formula
from symmdp.algebra.recurrence import Recurrence
from symmdp.algebra.stretches import switches
from symmdp.algebra.textbook import rounded
from symmdp.model import MDP
from symmdp.model.quantities import action_set, is_best_in_the_dark, pair_of, resolve, state_of, steps_of
from symmdp.proof.certificates.rows import moves
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, equation

ZERO = Rational(0)


class Sums:
    """The expected sums under the policy with this mark: of the rewards, or of the visits to a state."""

    def __init__(self, mdp: MDP, mark: str, *counted: Hashable) -> None:
        self.mdp, self.counted, self.moves = mdp, counted, moves(mdp)
        self.choices: Mapping = self.moves if mark == "*" else mdp.policy_named(mark)
        self.order = mdp.order if mark == "*" else None
        self.of_state = Recurrence(self._needs, self._sum)

    def of_action(self, k: int, s: Hashable, a: Hashable) -> Value:
        if k == 0:
            return ZERO
        taken = self.moves[s][a]
        now = Rational(int(s in self.counted)) if self.counted else total(p * r for p, r, _ in taken)
        later = [(self.mdp.discount * p, self.of_state(k - 1, next)) for p, _, next in taken]
        return weighted([(Rational(1), now), *later])

    def _needs(self, s: Hashable) -> list[Hashable]:
        return [move.next for a in self.choices.get(s, ()) for move in self.moves[s][a]]

    def _sum(self, k: int, s: Hashable) -> Value:
        if s in self.mdp.terminal:
            return Rational(int(s in self.counted)) if self.counted else self.mdp.terminal[s]
        if k == 0:
            return ZERO
        require(s in self.choices, f"the policy has no action for {s}")
        sums = {a: self.of_action(k, s, a) for a in self.choices[s]}
        if self.order is None:
            return total(self.choices[s][a] * x for a, x in sums.items())
        best = self.order.best(options := list(sums.values()))
        require(self.order.is_best(best, options), f"the best action in {s} was not found")
        return best


def sums_for(mdp: MDP, quantity: Quantity) -> tuple[Sums, int]:
    """The sums that a quantity is read from, and its number of decisions."""
    mark, k = resolve(mdp, quantity).policy, steps_of(mdp, quantity)
    if mark is None or k is None or (mark, quantity.kind) == ("*", "occupancy"):
        raise Refuted(f"{to_text(quantity)} is not a value over a finite horizon")
    counted = [state_of(mdp, quantity, -1)] if quantity.kind == "occupancy" else []
    if (key := (Sums, mark, *counted)) not in mdp.cache:
        mdp.cache[key] = Sums(mdp, mark, *counted)
    return mdp.cache[key], k


def check_horizon(mdp: MDP, quantity: Quantity, claimed: Exact | Term) -> None:
    """Confirm a formula for V, Q, A, J, δ, an occupancy or π*(s), with a number of decisions left."""
    if quantity.kind == "pi":
        sets = [(where, action_set(mdp, tied)) for where, tied in _ties(mdp, quantity)]
        require(is_formula(claimed, sets, mdp.domain), f"the actions given for {to_text(quantity)} are wrong")
        return
    own = _read(mdp, quantity)
    if claimed != own and all(claimed != value_term(own, decimals) for decimals in (False, True)):
        same = mdp.domain.implies(equation(written(claimed), value_term(own)))
        require(same, f"the value given for {to_text(quantity)} is wrong")


def check_choice(mdp: MDP, sets: Mapping[Quantity, Term], breakpoints: Sequence[Real]) -> None:
    """Confirm the optimal actions of some states and, with one parameter, the points where they change."""
    for quantity, claimed in sets.items():
        check_horizon(mdp, quantity, claimed)
    if mdp.order.line:
        own = {x for quantity in sets for x in switches(_ties(mdp, quantity))}
        require(sorted(own) == list(breakpoints), "the breakpoints are wrong")


def _ties(mdp: MDP, quantity: Quantity) -> Ties:
    sums, k = sums_for(mdp, quantity)
    require(
        bool(sums.order and k) and len(quantity.args) == 1, f"{to_text(quantity)} is not an optimal choice"
    )
    s = state_of(mdp, quantity)
    return mdp.order.ties(sums.of_state(k, s), {a: sums.of_action(k, s, a) for a in sums.moves[s]})


def check_rounded(mdp: MDP, quantity: Quantity, claimed: Term) -> None:
    """Confirm that a value is given to the nearest of the decimals shown."""
    own = _read(mdp, quantity)
    require(isinstance(own, Rational) and claimed == rounded(own), f"{to_text(quantity)} is wrongly rounded")


def _read(mdp: MDP, quantity: Quantity) -> Value:
    sums, k = sums_for(mdp, quantity)
    match quantity.kind, len(quantity.args):
        case ("V", 1) | ("occupancy", 2):
            return sums.of_state(k, state_of(mdp, quantity))
        case ("J", 0) | ("occupancy", 1) if mdp.start is not None and not is_best_in_the_dark(mdp, quantity):
            return total(p * sums.of_state(k, s) for s, p in mdp.start.items())
        case "Q", 2:
            return sums.of_action(k, *pair_of(mdp, quantity))
        case "A" | "delta", 2:
            s, a = pair_of(mdp, quantity)
            return minus(sums.of_action(k, s, a), sums.of_state(k, s))
        case "delta", 1:
            return sums.of_state(k, state_of(mdp, quantity)) * ZERO
    raise Refuted(f"{to_text(quantity)} is not read from the values over a finite horizon")
