"""The expected reward of one step: for an action, or under the policy."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from symmdp.algebra import Exact, total, written
from symmdp.answers.answer import Answer
from symmdp.errors import InputError
from symmdp.explain.rewards import explain_rewards
from symmdp.model import MDP
from symmdp.model.quantities import names, pair_of, state_of
from symmdp.solve.chain import expected_reward, left_out
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    if quantity.args[1:]:
        value = expected_reward(mdp, *pair_of(mdp, quantity))
    else:
        s = state_of(mdp, quantity)
        value = total(p * expected_reward(mdp, s, a) for a, p in _choices(mdp, quantity, s).items())
    finding = explain_rewards(mdp, {quantity: written(value)}).finding
    return Answer(mdp, quantity, value, finding, explain_rewards)


def _choices(mdp: MDP, quantity: Quantity, s: Hashable) -> Mapping[Hashable, Exact]:
    if s in mdp.terminal:
        return {}
    if quantity.policy == "*" or not (quantity.policy or mdp.policy is not None or mdp.is_chain):
        example = replace(quantity, args=names(mdp, s, mdp.actions(s)[0]), policy=None)
        raise InputError(f"{to_text(quantity)} needs a policy, or an action as in {to_text(example)}")
    if s not in (policy := mdp.policy_named(quantity.policy or "pi")):
        raise left_out(mdp, policy, s)
    return policy[s]
