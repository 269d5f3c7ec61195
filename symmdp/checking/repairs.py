"""Small changes to a line as it was written, any of which might make it true."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from symmdp.algebra import evaluate, to_term
from symmdp.errors import InputError
from symmdp.syntax.term import Apply, Binder, Quantity, Term, is_a

MAX_REPAIRS = 40  # of one kind, for one line


def variants(x: Term, change: Callable[[Term], list[Term]]) -> Iterator[Term]:
    """x with one of its subterms changed."""
    yield from change(x)
    for i, child in enumerate(x.children):
        for new in variants(child, change):
            yield with_child(x, i, new)


def with_child(x: Term, place: int, new: Term) -> Term:
    places = count()
    return x.map(lambda child: new if next(places) == place else child)


def turned(table: Mapping[str, str], x: Term) -> list[Term]:
    """An inequality with the relation that the table puts in its place."""
    return [Apply(table[x.op], x.args)] if is_a(x, "<", "<=", ">", ">=") else []


def shifted(x: Term) -> list[Term]:
    try:
        return [to_term(evaluate(x) + step) for step in (-1, 1)]
    except InputError:
        return []


def shifted_limits(statement: Term) -> Iterator[Term]:
    """The statement with one limit of a sum, or one number of steps, moved by one."""

    def change(x: Term) -> list[Term]:
        if isinstance(x, Binder) and len(x.bounds) == 2:
            first, last = x.bounds
            moved = [*((new, last) for new in shifted(first)), *((first, new) for new in shifted(last))]
            return [replace(x, bounds=bounds) for bounds in moved]
        if isinstance(x, Quantity) and x.steps is not None and x.kind.startswith("G"):
            return [replace(x, steps=steps) for steps in shifted(x.steps)]
        return []

    return variants(statement, change)


def shifted_steps(statement: Term) -> Iterator[Term]:
    """The statement about one sweep more, or one fewer."""

    def change(x: Term) -> list[Term]:
        if not isinstance(x, Quantity) or x.steps is None:
            return []
        return [replace(x, steps=steps) for steps in shifted(x.steps)]

    return variants(statement, change)


def flipped_signs(statement: Term) -> Iterator[Term]:
    """The statement with the sign of one term, or of its right side, changed."""

    def change(x: Term) -> list[Term]:
        if not is_a(x, "+", "="):
            return []
        places = range(len(x.args)) if x.op == "+" else [1]
        return [Apply(x.op, (*x.args[:i], negated(x.args[i]), *x.args[i + 1 :])) for i in places]

    return variants(statement, change)


def negated(x: Term) -> Term:
    return x.args[0] if is_a(x, "neg") else -x
