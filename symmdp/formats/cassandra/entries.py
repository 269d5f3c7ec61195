"""The entries T, O and R. `*` means every item, the last entry for a cell wins, and other cells are 0."""

from collections.abc import Callable
from fractions import Fraction
from itertools import count, product

from symmdp.algebra import Rational, total
from symmdp.errors import InputError
from symmdp.formats.cassandra.tokens import ONE, Cells, Items, Tokens, within_limit
from symmdp.model.scalars import as_fraction, as_written, exact_float

SLACK = Fraction(1, 10**5)  # a row that is this close to 1 is rescaled

Place = tuple[int | None, ...]  # the indices of an entry, with None for *
RowOf = Callable[[int], tuple[Cells, int]]  # the row of a state, and its line


class Probabilities:
    """The entries T or O. For each action and state they give a distribution over `columns`."""

    def __init__(self, section: str, actions: Items, states: Items, columns: Items) -> None:
        self.section, self.axes = section, (actions, states, columns)
        self._order = count(1)
        self._rows: dict[Place, tuple[int, RowOf]] = {}  # each with its order in the file
        self._cells: dict[Place, dict[int, tuple[int, int, Rational]]] = {}

    def read(self, tokens: Tokens, start: Cells | None) -> None:
        line, place, order = tokens.line, _read_place(tokens, self.axes), next(self._order)
        if len(place) == 3 and place[2] is not None:
            self._cells.setdefault(place[:2], {})[place[2]] = order, line, tokens.number()
        else:
            self._rows[(*place, None)[:2]] = order, self._read_rows(tokens, len(place), start)

    def _read_rows(self, tokens: Tokens, fields: int, start: Cells | None) -> RowOf:
        _, height, width = map(len, self.axes)
        line = tokens.line
        if fields == 3 or tokens.skip("uniform"):
            p = tokens.number() if fields == 3 else ONE / width
            return lambda _: (dict.fromkeys(range(width) if p else (), p), line)
        if fields == 2:
            if tokens.next == "reset" and not start:
                raise InputError("reset goes back to the start, but the file gives none", line)
            row = start if start and self.section == "T" and tokens.skip("reset") else tokens.row(width)
            return lambda _: (row, line)
        if height == width and tokens.skip("identity"):
            return lambda state: ({state: ONE}, line)
        lines = (tokens.line for _ in range(height))
        return [(tokens.row(width), at) for at in lines].__getitem__

    def resolve(self, last_line: int, rescaled: list[str]) -> dict[tuple[int, int], Cells]:
        """The distribution of each action and state."""
        actions, states, _ = self.axes
        rows, size = {}, 0
        for a, s in product(range(len(actions)), range(len(states))):
            rows[a, s] = row, line = self._row(a, s)
            if not row:
                raise InputError(f"no probabilities are given for {self._name(a, s)}", line or last_line)
            within_limit(size := size + len(row), line)
        return {key: distribution(row, self._name(*key), line, rescaled) for key, (row, line) in rows.items()}

    def _name(self, a: int, s: int) -> str:
        return f"{self.section}: {self.axes[0].names[a]} : {self.axes[1].names[s]}"

    def _row(self, a: int, s: int) -> tuple[Cells, int]:
        places = list(product((a, None), (s, None)))
        whole = [self._rows[place] for place in places if place in self._rows]
        since, row_of = max(whole, default=(0, lambda _: ({}, 0)))
        given, line = row_of(s)
        row = dict(given)
        cells = [(*entry, i) for place in places for i, entry in self._cells.get(place, {}).items()]
        for order, at, p, i in sorted(cells):
            if order > since:
                row[i], line = p, at
        return {i: row[i] for i in sorted(row) if row[i]}, line


class Rewards:
    """The entries R, looked up only for the steps that can happen."""

    def __init__(self, *axes: Items) -> None:
        self.axes = axes
        self._order = count(1)
        self._entries: dict[Place, tuple[int, Rational]] = {}
        self._given: set[tuple[bool, ...]] = set()  # which fields an entry has that are not *

    def read(self, tokens: Tokens) -> None:
        place, order = _read_place(tokens, self.axes), next(self._order)
        if len(place) < len(self.axes) - 2:
            raise tokens.unexpected("':' and a state")
        left = self.axes[len(place) :]
        wanted = "a number" + " and".join(f" for each {axis.kind}" for axis in left)
        for rest in product(*(range(len(axis)) for axis in left)):
            self._entries[*place, *rest] = order, tokens.number(wanted)
        self._given.add(tuple(i is not None for i in (*place, *rest)))

    def of(self, *cell: int) -> Rational:
        places = (
            tuple(i if is_given else None for i, is_given in zip(cell, given, strict=True))
            for given in self._given
        )
        return max(
            (self._entries[place] for place in places if place in self._entries), default=(0, Rational(0))
        )[1]

    def depend_on_observation(self) -> bool:
        return any(given[3:] == (True,) for given in self._given)


def _read_place(tokens: Tokens, axes: tuple[Items, ...]) -> Place:
    tokens.expect(":")
    place: list[int | None] = []
    while not place or (len(place) < len(axes) and tokens.skip(":")):
        place.append(None if tokens.skip("*") else axes[len(place)].index(tokens.take()))
    return tuple(place)


def distribution(row: Cells, what: str, line: int, rescaled: list[str]) -> Cells:
    """A row that nearly sums to 1 loses the noise of printed floats, or else is divided by its sum."""
    whole = total(row.values())
    if min(row.values()) < 0:
        raise InputError(f"{what} has the negative probability {as_written(min(row.values()), True)}", line)
    if abs(as_fraction(whole) - 1) > SLACK:
        raise InputError(f"the probabilities of {what} sum to {as_written(whole, True)}, not 1", line)
    if whole == 1:
        return row
    rescaled.append(what)
    meant = {i: exact_float(float(as_fraction(p))) for i, p in row.items()}
    return meant if total(meant.values()) == 1 else {i: p / whole for i, p in row.items()}
