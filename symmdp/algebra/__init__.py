"""Exact arithmetic: rational functions, linear systems, regions, signs and roots."""

from symmdp.algebra.conditions import relation
from symmdp.algebra.evaluate import Atom, evaluate, parameter, power
from symmdp.algebra.extended import NOT_FINITE, written
from symmdp.algebra.graph import components, end_components, reachable
from symmdp.algebra.linear import Vector, fixed_point
from symmdp.algebra.piecewise import Piece, agrees, by_cases, subtract
from symmdp.algebra.rational import (
    Exact,
    Point,
    Rational,
    RationalFunction,
    coefficients,
    denominator,
    derivative,
    dot,
    factors,
    numerator,
    size,
    substitute,
    total,
    variable,
    variables,
)
from symmdp.algebra.region import Region
from symmdp.algebra.roots import Real, Root, between, real_roots, real_to_term, sign_at
from symmdp.algebra.signs import Interval
from symmdp.algebra.spans import Span
from symmdp.algebra.symbolic import from_sympy, to_sympy
from symmdp.algebra.textbook import by_terms, to_term

__all__ = [
    "NOT_FINITE",
    "Piece",
    "agrees",
    "by_cases",
    "by_terms",
    "relation",
    "subtract",
    "written",
    "Atom",
    "Exact",
    "Interval",
    "Point",
    "Rational",
    "RationalFunction",
    "Real",
    "Region",
    "Root",
    "Span",
    "Vector",
    "between",
    "coefficients",
    "components",
    "denominator",
    "derivative",
    "dot",
    "end_components",
    "evaluate",
    "factors",
    "fixed_point",
    "from_sympy",
    "numerator",
    "parameter",
    "power",
    "reachable",
    "real_roots",
    "real_to_term",
    "sign_at",
    "size",
    "substitute",
    "to_sympy",
    "to_term",
    "total",
    "variable",
    "variables",
]
