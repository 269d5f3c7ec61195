"""The kinds of term that the search for a proof tells apart."""

from symmdp.checking.general.language import outcome
from symmdp.explain.theorems.sources import natural
from symmdp.proof.language import ACTIONS, INFINITE_SETS, bounds
from symmdp.syntax.term import Binder, Quantity, Term, is_a, operands, subterms


def is_choice(x: Term) -> bool:
    return isinstance(x, Quantity) and x.kind == "pi" and len(x.args) == 1


def looks_on(x: Term) -> bool:
    return is_a(x, "p") or (isinstance(x, Quantity) and x.kind != "V")


def is_over_actions(x: Term) -> bool:
    return isinstance(x, Binder) and bounds(x) == (ACTIONS,)


def is_maximum(x: Term) -> bool:
    return isinstance(x, Binder) and x.op == "max" and bounds(x)[0] not in INFINITE_SETS


def is_larger_of(x: Term) -> bool:
    """|…| or max(…, …), with something inside that arithmetic alone cannot deal with."""
    return is_a(x, "abs", "max") and any(isinstance(y, Binder) or looks_on(y) for y in subterms(x))


def total_weight(x: Binder) -> Binder | None:
    """The sum of the probabilities alone, if x is a mean."""
    for factor in operands(x.body, "*"):
        if outcome(factor) == x.variable and [*subterms(factor)].count(x.variable) == 1:
            weight = natural(Binder("sum", x.variable, bounds(x), factor))
            return weight if isinstance(weight, Binder) else None
    return None


def is_certain(x: Term) -> bool:
    """Whether x adds up the probabilities of everything that can happen over several steps."""
    if not isinstance(x, Binder) or x.op != "sum" or not total_weight(x):
        return False
    rest = [y for y in operands(x.body, "*") if outcome(y) != x.variable]
    return len(rest) == len(operands(x.body, "*")) - 1 and all(map(is_certain, rest))


def sum_to_swap(x: Term) -> Binder | None:
    """The inner sum of Σ_x Σ_y, if the probability of x depends on y."""
    if not isinstance(x, Binder) or x.op != "sum" or total_weight(x):
        return None
    sums = (y for y in operands(x.body, "*") if isinstance(y, Binder) and y.op == "sum" and not y.bounds[1:])
    return next((y for y in sums if x.variable in map(outcome, subterms(y))), None)
