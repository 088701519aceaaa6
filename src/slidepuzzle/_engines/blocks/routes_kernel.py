"""Turn the actions that a search has found into steps of one cell."""

from __future__ import annotations

from slidepuzzle._model.labels import MAX_CELLS
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.options import Array

CELL_BITS = 8
"""An action is ``source << CELL_BITS | target``: the first cell of a block, before and after."""
CELL_MASK = MAX_CELLS - 1
PAUSED, FOUND, EXHAUSTED, FULL = range(4)
"""How a slice of either search ends."""
GRID, OFFSETS, CAME, QUEUE, SCRATCH_ROWS = range(5)
_UNSEEN = -1


@kernel
def write_steps(tiles: Array, actions: Array, scratch: Array, codes: Array) -> int:
    """Give each action a shortest route, which is straight if it can be. Return the number of codes."""
    columns, grid, length = tiles.shape[1], scratch[GRID], 0
    for cell in range(tiles.size):
        grid[cell] = tiles[divmod(cell, columns)]
    for action in actions:
        source, target = action >> CELL_BITS, action & CELL_MASK
        number, size = grid[source], 0
        for cell in range(tiles.size):
            scratch[CAME, cell] = _UNSEEN
            if grid[cell] == number:
                scratch[OFFSETS, size], grid[cell], size = cell - source, 0, size + 1
        _spread(tiles, scratch, size, target, source)
        while source != target:
            direction = scratch[CAME, source]
            source += _stride(direction, columns)
            codes[length], length = 4 * source + direction, length + 1
        for index in range(size):
            grid[target + scratch[OFFSETS, index]] = number
    return length


def _spread(tiles: Array, scratch: Array, size: int, origin: int, end: int) -> None:
    """Note for each first cell the direction towards the origin, until the end has one."""
    queue, head, count = scratch[QUEUE], 0, 1
    queue[0], scratch[CAME, origin] = origin, 0
    while scratch[CAME, end] == _UNSEEN and head < count:
        for direction in range(4):
            there = queue[head] + _stride(direction, tiles.shape[1])
            if _can_step(tiles, scratch, size, queue[head], direction) and scratch[CAME, there] == _UNSEEN:
                scratch[CAME, there], queue[count], count = direction ^ 1, there, count + 1
        head += 1


def _can_step(tiles: Array, scratch: Array, size: int, first: int, direction: int) -> bool:
    columns = tiles.shape[1]
    for index in range(size):
        cell = first + scratch[OFFSETS, index]
        there = cell + _stride(direction, columns)
        if not 0 <= there < tiles.size or scratch[GRID, there]:
            return False
        if direction > 1 and max(cell, there) % columns == 0:
            return False
    return True


def _stride(direction: int, columns: int) -> int:
    """Directions are those of a position's codes: up, down, left, right."""
    return (2 * (direction & 1) - 1) * (columns if direction < 2 else 1)
