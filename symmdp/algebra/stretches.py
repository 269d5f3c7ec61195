"""Functions of one parameter that have a formula on each of some ascending spans. Roots decide everything."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from symmdp.algebra.extended import Extended, equal_on, read_value, written
from symmdp.algebra.rational import Exact
from symmdp.algebra.region import Region
from symmdp.algebra.roots import Real
from symmdp.algebra.spans import Span, hull, spans, touch
from symmdp.syntax.term import Apply, Term, branches, cases, joined

Stretch: TypeAlias = tuple[Span, Extended]  # a Term is a value that is not a number, such as ∞ or a set
MISSING = Apply("dots")  # the value of a formula where none of its cases holds


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The same function on fewer spans. A point joins a neighbour whose formula holds there too."""
    found: list[Stretch] = []
    for span, value in stretches:
        if found and touch(found[-1][0], span):
            before, earlier = found[-1]
            if equal_on(span, earlier, value):
                span, value = hull(found.pop()[0], span), earlier
            elif equal_on(before, earlier, value):
                span = hull(found.pop()[0], span)
        found.append((span, value))
    return found


def along(stretches: Iterable[Stretch]) -> Exact | Term:
    """One formula by cases, from values on ascending spans. A single finite value stays exact."""
    found = merged(stretches)
    if all(value == found[0][1] for _, value in found):
        return found[0][1]
    whole = [span for span, _ in found]
    return cases((written(value), joined("and", span.bounds(whole))) for span, value in found)


def switches(*functions: Sequence[tuple[Region, object]]) -> list[Real]:
    """The points of the range, ascending, on whose two sides some function that is given on spans differs."""
    found: set[Real] = set()
    for function in functions:
        parts = [(span, value) for span, value in function if isinstance(span, Span)]
        for (a, x), (b, y) in pairwise(part for part in parts if not part[0].is_point):
            if x != y and a.high == b.low and any(span.includes(a.high) for span, _ in parts):
                found.add(a.high)
    return sorted(found)


@lru_cache(maxsize=1024)
def _solved(condition: Term, name: str) -> list[Span]:
    return spans(Region([condition]), name)


def stretches(x: Term, whole: Sequence[Span]) -> list[Stretch]:
    """A formula by cases in one parameter, as its values on points and open intervals, ascending."""
    taken = [(read_value(value), _solved(condition, whole[0].name)) for value, condition in branches(x)]
    ends = [end for _, own in taken for span in own for end in (span.low, span.high) if end is not None]
    return [
        (part, next((v for v, own in taken if any(span.includes(part.sample) for span in own)), MISSING))
        for span in whole
        for part in span.cut(ends)
    ]


def follows_spans(claimed: Term, cover: Sequence[Stretch]) -> bool:
    """Whether a formula by cases is this function."""
    expected = iter(cover)
    where, value = next(expected)
    for part, found in stretches(claimed, [span for span, _ in cover]):
        if not where.includes(part.sample):
            where, value = next(expected)
        if not equal_on(part, found, value):
            return False
    return True
