"""The fraction that a float stands for."""

from fractions import Fraction
from functools import lru_cache
from math import isfinite

from symmdp.errors import InputError

DIGITS = 12  # a float that prints in this many significant digits is that decimal
NOISE = Fraction(1, 10**15)  # any other is taken to be this far, at most, from what was meant
ROW_SLACK = 1e-12  # a row of floats that misses 1 by no more than this is divided by its sum


def is_short(x: float) -> bool:
    return float(f"{x:.{DIGITS}g}") == x


def is_decimal(x: float) -> bool:
    """Whether the author of x wrote it with digits after the point."""
    return is_short(x) and not x.is_integer()


@lru_cache(maxsize=4096)
def fraction_of(x: float) -> Fraction:
    """The decimal that x prints as, if that is short, and otherwise the simplest fraction very near x.

    >>> [str(fraction_of(x)) for x in (0.1, 1 / 3, 1 - 0.7)]
    ['1/10', '1/3', '3/10']
    """
    if not isfinite(x):
        raise InputError(f"{x} is not a finite number")
    if is_short(x):
        return Fraction(f"{x:.{DIGITS}g}")
    if x.is_integer():
        return Fraction(x)
    size = abs(Fraction(x))
    reach = NOISE * max(Fraction(1), size)
    simplest = _simplest_between(max(size - reach, Fraction(0)), size + reach)
    return simplest if x > 0 else -simplest


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator in [low, high]: follow the continued fractions until they part."""
    a, b, c, d = *low.as_integer_ratio(), *high.as_integer_ratio()
    p, q, last_p, last_q = 1, 0, 0, 1
    while (whole := -(-a // b)) * d > c:
        whole -= 1
        p, q, last_p, last_q = whole * p + last_p, whole * q + last_q, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(whole * p + last_p, whole * q + last_q)
