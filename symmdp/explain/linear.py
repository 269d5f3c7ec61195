"""Expressions that are linear in unknown quantities, as a person writes them: 3.7 + 0.3γV(S0)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import lcm

from symmdp.algebra import (
    Exact,
    Rational,
    by_terms,
    coefficients,
    denominator,
    evaluate,
    parameter,
    substitute,
    to_term,
    variable,
    variables,
)
from symmdp.syntax.term import ONE, Apply, Num, Quantity, Term, joined, subterms


@dataclass(frozen=True)
class Linear:
    constant: Exact
    weights: Mapping[Quantity, Exact]  # none of them 0

    @classmethod
    def of(cls, x: Term) -> Linear:
        symbols = {unknown: f"#{i}" for i, unknown in enumerate(unknowns(x))}
        rest = evaluate(x, lambda y: variable(symbols[y]) if isinstance(y, Quantity) else parameter(y))
        weights: dict[Quantity, Exact] = {}
        for unknown, name in symbols.items():
            rest, *weight = coefficients(rest, name)
            weights |= {unknown: weight[0]} if weight else {}
        return cls(rest, weights)

    def __mul__(self, factor: Exact) -> Linear:
        return Linear(self.constant * factor, {x: w * factor for x, w in self.weights.items()})

    def without(self, unknown: Quantity) -> Linear:
        return Linear(self.constant, {x: w for x, w in self.weights.items() if x != unknown})

    @property
    def denominator(self) -> Exact:
        return common_denominator([self.constant, *self.weights.values()])

    def clearing(self, decimals: bool) -> Exact:
        """The factor that leaves no fraction in sight."""
        whole = self * self.denominator
        shown = (y for y in subterms(whole.term(decimals)) if isinstance(y, Num) and y.places is None)
        if all(y.value.denominator == 1 for y in shown) and (decimals or whole.weights):
            return self.denominator
        return self.denominator * lcm(
            *(int(Rational(denominator(x))) for x in (whole.constant, *whole.weights.values()))
        )

    def term(self, decimals: bool) -> Term:
        """Collected, and over one denominator if a weight has a parameter in its own."""
        if common_denominator(self.weights.values()) != 1:
            below = self.clearing(decimals)
            return (self * below).term(decimals) / by_terms(below, decimals)
        plain = self.denominator == 1 and (decimals or self.weights)
        parts = (
            [by_terms(self.constant, decimals) if plain else to_term(self.constant)] if self.constant else []
        )
        return joined("+", [*parts, *(times(by_terms(w, decimals), x) for x, w in self.weights.items())])


def unknowns(x: Term) -> list[Quantity]:
    return list(dict.fromkeys(part for part in subterms(x) if isinstance(part, Quantity)))


def times(coefficient: Term, x: Term) -> Term:
    """The product, with any minus sign in front and no factor 1."""
    if isinstance(coefficient, Apply) and coefficient.op == "neg":
        return -times(coefficient.args[0], x)
    return x if coefficient == ONE else joined("*", [coefficient, x])


def common_denominator(values: Iterable[Exact]) -> Exact:
    """The least polynomial that clears the parameters from every denominator. It starts with 1 if it can."""
    common: Exact = Rational(1)
    for x in values:
        if variables(below := denominator(x * common)):
            common *= below
    return common / (substitute(common, dict.fromkeys(variables(common), Rational(0))) or 1)
