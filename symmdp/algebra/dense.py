"""Small dense matrices of exact values."""

from collections.abc import Sequence

from symmdp.algebra.extremes import length
from symmdp.algebra.rational import Exact, Rational, dot, total
from symmdp.errors import LimitError

MAX_ENTRY = 60_000  # binary digits, roughly, in an entry that is to be multiplied

Matrix = Sequence[Sequence[Exact]]


def identity(n: int) -> Matrix:
    return [[Rational(int(i == j)) for j in range(n)] for i in range(n)]


def transposed(a: Matrix) -> Matrix:
    return [list(column) for column in zip(*a, strict=True)]


def scaled(x: Exact, a: Matrix) -> Matrix:
    return [[x * entry for entry in row] for row in a]


def added(*terms: Matrix) -> Matrix:
    return [[total(entries) for entries in zip(*rows, strict=True)] for rows in zip(*terms, strict=True)]


def multiplied(a: Matrix, *others: Matrix) -> Matrix:
    for b in others:
        if any(length(x) > MAX_ENTRY for row in (*a, *b) for x in row):
            raise LimitError(
                f"an entry of a matrix is past the limit of {MAX_ENTRY:,} binary digits; "
                "fix a parameter, or ask for fewer steps"
            )
        columns = transposed(b)
        a = [[dot(zip(row, column, strict=True)) for column in columns] for row in a]
    return a


def characteristic(a: Matrix) -> tuple[list[Exact], Matrix]:
    """The coefficients of det(sI + a) after the leading 1, and the adjugate (Faddeev and LeVerrier).

    The last coefficient is the determinant. A symmetric matrix is positive definite when all are positive.
    """
    n, coefficients = len(a), []
    adjugate = step = identity(n)
    for k in range(1, n + 1):
        adjugate, product = step, multiplied(a, step)
        coefficients.append(total(product[i][i] for i in range(n)) / k)
        step = added(scaled(coefficients[-1], identity(n)), scaled(Rational(-1), product))
    return coefficients, adjugate


def inverse(a: Matrix) -> Matrix:
    coefficients, adjugate = characteristic(a)
    return scaled(1 / coefficients[-1], adjugate)
