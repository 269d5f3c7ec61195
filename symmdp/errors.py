"""The one error that bad input raises."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Input that symmdp refuses: the cause and, where known, the file and the line."""

    def __init__(self, cause: str, line: int | None = None, file: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.file = cause, line, file

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class LimitError(InputError):
    """Input past one of the stated limits."""


@contextmanager
def located(line: int | None = None, file: object = None) -> Iterator[None]:
    """Give an InputError raised inside this block whichever of the line and the file it lacks."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.line = error.line or line
            error.file = None if file is None else str(file)
        raise


@contextmanager
def within(part: str) -> Iterator[None]:
    """Start the cause of an InputError raised inside this block with the part of the input at fault."""
    try:
        yield
    except InputError as error:
        error.cause = f"{part}: {error.cause}"
        raise


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt name, or nothing when no known name is close.

    >>> "there is no state nroth" + suggestion("nroth", ["north", "south"])
    'there is no state nroth; did you mean north?'
    """
    by_spelling = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_spelling, n=1)
    return f"; did you mean {by_spelling[close[0]]}?" if close else ""


def suggestion_or_list(name: object, known: Collection[str]) -> str:
    """The same for a few options, which are listed when none is close."""
    return suggestion(str(name), known) or f"; choose from {', '.join(known)}"
