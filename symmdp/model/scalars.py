"""From a number as it was given (text, int, float, Fraction or SymPy) to its exact value."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational as RationalNumber
from numbers import Real
from typing import Any

from symmdp.algebra import (
    Exact,
    Rational,
    RationalFunction,
    denominator,
    evaluate,
    from_sympy,
    parameter,
    to_term,
    total,
    variables,
)
from symmdp.errors import InputError, located, suggestion
from symmdp.model.floats import ROW_SLACK, fraction_of, is_decimal
from symmdp.model.written import line_of, quoted, refusal
from symmdp.syntax import Vocabulary, canonical, parse, to_text
from symmdp.syntax.term import Num, Sym, Term, free_symbols, substitute, subterms, term

SIMPLE_NUMBER = re.compile(
    r"[-+]?(\d{1,40}/[1-9]\d{0,40}|(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d{1,3})?)", re.ASCII
)
THOUSANDS = re.compile(r"(?<![\w.,])[1-9]\d{0,2},\d{3}(?!\d)")  # 1,250 is either of two numbers
VALUES = ("oo", "undefined", "True", "False")


class Scalars:
    """Reads the numbers of one model, and keeps what must be checked once the parameters' range is known."""

    def __init__(self, names: Iterable[str] = (), fixed: Mapping[str, Exact] | None = None) -> None:
        self.names = list(names)  # declared, in order
        self.fixed = dict(fixed or {})
        self.symbols: dict[str, Any] = {}  # the caller's SymPy symbols
        self.decimals = False
        self.rescaled: list[str] = []
        self.uses: dict[str, object] = {}  # each of these three maps to the first input that it came from
        self.divisors: dict[Exact, object] = {}
        self.probabilities: dict[Exact, object] = {}
        self._known: dict[tuple[type, object], Exact] = {}

    def number(self, x: object) -> Exact:
        if type(x) is Rational:
            return x
        if not isinstance(x, Hashable) or isinstance(x, tuple):
            return self._read(x)
        key = type(x), x
        if key not in self._known:
            self._known[key] = self._read(x)
        return self._known[key]

    def probability(self, x: object, written: object = None) -> Exact:
        p = self.number(x)
        if isinstance(p, RationalFunction):
            self.probabilities.setdefault(p, written or x)
        elif p < 0:
            raise refusal(f"the probability {as_written(x)} is negative", x)
        return p

    def distribution(self, written: Sequence[object], what: str) -> list[Exact]:
        """Probabilities that sum to 1. Only floats, and only for their own noise, are rescaled."""
        probabilities = [self.probability(x) for x in written]
        whole = total(probabilities)
        if whole == 1:
            return probabilities
        floats = any(isinstance(x, float) for x in written)
        if floats and not variables(whole) and abs(as_fraction(whole) - 1) <= ROW_SLACK:
            self.rescaled.append(what)
            return [p / whole for p in probabilities]
        self.check_names()
        raise refusal(_wrong_total(probabilities, written, what), next(iter(written), None))

    def weights(self, given: Mapping[Any, object], name: Callable[[Any], Any], what: str) -> dict[Any, Exact]:
        """A distribution over names, without those that have probability 0."""
        with located(line_of(given)):
            weights = dict(zip(map(name, given), self.distribution(list(given.values()), what), strict=True))
            if len(weights) < len(given):
                raise InputError(f"{what} names something twice")
        return {key: p for key, p in weights.items() if p != 0}

    def term(self, x: object) -> Term:
        """x as a tree: a number, a formula or a condition."""
        with located(line_of(x)):
            if isinstance(x, str):
                return self._parsed(x)
            if isinstance(x, Term):
                return x
            if isinstance(x, Rational | RationalFunction):
                return to_term(x)
            if hasattr(x, "free_symbols"):
                names: dict[Term, Term] = {
                    Sym(symbol.name): Sym(self.declare(symbol)) for symbol in sorted(x.free_symbols, key=str)
                }
                return substitute(from_sympy(x, fraction_of), names)
            if isinstance(x, RationalNumber):
                return term(as_fraction(x))
            if isinstance(x, Real | Decimal):
                return term(fraction_of(x) if isinstance(x, float) else _printed(x))
            raise InputError(f"{quoted(x)} is not a number or a formula")

    def declare(self, key: object) -> str:
        """Make a parameter of a name or a SymPy symbol."""
        name = name_of(key)
        if not isinstance(key, str) and self.symbols.setdefault(name, key) != key:
            raise InputError(f"two different SymPy symbols are called {name}")
        if name not in self.names:
            self.names.append(name)
        return name

    def note_names(self, tree: Term, x: object) -> None:
        for symbol in sorted(free_symbols(tree), key=str):
            self.uses.setdefault(symbol.name, x)

    def check_names(self) -> None:
        for name, x in self.uses.items():
            if name not in self.names and name not in self.fixed:
                advice = suggestion(name, self.names) or f"; declare it under parameters, as in {name}: real"
                raise refusal(f"{name} is not a parameter of the model{advice}", x)

    def _parsed(self, text: str) -> Term:
        if SIMPLE_NUMBER.fullmatch(text):
            return term(Fraction(text))
        if SIMPLE_NUMBER.fullmatch(percentage := text.removesuffix("%").strip()) and text.endswith("%"):
            return term(Fraction(percentage) / 100)
        if text == "gamma" or text in self.names:
            return Sym(str(text))
        if not text.strip():
            raise InputError("a number is missing")
        if THOUSANDS.search(text):
            raise InputError(f"{quoted(text)} has two readings; write it with a decimal point or no comma")
        try:
            return parse(str(text), Vocabulary(symbols=tuple(self.names), open=True))
        except InputError as error:
            error.cause = f"cannot read {quoted(text)}: {error.cause}"
            raise

    def _read(self, x: object) -> Exact:
        tree, divisors = self.term(x), list[Exact]()
        self.note_names(tree, x)
        self.decimals |= _has_decimals(x, tree)
        try:
            value = evaluate(tree, self._atom, divisors)
        except InputError as error:
            error.cause, error.line = f"cannot use {as_written(x)}: {error.cause}", line_of(x)
            raise
        for divisor in filter(variables, (*divisors, denominator(value))):
            self.divisors.setdefault(divisor, x)
        return value

    def _atom(self, x: Term) -> Exact:
        return self.fixed[x.name] if isinstance(x, Sym) and x.name in self.fixed else parameter(x)


def name_of(key: object) -> str:
    """The name of a parameter, from its text or its SymPy symbol: γ is gamma."""
    name = canonical(key if isinstance(key, str) else getattr(key, "name", ""))
    if name in VALUES:
        raise refusal(f"{name} cannot name a parameter, since answers use it for a value", key)
    if name.rstrip("'").isidentifier():
        return name
    raise refusal(f"{quoted(key)} cannot name a parameter; use letters, digits and _, as in p or r_1", key)


@lru_cache(maxsize=4096)
def exact_float(x: float) -> Rational:
    return Rational(*fraction_of(x).as_integer_ratio())


def as_fraction(x: Rational) -> Fraction:
    return Fraction(int(x.numerator), int(x.denominator))


def as_written(x: object, decimals: bool = False) -> str:
    if isinstance(x, Rational | RationalFunction):
        x = to_term(x, decimals)
    return quoted(to_text(x) if isinstance(x, Term) else x)


def _printed(x: object) -> Fraction:
    """A Decimal or a float of lower precision is the decimal that it prints as."""
    number = Decimal(str(x))
    if not number.is_finite() or abs(number.adjusted()) > 400:
        raise InputError(f"{x} is not a finite number of ordinary size")
    return Fraction(number)


def _has_decimals(x: object, tree: Term) -> bool:
    if isinstance(x, float):
        return is_decimal(x)
    if isinstance(x, str | Decimal):
        return "." in str(x) or any(isinstance(part, Num) and part.places for part in subterms(tree))
    return False


def _wrong_total(probabilities: list[Exact], written: Sequence[object], what: str) -> str:
    decimals = any("." in str(x) for x in written)
    shown = [as_written(x) for x in written[:8]] + ["…"] * (len(written) > 8)
    working, whole = " + ".join(shown), total(probabilities)
    floats = all(isinstance(x, float | int) for x in written) and not variables(whole)
    amount = f"{float(as_fraction(whole)):.15g}" if floats and decimals else as_written(whole, decimals)
    amount += f" ({working})" if working not in (amount, "") else ""
    advice = _rounding_advice(probabilities, written)
    return f"the probabilities of {what} sum to {amount}, not 1{advice}"


def _rounding_advice(probabilities: list[Exact], written: Sequence[object]) -> str:
    """Name the simple fractions that rounded decimals seem to stand for."""
    if variables(*probabilities):
        return ""
    given = list(map(as_fraction, probabilities))
    for largest in (12, 100):
        meant = [p.limit_denominator(largest) for p in given]
        changed = {as_written(x): m for x, p, m in zip(written, given, meant, strict=True) if m != p}
        if sum(meant) == 1 and all(abs(m - p) < Fraction(1, 100) for m, p in zip(meant, given, strict=True)):
            return "; write fractions, as in " + " and ".join(
                f"{m} for {x}" for x, m in [*changed.items()][:3]
            )
    return ""
