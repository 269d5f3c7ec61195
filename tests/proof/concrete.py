"""An independent reference: the value of a term, with numbers and tables for its variables and functions."""

import math
import operator
from fractions import Fraction

from symmdp.syntax.term import GIVEN, INFINITY, Apply, Binder, Num, Quantity, Sym

FAR = 120  # the term of a sequence that stands for its limit
OPERATORS = {
    **{"+": lambda *xs: sum(xs), "*": lambda *xs: math.prod(xs), "neg": operator.neg, "/": operator.truediv},
    **{"^": operator.pow, "abs": abs, "max": max, "min": min, "log": math.log, "ceil": math.ceil},
    **{"=": lambda x, y: abs(x - y) < 1e-9, "!=": operator.ne, "<": operator.lt, ">": operator.gt},
    **{"<=": lambda x, y: x <= y + 1e-9, ">=": lambda x, y: x >= y - 1e-9},
    **{"not": operator.not_, "<=>": operator.eq, "and": lambda *xs: all(xs), "or": lambda *xs: any(xs)},
}
UNDERSTOOD = {"s": "S", "a": "A"}


def value(x, world):
    """`world` maps names to numbers, functions and finite sets. "outcomes" are (probability, world) pairs."""
    match x:
        case Num(number):
            return number
        case Sym(name):
            return world[name]
        case Quantity(kind, _, policy):
            return world[kind, policy](*(value(y, world) for y in x.children))
        case Binder():
            return bound(x, world)
        case Apply("in", (element, Sym("N"))):
            return value(element, world) >= 0 and value(element, world) % 1 == 0
        case Apply("in", (element, domain)):
            return value(element, world) in value(domain, world)
        case Apply("=>", (condition, conclusion)):
            return not value(condition, world) or value(conclusion, world)
        case Apply("cases", args):
            return next(
                value(v, world) for v, c in zip(args[::2], args[1::2], strict=True) if value(c, world)
            )
        case Apply("converges", (limit,)):
            return abs(value(limit, world) - value(limit, world | {"far": FAR + 7})) < 1e-9
        case Apply("E" | "Pr", (body, _, *given)):
            cases = [(p, world | w) for p, w in world["outcomes"] if all(value(c, world | w) for c in given)]
            return sum(p * value(body, w) for p, w in cases) / (sum(p for p, _ in cases) or 1)
    return (OPERATORS.get(x.op) or world[x.op])(*(value(y, world) for y in x.args if y != GIVEN))


def bound(x, world):
    far = world.get("far", FAR)
    if x.op == "lim":
        return value(x.body, world | {x.variable.name: far})
    if len(x.bounds) == 2:
        last = far if x.bounds[1] == INFINITY else value(x.bounds[1], world)
        domain = range(int(value(x.bounds[0], world)), int(last) + 1)
    elif x.bounds:
        domain = value(x.bounds[0], world)
    else:
        domain = world[UNDERSTOOD[x.variable.name[0]]] if x.variable.name[0] in UNDERSTOOD else range(4)
    terms = (value(x.body, world | {x.variable.name: Fraction(k)}) for k in domain)
    return {"sum": sum, "max": max, "min": min, "forall": all}[x.op](terms)


def table(rng):
    """A function with random values, drawn when they are first asked for."""
    values = {}
    return lambda *args: values.setdefault(args, Fraction(rng.randint(-6, 6), 2))
