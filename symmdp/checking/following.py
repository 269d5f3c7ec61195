"""Following an error through, so that one slip is blamed once.

A false line follows when it is true in some consistent reading of the student's own work: one equation for
each unknown, taken from the earlier lines or from the model. Since the line is false, such a reading must use
a false equation. Equations that contradict each other are never used together, so they excuse nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from symmdp.algebra import Exact, Rational, denominator, evaluate, to_term, variables
from symmdp.algebra.conditions import MIRRORED
from symmdp.checking.equations import SHARES, model_equations, solution, system
from symmdp.checking.rounding import exactly, holds_with, tolerance
from symmdp.checking.truth import Placeholders, Setting, Values, unknowns
from symmdp.checking.verdicts import Verdict
from symmdp.model.quantities import state_of
from symmdp.syntax.term import RELATIONS, ZERO, Apply, Quantity, Term, apply, is_a, substitute

LEADS = 3  # the unknowns of a line for which its source is looked for
RECENT = 6  # the latest lines about one unknown that are tried as sources


@dataclass(frozen=True)
class Fact:
    """Something that the student has stated."""

    statement: Apply
    verdict: Verdict
    line: int

    @property
    def is_false(self) -> bool:
        return self.verdict != "correct"

    @cached_property
    def is_value(self) -> bool:
        return len(unknowns(self.statement)) == 1


Preference = Callable[[list[Fact]], list[Fact]]


class Work:
    """The student's statements so far, found by what they are about."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.mentioning: dict[Term, list[Fact]] = defaultdict(list)  # under ZERO where there is no unknown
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
        for x in unknowns(statement) or [ZERO]:
            self.mentioning[x].append(fact)
        for x in unknowns(left) or unknowns(fact.statement) if fact.statement.op == "=" else ():
            self.about[x].append(fact)
        self.faults |= {fact.verdict} - {"correct"}

    def sources(self, statement: Term, verdicts: set[Verdict]) -> list[Fact]:
        """The false lines that the statement follows from, among those with these verdicts."""
        return [] if self.faults.isdisjoint(verdicts) else Search(self, statement, verdicts).sources()

    def own_values(self, wanted: list[Term]) -> Values:
        """The latest number or formula that the student gave for each of these."""
        latest = {x: fact.statement for x in wanted for fact in self.about[x][-RECENT:] if fact.is_value}
        return solution(latest, self.setting) or {}


class Search:
    """Looks for a reading of the work in which one statement is true."""

    def __init__(self, work: Work, statement: Term, verdicts: set[Verdict]) -> None:
        self.work, self.setting, self.statement = work, work.setting, statement
        self.verdicts = {"correct", *verdicts}
        self.facts: dict[Apply, Fact] = {}  # those that have been picked, by their statements

    def usable(self, facts: list[Fact]) -> list[Fact]:
        """The latest first."""
        recent = (fact for fact in reversed(facts[-2 * RECENT :]) if fact.verdict in self.verdicts)
        return [fact for fact in recent if not self.drops_the_sign(fact)][:RECENT]

    def drops_the_sign(self, fact: Fact) -> bool:
        """Having written ≈ 7 is no ground for writing = 7."""
        repeats = fact.verdict == "rounded" and fact.statement == self.statement
        return repeats and not tolerance(fact.statement.args[1], approximately=False)

    def sources(self) -> list[Fact]:
        lead = next(iter(unknowns(self.statement)), ZERO)
        for fact in self.usable(self.work.mentioning[lead]):
            if fact.is_false and rearranges(exactly(self.statement), fact.statement, self.setting):
                return [fact]
        for claim, used in self.restatements():
            if used and holds_with(claim, self.setting, {}):
                return used
            for equations, forwards in self.readings(unknowns(claim)):
                false = [
                    self.facts[x] for x in equations.values() if x in self.facts and self.facts[x].is_false
                ]
                if false and holds_with(claim, self.setting, solution(equations, self.setting), forwards):
                    return [*used, *false]
        return [x for x in self.usable(self.work.mentioning[lead]) if x.is_false and self.is_root_of(x)][:1]

    def is_root_of(self, fact: Fact) -> bool:
        """Whether the statement gives a solution, perhaps rounded, of an equation that need not be linear."""
        if not is_a(self.statement, "=", "~") or fact.statement.op != "=":
            return False
        x, value = self.statement.args
        if unknowns(fact.statement) != [x] or unknowns(value):
            return False
        room = tolerance(value, self.statement.op == "~") or 0
        gap = fact.statement.args[0] - fact.statement.args[1]
        below, above = (substitute(gap, {x: value + step}) for step in (-room, room))
        return holds_with(apply("<=", below * above, 0), self.setting, {})

    def restatements(self) -> Iterator[tuple[Term, list[Fact]]]:
        """The statement, and then with its left side replaced by what that was said to equal."""
        yield (x := self.statement), []
        if not is_a(x, *RELATIONS, "~"):
            return
        left, right = x.args
        for fact in self.usable(self.work.starting[left]):
            if fact.statement.op in ("=", x.op):
                op = x.op if fact.statement.op == "=" else "="
                yield apply(op, fact.statement.args[1], right), [fact] * fact.is_false
        for own in model_equations(self.setting.mdp, left):
            if left in unknowns(own.args[1]):
                yield apply(x.op, own.args[1], right), []

    def readings(self, wanted: list[Term]) -> Iterator[tuple[dict[Term, Apply], bool]]:
        """An equation for one of the unknowns, with the student's own for the others.

        The flag is False where that equation is solved backwards, for an unknown on its right. So many values
        can be had that way that agreeing to a few decimals would show nothing.
        """
        seen = set()
        for lead in wanted[:LEADS]:
            own = [fact for fact in self.usable(self.work.mentioning[lead]) if fact.statement.op == "="]
            self.facts |= {fact.statement: fact for fact in reversed(own)}
            for base in (*model_equations(self.setting.mdp, lead), *(fact.statement for fact in own)):
                for prefer, stepping in product(self.preferences([*wanted, *unknowns(base)]), (True, False)):
                    equations = system(wanted, partial(self.pick, {lead: base}, prefer, stepping))
                    if (key := frozenset(equations.items())) not in seen:
                        seen.add(key)
                        yield equations, lead in (unknowns(base.args[0]) or [lead])

    def pick(self, fixed: dict[Term, Apply], prefer: Preference, stepping: bool, x: Term) -> Apply | None:
        """With `stepping`, an action value or a share that is not given comes from the student's others."""
        if x in fixed:
            return fixed[x]
        if facts := prefer(self.usable(self.work.about[x])):
            self.facts[facts[0].statement] = facts[0]
            return facts[0].statement
        if not (stepping and isinstance(x, Quantity) and x.kind in ("Q", *SHARES)):
            return None
        own = model_equations(self.setting.mdp, x)
        if x.kind in SHARES:
            rest = [y for y in own[1:] if all(self.work.about.get(z) for z in unknowns(y.args[1]))]
            own = rest or (own if x.kind == "b" else [])
        return next(iter(own), None)

    def preferences(self, near: list[Term]) -> Iterator[Preference]:
        """Ways of choosing among a student's statements about an unknown, which come latest first."""
        yield lambda facts: facts
        yield lambda facts: [fact for fact in facts if fact.is_value]
        yield lambda facts: [fact for fact in facts if fact.is_false]
        yield lambda facts: facts[::-1]
        false = [
            fact for x in dict.fromkeys(near) for fact in self.usable(self.work.about[x]) if fact.is_false
        ]
        for one in sorted(false, key=lambda fact: -fact.line)[:RECENT]:
            yield partial(only, one)


def only(one: Fact, facts: list[Fact]) -> list[Fact]:
    """One slip among true values. A true value that the student wrote otherwise is not the student's own."""
    values = [fact for fact in facts if fact.is_value]
    return [fact for fact in facts if fact is one] or (values if all(x.is_false for x in values) else [])


def has_unknown(x: Exact) -> bool:
    return any(name.startswith("?") for name in variables(x))


def rearranges(statement: Term, earlier: Apply, setting: Setting) -> bool:
    """Whether one is the other, with its terms moved and both sides scaled."""
    if not isinstance(statement, Apply) or statement.op not in MIRRORED:
        return False
    leaves, mdp = Placeholders(), setting.mdp

    def ends_written_in(x: Term) -> Term:
        if not isinstance(x, Quantity):
            return x.map(ends_written_in)
        is_end = x.kind == "V" and x != earlier.args[0] and state_of(mdp, x) in mdp.terminal
        return to_term(mdp.terminal[state_of(mdp, x)]) if is_end else x

    new, old = (evaluate(ends_written_in(x.args[0] - x.args[1]), leaves) for x in (statement, earlier))
    if statement.op == "=":  # which may have had its fractions cleared
        new, old = (x * denominator(x) if has_unknown(denominator(x)) else x for x in (new, old))
    if not new or not variables(old):
        return False
    scale = new / old
    if has_unknown(scale) or not (has_unknown(old) or isinstance(scale, Rational)):
        return False
    if statement.op in ("=", "!="):
        return statement.op == earlier.op
    return statement.op == {1: earlier.op, -1: MIRRORED[earlier.op]}.get(setting.region.sign(scale) or 0)
