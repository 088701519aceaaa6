"""A problem's tiles as they lie during play.

A move is one number here, its *code*: four times the cell that the tile enters, plus its letter's index.
A *push* takes a tile, and those between it and a blank, one cell on. Its codes are a range.
A block pushes nothing, and the cell of its code is its first.
"""

from __future__ import annotations

import itertools
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from slidepuzzle._model.cells import Cell
from slidepuzzle._model.labels import as_label
from slidepuzzle._model.paths import OFFSET_OF, Path, Step
from slidepuzzle._model.problem import WALL_NUMBER, Problem
from slidepuzzle._runtime.options import Array
from slidepuzzle.errors import InvalidBoardError

LETTERS = "".join(OFFSET_OF)
"""An index with its lowest bit flipped is that of the opposite letter."""
_INDEX_OF = bytes.maketrans(LETTERS.encode(), bytes(range(4)))
_LETTER_OF = bytes.maketrans(bytes(range(4)), LETTERS.encode())


class Position:
    def __init__(self, start: Problem) -> None:
        self.start, self._is_textbook, self._blocks = start, start.is_textbook, start.pieces.blocks
        self.columns = columns = start.shape[1]
        self.tiles: list[int] = start.tiles.ravel().tolist()
        self.blanks = {row * columns + column for row, column in start.blanks}
        """Among blocks, it stays as it was at the start."""
        self._strides = [down * columns + right for down, right in OFFSET_OF.values()]
        self._cell_of: list[int] = np.argsort(start.tiles, axis=None).tolist()
        """Right only where each number is there once."""
        self._goal: list[int] = start.goal.tiles.ravel().tolist()
        self._problem: Problem | None = start  # None after a move, until somebody asks

    @property
    def problem(self) -> Problem:
        if self._problem is None:
            self._problem = self.start.at(self.tiles)
        return self._problem

    def is_solved(self) -> bool:
        return self.tiles == self._goal or (not self._is_textbook and self.problem.is_solved())

    def number_at(self, cell: Cell) -> int:
        """Off the board, that of a wall."""
        (row, column), (rows, columns) = cell, self.start.shape
        return (
            self.tiles[row * columns + column] if 0 <= row < rows and 0 <= column < columns else WALL_NUMBER
        )

    def number_of(self, tile: Any) -> int:
        """0 for what is no tile's label."""
        labels = self.start.pieces.labels
        try:
            if type(labels) is range:
                number = tile if type(tile) is int else int(as_label(tile, "a tile"))
                return number if 0 < number < len(self.tiles) else 0
            number = labels.index(tile if type(tile) is str and tile in labels else as_label(tile, "a tile"))
        except (InvalidBoardError, ValueError):
            return 0
        return number if number in self.tiles else 0

    def pushes_of(self, number: int) -> list[range]:
        """Those of all tiles with a number that is there, or of none for 0."""
        if not number:
            return []
        if self._is_textbook or self._blocks:
            return self.pushes(self.tiles.index(number) if self._blocks else self._cell_of[number])
        return [
            push for cell, there in enumerate(self.tiles) if there == number for push in self.pushes(cell)
        ]

    def pushes_at(self, cell: Cell) -> list[range]:
        return self.pushes(cell[0] * self.columns + cell[1]) if self.number_at(cell) > 0 else []

    def pushes(self, cell: int) -> list[range]:
        """Each legal push of the tile at a cell, nearest the blank first; or each step of the block there."""
        if self._blocks:
            block, first = self._blocks[self.tiles[cell]], self.tiles.index(self.tiles[cell])
            indexes = map(
                LETTERS.index, block.ways(self.tiles, self.start.shape, divmod(first, self.columns))
            )
            return [range(code := 4 * (first + self._strides[index]) + index, code + 1) for index in indexes]
        found, tiles, columns = [], self.tiles, self.columns
        for blank in self.blanks:
            if blank // columns == cell // columns:
                index = 2 + (blank > cell)
            elif (blank - cell) % columns == 0:
                index = int(blank > cell)
            else:
                continue
            stride = self._strides[index]
            if blank != cell and (self._is_textbook or min(tiles[cell:blank:stride]) > 0):
                found.append(range(4 * blank + index, 4 * cell + index, -4 * stride))
        return found if len(found) < 2 else sorted(found, key=lambda push: push.start & 3)

    def all_pushes(self) -> list[range]:
        """In the reading order of their tiles."""
        if self._blocks:
            return [
                push for cell in sorted(map(self.tiles.index, self._blocks)) for push in self.pushes(cell)
            ]
        columns, cells = self.columns, set[int]()
        for blank in self.blanks:
            column = blank % columns
            cells.update(
                range(column, len(self.tiles), columns), range(blank - column, blank - column + columns)
            )
        return [push for cell in sorted(cells) for push in self.pushes(cell)]

    def source(self, code: int) -> int:
        return (code >> 2) - self._strides[code & 3]

    def opposite(self, code: int) -> int:
        return 4 * ((code >> 2) - self._strides[code & 3]) + (code & 3 ^ 1)

    def step(self, code: int) -> Step:
        """The move of the tile that is now at the code's source."""
        source, columns = self.source(code), self.columns
        return (
            self.start.pieces.labels[self.tiles[source]],
            divmod(source, columns),
            divmod(code >> 2, columns),
        )

    def make(self, codes: Iterable[int]) -> None:
        """Make moves that are known to be legal."""
        tiles, blanks = self.tiles, self.blanks
        for code in codes:
            target = code >> 2
            source = target - self._strides[code & 3]
            if self._blocks:
                self._blocks[tiles[source]].move(tiles, self.columns, source, target)
                continue
            tiles[target] = number = tiles[source]
            tiles[source], self._cell_of[number] = 0, target
            blanks.remove(target)
            blanks.add(source)
        self._problem = None

    def path(self, codes: Sequence[int]) -> Path:
        return path_of(self.start, np.array(codes, np.int32))

    def codes(self, path: Path) -> array[int]:
        """Those of a path that starts here."""
        indexes = np.frombuffer(path.letters.encode().translate(_INDEX_OF), np.uint8)
        _, targets = path.cells(self.columns, min(self.blanks))
        return array("i", (4 * targets + indexes).astype(np.intc).tobytes())


def path_of(problem: Problem, codes: Array) -> Path:
    letters = (codes & 3).astype(np.uint8).tobytes().translate(_LETTER_OF).decode()
    if not problem.needs_shifts:
        return Path(letters)
    return Path(letters, tuple(map(_targets(*problem.shape).__getitem__, codes.tolist())))


@lru_cache(maxsize=64)
def _targets(rows: int, columns: int) -> list[Cell]:
    return [cell for cell in itertools.product(range(rows), range(columns)) for _ in LETTERS]
