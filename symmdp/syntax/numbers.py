"""Numbers as people type them: 0.6, .6, 0,6, 60%, 6e-1 and 3 1/3, all exact."""

import re
from fractions import Fraction

from symmdp.errors import InputError, LimitError
from symmdp.syntax.term import Num

MAX_DIGITS = 1000
NUMBER = re.compile(r"(?=\.?[0-9])([0-9]*)(?:\.(?!\.)([0-9]*))?(?:[eE]([-+]?[0-9]+))?( ?%)?")
COMMA_NUMBER = re.compile(r"(?<![0-9],)([0-9]+),([0-9]+)(?![0-9]|[.,][0-9])(?:[eE]([-+]?[0-9]+))?( ?%)?")
MIXED_NUMBER = re.compile(r"([0-9]+) ([0-9]+)/([0-9]+)(?![0-9^]|[.,][0-9])")


def number(found: re.Match[str]) -> Num:
    """The value of a match of NUMBER or COMMA_NUMBER."""
    whole, decimals, exponent, percent = found.groups("")
    if len(found[0]) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise LimitError(f"a number is past the limit of {MAX_DIGITS} digits")
    places = len(decimals) - int(exponent or 0) + 2 * bool(percent)
    if places <= 0:
        return Num(Fraction(int(whole + decimals) * 10**-places))
    return Num(Fraction(int(whole + decimals), 10**places), places)


def mixed_number(found: re.Match[str]) -> Num:
    if len(found[0]) > MAX_DIGITS:
        raise LimitError(f"a number is past the limit of {MAX_DIGITS} digits")
    whole, top, bottom = map(int, found.groups())
    if top >= bottom:
        raise InputError(f"{found[0]} is no mixed number; write + or · after {whole}")
    return Num(whole + Fraction(top, bottom))
