"""Pictures of a model whose parameters are all fixed."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from math import ceil

from matplotlib.axes import Axes

from symmdp.answers.plots.scene import Scene
from symmdp.answers.returns import return_bounds
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.columns import as_float
from symmdp.model.grid import Grid
from symmdp.model.quantities import names, resolve, state_of
from symmdp.render.plots import maps, returns
from symmdp.render.plots.models import model_map
from symmdp.syntax.term import Quantity, Sym

MAX_BARS = 60
MOST_STEPS = 60  # in a picture of discount weights


def layout(scene: Scene, ax: Axes | None) -> Axes:
    _grid_of(scene.model)
    return model_map(scene.model, ax)


def grid(scene: Scene, ax: Axes | None) -> Axes:
    """A number in each cell, with the policy's arrows."""
    scene.free(0)
    if not scene.fills_a_grid:
        raise InputError("a grid shows one number for each state, such as V")
    values = {state_of(scene.model, each.quantity): float(each()) for each in scene.answers()}
    ax = maps.grid_map(_grid_of(scene.model), values, _moves(scene, _actions(scene)), {}, ax)
    return scene.titled(ax, scene.shown_as(scene.numeric[0]))


def policy(scene: Scene, ax: Axes | None) -> Axes:
    """An arrow for each action that the policy takes, or that ties for the best."""
    scene.free(0)
    mdp, followed = scene.model, resolve(scene.model, scene.asked[0])
    exits = maps.figures({s: as_float(x) for s, x in mdp.terminal.items() if x != 0})
    if not _grid_of(mdp).directions:
        raise InputError("arrows need actions that move one way on the map, such as up or west")
    ax = maps.grid_map(_grid_of(mdp), {}, _moves(scene, _actions(scene, always=True)), exits, ax)
    mark = None if followed.policy == "pi" else followed.policy
    return scene.titled(ax, Quantity("pi", (), mark, followed.steps))


def _grid_of(mdp: MDP) -> Grid:
    if mdp.grid is None:
        raise InputError("the model has no map; give it a grid or a layout")
    return mdp.grid


def _actions(scene: Scene, always: bool = False) -> Mapping[Hashable, Collection[Hashable]]:
    """The actions behind the picture. Those of a random policy only clutter its values."""
    if scene.optimal:
        return {s: ties[0][1] or () for s, ties in scene.choice().ties.items()}
    mark = resolve(scene.model, scene.asked[0]).policy
    followed = scene.model.policy_named(mark) if mark not in (None, "*") else {}
    return followed if always or all(len(own) == 1 for own in followed.values()) else {}


def _moves(scene: Scene, actions: Mapping[Hashable, Collection[Hashable]]) -> maps.Moves:
    """Their arrows. One that ties at discount 1, but that no optimal deterministic policy takes, is pale."""
    mdp, directions, exits = scene.model, _grid_of(scene.model).directions, _grid_of(scene.model).exits
    whole = scene.asked and scene.optimal and not scene.optimal.args
    idle = scene.choice().details.get("idle", {}) if whole else {}
    return {
        s: {directions[a]: mdp.label(a) not in idle.get(mdp.label(s), ()) for a in own if a in directions}
        for s, own in actions.items()
        if s not in exits
    }


def bars(scene: Scene, ax: Axes | None) -> Axes:
    """One bar for each quantity. The optimal policy is shown by Q*, with the worse actions pale."""
    scene.free(0)
    mdp, pale = scene.model, []
    if not scene.numeric:
        best, steps = _actions(scene), scene.choice().quantity.steps
        Q = {(s, a): Quantity("Q", names(mdp, s, a), "*", steps) for s in best for a in mdp.actions(s)}
        pale = [scene.label(Q[s, a]) for s, a in Q if a not in best[s]]
        scene = scene.asking(*Q.values())
    if len(scene.quantities) > MAX_BARS:
        raise LimitError(
            f"{len(scene.quantities):,} bars are past the limit of {MAX_BARS}; name the quantities"
        )
    return scene.titled(maps.bars({scene.label(x.quantity): float(x()) for x in scene.answers()}, pale, ax))


def approximate(mdp: MDP, values: Mapping[Hashable, float], policy: Mapping, ax: Axes | None) -> Axes:
    """Floats by state: on the map, as bars, or where there are too many as a distribution."""
    scene = Scene(mdp, (), {})
    if mdp.grid:
        return scene.titled(
            maps.grid_map(mdp.grid, values, _moves(scene, {s: [a] for s, a in policy.items()}), {}, ax)
        )
    if len(values) > MAX_BARS:
        return scene.titled(maps.spread(list(values.values()), ax))
    return scene.titled(maps.bars({scene.label(*names(mdp, s)): x for s, x in values.items()}, ax=ax))


def weights(scene: Scene, ax: Axes | None) -> Axes:
    """γ^t, and the bounds on a return of t steps, for three effective horizons."""
    scene.free(0)
    mdp, gamma = scene.model, as_float(scene.model.discount)

    def bounds(steps: int | None) -> tuple[float, float]:
        low, high = return_bounds(mdp, steps)
        return float(low()), float(high())

    last = mdp.horizon or (max(6, round(3 / (1 - gamma))) if gamma < 1 else 20)
    steps = sorted({*range(1, last, ceil(last / MOST_STEPS)), last})
    limits = bounds(None) if mdp.horizon is None and gamma < 1 else ()
    symbol = scene.label(Sym(mdp.ranges.discount or "gamma"))
    return returns.discount_weights(gamma, {t: bounds(t) for t in steps}, limits, symbol, ax)
