"""Reading a model's `parameters` and `discount`, and checking its numbers against them.

Throughout the range no divisor is 0, no probability is negative, and the discount lies in [0, 1].
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from symmdp.algebra import (
    Exact,
    Region,
    to_term,
    variables,
)
from symmdp.algebra.conditions import MIRRORED
from symmdp.errors import InputError, LimitError, located
from symmdp.model.narrowing import narrow
from symmdp.model.ranges import REAL, Conditions, Ranges, below_one, check_discount, region_of, remaining
from symmdp.model.scalars import Scalars, as_written
from symmdp.model.written import Text, as_mapping, line_of, quoted, refusal
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    INFINITY,
    RELATIONS,
    TRUE,
    Apply,
    Sym,
    Term,
    apply,
    free_symbols,
    joined,
    operands,
)

MAX_PARAMETERS = 100
INTERVAL = re.compile(r"[(\[][^,<>]+,[^,<>]+[)\]]")
ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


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
        self.discount_name, self.discount = self._read_discount(discount)
        check_discount(self.discount, discount)

    def _read(self, name: str, spec: object) -> tuple[Term, ...]:
        """The conditions of one declaration. There are none if it is real, or gives the name a value."""
        if spec is None or (isinstance(spec, str) and spec.strip().casefold() in (REAL, "")):
            return ()
        tree: Term
        if isinstance(spec, list) and len(spec) == 2:
            low, high = map(self.scalars.term, spec)
            tree = apply("and", apply("<=", low, Sym(name)), apply("<=", Sym(name), high))
        elif isinstance(spec, str) and INTERVAL.fullmatch(spec):
            tree = self.scalars.term(Text(f"{name} in {spec}", line_of(spec)))
        else:
            tree = TRUE if isinstance(spec, list | tuple | Mapping) else self.scalars.term(spec)
        if isinstance(tree, Apply) and tree.op in (*RELATIONS, "and", "or"):
            if Sym(name) in free_symbols(tree):
                self.scalars.note_names(tree, spec)
                return tuple(link for link in operands(tree, "and") if not _is_unbounded(link))
        elif not free_symbols(tree) and "," not in str(spec):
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
            return name, scalars.number(written)
        value = scalars.number(written)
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
        names = sorted(scalars.names, key=lambda name: name != self.discount_name)
        conditions = {name: self._with_assumptions(name) for name in names}
        with located(line_of(self.parameters)):
            fixed = {name: x for name, x in scalars.fixed.items() if name in conditions}
            conditions = remaining(
                conditions, fixed, fixed | {k: self.written[k] for k in fixed if k in self.written}
            )
            self._check_not_empty(conditions)
            below_one(region_of(conditions), self.discount)  # refuses a range that holds only at 1
        unranged = [name for name in conditions if not self.conditions.get(name)]
        conditions, notes = narrow(conditions, unranged, scalars.probabilities)
        self._check_numbers(region_of(conditions))
        plain = self.discount_name not in (*scalars.names, *scalars.uses)
        return Ranges(conditions, scalars.fixed, scalars.symbols, self.discount_name, plain), notes

    def _with_assumptions(self, name: str) -> tuple[Term, ...]:
        own, symbol = self.conditions.get(name, ()), self.scalars.symbols.get(name)
        op = next((op for word, op in ASSUMPTIONS.items() if getattr(symbol, f"is_{word}", None)), None)
        if op is None or Region(own).implies(assumed := apply(op, Sym(name), 0)):
            return own
        rest = [c for c in own if not Region([assumed]).implies(c)]
        return (apply(MIRRORED[op], 0, Sym(name)), *rest) if rest else (assumed,)  # to read 0 < γ ≤ 1

    def _check_not_empty(self, conditions: Conditions) -> None:
        if region_of(conditions).is_empty() is False:
            return
        for name, own in conditions.items():
            if Region(own).is_empty():
                raise refusal(
                    f"the range of {name} is empty: {to_text(joined('and', own))}", self.written.get(name)
                )
        raise InputError("no values of the parameters were found that satisfy all their ranges")

    def _check_numbers(self, region: Region) -> None:
        for divisor, x in self.scalars.divisors.items():
            _require(region, divisor, "!=", f"{as_written(x)} can be a division by zero", x)
        for p, x in self.scalars.probabilities.items():
            _require(region, p, ">=", f"the probability {as_written(x)} can be negative", x)
        x = self.written_discount
        _require(region, self.discount, ">=", f"the discount {as_written(x)} can be negative", x)
        _require(region, 1 - self.discount, ">=", f"the discount {as_written(x)} can exceed 1", x)


def _hashable(key: object) -> object:
    if isinstance(key, list | dict):
        raise refusal(
            f"parameters must be a mapping such as {{p: 0 <= p <= 1}}, not a list of {quoted(key)}", key
        )
    return key


def _is_unbounded(link: Term) -> bool:
    """Whether a link only says that something is below ∞ or above −∞."""
    if not isinstance(link, Apply) or link.op not in ("<", "<=", ">", ">="):
        return False
    low, high = link.args if "<" in link.op else reversed(link.args)
    return low == -INFINITY or high == INFINITY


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
