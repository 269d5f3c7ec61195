"""From a Term to its exact value."""

from collections.abc import Callable
from functools import lru_cache
from math import comb, isqrt, prod

from symmdp.algebra.polynomial import degrees
from symmdp.algebra.rational import Exact, Rational, RationalFunction, size, total, variable
from symmdp.errors import InputError, LimitError
from symmdp.syntax.term import Apply, Num, Sym, Term, is_a

MAX_DEGREE = 5_000  # of a power of a parameter
MAX_BITS = 100_000  # of a power of a number: about 30,000 digits
MAX_TERMS = 1_000_000  # that one product or power may expand to

Atom = Callable[[Term], Exact]


def parameter(x: Term) -> Exact:
    """Read a symbol as the variable of that name, and refuse anything else."""
    if isinstance(x, Sym):
        return variable(x.name)
    raise InputError("only numbers, parameters, + − × / and whole powers are allowed here")


def evaluate(x: Term, atom: Atom = parameter, divisors: list[Exact] | None = None) -> Exact:
    """Do the field operations in x, and ask `atom` for the value of every other subterm.

    The result is cancelled, so it equals x only where no divisor is 0. They are added to `divisors`.
    """

    def divisor(value: Exact) -> Exact:
        if not value:
            raise InputError("division by zero")
        if divisors is not None and isinstance(value, RationalFunction):
            divisors.append(value)
        return value

    def value(y: Term) -> Exact:
        match y:
            case Num(number):
                return Rational(number.numerator, number.denominator)
            case Apply("+", args):
                return total(_limited([value(arg) for arg in args], lambda v: len(v.den)))
            case Apply("*", args):
                return prod(_limited([value(arg) for arg in args], size), start=Rational(1))
            case Apply("neg", (a,)):
                return -value(a)
            case Apply("/", (a, b)):
                return value(a) / divisor(value(b))
            case Apply("^", (a, b)) if isinstance(n := value(b), Rational) and n.denominator == 1:
                raised = _monomial if isinstance(a, Sym) else power
                return raised(divisor(value(a)) if n < 0 else value(a), int(n.numerator))
        return atom(y)

    return value(x)


def _limited(values: list[Exact], terms: Callable[[RationalFunction], int]) -> list[Exact]:
    """Refuse to combine values whose expansion could pass the limit."""
    functions = [v for v in values if isinstance(v, RationalFunction)]
    if len(functions) > 1 and prod(map(terms, set(functions))) > MAX_TERMS:
        spans: dict[str, int] = {}
        for f in set(functions):
            for name, a, b in zip(f.names, degrees(f.num), degrees(f.den), strict=True):
                spans[name] = spans.get(name, 1) + max(a, b)
        if prod(spans.values()) > MAX_TERMS and prod(terms(f) - 1 or 1 for f in functions) > MAX_TERMS:
            raise LimitError(f"this would expand past the limit of {MAX_TERMS:,} terms")
    return values


def power(base: Exact, n: int) -> Exact:
    """base to the n, refused at once if it would be enormous. 0⁰ is 1."""
    if isinstance(base, RationalFunction):
        polys = base.num, base.den
        if abs(n) * max(max(degrees(p)) for p in polys) > MAX_DEGREE:
            raise LimitError(
                f"this power is past the limit of degree {MAX_DEGREE:,}; fix {base.names[0]} at a number"
            )
        bound = min(comb(abs(n) + len(base.num) + len(base.den) - 2, abs(n)), _dense(base, abs(n)))
        bits = max(c.bit_length() for p in polys for c in p.coeffs())
        if bound * abs(n) * bits > MAX_TERMS * 100:
            raise LimitError(f"this power would expand past the limit of {MAX_TERMS:,} terms")
    elif base in (0, 1, -1):
        return base ** (n and 2 - n % 2)
    else:
        bits = base.height_bits()
    if abs(n) * bits > MAX_BITS:
        raise LimitError(f"this power is past the limit of {MAX_BITS:,} binary digits")
    return base**n


_monomial = lru_cache(maxsize=1024)(power)  # every long closed form holds the same powers of γ


def _dense(x: RationalFunction, n: int) -> int:
    return prod(n * int(max(a, b)) + 1 for a, b in zip(degrees(x.num), degrees(x.den), strict=True))


def nearly(x: Term) -> Exact:
    """x with a fraction for each surd. That has more digits than the square, since so many may cancel."""

    def atom(y: Term) -> Exact:
        if not (is_a(y, "sqrt") and isinstance(square := nearly(y.args[0]), Rational) and square > 0):
            return parameter(y)
        top, bottom = int(square.numerator), int(square.denominator)
        return Rational(isqrt(top**3 * bottom * 10**40), top * bottom * 10**20)

    return evaluate(x, atom)
