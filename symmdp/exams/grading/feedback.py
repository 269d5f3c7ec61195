"""What one student is told, on paper or in Gradescope. It holds no key but that of their own variant."""

import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from symmdp.checking.working import sentence
from symmdp.exams.grading.grades import WAITING, Mark, total
from symmdp.exams.grading.review import digest, in_figures
from symmdp.exams.grading.rulings import Ruling
from symmdp.exams.keys import key_of
from symmdp.formats import VERSION
from symmdp.render.document import Block, Document, Heading, Paragraph, Status, Tone, Verbatim
from symmdp.syntax.term import Term, Words

LONGEST_QUOTED = 2_000  # characters of an answer
SAFE_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)\w(?:[\w .@-]{0,48}\w)?", re.IGNORECASE)
VERDICTS: dict[str, tuple[Tone, str]] = {
    "correct": ("good", "Right."),
    "rounded": ("good", "Right, to the decimals asked for."),
    "follows": ("good", "Not the right answer, but right from your own earlier answer."),
    "wrong": ("bad", "Not right."),
    "unfinished": ("bad", "Not finished."),
    "blank": ("bad", "No answer was given."),
}


def file_name(student: str) -> str:
    """A name that is safe on any system, and that no other student has.

    >>> file_name("Ada Lovelace"), file_name("../x")[:2]
    ('Ada Lovelace', 'x+')
    """
    if SAFE_NAME.fullmatch(student):
        return student
    return "-".join(re.findall(r"\w+", student))[:40] + "+" + digest(student)[:10]


def feedback(title: str, marks: Sequence[Mark]) -> Document:
    variant = f", variant {marks[0].variant}" if marks[0].variant else ""
    blocks: list[Block] = [Paragraph((f"{marks[0].student}{variant}. {standing(marks)}",))]
    for mark in marks:
        earned = (
            WAITING if mark.marks is None else f"{in_figures(mark.marks)} of {in_figures(mark.part.marks)}"
        )
        blocks += [Heading((f"Part {mark.part.id}: {earned}",)), *remarks(mark)]
    return Document(
        (title,), tuple(blocks), next((x.part.source.notation for x in marks if x.part.source), None)
    )


def standing(marks: Sequence[Mark]) -> str:
    out_of = sum((mark.part.marks for mark in marks), Fraction(0))
    earned = f"{in_figures(total(marks))} of {in_figures(out_of)}"
    waiting = ", ".join(mark.part.id for mark in marks if mark.marks is None)
    return f"Marks so far: {earned}. Not yet marked: {waiting}." if waiting else f"Marks: {earned}."


def remarks(mark: Mark) -> Iterator[Block]:
    if mark.answer:
        yield Verbatim(mark.answer[:LONGEST_QUOTED] + "…" * (len(mark.answer) > LONGEST_QUOTED))
    if mark.marks is None:
        yield Status("doubtful", ("A person will mark this.",))
        return
    if mark.is_overridden:
        yield Paragraph(("A person marked this.",))
    else:
        yield from map(status, dict.fromkeys(mark.marking.rulings))
    if mark.decision and mark.decision.comment:
        yield Paragraph((mark.decision.comment,))
    if mark.variant and mark.part.answers and (mark.marks < mark.part.marks or mark.verdict == "follows"):
        key: list[str | Term] = [word for x in key_of(mark.part) for word in ("; ", x)]
        yield Paragraph(("The answer is ", *key[1:], "."))


def status(ruling: Ruling) -> Status:
    tone, verdict = VERDICTS[ruling.verdict]
    grounds = ruling.mistake.words if ruling.mistake else ruling.note and sentence(ruling.note)
    read: Words = (ruling.read, ": ") if ruling.read else ()
    said = f"{verdict} {grounds}".strip()
    return Status(tone, (*read, said[0].lower() + said[1:] if read else said))


def gradescope(marks: Sequence[Mark]) -> str:
    """results.json. Nothing shows until the grades are published, and a part that is waiting has no score."""

    def test(number: int, mark: Mark) -> dict[str, Any]:
        shown = {
            "name": f"Part {mark.part.id}" + f" ({WAITING})" * (mark.marks is None),
            "number": str(number),
            "output": Document((), tuple(remarks(mark))).export(),
            "output_format": "text",
            "visibility": "after_published",
        }
        if mark.marks is None:
            return shown
        outcome = "passed" if mark.marks == mark.part.marks else "failed"
        return shown | {"score": float(mark.marks), "max_score": float(mark.part.marks), "status": outcome}

    tests = [test(number, mark) for number, mark in enumerate(marks, 1)]
    return results(standing(marks), "after_published", float(total(marks)), tests)


def gradescope_refusal(cause: str) -> str:
    """results.json for a submission that cannot be read. The student sees it at once, and can try again."""
    return results(f"Not yet marked: {cause}", "visible", 0, [])


def results(output: str, visibility: str, score: float, tests: list[dict[str, Any]]) -> str:
    shown = {
        "output": output,
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
    }
    return (
        json.dumps({"score": score, **shown, "tests": tests, "extra_data": {"version": VERSION}}, indent=1)
        + "\n"
    )
