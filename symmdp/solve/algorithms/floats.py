"""Values in floats, with a bound on the error that includes rounding.

The search is modified policy iteration, and the bound rests only on one last application of T.

- Below γ = 1, ‖V − V*‖ ≤ ‖TV − V‖/(1 − γ).
- At γ = 1, if TU < U and TL > L then L ≤ V* ≤ U. By the first, a policy that may never end is worth −∞ and
  none is worth more than U; by the second, the greedy policy for L ends, and is worth at least L. They are
  found by solving the model with a small margin added to every reward, and then taken off. A set of
  states that can be circled for nothing is first merged into one.
- Over a horizon the only error is rounding, which is carried from sweep to sweep.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symmdp.errors import InputError, LimitError
from symmdp.progress import tracked
from symmdp.solve.algorithms.sparse import Floats, Indices, Operator, approaching, distances

MAX_PRODUCTS = 5e10  # of a probability and a value
OVERHEAD = 10_000  # products that a sweep counts as, however small the model
SWEEPS = 10  # between looks at how much the values still change
LOOKS = 3  # at most, for one policy
ROUNDS = 80  # of improvement, after which a policy's equations are solved outright
SAMPLED = 97  # one move in so many shows what a move usually pays
SLOPE = 1e-12  # of the first guess, relative to the rewards
SLACK = 1 + 1e-9  # covers the rounding in working out a bound
TOO_LONG = (
    f"this is past the limit of {MAX_PRODUCTS:,.0f} multiplications; "
    "take a shorter horizon, a lower discount or a wider tolerance"
)


class Solution(NamedTuple):
    values: Floats
    bound: float
    choices: list[Indices]  # the row that each state takes: for each decision, or one for all


def solve(T: Operator, tolerance: float, horizon: int | None = None) -> Solution:
    """Values within the tolerance of the true ones, and a policy whose own values are as near to them."""
    if horizon is not None:
        found = _over_horizon(T, horizon)
    else:
        found = _undiscounted(T, tolerance) if T.gamma == 1 else _discounted(T, tolerance)
    if not found.bound <= tolerance:
        advice = f"ask for {2 * found.bound:.1g} or more, or" if found.bound < np.inf else "instead"
        raise InputError(
            f"floats cannot guarantee a tolerance of {tolerance:g} here; {advice} solve it exactly"
        )
    return found


def _over_horizon(T: Operator, horizon: int) -> Solution:
    if horizon * 4 * (T.ahead.nnz + OVERHEAD) > MAX_PRODUCTS:
        raise LimitError(TOO_LONG)
    V, bound = np.zeros(T.ahead.shape[1]), T.noise * T.scale
    V[T.owner[T.ends]] = T.reward[T.ends]
    choices: list[Indices] = []
    for _ in tracked(range(horizon), "Backward induction", horizon):
        bound = (T.gamma * (1 + T.noise) * bound + T.rounding(V)) * SLACK
        V, rows = T.greedy(V)
        choices.append(choices[-1] if choices and np.array_equal(choices[-1], rows) else rows)
    return Solution(V, bound, choices[::-1])


def _discounted(T: Operator, tolerance: float) -> Solution:
    room = (1 - T.gamma * (1 + T.noise)) / SLACK
    if room <= T.noise:
        raise InputError("the discount is too near 1 for floats; solve the model exactly")
    V, residual, rows = _improve(T, tolerance * room, _first_guess(T))
    return Solution(V, residual / room, [rows])


def _first_guess(T: Operator) -> Floats:
    """The least that a state could be worth.

    Where most moves pay alike, nearly all actions would tie, and news of a prize would spread only one state
    a round. So the guess then slopes slightly up towards the moves that pay more.
    """
    pay, n = np.where(T.ends, T.reward * (1 - T.gamma), T.reward), T.ahead.shape[1]
    guess, excess, slope = np.full(n, pay.min()), pay - np.median(pay[::SAMPLED]), SLOPE * T.scale
    if np.count_nonzero(abs(excess) <= slope) > len(pay) / 2:
        guess -= slope * np.minimum(distances(T.moves(), T.owner[excess > slope]), n)
    return guess / (1 - T.gamma)


def _undiscounted(T: Operator, tolerance: float) -> Solution:
    from symmdp.solve.optimality.resting import merger_of

    merger = merger_of(T)
    values, bound, (rows,) = _bracketed(merger.operator, tolerance)
    return Solution(values[merger.place], bound, [merger.policy(rows)])


def _bracketed(T: Operator, tolerance: float) -> Solution:
    rows = _towards_an_end(T)
    margin = max(tolerance / 1000, 16 * T.rounding(T.value_of(rows)))
    found = Solution(T.reward[rows], np.inf, [rows])
    while True:
        sides = []
        for shift in (margin, -margin):
            shifted = replace(T, reward=T.reward + shift, scale=T.scale + margin)
            V, residual, rows = _improve(shifted, margin / 2, _solved(shifted, rows))
            if not residual * SLACK < margin:
                return found
            sides.append(V)
        upper, lower = sides
        bound = float((upper - lower).max()) / 2 * SLACK + T.rounding(upper) + T.rounding(lower)
        found = Solution((upper + lower) / 2, bound, [rows])
        if bound <= tolerance:
            return found
        margin *= max(tolerance / bound / 2, 1 / 64)


def _improve(T: Operator, goal: float, V: Floats) -> tuple[Floats, float, Indices]:
    """Values, a bound on ‖TV − V‖ that meets the goal unless rounding forbids it, and the greedy rows."""
    cost = 4 * T.ahead.nnz + LOOKS * SWEEPS * (T.ahead.nnz * len(V) / len(T.owner) + OVERHEAD)
    for rounds in tracked(range(1, int(MAX_PRODUCTS / cost)), "Improving the policy"):
        better, rows = T.greedy(V)
        change, rounding = better - V, T.rounding(V)
        if not (residual := float(abs(change).max())) > max(goal - rounding, rounding):
            return V, residual + rounding, rows
        if rounds % ROUNDS:
            V = V + residual * _gain(T, rows, change / residual, goal / residual / 2)
        else:
            V = _solved(T, rows, better)
    raise LimitError(TOO_LONG)


def _gain(T: Operator, rows: Indices, change: Floats, goal: float) -> Floats:
    """Roughly change + γP·change + (γP)²·change + …, which is what following these rows adds to V."""
    ahead = T.following(rows)
    term = change.astype(ahead.dtype)
    gain, enough = term.copy(), max(np.ptp(change) / 100, goal)
    for _ in range(LOOKS):
        for _ in range(SWEEPS):
            term = ahead @ term
            gain += term
        low, high = float(term.min()), float(term.max())
        if high - low < enough:
            break
    alike = low * high > 0 and T.gamma < 1  # then the rest is nearly a geometric series
    return gain.astype(float) + ((low + high) / 2 * T.gamma / (1 - T.gamma) if alike else 0)


def _solved(T: Operator, rows: Indices, V: Floats | None = None) -> Floats:
    if T.gamma == 1 and not np.isfinite(distances(T.ahead[rows], np.flatnonzero(T.ends[rows]))).all():
        raise _no_guarantee("a policy can go on for ever and lose next to nothing")
    return T.value_of(rows, V)


def _towards_an_end(T: Operator) -> Indices:
    """A policy that is sure to end."""
    distance = distances(T.moves(), T.owner[T.ends])
    if not np.isfinite(distance).all():
        raise _no_guarantee("from some state no terminal state is reached")
    return approaching(T, np.ones_like(T.ends), distance)


def _no_guarantee(cause: str) -> InputError:
    return InputError(
        f"at discount 1 floats have no guaranteed bound here, since {cause}; "
        "solve the model exactly, or give it a horizon or a lower discount"
    )
