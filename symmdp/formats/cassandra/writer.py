"""Writing a Cassandra file, which has decimals but no fractions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import lcm
from typing import Any

from symmdp.algebra import Rational, total
from symmdp.formats.cassandra.tokens import KEYWORDS, NAME
from symmdp.formats.exporting import Endless, endless, expected_reward, merged, refuse_unheld, unheld
from symmdp.formats.files import VERSION
from symmdp.model import MDP, Observations
from symmdp.model.scalars import as_fraction
from symmdp.model.table import pair_name
from symmdp.syntax.spelling import decimal, decimal_places

FORMAT = "a Cassandra file"
CLOSENESS = 12  # digits to which a row that decimals cannot write exactly still sums to 1


def to_cassandra(mdp: MDP) -> str:
    refuse_unheld(mdp, FORMAT, ("start", "objective", "observations"))
    if mdp.start and len(mdp.start) > 1 and not mdp.observations:
        raise unheld("a Cassandra file without observations", "start, which is a distribution", "start")
    if mdp.observations and mdp.observations.by_state and mdp.is_chain:
        raise unheld(FORMAT, "observations, the first of which comes before any step", "observations")
    if (discount := _decimal(mdp.discount)) is None:
        raise unheld(FORMAT, f"discount {mdp.discount}, which is not a decimal")
    model = endless(mdp)
    model.require_every_action(mdp, FORMAT)
    kinds = {"states": model.states, "actions": model.actions}
    kinds |= {"observations": list(mdp.observations.names)} if mdp.observations else {}
    names = {kind: _names(mdp, items, kind[0]) for kind, items in kinds.items()}
    lines = [f"# Written by symmdp, format version {VERSION}"]
    if len(model.states) > len(mdp.states):
        lines.append("# A terminal state pays its value on one last step, to the last state listed.")
    for own in names.values():
        lines += [f"# {new} is {mdp.label(item)!a}" for item, new in own.items() if new != mdp.label(item)]
    lines += [f"discount: {discount}", f"values: {'cost' if mdp.minimise else 'reward'}"]
    for kind, own in names.items():
        lines.append(f"{kind}: {len(own) if '0' in own.values() else ' '.join(own.values())}")
    lines += [
        *_start(mdp, model, names["states"]),
        "",
        *_steps(mdp, model, names["states"], names["actions"]),
    ]
    if mdp.observations:
        lines += ["", *_sights(mdp, mdp.observations, names)]
    return "\n".join(lines) + "\n"


def _names(mdp: MDP, items: Sequence[Any], initial: str) -> dict[Any, str]:
    """The labels if the format allows them all, and otherwise numbered names made from them."""
    labels = [mdp.label(item) for item in items]
    numbered = labels == list(map(str, range(len(items))))
    if not numbered and not all(NAME.fullmatch(label) and label not in KEYWORDS for label in labels):
        labels = [f"{initial}{i}_{re.sub('[^A-Za-z0-9-]+', '_', label)}" for i, label in enumerate(labels)]
    return dict(zip(items, labels, strict=True))


def _start(mdp: MDP, model: Endless, states: Mapping[Any, str]) -> list[str]:
    if not mdp.start:
        return ["# The model has no start. This format then takes a uniform one."] if mdp.observations else []
    if not mdp.observations:
        return [f"start: {states[next(iter(mdp.start))]}"]
    row = _row(mdp.start)
    return ["start: " + " ".join(row.get(state, "0.0") for state in model.states)]


def _steps(mdp: MDP, model: Endless, states: Mapping[Any, str], actions: Mapping[Any, str]) -> Iterator[str]:
    any_observation = " : *" if mdp.observations else ""
    for state in model.states:
        for action in model.actions:
            outcomes, place = model.outcomes[state][action], f"{actions[action]} : {states[state]}"
            groups = merged(outcomes)
            chances = {after: total(p for _, p, _ in group) for after, group in groups.items()}
            yield from (f"T: {place} : {states[after]} {p}" for after, p in _row(chances).items())
            rewards = {
                states[s]: _decimal(expected_reward(group) / chances[s]) for s, group in groups.items()
            }
            if None in rewards.values() or len(set(rewards.values())) == 1:
                rewards = {"*": _decimal(mean := expected_reward(outcomes))}
                if rewards["*"] is None:
                    raise unheld(
                        FORMAT, f"reward {mean} for {pair_name(state, action)}, which is not a decimal"
                    )
            yield from (f"R: {place} : {s}{any_observation} {r}" for s, r in rewards.items() if r != "0.0")


def _sights(mdp: MDP, observations: Observations, names: Mapping[str, Mapping[Any, str]]) -> Iterator[str]:
    """The format wants a row even for an arrival that never happens, or comes after the end. Any will do."""
    arrivals = {(row.action, row.next) for row in mdp.rows if row.probability}
    for action, action_name in names["actions"].items():
        for state, state_name in names["states"].items():
            seen = observations.given(action, state)
            if not seen and (action, state) in arrivals:
                raise unheld(FORMAT, f"terminal state {mdp.label(state)}, in which nothing is observed")
            for o, p in _row(seen or {observations.names[0]: Rational(1)}).items():
                yield f"O: {action_name} : {state_name} : {names['observations'][o]} {p}"


def _decimal(x: Rational) -> str | None:
    value = as_fraction(x)
    places = decimal_places(value)
    return None if places is None else "-" * (value < 0) + decimal(abs(value), max(places, 1))


def _row(probabilities: Mapping[Any, Rational]) -> dict[Any, str]:
    """Decimals in exactly the right proportions, so that rescaling them gives the fractions back.

    >>> _row({"a": Rational(1, 3), "b": Rational(2, 3)})
    {'a': '0.3333333333333', 'b': '0.6666666666666'}
    """
    common = lcm(*(int(p.denominator) for p in probabilities.values()))
    power = 10 ** (len(str(common)) + CLOSENESS)
    scale = 1 if _decimal(Rational(1, common)) else Rational(power - power % common, power)
    return {key: str(_decimal(p * scale)) for key, p in probabilities.items()}
