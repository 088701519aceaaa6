"""Perfect mazes, and a walk from one corner to the other."""

from __future__ import annotations

import itertools
from typing import Final

import numpy as np
from numpy.typing import NDArray

from slidepuzzle._model.cells import Cell, Shape, ShapeLike
from slidepuzzle._model.paths import letter_of
from slidepuzzle._runtime.options import RngLike, as_rng, brief, is_integer
from slidepuzzle.errors import InvalidBoardError
from slidepuzzle.games._game import Game, as_direction
from slidepuzzle.grid import Grid
from slidepuzzle.moves import Move, Moves

__all__ = ["Maze"]

MAX_SIDE = 4096

_WALL = {Move.UP: 1, Move.DOWN: 2, Move.LEFT: 4, Move.RIGHT: 8}
_ALL_WALLS = 15


class Maze(Game[Move]):
    """A maze with exactly one way between any two cells. The player walks from top left to bottom right.

    :param shape: a side or ``(rows, columns)``, from 2 to 4096.
    :param rng: a seed (a number, a string or a date) or a ``numpy.random.Generator``.
    """

    WALL_UP: Final = _WALL[Move.UP]
    WALL_DOWN: Final = _WALL[Move.DOWN]
    WALL_LEFT: Final = _WALL[Move.LEFT]
    WALL_RIGHT: Final = _WALL[Move.RIGHT]

    def __init__(self, shape: ShapeLike = 10, *, rng: RngLike = None) -> None:
        super().__init__()
        self._walls = _carve(_as_shape(shape), as_rng(rng))
        self._position = self.start
        self._way_out: list[Move] | None = None  # the next move is last

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)."""
        return self._walls.shape[0], self._walls.shape[1]

    @property
    def walls(self) -> NDArray[np.uint8]:
        """Four bits a cell, read-only: ``WALL_UP``, ``WALL_DOWN``, ``WALL_LEFT`` and ``WALL_RIGHT``."""
        walls = self._walls.view()
        walls.flags.writeable = False
        return walls

    @property
    def grid(self) -> Grid:
        """The maze as a map, for distances and paths between any cells."""
        return Grid(self.shape, walls=lambda cell, other: self._has_wall(cell, _towards(cell, other)))

    @property
    def start(self) -> Cell:
        """The cell where the player begins."""
        return 0, 0

    @property
    def goal(self) -> Cell:
        """The cell to reach."""
        return self.shape[0] - 1, self.shape[1] - 1

    @property
    def position(self) -> Cell:
        """The player's cell."""
        return self._position

    @property
    def move_count(self) -> int:
        """The steps taken."""
        return len(self._done)

    @property
    def won(self) -> bool:
        """Whether the player is at the goal."""
        return self._position == self.goal

    def legal_moves(self) -> tuple[Move, ...]:
        """The directions without a wall."""
        return tuple(move for move in Move if not self._has_wall(self._position, move))

    def move(self, direction: Move | str) -> bool:
        """Take a step, such as ``Move.UP``, ``"U"`` or ``"up"``. Return False if a wall is in the way."""
        move = as_direction(direction)
        if self._has_wall(self._position, move):
            return False
        self._do(move)
        return True

    def path(self) -> list[Cell]:
        """The cells from the player to the goal, both included."""
        return list(itertools.accumulate(self.solution(), _after, initial=self._position))

    def solution(self) -> Moves:
        """The steps from the player to the goal."""
        return Moves(reversed(self._plan()))

    def hint(self) -> Move | None:
        """The direction that leads to the goal, or None once there."""
        return None if self.won else self._plan()[-1]

    def step(self) -> Move | None:
        """Follow the hint, and return it."""
        if move := self.hint():
            self._do(move)
        return move

    def _plan(self) -> list[Move]:
        if self._way_out is None:
            path = self.grid.shortest_path(self._position, self.goal)
            assert path is not None
            self._way_out = list(itertools.starmap(_towards, itertools.pairwise(path)))[::-1]
        return self._way_out

    def _has_wall(self, cell: Cell, move: Move) -> bool:
        return bool(self._walls.item(cell) & _WALL[move])

    def _apply(self, action: Move) -> None:
        self._position = _after(self._position, action)
        if self._way_out and self._way_out[-1] is action:
            self._way_out.pop()
        elif self._way_out is not None:  # there are no loops, so the only way on is back
            self._way_out.append(action.inverse())

    def _revert(self, action: Move) -> None:
        self._apply(action.inverse())

    def __str__(self) -> str:
        return self._draw({})

    def _draw(self, marks: dict[Cell, str]) -> str:
        marks = marks | {self.goal: "*", self._position: "@"}
        lines = ["+---" * self.shape[1] + "+"]
        for row, cells in enumerate(self._walls.tolist()):
            sides = ("|" if walls & self.WALL_RIGHT else " " for walls in cells)
            lines.append("|" + "".join(f" {marks.get((row, c), ' ')} {side}" for c, side in enumerate(sides)))
            lines.append("+" + "".join("---+" if walls & self.WALL_DOWN else "   +" for walls in cells))
        return "\n".join(lines)


def _after(cell: Cell, move: Move) -> Cell:
    return cell[0] + move.offset[0], cell[1] + move.offset[1]


def _towards(cell: Cell, other: Cell) -> Move:
    return Move(letter_of(cell, other))


def _as_shape(shape: ShapeLike) -> Shape:
    sides = tuple(shape) if isinstance(shape, tuple | list) else (shape, shape)
    if len(sides) != 2 or not all(is_integer(side) and 2 <= side <= MAX_SIDE for side in sides):
        raise InvalidBoardError(
            f"a maze's shape is a side or (rows, columns), from 2 to {MAX_SIDE}, not {brief(shape)}"
        )
    return int(sides[0]), int(sides[1])


def _carve(shape: Shape, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Randomised depth-first backtracking. A cell is unvisited while it has all its walls.

    Cells are numbered on a grid with a rim of wall-less cells, which thus count as visited. Each cell
    tries its four sides in an order that is drawn for it beforehand.
    """
    padded = np.pad(np.full(shape, _ALL_WALLS, np.uint8), 1)
    width = padded.shape[1]
    sides = [(m.offset[0] * width + m.offset[1], _WALL[m], _WALL[m.inverse()]) for m in Move]
    orders = list(itertools.permutations(sides))
    order_of = rng.integers(len(orders), size=padded.size, dtype=np.uint8).tobytes()
    walls = bytearray(padded.tobytes())
    stack = [(int(rng.integers(shape[0])) + 1) * width + int(rng.integers(shape[1])) + 1]
    while stack:
        cell = stack[-1]
        for step, wall, facing in orders[order_of[cell]]:
            if walls[cell + step] == _ALL_WALLS:
                walls[cell] ^= wall
                walls[cell + step] ^= facing
                stack.append(cell + step)
                break
        else:
            stack.pop()
    return np.frombuffer(walls, np.uint8).reshape(padded.shape)[1:-1, 1:-1].copy()
