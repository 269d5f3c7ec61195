"""The optimal policy over several parameters.

Solve at one point. That policy stays optimal wherever the signs of its deciding functions allow. Then solve
at a point that is left out, until there is none.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, product
from math import prod

from symmdp.algebra import Exact, Point, Rational, Region, factors, sign_at, substitute, variables
from symmdp.algebra.conditions import beyond, essential, inequality, needed, simplest, union
from symmdp.errors import LimitError
from symmdp.progress import tracked
from symmdp.solve.longrun import solved_for
from symmdp.solve.optimality.choices import ZERO, Choices
from symmdp.solve.optimality.criteria import Discounted, Evaluation
from symmdp.solve.optimality.regions import Criterion, Solved, at_point
from symmdp.syntax.term import Term, operands, subterms

MAX_REGIONS = 100


def over_several(choices: Choices, criterion: Criterion, names: list[str]) -> list[Solved]:
    """Regions that cover the range, and may overlap."""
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
        policy = at_point(choices, criterion, point).policy
        best = criterion(face, policy, partial(_sign, point))
        found.append(Solved(_shortened(_extent(best, region.where(*conditions)), region), best))
    kept = needed([where for where, _ in found], region)
    return [part for part in found if part.where in kept]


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


def _sign(point: Point, x: Exact) -> int:
    return sign_at(substitute(x, point), ZERO)
