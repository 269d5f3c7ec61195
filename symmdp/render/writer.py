"""What the writers have in common: one walk over a document's blocks, and formulas in pieces."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from symmdp.render.document import (
    Block,
    Equations,
    Figure,
    Fold,
    Heading,
    Item,
    Items,
    PageBreak,
    Paragraph,
    Space,
    Status,
    Table,
    Typeset,
    Verbatim,
)
from symmdp.render.flow import FlowingPrinter, pieces
from symmdp.render.layout import LONGEST_HEAD, LONGEST_REASON, Row, length, links, rows
from symmdp.syntax import Notation
from symmdp.syntax.symbols import Target
from symmdp.syntax.term import ZERO, Apply, Term, Words, joined

MARKS = {"good": "✓", "bad": "✗", "doubtful": "?"}


class Writer(ABC):
    """Each method returns the source of one kind of block. `text` is where users' text is made harmless."""

    target: Target
    fit = "□"  # wraps a part of a formula that may be wider than the page
    separator = "\n\n"

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.printer = FlowingPrinter(self.target, notation, self.fit)

    def blocks(self, blocks: Iterable[Block]) -> str:
        return self.separator.join(filter(None, map(self.block, blocks)))

    def block(self, block: Block) -> str:
        match block:
            case Heading(words, level):
                return self.heading(words, level)
            case Paragraph(words):
                return self.paragraph(words)
            case Equations():
                return self.working(rows(block))
            case Fold():
                return self.fold(block)
            case Table():
                return self.table(block) if block.rows else ""
            case Items(items):
                return self.items(items)
            case Verbatim(text):
                return self.verbatim(text.expandtabs().splitlines())
            case Figure():
                return self.figure(block)
            case Status():
                return self.status(block)
            case Space(lines):
                return self.space(lines)
            case PageBreak():
                return self.page_break()
            case Typeset(source):
                return source

    def working(self, rows: list[Row]) -> str:
        """A reason that is too long for the margin goes under its line."""
        parts, run = [], []
        for row in rows:
            if length(row.reason) <= LONGEST_REASON or row.detail:
                run.append(row)
            else:
                parts += [self.equations([*run, replace(row, reason=())]), self.aside(row.reason)]
                run = []
        return self.separator.join([*parts, self.equations(run)] if run else parts)

    def words(self, words: Words) -> str:
        return "".join(self.text(x) if isinstance(x, str) else self.inline(x) for x in words)

    def pieces(self, x: Term) -> list[list[str]]:
        return pieces(self.printer(x))

    def chained(self, row: Row) -> tuple[str, list[list[str]]]:
        """The left side that a row stands under ("" if none, or too long), and the pieces that it shows."""
        if row.head is None:
            return "", self.pieces(row.statement)
        first, *rest = links(row.statement)
        marked = self.printer(joined("and", [Apply(first.op, (ZERO, first.args[1])), *rest]))
        head = self.printer(row.head) if self.measure(row.head) <= LONGEST_HEAD else ""
        return head, pieces(marked.removeprefix("0"))

    def measure(self, x: Term) -> int:
        return length((x,))

    def items(self, items: tuple[Item, ...]) -> str:
        return self.separator.join(map(self.item, items))

    def paragraph(self, words: Words) -> str:
        return self.words(words)

    def fold(self, fold: Fold) -> str:
        return self.blocks((Heading(fold.summary), *fold.blocks)) if fold.unfolded else ""

    def figure(self, figure: Figure) -> str:
        return self.blocks((*figure.instead, Paragraph(figure.caption)))

    def status(self, status: Status) -> str:
        return self.paragraph((MARKS[status.tone] + " ", *status.words))

    def space(self, lines: int) -> str:
        return ""

    def page_break(self) -> str:
        return ""

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def inline(self, x: Term) -> str: ...

    @abstractmethod
    def heading(self, words: Words, level: int) -> str: ...

    @abstractmethod
    def equations(self, rows: list[Row]) -> str: ...

    @abstractmethod
    def aside(self, words: Words) -> str: ...

    @abstractmethod
    def table(self, table: Table) -> str: ...

    @abstractmethod
    def item(self, item: Item) -> str: ...

    @abstractmethod
    def verbatim(self, lines: list[str]) -> str: ...
