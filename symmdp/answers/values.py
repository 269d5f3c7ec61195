"""V, Q, advantage, J, the TD error and occupancies under a policy, over an unbounded horizon."""

from collections.abc import Collection, Hashable, Mapping

from symmdp.algebra import by_cases
from symmdp.answers.answer import Answer
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import resolve, steps_of
from symmdp.proof.certificates.values import Confirmed, check_value, equations_for
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import judge
from symmdp.solve.algorithms.horizon import states_with_values
from symmdp.solve.values import chain_of, pieces, values_of
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    if quantity.kind == "pi":
        raise InputError(
            f"{to_text(quantity)} is given, not derived; ask for pi* to find the optimal actions"
        )
    value = by_cases(pieces(mdp, quantity), mdp.domain)
    finding = judge(lambda: check_value(mdp, quantity, value, confirmed(mdp, quantity)))
    return Answer(mdp, quantity, value, finding, _explain)


def confirmed(mdp: MDP, quantity: Quantity) -> Confirmed:
    """The solution that the quantity is read from, once the checker has confirmed it."""
    values = values_of(mdp, quantity)
    if values not in mdp.cache:
        mdp.cache[values] = Confirmed(equations_for(mdp, quantity), mdp.discount, values.solution, mdp.domain)
    return mdp.cache[values]


def covered(mdp: MDP, quantity: Quantity) -> Collection[Hashable]:
    """The states to which the quantity's policy gives a value."""
    resolved = resolve(mdp, quantity)
    if resolved.policy in (None, "*"):
        return dict.fromkeys(mdp.states)
    if (k := steps_of(mdp, quantity)) is not None:
        return states_with_values(mdp, mdp.policy_named(resolved.policy), k)
    return chain_of(mdp, resolved.policy).index


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.values import explain_values

    return explain_values(mdp, claims, method)
