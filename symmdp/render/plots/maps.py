"""Values and policies on the map of a gridworld, and values as bars where there is no map."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, Normalize, to_rgba
from matplotlib.patches import FancyArrowPatch, Rectangle

from symmdp.model.grid import Cell, Grid
from symmdp.model.labels import State
from symmdp.render.plots.canvas import COLOURS, FAINT, INK, PAPER, Lettering, canvas, extent, tidy

WIDEST_LETTERED = 16  # cells; a wider map has colours and no numbers
WIDEST_WITH_ARROWS = 50
WALL = "#555555"

Key = TypeVar("Key")
Moves = Mapping[State, Mapping[Cell, bool]]  # false for a move that is drawn pale


def figures(values: Mapping[Key, float]) -> dict[Key, str]:
    """The values to the same number of decimals, which gives the largest about three figures.

    >>> list(figures(dict(enumerate([8.7893, -0.04, -0.001, -np.inf, np.nan]))).values())
    ['8.79', '−0.04', '0.00', '−∞', 'undefined']
    """
    finite = [x for x in values.values() if np.isfinite(x)]
    power = int(np.ceil(np.log10(max(map(abs, finite), default=0) or 1)))
    places = 0 if all(x == round(x) for x in finite) else max(0, 3 - power)
    form = f"z.{places}f" if -3 < power < 7 else ".2e"
    return {
        key: f"{x:{form}}".replace("-", "−").replace("inf", "∞").replace("nan", "undefined")
        for key, x in values.items()
    }


def grid_map(
    grid: Grid,
    values: Mapping[State, float],
    moves: Moves,
    captions: Mapping[State, str],
    ax: Axes | None = None,
) -> Axes:
    """Draw walls, exits and jumps; then a colour and a number for each value, and an arrow for each move.

    A cell that has no value shows its caption.
    """
    side = min(0.85, 7 / max(grid.width, grid.height))
    ax = canvas(ax, (max(side * grid.width, 3) + 0.3, side * grid.height + 0.6))
    lettered = max(grid.width, grid.height) <= WIDEST_LETTERED
    _colour(ax, grid, values, key=not lettered)
    _arrows(ax, grid, moves, around_text=lettered and bool(values))
    for state in grid.exits:
        r, c = grid.cells[state]
        ax.add_patch(Rectangle((c - 0.43, r - 0.43), 0.86, 0.86, fill=False, ec=INK, lw=0.9))
    for source, target in grid.jumps.items():
        _jump(ax, grid.cells[source], grid.cells[target])
    if lettered:
        _rule(ax, grid)
        texts = {**captions, **figures(values)}
        for state, (r, c) in grid.cells.items():
            if text := texts.get(state):
                ax.add_artist(Lettering(c, r, text, min(0.21, 0.72 / extent(text, 1)[0])))
    ax.set(xticks=[], yticks=[], xlim=(-0.5, grid.width - 0.5), ylim=(grid.height - 0.5, -0.5))
    return ax


def _colour(ax: Axes, grid: Grid, values: Mapping[State, float], key: bool) -> None:
    """Blue for gains and red for losses, pale enough to write on. With a `key`, the colours are stronger."""
    numbers = np.full((grid.height, grid.width), np.nan)
    for state in values.keys() & grid.cells.keys():
        numbers[grid.cells[state]] = values[state]
    finite = numbers[np.isfinite(numbers)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
    white = np.clip(0, low, high)
    reach = max(high - white, white - low) or 1
    scale = Normalize(low, high) if key else CenteredNorm(white, 2.3 * reach)
    colours = colormaps["summer" if key else "RdBu"].with_extremes(bad=PAPER)
    image = ax.imshow(numbers.clip(white - reach, white + reach), cmap=colours, norm=scale)
    if key and values:
        ax.figure.colorbar(image, ax=ax, shrink=0.8)
    walls = np.zeros((grid.height, grid.width, 4))
    for cell in grid.walls:
        walls[cell] = to_rgba(WALL)
    ax.imshow(walls)


def _rule(ax: Axes, grid: Grid) -> None:
    across = [[(-0.5, r - 0.5), (grid.width - 0.5, r - 0.5)] for r in range(1, grid.height)]
    down = [[(c - 0.5, -0.5), (c - 0.5, grid.height - 0.5)] for c in range(1, grid.width)]
    ax.add_collection(LineCollection(across + down, colors=FAINT, linewidths=0.6))


def _arrows(ax: Axes, grid: Grid, moves: Moves, around_text: bool) -> None:
    """Whole arrows from the centre of a cell or, where a number stands there, their heads at its edges."""
    arrows = [
        (*grid.cells[s], *move, len(own), bold)
        for s, own in moves.items()
        for move, bold in own.items()
        if s in grid.cells
    ]
    if arrows and max(grid.width, grid.height) <= WIDEST_WITH_ARROWS:
        r, c, dr, dc, count, bold = np.array(arrows, dtype=float).T
        colours = np.where(bold, INK, "#bbbbbb")
        start, end = (0.33, 0.47) if around_text else (np.where(count == 1, -0.28, 0), 0.34)
        tails, lengths = (c + start * dc, r + start * dr), ((end - start) * dc, (end - start) * dr)
        shape: dict[str, Any] = {"width": 0.03, "headwidth": 5, "headlength": 5, "headaxislength": 4.5}
        ax.quiver(*tails, *lengths, color=colours, angles="xy", scale_units="xy", scale=1, units="x", **shape)


def _jump(ax: Axes, source: Cell, target: Cell) -> None:
    """An arc between the cells' corners, clear of their numbers."""
    tail, head = ((c + 0.36, r + 0.3) for r, c in (source, target))
    style: dict[str, Any] = {
        "arrowstyle": "-|>",
        "connectionstyle": "arc3,rad=-0.04",
        "mutation_scale": 12,
        "shrinkA": 0,
    }
    ax.add_patch(FancyArrowPatch(tail, head, color=COLOURS[1], lw=1.2, zorder=2.5, **style))
    ax.plot(*tail, "o", color=COLOURS[1], markersize=4)


def spread(values: Sequence[float], ax: Axes | None = None) -> Axes:
    """Draw a histogram of the values of very many states."""
    ax = canvas(ax)
    ax.hist(values, 40, color=COLOURS[0], edgecolor=PAPER, lw=0.5)
    return tidy(ax, "value", "states")


def bars(values: Mapping[str, float], pale: Collection[str] = (), ax: Axes | None = None) -> Axes:
    """Draw a bar for each labelled value, with its number at the end."""
    ax = canvas(ax, (6.0, 1 + 0.3 * len(values)))
    lengths = np.nan_to_num(list(values.values()), posinf=0, neginf=0)
    drawn = ax.barh(range(len(values)), lengths, 0.65, color=np.where(lengths < 0, COLOURS[1], COLOURS[0]))
    ax.bar_label(drawn, list(figures(values).values()), padding=3)
    for text, bar in zip(values, drawn, strict=True):
        bar.set_alpha(0.35 if text in pale else 1)
    ax.axvline(0, color=INK, lw=0.8)
    ax.set_yticks(range(len(values)), list(values))
    ax.set_ylim(len(values) - 0.4, -0.6)
    ax.use_sticky_edges = not (lengths < 0).any()
    ax.margins(x=0.15)
    return tidy(ax, "", "")
