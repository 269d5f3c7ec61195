"""V, Q, advantage, J, the TD error, occupancies and the best actions, with a number of decisions left."""

from collections.abc import Mapping
from functools import partial

from symmdp.algebra.extremes import Mixture, Spline
from symmdp.answers.answer import Answer
from symmdp.answers.optimality.choice import asked_states, choice
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import steps_of
from symmdp.proof.certificates.horizon import check_choice, check_horizon
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import judge
from symmdp.solve.algorithms.horizon import ties, value_of
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    if quantity.kind == "pi":
        return _choice(mdp, quantity)
    found = value_of(mdp, quantity)
    value = found.term() if isinstance(found, Spline | Mixture) else found
    return Answer(mdp, quantity, value, judge(check_horizon, mdp, quantity, value), _explain)


def _choice(mdp: MDP, quantity: Quantity) -> Answer:
    if quantity.policy != "*":
        raise InputError(
            f"{to_text(quantity)} is given, not derived; ask for pi* to find the optimal actions"
        )
    if not (k := steps_of(mdp, quantity)):
        raise InputError("with no decision left there is no optimal action")
    found = {s: ties(mdp, k, s) for s in asked_states(mdp, quantity)}
    return choice(mdp, quantity, found, partial(judge, check_choice, mdp), _explain)


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.algorithms.horizon import explain_horizon

    return explain_horizon(mdp, claims, method)
