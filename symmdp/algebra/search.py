"""Finding a point that satisfies a formula, or showing that there is none."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice, pairwise, product
from math import prod

from symmdp.algebra.formula import (
    SIGNS,
    Formula,
    Sign,
    all_of,
    conjuncts,
    rewritten,
    satisfied,
    satisfied_at,
    values,
)
from symmdp.algebra.plane import Crossing, crossings, heights, walls
from symmdp.algebra.rational import (
    Exact,
    Point,
    Rational,
    coefficients,
    denominator,
    factors,
    numerator,
    size,
    substitute,
    variables,
)
from symmdp.algebra.roots import Real, Root, between, real_roots, sign_at
from symmdp.algebra.signs import Interval

MAX_CROSSINGS = 10_000  # the degree in x times the degree in y, of all the curves together
FEW_TERMS = 12  # in two variables z3 can take hours, uncounted, over a longer polynomial
POINTS_TRIED = 24

Search = tuple[bool | None, dict[str, Rational] | None]  # is there a point, and a rational one if found


def box_of(formula: Formula) -> dict[str, Interval]:
    """The bounds that a formula puts directly on each variable."""
    box: dict[str, Interval] = {}
    for part in conjuncts(formula):
        if not isinstance(part, Sign) or len(variables(x := part.value)) != 1:
            continue
        if x.num.degree() == 1 and x.den.is_constant():
            end, rising = Rational(-x.num[0], x.num[1]), sign_at(x.num[1], 0)
            interval = box.get(x.names[0], Interval())
            if -rising not in part.signs:
                interval = interval.above(end, 0 in part.signs)
            if rising not in part.signs:
                interval = interval.below(end, 0 in part.signs)
            box[x.names[0]] = interval
    return box


def search(formula: Formula) -> Search:
    """Look for a point of the formula, in each group of conditions that share variables."""
    groups: dict[frozenset[str], list[Formula]] = {}
    for part in conjuncts(formula):
        names = frozenset(variables(*values(part)))
        linked = [key for key in groups if key & names or key == names]
        groups[names.union(*linked)] = [p for key in linked for p in groups.pop(key)] + [part]
    results = []
    for names in sorted(groups, key=lambda key: (len(key), sorted(key))):
        results.append(_search_linked(all_of(*groups[names]), sorted(names)))
        if results[-1][0] is False:
            return False, None
    if any(point is None for _, point in results):
        return all(found for found, _ in results) or None, None
    return True, {name: x for _, point in results for name, x in (point or {}).items()}


def _search_linked(formula: Formula, names: list[str]) -> Search:
    box = box_of(formula)
    for numbers in islice(_diagonal([box.get(name, Interval()).samples() for name in names]), POINTS_TRIED):
        if satisfied_at(formula, point := dict(zip(names, numbers, strict=True))):
            return True, point
    if not names:
        return False, None
    if len(names) == 1:
        return _on_a_line(formula, names[0])
    if len(names) == 2:
        found = _in_the_plane(formula, names, box)
        if found[0] is not None or max(map(size, values(formula))) > FEW_TERMS:
            return found
    from symmdp.algebra.smt import satisfiable

    return satisfiable(formula)


def _on_a_line(formula: Formula, name: str) -> Search:
    """No sign changes between neighbouring zeros and poles, so one point of each piece decides."""
    ends, functions = box_of(formula).get(name, Interval()), set(values(formula))
    poles = [denominator(x) for x in functions]
    for z in _samples(ends, (z for x in (*functions, *poles) for z in real_roots(x, ends.low, ends.high))):
        if all(sign_at(pole, z) for pole in poles) and satisfied(formula, cache(partial(sign_at, point=z))):
            return True, None if isinstance(z, Root) else {name: z}
    return False, None


def _samples(ends: Interval, inside: Iterable[Real]) -> Iterator[Real]:
    """A number from each piece of an interval that is cut at these points, and then the points and ends."""
    cuts = sorted(set(inside))
    if ends.low is None or ends.high is None or ends.low < ends.high:
        yield from (between(a, b) for a, b in pairwise([ends.low, *cuts, ends.high]))
    yield from (z for z in (*cuts, ends.low, ends.high) if z is not None)


def _in_the_plane(formula: Formula, names: list[str], box: dict[str, Interval]) -> Search:
    """Lines that cross every cell that is more than a point, and then the irrational points."""
    formula = rewritten(formula, _without_division)
    curves = list(dict.fromkeys(f for value in values(formula) for f, _ in factors(value)[1]))
    degrees = {name: sum(len(coefficients(f, name)) - 1 for f in curves) for name in names}
    if prod(degrees.values()) > MAX_CROSSINGS:
        return None, None
    y, x = sorted(names, key=degrees.__getitem__)
    across, up = (box.get(name, Interval()) for name in (x, y))
    found = _on_parallels(formula, curves, x, y, across)
    upright = walls([f for f in curves if y not in variables(f)], y, across)
    if not found[0] and any(isinstance(z, Root) for z in upright):
        found = _on_parallels(formula, curves, y, x, up)
    return found if found[0] else (_at_a_crossing(formula, y, crossings(curves, x, y, across)), None)


def _on_parallels(formula: Formula, curves: list[Exact], x: str, y: str, ends: Interval) -> Search:
    """Fix x in each strip, and at each critical value that is rational."""
    found, critical = False, [each.place for each in crossings(curves, x, y, ends)]
    for z in _samples(ends, critical + walls(curves, y, ends)):
        if not isinstance(z, Root):
            there, point = _on_a_line(rewritten(formula, partial(_written_in, {x: z})), y)
            if point:
                return True, {x: z, **point}
            found |= bool(there)
    return found, None


def _at_a_crossing(formula: Formula, y: str, met: Iterable[Crossing]) -> bool | None:
    found: bool | None = False
    for each in met:
        if isinstance(each.place, Root):
            found = None if (ys := heights(each, y)) is None else found
            if any(satisfied(formula, cache(partial(_sign, {y: h}, each.place))) for h in ys or ()):
                return True
    return found


def _without_division(sign: Sign) -> Formula:
    if not variables(below := denominator(sign.value)):
        return sign
    return all_of(Sign(below, SIGNS["!="]), Sign(numerator(sign.value) * below, sign.signs))


def _written_in(point: Point, sign: Sign) -> Sign:
    return Sign(substitute(sign.value, point), sign.signs)


def _sign(point: Point, z: Root, x: Exact) -> int:
    return sign_at(substitute(x, point), z)


def _diagonal(choices: list[list[Rational]]) -> Iterator[tuple[Rational, ...]]:
    """Combinations of the choices, starting with some in which every variable moves."""
    if len(choices) > 1:
        for stride, start in product((0, 1, 2), range(3)):
            yield tuple(options[(start + stride * i) % len(options)] for i, options in enumerate(choices))
    yield from product(*choices)
