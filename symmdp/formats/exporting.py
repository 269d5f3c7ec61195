"""What the writers of other tools' formats share: refusing what a format cannot hold, and endless form."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from symmdp.algebra import Exact, Rational, total
from symmdp.errors import InputError
from symmdp.model import MDP, Action, Outcome, State
from symmdp.model.control import LinearQuadratic
from symmdp.model.mdp import require_model
from symmdp.model.table import CHAIN_ACTION
from symmdp.model.written import as_list

OPTIONAL = ("start", "policy", "policies", "horizon", "objective", "observations", "clock")


def refuse_unheld(mdp: MDP, format: str, holds: Collection[str] = ()) -> None:
    """Refuse a model that has one of the optional keys, or a free parameter, unless the format holds it."""
    if isinstance(mdp, LinearQuadratic):
        raise InputError(f"{format} cannot hold a linear-quadratic system; write it as YAML")
    has = {key: getattr(mdp, key) not in (None, {}) for key in OPTIONAL if key != "objective"}
    if keys := [key for key in OPTIONAL if has.get(key, mdp.minimise) and key not in holds]:
        raise unheld(format, " or ".join(keys), *keys)
    if mdp.parameters and "parameters" not in holds:
        names, first = " or ".join(mdp.parameters), mdp.parameters[0]
        advice = f"give each a value, with --at {first}=… or mdp.at({first}=…)"
        raise InputError(f"{format} cannot hold the symbol {names}; {advice}")


def unheld(format: str, what: str, *keys: str) -> InputError:
    options, keywords = " ".join(f"--without {key}" for key in keys), ", ".join(map(repr, keys))
    advice = f"; to leave that out, use {options} (in Python, without=[{keywords}])"
    return InputError(f"{format} cannot hold the model's {what}{advice if keys else ''}")


def stripped(mdp: MDP, without: Iterable[str]) -> MDP:
    """The model without some of its keys. Without `parameters`, they lose their ranges."""
    require_model(mdp)
    keys = [without] if isinstance(without, str) else as_list(without or (), "without", '["start"]')
    changes: dict[str, Any] = dict.fromkeys(map(str, keys))
    for key in changes.keys() - (known := (*OPTIONAL, "discount", "parameters")):
        raise InputError(f"{key} cannot be left out; choose from {', '.join(known)}")
    if "parameters" in changes:
        changes["parameters"] = dict.fromkeys(mdp.parameters, "real")
    return mdp.replace(**changes) if changes else mdp


def expected_reward(outcomes: Iterable[Outcome]) -> Exact:
    return total(p * r for _, p, r in outcomes)


def merged(outcomes: Iterable[Outcome]) -> dict[State, list[Outcome]]:
    """The outcomes, grouped by next state."""
    groups: dict[State, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.next, []).append(outcome)
    return groups


@dataclass(frozen=True)
class Endless:
    """A model in which every state has an action, and which has the same V and Q.

    A terminal state loops for ever and pays 0. One with a value pays that once, on its way to an added state.
    Where no state has a choice, all share one action. Names that are 0, 1, 2… are put in that order.
    """

    states: list[State]
    actions: list[Action]
    outcomes: Mapping[State, Mapping[Action, tuple[Outcome, ...]]]

    def require_every_action(self, mdp: MDP, format: str) -> None:
        for state, own in self.outcomes.items():
            for action in (action for action in self.actions if action not in own):
                lack = f"{mdp.label(state)} lacks {mdp.label(action)}"
                raise unheld(format, f"actions, which depend on the state: {lack}")


def endless(mdp: MDP) -> Endless:
    outcomes = {state: own for state, own in mdp.outcomes.items() if own}
    actions = _ordered(mdp, mdp.all_actions)
    if mdp.is_chain and len(actions) > 1 and not mdp.observations:
        actions = [CHAIN_ACTION]
        outcomes = {state: {CHAIN_ACTION: next(iter(own.values()))} for state, own in outcomes.items()}
    labels = set(map(mdp.label, mdp.states))
    sink = next(name for n in count(1) if (name := "end" + "_" * (n - 1)) not in labels)
    added = {sink: Rational(0)} if any(mdp.terminal.values()) else {}
    for state, value in {**mdp.terminal, **added}.items():
        outcomes[state] = dict.fromkeys(actions, (Outcome(sink if value else state, Rational(1), value),))
    return Endless([*_ordered(mdp, mdp.states), *added], actions, outcomes)


def _ordered(mdp: MDP, names: Collection[Any]) -> list[Any]:
    numbered = set(map(mdp.label, names)) == set(map(str, range(len(names))))
    return sorted(names, key=lambda name: int(mdp.label(name))) if numbered else list(names)
