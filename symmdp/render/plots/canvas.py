"""What every picture needs: axes to draw on, labels that stay text, and a way to become a file."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from symmdp.syntax import Notation, to_latex, to_text
from symmdp.syntax.term import Term, Words

Floats = NDArray[np.float64]

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c")
INK, FAINT, PAPER = "#222222", "#8c8c8c", "#ffffff"
LINE_HEIGHT = 1.25

UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
PRINTED: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "svg.hashsalt": "symmdp",
}


class Sheet(Figure):
    """A figure of our own, which takes the size that its picture asks for."""


def blank() -> Axes:
    """Axes that belong to no window, so that pyplot is never imported."""
    return Sheet(layout="constrained").add_subplot()


def canvas(ax: Axes | None, size: tuple[float, float] = (6.4, 4.0)) -> Axes:
    """The caller's axes, or those of a new pyplot figure of `size` inches."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(FigureClass=Sheet, layout="constrained").add_subplot()
    if isinstance(ax.figure, Sheet):
        ax.figure.set_size_inches(size)
    return ax


def picture(draw: Callable[[Axes], object], format: str, dpi: int = 150) -> bytes:
    """A drawing as an "svg", "pdf" or "png" file, in a book's typeface. Equal drawings give equal bytes."""
    file = BytesIO()
    with matplotlib.rc_context(PRINTED):
        draw(ax := blank())
        assert isinstance(ax.figure, Sheet)
        ax.figure.savefig(file, format=format, dpi=dpi, metadata=UNDATED[format])
    return file.getvalue()


def label(words: Words, notation: Notation) -> str:
    """Words as a matplotlib label. A number, or a formula that mathtext cannot set, is plain text."""

    def formula(x: Term) -> str:
        text = to_text(x, notation)
        typeset = None if re.fullmatch(r"−?[\d./]+", text) else _mathtext(to_latex(x, notation))
        return typeset or _plain(text)

    return "".join(_plain(word) if isinstance(word, str) else formula(word) for word in words)


def _plain(text: str) -> str:
    return text.replace("\\", "\N{SET MINUS}").replace("$", r"\$")


@lru_cache(maxsize=4096)
def _mathtext(latex: str) -> str | None:
    try:
        MathTextParser("path").parse(f"${latex}$")
    except ValueError:
        return None
    return f"${latex}$"


def extent(text: str, size: float) -> tuple[float, float]:
    """The width and height of a label, in the units of its font size."""
    font = FontProperties(size=10)
    boxes = [
        text_to_path.get_text_width_height_descent(line, font, ismath=line.count("$") > line.count(r"\$"))
        for line in text.split("\n")
    ]
    return max(box[0] for box in boxes) * size / 10, sum(
        max(box[1] / 10, 1) for box in boxes
    ) * size * LINE_HEIGHT


class Lettering(Text):
    """Centred text whose size is in data units, so that it fits its place however large the axes are."""

    def __init__(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        super().__init__(x, y, text, **{"ha": "center", "va": "center", "color": INK, **style})
        self.data_size = size
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (self.data_size, 0)])
        self.set_fontsize(max(1, abs(right - left) / renderer.points_to_pixels(1)))
        super().draw(renderer)


def tidy(ax: Axes, x: str, y: str) -> Axes:
    """Name the axes, and add a legend if anything has a label."""
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    count = len(ax.get_legend_handles_labels()[0])
    if count > 4:
        ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small")
    elif count:
        ax.legend(framealpha=0.9, edgecolor="none")
    return ax
