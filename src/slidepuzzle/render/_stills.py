"""Boards, puzzles, blocks and mazes as text, SVG, Pillow images and PNG files."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from slidepuzzle._drawing import svg as drawing
from slidepuzzle._drawing.looks import Looks
from slidepuzzle._drawing.style import lay_out
from slidepuzzle._drawing.text import picture_of
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import PathLike, require_extra
from slidepuzzle.board import BoardLike, as_face
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.games.maze import Maze
from slidepuzzle.puzzle import AnyFace
from slidepuzzle.render._maze import paint_maze
from slidepuzzle.render._output import Output, writing

if TYPE_CHECKING:
    from PIL.Image import Image

Picture: TypeAlias = "PathLike | Image"


def text(subject: BoardLike | AnyFace | Maze, *, solution: bool = False) -> str:
    """A board in columns with ``_`` for the blank, or a maze with ``@`` for the player and ``*`` the goal.

    A puzzle has ``#`` for a wall. Blocks are outlined, with their goal beside them. Control characters in
    labels are escaped.

    :param solution: mark the way through a maze with dots.
    """
    if isinstance(subject, Maze):
        return subject._draw(dict.fromkeys(subject.path() if solution else (), "."))
    return picture_of(_still(subject, solution))


def _still(subject: BoardLike | AnyFace, solution: bool) -> Problem:
    if solution:
        raise InvalidOptionError("solution=True is for mazes; to show a board's solution, use render.gif")
    return as_face(subject)._problem


def svg(board: BoardLike | AnyFace, *, tile_size: int | None = None) -> str:
    """An SVG document of a board, a puzzle or blocks, which is also what Jupyter shows.

    Tiles at their goal are tinted, except that identical tiles always share a colour of their own. So do
    interchangeable blocks, whose goal is in dashes if it names one block, and else is drawn beside them.

    :param tile_size: pixels from one tile to the next: by default 80, and fewer on large boards.
    """
    return drawing.svg(as_face(board)._problem, tile_size)


def image(
    subject: BoardLike | AnyFace | Maze,
    *,
    tile_size: int | None = None,
    picture: Picture | None = None,
    numbers: bool | None = None,
    solution: bool = False,
) -> Image:
    """A Pillow image like :func:`svg`, or of a maze with the player in red and the goal in yellow.

    :param tile_size: pixels from one tile or cell to the next; the default suits the shape.
    :param picture: a file or Pillow image to cut a board's tiles from. It is cropped to the board's
        proportions, and is whole when the board is solved. See also :func:`cut`.
    :param numbers: whether tiles show their numbers or labels; by default, only without a picture.
    :param solution: draw the way through a maze.
    """
    require_extra("PIL", "image")
    from slidepuzzle._drawing.painting import Painter

    if isinstance(subject, Maze):
        if picture is not None or numbers:
            raise InvalidOptionError("a maze has no tiles, so it takes neither picture nor numbers")
        return paint_maze(subject, tile_size, solution)
    board = _still(subject, solution)
    return Painter(Looks(board), lay_out(board.shape, tile_size), picture, numbers).paint()


def png(
    subject: BoardLike | AnyFace | Maze,
    path: Output,
    *,
    tile_size: int | None = None,
    picture: Picture | None = None,
    numbers: bool | None = None,
    solution: bool = False,
) -> None:
    """Write :func:`image` as PNG, to an open binary file or a named one, which a failure leaves as it was."""
    drawn = image(subject, tile_size=tile_size, picture=picture, numbers=numbers, solution=solution)
    with writing(path, picture) as file:
        drawn.save(file, "PNG")
