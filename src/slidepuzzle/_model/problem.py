"""The one ``Problem``: what a ``Board``, a ``Puzzle`` or ``Blocks`` holds, and what every layer works on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from slidepuzzle._model.cells import MAX_SIDE, MIN_SIDE, Cell, Shape
from slidepuzzle._model.goals import Goal, shared_goal
from slidepuzzle._model.labels import ANY, BLANK, WALL, Rows, blank_first
from slidepuzzle._model.metrics import BLOCK_SLIDES, MOVES, PIECES, SLIDES, Metric
from slidepuzzle._model.paths import OFFSET_OF, WAY_OF, Path, Step, letter_of
from slidepuzzle._model.polyominoes import Polyomino
from slidepuzzle._model.tiles import frozen
from slidepuzzle._runtime.options import Array
from slidepuzzle.errors import IllegalMoveError

WALL_NUMBER, ANY_NUMBER = -1, -2
_EDGE_OF_BLANK = {"U": "bottom", "D": "top", "L": "right", "R": "left"}


class Pieces(NamedTuple):
    labels: Sequence[Any]
    """What users call each number. Walls and wildcards come last, where their negative numbers find them."""
    weights: Mapping[str, int]
    """The labels that cost more than 1 to move."""
    is_textbook: bool
    """Whether there is one blank, each other number once, no weight, and a goal of the same tiles."""
    blocks: Mapping[int, Polyomino] | None = None
    """The shape of each number, if the cells of a number are one rigid block."""
    are_cars: bool = False


NUMBERED = Pieces(range(MAX_SIDE**2), {}, True)
"""The pieces of a board, which go by their numbers."""


class Problem:
    """Pieces on cells, their goal and the metric. It is never changed.

    ``tiles`` and ``goal.tiles`` hold a number for each label, and 0 for a blank. Labels are numbered in their
    order, so a puzzle with the textbook's rules has just the arrays of a board.
    """

    __slots__ = ("__dict__", "goal", "metric", "pieces", "tiles")

    def __init__(self, tiles: Array, goal: Goal, pieces: Pieces = NUMBERED, metric: Metric = MOVES) -> None:
        """``tiles`` is frozen, and has the goal's shape."""
        self.tiles, self.goal = tiles, goal
        self.pieces, self.metric = pieces, metric

    @classmethod
    def of_numbers(cls, tiles: Array, goal: Goal) -> Problem:
        """A copy of tiles, flat or 2-D, that are known to be an arrangement."""
        return cls(frozen(tiles.reshape(goal.shape)), goal)

    @classmethod
    def of_labels(
        cls, rows: Rows, goal: Rows, weights: Mapping[str, int], blocks: Mapping[str, Polyomino] | None = None
    ) -> Problem:
        held, wanted = ([label for row in each for label in row] for each in (rows, goal))
        labels = (*sorted({*held, *wanted} - {WALL, ANY}, key=blank_first), ANY, WALL)
        number = {label: index for index, label in enumerate(labels)} | {WALL: WALL_NUMBER, ANY: ANY_NUMBER}
        shape = len(rows), len(rows[0])
        tiles, target = (
            frozen(np.array([number[label] for label in each], np.int32).reshape(shape))
            for each in (held, wanted)
        )
        if blocks is not None:
            shapes = {number[label]: blocks[label] for label in labels[1:-2]}
            are_cars = any(len(each.letters) < len(OFFSET_OF) for each in shapes.values())
            return cls(tiles, shared_goal(target), Pieces(labels, {}, False, shapes, are_cars), PIECES)
        is_plain = len(set(held) - {WALL}) == len(held) and set(held) == set(wanted)
        pieces = Pieces(labels, weights, is_plain and not weights and min(shape) >= MIN_SIDE)
        return cls(tiles, shared_goal(target), pieces)

    def at(self, numbers: Array | list[int]) -> Problem:
        """The same problem, from another arrangement."""
        return Problem(frozen(np.asarray(numbers).reshape(self.shape)), self.goal, self.pieces, self.metric)

    def with_blocks_at(self, firsts: Mapping[int, int]) -> Problem:
        """The same blocks at these flat first cells. Those of a kind take their labels in reading order."""
        numbers, blocks = np.minimum(self.tiles, 0).ravel().tolist(), self.pieces.blocks or {}
        for kind in self.kinds():
            strides = blocks[kind[0]].strides(self.shape[1])
            for number, first in zip(kind, sorted(firsts[number] for number in kind), strict=True):
                for stride in strides:
                    numbers[first + stride] = number
        return self.at(numbers)

    def counting(self, metric: Metric | None) -> Problem:
        """In another metric, unless that is None. With one blank, a tile's piece moves are its moves."""
        if metric is SLIDES and self.has_blocks:
            metric = BLOCK_SLIDES
        elif metric is PIECES and not self.needs_shifts:
            metric = MOVES
        if metric is None or metric is self.metric:
            return self
        return Problem(self.tiles, self.goal, self.pieces, metric)

    def inverse(self) -> Problem:
        """From the goal, which has no wildcard, to here."""
        return Problem(self.goal.tiles, shared_goal(self.tiles), self.pieces, self.metric)

    @property
    def shape(self) -> Shape:
        return self.goal.shape

    @property
    def is_textbook(self) -> bool:
        """Whether it is a board in all but its labels. Only then has its goal a frame."""
        return self.pieces.is_textbook

    @property
    def is_numbered(self) -> bool:
        """Whether it is a ``Board``'s."""
        return type(self.pieces.labels) is range

    @property
    def has_blocks(self) -> bool:
        return self.pieces.blocks is not None

    @property
    def noun(self) -> str:
        """What messages call a piece."""
        return "car" if self.pieces.are_cars else "block" if self.has_blocks else "tile"

    @property
    def needs_shifts(self) -> bool:
        """Whether a direction alone does not say what moves. Its paths then have targets."""
        return not self.is_textbook and (self.has_blocks or len(self.blanks) > 1)

    @property
    def counts_moves(self) -> bool:
        """Whether a path costs its length."""
        return self.metric is MOVES and not self.pieces.weights

    @property
    def reach(self) -> int:
        """The most tiles that one action moves."""
        return max(1, max(self.shape) - 1) if self.metric.pushes_lines else 1

    @property
    def is_open(self) -> tuple[bool, ...]:
        """For each flat cell, whether it is no wall."""
        return tuple((self.tiles.ravel() != WALL_NUMBER).tolist())

    @cached_property
    def rows(self) -> Rows:
        """The text in each cell."""
        return self._as_text(self.tiles)

    @cached_property
    def goal_rows(self) -> Rows:
        return self._as_text(self.goal.tiles)

    def _as_text(self, numbers: Array) -> Rows:
        labels = self.pieces.labels
        return tuple(tuple(str(labels[n]) if n else BLANK for n in row) for row in numbers.tolist())

    @property
    def blanks(self) -> tuple[Cell, ...]:
        if self.is_textbook:
            return (divmod(int(self.tiles.argmin()), self.shape[1]),)
        return tuple(divmod(cell, self.shape[1]) for cell in np.flatnonzero(self.tiles == 0).tolist())

    def kinds(self) -> list[list[int]]:
        """The numbers of blocks that are interchangeable: those of one shape that the goal does not name."""
        found: dict[object, list[int]] = {}
        named = set(self.goal.tiles.ravel().tolist())
        for number, block in (self.pieces.blocks or {}).items():
            found.setdefault(number if number in named else block, []).append(number)
        return list(found.values())

    def is_solved(self) -> bool:
        if self.is_textbook:
            return self.tiles.tobytes() == self.goal.tiles.tobytes()
        return not self.misplaced()

    def misplaced(self) -> int:
        """The cells that do not hold what the goal asks for."""
        return int(np.count_nonzero((self.tiles != self.goal.tiles) & (self.goal.tiles != ANY_NUMBER)))

    def legal_steps(self) -> list[Step]:
        """Every tile that is beside a blank, with its way there; or every step that a block can take."""
        rows, columns = self.shape
        if self.pieces.blocks is not None:
            numbers = self.tiles.ravel().tolist()
            return [
                (self.pieces.labels[number], first, (first[0] + down, first[1] + right))
                for number, block in self.pieces.blocks.items()
                for first in [divmod(numbers.index(number), columns)]
                for down, right in map(OFFSET_OF.__getitem__, block.ways(numbers, self.shape, first))
            ]
        return [
            (self.pieces.labels[number], (row - down, column - right), (row, column))
            for row, column in self.blanks
            for down, right in OFFSET_OF.values()
            if 0 <= row - down < rows and 0 <= column - right < columns
            if (number := self.tiles.item(row - down, column - right)) > 0
        ]

    def replay(self, path: Path, cells: list[int] | None = None) -> Iterator[Step]:
        """Make the moves on ``cells``, a flat list of this problem's numbers, and yield each.

        Those of blocks must be known to be legal.
        """
        cells = self.tiles.ravel().tolist() if cells is None else cells
        (rows, columns), labels, targets = self.shape, self.pieces.labels, path.targets
        target, blocks = self.blanks[0], self.pieces.blocks
        for index, letter in enumerate(path.letters):
            row, column = target = targets[index] if targets else target
            down, right = OFFSET_OF[letter]
            source, blank = (row - down, column - right), row * columns + column
            cell = blank - down * columns - right
            if not (0 <= source[0] < rows and 0 <= source[1] < columns):
                raise _illegal(
                    path,
                    index,
                    f"the blank is at the {_EDGE_OF_BLANK[letter]} edge, "
                    f"so no tile can travel {WAY_OF[letter]} into it",
                )
            if (number := cells[cell]) <= 0:
                raise _illegal(path, index, f"there is no tile at {source}")
            if blocks:
                blocks[number].move(cells, columns, cell, blank)
            else:
                cells[blank], cells[cell] = number, 0
            yield labels[number], source, target
            target = source

    def after(self, path: Path) -> Problem:
        cells = self.tiles.ravel().tolist()
        for _ in self.replay(path, cells):
            pass
        return self.at(cells)

    def path(self, steps: Iterable[Step]) -> Path:
        """The path of steps that are known to be legal."""
        ways = [step[1:] for step in steps]
        targets = tuple(target for _, target in ways) if self.needs_shifts else ()
        return Path("".join(letter_of(*way) for way in ways), targets)

    def cost(self, path: Path) -> int:
        """That of a path that is known to be legal."""
        labels, weights = self.pieces[:2]
        if not weights:
            return self.metric.price(path)
        held, moved = [weights.get(labels[number], 1) for number in self.tiles.flat], []
        sources, targets = path.cells(self.shape[1], int((self.tiles == 0).argmax()))
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
            held[target] = weight = held[source]
            moved.append(weight)
        return self.metric.price(path, moved)

    def tile_weights(self) -> list[int]:
        """That of each tile on the board."""
        labels, weights = self.pieces[:2]
        return [weights.get(labels[number], 1) for number in self.tiles[self.tiles > 0].tolist()]

    def price(self, steps: Sequence[Step]) -> int:
        """The cost of steps that are legal somewhere."""
        weights = self.pieces.weights
        if self.counts_moves or not steps:
            return len(steps)
        return self.metric.price(self.path(steps), [weights.get(tile, 1) for tile, _, _ in steps])

    def amount(self, cost: int) -> str:
        """A cost in words. Weights make it a number of points."""
        return f"{cost:,} {'point' if self.pieces.weights else self.metric.unit}{'s' * (cost != 1)}"

    def _key(self) -> tuple[object, ...]:
        labels, weights, _, _, are_cars = self.pieces
        arrays = self.tiles.tobytes(), self.goal.tiles.tobytes()
        return (
            self.shape,
            *arrays,
            labels,
            frozenset(weights.items()),
            self.has_blocks,
            are_cars,
            self.metric.name,
        )

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Problem) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())


def _illegal(path: Path, index: int, cause: str) -> IllegalMoveError:
    return IllegalMoveError(
        f"move {index + 1} of {len(path.letters)} ({path.letters[index]}) is illegal: {cause}"
    )
