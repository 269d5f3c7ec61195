"""From an object to a string, a file or a notebook's output."""

import json
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path

from symmdp.display import Display
from symmdp.errors import InputError, suggestion_or_list
from symmdp.formats import write_file
from symmdp.render import markdown, text
from symmdp.render.document import Detail, Document
from symmdp.render.folding import abridged, unfolded
from symmdp.syntax import Notation

# The module and function that write each format. They are imported when needed.
WRITERS = {
    "text": ("text", "write"),
    "markdown": ("markdown", "write"),
    "latex": ("latex", "write"),
    "latex-fragment": ("latex", "write_fragment"),
    "html": ("html", "write"),
    "pdf": ("pdf", "write"),
}
FORMATS = (*WRITERS, "json")
SUFFIXES = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".pdf": "pdf",
    ".json": "json",
}


def export(
    subject: Display, format: str = "text", notation: Notation | str | None = None, detail: Detail = "board"
) -> str | bytes:
    """See `Display.export`."""
    if format not in FORMATS:
        advice = suggestion_or_list(format, FORMATS)
        raise InputError(f"there is no format {format}{advice}")
    if format == "json":
        return json.dumps(subject.data(), indent=2) + "\n"
    document = subject.document()
    document = Document(document.title, unfolded(document.blocks, detail), notation or document.notation)
    module, function = WRITERS[format]
    return getattr(import_module(f"symmdp.render.{module}"), function)(document)


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's suffix asks for."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(f"its suffix names no format; use one of {', '.join(SUFFIXES)}", file=str(path))
    return SUFFIXES[suffix]


def save(
    subject: Display,
    path: str | PathLike[str],
    format: str | None = None,
    notation: Notation | str | None = None,
    detail: Detail = "board",
) -> None:
    """See `Display.save`."""
    write_file(path, export(subject, format or format_of(path), notation, detail))


def notebook_bundle(document: Document) -> dict[str, str]:
    """Markdown, which Jupyter and code hosts typeset in their own theme, and text for everything else."""
    short = replace(document, blocks=abridged(document.blocks))
    return {"text/markdown": markdown.write(short, markdown.NotebookWriter), "text/plain": text.write(short)}
