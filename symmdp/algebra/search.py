"""Finding a point that satisfies a formula, or showing that there is none."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise, product

from symmdp.algebra.formula import (
    Formula,
    Sign,
    all_of,
    conjuncts,
    satisfied,
    satisfied_at,
    values,
)
from symmdp.algebra.rational import (
    Rational,
    denominator,
    variables,
)
from symmdp.algebra.roots import Real, Root, between, real_roots, sign_at
from symmdp.algebra.signs import Interval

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
    if len(names) > 1:
        from symmdp.algebra.smt import satisfiable

        return satisfiable(formula)
    # No sign changes between neighbouring zeros and poles, so one point of each piece decides.
    ends, functions = box.get(names[0], Interval()), set(values(formula))
    poles = [denominator(x) for x in functions]
    cuts: list[Real] = sorted({z for x in (*functions, *poles) for z in real_roots(x, ends.low, ends.high)})
    empty = ends.low is not None and ends.high is not None and ends.low >= ends.high
    inner = [] if empty else [between(a, b) for a, b in pairwise([ends.low, *cuts, ends.high])]
    for z in (*inner, *cuts):
        if all(sign_at(pole, z) for pole in poles) and satisfied(formula, partial(sign_at, point=z)):
            return True, None if isinstance(z, Root) else {names[0]: z}
    return False, None


def _diagonal(choices: list[list[Rational]]) -> Iterator[tuple[Rational, ...]]:
    """Combinations of the choices, starting with some in which every variable moves."""
    if len(choices) > 1:
        for stride, start in product((0, 1, 2), range(3)):
            yield tuple(options[(start + stride * i) % len(options)] for i, options in enumerate(choices))
    yield from product(*choices)
