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

from slidepuzzle._model.cells import neighbours
from slidepuzzle._model.directions import DOWN, RIGHT
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.memory import remember
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.layout import (
    BAND_BITS,
    BAND_ROWS,
    EXIT_EDGES,
    NO_STEP,
    SHIFT_BITS,
)
from slidepuzzle._tables.patterns.partitions import MAX_GROUP

Cells = TypeVar("Cells", int, Array)


@dataclass(frozen=True)
class Space:
    placements: Array
    """``[placement]``: its band, and bit masks of its tiles, of the blank's region and of the open edges."""
    steps: Array
    """``[placement, edge]``: the next placement and the shift of the order, or ``NO_STEP``."""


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
            len(cells), dtype=np.int64
        )
        count += len(cells)
    return numbers


def spread(region: Cells, rows: int, columns: int) -> Cells:
    """A bit mask of cells with their neighbours added; bits past the board are left for the caller to cut."""
    left_edge = sum(1 << row * columns for row in range(rows))
    across = (region << 1 & ~left_edge) | (region & ~left_edge) >> 1
    grown: Cells = region | across | region << columns | region >> columns
    return grown


def space(rows: int, columns: int, size: int, check: Check) -> Space:
    return remember(("space", rows, columns, size), lambda: _build(rows, columns, size, check), check)


def _build(rows: int, columns: int, size: int, check: Check) -> Space:
    masks, bands = _masks(rows, columns, size)
    owners, regions = _regions(masks, rows, columns, check)
    occupied = masks[owners]
    steps, exits = _steps(occupied, regions, rows, columns, check)
    return Space(np.stack([bands[owners], occupied, regions, exits], axis=1), steps)


def _masks(rows: int, columns: int, size: int) -> tuple[Array, Array]:
    """Every choice of ``size`` cells, and its band.

    A sideways move keeps the band and the order, so sorting by band often keeps it within a cache line.
    """
    cells = np.arange(rows * columns, dtype=np.int64)
    weights = 1 << np.stack([cells, BAND_BITS * (cells // columns % BAND_ROWS)], axis=1)
    sums = np.zeros((1, 2), np.int64)
    for count in range(size):
        sums = np.concatenate([sums[: math.comb(top, count)] + weights[top] for top in cells[count:]])
    masks, bands = sums[np.argsort(sums[:, 1], kind="stable")].T
    return masks, bands


def _regions(masks: Array, rows: int, columns: int, check: Check) -> tuple[Array, Array]:
    """Each connected region of free cells, and the index of its mask, in order."""
    free = ~masks & (1 << rows * columns) - 1
    index = np.arange(len(masks), dtype=np.int64)
    owners, regions = [], []
    while len(free):
        region, before = free & -free, np.zeros_like(free)
        while not np.array_equal(region, before):
            check()
            region, before = spread(region, rows, columns) & free, region
        owners.append(index)
        regions.append(region)
        rest = free != region
        free, index = (free ^ region)[rest], index[rest]
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(owners)[order], np.concatenate(regions)[order]


def _steps(occupied: Array, regions: Array, rows: int, columns: int, check: Check) -> tuple[Array, Array]:
    beside, numbers = neighbours(rows, columns), edge_numbers(rows, columns)
    steps = np.full((len(occupied), int(numbers.max()) + 1), NO_STEP, np.int32)
    exits = np.zeros(len(occupied), np.int64)
    rank = np.zeros((rows * columns, len(occupied)), np.uint8)  # the tiles after each cell
    for cell in reversed(range(rows * columns - 1)):
        check()
        rank[cell] = rank[cell + 1] + (occupied >> cell + 1 & 1)
    for near, direction in itertools.product(range(rows * columns), (RIGHT, DOWN)):
        far, edge = int(beside[near, direction]), int(numbers[near, direction])
        if far < 0:
            continue
        check()
        # Moving a tile from near to far adds constants to band and mask, so both sides are in one order.
        before = np.flatnonzero(occupied >> near & regions >> far & 1)
        after = np.flatnonzero(occupied >> far & regions >> near & 1)
        old, new = rank[near, before].astype(np.int64), rank[far, after].astype(np.int64)
        steps[before, edge] = after << SHIFT_BITS | np.where(old == new, 0, old * MAX_GROUP + new)
        steps[after, edge] = before << SHIFT_BITS | np.where(old == new, 0, new * MAX_GROUP + old)
        for side in (before, after):
            exits[side] |= 1 << edge if edge < EXIT_EDGES else 0
    return steps, exits
