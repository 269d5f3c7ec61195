"""A person's decisions, which are typed into review.csv or marks.csv and read again by the next run.

Each row that symmdp writes has a `ref`, made of three digests: of the student and the part, of the answer,
and of the marks as written. So a row is known again when a spreadsheet has reformatted its other cells, a
changed answer is noticed, and so is an edited mark.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

from symmdp.errors import InputError, located
from symmdp.exams.grading.submissions import student_key
from symmdp.formats import parse_table, read_text
from symmdp.model.written import Text, quoted, refusal

REVIEW = (
    "student",
    "variant",
    "part",
    "marks",
    "out_of",
    "comment",
    "reason",
    "answer",
    "key",
    "earlier",
    "ref",
)
MARKS = ("student", "variant", "part", "marks", "out_of", "verdict", "mistake", "ref")
NEEDED = ("student", "part", "marks")


@dataclass(frozen=True)
class Decision:
    student: str
    part: Text
    marks: Fraction | None
    comment: str = ""
    ref: str = ""  # empty in a row that the person added
    earlier: str = ""  # the marks that were given to an answer which has since changed
    file: Path | None = None

    def about(self, ref: str) -> "Decision":
        """The decision as it stands for the present answer: one about another answer is set aside."""
        (who, answer, _), (judged_who, judged, _) = pieces(ref), pieces(self.ref)
        if self.marks is not None and judged_who == who and judged != answer:
            return replace(self, marks=None, earlier=in_figures(self.marks))
        return self if self.marks is None else replace(self, earlier="")


def in_figures(marks: Fraction | None) -> str:
    return "" if marks is None else f"{float(marks):.4f}".rstrip("0").rstrip(".")


def digest(*things: object) -> str:
    return sha256(repr(things).encode()).hexdigest()


def identity(student: str, part: str) -> str:
    return "r" + digest(student_key(student), str(part))[:14]


def reference(student: str, part: str, answer: object, marks: Fraction | None) -> str:
    return f"{identity(student, part)}-{digest(answer)[:8]}-{digest(in_figures(marks))[:6]}"


def pieces(ref: str) -> list[str]:
    return [*ref.split("-"), "", ""][:3]


def read_decisions(folder: Path, known: Collection[str], parts: Mapping[str, str]) -> dict[str, Decision]:
    """By `identity`. `known` has those of this run, and `parts` maps each part's name in lower case to it."""

    def whose(decision: Decision) -> str:
        named = identity(decision.student, parts.get(decision.part.casefold(), decision.part))
        return named if named in known or not decision.ref else pieces(decision.ref)[0]

    found: dict[str, Decision] = {}
    for decision in decisions_in(folder / "review.csv", REVIEW):
        if decision.marks is not None or decision.comment or decision.earlier:
            other = found.setdefault(whose(decision), decision)
            if other.marks is None:
                found[whose(decision)] = replace(decision, comment=decision.comment or other.comment)
            elif decision.marks not in (None, other.marks):
                raise conflict(decision, other)
    for decision in filter(is_edited, decisions_in(folder / "marks.csv", MARKS)):
        other = found.get(whose(decision), decision)
        if is_edited(other) and other.marks != decision.marks:
            raise conflict(decision, other)
        found[whose(decision)] = replace(decision, comment=other.comment)
    return found


def is_edited(decision: Decision) -> bool:
    return decision.marks is not None and digest(in_figures(decision.marks))[:6] != pieces(decision.ref)[2]


def conflict(one: Decision, other: Decision) -> InputError:
    assert other.file
    cause = (
        f"part {one.part} of {quoted(one.student)} is given {in_figures(one.marks)} here, "
        f"but {in_figures(other.marks)} in {other.file.name}, line {other.part.line}"
    )
    return InputError(cause, one.part.line, str(one.file))


def decisions_in(path: Path, columns: Collection[str]) -> Iterator[Decision]:
    if not path.exists():
        return
    with located(file=path):
        optional = [name for name in columns if name not in NEEDED]
        sheet = parse_table(read_text(path), dict.fromkeys(columns, ()), optional)
        for other in sheet.others:
            raise refusal(f"the column {quoted(other)} would be lost; keep it in a copy of this file", other)
        for row in sheet.records:
            if row["marks"] and not re.fullmatch(r"\d{1,9}(?:[.,]\d{1,20})?|[.,]\d{1,20}", row["marks"]):
                raise refusal(
                    f"marks are a number such as 2 or 1.5, not {quoted(row['marks'])}", row["marks"]
                )
            marks = Fraction(row["marks"].replace(",", ".")) if row["marks"] else None
            comment, ref, earlier = (row.get(name, "") for name in ("comment", "ref", "earlier"))
            yield Decision(row["student"], row["part"], marks, comment, ref, earlier, path)
