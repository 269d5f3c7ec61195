"""Opening a model: a file of any kind that symmdp reads, or a built-in example."""

import os
from collections.abc import Mapping
from pathlib import Path

from symmdp.errors import InputError, located, suggestion
from symmdp.formats.description import from_description
from symmdp.formats.files import Source, read_text
from symmdp.formats.spreadsheet import from_table
from symmdp.formats.yaml_text import parse_yaml
from symmdp.model import MDP

EXAMPLES = Path(__file__).parent.parent / "examples"
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def load(source: Source, folder: Source = "") -> MDP:
    """The model in a YAML, JSON, CSV, TSV, .pomdp or .mdp file, or the built-in example of that name.

    A relative path is taken from `folder`.

    Examples
    --------
    >>> load("cyclic").states
    ('S0', 'S1', 'S2', 'S3')
    """
    path = _path(source, folder)
    suffix = path.suffix.casefold()
    with located(file=source if path.parent == EXAMPLES else path):
        if suffix in WORKBOOKS:
            raise InputError("a workbook cannot be read; save the sheet as CSV")
        text = read_text(path)
        if suffix in (".csv", ".tsv"):
            return from_table(text, path.stem)
        description = parse_yaml(text)
        if isinstance(description, dict):
            description.setdefault("name", path.stem)
        return from_description(description)


def examples() -> Mapping[str, str]:
    """The name of each built-in model, with a line about it.

    >>> "cyclic" in examples()
    True
    """
    paths = sorted(EXAMPLES.glob("*.yaml"), key=lambda path: path.stem)
    return {path.stem: read_text(path).partition("\n")[0].removeprefix("# ") for path in paths}


def _path(source: Source, folder: Source) -> Path:
    path, built_in = Path(folder, source), [path.stem for path in EXAMPLES.glob("*.yaml")]
    if str(source) in built_in and not os.path.isfile(path):
        return EXAMPLES / f"{source}.yaml"
    if not os.path.exists(path):
        near = [str(Path(source).with_name(other.name)) for other in path.parent.glob("*.*")]
        advice = suggestion(str(source), [*built_in, *near]) or "; symmdp examples lists the built-in ones"
        raise InputError(f"there is no file or built-in model {source}{advice}")
    return path
