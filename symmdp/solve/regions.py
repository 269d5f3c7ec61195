"""The optimal policy throughout the range of the parameters.

Solve at one point, and see how far that policy stays optimal: with one parameter, up to the nearest root of
a deciding function on each side, and with several, wherever their signs allow. Then solve in what is left.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count, product
from math import prod
from typing import NamedTuple

from symmdp.algebra import (
    Exact,
    Point,
    Rational,
    Region,
    Root,
    Span,
    factors,
    sign_at,
    size,
    substitute,
    variables,
)
from symmdp.algebra.conditions import beyond, essential, inequality, simplest, union
from symmdp.algebra.spans import hull, line
from symmdp.errors import LimitError
from symmdp.model.certificate import Optimum
from symmdp.progress import tracked
from symmdp.solve.choices import ZERO, Choices, Decisions, guess
from symmdp.solve.criteria import Discounted, Evaluation, improved
from symmdp.solve.longrun import solved_for
from symmdp.syntax.term import Term, operands, subterms

MAX_SWEPT = 2_000_000_000  # states × pairs of state and action × the square of a closed form's length
MAX_REGIONS = 100  # over several parameters

Criterion = type[Evaluation]


class Solved(NamedTuple):
    where: Region
    best: Evaluation

    @property
    def certificate(self) -> Optimum:
        return Optimum(self.where, self.best.policy, self.best.solution, self.best.rivals)


def solve(choices: Choices, criterion: Criterion) -> list[Solved]:
    """Regions that cover the range, each with a policy that is optimal throughout it."""
    names = sorted({*choices.symbols, *variables(choices.gamma)})
    if not names:
        return [Solved(choices.region, _at_point(choices, criterion, {}))]
    if len(names) == 1 and (whole := line(choices.region, names[0])):
        return _sweep(replace(choices, region=hull(whole[0], whole[-1])), criterion, whole)
    return _explore(choices, criterion, names)


def _sign(point: Point, x: Exact) -> int:
    return sign_at(substitute(x, point), ZERO)


def _at_point(choices: Choices, criterion: Criterion, point: Point, start: Decisions = ()) -> Evaluation:
    """The optimum of the model with numbers written in. Where any tied action will do, it takes the first."""
    numbers = choices.at(point)
    best = improved(criterion(numbers, start or guess(numbers), partial(sign_at, point=ZERO)))
    return best.with_first_ties() if isinstance(best, Discounted) else best


def _sweep(choices: Choices, criterion: Criterion, whole: list[Span]) -> list[Solved]:
    """One parameter: points and open intervals, ascending, on each of which the same actions tie."""
    moves = [] if criterion is Discounted else choices.probabilities  # at γ = 1 it matters which are possible
    waiting: list[Span | Solved] = [
        part for span in whole[::-1] for part in span.cut(span.zeros(*moves))[::-1]
    ]
    found: list[Span | Solved] = []
    policy: Decisions = ()
    while waiting:
        if isinstance(span := waiting.pop(), Solved) or span.is_point:
            found.append(span)
            continue
        policy = _at_point(choices, criterion, {span.name: span.sample}, policy).policy
        waiting += _around(span, criterion(choices, policy, partial(sign_at, point=span.sample)))[::-1]
    return [
        part if isinstance(part, Solved) else _at_end(choices, criterion, part, found[max(k - 1, 0) : k + 2])
        for k, part in enumerate(found)
    ]


def _around(span: Span, best: Evaluation) -> list[Span | Solved]:
    """The span, cut where the policy that is optimal at its sample may stop being so, or new actions tie."""
    x, near, deciding = span.sample, span, list(chain(*best.deciding()))
    if len(best.policy) * len(deciding) * max(map(size, deciding)) ** 2 > MAX_SWEPT:
        raise LimitError(f"the regions of so large a model are past the limit of work; fix {span.name}")
    for gap in deciding:
        if zeros := near.zeros(gap):
            if x in zeros:
                return [*span.cut([x])]
            low = max((z for z in zeros if z < x), default=near.low)
            near = Span(span.name, low, min((z for z in zeros if x < z), default=near.high))
    parts = span.cut(end for end in (near.low, near.high) if end is not None)
    return [Solved(part, best) if part.surrounds(x) else part for part in parts]


def _at_end(choices: Choices, criterion: Criterion, end: Span, nearby: list[Span | Solved]) -> Solved:
    """A single point. Below γ = 1 values are continuous, so a neighbour's policy is optimal there too."""
    beside = [part for part in nearby if isinstance(part, Solved)]
    sides = [
        best for where, best in beside if isinstance(where, Span) and end.sample in (where.low, where.high)
    ]
    if sides and criterion is Discounted:
        return Solved(end, sides[0])
    for policy in [best.policy for best in sides] or [tuple(next(iter(own)) for own in choices.options)]:
        if (best := _improved_at(choices, criterion, end, policy)).policy == policy:
            break
    return Solved(end, best)


def _improved_at(choices: Choices, criterion: Criterion, end: Span, start: Decisions) -> Evaluation:
    """An irrational number cannot be written in, so formulas are compared by their signs there."""
    if criterion is not Discounted:
        if not isinstance(end.sample, Root):
            return _at_point(choices, criterion, {end.name: end.sample}, start)
        if not all(map(end.sign, choices.probabilities)):
            raise LimitError(
                f"a probability that is 0 at an irrational point is past the limit; fix {end.name}"
            )
    return improved(criterion(choices, start, partial(sign_at, point=end.sample)))


def _explore(choices: Choices, criterion: Criterion, names: list[str]) -> list[Solved]:
    """Several parameters: each new region is found at a point that the earlier ones leave out."""
    region, found = choices.region, list[Solved]()
    for _ in tracked(count(), "Finding the regions"):
        if region.implies(covered := union((where for where, _ in found), region)):
            break
        if (point := region.counterexample(covered)) is None or len(found) == MAX_REGIONS:
            if criterion is Discounted and prod(map(len, choices.options)) <= MAX_REGIONS:
                return list(_every_policy(choices))
            raise LimitError(f"the regions in {', '.join(names)} are past the limit of work; fix one of them")
        point = dict.fromkeys(names, Rational(1)) | point
        face, conditions = (choices, []) if criterion is Discounted else _face(choices, point)
        policy = _at_point(choices, criterion, point).policy
        best = criterion(face, policy, partial(_sign, point))
        found.append(Solved(_shortened(_extent(best, region.where(*conditions)), region), best))
    for part in list(found):
        others = [where for where, _ in found if where is not part.where]
        if others and part.where.implies(union(others, region)):
            found.remove(part)
    return found


def _extent(best: Evaluation, region: Region) -> Region:
    """The part of the region in which the functions that decide keep the policy optimal."""
    strict, weak = best.deciding()
    signs = {x: "=><"[best.sign(x)] for x in strict if variables(x)}
    needs = {x: ">=" for x in weak if x} | signs
    reduced = ((essential(x, region), op) for x, op in needs.items())
    return region.where(*(inequality(x, op) for x, op in reduced if variables(x) or (op == ">=" and x == -1)))


def _shortened(part: Region, region: Region) -> Region:
    """Most conditions follow from a few short ones, and it is far quicker to ask that of a few."""
    few = region
    for condition in sorted(beyond(part, region), key=lambda condition: len(list(subterms(condition)))):
        few = few if few.implies(condition) else few.where(condition)
    return region.where(*operands(simplest([few], region), "and"))


def _every_policy(choices: Choices) -> Iterator[Solved]:
    """Some policy is always optimal, so the regions of them all cover the range, though most are empty."""
    for policy in product(*choices.options):
        best = Discounted(choices, policy, partial(sign_at, point=ZERO))
        yield Solved(_extent(best, choices.region), best)


def _face(choices: Choices, point: Point) -> tuple[Choices, list[Term]]:
    """The choices where the same moves are possible as at the point, and the conditions for that."""
    conditions: list[Term] = []
    while True:
        region = choices.region.where(*conditions)
        doubtful = (f for p in choices.probabilities if not region.holds(p, ">") for f, _ in factors(p)[1])
        signs = {f: _sign(point, f) for f in doubtful if not region.sign(f)}
        if (zero := next((f for f, sign in signs.items() if not sign), None)) is None:
            return choices, conditions + [inequality(f, "=><"[sign]) for f, sign in signs.items()]
        conditions.append(inequality(zero, "="))
        choices = choices.at(dict([solved_for(zero, region.where(conditions[-1]))]))
