"""The base class of heuristics, and the class of those that are compiled."""

from __future__ import annotations

import abc
import math
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slidepuzzle._engines.estimates import conflicts, functions
from slidepuzzle._engines.estimates.evaluator import CompiledTerm, Evaluator
from slidepuzzle._engines.estimates.functions import UserFunction
from slidepuzzle._face import Face
from slidepuzzle._model.cells import MIN_SIDE, as_shape
from slidepuzzle._model.goals import Goal, GoalLike
from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.text import printable
from slidepuzzle.board import Board, BoardLike, goal_of, read_goal, textbook_problem
from slidepuzzle.errors import InvalidBoardError

HeuristicLike: TypeAlias = "Heuristic | Callable[..., Any]"
Term: TypeAlias = CompiledTerm | UserFunction

# As the pickles of 0.2.0 name them.
sys.modules.update(
    {"slidepuzzle.heuristics.conflicts": conflicts, "slidepuzzle.heuristics.functions": functions}
)


class Heuristic(abc.ABC):
    """An estimate of the moves from a board to its goal. Make your own with :func:`custom`."""

    name: str
    """What reports call it."""
    admissible: bool = True
    """Whether it is known, or declared, never to overestimate. Only then can a search prove a length."""
    consistent: bool = True
    """Whether it is known, or declared, to be admissible and to change by at most 1 in a move."""

    @overload
    def __call__(self, boards: Board | str, *, goal: GoalLike = None) -> float: ...
    @overload
    def __call__(self, boards: list[Board] | tuple[Board, ...], *, goal: GoalLike = None) -> NDArray[Any]: ...
    @overload
    def __call__(self, boards: Iterable[BoardLike] | ArrayLike, *, goal: GoalLike = None) -> Any: ...
    def __call__(self, boards: Any, *, goal: GoalLike = None) -> Any:
        """The value of one board, or an array of the values of many. Built-in heuristics give integers.

        :param boards: a :class:`~slidepuzzle.Board`, its text or its rows; or boards with one goal; or an
            integer array of shape ``(n, rows, columns)``, or ``(n, cells)`` for squares.
        :param goal: the goal of bare tiles, as for :class:`~slidepuzzle.Board`.
        """
        if isinstance(boards, Face) and goal is None:
            problem = textbook_problem(boards)
            return self._values(problem.tiles[None], problem.goal)[0].item()
        if isinstance(boards, Sequence) and not isinstance(boards, str | bytes) and not boards:
            return np.empty(0, np.int64)
        stack = as_stack(boards, goal)
        if stack is None:
            return self(Board(boards, goal=goal))
        return self._values(*stack)

    def _values(self, tiles: Array, goal: Goal) -> Array:
        return self._bind(goal).values(goal.frame.labels(tiles))

    def _bind(self, goal: Goal, check: Check | None = None) -> Evaluator:
        """Load the tables and compile the functions that boards with this goal need."""
        return Evaluator(self._terms(goal), goal, check or no_check)

    @abc.abstractmethod
    def _terms(self, goal: Goal) -> list[Term]:
        """The terms whose largest value is this heuristic's. No table is loaded yet."""

    def __repr__(self) -> str:
        return printable(self.name)


class Compiled(Heuristic, CompiledTerm):
    """An admissible heuristic that runs inside the search kernels. ``CompiledTerm`` lists its arguments.

    ``measure`` and ``update`` are plain functions in the part of Python that Numba compiles. They and the
    functions that they call are compiled at first use, and may not allocate.
    """

    def _terms(self, goal: Goal) -> list[Term]:
        return [self]


def as_stack(boards: Any, goal: GoalLike) -> tuple[Array, Goal] | None:
    """Checked ``[n, rows, columns]`` tiles and their goal, or None if this is not many boards."""
    if isinstance(boards, str | bytes):
        return None
    if (isinstance(boards, Sequence) or getattr(boards, "ndim", 0) == 1) and all(
        isinstance(each, Board | str) for each in boards
    ):
        boards = [Board(board) for board in boards]
    if isinstance(boards, Sequence) and boards and all(isinstance(board, Board) for board in boards):
        target = boards[0].goal
        if any(goal_of(board) is not goal_of(target) and board.goal != target for board in boards):
            raise InvalidBoardError("the boards of one call must share a shape and a goal")
        return np.stack([b.tiles for b in boards]), read_goal(target if goal is None else goal, target.shape)
    try:
        tiles = np.asarray(boards)
    except ValueError:  # ragged lists, which Board explains
        return None
    if tiles.ndim == 2 and (side := math.isqrt(tiles.shape[1])) ** 2 == tiles.shape[1] >= MIN_SIDE**2:
        is_flat = (tiles == 0).any(axis=1).all()  # a blank in every row: each is a board
        tiles = tiles.reshape(len(tiles), side, side) if is_flat else tiles
    if tiles.ndim != 3:
        return None
    shape = as_shape(tiles.shape[1:])
    flat = tiles.reshape(len(tiles), shape[0] * shape[1])
    suspects = np.arange(len(tiles))
    if tiles.dtype.kind in "iuf":
        suspects = suspects[(np.sort(flat, axis=1) != np.arange(flat.shape[1])).any(axis=1)]
    for index in suspects:
        try:
            Board(tiles[index])
        except InvalidBoardError as error:
            raise InvalidBoardError(f"in the board at index {index}, {error}") from None
    return tiles.astype(np.int32, copy=False), read_goal(goal, shape)
