"""Values and actions as the cells of a table."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

from symmdp.algebra import Rational
from symmdp.algebra.extremes import Value, length, value_term
from symmdp.algebra.textbook import rounded
from symmdp.model import MDP
from symmdp.render.document import Block, Paragraph, Table
from symmdp.render.model import listed, name
from symmdp.syntax.term import Words

LONGEST_FRACTION = 24  # binary digits above or below the line; a longer one is shown rounded
LONGEST_FORMULA = 2_500  # binary digits; a longer one is left out
MOST_LINES = 40


def value_cell(mdp: MDP, x: Value) -> Words:
    if isinstance(x, Rational) and length(x) > LONGEST_FRACTION:
        return ("≈ ", rounded(x))
    return (value_term(x, mdp.decimals),) if length(x) <= LONGEST_FORMULA else ("(long)",)


def names_cell(mdp: MDP, things: Iterable[Hashable]) -> Words:
    return listed((name(mdp, x),) for x in things)


def table(header: Sequence[Words], lines: Iterable[Sequence[Words]], count: int) -> list[Block]:
    """A table of `count` lines, cut short if they are many."""
    shown = Table(tuple(header), tuple(map(tuple, islice(lines, MOST_LINES))))
    return (
        [shown, Paragraph((f"… and {count - MOST_LINES:,} more lines.",))] if count > MOST_LINES else [shown]
    )
