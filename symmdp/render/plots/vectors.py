"""The α-vectors of a POMDP with two states: lines over the belief, and the best of them."""

from collections.abc import Hashable, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from symmdp.algebra import Rational
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.render.plots.canvas import COLOURS, canvas, label, tidy
from symmdp.syntax.term import Quantity, term


def alpha_lines(
    mdp: MDP, horizon: int, plans: Sequence[tuple[Hashable, Sequence[Rational]]], ax: Axes | None = None
) -> Axes:
    """Each plan as a faint line in the colour of its action, drawn boldly where it is the best."""
    if len(mdp.states) - len(mdp.terminal) != 2:
        raise InputError(
            "α-vectors are drawn only for two states that are not terminal; show them as a table"
        )
    ax, colours = canvas(ax), dict(zip(mdp.all_actions, cycle(COLOURS), strict=False))
    lines = sorted(plans, key=lambda plan: plan[1][0] - plan[1][1], reverse=mdp.minimise)
    slopes, heights = [v[0] - v[1] for _, v in lines], [v[1] for _, v in lines]
    crossings = ((heights[i] - heights[i + 1]) / (slopes[i + 1] - slopes[i]) for i in range(len(lines) - 1))
    ends, best, unnamed = [0.0, *map(float, crossings), 1.0], [], set(mdp.all_actions)
    for i, (action, _) in enumerate(lines):
        x = np.array([0, 1, *ends[i : i + 2]])
        y = float(heights[i]) + float(slopes[i]) * x
        name = label(names(mdp, action), mdp.notation) if action in unnamed else None
        ax.plot(x[:2], y[:2], color=colours[action], lw=0.7, alpha=0.35)
        ax.plot(x[2:], y[2:], color=colours[action], lw=2.5, label=name, zorder=3)
        unnamed.discard(action)
        best += list(y[2:])
    spread = max(best) - min(best) or 1
    below, above = (0.15, 0.8) if mdp.minimise else (0.8, 0.15)
    ax.set(xlim=(0, 1), ylim=(min(best) - below * spread, max(best) + above * spread))
    axes = Quantity("b", names(mdp, mdp.states[0])), Quantity("J", policy="*", steps=term(horizon))
    return tidy(ax, *(label((x,), mdp.notation) for x in axes))
