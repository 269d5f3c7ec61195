"""Whether a statement is true throughout the parameter range: decided exactly, or else left undecided.

An unknown is a quantity or a Σ. It has its verified value, unless a student's own value is given for it.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from types import MappingProxyType

from symmdp.algebra import (
    Exact,
    Rational,
    RationalFunction,
    Region,
    evaluate,
    relation,
    size,
    substitute,
    to_term,
    variable,
    variables,
    written,
)
from symmdp.algebra.extended import read_value
from symmdp.algebra.formula import SIGNS
from symmdp.algebra.polynomial import degrees
from symmdp.answers.topics import answer, is_whole
from symmdp.checking import series
from symmdp.checking.infinite import decide_by_parts, is_finite
from symmdp.checking.stand_ins import StandIns
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.syntax import to_text
from symmdp.syntax.kinds import OF_A_SYSTEM
from symmdp.syntax.term import (
    Apply,
    Binder,
    Name,
    Quantity,
    Sym,
    Term,
    apply,
    branches,
    free_symbols,
    is_a,
    subterms,
)

Values = Mapping[Term, Exact | Term]
TRUE_VALUES: Values = MappingProxyType({})
MAX_DEGREE = 600  # of an inequality that one point does not refute
EXCEPTIONS = ("oo", "undefined", "cases", "<=>")
EXTREMES = {"max": max, "min": min}


class NotRational(Undecided):
    """The value is not one rational function, so only the general method will do."""


class Placeholders:
    """Reads whatever is not a parameter as a variable of its own, and writes it back."""

    def __init__(self) -> None:
        self.variables: dict[Term, Exact] = {}
        self.meanings: dict[Term, Term] = {}

    def __call__(self, x: Term) -> Exact:
        if isinstance(x, Sym):
            return variable(x.name)
        if is_a(x, *EXTREMES):
            x = Apply(x.op, tuple(sorted({to_term(evaluate(arg, self)) for arg in x.args}, key=repr)))
        if x not in self.variables:
            name = f"?{len(self.variables)}"
            self.variables[x], self.meanings[Sym(name)] = variable(name), self.restored(x)
        return self.variables[x]

    def restored(self, x: Term) -> Term:
        return self.meanings.get(x, x) if isinstance(x, Sym) else x.map(self.restored)


def is_unknown(x: Term) -> bool:
    return isinstance(x, Quantity | Binder)


def unknowns(x: Term) -> list[Term]:
    return [x] if is_unknown(x) else list(dict.fromkeys(y for child in x.children for y in unknowns(child)))


class Setting:
    """A model, and the part of its parameter range that a line speaks of."""

    def __init__(self, mdp: MDP, region: Region) -> None:
        self.mdp, self.region = mdp, region
        self.values: dict[Term, Exact | Term] = {}
        self.vanishing: dict[Exact, bool] = {}
        self.parts: dict[tuple[Term, ...], Setting] = {}

    @cached_property
    def point(self) -> dict[str, Rational] | None:
        return self.region.point()

    def value(self, x: Term) -> Exact | Term:
        """The true value of an unknown."""
        if x not in self.values:
            self.values[x] = self.verified(x) if isinstance(x, Quantity) else self.summed(x)
        return self.values[x]

    def verified(self, x: Quantity) -> Exact | Term:
        if not is_whole(x) or x.kind == "pi":
            raise InputError(f"{to_text(x)} is not one number")
        try:
            found = answer(self.mdp, x)
        except LimitError as error:
            raise Undecided(error.cause) from None
        if found.verdict != "verified":
            raise Undecided(f"the value of {to_text(x)} could not be confirmed")
        if x.kind in OF_A_SYSTEM and self.region.implies((usual := branches(found.term)[0])[1]):
            return read_value(usual[0])
        return found.value

    def where_formulas_hold(self, statement: Term) -> "Setting":
        """A line about P or K is about where they have formulas, unless it has cases or ∞ itself."""
        if not isinstance(self.mdp, LinearQuadratic) or any(
            is_a(y, *EXCEPTIONS) for y in subterms(statement)
        ):
            return self
        values = (self.value(x) for x in unknowns(statement) if isinstance(x, Quantity))
        conditions = tuple({x.args[1]: None for x in values if isinstance(x, Term) and is_a(x, "cases")})
        if conditions not in self.parts:
            part = self.region.where(*conditions)
            self.parts[conditions] = (
                Setting(self.mdp, part) if conditions and part.is_empty() is False else self
            )
        return self.parts[conditions]

    def summed(self, x: Term) -> Exact | Term:
        assert isinstance(x, Binder)
        if x.op not in ("sum", "lim"):
            raise Undecided(f"{to_text(x)} is not of a kind that can be worked out")
        leaves, x = Placeholders(), x.map(self.closed)
        assert isinstance(x, Binder)
        if x.op == "lim" and x.variable.name in self.mdp.parameters:
            return self.limit(x)
        whole = leaves.restored((series.limit if x.op == "lim" else series.total)(x, leaves))
        while is_a(whole, "cases") and self.region.implies(whole.args[1]):
            whole = whole.args[0]
        if is_a(whole, "cases") and len(whole.args) == 2:
            raise Undecided(f"{to_text(x)} may not converge")
        try:
            return self.exact(whole, {})
        except NotRational:
            return whole

    def limit(self, x: Binder) -> Exact:
        """As a parameter tends to a number, a rational function tends to its value in lowest terms."""
        with suppress(NotRational, ZeroDivisionError):
            if len(x.bounds) == 1:
                return substitute(self.exact(x.body, {}), {x.variable.name: self.exact(x.bounds[0], {})})
        raise Undecided("this limit is not of a kind that can be worked out")

    def closed(self, x: Term, values: Values = TRUE_VALUES) -> Term:
        """x with a value written in for each unknown."""
        if is_unknown(x):
            return written(values[x] if x in values else self.value(x))
        if is_a(x, "truncated"):
            return x.args[0]
        return x.map(lambda child: self.closed(child, values))

    def exact(self, x: Term, values: Values, point: Mapping[str, Rational] | None = None) -> Exact:
        """x as one rational function or, at a point, as a number. Raises NotRational where it is neither."""

        def atom(y: Term) -> Exact:
            match y:
                case Sym(name):
                    return point[name] if point and name in point else variable(name)
                case Quantity() | Binder():
                    found = values[y] if y in values else self.value(y)
                    return (
                        evaluate(found, atom) if isinstance(found, Term) else substitute(found, point or {})
                    )
                case Apply("max" | "min" | "abs" | "ceil" | "floor" | "truncated" as op, args):
                    numbers = [evaluate(arg, atom) for arg in args]
                    if all(isinstance(number, Rational) for number in numbers):
                        return function(op, numbers)
                case Apply("cases") if point is not None:
                    for value, condition in branches(y):
                        if self.holds_at(condition, values, point):
                            return evaluate(value, atom)
                case Name(text):
                    raise InputError(f"{text} is a name, and has no value")
            raise NotRational(f"{to_text(y)} cannot be worked out exactly")

        return evaluate(x, atom)

    def holds_at(self, statement: Term, values: Values, point: Mapping[str, Rational]) -> bool:
        match statement:
            case Apply("and" | "or" as op, args):
                return (all if op == "and" else any)(self.holds_at(arg, values, point) for arg in args)
            case Apply(op, (left, right)) if op in SIGNS:
                if isinstance(gap := self.exact(left - right, values, point), Rational):
                    return (gap > 0) - (gap < 0) in SIGNS[op]
        raise NotRational

    def fails_at_once(self, statement: Term, values: Values) -> bool:
        """Whether one simple point refutes the statement. This never shows that it holds."""
        try:
            return self.point is not None and not self.holds_at(statement, values, self.point)
        except (NotRational, ZeroDivisionError, InputError):
            return False

    def decide(self, statement: Term, values: Values = TRUE_VALUES) -> bool | None:
        """Whether the statement holds wherever its divisors are not 0."""
        if (part := self.where_formulas_hold(statement)) is not self:
            return part.decide(statement, values)
        if self.fails_at_once(statement, values):
            return False
        if is_a(statement, "=", "<=", ">="):
            try:
                if not self.exact(statement.args[0] - statement.args[1], values):
                    return True
            except NotRational:
                pass
        statement = self.closed(statement, values)
        return decide_by_parts(statement, self.region, self.decide_finite, len(free_symbols(statement)) <= 1)

    def decide_finite(self, statement: Term, region: Region) -> bool | None:
        stand_ins = StandIns(region, self.mdp.parameters, lambda x: self.exact(x, {}))
        statement = stand_ins(statement)
        if not stand_ins.facts:
            return self.defined(statement, region).implies(statement)
        region = self.defined(statement, region.where(*stand_ins.facts))
        if region.implies(statement):
            return True
        return False if region.implies(apply("not", statement)) else None

    def defined(self, statement: Term, region: Region) -> Region:
        """The region without the points at which the statement divides by 0."""
        divisors: list[Exact] = []
        for side in sides(statement):
            value = region.value(side, divisors)
            if (
                isinstance(value, RationalFunction)
                and max(*degrees(value.num), *degrees(value.den)) > MAX_DEGREE
            ):
                raise Undecided(f"comparing powers past the limit of degree {MAX_DEGREE} would take too long")
        needs = [apply("!=", to_term(x), 0) for x in dict.fromkeys(divisors) if self.may_vanish(x)]
        return region.where(*needs) if needs else region

    def may_vanish(self, x: Exact) -> bool:
        if x not in self.vanishing:
            self.vanishing[x] = not any("#" in name for name in variables(x)) and not self.region.holds(
                x, "!="
            )
        return self.vanishing[x]

    def needs(self, statement: Term) -> list[Term]:
        """The conditions, which do not hold throughout, for what was typed not to divide by 0."""
        divisors: list[Exact] = []
        for below in (x.args[1] for x in subterms(statement) if is_a(x, "/")):
            with suppress(Undecided, InputError):
                divisors.append(self.exact(below, {}))
        own = (
            x
            for x in dict.fromkeys(divisors)
            if variables(x) and set(variables(x)) <= set(self.mdp.parameters)
        )
        cases = any(is_a(x, "cases") for x in subterms(statement))
        return [relation(x, "!=") for x in own if not cases and size(x) < 20 and self.may_vanish(x)]

    def counterexample(self, statement: Term) -> Mapping[str, Rational] | None:
        if (part := self.where_formulas_hold(statement)) is not self:
            return part.counterexample(statement)
        if self.fails_at_once(statement, {}):
            return self.point
        statement = self.closed(statement)
        stand_ins = StandIns(self.region, self.mdp.parameters, lambda x: self.exact(x, {}))
        if not is_finite(statement) or stand_ins(statement) != statement:
            return None
        return self.defined(statement, self.region).counterexample(statement)


def sides(x: Term) -> list[Term]:
    if is_a(x, *SIGNS):
        return list(x.args)
    return [side for child in x.children for side in sides(child)]


def function(op: str, numbers: list[Rational]) -> Rational:
    if op in EXTREMES:
        return EXTREMES[op](numbers)
    (x,) = numbers
    return Rational({"abs": abs(x), "ceil": x.ceil(), "floor": x.floor(), "truncated": x}[op])
