"""A page of working on linear equations, which remembers what it last said of each quantity."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symmdp.errors import LimitError
from symmdp.explain.linear import Linear, unknowns
from symmdp.model import MDP
from symmdp.proof.derivation import Step
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, Words, equation, substitute

MAX_WORKING = 30_000  # characters of mathematics in one derivation
LONGEST_LINE = 110  # characters; a longer line with values written in is folded away


@dataclass
class Working:
    model: MDP
    claims: Mapping[Quantity, Term]  # the form in which each of these is to end
    room: int = MAX_WORKING
    steps: list[Step] = field(default_factory=list)
    latest: dict[Quantity, Term] = field(default_factory=dict)
    heading: Words = ()  # for the next step, if there is one

    def add(self, step: Step) -> None:
        self.room -= len(to_text(step.statement))
        if self.room < 0:
            raise LimitError("it would run to many pages; fix a parameter, or ask for fewer states")
        self.steps.append(replace(step, heading=self.heading or step.heading))
        self.heading = ()

    def state(self, step: Step) -> None:
        """Add a step that reads quantity = …."""
        quantity, right = step.statement.children
        assert isinstance(quantity, Quantity)
        self.add(step)
        self.latest[quantity] = right

    def fact(self, x: Quantity) -> Term:
        return equation(x, self.latest[x])

    def form(self, x: Quantity) -> Linear:
        return Linear.of(self.latest[x])

    def is_known(self, x: Quantity) -> bool:
        return x in self.latest and not unknowns(self.latest[x])

    def rewrite(self, x: Quantity, right: Term, reason: Words = (), using: Iterable[Quantity] = ()) -> None:
        """Say that x = right, by the latest facts about x and others, unless that has just been said."""
        if right == self.latest[x]:
            return
        last = self.steps[-1]
        if last.statement == self.fact(x) and to_text(right) == to_text(self.latest[x]):
            self.steps[-1], self.latest[x] = replace(last, statement=equation(x, right)), right
        else:
            self.state(Step(equation(x, right), "algebra", tuple(map(self.fact, (x, *using))), reason))

    def put_in(self, x: Quantity, others: Sequence[Quantity], longest: int = LONGEST_LINE) -> None:
        """Write the latest right sides of the others into that of x, and simplify."""
        written = substitute(self.latest[x], {y: self.latest[y] for y in others})
        simplified = Linear.of(written).term(self.model.decimals)
        if not others:
            self.rewrite(x, simplified, ("expand",) if unknowns(simplified) else ())
        elif len(to_text(written)) <= longest:
            self.rewrite(x, written, substituting(others), others)
            self.put_in(x, ())
        else:
            shown = Step(equation(x, written), "algebra", tuple(map(self.fact, (x, *others))))
            reason = substituting(others)
            self.state(
                Step(equation(x, simplified), "algebra", (shown.statement,), reason, substeps=(shown,))
            )

    def conclude(self, x: Quantity) -> None:
        """Bring a known value to the form that is claimed. Later steps go on with the model's decimals."""
        if x in self.claims:
            worked = self.latest[x]
            self.rewrite(x, self.claims[x])
            if to_text(worked) != to_text(self.claims[x]):
                self.latest[x] = worked


def listed(things: Sequence[Term]) -> Words:
    """a, b and c."""
    words = [word for thing in things[:-1] for word in (thing, ", ")]
    return (*words[:-1], " and ", things[-1]) if words else tuple(things)


def substituting(others: Sequence[Quantity]) -> Words:
    return ("substitute ", *listed(others)) if len(others) <= 3 else ("substitute",)
