"""How the optimal actions change along a parameter, for a reader."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from symmdp.algebra import Rational, Real, Root, Span, real_to_term
from symmdp.algebra.textbook import rounded
from symmdp.render.document import Block, Paragraph, Table, equations
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Sym, Term, Words, equation

LONGEST_POINT = 70  # characters; a longer breakpoint is shown in decimals alone


def is_long(x: Real) -> bool:
    return len(to_text(real_to_term(x))) > LONGEST_POINT


def roughly(x: Real) -> Words:
    """A number, and its decimals unless it is a short fraction."""
    if not isinstance(x, Root) and x.denominator <= 100:
        return (real_to_term(x),)
    near = rounded(Rational(*float(x).as_integer_ratio()) if isinstance(x, Root) else x)
    return ("≈ ", near) if is_long(x) else (real_to_term(x), " ≈ ", near)


def changes(
    x: Sym, sets: Mapping[Quantity, Sequence[tuple[Span, Term]]], points: Sequence[Real]
) -> Iterator[Block]:
    """The actions at the start of the range, and then each change. `sets` gives π*(s) on open intervals."""
    first_span, _ = next(iter(sets.values()))[0]
    early = equation(x, real_to_term(first_span.sample))
    yield Paragraph(("At ", early, ", as everywhere below the first breakpoint,"))
    yield equations(*(equation(each, own[0][1]) for each, own in sets.items()))
    rows = (
        (roughly(point), each.args, (below,), (above,))
        for point in points
        for each, own in sets.items()
        for (span, below), (_, above) in pairwise(own)
        if below != above and span.high == point
    )
    yield Table(((x,), ("state",), ("below",), ("above",)), tuple(rows))
    yield Paragraph(("At a single value of ", x, " more actions may tie; fix it to see them."))
