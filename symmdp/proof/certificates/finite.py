"""Arithmetic takes every quantity for a real number. These are the grounds on which one is known to be.

It must be defined. A duration is then infinite if the episode may go on for ever. So, at discount 1, may
be any sum over all time.
"""

from dataclasses import replace

from symmdp.algebra import NOT_FINITE, Region
from symmdp.model import MDP
from symmdp.model.quantities import resolve, state_of
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.certificates.defined import is_defined
from symmdp.proof.certificates.longrun import must_end, surely_finite
from symmdp.proof.certificates.rows import chain_for, moves
from symmdp.proof.certificates.values import equations_for
from symmdp.proof.context import Context
from symmdp.proof.language import NATURALS
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Name, Quantity, Term, apply, is_a, subterms

BOUNDS = {"G_min", "G_max"}
SUMS = {"V", "Q", "A", "J", "delta", "occupancy", "Var", *BOUNDS}


def quantities(*terms: Term) -> list[Quantity]:
    return [*dict.fromkeys(x for term in terms for x in subterms(term) if isinstance(x, Quantity))]


def require_finite(context: Context, *terms: Term) -> None:
    for x in quantities(*terms):
        if not is_number(context, x):
            require(None, f"{to_text(x)} is infinite or undefined")


def is_number(context: Context, x: Quantity) -> bool:
    """By the model's shape, or by an earlier step."""
    if (mdp := context.model) is None:
        return True
    if x.kind in BOUNDS and x.steps is not None:
        return does_follow(context, (), apply("in", x.steps, NATURALS))
    if x.kind in ("b", "Pr") and _is_established(context, x):  # quicker than working it out again
        return True
    if is_defined(mdp, x, context.region) and not _may_diverge(mdp, x):
        return True
    return _is_established(context, x) or (
        is_defined(mdp, x, context.region) and _stops(mdp, x, context.region)
    )


def _may_diverge(mdp: MDP, quantity: Quantity) -> bool:
    if quantity.kind == "duration" or mdp.discount != 1:
        return quantity.kind == "duration"
    if quantity.kind == "G":
        return any(is_a(x, "repeat") for x in quantity.args)
    return quantity.kind in SUMS and resolve(mdp, quantity).steps is None


def _is_established(context: Context, quantity: Quantity) -> bool:
    facts = (x for x in context.facts if is_a(x, "=") and x.args[0] == quantity)
    return any(is_finite(quantity, x.children[1]) and not context.is_formal(x) for x in facts)


def is_finite(quantity: Quantity, value: Term) -> bool:
    """Whether a confirmed value is a number in every case. That of π(s) is an action."""
    return quantity.kind != "pi" and set(subterms(value)).isdisjoint(NOT_FINITE)


def _stops(mdp: MDP, quantity: Quantity, region: Region) -> bool:
    """Whether what the quantity adds up is certain to stop, throughout the region."""
    if quantity.kind in ("G", *BOUNDS) or not (quantity.args and isinstance(quantity.args[0], Name)):
        return False
    if (s := state_of(mdp, quantity)) in mdp.terminal:
        return True
    if (policy := resolve(mdp, quantity).policy) == "*":
        return must_end(mdp, region)
    timed = quantity.kind in ("duration", "Var")  # rewards whose mean is 0 still add to the variance
    key = surely_finite, region, policy, timed, quantity.kind == "occupancy" and quantity.args[-1]
    if key not in mdp.cache:
        chain = chain_for(mdp, replace(quantity, kind="duration")) if timed else equations_for(mdp, quantity)
        mdp.cache[key] = {chain.states[i] for i in surely_finite(chain, region)}
    reached = {s}
    if quantity.kind in ("Q", "A", "delta") and len(quantity.args) == 2:
        reached = {move.next for taken in moves(mdp)[s].values() for move in taken}
    return reached <= mdp.cache[key]
