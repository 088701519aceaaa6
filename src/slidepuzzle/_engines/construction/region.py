"""A board on its way to the goal: the moves so far, and the rectangle that is still unsolved."""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.construction.kernel import play
from slidepuzzle._model.cells import Geometry, orientations
from slidepuzzle._model.directions import DOWN, LEFT, RIGHT, UP
from slidepuzzle._model.frame import Frame
from slidepuzzle._runtime.options import Array

_MARGIN = 2  # solved lines that are left round the misplaced tiles, as room to work in
_FAR = 3


class Remainder:
    """A board that is being solved, with the moves made on it.

    A *grid* is a 2-D array of the frame's cells: some rectangle of the board, turned any way.
    ``self.grid`` holds the blank, its home and every misplaced tile.
    """

    def __init__(self, labels: Array, geometry: Geometry, compiled: bool = True) -> None:
        self.geometry = geometry
        self.compiled = compiled
        """If not, kernels run as plain Python."""
        self.labels = labels.astype(np.int32)
        self.cells = np.empty_like(self.labels)
        """Where each label is."""
        self.cells[self.labels] = np.arange(geometry.cells, dtype=np.int64)
        self.length = 0
        self._pieces: list[bytes] = []
        self._way_back = b""
        self.whole: Array = np.arange(geometry.cells, dtype=np.int64).reshape(geometry[:2])
        self.grid = self.whole
        self.crop()

    def crop(self) -> None:
        self.grid = self._around((self.labels[self.grid] != self.grid) | (self.grid == self.geometry.home))

    def approach(self) -> None:
        """If the blank is at home and far from all misplaced tiles, give it a home beside them for a while.

        The way back puts right the tiles that the way there has shifted, so neither needs to be played.
        """
        if self.blank != self.geometry.home or self.is_solved():
            return
        near = self._around(self.labels[self.grid] != self.grid)
        walk = self.way_to(near)
        if len(walk) > _FAR:
            home = self.blank + int(np.array(_steps(near), dtype=np.int64)[walk].sum())
            self.record(walk, near)
            self._way_back = _in_frame(3 - walk[::-1], near, self.geometry) + self._way_back
            self.length += len(walk)
            self.geometry, self.grid = self.geometry._replace(home=home), near

    def way_to(self, grid: Array) -> Array:
        """Directions on a grid that take the blank to its nearest cell."""
        (row, column), (height, width) = self.place(self.blank, grid), grid.shape
        walk = [UP] * (row - height + 1) + [DOWN] * -row + [LEFT] * (column - width + 1) + [RIGHT] * -column
        return np.array(walk, np.uint8)

    def _around(self, wanted: Array) -> Array:
        rows, columns = (np.flatnonzero(wanted.any(axis=axis)) for axis in (1, 0))
        top, left = max(0, rows[0] - _MARGIN), max(0, columns[0] - _MARGIN)
        return self.grid[top : rows[-1] + _MARGIN + 1, left : columns[-1] + _MARGIN + 1]

    @property
    def blank(self) -> int:
        return int(self.cells[self.geometry.home])

    def is_solved(self, grid: Array | None = None) -> bool:
        grid = self.grid if grid is None else grid
        return bool((self.labels[grid] == grid).all())

    def place(self, cells: Array | int, grid: Array) -> tuple[Array, Array]:
        """The rows and columns of these cells in a grid's terms. They need not be on it."""
        stride, origin = self.geometry.columns, int(grid[0, 0])
        _, _, right, down = _steps(grid)
        rows, columns = np.divmod(cells, stride)
        rows, columns = rows - origin // stride, columns - origin % stride
        if abs(down) == 1:
            rows, columns = columns, rows
        return rows if down > 0 else -rows, columns if right > 0 else -columns

    def labels_on_grid(self) -> Array:
        """The flat labels of ``self.grid``, as if it were the whole board."""
        rows, columns = self.place(self.labels[self.grid].ravel(), self.grid)
        return np.asarray(rows * self.grid.shape[1] + columns)

    def face_next_line(self) -> None:
        """Turn the grid so that its top row is the line to solve next: a short side, far from the home."""
        if self.grid.shape[0] < self.grid.shape[1]:
            self.grid = self.grid.T
        row, column = self.place(self.geometry.home, self.grid)
        height, width = self.grid.shape
        self.grid = self.grid[:: -1 if 2 * row < height - 1 else 1, :: -1 if 2 * column < width - 1 else 1]

    def face_home(self) -> Geometry:
        """Turn the grid as the frame would, and give its geometry."""
        turned = (self.grid.ravel()[cells] for cells in orientations(*self.grid.shape))
        upright = [grid for grid in turned if grid.shape[0] >= grid.shape[1]]
        self.grid = min(upright, key=lambda grid: int((grid == self.geometry.home).argmax()))
        rows, columns = self.grid.shape
        return Geometry(rows, columns, int((self.grid == self.geometry.home).argmax()))

    def drop_line(self) -> None:
        self.grid = self.grid[1:]

    def play(self, directions: Array, grid: Array) -> None:
        """Make moves that are given as directions on a grid."""
        arguments = self.labels, self.cells, self.blank, np.array(_steps(grid), np.int64), directions
        (play if self.compiled else play.function)(*arguments)
        self.record(directions, grid)

    def follow(self, directions: Array) -> None:
        """Make moves that are given as directions of the frame, and may go anywhere on the board."""
        self.grid = self.whole
        self.play(directions, self.grid)
        self.crop()

    def record(self, directions: Array, grid: Array) -> None:
        """Note moves that have been made already."""
        piece = _in_frame(directions, grid, self.geometry)
        while piece and self._pieces and self._pieces[-1][-1] == 3 - piece[0]:
            piece, last = piece[1:], self._pieces.pop()[:-1]
            self._pieces += [last] if last else []
            self.length -= 1
        self._pieces += [piece] if piece else []
        self.length += len(piece)

    def letters(self, frame: Frame) -> str:
        """The moves so far. They are translated piece by piece, so that no step holds the GIL for long."""
        pieces = (np.frombuffer(piece, np.uint8) for piece in (*self._pieces, self._way_back))
        return "".join(frame.letters(piece) for piece in pieces)


def _steps(grid: Array) -> tuple[int, int, int, int]:
    """The change in the frame's cell for each direction on the grid."""
    down, right = int(grid[1, 0] - grid[0, 0]), int(grid[0, 1] - grid[0, 0])
    return -down, -right, right, down


def _in_frame(directions: Array, grid: Array, geometry: Geometry) -> bytes:
    named = {-geometry.columns: UP, -1: LEFT, 1: RIGHT, geometry.columns: DOWN}
    return directions.tobytes().translate(bytes(named[step] for step in _steps(grid)).ljust(256))


def manhattan(labels: Array, geometry: Geometry) -> int:
    cells = np.flatnonzero((labels != np.arange(geometry.cells, dtype=np.int64)) & (labels != geometry.home))
    offsets = np.subtract(np.divmod(cells, geometry.columns), np.divmod(labels[cells], geometry.columns))
    return int(np.abs(offsets).sum())
