"""What each line of a piece of working claims. Nothing is judged here."""

import re
from collections.abc import Collection, Iterator
from functools import reduce
from itertools import pairwise

from symmdp.checking.abbreviations import Abbreviations
from symmdp.checking.chains import LINKS, chains, composed, from_first, has_quantity, is_range, is_simple
from symmdp.checking.claims import Claim, Line, shown
from symmdp.checking.conditions import FIXING, Condition, governing, is_heading, is_mentioned, superseded
from symmdp.checking.page import VALUE, Row, rows, sub_rows
from symmdp.checking.prose import CONDITIONAL, Part, arrows, parts
from symmdp.checking.reasons import is_definite, reasons
from symmdp.checking.remarks import RELATION, without_margin
from symmdp.errors import InputError, LimitError
from symmdp.syntax import TwoReadings, Vocabulary, parse, to_text
from symmdp.syntax.brackets import outside_brackets
from symmdp.syntax.grammar import is_statement
from symmdp.syntax.parsing import MAX_LENGTH
from symmdp.syntax.term import (
    Apply,
    Num,
    Term,
    apply,
    free_symbols,
    is_a,
    joined,
    operands,
)

ASSUMING = {"assume", "assuming", "suppose"}
SETTING = {"let", "take", "set", "put", "choose", "pick"}
NAMING = {*SETTING, "define", "write", "denote", "call", "where"}
PLACING = {("at",), ("for",), ("with",), ("when",), ("if",)}  # after a statement, these lead to its condition
IN_GENERAL = {("in", "general"), ("for", "general")}  # which end the assumptions
LATER_CASE = re.compile(r"\belse if\b|^[^{]*\botherwise\W*$|^\W*Otherwise\b")
Stated = tuple[Term, str]  # a statement, and the relation of the chain that it continues


def read_lines(
    text: str, vocabulary: Vocabulary, spare: Collection[str] = (), conditions: bool = False
) -> Iterator[Line]:
    """The lines that hold mathematics. With `conditions`, γ > 1/2 is a claim and never an assumption."""
    reader = Reader(Abbreviations(vocabulary, spare), conditions)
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

    def __init__(self, names: Abbreviations, conditions: bool) -> None:
        self.names, self.conditions = names, conditions
        self.first, self.last, self.relation = "", "", "="  # the ends of the chain, and how they are related
        self.equivalent: list[Term] = []  # the conditions in a chain of ⇔ that the last line was part of
        self.assumptions: tuple[Term, ...] = ()
        self.given: tuple[Term, ...] = ()  # the conditions of the last statement
        self.folds: list[tuple[Term, ...]] = []  # those of the rows that this one is folded under
        self.passed: list[Term] = []  # that the earlier cases fail, where each case has a row

    def line(self, row: Row, following: str) -> Line | None:
        if len(row.text) > MAX_LENGTH:
            raise LimitError(f"this line is longer than the limit of {MAX_LENGTH:,} characters")
        if not (found := self.parts_of(row)):
            return self.opening(row, following)
        if row.text.startswith("- "):
            raise InputError("the first - could be a bullet or a minus sign; drop it, or the space after it")
        premise = [x for x in self.equivalent[-1:] if found[0].words == ("⇒",) and is_range(x)]
        if equivalence := self.equivalence(found):
            return Line(row.number, row.text, equivalence, tuple(self.claims(equivalence, "", (), 0)))
        definitions, stated, items = self.classified(found)
        words = found[0].words
        sets_clock = bool(words) and found[0].text.startswith("Λ =") and not self.names.vocabulary.general
        is_lasting = sets_clock or bool((ASSUMING | SETTING).intersection(words[-3:]))
        if len(found) == len(stated) == 1 and not (self.conditions or self.names.vocabulary.general):
            x = self.names.written_out(stated[0][0])
            if (sets_clock or FIXING.intersection(words)) and is_simple(x):
                stated, items, is_lasting = [], [Condition(x, True)], True
            elif is_mentioned(words, x):
                return None
        in_passing = len(words) > 3 or any("(" in word for word in words) or not is_heading(row.text)
        if not (stated or definitions or is_lasting) and in_passing:
            return None
        if IN_GENERAL.intersection(pairwise(words)) and not self.names.vocabulary.general:
            self.assumptions = ()
        items = [*(Condition(x, True) for x in premise), *items]
        return self.with_claims(row, definitions, stated, items, is_lasting)

    def with_claims(
        self,
        row: Row,
        definitions: list[Term],
        stated: list[Stated],
        items: list[Condition | None],
        is_lasting: bool,
    ) -> Line:
        conditions, each = [x.term for x in items if x], governing(items)
        if assumes := (is_lasting and len(set(each)) < 2) or not stated:
            self.assumptions = superseded(self.assumptions, [*map(self.names.written_out, conditions)])
            definitions, each = [*conditions, *definitions], [()] * len(stated)
        claims = [claim for i, x in enumerate(stated) for claim in self.claims(*x, each[i], i)]
        said = [*zip((x for x, _ in stated), each, strict=True)]
        for i, x in enumerate(self.reasons_for(shown(definitions, said), row) if claims else (), len(stated)):
            claims.append(Claim(x, x, claims[-1].given, i))
            said.append((x, each[-1]))
        assumed = self.assumptions if assumes and conditions else ()
        return Line(row.number, row.text, shown(definitions, said), tuple(claims), assumed=assumed)

    def reasons_for(self, statement: Term, row: Row) -> list[Term]:
        """What the row's remarks claim. They are judged too, but no chain goes on from them."""
        vocabulary = self.names.vocabulary
        if self.conditions or vocabulary.general:
            return []
        found = (self.names.written_out(x) for text in sub_rows(row.text) for x in reasons(text, vocabulary))
        return [x for x in found if is_definite(x, statement, vocabulary)]

    def parts_of(self, row: Row) -> list[Part]:
        self.folds = [*self.folds, *[self.given] * row.depth][: row.depth]
        is_later_case = LATER_CASE.search(row.text) and " if " not in row.text.replace("else if", "")
        self.passed = [*self.passed, apply("not", joined("and", self.given))] if is_later_case else []
        texts = sub_rows(row.text.replace("else if", "if"))
        found = [part for text in texts for part in parts(text, self.names.vocabulary)]
        if any("otherwise" in part.words for part in found[1:]):
            raise InputError("start a new line for what holds otherwise")
        return [piece for part in found for piece in arrows(part, self.names.vocabulary)]

    def classified(self, found: list[Part]) -> tuple[list[Term], list[Stated], list[Condition | None]]:
        """A line's abbreviations, its statements with the relations they continue, and their order."""
        definitions: list[Term] = []
        stated: list[Stated] = []
        items: list[Condition | None] = []
        for part, after in pairwise([*found, Part((), "")]):
            if (NAMING.intersection(part.words) or ":=" in part.text) and (
                new := self.names.define(part.text)
            ):
                definitions += new
                self.remember(new[-1], "")
                continue
            continued = bool(RELATION.match(part.text))
            chain = self.first, self.last, self.relation, self.given  # which a condition leaves as it was
            x = self.continuation(part.text) if continued else self.statement(part.text)
            if not continued and self.is_supposed(self.names.written_out(x), part, after, bool(stated)):
                items.append(Condition(x, part.opens or any(y and y.opens for y in items[-1:])))
                self.first, self.last, self.relation, self.given = chain
            else:
                stated.append((x, self.relation if continued else ""))
                items.append(None)
                self.remember(*stated[-1])
        return definitions, stated, items

    def is_supposed(self, x: Term, part: Part, after: Part, trails: bool) -> bool:
        if ASSUMING.intersection(part.words[-3:]):
            return self.names.vocabulary.general or (bool(free_symbols(x)) and not has_quantity(x))
        if SETTING.intersection(part.words[-3:]):
            return self.names.vocabulary.general or is_simple(x)
        if self.conditions:
            return False
        if after.words == ("⇒",) and VALUE.search(after.text) and is_range(x):
            return True
        if trails and not part.opens and part.words[-1:] in PLACING and not self.names.vocabulary.general:
            return bool(free_symbols(x)) and not has_quantity(x)
        return bool(CONDITIONAL.intersection(part.words[-2:]) or after.words == ("⇒",)) and is_simple(x)

    def equivalence(self, found: list[Part]) -> Term | None:
        """Conditions with ⇔ between them. Between equations, it starts a new statement as ⇒ does."""
        earlier, self.equivalent = self.equivalent[:1] if found[0].words == ("⇔",) else [], []
        linked = all(part.words == ("⇔",) for part in found[1:]) and not RELATION.match(found[0].text)
        if self.conditions or not linked or not (earlier or found[1:]):
            return None
        first, *rest = [*earlier, *(self.statement(part.text) for part in found)]
        if not (earlier or any(is_simple(x) or is_a(x, "<", "<=", ">", ">=") for x in (first, *rest))):
            return None
        self.equivalent = [first, *rest]
        return joined("and", (Apply("<=>", (first, x)) for x in rest))

    def opening(self, row: Row, following: str) -> Line | None:
        """An expression alone on its line, which the next line continues."""
        vocabulary = self.names.vocabulary
        if not RELATION.match(without_margin(sub_rows(following[:MAX_LENGTH])[0], vocabulary)):
            return None
        text = without_margin(sub_rows(row.text)[0], vocabulary)
        try:
            x = parse(text, vocabulary)
        except InputError:
            return None
        self.first, self.last, self.relation, self.given = text, text, "=", ()
        return Line(row.number, row.text, x)

    def statement(self, text: str) -> Term:
        """Even if it cannot be read, its left side can be continued."""
        start = RELATION.search(outside_brackets(text))
        self.first = text[: start.start()].rstrip(":") if start else ""
        self.last, self.relation, self.given = "", "=", ()
        return one_reading(text, self.names.vocabulary)

    def continuation(self, text: str) -> Term:
        """A claim about the chain's first expression or, after ≤ and then ≥, about its last."""
        if not self.first:
            raise InputError("there is no line above for this one to continue")
        x = one_reading(f"{self.first} {text}", self.names.vocabulary)
        link = operands(x, "and")[0]
        if is_a(link, *LINKS) and not composed(self.relation, link.op) and self.last:
            self.first, self.relation = self.last, "="
            return self.continuation(text)
        return x

    def remember(self, x: Term, so_far: str) -> None:
        *earlier, chain = chains(x.args[1] if is_a(x, "=>") else x) or [[x]]
        if is_a(chain[0], *LINKS):
            ops = (link.op for link in chain if isinstance(link, Apply))
            self.relation = reduce(composed, ops, "=" if earlier else so_far or "=")
            self.first, self.last = to_text(chain[0].args[0]), to_text(chain[-1].children[1])

    def claims(self, x: Term, so_far: str, conditions: tuple[Term, ...], place: int) -> Iterator[Claim]:
        x = self.names.written_out(x)
        own = [*(self.given if so_far else ()), *map(self.names.written_out, conditions)]
        if is_a(x, "=>"):
            own, x = [*own, x.args[0]], x.args[1]
        self.given = tuple(own)
        given = superseded(self.assumptions, [*sum(self.folds, ()), *self.passed, *own])
        for i, chain in enumerate(chains(x)):
            for link, whole in zip(chain, from_first(chain, "=" if i else so_far or "="), strict=True):
                yield Claim(whole if link is chain[0] else link, whole, given, place)


def one_reading(text: str, vocabulary: Vocabulary) -> Term:
    """A statement. Two readings do no harm where they are plainly the same, as those of max(1,2, 3) are."""
    if vocabulary.dimensions and "±" in text:  # the two roots of a Riccati equation
        return joined("or", (one_reading(text.replace("±", sign), vocabulary) for sign in "+-"))
    try:
        x = parse(text, vocabulary)
    except TwoReadings as error:
        if len(set(map(greatest_taken, error.readings))) > 1:
            raise
        x = error.readings[0]
    if not is_statement(x):
        raise InputError(f"{to_text(x)} states nothing")
    return x


def greatest_taken(x: Term) -> Term:
    numbers = [arg for arg in x.children if isinstance(arg, Num)]
    if is_a(x, "max", "min") and len(numbers) == len(x.args):
        return (max if x.op == "max" else min)(numbers, key=lambda number: number.value)
    return x.map(greatest_taken)
