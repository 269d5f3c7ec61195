"""Fresh models, built backwards from their answers.

First come a tidy discount γ and a whole value V(s) for each state. Then each action gets its successors, and
the reward V(s) − γ Σ p·V(s′). So the two actions of S0 tie at exactly that γ, where every value is whole.
"""

from dataclasses import dataclass
from fractions import Fraction

from symmdp.algebra import Rational
from symmdp.answers.optimality.choice import Choice
from symmdp.answers.topics import answer
from symmdp.errors import InputError
from symmdp.exams.writing.chance import Chance
from symmdp.model import MDP
from symmdp.syntax.term import Quantity

MAX_FRESH_STATES = 12
MOST_ATTEMPTS = 500
TIDY_DISCOUNTS = tuple(map(Fraction, ("1/4", "1/3", "2/5", "1/2", "3/5", "2/3", "3/4", "4/5")))
TIDY_PROBABILITIES = tuple(map(Fraction, ("1/2", "1/2", "1/4", "3/4", "1/3", "2/3")))
ACTIONS = ("left", "right")

Successors = dict[int, Fraction]


@dataclass(frozen=True)
class Fresh:
    """States S0, S1, …, of which the last is terminal. With a switch, S0 has the actions left and right."""

    states: int
    cyclic: bool
    switches: tuple[Fraction, ...]  # the discounts from which that of the switch is drawn, if there is one

    def model(self, chance: Chance) -> MDP:
        discount = chance.choice(self.switches or TIDY_DISCOUNTS)
        for _ in range(MOST_ATTEMPTS):
            mdp = self._attempt(chance, discount)
            if mdp and (not self.switches or _switches_only_at(mdp, discount)):
                return mdp
        raise InputError("no such fresh model was found; ask for more states, or another switch")

    def _attempt(self, chance: Chance, discount: Fraction) -> MDP | None:
        end = self.states - 1
        V = [discount.denominator * (1 + chance.below(6)) for _ in range(end)] + [0]
        pairs = [(s, a) for s in range(end) for a in (ACTIONS if self.switches and s == 0 else ["go"])]
        moves = {pair: self._successors(chance, *pair, V, discount) for pair in pairs}
        rewards = {(s, a): V[s] - discount * _mean(V, own) for (s, a), own in moves.items()}
        if not all(rewards.values()) or self.cyclic != any(
            t <= s for (s, _), own in moves.items() for t in own
        ):
            return None
        rows = [
            (f"S{s}", a, f"S{t}", p, rewards[s, a]) for (s, a), own in moves.items() for t, p in own.items()
        ]
        if not self.switches:
            return MDP(chain=[(s, *rest) for s, _, *rest in rows], terminal=[f"S{end}"], start="S0")
        return MDP(rows, terminal=[f"S{end}"], start="S0", policies={a: {"S0": a} for a in ACTIONS})

    def _successors(
        self, chance: Chance, s: int, action: str, V: list[int], discount: Fraction
    ) -> Successors:
        """The next state in line, so that all are reached, and a second one if the reward is then whole."""
        ahead = s + 1 if action != ACTIONS[1] else chance.choice(range(min(2, self.states - 1), self.states))
        other = chance.choice(range(0 if self.cyclic else s + 1, self.states))
        splits = ({ahead: p, other: 1 - p} for p in TIDY_PROBABILITIES if other != ahead)
        whole = [own for own in splits if (discount * _mean(V, own)).denominator == 1]
        return chance.choice(whole) if whole else {ahead: Fraction(1)}


def _mean(V: list[int], successors: Successors) -> Fraction:
    return sum((p * V[t] for t, p in successors.items()), Fraction(0))


def _switches_only_at(mdp: MDP, discount: Fraction) -> bool:
    best = answer(mdp, Quantity("pi", policy="*"))
    return isinstance(best, Choice) and list(best.points) == [Rational(*discount.as_integer_ratio())]
