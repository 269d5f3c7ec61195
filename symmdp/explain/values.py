"""The working for V, Q, advantage, J, the TD error and occupancies under a policy."""

from collections.abc import Mapping

from symmdp.algebra import reachable
from symmdp.explain.certified import certified
from symmdp.explain.elimination import eliminate
from symmdp.explain.equations import defined, right_side
from symmdp.explain.linear import Linear
from symmdp.explain.working import Working
from symmdp.model import MDP
from symmdp.model.quantities import state_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax.term import Quantity, Term, equation, joined


def explain_values(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    claim = joined("and", (equation(x, value) for x, value in claims.items()))
    return Derivation(("Values",), claim, tuple(value_steps(mdp, claims, method)), model=mdp)


def value_steps(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> list[Step]:
    """The steps that solve a policy's equations, and establish quantity = value for each claim."""
    if mdp.discount == 1:
        return [certified(mdp, {x: value}) for x, value in claims.items()]
    page = Working(mdp, claims, heading=("Bellman equations",))
    found = reachable(claims, lambda x: Linear.of(right_side(mdp, x)).weights)
    own = [x for x in found if (x.kind, len(x.args)) in (("V", 1), ("occupancy", 2))]
    for x in sorted(own, key=lambda x: mdp.index[state_of(mdp, x)]):
        page.state(defined(mdp, x))
    eliminate(page, {x: list(page.form(x).weights) for x in page.latest}, found, method)
    for x in sorted((x for x in found if x not in own), key=lambda x: x.kind != "Q"):
        page.state(defined(mdp, x))
        page.put_in(x, list(page.form(x).weights))
        page.conclude(x)
    return page.steps
