"""The working for the variance of the return: first the values, and then the squared TD errors."""

from collections.abc import Callable, Mapping

from symmdp.algebra import reachable
from symmdp.explain.algorithms.horizon import explain_horizon
from symmdp.explain.elimination import eliminate
from symmdp.explain.linear import unknowns
from symmdp.explain.values import value_steps
from symmdp.explain.working import Working, all_equal, too_long
from symmdp.model import MDP
from symmdp.model.quantities import steps_of
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax.term import Quantity, Term, equation, substitute

MOST_WORKED = 40  # variances


def explain_variances(
    mdp: MDP, claims: Mapping[Quantity, Term], value: Callable[[Quantity], Term]
) -> Derivation:
    """`value` gives each V or J that is needed."""
    own: dict[Quantity, Term] = {}

    def later(x: Quantity) -> list[Quantity]:
        if len(own) == MOST_WORKED:
            raise too_long()
        return [y for y in unknowns(own.setdefault(x, definition(mdp, x))) if y.kind == "Var"]

    reachable(claims, later)
    means = {y: value(y) for right in own.values() for y in unknowns(right) if y.kind != "Var"}
    page = Working(mdp, claims, steps=_means(mdp, means))
    page.heading = ("The squared TD error, and then ", "the next state's variance, discounted twice")
    for x in sorted(own, key=lambda x: not x.args):
        known = tuple(equation(y, means[y]) for y in unknowns(own[x]) if y in means)
        page.state(Step(equation(x, substitute(own[x], dict(means.items()))), "definition", known))
        page.put_in(x, ())
    eliminate(page, {x: unknowns(page.latest[x]) for x in own}, claims, "elimination")
    return Derivation(("The variance of the return",), all_equal(claims), tuple(page.steps), model=mdp)


def _means(mdp: MDP, means: Mapping[Quantity, Term]) -> list[Step]:
    bounded = {x: v for x, v in means.items() if steps_of(mdp, x) is not None}
    rest = {x: v for x, v in means.items() if x not in bounded}
    return [
        *(value_steps(mdp, rest) if rest else ()),
        *(explain_horizon(mdp, bounded).steps if bounded else ()),
    ]
