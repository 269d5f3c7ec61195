"""V, Q, advantage, J, the TD error, occupancies and the best actions, with a number of decisions left."""

from collections.abc import Mapping

from symmdp.algebra.extremes import Mixture, Spline
from symmdp.answers.answer import Answer
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.proof.derivation import Derivation
from symmdp.proof.horizon import check_horizon
from symmdp.proof.verdict import judge
from symmdp.solve.horizon import value_of
from symmdp.syntax.term import Quantity, Term


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    if (quantity.kind, quantity.policy) == ("occupancy", "*"):
        raise InputError("an occupancy needs a policy; name one, as in occupancy^uniform")
    found = value_of(mdp, quantity)
    value = found.term() if isinstance(found, Spline | Mixture) else found
    return Answer(mdp, quantity, value, judge(check_horizon, mdp, quantity, value), _explain)


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.horizon import explain_horizon

    return explain_horizon(mdp, claims, method)
