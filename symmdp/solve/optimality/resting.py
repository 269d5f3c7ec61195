"""Sets of states that can be circled for ever at no reward, such as the safe part of a frozen lake.

Undiscounted, all the states of such a set are worth the same, since each can be reached from the others for
nothing. So the set becomes one state, whose options are to rest there, which is worth 0, and all the others.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from symmdp.solve.algorithms.sparse import Indices, Operator, approaching, distances


@dataclass(frozen=True)
class Merger:
    whole: Operator
    free: NDArray[np.bool_]  # for each row, whether it pays nothing and stays within such a set
    place: Indices  # of each state, among the merged ones

    @cached_property
    def operator(self) -> Operator:
        """A row that circles is emptied, and so stands for resting."""
        T, n = self.whole, len(self.place)
        merging = csr_array((np.ones(n), self.place, np.arange(n + 1)))
        ahead = vstack([T.ahead @ merging, csr_array((1, merging.shape[1]))], format="csr")
        rows, owner = self._rows, self.place[T.owner[self._rows]]
        return replace(
            T, ahead=ahead[np.where(self.free[rows], -1, rows)], reward=T.reward[rows], owner=owner
        )

    @cached_property
    def _rows(self) -> Indices:
        """The row of the whole that each merged row stands for."""
        return np.argsort(self.place[self.whole.owner], kind="stable")

    def policy(self, merged: Indices) -> Indices:
        """A row for each state: the one chosen for its set, or else a free one that leads towards that."""
        T, chosen = self.whole, self._rows[merged]
        rows = approaching(T, self.free, distances(T.moves(self.free), T.owner[chosen]))
        rows[T.owner[chosen]] = chosen
        return rows


def merger_of(T: Operator) -> Merger:
    """The sets are the end components of the rows that pay nothing."""
    free = (T.stakes == 0) & ~T.ends
    rows, ahead = T.ahead.nonzero()
    while True:
        graph = T.moves(free)
        graph.eliminate_zeros()
        graph.sum_duplicates()
        _, place = connected_components(graph, connection="strong")
        leaving = rows[free[rows] & (place[T.owner[rows]] != place[ahead])]
        if not len(leaving):
            return Merger(T, free, place)
        free[leaving] = False
