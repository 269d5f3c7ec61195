"""Beliefs, and the probabilities of trajectories and of returns."""

from collections.abc import Mapping
from math import prod
from typing import Any

from symmdp.algebra import Rational, by_cases, to_term
from symmdp.answers.answer import Answer
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.events import is_about_the_return, stories
from symmdp.model.quantities import steps_of
from symmdp.proof.certificates.chance_rules import check_probability
from symmdp.proof.certificates.events import paths
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.events import chance
from symmdp.solve.extensions.trajectories import chance_of_return
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import Apply, Quantity, Term, Words, equation


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    of_return = is_about_the_return(quantity)
    if not of_return and steps_of(mdp, quantity) not in (None, mdp.horizon):
        raise InputError(f"{to_text(quantity)} takes no number of decisions")
    if quantity.kind == "b" and quantity.policy is not None:
        raise InputError("a belief takes no policy: its actions are those in its history")
    value = by_cases((chance_of_return if of_return else chance)(mdp, quantity), mdp.domain)
    finding = judge(check_probability, mdp, quantity, value, mdp.domain)
    if quantity.kind == "b":
        return Answer(mdp, quantity, value, finding, _explain_beliefs)
    return Answer(
        mdp, quantity, value, finding, _explain_chances, *(() if of_return else _shares(mdp, quantity))
    )


def _shares(mdp: MDP, quantity: Quantity) -> tuple[tuple[Words, ...], dict[str, Any]]:
    """The agent's and the environment's factors in a trajectory that is told in full: notes, and JSON."""
    whole, given = stories(mdp, quantity)
    try:
        found = [] if given else paths(whole)
    except LimitError:
        found = []
    if len(found) != 1 or not any(factor.by_agent for factor in found[0]):
        return (), {}
    notes, details = [], {}
    for side, by_agent in ("agent", True), ("environment", False):
        own = [factor for factor in found[0] if factor.by_agent == by_agent]
        share = to_term(prod((factor.value for factor in own), start=Rational(1)), mdp.decimals)
        stated = equation(Apply("*", tuple(factor.name for factor in own)), share) if own else share
        notes.append((f"The {side}'s share of ", quantity, " is ", stated))
        details[side] = to_source(share)
    return tuple(notes), details


def _explain_beliefs(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.extensions.events import explain_beliefs

    return explain_beliefs(mdp, claims, method)


def _explain_chances(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.extensions.events import explain_chances

    return explain_chances(mdp, claims, method)
