"""Bandits as MDPs. A bandit has one state. A contextual bandit draws its next state afresh at each step."""

from collections.abc import Mapping
from typing import Any

from symmdp.algebra import Exact, Rational, RationalFunction
from symmdp.model.labels import as_name, find, spelling
from symmdp.model.scalars import Scalars
from symmdp.model.written import as_mapping, refusal

STATE = "s"  # of a bandit without contexts
EXAMPLE = "{left: 0.6, right: {5: 0.1, 0: 0.9}}"


def bandit(arms: object, contexts: object, scalars: Scalars) -> dict[str, Any]:
    """The keywords of a model whose arms pay 1 with a probability, or have a table of rewards and chances."""
    if contexts is None:
        start, tables = {STATE: Rational(1)}, {STATE: arms}
    else:
        tables = dict(as_mapping(arms, "arms", f"{{young: {EXAMPLE}, …}}"))
        chances = as_mapping(contexts, "contexts", "{young: 1/3, old: 2/3}")
        start = scalars.weights(chances, lambda c: find(c, tables, "arms has no context"), "contexts")
    rows = [
        (context, arm, after, p * q, reward)
        for context, table in tables.items()
        for arm, pays in as_mapping(table, "arms", EXAMPLE).items()
        for reward, p in _rewards(as_name(arm, "an arm"), pays, scalars)
        for after, q in start.items()
    ]
    return {"transitions": rows, "start": start}


def _rewards(arm: object, pays: object, scalars: Scalars) -> list[tuple[object, Exact]]:
    if isinstance(pays, Mapping):
        return list(
            zip(pays, scalars.distribution(list(pays.values()), f"the arm {spelling(arm)}"), strict=True)
        )
    if not isinstance(win := scalars.probability(pays), RationalFunction) and win > 1:
        raise refusal(
            f"the chance that {spelling(arm)} pays 1 is {pays}; for a sure reward write {{{pays}: 1}}", pays
        )
    return [(1, win), (0, 1 - win)]
