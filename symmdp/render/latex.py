"""A document as LaTeX that pdflatex compiles with standard packages."""

import re
from importlib.resources import files

from anyascii import anyascii

from symmdp.render.document import Document, Item, Table
from symmdp.render.layout import BESIDE_A_REASON, Row, length, panels, shown_length
from symmdp.render.writer import Writer
from symmdp.syntax import escape_latex, notation
from symmdp.syntax.symbols import GREEK, SUPERSCRIPTS, Target
from symmdp.syntax.term import Term, Words

PACKAGES = "amsmath,amssymb,array,booktabs,graphicx,longtable"
ON_ONE_PAGE = 24  # rows of a table
PREAMBLE = rf"""\documentclass[11pt,a4paper]{{article}}
\usepackage[T1]{{fontenc}}
\usepackage{{lmodern}}
\usepackage[margin=22mm]{{geometry}}
\usepackage{{{PACKAGES}}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{0.5ex}}
\raggedright
"""
SIGNS = "− ≤ ≥ ≠ ≈ → ← ↑ ↓ ⇒ ⇔ ∞ √ ∈ ∀ ∃ Σ ‖ ′ ✓ ✗ ■ ⟨ ⟩ ↔"
COMMANDS = r"""- \le \ge \ne \approx \to \leftarrow \uparrow \downarrow \Rightarrow \Leftrightarrow \infty
\surd \in \forall \exists \Sigma \| {}' \checkmark \times \blacksquare \langle \rangle \leftrightarrow"""
MATHEMATICS = (
    dict(zip(SIGNS.split(), COMMANDS.split(), strict=True))
    | {letter: "\\" + name for name, letter in GREEK.items()}
    | {raised: f"{{}}^{{{plain.replace('−', '-')}}}" for plain, raised in SUPERSCRIPTS.items()}
)
NOT_IN_T1 = re.compile("[^\n -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”•…€]")


def _in_t1(character: re.Match[str]) -> str:
    """pdflatex stops at a character that its fonts lack, so each becomes a command or Latin letters."""
    if character[0] in MATHEMATICS:
        return rf"\ensuremath{{{MATHEMATICS[character[0]]}}}"
    return escape_latex(anyascii(character[0])) if character[0].isprintable() else " "


class LatexWriter(Writer):
    target = Target.LATEX
    fit = r"\mdpfit{□}"

    def text(self, text: str) -> str:
        return escape_latex(text).replace("[", "{[}").replace("]", "{]}").replace("*", "{*}")

    def flowing(self, lines: list[list[str]], opening: str = "") -> str:
        return r"\newline ".join("$" + opening + "\\allowbreak\n".join(line) + "$" for line in lines)

    def inline(self, x: Term) -> str:
        return self.flowing(self.pieces(x))

    def heading(self, words: Words, level: int) -> str:
        return rf"\{'subsection' if level == 1 else 'subsubsection'}*{{\boldmath {self.words(words)}}}"

    def equations(self, rows: list[Row]) -> str:
        return "\n".join(map(self.row, rows))

    def aside(self, words: Words) -> str:
        return rf"\mdpitem{{}}{{\mdpdetail{{{self.words(words)}}}}}"

    def row(self, row: Row) -> str:
        head, pieces = self.chained(row)
        if row.head is not None:
            pieces[0][0] = (rf"\hphantom{{{head}}}" if head else r"\quad{}") + pieces[0][0]
        command = "mdpline" if row.reason and shown_length(row) <= BESIDE_A_REASON else "mdpwide"
        formula = self.flowing(pieces, r"\displaystyle ")
        line = rf"\{command}{{{formula}}}{{{self.words(row.reason)}}}"
        return f"{line}\n\\mdpdetail{{{self.blocks(row.detail)}}}" if row.unfolded else line

    def table(self, table: Table) -> str:
        return "\n".join(self.panel(panel, widths) for panel, widths in panels(table))

    def panel(self, table: Table, widths: list[int]) -> str:
        def row(cells: tuple[Words, ...]) -> str:
            return " & ".join(map(self.words, cells)) + " \\\\\n"

        every = (table.header, *table.rows) if table.header else table.rows
        columns = [
            rf">{{\raggedright\arraybackslash}}p{{{width / 80:.2f}\linewidth}}"
            if max(length(cells[j]) for cells in every) > min(width, 24)
            else "lc"[not table.header]
            for j, width in enumerate(widths)
        ]
        if table.header:
            form = "".join(columns)
            lines = [
                "\\toprule\n",
                row(table.header),
                "\\midrule\\endhead\n",
                *map(row, table.rows),
                "\\bottomrule",
            ]
        else:
            form = f"|{'|'.join(columns)}|"
            lines = ["\\hline\n", *(row(cells) + "\\hline\n" for cells in table.rows)]
        if len(table.rows) <= ON_ONE_PAGE:  # a longtable aligns its header only on a second run
            body = "".join(lines).replace(r"\endhead", "")
            tabular = f"\\begin{{tabular}}{{{form}}}\n{body}\\end{{tabular}}"
            return rf"\begin{{center}}\mdptable{tabular}\end{{center}}"
        return f"{{\\mdptable\\begin{{longtable}}{{{form}}}\n{''.join(lines)}\\end{{longtable}}}}"

    def item(self, item: Item) -> str:
        margin = rf"\hspace*{{\fill}}\mbox{{{self.words(item.margin)}}}" if item.margin else ""
        body = f"{self.words(item.words)}{margin}\n\n{self.blocks(item.blocks)}".rstrip()
        return rf"\mdpitem{{{self.text(item.label)}}}{{{body}}}"

    def verbatim(self, lines: list[str]) -> str:
        typed = (r"\ ".join(map(self.text, line.split(" "))) for line in lines)
        return r"\mdpitem{}{\ttfamily " + "\\newline\n".join(rf"\mbox{{}}{line}" for line in typed) + "}"

    def space(self, lines: int) -> str:
        return rf"\vspace*{{{2 * lines}em}}"

    def page_break(self) -> str:
        return r"\newpage"


def _body(document: Document) -> str:
    writer = LatexWriter(notation(document.notation))
    title = rf"\section*{{\boldmath {writer.words(document.title)}}}" if document.title else ""
    return NOT_IN_T1.sub(_in_t1, f"{title}\n\n{writer.blocks(document.blocks)}\n")


def _macros() -> str:
    return files(__package__).joinpath("macros.tex").read_text("utf-8")


def write(document: Document) -> str:
    return f"{PREAMBLE}{_macros()}\n\\begin{{document}}\n{_body(document)}\\end{{document}}\n"


def write_fragment(document: Document) -> str:
    r"""LaTeX to \input into a document of one's own."""
    return f"% Needs \\usepackage{{{PACKAGES}}}\n{_macros()}\n{{\\raggedright\n{_body(document)}\\par}}\n"
