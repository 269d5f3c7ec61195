"""Following an error through, so that one slip is blamed once.

A false line follows when it is true in some consistent reading of the student's own work: one equation for
each unknown, taken from the earlier lines or from the model. Since the line is false, such a reading must use
a false equation. Equations that contradict each other are never used together, so they excuse nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from symmdp.algebra import Exact, Rational, evaluate, variables
from symmdp.algebra.piecewise import MIRRORED
from symmdp.checking.equations import model_equations, solution, system
from symmdp.checking.rounding import exactly, to_the_decimals
from symmdp.checking.truth import Placeholders, Setting, Values, unknowns
from symmdp.checking.verdicts import Verdict
from symmdp.model.quantities import state_of
from symmdp.syntax.term import RELATIONS, Apply, Quantity, Term, apply, is_a

RECENT = 6  # the latest lines about one unknown that are tried as sources


@dataclass(frozen=True)
class Fact:
    """Something that the student has stated."""

    statement: Apply
    verdict: Verdict
    line: int

    @property
    def is_value(self) -> bool:
        return len(unknowns(self.statement)) == 1


class Work:
    """The student's statements so far, found by what they are about."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.mentioning: dict[Term | None, list[Fact]] = defaultdict(list)
        self.about: dict[Term, list[Fact]] = defaultdict(list)
        self.starting: dict[Term, list[Fact]] = defaultdict(list)
        self.found: dict[Term, Verdict] = {}  # the quantities that have been given a value, and how well
        self.faults: set[Verdict] = set()

    def add(self, statement: Term, verdict: Verdict, line: int) -> None:
        if not is_a(statement, *RELATIONS) or verdict == "undecided":
            return
        fact, (left, right) = Fact(statement, verdict, line), statement.args
        if statement.op == "=" and isinstance(left, Quantity) and not unknowns(right):
            self.found[left] = verdict
        self.starting[left].append(fact)
        for x in unknowns(fact.statement) or [None]:
            self.mentioning[x].append(fact)
        for x in unknowns(left) or unknowns(fact.statement) if fact.statement.op == "=" else ():
            self.about[x].append(fact)
        self.faults |= {fact.verdict} - {"correct"}

    def sources(self, statement: Term, verdicts: set[Verdict]) -> list[Fact]:
        """The false lines that the statement follows from, among those with these verdicts."""
        if self.faults.isdisjoint(verdicts):
            return []
        usable = partial(admitted, verdicts={"correct", *verdicts})
        for fact in usable(self.mentioning[next(iter(unknowns(statement)), None)]):
            if fact.verdict != "correct" and rearranges(exactly(statement), fact.statement, self.setting):
                return [fact]
        for claim, used in self.restatements(statement, usable):
            for values, facts in self.readings(claim, usable, with_truth=bool(used)):
                if self.setting.decide(exactly(claim), values) or to_the_decimals(
                    claim, self.setting, values
                ):
                    return [*used, *facts]
        return []

    def restatements(self, statement: Term, usable: "Usable") -> Iterator[tuple[Term, list[Fact]]]:
        """The statement, and then with its left side replaced by what that was said to equal."""
        yield statement, []
        if not isinstance(statement, Apply) or len(statement.args) != 2:
            return
        left, right = statement.args
        for fact in usable(self.starting[left]):
            if fact.statement.op in ("=", exactly(statement).op):  # type: ignore[attr-defined]
                op = statement.op if fact.statement.op == "=" else "="
                yield apply(op, fact.statement.args[1], right), [fact] * (fact.verdict != "correct")
        for own in model_equations(self.setting.mdp, left):
            if left in unknowns(own.args[1]):
                yield apply(statement.op, own.args[1], right), []

    def readings(
        self, statement: Term, usable: "Usable", with_truth: bool = False
    ) -> Iterator[tuple[Values, list[Fact]]]:
        """Values for the unknowns from the student's work, with the false lines that gave them."""
        if with_truth:
            yield {}, []
        wanted, seen = unknowns(statement), set()
        for lead in wanted[:3]:
            own = {
                fact.statement: fact
                for fact in reversed(usable(self.mentioning[lead]))
                if fact.statement.op == "="
            }
            for base in (*model_equations(self.setting.mdp, lead), *reversed(own)):
                for choose in self.preferences([*wanted, *unknowns(base)], usable):
                    facts = {base: own[base]} if base in own else {}
                    equations = system(wanted, partial(self.pick, {lead: base}, choose, usable, facts))
                    false = [
                        facts[e] for e in equations.values() if e in facts and facts[e].verdict != "correct"
                    ]
                    if false and (key := frozenset(equations.items())) not in seen:
                        seen.add(key)
                        if values := solution(equations, self.setting):
                            yield values, false

    def pick(
        self, fixed: dict[Term, Apply], choose: "Choose", usable: "Usable", facts: dict[Apply, Fact], x: Term
    ) -> Apply | None:
        if x in fixed:
            return fixed[x]
        for fact in choose(usable(self.about[x]))[:1]:
            facts[fact.statement] = fact
            return fact.statement
        is_step = isinstance(x, Quantity) and x.kind == "Q"
        return next(iter(model_equations(self.setting.mdp, x)), None) if is_step else None

    def preferences(self, near: list[Term], usable: "Usable") -> Iterator["Choose"]:
        """Ways of choosing among a student's statements about an unknown, which come latest first."""
        yield lambda facts: facts
        yield lambda facts: [fact for fact in facts if fact.is_value]
        yield lambda facts: [fact for fact in facts if fact.verdict != "correct"]
        yield lambda facts: facts[::-1]
        false = [
            fact for x in dict.fromkeys(near) for fact in usable(self.about[x]) if fact.verdict != "correct"
        ]
        for one in sorted(false, key=lambda fact: -fact.line)[:RECENT]:
            yield lambda facts, one=one: [fact for fact in facts if fact is one]  # type: ignore[misc]

    def own_values(self, wanted: list[Term]) -> Values:
        """The latest number or formula that the student gave for each of these."""
        latest = {x: fact.statement for x in wanted for fact in self.about[x][-RECENT:] if fact.is_value}
        return solution(latest, self.setting) or {}


Usable = Callable[[list[Fact]], list[Fact]]
Choose = Callable[[list[Fact]], list[Fact]]


def admitted(facts: list[Fact], verdicts: set[Verdict]) -> list[Fact]:
    return [fact for fact in reversed(facts[-2 * RECENT :]) if fact.verdict in verdicts][:RECENT]


def has_unknown(x: Exact) -> bool:
    return any(name.startswith("?") for name in variables(x))


def rearranges(statement: Term, earlier: Apply, setting: Setting) -> bool:
    """Whether one is the other, with its terms moved and both sides scaled."""
    if not isinstance(statement, Apply) or statement.op not in MIRRORED:
        return False
    leaves, mdp = Placeholders(), setting.mdp

    def atom(x: Term) -> Exact:
        ended = isinstance(x, Quantity) and x.kind == "V" and state_of(mdp, x) in mdp.terminal
        return mdp.terminal[state_of(mdp, x)] if ended and x != earlier.args[0] else leaves(x)  # type: ignore[arg-type]

    new, old = (evaluate(x.args[0] - x.args[1], atom) for x in (statement, earlier))
    if not new or not variables(old):
        return False
    scale = new / old
    if has_unknown(scale) or not (has_unknown(old) or isinstance(scale, Rational)):
        return False
    if statement.op in ("=", "!="):
        return statement.op == earlier.op
    return statement.op == {1: earlier.op, -1: MIRRORED[earlier.op]}.get(setting.region.sign(scale) or 0)
