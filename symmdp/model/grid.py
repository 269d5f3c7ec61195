"""Where the states of a model lie on a map, for pictures. It never changes a value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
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
    exits: frozenset[State]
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
    words = {action: spelling(action).casefold() for action in mdp.all_actions}
    directions = {a: MOVES[move] for a, word in words.items() if (move := COMPASS.get(word, word)) in MOVES}
    exits = frozenset(state for state in cells if state in mdp.terminal)
    return Grid(len(rows), len(rows[0]), cells, walls, exits, _jumps(mdp, cells), directions)


def _jumps(mdp: MDP, cells: Mapping[State, Cell]) -> dict[State, State]:
    table, jumps = mdp.table, {}
    for state in cells:
        first, end = table.first_pair[mdp.index[state]], table.first_pair[mdp.index[state] + 1]
        reached = set(table.next[table.first_row[first] : table.first_row[end]])
        if (
            end - first > 1
            and len(reached) == 1
            and (to := mdp.states[reached.pop()]) != state
            and to in cells
        ):
            jumps[state] = to
    return jumps
