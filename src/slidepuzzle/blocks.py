"""Sliding puzzles whose pieces are larger than a cell: Klotski, Rush Hour and any other."""

from __future__ import annotations

from slidepuzzle._face import Face
from slidepuzzle._labelled import CellsLike, Labelled
from slidepuzzle._model.block_rules import blocks_problem
from slidepuzzle._model.labels import Rows
from slidepuzzle._runtime.options import RngLike, as_rng, brief
from slidepuzzle.errors import FileFormatError, InvalidBoardError, InvalidOptionError

__all__ = ["Blocks"]

_PICKLE_VERSION = 1


class Blocks(Labelled):
    """Rigid blocks, blanks and walls on a rectangle of up to 256 cells, and the goal that they are to reach.

    They are immutable, hashable and picklable. Two are equal if their labels, goals and lanes are.

    :param tiles: as for :class:`Puzzle`, but the cells of one label are one block, and must be connected.
    :param goal: the same, with some or all of the blocks, and ``?`` wherever anything may be. It can be left
        out if ``tiles`` has one, or for the cars of :meth:`rush_hour`.
    :param cars: whether each block is a straight car, which goes only along its length.
    :raises InvalidBoardError: naming the cell, if a block is in two parts or has another shape in the goal.

    >>> corner = Blocks("AAB/AAC/__D", goal="???/?AA/?AA")
    >>> corner.legal_moves()
    (Shift(tile='A', source=(0, 0), target=(1, 0)), Shift(tile='D', source=(2, 2), target=(2, 1)))
    """

    __slots__ = ()

    def __init__(
        self, tiles: CellsLike | Labelled, *, goal: CellsLike | None = None, cars: bool | None = None
    ) -> None:
        if cars not in (None, True, False):
            raise InvalidOptionError(f"cars must be True or False, not {brief(cars)}")
        if isinstance(tiles, Face):
            problem = tiles._problem
            if problem.pieces.weights:
                raise InvalidBoardError("blocks take no weights")
            cars = problem.pieces.are_cars if cars is None else cars
            tiles, goal = problem.rows, problem.goal_rows if goal is None else goal
        from slidepuzzle._text.puzzles import read_blocks

        self._problem = read_blocks(tiles, goal._problem.rows if isinstance(goal, Face) else goal, cars)

    @classmethod
    def rush_hour(cls, text: str) -> Blocks:
        """Cars, of which the red one, ``A``, is to reach the right edge.

        :param text: 36 characters as in Michael Fogleman's database, with or without its counts; or rows of
            any size. ``o`` or ``.`` is empty, and ``x`` a wall.
        """
        return cls(text, cars=True)

    @property
    def cars(self) -> bool:
        """Whether blocks keep to their lanes."""
        return self._problem.pieces.are_cars

    def shuffled(self, *, rng: RngLike = None) -> Blocks:
        """The same blocks, put down at random until they can reach the goal. Cars may change lanes.

        Unlike a puzzle's shuffle it is not exactly even, and most are easy; :func:`levels` takes a distance.

        :param rng: a seed (a number, a string or a date) or a generator. The same seed gives the same blocks.
        """
        from slidepuzzle._engines.blocks.deals import solvable_deal

        return self._on(solvable_deal(self._problem, as_rng(rng)))

    def __getstate__(self) -> tuple[int, Rows, Rows, bool]:
        return _PICKLE_VERSION, self.tiles, self.goal, self.cars

    def __setstate__(self, state: tuple[int, Rows, Rows, bool]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise FileFormatError("these Blocks were pickled by a newer slidepuzzle; upgrade to read them")
        self._problem = blocks_problem(*state[1:])

    def __repr__(self) -> str:
        return self._repr(", cars=True" * self.cars)
