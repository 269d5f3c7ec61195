"""Certificates for linear-quadratic control.

The map T: P ↦ γMᵀPM keeps positive semidefinite matrices so, and therefore its spectral radius is one of its
eigenvalues. That is below 1 exactly when every coefficient of det(sI + I − T) is positive. Then Σ TᵏC, the
cost, converges, and is the one solution of P = C + TP.
"""

from collections.abc import Sequence

from symmdp.algebra import Exact, Rational, Region, to_term
from symmdp.algebra.dense import Matrix, added, characteristic, multiplied, scaled, transposed
from symmdp.model.certificate import Surd
from symmdp.model.control import LinearQuadratic
from symmdp.proof.verdict import require
from symmdp.syntax.term import INFINITY, Term, apply, branches, equation, joined


def _later(system: LinearQuadratic, K: Matrix, P: Matrix) -> Matrix:
    M = added(system.A, multiplied(system.B, K))
    return scaled(system.discount, multiplied(transposed(M), P, M))


def _backup(system: LinearQuadratic, K: Matrix, P: Matrix) -> Matrix:
    return added(system.Q, multiplied(transposed(K), system.R, K), _later(system, K, P))


def check_recursion(system: LinearQuadratic, stages: Sequence[tuple[Matrix, Matrix]]) -> None:
    """The cost is convex in u, since R is positive definite, so the best u is where its slope is 0."""
    require(len(stages) == system.horizon, "the number of stages is wrong")
    later = system.final
    for K, P in stages:
        if system.K is None:
            M = added(system.A, multiplied(system.B, K))
            slope = added(
                multiplied(system.R, K), scaled(system.discount, multiplied(transposed(system.B), later, M))
            )
            require(not any(map(any, slope)), "a gain is not the best")
        require(system.K in (None, K), "a gain is not the policy's")
        require(_backup(system, K, later) == P, "a cost is wrong")
        later = P


def check_stability(system: LinearQuadratic, K: Matrix, condition: Term) -> None:
    """Confirm that the condition holds just where the discounted closed loop is stable."""
    n = len(system.A)
    pairs = [(i, j) for i in range(n) for j in range(i, n)]
    images = [
        _later(system, K, [[Rational(int({i, j} == {*pair})) for j in range(n)] for i in range(n)])
        for pair in pairs
    ]
    gap = [
        [int(pair == (i, j)) - image[i][j] for pair, image in zip(pairs, images, strict=True)]
        for i, j in pairs
    ]
    stable = joined("and", (apply(">", to_term(c), 0) for c in characteristic(gap)[0]))
    require(system.region.where(condition).implies(stable), "the condition allows an unstable loop")
    require(system.region.where(stable).implies(condition), "the condition leaves out a stable loop")


def check_cost(system: LinearQuadratic, K: Matrix, P: Matrix, condition: Term) -> None:
    check_stability(system, K, condition)
    require(P == transposed(P) == _backup(system, K, P), "the cost does not satisfy its equation")


def check_steady(system: LinearQuadratic, K: Surd, P: Surd, region: Region) -> None:
    """With q > 0 and γb² > 0, the scalar recursion tends to the one positive P that it leaves unchanged."""
    (a, b, q, r), gamma = (x[0][0] for x in (system.A, system.B, system.Q, system.R)), system.discount
    require(region.holds(q, ">") and region.holds(gamma * b**2, ">"), "q or γb² is not positive")
    require(K.square == P.square and region.holds(P.square, ">="), "the square roots differ, or are not real")
    larger = region.holds(P.weight, ">") and region.holds(P.weight**2 * P.square - P.whole**2, ">")
    require(larger or (not P.weight and region.holds(P.whole, ">")), "the cost is not positive")

    def times(x: tuple[Exact, Exact], y: tuple[Exact, Exact]) -> tuple[Exact, Exact]:
        return x[0] * y[0] + x[1] * y[1] * P.square, x[0] * y[1] + x[1] * y[0]

    k, p, m = K[:2], P[:2], (a + b * K.whole, b * K.weight)
    pm = times(p, m)
    require(all(r * x + gamma * b * y == 0 for x, y in zip(k, pm, strict=True)), "the gain is not the best")
    backup = (c + r * x + gamma * y for c, x, y in zip((q, 0), times(k, k), times(pm, m), strict=True))
    require(tuple(backup) == p, "the cost does not satisfy the Riccati equation")


def check_idle(system: LinearQuadratic, cost: Term, region: Region) -> None:
    """Where γabq = 0, no control lowers a later cost, so K = 0 is best and costs q·Σ(γa²)ᵗ."""
    (a, b, q), gamma = (x[0][0] for x in (system.A, system.B, system.Q)), system.discount
    require(region.holds(gamma * a * b * q, "="), "a control may be of use")
    ratio, each = to_term(gamma * a**2), to_term(q)
    for P, condition in branches(cost):
        ends = apply("and", apply("<", ratio, 1), equation(P * (1 - ratio), each))
        finite = apply("or", ends, apply("and", equation(each, 0), equation(P, 0)))
        right = apply("and", apply(">=", ratio, 1), apply(">", each, 0)) if P == INFINITY else finite
        require(region.where(condition).implies(right), "the cost of doing nothing is wrong")
        region = region.where(apply("not", condition))
    require(region.is_empty(), "a case is left out")
