"""The optimal policy along one parameter.

Solve at one point. That policy stays optimal up to the nearest root of a deciding function on each side.
Then solve in what is left.
"""

from functools import partial
from itertools import chain

from symmdp.algebra import Root, Span, sign_at, size
from symmdp.errors import LimitError
from symmdp.solve.optimality.choices import Choices, Decisions
from symmdp.solve.optimality.criteria import Discounted, Evaluation, improved
from symmdp.solve.optimality.regions import Criterion, Solved, at_point

MAX_SWEPT = 2_000_000_000  # states × pairs of state and action × the square of a closed form's length


def along_a_line(choices: Choices, criterion: Criterion, whole: list[Span]) -> list[Solved]:
    """Points and open intervals, ascending, on each of which the same actions tie."""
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
        policy = at_point(choices, criterion, {span.name: span.sample}, policy).policy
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
            return at_point(choices, criterion, {end.name: end.sample}, start)
        if not all(map(end.sign, choices.probabilities)):
            raise LimitError(
                f"a probability that is 0 at an irrational point is past the limit; fix {end.name}"
            )
    return improved(criterion(choices, start, partial(sign_at, point=end.sample)))
