"""Variables that stand in for γ^T or log 0.9, so that a statement is about polynomials alone.

Only some facts are known of each. So what follows from those facts is true, but what does not may be too.
"""

from collections.abc import Collection
from decimal import Context, Decimal
from fractions import Fraction

from symmdp.algebra import Atom, Exact, Rational, Region, factors, power, substitute, to_term
from symmdp.algebra.formula import SIGNS
from symmdp.checking.series import is_whole, summand
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Sym, Term, apply, free_symbols, joined, term

DECIDABLE = {*SIGNS, *"+*/", "neg", "and", "or", "not", "=>", "<=>", "max", "min", "abs", "sqrt", "cases"}
LOGARITHM_DIGITS = 40
MAX_ROOT = 50


class StandIns:
    def __init__(self, region: Region, parameters: Collection[str], exact: Atom) -> None:
        self.region, self.parameters, self.exact = region, parameters, exact
        self.facts: list[Term] = []

    def __call__(self, x: Term) -> Term:
        match x:
            case Apply("^", (base, exponent)) if not free_symbols(exponent):
                return self.power(base, self.exact(exponent))
            case Apply("^", (_, exponent)):
                letter, *others = free_symbols(exponent)
                if not others and letter.name not in self.parameters:
                    return self.exponential(x, letter)
            case Apply("ceil" | "floor" as op, (inner,)):
                return self.whole_part(self(inner), op)
            case Apply("log", (inner,)) if isinstance(number := self.exact(inner), Rational):
                return self.logarithm(number)
            case Apply("root"):
                return x
        if isinstance(x, Apply) and x.op not in DECIDABLE:
            raise Undecided(f"{to_text(x)} cannot be worked out exactly")
        return x.map(self)

    def power(self, base: Term, exponent: Rational) -> Term:
        if is_whole(exponent):
            return self(base) ** to_term(exponent)
        number, n = self.exact(base), int(exponent.denominator)
        if not isinstance(number, Rational) or number <= 0 or n > MAX_ROOT:
            raise Undecided(f"this power of {to_text(base)} cannot be worked out exactly")
        return apply("root", Sym("x") ** n - to_term(power(number, int(exponent.numerator))), 1 - n % 2)

    def whole_part(self, x: Term, op: str) -> Term:
        region = self.region.where(*self.facts)
        if (value := region.value(x)) is not None and (point := region.point()) is not None:
            near = substitute(value, point)
            n = term(int(getattr(near, op)())) if isinstance(near, Rational) else x
            low, high = (("<", n - 1), ("<=", n)) if op == "ceil" else (("<=", n), ("<", n + 1))
            if n != x and region.implies(apply("and", apply(low[0], low[1], x), apply(high[0], x, high[1]))):
                return n
        raise Undecided(f"the {op} of {to_text(x)} cannot be worked out exactly")

    def exponential(self, x: Term, letter: Sym) -> Term:
        ((ratio, scale),) = summand(x, letter, self.exact).items()
        number, found = factors(ratio)
        parts = [to_term(scale)]
        for base, k in [*found, *[(number, 1)] * (number != 1)]:
            raised = Sym(f"({to_text(to_term(base))})^{letter.name}")
            parts.append(raised**k)
            self.facts += [apply(">=", letter, 0), *self.bounds(raised, base)]
        return joined("*", parts)

    def bounds(self, raised: Term, base: Exact) -> list[Term]:
        if not self.region.holds(base, ">="):
            return []
        above = [apply("<=", raised, 1)] if self.region.holds(1 - base, ">=") else []
        return [apply(">" if self.region.holds(base, ">") else ">=", raised, 0), *above]

    def logarithm(self, x: Rational) -> Term:
        if x <= 0:
            raise InputError("a logarithm needs a positive number")
        return joined("+", [self.enclosed(int(x.numerator)), -self.enclosed(int(x.denominator))])

    def enclosed(self, n: int) -> Term:
        """The natural logarithm, which `decimal` rounds correctly, between two close bounds."""
        if n == 1:
            return term(0)
        middle = Fraction(Decimal(n).ln(Context(prec=LOGARITHM_DIGITS)))
        room, name = middle / 10 ** (LOGARITHM_DIGITS - 2), Sym(f"log {middle}")
        self.facts += [apply("<", middle - room, name), apply("<", name, middle + room)]
        return name
