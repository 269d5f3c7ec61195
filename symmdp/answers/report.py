"""Answers as a reader is shown them, and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

from symmdp.algebra import Rational, RationalFunction, size
from symmdp.algebra.polynomial import degrees
from symmdp.algebra.textbook import rounded
from symmdp.answers.answer import Answer
from symmdp.answers.topics import answer
from symmdp.answers.validity import is_discounted, range_of
from symmdp.display import Display
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, Judged, worst
from symmdp.render.document import Block, Document, Equations, Heading, Line, Paragraph
from symmdp.render.subjects import status, working
from symmdp.syntax.term import (
    Num,
    Quantity,
    Term,
    Words,
    apply,
    branches,
    operands,
    subterms,
)

MAX_SHOWN = 150  # answers; of more, only the first few are displayed
FIRST_FEW = 8
LONGEST_LISTED = 64  # binary digits in a fraction that is one of several; a longer one is rounded
LONGEST_SHOWN = 12_000  # binary digits in one formula; a longer one is described


@dataclass(frozen=True, repr=False)
class Report(Judged, Display):
    model: MDP
    quantities: Sequence[Quantity]
    working: bool = False
    method: str | None = None
    notes: Sequence[Words] = ()

    def answers(self, most: int | None = None) -> list[Answer]:
        return [answer(self.model, quantity) for quantity in self.quantities[:most]]

    def derivations(self) -> list[Derivation]:
        """One for each group of answers that share their working."""
        if len(self.quantities) > MAX_SHOWN:
            raise LimitError(
                f"the working for {len(self.quantities):,} answers is past the limit of {MAX_SHOWN}"
            )
        groups: dict[tuple, dict[Quantity, Term]] = {}
        for each in self.answers():
            groups.setdefault((each.explain, each.quantity.policy), {})[each.quantity] = each.term
        return [explain(self.model, claims, self.method) for (explain, _), claims in groups.items()]

    @cached_property
    def _working(self) -> tuple[list[Derivation], list[str]]:
        """The derivations to show, or why there are none."""
        try:
            return self.derivations() if self.working else [], []
        except LimitError as error:
            return [], [f"No working is shown: {error}."]

    @property
    def finding(self) -> Finding:
        """On all that is shown."""
        return worst(*(x.finding for x in self._shown()), *(x.finding for x in self._working[0]))

    def _shown(self) -> list[Answer]:
        return self.answers(None if len(self.quantities) <= MAX_SHOWN else FIRST_FEW)

    def document(self) -> Document:
        shown, (derivations, excuses) = self._shown(), self._working
        blocks: list[Block] = [Paragraph((note,)) for note in (*self.model.notes, *excuses)]
        for derivation in derivations:
            if len(derivations) > 1:
                blocks.append(Heading(derivation.title, 1))
            blocks += _before_answers(derivation)
        if self.working:
            blocks.append(Heading(("Answers" if shown[1:] else "Answer",), 1 if derivations[1:] else 2))
        blocks += answer_blocks(shown)
        if rest := len(self.quantities) - len(shown):
            blocks.append(Paragraph((f"… and {rest:,} more. Ask for them by name, or export them as JSON.",)))
        discounted = any(is_discounted(each.quantity) for each in shown)
        notes = dict.fromkeys(note for each in shown for note in each.notes)
        blocks += map(Paragraph, [*range_of(self.model, discounted), *notes, *self.notes])
        blocks.append(status(self.finding))
        title = (self.model.name,) if self.working and self.model.name else ()
        return Document(title, tuple(blocks), self.model.notation)

    def data(self) -> dict[str, Any]:
        from symmdp.formats.answers import answers_data

        return answers_data(self.model, [each.entry() for each in self.answers()], self._working[0])


def _before_answers(derivation: Derivation) -> Sequence[Block]:
    """The working. Where its last part would only list the optimal answers, just its reason is kept."""
    blocks, claimed = working(derivation), set(operands(derivation.claim, "and"))
    for step in reversed(derivation.steps):
        if step.rule != "optimal" or not claimed.issuperset(operands(step.statement, "and")):
            break
        if step.heading and derivation.verdict == "verified":
            return (*blocks[:-2], Paragraph((*step.heading, ".")))
    return blocks


def answer_blocks(answers: list[Answer]) -> Iterator[Block]:
    own = {each: each.blocks() for each in answers}
    plain = [each for each in answers if own[each] is None]
    shortened = {each: near for each in plain if plain[1:] and (near := _shortened(each))}
    described = [each for each in plain if each not in shortened and _too_long(each)]
    if written := [each for each in plain if each not in described]:
        yield Equations(tuple(shortened.get(x) or Line(x.statement, _roughly(x)) for x in written))
    if shortened:
        yield Paragraph(("Long fractions are rounded here. The JSON has them exactly.",))
    for each in answers:
        yield from own[each] or ()
    for each in described:
        if isinstance(x := each.value, Term):
            yield Paragraph((each.quantity, f" has {len(branches(x))} cases, which are too long to show."))
        elif isinstance(x, RationalFunction):
            top, bottom = (max(degrees(poly)) for poly in (x.num, x.den))
            yield Paragraph((each.quantity, f" is a ratio of polynomials of degrees {top} and {bottom}."))
        else:
            yield Paragraph((each.quantity, " ", *_roughly(each), ", a fraction too long to show."))


def _shortened(answer: Answer) -> Line | None:
    x = answer.value
    if isinstance(x, Rational) and x.denominator != 1 and x.height_bits() > LONGEST_LISTED:
        return Line(apply("~", answer.quantity, rounded(x)))
    return None


def _too_long(answer: Answer) -> bool:
    x = answer.value
    if isinstance(x, Term):
        numbers = (y.value for y in subterms(x) if isinstance(y, Num))
        running = accumulate(n.numerator.bit_length() + n.denominator.bit_length() + 8 for n in numbers)
        return len(branches(x)) > 1 and any(bits > LONGEST_SHOWN // 3 for bits in running)
    if isinstance(x, RationalFunction):
        return size(x) * max(c.bit_length() + 8 for c in (*x.num.coeffs(), *x.den.coeffs())) > LONGEST_SHOWN
    return isinstance(x, Rational) and x.height_bits() > LONGEST_SHOWN // 100


def _roughly(answer: Answer) -> Words:
    """A fraction as a decimal, for the margin."""
    x = answer.value
    if not isinstance(x, Rational) or x.denominator == 1 or abs(x) > 10**300:
        return ()
    text = f"{int(x.numerator) / int(x.denominator):.6g}"
    return (
        f"{'=' if Rational(*Fraction(text).as_integer_ratio()) == x else '≈'} {text}".replace(
            "-", "−", x < 0
        ),
    )
