"""Whether what is observed is a Markov state: does the past add anything to the latest observation?

A history leaves a weight on each hidden state, and what it predicts is linear in those weights. So it is
enough to try histories whose weights span all the others, and there are no more of those than states.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from symmdp.algebra import Exact, total
from symmdp.algebra.subspace import Subspace
from symmdp.model import MDP
from symmdp.model.events import appearances
from symmdp.solve.extensions.events import ONE, Weights, gathered

Items = tuple[tuple[str, Hashable], ...]  # states, observations, actions and rewards, each after its sort
Prediction = Mapping[tuple[Hashable, Exact], Exact]  # of the next observation and the reward


class History(NamedTuple):
    items: Items
    weights: Weights


class Disagreement(NamedTuple):
    """Two histories that end in the same observation and action, and give an event different chances."""

    event: Items
    histories: tuple[Items, Items]


def predictions(mdp: MDP) -> tuple[dict[tuple[Hashable, Hashable], Prediction], list[Disagreement]]:
    """What first follows each observation and action, and any disagreement for each observation."""
    first: dict[tuple[Hashable, Hashable], tuple[Items, Prediction]] = {}
    found: dict[Hashable, Disagreement] = {}
    spans: dict[Hashable, Subspace] = {}
    queue = list(_openings(mdp))
    for items, weights in queue:
        o, state = items[-1][1], next(iter(weights))
        if state in mdp.terminal or not spans.setdefault(o, Subspace()).add(weights):
            continue
        for a in mdp.actions(state):
            ahead, past = _ahead(mdp, weights, a), (*items, ("a", a))
            prediction = {key: total(w.values()) / total(weights.values()) for key, w in ahead.items()}
            earlier, expected = first.setdefault((o, a), (past, prediction))
            if prediction != expected and o not in found:
                found[o] = Disagreement(_telling_event(o, expected, prediction), (earlier, past))
            queue += [History((*past, ("r", r), ("o", seen)), w) for (seen, r), w in ahead.items()]
    return {key: prediction for key, (_, prediction) in first.items()}, list(found.values())


def _openings(mdp: MDP) -> Iterator[History]:
    """The first observations. With no start, any state may be known to be the first."""
    if mdp.start is None:
        for s in mdp.states:
            yield from (History((("s", s), ("o", o)), {s: p}) for o, p in appearances(mdp, s).items())
        return
    seen: dict[Hashable, dict[Hashable, Exact]] = {}
    for s, weight in mdp.start.items():
        for o, p in appearances(mdp, s).items():
            seen.setdefault(o, {})[s] = weight * p
    yield from (History((("o", o),), weights) for o, weights in seen.items())


def _ahead(mdp: MDP, weights: Weights, a: Hashable) -> dict[tuple[Hashable, Exact], dict[Hashable, Exact]]:
    """The weights after each observation and reward."""
    found: dict[tuple[Hashable, Exact], dict[Hashable, Exact]] = {}
    for s, w in weights.items():
        for after, p, r in mdp.outcomes[s][a]:
            for o, q in appearances(mdp, after).items():
                row = found.setdefault((o, r), {})
                row[after] = row.get(after, 0) + w * p * q
    return found


def _telling_event(here: Hashable, one: Prediction, other: Prediction) -> Items:
    """The simplest event on which two predictions differ: staying, another observation, a reward, or both."""
    for view in (lambda o, r: (("o", o),), lambda o, r: (("r", r),), lambda o, r: (("r", r), ("o", o))):
        signed = (
            (view(*key), sign * p) for sign, each in ((ONE, one), (-ONE, other)) for key, p in each.items()
        )
        if gaps := gathered(signed):
            break
    return min(gaps, key=lambda event: event != (("o", here),))
