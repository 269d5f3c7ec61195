"""Exact values, and those that are infinite or undefined."""

from typing import TypeAlias

from symmdp.algebra.rational import Exact
from symmdp.algebra.region import Region
from symmdp.algebra.spans import Span
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import INFINITY, UNDEFINED, Apply, Term, subterms

Extended: TypeAlias = Exact | Term  # a Term here is one of NOT_FINITE
NOT_FINITE = (INFINITY, -INFINITY, UNDEFINED)


def written(value: Extended) -> Term:
    return value if isinstance(value, Term) else to_term(value)


def read_value(x: Term) -> Extended:
    """A Term stays one unless it is a rational function."""
    plain = all(not isinstance(y, Apply) or y.op in ("+", "*", "neg", "/", "^") for y in subterms(x))
    return x if not plain or (value := Region().value(x)) is None else value


def difference(a: Extended, b: Extended) -> Extended:
    """a − b, where ∞ − ∞ is undefined."""
    if not isinstance(b, Term):
        return a if isinstance(a, Term) else a - b
    if UNDEFINED in (a, b) or a == b:
        return UNDEFINED
    return -INFINITY if b == INFINITY else INFINITY


def equal_on(where: Region, a: Extended, b: Extended) -> bool | None:
    """Whether two values are the same throughout a region."""
    if isinstance(a, Term) or isinstance(b, Term) or a == b:
        return a == b
    if isinstance(where, Span) and not where.is_point:
        return False
    return where.holds(a - b, "=")
