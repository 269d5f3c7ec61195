"""P and K of a linear-quadratic system as quantities, whole or entry by entry."""

from collections.abc import Mapping
from dataclasses import replace

from symmdp.algebra import by_cases, written
from symmdp.algebra.extended import read_value
from symmdp.answers.answer import Answer, Explain
from symmdp.answers.extensions.control import Control, control, in_decimals
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic, entry
from symmdp.model.quantities import steps_of
from symmdp.proof.certificates.control import check_idle
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.solve.extensions.control import closed_loop, idle
from symmdp.syntax import to_text
from symmdp.syntax.term import INFINITY, TRUE, UNDEFINED, ZERO, Quantity, Term, apply, branches, cases, is_a


def answer(system: MDP, x: Quantity) -> Answer:
    if not isinstance(system, LinearQuadratic):
        raise InputError(f"{to_text(x)} is a quantity of a linear-quadratic system")
    own, k = governed(system, x), steps_of(system, x)
    given = own.K if x.kind == "K" else own.final if k == 0 else None
    if given:
        stated = _answer(system, x, entry(system.shown(given), x), worst(), _explain_given)
        return replace(stated, notes=((replace(x, args=()), " is given with the system."),))
    if k == 0:
        raise InputError("with no decision left there is no K_0; the first is K_1")
    found = solved(own, k)
    value, finding = entry(found.terms[-1][x.kind == "P"], x), found.certified
    if not own.domain.implies(found.holds):
        rest, proviso = _elsewhere(own, x, found.holds)
        value, finding = cases([(value, found.holds), *branches(rest)]), worst(finding, proviso)
    return _answer(system, x, value, finding, _explain if k else _explain_steady)


def governed(system: LinearQuadratic, x: Quantity) -> LinearQuadratic:
    """The system that x speaks of: with a star, the one without its policy."""
    if x.policy == "*" and governed not in system.cache:
        system.cache[governed] = system.replace(policy=None)
    return system.cache[governed] if x.policy == "*" else system


def solved(system: LinearQuadratic, horizon: int | None) -> Control:
    if (Control, horizon) not in system.cache:
        system.cache[Control, horizon] = control(system, horizon=horizon)
    return system.cache[Control, horizon]


def _elsewhere(system: LinearQuadratic, x: Quantity, holds: Term) -> tuple[Term, Finding]:
    """The value where the formula fails: a policy is unstable there, or else the best is to do nothing."""
    if system.K:
        is_costly = system.is_scalar and system.domain.holds(closed_loop(system, system.K)[1][0][0], ">")
        return INFINITY if is_costly else UNDEFINED, worst()
    rest = system.domain.where(apply("not", holds))
    cost = written(by_cases(idle(system, rest), rest))
    return cost if x.kind == "P" else ZERO, judge(check_idle, system, cost, rest)


def _answer(system: LinearQuadratic, x: Quantity, value: Term, finding: Finding, explain: Explain) -> Answer:
    exact = value if is_a(value, "matrix") else read_value(value)
    return Answer(system, x, exact, finding, explain, in_decimals(x, exact))


def _explain_given(system: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    return Derivation(("What is given",), TRUE, ())


def _explain(system: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    assert isinstance(system, LinearQuadratic)
    if method:
        raise InputError("a linear-quadratic system has just one method")
    last = max(claims, key=lambda x: steps_of(system, x) or 0)
    own, k = governed(system, last), steps_of(system, last)
    if (found := solved(own, k).derivation) is None:
        raise LimitError("the policy is not stable, so its costs add up without limit")
    ending = "P" if k else "K"  # what the last step finds
    if own.K or any(x.kind == ending and steps_of(system, x) == k for x in claims):
        return found
    return replace(found, steps=found.steps[:-1], claim=found.steps[-2].statement)


def _explain_steady(system: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    """Answers share their working only if they share this function, so this is not `_explain` itself."""
    return _explain(system, claims, method)
