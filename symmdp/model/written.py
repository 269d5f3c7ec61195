"""Input as its author wrote it: text and lists that remember their line, and checks of their shape."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from symmdp.errors import InputError, suggestion


class Text(str):
    """A scalar of a file."""

    __slots__ = ("line",)
    line: int | None

    def __new__(cls, text: str, line: int | None = None) -> Text:
        self = super().__new__(cls, text)
        self.line = line
        return self


class Listing(list[Any]):
    """A list in a file."""

    line: int | None = None


class Entries(dict[Any, Any]):
    """A mapping in a file."""

    line: int | None = None


def line_of(x: object) -> int | None:
    return x.line if isinstance(x, Text | Listing | Entries) else None


def refusal(cause: str, culprit: object) -> InputError:
    """The error to raise about `culprit`, at its line if it came from a file."""
    return InputError(cause, line_of(culprit))


def plain(x: Any) -> Any:
    """A name without its line."""
    return str(x) if isinstance(x, Text) else x


def quoted(x: object) -> str:
    """x for a message: as written, and short."""
    if isinstance(x, Mapping):
        return "a mapping"
    if isinstance(x, list):
        text = "[" + ", ".join("…" if isinstance(part, list) else str(part) for part in x[:9]) + "]"
    else:
        text = " ".join(str(x).split()) or "an empty entry"
    text = text if text.isprintable() else repr(text)
    return text if len(text) <= 70 else text[:69] + "…"


def as_mapping(x: object, what: str, example: str) -> Mapping[Any, Any]:
    """x, which must be a mapping. None is the empty one."""
    if x is None or isinstance(x, Mapping):
        return x or {}
    raise refusal(f"{what} must be a mapping such as {example}, not {quoted(x)}", x)


def as_list(x: object, what: str, example: str) -> Iterable[Any]:
    """x, which must be a list, or anything else that yields items."""
    if isinstance(x, str | Mapping) or not isinstance(x, Iterable):
        raise refusal(f"{what} must be a list such as {example}, not {quoted(x)}", x)
    return x


def notes_in(keywords: Mapping[str, Any]) -> Iterable[Any]:
    notes = keywords.get("notes", ())
    return [notes] if isinstance(notes, str) else as_list(notes, "notes", "[a remark, another]")


def as_whole_number(x: object, what: str) -> int:
    digits = str(x).strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
        raise refusal(f"{what} must be a whole number, not {quoted(x)}", x)
    return int(digits)


def check_keys(given: Iterable[object], known: Collection[str], where: str) -> None:
    for key in given:
        if key not in known:
            advice = suggestion(str(key), known) or f"; the keys are {', '.join(known)}"
            raise refusal(f"{where} has no key {quoted(key)}{advice}", key)
