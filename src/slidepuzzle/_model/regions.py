"""The graph of a puzzle's open cells: its regions, and the blocks of each.

A cell is its number in reading order. A *region* is a connected component. A *block* is a largest part of
one that no single cell cuts in two; a block of two cells is a *bridge*, and one that is a cycle a *ring*.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import NamedTuple

from slidepuzzle._model.cells import neighbours_among
from slidepuzzle._model.labels import BLANK, WALL, Rows


class Block(NamedTuple):
    cells: tuple[int, ...]
    """Those of a ring in their order round it; otherwise ascending."""
    is_ring: bool


class Side(NamedTuple):
    """One of the parts into which a region falls without a cell."""

    block: int
    """The index of the block that joins it to that cell."""
    mask: int
    """A bit for each of its cells."""


class Region:
    """The open cells that can be reached from one. Blocks are found by Hopcroft and Tarjan's search."""

    def __init__(self, root: int, neighbours: dict[int, list[int]]) -> None:
        self._neighbours = neighbours
        self._trails: dict[int, tuple[int, ...]] = {}
        self.blocks: list[Block] = []
        self.sides: dict[int, list[Side]] = {}
        _, whole, _ = self._visit((root,))
        self.cells = tuple(sorted(self.sides))
        for index, block in enumerate(self.blocks):
            for cell in block.cells:
                sides = self.sides[cell]
                if all(side.block != index for side in sides):
                    sides.append(Side(index, whole - (1 << cell) - sum(side.mask for side in sides)))

    def _visit(self, trail: tuple[int, ...]) -> tuple[int, int, list[int]]:
        """The least depth that a subtree touches, its mask, and those of its cells that await a block."""
        cell, depth = trail[-1], len(trail)
        self._trails[cell], self.sides[cell] = trail, []
        low, mask, waiting = depth, 1 << cell, [cell]
        for other in self._neighbours[cell]:
            if other in self._trails:
                low = min(low, len(self._trails[other]))
                continue
            reach, below, members = self._visit((*trail, other))
            low, mask = min(low, reach), mask | below
            if reach < depth:
                waiting += members
            else:
                self.sides[cell].append(Side(len(self.blocks), below))
                self.blocks.append(self._block([cell, *members]))
        return low, mask, waiting

    def _block(self, cells: list[int]) -> Block:
        """A depth-first search meets the cells of a ring in order."""
        inside = set(cells)
        is_ring = all(len(inside.intersection(self._neighbours[cell])) == 2 for cell in cells)
        return Block(tuple(cells if is_ring else sorted(cells)), is_ring)

    def blanks(self, labels: list[str]) -> list[int]:
        return [cell for cell in self.cells if labels[cell] == BLANK]

    def move_blanks(self, labels: list[str], targets: Iterable[int]) -> None:
        """Change the labels as some legal moves would that leave the region's blanks on ``targets``."""
        here, there = set(self.blanks(labels)), set(targets)
        for source, target in zip(sorted(here - there), sorted(there - here), strict=True):
            path = self._path(source, target)
            filled = [cell for cell in path if labels[cell] != BLANK]
            for cell, after in zip([source, *filled], filled, strict=False):
                labels[cell] = labels[after]
            labels[target] = BLANK

    def _path(self, source: int, target: int) -> tuple[int, ...]:
        up, down = self._trails[source], self._trails[target]
        shared = sum(one == other for one, other in zip(up, down, strict=False))
        return up[: shared - 1 : -1] + down[shared - 1 :]


def regions_of(rows: Rows) -> tuple[Region, ...]:
    return _regions(tuple(label != WALL for row in rows for label in row), len(rows[0]))


@functools.lru_cache(maxsize=64)
def _regions(is_open: tuple[bool, ...], columns: int) -> tuple[Region, ...]:
    beside = neighbours_among((len(is_open) // columns, columns), is_open).tolist()
    neighbours = {
        cell: [each for each in row if each >= 0] for cell, row in enumerate(beside) if is_open[cell]
    }
    regions: list[Region] = []
    for cell in neighbours:
        if all(cell not in region.sides for region in regions):
            regions.append(Region(cell, neighbours))
    return tuple(regions)
