"""Reading a class's answers from a spreadsheet or a folder. What does not fit is reported."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from symmdp.errors import InputError, located
from symmdp.exams.keys import Variant
from symmdp.formats import parse_table, read_text
from symmdp.model.written import Text, quoted

STUDENT = {"student": ["student id", "student name", "candidate"], "variant": ["version", "paper"]}
LONG = {**STUDENT, "part": ["part id", "question"], "answer": ["response"]}
PART = r"(?:(?:part|question|q)\.? *)?"
HEADING = re.compile(rf"(?:#+ *|\*\*)?{PART}(?P<label>\d+ ?\([a-z]\)|\(?[\w-]+(?:\.\w+)*\)?)", re.IGNORECASE)
VARIANT = re.compile(r"\W*(?:variant|version|paper)\W*(\d+)\W*", re.IGNORECASE)
MOST_NAMED = 10  # students in one message

Start = tuple[int, str, str]  # of an answer in a file: its line, its part, and the rest of the line


class Entry(NamedTuple):
    """One row of a spreadsheet, or one answer in a file. A file that cannot be read has only a `fault`."""

    place: str
    student: str
    variant: str = ""
    part: str = ""
    answer: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Script:
    """One student's answers, by part. The parts that have a doubt go straight to a person."""

    student: str
    variant: int | None
    answers: Mapping[str, str]
    doubts: Mapping[str, str]


def student_key(name: str) -> str:
    """What is left of a name without its case, its spacing, and stray marks at its ends."""
    key = " ".join(normalize("NFKC", name).casefold().split())
    return key.strip(" .,;:*'\"\0\u200b") or key


def part_named(label: str, parts: Sequence[str]) -> str | None:
    """The part that "Q1(a)" or "1A" stands for, where only one fits."""

    def key(text: str) -> str:
        return re.sub(rf"^{PART}(?=\d)|(?<!\d)[\W_]|[\W_](?!\d)", "", text.casefold())

    fits = [label] if label in parts else [part for part in parts if key(part) == key(label)]
    return fits[0] if len(fits) == 1 else None


def variant_named(label: str) -> int | None:
    found = re.fullmatch(
        r"(?:variant|version|paper|v)?\W?(\d{1,9})(?:[.,]0+)?(?:e\+?0+)?", label, re.IGNORECASE
    )
    return int(found[1]) if found else None


def read_submissions(
    path: Path, keys: Mapping[int, Variant], roster: Path | None = None
) -> tuple[list[Script], list[str]]:
    """The scripts, in the order in which they come, and the problems that were met."""
    parts = [part.id for part in next(iter(keys.values())).parts]
    entries = list((in_folder if path.is_dir() else in_sheet)(path, parts))
    problems = []
    by_student: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.student:
            by_student[student_key(entry.student)].append(entry)
        else:
            problems.append(f"{entry.place}: no student is named for the answer {quoted(entry.answer)}")
    if not by_student:
        raise InputError("holds no student's answers", file=str(path))
    if not any(each.answer for each in entries):
        problems.append(f"{path.name}: every answer is blank")
    if roster:
        problems += enrol(by_student, roster)
    scripts = [script(own, keys, parts, problems) for own in by_student.values()]
    return scripts, [*problems, *left_out(by_student.values(), next(iter(keys.values())))]


def left_out(students: Iterable[Sequence[Entry]], variant: Variant) -> Iterator[str]:
    """A part that is absent, and not just blank, may be under another spelling of the student's name."""
    parts, absent = tuple(part.id for part in variant.parts), defaultdict[str, list[str]](list)
    for own in students:
        given = {part_named(entry.part, parts) for entry in own}
        for part in variant.parts:
            if part.answers and part.id not in given:
                absent[part.id].append(quoted(own[0].student))
    for missing, names in absent.items():
        more = f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)
        yield f"part {missing} is missing for {', '.join(names[:MOST_NAMED])}{more}"


def enrol(by_student: Mapping[str, list[Entry]], roster: Path) -> Iterator[str]:
    """Adds the variants that the roster gives, and reports who is in only one of the two."""
    with located(file=roster):
        records = parse_table(read_text(roster), STUDENT, optional=["variant"]).records
    for record in records:
        if own := by_student.get(student_key(record["student"])):
            own.append(Entry(place_of(roster, record["student"]), own[0].student, record.get("variant", "")))
        elif record["student"]:
            yield f"{place_of(roster, record['student'])}: {quoted(record['student'])} has submitted nothing"
    enrolled = {student_key(record["student"]) for record in records}
    for key, own in by_student.items():
        if key not in enrolled:
            yield f"{own[0].place}: {quoted(own[0].student)} is an unknown student, who is not in the roster"


def place_of(path: Path, cell: Text) -> str:
    return f"{path.name}, line {cell.line}"


def script(
    entries: Sequence[Entry], keys: Mapping[int, Variant], parts: Sequence[str], problems: list[str]
) -> Script:
    student, texts = str(entries[0].student), defaultdict[str, list[str]](list)
    unplaced = []

    def report(entry: Entry, cause: str) -> str:
        problems.append(f"{entry.place}: {quoted(student)}: {cause}")
        return cause

    for entry in {each.student: each for each in entries if each.student != student}.values():
        report(entry, f"{quoted(entry.student)} is taken for the same student")
    for entry in entries:
        if entry.fault:
            unplaced.append(report(entry, entry.fault))
        elif part := part_named(entry.part, parts):
            if texts[part]:
                report(entry, f"duplicate answer to part {part}")
            texts[part].append(str(entry.answer))
        elif entry.part or entry.answer:
            unplaced.append(
                report(entry, f"unknown part {quoted(entry.part)}, answered {quoted(entry.answer)}")
            )
    given = {part: list(dict.fromkeys(filter(None, texts[part]))) for part in parts}
    doubts = {part: unplaced[0] for part in parts if unplaced and not given[part]}
    doubts |= {
        part: "it was submitted more than once, with different answers" for part in parts if given[part][1:]
    }
    variant, cause = variant_of(entries, keys)
    if cause:
        doubts = dict.fromkeys(parts, report(entries[0], cause))
    return Script(student, variant, {part: "\n\n".join(own) for part, own in given.items()}, doubts)


def variant_of(entries: Sequence[Entry], keys: Mapping[int, Variant]) -> tuple[int | None, str]:
    """A student's variant, or else why it is not known."""
    stated = {variant_named(each.variant) or each.variant: each.variant for each in entries if each.variant}
    if len(stated) > 1:
        return None, f"more than one variant is given: {', '.join(map(quoted, stated.values()))}"
    if not stated:
        return (next(iter(keys)), "") if len(keys) == 1 else (None, "no variant is given")
    number, label = stated.popitem()
    return (int(number), "") if number in keys else (None, f"unknown variant {quoted(label)}")


def in_sheet(path: Path, parts: Sequence[str]) -> Iterator[Entry]:
    """A row for each answer or, as a form saves them, a row for each student with a column for each part."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".zip"):
        raise InputError(
            "is not a CSV file or a folder; save it as CSV (UTF-8), or unpack it", file=str(path)
        )
    with located(file=path):
        records, is_wide = records_in(read_text(path), parts)
    for row in records:
        student, variant = row["student"], row.get("variant", "")
        for part in parts if is_wide else [row["part"]]:
            if (answer := row.get(part if is_wide else "answer")) is None:
                yield Entry(path.name, student, fault=f"there is no column for part {part}")
            elif student or answer:
                yield Entry(place_of(path, answer), student, variant, part, answer)


def records_in(text: str, parts: Sequence[str]) -> tuple[Sequence[Mapping[str, Text]], bool]:
    """The rows of a spreadsheet, and whether it has a column for each part."""
    try:
        return parse_table(text, LONG, ["variant"]).records, False
    except InputError as as_long:
        columns = STUDENT | {part: [f"q{part}", f"part {part}"] for part in parts}
        try:
            return parse_table(text, columns, ["variant", *parts[1:]]).records, True
        except InputError as as_wide:
            is_wide = "no column" in as_long.cause and "no column" not in as_wide.cause
            raise (as_wide if is_wide else as_long) from None


def in_folder(folder: Path, parts: Sequence[str]) -> Iterator[Entry]:
    """A file for each student, or a folder of files for each. Its name is the student's."""
    for path in sorted(folder.rglob("*")):
        names = path.relative_to(folder).parts
        if path.is_file() and not any(name.startswith((".", "__MACOSX")) for name in names):
            yield from in_file(path, names[0] if names[1:] else path.stem, parts)


def in_file(path: Path, name: str, parts: Sequence[str]) -> Iterator[Entry]:
    """A line "variant: 3", and each answer after a heading such as "1a:". A file may hold just one part."""
    student = normalize("NFC", name.encode(errors="replace").decode())
    place = path.name.encode(errors="replace").decode()
    try:
        lines = read_text(path).splitlines()
    except InputError as error:
        yield Entry(place, student, fault=f"the file {error.cause}")
        return
    for number, line in enumerate(lines, 1):
        if found := VARIANT.fullmatch(line):
            yield Entry(f"{place}, line {number}", student, found[1])
            lines[number - 1] = ""
    starts, doubtful = starts_of_answers(lines, parts)
    for i, label, _ in doubtful:
        yield Entry(f"{place}, line {i + 1}", student, fault=f"it is not clear that {label} starts a part")
    if not starts:
        part = part_named(path.stem, parts) if path.stem != name else None
        fault = "" if part else f"no answer in the file starts with its part, as in “{parts[0]}: …”"
        yield Entry(place, student, "", part or "", "\n".join(lines).strip(), fault)
    for (start, label, rest), end in zip(
        starts, [*(each[0] for each in starts[1:]), len(lines)], strict=False
    ):
        answer = "\n".join([rest, *lines[start + 1 : end]]).strip()
        yield Entry(f"{place}, line {start + 1}", student, "", label, answer)


def starts_of_answers(lines: Sequence[str], parts: Sequence[str]) -> tuple[list[Start], list[Start]]:
    """The sure ones and the doubtful. Beside headings with a colon, "2." may number some working."""
    sure = headings(lines, parts, r"\**:\**")
    loose = headings(lines, parts, r"(?:[.)]|(?<=\))|\**$)\**(?!\S)")
    if not sure:
        return loose, []
    left = set(parts) - {part_named(label, parts) for _, label, _ in sure}
    others = [start for start in loose if part_named(start[1], parts) in left]
    doubtful = [start for start in others if start[1].strip("()").isdecimal()]
    return sorted({*sure, *others} - {*doubtful}), doubtful


def headings(lines: Sequence[str], parts: Sequence[str], ending: str) -> list[Start]:
    """The lines that open with a part's name, or with what must be meant for one, such as 1z."""
    found = []
    for i, line in enumerate(lines):
        heading = re.match(HEADING.pattern + ending, line.strip(), re.IGNORECASE)
        if not heading or re.fullmatch(r"[\d.()]+", line.strip()):  # a number alone is an answer
            continue
        if part_named(label := heading["label"], parts) or re.fullmatch(r"\d+[a-z]", label):
            found.append((i, label, line.strip()[heading.end() :]))
    return found
