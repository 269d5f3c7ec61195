"""A part of the range with a policy that is optimal throughout it, and the optimum at one point."""

from functools import partial
from typing import NamedTuple

from symmdp.algebra import Point, Region, sign_at
from symmdp.model.certificate import Optimum
from symmdp.solve.optimality.choices import ZERO, Choices, Decisions, guess
from symmdp.solve.optimality.criteria import Discounted, Evaluation, improved

Criterion = type[Evaluation]


class Solved(NamedTuple):
    where: Region
    best: Evaluation

    @property
    def certificate(self) -> Optimum:
        return Optimum(self.where, self.best.policy, self.best.solution, self.best.rivals)


def at_point(choices: Choices, criterion: Criterion, point: Point, start: Decisions = ()) -> Evaluation:
    """The optimum of the model with numbers written in. Where any tied action will do, it takes the first."""
    numbers = choices.at(point)
    best = improved(criterion(numbers, start or guess(numbers), partial(sign_at, point=ZERO)))
    return best.with_first_ties() if isinstance(best, Discounted) else best
