"""The normal form of sums, maxima and limits.

A finite sum is linear, and its index starts from 0. A maximum gives up its constant summands. A series
is the limit of its partial sums. Bound variables are renamed: #k0, #k1… count, and #x0, #x1… run over a set.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from symmdp.algebra import Exact, Rational, total, variables
from symmdp.errors import LimitError
from symmdp.proof.language import INFINITE_SETS, body_at, bounds, is_limit
from symmdp.proof.verdict import Unknown
from symmdp.syntax import to_text
from symmdp.syntax.term import INFINITY, ONE, ZERO, Binder, Sym, Term, free_symbols

if TYPE_CHECKING:
    from symmdp.proof.normal import Normaliser

MAX_EXPANDED_TERMS = 5_000  # of all the sums with numeric limits in one step
INDEX, ELEMENT = "#k", "#x"


def is_open(x: Term) -> bool:
    """Whether x depends on a variable that is bound around it."""
    return any(v.name.startswith((INDEX, ELEMENT)) for v in free_symbols(x))


def bound_value(reader: Normaliser, x: Binder) -> Exact:
    if is_limit(x):
        return _limit(reader, x)
    if x.op == "min":
        return -bound_value(reader, replace(x, op="max", body=-x.body))
    if x.op not in ("sum", "max"):
        raise Unknown(f"{to_text(x)} is not a number")
    if x.op == "sum" and len(x.bounds) == 2:
        return _indexed_sum(reader, x)
    domain, *rest = bounds(x)
    if rest or not isinstance(domain, Sym) or domain in INFINITE_SETS:
        raise Unknown(f"{to_text(x)} is not taken over a finite set")
    element = _unused(ELEMENT, x)
    parts = separated(reader, body_at(x, element), element)
    if x.op == "sum":
        return total(c * _atom(reader, Binder("sum", element, (domain,), reader.term(m))) for c, m in parts)
    varying = total(c * m for c, m in parts if m != 1)
    extreme = varying and _atom(reader, Binder(x.op, element, (domain,), reader.term(varying)))
    return total(c for c, m in parts if m == 1) + extreme


def _indexed_sum(reader: Normaliser, x: Binder) -> Exact:
    first, last = map(reader.value, x.bounds)
    if not (reader.is_integer(first) and reader.is_integer(last)):
        raise Unknown(f"the limits of {to_text(x)} are not known to be whole numbers")
    length = last - first + 1
    if isinstance(length, Rational):
        reader.expanded += max(int(length), 0)
        if reader.expanded > MAX_EXPANDED_TERMS:
            raise LimitError(f"these sums are past the limit of {MAX_EXPANDED_TERMS:,} terms")
        return total(reader.value(body_at(x, reader.term(first + k))) for k in range(int(length)))
    index, limits = _unused(INDEX, x), (ZERO, reader.term(length - 1))

    def sum_of(m: Exact) -> Exact:
        counts = m == 1 and reader.holds(length, ">=")
        return length if counts else _atom(reader, Binder("sum", index, limits, reader.term(m)))

    return total(c * sum_of(m) for c, m in separated(reader, body_at(x, index + x.bounds[0]), index))


def _limit(reader: Normaliser, x: Binder) -> Exact:
    if is_open(x):
        raise Unknown(f"{to_text(x)} may not exist for every value of the variable outside it")
    index = _unused(INDEX, x)
    if x.op == "lim":
        bounds(x)
        sequence = body_at(x, index)
    else:
        sequence = Binder("sum", x.variable, (x.bounds[0], x.bounds[0] + index - ONE), x.body)
    parts = separated(reader, sequence, index)
    value = total(c * m for c, m in parts)
    if all(m == 1 for _, m in parts):
        return value
    limit = Binder("lim", index, (INFINITY,), reader.term(value))
    if reader.in_true_relation:
        reader.limits.add(limit)
    if limit not in reader.limits:
        raise Unknown(f"{to_text(x)} is not known to converge")
    return reader.atom(limit)


def _unused(prefix: str, x: Term) -> Sym:
    taken = free_symbols(x)
    return next(v for k in count() if (v := Sym(f"{prefix}{k}")) not in taken)


def separated(reader: Normaliser, body: Term, bound: Sym) -> list[tuple[Exact, Exact]]:
    """The body as a sum of products: a factor that is free of the bound variable, and one that is not."""
    trusted, reader.in_true_relation = reader.in_true_relation, False
    value = reader.value(body)
    reader.in_true_relation = trusted
    varying = [v for v in variables(value) if bound in free_symbols(reader.atoms.get(Sym(v), Sym(v)))]
    return list(reader.monomials(value, varying))


def _atom(reader: Normaliser, x: Binder) -> Exact:
    """A binder that has lost some outer variables is read again, to give its own the first name."""
    settled = x.variable == _unused(x.variable.name[:2], x)
    return reader.atom(x) if settled else bound_value(reader, x)
