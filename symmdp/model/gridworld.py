"""From an ASCII map to transitions.

A move goes as aimed with probability 1 − slip, and to each side with probability slip/2. One that meets a
wall or the edge stays where it is. The cell in row 2 and column 3, counted from 0 at the top left, is r2c3.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from symmdp.algebra import Exact, RationalFunction
from symmdp.errors import LimitError
from symmdp.model.grid import MOVES, WALL, Cell
from symmdp.model.scalars import Scalars, as_written
from symmdp.model.written import Text, as_list, as_mapping, check_keys, line_of, quoted, refusal

MAX_CELLS = 250_000
KEYS = ("map", "exits", "jumps", "rewards", "slip", "step", "bump")
FLOOR, START = ".", "S"


def gridworld(given: object, terminal: Mapping[str, Exact], scalars: Scalars) -> dict[str, Any]:
    """The transitions, terminal states, layout and start of the model that a `grid` describes."""
    grid = given if isinstance(given, Mapping) else {"map": given}
    check_keys(grid, KEYS, "a grid")
    if "map" not in grid:
        raise refusal("a grid needs a map", given)
    lines = _read_map(grid["map"])
    marks = {(r, c): mark for r, line in enumerate(lines) for c, mark in enumerate(line) if mark != WALL}
    names = {(r, c): f"r{r}c{c}" for r, c in marks}
    exits = grid.get("exits") or {}
    if not isinstance(exits, Mapping):
        exits = dict.fromkeys(
            map(_mark, [exits] if isinstance(exits, str) else as_list(exits, "exits", "[G]")), 0
        )
    values = _by_cell(exits, marks)
    rewards = as_mapping(grid.get("rewards"), "rewards", "{G: 1}")
    jumps = as_mapping(grid.get("jumps"), "jumps", "{A: [a, 10]}")
    targets = {cell: _read_jump(jump, marks, scalars) for cell, jump in _by_cell(jumps, marks).items()}
    known = {FLOOR, START, *map(str, (*exits, *rewards, *jumps)), *(marks[to] for to, _ in targets.values())}
    for mark in marks.values():
        if mark not in known:
            raise refusal(
                f"the map's mark {quoted(mark)} is not among the grid's exits, jumps or rewards", mark
            )
    for cell in targets.keys() & values.keys():
        raise refusal(f"{marks[cell]} cannot be both an exit and a jump", jumps)
    entering = {cell: scalars.number(x) for cell, x in _by_cell(rewards, marks).items()}
    starts = [names[cell] for cell, mark in marks.items() if mark == START]
    ends = {names[cell]: scalars.number(x) for cell, x in values.items()} | dict(terminal)
    return {
        "transitions": (row for row in _rows(grid, names, targets, entering, scalars) if row[0] not in ends),
        "terminal": ends,
        "layout": [[names.get((r, c), WALL) for c in range(len(line))] for r, line in enumerate(lines)],
    } | ({"start": dict.fromkeys(starts, f"1/{len(starts)}")} if starts else {})


def _read_map(given: object) -> list[list[Text]]:
    """The marks of each row: its words if any row has spaces in it, and otherwise its characters."""
    if isinstance(given, str):
        first = line_of(given)
        rows = [Text(row, first and first + 1 + i) for i, row in enumerate(given.splitlines()) if row.strip()]
    else:
        rows = [_mark(row) for row in as_list(given, "a map", "['S..', '.#G']")]
    if sum(len("".join(row.split())) for row in rows) > MAX_CELLS:
        raise LimitError(f"the map is past the limit of {MAX_CELLS:,} cells", line_of(given))
    spaced = any(len(row.split()) > 1 for row in rows)
    lines = [[Text(mark, row.line) for mark in (row.split() if spaced else row.strip())] for row in rows]
    if not lines:
        raise refusal("the map is empty", given)
    for row, line in zip(rows, lines, strict=True):
        if len(line) != len(lines[0]):
            cause = f"this row of the map has {len(line)} cells, but the first has {len(lines[0])}"
            raise refusal(f"{cause}; write {FLOOR} for an empty cell", row)
    return lines


def _mark(given: object) -> Text:
    if isinstance(given, list | Mapping):
        raise refusal(f"text was expected in the grid, not {quoted(given)}; put it in quotes", given)
    return Text(str(given), line_of(given))


def _by_cell(by_mark: Mapping[Any, Any], marks: Mapping[Cell, Text]) -> dict[Cell, Any]:
    present = set(marks.values())
    for mark in by_mark:
        if str(mark) not in present:
            raise refusal(f"the map has no mark {quoted(mark)}", mark)
    by_text = {str(mark): x for mark, x in by_mark.items()}
    return {cell: by_text[mark] for cell, mark in marks.items() if mark in by_text}


def _read_jump(given: object, marks: Mapping[Cell, Text], scalars: Scalars) -> tuple[Cell, Exact]:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise refusal(f"a jump is [mark of its target, reward], not {quoted(given)}", given)
    target, *others = _by_cell({_mark(given[0]): None}, marks)
    if others:
        raise refusal(f"a jump needs one target, but {given[0]} marks {len(others) + 1} cells", given)
    return target, scalars.number(given[1])


def _rows(
    grid: Mapping[str, Any],
    names: Mapping[Cell, str],
    jumps: Mapping[Cell, tuple[Cell, Exact]],
    entering: Mapping[Cell, Exact],
    scalars: Scalars,
) -> Iterator[tuple[Any, ...]]:
    slip = scalars.probability(written := grid.get("slip", 0))
    if not isinstance(slip, RationalFunction) and slip > 1:
        raise refusal(f"slip is a probability, so it cannot be {as_written(written)}", written)
    scalars.probability(1 - slip, Text(f"1 - {as_written(written)}", line_of(written)))
    step = scalars.number(grid.get("step", 0))
    bump = scalars.number(grid.get("bump", step))

    @cache
    def chance(halves: int, aimed: bool) -> Exact:
        return (1 - slip) * int(aimed) + slip * halves / 2

    for cell, name in names.items():
        for action, (dr, dc) in MOVES.items():
            if cell in jumps:
                to, reward = jumps[cell]
                yield name, action, names[to], 1, reward + entering.get(to, 0)
                continue
            aimed, *sides = (
                to if (to := (cell[0] + r, cell[1] + c)) in names else cell
                for r, c in ((dr, dc), (-abs(dc), -abs(dr)), (abs(dc), abs(dr)))
            )
            for to in dict.fromkeys((aimed, *sides)):
                if p := chance(sides.count(to), to == aimed):
                    reward = bump if to == cell else step
                    yield name, action, names[to], p, reward + entering[to] if to in entering else reward
