"""Where the states of a model lie on a map, for pictures. It never changes a value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from symmdp.model.labels import Action, State, spelling
from symmdp.model.written import as_list, refusal

if TYPE_CHECKING:
    from symmdp.model.mdp import MDP

Cell = tuple[int, int]  # row and column, from the top left
WALL = "#"
MOVES: dict[str, Cell] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
COMPASS = {"north": "up", "south": "down", "west": "left", "east": "right"}


@dataclass(frozen=True)
class Grid:
    height: int
    width: int
    cells: Mapping[State, Cell]  # a state that is not on the map is left out
    walls: frozenset[Cell]
    exits: frozenset[State]  # terminal, or sure to lead to a terminal state that is off the map
    jumps: Mapping[State, State]  # states from which every action leads to the same other cell
    directions: Mapping[Action, Cell]  # the change of row and column that an action aims for

    def layout(self) -> list[list[Any]]:
        """The rows of the map, as under `layout` in a model file."""
        states = {cell: state for state, cell in self.cells.items()}
        return [[states.get((r, c), WALL) for c in range(self.width)] for r in range(self.height)]


def read_layout(mdp: MDP, given: object) -> Grid:
    example = "[[A, B], ['#', C]]"
    rows = [list(as_list(row, "a row of layout", example)) for row in as_list(given, "layout", example)]
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise refusal("layout needs rows of one length; write '#' for a wall", given)
    names = {(r, c): name for r, row in enumerate(rows) for c, name in enumerate(row)}
    walls = frozenset(cell for cell, name in names.items() if name == WALL)
    cells = {mdp.state(name): cell for cell, name in names.items() if cell not in walls}
    if len(cells) + len(walls) < len(names):
        raise refusal("layout has a state in two cells", given)
    only = _only_outcomes(mdp)
    ends = {s for s, to in only.items() if to in mdp.terminal and to not in cells}
    exits = frozenset(s for s in cells if s in mdp.terminal or s in ends)
    jumps = {s: to for s, to in only.items() if s in cells and to in cells and to != s}
    return Grid(len(rows), len(rows[0]), cells, walls, exits, jumps, _directions(mdp, cells))


def named_move(action: Action) -> Cell | None:
    """The move that an action's name speaks of, such as left or West."""
    word = spelling(action).casefold()
    return MOVES.get(COMPASS.get(word, word))


def _directions(mdp: MDP, cells: Mapping[State, Cell]) -> dict[Action, Cell]:
    """By their names or else by the steps that they can make, of which slips to the two sides cancel."""
    if named := {a: move for a in mdp.all_actions if (move := named_move(a))}:
        return named
    steps: dict[Action, set[Cell]] = {a: set() for a in mdp.all_actions}
    for state, action, rows in mdp.table.pairs():
        for after in (mdp.states[i] for i in mdp.table.next[rows]):
            if state in cells and after in cells:
                steps[action].add((cells[after][0] - cells[state][0], cells[after][1] - cells[state][1]))
    near = {a: own & set(MOVES.values()) for a, own in steps.items()}
    aims = {a: (sum(dr for dr, _ in own), sum(dc for _, dc in own)) for a, own in near.items()}
    return {a: aim for a, aim in aims.items() if aim in MOVES.values() and mdp.has_actions}


def _only_outcomes(mdp: MDP) -> dict[State, State]:
    """The states whose several actions all lead to one and the same state, each with that state."""
    table, only = mdp.table, {}
    for state, (first, end) in zip(mdp.states, pairwise(table.first_pair), strict=True):
        reached = set(table.next[table.first_row[first] : table.first_row[end]])
        if end - first > 1 and len(reached) == 1:
            only[state] = mdp.states[reached.pop()]
    return only
