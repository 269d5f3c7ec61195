"""Terms as JSON, without loss. A term is a list that starts with its sort: ["apply", "+", a, b]."""

import re
from decimal import Decimal
from fractions import Fraction

from symmdp.errors import InputError, LimitError
from symmdp.syntax.kinds import KINDS, OF_A_SYSTEM
from symmdp.syntax.spelling import digits
from symmdp.syntax.symbols import BINDERS, INFIX
from symmdp.syntax.term import Apply, Binder, Name, Num, Quantity, Sym, Term

MAX_SAVED_DEPTH = 120
MAX_SAVED_DIGITS = 100_000
ARITY = (
    dict.fromkeys(("oo", "undefined", "dots", "given", "stable"), 0)
    | dict.fromkeys(("neg", "not", "abs", "sqrt", "log", "ceil", "floor", "transpose"), 1)
    | dict.fromkeys(("/", "^", "root", *INFIX), 2)
)


def to_json(x: Term) -> list:
    """Plain lists, strings and integers.

    >>> to_json(1 - Sym("gamma"))
    ['apply', '+', ['number', '1', None], ['apply', 'neg', ['symbol', 'gamma']]]
    """
    match x:
        case Num(value, places):
            return ["number", "/".join(map(digits, value.as_integer_ratio())).removesuffix("/1"), places]
        case Sym(name):
            return ["symbol", name]
        case Name(text):
            return ["name", text]
        case Quantity(kind, args, policy, steps):
            return ["quantity", kind, policy, steps and to_json(steps), *map(to_json, args)]
        case Binder(op, variable, bounds, body):
            return ["binder", op, variable.name, to_json(body), *map(to_json, bounds)]
    assert isinstance(x, Apply)
    return ["apply", x.op, *map(to_json, x.args)]


def from_json(data: object, depth: int = 0) -> Term:
    """The term that `to_json` wrote. Anything else is refused."""
    if depth > MAX_SAVED_DEPTH:
        raise LimitError(f"a saved term is nested past the limit of {MAX_SAVED_DEPTH} levels")

    def inner(*items: object) -> tuple[Term, ...]:
        return tuple(from_json(item, depth + 1) for item in items)

    match data:
        case ["number", str(text), int() | None as places] if 0 <= (places or 0) <= MAX_SAVED_DIGITS:
            return Num(saved_number(text), places)
        case ["symbol", str(name)] if name:
            return Sym(name)
        case ["name", str(text)]:
            return Name(text)
        case ["quantity", str(kind), str() | None as policy, steps, *args] if kind in (*KINDS, *OF_A_SYSTEM):
            return Quantity(kind, inner(*args), policy, None if steps is None else inner(steps)[0])
        case ["binder", str(op), str(name), body, *bounds] if op in (*BINDERS, "forall") and len(bounds) < 3:
            return Binder(op, Sym(name), inner(*bounds), *inner(body))
        case ["apply", str(op), *args] if op and well_formed(x := Apply(op, inner(*args))):
            return x
    raise InputError(f"this is not a saved term: {str(data):.60}")


def saved_number(text: str) -> Fraction:
    if len(text) > MAX_SAVED_DIGITS:
        raise LimitError(f"a saved number is longer than the limit of {MAX_SAVED_DIGITS} digits")
    if not re.fullmatch("[0-9]+(/[1-9][0-9]*)?", text):
        raise InputError(f"this is not a saved number: {text:.60}")
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


def well_formed(x: Apply) -> bool:
    match x.op, x.args:
        case "root", (_, Num(k)):
            return k.denominator == 1
        case "root", _:
            return False
        case "matrix", rows:
            shapes = {(isinstance(row, Apply) and row.op, len(row.children)) for row in rows}
            return len(shapes) == 1 and shapes.pop()[0] == "row"
        case "cases", args:
            return len(args) >= 2 and len(args) % 2 == 0
        case "+" | "*" | "max" | "min" | "row" | "norm", args:
            return bool(args)
    return len(x.args) == ARITY.get(x.op, len(x.args))
