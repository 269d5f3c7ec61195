"""A page of working on linear equations, which remembers what it last said of each quantity."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symmdp.algebra import Region
from symmdp.errors import LimitError
from symmdp.explain.linear import Linear, unknowns
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.proof.derivation import Step
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, Words, equation, joined, operands, substitute

MAX_WORKING = 30_000  # characters of mathematics in one derivation
ON_REQUEST = 8_000  # characters of a working that no teacher would choose, but that is asked for
LONGEST_LINE = 130  # characters; a longer line with values written in is folded away
MOST_NAMED = 4  # in a heading or a reason


@dataclass
class Working:
    model: MDP
    claims: Mapping[Quantity, Term]  # the form in which each of these is to end
    conditions: tuple[Term, ...] = ()  # of the case that is being worked
    room: int = MAX_WORKING
    steps: list[Step] = field(default_factory=list)
    latest: dict[Quantity, Term] = field(default_factory=dict)
    heading: Words = ()  # for the next step, if there is one

    @property
    def region(self) -> Region:
        return self.model.domain.where(*self.conditions) if self.conditions else self.model.domain

    def draft(self, room: int) -> Working:
        """A fresh page with the same facts, on which to try something that may prove too long."""
        return replace(self, room=min(room, self.room), steps=[], latest=dict(self.latest))

    def keep(self, draft: Working) -> None:
        for step in draft.steps:
            self.add(step)
        self.latest = draft.latest

    def add(self, step: Step) -> None:
        self.room -= length(step.statement)
        if self.room < 0:
            raise too_long()
        self.steps.append(replace(step, heading=step.heading or self.heading))
        self.heading = ()

    def state(self, step: Step) -> None:
        """Add a step that reads quantity = …, or is a conjunction of such equations."""
        self.add(step)
        for quantity, right in (part.children for part in operands(step.statement, "and")):
            assert isinstance(quantity, Quantity)
            self.latest[quantity] = right

    def fact(self, x: Quantity) -> Term:
        return equation(x, self.latest[x])

    def facts(self, xs: Iterable[Quantity]) -> tuple[Term, ...]:
        return tuple(map(self.fact, xs))

    def form(self, x: Quantity) -> Linear:
        return Linear.of(self.latest[x])

    def is_known(self, x: Quantity) -> bool:
        return x in self.latest and not unknowns(self.latest[x])

    def written_in(self, right: Term, others: Iterable[Quantity]) -> Term:
        return substitute(right, {y: self.latest[y] for y in others})

    def rewrite(self, x: Quantity, right: Term, reason: Words = (), using: Iterable[Quantity] = ()) -> None:
        """Say that x = right, by the latest facts about x and others, unless that has just been said."""
        if right == self.latest[x]:
            return
        if self.steps and self.steps[-1].statement == self.fact(x) and _alike(right, self.latest[x]):
            self.steps[-1], self.latest[x] = replace(self.steps[-1], statement=equation(x, right)), right
        else:
            self.state(Step(equation(x, right), "algebra", self.facts((x, *using)), reason))

    def put_in(self, x: Quantity, others: Sequence[Quantity], longest: int = LONGEST_LINE) -> None:
        """Write the latest right sides of the others into that of x, and simplify."""
        written = self.written_in(self.latest[x], others)
        simplified = Linear.of(written).term(self.model.decimals)
        if not others:
            self.rewrite(x, simplified, ("expand",) if unknowns(simplified) else ())
        elif length(written) <= longest or _alike(written, simplified):
            self.rewrite(x, written, substituting(others), others)
            self.put_in(x, ())
        else:
            folded = Step(equation(x, written), "algebra", self.facts((x, *others)))
            step = Step(equation(x, simplified), "algebra", (folded.statement,), substituting(others))
            self.state(replace(step, substeps=(folded,)))

    def conclude(self, x: Quantity) -> None:
        """Bring a known value to the form that is claimed. Later steps go on with the model's decimals."""
        if x in self.claims:
            worked = self.latest[x]
            self.rewrite(x, self.claims[x])
            if not _alike(worked, self.claims[x]):
                self.latest[x] = worked


def _alike(a: Term, b: Term) -> bool:
    return to_text(a) == to_text(b)


def length(*terms: Term) -> int:
    return sum(len(to_text(x)) for x in terms)


def too_long() -> LimitError:
    return LimitError("it would run to many pages; fix a parameter, or ask for fewer answers")


def all_equal(claims: Mapping[Quantity, Term]) -> Term:
    """The statement that each quantity has its value."""
    return joined("and", (equation(x, value) for x, value in claims.items()))


def by_state(mdp: MDP, claims: Mapping[Quantity, Term]) -> dict[Quantity, Term]:
    """The claims, with π* spelt out as π*(s) in each state that has a choice to make, if any has."""
    found: dict[Quantity, Term] = {}
    for x, value in claims.items():
        if x.kind != "pi" or x.args:
            found[x] = value
            continue
        sets = dict(zip(mdp.states, value.children, strict=False))  # the terminal states come last
        found |= {replace(x, args=names(mdp, s)): sets[s] for s in sets if mdp.is_chain or mdp.actions(s)[1:]}
    return found


def listed(things: Sequence[Term], most: int = MOST_NAMED) -> Words:
    """a, b and c; or a, b, c, d and 5 more."""
    if len(things) > most + 1:
        first = [word for thing in things[:most] for word in (thing, ", ")]
        return (*first[:-1], f" and {len(things) - most} more")
    words = [word for thing in things[:-1] for word in (thing, ", ")]
    return (*words[:-1], " and ", things[-1]) if words else tuple(things)


def substituting(others: Sequence[Quantity]) -> Words:
    return ("substitute ", *listed(others)) if len(others) < MOST_NAMED else ("substitute",)
