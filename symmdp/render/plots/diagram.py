"""The state diagram. Labels are measured first, Graphviz finds room for them, and matplotlib draws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pygraphviz
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from symmdp.render.plots.canvas import COLOURS, FAINT, INK, PAPER, Lettering, canvas, extent

POINTS = 72  # to an inch; all lengths here are in points
NAME_SIZE, LABEL_SIZE, MARGIN = 13, 10.5, 6


@dataclass(frozen=True)
class Node:
    label: str
    kind: Literal["state", "terminal", "action", "start"]


@dataclass(frozen=True)
class Arrow:
    tail: int  # positions among the nodes
    head: int
    label: str = ""


def state_diagram(
    nodes: Sequence[Node], arrows: Sequence[Arrow], key: str = "", ax: Axes | None = None
) -> Axes:
    """Draw states as circles (double when terminal) and actions as boxes, with `key` underneath."""
    graph = min((_layout(nodes, arrows, direction) for direction in ("LR", "TB")), key=_crowding)
    left, bottom, right, top = _numbers(graph.graph_attr["bb"])
    key_width, key_height = extent(key, LABEL_SIZE) if key else (0, 0)
    middle, width = (left + right) / 2, max(right - left, key_width) + 2 * MARGIN
    bottom, top = bottom - key_height - 2 * MARGIN, top + MARGIN
    scale = min(1, 14 * POINTS / max(width, top - bottom))
    ax = canvas(ax, (scale * width / POINTS, scale * (top - bottom) / POINTS))
    for i, node in enumerate(nodes):
        _draw_node(ax, node, *_numbers(graph.get_node(i).attr["pos"]))
    for i, arrow in enumerate(arrows):
        _draw_arrow(ax, arrow, graph.get_edge(arrow.tail, arrow.head, key=str(i)).attr)
    ax.add_artist(Lettering(middle, bottom + MARGIN / 2 + key_height / 2, key, LABEL_SIZE, color=FAINT))
    ax.set(xlim=(middle - width / 2, middle + width / 2), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    return ax


def _size(node: Node) -> tuple[float, float]:
    if node.kind == "start":
        return 1, 1
    if node.kind == "action":
        width, height = extent(node.label, LABEL_SIZE)
        return width + 12, height + 5
    width, height = extent(node.label, NAME_SIZE)
    ring = 6 if node.kind == "terminal" else 0
    return max(40, 1.15 * width + 12) + ring, max(40, 1.3 * height + 12) + ring


def _layout(nodes: Sequence[Node], arrows: Sequence[Arrow], direction: str) -> pygraphviz.AGraph:
    """Graphviz sees only numbers and empty boxes, never the users' text."""
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, nodesep=0.3, ranksep=0.3)
    for i, node in enumerate(nodes):
        width, height = _size(node)
        shape = "box" if node.kind == "action" else "ellipse"
        graph.add_node(i, label="", shape=shape, width=width / POINTS, height=height / POINTS, fixedsize=True)
    for i, arrow in enumerate(arrows):
        width, height = extent(arrow.label, LABEL_SIZE)
        room = f'fixedsize="true" width="{1.05 * width + 8:.0f}" height="{height + 2:.0f}"'
        box = f'<<table border="0" cellpadding="0" cellspacing="0" {room}><tr><td></td></tr></table>>'
        weight = 1 if arrow.label else 3  # keeps an action near its state
        graph.add_edge(
            arrow.tail, arrow.head, key=str(i), label=box if arrow.label else "", arrowsize=0.8, weight=weight
        )
    graph.layout("dot")
    return graph


def _crowding(graph: pygraphviz.AGraph) -> float:
    """By how much the layout must shrink to fit half a page."""
    left, bottom, right, top = _numbers(graph.graph_attr["bb"])
    return max((right - left) / (7.5 * POINTS), (top - bottom) / (4.5 * POINTS), 1)


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _draw_node(ax: Axes, node: Node, x: float, y: float) -> None:
    width, height = _size(node)
    if node.kind == "action":
        corner = (x - width / 2 + 3, y - height / 2 + 3)
        ax.add_patch(FancyBboxPatch(corner, width - 6, height - 6, "round,pad=3", fc=COLOURS[0], ec="none"))
        ax.add_artist(Lettering(x, y, node.label, LABEL_SIZE, color=PAPER))
    elif node.kind != "start":
        for inset in (0, 6) if node.kind == "terminal" else (0,):
            ax.add_patch(Ellipse((x, y), width - inset, height - inset, fc="#eef4f9", ec=INK, lw=1))
        ax.add_artist(Lettering(x, y, node.label, NAME_SIZE))


def _draw_arrow(ax: Axes, arrow: Arrow, placed: Any) -> None:
    """Graphviz gives the arrow's tip, and then the control points of a cubic Bézier spline."""
    tip, *spline = np.array([_numbers(point) for point in placed["pos"].removeprefix("e,").split()])
    codes = [Path.MOVETO] + [Path.CURVE4] * (len(spline) - 1)
    ax.add_patch(PathPatch(Path(spline, codes), fill=False, ec=INK, lw=0.9))
    across = (tip - spline[-1])[::-1] * (0.33, -0.33)
    ax.add_patch(Polygon([tip, spline[-1] + across, spline[-1] - across], fc=INK, ec="none"))
    if arrow.label:
        x, y = _numbers(placed["lp"])
        ax.add_artist(Lettering(x, y, arrow.label, LABEL_SIZE))
