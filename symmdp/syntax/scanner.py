"""Plain text to tokens: numbers, operators and brackets. `words` reads whatever starts with a letter."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import neg
from typing import Any

from lark import Token
from lark.exceptions import UnexpectedToken

from symmdp.errors import InputError
from symmdp.syntax import numbers
from symmdp.syntax.brackets import group, outside_brackets
from symmdp.syntax.grammar import parser
from symmdp.syntax.quantities import script
from symmdp.syntax.symbols import spellings
from symmdp.syntax.term import DOTS, GIVEN, INFINITY, Apply, Num, Term, apply, term
from symmdp.syntax.vocabulary import Vocabulary
from symmdp.syntax.words import Words

RELATIONS = spellings(
    {"=": "= == := ←", "!=": "!= ≠ <>", "<": "<", "<=": "<= ≤ =<", ">": ">", ">=": ">= ≥", "~": "~ ≈ ~="}
    | {"in": "∈", "to": "-> → :"}
)
OPERATORS: dict[str, tuple[str, Any]] = {
    **{spelling: ("RELATION", op) for spelling, op in RELATIONS.items()},
    **{spelling: ("IMPLIES", op) for spelling, op in spellings({"=>": "=> ==> ⇒", "<=>": "<=> ⇔"}).items()},
    **dict.fromkeys(("*", "·"), ("TIMES", None)),
    **dict.fromkeys(("^", "**"), ("CARET", None)),
    ",": ("COMMA", ","),
    ";": ("COMMA", ";"),
    "...": ("ATOM", DOTS),
    "∞": ("ATOM", INFINITY),
}
OPERATOR = re.compile("|".join(map(re.escape, sorted(OPERATORS, key=len, reverse=True))))
ROOT = re.compile(r"([1-9][0-9]{0,3})(?:st|nd|rd|th) real root of")
ROW = re.compile(r"\[[^\[\]]*\](?: ?, ?\[|\])")
SIGNS: dict[str, Callable[[Term], Term]] = {"+": term, "-": neg}


@dataclass
class Bracket:
    """An open bracket. In a list, such as the arguments of max, a comma between digits separates."""

    opening: str
    start: int
    is_list: bool = False


class Scanner(Words):
    def term(self) -> Term:
        """The whole text."""
        self.brackets: list[Bracket] = []
        while self.at < len(self.text):
            self.step(self.text[self.at])
        if self.brackets:
            raise InputError(f"a {self.brackets[-1].opening} is never closed")
        try:
            return parser().parse(self.tokens)  # type: ignore[return-value]
        except UnexpectedToken as error:
            if error.token.type == "$END":
                raise InputError(f"something is missing after {self.tokens[-1]}") from None
            raise InputError(f"{error.token} is out of place") from None

    def inner(self, text: str, vocabulary: Vocabulary | None = None) -> Term:
        if not text:
            raise InputError("a subscript or superscript is empty")
        return Scanner(text, vocabulary or self.vocabulary, self.reading, self.bound).term()

    def step(self, character: str) -> None:
        if character == " ":
            self.at += 1
        elif (self.choosing and self.action()) or self.transpose():
            pass
        elif found := numbers.NUMBER.match(self.text, self.at):
            self.number(found)
        elif character.isalpha() or character in "∀√":
            self.word()
        elif character in "([{⌈⌊":
            self.opening(character)
        elif character in ")]}⌉⌋":
            self.closing(character)
        elif character in "|‖":
            self.bar(character)
        elif found := OPERATOR.match(self.text, self.at):
            self.emit(*OPERATORS[found[0]], found.end())
        elif character in SIGNS:
            tight = self.last in ("TIMES", "SLASH", "CARET", "SIGN", "PREFIX", "BINDER")
            self.emit("PREFIX" if tight else "SIGN", SIGNS[character], self.at + 1)
        elif character == "/":
            self.emit("SLASH", self.reading.takes_other, self.at + 1)
        elif found := re.compile(r"\\[A-Za-z]+").match(self.text, self.at):
            raise InputError(f"the command {found[0]} is not known")
        else:
            raise InputError(f"{character} is out of place")

    def number(self, found: re.Match[str]) -> None:
        text, at = self.text, self.at
        if root := ROOT.match(text, at):
            body, end = group(text, self.brackets[-1].start) if self.brackets else (text, len(text) + 1)
            polynomial = self.inner(body.removeprefix(root[0]), Vocabulary(("x",)))
            return self.emit("ATOM", apply("root", polynomial, int(root[1]) - 1), end - 1)
        if self.last not in ("CARET", "SLASH") and (mixed := numbers.MIXED_NUMBER.match(text, at)):
            return self.emit("ATOM", numbers.mixed_number(mixed), mixed.end())
        if (comma := numbers.COMMA_NUMBER.match(text, at)) and self.comma_is_decimal():
            found = comma
        if found[3] and text[found.start(3) - 1] in self.vocabulary.symbols and self.reading.takes_other():
            found = found.re.match(text, at, found.start(3) - 1) or found
        if self.last == "ATOM" and isinstance(self.tokens[-1].value, Num):
            raise InputError(f"an operator is missing between {self.tokens[-1]} and {found[0]}")
        lost_power = self.last == "ATOM" and text[at - 1].isalpha() and found[0].isdigit()
        if lost_power and self.reading.takes_other():
            self.tokens.append(Token("CARET", "^"))
        if text.startswith("...", found.end()) and found[2]:
            return self.emit("ATOM", apply("truncated", numbers.number(found)), found.end() + 3)
        return self.emit("ATOM", numbers.number(found), found.end())

    def comma_is_decimal(self) -> bool:
        if not self.brackets or self.brackets[-1].opening not in "([{":
            return True
        listed = outside_brackets(group(self.text, self.brackets[-1].start)[0])
        if not (self.brackets[-1].is_list or re.search(r"\d,\d+,\d", listed)):
            return True
        return ";" in listed or (", " in listed and self.reading.takes_other())

    def opening(self, bracket: str) -> None:
        before = self.tokens[-1].value if self.last == "RELATION" else None
        is_set = (
            bracket == "{" and (before or self.last == "BINDER") and not self.text.startswith("{{", self.at)
        )
        in_matrix = [each.opening for each in self.brackets[-1:]] == ["["] and self.last in ("OPEN", "COMMA")
        is_row = in_matrix and ROW.match(self.text, self.at)
        is_list = self.last == "FUNCTION" and self.tokens[-1].strip() not in ("sqrt", "√", "log", "ln", "abs")
        self.brackets.append(Bracket(bracket, self.at, bool(is_list or is_set or is_row or before == "in")))
        role = "row" if is_row else "interval" if before == "in" and bracket in "([" else bracket
        self.emit("OPEN", role, self.at + 1)

    def closing(self, bracket: str) -> None:
        if not self.brackets:
            raise InputError(f"a {bracket} closes nothing")
        if (opening := self.brackets.pop().opening) in "|‖⌈⌊" and opening + bracket not in ("⌈⌉", "⌊⌋"):
            raise InputError(f"a {opening} is never closed")
        self.emit("CLOSE", term, self.at + 1)

    def bar(self, bar: str) -> None:
        """A bar opens or closes an absolute value or a norm, or else means "given"."""
        inside = self.brackets[-1] if self.brackets and self.last in ("ATOM", "CLOSE") else None
        if self.text.startswith("||", self.at) and not (inside and inside.opening == "|"):
            bar, self.at = "‖", self.at + 1
        if inside and inside.opening == bar:
            self.brackets.pop()
            subscripted = bar == "‖" and self.text.startswith("_", self.at + 1)
            mark, end = script(self.text, self.at + 2) if subscripted else ("∞", self.at + 1)
            p = self.inner(mark)
            self.emit("CLOSE", term if p == INFINITY else lambda norm: Apply("norm", (*norm.args, p)), end)
        elif inside and inside.is_list and bar == "|" and self.conditional(inside):
            self.emit("COMMA", GIVEN, self.at + 1)
        else:
            self.brackets.append(Bracket(bar, self.at))
            self.emit("OPEN", bar, self.at + 1)

    def conditional(self, bracket: Bracket) -> bool:
        end = group(self.text, bracket.start)[1] - 1
        return outside_brackets(self.text[self.at : end]).count("|") % 2 == 1
