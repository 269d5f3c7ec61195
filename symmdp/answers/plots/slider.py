"""Sliders for a notebook. Each step solves the model afresh, exactly, with the numbers written in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from symmdp.answers.plots.scene import scene_of
from symmdp.errors import InputError
from symmdp.syntax.term import Quantity

if TYPE_CHECKING:
    from symmdp.answers.plots.widget import Sliders


def slider(subject: Any, *quantities: str, over: Any = None, kind: str | None = None) -> Sliders:
    """A picture that follows sliders. It takes what `plot` takes.

    Parameters
    ----------
    over
        The parameters that slide: a name, a list, or a mapping to their ends, as in `{"r": (-2, 0)}`. By
        default all do. Any that are left free become the axes of the picture.

    Examples
    --------
    >>> import symmdp as sm
    >>> widget = sm.slider(sm.value(sm.load("gridworld")))
    >>> widget.sliders["gamma"].value = 0.5
    >>> widget.scene.model.discount
    1/2
    """
    from symmdp.answers.plots.widget import Sliders

    scene = scene_of(subject, quantities, over if isinstance(over, Mapping) else None)
    chosen = over if isinstance(over, Mapping | list | tuple | None) else [over]
    names = [scene.model.ranges.name(key) for key in chosen or scene.model.parameters]
    if not names or not set(names) <= set(scene.model.parameters):
        raise InputError(
            f"a slider needs a free parameter; the model has {', '.join(scene.model.parameters) or 'none'}"
        )
    return Sliders(scene if scene.asked else scene.asking(Quantity("V")), names, kind)
