"""Expressions that are linear in unknown quantities, as a person writes them: 3.7 + 0.3γV(S0)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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
from symmdp.syntax.term import ONE, Apply, Quantity, Term, joined, subterms


@dataclass(frozen=True)
class Linear:
    constant: Exact
    weights: Mapping[Quantity, Exact]  # none of them 0

    @classmethod
    def of(cls, x: Term) -> Linear:
        symbols = {unknown: f"#{i}" for i, unknown in enumerate(unknowns(x))}
        rest = evaluate(x, lambda y: variable(symbols[y]) if isinstance(y, Quantity) else parameter(y))
        weights = {}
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

    def term(self, decimals: bool) -> Term:
        """Collected, and over one denominator if that holds a parameter."""
        if not self.weights and (self.denominator != 1 or not decimals):
            return to_term(self.constant)
        if (below := self.denominator) != 1:
            return (self * below).term(decimals) / by_terms(below, decimals)
        parts = [by_terms(self.constant, decimals)] if self.constant else []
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
