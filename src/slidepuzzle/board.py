"""The board: an immutable arrangement of tiles that carries its goal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from slidepuzzle._face import Face
from slidepuzzle._model import parity
from slidepuzzle._model.cells import Shape, ShapeLike, as_shape
from slidepuzzle._model.goals import Goal, GoalLike, as_goal, translate
from slidepuzzle._model.position import Position
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.replay import find_push
from slidepuzzle._model.shuffles import random_board
from slidepuzzle._model.tiles import as_tiles
from slidepuzzle._runtime.options import Array, PathLike, RngLike, as_rng, brief, is_integer
from slidepuzzle._text.writing import Style, stored_goal, write_tiles
from slidepuzzle.errors import InvalidBoardError
from slidepuzzle.moves import Move

__all__ = ["Board", "read_boards"]

BoardLike: TypeAlias = "Board | str | ArrayLike"
"""A board, its text, its rows or an array."""


class Board(Face[int]):
    """An arrangement of tiles on a rectangle, and the goal that it is to reach.

    Boards are immutable, hashable and picklable. Two are equal if their tiles and goals are.

    :param tiles: rows of whole numbers, a flat square of them or an array, with 0 for the blank; or text, as
        :meth:`parse` reads it. The values are copied.
    :param goal: ``"standard"`` (blank last), ``"blank-first"``, ``"snail"``, or any arrangement.
        The default is the standard goal, or the goal of ``tiles`` if that is a board.
    """

    __slots__ = ()

    def __init__(self, tiles: BoardLike, *, goal: GoalLike = None) -> None:
        if isinstance(tiles, str):
            self._problem = Board.parse(tiles, goal=goal)._problem
        elif goal is None and isinstance(tiles, Board):
            self._problem = tiles._problem
        else:
            checked = as_tiles(tiles)
            self._problem = Problem(checked, read_goal(goal, (checked.shape[0], checked.shape[1])))

    @classmethod
    def _of(cls, tiles: Array, goal: Goal) -> Board:
        """Wrap a copy of tiles, flat or 2-D, that are known to be an arrangement."""
        return cls._on(Problem.of_numbers(tiles, goal))

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        shape: ShapeLike | None = None,
        goal: GoalLike = None,
        blank: int | str | None = None,
    ) -> Board:
        """Read one board from text, such as ``"4 1 3/7 2 6/0 5 8"``, a grid, CSV or JSON.

        :param shape: needed only for a board on one line that is not square. Any other must match it.
        :param goal: as for :class:`Board`. The default is the one that the text names, else the standard one.
            With ``"follows"``, each board's goal comes after it.
        :param blank: what the text has for the blank: a mark such as ``"b"``, or a number such as 8.
            Beside a number, the other tiles are numbered from 1 in their order.
        :raises InvalidBoardError: if the text is not exactly one board, or can be read in two ways.
        """
        from slidepuzzle._text.reader import read_one, rules_of

        return Board._on(read_one(text, rules_of(shape=shape, goal=goal, blank=blank)))

    def format(self, style: Style = "line") -> str:
        """Write the tiles in a form that :meth:`parse` reads. The goal is not written.

        :param style: ``"line"`` (``4 1 3/7 2 6/0 5 8``), ``"grid"``, ``"csv"``, ``"json"``, ``"flat"``,
            ``"compact"`` (one character a tile, up to 16 cells), ``"sized"`` (the side, then a square
            grid) or ``"tatham"``.
        """
        return write_tiles(self._problem.tiles.tolist(), style)

    @classmethod
    def solved(cls, shape: ShapeLike, *, goal: GoalLike = None) -> Board:
        """The board that is at its goal."""
        target = read_goal(goal, as_shape(shape))
        return cls._on(Problem(target.tiles, target))

    @classmethod
    def random(cls, shape: ShapeLike, *, goal: GoalLike = None, rng: RngLike = None) -> Board:
        """A board drawn uniformly from all that can reach the goal."""
        return cls._on(random_board(read_goal(goal, as_shape(shape)), as_rng(rng)))

    @property
    def tiles(self) -> NDArray[np.int32]:
        """The tiles, as a read-only 2-D array."""
        return self._problem.tiles.view()

    @property
    def blank(self) -> tuple[int, int]:
        """The blank's (row, column), counted from 0."""
        return self._problem.blanks[0]

    @property
    def goal(self) -> Board:
        """The solved board."""
        return Board._on(Problem(self._problem.goal.tiles, self._problem.goal))

    def with_goal(self, goal: GoalLike) -> Board:
        """The same problem for another goal: the board is turned or flipped, and its tiles are renumbered.

        Solvability and the optimal length stay the same, but the moves turn with the board. To keep
        the tiles and change the problem, use ``Board(board, goal=goal)``.

        :raises InvalidBoardError: if no turn or flip takes the blank of one goal to that of the other.
        """
        target = read_goal(goal, self.shape)
        return Board._of(translate(self._problem.tiles, self._problem.goal, target), target)

    def is_solvable(self) -> bool:
        """Whether some moves lead to the goal. :func:`slidepuzzle.parity.explain` says why."""
        return parity.can_reach(self._problem.tiles, self._problem.goal)

    def legal_moves(self) -> tuple[Move, ...]:
        """The two to four moves that can be made."""
        (row, column), (rows, columns) = self.blank, self.shape
        return tuple(m for m in Move if 0 <= row - m.offset[0] < rows and 0 <= column - m.offset[1] < columns)

    def slide(self, tile: int) -> Board:
        """The board after pushing a tile in line with the blank, and those between, towards the blank."""
        position = Position(self._problem)
        position.make(find_push(position, tile if is_integer(tile) else brief(tile)))
        return Board._on(position.problem)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tiles, dtype) if copy else np.asarray(self.tiles, dtype)

    def __getstate__(self) -> tuple[list[list[int]], GoalLike]:
        return self.tiles.tolist(), stored_goal(self._problem)

    def __setstate__(self, state: tuple[list[list[int]], GoalLike]) -> None:
        Board.__init__(self, state[0], goal=state[1])

    def __repr__(self) -> str:
        tiles, goal = self.__getstate__()
        return f"Board({tiles})" if goal == "standard" else f"Board({tiles}, goal={goal!r})"


def read_boards(
    path: PathLike | IO[str] | IO[bytes],
    *,
    shape: ShapeLike | None = None,
    goal: GoalLike = None,
    blank: int | str | None = None,
    column: str | None = None,
    goal_column: str | None = None,
    encoding: str | None = None,
) -> list[Board]:
    """Read every board in a file: one on each line, grids between empty lines, JSON or a table.

    What is skipped or assumed is a warning of the logger ``slidepuzzle``, and so goes to standard error.

    :param path: the file's name, or an open file.
    :param shape: needed only for boards on one line that are not square. Any other must match it.
    :param goal: as for :meth:`Board.parse`.
    :param blank: as for :meth:`Board.parse`.
    :param column: the column or JSON key that holds the boards, where several do.
    :param goal_column: the one that holds the goals, where its name does not say so.
    :param encoding: such as ``"cp1252"``. By default it is detected.
    :raises InvalidBoardError: at the first bad board, naming its line, or if there is no board.
    """
    from slidepuzzle._text.reader import read_file, rules_of

    rules = rules_of(
        shape=shape, goal=goal, blank=blank, encoding=encoding, column=column, goal_column=goal_column
    )
    return list(map(Board._on, read_file(path, rules)))


def as_face(given: Any) -> Face[Any]:
    """The one door: a board or a puzzle as it is, and a board for its text, its rows or an array."""
    return given if isinstance(given, Face) else Board(given)


def each_of(boards: Any) -> Iterable[Any]:
    """The door for many. A data frame gives its rows, not the names of its columns."""
    if isinstance(boards, str | bytes) or not isinstance(boards, Iterable) or getattr(boards, "ndim", 1) == 0:
        raise InvalidBoardError(f"expected boards in a list or other iterable, not {brief(boards)}")
    return np.asarray(boards) if getattr(boards, "ndim", 1) > 1 else boards


def textbook_problem(given: Any) -> Problem:
    """The same, for what takes the textbook's rules only."""
    if not (problem := as_face(given)._problem).is_textbook:
        raise InvalidBoardError("this takes plain boards only; a puzzle with other rules goes to solve")
    return problem


def goal_of(face: Face[Any]) -> Goal:
    """The goal with all that is worked out from it: its name, its frame, and where each tile belongs."""
    return face._problem.goal


def read_goal(goal: GoalLike, shape: Shape) -> Goal:
    """The goal with this name, arrangement or text; None is the standard one."""
    if isinstance(goal, str) and any(map(str.isdigit, goal)):
        goal = parse_goal(goal, shape)
    return as_goal(goal, shape)


def parse_goal(text: str, shape: Shape | None) -> Board:
    try:
        return Board.parse(text, shape=shape)
    except InvalidBoardError as error:
        raise InvalidBoardError(f"in the goal, {error}") from None
