"""Pictures of returns and of iteration: discount weights, sampled returns, and convergence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from symmdp.render.plots.canvas import COLOURS, INK, canvas, tidy

BLUE, ORANGE = COLOURS[:2]
BINS = 40


def discount_weights(
    discount: float,
    bounds: Mapping[int, tuple[float, float]],
    limits: Sequence[float] = (),
    symbol: str = r"$\gamma$",
    ax: Axes | None = None,
) -> Axes:
    """Draw each step's weight, behind the bounds[t] on a return of t steps and their `limits`."""
    ax = canvas(ax)
    t = np.array(list(bounds))
    low, high = np.array(list(bounds.values())).T
    weights = ax.twinx()
    bars = weights.bar(
        t,
        discount ** (t - 1),
        0.8 * max(1, t[-1] // len(t)),
        color="#d9d9d9",
        label=f"weight {symbol}$^{{t-1}}$ of step $t$",
    )
    weights.set(ylabel=f"weight, at {symbol} = {discount:g}", ylim=(0, 1.05))
    weights.spines["top"].set_visible(False)
    ax.set(zorder=1, facecolor="none")
    ax.fill_between(t, low, high, color=BLUE, alpha=0.1, lw=0)
    lines = ax.plot(t, high, color=BLUE, label="upper bound") + ax.plot(
        t, low, color=ORANGE, label="lower bound"
    )
    for limit, colour in zip(limits, (ORANGE, BLUE), strict=False):
        ax.axhline(limit, color=colour, lw=0.8, ls="--")
    if discount < 1 and (horizon := 1 / (1 - discount)) < t[-1]:
        lines.append(ax.axvline(horizon, color=INK, lw=0.8, ls=":", label=f"effective horizon {horizon:.3g}"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    tidy(ax, "steps $t$", "return of $t$ steps")
    ax.legend(handles=[*lines, bars], loc="center right", framealpha=0.9, edgecolor="none")
    return ax


def convergence(errors: Sequence[float], bounds: Sequence[float] = (), ax: Axes | None = None) -> Axes:
    """Draw the largest error after each sweep against its bound, on a logarithmic scale where one fits."""
    ax = canvas(ax)
    ax.plot(errors, "o-", color=BLUE, markersize=4 if len(errors) < 60 else 0, label="error")
    if len(bounds):
        ax.plot(bounds, "--", color=ORANGE, label="bound")
    if min(errors) > 0:
        ax.set_yscale("log")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return tidy(ax, "sweep", "largest error over the states")


def histogram(
    returns: Sequence[float],
    interval: tuple[float, float],
    exact: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw sampled returns, their mean with its confidence interval, and the exact expected return."""
    ax = canvas(ax)
    values, counts = np.unique(np.round(returns, 9), return_counts=True)
    if len(values) <= BINS:
        width = max(np.ptp(values), 1e-3 * abs(values[0]) or 1) / BINS
        ax.bar(values, counts / len(returns), width, color="#9dbfdc")
    else:
        ax.hist(values, BINS, weights=counts / len(returns), color="#9dbfdc", edgecolor="white", lw=0.5)
    ax.axvspan(*interval, color=ORANGE, alpha=0.25, lw=0, label="confidence interval")
    ax.axvline(mean := float(np.mean(returns)), color=ORANGE, label=f"sample mean {mean:.4g}")
    if exact is not None and np.isfinite(exact):
        ax.axvline(exact, color=INK, ls="--", label=f"exact value {exact:.4g}")
    return tidy(ax, "return", f"share of {len(returns):,} episodes")
