"""The report on a piece of working, line by line."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from symmdp.checking.verdicts import Judgement, Verdict
from symmdp.display import Display
from symmdp.render.document import Block, Document, Item, Items, Paragraph, Status, Verbatim
from symmdp.syntax import DEFAULT, Notation, to_text
from symmdp.syntax.term import Term, Words

MARKS = {"correct": "✓", "rounded": "✓", "follows": "→", "wrong": "✗", "unreadable": "✗"}
LONGEST_QUOTED = 200  # characters of a line that cannot be read


@dataclass(frozen=True)
class CheckedLine:
    """One line of the working: its number in the text, how it was read, and the judgement on it."""

    line: int
    text: str
    read: Term | None
    judgement: Judgement

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def mistake(self) -> str | None:
        return self.judgement.mistake.name if self.judgement.mistake else None

    @property
    def read_as(self) -> str | None:
        return to_text(self.read) if self.read else None

    def entry(self) -> dict[str, Any]:
        found = self.judgement
        grounds = {
            "note": prose(found.note),
            "explanation": found.mistake and found.mistake.words,
            "counterexample": prose(found.counterexample),
            "repaired": found.repaired and to_text(found.repaired),
        }
        stated = {
            "line": self.line,
            "read_as": self.read_as,
            "verdict": self.verdict,
            "mistake": self.mistake,
        }
        return stated | {key: value for key, value in grounds.items() if value}

    def item(self) -> Item:
        found = self.judgement
        typed = self.text if len(self.text) <= LONGEST_QUOTED else self.text[:LONGEST_QUOTED] + "…"
        said = [found.note, (found.mistake.words,) if found.mistake else (), found.counterexample]
        said += [("Repaired: ", found.repaired)] if found.repaired else []
        blocks: list[Block] = [] if self.read else [Verbatim(typed)]
        blocks += [Paragraph(words) for words in said if words]
        words: Words = (self.read,) if self.read else ("cannot be read",)
        return Item(
            words,
            f"{self.line}.",
            (f"{MARKS.get(self.verdict, '?')} {self.verdict}",),
            (*blocks, *found.evidence),
        )


@dataclass(frozen=True, repr=False)
class Check(Display):
    """The verdicts on a piece of working.

    Attributes
    ----------
    lines
        One for each line that holds mathematics.
    reaches
        Whether the working arrives at the answer that was asked for, or None if none was.
    """

    lines: tuple[CheckedLine, ...]
    reaches: bool | None = None
    conclusion: Words = ()
    notation: Notation = DEFAULT

    @property
    def holds(self) -> bool:
        """Whether every line is correct or rounded."""
        return all(line.judgement.holds for line in self.lines)

    @property
    def first_error(self) -> CheckedLine | None:
        return next((line for line in self.lines if line.verdict == "wrong"), None)

    def document(self) -> Document:
        blocks: list[Block] = [Items(tuple(line.item() for line in self.lines)), self.status()]
        return Document(
            ("Checked working",),
            (*blocks, *[Paragraph(self.conclusion)] * bool(self.conclusion)),
            self.notation,
        )

    def status(self) -> Status:
        counts = ", ".join(
            f"{n} {verdict}" for verdict, n in Counter(line.verdict for line in self.lines).items()
        )
        if error := self.first_error:
            return Status("bad", (f"The first error is in line {error.line} ({counts}).",))
        if self.holds:
            return Status("good", (f"Every line holds ({counts}).",))
        return Status(
            "doubtful", (f"No line is shown to be wrong, but not every line is confirmed ({counts}).",)
        )

    def data(self) -> dict[str, Any]:
        lines = [line.entry() for line in self.lines]
        return {"version": 1, "lines": lines, "holds": self.holds, "reaches_answer": self.reaches}


def prose(words: Words) -> str:
    return "".join(x if isinstance(x, str) else to_text(x) for x in words)
