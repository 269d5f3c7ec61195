"""Reading back the layout of symmdp's own working: its LaTeX macros, and what it draws over several lines."""

import re

from symmdp.errors import InputError
from symmdp.syntax.brackets import group
from symmdp.syntax.parsing import MAX_LENGTH

CASE = re.compile(r"(?:(?:else )?if\b|otherwise\b)")
MACRO = re.compile(r"\\(mdpline|mdpwide|h?phantom)(?=\{)")
BLOCK = re.compile(r"[⎡⎢⎣][^⎤⎥⎦]*[⎤⎥⎦]|\[ [^\[\],;]+  [^\[\],;]+ \]|[⎧⎪⎨⎩].*?(?=\s{3}|$)")


def without_folds(line: str, braces: list[str]) -> str:
    """A line of symmdp's own LaTeX without the groups that indent it. `braces` are those still open."""

    def kept(found: re.Match[str]) -> str:
        if found[0] == "}":
            return "" if braces and braces.pop() != "{" else "}"
        braces.extend([found[0]] * found[0].endswith("{") * (found[0] != r"\{"))
        return "" if "mdp" in found[0] else found[0]

    return re.sub(r"\\mdpitem\{[^{}]*\}\{|\\mdpdetail\{|\\[{}]|[{}]", kept, line)


def unwrapped(text: str) -> str:
    """The formula in a line that symmdp itself has typeset, with its condition but without its reason."""
    while found := MACRO.search(text):
        try:
            inside, end = group(text, found.end())
            reason, after = group(text, end) if text.startswith("{", end) else ("", end)
        except InputError:
            break
        kept = f"{inside} {reason if CASE.match(reason) else ''} {text[after:]}"
        text = text[: found.start()] + (text[end:] if "phantom" in found[1] else kept)
    return text.replace("{}", "")


def flattened(lines: list[str]) -> list[str]:
    """Puts each matrix and formula by cases that is drawn over several lines back on one."""
    lines = list(lines)
    for top in range(len(lines)):
        if len(lines[top]) > MAX_LENGTH or not BLOCK.search(lines[top]):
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
