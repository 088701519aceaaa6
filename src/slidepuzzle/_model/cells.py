"""Rectangles of cells, numbered row by row: their shapes, neighbours and symmetries."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from slidepuzzle._model.directions import OFFSETS
from slidepuzzle._runtime.options import Array, brief, is_integer
from slidepuzzle.errors import InvalidBoardError

Cell: TypeAlias = tuple[int, int]
Shape: TypeAlias = tuple[int, int]
ShapeLike: TypeAlias = int | Sequence[int]

MIN_SIDE = 2
MAX_SIDE = 256


def as_shape(shape: ShapeLike) -> Shape:
    """Turn a side or (rows, columns) into (rows, columns), within the limits."""
    sides = tuple(shape) if isinstance(shape, tuple | list) else (shape, shape)
    if len(sides) != 2 or not all(is_integer(side) for side in sides):
        raise InvalidBoardError(f"a shape is a side or (rows, columns), not {brief(shape)}")
    rows, columns = int(sides[0]), int(sides[1])
    if min(rows, columns) < MIN_SIDE or max(rows, columns) > MAX_SIDE:
        raise InvalidBoardError(
            f"sides run from {MIN_SIDE} to {MAX_SIDE}, and this board is {brief(rows)}x{brief(columns)}"
        )
    return rows, columns


class Geometry(NamedTuple):
    """A shape, and the blank's goal cell. A table depends on nothing else."""

    rows: int
    columns: int
    home: int

    @property
    def cells(self) -> int:
        return self.rows * self.columns


@lru_cache(maxsize=64)
def neighbours(rows: int, columns: int) -> Array:
    """``[cell, direction]``: the next cell, or -1 off the board."""
    padded = np.pad(np.arange(rows * columns, dtype=np.int32).reshape(rows, columns), 1, constant_values=-1)
    sides = [padded[1 + down : 1 + down + rows, 1 + right : 1 + right + columns] for down, right in OFFSETS]
    return np.stack(sides, axis=-1).reshape(-1, 4)


@lru_cache(maxsize=64)
def neighbours_among(shape: Shape, is_open: tuple[bool, ...]) -> Array:
    """``neighbours``, but -1 to and from a cell that is not open."""
    beside, free = neighbours(*shape), np.array(is_open, np.bool_)
    return np.where(free[:, None] & free[beside], beside, np.int32(-1))


@lru_cache(maxsize=16)
def steps_between(shape: Shape, is_open: tuple[bool, ...]) -> Array:
    """``distances`` by way of open cells, on a small grid; the number of cells where there is no way."""
    beside, count = neighbours_among(shape, is_open), len(is_open)
    steps = np.where(np.eye(count, dtype=np.bool_), 0, count).astype(np.int16)
    near = np.where(beside < 0, np.arange(count, dtype=np.int32)[:, None], beside).T
    while not np.array_equal(shorter := np.minimum(steps, steps[near].min(axis=0) + 1), steps):
        steps = shorter
    return steps


def distances(rows: int, columns: int) -> Array:
    """``[cell, cell]``: the steps from one to the other."""
    row, column = np.divmod(np.arange(rows * columns, dtype=np.int64), columns)
    steps: Array = abs(row[:, None] - row) + abs(column[:, None] - column)
    return steps


def tile_distances(labels: Array, geometry: Geometry) -> Array:
    """For labels, or rows of them: the steps from each cell to its label's cell, and 0 for the blank."""
    row, column = np.divmod(np.arange(geometry.cells, dtype=np.int32), geometry.columns)
    steps: Array = (abs(row[labels] - row) + abs(column[labels] - column)) * (labels != geometry.home)
    return steps


def is_shape(value: object) -> bool:
    """Whether a value that may also be a board is meant as a side, or as rows and columns."""
    return is_integer(value) or (isinstance(value, tuple | list) and len(value) == 2 and is_integer(value[0]))


def orientations(rows: int, columns: int) -> list[Array]:
    """The grid of cell numbers, turned and flipped in all 8 ways; the first is unchanged."""
    cells = np.arange(rows * columns, dtype=np.int64).reshape(rows, columns)
    return [grid[::down, ::right] for grid in (cells, cells.T) for down in (1, -1) for right in (1, -1)]
