"""The step that states a policy's values outright, which the checker confirms from a certificate."""

from collections.abc import Mapping

from symmdp.algebra import Vector
from symmdp.model import MDP
from symmdp.model.certificate import pack
from symmdp.proof.derivation import Step
from symmdp.solve.values import values_of
from symmdp.syntax.term import Quantity, Term, Words, equation, joined


def certified(mdp: MDP, claims: Mapping[Quantity, Term], reason: Words = (), heading: Words = ()) -> Step:
    """The quantities are all under one policy or, if they are occupancies, all count one state."""
    found = values_of(mdp, next(iter(claims))).solution
    witness = pack((found.numerators, found.denominator) if isinstance(found, Vector) else found)
    statement = joined("and", (equation(quantity, value) for quantity, value in claims.items()))
    return Step(statement, "solution", reason=reason, heading=heading, witness=(witness,))
