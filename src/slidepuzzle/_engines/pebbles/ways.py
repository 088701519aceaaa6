"""Shortest ways on a small grid. A set of cells is a *mask*: an integer with a bit for each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from slidepuzzle._model.cells import Shape

Way: TypeAlias = tuple[int, ...]
"""Cells, each beside the one before."""


def mask_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def cells_of(mask: int) -> Iterator[int]:
    while mask:
        yield (cell := mask.bit_length() - 1)
        mask ^= 1 << cell


class Ways:
    """It remembers each way, since long corridors ask for the same ones again and again."""

    def __init__(self, shape: Shape) -> None:
        self._columns, cells = shape[1], range(shape[0] * shape[1])
        self._has_right = mask_of(cell for cell in cells if (cell + 1) % self._columns)
        self._known: dict[tuple[int, int, int], Way] = {}
        self.near = [self.beside(1 << cell) for cell in cells]
        """For each cell, those beside it."""

    def beside(self, mask: int) -> int:
        right, columns = self._has_right, self._columns
        return (mask & right) << 1 | mask >> 1 & right | mask << columns | mask >> columns

    def in_squares(self, mask: int) -> int:
        """Those of the cells that are in a 2x2 square of them."""
        pairs = mask & mask >> 1 & self._has_right
        corners = pairs & pairs >> self._columns
        left = corners | corners << self._columns
        return left | left << 1

    def layers(self, start: int, allowed: int, until: int = 0) -> list[int]:
        """The allowed cells at each distance from ``start``, up to the first layer that meets ``until``."""
        layers, allowed = [start], allowed & ~start
        while not start & until and (start := self.beside(start) & allowed):
            layers.append(start)
            allowed ^= start
        return layers

    def way(self, source: int, goals: int, allowed: int) -> Way:
        """From a cell, through allowed ones, to the nearest of the goals. Empty if there is none."""
        if (found := self._known.get(key := (source, goals, allowed))) is None:
            cells, choice = [], goals
            for layer in reversed(self.layers(1 << source, allowed, goals)):
                if not layer & choice:
                    break
                cells.append((layer & choice).bit_length() - 1)
                choice = self.near[cells[-1]]
            found = self._known[key] = tuple(cells[::-1])
        return found
