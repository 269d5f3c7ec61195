"""A page of working as rows: LaTeX's scaffolding goes, and a formula over several lines is joined."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symmdp.checking.printed import CASE, flattened, unwrapped, without_folds

SCAFFOLDING = re.compile(
    r"\\(?:begin|end)\{(?!\w*matrix|d?cases|array)[\w*]+\}(?:\[[^\]]*\]|\{\d\})?"
    r"|\\(?:label|tag\*?|intertext|hspace\*?)\{[^{}]*\}|\\item\[[^\]]{0,20}\]|\\(?:includegraphics|usepackage)\b.*"
    r"|\\(?:nonumber|notag|item|noindent|par|hfill|checkmark|qed|newline|small|mdpfit)\b"
    r"|(?<![\d\\])(?<!\d )%.*|(?<=\d )% ?[A-Za-z].*|^[\s=]*$|^\s*(?:```|#+ |\\(?:sub)*section\b).*"
)
SYSTEM = re.compile(  # equations under one brace, where a formula by cases has a value before its condition
    r"(?:\\left\\\{\s*)?\\begin\{(d?cases|array)\}(?:\{[lcr|]+\})?"
    r"(?=(?:(?!\\\\|\b(?:if|for|when)\b)[^&]){1,200}?&?\s*=)"
    r"((?:(?!\\begin).)*?)\\end\{\1\}(?:\s*\\right\.)?",
    re.DOTALL,
)
TABLE = re.compile(r"\\(begin|end)\{(?:\w*matrix|d?cases|array)\}")
UNFINISHED = re.compile(r"(?:[+·×/]|(?<![-−])[-−]|\\cdot|\\times|\\allowbreak)[\s&]*(?:\\\\)?\s*$")
GOES_ON = re.compile(r"(?:[\s&]|\\q?quad|\{\})*(?:[+·×/]|\\cdot|\\times)")
RELATED = re.compile(r"[=<>≈≤≥≠∈~]|\\(?:[lgn]eq?|approx|in)\b")
WORDS = re.compile(
    r"(?<![\\·])\b(?!gamma|alpha|beta|and|or)[A-Za-z]{2,} (?!gamma|alpha|beta|and|or)[A-Za-z]{2,}\b"
)
VALUE = re.compile(r"[VvUQqπ][*^_(]")
RECENT = 200  # lines of one row that are searched for an open bracket or a condition
MARGIN_COLUMN = 40  # a line that is indented further, and continues no chain, is the rest of a remark


class Row(NamedTuple):
    number: int  # of the line on which it starts
    text: str
    depth: int = 0  # how far it is folded under other rows, in a worked solution


def rows(text: str) -> list[Row]:
    """The rows that are not blank."""
    found: list[tuple[Row, list[str]]] = []
    tables, previous = 0, -1
    for row in body(text):
        line, above = row.text, found[-1][1] if found else []
        adjacent = above and row.number == previous + 1
        in_margin = above and row.depth > found[-1][0].depth and is_condition(line)
        if in_margin or (adjacent and (tables > 0 or continues(above, line))):
            above.append(line)
        elif indentation(line) < MARGIN_COLUMN or RELATED.match(line.lstrip(" &")):
            found.append((row, [line]))
            tables = 0
        tables += sum(1 if side == "begin" else -1 for side in TABLE.findall(line))
        previous = row.number
    return [row._replace(text=joined(lines)) for row, lines in found]


def body(text: str) -> Iterator[Row]:
    """The lines that are not blank, without a LaTeX preamble, scaffolding, or tables."""
    lines = flattened(re.split(r"\r\n?|\n", SYSTEM.sub(unbraced, text)))
    preamble = next((i for i, line in enumerate(lines) if line.startswith(r"\begin{document}")), 0)
    until = None
    braces: list[str] = []
    for i in range(preamble, len(lines)):
        if re.search(r"\\begin\{(longtable|tabular)", lines[i]):
            until = r"\\end\{(longtable|tabular)"
        elif i + 1 < len(lines) and re.fullmatch(r"[\s│]*─+( +─+)+\s*|\|[-:| ]+\|", lines[i + 1]):
            until = r"^[\s│]*$"
        elif lines[i].startswith(r"\providecommand"):
            until = r"^\s*$"
        depth = lines[i].count("│") + braces.count(r"\mdpdetail{") + lines[i].count(r"\mdpdetail{")
        line = without_folds(lines[i], braces) if braces or r"\mdp" in lines[i] else lines[i]
        if until:
            until = None if re.search(until, line) else until
        elif (line := SCAFFOLDING.sub("", line.replace("│", " "))).strip():
            yield Row(i + 1, line, depth)


def unbraced(system: re.Match[str]) -> str:
    """The equations of a system, on the lines where they stood."""
    before, after = (
        system.string[system.start() : system.start(2)],
        system.string[system.end(2) : system.end()],
    )
    return "\n" * before.count("\n") + system[2] + "\n" * after.count("\n")


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def continues(above: list[str], line: str) -> bool:
    """Whether a line is more of the formula above."""
    if UNFINISHED.search(above[-1][-40:]) or GOES_ON.match(line):
        return True
    if indentation(line) >= indentation(above[0]) + 4:
        return is_wrapped(above[-RECENT:], line)
    if above[-1].rstrip().endswith(("=", "≈")):
        return is_fragment(re.split(r"[.,;] ", line)[0])
    return line.lstrip(" &")[:1] in "-−" and is_fragment(line)


def is_wrapped(above: list[str], line: str) -> bool:
    """Whether an indented line is there only because the one above grew too long."""
    so_far = " ".join(part.strip() for part in above)
    if is_condition(line) or any(is_condition(part) or re.search(r"  (else )?if ", part) for part in above):
        return True
    if indentation(line) >= MARGIN_COLUMN and not RELATED.match(line.lstrip()):
        return False
    *clauses, last = re.split(r"⇔|⇒| and\b| or\b", so_far)
    hangs = (clauses and not RELATED.search(last)) or (
        re.search(r"[<≤] \w$", last) and line.lstrip()[0] in "<≤"
    )
    concludes = line.lstrip()[0] == "⇒" and VALUE.search(line) and not VALUE.search(so_far)
    unclosed = sum(map(so_far.count, "([{")) > sum(map(so_far.count, ")]}"))
    return bool(hangs or concludes or unclosed) or is_fragment(line)


def has_words(text: str) -> bool:
    return bool(WORDS.search(re.sub(r"\w+ real root( of)?", "", text)))


def is_fragment(line: str) -> bool:
    formula = re.split(r"\S\s{3,}", line)[0]
    return not (RELATED.search(formula) or has_words(formula) or "--" in formula)


def is_condition(line: str) -> bool:
    return bool(CASE.match(line.lstrip())) and not has_words(CASE.sub("", line))


def joined(lines: list[str]) -> str:
    r"""A \\ between the lines is kept only in a matrix, and a long number may have been cut."""
    if not any(map(TABLE.search, lines)):
        lines = [*(line.rstrip().removesuffix("\\\\") for line in lines[:-1]), lines[-1]]
    text = unwrapped("\n".join(line.strip() for line in lines).replace("\\allowbreak", ""))
    return re.sub(r"(?<=\d{20})\n(?=\d)", "", text).replace("\n", " ")


def sub_rows(text: str) -> list[str]:
    r"""The text between those \\ that are in no matrix."""
    cuts, tables = [0], 0
    for found in re.finditer(rf"{TABLE.pattern}|\\\\(?:\[\w+\])?", text):
        tables += {"begin": 1, "end": -1, None: 0}[found[1]]
        cuts += found.span() if not found[1] and tables == 0 else ()
    return [text[start:end] for start, end in zip(cuts[::2], [*cuts[1::2], len(text)], strict=True)]
