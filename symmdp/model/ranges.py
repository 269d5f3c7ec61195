"""The parameters of a model: the range of those that are free, and the values of those that are fixed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from symmdp.algebra import (
    Exact,
    RationalFunction,
    Region,
    evaluate,
    to_term,
    variables,
)
from symmdp.algebra.conditions import essential, inequality
from symmdp.errors import InputError, suggestion
from symmdp.model.scalars import Scalars, as_written, name_of
from symmdp.model.written import refusal
from symmdp.syntax import canonical, to_text
from symmdp.syntax import term as terms
from symmdp.syntax.term import RELATIONS, Apply, Sym, Term, apply, free_symbols, joined

REAL = "real"

Conditions = dict[str, tuple[Term, ...]]  # for each free parameter; a condition may mention others too


@dataclass(frozen=True)
class Ranges:
    conditions: Conditions
    fixed: Mapping[str, Exact]
    symbols: Mapping[str, Any]  # the caller's SymPy symbols
    discount: str | None  # the name that stands for the discount, free or fixed
    plain_discount: bool  # it was written as a number, and no other number depends on it

    def declarations(self) -> dict[str, Term | Exact | str]:
        """What would be written under `parameters`."""
        ranges = {name: joined("and", own) if own else REAL for name, own in self.conditions.items()}
        return ranges | {k: x for k, x in self.fixed.items() if k != self.discount or not self.plain_discount}

    def name(self, key: object) -> str:
        name, known = name_of(key), [*self.conditions, *self.fixed]
        if name not in known:
            advice = (
                suggestion(name, known) or f"; it has {', '.join(self.conditions) or 'none that is free'}"
            )
            raise refusal(f"the model has no parameter {name}{advice}", key)
        return name

    def at(self, given: Collection[tuple[object, object]], scalars: Scalars) -> Ranges:
        """The ranges once some parameters, by name or symbol, are given numbers."""
        written = {self.name(key): x for key, x in given}
        if len(written) < len(given):
            raise InputError("a parameter is given a value twice")
        point = {name: scalars.number(x) for name, x in written.items()}
        for name, x in point.items():
            if name == self.discount and name in self.fixed and canonical(str(written[name])) == name:
                advice = 'use replace(discount="gamma"), or symmdp convert --without discount'
                raise refusal(f"{name} can be fixed only at a number; to free it, {advice}", written[name])
            if variables(x):
                raise refusal(f"{name} can be fixed only at a number, not at {as_written(x)}", written[name])
            if name == self.discount:
                check_discount(x, written[name])
            if self.fixed.get(name, x) != x and not (name == self.discount and self.plain_discount):
                raise refusal(f"{name} is already fixed at {as_written(self.fixed[name])}", written[name])
        return replace(
            self, conditions=remaining(self.conditions, point, written), fixed={**self.fixed, **point}
        )


def remaining(
    conditions: Conditions, point: Mapping[str, Exact], written: Mapping[str, object]
) -> Conditions:
    """The conditions on the other parameters, once some have the values in `point`."""
    left = {name: list[Term]() for name in conditions if name not in point}
    numbers: dict[Term, Term] = {Sym(name): to_term(x) for name, x in point.items()}
    touched, coupled = list[Term](), False
    for owner, own in conditions.items():
        for condition in own:
            if free_symbols(condition).isdisjoint(numbers):
                left[owner].append(condition)
                continue
            touched += own
            rest = terms.substitute(condition, numbers)
            if names := sorted(symbol.name for symbol in free_symbols(rest)):
                left[owner if owner in names else names[0]].append(_tidied(rest))
                coupled = True
            elif not Region().implies(rest):
                raise _outside(own, written)
    result = {name: tuple(dict.fromkeys(own)) for name, own in left.items()}
    if coupled and region_of(result).is_empty() is not False:
        raise _outside(touched, written)
    return result


def _outside(conditions: Iterable[Term], written: Mapping[str, object]) -> InputError:
    condition = joined("and", dict.fromkeys(conditions))
    given = {name: x for name, x in written.items() if Sym(name) in free_symbols(condition)}
    values = ", ".join(f"{name} = {as_written(x)}" for name, x in given.items())
    return refusal(f"{values} is outside the range {to_text(condition)}", next(iter(given.values())))


def _tidied(condition: Term) -> Term:
    """A condition with the arithmetic on each side done, where no divisor is lost by that."""
    if any(
        isinstance(x, Apply) and x.op not in (*RELATIONS, "+", "*", "neg") for x in terms.subterms(condition)
    ):
        return condition
    return condition.map(lambda side: to_term(evaluate(side)))


def region_of(conditions: Conditions) -> Region:
    return Region(condition for own in conditions.values() for condition in own)


def below_one(region: Region, discount: Exact) -> Region:
    """The part of the region in which a free discount is below 1."""
    if not variables(discount):
        return region
    closed = apply("<=", to_term(discount), 1)
    below: Term = apply("<", to_term(discount), 1)
    if closed not in region.conditions and region.implies(below):
        return region
    if closed not in region.conditions:  # a formula, such as Λ/(Λ + β)
        below = inequality(essential(1 - discount, region), ">")
        closed = Apply(getattr(below, "op", "") + "=", below.children)
    part = Region([*(below if condition == closed else condition for condition in region.conditions), below])
    if part.is_empty():
        raise InputError("the range leaves the discount no value but 1; fix it at 1")
    return part


def check_discount(value: Exact, written: object) -> None:
    if not isinstance(value, RationalFunction) and not 0 <= value <= 1:
        raise refusal(f"the discount must lie between 0 and 1, but is {as_written(written)}", written)
