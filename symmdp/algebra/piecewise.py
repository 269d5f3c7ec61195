"""Functions by cases: written as one formula, and compared with one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from symmdp.algebra.conditions import beyond, shortest, simplest, union
from symmdp.algebra.extended import NOT_FINITE, Extended, difference, equal_on, read_value, written
from symmdp.algebra.rational import Exact
from symmdp.algebra.region import Region
from symmdp.algebra.spans import Span
from symmdp.algebra.stretches import along, follows_spans
from symmdp.algebra.textbook import to_term
from symmdp.syntax.term import TRUE, Term, apply, branches, cases, is_a, operands

Cover: TypeAlias = Sequence[tuple[Region, Extended]]


class Piece(NamedTuple):
    """A value, and where it holds. The pieces of one function cover the range, and agree where they meet."""

    value: Extended
    conditions: tuple[Term, ...] = ()


def subtract(left: Iterable[Piece], right: list[Piece]) -> list[Piece]:
    return [Piece(difference(a, b), (*here, *there)) for a, here in left for b, there in right]


def by_cases(pieces: Iterable[Piece], region: Region) -> Exact | Term:
    """The pieces as one formula."""
    return formula([(region.where(*conditions), value) for value, conditions in pieces], region)


def formula(cover: Cover, region: Region) -> Exact | Term:
    """The function as one formula, with as few cases as can be found. A single finite value stays exact."""
    if all(value == cover[0][1] for _, value in cover):
        return cover[0][1]
    if isinstance(cover[0][0], Span):
        return along(cover)  # type: ignore[arg-type]
    homes = _fewest_values([(where, value) for where, value in cover if not where.is_empty()])
    if len(homes) == 1:
        return next(iter(homes))
    found = [
        (written(value), simplest([part, *rest], region) if rest else shortest(beyond(part, region), region))
        for value, (part, *rest) in homes.items()
    ]
    *first, (value, last) = sorted(found, key=lambda branch: len(operands(branch[1], "or")))
    return cases([*first, (value, TRUE if operands(last, "or")[1:] else last)])


def _fewest_values(cover: Cover) -> dict[Extended, list[Region]]:
    """Enough of the values to serve every region, each with all the regions on which it is right."""
    homes = {value: _having(value, cover) for value in dict.fromkeys(value for _, value in cover)}
    left = {where for where, _ in cover}
    for value in sorted(homes, key=lambda value: -len(homes[value])):
        if left.isdisjoint(homes[value]):
            del homes[value]
        else:
            left.difference_update(homes[value])
    return homes


def _having(value: Extended, cover: Cover) -> list[Region]:
    """The regions on which the function is this value: first those where it is the same formula."""
    same = [where for where, own in cover if own == value]
    return same + [where for where, own in cover if own != value and equal_on(where, own, value)]


def is_formula(claimed: Exact | Term, cover: Cover, region: Region) -> bool | None:
    """Whether a formula, perhaps by cases, is this function throughout the region."""
    if all(value == claimed for _, value in cover):
        return True
    if all(isinstance(where, Span) for where, _ in cover):
        return follows_spans(written(claimed), cover)  # type: ignore[arg-type]
    stated = [(read_value(value), condition) for value, condition in branches(written(claimed))]
    if _follows_regions(stated, cover, region):
        return True
    return agrees(claimed, [Piece(value, tuple(beyond(where, region))) for where, value in cover], region)


def _follows_regions(stated: list[tuple[Extended, Term]], cover: Cover, region: Region) -> bool:
    """A quick sufficient test: each case is right wherever its condition holds, and none is left out."""
    *first, (default, last) = stated
    explicit = first if last == TRUE else stated
    for value, condition in explicit:
        right = union(_having(value, cover), region)
        if not all(region.where(part).implies(right) for part in operands(condition, "or")):
            return False
    otherwise = _having(default, cover) if last == TRUE else []
    return all(
        where in otherwise
        or where.is_empty()
        or any(where.implies(c) for _, c in sorted(explicit, key=lambda case: case[0] != value))
        for where, value in cover
    )


def agrees(claimed: Exact | Term, pieces: list[Piece], region: Region) -> bool | None:
    """Whether a formula, perhaps by cases, is this function throughout the region."""
    if len(pieces) == 1 and claimed == pieces[0].value:
        return True
    outcomes: list[bool | None] = []
    passed: list[Term] = []
    for value, condition in branches(written(claimed)):
        for expected, conditions in pieces:
            part = region.where(*passed, *operands(condition, "and"), *conditions)
            if value == written(expected):
                continue
            finite = not (value in NOT_FINITE or is_a(value, "set") or isinstance(expected, Term))
            outcomes.append(part.implies(apply("=", value, to_term(expected))) if finite else part.is_empty())
        passed.append(apply("not", condition))
    outcomes.append(region.where(*passed).is_empty())
    return False if False in outcomes else all(outcomes) or None
