"""Make a puzzle from a picture, in which pieces that look the same are interchangeable."""

from __future__ import annotations

from typing import Any

import numpy as np

from slidepuzzle._model.cells import ShapeLike, is_shape
from slidepuzzle._runtime.options import as_count, require_extra
from slidepuzzle.board import Board, BoardLike
from slidepuzzle.puzzle import Puzzle
from slidepuzzle.render._stills import Picture


def cut(picture: Picture, board: BoardLike | ShapeLike, *, tolerance: int = 16) -> Puzzle:
    """Cut a picture into a puzzle whose pieces have equal labels where they look the same.

    A label is the number of the first such tile. To draw the puzzle, pass the same ``picture=``.

    :param board: a board, whose arrangement and goal the puzzle takes; or a shape, for a solved puzzle.
    :param tolerance: by how much, of 255, two pieces that count as the same may differ anywhere but at their
        rims. Brightness is compared at 16x16 pixels and colours at 4x4. The default allows for JPEG's noise.
    """
    require_extra("PIL", "image")
    from slidepuzzle._drawing.painting import thumbnails

    tolerance = as_count("tolerance", tolerance, least=0, most=255)
    given: Any = board
    board = Board.solved(given) if is_shape(given) else Board(given)
    Puzzle(board)  # refuses a board that is too large, before the picture is read
    goal = board.goal.tiles.ravel()
    pieces = thumbnails(picture, board.shape)[np.argsort(goal)]
    labels = np.zeros(goal.size, np.int64)
    for tile in range(1, goal.size):
        differs = np.abs(pieces[1:tile] - pieces[tile]).max(axis=1) > tolerance
        # It must match every tile of a label, or a gradient would become one piece step by step.
        labels[tile] = min({*labels[1:tile]} - {*labels[1:tile][differs]}, default=tile)
    return Puzzle(labels[board.tiles], goal=labels[board.goal.tiles])
