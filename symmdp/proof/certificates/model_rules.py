"""The rules by which a derivation draws on its model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from symmdp.algebra import NOT_FINITE, Vector
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.certificate import LongRun, unpack
from symmdp.model.quantities import resolve, state_of
from symmdp.proof.arithmetic import follows
from symmdp.proof.certificates import definitions
from symmdp.proof.certificates.horizon import check_horizon, check_rounded
from symmdp.proof.certificates.longrun import must_end, surely_finite
from symmdp.proof.certificates.rows import moves
from symmdp.proof.certificates.values import Confirmed, check_value, equations_for
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import conjuncts
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Name, Quantity, Term, equation, subterms

RETURNS = {"V", "Q", "A", "J", "delta", "occupancy"}  # infinite sums, which need not converge at discount 1


def model_of(context: Context) -> MDP:
    if context.model is None:
        raise Refuted("the step needs a model")
    return context.model


def stated(statement: Term) -> list[tuple[Quantity, Term]]:
    """The quantity and the right side of each equation in a statement."""
    found = []
    for part in conjuncts(statement):
        match part:
            case Apply("=", (Quantity() as quantity, right)):
                found.append((quantity, right))
            case _:
                raise Refuted(f"{to_text(part)} does not have a quantity alone on its left")
    return found


@contextmanager
def certificate(step: Step) -> Iterator[Any]:
    """The step's witness as nested tuples. One that turns out to have the wrong shape refutes the step."""
    require(len(step.witness) == 1, "the step needs a certificate")
    try:
        yield unpack(step.witness[0])
    except LimitError:
        raise
    except (TypeError, ValueError, AttributeError, IndexError):
        raise Refuted("the certificate is malformed") from None


def definition(context: Context, step: Step) -> None:
    """Each equation is the model's own for the quantity on its left, with any premises put in."""
    mdp = model_of(context)
    for quantity, right in stated(step.statement):
        own = equation(quantity, definitions.definition(mdp, quantity))
        require_finite(context, own.args[1], right)
        follows(context, [own, *step.premises], equation(quantity, right))


def require_finite(context: Context, *terms: Term) -> None:
    """Arithmetic takes every quantity for a real number, which at discount 1 it need not be."""
    if context.model is not None and context.model.discount == 1:
        for x in dict.fromkeys(x for term in terms for x in subterms(term) if isinstance(x, Quantity)):
            require(_is_finite(context, x) or None, f"{to_text(x)} is infinite or undefined")


def _is_finite(context: Context, quantity: Quantity) -> bool:
    """Whether a quantity is known to be a number at discount 1: by the chain's shape, or an earlier step."""
    mdp = model_of(context)
    resolved = resolve(mdp, quantity)
    if quantity.kind not in RETURNS or resolved.steps is not None:
        return True
    for fact in context.facts.difference(context.assumptions):
        match fact:
            case Apply("=", (left, right)) if left == quantity and not set(subterms(right)) & set(NOT_FINITE):
                return True
    if not (quantity.args and isinstance(quantity.args[0], Name)):
        return False
    if (s := state_of(mdp, quantity)) in mdp.terminal:
        return True
    if resolved.policy == "*":
        return must_end(mdp, context.region)
    key = surely_finite, context.region, resolved.policy, quantity.kind == "occupancy" and quantity.args[-1]
    if key not in mdp.cache:
        equations = equations_for(mdp, quantity)
        mdp.cache[key] = {equations.states[i] for i in surely_finite(equations, context.region)}
    ahead = [move.next for taken in moves(mdp)[s].values() for move in taken] if quantity.kind == "Q" else [s]
    return set(ahead) <= mdp.cache[key]


def backward_induction(context: Context, step: Step) -> None:
    """The values stated are those that the model's rows give, with so many decisions left."""
    match step.statement:
        case Apply("~", (Quantity() as quantity, claimed)):
            check_rounded(model_of(context), quantity, claimed)
        case _:
            for quantity, claimed in stated(step.statement):
                check_horizon(model_of(context), quantity, claimed)


def solution(context: Context, step: Step) -> None:
    """The values stated are read from the witness, which solves a policy's equations."""
    mdp, claims = model_of(context), stated(step.statement)
    require(bool(claims), "the step states nothing")
    equations = equations_for(mdp, claims[0][0])
    with certificate(step) as data:
        given = [LongRun(*run) for run in data] if mdp.discount == 1 else Vector(*data)
        values = Confirmed(equations, mdp.discount, given, context.region)
    for quantity, claimed in claims:
        require(equations_for(mdp, quantity) == equations, "the quantities are under different policies")
        check_value(mdp, quantity, claimed, values)
