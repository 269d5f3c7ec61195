"""The probability of a story, by the forward algorithm: carry the weight of each state from moment to moment.

The weights at the end add up to the probability of the story. Divided by that, they are the belief.
"""

from collections.abc import Hashable, Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

from symmdp.algebra import Exact, Piece, Rational, total
from symmdp.algebra.cases import Decide, case_by_case
from symmdp.errors import InputError
from symmdp.model import MDP, Outcome
from symmdp.model.events import Moment, Story, history, sensor, stories
from symmdp.model.quantities import state_of
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Quantity

Key = TypeVar("Key", bound=Hashable)
Weights = Mapping[Hashable, Exact]
ZERO, ONE = Rational(0), Rational(1)


def outcomes(mdp: MDP, s: Hashable, a: Hashable) -> tuple[Outcome, ...]:
    return (Outcome(s, ONE, ZERO),) if s in mdp.terminal else mdp.outcomes[s][a]


def gathered(pairs: Iterable[tuple[Key, Exact]]) -> dict[Key, Exact]:
    """The total for each key, where it is not 0."""
    sums: dict[Key, Exact] = {}
    for key, x in pairs:
        sums[key] = sums.get(key, 0) + x
    return {key: x for key, x in sums.items() if x}


def forward(story: Story, decide: Decide) -> Weights:
    """The probability of the story together with each last state."""
    mdp = story.model

    def fit(moment: Moment, a: Hashable, s: Hashable) -> Exact:
        if moment.state not in (None, s):
            return ZERO
        if moment.observation is None:
            return ONE
        acted = mdp.all_actions[0] if a is None else a  # a chain that has ended
        return sensor(mdp).given(acted, s).get(moment.observation, ZERO)

    weights = gathered((s, p * fit(story.moments[0], None, s)) for s, p in story.start.items())
    for now, then in pairwise(story.moments):
        weights = gathered(
            (next, weight * chosen * p * fits)
            for s, weight in weights.items()
            for a, chosen in story.choices(now, s).items()
            for next, p, reward in outcomes(mdp, s, a)
            if (fits := fit(then, a, next)) and (now.reward is None or decide(reward - now.reward, "="))
        )
    return weights


def chance(mdp: MDP, quantity: Quantity) -> list[Piece]:
    """Pr(…) or b(s | …), by cases. It is undefined where what is given cannot happen."""
    if quantity.kind == "b":
        given: Story | None = (past := history(mdp, quantity))
        whole = past.ending_in(state_of(mdp, quantity))
    else:
        whole, given = stories(mdp, quantity)

    def in_one_case(decide: Decide) -> Exact | object:
        evidence = total(forward(given, decide).values()) if given else ONE
        return total(forward(whole, decide).values()) / evidence if decide(evidence, "!=") else UNDEFINED

    pieces = [Piece(*case) for case in case_by_case(mdp.domain, in_one_case)]
    if all(piece.value is UNDEFINED for piece in pieces):
        raise impossible(quantity)
    return pieces


def impossible(quantity: Quantity) -> InputError:
    return InputError(f"{to_text(quantity)} has no value, because its history has probability 0")
