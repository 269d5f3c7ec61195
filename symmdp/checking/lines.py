"""What each line of a piece of working claims. Nothing is judged here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from symmdp.checking.page import Row, rows, sub_rows
from symmdp.checking.prose import ARROW, RELATION, Part, parts, without_margin
from symmdp.errors import InputError, LimitError
from symmdp.syntax import TwoReadings, Vocabulary, canonical, parse, to_text
from symmdp.syntax.grammar import is_statement
from symmdp.syntax.parsing import MAX_LENGTH, shallow
from symmdp.syntax.plain import outside_brackets
from symmdp.syntax.term import (
    RELATIONS,
    Apply,
    Num,
    Quantity,
    Sym,
    Term,
    apply,
    is_a,
    joined,
    operands,
    substitute,
    subterms,
)

SUPPOSING = {
    "let",
    "assume",
    "suppose",
    "take",
    "set",
    "put",
    "assuming",
    "define",
    "write",
    "denote",
    "where",
}
CONDITIONAL = {"at", "for", "with", "when", "if", "taking", "setting", "substituting", "using", "given"}
NEW_NAME = re.compile(r"[^\W\d_]+[0-9]*(?:_(?:\{\w+\}|\w+))?'*")
LINKS = (*RELATIONS, "~", "in")


@dataclass(frozen=True)
class Claim:
    """One link of a chain, and what the chain then says about its first expression."""

    link: Term
    about_first: Term
    given: tuple[Term, ...] = ()  # the assumptions in force, and the line's own conditions
    statement: int = 0  # which of the line's statements it is part of


@dataclass(frozen=True)
class Line:
    """A line that holds mathematics. One that only assumes or abbreviates has no claims."""

    number: int
    text: str
    read: Term | None = None  # as it was read; in the claims, abbreviations are written out
    claims: tuple[Claim, ...] = ()
    fault: str = ""  # why it cannot be read


def read_lines(text: str, vocabulary: Vocabulary, conditions: bool = False) -> Iterator[Line]:
    """The lines that hold mathematics. With `conditions`, γ > 1/2 is a claim and never an assumption."""
    reader = Reader(vocabulary, conditions)
    found = rows(text)
    bullets = sum(row.text.lstrip().startswith("- ") for row in found) > 1
    for row, following in pairwise([*found, Row(0, "")]):
        typed = row.text.strip().removeprefix("- ") if bullets else row.text.strip()
        try:
            if line := reader.line(row._replace(text=typed), following.text):
                yield line
        except InputError as error:
            yield Line(row.number, row.text.strip(), fault=error.cause)


class Reader:
    """Keeps what one line leaves to the next: abbreviations, assumptions and the chain so far."""

    def __init__(self, vocabulary: Vocabulary, conditions: bool) -> None:
        self.vocabulary, self.conditions = vocabulary, conditions
        self.abbreviations: dict[Term, Term] = {}
        self.assumptions: tuple[Term, ...] = ()
        self.first, self.relation = "", "="  # the chain's first expression, and how the last relates to it
        self.last = ""
        self.given: tuple[Term, ...] = ()  # the conditions of the last statement
        self.folds: list[tuple[Term, ...]] = []  # those of the rows that this one is folded under
        self.passed: list[Term] = []  # those of the earlier cases, where each case has a row

    def line(self, row: Row, following: str) -> Line | None:
        if len(row.text) > MAX_LENGTH:
            raise LimitError(f"this line is longer than the limit of {MAX_LENGTH:,} characters")
        self.folds = [*self.folds, *[self.given] * row.depth][: row.depth]
        is_later_case = re.search(
            r"\belse if\b|^[^{]*\botherwise\W*$", row.text
        ) and " if " not in row.text.replace("else if", "")
        self.passed = [*self.passed, apply("not", joined("and", self.given))] if is_later_case else []
        stretches = (
            part
            for text in sub_rows(row.text.replace("else if", "if"))
            for part in parts(text, self.vocabulary)
        )
        if not (found := [piece for part in stretches for piece in arrows(part)]):
            return self.opening(row, following)
        if row.text.startswith("- "):
            raise InputError("the first - could be a bullet or a minus sign; drop it, or the space after it")
        if equivalence := self.equivalence(found):
            return Line(row.number, row.text, equivalence, tuple(self.claims(equivalence, "", [], 0)))
        definitions, stated, conditions = self.sorted(found)
        shown = joined("and", [*definitions, *(x for x, _ in stated)])
        if not stated or SUPPOSING.intersection(found[0].words):
            self.assumptions = superseded(self.assumptions, [*map(self.written_out, conditions)])
            shown, conditions = joined("and", [*conditions, shown]), []
        claims = (claim for i, each in enumerate(stated) for claim in self.claims(*each, conditions, i))
        shown = Apply("=>", (joined("and", conditions), shown)) if conditions else shown
        return Line(row.number, row.text, shown, tuple(claims))

    def sorted(self, found: list[Part]) -> tuple[list[Term], list[tuple[Term, str]], list[Term]]:
        """A line's abbreviations, its statements with the relations they continue, and its conditions."""
        definitions, stated, conditions = [], [], []
        for part, after in pairwise([*found, Part((), "")]):
            if defined := self.abbreviate(part):
                definitions += defined
                continue
            continued = bool(RELATION.match(part.text))
            x = self.statement(part.text, continued)
            if not continued and self.is_supposed(x, part, after):
                conditions.append(x)
            else:
                stated.append((x, self.relation if continued else ""))
                self.remember(x, continued)
        return definitions, stated, conditions

    def equivalence(self, found: list[Part]) -> Term | None:
        """A statement and the range of the parameters in which it holds, with ⇔ between them."""
        if self.conditions or len(found) != 2 or found[1].words != ("⇔",) or RELATION.match(found[0].text):
            return None
        sides = tuple(parse(part.text, self.vocabulary) for part in found)
        return Apply("<=>", sides) if any(is_simple(self.written_out(side)) for side in sides) else None

    def opening(self, row: Row, following: str) -> Line | None:
        """An expression alone on its line, which the next line continues."""
        if not RELATION.match(without_margin(sub_rows(following[:MAX_LENGTH])[0], self.vocabulary)):
            return None
        text = without_margin(sub_rows(row.text)[0], self.vocabulary)
        try:
            x = parse(text, self.vocabulary)
        except InputError:
            return None
        self.first, self.last, self.relation, self.given = text, text, "=", ()
        return Line(row.number, row.text, x)

    def statement(self, text: str, continued: bool) -> Term:
        if not continued:
            start = RELATION.search(outside_brackets(text))
            self.first, self.last, self.relation = text[: start.start()].rstrip(":") if start else "", "", "="
            self.given = ()
        elif not self.first:
            raise InputError("there is no line above for this one to continue")
        x = one_reading(f"{self.first} {text}" if continued else text, self.vocabulary)
        if not is_statement(x):
            raise InputError(f"{to_text(x)} states nothing")
        if continued and not composed(self.relation, getattr(operands(x, "and")[0], "op", "=")) and self.last:
            self.first, self.relation = self.last, "="
            return self.statement(text, continued)
        return x

    def remember(self, x: Term, continued: bool) -> None:
        body = x.children[1] if is_a(x, "=>") else x
        *earlier, chain = chains(body)
        if chain[0].op in LINKS:
            relation = self.relation if continued and not earlier else "="
            for link in chain:
                relation = composed(relation, link.op)
            self.first, self.last, self.relation = (
                to_text(chain[0].args[0]),
                to_text(chain[-1].args[1]),
                relation,
            )

    def claims(self, x: Term, so_far: str, conditions: list[Term], place: int) -> Iterator[Claim]:
        x = self.written_out(x)
        own = [*(self.given if so_far else ()), *map(self.written_out, conditions)]
        if is_a(x, "=>"):
            own, x = [*own, x.args[0]], x.args[1]
        self.given = tuple(own)
        given = superseded(self.assumptions, [*sum(self.folds, ()), *self.passed, *own])
        if not isinstance(x, Apply):
            yield Claim(x, x, given, place)
            return
        for chain in chains(x):
            relation = so_far or "="
            for link in chain:
                relation = composed(relation, link.op) if link.op in LINKS else ""
                whole = Apply(relation, (chain[0].args[0], link.args[1])) if relation else link
                yield Claim(whole if link is chain[0] else link, whole, given, place)
            so_far = ""

    def is_supposed(self, x: Term, part: Part, after: Part) -> bool:
        if SUPPOSING.intersection(part.words) and "where" not in part.words:
            return self.vocabulary.general or not has_quantity(self.written_out(x))
        announced = {*CONDITIONAL, "where"}.intersection(part.words[-2:]) or after.words == ("⇒",)
        return bool(announced) and not self.conditions and is_simple(self.written_out(x))

    def abbreviate(self, part: Part) -> list[Term]:
        """Reads "let x = V(S0), y = V(S2)", and keeps the new names."""
        if not SUPPOSING.intersection(part.words) and ":=" not in part.text:
            return []
        defined: list[Term] = []
        cuts = [found.span() for found in re.finditer(r"[,;] (?:and )?| and ", outside_brackets(part.text))]
        for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(part.text), 0)]):
            sides = [side.strip() for side in re.split(":?=", part.text[start:end])]
            names = [side for side in sides if self.is_new_name(side)]
            if len(sides) < 2 or not names:
                return []
            name, meaning = Sym(canonical(names[0])), parse(sides[names[0] == sides[0]], self.vocabulary)
            self.abbreviations[name] = self.written_out(meaning)
            self.vocabulary = replace(self.vocabulary, symbols=(*self.vocabulary.symbols, name.name))
            self.first, self.relation = names[0], "="
            defined += [Apply("=", (name, meaning))] if len(sides) == 2 else []
        return defined if len(defined) == len(cuts) + 1 else []

    def is_new_name(self, text: str) -> bool:
        if not NEW_NAME.fullmatch(text):
            return False
        name = canonical(text)
        return Sym(name) in self.abbreviations or name not in self.vocabulary.symbols

    def written_out(self, x: Term) -> Term:
        if not self.abbreviations:
            return x
        x = substitute(x, self.abbreviations)
        if next(islice(subterms(x), MAX_LENGTH, None), None):
            raise LimitError(
                f"with its abbreviations written out, this is past the limit of {MAX_LENGTH:,} terms"
            )
        return shallow(x)


def one_reading(text: str, vocabulary: Vocabulary) -> Term:
    """Two readings do no harm where they are plainly the same, as those of max(1,2, 3) are."""
    try:
        return parse(text, vocabulary)
    except TwoReadings as error:
        if len(set(map(greatest_taken, error.readings))) > 1:
            raise
        return error.readings[0]


def greatest_taken(x: Term) -> Term:
    numbers = [arg for arg in x.children if isinstance(arg, Num)]
    if is_a(x, "max", "min") and len(numbers) == len(x.args):
        return (max if x.op == "max" else min)(numbers, key=lambda number: number.value)
    return x.map(greatest_taken)


def arrows(part: Part) -> Iterator[Part]:
    """Each arrow starts a new statement, and so does the colon or comma after an opening condition."""
    outside, words, start = outside_brackets(part.text), part.words, 0
    conditional = CONDITIONAL.intersection(words[-2:]) and re.search(r"[,:] (?=.*[=<>≤≥≈])", outside)
    for found in sorted(
        [*ARROW.finditer(outside), *([conditional] if conditional else [])], key=re.Match.start
    ):
        if text := part.text[start : found.start()].strip(" ,"):
            yield Part(words, text)
        words, start = ("⇔" if found[0] in ("⇔", "<=>") else "⇒",), found.end()
    if text := part.text[start:].strip():
        yield Part(words, text)


def chains(x: Term) -> list[list[Apply]]:
    """The conjuncts of x, with those together that were written as one chain."""
    found: list[list[Apply]] = []
    for link in operands(x, "and"):
        link = link if isinstance(link, Apply) else Apply("and", (link,))
        linked = found and {link.op, found[-1][-1].op} <= set(LINKS) and found[-1][-1].args[1] == link.args[0]
        found[-1:] = [[*found[-1], link]] if linked else [*found[-1:], [link]]
    return found


def composed(first: str, second: str) -> str:
    """How a relates to c, given how a relates to b and b to c. It is empty where nothing follows."""
    if "=" in (first, second):
        return second if first == "=" else first
    for strongest_first in (("<", "<=", "~"), (">", ">=", "~")):
        if first in strongest_first and second in strongest_first:
            return min(first, second, key=strongest_first.index)
    return ""


def has_quantity(x: Term) -> bool:
    return any(isinstance(y, Quantity) for y in subterms(x))


def is_simple(x: Term) -> bool:
    """Whether x only says where parameters lie, as 0 < γ ≤ 1/2 does."""
    links = operands(x, "and")
    bare = all(any(isinstance(side, Sym) for side in link.children) for link in links)
    return bare and not has_quantity(x) and all(is_a(link, *LINKS) for link in links)


def superseded(old: tuple[Term, ...], new: list[Term]) -> tuple[Term, ...]:
    """The new assumptions, with the old ones about other symbols."""
    about = [{y for y in subterms(x) if isinstance(y, Sym)} for x in new]
    return (*(x for x in old if {y for y in subterms(x) if isinstance(y, Sym)} not in about), *new)
