"""Continuous time, by uniformisation.

Let a clock tick at a rate Λ that is at least every state's rate of leaving. At a tick the process jumps with
probability rate/Λ, and otherwise stays. With a discount rate β, the ticks form an MDP with γ = Λ/(Λ + β), in
which a step earns the reward rate divided by Λ + β, and a reward at a jump is discounted once.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from symmdp.algebra import Exact, Rational, Region, total
from symmdp.errors import InputError, located
from symmdp.model.clock import Clock, require_steps
from symmdp.model.declarations import Declarations
from symmdp.model.labels import Action, State, as_name, find
from symmdp.model.ranges import region_of
from symmdp.model.scalars import Scalars, as_written
from symmdp.model.table import CHAIN_ACTION, pair_name
from symmdp.model.written import as_list, as_mapping, line_of, quoted, refusal
from symmdp.syntax.term import Sym, apply

if TYPE_CHECKING:
    from symmdp.model import MDP

OWN_KEYS = ("rates", "reward_rates", "discount_rate", "clock")
DISCRETE_KEYS = {"transitions", "chain", "grid", "arms", "stages", "time", "discount", "horizon"}
DISCRETE_KEYS |= {"state_rewards", "entry_rewards", "observations"}

Jumps = dict[tuple[State, Action], list[tuple[Any, Exact, Exact]]]  # next state, rate and reward


def uniformised(given: Mapping[str, Any]) -> tuple[dict[str, Any], Clock]:
    """The keywords of the discrete model that has the same values as one with `rates`, and its clock."""
    for key in (key for key in given if key in DISCRETE_KEYS):
        raise refusal(f"a model with rates has no {key}; it takes {', '.join(OWN_KEYS[1:])}", key)
    declarations = Declarations(given.get("parameters"), 0)
    scalars, written = declarations.scalars, given.get("discount_rate", "beta")
    if isinstance(symbol := scalars.term(written), Sym) and symbol.name not in declarations.written:
        declarations.conditions[scalars.declare(symbol.name)] = (apply(">=", symbol, 0),)
    rows, beta = list(_rows(given["rates"])), scalars.number(written)
    jumps: Jumps = {}
    for s, a, after, rate, reward in rows:
        pair = as_name(s, "a state"), as_name(a, "an action")
        jumps.setdefault(pair, []).append((after, scalars.number(rate), scalars.number(reward)))
    earning = _reward_rates(given.get("reward_rates"), jumps, scalars)
    clock = scalars.number(given["clock"]) if "clock" in given else None
    ranges = declarations.settle()[0]
    region = region_of(ranges.conditions)
    for what, x in (("discount rate", written), *(("rate", row[3]) for row in rows)):
        if not region.holds(scalars.number(x), ">="):
            raise refusal(f"the {what} {as_written(x)} can be negative; give a range under parameters", x)
    leaving = {pair: total(rate for _, rate, _ in own) for pair, own in jumps.items()}
    with located(line_of(given.get("clock"))):
        clock = _fastest(leaving, region) if clock is None else _checked(clock, leaving, region)
    gamma = clock / (clock + beta)
    discrete = {
        "discount": gamma,
        "parameters": {ranges.symbols.get(name, name): spec for name, spec in ranges.declarations().items()},
        "transitions": [
            (s, a, after, rate / clock, earning.get((s, a), 0) / (clock + beta) + gamma * reward)
            for (s, a), own in jumps.items()
            for after, rate, reward in (*own, (s, clock - leaving[s, a], 0))
            if rate
        ],
    }
    return {key: x for key, x in given.items() if key not in OWN_KEYS} | discrete, Clock(clock, beta, earning)


def is_retimed(mdp: MDP, changes: Mapping[str, Any]) -> bool:
    """Whether a model with these changes must be uniformised afresh."""
    stepped = [
        key for key in changes if key in DISCRETE_KEYS and (key == "discount" or changes[key] is not None)
    ]
    if stepped and changes.get("clock", True) is not None:
        require_steps(mdp, f"the key {stepped[0]}")
    return any(key in changes for key in OWN_KEYS[:-1]) or changes.get("clock") is not None


def _rows(given: object) -> Iterator[tuple[Any, ...]]:
    for row in as_list(given, "rates", "[[up, run, down, 2], …]"):
        if isinstance(row, str) or not isinstance(row, Sequence) or len(row) not in (3, 4, 5):
            forms = "[state, next, rate], or [state, action, next, rate] with perhaps a reward after it"
            raise refusal(f"a row of rates is {forms}, not {quoted(row)}", row)
        yield (row[0], CHAIN_ACTION, *row[1:], 0) if len(row) == 3 else (*row, 0)[:5]


def _reward_rates(given: object, jumps: Jumps, scalars: Scalars) -> dict[tuple[State, Action], Exact]:
    """The reward for each unit of time, by state, or by state and then action."""
    actions: dict[State, list[Action]] = {}
    for s, a in jumps:
        actions.setdefault(s, []).append(a)
    found = {}
    for key, own in as_mapping(given, "reward_rates", "{up: 6, down: {hurry: -2}}").items():
        s = key if key in actions else find(key, actions, "rates has no row for the state")
        for a, rate in (own if isinstance(own, Mapping) else dict.fromkeys(actions[s], own)).items():
            found[s, find(a, actions[s], f"the state {quoted(s)} has no action")] = scalars.number(rate)
    return found


def _fastest(leaving: Mapping[Any, Exact], region: Region) -> Exact:
    """The greatest rate of leaving or, where that depends on the parameters, a sum of them. It is above 0."""
    clock: Exact = Rational(0)
    for rate in dict.fromkeys(leaving.values()):
        if not region.holds(clock - rate, ">="):
            clock = rate if region.holds(rate - clock, ">=") else clock + rate
    return clock if region.holds(clock, ">") else clock + 1


def _checked(clock: Exact, leaving: Mapping[tuple[State, Action], Exact], region: Region) -> Exact:
    if not region.holds(clock, ">"):
        raise InputError(f"the rate of the clock must be above 0, and {as_written(clock)} need not be")
    for pair, rate in leaving.items():
        if not region.holds(clock - rate, ">="):
            raise InputError(
                f"the clock must be as fast as {pair_name(*pair)}, whose rate is {as_written(rate)}"
            )
    return clock
