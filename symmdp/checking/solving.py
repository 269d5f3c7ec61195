"""Checking the solving of an inequality: each line must have the same solutions as the one to be solved."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby

from symmdp.algebra import to_term
from symmdp.algebra.conditions import MIRRORED
from symmdp.checking.chains import has_quantity, is_simple
from symmdp.checking.claims import Claim, Line
from symmdp.checking.judge import Judge, statements, vocabulary_of
from symmdp.checking.mistakes import MISTAKES
from symmdp.checking.repairs import turned, variants
from symmdp.checking.rounding import exactly, tolerance
from symmdp.checking.verdicts import Judgement, Undecided, gravest
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.syntax import parse
from symmdp.syntax.brackets import outside_brackets
from symmdp.syntax.grammar import is_statement
from symmdp.syntax.term import (
    Name,
    Quantity,
    Sym,
    Term,
    Words,
    apply,
    equation,
    free_symbols,
    is_a,
    joined,
    operands,
    substitute,
    subterms,
)

RECENT = 6  # the latest wrong lines that a line may follow from
RIVAL = "It has other solutions, but may be about another action, or about a tie."
OTHER_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


class SolvingJudge:
    def __init__(self, mdp: MDP, condition: str) -> None:
        self.plain = Judge(mdp)
        self.setting = self.plain.work.setting
        try:
            self.stated = parse(condition, vocabulary_of(mdp))
            if not is_statement(self.stated):
                raise InputError("it should be a condition, such as Q*(s, a) > Q*(s, b)")
            self.condition = self.written_out(self.stated)
            self.setting.closed(self.condition)
        except (InputError, Undecided) as error:
            raise InputError(f"cannot solve {condition}: {error}") from None
        self.wrong: list[tuple[Term, int]] = []
        self.solved = False
        named = [
            x.text for x in subterms(self.stated) if isinstance(x, Name) and x.text in mdp.vocabulary.actions
        ]
        self.rivals = set(mdp.vocabulary.actions) - set(named[:1])

    def written_out(self, x: Term) -> Term:
        return joined("and", map(exactly, statements(self.plain.spelt(x), self.setting.mdp)))

    def same(self, a: Term, b: Term, *unless: Term) -> bool:
        if (holds := self.setting.decide(apply("or", apply("<=>", a, b), *unless))) is None:
            raise Undecided("its solutions could not be compared within the limits")
        return holds

    def on_line(self, line: Line) -> Iterator[Judgement]:
        """Beside another statement, one that always holds is a reason, as in "Since γ ≥ 0, γ > 1/2"."""
        each = [list(claims) for _, claims in groupby(line.claims, lambda claim: claim.statement)]
        always = [x for x in each if each[1:] and self.setting.decide(self.written_out(links(x)))]
        for claims in [x for x in each if x not in always] or each:
            judgement = self.judge(claims, line.number)
            yield Judgement("undecided", (RIVAL,)) if self.is_about_a_rival(line, judgement) else judgement

    def is_about_a_rival(self, line: Line, judgement: Judgement) -> bool:
        """Whether a sentence may say where another action is the best, or where the two tie."""
        words = set(re.findall(r"\w+", outside_brackets(line.text).lower()))
        is_flipped = judgement.mistake == MISTAKES["flipped-inequality"] or not re.search("[<>≤≥]", line.text)
        subjects = {"tie", "tied", "equal", "indifferent", "threshold", *map(str.lower, self.rivals)}
        return judgement.verdict == "wrong" and is_flipped and bool(words & subjects)

    def judge(self, claims: list[Claim], number: int) -> Judgement:
        """One statement's claims together. Arithmetic on the side, as 1/√10 ≈ 0.316, is judged as ever."""
        aside = [
            claim
            for claim in claims
            if len(claims) > 1 and not free_symbols(claim.link) and not has_quantity(claim.link)
        ]
        stated = links(claim for claim in claims if claim not in aside)
        return gravest(
            [self.verdict_on(stated, number), *(self.plain.judge(claim, number) for claim in aside)]
        )

    def verdict_on(self, stated: Term, number: int) -> Judgement:
        x = self.written_out(stated)
        if self.same(x, self.condition):
            self.solved |= all(map(is_solved, operands(stated, "or")))
            return Judgement("correct")
        if all(is_a(link, "=") for link in operands(stated, "and")) and self.setting.decide(x):
            return Judgement("correct", ("It is a true value, and no condition.",))
        if self.is_rounded(stated, x, self.condition):
            self.solved = True
            return Judgement("rounded")
        for earlier, line in reversed(self.wrong[-RECENT:]):
            if self.same(x, earlier) or self.is_rounded(stated, x, earlier):
                return Judgement(
                    "follows", (f"It has other solutions than it should, but the same as line {line}.",)
                )
        self.wrong.append((x, number))
        if is_a(x, "=") and isinstance(x.args[0], Quantity) and not has_quantity(x.args[1]):
            self.wrong.append((substitute(self.condition, {x.args[0]: x.args[1]}), number))
        judgement = Judgement("wrong", counterexample=self.counterexample(x))
        for name, table in (("flipped-inequality", MIRRORED), ("wrong-boundary", OTHER_BOUNDARY)):
            for repaired in variants(stated, partial(turned, table)):
                if self.same(self.written_out(repaired), self.condition):
                    return replace(judgement, mistake=MISTAKES[name], repaired=repaired)
        return judgement

    def is_rounded(self, stated: Term, x: Term, condition: Term) -> bool:
        """Whether the solutions differ only within the rounding of the bounds, and not just at them."""
        ends = list(rounded_bounds(stated))
        near = (apply("<=", apply("abs", gap), room) for gap, room in ends)
        return (
            bool(ends)
            and self.same(x, condition, *near)
            and not self.same(x, condition, *(equation(gap, 0) for gap, _ in ends))
        )

    def counterexample(self, x: Term) -> Words:
        for premise, conclusion, words in (
            (x, self.condition, " satisfies this line, but not the condition."),
            (self.condition, x, " satisfies the condition, but not this line."),
        ):
            if (point := self.setting.counterexample(apply("=>", premise, conclusion))) is not None:
                return joined(
                    "and", (equation(Sym(name), to_term(value)) for name, value in point.items())
                ), words
        return ("The two differ at an irrational point.",)


def links(claims: Iterable[Claim]) -> Term:
    return joined("and", (claim.link for claim in claims))


def is_solved(x: Term) -> bool:
    return is_simple(x) and all(
        not set.intersection(*map(free_symbols, link.children)) for link in operands(x, "and")
    )


def rounded_bounds(stated: Term) -> Iterator[tuple[Term, Fraction]]:
    for x in subterms(stated):
        if is_a(x, *MIRRORED, "~"):
            for letter, bound in (x.args, x.args[::-1]):
                if isinstance(letter, Sym) and (room := tolerance(bound, x.op == "~")):
                    yield letter - bound, room
