"""Sequences of moves, in the two forms that the layers below ``Moves`` and ``Shift`` use."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from slidepuzzle._model.cells import Cell
from slidepuzzle._runtime.options import Array

Step: TypeAlias = tuple[Any, Cell, Cell]
"""A tile's label, the cell that it leaves, and the cell that it enters. A block goes by its first cell."""

OFFSET_OF = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
LETTER_OF = {offset: letter for letter, offset in OFFSET_OF.items()}
WAY_OF = {"U": "up", "D": "down", "L": "left", "R": "right"}
OPPOSITE = str.maketrans("UDLR", "DURL")


class Path(NamedTuple):
    letters: str = ""
    """The direction in which each tile travels."""
    targets: tuple[Cell, ...] = ()
    """The cell that each enters. Empty for tiles with one blank, as the letters then say it all."""

    def cells(self, columns: int, blank: int = 0) -> tuple[Array, Array]:
        """The flat cell that each tile leaves, and enters. ``blank`` serves if there are no targets."""
        by_letter = np.zeros(128, np.int32)
        by_letter[list(map(ord, OFFSET_OF))] = [down * columns + right for down, right in OFFSET_OF.values()]
        strides = by_letter[np.frombuffer(self.letters.encode(), np.uint8)]
        if self.targets:
            numbers = np.fromiter(itertools.chain.from_iterable(self.targets), np.int32)
            targets = numbers[::2] * columns + numbers[1::2]
        else:
            targets = blank + strides - strides.cumsum(dtype=np.int32)
        return targets - strides, targets

    def undone(self) -> Path:
        offsets = map(OFFSET_OF.__getitem__, self.letters)
        sources = [
            (row - down, column - right)
            for (row, column), (down, right) in zip(self.targets, offsets, strict=False)
        ]
        return Path(inverse(self.letters), tuple(sources[::-1]))


def inverse(letters: str) -> str:
    return letters[::-1].translate(OPPOSITE)


def letter_of(source: Cell, target: Cell) -> str:
    return LETTER_OF[target[0] - source[0], target[1] - source[1]]


def undone(steps: Sequence[Step]) -> list[Step]:
    return [(tile, target, source) for tile, source, target in reversed(steps)]
