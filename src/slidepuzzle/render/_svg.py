"""Boards as SVG."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from slidepuzzle.board import Board
from slidepuzzle.render import _style


def svg(board: ArrayLike, *, tile_size: int | None = None) -> str:
    """An SVG document of a board, which is also what Jupyter shows. Tiles at their goal are tinted.

    :param tile_size: pixels from one tile to the next: by default 80, and fewer on large boards.
    """
    board = Board(board)
    layout = _style.lay_out(board.shape, tile_size)
    (width, height), side, goal = layout.size, layout.side, board.goal.tiles
    # No ids and no style sheet: in a notebook, those would reach the other pictures on the page.
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="{layout.font_size}" font-weight="bold" text-anchor="middle" fill="{_style.INK}">',
        f"<title>A {board.shape[0]}x{board.shape[1]} sliding puzzle</title>",
        f'<rect width="{width}" height="{height}" rx="{layout.radius}" fill="{_style.FRAME}"/>',
    ]
    baseline = side / 2 + 0.35 * layout.font_size  # digits are about 0.7 of the font size tall
    for (row, column), tile in np.ndenumerate(board.tiles):
        if tile:
            x, y = layout.corner(row, column)
            fill = _style.TILE_AT_HOME if tile == goal[row, column] else _style.TILE
            parts.append(
                f'<rect x="{x}" y="{y}" width="{side}" height="{side}" rx="{layout.radius}" fill="{fill}"/>'
                f'<text x="{x + side / 2:g}" y="{y + baseline:g}">{tile}</text>'
            )
    return "\n".join([*parts, "</svg>"])
