"""Quantities against one parameter, or over two."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from symmdp.render.plots.canvas import COLOURS, FAINT, INK, Floats, canvas, extent, tidy

Mask = NDArray[np.bool_]

TINTS = ("#c6dbef", "#fdd9b5", "#c7e9c0", "#e3d0ea", "#fff3b0", "#f9c9cd", "#c9ece8", "#dddddd", "#e6d5bf")
DASHES = ("-", "--", ":", "-.")


@dataclass(frozen=True)
class Axis:
    """A parameter, and the points at which it was sampled."""

    label: str
    points: Floats
    ends: tuple[float, float]


@dataclass(frozen=True)
class Band:
    """An interval of a parameter on which one policy is optimal."""

    low: float
    high: float
    label: str


def curves(
    x: Axis,
    values: Mapping[str, Floats],
    name: str = "value",
    bands: Sequence[Band] = (),
    breakpoints: Mapping[float, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each array against x. NaN leaves a gap, a lone point is a dot, and ±∞ runs along an edge."""
    ax = canvas(ax, (7.6, 4.2) if len(values) + len(bands) > 4 else (6.4, 4.0))
    for (text, y), (dash, colour) in zip(values.items(), cycle(product(DASHES, COLOURS)), strict=False):
        across, up = _with_gaps(x.points, y)
        ax.plot(across, up, dash, color=colour, label=text if len(values) > 1 else None)
        gaps = np.pad(np.isnan(up), 1, constant_values=True)
        if (alone := gaps[:-2] & ~gaps[1:-1] & gaps[2:]).any():
            ax.plot(across[alone], up[alone], "o", color=colour, markersize=8)
        _mark_infinite(ax, x.points, y, colour)
    tints: dict[str, str] = {}
    for band in bands:
        text = "" if band.label in tints else band.label
        tint = tints.setdefault(band.label, TINTS[len(tints) % len(TINTS)])
        ax.axvspan(band.low, band.high, color=tint, alpha=0.6, lw=0, label=text)
    ax.set_xlim(x.ends)
    every = np.array(list(values.values()))
    low, high = _window(every, x.points, list(breakpoints or ()))
    below, above = (0.2 * (high - low) * (every == edge).any() for edge in (-np.inf, np.inf))
    ax.set_ylim(low - below, high + above)
    if breakpoints:
        _mark_breakpoints(ax, breakpoints)
    return tidy(ax, x.label, name if len(values) > 1 else next(iter(values)))


def _with_gaps(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The points, with a NaN at each jump: a step far steeper than both of its neighbours."""
    y = np.where(np.isfinite(y), y, np.nan)
    steps = np.pad(np.nan_to_num(abs(np.diff(y))), 1, mode="reflect")
    noise = 1e-6 * np.nan_to_num(abs(y[1:])) + 1e-12
    jumps = np.flatnonzero(steps[1:-1] > 50 * np.maximum(steps[:-2], steps[2:]) + noise) + 1
    return np.insert(x, jumps, np.nan), np.insert(y, jumps, np.nan)


def _mark_infinite(ax: Axes, x: Floats, y: Floats, colour: str) -> None:
    edge = ax.get_xaxis_transform()
    for value, height, sign, side in ((np.inf, 0.99, "+∞", "top"), (-np.inf, 0.01, "−∞", "bottom")):
        if np.count_nonzero(where := y == value) > 1:
            ax.plot(x, np.where(where, height, np.nan), color=colour, lw=3, transform=edge)
            ax.text(
                np.median(x[where]), 0.5 + (height - 0.5) * 0.96, sign, transform=edge, ha="center", va=side
            )


def _window(values: Floats, x: Floats, breakpoints: Sequence[float] = ()) -> tuple[float, float]:
    """Limits that show every value, unless a pole would flatten the rest. Breakpoints stay in view."""
    finite = np.where(np.isfinite(values), values, np.nan)
    curves = [y for y in finite if not np.isnan(y).all()]
    if not curves:
        return -1, 1
    at_breakpoints = finite[:, np.searchsorted(x, breakpoints).clip(max=len(x) - 1)]
    usual = np.append(np.nanquantile(curves, [0.14, 0.86], axis=1), at_breakpoints)
    nearly_all, least, most = (
        np.nanquantile(curves, [0.01, 0.99], axis=1),
        np.nanmin(finite),
        np.nanmax(finite),
    )
    far = 2 * np.ptp(nearly_all) or np.inf
    low = np.nanmin(usual) if least < nearly_all.min() - far else least
    high = np.nanmax(usual) if most > nearly_all.max() + far else most
    margin = 0.06 * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
    return low - margin, high + margin


def _mark_breakpoints(ax: Axes, breakpoints: Mapping[float, str]) -> None:
    """A dotted line at each, and its name above. Names that would collide move apart, on leader lines."""
    low, high = ax.get_xlim()
    points = sorted(breakpoints)
    places = (np.array(points) - low) / (high - low)
    crowded = bool((np.diff(places) < 0.2).any())
    gaps = min(0.045, 1 / len(points)) * np.arange(len(points))
    apart = np.minimum(np.maximum.accumulate(places - gaps), 1 - gaps[-1]) + gaps
    ax.set_title("", pad=14 + (max(extent(text, 9)[0] for text in breakpoints.values()) if crowded else 12))
    for point, place, moved in zip(points, places, apart, strict=True):
        ax.axvline(point, color=INK, lw=0.8, ls=":")
        ax.annotate(
            breakpoints[point],
            (place, 1),
            (moved, 1.04),
            xycoords="axes fraction",
            ha="center",
            va="bottom",
            fontsize="small",
            rotation=90 * crowded,
            arrowprops={"arrowstyle": "-", "color": FAINT, "lw": 0.8, "relpos": (0.5, 0), "shrinkB": 0},
        )


def heat_map(x: Axis, y: Axis, values: Floats, name: str, ax: Axes | None = None) -> Axes:
    """Colour values[j, i] at (x[i], y[j]), with contours. What is not finite is left blank."""
    ax = canvas(ax, (6.0, 4.4))
    shown = np.ma.masked_invalid(values)
    low, high = _window(values.reshape(1, -1), x.points)
    least, most = (shown.min(), shown.max()) if shown.count() else (low, high)
    extend = ("neither", "min", "max", "both")[int(least < low) + 2 * int(most > high)]
    if most - least > 1e-9 * abs(most):
        low, high = max(low, least), min(high, most)
        levels = np.linspace(low, high, 10)[1:-1]
        ax.contour(x.points, y.points, shown, levels, colors="white", linewidths=0.5, linestyles="solid")
    mesh = ax.pcolormesh(x.points, y.points, shown, vmin=low, vmax=high, rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, label=name, extend=extend)
    ax.set(xlabel=x.label, ylabel=y.label, xlim=x.ends, ylim=y.ends)
    return ax


def phase_diagram(x: Axis, y: Axis, regions: Mapping[str, Mask], ax: Axes | None = None) -> Axes:
    """Tint and outline each labelled region, which holds at (x[i], y[j]) where its [j, i] is true."""
    ax = canvas(ax, (7.2, 4.4))
    hatches = product(("", "//", "..", "xx"), TINTS)
    key = []
    for text, inside in regions.items():
        if inside.any():
            hatch, tint = next(hatches, ("", "white"))
            ax.contourf(x.points, y.points, 1.0 * inside, [0.5, 1.5], colors=tint, hatches=[hatch])
            ax.contour(x.points, y.points, 1.0 * inside, [0.5], colors=INK, linewidths=0.8)
            key.append(Patch(fc=tint, ec=INK, lw=0.5, hatch=hatch, label=text))
    ax.legend(handles=key, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    ax.set(xlabel=x.label, ylabel=y.label, xlim=x.ends, ylim=y.ends)
    return ax
