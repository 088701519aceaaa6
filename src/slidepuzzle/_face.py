"""What the values that users hold have in common: each is a face on a ``Problem``."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Generic, Self, TypeVar

from slidepuzzle._answers import name_moves, other_convention
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.replay import attempt
from slidepuzzle.errors import IllegalMoveError
from slidepuzzle.moves import Convention, MovesLike

Label = TypeVar("Label", covariant=True)


class Face(Generic[Label]):
    """``Label`` is the type by which it names a tile."""

    __slots__ = ("_problem",)
    _problem: Problem

    @classmethod
    def _on(cls, problem: Problem) -> Self:
        face = object.__new__(cls)
        face._problem = problem
        return face

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)."""
        return self._problem.goal.shape

    def is_solved(self) -> bool:
        """Whether every cell holds what the goal asks for."""
        return self._problem.is_solved()

    def apply(self, moves: MovesLike | Iterable[Any], *, of: Convention = "tile") -> Self:
        """The board or puzzle after some moves. To check an answer, use :func:`review`.

        :param moves: :class:`Moves`, shifts, or tiles, each of which pushes those between it and the blank;
            or text, as :meth:`Moves.parse` reads it, which may name tiles too. With several blanks or blocks,
            a direction alone is no move.
        :param of: ``"blank"`` if the directions in a text are the blank's.
        """
        try:
            return self._on(self._problem.after(self._path(moves, of)))
        except IllegalMoveError as error:
            error.args = (f"{error}{other_convention(self._problem, moves, of)}",)
            raise

    def _path(self, moves: Any, of: Convention = "tile") -> Path:
        """The path of whatever ``apply`` takes. It may still leave the board."""
        named, error = name_moves(self._problem, moves, of)
        if not error and isinstance(named, str):
            return Path(named)
        if not error:
            path, _, _, error = attempt(self._problem, named)
        if error:
            raise IllegalMoveError(error)
        return path

    def __eq__(self, other: object) -> bool:
        return self._problem == other._problem if isinstance(other, Face) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._problem)

    def __str__(self) -> str:
        from slidepuzzle._drawing.text import aligned

        return aligned(self._problem.rows)

    def _repr_svg_(self) -> str:
        from slidepuzzle._drawing.svg import svg

        return svg(self._problem)
