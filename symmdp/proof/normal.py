"""The normal form of a term: a rational function of parameters and of atoms.

An atom is whatever field arithmetic cannot look inside, such as V(S0), γᵏ or Σₐ π(a|s)q(s, a). Its arguments
are in normal form, so equal atoms are found by comparing trees. Reading a term also shows that it is defined.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import prod

from symmdp.algebra import (
    Exact,
    Rational,
    Region,
    coefficients,
    denominator,
    evaluate,
    factors,
    numerator,
    power,
    to_term,
    total,
    variable,
    variables,
)
from symmdp.algebra.evaluate import Atom
from symmdp.algebra.roots import irrational
from symmdp.proof.binders import INDEX, bound_value, is_open
from symmdp.proof.context import Context
from symmdp.proof.language import INTEGERS, NATURALS, REALS, conjuncts, is_expectation, is_function
from symmdp.proof.matrices import norm
from symmdp.proof.verdict import Unknown, require
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    FALSE,
    GIVEN,
    RELATIONS,
    TRUE,
    Apply,
    Binder,
    Name,
    Sym,
    Term,
    apply,
    branches,
    equation,
    free_symbols,
    is_a,
    joined,
    substitute,
)

CONNECTIVES = ("and", "or", "not", "=>", "<=>")
WHOLE = NATURALS, INTEGERS

written = lru_cache(maxsize=4096)(to_term)


class Split(Exception):
    """A formula by cases takes different branches in different places."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


class Normaliser:
    """Reads terms. In its conditions an atom is a symbol, #0, #1…, so that a Region can decide them."""

    def __init__(self, context: Context) -> None:
        self.parameters = self.region = context.region  # the second also holds what the premises say
        self.names: dict[Term, str] = {}
        self.atoms: dict[Term, Term] = {}  # from each atom's symbol to the atom
        self.solved: dict[str, Exact] = {}  # variables that the premises give in terms of others
        self.properties: dict[str, dict[Term, None]] = {}  # of each atom, such as γᵏ ≥ 0
        self.limits: set[Term] = set()  # those known to exist
        self.in_true_relation = False  # and so every limit that is read exists
        self.expanded = 0  # terms of sums
        self.declared = set(context.declarations)
        whole = (x.children[0] for x in self.declared if x.children[1] in WHOLE)
        self.integers = {x.name for x in whole if isinstance(x, Sym)}
        self.read: dict[Term, Exact] = {}  # what each atom, as it was written, came to
        self._terms: dict[Exact, Term] = {}

    def value(self, x: Term) -> Exact:
        divisors: list[Exact] = []
        result = evaluate(x, self._remembered, divisors)
        for divisor in dict.fromkeys(divisors):
            self.require(divisor, "!=", "the divisor {} is 0")
        return result

    def term(self, x: Exact) -> Term:
        if x not in self._terms:
            self._terms[x] = substitute(written(x), self.atoms)
        return self._terms[x]

    def condition(self, x: Term) -> Term:
        """A statement without quantifiers, as a condition on the symbols."""
        match x:
            case Apply(op, args) if op in CONNECTIVES:
                return Apply(op, tuple(map(self.condition, args)))
            case Apply(op, sides) if op in RELATIONS and sum(irrational(y) is None for y in sides) == 1:
                return x.map(lambda y: y if irrational(y) else written(self.value(y)))
            case Apply(op, (left, right)) if op in RELATIONS:
                return apply(op, written(self.value(left - right)), 0)
            case Apply("converges", (limit,)):
                self.value(limit)
                return TRUE
            case Apply("in", (element, Sym() as domain)):
                return self._membership(self.value(element), domain)
        raise Unknown(f"{to_text(x)} is not a statement of arithmetic")

    def implies(self, condition: Term) -> bool | None:
        """Decide a condition, with all that is known about the symbols in it."""
        known: list[Term] = []
        symbols = [*sorted(free_symbols(joined("and", [condition, *self.region.conditions])), key=repr)]
        for x in symbols:
            new = [*self.properties.get(x.name, ())]
            new += [equation(x, written(self.reduced(x.name)))] if x.name in self.solved else []
            new += [apply(">=", x, 0)] if x.name.startswith(INDEX) else []
            symbols += sorted(free_symbols(joined("and", new)).difference(symbols), key=repr)
            symbols += [Sym(v) for v in self.solved if v in self.properties and Sym(v) not in symbols]
            known += new
        return _implied((*self.region.conditions, *known), self.region.atom, condition)

    def holds(self, x: Exact, op: str) -> bool | None:
        if isinstance(x, Rational):
            return self.parameters.holds(x, op)
        if op == ">=" and variables(x)[0].startswith(INDEX) and x == variable(variables(x)[0]):
            return True
        return (not _has_atoms(x) and self.parameters.holds(x, op)) or self.implies(apply(op, written(x), 0))

    def require(self, x: Exact, op: str, otherwise: str) -> None:
        if not (found := self.holds(x, op)):
            where = "" if found is None or isinstance(x, Rational) else " somewhere in the range"
            require(found, otherwise.format(to_text(self.term(x))) + where)

    def is_integer(self, x: Exact) -> bool:
        return denominator(x) == 1 and all(v in self.integers or v.startswith(INDEX) for v in variables(x))

    def atom(self, x: Term, *properties: Term) -> Exact:
        """The value of a term that is in normal form. `properties` speak of it as x."""
        if x not in self.names:
            self.names[x] = f"#{len(self.names)}"
            self.atoms[Sym(self.names[x])] = x
        name = self.names[x]
        for known in properties:
            self.properties.setdefault(name, {})[substitute(known, {x: Sym(name)})] = None
        return self.reduced(name)

    def reduced(self, name: str) -> Exact:
        if name not in self.solved:
            return variable(name)
        self.solved[name] = self.substituted(self.solved[name])
        return self.solved[name]

    def substituted(self, x: Exact) -> Exact:
        for name in variables(x):
            if name in self.solved:
                above, below = (coefficients(part(x), name) for part in (numerator, denominator))
                x = _polynomial(above, self.reduced(name)) / _polynomial(below, self.reduced(name))
        return x

    def monomials(self, x: Exact, names: list[str]) -> Iterator[tuple[Exact, Exact]]:
        """Pairs (c, m) whose products add up to x: c is free of the names, and m is a monomial in them."""
        if not names:
            yield from [(x, Rational(1))] if x else []
        elif set(names) & set(variables(below := denominator(x))):
            yield from ((c, m / below) for c, m in self.monomials(numerator(x), names))
        else:
            for k, part in enumerate(coefficients(x, names[0])):
                yield from ((c, m * variable(names[0]) ** k) for c, m in self.monomials(part, names[1:]))

    def _remembered(self, x: Term) -> Exact:
        if isinstance(x, Sym):
            fixed = self.parameters.atom(x)
            return fixed if isinstance(fixed, Rational) else self.reduced(x.name)
        if (value := self.read.get(x)) is None:
            value = self.read[x] = self._value_of_atom(x)
        return self.substituted(value)

    def _value_of_atom(self, x: Term) -> Exact:
        match x:
            case Binder():
                return bound_value(self, x)
            case Apply("^", (base, exponent)):
                return self._power(self.value(base), self.value(exponent))
            case Apply("cases"):
                return self._cases(x)
            case Apply("norm"):
                return self.value(norm(self, x))
            case Apply("max" | "min" | "abs" | "sqrt" | "root" | "log" | "ceil" | "floor" as op, args):
                return self._standard(x) if op == "root" else self._applied(op, [*map(self.value, args)])
            case Apply(op, args) if is_expectation(x):
                bar = args.index(GIVEN) if GIVEN in args else len(args)
                asked = self._events(args[:bar]) if op.startswith("Pr") else map(self._argument, args[:bar])
                return self.atom(Apply(op, (*asked, GIVEN, *self._events(args[bar + 1 :]))))
        if is_function(x):
            return self.atom(x.map(self._argument))
        raise Unknown(f"{to_text(x)} is not a number")

    def _argument(self, x: Term) -> Term:
        if isinstance(x, Name) or x == GIVEN:
            return x
        if isinstance(x, Apply) and x.op in ("tuple", "repeat", *RELATIONS):
            return x.map(self._argument)
        return self.term(self.value(x))

    def _events(self, together: tuple[Term, ...]) -> list[Term]:
        return sorted(map(self._event, conjuncts(*together)), key=repr)

    def _event(self, x: Term) -> Term:
        if isinstance(x, Apply) and x.op in (*RELATIONS, *CONNECTIVES):
            return x.map(self._argument if x.op in RELATIONS else self._event)
        if x == Sym("C"):
            return x
        raise Unknown(f"{to_text(x)} is not an event")

    def _membership(self, x: Exact, domain: Sym) -> Term:
        if domain == NATURALS:
            return apply("and", self._membership(x, INTEGERS), apply(">=", written(x), 0))
        if domain == REALS or (domain == INTEGERS and self.is_integer(x)):
            return TRUE
        if domain == INTEGERS and isinstance(x, Rational):
            return FALSE
        member = apply("in", self.term(x), domain)
        return TRUE if member in self.declared else apply(">", written(self.atom(member)), 0)

    def _applied(self, op: str, args: list[Exact]) -> Exact:
        if op == "abs" and factors(args[0])[0] < 0:
            args = [-args[0]]
        if op in ("sqrt", "log"):
            self.require(args[0], ">=" if op == "sqrt" else ">", f"{op} is taken of {{}}, which is too small")
        stated = Apply(op, tuple(sorted(set(map(written, args)), key=repr)))
        if op not in ("log", "ceil", "floor"):
            gaps = [x - args[0] for x in args[1:]] if op in ("max", "min") else args
            return self._standard(stated, resolvable=not any(map(_has_atoms, gaps)))
        x, inner = substitute(stated, self.atoms), stated.args[0]
        if op == "log":
            return self.atom(x)
        if isinstance(args[0], Rational):
            return Rational(getattr(args[0], op)())
        low, high = (inner, x) if op == "ceil" else (x, inner)
        value = self.atom(x, apply("<=", low, high), apply("<", high, low + 1))
        self.integers.add(self.names[x])
        return value

    def _standard(self, stated: Term, resolvable: bool = True) -> Exact:
        """max, min, abs, sqrt and root, which a Region understands."""
        if resolvable and (value := self.parameters.value(stated)) is not None:
            return value
        x = substitute(stated, self.atoms)
        self.atom(x)
        self.properties.setdefault(self.names[x], {})[equation(Sym(self.names[x]), stated)] = None
        return self.atom(x, *[apply(">=", x, 0)] * is_a(x, "abs", "sqrt"))

    def _cases(self, x: Term) -> Exact:
        if any(is_open(condition) for _, condition in branches(x)):
            require(x.children[-1] == TRUE or None, f"no case of {to_text(x)} applies")
            parts = (part for v, c in branches(x) for part in (self._argument(v), self._event(c)))
            return self.atom(Apply("cases", tuple(parts)))
        trusted, self.in_true_relation = self.in_true_relation, False
        for value, condition in branches(x):
            if self.implies(test := self.condition(condition)):
                result = self.value(value)
                self.in_true_relation = trusted
                return result
            if not self.implies(apply("not", test)):
                raise Split(condition)
        raise Unknown(f"no case of {to_text(x)} applies")

    def _power(self, base: Exact, exponent: Exact) -> Exact:
        """x^(m + 2n + 1) is xᵐ(xⁿ)²x, provided that no power on the way divides by 0."""
        whole = self.is_integer(exponent)
        if not whole:
            self.require(base, ">", "{} is not positive, and has an exponent that is not known to be whole")
        parts = [(Rational(c), m) for c, m in self.monomials(exponent, list(variables(exponent)))]
        natural = whole and all(c > 0 and self.holds(m, ">=") for c, m in parts)
        if denominator(exponent) != 1:
            return self._power_atom(base, exponent, natural=False)
        if natural or not whole or self.holds(base, "!="):
            powers = (power(base if m == 1 else self._power_atom(base, m, natural), int(c)) for c, m in parts)
            return prod(powers, start=Rational(1))
        self.require(exponent, ">=", "the exponent {} is negative, and its base is 0")
        value, shift = self._power_atom(base, exponent, natural=True), sum(c for c, m in parts if m == 1)
        if shift < 0:
            raised = value * power(base, int(-shift)) - self._power(base, exponent - shift)
            for name in variables(raised):
                self.properties.setdefault(name, {})[equation(written(raised), 0)] = None
        return value

    def _power_atom(self, base: Exact, exponent: Exact, natural: bool) -> Exact:
        if base == 1:
            return base
        scale, found = factors(base)
        monomial = all(k > 0 and isinstance(written(factor), Sym) for factor, k in found)
        if natural and monomial and found not in ((), ((base, 1),)):
            parts = (self._power_atom(factor, exponent, natural) ** k for factor, k in [(scale, 1), *found])
            return prod(parts, start=Rational(1))
        x = self.term(base) ** self.term(exponent)
        positive = self.holds(base, ">=")
        laws = [
            (apply(">=", x, 0), positive),
            (apply(">" if positive else "!=", x, 0), self.holds(base, "!=")),
        ]
        if natural and positive:
            laws += [(apply(op, x, 1), self.holds(base - 1, op)) for op in ("<=", ">=")]
        return self.atom(x, *(law for law, holds in laws if holds))


@lru_cache(maxsize=4096)
def _implied(conditions: tuple[Term, ...], atom: Atom, goal: Term) -> bool | None:
    """Atoms are numbered afresh in each step, so the same few questions keep coming back."""
    return Region(conditions, atom).implies(goal)


def _has_atoms(x: Exact) -> bool:
    return any(name.startswith("#") for name in variables(x))


def _polynomial(coefficients: list[Exact], x: Exact) -> Exact:
    return total(c * x**k for k, c in enumerate(coefficients))
