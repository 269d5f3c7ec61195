"""A range of the parameters, and what holds throughout it.

Every decision is exact, and is True, False or None for undecided. The cheap tests come first: Bernstein
coefficients, a few simple points, and root isolation when there is one variable. z3 does the rest.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache

from symmdp.algebra.evaluate import Atom, parameter
from symmdp.algebra.formula import (
    ANY_SIGN,
    SIGNS,
    Formula,
    Sign,
    all_of,
    conjuncts,
    satisfied_at,
)
from symmdp.algebra.rational import (
    Exact,
    Point,
    Rational,
    RationalFunction,
    denominator,
    factors,
    size,
    variables,
)
from symmdp.algebra.reader import Reader
from symmdp.algebra.roots import sign_at
from symmdp.algebra.search import Search, box_of, search
from symmdp.algebra.signs import Interval, possible_signs
from symmdp.syntax.term import Term, joined, operands

LONGEST_FACTORED = 200  # terms


class Region:
    """The points that satisfy all the conditions. A variable that they do not mention is any real number.

    Conditions may use max, min, abs, sqrt, root and cases. Other subterms are read by `atom`.
    """

    def __init__(self, conditions: Iterable[Term] = (), atom: Atom = parameter) -> None:
        self.conditions = tuple(dict.fromkeys(c for part in conditions for c in operands(part, "and")))
        self.atom = atom
        self._known: dict[Formula, Search] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Region, (self.conditions, self.atom)

    def where(self, *conditions: Term) -> Region:
        """The part of this region in which the conditions hold too."""
        return Region((*self.conditions, *conditions), self.atom)

    @property
    def condition(self) -> Term:
        return joined("and", self.conditions)

    def holds(self, x: Exact, op: str) -> bool | None:
        """Whether `x op 0` throughout, with no pole."""
        if not isinstance(x, RationalFunction):
            return sign_at(x, x) in SIGNS[op] or self.is_empty()
        return self._always(all_of(Sign(denominator(x), SIGNS["!="]), Sign(x, SIGNS[op])))

    def sign(self, x: Exact) -> int | None:
        """The sign that x has throughout, if it is known to have just one."""
        if not isinstance(x, RationalFunction):
            return sign_at(x, x)
        return 1 if self.holds(x, ">") else -1 if self.holds(x, "<") else None

    def implies(self, condition: Term) -> bool | None:
        """Whether the condition is defined and true throughout."""
        return self._always(*self._claim(condition))

    def counterexample(self, condition: Term) -> dict[str, Rational] | None:
        """A simple rational point at which the condition fails, if one is found."""
        claim, *definitions = self._claim(condition)
        return _parameters_only(self._search(all_of(~claim, *definitions))[1])

    def is_empty(self) -> bool | None:
        return _negated(self._search(all_of())[0])

    def point(self) -> dict[str, Rational] | None:
        """A simple rational point, inside the region rather than on its edge where it can be."""
        return _parameters_only(self._search(all_of())[1])

    def contains(self, point: Point) -> bool:
        """Whether a point with a number for every variable lies in the region."""
        return satisfied_at(self._formula, point)

    def interval(self, name: str) -> Interval:
        """The bounds that the conditions put directly on one variable."""
        return self._box.get(name, Interval())

    def value(self, x: Term, divisors: list[Exact] | None = None) -> Exact | None:
        """x as one rational function, if each max, min, abs, sqrt and cases in it resolves throughout."""
        reader = Reader(self.atom, self._always)
        result = reader.value(x)
        if divisors is not None:
            divisors += [
                need.value for need in reader.needs if isinstance(need, Sign) and 0 not in need.signs
            ]
        return None if reader.definitions else result

    @cached_property
    def _formula(self) -> Formula:
        return all_of(*(part for condition in self.conditions for part in _read(condition, self.atom)))

    @cached_property
    def _box(self) -> dict[str, Interval]:
        return box_of(self._formula)

    def _claim(self, condition: Term) -> list[Formula]:
        reader = Reader(self.atom, self._always)
        claim = reader.formula(condition)
        return [all_of(*reader.needs, claim), *reader.definitions]

    def _always(self, claim: Formula, *definitions: Formula) -> bool | None:
        result: bool | None = True
        for part in conjuncts(claim):
            if not self._evident(part):
                found = self._search(all_of(~part, *definitions))[0]
                if found:
                    return False
                result = result if found is False else None
        return result

    def _evident(self, claim: Formula) -> bool:
        if not isinstance(claim, Sign):
            return (all if claim.every else any)(map(self._evident, claim.parts))
        if self._signs(claim.value) <= claim.signs:
            return True
        if size(claim.value) > LONGEST_FACTORED:
            return False
        scale, found = factors(claim.value)
        signs = {sign_at(scale, scale)}
        for factor, k in found:
            signs = {a * b ** abs(k) for a in signs for b in self._signs(factor)}
        return signs <= claim.signs

    def _signs(self, x: Exact) -> frozenset[int]:
        """Signs that x may take, judging by the box and by the conditions on multiples of x."""
        if not isinstance(x, RationalFunction):
            return frozenset([sign_at(x, x)])
        box = [self.interval(name) for name in x.names]
        above, below = (possible_signs(x.names, poly, box) for poly in (x.num, x.den))
        signs = ANY_SIGN if 0 in below else frozenset(a * b for a in above for b in below)
        for known in conjuncts(self._formula) if len(signs) > 1 else ():
            comparable = isinstance(known, Sign) and variables(known.value) == x.names
            if comparable and isinstance(multiple := x / known.value, Rational):  # type: ignore[union-attr]
                signs &= {sign * sign_at(multiple, multiple) for sign in known.signs}  # type: ignore[union-attr]
        return signs

    def _search(self, wanted: Formula) -> Search:
        if wanted not in self._known:
            self._known[wanted] = search(all_of(self._formula, wanted))
        return self._known[wanted]


@lru_cache(maxsize=1024)
def _read(condition: Term, atom: Atom) -> tuple[Formula, ...]:
    """A condition, with what makes it defined. Regions that are cut from one another share the reading."""
    reader = Reader(atom)
    return (reader.formula(condition), *reader.needs, *reader.definitions)


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _parameters_only(point: dict[str, Rational] | None) -> dict[str, Rational] | None:
    return point and {name: x for name, x in point.items() if not name.startswith("#")}
