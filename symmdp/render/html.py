"""A document as one HTML page that needs no network and no script. Its mathematics is MathML."""

from base64 import b64encode
from functools import lru_cache
from html import escape
from importlib.resources import files

from latex2mathml.converter import convert

from symmdp.render.document import Document, Figure, Fold, Item, Status, Table
from symmdp.render.layout import Row
from symmdp.render.text import TextWriter
from symmdp.render.writer import MARKS, Writer
from symmdp.syntax import notation
from symmdp.syntax.symbols import Target
from symmdp.syntax.term import Term, Words


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool) -> str:
    element = convert(latex.replace(r"\colon", ":"), display="block" if display else "inline")
    return "<math" + element[element.index(">") :]


class HtmlWriter(Writer):
    target = Target.LATEX
    separator = "\n"

    def text(self, text: str) -> str:
        return escape(text)

    def math(self, latex: str, display: bool = False) -> str:
        """One piece of a formula. A subclass may leave the typesetting to a script."""
        return mathml(latex, display)

    def flowing(self, lines: list[list[str]], display: bool = False) -> str:
        """An empty group before a piece that opens with an operator keeps that operator binary."""
        return "<br>".join(
            "<wbr>".join(self.math("{}" * piece.startswith(" ") + piece, display) for piece in line)
            for line in lines
        )

    def inline(self, x: Term) -> str:
        return self.flowing(self.pieces(x))

    def paragraph(self, words: Words) -> str:
        return f"<p>{self.words(words)}</p>" if words else ""

    def heading(self, words: Words, level: int) -> str:
        return f"<h{level + 1}>{self.words(words)}</h{level + 1}>"

    def equations(self, rows: list[Row]) -> str:
        return "\n".join(map(self.row, rows))

    def aside(self, words: Words) -> str:
        return f'<p class="aside">{self.words(words)}</p>'

    def row(self, row: Row) -> str:
        head, pieces = self.chained(row)
        ghost = "" if row.head is None else f'<span class="ghost">{head and self.math(head)}</span>'
        reason = f'<span class="reason">{self.words(row.reason)}</span>' if row.reason else ""
        line = f'<span class="formula">{ghost}{self.flowing(pieces, True)}</span>{reason}'
        if not row.detail:
            return f'<div class="line">{line}</div>'
        summary = f'<summary class="line">{line}</summary>'
        return f"<details{' open' * row.unfolded}>{summary}<div>{self.blocks(row.detail)}</div></details>"

    def fold(self, fold: Fold) -> str:
        summary = f"<summary>{self.words(fold.summary)}</summary>"
        return f"<details{' open' * fold.unfolded}>{summary}<div>{self.blocks(fold.blocks)}</div></details>"

    def table(self, table: Table) -> str:
        def row(cells: tuple[Words, ...], tag: str = "td") -> str:
            return "<tr>" + "".join(f"<{tag}>{self.words(cell)}</{tag}>" for cell in cells) + "</tr>\n"

        head = f"<thead>{row(table.header, 'th')}</thead>" if table.header else ""
        kind = "" if table.header else ' class="grid"'
        return f'<div class="wide"><table{kind}>{head}\n{"".join(map(row, table.rows))}</table></div>'

    def item(self, item: Item) -> str:
        margin = f'<span class="margin">{self.words(item.margin)}</span>' if item.margin else ""
        body = f"<p>{margin}{self.words(item.words)}</p>{self.blocks(item.blocks)}"
        return f'<div class="item"><p>{escape(item.label)}</p><div>{body}</div></div>'

    def verbatim(self, lines: list[str]) -> str:
        return "<pre>" + escape("\n".join(lines)) + "</pre>"

    def figure(self, figure: Figure) -> str:
        from symmdp.render.plots.canvas import picture

        image = b64encode(picture(figure.draw, "svg")).decode()
        caption = f"<figcaption>{self.words(figure.caption)}</figcaption>"
        return f'<figure><img alt="figure" src="data:image/svg+xml;base64,{image}">{caption}</figure>'

    def status(self, status: Status) -> str:
        return f'<p class="{status.tone}">{MARKS[status.tone]} {self.words(status.words)}</p>'

    def space(self, lines: int) -> str:
        return f'<div style="height: {2 * lines}em"></div>'

    def page_break(self) -> str:
        return "<hr>"


def write(document: Document) -> str:
    writer = HtmlWriter(notation(document.notation))
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    title = escape(TextWriter(writer.notation).words(document.title))
    heading = f"<h1>{writer.words(document.title)}</h1>\n" if document.title else ""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{style}</style>\n</head>\n"
        f"<body>\n{heading}{writer.blocks(document.blocks)}\n</body>\n</html>\n"
    )
