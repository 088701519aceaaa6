"""A problem's tiles as they lie during play.

A move is one number here, its *code*: four times the cell that the tile enters, plus its letter's index.
A *push* takes a tile, and those between it and a blank, one cell on. Its codes are a range.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from slidepuzzle._model.paths import OFFSET_OF, Path, Step
from slidepuzzle._model.problem import Problem

LETTERS = "".join(OFFSET_OF)
"""An index with its lowest bit flipped is that of the opposite letter."""
_INDEX_OF = bytes.maketrans(LETTERS.encode(), bytes(range(4)))
_LETTER_OF = bytes.maketrans(bytes(range(4)), LETTERS.encode())


class Position:
    def __init__(self, start: Problem) -> None:
        self.start, self._is_textbook = start, start.is_textbook
        self.columns = columns = start.shape[1]
        self.tiles: list[int] = start.tiles.ravel().tolist()
        self.blanks = {row * columns + column for row, column in start.blanks}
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

    def cells_of(self, number: int) -> list[int]:
        if self._is_textbook:
            return [self._cell_of[number]] if 0 < number < len(self.tiles) else []
        return [cell for cell, there in enumerate(self.tiles) if there == number > 0]

    def pushes(self, cell: int) -> list[range]:
        """Each legal push of the tile at a cell, nearest the blank first."""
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
            tiles[target] = number = tiles[source]
            tiles[source], self._cell_of[number] = 0, target
            blanks.remove(target)
            blanks.add(source)
        self._problem = None

    def path(self, codes: Sequence[int]) -> Path:
        numbers = np.array(codes, np.int32)
        letters = (numbers & 3).astype(np.uint8).tobytes().translate(_LETTER_OF).decode()
        several = len(self.blanks) > 1
        return Path(letters, tuple(divmod(code >> 2, self.columns) for code in codes) if several else ())

    def codes(self, path: Path) -> array[int]:
        """Those of a path that starts here."""
        indexes = np.frombuffer(path.letters.encode().translate(_INDEX_OF), np.uint8)
        _, targets = path.cells(self.columns, min(self.blanks))
        return array("i", (4 * targets + indexes).astype(np.intc).tobytes())
