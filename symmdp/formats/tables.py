"""CSV and TSV as spreadsheets save them: any separator, a title row, empty rows, decimal commas."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from symmdp.errors import InputError, suggestion
from symmdp.formats.files import VERSION, check_version
from symmdp.model.written import Text, quoted, refusal

SEPARATORS = ",;\t|"
VERSION_COLUMN = "symmdp_version"  # a column, since a comment would not leave the file a plain table
MAX_TITLE_ROWS = 50
END = "end"  # a last row of our own, which an open quotation mark would swallow
FORMULA = re.compile(r"'*[=+\-@\t\r]")  # how a cell starts that a spreadsheet would evaluate
GROUPED = re.compile(r"(?<![\w.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,])")  # 1,250 may be either of two numbers
THOUSANDS = re.compile(r"\d[.,]\d{3}[.,]\d|\d[\s'’]\d{3}(?![\d/])")


@dataclass(frozen=True)
class Sheet:
    records: list[dict[str, Text]]  # by column; every cell knows its line
    others: list[Text]  # the headings of columns that were not asked for
    separator: str


def parse_table(text: str, columns: Mapping[str, Collection[str]], optional: Collection[str] = ()) -> Sheet:
    """The rows below the header, which is the first row to name all the columns that are not optional.

    `columns` maps each name to other headings that mean the same. Case, spaces and `_` do not count.

    >>> parse_table("Marks\\n\\nNAME;Mark\\nAda;9,5", {"student": ["name"], "mark": []}).records
    [{'student': 'Ada', 'mark': '9,5'}]
    """
    columns, optional = {**columns, VERSION_COLUMN: ()}, (*optional, VERSION_COLUMN)
    meaning = {_key(heading): name for name, others in columns.items() for heading in (name, *others)}
    required = [name for name in columns if name not in optional]
    separator, position, header = _find_header(text, meaning, required)
    names = [meaning.get(_key(heading)) for heading in header]
    for name in columns:
        if names.count(name) > 1:
            raise refusal(f"the column {name} is there twice", header[0])
    records, (*rows, end) = [], _rows(f"{text}\n{END}", separator)
    if end != [END]:
        raise refusal("a quotation mark in this row is never closed", end[0])
    for row in rows[position + 1 :]:
        if row == header:
            continue
        if len(row) > len(header):
            advice = f"put quotes round a cell that holds {separator!r}"
            raise refusal(
                f"this row has {len(row)} cells, but the header has {len(header)}; {advice}", row[0]
            )
        row += [Text("", row[0].line)] * (len(header) - len(row))
        records.append({name: cell for name, cell in zip(names, row, strict=True) if name})
    for version in dict.fromkeys(cell for record in records if (cell := record.pop(VERSION_COLUMN, None))):
        check_version(Text(re.sub(r"[.,]0+$", "", version), version.line))  # pandas may make it 1.0
    others = [heading for heading, name in zip(header, names, strict=True) if heading and not name]
    return Sheet(records, others, separator)


def with_decimal_points(cells: Sequence[Text], separator: str) -> list[Text]:
    """Cells that hold numbers, with decimal commas made points. The clear cells settle what 1,250 means."""
    clear = {mark for cell in set(cells) for mark in re.findall(r"\d([.,])\d", GROUPED.sub("", cell))}
    marks = clear or {"," if separator == ";" else "."}
    for cell in cells:
        if THOUSANDS.search(cell):
            raise refusal(f"write {quoted(cell)} without separators between its thousands", cell)
        if (grouped := GROUPED.search(cell)) and marks != {grouped[1]}:
            whole, fraction = grouped[0].replace(grouped[1], ""), grouped[0] + "0"
            raise refusal(f"{quoted(cell)} has two readings; write {whole} or {fraction}", cell)
    return [Text(re.sub(r"(?<=\d),(?=\d)", ".", cell), cell.line) if "," in cell else cell for cell in cells]


def table_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """CSV with a last column for the format version. No cell is a formula to a spreadsheet.

    `parse_table` takes off that column, and the quotes that guard the cells.
    """
    out = io.StringIO()
    cells = ([*map(_guarded, map(str, row)), VERSION if i else VERSION_COLUMN] for i, row in enumerate(rows))
    csv.writer(out, delimiter=separator).writerows(cells)
    return out.getvalue()


def _guarded(cell: str) -> str:
    return "'" + cell if FORMULA.match(cell) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", cell) else cell


def _key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "", heading.casefold())


def _rows(text: str, separator: str) -> Iterator[list[Text]]:
    """The rows that are neither empty nor comments, without empty cells at their ends."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for written in reader:
            cells = [cell.strip() for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (len(cells) == 1 and cells[0].startswith("#")):
                yield [
                    Text(cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell, line)
                    for cell in cells
                ]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this is not valid CSV: {error}", line) from None


def _find_header(text: str, meaning: Mapping[str, str], required: list[str]) -> tuple[str, int, list[Text]]:
    def missing(row: list[Text]) -> list[str]:
        found = {meaning.get(_key(cell)) for cell in row}
        return [name for name in required if name not in found]

    candidates = [
        (separator, position, row)
        for separator in SEPARATORS
        for position, row in enumerate(islice(_rows(text, separator), MAX_TITLE_ROWS))
    ]
    if not candidates:
        raise InputError("the file is empty", 1)
    separator, position, header = min(candidates, key=lambda found: (len(missing(found[2])), found[1]))
    if absent := missing(header):
        slips = [h for h in header if _key(h) not in meaning and suggestion(h, absent)]
        advice = (
            f"; is {quoted(slips[0])} misspelt?" if slips else f"; the header must name {', '.join(required)}"
        )
        raise refusal(f"there is no column {' or '.join(absent)}{advice}", header[0])
    return separator, position, header
