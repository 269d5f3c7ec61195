"""SymPy in and out. Trees are walked: no text is ever handed to SymPy's parser."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, cmp_to_key
from operator import itemgetter
from typing import Any

from symmdp.algebra.polynomial import Polynomial, monomials
from symmdp.algebra.rational import Exact, RationalFunction
from symmdp.algebra.textbook import LONGEST_FACTORED, ascending, to_term
from symmdp.errors import InputError
from symmdp.syntax.term import Apply, Name, Num, Sym, Term, apply, branches, term

_CLASSES = {
    **{"+": "Add", "*": "Mul", "^": "Pow", "max": "Max", "min": "Min", "abs": "Abs"},
    **{"=": "Equality", "!=": "Unequality", "<": "StrictLessThan", "<=": "LessThan"},
    **{">": "StrictGreaterThan", ">=": "GreaterThan", "and": "And", "or": "Or", "not": "Not"},
}
_FUNCTIONS = _CLASSES | {
    "sqrt": "sqrt",
    "log": "log",
    "ceil": "ceiling",
    "set": "FiniteSet",
    "tuple": "Tuple",
}
_OPERATORS = {name: op for op, name in _CLASSES.items()}


def to_sympy(x: Term | Exact, symbols: Mapping[str, Any] | None = None) -> Any:
    """A SymPy expression, in `symbols` where they are given. `undefined` is SymPy's nan."""
    import sympy

    def convert(y: Term) -> Any:
        match y:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Sym(name) | Name(name):
                return symbols[name] if symbols and name in symbols else sympy.Symbol(name)
            case Apply("neg", (a,)):
                return -convert(a)
            case Apply("/", (a, b)):
                return convert(a) / convert(b)
            case Apply("oo" | "undefined" as op):
                return sympy.oo if op == "oo" else sympy.nan
            case Apply("cases"):
                *earlier, (last, _) = branches(y)
                return sympy.Piecewise(*((convert(v), convert(c)) for v, c in earlier), (convert(last), True))
            case Apply("root", (poly, Num(index))):
                return sympy.CRootOf(to_sympy(poly), int(index))
            case Apply("matrix", rows):
                return sympy.ImmutableMatrix([[convert(entry) for entry in row.children] for row in rows])
            case Apply(op, args) if op in _FUNCTIONS:
                return getattr(sympy, _FUNCTIONS[op])(*map(convert, args))
        raise InputError(f"SymPy has no form for {y}")

    if isinstance(x, RationalFunction) and min(len(x.num.coeffs()), len(x.den.coeffs())) > LONGEST_FACTORED:
        return _long_fraction(x, [convert(Sym(name)) for name in x.names])
    return convert(x if isinstance(x, Term) else to_term(x))


def _long_fraction(x: RationalFunction, symbols: list[Any]) -> Any:
    """Just what SymPy would build, without its search for simplifications, which costs more than solving."""
    from sympy import Add, Basic, Integer, Mul, Pow, S

    def joined(kind: Any, number: Any, args: list[Any]) -> Any:
        args.sort(key=cmp_to_key(Basic.compare))
        return kind._from_args(args if number is kind.identity else [number, *args], True)

    @cache
    def power(i: int, k: int) -> Any:
        return symbols[i] if k == 1 else Pow(symbols[i], Integer(k), evaluate=False)

    def polynomial(poly: Polynomial) -> Any:
        number, terms = S.Zero, []
        for powers, c in sorted(monomials(poly).items(), key=itemgetter(1)):
            if factors := [power(i, k) for i, k in enumerate(powers) if k]:
                terms.append(joined(Mul, Integer(int(c)), factors))
            else:
                number = Integer(int(c))
        return joined(Add, number, terms)

    sign = 1 if ascending(x.names, x.den)[0][1] > 0 else -1
    above, below = polynomial(x.num * sign), polynomial(x.den * sign)
    if above.is_Add and below.is_Add:
        return joined(Mul, S.One, [above, Pow(below, -1, evaluate=False)])
    return above / below


def from_sympy(expression: Any, from_float: Callable[[float], Fraction]) -> Term:
    """The Term of a SymPy expression or condition."""
    if expression.is_Symbol:
        return Sym(expression.name)
    if getattr(expression, "is_Rational", False):
        return term(Fraction(int(expression.p), int(expression.q)))
    if getattr(expression, "is_Float", False):
        return term(from_float(float(expression)))
    if op := _OPERATORS.get(type(expression).__name__):
        return apply(op, *(from_sympy(arg, from_float) for arg in expression.args))
    raise InputError(f"{expression} is not a rational function of the parameters")
