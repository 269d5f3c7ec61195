"""A line of working, once it has been read."""

from dataclasses import dataclass
from itertools import groupby

from symmdp.syntax.term import Term, apply, joined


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
    assumed: tuple[Term, ...] = ()  # from here on, if this line adds to that


def shown(settings: list[Term], said: list[tuple[Term, tuple[Term, ...]]]) -> Term:
    """A line as one term, in which statements with the same conditions stand together."""
    groups = ((given, joined("and", (x for x, _ in own))) for given, own in groupby(said, lambda x: x[1]))
    return joined(
        "and", [*settings, *(apply("=>", joined("and", given), x) if given else x for given, x in groups)]
    )
