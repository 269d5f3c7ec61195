"""Series that are written with dots: the pattern of their terms, and where they end."""

from itertools import count

from symmdp.algebra import (
    Atom,
    Exact,
    Rational,
    evaluate,
    factors,
    power,
    substitute,
    to_term,
    variable,
    variables,
)
from symmdp.checking.series import MAX_SUMMANDS, summand
from symmdp.errors import InputError
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    DOTS,
    INFINITY,
    ZERO,
    Binder,
    Sym,
    Term,
    free_symbols,
    is_a,
    joined,
    operands,
    subterms,
    term,
)
from symmdp.syntax.term import substitute as replaced


def dots_summed(x: Term) -> Term:
    """x with a Σ for each series that is written with dots.

    >>> from symmdp.syntax import parse
    >>> to_text(dots_summed(parse("5 + γ + γ² + γ³ + ...")))
    '5 + Σ_{j=0}^∞ γ·γ^j'
    """
    if is_a(x, "+"):
        args = [part for arg in x.args for part in dots_apart(arg)]
        if DOTS in args:
            cut = args.index(DOTS)
            return series([*map(dots_summed, args[:cut])], [*map(dots_summed, args[cut + 1 :])])
    if x == DOTS:
        raise InputError("dots can stand only for the further terms of a sum")
    return x.map(dots_summed)


def dots_apart(x: Term) -> list[Term]:
    if x == -DOTS:
        return [DOTS]
    *before, last = operands(x, "*")
    return [joined("*", before), DOTS] if before and last == DOTS else [x]


def series(shown: list[Term], after: list[Term]) -> Term:
    leaves: dict[Term, Exact] = {}

    def atom(x: Term) -> Exact:
        return leaves.setdefault(x, variable(x.name if isinstance(x, Sym) else f"#{len(leaves)}"))

    def written(value: Exact) -> Term:
        return replaced(to_term(value), {to_term(name): x for x, name in leaves.items()})

    values = [evaluate(x, atom) for x in shown]
    start, period, ratio, slope = pattern(values)
    taken = {y for x in (*shown, *after) for y in subterms(x)}
    j = next(index for primes in count() if (index := Sym("j" + "'" * primes)) not in taken)
    block = (
        joined("+", shown[start : start + period]) + written(slope) * j
        if slope
        else joined("+", shown[start : start + period])
    )
    body = written(ratio) ** j if block == term(1) else block * written(ratio) ** j
    if after and period > 1:
        raise InputError("it is not clear where this series ends; write it with Σ")
    last = last_index(body, j, after[0], atom) if after else INFINITY
    return joined("+", [*shown[:start], Binder("sum", j, (ZERO, last), body), *after[1:]])


def pattern(values: list[Exact]) -> tuple[int, int, Exact, Exact]:
    """Where the pattern starts, its period, its ratio x, and b if its terms are (a + bj)xʲ."""
    n, zero = len(values), Rational(0)
    for period in range(1, max(2, min(n - 1, 13))):
        for start in range(max(n - period - 1, n == 2)):
            pairs = list(zip(values[start:], values[start + period :], strict=False))
            ratio = next((b / a for a, b in pairs if a), None)
            if ratio is not None and all(a * ratio == b for a, b in pairs):
                return start, period, ratio, zero
    if n > 2 and values[-2] and values[-1]:
        scale, found = factors(values[-1] / values[-2])
        ratio = values[-1] / values[-2] / scale
        for start in range(n - 2):
            weights = [value / ratio**j for j, value in enumerate(values[start:])]
            if len({b - a for a, b in zip(weights, weights[1:], strict=False)}) == 1:
                return start, 1, ratio, weights[1] - weights[0]
        if found and scale == 1:
            return n - 2, 1, ratio, zero
    raise InputError("the terms before the dots show no clear pattern; write more of them, or use Σ")


def last_index(body: Term, j: Sym, last: Term, atom: Atom) -> Term:
    """The j at which the body is the last term, which may have a letter in its exponent, as γ^(T−1) has."""
    letters = {s for y in subterms(last) if is_a(y, "^") for s in free_symbols(y.args[1])}
    if len(letters) == 1:
        (letter,) = letters
        a, b = (place(body, j, replaced(last, {letter: term(n)}), atom) for n in (20, 21))
        return to_term((b - a) * (variable(letter.name) - 20) + a)
    return term(place(body, j, last, atom))


def place(body: Term, j: Sym, last: Term, atom: Atom) -> int:
    wanted, parts = evaluate(last, atom), summand(body, j, atom)
    names = set(variables(wanted, *parts, *parts.values())) - {j.name}
    point = {name: Rational(3 + i, 101) for i, name in enumerate(sorted(names))}
    ((ratio, p),) = ((substitute(ratio, point), substitute(p, point)) for ratio, p in parts.items())
    target = substitute(wanted, point)
    for n in range(MAX_SUMMANDS):
        here = substitute(p, {j.name: Rational(n)}) * power(ratio, n)
        if here == target and evaluate(replaced(body, {j: term(n)}), atom) == wanted:
            return n
    raise InputError(f"{to_text(last)} does not continue the pattern before the dots")
