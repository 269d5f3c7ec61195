"""Long formulas, cut into pieces between which a line may break. A long fraction is written with a slash."""

import re
from collections.abc import Callable, Iterable

from symmdp.render.layout import length
from symmdp.syntax import Notation
from symmdp.syntax.printing import Level, Printed, Printer
from symmdp.syntax.symbols import ENCLOSING, INFIX, PIECES, Target, fill
from symmdp.syntax.term import GIVEN, Apply, Num, Term

UNBROKEN = 56  # characters; a formula no longer than this is one piece
MAY_BREAK, MUST_BREAK = "\x1f", "\x1e"


class FlowingPrinter(Printer):
    """Marks the places to break. A long part with none, such as a matrix, goes into the template `fit`."""

    def __init__(self, target: Target, notation: Notation, fit: str = "□") -> None:
        super().__init__(target, notation)
        self.whole, self.fit = Printer(target, notation), fit

    def printed(self, x: Term) -> Printed:
        if length((x,)) <= UNBROKEN:
            return self.whole.printed(x)
        if self.target is Target.TEXT or _can_break(x):
            return super().printed(x)
        text, level = self.whole.printed(x)
        return Printed(fill(self.fit, text), level)

    def filled(self, templates: tuple[str, ...], *parts: str) -> str:
        template = templates[self.target]
        if templates in INFIX.values():
            return fill(template, parts[0] + MAY_BREAK, *parts[1:])
        if templates in (PIECES["below"], PIECES["above"]):
            parts = parts[0], re.sub(f"[{MAY_BREAK}{MUST_BREAK}]", "", parts[1])
        if self.target is Target.LATEX:
            template = re.sub(r"\\(left|right)\b", "", template)
        elif self.target is Target.TYPST and templates in ENCLOSING.values():
            template = templates[Target.TEXT].replace("(", r"\(").replace(")", r"\)")
        if templates in [PIECES[name] for name in ("and", "or", "next row", "next column", "next case")]:
            template += MAY_BREAK
        return fill(template, *(part.replace(MUST_BREAK, MAY_BREAK) for part in parts))

    def summand(self, x: Term) -> str:
        return MAY_BREAK + super().summand(x)

    def times(self, left: Term, right: Term, before: str, after: str) -> str:
        return MAY_BREAK + super().times(left, right, before, after)

    def listed(self, args: tuple[Term, ...]) -> str:
        return super().listed(args) if GIVEN in args else f", {MAY_BREAK}".join(map(self, args))

    def quotient(self, top: Printed, bottom: Printed) -> Printed:
        mark = MUST_BREAK if min(len(top.text), len(bottom.text)) > UNBROKEN else MAY_BREAK
        slash = " slash " if self.target is Target.TYPST else "/"
        below = self.bracketed(bottom, Level.POWER if self.target is Target.TEXT else Level.ATOM)
        return Printed(self.bracketed(top, Level.PRODUCT) + mark + slash + below, Level.OPEN)

    def number(self, x: Num) -> Printed:
        text, level = super().number(x)
        return Printed(re.sub(r"(\d{20})(?=\d)", rf"\1{MAY_BREAK}", text), level)


def _can_break(x: Term) -> bool:
    match x:
        case Apply("/", parts):
            return any(length((part,)) > UNBROKEN for part in parts)
        case Apply("^", (_, exponent)):
            return length((exponent,)) <= UNBROKEN
        case Apply("matrix" | "cases" | "sqrt"):
            return False
    return isinstance(x, Num) or bool(x.children)


def pieces(marked: str) -> list[list[str]]:
    """The lines of a formula that a FlowingPrinter has marked, each as its pieces."""
    lines = (list(filter(None, line.split(MAY_BREAK))) for line in marked.split(MUST_BREAK))
    return [line for line in lines if line]


def wrapped(lines: Iterable[list[str]], width: int, measure: Callable[[str], int] = len) -> list[str]:
    """The pieces, packed into lines no wider than `width` wherever they can be."""
    packed = []
    for first, *rest in lines:
        packed.append(first)
        for piece in rest:
            if measure(packed[-1] + piece) <= width:
                packed[-1] += piece
            else:
                packed.append(piece)
    return [line.strip() for line in packed]
