"""On the 5×5 gridworld, a slider's step should take less time to recompute than to redraw."""

from functools import partial
from itertools import count

from harness import compare, seconds
from matplotlib.backends.backend_agg import FigureCanvasAgg

import symmdp as sm
from symmdp.render.plots.canvas import blank

gridworld = sm.load("gridworld")
discounts = (f"0.{k}" for k in count(71))


def recompute(quantity):
    """What a step needs: the model at a new point, its checked values and, for V*, the ties."""
    table = sm.ask(gridworld.at(gamma=next(discounts)), quantity)
    answers = [table.formula(state) for state in table] + [sm.ask(table.model, "pi*")] * ("*" in quantity)
    assert all(each.verdict == "verified" for each in answers)
    return [each() for each in answers[: len(table)]]


for quantity in ("V", "V*"):
    figure = sm.plot(gridworld.at(gamma=0.9), quantity, ax=blank()).figure
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    compare(
        f"slider step, {quantity}", seconds(partial(recompute, quantity)), "redraw", seconds(canvas.draw), 1
    )
