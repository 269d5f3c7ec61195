"""An exam as its author describes it, before any variant is drawn."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from symmdp.errors import located, within
from symmdp.exams.keys import Scheme, fixed
from symmdp.exams.writing.chance import Chance
from symmdp.exams.writing.fresh import Fresh
from symmdp.exams.writing.proofs import Prove
from symmdp.exams.writing.tasks import Task
from symmdp.exams.writing.thresholds import InOneParameter
from symmdp.model import MDP
from symmdp.model.quantities import resolve
from symmdp.syntax import Notation
from symmdp.syntax.term import Quantity, Term

FRESH_MODELS = 10**9  # the seeds from which those of a question are drawn

Values = Mapping[str, str]  # numbers for parameters, as they would be typed


@dataclass(frozen=True)
class PartPlan:
    id: str
    task: Task | Prove
    marks: Fraction
    at: Values
    require: tuple[Term, ...]
    text: str | None  # in place of the task's own wording
    places: int | None
    scheme: Scheme
    lines: int  # of room for the answer
    line: int | None  # in the exam file

    def values(self, drawn: Values) -> Values:
        """Those of its question and its own. The parameter of a threshold stays free."""
        free = self.task.parameter if isinstance(self.task, InOneParameter) else None
        return {name: x for name, x in {**drawn, **self.at}.items() if name != free}

    def model(self, source: MDP, drawn: Values) -> MDP:
        return fixed(source, tuple(self.values(drawn).items()))


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    text: str
    model: MDP | None  # where the models are fresh, one of them
    fresh: Fresh | None
    vary: Mapping[str, tuple[str, ...]]  # a value that is the same in every variant is a list of one
    require: tuple[Term, ...]
    show: str
    parts: tuple[PartPlan, ...]
    line: int | None

    @property
    def marks(self) -> Fraction:
        return sum((part.marks for part in self.parts), Fraction(0))

    @property
    def draws(self) -> int:
        """The number of ways in which it can be drawn."""
        return prod(map(len, self.vary.values())) * (FRESH_MODELS if self.fresh else 1)

    def drawn(self, number: int) -> tuple[MDP | None, Values]:
        """The model and the values of one draw."""
        values = {}
        for name, options in self.vary.items():
            number, i = divmod(number, len(options))
            values[name] = options[i]
        return self.fresh.model(Chance(str(number))) if self.fresh else self.model, values

    def quantities(self, part: PartPlan) -> list[Quantity]:
        """Those that a part speaks of, with their policies and horizons written out."""
        if self.model is None or not isinstance(part.task, Task):
            return []
        with about(f"question {self.id}: part {part.id}", part.line):
            return [resolve(self.model, x) for x in part.task.quantities(self.model)]


@dataclass(frozen=True)
class Plan:
    title: str
    instructions: str
    seed: str
    variants: int
    practice: bool
    notation: Notation
    questions: tuple[Question, ...]
    digest: str  # of all that the file and its models say, except the number of variants


@contextmanager
def about(place: str, line: int | None) -> Iterator[None]:
    """Make an InputError raised inside this block name a question or a part."""
    with located(line), within(place) if place else nullcontext():
        yield
