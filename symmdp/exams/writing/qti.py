"""QTI 1.2 for Canvas. Each answer of a part has a group of its variants, of which a student is given one."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from io import BytesIO
from urllib.parse import quote
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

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

SMALLEST = Fraction(1, 10**4)  # Canvas reads a smaller entry as 0
TYPES = {Number: "numerical_question", Choices: "multiple_answers_question", type(None): "essay_question"}


class CanvasWriter(PlatformWriter):
    def math(self, latex: str, display: bool = False) -> str:
        source, shown = quote(quote(latex, safe=""), safe=""), escape(latex)
        return f'<img class="equation_image" src="/equation_images/{source}" alt="LaTeX: {shown}">'


def canvas_gaps(part: Part) -> list[Number | Choices]:
    found = gaps(part)
    return [] if any(isinstance(gap, Number) and 0 < abs(gap.value) < SMALLEST for gap in found) else found


def qti_zip(title: str, parts: Sequence[Sequence[Entry]], notation: Notation, name: str) -> bytes:
    """`name` tells this exam from others that are imported into the same course."""
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    quiz = child(child(root, "assessment", ident=name, title=title), "section", ident="root_section")
    for p, entries in enumerate(parts):
        found = [canvas_gaps(entry.part) for entry in entries]
        count = max(map(len, found)) if all(found) else 1
        for i in range(count):
            group = child(quiz, "section", ident=f"{name}_{p}_{i}", title=f"Part {entries[0].part.id}")
            selection, marks = child(group, "selection_ordering/selection"), entries[0].part.marks / count
            child(selection, "selection_number", "1")
            child(selection, "selection_extension/points_per_item", decimal(marks))
            for entry, own in zip(entries, found, strict=True):
                gap = own[i] if len(own) == count else None
                item = child(group, "item", ident=f"{name}_{p}_{i}_{entry.variant}", title=entry.name)
                _item(item, entry, gap, marks, CanvasWriter(notation))
    return _archive({"imsmanifest.xml": _manifest(name), "quiz.xml": xml(root)})


def _item(
    item: Element, entry: Entry, gap: Number | Choices | None, marks: Fraction, writer: CanvasWriter
) -> None:
    metadata = child(item, "itemmetadata/qtimetadata")
    for label, value in ("question_type", TYPES[type(gap)]), ("points_possible", decimal(marks)):
        field = child(metadata, "qtimetadatafield")
        child(field, "fieldlabel", label)
        child(field, "fieldentry", value)
    asked = writer.paragraph(("Here, give ", gap.label, ".")) + instruction(entry.part, [gap]) if gap else ""
    shown, marking = child(item, "presentation"), child(item, "resprocessing")
    child(shown, "material/mattext", entry.question + asked, texttype="text/html")
    child(marking, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    outcome = child(marking, "respcondition", **{"continue": "No"})
    condition = child(outcome, "conditionvar")
    if isinstance(gap, Choices):
        _choices(shown, child(condition, "and"), gap)
    else:
        response = child(shown, "response_str", ident="response1", rcardinality="Single")
        box = child(response, "render_fib", fibtype="Decimal" if gap else "String")
        child(box, "response_label", ident="answer1")
    if isinstance(gap, Number):
        child(condition, "vargte", decimal(gap.value - gap.margin), respident="response1")
        child(condition, "varlte", decimal(gap.value + gap.margin), respident="response1")
    if gap:
        child(outcome, "setvar", "100", action="Set", varname="SCORE")
    else:
        child(condition, "other")


def _choices(shown: Element, condition: Element, gap: Choices) -> None:
    options = child(child(shown, "response_lid", ident="response1", rcardinality="Multiple"), "render_choice")
    for i, (name, right) in enumerate(gap.options.items(), 1):
        child(child(options, "response_label", ident=str(i)), "material/mattext", name, texttype="text/plain")
        child(condition, "varequal" if right else "not/varequal", str(i), respident="response1")


def _manifest(name: str) -> bytes:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{name}_manifest", version=str(VERSION), xmlns=namespace)
    child(manifest, "organizations")
    resource = child(manifest, "resources/resource", identifier=name, type="imsqti_xmlv1p2")
    child(resource, "file", href="quiz.xml")
    return xml(manifest)


def _archive(files: dict[str, bytes]) -> bytes:
    """Undated, so that equal exams give equal bytes."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
