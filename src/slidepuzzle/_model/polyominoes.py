"""The shapes of blocks, and how a block moves on a flat list of numbers."""

from __future__ import annotations

from typing import NamedTuple

from slidepuzzle._model.cells import Cell, Shape
from slidepuzzle._model.paths import OFFSET_OF


class Polyomino(NamedTuple):
    """A block goes by its *first cell*, in reading order."""

    offsets: tuple[Cell, ...]
    """From the first cell to each, in reading order."""
    letters: str
    """The directions in which it may go."""

    def at(self, first: Cell) -> list[Cell]:
        return [(first[0] + down, first[1] + right) for down, right in self.offsets]

    def strides(self, columns: int) -> list[int]:
        """The offsets, for flat cells."""
        return [down * columns + right for down, right in self.offsets]

    def obstacle(self, numbers: list[int], shape: Shape, first: Cell, letter: str) -> Cell | None:
        """A cell that stops a step of the block: one that is off the board, or holds something else."""
        (rows, columns), (down, right) = shape, OFFSET_OF[letter]
        passable = 0, numbers[first[0] * columns + first[1]]
        for row, column in self.at((first[0] + down, first[1] + right)):
            if not (
                0 <= row < rows and 0 <= column < columns and numbers[row * columns + column] in passable
            ):
                return row, column
        return None

    def ways(self, numbers: list[int], shape: Shape, first: Cell) -> list[str]:
        """The letters of the steps that the block can take."""
        return [letter for letter in self.letters if not self.obstacle(numbers, shape, first, letter)]

    def move(self, numbers: list[int], columns: int, source: int, target: int) -> None:
        """From one flat first cell to another."""
        number, strides = numbers[source], self.strides(columns)
        for stride in strides:
            numbers[source + stride] = 0
        for stride in strides:
            numbers[target + stride] = number


def offsets_of(cells: list[Cell]) -> tuple[Cell, ...]:
    top, left = cells[0]
    return tuple([(row - top, column - left) for row, column in cells])


def lowest(mask: int) -> int:
    """The lowest set bit: the first cell of a block, given a bit for each."""
    return (mask & -mask).bit_length() - 1
