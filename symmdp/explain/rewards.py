"""The expected reward of one step: r(s, a) = Σ p·r, and r(s) = Σ π(a|s)·r(s, a)."""

from collections.abc import Hashable, Mapping

from symmdp.explain.equations import mean, number, over_actions
from symmdp.explain.working import Working, all_equal
from symmdp.model import MDP
from symmdp.model.quantities import pair_of, state_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax.term import ZERO, Quantity, Term, equation


def explain_rewards(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    page = Working(mdp, claims, heading=("Weigh each reward by its probability",))
    for x in claims:
        page.state(Step(equation(x, _weighed(mdp, x)), "definition"))
        page.put_in(x, ())
        page.conclude(x)
    return Derivation(("Expected rewards",), all_equal(claims), tuple(page.steps), model=mdp)


def _weighed(mdp: MDP, quantity: Quantity) -> Term:
    if (s := state_of(mdp, quantity)) in mdp.terminal:
        return ZERO

    def taking(a: Hashable) -> Term:
        return mean(mdp, ((p, number(mdp, r)) for _, p, r in mdp.outcomes[s][a]))

    return taking(pair_of(mdp, quantity)[1]) if quantity.args[1:] else over_actions(mdp, quantity, s, taking)
