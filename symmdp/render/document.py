"""The one document tree, which every writer reads. Its strings are plain text, never markup."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from symmdp.display import Display
from symmdp.syntax.term import Term, Words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from symmdp.syntax import Notation

Detail = Literal["board", "full"] | Collection[int]
Tone = Literal["good", "bad", "doubtful"]


@dataclass(frozen=True)
class Heading:
    words: Words
    level: Literal[1, 2] = 2  # 1 for a question or an answer, 2 for a stage of the working


@dataclass(frozen=True)
class Paragraph:
    words: Words


@dataclass(frozen=True)
class Line:
    """A whole statement. The writers split a conjunction into lines, and drop a left side that repeats."""

    statement: Term
    reason: Words = ()  # shown in the margin
    detail: tuple[Block, ...] = ()  # what a reader can unfold
    step: int | None = None  # the number by which `detail=[…]` chooses it
    unfolded: bool = False


@dataclass(frozen=True)
class Equations:
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Fold:
    """Blocks that a reader can unfold. On paper they appear only at full detail."""

    summary: Words
    blocks: tuple[Block, ...]
    unfolded: bool = False


@dataclass(frozen=True)
class Table:
    header: tuple[Words, ...]  # empty for a table without one, such as a grid
    rows: tuple[tuple[Words, ...], ...]


@dataclass(frozen=True)
class Item:
    words: Words
    label: str = "•"  # or "(a)", "3."
    margin: Words = ()  # such as "[4 marks]"
    blocks: tuple[Block, ...] = ()


@dataclass(frozen=True)
class Items:
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Verbatim:
    """Text shown exactly as it was typed."""

    text: str


@dataclass(frozen=True)
class Figure:
    """A picture, drawn when it is needed. Formats that cannot hold one show `instead`."""

    draw: Callable[[Axes], object]
    caption: Words = ()
    instead: tuple[Block, ...] = ()


@dataclass(frozen=True)
class Status:
    """A verdict, such as "verified". The writers add its tick, cross or question mark."""

    tone: Tone
    words: Words


@dataclass(frozen=True)
class Space:
    """Room for a handwritten answer."""

    lines: int


@dataclass(frozen=True)
class PageBreak:
    pass


@dataclass(frozen=True)
class Typeset:
    """What this document's writer has already made of some blocks, so that many documents can share it."""

    source: str


Block = (
    Heading
    | Paragraph
    | Equations
    | Fold
    | Table
    | Items
    | Verbatim
    | Figure
    | Status
    | Space
    | PageBreak
    | Typeset
)


@dataclass(frozen=True, repr=False)
class Document(Display):
    title: Words
    blocks: tuple[Block, ...]
    notation: Notation | str | None = None

    def document(self) -> Document:
        return self


def equations(*statements: Term) -> Equations:
    """Statements with no reasons, one a line."""
    return Equations(tuple(map(Line, statements)))
