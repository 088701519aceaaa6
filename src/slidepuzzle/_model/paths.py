"""Sequences of moves, in the two forms that the layers below ``Moves`` and ``Shift`` use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from slidepuzzle._model.cells import Cell

Step: TypeAlias = tuple[Any, Cell, Cell]
"""A tile's label, the cell that it leaves, and the cell that it enters."""

OFFSET_OF = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
LETTER_OF = {offset: letter for letter, offset in OFFSET_OF.items()}
OPPOSITE = str.maketrans("UDLR", "DURL")


class Path(NamedTuple):
    letters: str = ""
    """The direction in which each tile travels."""
    targets: tuple[Cell, ...] = ()
    """The cell that each enters. Empty where there is one blank, as the letters then say it all."""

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
