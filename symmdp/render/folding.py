"""How much of a document is shown: which steps are unfolded, and where a notebook's output stops."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from symmdp.errors import InputError
from symmdp.render.document import Block, Detail, Equations, Fold, Items, Line, Paragraph, Status, Table
from symmdp.render.layout import length

NOTEBOOK_CHARACTERS = 12_000  # of mathematics, which a browser typesets in about a second
CUT = Paragraph(("… and more. Use save() or print() for the whole.",))


def unfolded(blocks: tuple[Block, ...], detail: Detail) -> tuple[Block, ...]:
    """The blocks with nothing, everything, or the chosen steps unfolded."""
    if detail == "board":
        return blocks
    if detail == "full":
        return _unfolded(blocks, lambda step: True)
    if isinstance(detail, str) or not isinstance(detail, Iterable):
        raise InputError(f'detail is "board", "full" or a list of step numbers, not {detail!r}')
    steps = sorted(set(_foldable(blocks)))
    for step in detail:
        if step not in steps:
            advice = f"choose from {', '.join(map(str, steps))}" if steps else "no step here has"
            raise InputError(f"step {step} has no smaller steps to unfold; {advice}")
    return _unfolded(blocks, lambda step: step in detail)


def _foldable(blocks: Iterable[Block]) -> Iterator[int]:
    for block in blocks:
        if isinstance(block, Equations):
            yield from (line.step for line in block.lines if line.detail and line.step)
        elif isinstance(block, Items):
            yield from _foldable(inner for item in block.items for inner in item.blocks)


def _unfolded(blocks: tuple[Block, ...], chosen: Callable[[int | None], bool]) -> tuple[Block, ...]:
    def line(x: Line) -> Line:
        return (
            replace(x, detail=unfolded(x.detail, "full"), unfolded=True) if x.detail and chosen(x.step) else x
        )

    def block(x: Block) -> Block:
        match x:
            case Equations(lines):
                return Equations(tuple(map(line, lines)))
            case Fold(summary, inner):
                return Fold(summary, _unfolded(inner, chosen), x.unfolded or chosen(None))
            case Items(items):
                return Items(tuple(replace(item, blocks=_unfolded(item.blocks, chosen)) for item in items))
        return x

    return tuple(map(block, blocks))


def abridged(blocks: tuple[Block, ...], room: int = NOTEBOOK_CHARACTERS) -> tuple[Block, ...]:
    """As much of the blocks as there is room for, and every verdict. What is folded shares a second room."""
    folds = sum(isinstance(x, Fold) for x in blocks) + sum(
        bool(line.detail) for x in blocks if isinstance(x, Equations) for line in x.lines
    )
    share = room // max(folds, 1)

    def fits(size: int) -> bool:
        nonlocal room
        room -= size + 5
        return room >= 0

    def shortened(x: Block) -> Block:
        match x:
            case Equations(lines):
                kept = takewhile(lambda line: fits(length((line.statement,))), lines)
                return Equations(tuple(replace(line, detail=abridged(line.detail, share)) for line in kept))
            case Table(header, rows):
                return Table(
                    header, tuple(takewhile(lambda row: fits(sum(map(length, row)) + len(row)), rows))
                )
            case Fold(_, inner):
                return replace(x, blocks=abridged(inner, share))
        return x

    shown: list[Block] = []
    for i, block in enumerate(blocks):
        shown.append(shortened(block))
        if room < 0:
            return (*shown, CUT, *(x for x in blocks[i + 1 :] if isinstance(x, Status)))
    return tuple(shown)
