"""The parameters of a model and their range.

Throughout the range no divisor is 0, no probability is negative, and the discount lies in [0, 1].
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from symmdp.algebra import (
    Exact,
    Rational,
    Region,
    coefficients,
    denominator,
    evaluate,
    substitute,
    to_term,
    variables,
)
from symmdp.errors import InputError, LimitError, located, suggestion
from symmdp.model.scalars import Scalars, as_written, name_of
from symmdp.model.written import as_mapping, line_of, quoted, refusal
from symmdp.syntax import term as terms
from symmdp.syntax import to_text
from symmdp.syntax.term import RELATIONS, ZERO, Apply, Sym, Term, apply, free_symbols, joined, operands

MAX_PARAMETERS = 100
REAL = "real"
ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}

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

    def at(self, point: Mapping[str, Exact], written: Mapping[str, object]) -> Ranges:
        """The range that is left to the other parameters."""
        for name in point.keys() & self.fixed.keys():
            if point[name] != self.fixed[name] and not (name == self.discount and self.plain_discount):
                raise refusal(f"{name} is already fixed at {as_written(self.fixed[name])}", written[name])
        fixed = {name: substitute(x, point) for name, x in self.fixed.items()} | dict(point)
        return replace(self, conditions=_left(self.conditions, point, written), fixed=fixed)


def _left(conditions: Conditions, point: Mapping[str, Exact], written: Mapping[str, object]) -> Conditions:
    left = {name: list[Term]() for name in conditions if name not in point}
    numbers: dict[Term, Term] = {Sym(name): to_term(x) for name, x in point.items()}
    touched, coupled = [], False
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


class Declarations:
    """The `parameters` and the `discount` of a model that is being read."""

    def __init__(self, parameters: object, discount: object) -> None:
        self.scalars = scalars = Scalars()
        self.parameters, self.written_discount = parameters, discount
        if isinstance(parameters, list | tuple):
            parameters = dict.fromkeys(map(_hashable, parameters), REAL)
        given = as_mapping(parameters, "parameters", "{p: 0 <= p <= 1, r: real}")
        self.written = {scalars.declare(key): spec for key, spec in given.items()}
        if len(self.written) < len(given):
            raise refusal("a parameter is declared twice", parameters)
        self.conditions = {name: self._read(name, spec) for name, spec in self.written.items()}
        self.adjustable = {name for name, own in self.conditions.items() if not own}
        self.discount_name, self.discount = self._read_discount(discount)

    def _read(self, name: str, spec: object) -> tuple[Term, ...]:
        if spec is None or (isinstance(spec, str) and spec.strip().casefold() in (REAL, "")):
            return ()
        if not isinstance(spec, list | tuple | Mapping):
            tree = self.scalars.term(spec)
            if isinstance(tree, Apply) and tree.op in (*RELATIONS, "and", "or", "in"):
                self.scalars.note_names(tree, spec)
                if Sym(name) in free_symbols(tree):
                    return operands(tree, "and")
            elif not free_symbols(tree) and not (isinstance(tree, Apply) and tree.op == "tuple"):
                self.scalars.fixed[name] = self.scalars.number(spec)
                return ()
        advice = f"write real, a number, or a condition on {name} such as 0 <= {name} <= 1"
        raise refusal(f"{quoted(spec)} is not a range for {name}; {advice}", spec)

    def _read_discount(self, written: object) -> tuple[str | None, Exact]:
        scalars, tree = self.scalars, self.scalars.term(written)
        if isinstance(tree, Sym):
            name = scalars.declare(tree.name)
            own = self.conditions.get(name, ())
            unit = (apply("<=", 0, tree), apply("<=", tree, 1))
            low, high = (() if Region(own).implies(bound) else (bound,) for bound in unit)
            self.conditions[name] = (*low, *own, *high)
            self.adjustable.discard(name)
            return name, scalars.number(written)
        value = scalars.number(written)
        check_discount(value, written)
        if "gamma" in scalars.names or variables(value):
            return None, value
        scalars.fixed["gamma"] = value
        return "gamma", value

    def settle(self) -> tuple[Ranges, list[str]]:
        """Once every number is read: the range, and a note on each parameter that had to be narrowed."""
        scalars = self.scalars
        scalars.check_names()
        if len(scalars.names) > MAX_PARAMETERS:
            raise LimitError(f"the model is past the limit of {MAX_PARAMETERS} parameters; give some a value")
        self.adjustable |= {name for name in scalars.names if name not in self.conditions}
        names = sorted(scalars.names, key=lambda name: name != self.discount_name)
        conditions = {name: self._with_assumptions(name) for name in names}
        check_discount(self.discount, self.written_discount)
        with located(line_of(self.parameters)):
            fixed = {name: x for name, x in scalars.fixed.items() if name in conditions}
            conditions = _left(
                conditions, fixed, fixed | {k: self.written[k] for k in fixed if k in self.written}
            )
            self._check_not_empty(conditions)
        notes = self._narrow(conditions)
        self._check_numbers(region_of(conditions))
        plain = self.discount_name not in (*scalars.names, *scalars.uses)
        return Ranges(conditions, scalars.fixed, scalars.symbols, self.discount_name, plain), notes

    def _with_assumptions(self, name: str) -> tuple[Term, ...]:
        own, symbol = self.conditions.get(name, ()), self.scalars.symbols.get(name)
        op = next((op for word, op in ASSUMPTIONS.items() if getattr(symbol, f"is_{word}", None)), None)
        if op is None or Region(own).implies(assumed := apply(op, Sym(name), 0)):
            return own
        return (assumed, *(c for c in own if not Region([assumed]).implies(c)))

    def _check_not_empty(self, conditions: Conditions) -> None:
        if region_of(conditions).is_empty() is False:
            return
        for name, own in conditions.items():
            if Region(own).is_empty():
                raise refusal(
                    f"the range of {name} is empty: {to_text(joined('and', own))}", self.written.get(name)
                )
        raise InputError("no values of the parameters were found that satisfy all their ranges")

    def _narrow(self, conditions: Conditions) -> list[str]:
        """Confine the parameters that have no range of their own to where the probabilities are valid."""
        needs = [
            (p, x)
            for p, x in self.scalars.probabilities.items()
            if self.adjustable.intersection(variables(p))
        ]
        narrowed: dict[str, None] = {}
        for p, written in sorted(needs, key=lambda need: len(variables(need[0]))):
            if not region_of(conditions).holds(p, ">="):
                name = [name for name in conditions if name in self.adjustable and name in variables(p)][-1]
                new = _not_negative(p, name)
                kept = [c for c in conditions[name] if not Region([new]).implies(c)]
                conditions[name] = (new, *kept) if new.args[1] == Sym(name) else (*kept, new)
                narrowed[name] = None
                if region_of(conditions).is_empty():
                    raise refusal(
                        f"no value of {name} makes {as_written(written)} and the other probabilities valid",
                        written,
                    )
        return [
            f"{to_text(Sym(name))} is narrowed to {to_text(joined('and', conditions[name]))}, where the probabilities are valid."
            for name in narrowed
        ]

    def _check_numbers(self, region: Region) -> None:
        for divisor, x in self.scalars.divisors.items():
            _require(region, divisor, "!=", f"{as_written(x)} can be a division by zero", x)
        for p, x in self.scalars.probabilities.items():
            _require(region, p, ">=", f"the probability {as_written(x)} can be negative", x)
        x = self.written_discount
        _require(region, self.discount, ">=", f"the discount {as_written(x)} can be negative", x)
        _require(region, 1 - self.discount, ">=", f"the discount {as_written(x)} can exceed 1", x)


def check_discount(value: Exact, written: object) -> None:
    if isinstance(value, Rational) and not 0 <= value <= 1:
        raise refusal(f"the discount must lie between 0 and 1, but is {as_written(value, True)}", written)


def _hashable(key: object) -> object:
    if isinstance(key, list | dict):
        raise refusal(
            f"parameters must be a mapping such as {{p: 0 <= p <= 1}}, not a list of {quoted(key)}", key
        )
    return key


def _not_negative(p: Exact, name: str) -> Apply:
    """p ≥ 0, as a bound on `name` where it is linear in that."""
    if not variables(denominator(p)):
        constant, slope, *higher = coefficients(p, name)
        if not higher and isinstance(slope, Rational):
            bound = to_term(-constant / slope)
            return apply("<=", bound, Sym(name)) if slope > 0 else apply("<=", Sym(name), bound)
    return apply(">=", to_term(p), ZERO)


def _require(region: Region, x: Exact, op: str, fault: str, written: object) -> None:
    holds = region.holds(x, op)
    if holds is None:
        raise LimitError(
            f"it is past the limit of work to decide whether {fault}; simplify the ranges", line_of(written)
        )
    if not holds:
        point = region.counterexample(apply(op, to_term(x), 0)) or {}
        values = ", ".join(f"{name} = {point[name]}" for name in variables(x) if name in point)
        advice = f"narrow the range of {' or '.join(variables(x))} under parameters"
        raise refusal(f"{fault}{values and ', as at ' + values}; {advice}", written)
