"""Boards and mazes as plain text."""

from __future__ import annotations

from numpy.typing import ArrayLike

from slidepuzzle.board import Board
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.games.maze import Maze


def text(subject: ArrayLike | Maze, *, solution: bool = False) -> str:
    """A board in columns with ``_`` for the blank, or a maze with ``@`` for the player and ``*`` the goal.

    :param solution: mark the way through a maze with dots.
    """
    if isinstance(subject, Maze):
        return subject._draw(dict.fromkeys(subject.path() if solution else (), "."))
    return str(still_board(subject, solution))


def still_board(subject: ArrayLike, solution: bool) -> Board:
    if solution:
        raise InvalidOptionError("solution=True is for mazes; to show a board's solution, use render.gif")
    return Board(subject)
