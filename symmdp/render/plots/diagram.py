"""The state diagram. Labels are measured first, Graphviz finds room for them, and matplotlib draws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pygraphviz
from matplotlib.axes import Axes
from matplotlib.bezier import BezierSegment
from matplotlib.patches import Ellipse, FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from symmdp.render.plots.canvas import COLOURS, FAINT, INK, PAPER, Floats, Lettering, canvas, extent

POINTS = 72  # to an inch; all lengths here are in points
NAME_SIZE, LABEL_SIZE, MARGIN = 13, 10.5, 6
WIDEST = 14 * POINTS
ACTION_COLOUR = COLOURS[0]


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
    sizes = np.array([*map(_size, nodes), *(extent(arrow.label, LABEL_SIZE) for arrow in arrows)])
    centres, splines = _layout(nodes, arrows, sizes)
    curves = [_sampled(spline) for spline in splines]
    for i, arrow in enumerate(arrows):
        if arrow.label:
            others = np.concatenate([np.full((1, 2), np.inf), *curves[:i], *curves[i + 1 :]])
            centres[len(nodes) + i] = _clearer_side(len(nodes) + i, centres, sizes, curves[i], others)
    ax = _framed(np.concatenate([centres - sizes / 2, centres + sizes / 2, *curves]), key, ax)
    for node, centre, size in zip(nodes, centres, sizes, strict=False):
        _draw_node(ax, node, *centre, *size)
    for arrow, spline, (x, y) in zip(arrows, splines, centres[len(nodes) :], strict=True):
        _draw_arrow(ax, spline, ACTION_COLOUR if nodes[arrow.head].kind == "action" else INK)
        ax.add_artist(Lettering(x, y, arrow.label, LABEL_SIZE))
    return ax


def _size(node: Node) -> tuple[float, float]:
    if node.kind == "start":
        return 5, 5
    if node.kind == "action":
        width, height = extent(node.label, LABEL_SIZE)
        return width + 12, height + 5
    width, height = extent(node.label, NAME_SIZE)
    ring = 6 if node.kind == "terminal" else 0
    return max(40, 1.15 * width + 12) + ring, max(40, 1.3 * height + 12) + ring


def _layout(nodes: Sequence[Node], arrows: Sequence[Arrow], sizes: Floats) -> tuple[Floats, list[Floats]]:
    """The centres of the nodes and then of the labels; and for each arrow its tip, and then a Bézier spline.

    Graphviz sees only numbers and empty boxes, never the users' text.
    """
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR", nodesep=0.3, ranksep=0.3)
    for i, (node, (width, height)) in enumerate(zip(nodes, sizes / POINTS, strict=False)):
        shape = "box" if node.kind == "action" else "ellipse"
        graph.add_node(i, label="", shape=shape, width=width, height=height, fixedsize=True)
    for i, (arrow, (width, height)) in enumerate(zip(arrows, sizes[len(nodes) :], strict=True)):
        room = f'fixedsize="true" width="{1.05 * width + 8:.0f}" height="{height + 2:.0f}"'
        box = f'<<table border="0" cellpadding="0" cellspacing="0" {room}><tr><td></td></tr></table>>'
        style = {"label": box} if arrow.label else {"weight": 3}  # keeps an action near its state
        graph.add_edge(arrow.tail, arrow.head, key=str(i), arrowsize=0.8, **style)
    graph.layout("dot")
    edges = [graph.get_edge(arrow.tail, arrow.head, key=str(i)).attr for i, arrow in enumerate(arrows)]
    splines = [_points(edge["pos"].removeprefix("e,")) for edge in edges]
    centres = [_points(graph.get_node(i).attr["pos"])[0] for i in range(len(nodes))]
    centres += [_points(edge["lp"] or edge["pos"].removeprefix("e,"))[0] for edge in edges]
    return np.array(centres), splines


def _points(text: str) -> Floats:
    return np.array([point.split(",") for point in text.split()], dtype=float)


def _sampled(spline: Floats) -> Floats:
    segments = (BezierSegment(spline[k : k + 4]) for k in range(1, len(spline) - 1, 3))
    return np.concatenate([segment(np.linspace(0, 1, 24)) for segment in segments])


def _clearer_side(k: int, centres: Floats, sizes: Floats, own: Floats, others: Floats) -> Floats:
    """Graphviz puts label k above its arrow. It goes below if that leaves less doubt about whose it is."""

    def clearance(centre: Floats) -> float:
        to_boxes = np.delete(abs(centres - centre) - sizes / 2, k, axis=0)
        return (np.concatenate([to_boxes, abs(others - centre)]) - sizes[k] / 2).max(axis=1).min()

    nearest = own[np.linalg.norm(own - centres[k], axis=1).argmin()]
    mirrored = 2 * nearest - centres[k]
    crosses = (abs(own - mirrored) < sizes[k] / 2 - 2).all(axis=1).any()
    better = clearance(centres[k]) < 12 and clearance(mirrored) > max(clearance(centres[k]), 2)
    return mirrored if better and not crosses else centres[k]


def _framed(points: Floats, key: str, ax: Axes | None) -> Axes:
    """Axes that hold the points and, under them, the key."""
    (left, bottom), (right, top) = points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN
    key_width, key_height = extent(key, LABEL_SIZE)
    middle, width, bottom = (left + right) / 2, max(right - left, key_width + MARGIN), bottom - key_height
    scale = min(1, WIDEST / max(width, top - bottom)) / POINTS
    ax = canvas(ax, (scale * width, scale * (top - bottom)))
    ax.add_artist(Lettering(middle, bottom + key_height / 2, key, LABEL_SIZE, color=FAINT))
    ax.set(xlim=(middle - width / 2, middle + width / 2), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    return ax


def _draw_node(ax: Axes, node: Node, x: float, y: float, width: float, height: float) -> None:
    if node.kind == "start":
        ax.add_patch(Ellipse((x, y), width, height, color=INK))
    elif node.kind == "action":
        corner = (x - width / 2 + 3, y - height / 2 + 3)
        ax.add_patch(FancyBboxPatch(corner, width - 6, height - 6, "round,pad=3", color=ACTION_COLOUR))
        ax.add_artist(Lettering(x, y, node.label, LABEL_SIZE, color=PAPER))
    else:
        for inset in (0, 6) if node.kind == "terminal" else (0,):
            ax.add_patch(Ellipse((x, y), width - inset, height - inset, fc="#eef4f9", ec=INK, lw=1))
        ax.add_artist(Lettering(x, y, node.label, NAME_SIZE))


def _draw_arrow(ax: Axes, spline: Floats, colour: str) -> None:
    tip, base = spline[0], spline[-1]
    codes = [Path.MOVETO] + [Path.CURVE4] * (len(spline) - 2)
    ax.add_patch(PathPatch(Path(spline[1:], codes), fill=False, ec=colour, lw=0.9))
    across = (tip - base)[::-1] * (0.33, -0.33)
    ax.add_patch(Polygon([tip, base + across, base - across], fc=colour, ec="none"))
