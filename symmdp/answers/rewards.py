"""The expected reward of one step."""

from symmdp.algebra import written
from symmdp.answers.answer import Answer
from symmdp.explain.rewards import explain_rewards
from symmdp.model import MDP
from symmdp.model.quantities import pair_of
from symmdp.solve.chain import expected_reward
from symmdp.syntax.term import Quantity


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    s, a = pair_of(mdp, quantity)
    value = expected_reward(mdp, s, a)
    return Answer(
        mdp, quantity, value, explain_rewards(mdp, {quantity: written(value)}, None).finding, explain_rewards
    )
