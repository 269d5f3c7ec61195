"""The leaves of a printed term: numbers, symbols and the labels of a model."""

import re
from decimal import Decimal
from fractions import Fraction

from symmdp.syntax.symbols import GREEK, PIECES, Target, fill, latex_words, typst_string

SYMBOL = re.compile(r"([A-Za-z]+)(?:(\d+)|_([A-Za-z]+|[0-9]+))?('*)")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")  # for the policies π₁, π₂ and so on


def digits(n: int) -> str:
    return str(Decimal(n))  # str(n) refuses very long integers


def decimal_places(value: Fraction) -> int | None:
    """How many decimals write this number exactly, if any number of them does."""
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest, fives = value.denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def decimal(value: Fraction, places: int) -> str:
    """A number that is not negative, rounded to so many decimals."""
    figures = digits(round(value * 10**places)).zfill(places + 1)
    return f"{figures[:-places]}.{figures[-places:]}" if places else figures


def ordinal(n: int) -> str:
    return f"{n}{'th' if n % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def word(text: str, target: Target, font: str = "word") -> str:
    """Any text, upright or as italic `letters`, with nothing in it taken as markup."""
    if target is Target.LATEX:
        return latex_words(text, "mathit" if font == "letters" else "text")
    if target is Target.TYPST:
        return f"italic({typst_string(text)})" if font == "letters" else typst_string(text)
    return text


def symbol(name: str, target: Target, font: str = "letters") -> str:
    """gamma as γ, r_max with a subscript, and rs as one italic word."""
    parts = SYMBOL.fullmatch(name)
    if target is Target.SOURCE or not parts:
        return word(name, target, font)
    stem, number, subscript, primes = parts.groups("")
    if stem in GREEK:
        stem = (GREEK[stem], "\\" + stem, stem)[target]
    elif len(stem) > 1:
        stem = word(stem, target, font)
    if target is Target.TEXT:
        number = number.translate(LOWERED) if stem == "π" else number
        return stem + number + (subscript and "_" + GREEK.get(subscript, subscript)) + primes
    if below := number or subscript:
        below = below if below.isdigit() or len(below) == 1 else symbol(below, target, "word")
        stem = fill(PIECES["below"][target], stem, below)
    return stem + primes


def label(text: str, target: Target) -> str:
    """A state, action or observation: S0 with a subscript, 14 as a number, and cool upright."""
    if target is not Target.TEXT and re.fullmatch(r"[A-Za-z][0-9]*", text):
        return symbol(text, target)
    return text if re.fullmatch(r"[-+]?[0-9]+", text) else word(text, target)
