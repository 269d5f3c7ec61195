"""The words, numbers and names of a Cassandra file. Line breaks mean nothing, and # starts a comment."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import chain

from symmdp.algebra import Rational
from symmdp.errors import InputError, LimitError, suggestion
from symmdp.model.written import Text, as_whole_number, quoted, refusal

MAX_CELLS = 2_000_000  # that the entries of a file may expand to

PREAMBLE = ("discount", "values", "states", "actions", "observations")
SECTIONS = (*PREAMBLE, "start", "T", "O", "R")
KEYWORDS = (*SECTIONS, "uniform", "identity", "reset", "reward", "cost", "include", "exclude")
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
NAMING = "a name starts with an English letter, and holds only those, digits, - and _"
NUMBER = re.compile(r"[-+]?[0-9]{1,400}(\.[0-9]{0,400})?([eE][-+]?[0-9]{1,3})?")
ONE = Rational(1)

Cells = Mapping[int, Rational]


class Tokens:
    def __init__(self, text: str) -> None:
        lines = enumerate(text.split("\n"), 1)
        self._words: Iterator[tuple[str, int]] = (
            (word, n) for n, line in lines for word in re.findall(r"[:*]|[^\s:*]+", line.partition("#")[0])
        )
        self.next, self.line = "", 1
        self.take()
        self._value = cache(lambda word: Rational(*Fraction(word).as_integer_ratio()))

    def take(self) -> Text:
        word, self.last_line = Text(self.next, self.line), self.line
        self.next, self.line = next(self._words, ("", self.line))
        return word

    def skip(self, word: str) -> bool:
        return self.next == word and bool(self.take())

    def _after_next(self) -> str:
        following = next(self._words, ("", self.line))
        self._words = chain([following], self._words)
        return following[0]

    def expect(self, word: str) -> None:
        if not self.skip(word):
            raise self.unexpected(repr(word))

    def unexpected(self, wanted: str, advice: str = "") -> InputError:
        found = quoted(self.next) if self.next else "the end of the file"
        return InputError(f"expected {wanted}, but found {found}{advice}", self.line)

    def words(self) -> list[Text]:
        """The tokens up to the next section."""
        words = []
        while self.next and self.next not in SECTIONS:
            words.append(self.take())
            if self.next == ":":
                advice = suggestion(words[-1], SECTIONS)
                raise refusal(f"there is no section {quoted(words[-1])}{advice}", words[-1])
        if (
            self.next
            and self.line == self.last_line
            and self._after_next() not in (":", "include", "exclude")
        ):
            raise InputError(f"{self.next} cannot be a name: it is a keyword", self.line)
        return words

    def value(self, word: Text, wanted: str = "a number") -> Rational:
        if not NUMBER.fullmatch(word):
            advice = "; write a decimal such as 0.5" if re.search(r"^[-+]?\.\d|\d[/,]\d", word) else ""
            advice = "; numbers are separated by spaces" if word.endswith(",") else advice
            advice = "; the entry has a colon too many" if word == ":" else advice
            raise refusal(f"expected {wanted}, but found {quoted(word)}{advice}", word)
        return self._value(str(word))

    def number(self, wanted: str = "a number") -> Rational:
        if not self.next or self.next in SECTIONS:
            raise InputError(f"expected {wanted}, but the entry ends too soon", self.last_line)
        word = self.take()
        return self.value(Text(word + self.take(), word.line) if word in ("+", "-") else word, wanted)

    def row(self, size: int) -> Cells:
        wanted = f"a row of {size} numbers"
        return {i: x for i in range(size) if (x := self.number(wanted))}


class Items:
    """The states, the actions or the observations."""

    def __init__(self, section: Text, words: list[Text]) -> None:
        self.kind = section.removesuffix("s")
        if len(words) == 1 and words[0].isdigit():
            within_limit(size := as_whole_number(words[0], f"the number of {section}"), section.line)
            self.names = list(map(str, range(size)))
        else:
            self.names = list(map(str, words))
            for word in words:
                if word in KEYWORDS or not NAME.fullmatch(word):
                    rule = "it is a keyword" if word in KEYWORDS else NAMING
                    raise refusal(f"{quoted(word)} cannot be a name: {rule}", word)
        self.indices = {name: i for i, name in enumerate(self.names)}
        if not self.names:
            raise refusal(f"{section} needs a count above 0, or names", section)
        for name in (name for i, name in enumerate(self.names) if self.indices[name] != i):
            raise refusal(f"the {self.kind} {name} is listed twice", section)

    def __len__(self) -> int:
        return len(self.names)

    def index(self, word: Text) -> int:
        if word in self.indices:
            return self.indices[word]
        if not word:
            raise refusal(f"the file ends where the {self.kind} of an entry should be", word)
        if re.fullmatch("[0-9]{1,18}", word) and int(word) < len(self):
            return int(word)
        advice = (
            f"; they are numbered from 0 to {len(self) - 1}"
            if word.isdigit()
            else suggestion(word, self.names)
        )
        raise refusal(f"there is no {self.kind} {quoted(word)}{advice}", word)


def within_limit(size: int, line: int | None) -> None:
    if size > MAX_CELLS:
        cause = f"the file expands past the limit of {MAX_CELLS:,} cells; build a model so large from arrays"
        raise LimitError(cause, line)
