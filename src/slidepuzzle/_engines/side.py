"""The two ends from which a board can be solved."""

from __future__ import annotations

from typing import NamedTuple

from slidepuzzle._model.frame import Frame
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import Array


class Side(NamedTuple):
    """A board, or its *inverse*: the goal, with the board as its goal. Undo its solution for ours."""

    problem: Problem
    inverse: bool

    @classmethod
    def of(cls, problem: Problem, inverse: bool) -> Side:
        return cls(problem.inverse() if inverse else problem, inverse)

    @property
    def frame(self) -> Frame:
        return self.problem.goal.frame

    @property
    def labels(self) -> Array:
        return self.frame.labels(self.problem.tiles)

    def turned(self, path: Path) -> Path:
        """This side's solution for the original problem's, and the other way round."""
        return path.undone() if self.inverse else path

    def path(self, directions: Array) -> Path:
        """The solution of the original board."""
        return self.turned(Path(self.frame.letters(directions)))
