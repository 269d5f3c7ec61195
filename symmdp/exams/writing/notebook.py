"""A paper as a Jupyter notebook. Its cells show how each line was read, and judge it only for practice."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from symmdp.checking.judge import vocabulary_of
from symmdp.exams.keys import Part
from symmdp.formats import VERSION, describe
from symmdp.syntax import to_text

NAMES = ("symbols", "states", "actions", "observations", "policies", "dimensions", "parameters")
READING = "Type your working between the quotes, and run the cell to see how each line is read."
PRACTICE = "Type your working between the quotes, and run the cell to have each line checked."


def _known(part: Part, practice: bool) -> dict[str, Any]:
    if part.source is None:
        return {}
    if not practice or part.kind == "switch" or part.in_place or part.is_list:
        names = {key: list(getattr(vocabulary_of(part.model), key)) for key in NAMES}
        return names | ({"topic": part.kind} if part.is_list else {})
    solving = {"solving": to_text(part.answers[0].subject)} if part.kind == "threshold" else {}
    return {"model": describe(part.source), "at": dict(part.at), **solving}


def paper_notebook(front: str, texts: Iterable[tuple[str, Part | None]], practice: bool) -> str:
    """`texts` are the Markdown of the paper, each with the part that it asks, if any."""
    cells, known = [], {}
    for text, part in texts:
        cells.append(("markdown", text))
        if part:
            cells.append(("code", f'answer({part.id!r}, r"""\n\n""")'))
            known[part.id] = _known(part, practice)
    setup = f"# Run this cell first.\nfrom symmdp.exams.sheet import Sheet\n\nanswer = Sheet({known!r})"
    return notebook(
        [("markdown", f"{front}\n\n{PRACTICE if practice else READING}"), ("code", setup), *cells]
    )


def notebook(cells: Sequence[tuple[str, str]]) -> str:
    def cell(number: int, kind: str, source: str) -> dict[str, Any]:
        unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        return {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": source, **unrun}

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    content = {
        "cells": [cell(number, *each) for number, each in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "symmdp": {"version": VERSION}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"
