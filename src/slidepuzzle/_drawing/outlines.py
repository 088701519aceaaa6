"""The rectangles that draw a block, and those that mark its goal."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import lru_cache

from slidepuzzle._drawing.style import Box, Layout
from slidepuzzle._model.cells import Cell

_DASHES = 3  # along a cell


@lru_cache(maxsize=256)
def body(offsets: tuple[Cell, ...], layout: Layout) -> list[Box]:
    """From the first cell's corner: the rectangles that lie in no other, largest first. They overlap."""
    cells, found = set(offsets), list[tuple[set[Cell], Box]]()
    for top, left in offsets:
        rows, columns = 0, len(cells)
        while columns := _run(cells, (top + rows, left), columns):
            rows += 1
            inside = {(top + down, left + right) for down in range(rows) for right in range(columns)}
            if not any(inside <= other for other, _ in found):
                x, y, width, height = (layout.pitch * each for each in (left, top, columns, rows))
                found = [each for each in found if not each[0] <= inside]
                found.append((inside, (x, y, width - layout.gap, height - layout.gap)))
    return [box for _, box in sorted(found, key=lambda each: -len(each[0]))]


def _run(cells: Collection[Cell], first: Cell, most: int) -> int:
    return next((right for right in range(most) if (first[0], first[1] + right) not in cells), most)


def dashes(cells: Collection[Cell], layout: Layout) -> Iterator[Box]:
    """Round these cells, in the gaps between them and the others."""
    gap, long = layout.gap, layout.pitch * 2 // (3 * _DASHES)
    starts = [(2 * index + 1) * layout.pitch // (2 * _DASHES) - (long + gap) // 2 for index in range(_DASHES)]
    for row, column in cells:
        x, y = layout.corner(row, column)
        for step, inset in ((-1, -gap), (1, layout.side)):
            if (row + step, column) not in cells:
                yield from ((x + start, y + inset, long, gap) for start in starts)
            if (row, column + step) not in cells:
                yield from ((x + inset, y + start, gap, long) for start in starts)


def legend_corner(layout: Layout) -> tuple[int, int]:
    """The x and y of the goal that stands beside the blocks, at half their size."""
    return layout.size[0] + layout.halved.pitch // 2, (layout.size[1] - layout.halved.size[1]) // 2
