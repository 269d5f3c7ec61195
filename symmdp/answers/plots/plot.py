"""`plot`: the fitting picture of a model or a result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from symmdp.answers.plots import at_point, over_range
from symmdp.answers.plots.scene import Scene, scene_of
from symmdp.errors import InputError, suggestion_or_list
from symmdp.formats import write_file
from symmdp.formats.files import Source
from symmdp.render.plots.canvas import UNDATED, picture
from symmdp.render.plots.models import MAX_DIAGRAM_TRANSITIONS, model_diagram
from symmdp.syntax.term import Quantity

KINDS: dict[str, Callable[[Scene, Axes | None], Axes]] = {
    "diagram": lambda scene, ax: model_diagram(scene.model, ax),
    "map": at_point.layout,
    "grid": at_point.grid,
    "policy": at_point.policy,
    "bars": at_point.bars,
    "weights": at_point.weights,
    "curves": over_range.curves,
    "regions": over_range.regions,
    "heatmap": over_range.heat_map,
    "phases": over_range.phases,
}


def plot(
    subject: Any,
    *quantities: str,
    kind: str | None = None,
    over: Mapping[Any, Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a model or a result, and return the matplotlib axes.

    Parameters
    ----------
    subject
        A model, or a result such as `value(mdp)`, `optimal(mdp)` or `simulate(mdp)`.
    quantities
        What to draw of its model, such as "V(S0)" or "pi*".
    kind
        "diagram", "map", "grid", "policy", "bars", "weights", "curves", "regions", "heatmap" or "phases".
        By default it suits the subject and the number of free parameters.
    over
        The ends of the axes, as in `{"r": (-2, 0)}`. The first runs across.
    ax
        Where to draw. By default, on a new figure.

    Examples
    --------
    >>> import symmdp as sm
    >>> ax = sm.plot(sm.load("cyclic"), "V(S0)")
    >>> print(ax.get_xlabel(), ax.get_ylabel())
    $\\gamma$ $V(S_{0})$
    """
    if hasattr(subject, "draw") and not (quantities or kind or over):
        return subject.draw(ax)
    return draw(scene_of(subject, quantities, over), kind, ax)


def draw(scene: Scene, kind: str | None, ax: Axes | None) -> Axes:
    kind = fitting(scene) if kind is None else kind
    if kind not in KINDS:
        advice = suggestion_or_list(kind, KINDS)
        raise InputError(f"there is no picture called {kind}{advice}")
    return KINDS[kind](scene if scene.asked else scene.asking(Quantity("V")), ax)


def fitting(scene: Scene) -> str:
    """The kind of picture that suits what is asked, and the number of free parameters."""
    mdp = scene.model
    if not scene.asked:
        if mdp.grid:
            return "map" if mdp.parameters else "grid"
        if len(mdp.table.next) <= MAX_DIAGRAM_TRANSITIONS:
            return "diagram"
        return fitting(scene.asking(Quantity("V")))
    if len(mdp.parameters) > 1:
        return "phases" if scene.optimal and scene.numeric != [*scene.asked] else "heatmap"
    if mdp.parameters:
        return "regions" if scene.optimal else "curves"
    if all(quantity.kind in ("G_min", "G_max") for quantity in scene.asked):
        return "weights"
    if mdp.grid and scene.fills_a_grid:
        return "grid"
    if mdp.grid and mdp.grid.directions and not scene.numeric:
        return "policy"
    return "bars"


def save_plot(path: Source, subject: Any, *quantities: str, **options: Any) -> None:
    """Write `plot` to a PNG, SVG or PDF file, without opening a window."""
    if (format := Path(path).suffix.lower().removeprefix(".")) not in UNDATED:
        raise InputError("a picture is saved as .png, .svg or .pdf", file=str(path))
    write_file(path, picture(lambda ax: plot(subject, *quantities, ax=ax, **options), format))
