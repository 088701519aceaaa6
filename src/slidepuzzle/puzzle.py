"""A sliding puzzle with other rules than the textbook's."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import IO, Any, TypeAlias

from slidepuzzle._face import Face
from slidepuzzle._labelled import CellsLike, Labelled
from slidepuzzle._model.cells import ShapeLike
from slidepuzzle._model.labels import Rows
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import puzzle_problem
from slidepuzzle._model.shuffles import shuffle
from slidepuzzle._runtime.options import PathLike, RngLike, as_rng
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board
from slidepuzzle.errors import FileFormatError

__all__ = ["Puzzle", "read_puzzles"]

_PICKLE_VERSION = 1


class Puzzle(Labelled):
    """Tiles, blanks and walls on a rectangle of up to 256 cells, and the goal that they are to reach.

    Puzzles are immutable, hashable and picklable. Tiles with equal labels are interchangeable.

    :param tiles: text with rows between ``/`` or on lines, and a character a cell or cells between spaces
        or commas; or nested lists, an array or a :class:`Board`. ``_`` or 0 is a blank, and ``#`` a wall.
        A flat list of numbers is a square, a list of texts has a row in each, and one line is one row.
        Text may have any :doc:`form <formats>` that a file has, with its goal and weights.
    :param goal: the same, where ``?`` stands for any tile or blank. By default the tiles are in order,
        numbers first, and the blanks last; ``"blank-first"`` and ``"snail"`` lay them out as on a board.
    :param weights: what it costs to move a tile with each label: 1 to 1,000, and 1 if it is left out.
    """

    __slots__ = ()

    def __init__(
        self,
        tiles: CellsLike | Puzzle,
        *,
        goal: CellsLike | None = None,
        weights: Mapping[Any, int] | None = None,
    ) -> None:
        if isinstance(tiles, Face):
            problem = tiles._problem
            weights = problem.pieces.weights if weights is None else weights
            tiles, goal = problem.rows, problem.goal_rows if goal is None else goal
        from slidepuzzle._text.puzzles import read_puzzle

        self._problem = read_puzzle(tiles, goal._problem.rows if isinstance(goal, Face) else goal, weights)

    @property
    def weights(self) -> Mapping[str, int]:
        """The labels that cost more than 1 to move."""
        return MappingProxyType(self._problem.pieces.weights)

    def shuffled(self, *, rng: RngLike = None) -> Puzzle:
        """A fair shuffle: every arrangement that can reach the goal is equally likely, the goal included.

        So tiles that cannot move stay, and a ring is only rotated. If the goal has wildcards, or other
        tiles than the puzzle, the draw is among the arrangements that moves can reach from this one, and
        the result is solvable if this puzzle is.

        :param rng: a seed (a number, a string or a date) or a generator. The same seed gives the same puzzle.
        """
        return Puzzle._on(shuffle(self._problem, as_rng(rng)))

    def __getstate__(self) -> tuple[int, Rows, Rows, dict[str, int]]:
        return _PICKLE_VERSION, self.tiles, self.goal, dict(self.weights)

    def __setstate__(self, state: tuple[int, Rows, Rows, dict[str, int]]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise FileFormatError("this Puzzle was pickled by a newer slidepuzzle; upgrade to read it")
        self._problem = puzzle_problem(*state[1:])

    def __repr__(self) -> str:
        return self._repr(f", weights={dict(self.weights)}" * bool(self.weights))


def read_puzzles(
    path: PathLike | IO[str] | IO[bytes],
    *,
    shape: ShapeLike | None = None,
    goal: CellsLike | None = None,
    weights: Mapping[Any, int] | None = None,
    as_puzzle: bool = False,
    blocks: bool = False,
    cars: bool = False,
    blank: int | str | None = None,
    column: str | None = None,
    goal_column: str | None = None,
    encoding: str | None = None,
) -> list[AnyFace]:
    """Read the boards, puzzles and blocks in a file, as the command line does. What reads as a board is one.

    The options are those of :func:`read_boards`, and:

    :param goal: also a puzzle's. It overrides the goals in the file.
    :param weights: as for :class:`Puzzle`. They override those in the file.
    :param as_puzzle: read everything as a :class:`Puzzle`, so that numbers may repeat, and ``#`` is a wall.
    :param blocks: read everything as :class:`Blocks`. Without it, equal labels are identical tiles, except in
        a line of Rush Hour or a field named ``blocks``.
    :param cars: the same, with blocks that keep to their lanes.
    """
    from slidepuzzle._text.reader import read_file, rules_of

    rules = rules_of(
        kind="puzzles" if as_puzzle else "any",
        blocks=blocks,
        cars=cars,
        shape=shape,
        goal=list(map(list, goal.tiles)) if isinstance(goal, Labelled) else goal,
        weights=weights,
        blank=blank,
        column=column,
        goal_column=goal_column,
        encoding=encoding,
    )
    return list(map(face_on, read_file(path, rules)))


AnyFace: TypeAlias = Board | Puzzle | Blocks


def face_on(problem: Problem) -> AnyFace:
    return (
        Board._on(problem) if problem.is_numbered else (Blocks if problem.has_blocks else Puzzle)._on(problem)
    )
