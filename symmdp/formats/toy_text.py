"""Gymnasium's toy-text environments, which list their transitions in `P[s][a]`."""

from typing import Any

from symmdp.errors import InputError, suggestion
from symmdp.model import MDP

END = "end"
# Wrappers that leave the transitions and the rewards as they are.
HARMLESS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "Record", "Render", "HumanRendering")


def from_gymnasium(env: Any, discount: object = "gamma", **keywords: Any) -> MDP:
    """The model of an environment such as FrozenLake, CliffWalking or Taxi, or of its registered name.

    A step that terminates pays its reward, and then goes to an added terminal state, "end". The time limit
    is not part of the model. `discount` and the other keywords are those of `MDP`.

    Examples
    --------
    >>> from_gymnasium("FrozenLake-v1").states[-2:]
    (15, 'end')
    """
    env = _made(env) if isinstance(env, str) else env
    core = _unwrapped(env)
    rows = [
        (int(state), int(action), END if terminated else int(after), p, reward)
        for state, own in core.P.items()
        for action, outcomes in own.items()
        for p, after, reward, terminated in outcomes
    ]
    spec, start = getattr(env, "spec", None), getattr(core, "initial_state_distrib", ())
    limit = getattr(spec, "max_episode_steps", None)
    implied = {
        "name": getattr(spec, "id", None),
        "terminal": [END] if any(row[2] == END for row in rows) else [],
        "start": {state: float(p) for state, p in enumerate(start) if p} or None,
        "notes": [f"Gymnasium's time limit of {limit} steps was not imported."] if limit else [],
        "layout": _layout(core),
    }
    return MDP(rows, discount=discount, **implied | keywords)


def _layout(core: Any) -> list[list[int]] | None:
    """The states row by row, where they are the cells of a map, as in FrozenLake."""
    height, width = getattr(core, "nrow", 0), getattr(core, "ncol", 0)
    rows = [list(range(r * width, (r + 1) * width)) for r in range(height)]
    return rows if height * width == len(core.P) else None


def _made(name: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError(f"{name} needs Gymnasium: pip install gymnasium") from None
    known = [key for key, spec in gymnasium.registry.items() if ".toy_text." in str(spec.entry_point)]
    if name not in known:
        advice = suggestion(name, known) or f"; it has {', '.join(known)}"
        raise InputError(f"Gymnasium has no toy-text environment {name}{advice}")
    return gymnasium.make(name)


def _unwrapped(env: Any) -> Any:
    core = getattr(env, "unwrapped", env)
    if not isinstance(getattr(core, "P", None), dict):
        raise InputError(
            f"{type(core).__name__} has no table of transitions P; build it with MDP.from_function"
        )
    if getattr(core, "fickle_passenger", False):
        raise InputError(
            "the fickle passenger is not in Taxi's table of transitions, so it cannot be imported"
        )
    while env is not core:
        if not type(env).__name__.startswith(HARMLESS):
            advice = "pass env.unwrapped to import the environment without it"
            raise InputError(f"what the wrapper {type(env).__name__} does is not in the table P; {advice}")
        env = env.env
    return core
