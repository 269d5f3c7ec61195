"""The task of finding the error in a piece of working: the lecturer's own, or one that is made."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from symmdp.checking import Check, check, wrong_equations
from symmdp.checking.equations import MAX_OWN_UNKNOWNS
from symmdp.checking.judge import vocabulary_of
from symmdp.checking.lines import read_lines
from symmdp.checking.report import CheckedLine
from symmdp.errors import InputError, LimitError
from symmdp.exams.keys import LINE, Expected
from symmdp.exams.writing.chance import Chance
from symmdp.exams.writing.tasks import Task, Unfit, expected, marked_as, worked
from symmdp.exams.writing.thresholds import holds
from symmdp.exams.writing.wording import PLACEHOLDER, filled_in, words
from symmdp.explain.elimination import eliminate
from symmdp.explain.equations import right_side, tidy
from symmdp.explain.linear import unknowns
from symmdp.explain.working import Working
from symmdp.formats import describe
from symmdp.model import MDP
from symmdp.proof.derivation import Step
from symmdp.render.document import Block, Heading, Item, Items, Paragraph
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, Words, equation, operands, subterms, term

MADE = ("dropped-discount", "dropped-reward", "discounted-reward", "swapped-probabilities", "same-state")


@dataclass(frozen=True)
class Fault(Task):
    kind = "error"
    asked: Quantity
    text: str | None  # the lecturer's working
    mistakes: tuple[str, ...]  # of which one is made, where there is no such text

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        """All that the working speaks of."""
        if self.text is None:
            return list(_equations(mdp, self.asked))
        lines = read_lines(re.sub(PLACEHOLDER, r"(\1)", self.text), vocabulary_of(mdp))
        read = (x for line in lines if line.read for x in subterms(line.read))
        return list(dict.fromkeys([self.asked, *(x for x in read if isinstance(x, Quantity))]))

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        return Expected(LINE, term(self._error(mdp).line)), expected(mdp, self.asked)

    def wording(self, mdp: MDP) -> Words:
        return (
            "A student tried to find ",
            self.asked,
            " as below. Give the number of the first line that is wrong, and the right value of ",
            self.asked,
            ".",
        )

    def given(self, mdp: MDP) -> Sequence[Block]:
        lines, report = self._attempt(mdp)
        read = {line.line: line.read for line in report.lines if "$" not in line.text}
        shown = (
            (x,) if (x := read.get(n)) else words(line, mdp.vocabulary) for n, line in enumerate(lines, 1)
        )
        return [Items(tuple(Item(line, f"({n})") for n, line in enumerate(shown, 1)))]

    def working(self, mdp: MDP) -> Sequence[Block]:
        error = self._error(mdp)
        cause = error.judgement.mistake.words if error.judgement.mistake else ""
        found = Paragraph((f"Line {error.line} is the first that is wrong. {cause}",))
        return Heading(("The error",)), found, *worked(mdp, [self.asked])

    def _error(self, mdp: MDP) -> CheckedLine:
        return next(line for line in self._attempt(mdp)[1].lines if not line.judgement.holds)

    def _attempt(self, mdp: MDP) -> tuple[list[str], Check]:
        """The lines of the working, and the report on them."""
        if self not in mdp.cache:
            mdp.cache[self] = self._made(mdp) if self.text is None else self._typed(mdp, self.text)
        return mdp.cache[self]

    def _typed(self, mdp: MDP, text: str) -> tuple[list[str], Check]:
        lines = [line for line in filled_in(text, mdp).splitlines() if line.strip()]
        report = check(mdp, "\n".join(lines))
        first = next((line for line in report.lines if not line.judgement.holds), None)
        if first is None:
            raise Unfit("no line of the working is wrong")
        if first.verdict != "wrong":
            raise Unfit(f"line {first.line} of the working is {first.verdict}")
        return lines, report

    def _made(self, mdp: MDP) -> tuple[list[str], Check]:
        """The first mistake that leads to a wrong answer, and that the checker finds where it was made."""
        right = _equations(mdp, self.asked)
        slips = [
            (n, x, mistake.name, tidy(marked_as(x, side)))
            for n, x in enumerate(right, 1)
            for mistake, side in wrong_equations(mdp, x)
            if mistake.name in self.mistakes
        ]
        for i in Chance(json.dumps(describe(mdp))).order(len(slips)):
            number, x, name, side = slips[i]
            with suppress(InputError, ZeroDivisionError):
                solved = _solved(mdp, right | {x: side}, self.asked)
                if holds(mdp, next(line for line in reversed(solved) if line.children[0] == self.asked)):
                    continue
                lines, report = self._typed(mdp, "\n".join(map(to_text, solved)))
                rest = [line for line in report.lines if line.line != number]
                if all(line.verdict in ("correct", "follows") for line in rest):
                    return lines, report
        raise Unfit(f"none of the mistakes {', '.join(self.mistakes)} changes {to_text(self.asked)}")


def _equations(mdp: MDP, wanted: Quantity) -> dict[Quantity, Term]:
    """The right side for a quantity and for all that it depends on."""
    found: dict[Quantity, Term] = {}
    waiting = [wanted]
    for x in waiting:
        if x not in found:
            found[x] = right_side(mdp, x)
            waiting += unknowns(found[x])
        if len(found) > MAX_OWN_UNKNOWNS:
            raise LimitError(f"working with an error is made for at most {MAX_OWN_UNKNOWNS} equations")
    return found


def _solved(mdp: MDP, sides: dict[Quantity, Term], wanted: Quantity) -> list[Term]:
    """The equations and the lines that solve them, as far as the value that is wanted."""
    page = Working(mdp, {})
    for x, side in sides.items():
        page.state(Step(equation(x, side), "definition"))
    eliminate(page, {x: unknowns(side) for x, side in sides.items()}, [wanted], "elimination")
    lines = [line for step in page.steps for line in operands(step.statement, "and")]
    last = max(i for i, line in enumerate(lines) if line.children[0] == wanted)
    runs = groupby(lines[len(sides) : last + 1], key=lambda line: line.children[0])
    return [*lines[: len(sides)], *(list(run)[-1] for _, run in runs)]
