"""A document as Markdown with LaTeX mathematics, for Jupyter and for code hosts."""

import re
import textwrap
from base64 import b64encode
from dataclasses import replace

from symmdp.render.document import Document, Equations, Figure, Fold, Item, Paragraph, Table
from symmdp.render.flow import wrapped
from symmdp.render.layout import LONGEST_HEAD, PAGE, Row, length, links
from symmdp.render.writer import Writer
from symmdp.syntax import latex_words, notation, to_text
from symmdp.syntax.symbols import Target
from symmdp.syntax.term import Term, Words

# Markdown would take these for its own marks.
RESPELT = {
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
    "}_": "} _ ",
    ")_": ") _ ",
}
WIDEST = 100  # characters of a formula and the reason beside it
SHORT_REASON = 20  # stands beside any formula
ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "$": "<span>&#36;</span>"}


def formula(latex: str) -> str:
    marks = "|".join(map(re.escape, RESPELT))
    return re.sub(marks, lambda mark: RESPELT[mark[0]], latex).strip()


def _visible(latex: str) -> int:
    """Roughly how many characters wide it is once typeset. What is stacked is as wide as its widest part."""
    latex = re.sub(
        r"\\begin\{(\w+)\}(.*?)\\end\{\1\}",
        lambda block: max(block[2].split(r"\\"), key=_visible).replace("&", "  ") + "[]",
        latex,
    )
    latex = re.sub(r"\\(?:text|mathbb)\{([^{}]*)\}|\\left|\\right", r"\1", latex)
    latex = re.sub(r"[_^]\{([^{}]*)\}", lambda script: "x" * len(re.findall(r"\\\w+|\S", script[1])), latex)
    latex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda parts: max(parts.groups(), key=_visible), latex)
    return len(re.sub(r"\\[a-zA-Z]+(?=[a-zA-Z])|[\\{}^_]", "", latex))


class MarkdownWriter(Writer):
    target = Target.LATEX
    title = "###"

    def text(self, text: str) -> str:
        text = re.sub(r"([\\`*_\[\]|~#]|(?<=http):|(?<=https):)", r"\\\1", re.sub(r"\s+", " ", text))
        return re.sub("[<>&$]", lambda mark: ENTITIES[mark[0]], text)

    def inline(self, x: Term) -> str:
        return " ".join(f"${formula(line)}$" for line in wrapped(self.pieces(x), PAGE // 2, _visible))

    def paragraph(self, words: Words) -> str:
        """Text that would open a list, or underline a heading, is escaped."""
        return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", self.words(words).strip())

    def heading(self, words: Words, level: int) -> str:
        text = self.words(words).strip()
        return text and (f"{self.title} {text}" if level == 1 else f"**{text}**")

    def equations(self, rows: list[Row]) -> str:
        """Unfolded detail follows its line as a quotation. The rest is in one fold, under the last line."""
        parts, run = [], []
        for row in rows:
            run.append(row)
            if row.unfolded:
                parts += [self.aligned(run), f"<blockquote>\n\n{self.blocks(row.detail)}\n\n</blockquote>"]
                run = []
        parts.append(self.aligned(run) if run else "")
        if folded := tuple(replace(row, unfolded=True) for row in rows if row.detail and not row.unfolded):
            parts.append(self.fold(Fold(("Smaller steps",), (Equations(folded),))))
        return "\n\n".join(filter(None, parts))

    def aside(self, words: Words) -> str:
        return "&emsp;" * 4 + self.words(words)

    def aligned(self, rows: list[Row]) -> str:
        """The reasons share a column, and one that would make it too wide goes under its line."""
        at_relations = any(row.head for row in rows) or all(map(self.short_left_side, rows))
        shown = [self.row(row, at_relations) for row in rows]
        room = WIDEST - max(_visible(left) for left, _ in shown)
        room -= max(_visible(line) for _, right in shown for line in right)
        lines = []
        for row, (left, (first, *rest)) in zip(rows, shown, strict=True):
            lines += [f"{left} & {first}", *(rf"& \qquad {{}} {line}" for line in rest)]
            if reason := self.reason(row.reason):
                if length(row.reason) <= max(room, SHORT_REASON):
                    lines[-1] += rf" && {reason}"
                else:
                    lines.append(rf"& \qquad\qquad ({reason})")
        return self.display(["\\begin{aligned}", " \\\\\n".join(map(formula, lines)), "\\end{aligned}"])

    def display(self, lines: list[str]) -> str:
        return "\n".join(["$$", *lines, "$$"])

    def row(self, row: Row, at_relation: bool) -> tuple[str, list[str]]:
        """A statement, cut at its first relation or else at its start: the left side, and the lines after."""
        left = ""
        if at_relation and row.head is None and (head := self.short_left_side(row)):
            row = replace(row, head=head)
            left = self.chained(row)[0]
        return left, wrapped(self.chained(row)[1], PAGE, _visible)

    def short_left_side(self, row: Row) -> Term | None:
        chain = links(row.statement)
        return chain[0].args[0] if chain and self.measure(chain[0].args[0]) <= LONGEST_HEAD else None

    def measure(self, x: Term) -> int:
        return _visible(self.printer.whole(x))

    def reason(self, words: Words) -> str:
        return "".join(
            latex_words(x) if isinstance(x, str) else f"{{{self.printer.whole(x)}}}" for x in words
        )

    def fold(self, fold: Fold) -> str:
        plain = "".join(x if isinstance(x, str) else to_text(x, self.notation) for x in fold.summary)
        summary = re.sub("[<>&$]", lambda mark: ENTITIES[mark[0]], " ".join(plain.split()))
        opening = f'<details style="margin-bottom: 1em"{" open" * fold.unfolded}><summary>{summary}</summary>'
        return f"{opening}\n\n{self.blocks(fold.blocks)}\n\n</details>"

    def table(self, table: Table) -> str:
        header = table.header or ((),) * len(table.rows[0])
        rule = (("---",),) * len(header)
        return "\n".join(f"| {' | '.join(map(self.words, row))} |" for row in (header, rule, *table.rows))

    def items(self, items: tuple[Item, ...]) -> str:
        """A blank line between plain bullets would space them out like paragraphs."""
        plain = all(item.label == "•" and not item.blocks for item in items)
        return ("\n" if plain else self.separator).join(map(self.item, items))

    def item(self, item: Item) -> str:
        margin = f" &emsp; {self.words(item.margin)}" if item.margin else ""
        if item.label != "•":
            under = self.blocks(item.blocks)
            if all(isinstance(block, Paragraph) for block in item.blocks):  # remarks, which are set in
                under = textwrap.indent(under, "> ", bool)
            return f"**{self.text(item.label)}** {self.words(item.words)}{margin}\n\n{under}"
        inner = textwrap.indent(self.blocks(item.blocks), "  ")
        return f"- {self.paragraph(item.words)}{margin}\n\n{inner}".rstrip()

    def verbatim(self, lines: list[str]) -> str:
        text = "\n".join(lines)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}\n{text}\n{fence}"

    def figure(self, figure: Figure) -> str:
        """Code hosts do not show embedded pictures, so one is used only where nothing can stand in for it."""
        if figure.instead:
            return super().figure(figure)
        from symmdp.render.plots.canvas import picture

        image = b64encode(picture(figure.draw, "png")).decode()
        return f"![figure](data:image/png;base64,{image})\n\n{self.paragraph(figure.caption)}"

    def page_break(self) -> str:
        return "---"


class NotebookWriter(MarkdownWriter):
    title = "####"  # below the notebook's own sections

    def display(self, lines: list[str]) -> str:
        """Jupyter centres displayed formulas, which would leave the stages of the working ragged."""
        return r"$\quad " + " ".join(lines).replace("\n", " ") + "$"


def write(document: Document, kind: type[MarkdownWriter] = MarkdownWriter) -> str:
    writer = kind(notation(document.notation))
    return f"{writer.heading(document.title, 1)}\n\n{writer.blocks(document.blocks)}".strip() + "\n"
