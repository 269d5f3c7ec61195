"""A class's marks, and the tables and the summary that show them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from symmdp.display import Display
from symmdp.exams.grading.marking import MAX_ANSWER, Marking
from symmdp.exams.grading.review import MARKS, REVIEW, Decision, in_figures, reference
from symmdp.exams.keys import Part, key_of
from symmdp.formats import VERSION
from symmdp.render.document import Block, Document, Heading, Item, Items, Paragraph, Status, Table
from symmdp.syntax import to_text

WAITING = "not yet marked"
MOST_PROBLEMS = 30  # shown in the summary; its JSON has them all
MOST_MISTAKES = 15


@dataclass(frozen=True)
class Mark:
    """What one student gets for one part. `marks` is None until a person has decided what is referred."""

    student: str
    variant: int | None
    part: Part
    answer: str
    marking: Marking
    decision: Decision | None = None

    @cached_property
    def marks(self) -> Fraction | None:
        if self.decision and (self.decision.marks is not None or self.decision.earlier):
            return self.decision.marks
        return self.marking.marks(self.part)

    @property
    def is_overridden(self) -> bool:
        return self.decision is not None and self.decision.marks is not None

    @property
    def verdict(self) -> str:
        if self.marks is None or self.is_overridden:
            return "marked by a person" if self.is_overridden else WAITING
        verdicts = {each.verdict for each in self.marking.rulings}
        if verdicts <= {"correct", "rounded", "follows"}:
            return next(each for each in ("follows", "rounded", "correct") if each in verdicts)
        return verdicts.pop() if len(verdicts) == 1 else "partly right" if self.marks else "wrong"

    @property
    def mistakes(self) -> dict[str, str]:
        """By name, each with what a teacher would say."""
        rulings = () if self.marks is None or self.is_overridden else self.marking.rulings
        return {each.mistake.name: each.mistake.words for each in rulings if each.mistake}

    @property
    def reason(self) -> str:
        if self.decision and self.decision.earlier:
            return f"the answer has changed since it was given {self.decision.earlier}"
        return self.marking.reason or f"symmdp gave it {in_figures(self.marking.marks(self.part))}"

    @property
    def ref(self) -> str:
        return reference(self.student, self.part.id, (self.variant, self.answer), self.marks)

    def cells(self) -> dict[str, object]:
        return {
            "student": self.student,
            "variant": self.variant or "",
            "part": self.part.id,
            "marks": in_figures(self.marks),
            "out_of": in_figures(self.part.marks),
            "verdict": self.verdict,
            "mistake": " ".join(self.mistakes),
            "ref": self.ref,
        }


def total(marks: Iterable[Mark]) -> Fraction:
    """Of the parts that have been marked."""
    return sum((mark.marks for mark in marks if mark.marks), Fraction(0))


@dataclass(frozen=True, repr=False)
class Grades(Display):
    """The marks of a class. It shows itself as the summary.

    Attributes
    ----------
    marks
        One for each student and part.
    problems
        Duplicate or unknown students, variants and parts, and decisions that no longer apply.
    unplaced
        Decisions about students or parts that are not in this run. They are kept for the next.
    """

    title: str
    exam: str
    marks: Sequence[Mark]
    problems: Sequence[str]
    unplaced: Sequence[Decision] = ()

    @cached_property
    def students(self) -> dict[str, list[Mark]]:
        found = defaultdict(list)
        for mark in self.marks:
            found[mark.student].append(mark)
        return dict(found)

    @cached_property
    def waiting(self) -> list[Mark]:
        """What a person has still to mark."""
        return [mark for mark in self.marks if mark.marks is None]

    @property
    def totals(self) -> dict[str, Fraction | None]:
        """By student. There is no total while a part is waiting."""
        return {
            student: None if any(mark.marks is None for mark in own) else total(own)
            for student, own in self.students.items()
        }

    def marks_table(self) -> Iterator[Iterable[object]]:
        yield MARKS
        yield from (mark.cells().values() for mark in self.marks)

    def totals_table(self) -> Iterator[Iterable[object]]:
        yield "student", "variant", "total", "out_of", "so_far", "not_yet_marked"
        for (student, own), whole in zip(self.students.items(), self.totals.values(), strict=True):
            numbers = map(
                in_figures, (whole, sum((mark.part.marks for mark in own), Fraction(0)), total(own))
            )
            yield student, own[0].variant or "", *numbers, " ".join(x.part.id for x in own if x.marks is None)

    def review_table(self) -> Iterator[Iterable[object]]:
        """What is waiting and then what is decided, with answers that are alike together."""
        yield REVIEW
        listed = [mark for mark in self.marks if mark.marks is None or mark.decision]
        listed.sort(key=lambda mark: (mark.marks is not None, mark.part.id, mark.variant or 0, mark.answer))
        for mark in listed:
            cells = mark.cells() | {
                "marks": in_figures(mark.decision.marks if mark.decision else None),
                "comment": mark.decision.comment if mark.decision else "",
                "earlier": mark.decision.earlier if mark.decision else "",
                "reason": mark.reason,
                "answer": mark.answer[:MAX_ANSWER] + "…" * (len(mark.answer) > MAX_ANSWER),
                "key": "; ".join(map(to_text, key_of(mark.part)))[:MAX_ANSWER] if mark.variant else "",
            }
            yield [cells[name] for name in REVIEW]
        for decision in self.unplaced:
            cells = vars(decision) | {
                "marks": in_figures(decision.marks),
                "reason": "it is not in the submissions",
            }
            yield [cells.get(name, "") for name in REVIEW]

    def commonest(self) -> list[tuple[tuple[str, str, str], int]]:
        """Each part, mistake and explanation, with the number of students who made it."""
        return Counter(
            (mark.part.id, *each) for mark in self.marks for each in mark.mistakes.items()
        ).most_common()

    def parts_table(self) -> Table:
        by_part = defaultdict(list)
        for mark in self.marks:
            by_part[mark.part.id].append(mark)

        def row(own: list[Mark]) -> Iterator[object]:
            part, given = own[0].part, [mark.marks for mark in own if mark.marks is not None]
            yield from (part.id, in_figures(part.marks))
            yield f"{float(sum(given) / len(given)):.2f}" if given else ""
            full, none = given.count(part.marks), sum(0 == x != part.marks for x in given)
            yield from (full, len(given) - full - none, none, len(own) - len(given))

        header = "part", "out of", "mean", "full marks", "some", "none", WAITING
        return plain_table(header, map(row, by_part.values()))

    def document(self) -> Document:
        blocks: list[Block] = [Paragraph((f"Students: {len(self.students):,}.",)), self.parts_table()]
        if found := self.commonest()[:MOST_MISTAKES]:
            items = (Item((f"{words} ({part}, {name})",), f"{n:,} ×") for (part, name, words), n in found)
            blocks += [Heading(("The commonest mistakes",)), Items(tuple(items))]
        if self.problems:
            more = len(self.problems) - MOST_PROBLEMS
            shown = [*self.problems[:MOST_PROBLEMS], *[f"… and {more:,} more, in summary.json"] * (more > 0)]
            blocks += [Heading(("Problems",)), Items(tuple(Item((problem,)) for problem in shown))]
        advice = f"Not yet marked: {len(self.waiting):,}. Enter the marks in review.csv, and grade again."
        blocks.append(
            Status("doubtful", (advice,)) if self.waiting else Status("good", ("Every part is marked.",))
        )
        return Document((f"{self.title}: marks",), tuple(blocks))

    def data(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "title": self.title,
            "exam": self.exam,
            "not_yet_marked": len(self.waiting),
            "mistakes": [
                {"part": part, "mistake": name, "students": n} for (part, name, _), n in self.commonest()
            ],
            "problems": list(self.problems),
            "totals": {student: x if x is None else float(x) for student, x in self.totals.items()},
        }


def plain_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Table:
    return Table(tuple((x,) for x in header), tuple(tuple((str(x),) for x in row) for row in rows))
