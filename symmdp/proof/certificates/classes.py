"""The certificate for communicating classes and their periods."""

from collections.abc import Sequence
from math import gcd

from symmdp.algebra import Exact, Piece, Rational, Region, agrees, reachable
from symmdp.model import MDP
from symmdp.model.certificate import Class, Structure
from symmdp.model.quantities import state_of
from symmdp.proof.certificates.model_rules import certificate, model_of, stated
from symmdp.proof.certificates.rows import System, chain_for, place
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Quantity, Term, joined


def check_structures(equations: System, structures: Sequence[Structure], region: Region) -> None:
    """Confirm the classes in each case, and that the cases cover the region."""
    covered = joined("or", (joined("and", conditions) for _, conditions in structures))
    require(region.implies(covered), "the cases leave out part of the range")
    for classes, conditions in structures:
        part = region.where(*conditions)
        possible = {p: part.holds(p, ">") for p in {p for row in equations.P for p in row.values()}}
        for p in possible:
            require(possible[p] or part.holds(p, "="), "a move is possible in only part of a case")
        ahead = [[j for j, p in row.items() if possible[p]] or [i] for i, row in enumerate(equations.P)]
        listed = sorted(i for states, _, _ in classes for i in states)
        require(listed == list(range(len(ahead))), "the classes do not hold each state once")
        behind: list[list[int]] = [[] for _ in ahead]
        for i, row in enumerate(ahead):
            for j in row:
                behind[j].append(i)
        for each in classes:
            _check_class(each, ahead, behind)


def _check_class(claimed: Class, ahead: list[list[int]], behind: list[list[int]]) -> None:
    states, first = set(claimed.states), claimed.states[:1]
    depth = reachable(first, ahead.__getitem__)
    back = reachable(first, lambda i: (j for j in behind[i] if j in depth))
    require(states == set(back), "a class is not the set of states that lead to one another")
    require(claimed.closed == (states == set(depth)), "a class is wrongly called closed or transient")
    period = gcd(*(depth[i] + 1 - depth[j] for i in states for j in ahead[i] if j in states))
    require(claimed.period == period, "the period of a class is wrong")


def check_period(
    mdp: MDP, quantity: Quantity, claimed: Exact | Term, structures: Sequence[Structure]
) -> None:
    """Confirm a state's period, given structures that have been checked."""
    require(quantity.kind == "period", f"{to_text(quantity)} is not a period")
    i = place(chain_for(mdp, quantity), state_of(mdp, quantity))
    pieces = [
        Piece(Rational(period) if period else UNDEFINED, tuple(conditions))
        for classes, conditions in structures
        for states, _, period in classes
        if i in states
    ]
    require(agrees(claimed, pieces, mdp.domain), f"the value given for {to_text(quantity)} is wrong")


def period(context: Context, step: Step) -> None:
    """The periods stated are those of the classes in the witness."""
    mdp = model_of(context)
    with certificate(step) as cases:
        structures = [
            Structure(
                [Class([*map(int, states)], closed == 1, int(d)) for states, closed, d in classes], where
            )
            for classes, where in cases
        ]
        for quantity, claimed in stated(context, step.statement):
            check_structures(chain_for(mdp, quantity), structures, mdp.domain)
            check_period(mdp, quantity, claimed, structures)
