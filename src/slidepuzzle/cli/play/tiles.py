"""The widget that draws a board, a puzzle or blocks, and takes clicks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.events import MouseDown, MouseMove
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from slidepuzzle._drawing import style
from slidepuzzle._drawing.looks import Looks
from slidepuzzle._model.cells import Cell
from slidepuzzle._model.labels import ANY, BLANK, WALL
from slidepuzzle._runtime.text import printable
from slidepuzzle.board import Board
from slidepuzzle.cli.play.screen import origin
from slidepuzzle.moves import Shift
from slidepuzzle.puzzle import AnyFace

_ARROWS = dict(zip("UDLR", "↑↓←→", strict=True))
_LONGEST_LABEL = 12
_HEIGHTS = (7, 5, 3, 2)


class _Placement(NamedTuple):
    """Where a board is drawn, in characters: a cell's size with its margins, and the top left."""

    width: int
    height: int
    left: int
    top: int


class TilesView(Widget):
    @dataclass
    class Pressed(Message):
        cell: Cell

    @dataclass
    class Dragged(Message):
        cell: Cell

    def __init__(self, board: AnyFace) -> None:
        super().__init__(id="view")
        self.board = board
        self.hinted: int | Shift | None = None
        self.shows_goal = False
        self.marked: Cell | None = None
        """Of several blanks, the one that arrows fill; or the first cell of the block that they move."""

    def _placement(self) -> _Placement:
        board, room = self.board, self.size
        rows, columns = board.shape
        if isinstance(board, Board):
            (row, column), digits = board.blank, len(str(rows * columns - 1))
        else:
            row, column = self.marked or board.blanks[0]
            labels = {label for line in (*board.tiles, *board.goal) for label in line}
            digits = max(cell_len(_shown(label)) for label in labels)
            digits += 1 + board._problem.has_blocks  # for an arrow, or brackets
        sizes = [(max(2 * height, digits + 2, 5), height) for height in _HEIGHTS]
        fitting = (
            size for size in sizes if columns * size[0] <= room.width and rows * size[1] <= room.height
        )
        width, height = next(fitting, (digits + 2, 1))
        left = origin(columns * width, room.width, column * width)
        return _Placement(width, height, left, origin(rows * height, room.height, row * height))

    def on_mouse_down(self, event: MouseDown) -> None:
        self.post_message(self.Pressed(self._cell_at(event.x, event.y)))

    def on_mouse_move(self, event: MouseMove) -> None:
        if event.button:
            self.post_message(self.Dragged(self._cell_at(event.x, event.y)))

    def _cell_at(self, x: int, y: int) -> Cell:
        width, height, left, top = self._placement()
        return (y - top) // height, (x - left) // width

    def render_line(self, y: int) -> Strip:
        width, height, left, top = self._placement()
        row, line = divmod(y - top, height)
        if not 0 <= row < self.board.shape[0]:
            return Strip.blank(self.size.width, self.rich_style)
        first, hidden = divmod(max(-left, 0), width)
        columns = range(self.board.shape[1])[first : first + self.size.width // width + 2]
        segments = [Segment(" " * max(left, 0), self.rich_style)]
        for column in columns:
            segments += self._line_of((row, column), width - 2, line, height)
        return Strip(segments).crop_extend(hidden, hidden + self.size.width, self.rich_style)

    def _line_of(self, cell: Cell, width: int, line: int, height: int) -> Iterator[Segment]:
        """A cell's line with its margins, as half blocks at the top and bottom are. None divides a block."""
        (text, colour), floor, is_middle = self._look(cell), self._floor(cell), line == height // 2
        down = 0 if is_middle else (line == height - 1) - (line == 0)
        for right, size in ((-1, 1), (0, width), (1, 1)):
            if text == BLANK or (right and not self._joins(cell, 0, right)):
                mark = "◆" if text == BLANK and cell == self.marked and is_middle and not right else ""
                yield Segment(mark.center(size), Style(color=style.TILE, bgcolor=floor))
            elif down and not (self._joins(cell, down, 0) and self._joins(cell, down, right)):
                yield Segment(("▀" if line else "▄") * size, Style(color=colour, bgcolor=floor))
            elif text == WALL:
                yield Segment("#" * size, Style(color=style.FRAME, bgcolor=colour))
            else:
                shown = text if is_middle and not right else ""
                spare = size - cell_len(shown)
                before = (spare + size % 2) // 2 if height > 1 else spare
                is_lined = height == 1 and not self._joins(cell, 1, 0)
                ink = Style(color=style.INK, bgcolor=colour, bold=True, underline=is_lined)
                yield Segment(" " * before + shown + " " * (spare - before), ink)

    def _label(self, row: int, column: int) -> str:
        problem = self.board._problem
        rows = problem.goal_rows if self.shows_goal else problem.rows
        return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[0]) else WALL

    def _joins(self, cell: Cell, down: int, right: int) -> bool:
        if not self.board._problem.has_blocks or (label := self._label(*cell)) in (WALL, ANY):
            return False
        return label == self._label(cell[0] + down, cell[1] + right)

    def _floor(self, cell: Cell) -> str:
        """Under a block's goal, it has a shade of its colour."""
        problem = self.board._problem
        if not problem.has_blocks or (label := problem.goal_rows[cell[0]][cell[1]]) in (BLANK, WALL, ANY):
            return style.FRAME
        return _blend(style.FRAME, _looks(self.board).shared[label])

    def _look(self, cell: Cell) -> tuple[str, str]:
        """A cell's text and colour. A block has its text in its first cell."""
        board = self.board
        if isinstance(board, Board):
            tile = int(board.tiles[cell])
            colour = style.TILE_AT_HOME if tile == board.goal.tiles[cell] else style.TILE
            return str(tile or BLANK), style.GOAL if tile == self.hinted else colour
        label, looks = self._label(*cell), _looks(board)
        text, colour = _shown(label), style.BRICK if label == WALL else looks.colour(label, cell)
        arrow = (
            _ARROWS[self.hinted.move] if isinstance(self.hinted, Shift) and self.hinted.source == cell else ""
        )
        if label not in looks.blocks:
            return text + arrow, style.GOAL if arrow else colour
        first = (looks.homes if self.shows_goal else looks.firsts)[label]
        if self.marked == first:
            text, colour = text + arrow if arrow else f"[{text}]", _blend(colour, style.FLOOR)
        return text * (cell == first), colour


def _blend(one: str, other: str) -> str:
    return Color.parse(one).blend(Color.parse(other), 0.5).hex


@lru_cache(maxsize=1)
def _looks(puzzle: AnyFace) -> Looks:
    return Looks(puzzle._problem)


def _shown(label: str) -> str:
    """A label as inert text, cut to fit a tile."""
    text = printable(label)
    return text if cell_len(text) <= _LONGEST_LABEL else f"{set_cell_size(text, _LONGEST_LABEL - 1)}…"
