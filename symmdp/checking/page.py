"""A page of working as rows: LaTeX's scaffolding goes, and a formula over several lines is joined."""

import re
from typing import NamedTuple

SCAFFOLDING = re.compile(
    r"\\(?:begin|end)\{(?!\w*matrix|d?cases|array)[\w*]+\}(?:\[[^\]]*\]|\{\d\})?|\\(?:label|tag\*?|intertext)\{[^{}]*\}"
    r"|\\(?:nonumber|notag|item|noindent|par|hfill|checkmark|qed)\b|(?<![\d\\])(?<!\d )%.*|^\s*(?:```|#+ ).*"
)
TABLE = re.compile(r"\\(begin|end)\{(?:\w*matrix|d?cases|array)\}")
UNFINISHED = re.compile(r"(?:[+·×=/]|[-−] *|\\cdot|\\times)(?<![-−]{2})[\s&]*(?:\\\\)?\s*$")
GOES_ON = re.compile(
    r"(?:[\s&]|\\q?quad|\{\})*(?:[+·×]|\\cdot|\\times|[-−](?![^=<>≈≤≥]*[=<>≈≤≥])(?![-−]| ?[A-Za-z]{3,} ))"
)
BLOCK = re.compile(r"[⎡⎢⎣][^⎤⎥⎦]*[⎤⎥⎦]|[⎧⎪⎨⎩].*?(?=\s{3}|$)")


class Row(NamedTuple):
    number: int  # of the line on which it starts
    text: str


def rows(text: str) -> list[Row]:
    """The rows that are not blank."""
    lines = re.split(r"\r\n?|\n", text)
    first = next((i for i, line in enumerate(lines) if line.startswith(r"\begin{document}")), 0)
    found: list[Row] = []
    pieces: list[str] = []
    tables = 0
    for number, line in enumerate(flattened(lines)[first:], first + 1):
        line = SCAFFOLDING.sub("", line)
        if (
            pieces
            and line.strip()
            and (tables > 0 or UNFINISHED.search(pieces[-1][-40:]) or GOES_ON.match(line))
        ):
            pieces[-1] = pieces[-1] if tables > 0 else pieces[-1].rstrip().removesuffix("\\\\")
            pieces.append(line.strip())
        else:
            found[-1:] = [Row(found[-1].number, " ".join(pieces))] if pieces else found[-1:]
            pieces, tables = [line] if line.strip() else [], 0
            found += [Row(number, line)] if pieces else []
        tables += sum(1 if side == "begin" else -1 for side in TABLE.findall(line))
    return [*found[:-1], Row(found[-1].number, " ".join(pieces))] if pieces else found


def sub_rows(text: str) -> list[str]:
    r"""The text between those \\ that are in no matrix."""
    cuts, tables = [0], 0
    for found in re.finditer(rf"{TABLE.pattern}|\\\\(?:\[\w+\])?", text):
        tables += {"begin": 1, "end": -1, None: 0}[found[1]]
        cuts += found.span() if not found[1] and tables == 0 else ()
    return [text[start:end] for start, end in zip(cuts[::2], [*cuts[1::2], len(text)], strict=True)]


def flattened(lines: list[str]) -> list[str]:
    """Puts each matrix and formula by cases that is drawn over several lines back on one."""
    lines = list(lines)
    for top in range(len(lines)):
        if not BLOCK.search(lines[top]):
            continue
        bottom, opened = top, 0
        for bottom in range(top, len(lines)):
            opened += sum(map(lines[bottom].count, "⎡⎧")) - sum(map(lines[bottom].count, "⎣⎩"))
            if opened <= 0:
                break
        lines[top : bottom + 1] = one_line(lines[top : bottom + 1])
    return lines


def one_line(drawn: list[str]) -> list[str]:
    blocks: dict[int, list[re.Match[str]]] = {}
    for line in drawn:
        for found in BLOCK.finditer(line):
            blocks.setdefault(found.start(), []).append(found)
    middle = (len(drawn) - 1) // 2
    line = drawn[middle]
    for start, found_rows in sorted(blocks.items(), reverse=True):
        if found_rows[0][0][0] == "⎧":
            written = "{" + "; ".join(row[0][1:].strip() for row in found_rows) + "}"
        else:
            cells = (re.split(r"\s{2,}", row[0][1:-1].strip()) for row in found_rows)
            written = "[" + "; ".join(", ".join(row) for row in cells) + "]"
        line = line[:start].ljust(start) + written + line[max(row.end() for row in found_rows) :]
    return [line if i == middle else "" for i in range(len(drawn))]
