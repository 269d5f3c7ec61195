"""Sums of terms p(t)xᵗ, for polynomials p: their closed forms and limits.

If x·q(t + 1) − q(t) = p(t), the sum from a to b telescopes to q(b + 1)x^(b+1) − q(a)xᵃ.
"""

from collections.abc import Iterator
from itertools import product
from typing import TypeGuard

from symmdp.algebra import (
    Atom,
    Exact,
    Rational,
    coefficients,
    evaluate,
    power,
    substitute,
    to_term,
    variable,
    variables,
)
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    INFINITY,
    TRUE,
    UNDEFINED,
    ZERO,
    Apply,
    Binder,
    Num,
    Sym,
    Term,
    apply,
    cases,
    free_symbols,
    joined,
    subterms,
)
from symmdp.syntax.term import substitute as replaced

MAX_SUMMANDS = 2_000  # that are written out, or that dots stand for
MAX_INDEX_POWER = 8

Summand = dict[Exact, Exact]  # each ratio x, with its polynomial p
ONE = Rational(1)


def total(x: Binder, atom: Atom) -> Term:
    """A sum in closed form or, where it has none and is short, written out."""
    first, last = (evaluate(end, atom) for end in x.bounds)
    if any(isinstance(end, Rational) and not is_whole(end) for end in (first, last)):
        raise InputError("the limits of a sum are whole numbers")
    count = int(last - first) + 1 if is_whole(first) and is_whole(last) else None
    if count is not None and count <= 0:
        return ZERO
    try:
        return closed_form(x, atom)
    except Undecided:
        if count is None or count * sum(1 for _ in subterms(x.body)) > 5 * MAX_SUMMANDS:
            raise
    return joined("+", (replaced(x.body, {x.variable: to_term(first + n)}) for n in range(count)))


def closed_form(x: Binder, atom: Atom) -> Term:
    """A sum's value. One without end is by cases, since it may diverge."""
    t, (first, last) = x.variable, x.bounds
    parts = {ratio: p for ratio, p in summand(x.body, t, atom).items() if p}

    def partial(end: Term) -> Term:
        return joined(
            "+",
            (
                replaced(to_term(telescoped(p, ratio, t.name)), {t: end}) * to_term(ratio) ** end
                for ratio, p in parts.items()
            ),
        )

    if last != INFINITY:
        return partial(last + 1) - partial(first)
    converges = joined("and", (apply("<", apply("abs", to_term(ratio)), 1) for ratio in parts))
    if len(parts) != 1:
        return Apply("cases", (-partial(first), converges))
    ((ratio, p),) = parts.items()
    leading, grows = to_term(coefficients(p, t.name)[-1]), apply(">=", to_term(ratio), 1)
    vanishes = joined("and", (apply("=", to_term(c), 0) for c in coefficients(p, t.name)))
    finite = [] if ratio == 1 else [(-partial(first), converges)]
    infinite = [
        (end, apply("and", grows, apply(op, leading, 0))) for end, op in ((INFINITY, ">"), (-INFINITY, "<"))
    ]
    return cases([*finite, (ZERO, vanishes), *infinite, (UNDEFINED, TRUE)])


def limit(x: Binder, atom: Atom) -> Term:
    """The limit as the index grows, where each of its powers tends to 0."""
    parts = summand(x.body, x.variable, atom)
    constant = parts.pop(ONE, Rational(0))
    if x.bounds != (INFINITY,) or x.variable.name in variables(constant):
        raise Undecided(f"the limit {to_text(x)} is not of a kind that can be worked out")
    vanish = (apply("<", apply("abs", to_term(ratio)), 1) for ratio, p in parts.items() if p)
    return Apply("cases", (to_term(constant), joined("and", vanish)))


def summand(x: Term, t: Sym, atom: Atom) -> Summand:
    match x:
        case _ if t not in free_symbols(x):
            return {ONE: evaluate(x, atom)}
        case Sym():
            return {ONE: variable(t.name)}
        case Apply("+", args):
            return collected(part for arg in args for part in summand(arg, t, atom).items())
        case Apply("neg", (a,)):
            return {ratio: -p for ratio, p in summand(a, t, atom).items()}
        case Apply("*", (first, *rest)):
            pairs = product(summand(first, t, atom).items(), summand(joined("*", rest), t, atom).items())
            if len(found := collected((a * b, p * q) for (a, p), (b, q) in pairs)) <= MAX_INDEX_POWER**2:
                return found
        case Apply("/", (a, b)) if len(below := summand(b, t, atom)) == 1:
            ((ratio, p),) = below.items()
            if p and ratio and t.name not in variables(p):
                return {x / ratio: q / p for x, q in summand(a, t, atom).items()}
        case Apply("^", (base, exponent)) if t not in free_symbols(base):
            line = summand(exponent, t, atom)
            steps = coefficients(line.pop(ONE, Rational(0)), t.name)
            if not line and len(steps) == 2 and is_whole(slope := steps[1]):
                return {power(evaluate(base, atom), int(slope)): evaluate(base ** to_term(steps[0]), atom)}
        case Apply("^", (base, Num(n))) if n.denominator == 1 and n <= MAX_INDEX_POWER:
            return summand(joined("*", [base] * int(n)), t, atom)
    raise Undecided(f"the sum of {to_text(x)} has no closed form that symmdp knows")


def collected(parts: Iterator[tuple[Exact, Exact]]) -> Summand:
    found: Summand = {}
    for ratio, p in parts:
        found[ratio] = found.get(ratio, 0) + p
    return found


def is_whole(x: Exact) -> TypeGuard[Rational]:
    return isinstance(x, Rational) and x.denominator == 1


def telescoped(p: Exact, ratio: Exact, t: str) -> Exact:
    """The polynomial q with ratio·q(t + 1) − q(t) = p(t), found from its highest power down."""
    q, index = Rational(0), variable(t)
    while p:
        *lower, leading = coefficients(p, t)
        n = len(lower)
        step = leading * index ** (n + 1) / (n + 1) if ratio == 1 else leading * index**n / (ratio - 1)
        q, p = q + step, p - (ratio * substitute(step, {t: index + 1}) - step)
    return q
