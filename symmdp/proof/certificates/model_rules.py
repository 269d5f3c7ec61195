"""The rules by which a derivation draws on its model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from symmdp.algebra import Vector
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.certificate import LongRun, unpack
from symmdp.proof.arithmetic import follows
from symmdp.proof.certificates import definitions
from symmdp.proof.certificates.finite import require_finite
from symmdp.proof.certificates.horizon import check_horizon, check_rounded
from symmdp.proof.certificates.values import Confirmed, check_value, equations_for
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import conjuncts
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Quantity, Term, equation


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
