"""Occupancies as the entries of (I − γP)⁻¹ = I + γP + γ²P² + …."""

from collections.abc import Mapping

from symmdp.explain.certified import certified
from symmdp.explain.matrices import (
    IDENTITY,
    LARGEST_INVERTED,
    LARGEST_MATRIX,
    Transitions,
    discounted,
    fits,
    over,
)
from symmdp.explain.system import Forms, is_state_value
from symmdp.explain.working import Working, listed
from symmdp.model.quantities import state_of
from symmdp.proof.derivation import Step
from symmdp.syntax.term import Quantity, Term, equation, matrix


def read_inverse(page: Working, columns: Mapping[Term, Mapping[Quantity, Term]], forms: Forms) -> bool:
    """Read the claims from the inverse, each column for one state counted, if the matrix can be printed."""
    mdp = page.model
    rows = {mdp.index[state_of(mdp, x)]: x for x in forms if is_state_value(x)}
    xs = [rows[i] for i in sorted(rows)]
    if len(xs) > LARGEST_MATRIX or not fits((transitions := Transitions.among(mdp, xs)).complement):
        return False
    identity = matrix((int(x == y) for y in xs) for x in xs)
    page.heading = ("The states in order: ", *listed([x.args[0] for x in xs], len(xs)))
    letters = IDENTITY - discounted(mdp)
    page.add(
        Step(
            equation(identity - transitions.discounted, transitions.complement), "algebra", reason=(letters,)
        )
    )
    if len(xs) <= LARGEST_INVERTED and fits((inverse := transitions.inverse())[1]):
        page.add(Step(equation(transitions.complement**-1, over(*inverse)), "algebra", reason=(letters**-1,)))
    page.heading = ("The discounted visits are the entries of ", letters**-1)
    for counted, claims in columns.items():
        weighted = () if all(map(is_state_value, claims)) else (", weighted by the start",)
        page.state(certified(mdp, claims, ("column ", counted, *weighted)))
    return True
