"""Under u = Kx the cost from x is xᵀPx. One more step in front turns P into

    Q + KᵀRK + γMᵀPM,  where M = A + BK,

and the best K is −(R + γBᵀPB)⁻¹γBᵀPA. Repeating that is the Riccati recursion.
"""

from itertools import combinations_with_replacement

from symmdp.algebra import Exact, Piece, Rational, Region, relation
from symmdp.algebra.dense import (
    Matrix,
    added,
    characteristic,
    identity,
    inverse,
    multiplied,
    scaled,
    transposed,
)
from symmdp.model.certificate import Surd
from symmdp.model.control import LinearQuadratic
from symmdp.progress import tracked
from symmdp.syntax.term import INFINITY


def closed_loop(system: LinearQuadratic, K: Matrix) -> tuple[Matrix, Matrix]:
    """M, and the matrix of the cost of one step."""
    return added(system.A, multiplied(system.B, K)), added(system.Q, multiplied(transposed(K), system.R, K))


def recursion(system: LinearQuadratic) -> list[tuple[Matrix, Matrix]]:
    """K and P with 1, 2… decisions left: under the system's policy, or else the best."""
    stages, P, gamma, B = [], system.final, system.discount, system.B
    for _ in tracked(range(system.horizon or 0), "Riccati recursion", system.horizon):
        pull = scaled(gamma, multiplied(transposed(B), P))
        K = system.K or scaled(-1, multiplied(inverse(added(system.R, multiplied(pull, B))), pull, system.A))
        M, C = closed_loop(system, K)
        P = added(C, scaled(gamma, multiplied(transposed(M), P, M)))
        stages.append((K, P))
    return stages


def lyapunov(system: LinearQuadratic, K: Matrix) -> tuple[Matrix | None, list[Exact]]:
    """The P with P = C + γMᵀPM, if there is just one, and values all positive where √γ·M is stable."""
    (M, C), n = closed_loop(system, K), len(system.A)
    pairs = list(combinations_with_replacement(range(n), 2))
    T = [[M[k][i] * M[h][j] + (M[h][i] * M[k][j] if k != h else 0) for k, h in pairs] for i, j in pairs]
    margins, adjugate = characteristic(added(identity(len(pairs)), scaled(-system.discount, T)))
    if not margins[-1]:
        return None, margins
    solved = dict(zip(pairs, multiplied(adjugate, [[C[i][j]] for i, j in pairs]), strict=True))
    return [[solved[min(i, j), max(i, j)][0] / margins[-1] for j in range(n)] for i in range(n)], margins


def quadratic(system: LinearQuadratic) -> tuple[Exact, Exact, Exact]:
    """The coefficients of P², P and 1 in the scalar Riccati equation, once its fraction is cleared."""
    (a, b, q, r), gamma = (x[0][0] for x in (system.A, system.B, system.Q, system.R)), system.discount
    return gamma * b**2, r - gamma * a**2 * r - gamma * b**2 * q, -q * r


def steady(system: LinearQuadratic) -> tuple[Surd, Surd]:
    """K and P of a scalar system over an unbounded horizon. P is the positive root, and K = b(q − P)/(ar)."""
    (a, b, q, r), (first, second, third) = (
        (x[0][0] for x in (system.A, system.B, system.Q, system.R)),
        quadratic(system),
    )
    P = Surd(-second / (2 * first), 1 / (2 * first), second**2 - 4 * first * third)
    if not a:
        return Surd(a, a, a), Surd(q, a, a)
    return Surd(b * (q - P.whole) / (a * r), -b * P.weight / (a * r), P.square), P


def idle(system: LinearQuadratic, region: Region) -> list[Piece]:
    """P of a scalar system under K = 0."""
    q, ratio = system.Q[0][0], system.discount * system.A[0][0] ** 2
    margin = Rational(1) if region.holds(ratio, "=") else 1 - ratio
    return [
        *([Piece(q / margin, (relation(margin, ">"),))] if margin else ()),
        Piece(Rational(0), (relation(q, "="),)),
        Piece(INFINITY, (relation(margin, "<="), relation(q, ">"))),
    ]
