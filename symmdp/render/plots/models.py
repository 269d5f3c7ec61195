"""Pictures of a model itself: its state diagram, or its map."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes

from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.labels import Action, State
from symmdp.model.table import Outcome
from symmdp.render.gridworld import rewards_by_place, unusual
from symmdp.render.model import name, number
from symmdp.render.plots.canvas import label
from symmdp.render.plots.diagram import Arrow, Node, state_diagram
from symmdp.render.plots.maps import grid_map
from symmdp.syntax.term import Words

MAX_DIAGRAM_TRANSITIONS = 120


def model_diagram(mdp: MDP, ax: Axes | None = None) -> Axes:
    """The state diagram, with a box for each action of a state that has a choice."""
    if (count := len(mdp.table.next)) > MAX_DIAGRAM_TRANSITIONS:
        raise LimitError(
            f"a state diagram holds at most {MAX_DIAGRAM_TRANSITIONS} transitions, and the model has "
            f"{count:,}; plot a quantity instead"
        )

    def text(*words: Words) -> str:
        return "\n".join(label(line, mdp.notation) for line in words)

    nodes = [Node(text(*_caption(mdp, s)), "terminal" if s in mdp.terminal else "state") for s in mdp.states]
    arrows = []
    for state, p in (mdp.start or {}).items():
        arrows.append(Arrow(len(nodes), mdp.index[state], text((number(mdp, p),)) if p != 1 else ""))
        nodes.append(Node("", "start"))
    for state, actions in _moves(mdp).items():
        for action, outcomes in actions.items():
            tail = mdp.index[state]
            if len(actions) > 1:
                arrows.append(Arrow(tail, tail := len(nodes)))
                nodes.append(Node(text((name(mdp, action),), *_earning(mdp, state, action)), "action"))
            lines: dict[State, list[Words]] = defaultdict(list)
            for after, p, reward in outcomes:
                lines[after].append((number(mdp, p), ", ", number(mdp, reward)))
            arrows += [Arrow(tail, mdp.index[after], text(*own)) for after, own in lines.items()]
    key = f"labels: {'rate' if mdp.clock else 'probability'}, {'cost' if mdp.minimise else 'reward'}"
    return state_diagram(nodes, arrows, key, ax)


def _moves(mdp: MDP) -> Mapping[State, Mapping[Action, Sequence[Outcome]]]:
    """In continuous time, the jumps with their rates."""
    if not mdp.clock:
        return mdp.outcomes
    found: dict[State, dict[Action, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for state, action, after, rate, reward in mdp.clock.jumps(mdp):
        found[state][action] += [Outcome(after, rate, reward)] * bool(rate)
    return found


def _earning(mdp: MDP, state: State, action: Action) -> list[Words]:
    rate = mdp.clock and mdp.clock.reward_rates.get((state, action))
    return [(number(mdp, rate), " / time")] if rate else []


def _caption(mdp: MDP, state: State) -> list[Words]:
    worth = mdp.terminal.get(state, 0)
    earning = _earning(mdp, state, *own) if len(own := mdp.actions(state)) == 1 else []
    return [(name(mdp, state),), *([("worth ", number(mdp, worth))] if worth != 0 else []), *earning]


def model_map(mdp: MDP, ax: Axes | None = None) -> Axes:
    """The map of a model that has one, with the name of each cell."""
    assert mdp.grid is not None
    lines = {s: _caption(mdp, s) + [("start",)] * (s in (mdp.start or ())) for s in mdp.grid.cells}
    for (_, state), reward in unusual(rewards_by_place(mdp, mdp.grid) or {}).items():
        if state in lines:
            lines[state].append(("costs " if mdp.minimise else "pays ", number(mdp, reward)))
    captions = {s: "\n".join(label(line, mdp.notation) for line in own) for s, own in lines.items()}
    return grid_map(mdp.grid, {}, {}, captions, ax)
