"""Finding the brackets in a text, and what lies outside them."""

import re

from symmdp.errors import InputError

BRACKET = re.compile(r"[(\[{]|([)\]}])")


def group(text: str, start: int) -> tuple[str, int]:
    """What is inside the bracket that opens at `start`, and where that bracket ends."""
    depth = 0
    for bracket in BRACKET.finditer(text, start):
        depth += -1 if bracket[1] else 1
        if depth == 0:
            return text[start + 1 : bracket.start()].strip(), bracket.end()
    raise InputError(f"a {text[start]} is never closed")


def outside_brackets(text: str) -> str:
    """The text with whatever is bracketed blanked out, so that positions are kept."""
    parts, depth, start = [], 0, 0
    for bracket in BRACKET.finditer(text):
        parts.append("#" * (bracket.end() - start) if depth else text[start : bracket.start()] + "#")
        depth, start = max(0, depth + (-1 if bracket[1] else 1)), bracket.end()
    return "".join(parts) + ("#" * (len(text) - start) if depth else text[start:])


def split(text: str, separators: str) -> list[str]:
    """The parts between those separators that are in no bracket."""
    cuts = [-1, *(cut.start() for cut in re.finditer(f"[{separators}]", outside_brackets(text))), len(text)]
    return [text[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False)]


def pieces(text: str, separator: str) -> list[str]:
    """The pieces between those matches of a pattern that are in no bracket."""
    cuts = [0, *(i for cut in re.finditer(separator, outside_brackets(text)) for i in cut.span()), len(text)]
    found = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return list(filter(None, found))


def is_balanced(text: str) -> bool:
    return sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))
