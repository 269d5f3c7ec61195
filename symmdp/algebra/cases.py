"""A computation that branches on signs, carried out once for each way in which they can fall."""

from collections.abc import Callable
from typing import TypeVar

from symmdp.algebra.conditions import relation
from symmdp.algebra.formula import SIGNS
from symmdp.algebra.rational import Exact, variables
from symmdp.algebra.region import Region
from symmdp.algebra.roots import sign_at
from symmdp.errors import LimitError
from symmdp.syntax.term import Term

MAX_CASES = 250
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

T = TypeVar("T")
Decide = Callable[[Exact, str], bool]  # whether `x op 0`, in the case at hand
Decisions = dict[tuple[Exact, str], bool]


def case_by_case(region: Region, compute: Callable[[Decide], T]) -> list[tuple[T, tuple[Term, ...]]]:
    """Each result, with the conditions under which it holds. In the first, every open question was a yes."""
    found: list[tuple[T, tuple[Term, ...]]] = []
    waiting: list[Decisions] = [{}]
    while waiting:
        case = _Case(region, waiting.pop())
        found.append((compute(case.decide), case.conditions()))
        waiting += case.passed_over
        if len(found) + len(waiting) > MAX_CASES:
            names = variables(*(x for x, _ in case.assumed))
            raise LimitError(f"the answer is past the limit of {MAX_CASES} cases; fix {' or '.join(names)}")
    return found


class _Case:
    def __init__(self, region: Region, assumed: Decisions) -> None:
        self.assumed = assumed
        self.part = region.where(*self.conditions()) if assumed else region
        self.passed_over: list[Decisions] = []

    def conditions(self) -> tuple[Term, ...]:
        return tuple(relation(x, op if yes else OPPOSITE[op]) for (x, op), yes in self.assumed.items())

    def decide(self, x: Exact, op: str) -> bool:
        if not variables(x):
            return sign_at(x, x) in SIGNS[op]
        if (x, op) not in self.assumed:
            if self.part.holds(x, op):
                return True
            if self.part.holds(x, OPPOSITE[op]):
                return False
            self.passed_over.append(self.assumed | {(x, op): False})
            self.assumed[x, op] = True
            self.part = self.part.where(relation(x, op))
        return self.assumed[x, op]
