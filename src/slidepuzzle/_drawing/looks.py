"""What each cell of a problem shows, whichever format it is drawn in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from slidepuzzle._drawing import style
from slidepuzzle._model.cells import Cell
from slidepuzzle._model.labels import ANY, BLANK, WALL, Rows
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import each_cell


class Looks:
    """The labels of a problem, and their shapes and colours."""

    def __init__(self, problem: Problem) -> None:
        self.is_board, self.tiles, self.goal = problem.is_numbered, problem.rows, problem.goal_rows
        self.homes = _first_cells(self.goal)
        """The first cell of the goal that has each label."""
        stock = Counter(label for _, label in _filled(self.tiles) if label != WALL)
        self.single = sorted(label for label, count in stock.items() if count == 1)
        repeated = sorted(label for label, count in stock.items() if count > 1)
        self.shared = {label: style.shared_colour(index) for index, label in enumerate(repeated)}
        """The colour of each label that has the same one wherever it is."""
        self.blocks: dict[str, tuple[Cell, ...]] = {}
        """The offsets of each."""
        self.target: list[Cell] = []
        """The goal's cells, if it names just one block. Any other goal of blocks is drawn beside them."""
        if problem.pieces.blocks is not None:
            labels = problem.pieces.labels
            self.blocks = {labels[number]: block.offsets for number, block in problem.pieces.blocks.items()}
            kinds = sorted(problem.kinds(), key=lambda kind: labels[kind[0]] not in self.homes)
            self.shared = {
                labels[number]: style.block_colour(index)
                for index, kind in enumerate(kinds)
                for number in kind
            } | {ANY: style.BRICK}
            wanted = {cell: label for cell, label in each_cell(self.goal) if label not in (ANY, WALL)}
            if len(named := set(wanted.values())) == 1 and BLANK not in named:
                self.target = list(wanted)
        self.has_legend = bool(self.blocks and not self.target)

    @cached_property
    def firsts(self) -> dict[str, Cell]:
        """The first cell that has each label."""
        return _first_cells(self.tiles)

    def pieces(self, rows: Rows) -> Iterator[tuple[Cell, str]]:
        """Each tile and wall, and each block at its first cell. Among blocks, a goal's wildcards too."""
        met = {BLANK} if self.blocks else {BLANK, ANY}
        for cell, label in each_cell(rows):
            if label not in met:
                yield cell, label
            if label in self.blocks:
                met.add(label)

    def size(self, layout: style.Layout) -> tuple[int, int]:
        """The (width, height) of the whole picture."""
        width, height = layout.size
        return width + self.has_legend * (layout.halved.pitch + layout.halved.size[0]), height

    def offsets(self, label: str) -> tuple[Cell, ...]:
        return self.blocks.get(label, ((0, 0),))

    def is_home(self, label: str, cell: Cell | None) -> bool:
        if label in self.blocks:
            return cell is not None and cell == self.homes.get(label)
        return cell is not None and self.goal[cell[0]][cell[1]] == label

    def colour(self, label: str, cell: Cell | None) -> str:
        """Interchangeable pieces share a colour, and blocks keep theirs. Other tiles are tinted at home."""
        return self.shared.get(label) or (style.TILE_AT_HOME if self.is_home(label, cell) else style.TILE)


def _filled(rows: Rows) -> list[tuple[Cell, str]]:
    """The cells that hold a tile or a wall."""
    return [(cell, label) for cell, label in each_cell(rows) if label not in (BLANK, ANY)]


def _first_cells(rows: Rows) -> dict[str, Cell]:
    return {label: cell for cell, label in reversed(_filled(rows))}
