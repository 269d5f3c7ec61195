"""From the keywords of a model to its fields, with every check, and back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from symmdp.algebra import Exact, variable
from symmdp.errors import InputError, located
from symmdp.model.bandits import bandit
from symmdp.model.clock import discounting
from symmdp.model.continuous import is_retimed, uniformised
from symmdp.model.declarations import Declarations
from symmdp.model.grid import read_layout
from symmdp.model.gridworld import gridworld
from symmdp.model.labels import State, as_name, spelling
from symmdp.model.observations import read_observations
from symmdp.model.policy import read_policies, read_policy
from symmdp.model.scalars import Scalars, name_of
from symmdp.model.stages import unrolled
from symmdp.model.table import Table, tabulate, with_action
from symmdp.model.written import (
    as_mapping,
    as_whole_number,
    check_keys,
    line_of,
    notes_in,
    plain,
    quoted,
    refusal,
)
from symmdp.syntax import Notation, notation

if TYPE_CHECKING:
    from symmdp.model.mdp import MDP

DYNAMICS = ("transitions", "chain", "grid", "arms", "stages", "rates")
GOES_WITH = {"contexts": "arms", "reward_rates": "rates", "discount_rate": "rates", "clock": "rates"}
KEYS = (
    *("name", "notes", "notation", "discount", "parameters", "horizon", "objective", "terminal", "start"),
    *(*DYNAMICS, "state_rewards", "entry_rewards", "observations", "policies", "policy", "layout"),
    *("time", *GOES_WITH),
)
OBJECTIVES = {
    "maximise": False,
    "maximize": False,
    "max": False,
    "minimise": True,
    "minimize": True,
    "min": True,
}


def read_into(mdp: MDP, keywords: Mapping[str, Any]) -> None:
    """Fill in a new model. Its later fields are read against its earlier ones."""
    check_keys(keywords, KEYS, "a model")
    given = {key: value for key, value in keywords.items() if value is not None}
    for key in (key for key in given if GOES_WITH.get(key, key) not in given):
        raise refusal(f"{key} goes with {GOES_WITH[key]}, which this model does not have", key)
    given, clock = uniformised(given) if "rates" in given else (given, None)
    declarations = Declarations(given.get("parameters"), given.get("discount", "gamma"))
    scalars, fields = declarations.scalars, vars(mdp)
    fields["table"], fields["terminal"] = _read_dynamics(given, scalars)
    fields.update(
        name=_read_text(given["name"], "name") if "name" in given else None,
        discount=declarations.discount,
        clock=clock,
        horizon=_read_horizon(given.get("horizon")),
        minimise=_read_objective(given.get("objective", "maximise")),
        start=_read_start(mdp, given["start"], scalars) if "start" in given else None,
        state_rewards=_read_rewards(mdp, given, "state_rewards", scalars),
        entry_rewards=_read_rewards(mdp, given, "entry_rewards", scalars),
        observations=read_observations(mdp, given["observations"], scalars)
        if "observations" in given
        else None,
        grid=read_layout(mdp, given["layout"]) if "layout" in given else None,
        policies=read_policies(mdp, given.get("policies"), scalars),
        policy=None,
        policy_name=None,
    )
    if isinstance(policy := given.get("policy"), str):
        fields.update(policy=mdp.policy_named(policy), policy_name=None if policy == "pi" else str(policy))
    elif policy is not None:
        fields.update(policy=read_policy(mdp, policy, scalars))
    fields["ranges"], narrowed = declarations.settle()
    fields.update(
        notation=_read_notation(mdp, given.get("notation")),
        decimals=scalars.decimals,
        remarks=(
            *(_read_text(note, "a note") for note in notes_in(given)),
            *narrowed,
            *rescaling_note(scalars.rescaled),
        ),
    )


def _read_dynamics(given: dict[str, Any], scalars: Scalars) -> tuple[Table, dict[State, Exact]]:
    """The table and the terminal values. A grid, a bandit or a time rewrites keywords in `given`."""
    found = [key for key in given if key in DYNAMICS]
    if len(found) != 1:
        fault = f"but this one has {' and '.join(found)}" if found else "and this one has none"
        raise refusal(f"a model has one of transitions, chain and grid, {fault}", found and found[1])
    terminal = _read_terminal(given.get("terminal", ()), scalars)
    with located(line_of(found[0])):
        if "time" in given or "stages" in given:
            given.update(unrolled(given, terminal, scalars))
            terminal = given["terminal"]
            for key in [key for key, value in given.items() if value is None]:
                del given[key]
        if "arms" in given:
            given.update(bandit(given["arms"], given.get("contexts"), scalars) | given)
        if "grid" in given:
            world = gridworld(given["grid"], terminal, scalars)
            terminal = world["terminal"]
            given.update(world | given)
        rows = with_action(given["chain"]) if "chain" in given else given["transitions"]
        if isinstance(rows, Table):
            return rows.map(scalars.probability, scalars.number), terminal
        return tabulate(rows, terminal, scalars), {plain(state): x for state, x in terminal.items()}


def _read_terminal(given: object, scalars: Scalars) -> dict[State, Exact]:
    if isinstance(given, set | frozenset):
        given = sorted(given, key=spelling)
    states = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for state in states:
        as_name(state, "a state")
    return {state: scalars.number(given[state] if isinstance(given, Mapping) else 0) for state in states}


def _read_start(mdp: MDP, given: object, scalars: Scalars) -> dict[State, Exact]:
    if isinstance(given, list):
        raise refusal(
            f"start is a state, or a distribution such as {{A: 1/2, B: 1/2}}, not {quoted(given)}", given
        )
    return scalars.weights(given if isinstance(given, Mapping) else {mdp.state(given): 1}, mdp.state, "start")


def _read_rewards(mdp: MDP, given: Mapping[str, Any], key: str, scalars: Scalars) -> dict[State, Exact]:
    rewards = {}
    for name, reward in as_mapping(given.get(key), key, "{A: 1, B: -2}").items():
        state = mdp.state(name)
        if key == "state_rewards" and state in mdp.terminal:
            advice = f"give it a value with terminal: {{{mdp.label(state)}: {quoted(reward)}}}"
            raise refusal(
                f"{mdp.label(state)} is terminal, so no step leaves it to earn state_rewards; {advice}", name
            )
        rewards[state] = scalars.number(reward)
    return rewards


def _read_horizon(given: object) -> int | None:
    unbounded = given is None or str(given).casefold() in ("unbounded", "infinite", "inf", "oo", "∞")
    return None if unbounded else as_whole_number(given, "the horizon")


def _read_objective(given: object) -> bool:
    if str(given).casefold() not in OBJECTIVES:
        raise refusal(f"the objective is maximise or minimise, not {quoted(given)}", given)
    return OBJECTIVES[str(given).casefold()]


def _read_text(given: object, what: str) -> str:
    if isinstance(given, list | Mapping):
        raise refusal(f"{what} must be text; put it in quotes", given)
    return str(given)


def _read_notation(mdp: MDP, given: Any) -> Notation:
    with located(line_of(given)):
        chosen = notation(given)
        if chosen.discount in mdp.parameters and chosen.discount != "gamma" and "gamma" in mdp.parameters:
            raise InputError(
                f"this notation writes the discount as {chosen.discount}, which is another parameter"
            )
    return chosen


def rescaling_note(rescaled: Iterable[str]) -> list[str]:
    places = list(rescaled)
    where = "; ".join(places[:3]) + (" and others" if len(places) > 3 else "")
    return [f"The probabilities of {where} missed 1 by rounding, and were rescaled."] if places else []


def keywords_of(mdp: MDP) -> dict[str, Any]:
    """Keywords that build this model again."""
    ranges = mdp.ranges
    return {
        "name": mdp.name,
        "notes": mdp.remarks,
        "notation": mdp.notation,
        "discount": mdp.discount if ranges.plain_discount or not ranges.discount else ranges.discount,
        "parameters": ranges.declarations(),
        "horizon": mdp.horizon,
        "objective": "minimise" if mdp.minimise else None,
        "terminal": mdp.terminal,
        "start": mdp.start,
        "transitions": mdp.table,
        "state_rewards": mdp.state_rewards,
        "entry_rewards": mdp.entry_rewards,
        "observations": mdp.observations and mdp.observations.rows(),
        "policies": mdp.policies,
        "policy": mdp.policy_name or mdp.policy,
        "layout": mdp.grid and mdp.grid.layout(),
    }


def keywords_with(mdp: MDP, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of this model, with some changed."""
    keywords = keywords_of(mdp)
    parameters, old = keywords["parameters"], mdp.ranges.discount
    if "discount" in changes and old and (old in mdp.fixed or mdp.discount != variable(old)):
        parameters.pop(old, None)
    if mdp.clock and is_retimed(mdp, changes):
        keywords |= mdp.clock.keywords(mdp)
        for name in discounting(mdp) if "discount_rate" in changes else [old]:
            parameters.pop(name, None)
    added = as_mapping(changes.get("parameters"), "parameters", "{p: 0 <= p <= 1}")
    for name in map(name_of, added):
        if name in mdp.fixed and name != old:
            raise InputError(f"{name} is already fixed, so it cannot be given a range")
        parameters.pop(name, None)
    parameters = {mdp.ranges.symbols.get(name, name): spec for name, spec in parameters.items()} | dict(added)
    if any(key in changes for key in DYNAMICS):
        keywords.update(transitions=None, layout=None)
    elif "terminal" in changes:
        ended = _read_terminal(changes["terminal"] or (), Scalars())
        keywords["transitions"] = [row for row in mdp.rows if row.state not in ended]
    if "policies" in changes and mdp.policy_name != "uniform":
        keywords["policy"] = mdp.policy
    if isinstance(changes.get("policy"), str) and changes["policy"] == "pi":
        changes = {**changes, "policy": keywords["policy"] or "pi"}
    return keywords | dict(changes) | {"parameters": parameters}
