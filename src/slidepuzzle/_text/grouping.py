"""Tell the rows of one grid from boards that stand one on each line.

A board holds each tile once. So rows that bring new numbers belong together, and rows that repeat
numbers belong to different boards. That still holds, roughly, when a board has a mistake in it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeAlias

from slidepuzzle._model.cells import MAX_SIDE, Shape
from slidepuzzle._text.cells import MAX_BOARD_CELLS, Row
from slidepuzzle._text.items import Fault, Gap, Grid, Label, Record, Size, Title
from slidepuzzle._text.layouts import read_flat, read_grid
from slidepuzzle.errors import InvalidBoardError

Item: TypeAlias = Row | Gap | Title | Label | Size | Grid | Record | Fault
_TALLEST = MAX_SIDE + 1  # with a header


def gather(items: Iterable[Item], shape: Shape | None) -> Iterator[Item | list[Row]]:
    """Put rows that follow one another into blocks, and join blocks that are parts of one grid."""
    held: list[Row] = []
    seen: set[int] = set()
    for item in _paragraphs(_find_sizes(items), shape):
        if isinstance(item, Gap) and held:
            continue
        if isinstance(item, list) and held and _continues(held, seen, item):
            held += item
            seen |= _values(item)
            continue
        if held:
            yield held
            held = []
        if isinstance(item, list):
            held, seen = item, _values(item)
        else:
            yield item
    if held:
        yield held


def split(block: list[Row], shape: Shape | None) -> list[list[Row]]:
    """The rows of each board in a block."""
    cells = [cell for row in block[:_TALLEST] for cell in row.cells]
    is_one_grid = len(set(cells)) == len(cells) and min(cells, default=0) >= 0  # as no number repeats
    if len(block) == 1 or is_one_grid or is_board(block):
        return [block]
    lines = [[row] for row in block]
    height = _height(block, shape)
    stack = [block[start : start + height] for start in range(0, len(block), height)]
    is_stack = len(block) % height == 0 and len(stack) > 1
    whole = list(islice((rows for rows in lines if is_board(rows, shape)), 2))
    if len(whole) > 1:
        is_grids = is_stack and any(is_board(rows, shape) for rows in stack[:2])
        return stack if is_grids else lines  # the row 1 2 3 4 of a grid is a board too
    if is_stack and 1 in _values(stack[0]) & _values(stack[1]):
        return stack
    if whole:
        others = [row for row in block if row is not whole[0][0]]
        return [block] if _is_mostly_new(others, _values(whole[0])) else lines
    count = sum(len(row.filled) for row in block)
    is_list = 3 * len(_values(block)) <= 2 * count and count >= 6 * len(block)
    return lines if is_list and 4 * len(_values(block[:1])) > 3 * len(block[0].filled) else [block]


def _paragraphs(items: Iterable[Item], shape: Shape | None) -> Iterator[Item | list[Row]]:
    """Grid consecutive rows. A run that is too long for a grid is cut, so that it is never held whole."""
    block: list[Row] = []
    cells = 0
    for item in items:
        if not isinstance(item, Row):
            if block:
                yield block
            block, cells = [], 0
            yield item
            continue
        block.append(item)
        cells += len(item.cells)
        if cells > 4 * MAX_BOARD_CELLS or (len(block) > _TALLEST and len(block) % _height(block, shape) == 0):
            yield block
            block, cells = [], 0
    if block:
        yield block


def _find_sizes(items: Iterable[Item]) -> Iterator[Item]:
    """Tell sizes from short rows: ``12`` is a side above separate numbers, but two tiles above ``30``."""
    held: Row | None = None
    gap: list[Item] = []
    width = 0  # of the row before, if that had one character a tile
    for item in items:
        if held and isinstance(item, Gap):
            gap = [item]
            continue
        if held:
            may_end_grid = len(held.cells) == width and bool(
                gap or not held.cells[0] or isinstance(item, Grid)
            )
            is_size = not may_end_grid and _is_size_of(held, item, width)
            yield _as_size(held) if is_size else held
            yield from gap
            width = 0 if is_size else len(held.cells)
            held, gap = None, []
        if isinstance(item, Row) and _may_be_size(item):
            held = item
            continue
        if not isinstance(item, Gap):
            width = len(item.cells) if isinstance(item, Row) and item.packed else 0
        yield item
    if held:
        yield held


def _is_size_of(row: Row, below: Item, width_above: int) -> bool:
    if not (isinstance(below, Row) and below.packed):
        return isinstance(below, Row | Grid)
    side = _as_size(row).side
    return len(row.cells) not in (len(below.cells), width_above) and len(below.cells) in (side, side * side)


def _may_be_size(row: Row) -> bool:
    return (
        row.packed
        and len(row.cells) <= 3
        and 0 <= min(row.cells) <= max(row.cells) < 10
        and row.text.strip('" ,;\t').isdigit()
    )


def _as_size(row: Row) -> Size:
    return Size(row.line, int("".join(map(str, row.cells))))


def _height(block: list[Row], shape: Shape | None) -> int:
    """The rows that each board would have, if the block were grids without gaps between them."""
    return shape[0] if shape else max(2, *(len(row.filled) for row in block[:2]))


def _continues(held: list[Row], seen: set[int], block: list[Row]) -> bool:
    if len(held) + len(block) > _TALLEST or len(seen) > MAX_BOARD_CELLS:
        return False
    if seen and (values := _values(block)) and seen.isdisjoint(values):
        return True
    if len(held) == 1 and is_board(held + block):  # a header, then a ruled line
        return True
    same_width = len(held[-1].cells) == len(block[0].cells)
    has_two_blanks = 0 in seen and 0 in _values(block)
    return same_width and not has_two_blanks and _is_mostly_new(block, seen) and not is_board(block)


def _values(rows: list[Row]) -> set[int]:
    return {cell for row in rows for cell in row.cells if cell >= 0}


def _is_mostly_new(rows: list[Row], seen: set[int]) -> bool:
    cells = [cell for row in rows for cell in row.cells if cell >= 0]
    return 2 * sum(cell not in seen for cell in cells) >= max(1, len(cells))


def is_board(rows: list[Row], shape: Shape | None = None) -> bool:
    try:
        layout = read_flat(rows[0], shape) if len(rows) == 1 else read_grid(rows, shape)
    except InvalidBoardError:
        return False
    return shape in (None, layout.shape)
