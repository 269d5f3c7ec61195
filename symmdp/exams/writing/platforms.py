"""What Moodle and Canvas have in common: they mark numbers and choices, and leave the rest to a person."""

from dataclasses import dataclass
from fractions import Fraction
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from symmdp.algebra import evaluate, to_sympy
from symmdp.answers.extensions.listings import CHOICES
from symmdp.exams.keys import Expected, Part
from symmdp.model.quantities import state_of
from symmdp.model.scalars import as_fraction
from symmdp.render.document import Figure, Fold, Item, Table
from symmdp.render.html import HtmlWriter
from symmdp.render.layout import Row
from symmdp.syntax.term import Apply, Name, Num, Quantity, Term, Words, is_a, subterms

EXACT_PLACES = 6  # a platform reads only decimals, so an exact answer is held to this many
ARITHMETIC = ("+", "*", "/", "^", "neg")


@dataclass(frozen=True)
class Entry:
    """One part of one variant. It stands alone, with its model and the conventions."""

    variant: int
    part: Part
    question: str  # in HTML
    solution: str

    @property
    def name(self) -> str:
        return f"Part {self.part.id}, variant {self.variant}"


@dataclass(frozen=True)
class Number:
    label: Term
    value: Fraction
    margin: Fraction
    wrong: tuple[tuple[Fraction, Fraction, str], ...]  # a value, its share of the marks, and its cause


@dataclass(frozen=True)
class Choices:
    label: Term
    options: dict[str, bool]  # whether each is right


def gaps(part: Part) -> list[Number | Choices]:
    """What a student fills in, or nothing where the part must be an essay."""
    if part.kind in CHOICES:
        (right,) = part.answers
        return [Choices(right.subject, {name: Name(name) == right.exact for name in CHOICES[part.kind]})]
    if part.kind in ("prove", "bellman", "threshold") or part.is_list:
        return []
    found = [_gap(part, each) for each in part.answers]
    return [each for each in found if each] if all(found) else []


def _gap(part: Part, right: Expected) -> Number | Choices | None:
    exact = right.exact
    if isinstance(exact, Apply) and exact.op == "set":
        if isinstance(right.subject, Quantity):
            actions = map(part.model.label, part.model.actions(state_of(part.model, right.subject)))
            options = {action: Name(action) in exact.args for action in actions}
            return Choices(right.subject, options) if len(options) > 1 else None
        exact = exact if exact.args[1:] else exact.args[0]
    if (value := _number(exact)) is None:
        return None
    margin = Fraction(1, 2 * 10 ** (part.places or EXACT_PLACES)) + Fraction(1, 10**13)
    known = ((_number(each.value), each) for each in right.wrong)
    wrong = tuple(
        (x, part.scheme.mistakes.get(each.mistake, Fraction(0)), each.cause)
        for x, each in known
        if x is not None and abs(x - value) > 2 * margin
    )
    return Number(right.subject, value, margin, wrong)


def _number(x: Term) -> Fraction | None:
    """A real number: exactly if it is rational, and otherwise to more digits than are written out."""
    ops = {y.op if isinstance(y, Apply) else type(y) for y in subterms(x) if not is_a(x, "root")}
    if ops <= {Num, *ARITHMETIC} and not is_a(x, "root"):
        return as_fraction(evaluate(x))
    return Fraction(str(to_sympy(x).evalf(40))) if ops <= {Num, "sqrt", *ARITHMETIC} else None


def decimal(x: Fraction) -> str:
    """To 14 places, and never with an exponent.

    >>> decimal(Fraction(-1, 3)), decimal(Fraction(200))
    ('-0.33333333333333', '200')
    """
    whole, rest = divmod(round(abs(x) * 10**14), 10**14)
    return f"{'-' * (x < 0)}{whole}.{rest:014}".rstrip("0").rstrip(".")


def instruction(part: Part, found: list[Number | Choices]) -> str:
    """A platform cannot read a fraction."""
    numbers = any(isinstance(each, Number) for each in found)
    return f"<p>Enter a decimal, correct to {part.places or EXACT_PLACES} places.</p>" * numbers


def child(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Add nested elements such as "name/text". The innermost is given the rest, and returned."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text and printable(text)
    parent.attrib = {name: printable(x) for name, x in attributes.items()}
    return parent


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def xml(root: Element) -> bytes:
    ElementTree.indent(root)
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"


class PlatformWriter(HtmlWriter):
    """HTML that needs no style sheet and no picture. The platform typesets its mathematics."""

    def inline(self, x: Term) -> str:
        return self.math(self.printer.whole(x))

    def equations(self, rows: list[Row]) -> str:
        return "\n".join(
            self.paragraph((row.statement, *([" (", *row.reason, ")"] if row.reason else []))) for row in rows
        )

    def heading(self, words: Words, level: int) -> str:
        return "" if level == 1 else f"<p><strong>{self.words(words)}</strong></p>"

    def table(self, table: Table) -> str:
        return super().table(table).replace("<table", '<table border="1" cellpadding="6"', 1)

    def item(self, item: Item) -> str:
        label = item.label if item.label == "•" or item.label.startswith("(") else ""
        return self.paragraph((f"{label} " * bool(label), *item.words)) + self.blocks(item.blocks)

    def figure(self, figure: Figure) -> str:
        return self.blocks(figure.instead)

    def fold(self, fold: Fold) -> str:
        return ""

    def space(self, lines: int) -> str:
        return ""
