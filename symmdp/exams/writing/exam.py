"""From an exam file to its folder. Everything is solved and verified before anything is written.

Variants share versions of their questions, so each version is worked out and typeset once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from symmdp.display import Display
from symmdp.errors import InputError, located, suggestion_or_list
from symmdp.exams.cores import shared_out
from symmdp.exams.folder import check_free, write_folder
from symmdp.exams.keys import Part, Variant, key_place, key_text
from symmdp.exams.writing import fields
from symmdp.exams.writing.handouts import FORMATS, PLATFORMS, Set, files, typeset
from symmdp.exams.writing.moodle import is_reweighted
from symmdp.exams.writing.plan import Plan
from symmdp.exams.writing.platforms import gaps
from symmdp.exams.writing.qti import canvas_gaps
from symmdp.exams.writing.reading import MAX_VARIANTS, read_exam
from symmdp.exams.writing.versions import Map, variants_of
from symmdp.exams.writing.wording import marks_text
from symmdp.formats.files import Source
from symmdp.render.document import Document, Item, Items, Paragraph, Status

SPELLINGS = {"tex": "latex", "ipynb": "notebook", "canvas": "qti"}
CHUNK = 6  # items that go to a worker together


@dataclass(frozen=True, repr=False)
class Exam(Display):
    """What was written: the `variants` with their keys, and `notes` for the lecturer."""

    folder: Path
    formats: tuple[str, ...]
    variants: tuple[Variant, ...]
    notes: tuple[str, ...]

    def document(self) -> Document:
        count, marks = len(self.variants), marks_text(sum(part.marks for part in self.variants[0].parts))
        printed = not PLATFORMS.issuperset(self.formats)
        held = {
            "papers": "to hand out" * printed,
            "solutions": "working and marking schemes" * printed,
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
    path: Source,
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
    chosen, plan, out = _formats(formats), read_exam(path), Path(folder)
    run = partial(shared_out, executor, chunk=CHUNK)
    count = plan.variants if variants is None else fields.between(variants, "variants", 1, MAX_VARIANTS)
    check_free(out, plan.digest, {})
    with located(file=path):
        papers = _papers(plan, count, chosen, run)
    made = tuple(
        Variant(n, plan.title, plan.digest, tuple(part for each in own for part in each.parts))
        for n, own in enumerate(papers, 1)
    )
    keys = {variant.number: key_text(variant) for variant in made}
    check_free(out, plan.digest, keys)
    handouts = (file for name in chosen for file in files(plan, name, papers, run))
    write_folder(out, chain(((key_place(n), key) for n, key in keys.items()), handouts))
    return Exam(out, chosen, made, tuple(_notes(made, chosen)))


def _papers(plan: Plan, count: int, formats: Sequence[str], run: Map) -> list[list[Set]]:
    """The questions of each variant, solved and typeset."""
    draws = [[(i, each.draw) for i, each in enumerate(own)] for own in variants_of(plan, count, run)]
    needed = list(dict.fromkeys(pair for own in draws for pair in own))
    sets = dict(zip(needed, run(partial(typeset, plan, formats), needed, "Solving"), strict=True))
    return [[sets[pair] for pair in own] for own in draws]


def _formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    typed = formats if isinstance(formats, str) else ",".join(formats)
    given = typed.casefold().replace(",", " ").split()
    names = tuple(dict.fromkeys(SPELLINGS.get(name, name) for name in given)) or ("pdf",)
    for name in names:
        if name not in FORMATS:
            raise InputError(f"an exam has no format {name}{suggestion_or_list(name, FORMATS)}")
    return names


def _notes(variants: Sequence[Variant], formats: Sequence[str]) -> Iterator[str]:
    def ids(chosen: Callable[[Part], bool]) -> str:
        return ", ".join(dict.fromkeys(part.id for each in variants for part in each.parts if chosen(part)))

    if "moodle" in formats and (essays := ids(lambda part: not gaps(part))):
        yield f"Moodle marks only numbers and choices, so these parts are essay questions: {essays}."
    if "moodle" in formats and (uneven := ids(is_reweighted)):
        yield f"Moodle gives each gap a whole mark, so set the marks of these parts in the quiz: {uneven}."
    if "qti" in formats and (essays := ids(lambda part: not canvas_gaps(part))):
        yield f"Canvas marks only numbers and choices, so these parts are essay questions: {essays}."
    answers = {tuple(x.exact for part in each.parts for x in part.answers) for each in variants}
    if repeats := len(variants) - len(answers):
        yield f"In {repeats:,} of the variants the numbers differ from another's, but the answers do not."
