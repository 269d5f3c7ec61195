"""Arithmetic takes every quantity for a real number. These are the grounds on which one is known to be.

A duration is infinite if the episode may go on for ever. So, at discount 1, may be any sum over all time.
"""

from dataclasses import replace

from symmdp.algebra import NOT_FINITE, Region
from symmdp.model import MDP
from symmdp.model.quantities import resolve, state_of
from symmdp.proof.certificates.longrun import must_end, surely_finite
from symmdp.proof.certificates.rows import chain_for, moves
from symmdp.proof.certificates.values import equations_for
from symmdp.proof.context import Context
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Name, Quantity, Term, is_a, subterms

BOUNDS = {"G_min", "G_max"}
SUMS = {"V", "Q", "A", "J", "delta", "occupancy", "Var", *BOUNDS}


def require_finite(context: Context, *terms: Term) -> None:
    """Every quantity in the terms is a number: by the model's shape, or by an earlier step."""
    if (mdp := context.model) is not None:
        for x in dict.fromkeys(x for term in terms for x in subterms(term) if isinstance(x, Quantity)):
            if _may_diverge(mdp, x) and not (_is_established(context, x) or _stops(mdp, x, context.region)):
                require(None, f"{to_text(x)} is infinite or undefined")


def _may_diverge(mdp: MDP, quantity: Quantity) -> bool:
    if quantity.kind == "duration" or mdp.discount != 1:
        return quantity.kind == "duration"
    if quantity.kind == "G":
        return any(is_a(x, "repeat") for x in quantity.args)
    return quantity.kind in SUMS and resolve(mdp, quantity).steps is None


def _is_established(context: Context, quantity: Quantity) -> bool:
    for fact in context.facts.difference(context.assumptions):
        match fact:
            case Apply("=", (left, right)) if left == quantity and not set(subterms(right)) & set(NOT_FINITE):
                return True
    return False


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
