"""Grading a class: its scripts are marked, a person's decisions are applied, and the results are written."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from symmdp.errors import InputError, suggestion_or_list
from symmdp.exams.cores import shared_out
from symmdp.exams.folder import File, check_is_folder, write_folder
from symmdp.exams.grading.feedback import feedback, file_name, gradescope_refusal
from symmdp.exams.grading.feedback import gradescope as gradescope_results
from symmdp.exams.grading.grades import Grades, Mark
from symmdp.exams.grading.marking import Marking, for_a_person, mark_scripts
from symmdp.exams.grading.review import identity, in_figures, read_decisions
from symmdp.exams.grading.submissions import Script, read_submissions
from symmdp.exams.keys import Part, Variant, read_keys
from symmdp.formats import VERSION, read_text, table_text, write_file
from symmdp.formats.files import Source
from symmdp.progress import tracked
from symmdp.render.export import SUFFIXES

BATCH = 100  # different scripts for one question, that go to a worker together
FEEDBACK = {format: suffix for suffix, format in SUFFIXES.items() if format != "json"}
WRITTEN = ("summary.json", "review.csv", "marks.csv", "totals.csv", "summary.txt", "feedback", "gradescope")

Texts = tuple[str, ...]  # a student's answers to the parts of one question
Attempt = tuple[int | None, str, Texts]  # with the variant and the question


def grade(
    folder: Source,
    submissions: Source,
    output: Source | None = None,
    *,
    roster: Source | None = None,
    format: str = "text",
    gradescope: bool = False,
    executor: Executor | None = None,
) -> Grades:
    """Mark a class's typed answers against the keys of an exam folder.

    Parameters
    ----------
    submissions
        A CSV file with the columns student, variant, part and answer, or a folder of text files.
    output
        The folder for the marks, the feedback and the list for a person, whose decisions there are kept.
    roster
        A CSV file of the students to expect, and perhaps of the variant that each was given.
    format
        Of the feedback: "text", "markdown", "html", "latex" or "pdf".
    gradescope
        Also write Gradescope's results.json.
    executor
        Shares out the marking, as a `ProcessPoolExecutor` does. Its workers need no access to the files.

    Examples
    --------
    >>> import symmdp as sm, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as here:
    ...     quiz, answers = pathlib.Path(here, "quiz.yaml"), pathlib.Path(here, "answers.csv")
    ...     _ = quiz.write_text("questions: [{id: 1, model: cyclic, at: {gamma: 1}, ask: V(S0), marks: 2}]")
    ...     _ = answers.write_text("student,part,answer\\nAda,1,about 6.682\\nBen,1,7 or so")
    ...     _ = sm.exam(quiz, pathlib.Path(here, "quiz"), formats="text")
    ...     sm.grade(pathlib.Path(here, "quiz"), answers).totals
    {'Ada': Fraction(2, 1), 'Ben': None}
    """
    if format not in FEEDBACK:
        advice = suggestion_or_list(format, FEEDBACK)
        raise InputError(f"there is no format {format} for feedback{advice}")
    keys, out = read_keys(folder), None if output is None else Path(output)
    first = next(iter(keys.values()))
    earlier = earlier_students(out, first.exam, Path(submissions)) if out else []
    try:
        scripts, problems = read_submissions(
            Path(submissions), keys, None if roster is None else Path(roster)
        )
    except InputError as error:
        if out and gradescope and error.file == str(Path(submissions)):
            write_file(out / "results.json", gradescope_refusal(f"the submission {error.cause}"))
        raise
    grades = Grades(first.title, first.exam, list(marked(keys, scripts, executor)), problems)
    if out:
        grades = with_decisions(grades, out)
        write(grades, out, format, gradescope, earlier)
    return grades


def marked(
    keys: Mapping[int, Variant], scripts: Sequence[Script], executor: Executor | None
) -> Iterator[Mark]:
    questions = {number: by_question(variant) for number, variant in keys.items()}
    found = dict(markings(questions, scripts, executor))
    for script in scripts:
        for name, parts in questions[script.variant or next(iter(keys))].items():
            attempt = script.variant, name, texts_of(script, parts)
            for i, part in enumerate(parts):
                marking = for_a_person(doubt) if (doubt := script.doubts.get(part.id)) else found[attempt][i]
                yield Mark(script.student, script.variant, part, script.answers[part.id], marking)


def markings(
    questions: Mapping[int, Mapping[str, list[Part]]], scripts: Sequence[Script], executor: Executor | None
) -> Iterator[tuple[Attempt, list[Marking]]]:
    """Each different attempt at a question is marked once."""
    wanted: dict[tuple[int, str], set[Texts]] = defaultdict(set)
    for script in scripts:
        if script.variant:
            for name, parts in questions[script.variant].items():
                wanted[script.variant, name].add(texts_of(script, parts))
    places = [
        (number, name, batch) for (number, name), own in wanted.items() for batch in batches(sorted(own))
    ]
    jobs = [(questions[number][name], batch) for number, name, batch in places]
    for done, (number, name, batch) in zip(
        shared_out(executor, mark_job, jobs, "Marking"), places, strict=True
    ):
        yield from (((number, name, texts), own) for texts, own in zip(batch, done, strict=True))


def mark_job(job: tuple[list[Part], list[Texts]]) -> list[list[Marking]]:
    return mark_scripts(*job)


def by_question(variant: Variant) -> dict[str, list[Part]]:
    found = defaultdict(list)
    for part in variant.parts:
        found[part.question].append(part)
    return found


def texts_of(script: Script, parts: Sequence[Part]) -> Texts:
    return tuple(script.answers[part.id] for part in parts)


def batches(texts: list[Texts]) -> Iterator[list[Texts]]:
    return (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))


def with_decisions(grades: Grades, out: Path) -> Grades:
    names = [identity(mark.student, mark.part.id) for mark in grades.marks]
    decisions = read_decisions(
        out, set(names), {mark.part.id.casefold(): mark.part.id for mark in grades.marks}
    )
    marks, problems = [], list(grades.problems)
    for name, mark in zip(names, grades.marks, strict=True):
        if decision := decisions.pop(name, None):
            if decision.marks and decision.marks > mark.part.marks:
                given, most = in_figures(decision.marks), in_figures(mark.part.marks)
                cause = f"{given} is more than the {most} marks of part {mark.part.id}"
                raise InputError(cause, decision.part.line, str(decision.file))
            mark = replace(mark, decision=decision.about(mark.ref))
            if mark.decision and mark.decision.earlier:
                problems.append(f"{mark.student}, part {mark.part.id}: {mark.reason}")
        marks.append(mark)
    for decision in decisions.values():
        problems.append(
            f"review.csv: unknown student or part: {decision.student}, {decision.part}; its row is kept"
        )
    return replace(grades, marks=marks, problems=problems, unplaced=list(decisions.values()))


def earlier_students(out: Path, exam: str, submissions: Path) -> list[str]:
    """Those of the last run. A folder is refused if it holds other files that this run would overwrite."""
    check_is_folder(out)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise InputError("is among the submissions; choose another folder", file=str(out))
    if not (held := [name for name in WRITTEN if (out / name).exists()]):
        return []
    try:
        summary = json.loads(read_text(out / "summary.json"))
        if (summary["version"], summary["exam"]) == (VERSION, exam):
            return list(map(str, summary["totals"]))
    except (ValueError, LookupError, TypeError):
        cause = f"holds {held[0]}, which would be overwritten, and no summary.json of an earlier run"
        raise InputError(f"{cause}; choose another folder", file=str(out)) from None
    raise InputError("holds the marks of a different exam; choose another folder", file=str(out))


def write(grades: Grades, out: Path, format: str, gradescope: bool, earlier: Sequence[str]) -> None:
    """All the files are made first and then moved in, and those that they make out of date are removed."""
    written = write_folder(out, files(grades, format, gradescope), (*WRITTEN, "results.json"))
    if not gradescope and any(out.glob("gradescope/*.json")):
        (out / "results.json").unlink(missing_ok=True)
    for stem in map(file_name, earlier):
        own = {f"gradescope/{stem}.json", *(f"feedback/{stem}{suffix}" for suffix in FEEDBACK.values())}
        for name in own - written:
            (out / name).unlink(missing_ok=True)


def files(grades: Grades, format: str, gradescope: bool) -> Iterator[File]:
    yield "summary.json", grades.export("json")
    yield "summary.txt", grades.export()
    yield "review.csv", "\ufeff" + table_text(grades.review_table())  # so that a spreadsheet shows γ as γ
    yield "marks.csv", table_text(grades.marks_table())
    yield "totals.csv", table_text(grades.totals_table())
    for student, marks in tracked(grades.students.items(), "Writing feedback", len(grades.students)):
        yield f"feedback/{file_name(student)}{FEEDBACK[format]}", feedback(grades.title, marks).export(format)
        if gradescope:
            yield f"gradescope/{file_name(student)}.json", gradescope_results(marks)
    if gradescope:
        one, *others = grades.students.values()
        refusal = gradescope_refusal("the submission must be one student's answers, in one file")
        yield "results.json", refusal if others else gradescope_results(one)
