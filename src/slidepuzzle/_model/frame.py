"""The frame in which searches see a board, so that many goals share one set of tables.

A frame turns and flips the board until it has no more columns than rows and the blank's *home*
(its goal cell) is as near cell 0 as it can be. It then *labels* each tile with its goal cell: solved
means ``labels[cell] == cell`` everywhere, and the blank's label is ``home``.

Inside a frame a move is a *direction* of the blank, in Korf's order; ``3 - d`` takes ``d`` back.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from slidepuzzle._model.cells import Geometry, orientations
from slidepuzzle._runtime.options import Array


class Frame:
    """The translation between boards with one goal and the labels and directions of a search."""

    def __init__(self, goal: Array) -> None:
        flat = goal.ravel()
        upright = [grid for grid in orientations(*goal.shape) if grid.shape[0] >= grid.shape[1]]
        grid = min(upright, key=lambda grid: int(flat[grid].argmin()))
        self.source: Array = grid.ravel()
        """The board's flat cell behind each cell of the frame."""
        self.tile_of: Array = flat[self.source]
        """The tile behind each label."""
        self.label_of: Array = np.argsort(self.tile_of).astype(np.int32)
        """The label of each tile."""
        self.geometry = Geometry(grid.shape[0], grid.shape[1], int(self.label_of[0]))

        width = goal.shape[1]
        by_step = {-width: "U", width: "D", -1: "L", 1: "R"}
        down, right = int(grid[1, 0] - grid[0, 0]), int(grid[0, 1] - grid[0, 0])
        letters = "".join(by_step[step] for step in (down, right, -right, -down)).encode()
        self._to_letters = bytes.maketrans(bytes(range(4)), letters)
        self._to_directions = bytes.maketrans(letters, bytes(range(4)))

    @cached_property
    def cell_of(self) -> Array:
        """The frame's cell behind each flat cell of the board."""
        return np.argsort(self.source)

    def labels(self, tiles: Array) -> Array:
        """Flat int32 labels for one board, or a row of them for each of ``[n, rows, columns]`` boards."""
        if tiles.ndim == 2:
            return self.label_of.take(tiles.take(self.source))
        return self.label_of.take(tiles.reshape(len(tiles), self.source.size).take(self.source, axis=1))

    def tiles(self, labels: Array) -> Array:
        """The flat tiles behind labels, or behind each row of them."""
        return self.tile_of.take(labels.take(self.cell_of, axis=-1))

    def letters(self, directions: Array) -> str:
        """The letters of the user's moves for an array of directions."""
        data = directions.astype(np.uint8, copy=False).tobytes()
        return data.translate(self._to_letters).decode()

    def directions(self, letters: str) -> Array:
        """A uint8 array of directions for the letters of the user's moves."""
        return np.frombuffer(bytearray(letters.encode().translate(self._to_directions)), np.uint8)
