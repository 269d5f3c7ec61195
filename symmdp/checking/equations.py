"""The model's equations for a quantity, and the values that a choice of equations gives."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from symmdp.algebra import Exact, coefficients, denominator, substitute, variable, variables
from symmdp.checking.expansion import Expansion
from symmdp.checking.riccati import Formulas
from symmdp.checking.truth import NotRational, Setting, Values, unknowns
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.model.quantities import names, state_of, steps_of
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax.term import Apply, Quantity, Term, equation, joined, subterms

MAX_OWN_UNKNOWNS = 12  # that are solved for together; any others have their true values
SHARES = ("b", "stationary")  # which add up to 1 over the states


def model_equations(mdp: MDP, x: Term) -> list[Apply]:
    """The equation that defines x, and any other by which it is usually found."""
    if not isinstance(x, Quantity):
        return []
    if (model_equations, x) not in mdp.cache:
        try:
            if isinstance(mdp, LinearQuadratic):
                found = Formulas(mdp, x).right()
            else:
                found = [
                    definition(mdp, x),
                    *through_actions(mdp, x),
                    *complement(mdp, x),
                    *by_belief(mdp, x),
                ]
        except (Refuted, Unknown, InputError):
            found = []
        mdp.cache[model_equations, x] = [equation(x, Expansion(mdp)(right)) for right in found]
    return mdp.cache[model_equations, x]


def through_actions(mdp: MDP, x: Quantity) -> list[Term]:
    if x.kind != "V" or not (actions := names(mdp, *mdp.actions(state_of(mdp, x)))):
        return []
    values = [replace(x, kind="Q", args=(*x.args, a)) for a in actions]
    if x.policy == "*":
        return [joined("min" if mdp.minimise else "max", values)]
    return [joined("+", (replace(value, kind="pi") * value for value in values))]


def complement(mdp: MDP, x: Quantity) -> list[Term]:
    """A belief, or a share of time, is 1 less that in every other state."""
    others = (replace(x, args=(s, *x.args[1:])) for s in names(mdp, *mdp.states) if s != x.args[0])
    return [1 - joined("+", others)] if x.kind in SHARES else []


def by_belief(mdp: MDP, x: Quantity) -> list[Term]:
    """With one decision left, the best value is that of the best action on average over the belief."""
    if x.kind != "J" or not x.args or steps_of(mdp, x) != 1:
        return []

    def worth(s: Hashable, a: Hashable) -> Term:
        ahead = ("V", names(mdp, s)) if s in mdp.terminal else ("Q", names(mdp, s, a))
        return Quantity("b", (*names(mdp, s), *x.args)) * Quantity(*ahead, x.policy, x.steps)

    means = (joined("+", (worth(s, a) for s in mdp.states)) for a in mdp.all_actions)
    return [joined("min" if mdp.minimise else "max", means)]


def system(wanted: Iterable[Term], pick: Callable[[Term], Apply | None]) -> dict[Term, Apply]:
    """An equation for each wanted unknown and for those that it brings in, wherever `pick` has one."""
    found: dict[Term, Apply] = {}
    waiting, seen = list(wanted), set()
    for x in waiting:
        if (
            x not in seen
            and len(found) < MAX_OWN_UNKNOWNS
            and (chosen := pick(x))
            and chosen not in found.values()
        ):
            found[x] = chosen
            waiting += unknowns(chosen)
        seen.add(x)
    return found


def solution(equations: dict[Term, Apply], setting: Setting) -> Values | None:
    """The values that the equations give, by elimination. Unknowns without one have their true values."""
    values: dict[Term, Exact | Term] = {}

    def solve(x: Term) -> None:
        name = f"?{len(values)}"
        values[x], (left, right) = variable(name), equations[x].args
        for y in unknowns(equations[x]):
            if y in equations and y not in values:
                solve(y)
        try:
            found: Exact | Term = root(setting.exact(left - right, values), name)
        except NotRational:
            found = setting.closed(right, values)
            if left != x or any(getattr(y, "name", "").startswith("?") for y in subterms(found)):
                raise
            found = found if (plain := setting.region.value(found)) is None else plain
        for y, value in values.items():
            if not isinstance(value, Term) and name in variables(value):
                if isinstance(found, Term) and y != x:
                    raise NotRational
                values[y] = found if y == x else substitute(value, {name: found})

    try:
        for x in equations:
            if x not in values:
                solve(x)
    except (Undecided, InputError, ZeroDivisionError):
        return None
    return values


def root(residual: Exact, name: str) -> Exact:
    """The value of a variable that makes a linear residual 0."""
    if name in variables(denominator(residual)) or len(line := coefficients(residual, name)) != 2:
        raise Undecided("the equation does not fix this unknown")
    return -line[0] / line[1]
