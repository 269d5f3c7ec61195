"""A model on SciPy's sparse matrices: the Bellman operator (TV)(s) = maxₐ [r + γPV], and its rounding."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, dia_array, eye_array

from symmdp.errors import InputError
from symmdp.model import MDP, Policy
from symmdp.model.columns import as_float

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

ROUNDING = 2.0**-53  # the largest relative error of one operation
FEW_DIAGONALS = 9
LARGEST = 1e280  # reward, so that no value overflows
MAX_FACTORED = 2e10  # states × bandwidth², below which a system is factorised rather than iterated


@dataclass(frozen=True)
class Operator:
    """Each row is a state with one of its options. A terminal state's row is empty, and pays its value.

    Costs are negated. Rounding moves a row's value by less than `noise`·(`scale` + max |V|).
    """

    gamma: float
    ahead: csr_array  # γP
    reward: Floats
    owner: Indices  # the state of each row, ascending
    noise: float
    scale: float
    stakes: Floats | None = None  # at γ = 1, each row's expected |reward|

    @cached_property
    def ends(self) -> NDArray[np.bool_]:
        """For each row, whether it leads nowhere."""
        return np.diff(self.ahead.indptr) == 0

    def moves(self, allowed: NDArray[np.bool_] | None = None) -> csr_array:
        """From state to state, by any of its rows, or of those that are allowed."""
        n = self.ahead.shape[1]
        P, owner = (self.ahead, self.owner) if allowed is None else (self.ahead[allowed], self.owner[allowed])
        return csr_array((P.data, P.indices, P.indptr[owner.searchsorted(np.arange(n + 1))]), (n, n))

    def following(self, rows: Indices) -> csr_array | dia_array:
        """γP for these rows. A grid's has few diagonals, and multiplies twice as fast in single precision."""
        if self._by_diagonal is None:
            return self.ahead[rows]
        offsets, table = self._by_diagonal
        data = [np.roll(chances.take(rows), k) for k, chances in zip(offsets, table, strict=True)]
        return dia_array((data, offsets), (len(rows), len(rows)))

    @cached_property
    def _by_diagonal(self) -> tuple[Indices, NDArray[np.float32]] | None:
        """The differences between a state's number and its successor's, if few, with each row's chances."""
        P, n = self.ahead, self.ahead.shape[1]
        for rows in (min(n, 100), len(self.owner)):  # a glance rules out most models
            diagonals = np.repeat(n - self.owner[:rows], np.diff(P.indptr[: rows + 1]))
            diagonals += P.indices[: len(diagonals)]
            if not 0 < (used := np.bincount(diagonals) > 0).sum() <= FEW_DIAGONALS:
                return None
        table = csr_array((P.data.astype(np.float32), (used.cumsum() - 1)[diagonals], P.indptr))
        return np.flatnonzero(used) - n, table.T.toarray(order="C")

    def greedy(self, V: Floats) -> tuple[Floats, Indices]:
        """TV, and the first row that attains it in each state."""
        Q = self.ahead @ V
        Q += self.reward
        return first_best(Q, self.owner)

    def rounding(self, V: Floats) -> float:
        """How far the computed TV − V may be from the true one."""
        return self.noise * (self.scale + float(abs(V).max()))

    def value_of(self, rows: Indices, guess: Floats | None = None) -> Floats:
        """Roughly the solution of V = r + γPV on these rows. No bound rests on its accuracy."""
        from scipy.sparse.csgraph import reverse_cuthill_mckee
        from scipy.sparse.linalg import lgmres, spsolve

        system, reward = eye_array(len(rows), format="csr") - self.ahead[rows], self.reward[rows]
        if not len(moving := np.flatnonzero(~self.ends[rows])):
            return reward
        inner = system[moving][:, moving].tocoo()
        place = np.argsort(reverse_cuthill_mckee(inner.tocsr()))
        if len(rows) * float(abs(place[inner.row] - place[inner.col]).max(initial=0)) ** 2 < MAX_FACTORED:
            V = spsolve(system.tocsc(), reward)
        else:
            V = lgmres(system, reward, guess, rtol=1e-14, maxiter=30)[0]
        return np.where(self.ends[rows], reward, V)


def first_best(values: Floats, owner: Indices) -> tuple[Floats, Indices]:
    """For each owner, the greatest of its values, and the first place that holds it."""
    best = np.full(owner[-1] + 1, -np.inf)
    np.maximum.at(best, owner, values)
    winners = np.flatnonzero(values == best.take(owner))[::-1]
    places = np.zeros(len(best), np.intp)
    places[owner[winners]] = winners
    return best, places


def distances(moves: csr_array, targets: Indices) -> Floats:
    """The fewest moves from each state to one of the targets."""
    from scipy.sparse.csgraph import dijkstra

    back = moves.T.tocsr()
    back.eliminate_zeros()
    return dijkstra(back, indices=targets, unweighted=True, min_only=True)


def approaching(T: Operator, allowed: NDArray[np.bool_], distance: Floats) -> Indices:
    """In each state, the allowed row that can lessen the distance, and that does so most on average."""
    rows, ahead = T.ahead.nonzero()
    nearer = T.ends.copy()
    nearer[rows[distance[ahead] < distance[T.owner[rows]]]] = True
    return first_best(np.where(nearer & allowed, -(T.ahead @ distance), -np.inf), T.owner)[1]


def operator_of(mdp: MDP, policy: Policy | None) -> Operator:
    """With a policy each state has one row, and otherwise one for each action."""
    if mdp.parameters:
        raise InputError(f"floats need a value for {' and '.join(mdp.parameters)}; fix each with at")
    gamma, columns, n = as_float(mdp.discount), mdp.columns, len(mdp.states)
    p, r, terminal = (np.asarray(x) for x in (columns.probability, columns.reward, columns.terminal))
    first_row = np.pad(np.asarray(columns.first_row), (0, len(terminal)), "edge")
    layout, shape, ones = (np.array(columns.next), first_row), (len(first_row) - 1, n), np.ones(n)
    P, reward = csr_array((p, *layout), shape), csr_array((p * r, *layout), shape) @ ones
    reward[len(columns.actions) :] = terminal
    defect = float(abs((P @ ones)[: len(columns.actions)] - 1).max())  # floats need not sum to 1
    added = (abs(as_float(x)) for each in (mdp.state_rewards, mdp.entry_rewards) for x in each.values())
    scale = max(r.max(), -r.min(), abs(terminal).max(initial=0)) + 4 * max(added, default=0)
    if scale > LARGEST:
        raise InputError("the rewards of this model are too large for floats; scale them down")
    options = np.maximum(np.diff(columns.first_pair), 1)
    owner, terms = np.repeat(np.arange(n), options), int(np.diff(first_row).max())
    stakes = csr_array((p * abs(r), *layout), shape) @ ones if gamma == 1 else None
    noise, reward = (2 * terms + 6) * ROUNDING + defect, -reward if mdp.minimise else reward
    T = Operator(gamma, gamma * P, reward, owner, noise, float(scale), stakes)
    return T if policy is None else _mixed(T, policy_matrix(mdp, policy), terms)


def _mixed(T: Operator, weights: csr_array, terms: int) -> Operator:
    """Each state's rows, of at most so many terms, are averaged into one."""
    mixed = int(np.diff(weights.indptr).max())
    noise = T.noise + 2 * (terms * mixed + mixed - terms) * ROUNDING
    stakes = None if T.stakes is None else weights @ T.stakes
    owner = np.arange(weights.shape[0])
    return Operator(T.gamma, weights @ T.ahead, weights @ T.reward, owner, noise, T.scale, stakes)


def policy_matrix(mdp: MDP, policy: Policy) -> csr_array:
    """π(a|s), with a row for each state and a column for each row of the optimal operator."""
    columns, ended = mdp.columns, len(mdp.terminal)
    pairs, weights, starts = [], [], [0]
    for s, first in zip(mdp.states[: len(mdp.states) - ended], columns.first_pair, strict=False):
        for a, weight in policy.get(s, {}).items():
            pairs.append(columns.actions.index(a, first))
            weights.append(1.0 if weight == 1 else as_float(weight))
        starts.append(len(pairs))
    starts += range(len(pairs) + 1, len(pairs) + ended + 1)
    pairs += range(len(columns.actions), len(columns.actions) + ended)
    shape = len(mdp.states), len(columns.actions) + ended
    return csr_array((weights + [1.0] * ended, np.array(pairs, np.int32), np.array(starts, np.int32)), shape)
