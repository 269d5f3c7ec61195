"""Certificates for the values of a policy, and for all that is read from them.

Below γ = 1, I − γP is invertible, so whatever satisfies v = r + γPv is the value. A formula in lowest terms
that satisfies it as an identity has no pole in the range, because the determinant has no zero there.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from symmdp.algebra import Exact, Piece, Rational, Region, Vector, agrees, subtract, total
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.model.quantities import pair_of, resolve, state_of
from symmdp.proof.certificates.longrun import check_long_runs, limit
from symmdp.proof.certificates.rows import System, moves, place, system
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Quantity, Term

Solution = Vector | Sequence[LongRun]
ZERO, ONE = Rational(0), Rational(1)


@dataclass(frozen=True)
class Confirmed:
    """A solution of these equations. Making one checks it."""

    equations: System
    gamma: Exact
    solution: Solution
    region: Region

    def __post_init__(self) -> None:
        v, (states, P, r) = self.solution, self.equations
        require(isinstance(v, Vector) != (self.gamma == 1), "the certificate is for another discount")
        if not isinstance(v, Vector):
            check_long_runs(self.equations, v, self.region)
            return
        require(len(v) == len(P) and bool(v.denominator), "the solution is for other states")
        require(self.region.holds(1 - self.gamma, ">") or None, "the discount is 1")
        if (i := v.first_failure(r, self.gamma, P)) is not None:
            raise Refuted(f"the Bellman equation of {states[i]} fails")

    def mixture(self, weights: Sequence[tuple[Hashable, Exact]], reward: Exact = ZERO) -> list[Piece]:
        """A reward, and then the return from states drawn with these weights."""
        v, terms = self.solution, [(place(self.equations, s), w) for s, w in weights]
        if isinstance(v, Vector):
            return [Piece(reward + total(w * v.numerators[i] for i, w in terms) / v.denominator)]
        return limit(v, reward, terms)


def equations_for(mdp: MDP, quantity: Quantity) -> System:
    """The equations whose solution a quantity is read from. An occupancy is a value that counts visits."""
    resolved = resolve(mdp, quantity)
    require(resolved.policy not in (None, "*") and resolved.steps is None, "this is not a policy's value")
    equations = system(mdp, resolved.policy or "pi")
    if quantity.kind != "occupancy":
        return equations
    counted = state_of(mdp, quantity, -1)
    return equations._replace(r=[ONE if s == counted else ZERO for s in equations.states])


def check_value(mdp: MDP, quantity: Quantity, claimed: Exact | Term, values: Confirmed) -> None:
    """Confirm a formula for V, Q, A, J, δ or an occupancy, given the solution of `equations_for` it."""
    right = agrees(claimed, _read(mdp, quantity, values), values.region)
    if not right:
        require(right, f"the value given for {to_text(quantity)} is wrong")


def _read(mdp: MDP, quantity: Quantity, values: Confirmed) -> list[Piece]:
    def V() -> list[Piece]:
        return values.mixture([(state_of(mdp, quantity), ONE)])

    def Q() -> list[Piece]:
        s, a = pair_of(mdp, quantity)
        ahead = moves(mdp)[s][a]
        return values.mixture(
            [(next, p * mdp.discount) for p, _, next in ahead], total(p * r for p, r, _ in ahead)
        )

    match quantity.kind, len(quantity.args):
        case ("V", 1) | ("occupancy", 2):
            return V()
        case ("J", 0) | ("occupancy", 1) if mdp.start is not None:
            return values.mixture([(s, p) for s, p in mdp.start.items() if p])
        case "Q", 2:
            return Q()
        case "A" | "delta", 2:
            return subtract(Q(), V())
        case "delta", 1:  # the Bellman equation says that it is 0, wherever V(s) is a number
            return [Piece(UNDEFINED if isinstance(v, Term) else ZERO, where) for v, where in V()]
    raise Refuted(f"{to_text(quantity)} is not read from a policy's values")
