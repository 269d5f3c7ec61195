"""From an exact value to a Term in textbook order: 10/(1 − γ⁵), never −10/(γ⁵ − 1)."""

from fractions import Fraction
from math import floor, log10

from symmdp.algebra.polynomial import Names, Polynomial, Powers, monomials
from symmdp.algebra.rational import Exact, Rational, RationalFunction
from symmdp.syntax.term import ONE, Apply, Num, Sym, Term, joined, subterms

LONGEST_DECIMAL = 6  # places; a longer one is shown as a fraction
FIGURES = 6  # of a rounded number
LONGEST_FACTORED = 24  # terms; a longer polynomial is left expanded


def to_term(x: Exact, decimals: bool = False) -> Term:
    """Write x with ascending powers, factored where that is no longer.

    With `decimals`, numbers are decimals where they end soon, and a denominator starts with 1.
    """
    if not isinstance(x, RationalFunction):
        return _number(Rational(x), decimals)
    lowest = ascending(x.names, x.den)[0][1]
    if decimals and all(_places(Rational(c, lowest)) is not None for c in (*x.num.coeffs(), *x.den.coeffs())):
        scale = Rational(1, lowest)
    else:
        scale, decimals = Rational(1 if lowest > 0 else -1), False
    above, below = (_polynomial(x.names, p, scale, decimals) for p in (x.num, x.den))
    if below == ONE:
        return above
    return -(above.args[0] / below) if isinstance(above, Apply) and above.op == "neg" else above / below


def by_terms(x: Exact, decimals: bool = False) -> Term:
    """Write a polynomial with a coefficient on each term: 1 − (1/2)γ, where `to_term` gives (2 − γ)/2."""
    if not isinstance(x, RationalFunction) or not x.den.is_constant():
        return to_term(x, decimals)
    return _polynomial(x.names, x.num, Rational(1, x.den.leading_coefficient()), decimals)


def rounded(x: Rational) -> Term:
    """x to about six significant figures, with two decimals at least."""
    exact = abs(Fraction(int(x.numerator), int(x.denominator)))
    places = max(2, FIGURES - 1 - floor(log10(exact.numerator) - log10(exact.denominator))) if x else 2
    size = Num(round(exact, places), places)
    return -size if x < 0 else size


def _places(x: Rational) -> int | None:
    return next((k for k in range(LONGEST_DECIMAL + 1) if 10**k % x.denominator == 0), None)


def _number(x: Rational, decimals: bool) -> Term:
    size = Num(Fraction(abs(int(x.numerator)), int(x.denominator)), (decimals and _places(x)) or None)
    return -size if x < 0 else size


def ascending(names: Names, poly: Polynomial) -> list[tuple[Powers, int]]:
    if len(names) == 1:
        return list(monomials(poly).items())
    return sorted(monomials(poly).items(), key=lambda item: (sum(item[0]), [-k for k in item[0]]))


def _product(c: Rational, factors: list[Term], decimals: bool) -> Term:
    product = joined("*", factors if abs(c) == 1 else [_number(abs(c), decimals), *factors])
    return -product if c < 0 else product


def _expanded(names: Names, poly: Polynomial, scale: Rational, decimals: bool) -> Term:
    terms = [(powers, c * scale) for powers, c in ascending(names, poly)]
    if len(terms) > 1 and all(c < 0 for _, c in terms):
        return -_expanded(names, poly, -scale, decimals)
    if len(terms) == 2 and terms[0][1] < 0:
        terms.reverse()
    order = sorted(range(len(names)), key=lambda i: names[i] != "gamma")
    return joined(
        "+",
        (_product(c, [_power(Sym(names[i]), ks[i]) for i in order if ks[i]], decimals) for ks, c in terms),
    )


def _power(base: Term, k: int) -> Term:
    return base if k == 1 else base ** int(k)


def _polynomial(names: Names, poly: Polynomial, scale: Rational, decimals: bool) -> Term:
    expanded = _expanded(names, poly, scale, decimals)
    if not 1 < len(poly.coeffs()) <= LONGEST_FACTORED or len(monomials(poly)) == 1:
        return expanded
    content, found = poly.factor()
    c, factors = content * scale, []
    for factor, k in sorted(found, key=lambda item: len(monomials(item[0]))):
        lowest = ascending(names, factor)[0][1]
        unit = Rational(1 if lowest > 0 else -1)
        if decimals and all(_places(Rational(a, lowest)) is not None for a in factor.coeffs()):
            unit = Rational(1, lowest)
        c /= unit**k
        factors.append(_power(_expanded(names, factor, unit, decimals), k))
    factored = _product(c, factors, decimals)
    is_product = sum(k for _, k in found) > 1
    return factored if _length(factored) < _length(expanded) + is_product else expanded


def _length(x: Term) -> int:
    return sum(not part.children for part in subterms(x))
