"""Values and actions as the cells of a table."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from symmdp.algebra import Rational, evaluate
from symmdp.algebra.extremes import Value, length, value_term
from symmdp.algebra.textbook import rounded
from symmdp.answers.topics import FULLY_OBSERVED
from symmdp.display import Display
from symmdp.model import MDP
from symmdp.model.quantities import is_best_in_the_dark
from symmdp.render.document import Block, Paragraph, Table
from symmdp.render.model import listed, name
from symmdp.syntax.term import Quantity, Words

LONGEST_FRACTION = 13  # binary digits above or below the line; a longer one is shown rounded
LONGEST_FORMULA = 2_500  # binary digits; a longer one is left out
MOST_LINES = 40


class ByState(Display, Mapping[Hashable, Any]):
    """A result that is indexed by state. Its own lookup says why a state has no value."""

    def get(self, key: Hashable, default: Any = None) -> Any:
        return super().get(key) if key in self else default


def value_cell(mdp: MDP, x: Value) -> Words:
    if isinstance(x, Rational) and length(x) > LONGEST_FRACTION:
        near = rounded(x)
        return ("≈ ", near) if evaluate(near) != x else (value_term(x, decimals=True),)
    return (value_term(x, mdp.decimals),) if length(x) <= LONGEST_FORMULA else ("(long)",)


def caveats(mdp: MDP, mark: str | None) -> list[Words]:
    """How the model was read, and whether its best actions need a state that the agent cannot see."""
    hidden = is_best_in_the_dark(mdp, Quantity("V", policy=mark))
    return [*((remark,) for remark in mdp.remarks), *[FULLY_OBSERVED] * hidden]


def names_cell(mdp: MDP, things: Iterable[Hashable]) -> Words:
    return listed((name(mdp, x),) for x in things)


def table(header: Sequence[Words], lines: Iterable[Sequence[Words]], count: int) -> list[Block]:
    """A table of `count` lines, cut short if they are many."""
    shown = Table(tuple(header), tuple(map(tuple, islice(lines, MOST_LINES))))
    return (
        [shown, Paragraph((f"… and {count - MOST_LINES:,} more lines.",))] if count > MOST_LINES else [shown]
    )
