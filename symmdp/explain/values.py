"""The working for V, Q, advantage, J, the TD error and occupancies under a policy.

All of them are read from the values of states, which `system` finds. At γ = 1 that works only where the
rewards are sure to stop, and `undiscounted` explains the rest.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symmdp.algebra import Vector
from symmdp.algebra.conditions import shortest
from symmdp.errors import InputError, LimitError, suggestion_or_list
from symmdp.explain.certified import certified
from symmdp.explain.equations import defined, like, right_side
from symmdp.explain.linear import Linear
from symmdp.explain.occupancy import read_inverse
from symmdp.explain.outright import first_that_fit, value_of
from symmdp.explain.system import forms_behind, idle, is_state_value, solve
from symmdp.explain.undiscounted import Limits, unending
from symmdp.explain.working import LONGEST_LINE, MAX_WORKING, ON_REQUEST, Working, all_equal, length, too_long
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.model.quantities import state_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.values import values_of
from symmdp.syntax.term import ZERO, Quantity, Term, apply, equation

METHODS = ("substitution", "elimination", "series", "matrix")
MOST_CASES = 6  # of the parameters at γ = 1 that are worked one by one
LONGEST_CASES = 1_500  # characters in the answers, beyond which their cases are only stated
READ_FROM_VALUES = {
    "Q": "Action values",
    "A": "Advantages",
    "delta": "Expected TD errors",
    "J": "From the start",
    "occupancy": "From the start",
}


def explain_values(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    """The working for quantities under one policy, by one of `METHODS` or else as a teacher would choose."""
    first = next(iter(claims))
    title = "Occupancies" if all(x.kind == "occupancy" for x in claims) else "Values"
    under = () if first.policy in (None, "pi") else (f" under the policy {first.policy}",)
    return Derivation((title, *under), all_equal(claims), tuple(value_steps(mdp, claims, method)), model=mdp)


def value_steps(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> list[Step]:
    """The steps that solve a policy's equations, and establish quantity = value for each claim."""
    if method not in (None, *METHODS):
        advice = suggestion_or_list(method, METHODS)
        raise InputError(f"there is no method {method} for a policy's values{advice}")
    if length(*claims.values()) > MAX_WORKING:
        raise too_long()
    page = Working(mdp, claims)
    columns: dict[Term, dict[Quantity, Term]] = {}
    for x in claims:
        if x.kind == "occupancy":
            columns.setdefault(x.args[-1], {})[x] = claims[x]
    if others := [x for x in claims if x.kind != "occupancy"]:
        _explain(page, others, method)
    if not (len(columns) > 1 and method in (None, "matrix") and _by_inverse(page, columns)):
        draft = page.draft(ON_REQUEST if len(columns) > 1 else MAX_WORKING)
        for column in columns.values():
            _explain(draft, list(column), method)
        page.keep(draft)
    return page.steps


def _by_inverse(page: Working, columns: Mapping[Term, Mapping[Quantity, Term]]) -> bool:
    forms = forms_behind(page.model, (x for column in columns.values() for x in column))
    singular = page.model.discount == 1 and (idle(forms) or unending(page, forms))
    return not singular and read_inverse(page, columns, forms)


def _explain(page: Working, wanted: Sequence[Quantity], method: str | None) -> None:
    """Work out quantities that are all read from one solution."""
    runs = values_of(page.model, wanted[0]).solution
    if isinstance(runs, Vector):
        _from_equations(page, wanted, method)
    else:
        _undiscounted(page, wanted, runs, method)


def _undiscounted(
    page: Working, wanted: Sequence[Quantity], runs: Sequence[LongRun], method: str | None
) -> None:
    endless = unending(page, forms_behind(page.model, wanted))
    if ending := [x for x in wanted if x not in endless]:
        _from_equations(page, ending, method)
    if not (rest := [x for x in wanted if x in endless]):
        return
    if len(runs) == 1:
        Limits(page, rest, runs[0]).explain()
        return
    page.heading = ("By cases, since a probability of 0 can close a class",)
    short = len(runs) <= MOST_CASES and length(*(page.claims[x] for x in rest)) <= LONGEST_CASES
    for run in runs if short else ():
        with suppress(LimitError):
            page.add(_case(page, rest, run, method))
    page.heading = page.heading or ("The cases together",)
    page.state(certified(page.model, {x: page.claims[x] for x in rest}))


def _case(page: Working, wanted: Sequence[Quantity], run: LongRun, method: str | None) -> Step:
    condition = shortest(run.conditions, page.region)
    case = Working(page.model, {}, (condition,), page.room // MOST_CASES)
    case.claims = {x: value_of(case, x) for x in wanted}
    if run.substitution:
        Limits(case, wanted, run).explain()
    else:
        _undiscounted(case, wanted, [run], method)
    found = all_equal({x: case.claims[x] for x in first_that_fit(case.claims, LONGEST_LINE) or wanted[:1]})
    return Step(apply("=>", condition, found), "assume", (found,), substeps=tuple(case.steps), unfolded=True)


def _from_equations(page: Working, wanted: Sequence[Quantity], method: str | None) -> None:
    """Solve for the values of states, and read the other quantities from them."""
    mdp = page.model
    derived = dict.fromkeys(replace(x, kind="Q") for x in wanted if x.kind == "A")
    derived |= dict.fromkeys(x for x in wanted if not is_state_value(x))
    uses = {x: list(Linear.of(right_side(mdp, x)).weights) for x in derived if not _is_mean_error(x)}
    if needed := [x for x in (*wanted, *(y for ys in uses.values() for y in ys)) if is_state_value(x)]:
        solve(page, list(dict.fromkeys(needed)), method)
    for kind, heading in READ_FROM_VALUES.items():
        page.heading = (heading,)
        for x in (x for x in derived if x.kind == kind):
            if _is_mean_error(x):
                _mean_error(page, x)
            else:
                page.state(defined(mdp, x))
                page.put_in(x, uses[x])
            page.conclude(x)
    page.heading = ()


def _is_mean_error(x: Quantity) -> bool:
    return x.kind == "delta" and len(x.args) == 1


def _mean_error(page: Working, x: Quantity) -> None:
    """δ(s) is the difference between the two sides of the Bellman equation, so nothing needs solving."""
    page.state(defined(page.model, x))
    own = defined(page.model, like(page.model, x, "V", state_of(page.model, x)))
    premises, reason = (page.fact(x), own.statement), ("by the Bellman equation of ", x.args[0])
    page.state(Step(equation(x, ZERO), "algebra", premises, reason, substeps=(own,)))
