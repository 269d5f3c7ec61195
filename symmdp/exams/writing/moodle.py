"""Moodle XML. Each part has a category that holds its variants, from which a quiz can draw at random."""

import re
from collections.abc import Sequence
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Comment, Element

from symmdp.exams.keys import Part
from symmdp.exams.writing.platforms import (
    Choices,
    Entry,
    Number,
    PlatformWriter,
    child,
    decimal,
    gaps,
    instruction,
    xml,
)
from symmdp.formats import VERSION
from symmdp.syntax import Notation


class MoodleWriter(PlatformWriter):
    """A colon is written as an entity, so that no name can open a gap such as {1:NUMERICAL:=2}."""

    def text(self, text: str) -> str:
        """A backslash or a dollar sign stands alone, so that it opens no mathematics."""
        return re.sub(r"[\\$]", r"<span>\g<0></span>", escape(text).replace(":", "&#58;"))

    def math(self, latex: str, display: bool = False) -> str:
        return rf"\({escape(latex).replace(':', '&#58;')}\)"


def moodle_xml(title: str, parts: Sequence[Sequence[Entry]], notation: Notation) -> bytes:
    quiz = Element("quiz")
    quiz.append(Comment(f" symmdp, format version {VERSION} "))
    for entries in parts:
        path = "/".join(name.replace("/", "//") for name in ("$course$", title, f"Part {entries[0].part.id}"))
        child(child(quiz, "question", type="category"), "category/text", path)
        for entry in entries:
            _question(quiz, entry, MoodleWriter(notation))
    return xml(quiz)


def _kind(found: Sequence[Number | Choices]) -> str:
    return "essay" if not found else "cloze" if found[1:] or isinstance(found[0], Choices) else "numerical"


def is_reweighted(part: Part) -> bool:
    """Whether its marks cannot be shared among its gaps, whose weights are whole numbers."""
    return _kind(found := gaps(part)) == "cloze" and part.marks % len(found) != 0


def _question(quiz: Element, entry: Entry, writer: MoodleWriter) -> None:
    found = gaps(entry.part)
    kind = _kind(found)
    question, text = child(quiz, "question", type=kind), entry.question + instruction(entry.part, found)
    if kind == "cloze":
        weight = 1 if is_reweighted(entry.part) else int(entry.part.marks / len(found))
        text += "".join(f"<p>{writer.inline(gap.label)} = {_cloze(gap, weight)}</p>" for gap in found)
    child(question, "name/text", entry.name)
    child(child(question, "questiontext", format="html"), "text", text)
    child(question, "defaultgrade", decimal(entry.part.marks))
    if kind == "essay":
        child(question, "responseformat", "editor")
        child(child(question, "graderinfo", format="html"), "text", entry.solution)
    elif kind == "numerical" and isinstance(gap := found[0], Number):
        for value, share, cause in (gap.value, Fraction(1), ""), *gap.wrong:
            answer = child(question, "answer", fraction=decimal(100 * share))
            child(answer, "text", decimal(value))
            child(answer, "tolerance", decimal(gap.margin))
            child(child(answer, "feedback", format="html"), "text", escape(cause))


def _cloze(gap: Number | Choices, weight: int) -> str:
    if isinstance(gap, Choices):
        options = ("=" * right + _in_a_gap(name) for name, right in gap.options.items())
        return f"{{{weight}:MULTIRESPONSE:{'~'.join(options)}}}"
    margin = decimal(gap.margin)
    wrong = (
        f"~%{round(100 * share)}%{decimal(x)}:{margin}#{_in_a_gap(cause)}" for x, share, cause in gap.wrong
    )
    return f"{{{weight}:NUMERICAL:={decimal(gap.value)}:{margin}{''.join(wrong)}}}"


def _in_a_gap(text: str) -> str:
    """Moodle decodes entities there once, and shows the result as HTML."""
    return re.sub(r"[&#}~=%\\]", lambda sign: f"&#{ord(sign[0])};", escape(text, quote=False))
