"""Gain, bias, the share of time in each state, and the time until an episode ends.

None of them is discounted. The long-run share of a state is its share within its closed class, times the
probability of ending up in that class. Here a terminal state is a class of its own.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from symmdp.algebra import Exact, Piece, substitute, total
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.model.clock import unit
from symmdp.model.quantities import resolve, state_of
from symmdp.solve.chain import Chain, left_out
from symmdp.solve.longrun import ONE, ZERO, Rows, chain_at, closed_classes, long_runs, until
from symmdp.solve.values import Values, chain_of
from symmdp.syntax.term import UNDEFINED, Quantity


def mark_of(mdp: MDP, quantity: Quantity) -> str:
    return resolve(mdp, quantity).policy or "pi"


def places(mdp: MDP, mark: str, states: Iterable[Hashable]) -> list[int]:
    """Where these states stand in the policy's chain, which must have them."""
    index, states = chain_of(mdp, mark).index, list(states)
    for s in states:
        if s not in index:
            raise left_out(mdp, mdp.policy_named(mark), s)
    return [index[s] for s in states]


def runs_of(mdp: MDP, mark: str, timed: bool = False) -> list[LongRun]:
    """The long run of a policy, by cases. If it is `timed`, each step pays 1."""
    if (key := (LongRun, mark, timed)) not in mdp.cache:
        chain = chain_of(mdp, mark)
        if timed:
            chain = replace(chain, r=[ONE if row else ZERO for row in chain.P])
        elif mdp.clock:  # a terminal value is not earned by the tick, so it takes no unit
            ends = zip(chain.P, chain.r, strict=True)
            chain = replace(chain, r=[r if row else r / unit(mdp, "bias") for row, r in ends])
        mdp.cache[key] = long_runs(chain, mdp.domain)
    return mdp.cache[key]


def sinks(P: Rows) -> list[list[int]]:
    """Where the chain can end up: the closed classes, and then each terminal state."""
    return [*sorted(closed_classes(P)), *([i] for i, row in enumerate(P) if not row)]


def endings_of(mdp: MDP, mark: str) -> list[list[list[Exact]]]:
    """In each case, and for each sink, the probability of ending up there from each state."""
    if (key := (endings_of, mark)) not in mdp.cache:
        chain = chain_of(mdp, mark)
        mdp.cache[key] = [_endings(chain_at(chain, run.point)) for run in runs_of(mdp, mark)]
    return mdp.cache[key]


def _endings(chain: Chain) -> list[list[Exact]]:
    ends = sinks(chain.P)
    if len(ends) == 1:
        return [[ONE] * len(chain.P)]
    return [until(chain.P, {i: ONE if c is end else ZERO for c in ends for i in c}) for end in ends]


def average(mdp: MDP, quantity: Quantity) -> list[Piece]:
    """gain(s), bias(s), stationary(s) or duration(s), by cases."""
    mark, s = mark_of(mdp, quantity), state_of(mdp, quantity)
    (i,) = places(mdp, mark, [s])
    scale = unit(mdp, quantity.kind)
    if quantity.kind == "duration":
        return Values(chain_of(mdp, mark), runs_of(mdp, mark, timed=True), mdp.domain).expectation({s: scale})
    if quantity.kind == "stationary":
        return _shares(mdp, mark, i)
    return [
        Piece(scale * getattr(run, quantity.kind)[i], tuple(run.conditions)) for run in runs_of(mdp, mark)
    ]


def _shares(mdp: MDP, mark: str, i: int) -> list[Piece]:
    chain, start = chain_of(mdp, mark), mdp.start or {}
    weights = list(zip(places(mdp, mark, start or mdp.states), start.values(), strict=False))
    pieces = []
    for run, endings in zip(runs_of(mdp, mark), endings_of(mdp, mark), strict=True):
        share = run.stationary[i] if chain.P[i] else ONE
        if len(endings) > 1 and not start:
            share = UNDEFINED
        elif len(endings) > 1 and share:
            own = next(ending for ending in endings if ending[i])
            share *= total(substitute(p, run.point) * own[j] for j, p in weights)
        pieces.append(Piece(share, tuple(run.conditions)))
    if all(piece.value is UNDEFINED for piece in pieces):
        raise InputError(
            "the chain can end up in several closed classes or terminal states, "
            "so the stationary distribution needs a start, and the model has none"
        )
    return pieces
