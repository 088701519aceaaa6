"""What ``Puzzle`` and ``Blocks`` have in common: their pieces go by labels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from numpy.typing import ArrayLike

from slidepuzzle._face import Face
from slidepuzzle._model.cells import Cell
from slidepuzzle._model.problem import Problem
from slidepuzzle._text.labels import written
from slidepuzzle.errors import UnsolvableError
from slidepuzzle.moves import Shift

CellsLike: TypeAlias = "str | ArrayLike | Iterable[Iterable[str | int]]"


class Labelled(Face[str]):
    __slots__ = ()

    @property
    def tiles(self) -> tuple[tuple[str, ...], ...]:
        """The label in each cell, as text: ``"_"`` for a blank and ``"#"`` for a wall."""
        return self._problem.rows

    @property
    def goal(self) -> tuple[tuple[str, ...], ...]:
        """The label that each cell must get; ``"?"`` for any."""
        return self._problem.goal_rows

    @property
    def blanks(self) -> tuple[Cell, ...]:
        """The (row, column) of each blank, counted from 0."""
        return self._problem.blanks

    def is_solvable(self) -> bool:
        """Whether moves can reach the goal. :func:`solve` gives the reason if they cannot.

        Rules decide at once, but for some puzzles that have wildcards, several blanks and corridors
        together. Those are searched, and so are blocks.

        :raises SearchLimitError: if that search ends without an answer.
        """
        from slidepuzzle._model.solvability import verdict

        if (solvable := verdict(self._problem).solvable) is not None:
            return solvable
        from slidepuzzle._engines.run import Run
        from slidepuzzle._engines.schedule import solve

        problem = self._problem
        unweighted = Problem(problem.tiles, problem.goal, problem.pieces._replace(weights={}), problem.metric)
        try:
            solve(Run(unweighted, optimal=False))
        except UnsolvableError:
            return False
        return True

    def legal_moves(self) -> tuple[Shift, ...]:
        """Every tile that is beside a blank, with its way there; or every step that a block can take."""
        return tuple(map(Shift._make, self._problem.legal_steps()))

    def _repr(self, options: str) -> str:
        tiles, goal = (written(rows) or list(map(list, rows)) for rows in (self.tiles, self.goal))
        return f"{type(self).__name__}({tiles!r}, goal={goal!r}{options})"
