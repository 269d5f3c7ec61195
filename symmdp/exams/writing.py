"""From an exam file to its folder. Everything is solved and verified before anything is written.

Variants share versions of their questions, so each version is worked out and typeset once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from symmdp.display import Display
from symmdp.errors import InputError, located, suggestion
from symmdp.exams import fields
from symmdp.exams.folder import check_free, staged
from symmdp.exams.keys import Part, Variant, file_stem, key_text
from symmdp.exams.moodle import MoodleWriter, is_reweighted, moodle_xml
from symmdp.exams.notebook import notebook, paper_notebook
from symmdp.exams.pages import conventions_of, paragraphs, version
from symmdp.exams.plan import Plan
from symmdp.exams.platforms import Entry, gaps
from symmdp.exams.qti import CanvasWriter, canvas_gaps, qti_zip
from symmdp.exams.reading import MAX_VARIANTS, read_exam
from symmdp.exams.versions import Map, variants_of
from symmdp.exams.wording import SEVERAL, marks_text
from symmdp.formats import write_file
from symmdp.formats.files import Source
from symmdp.progress import tracked
from symmdp.render.document import Block, Document, Item, Items, PageBreak, Paragraph, Status, Typeset
from symmdp.render.html import HtmlWriter
from symmdp.render.latex import LatexWriter
from symmdp.render.markdown import MarkdownWriter, NotebookWriter
from symmdp.render.pdf import TypstWriter
from symmdp.render.text import TextWriter
from symmdp.render.writer import Writer
from symmdp.syntax import Notation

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
PLATFORMS = {"moodle": gaps, "qti": canvas_gaps}
SPELLINGS = {"tex": "latex", "ipynb": "notebook", "canvas": "qti"}
CHUNK = 6  # items that go to a worker together

File = tuple[str, str | bytes]  # its place in the folder, and its content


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


@dataclass(frozen=True, repr=False)
class Exam(Display):
    """What was written: the `variants` with their keys, and `notes` for the lecturer."""

    folder: Path
    formats: tuple[str, ...]
    variants: tuple[Variant, ...]
    notes: tuple[str, ...]

    def document(self) -> Document:
        count, marks = len(self.variants), marks_text(sum(part.marks for part in self.variants[0].parts))
        held = {
            "papers": "to hand out" * (not PLATFORMS.keys() >= set(self.formats)),
            "solutions": "working and marking schemes" * (not PLATFORMS.keys() >= set(self.formats)),
            "keys": "for symmdp grade",
            "platforms": "to import; these hold the answers"
            * any(name in PLATFORMS for name in self.formats),
        }
        lines = tuple(Item((f"{self.folder / name}: {what}",)) for name, what in held.items() if what)
        done = Status("good", (f"{count:,} variant{'s' * (count > 1)} of {marks}, all verified",))
        return Document(
            (self.variants[0].title,), (Items(lines), *(Paragraph((x,)) for x in self.notes), done)
        )


def exam(
    file: Source,
    folder: Source,
    variants: int | None = None,
    formats: str | Iterable[str] = "pdf",
    executor: Executor | None = None,
) -> Exam:
    """Write the papers, solutions and keys of an exam file.

    Parameters
    ----------
    variants
        How many to make. By default it is the file's `variants`, or else 1.
    formats
        Any of "pdf", "latex", "html", "markdown", "text", "notebook", "moodle" and "qti".
    executor
        Shares out the work, as a `ProcessPoolExecutor` does. The files are the same with or without one.

    Examples
    --------
    >>> import symmdp as sm, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as here:
    ...     file = pathlib.Path(here, "quiz.yaml")
    ...     _ = file.write_text("questions: [{model: cyclic, vary: {gamma: [1/2, 1]}, ask: V(S0), marks: 2}]")
    ...     written = sm.exam(file, pathlib.Path(here, "quiz"), variants=2, formats="html")
    >>> sorted(variant.parts[0].at["gamma"] for variant in written.variants)
    ['1', '1/2']
    """
    chosen, plan, out, run = _formats(formats), read_exam(file), Path(folder), partial(_run, executor)
    count = plan.variants if variants is None else fields.between(variants, "variants", 1, MAX_VARIANTS)
    check_free(out, plan.digest, {})
    with located(file=file):
        draws = [[(i, each.draw) for i, each in enumerate(own)] for own in variants_of(plan, count, run)]
        needed = list(dict.fromkeys(pair for own in draws for pair in own))
        sets = dict(zip(needed, run(partial(_set, plan, chosen), needed, "Solving"), strict=True))
        fronts = {name: _front(plan, name) for name in chosen}
    papers = [[sets[pair] for pair in own] for own in draws]
    made = tuple(
        Variant(n, plan.title, plan.digest, tuple(part for each in own for part in each.parts))
        for n, own in enumerate(papers, 1)
    )
    keys = {variant.number: key_text(variant) for variant in made}
    check_free(out, plan.digest, keys)
    with staged(out) as draft:
        for n, key in keys.items():
            write_file(draft / "keys" / f"{file_stem(n)}.json", key)
        for name in chosen:
            files = (
                _platform(plan, name, fronts[name], papers)
                if name in PLATFORMS
                else _handouts(plan, name, fronts[name], papers, run)
            )
            for path, content in files:
                write_file(draft / path, content)
    return Exam(out, chosen, made, tuple(_notes(made, chosen)))


def _formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    given = (
        name.strip().casefold()
        for each in ([formats] if isinstance(formats, str) else formats)
        for name in each.split(",")
    )
    names = tuple(dict.fromkeys(SPELLINGS.get(name, name) for name in given)) or ("pdf",)
    for name in (name for name in names if name not in FORMATS):
        advice = suggestion(name, FORMATS) or f"; choose from {', '.join(FORMATS)}"
        raise InputError(f"an exam has no format {name}{advice}")
    return names


def _run(
    executor: Executor | None, work: Callable[[Any], Any], items: Sequence[Any], what: str
) -> Iterator[Any]:
    done = executor.map(work, items, chunksize=CHUNK) if executor and len(items) > CHUNK else map(work, items)
    return tracked(done, what, len(items))


def _set(plan: Plan, formats: Sequence[str], which: tuple[int, int]) -> Set:
    found, pieces = version(plan.questions[which[0]], which[1]), {}
    for name in formats:
        writer = FORMATS[name][1](plan.notation)
        asked, solved = (
            tuple(writer.block(Items((item,))) for item in own) for own in (found.asked, found.solved)
        )
        pieces[name] = Pieces(writer.blocks(found.opening), asked, solved)
    return Set(found.parts, pieces)


def _front(plan: Plan, format: str) -> str:
    """The instructions and the conventions, typeset."""
    total = marks_text(sum(question.marks for question in plan.questions))
    usual = f"Answer every question, and show your working. The paper has {total}. {SEVERAL}"
    opening = () if format in PLATFORMS else paragraphs(plan.instructions or usual, None)
    return FORMATS[format][1](plan.notation).blocks((*opening, *conventions_of(plan)))


def _handouts(plan: Plan, format: str, front: str, papers: list[list[Set]], run: Map) -> Iterator[File]:
    if format == "notebook":
        return (file for n, own in enumerate(papers, 1) for file in _notebooks(plan, front, n, own))
    numbered = [(n, [each.pieces[format] for each in own]) for n, own in enumerate(papers, 1)]
    done = run(partial(_documents, plan.title, format, front), numbered, f"Writing {format}")
    return (file for files in done for file in files)


def _documents(title: str, format: str, front: str, variant: tuple[int, list[Pieces]]) -> list[File]:
    number, questions = variant
    paper: list[Block] = [Paragraph((f"Variant {number}.\N{EM SPACE}Name: {'_' * 40}",)), Typeset(front)]
    solution: list[Block] = [
        Paragraph((f"Variant {number}. Every answer and every line of working is verified.",))
    ]
    for i, each in enumerate(questions):
        paper += [*[PageBreak()] * (i > 0), *map(Typeset, (each.opening, *each.asked))]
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


def _platform(plan: Plan, format: str, front: str, papers: list[list[Set]]) -> Iterator[File]:
    by_part: dict[str, list[Entry]] = {}
    for number, own in enumerate(papers, 1):
        for each in own:
            pieces = each.pieces[format]
            for part, asked, solved in zip(each.parts, pieces.asked, pieces.solved, strict=True):
                text = "\n".join([front, pieces.opening, asked] if part.source else [asked])
                by_part.setdefault(part.id, []).append(Entry(number, part, text, solved))
    parts = list(by_part.values())
    if format == "moodle":
        yield "platforms/moodle.xml", moodle_xml(plan.title, parts, plan.notation)
    else:
        yield "platforms/qti.zip", qti_zip(plan.title, parts, plan.notation, f"symmdp_{plan.digest}")


def _notes(variants: Sequence[Variant], formats: Sequence[str]) -> Iterator[str]:
    parts = [part for variant in variants for part in variant.parts]
    for name in (name for name in formats if name in PLATFORMS):
        if essays := dict.fromkeys(part.id for part in parts if not PLATFORMS[name](part)):
            place = "Moodle" if name == "moodle" else "Canvas"
            yield f"{place} cannot mark formulas or proofs, so these parts are essay questions: {', '.join(essays)}."
    uneven = (part for part in parts if "moodle" in formats and is_reweighted(part))
    if ids := dict.fromkeys(part.id for part in uneven):
        yield f"Moodle gives each gap a whole mark, so set the marks of these parts in the quiz: {', '.join(ids)}."
    if repeats := len(variants) - len(
        {tuple(x.exact for part in each.parts for x in part.answers) for each in variants}
    ):
        yield f"In {repeats:,} of the variants the numbers differ from those of another, but the answers do not."
