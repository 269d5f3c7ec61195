"""Which vectors matter in max α·b, where b ranges over all probability distributions.

A vector is needless exactly when some mixture of the others is at least as large in every entry. Each is put
to a linear programme, max c·b − v subject to v ≥ α·b for the α kept so far, solved by the simplex method. A
positive optimum shows a b at which something better must be kept. Otherwise the dual solution is the mixture.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import fmpq_mat

from symmdp.algebra.rational import Rational

Mixture = Sequence[tuple[int, Rational]]


class Pruning(NamedTuple):
    """The places of the vectors that are needed and, for every vector, a mixture of those that covers it."""

    kept: Sequence[int]
    mixtures: Sequence[Mixture]


def prune(vectors: Sequence[Sequence[Rational]], spend: Callable[[int], object] = int) -> Pruning:
    """The fewest vectors that have the same maximum. `spend` is told of the operations as they are done.

    >>> prune([[0, 2], [2, 0], [1, 1]])
    Pruning(kept=[1, 0], mixtures=[[(0, 1)], [(1, 1)], [(0, 1/2), (1, 1/2)]])
    """
    everything = fmpq_mat([list(x) for x in vectors])
    places = sorted(range(len(vectors)), key=lambda i: tuple(vectors[i]), reverse=True)  # for short walks
    surface, mixtures = _Surface(vectors, places[0], spend), {}
    for i in places:
        while (b := surface.beaten_by(vectors[i])) is not None:
            spend(len(vectors) * len(vectors[i]))
            surface.keep(max(places, key=(everything * b).entries().__getitem__))
        mixtures[i] = surface.mixture
    return Pruning(surface.kept, [mixtures[i] for i in range(len(vectors))])


class _Surface:
    """The points (b, v) above the kept vectors, and one corner: where the `tight` constraints are equalities.

    The first n constraints are bᵢ ≥ 0, and each later one is v − α·b ≥ 0.
    """

    def __init__(
        self, vectors: Sequence[Sequence[Rational]], first: int, spend: Callable[[int], object]
    ) -> None:
        self.vectors, self.n, self.spend = vectors, len(vectors[0]), spend
        self.rows = [[int(i == j) for j in range(self.n + 1)] for i in range(self.n)]
        self.kept: list[int] = []
        self.mixture: Mixture = []
        self.keep(first)

    def keep(self, i: int) -> None:
        """Add a vector, and go back to the corner where b is the first state, and the first vector wins."""
        self.kept.append(i)
        self.rows.append([*(-x for x in self.vectors[i]), 1])
        self.constraints = fmpq_mat(self.rows)
        self.ends: dict[tuple[int, ...], int] = {}  # the constraint that ends each edge followed so far
        self._move(list(range(1, self.n + 1)))

    def _move(self, tight: list[int]) -> None:
        """The columns of `frame` are the edges that leave the corner, and then the corner itself."""
        self.spend((self.n + 8) * len(self.rows) + self.n**3)
        self.tight = tight
        self.frame = fmpq_mat([*(self.rows[k] for k in tight), [1] * self.n + [0]]).inv()

    def beaten_by(self, vector: Sequence[Rational]) -> fmpq_mat | None:
        """A distribution at which the vector is higher. If there is none, `mixture` covers it."""
        n, objective = self.n, fmpq_mat(1, self.n + 1, [*vector, -1])
        while True:
            *slopes, height = (objective * self.frame).entries()
            if height > 0:
                return fmpq_mat(n, 1, [self.frame[i, n] for i in range(n)])
            if not (rising := [j for j in range(n) if slopes[j] > 0]):
                weights = zip(self.tight, slopes, strict=True)
                self.mixture = sorted((self.kept[k - n], -w) for k, w in weights if k >= n and w)
                return None
            self._follow(min(rising, key=self.tight.__getitem__))  # Bland's rule, which never cycles

    def _follow(self, edge: int) -> None:
        n, key = self.n, (self.tight[edge], *sorted(self.tight))
        if key not in self.ends:
            line = fmpq_mat(n + 1, 2, [self.frame[i, j] for i in range(n + 1) for j in (edge, n)])
            moving = enumerate((self.constraints * line).tolist())
            _, self.ends[key] = min((slack / -rate, k) for k, (rate, slack) in moving if rate < 0)
        self._move([self.ends[key] if j == edge else k for j, k in enumerate(self.tight)])
