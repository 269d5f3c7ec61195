"""A place in a text that is being scanned, and the tokens found so far."""

import re
from dataclasses import dataclass

from lark import Token

from symmdp.syntax.brackets import group
from symmdp.syntax.term import (
    Name,
    Term,
)
from symmdp.syntax.vocabulary import Vocabulary

BRACKET_NEXT = re.compile(r" ?[(\[{]")


@dataclass
class Reading:
    """Which way a text is being read at the places that have two readings, and whether it has any."""

    other: bool = False
    ambiguous: bool = False

    def takes_other(self) -> bool:
        self.ambiguous = True
        return self.other


class Cursor:
    def __init__(self, text: str, vocabulary: Vocabulary, reading: Reading, bound: set[str]) -> None:
        self.text, self.vocabulary, self.reading, self.bound = text, vocabulary, reading, bound
        self.tokens: list[Token] = []
        self.at, self.last = 0, ""
        self.choosing = False  # whether the line is about a policy, so that -1 or `in` may be an action

    def inner(self, text: str, vocabulary: Vocabulary | None = None) -> Term:
        raise NotImplementedError

    def emit(self, kind: str, value: object, end: int) -> None:
        if kind in ("IF", "OTHERWISE", "FORALL") and self.last == "COMMA":
            self.tokens.pop()
        token = Token(kind, self.text[self.at : end])
        token.value = value
        self.tokens.append(token)
        self.at, self.last = end, kind

    def bracket(self, start: int) -> tuple[str, int] | None:
        """The inside of the bracket that comes next, if one does, and where it ends."""
        found = BRACKET_NEXT.match(self.text, start)
        return found and group(self.text, found.end() - 1)

    def label(self, end: int, sorts: str) -> bool:
        for sort in sorts:
            if (name := self.vocabulary.labels[sort].find(self.text[self.at : end])) is not None:
                self.emit("ATOM", Name(name), end)
                return True
        return False
