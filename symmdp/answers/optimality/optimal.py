"""V*, Q*, A*, J*, δ*, π* and the optimal gain, over an unbounded horizon."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from symmdp.algebra import Real
from symmdp.algebra.piecewise import formula
from symmdp.answers.answer import Answer
from symmdp.answers.optimality.attaining import confirmed, idle_actions
from symmdp.answers.optimality.choice import asked_states, choice
from symmdp.answers.optimality.regions import regions_of
from symmdp.answers.optimality.undecided import Undecided
from symmdp.errors import LimitError
from symmdp.explain.working import by_state, listed
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import judge
from symmdp.solve.optimality.optimal import actions, values
from symmdp.syntax.term import Quantity, Term, Words


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    found = _choice(mdp, quantity) if quantity.kind == "pi" else _value(mdp, quantity)
    return found if found.verdict == "verified" else Undecided(found)


def _value(mdp: MDP, quantity: Quantity) -> Answer:
    value = formula(values(mdp, quantity), mdp.domain)
    average = quantity.kind == "gain"
    finding = judge(lambda: confirmed(mdp, average=average).check(quantity, value))
    return Answer(mdp, quantity, value, finding, _explain_gain if average else _explain)


def _choice(mdp: MDP, quantity: Quantity) -> Answer:
    ties = {s: actions(mdp, s) for s in asked_states(mdp, quantity)}

    def check(sets: Mapping[Quantity, Term], points: Sequence[Real]) -> None:
        confirmed(mdp).check_ties(ties, points)
        for each, claimed in sets.items():
            confirmed(mdp).check(each, claimed)

    found = choice(mdp, quantity, ties, partial(judge, check), _explain)
    details, notes = dict(found.details), list[Words]()
    if not quantity.args and mdp.parameters:
        details["regions"] = [region.entry() for region in regions_of(mdp)]
    elif not quantity.args:
        details["policy"] = regions_of(mdp)[0].entry()["policy"]
    try:
        idle = idle_actions(mdp, ties) if found.verdict == "verified" else {}
    except LimitError as error:
        return replace(found, details=details, notes=((f"Note: {error}.",),))
    if idle:
        labels = {mdp.label(s): [*map(mdp.label, own)] for s, own in idle.items()}
        details["idle"] = labels.popitem()[1] if quantity.args else labels
        notes += [_idle_note(mdp, s, own) for s, own in idle.items()]
    return replace(found, details=details, notes=tuple(notes))


def _idle_note(mdp: MDP, s: Hashable, idle: Sequence[Hashable]) -> Words:
    verb, them = (" tie", "them") if idle[1:] else (" ties", "it")
    ending = f"{verb}, but no optimal policy takes {them}."
    return "In ", *names(mdp, s), ", ", *listed(names(mdp, *idle)), ending


def _explain(
    mdp: MDP, claims: Mapping[Quantity, Term], method: str | None, average: bool = False
) -> Derivation:
    from symmdp.explain.optimality.optimal import explain_optimum

    plans = [(region.policy, region.term) for region in regions_of(mdp, average)]
    return explain_optimum(mdp, by_state(mdp, claims), plans, method)


_explain_gain = partial(_explain, average=True)
