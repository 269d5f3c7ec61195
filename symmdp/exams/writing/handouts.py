"""Papers and solutions in each format, put together from questions that are typeset once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from symmdp.exams.folder import File
from symmdp.exams.keys import Part, file_stem
from symmdp.exams.writing.moodle import MoodleWriter, moodle_xml
from symmdp.exams.writing.notebook import notebook, paper_notebook
from symmdp.exams.writing.pages import conventions_of, paragraphs, version
from symmdp.exams.writing.plan import Plan
from symmdp.exams.writing.platforms import Entry
from symmdp.exams.writing.qti import CanvasWriter, qti_zip
from symmdp.exams.writing.versions import Map
from symmdp.exams.writing.wording import SEVERAL, marks_text
from symmdp.render.document import Block, Document, Items, PageBreak, Paragraph, Typeset
from symmdp.render.html import HtmlWriter
from symmdp.render.latex import LatexWriter
from symmdp.render.markdown import MarkdownWriter, NotebookWriter
from symmdp.render.pdf import TypstWriter
from symmdp.render.pdf import write as write_pdf
from symmdp.render.text import TextWriter
from symmdp.render.writer import Writer
from symmdp.syntax import Notation
from symmdp.syntax.term import Words

FORMATS: dict[str, tuple[str, Callable[[Notation], Writer]]] = {
    "pdf": (".pdf", TypstWriter),
    "latex": (".tex", LatexWriter),
    "html": (".html", HtmlWriter),
    "markdown": (".md", MarkdownWriter),
    "text": (".txt", TextWriter),
    "notebook": (".ipynb", NotebookWriter),
    "moodle": (".xml", MoodleWriter),
    "qti": (".zip", CanvasWriter),
}
PLATFORMS = {"moodle", "qti"}
NAME = "Name: " + "_" * 40
VERIFIED = "Every answer and every line of working is verified."


@dataclass(frozen=True)
class Pieces:
    """A version of a question, typeset in one format."""

    opening: str
    asked: tuple[str, ...]
    solved: tuple[str, ...]


@dataclass(frozen=True)
class Set:
    """A version of a question, ready for any number of variants."""

    parts: tuple[Part, ...]
    pieces: dict[str, Pieces]  # by format
    pages: tuple[bytes, ...]  # where PDF is a format: those of the paper, and those of the solution


def typeset(plan: Plan, formats: Sequence[str], which: tuple[int, int]) -> Set:
    """`which` is the place of a question, and its draw."""
    found, pieces = version(plan.questions[which[0]], which[1]), {}
    for name in formats:
        writer = FORMATS[name][1](plan.notation)
        asked, solved = (
            tuple(writer.block(Items((item,))) for item in own) for own in (found.asked, found.solved)
        )
        pieces[name] = Pieces(writer.blocks(found.opening), asked, solved)
    sides = (own.asked, own.solved) if (own := pieces.get("pdf")) else ()
    return Set(found.parts, pieces, tuple(_pages((), own.opening, *side) for side in sides if own))


def _pages(title: Words, *typeset: str) -> bytes:
    return write_pdf(Document(title, tuple(map(Typeset, typeset))), numbered=False)


def _conventions(plan: Plan, format: str) -> str:
    return FORMATS[format][1](plan.notation).blocks(conventions_of(plan))


def _front(plan: Plan, format: str) -> str:
    """The instructions and the conventions, typeset."""
    total = marks_text(sum(question.marks for question in plan.questions))
    usual = f"Answer every question, and show your working. The paper has {total}. {SEVERAL}"
    opening = paragraphs(plan.instructions or usual, None)
    return FORMATS[format][1](plan.notation).blocks((*opening, *conventions_of(plan)))


def files(plan: Plan, format: str, papers: list[list[Set]], run: Map) -> Iterator[File]:
    """All those of one format, from the questions of each variant."""
    if format in PLATFORMS:
        return _platform(plan, format, papers)
    front = _front(plan, format)
    if format == "notebook":
        return (file for n, own in enumerate(papers, 1) for file in _notebooks(plan, front, n, own))
    if format == "pdf":
        return _pdfs(plan, front, papers, run)
    numbered = [(n, [each.pieces[format] for each in own]) for n, own in enumerate(papers, 1)]
    done = run(partial(_documents, plan.title, format, front), numbered, f"Writing {format}")
    return (file for pair in done for file in pair)


def _pdfs(plan: Plan, front: str, papers: list[list[Set]], run: Map) -> Iterator[File]:
    writer = TypstWriter(plan.notation)
    covers = (
        _pages((plan.title,), writer.text(NAME), front),
        _pages((f"{plan.title}: solutions",), writer.text(VERIFIED), _conventions(plan, "pdf")),
    )
    numbered = [(n, [covers, *(each.pages for each in own)]) for n, own in enumerate(papers, 1)]
    return (file for pair in run(_bound, numbered, "Writing pdf") for file in pair)


def _bound(variant: tuple[int, list[tuple[bytes, ...]]]) -> list[File]:
    from symmdp.render.binding import bound

    number, sections = variant
    return [
        (f"{folder}/{file_stem(number)}.pdf", bound((each[side] for each in sections), f"Variant {number}"))
        for side, folder in enumerate(("papers", "solutions"))
    ]


def _documents(title: str, format: str, front: str, variant: tuple[int, list[Pieces]]) -> list[File]:
    number, questions = variant
    paper: list[Block] = [Paragraph((f"Variant {number}.\N{EM SPACE}{NAME}",)), Typeset(front)]
    solution: list[Block] = [Paragraph((f"Variant {number}. {VERIFIED}",))]
    for i, each in enumerate(questions):
        paper += [PageBreak(), *map(Typeset, (each.opening, *each.asked))]
        solution += [*[PageBreak()] * (i > 0), *map(Typeset, (each.opening, *each.solved))]
    name = file_stem(number) + FORMATS[format][0]
    return [
        (f"papers/{name}", Document((title,), tuple(paper)).export(format)),
        (f"solutions/{name}", Document((f"{title}: solutions",), tuple(solution)).export(format)),
    ]


def _notebooks(plan: Plan, front: str, number: int, questions: list[Set]) -> Iterator[File]:
    heading = NotebookWriter(plan.notation).heading((f"{plan.title}, variant {number}",), 1)
    asked: list[tuple[str, Part | None]] = []
    solved = [f"{heading}: solutions"]
    for each in questions:
        pieces = each.pieces["notebook"]
        asked += [(pieces.opening, None), *zip(pieces.asked, each.parts, strict=True)]
        solved += [pieces.opening, *pieces.solved]
    yield f"papers/{file_stem(number)}.ipynb", paper_notebook(f"{heading}\n\n{front}", asked, plan.practice)
    yield f"solutions/{file_stem(number)}.ipynb", notebook([("markdown", text) for text in solved])


def _platform(plan: Plan, format: str, papers: list[list[Set]]) -> Iterator[File]:
    conventions = _conventions(plan, format)
    by_part: dict[str, list[Entry]] = {}
    for number, own in enumerate(papers, 1):
        for each in own:
            pieces = each.pieces[format]
            for part, asked, solved in zip(each.parts, pieces.asked, pieces.solved, strict=True):
                text = "\n".join([conventions, pieces.opening, asked] if part.source else [asked])
                by_part.setdefault(part.id, []).append(Entry(number, part, text, solved))
    parts = list(by_part.values())
    if format == "moodle":
        yield "platforms/moodle.xml", moodle_xml(plan.title, parts, plan.notation)
    else:
        yield "platforms/qti.zip", qti_zip(plan.title, parts, plan.notation, f"symmdp_{plan.digest}")
