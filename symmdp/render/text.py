"""A document as text for a terminal: headings, indented equations, and reasons in a margin."""

import re
import textwrap
from itertools import zip_longest

from symmdp.render.document import Block, Document, Heading, Item, Paragraph, Table
from symmdp.render.flow import wrapped
from symmdp.render.layout import Row, panels
from symmdp.render.writer import Writer
from symmdp.syntax import notation, to_lines, to_text
from symmdp.syntax.symbols import GREEK, SUPERSCRIPTS, Target
from symmdp.syntax.term import Apply, Name, Term, Words, equation, subterms

WIDTH = 100
MARGIN, WIDEST_MARGIN = 51, 66  # where reasons start, unless a longer formula pushes them right
GLUE = "\N{NO-BREAK SPACE}"  # keeps a short formula on one line of a paragraph
CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class TextWriter(Writer):
    target = Target.TEXT
    separator = "\n"
    width = WIDTH

    def text(self, text: str) -> str:
        return text

    def inline(self, x: Term) -> str:
        text = to_text(x, self.notation)
        return text.replace(" ", GLUE) if len(text) < 30 else text

    def lines(self, words: Words, width: int) -> list[str]:
        lines = textwrap.wrap(self.words(words), max(width, 1), break_on_hyphens=False)
        return [line.replace(GLUE, " ") for line in lines]

    def indented(self, blocks: tuple[Block, ...], prefix: str) -> list[str]:
        inner = TextWriter(self.notation)
        inner.width = max(self.width - len(prefix), WIDTH // 2)
        return [prefix + line for line in inner.blocks(blocks).splitlines()]

    def paragraph(self, words: Words) -> str:
        return "\n".join(self.lines(words, self.width))

    def heading(self, words: Words, level: int) -> str:
        lines = self.lines(words, self.width)
        return "\n".join(["", *lines, "─" * max(map(len, lines))] if level == 1 and lines else lines)

    def equations(self, rows: list[Row]) -> str:
        formulas = [self.formula(row) for row in rows]
        beside = [len(max(x, key=len)) + 3 for row, x in zip(rows, formulas, strict=True) if row.reason]
        usual = MARGIN - (WIDTH - self.width)
        margin = max([usual, *(width for width in beside if width <= usual + WIDEST_MARGIN - MARGIN)])
        shown = []
        for row, lines in zip(rows, formulas, strict=True):
            reason = self.lines(row.reason, self.width - 2 - margin)
            above = [""] * (len(lines) - 1 + (len(lines[-1]) + 3 > margin)) if reason else []
            shown += [f"  {a:{margin}}{b}" for a, b in zip_longest(lines, above + reason, fillvalue="")]
            shown += self.indented(row.detail, "   │") if row.unfolded else []
        return "\n".join(shown)

    def aside(self, words: Words) -> str:
        return "\n".join(self.indented((Paragraph(words),), " " * 8))

    def formula(self, row: Row) -> list[str]:
        if any(isinstance(x, Apply) and x.op in ("matrix", "cases") for x in subterms(row.statement)):
            shown = row.statement
            if row.head is not None and isinstance(shown, Apply) and shown.op == "=":
                shown = equation(Name(" " * len(self.chained(row)[0])), shown.args[1])
            laid_out = to_lines(shown, self.notation)
            if len(laid_out[0]) <= self.width - 2:
                return laid_out
        head, pieces = self.chained(row)
        indent = " " * (0 if row.head is None else len(head) + 1 if head else 2)
        first, *rest = wrapped(pieces, self.width - len(indent) - 6)
        return [indent + first, *(f"{indent}    {line}" for line in rest)]

    def table(self, table: Table) -> str:
        shown = []
        for panel, widths in panels(table, self.width - 2, lambda words: len(self.words(words))):
            rule = [tuple(("─" * width,) for width in widths)]
            for row in [panel.header, *rule, *panel.rows] if panel.header else panel.rows:
                cells = zip_longest(*map(self.lines, row, widths), fillvalue="")
                shown += ["  " + "   ".join(map(str.ljust, line, widths)) for line in cells]
            shown.append("")
        return "\n".join(shown)

    def item(self, item: Item) -> str:
        indent = " " * (len(item.label) + 1)
        words = (*item.words, "  ", *item.margin) if item.margin else item.words
        first, *rest = self.lines(words, self.width - len(indent)) or [""]
        rest = [indent + line for line in rest]
        return "\n".join([f"{item.label} {first}", *rest, *self.indented(item.blocks, indent)])

    def verbatim(self, lines: list[str]) -> str:
        return "\n".join("  " + line for line in lines)


def write(document: Document) -> str:
    text = TextWriter(notation(document.notation)).blocks((Heading(document.title, 1), *document.blocks))
    return "".join(line.rstrip() + "\n" for line in CONTROL.sub("", text).strip("\n").split("\n"))


LETTERS = {letter: name for name, letter in GREEK.items()} | {"Σ": "sum"}
RAISED = {raised: plain for plain, raised in SUPERSCRIPTS.items()}
SIGNS = dict(zip("·×−─│⎡⎢⎣⎤⎥⎦⎧⎪⎩↑↓", "**--|[[[]]]{{{^v", strict=True)) | {
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "→": "->",
    "←": "<-",
    "⇒": "=>",
    "⇔": "<=>",
    "∞": "oo",
    "√": "sqrt",
    "∈": " in ",
    "∀": "for all ",
    "ᵀ": "^T",
    "✓": "[ok]",
    "✗": "[x]",
}


def for_terminal(text: str, encoding: str | None) -> str:
    """The text itself on a Unicode terminal, and otherwise the same in ASCII, with its columns kept.

    >>> for_terminal("V ≥ 3 − 0.12γ²V", "ascii")
    'V >= 3 - 0.12gamma^2 V'
    """
    if (encoding or "utf").lower().startswith("utf"):
        return text
    return "\n".join(map(_ascii_line, text.split("\n")))


def _ascii_line(line: str) -> str:
    shown = ""
    for column in re.finditer(r"\S+(?: \S+)*", line):
        shown = (shown and shown + "  ").ljust(column.start()) + _ascii(column[0])
    return shown


def _ascii(text: str) -> str:
    from anyascii import anyascii

    letter, raised = f"[{''.join(LETTERS)}]", f"[{''.join(RAISED)}]"
    text = re.sub(rf"((?:{letter}|{raised}))(?=[A-Za-z]|{letter})|([A-Za-z])(?={letter})", r"\1\2 ", text)
    text = re.sub(f"{raised}+", lambda run: "^" + "".join(map(RAISED.__getitem__, run[0])), text)
    return anyascii(text.translate(str.maketrans(LETTERS | SIGNS)))
