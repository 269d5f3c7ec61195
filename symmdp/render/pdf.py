"""A document as a PDF, typeset by Typst, so that no TeX is needed."""

from functools import cache
from importlib.resources import files

import typst

from symmdp.render.document import Document, Figure, Item, Space, Status, Table
from symmdp.render.layout import Row, panels
from symmdp.render.writer import MARKS, Writer
from symmdp.syntax import notation, typst_string
from symmdp.syntax.symbols import Target
from symmdp.syntax.term import Term, Words


class TypstWriter(Writer):
    """Writes calls to the functions of page.typ. Users' text appears only inside string literals."""

    target = Target.TYPST
    fit = "#fit($display(□)$)"

    def text(self, text: str) -> str:
        return f"#{typst_string(text)};"

    def flowing(self, lines: list[list[str]], style: str = "inline") -> str:
        def piece(source: str) -> str:
            """Empty strings at its ends keep the spacing of an operator that stands there."""
            before, after = ('""' * (end == " ") for end in (source[0], source[-1]))
            return f"#piece(math.{style}, ${before}{source}{after}$);"

        return "#linebreak();".join("".join(map(piece, line)) for line in lines)

    def inline(self, x: Term) -> str:
        return self.flowing(self.pieces(x))

    def heading(self, words: Words, level: int) -> str:
        return f"#heading(level: {level + 1})[{self.words(words)}]"

    def equations(self, rows: list[Row]) -> str:
        return "\n".join(map(self.row, rows))

    def aside(self, words: Words) -> str:
        return f"#pad(left: 5em, margin[{self.words(words)}])"

    def row(self, row: Row) -> str:
        head, pieces = self.chained(row)
        ghost = "" if row.head is None else f"#hide(${head or 'quad'}$);"
        line = f"#working[{ghost}{self.flowing(pieces, 'display')}][{self.words(row.reason)}]"
        return f"{line}\n#detail[{self.blocks(row.detail)}]" if row.unfolded else line

    def table(self, table: Table) -> str:
        def cells(row: tuple[Words, ...]) -> str:
            return "".join(f"[{self.words(cell)}], " for cell in row)

        return "\n".join(
            f"#ruled(({cells(panel.header)}), {''.join(map(cells, panel.rows))})"
            if table.header
            else f"#squared({len(widths)}, {''.join(map(cells, panel.rows))})"
            for panel, widths in panels(table)
        )

    def item(self, item: Item) -> str:
        parts = (
            self.text(item.label),
            self.words(item.words),
            self.words(item.margin),
            self.blocks(item.blocks),
        )
        whole = "#item" + "".join(f"[{part}]" for part in parts)
        return f"#unbroken[{whole}]" if any(isinstance(block, Space) for block in item.blocks) else whole

    def verbatim(self, lines: list[str]) -> str:
        typed = (
            "".join(filter(str.isprintable, line)).replace("\\", "\\\\").replace('"', '\\"') for line in lines
        )
        return '#typed("' + r"\n".join(typed) + '")'

    def figure(self, figure: Figure) -> str:
        from symmdp.render.plots.canvas import picture

        return f"#picture({typst_string(picture(figure.draw, 'svg').decode())})[{self.words(figure.caption)}]"

    def status(self, status: Status) -> str:
        return f"#status({status.tone})[{MARKS[status.tone]} {self.words(status.words)}]"

    def space(self, lines: int) -> str:
        return f"#block(height: {2 * lines}em)"

    def page_break(self) -> str:
        return "#colbreak(weak: true)"


def source(document: Document, numbered: bool = True) -> str:
    writer = TypstWriter(notation(document.notation))
    title = f"#heading(level: 1)[{writer.words(document.title)}]" if document.title else ""
    pages = "" if numbered else "#set page(numbering: none)\n"
    return f"{_template()}\n{pages}{title}\n\n{writer.blocks(document.blocks)}\n"


@cache
def _template() -> str:
    return files(__package__).joinpath("page.typ").read_text("utf-8")


@cache
def _compiler() -> typst.Compiler:
    """One for the whole process, since finding the fonts takes longer than setting a page."""
    return typst.Compiler()


def write(document: Document, numbered: bool = True) -> bytes:
    """Equal documents give equal bytes."""
    pdf = _compiler().compile(source(document, numbered).encode(), format="pdf", pdf_tags=False)
    assert isinstance(pdf, bytes)
    return pdf
