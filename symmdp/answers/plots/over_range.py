"""Pictures over the range of one free parameter, or of two."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from symmdp.algebra import Real, Span, real_to_term
from symmdp.algebra.numeric import over_arrays
from symmdp.answers.optimality.choice import Choice
from symmdp.answers.plots.scene import Scene
from symmdp.errors import InputError
from symmdp.model.quantities import action_set, names, state_of
from symmdp.render.layout import length
from symmdp.render.model import listed
from symmdp.render.plots import charts
from symmdp.render.plots.canvas import Floats
from symmdp.render.plots.charts import Axis, Mask
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Name, Quantity, Term, Words, branches

CURVE_SAMPLES, HEAT_SAMPLES, PHASE_SAMPLES = 600, 150, 400  # along each axis
MOST_CURVES = 12
MOST_NAMED = 3  # states in the name of a policy

Actions = Mapping[Hashable, Term]  # the set of optimal actions in each state


def curves(scene: Scene, ax: Axes | None) -> Axes:
    (name,) = scene.free(1)
    return _curves(scene, name, scene.axis(name, CURVE_SAMPLES), (), {}, ax)


def _curves(
    scene: Scene,
    name: str,
    x: Axis,
    bands: Sequence[charts.Band],
    marks: Mapping[float, str],
    ax: Axes | None,
) -> Axes:
    mdp = scene.model
    moving = [q for q in scene.quantities if not _of_a_terminal_state(scene, q)] or scene.quantities
    if not moving:
        raise InputError("a policy is not a curve; ask for V or Q")
    shown = scene.asking(*moving[:: -(-len(moving) // MOST_CURVES)])
    values = {scene.label(each.quantity): each(**{name: x.points}) for each in shown.answers()}
    ax = charts.curves(x, values, "cost" if mdp.minimise else "value", bands, marks, ax)
    return shown.titled(ax, *[f"{len(values)} of {len(moving):,} curves"] * (len(values) < len(moving)))


def _of_a_terminal_state(scene: Scene, quantity: Quantity) -> bool:
    is_entry = quantity.kind == "V" and quantity not in scene.asked
    return is_entry and state_of(scene.model, quantity) in scene.model.terminal


def regions(scene: Scene, ax: Axes | None) -> Axes:
    """Curves, over a band for each optimal policy. A policy is shown by the Q* of the states that switch."""
    (name,) = scene.free(1)
    choice = scene.choice()
    x = scene.axis(name, CURVE_SAMPLES, [float(point) for point in choice.points])
    marks = {float(p): _breakpoint(scene, p) for p in choice.points if x.ends[0] < float(p) < x.ends[1]}
    policies = _policies(scene, choice)
    edges = pairwise([-np.inf, *map(float, choice.points), np.inf])
    bands = [
        charts.Band(max(low, x.ends[0]), min(high, x.ends[1]), text)
        for (low, high), text in zip(edges, _named(scene, policies), strict=True)
        if low < x.ends[1] and x.ends[0] < high
    ]
    if any(quantity.kind == "pi" for quantity in scene.asked):
        states = _switching(policies) or list(choice.ties)
        few = sum(len(scene.model.actions(s)) for s in states) <= MOST_CURVES
        steps = choice.quantity.steps
        scene = scene.asking(
            *(Quantity("Q" if few else "V", names(scene.model, s), "*", steps) for s in states)
        )
    return _curves(scene, name, x, bands, marks, ax)


def _policies(scene: Scene, choice: Choice) -> list[Actions]:
    """The optimal actions between each breakpoint and the next."""

    def after(point: Real | None, s: Hashable) -> Term:
        spans = [(where, tied) for where, tied in choice.ties[s] if not getattr(where, "is_point", False)]
        beyond = (
            tied
            for where, tied in spans or choice.ties[s]
            if not isinstance(where, Span) or point is None or where.high is None or point < where.high
        )
        return UNDEFINED if (tied := next(beyond)) is None else action_set(scene.model, tied)

    return [{s: after(point, s) for s in choice.ties} for point in (None, *choice.points)]


def _switching(policies: Sequence[Actions]) -> list[Hashable]:
    return [s for s in policies[0] if len({policy[s] for policy in policies}) > 1]


def _named(scene: Scene, policies: Sequence[Actions]) -> list[str]:
    """Each policy by what it does in the states that switch or, if those are many, by how it differs."""

    def doing(policy: Actions, states: Sequence[Hashable]) -> str:
        parts = [(*_either(policy[s]), " in ", *names(scene.model, s)) for s in states[:MOST_NAMED]]
        parts += [(f"and {len(states) - MOST_NAMED} more",)] * (len(states) > MOST_NAMED)
        return scene.label(*listed(parts, ", " if sum(map(length, parts)) < 24 else ",\n"))

    states = _switching(policies) or [s for s in policies[0] if len(scene.model.actions(s)) > 1]
    if len(states) <= MOST_NAMED:
        return ["best: " + doing(policy, states) for policy in policies]
    texts = ["policy 1" if policies[1:] else "one policy is best"]
    for k, policy in enumerate(policies[1:], 1):
        changes = [[s for s in states if earlier[s] != policy[s]] for earlier in policies[:k]]
        nearest = min(reversed(range(k)), key=lambda i: len(changes[i]))
        changed = f"{k + 1}: as {nearest + 1}, but {doing(policy, changes[nearest])}"
        texts.append(changed if changes[nearest] else texts[nearest])
    return texts


def _either(actions: Term) -> Words:
    return listed(((action,) for action in actions.children), " or ") or ("undefined",)


def _breakpoint(scene: Scene, point: Real) -> str:
    exact = to_text(real_to_term(point))
    return scene.label(exact if len(exact) <= 9 else f"≈ {float(point):.4g}".replace("-", "−"))


def _plane(scene: Scene, samples: int) -> tuple[Axis, Axis, dict[str, Floats]]:
    across, up = scene.free(2)
    x, y = (scene.axis(name, samples, inside=True) for name in (across, up))
    return x, y, dict(zip((across, up), np.meshgrid(x.points, y.points), strict=True))


def heat_map(scene: Scene, ax: Axes | None) -> Axes:
    """One quantity. Of several, it is the one of the state where episodes start, or else the first."""
    mdp, (x, y, points) = scene.model, _plane(scene, HEAT_SAMPLES)
    if not scene.quantities:
        raise InputError("a policy has no heat map; ask for V or Q")
    starts = [Name(mdp.label(s)) for s in mdp.start or ()]
    shown = scene.asking(min(scene.quantities, key=lambda q: not q.args or q.args[0] not in starts))
    (found,) = shown.answers()
    return shown.titled(charts.heat_map(x, y, found(**points), scene.label(found.quantity), ax))


def phases(scene: Scene, ax: Axes | None) -> Axes:
    """Where each policy is optimal."""
    (x, y, points), choice = _plane(scene, PHASE_SAMPLES), scene.choice()
    columns = {name: grid.ravel() for name, grid in points.items()}

    def holds(condition: Term) -> Mask:
        return over_arrays(condition, columns, len(x.points) * len(y.points)) > 0

    options = [branches(formula) for formula in choice.sets.values()]
    taken = np.array([np.argmax([holds(when) for _, when in own], axis=0) for own in options]).T
    inside = holds(scene.model.region.condition)
    if not inside.any():
        raise InputError("no part of the parameters' range lies within the axes; choose their ends with over")
    found = sorted(set(map(tuple, taken[inside].tolist())))
    policies = [{s: own[k][0] for s, own, k in zip(choice.ties, options, row, strict=True)} for row in found]
    areas: dict[str, Mask] = {}
    for text, row in zip(_named(scene, policies), found, strict=True):
        areas[text] = areas.get(text, False) | (inside & (taken == row).all(axis=1)).reshape(
            len(y.points), -1
        )
    return scene.titled(charts.phase_diagram(x, y, areas, ax))
