"""The arrays of pymdptoolbox and QuantEcon, in and out.

With as many actions as states, both layouts have one shape. So each has its own functions, and none guesses.
"""

from collections.abc import Iterable, Iterator
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from symmdp.errors import InputError, LimitError
from symmdp.formats.exporting import endless, expected_reward, refuse_unheld, stripped, unheld
from symmdp.model import MDP, Action, State
from symmdp.model.columns import as_float
from symmdp.model.mdp import require_model
from symmdp.model.table import pair_name

MAX_DENSE = 50_000_000  # entries of an array that is not sparse


def from_mdptoolbox(P: Any, R: Any, discount: object = "gamma", **keywords: Any) -> MDP:
    """The model of pymdptoolbox's arrays. States and actions are numbered from 0.

    Parameters
    ----------
    P
        `P[a, s, next]`, or one matrix for each action, which may be sparse.
    R
        `R[s]`, `R[s, a]` or `R[a, s, next]`, the last also as one matrix for each action.
    discount, **keywords
        As for `MDP`.

    Examples
    --------
    >>> from_mdptoolbox([[[0.5, 0.5], [0, 1]]], [3, 0]).rows[1]
    Row(state=0, action=0, next=1, probability=1/2, reward=3)
    """
    moves = _matrices(P, "P")
    A, S = len(moves), moves[0].shape[0]
    for a, matrix in enumerate(moves):
        if matrix.shape != (S, S):
            raise InputError(
                f"P[a, s, next] has one square shape for every action, but P[{a}] has shape {matrix.shape}"
            )
    by_step = _is_stack(R)
    rewards: Any = _matrices(R, "R") if by_step else _dense(R, "R")
    shapes = {(len(rewards), *matrix.shape) for matrix in rewards} if by_step else {rewards.shape}
    if not shapes <= {(S,), (S, A), (A, S, S)}:
        raise InputError(f"R must have shape {(S,)}, {(S, A)} or {(A, S, S)} to go with P, not {max(shapes)}")

    def rows() -> Iterator[tuple[Any, ...]]:
        for a, matrix in enumerate(moves):
            s, after, p = _entries(matrix)
            paid = rewards[a][s, after] if by_step else rewards[s] if rewards.ndim == 1 else rewards[s, a]
            yield from _rows(s, np.full_like(s, a), after, p, paid)

    return MDP(rows(), discount=_scalar(discount), **keywords)


def from_quantecon(
    R: Any, Q: Any, beta: object = "gamma", s_indices: Any = None, a_indices: Any = None, **keywords: Any
) -> MDP:
    """The model of the arguments of QuantEcon's `DiscreteDP`. A reward of −inf marks a missing action.

    Parameters
    ----------
    R, Q
        `R[s, a]` and `Q[s, a, next]`; or, with the indices of each pair, `R[i]` and `Q[i, next]`.
    beta, **keywords
        The discount, and other keywords of `MDP`.

    Examples
    --------
    >>> from_quantecon([[5, 10], [-1, -np.inf]], [[[0.5, 0.5], [0, 1]], [[0, 1], [0, 0]]]).actions(1)
    (0,)
    """
    if "discount" in keywords:
        raise InputError("QuantEcon calls the discount beta; give it by that name")
    R, Q = _dense(R, "R"), _matrix(Q, "Q")
    if s_indices is None and a_indices is None:
        if R.ndim != 2 or Q.shape != (*R.shape, len(R)):
            advice = "; the form R[i] and Q[i, next] needs s_indices and a_indices" * (R.ndim == 1)
            raise InputError(
                f"R[s, a] and Q[s, a, next] cannot have the shapes {R.shape} and {Q.shape}{advice}"
            )
        s_indices, a_indices = np.indices(R.shape).reshape(2, -1)
        R, Q = R.reshape(-1), Q.reshape(R.size, len(R))
    states, actions = _dense(s_indices, "s_indices"), _dense(a_indices, "a_indices")
    _check_pairs(R, Q, states, actions)
    kept = np.array([i for i in np.lexsort((actions, states)) if R[i] != -np.inf], dtype=int)
    for state in np.setdiff1d(np.arange(Q.shape[1]), states[kept]):
        raise InputError(f"the state {state} has no action; give it a self-loop that pays 0")
    place, after, p = _entries(Q[kept])
    i = kept[place]
    return MDP(_rows(states[i], actions[i], after, p, R[i]), discount=_scalar(beta), **keywords)


def array_order(mdp: MDP) -> tuple[list[State], list[Action]]:
    """The state and the action that each index of an exported array stands for."""
    require_model(mdp)
    model = endless(mdp)
    return model.states, model.actions


def to_mdptoolbox(mdp: MDP, without: Iterable[str] = ()) -> tuple[Any, Any, float]:
    """`(P, R, discount)`, with `P[a, s, next]` and `R[s, a]` in floats. See `array_order`."""
    mdp, format = stripped(mdp, without), "pymdptoolbox's arrays"
    refuse_unheld(mdp, format)
    if mdp.discount == 0:
        raise unheld(format, "discount of 0")
    model = endless(mdp)
    model.require_every_action(mdp, format)
    R, Q, discount, _, _ = to_quantecon(mdp)
    S, A = len(model.states), len(model.actions)
    return densified(Q).reshape(S, A, S).transpose(1, 0, 2).copy(), R.reshape(S, A), discount


def to_quantecon(mdp: MDP, without: Iterable[str] = ()) -> tuple[Any, Any, float, Any, Any]:
    """`(R, Q, beta, s_indices, a_indices)` for `DiscreteDP`, in floats, with Q sparse. See `array_order`."""
    mdp = stripped(mdp, without)
    refuse_unheld(mdp, "QuantEcon's arrays")
    model = endless(mdp)
    state_index, action_index = (
        {x: i for i, x in enumerate(names)} for names in (model.states, model.actions)
    )
    pairs = sorted(
        (state_index[s], action_index[a], outcomes)
        for s, own in model.outcomes.items()
        for a, outcomes in own.items()
    )
    states, actions, each = zip(*pairs, strict=True)
    cells = (
        (as_float(p), i, state_index[after]) for i, outcomes in enumerate(each) for after, p, _ in outcomes
    )
    p, *place = zip(*cells, strict=True)
    Q = sparse.csr_matrix((p, place), shape=(len(pairs), len(model.states)))
    R = np.array([as_float(expected_reward(outcomes)) for outcomes in each])
    return R, Q, as_float(mdp.discount), np.array(states), np.array(actions)


def _check_pairs(R: Any, Q: Any, states: Any, actions: Any) -> None:
    if Q.ndim != 2 or not R.shape == states.shape == actions.shape == Q.shape[:1]:
        shapes = ", ".join(str(x.shape) for x in (R, Q, states, actions))
        raise InputError(
            f"R, Q, s_indices and a_indices need one entry for each pair, but have the shapes {shapes}"
        )
    if (
        any(x.dtype.kind not in "iu" or (x < 0).any() for x in (states, actions))
        or (states >= Q.shape[1]).any()
    ):
        raise InputError(f"the indices must be whole numbers from 0, those of states below {Q.shape[1]}")
    pairs, counts = np.unique(np.stack([states, actions], axis=1), axis=0, return_counts=True)
    for state, action in pairs[counts > 1]:
        raise InputError(f"the pair of state {state} and action {action} is repeated")


def _dense(x: Any, name: str) -> Any:
    x = densified(x)
    try:
        array = np.asarray(x)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    return np.asarray(x, dtype=object) if array.dtype.kind == "U" else array  # a float beside text stays one


def _scalar(x: Any) -> Any:
    """A number that may be an array of no dimensions, as it is in an archive."""
    return x[()] if isinstance(x, np.ndarray) else x


def densified(x: Any) -> Any:
    if sparse.issparse(x) and prod(x.shape) > MAX_DENSE:
        raise LimitError(
            f"the array is past the limit of {MAX_DENSE:,} entries; use to_quantecon, which is sparse"
        )
    return x.toarray() if sparse.issparse(x) else x


def _matrix(x: Any, name: str) -> Any:
    return sparse.csr_array(x) if sparse.issparse(x) and x.ndim == 2 else _dense(x, name)


def _is_stack(x: Any) -> bool:
    """Whether x is one matrix for each action."""
    if getattr(x, "ndim", 1) > 1:
        return x.ndim == 3 and x.shape[0] > 0
    listed = isinstance(x, list | tuple) or (isinstance(x, np.ndarray) and x.ndim > 0)
    return listed and len(x) > 0 and all(_matrix(part, "a matrix").ndim == 2 for part in x)


def _matrices(x: Any, name: str) -> list[Any]:
    if not _is_stack(x):
        raise InputError(f"{name} must be {name}[a, s, next], or one matrix for each action")
    return [_matrix(part, name) for part in densified(x)]


def _entries(matrix: Any) -> tuple[Any, Any, Any]:
    """The row, column and value of each entry that is not 0. An empty row keeps one, to be refused."""
    rows, columns = (matrix != 0 if matrix.dtype == object else matrix).nonzero()  # None is not 0
    empty = np.setdiff1d(np.arange(matrix.shape[0]), rows)
    rows, columns = np.append(rows, empty), np.append(columns, np.zeros_like(empty))
    return rows, columns, matrix[rows, columns]


def _rows(states: Any, actions: Any, nexts: Any, p: Any, r: Any) -> Iterator[tuple[Any, ...]]:
    """The rows of a model from its five columns. An array has no lines, so a bad number gets its indices."""
    for what, column, least in (("probability", p, 0), ("reward", r, -np.inf)):
        if column.dtype.kind in "if":
            for i in np.flatnonzero(~np.isfinite(column) | (column < least)):
                step = f"{pair_name(states[i], actions[i])}, for the next state {nexts[i]},"
                fault = "negative" if np.isfinite(column[i]) else "not a finite number"
                raise InputError(f"the {what} of {step} is {column[i]}, which is {fault}")
    return zip(*map(_numbers, (states, actions, nexts, p, r)), strict=True)


def _numbers(values: Any) -> list[Any]:
    """Python's numbers. A float of lower precision is the decimal that it prints as."""
    narrow = values.dtype.kind == "f" and values.dtype.itemsize < 8
    return (values.astype(str).astype(float) if narrow else values).tolist()
