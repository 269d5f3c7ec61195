"""Terms as several lines of text, in which matrices and formulas by cases are laid out in rows."""

from symmdp.syntax.notation import DEFAULT, Notation
from symmdp.syntax.printing import Printer
from symmdp.syntax.symbols import Target
from symmdp.syntax.term import Apply, Term

MARK = "\0"


class BlockPrinter(Printer):
    """Prints one line with a mark in place of each block, and keeps the blocks."""

    def __init__(self, notation: Notation) -> None:
        super().__init__(Target.TEXT, notation)
        self.blocks: list[list[str]] = []

    def enclosed(self, x: Apply) -> str:
        if x.op not in ("matrix", "cases"):
            return super().enclosed(x)
        flat = Printer(Target.TEXT, self.notation)
        if x.op == "cases":
            self.blocks.append(fenced(flat.cases(x), "{⎧⎪⎩", "    "))
        else:
            cells = [[flat(entry) for entry in row.children] for row in x.args]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            self.blocks.append(
                fenced(["  ".join(map(str.rjust, row, widths)) for row in cells], "[⎡⎢⎣", "]⎤⎥⎦")
            )
        return f"{MARK}{len(self.blocks) - 1}{MARK}"


def fenced(rows: list[str], left: str, right: str) -> list[str]:
    """Rows between two fences, each given as its only, top, middle and bottom character."""
    parts = [0] if len(rows) == 1 else [1, *[2] * (len(rows) - 2), 3]
    width = max(map(len, rows))
    return [f"{left[part]} {row:{width}} {right[part]}" for part, row in zip(parts, rows, strict=True)]


def to_lines(x: Term, notation: Notation = DEFAULT) -> list[str]:
    """Lines of equal length. What is not a block stands on line (n − 1) // 2 of the n.

    >>> from symmdp.syntax.term import Sym, equation, matrix
    >>> print(*to_lines(equation(Sym("P"), matrix([[0, 10], [1, 0]]))), sep="\\n")
    P = ⎡ 0  10 ⎤
        ⎣ 1   0 ⎦
    """
    printer = BlockPrinter(notation)
    parts = printer(x).split(MARK)
    blocks = [printer.blocks[int(part)] if i % 2 else [part] for i, part in enumerate(parts)]
    lines = [""] * max(map(len, blocks))
    for block in blocks:
        top = (len(lines) - 1) // 2 - (len(block) - 1) // 2
        for i in range(len(lines)):
            lines[i] += block[i - top] if 0 <= i - top < len(block) else " " * len(block[0])
    return lines
