"""The widget that `slider` returns. It alone needs ipywidgets, which is optional."""

from dataclasses import replace
from functools import partial
from math import ceil, floor, log10
from typing import Any

from symmdp.answers.plots.plot import draw
from symmdp.answers.plots.scene import Scene
from symmdp.errors import InputError
from symmdp.render.plots.canvas import picture
from symmdp.syntax import to_text
from symmdp.syntax.term import Sym

try:
    import ipywidgets
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('sliders need ipywidgets: pip install "symmdp[notebook]"') from error

USUAL_DISCOUNT = 0.9


class Sliders(ipywidgets.VBox):
    """`sliders` holds one for each parameter, and `scene` is what they now show."""

    def __init__(self, whole: Scene, names: list[str], kind: str | None) -> None:
        self.whole, self.kind = whole, kind
        start = whole.model.domain.point() or {}
        self.sliders = {name: _slider(whole, name, float(start.get(name, 0))) for name in names}
        self.image, self.message = ipywidgets.Image(layout={"max_width": "640px"}), ipywidgets.Label()
        self.redraw()
        for each in self.sliders.values():
            each.observe(self.follow, "value")
        super().__init__(
            [*self.sliders.values(), self.message, self.image], layout={"align_items": "flex-start"}
        )

    def redraw(self) -> None:
        point = {name: f"{each.value:.12g}" for name, each in self.sliders.items()}
        self.scene = replace(self.whole, model=self.whole.model.at(point), over={}, drawn=[])
        self.image.value = picture(partial(draw, self.scene, self.kind), "png", dpi=100)

    def follow(self, change: object) -> None:
        """At a point outside the range, the reason takes the place of the picture."""
        try:
            self.redraw()
            self.message.value, self.image.layout.visibility = "", "visible"
        except InputError as error:
            self.message.value, self.image.layout.visibility = str(error), "hidden"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """With the picture itself, for readers who have no kernel."""
        return super()._repr_mimebundle_(**options) | {
            "image/png": bytes(self.image.value),
            "text/plain": "sliders",
        }


def _slider(scene: Scene, name: str, inside: float) -> ipywidgets.FloatSlider:
    """About a hundred round steps, short of any open end. It starts on one, at 0.9 for a discount."""
    low, high = scene.ends(name)
    places = 2 - floor(log10(high - low) + 0.5)
    step, bounds = 10.0**-places, scene.model.region.interval(name)
    if bounds.low is not None and not bounds.low_closed and float(bounds.low) == low:
        low += step / 2
    if bounds.high is not None and not bounds.high_closed and float(bounds.high) == high:
        high -= step / 2
    low, high = ceil(low / step - 1e-9) * step, floor(high / step + 1e-9) * step
    usual = round(USUAL_DISCOUNT if name == scene.model.ranges.discount else inside, places)
    return ipywidgets.FloatSlider(
        usual if low < usual < high else round((low + high) / 2, places),
        min=low,
        max=high,
        step=step,
        description=to_text(Sym(name), scene.model.notation),
        readout_format=f".{max(places, 0)}f",
        continuous_update=False,
    )
