"""Sampled episodes, all advanced together.

The random numbers are PCG64's raw stream, and the returns are only added and multiplied, so a seed gives the
same episodes on every machine.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.columns import as_float
from symmdp.progress import tracked
from symmdp.solve.algorithms.sparse import Floats, Indices

KEPT = 20  # episodes whose steps are recorded


class Sample(NamedTuple):
    returns: Floats
    starts: Indices
    paths: list[list[int]]  # of the first few episodes: the row of the model that each step took
    unfinished: int  # episodes that had not ended after the last step


class Lottery:
    """Draws a column from rows of a matrix, with the chances that each row gives."""

    def __init__(self, chances: csr_array) -> None:
        chances.eliminate_zeros()
        chances.sort_indices()
        self.columns, self.first = chances.indices, chances.indptr
        self.marks = np.concatenate([[0], np.cumsum(chances.data)])

    def draw(self, rows: Indices, bits: np.random.PCG64) -> Indices:
        first, end = self.first[rows], self.first[rows + 1]
        uniform = (bits.random_raw(len(rows)) >> np.uint64(11)) * 2.0**-53
        points = self.marks[first] + uniform * (self.marks[end] - self.marks[first])
        return self.columns[np.minimum(self.marks.searchsorted(points, "right"), end) - 1]


def sample(mdp: MDP, policies: Sequence[csr_array], episodes: int, steps: int, seed: int) -> Sample:
    """Each policy is a `policy_matrix`. There is one for each step, or the last is followed from then on."""
    columns, gamma, bits = mdp.columns, as_float(mdp.discount), np.random.PCG64(seed)
    after, reward, living = (
        np.asarray(columns.next),
        np.asarray(columns.reward),
        len(mdp.states) - len(mdp.terminal),
    )
    worth = np.pad(np.asarray(columns.terminal), (living, 0))
    starts = Lottery(_start(mdp)).draw(np.zeros(episodes, np.intp), bits)
    returns, going = worth[starts], np.flatnonzero(starts < living)
    states, weight, outcomes = starts[going], 1.0, _outcomes(mdp)
    paths: list[list[int]] = [[] for _ in range(min(KEPT, episodes))]
    for t in tracked(range(steps), "Sampling", steps):
        if not len(going):
            break
        if t == 0 or (t < len(policies) and policies[t] is not policies[t - 1]):
            lottery = Lottery(policies[t] @ outcomes)
            gaps = np.diff(lottery.first) == 0
        for s in states[gaps[states]][:1]:
            raise InputError(
                f"the policy has no action for state {mdp.label(mdp.states[s])}, which it reaches"
            )
        rows = lottery.draw(states, bits)
        for i in range(going.searchsorted(KEPT)):
            paths[going[i]].append(int(rows[i]))
        states = after[rows]
        returns[going] += weight * (reward[rows] + gamma * worth[states])
        weight *= gamma
        going, states = going[states < living], states[states < living]
    return Sample(returns, starts, paths, len(going))


def _start(mdp: MDP) -> csr_array:
    chances = np.zeros((1, len(mdp.states)))
    for s, p in (mdp.start or {}).items():
        chances[0, mdp.index[s]] = as_float(p)
    return csr_array(chances)


def _outcomes(mdp: MDP) -> csr_array:
    """The chance of each row of the model, for each state and action."""
    p, first = np.asarray(mdp.columns.probability), np.asarray(mdp.columns.first_row)
    return csr_array((p, np.arange(len(p)), np.pad(first, (0, len(mdp.terminal)), "edge")))
