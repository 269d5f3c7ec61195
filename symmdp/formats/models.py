"""Opening and saving a model, in the format that the name of its file shows."""

import gc
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from glob import glob
from pathlib import Path

from symmdp.errors import InputError, located, suggestion
from symmdp.formats.cassandra import from_cassandra, to_cassandra
from symmdp.formats.description import describe, from_description
from symmdp.formats.exporting import stripped
from symmdp.formats.files import Source, as_path, read_text, write_file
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
SURROGATES = re.compile(r"\\\\|(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})", re.IGNORECASE)
UNPRINTABLE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufffe\uffff]")  # which YAML changes or refuses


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
    with located(file=source if path.parent == EXAMPLES else path), _without_collection():
        if suffix in WORKBOOKS:
            raise InputError("a workbook cannot be read; save the sheet as CSV")
        if suffix == ".npz":
            from symmdp.formats.npz import from_npz

            return from_npz(path, path.stem)
        if SUFFIXES.get(suffix) == "prism":
            raise InputError("the PRISM language can be written, but not read")
        return READERS.get(SUFFIXES.get(suffix, ""), _from_yaml)(read_text(path), path.stem)


def _from_yaml(text: str, name: str) -> MDP:
    description = parse_yaml(text)
    if isinstance(description, dict):
        description.setdefault("name", name)
    return from_description(description)


def _from_json(text: str, name: str) -> MDP:
    """JSON is YAML, except that it may escape one character as two surrogates."""
    return _from_yaml(SURROGATES.sub(lambda m: json.loads(f'"{m[0]}"') if m[1] else m[0], text), name)


def _to_json(mdp: MDP) -> str:
    text = json.dumps(describe(mdp), ensure_ascii=False, indent=1) + "\n"
    return UNPRINTABLE.sub(lambda m: json.dumps(m[0])[1:-1], text)


READERS: Mapping[str, Callable[[str, str], MDP]] = {
    "json": _from_json,
    "csv": from_table,
    "tsv": from_table,
    "cassandra": from_cassandra,
}


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector, which would scan every cell of a long file again and again for nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def convert(mdp: MDP, path: Source, to: str | None = None, without: Iterable[str] = ()) -> None:
    """Write a model file. What the format cannot hold is refused by name, and then nothing is written.

    Parameters
    ----------
    to
        yaml, json, csv, tsv, cassandra, prism, mdptoolbox or quantecon. By default the suffix decides.
    without
        Keys to leave out, such as "start" or "policies".
    """
    to = str(to).casefold() if to else SUFFIXES.get(as_path(path).suffix.casefold())
    if to is None or to not in WRITERS:
        fault = f"there is no model format {to}" if to else f"the name {path} does not show a model format"
        raise InputError(f"{fault}; choose one with --to (in Python, to=): {', '.join(WRITERS)}")
    write_file(path, WRITERS[to](stripped(mdp, without)))


def _archive(mdp: MDP, layout: str) -> bytes:
    from symmdp.formats.npz import to_npz

    return to_npz(mdp, layout)


WRITERS: Mapping[str, Callable[[MDP], str | bytes]] = {
    "yaml": lambda mdp: yaml_text(describe(mdp)),
    "json": _to_json,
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
    path, built_in = as_path(folder) / as_path(source), [path.stem for path in EXAMPLES.glob("*.yaml")]
    if str(source) in built_in and not os.path.isfile(path):
        return EXAMPLES / f"{source}.yaml"
    if not os.path.exists(path):
        near = [str(Path(source).parent / name) for name in glob("*.*", root_dir=path.parent)]
        advice = suggestion(str(source), [*built_in, *near]) or "; symmdp examples lists the built-in ones"
        raise InputError(f"there is no file or built-in model {source}{advice}")
    return path
