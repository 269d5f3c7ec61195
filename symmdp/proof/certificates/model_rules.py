"""The rules by which a derivation draws on its model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from symmdp.algebra import Region, Vector
from symmdp.algebra.reader import Reader
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.certificate import LongRun, unpack
from symmdp.model.quantities import is_best_in_the_dark
from symmdp.proof.arithmetic import follows
from symmdp.proof.certificates import definitions
from symmdp.proof.certificates.defined import require_particular
from symmdp.proof.certificates.finite import is_number, quantities, require_finite
from symmdp.proof.certificates.horizon import check_horizon, check_rounded
from symmdp.proof.certificates.values import Confirmed, check_value, equations_for
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import conjuncts
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Quantity, Term, apply, branches, equation


def model_of(context: Context) -> MDP:
    if context.model is None:
        raise Refuted("the step needs a model")
    return context.model


def stated(context: Context, statement: Term) -> list[tuple[Quantity, Term]]:
    """The quantity and the right side of each equation in a statement."""
    found = []
    for part in conjuncts(statement):
        match part:
            case Apply("=", (Quantity() as quantity, right)):
                require_particular(quantity)
                _require_conditions_defined(right, context.region)
                found.append((quantity, right))
            case _:
                raise Refuted(f"{to_text(part)} does not have a quantity alone on its left")
    return found


def _require_conditions_defined(formula: Term, region: Region) -> None:
    """Where a condition such as 1/p > 2 is neither true nor false, no case would be looked at."""
    for _, condition in branches(formula):
        (reader := Reader(region.atom)).formula(condition)
        if reader.needs:
            settled = region.implies(apply("or", condition, apply("not", condition)))
            require(settled, f"the condition {to_text(condition)} is undefined in part of the range")
        region = region.where(apply("not", condition))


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
    for quantity, right in stated(context, step.statement):
        own = definitions.definition(mdp, quantity)
        involved = quantities(own) or [quantity]
        require_finite(context, *(x for x in quantities(right) if x not in involved))
        if _may_be_formal(mdp, quantity) and not all(is_number(context, x) for x in involved):
            follows(context, (), equation(own, right))
            context.formal.add(equation(quantity, right))
        else:
            require_finite(context, *involved)
            follows(context, [equation(quantity, own), *step.premises], equation(quantity, right))


def _may_be_formal(mdp: MDP, quantity: Quantity) -> bool:
    """Some equations may be written down where part is undefined, though nothing is to be drawn from them.

    Shares of time balance whatever the start. The value after an impossible observation has weight 0.
    """
    return quantity.kind == "stationary" or (quantity.kind == "J" and is_best_in_the_dark(mdp, quantity))


def backward_induction(context: Context, step: Step) -> None:
    """The values stated are those that the model's rows give, with so many decisions left."""
    match step.statement:
        case Apply("~", (Quantity() as quantity, claimed)):
            require_particular(quantity)
            check_rounded(model_of(context), quantity, claimed)
        case _:
            for quantity, claimed in stated(context, step.statement):
                check_horizon(model_of(context), quantity, claimed)


def solution(context: Context, step: Step) -> None:
    """The values stated are read from the witness, which solves a policy's equations."""
    mdp, claims = model_of(context), stated(context, step.statement)
    require(bool(claims), "the step states nothing")
    equations = equations_for(mdp, claims[0][0])
    with certificate(step) as data:
        given = [LongRun(*run) for run in data] if mdp.discount == 1 else Vector(*data)
        values = Confirmed(equations, mdp.discount, given, context.region)
    for quantity, claimed in claims:
        require(equations_for(mdp, quantity) == equations, "the quantities are under different policies")
        check_value(mdp, quantity, claimed, values)
