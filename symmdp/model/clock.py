"""What a uniformised model keeps of continuous time, so that it can be stated and measured in that."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symmdp.algebra import Exact, Rational, to_term, variables
from symmdp.errors import InputError
from symmdp.model.labels import Action, State
from symmdp.syntax import to_text

if TYPE_CHECKING:
    from symmdp.model import MDP


@dataclass(frozen=True)
class Clock:
    rate: Exact  # Λ
    discount_rate: Exact  # β
    reward_rates: Mapping[tuple[State, Action], Exact]

    def map(self, change: Callable[[Exact], Exact]) -> Clock:
        earning = {pair: change(x) for pair, x in self.reward_rates.items()}
        return Clock(change(self.rate), change(self.discount_rate), earning)

    @property
    def note(self) -> str:
        rate, gamma = (to_text(to_term(x)) for x in (self.rate, self.rate / (self.rate + self.discount_rate)))
        return f"Time is continuous. A step is a tick of a clock of rate Λ = {rate}, so γ = {gamma}."

    def jumps(self, mdp: MDP) -> Iterator[tuple[State, Action, State, Exact, Exact]]:
        """The rows of rates. A state and action with no jump has one to itself, at rate 0."""
        for s, own in mdp.outcomes.items():
            for a, outcomes in own.items():
                steady = self.reward_rates.get((s, a), 0) / (self.rate + self.discount_rate)
                moves = [(t, p * self.rate, (r - steady) / mdp.discount) for t, p, r in outcomes]
                real = [move for move in moves if move[0] != s or move[2]]
                yield from ((s, a, *move) for move in real or [(s, Rational(0), Rational(0))])

    def keywords(self, mdp: MDP) -> dict[str, Any]:
        """The keys of continuous time, in place of those of its ticks."""
        earning: dict[State, dict[Action, Exact]] = {}
        for (s, a), x in self.reward_rates.items():
            earning.setdefault(s, {})[a] = x
        own = {"rates": list(self.jumps(mdp)), "reward_rates": earning, "discount_rate": self.discount_rate}
        return dict.fromkeys(("discount", "transitions", "state_rewards", "entry_rewards")) | own


def discounting(mdp: MDP) -> set[str | None]:
    """The names that bear only on discounting: the discount's and, in continuous time, its rate's."""
    if not (clock := mdp.clock):
        return {mdp.ranges.discount}
    others = variables(*clock.reward_rates.values(), *(x for row in clock.jumps(mdp) for x in row[3:]))
    return {mdp.ranges.discount, *(set(variables(clock.discount_rate)) - set(others))}


def require_steps(mdp: MDP, what: str) -> None:
    """Uniformisation keeps the mean of the return. Whatever depends on more than that would be false."""
    if mdp.clock:
        raise InputError(
            f"{what} needs discrete time; for that of the clock's ticks, use symmdp convert --without clock "
            "(in Python, replace(clock=None))"
        )


def unit(mdp: MDP, kind: str) -> Exact:
    """What turns a gain, a bias or a duration of the steps into that of time. Without a clock it is 1."""
    if mdp.clock is None:
        return Rational(1)
    units = {"gain": mdp.clock.rate / mdp.discount, "bias": 1 / mdp.discount, "duration": 1 / mdp.clock.rate}
    return units.get(kind, Rational(1))
