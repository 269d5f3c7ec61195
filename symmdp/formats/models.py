"""Opening and saving a model, in the format that the name of its file shows."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from glob import glob
from pathlib import Path

from symmdp.errors import InputError, located, suggestion
from symmdp.formats.cassandra import from_cassandra, to_cassandra
from symmdp.formats.description import describe, from_description
from symmdp.formats.exporting import stripped
from symmdp.formats.files import Source, read_text, write_file
from symmdp.formats.prism import to_prism
from symmdp.formats.spreadsheet import from_table, to_table
from symmdp.formats.toy_text import from_gymnasium
from symmdp.formats.yaml_text import parse_yaml, yaml_text
from symmdp.model import MDP

EXAMPLES = Path(__file__).parent.parent / "examples"
GYMNASIUM = "gymnasium:"
SUFFIXES = {
    **{".yaml": "yaml", ".yml": "yaml", ".json": "json", ".csv": "csv", ".tsv": "tsv"},
    **{".pomdp": "cassandra", ".mdp": "cassandra", ".prism": "prism", ".pm": "prism", ".nm": "prism"},
}
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def load(source: Source, folder: Source = "") -> MDP:
    """The model in a YAML, JSON, CSV, TSV, .pomdp, .mdp or .npz file, or the built-in example of that name.

    A relative path is taken from `folder`. "gymnasium:FrozenLake-v1" names a toy-text environment.

    Examples
    --------
    >>> load("cyclic").states
    ('S0', 'S1', 'S2', 'S3')
    """
    if str(source).startswith(GYMNASIUM):
        return from_gymnasium(str(source).removeprefix(GYMNASIUM))
    path = _path(source, folder)
    suffix = path.suffix.casefold()
    with located(file=source if path.parent == EXAMPLES else path):
        if suffix in WORKBOOKS:
            raise InputError("a workbook cannot be read; save the sheet as CSV")
        if suffix == ".npz":
            from symmdp.formats.npz import from_npz

            return from_npz(path, path.stem)
        if SUFFIXES.get(suffix) == "prism":
            raise InputError("the PRISM language can be written, but not read")
        text = read_text(path)
        if suffix in (".pomdp", ".mdp"):
            return from_cassandra(text, path.stem)
        if suffix in (".csv", ".tsv"):
            return from_table(text, path.stem)
        description = parse_yaml(text)
        if isinstance(description, dict):
            description.setdefault("name", path.stem)
        return from_description(description)


def convert(mdp: MDP, path: Source, to: str | None = None, without: Iterable[str] = ()) -> None:
    """Write a model file. What the format cannot hold is refused by name, and then nothing is written.

    Parameters
    ----------
    to
        yaml, json, csv, tsv, cassandra, prism, mdptoolbox or quantecon. By default the suffix decides.
    without
        Keys to leave out, such as "start" or "policies".
    """
    to = to or SUFFIXES.get(Path(path).suffix.casefold())
    if to is None or to not in WRITERS:
        fault = f"there is no model format {to}" if to else f"the name {path} does not show a model format"
        raise InputError(f"{fault}; choose one with --to (in Python, to=): {', '.join(WRITERS)}")
    write_file(path, WRITERS[to](stripped(mdp, without)))


def _archive(mdp: MDP, layout: str) -> bytes:
    from symmdp.formats.npz import to_npz

    return to_npz(mdp, layout)


WRITERS: Mapping[str, Callable[[MDP], str | bytes]] = {
    "yaml": lambda mdp: yaml_text(describe(mdp)),
    "json": lambda mdp: json.dumps(describe(mdp), ensure_ascii=False, indent=1) + "\n",
    "csv": to_table,
    "tsv": partial(to_table, separator="\t"),
    "cassandra": to_cassandra,
    "prism": to_prism,
    "mdptoolbox": partial(_archive, layout="mdptoolbox"),
    "quantecon": partial(_archive, layout="quantecon"),
}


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
        near = [str(Path(source).parent / name) for name in glob("*.*", root_dir=path.parent)]
        advice = suggestion(str(source), [*built_in, *near]) or "; symmdp examples lists the built-in ones"
        raise InputError(f"there is no file or built-in model {source}{advice}")
    return path
