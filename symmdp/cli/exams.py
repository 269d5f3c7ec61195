"""The commands that write, grade and audit exams."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import symmdp as sm
from symmdp.cli.options import TERMINAL, At, Output, app, open_model
from symmdp.errors import InputError, located


@app.command
def exam(
    file: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    variants: int | None = None,
    format: tuple[str, ...] = (),
) -> None:
    """Write an exam's papers, verified solutions and keys.

    Parameters
    ----------
    output
        The folder to write. One that holds a different exam is refused.
    variants
        How many different papers to make.
    format
        pdf (the default), latex, html, markdown, text, notebook, moodle or qti. May be repeated.
    """
    from symmdp.exams.cores import cores

    with cores() as pool:
        TERMINAL.show(sm.exam(file, output, variants, format, pool))


@app.command
def grade(
    folder: Path,
    submissions: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    roster: Path | None = None,
    format: str = "text",
    gradescope: bool = False,
) -> None:
    """Mark a class's typed answers. Grade again into the same folder to take in a person's marks.

    Parameters
    ----------
    folder
        What symmdp exam wrote.
    submissions
        A CSV file with the columns student, variant, part and answer, or a folder of text files.
    output
        The folder for the marks, the feedback, the summary and the list for a person.
    roster
        A CSV file of the students to expect, and perhaps of the variant that each was given.
    format
        Of the feedback: text, markdown, html, latex or pdf.
    gradescope
        Also write Gradescope's results.json.
    """
    TERMINAL.show(
        sm.grade(folder, submissions, output, roster=roster, format=format.lower(), gradescope=gradescope)
    )


@app.command
def audit(
    source: str,
    asked: str,
    answer: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    variant: int | None = None,
    at: At = (),
    out: Output = TERMINAL,
) -> int:
    """Say whether your own answer is right and, if not, whether another convention explains it.

    Parameters
    ----------
    source
        A model, or a folder that symmdp exam wrote.
    asked
        A quantity of the model, such as "V(S0)", or a part of the exam, such as 1b.
    answer
        As a student would type it.
    variant
        Of the exam, where it has several.
    """
    is_exam = Path(source, "keys").is_dir()
    if is_exam and at:
        raise InputError("--at goes with a model; a part of an exam has its own values")
    with located(file=source):
        found = sm.audit(source if is_exam else open_model(source, at), asked, answer, variant)
    out.show(found)
    return int(not found.holds)
