"""Gymnasium's toy-text environments, which list their transitions in `P[s][a]`."""

from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

from symmdp.errors import InputError, suggestion
from symmdp.model import MDP
from symmdp.model.written import as_list, as_mapping, quoted

END = "end"
TOY_TEXT = "gymnasium.envs.toy_text."
# Gymnasium's own wrappers that leave the transitions and the rewards as they are.
HARMLESS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "Record", "Render", "HumanRendering")


def from_gymnasium(env: Any, discount: object = "gamma", **keywords: Any) -> MDP:
    """The model of an environment such as FrozenLake, CliffWalking or Taxi, of its name, or of its `P`.

    A step that terminates pays its reward, and then goes to an added terminal state, "end". The time limit
    is not part of the model. `discount` and the other keywords are those of `MDP`.

    Examples
    --------
    >>> from_gymnasium("FrozenLake-v1").states[-2:]
    (15, 'end')
    """
    env = _made(env) if isinstance(env, str) else env
    core = None if isinstance(env, Mapping) else _unwrapped(env)
    table = env if core is None else core.P
    rows = list(_rows(table))
    spec, start = getattr(env, "spec", None), getattr(core, "initial_state_distrib", ())
    limit = getattr(spec, "max_episode_steps", None)
    implied = {
        "name": getattr(spec, "id", None),
        "terminal": [END] if any(row[2] == END for row in rows) else [],
        "start": {state: float(p) for state, p in enumerate(start) if p} or None,
        "notes": [f"Gymnasium's time limit of {limit} steps was not imported."] if limit else [],
        "layout": _layout(core, table),
    }
    return MDP(rows, discount=discount, **implied | keywords)


def _rows(table: Mapping[Any, Any]) -> Iterator[tuple[Any, ...]]:
    for state, own in table.items():
        for action, outcomes in as_mapping(own, f"P[{state}]", "{0: [(1.0, 0, -1, False)]}").items():
            place = f"P[{state}][{action}]"
            if not (outcomes := list(as_list(outcomes, place, "[(1.0, 0, -1, False)]"))):
                raise InputError(f"{place} lists no outcomes")
            for outcome in outcomes:
                if not isinstance(outcome, tuple | list) or len(outcome) != 4:
                    wanted = "(probability, next, reward, terminated)"
                    raise InputError(f"{place} must list {wanted}, not {quoted(outcome)}")
                p, after, reward, terminated = outcome
                yield _name(state), _name(action), END if terminated else _name(after), p, reward


def _name(x: Any) -> Any:
    """NumPy's integers become Python's."""
    return x if type(x) is int or not isinstance(x, Integral) else int(x)


def _layout(core: Any, table: Mapping[Any, Any]) -> list[list[int]] | None:
    """The states row by row, where they are the cells of a map, as in FrozenLake."""
    height, width = getattr(core, "nrow", 0), getattr(core, "ncol", 0)
    rows = [list(range(r * width, (r + 1) * width)) for r in range(height)]
    return rows if height * width == len(table) and set(table) == set(range(len(table))) else None


def _made(name: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError(f"{name} needs Gymnasium: pip install gymnasium") from None
    known = [key for key, spec in gymnasium.registry.items() if str(spec.entry_point).startswith(TOY_TEXT)]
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
    steppers = [kind.__module__.startswith(TOY_TEXT) for kind in type(core).__mro__ if "step" in vars(kind)]
    if any(steppers) and not steppers[0]:
        advice = "pass env.unwrapped.P to import the table without it"
        raise InputError(f"what the step of {type(core).__name__} does is not in the table P; {advice}")
    while env is not core:
        if not (type(env).__module__.startswith("gymnasium.") and type(env).__name__.startswith(HARMLESS)):
            advice = "pass env.unwrapped to import the environment without it"
            raise InputError(f"what the wrapper {type(env).__name__} does is not in the table P; {advice}")
        env = env.env
    return core
