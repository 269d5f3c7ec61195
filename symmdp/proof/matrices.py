"""Arithmetic on matrices that are written out entry by entry."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from symmdp.algebra import Exact, Rational, total
from symmdp.algebra.dense import Matrix, identity
from symmdp.proof.verdict import Refuted, Unknown, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Term, apply, joined, term

if TYPE_CHECKING:
    from symmdp.proof.normal import Normaliser

MAX_MATRIX_POWER = 100


def is_matrix(x: Term) -> bool:
    arithmetic = isinstance(x, Apply) and x.op in ("+", "*", "neg", "/", "^", "transpose")
    return any(map(is_matrix, x.children)) if arithmetic else isinstance(x, Apply) and x.op == "matrix"


def differences(reader: Normaliser, left: Term, right: Term) -> list[Exact]:
    """The values that are all 0 exactly when left = right."""
    difference = Apply("+", (left, -right))
    if not is_matrix(difference):
        return [reader.value(difference)]
    return [entry for row in matrix_value(reader, difference) for entry in row]


def norm(reader: Normaliser, x: Apply) -> Term:
    """The maximum norm or the 2-norm of a column vector, written out."""
    rows = matrix_value(reader, x.args[0])
    if len(rows[0]) > 1 or x.args[1:] not in ((), (term(2),)):
        raise Unknown(f"{to_text(x)} is not the maximum norm or the 2-norm of a vector")
    entries = [reader.term(entry) for (entry,) in rows]
    if x.args[1:]:
        return apply("sqrt", joined("+", (entry**2 for entry in entries)))
    return apply("max", *(apply("abs", entry) for entry in entries))


def matrix_value(reader: Normaliser, x: Term) -> Matrix:
    match x:
        case Apply("matrix", rows) if len({len(row.children) for row in rows}) == 1:
            return [[reader.value(entry) for entry in row.children] for row in rows]
        case Apply("+", args):
            return reduce(_sum, (matrix_value(reader, arg) for arg in args))
        case Apply("neg", (a,)):
            return matrix_value(reader, Apply("*", (term(-1), a)))
        case Apply("/", (a, b)) if not is_matrix(b):
            return matrix_value(reader, Apply("*", (a, 1 / b)))
        case Apply("*", args) if is_matrix(x):
            scale = reader.value(Apply("*", tuple(arg for arg in args if not is_matrix(arg))))
            product = reduce(_product, (matrix_value(reader, arg) for arg in args if is_matrix(arg)))
            return [[scale * entry for entry in row] for row in product]
        case Apply("transpose", (a,)):
            return [list(column) for column in zip(*matrix_value(reader, a), strict=True)]
        case Apply("^", (a, b)) if (n := reader.value(b)) in range(-MAX_MATRIX_POWER, MAX_MATRIX_POWER + 1):
            base = matrix_value(reader, a)
            require(len(base) == len(base[0]), "a matrix that is not square is raised to a power")
            base = _inverse(reader, base) if (k := int(Rational(n))) < 0 else base
            return reduce(_product, [base] * abs(k), identity(len(base)))
    raise Unknown(f"{to_text(x)} is not a matrix that is written out")


def _sum(a: Matrix, b: Matrix) -> Matrix:
    require((len(a), len(a[0])) == (len(b), len(b[0])), "the matrices differ in shape")
    return [[x + y for x, y in zip(*rows, strict=True)] for rows in zip(a, b, strict=True)]


def _product(a: Matrix, b: Matrix) -> Matrix:
    require(len(a[0]) == len(b), "the shapes of the matrices do not allow their product")
    columns = list(zip(*b, strict=True))
    return [[total(x * y for x, y in zip(row, c, strict=True) if x and y) for c in columns] for row in a]


def _inverse(reader: Normaliser, a: Matrix) -> Matrix:
    """Gauss–Jordan elimination. The result is right wherever the determinant is not 0."""
    n, determinant = len(a), Rational(1)
    rows = [[*row, *unit] for row, unit in zip(a, identity(n), strict=True)]
    for j in range(n):
        if (i := next((i for i in range(j, n) if rows[i][j]), None)) is None:
            raise Refuted("the matrix has no inverse")
        rows[i], rows[j] = rows[j], rows[i]
        determinant *= rows[j][j]
        pivot = rows[j] = [entry / rows[j][j] for entry in rows[j]]
        for i, row in enumerate(rows):
            if i != j and row[j]:
                rows[i] = [x - row[j] * y if y else x for x, y in zip(row, pivot, strict=True)]
    reader.require(determinant, "!=", "the determinant, ±({}), is 0")
    return [row[n:] for row in rows]
