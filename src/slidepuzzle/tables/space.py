"""The states of k tiles and the blank, and the moves between them (Clausecker and Reinefeld, 2019).

A state is a *placement* (the cells that the tiles occupy, and the free region that holds the blank) and
an *order* (the rank of the tiles' permutation, read row by row). A move takes a tile across one *edge*
of the board. None of this depends on which tiles they are, so all groups of one size share a space.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from slidepuzzle._frame import DOWN, RIGHT, neighbours
from slidepuzzle._layout import EXIT_EDGES, NO_STEP, SHIFT_BITS
from slidepuzzle._options import Array
from slidepuzzle.tables.partitions import MAX_GROUP
from slidepuzzle.tables.store import Tick, remember

Cells = TypeVar("Cells", int, Array)


@dataclass(frozen=True)
class Space:
    placements: Array
    """``[placement]``: bit masks of the occupied cells (ascending), the blank's region, and the open edges."""
    steps: Array
    """``[placement, edge]``: the next placement and the shift of the order, or ``NO_STEP``."""
    shifted: Array
    """``[shift, order]``: the next order. Shift 0 changes nothing. Rows are padded to whole 64-bit words."""


def row_bits(size: int) -> int:
    return -(-math.factorial(size) // 64) * 64


@lru_cache(maxsize=64)
def edge_numbers(rows: int, columns: int) -> Array:
    """``[cell, direction]``: the number of the edge on that side of the cell."""
    beside = neighbours(rows, columns)
    numbers = np.zeros(beside.shape, np.uint8)
    count = 0
    for direction in (RIGHT, DOWN):
        cells = np.flatnonzero(beside[:, direction] >= 0)
        numbers[cells, direction] = numbers[beside[cells, direction], 3 - direction] = count + np.arange(
            len(cells)
        )
        count += len(cells)
    return numbers


def spread(region: Cells, rows: int, columns: int) -> Cells:
    """A bit mask of cells with their neighbours added; bits past the board are left for the caller to cut."""
    left_edge = sum(1 << row * columns for row in range(rows))
    across = (region << 1 & ~left_edge) | (region & ~left_edge) >> 1
    return region | across | region << columns | region >> columns


def space(rows: int, columns: int, size: int, tick: Tick) -> Space:
    return remember(("space", rows, columns, size), lambda: _build(rows, columns, size, tick), tick)


def _build(rows: int, columns: int, size: int, tick: Tick) -> Space:
    masks = _masks(rows * columns, size)
    owners, regions = _regions(masks, rows, columns, tick)
    occupied = masks[owners]
    steps, exits = _steps(occupied, regions, rows, columns, tick)
    return Space(np.stack([occupied, regions, exits], axis=1), steps, _shifted(size, columns, tick))


def _masks(cells: int, size: int) -> Array:
    """Every choice of ``size`` cells, ascending."""
    masks = np.zeros(1, np.int64)
    for count in range(size):
        masks = np.concatenate([masks[: math.comb(top, count)] | 1 << top for top in range(count, cells)])
    return masks


def _regions(masks: Array, rows: int, columns: int, tick: Tick) -> tuple[Array, Array]:
    """Each connected region of free cells, and the index of its mask, ascending."""
    free = ~masks & (1 << rows * columns) - 1
    index = np.arange(len(masks))
    owners, regions = [], []
    while len(free):
        region, before = free & -free, np.zeros_like(free)
        while not np.array_equal(region, before):
            tick(0.0)
            region, before = spread(region, rows, columns) & free, region
        owners.append(index)
        regions.append(region)
        rest = free != region
        free, index = (free ^ region)[rest], index[rest]
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(owners)[order], np.concatenate(regions)[order]


def _steps(occupied: Array, regions: Array, rows: int, columns: int, tick: Tick) -> tuple[Array, Array]:
    beside, numbers = neighbours(rows, columns), edge_numbers(rows, columns)
    steps = np.full((len(occupied), int(numbers.max()) + 1), NO_STEP, np.int32)
    exits = np.zeros(len(occupied), np.int64)
    rank = np.zeros((rows * columns, len(occupied)), np.uint8)  # the tiles before each cell
    for cell in range(1, rows * columns):
        tick(0.0)
        rank[cell] = rank[cell - 1] + (occupied >> cell - 1 & 1)
    for near, direction in itertools.product(range(rows * columns), (RIGHT, DOWN)):
        far, edge = int(beside[near, direction]), int(numbers[near, direction])
        if far < 0:
            continue
        tick(0.0)
        # Moving a tile from near to far adds a constant to its mask, so both sides come in the same order.
        before = np.flatnonzero(occupied >> near & regions >> far & 1)
        after = np.flatnonzero(occupied >> far & regions >> near & 1)
        old, new = rank[near, before].astype(np.int64), rank[far, after].astype(np.int64)
        steps[before, edge] = after << SHIFT_BITS | np.where(old == new, 0, old * MAX_GROUP + new)
        steps[after, edge] = before << SHIFT_BITS | np.where(old == new, 0, new * MAX_GROUP + old)
        for side in (before, after):
            exits[side] |= 1 << edge if edge < EXIT_EDGES else 0
    return steps, exits


def _shifted(size: int, columns: int, tick: Tick) -> Array:
    """Shift ``old * MAX_GROUP + new`` moves the tile at place ``old`` of the reading order to ``new``."""
    orders = np.fromiter(itertools.chain.from_iterable(itertools.permutations(range(size))), np.int32)
    orders = orders.reshape(-1, size)
    weights = (MAX_GROUP ** np.arange(size)[::-1]).astype(np.int32)
    codes = orders @ weights
    shifted = np.zeros((1 << SHIFT_BITS, row_bits(size)), np.uint16)
    ranks = shifted[0, : len(codes)] = np.arange(len(codes))
    for old, new in itertools.combinations(range(size), 2):
        if new - old < columns:
            tick(0.0)
            moved = codes.searchsorted(orders @ np.insert(np.delete(weights, new), old, weights[new]))
            shifted[old * MAX_GROUP + new, ranks] = moved
            shifted[new * MAX_GROUP + old, moved] = ranks
    return shifted
