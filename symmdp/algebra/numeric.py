"""Closed forms over NumPy arrays, to about twelve digits.

Float arithmetic loses every digit of a polynomial of high degree near γ = 1. So each float result comes
with a bound on its error, and the points at which that is too large are evaluated again exactly.
"""

import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import fmpq_mpoly_ctx
from numpy.typing import NDArray

from symmdp.algebra.evaluate import evaluate
from symmdp.algebra.polynomial import Polynomial, monomials
from symmdp.algebra.rational import Exact, Rational, RationalFunction
from symmdp.algebra.roots import irrational, real_roots
from symmdp.errors import InputError
from symmdp.syntax.term import Apply, Num, Term, branches, subterms

ACCURACY = 1e-12
Floats = NDArray[np.float64]

_FOLDS = {"+": np.add, "*": np.multiply, "/": np.divide, "^": np.power, "max": np.maximum, "min": np.minimum}
_FUNCTIONS = {"neg": np.negative, "abs": np.abs, "sqrt": np.sqrt, "not": np.logical_not}
_TESTS = dict(zip(["=", "!=", "<", "<=", ">", ">="], ["eq", "ne", "lt", "le", "gt", "ge"], strict=True))


def over_arrays(x: Exact | Term, arrays: Mapping[str, Floats], length: int) -> Floats:
    """The values of a formula, or the truth of a condition, at `length` points. `undefined` is nan."""

    def at(y: Exact | Term) -> Floats:
        match y:
            case RationalFunction():
                return _function(y, [arrays[name] for name in y.names])
            case Apply("oo" | "undefined" as op):
                return np.full(length, np.inf if op == "oo" else np.nan)
            case Apply("root", (poly, Num(index))):
                return np.full(length, float(irrational(y) or real_roots(evaluate(poly))[int(index)]))
            case Apply("cases"):
                result, remaining = np.full(length, np.nan), np.full(length, True)
                for value, condition in branches(y):
                    if (here := remaining & (at(condition) > 0)).any():
                        points = {name: column[here] for name, column in arrays.items()}
                        result[here], remaining = over_arrays(value, points, here.sum()), remaining & ~here
                return result
            case Apply("and" | "or" as op, args):
                fold = np.logical_and if op == "and" else np.logical_or
                return reduce(fold, map(at, args), np.full(length, op == "and"))
            case Apply(op, (left, right)) if op in _TESTS:
                return getattr(operator, _TESTS[op])(at(left - right), 0)
            case Term() if all(map(_is_rational, subterms(y))):
                return at(evaluate(y))
            case Apply(op, args) if op in _FOLDS:
                return reduce(_FOLDS[op], map(at, args))
            case Apply(op, (inner,)) if op in _FUNCTIONS:
                return _FUNCTIONS[op](at(inner))
            case Term():
                raise InputError("this answer is not a number")
        return np.full(length, _float(y))

    with np.errstate(all="ignore"):
        return at(x)


def _is_rational(node: Term) -> bool:
    if not isinstance(node, Apply):
        return True
    return isinstance(node.args[1], Num) if node.op == "^" else node.op in ("+", "*", "/", "neg")


def _float(x: Rational) -> float:
    huge = abs(x) >= Rational(2) ** 1023
    return (np.inf if x > 0 else -np.inf) if huge else int(x.numerator) / int(x.denominator)


def _function(x: RationalFunction, columns: list[Floats]) -> Floats:
    scale = max(abs(c) for poly in (x.num, x.den) for c in poly.coeffs())
    (above, a), (below, b) = (_polynomial(poly, scale, columns) for poly in (x.num, x.den))
    result = above / below
    context = fmpq_mpoly_ctx.get(("x", len(columns)), "lex")
    num, den = (context.from_dict(monomials(poly)) for poly in (x.num, x.den))
    doubtful = ~((a < ACCURACY * abs(above)) & (b < ACCURACY * abs(below))) & np.isfinite(columns).all(axis=0)
    for i in np.flatnonzero(doubtful):
        point = [Rational(*Fraction(repr(float(column[i]))).as_integer_ratio()) for column in columns]
        divisor = den(*point)
        result[i] = _float(num(*point) / divisor) if divisor else np.nan
    return result


def _polynomial(poly: Polynomial, scale: int, columns: list[Floats]) -> tuple[Floats, Floats]:
    """The values of poly/scale, and an estimate from above of their rounding errors."""
    value, error = np.zeros_like(columns[0]), np.full_like(columns[0], 1e-290)
    for powers, c in monomials(poly).items():
        factors = (column**k for column, k in zip(columns, powers, strict=True) if k)
        term = reduce(operator.mul, factors, np.full_like(value, int(c) / int(scale)))
        value += term
        error += (abs(term) * (sum(powers) + 4) + abs(value)) * 2.0**-53
    return value, error
