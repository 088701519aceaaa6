"""A puzzle, full screen. Of several blanks one is marked: arrows fill it, and it settles a doubtful click."""

from __future__ import annotations

from typing import ClassVar

from rich.cells import cell_len

from slidepuzzle._model.cells import Cell
from slidepuzzle.cli.play import words as play_words
from slidepuzzle.cli.play.screen import Command, bindings
from slidepuzzle.cli.play.sliding import FIRST_COMMANDS, LAST_COMMANDS, SlidingApp
from slidepuzzle.games.fifteen import OnPuzzle
from slidepuzzle.moves import Move, Shift

_NOTE_WIDTH = 19


class PuzzleApp(SlidingApp):
    COMMANDS_SHOWN: ClassVar[list[Command]] = [
        *FIRST_COMMANDS,
        ("g", "Show goal", "goal"),
        ("b", "Next blank", "blank"),
        *LAST_COMMANDS,
    ]
    BINDINGS = bindings(COMMANDS_SHOWN)
    game: OnPuzzle

    def _set_up(self) -> None:
        game = self.game
        self._blank = game.board.blanks[0]
        goal = play_words.goal(game.start)
        fits = max(map(cell_len, goal.splitlines())) <= _NOTE_WIDTH
        self.note = "\n".join(["Goal", goal, ""] * fits + play_words.weights(game.start))
        if len(game.board.blanks) > 1:
            self._help += " Click a blank, or press b, to choose it."

    def _press(self, cell: Cell) -> str:
        if cell in self.game.board.blanks:
            self._blank = cell
            return self._help
        shifts = [shift for shift in self.game.legal_moves() if shift.source == cell]
        if not shifts:
            return "Only tiles in line with a blank, with no wall between, can slide."
        if len(shifts) > 1:
            shifts = [shift for shift in shifts if self._blank_filled_by(shift) == self._blank]
        if not shifts:
            return "That tile can go several ways. Click the blank that it should go to, and then the tile."
        self.game.move(shifts[0])
        return ""

    def _blank_filled_by(self, shift: Shift) -> Cell:
        (row, column), (down, right), blanks = shift.target, shift.move.offset, self.game.board.blanks
        while (row, column) not in blanks:
            row, column = row + down, column + right
        return row, column

    def _slide(self, direction: Move) -> bool:
        shifts = (shift for shift in self.game.board.legal_moves() if shift.target == self._blank)
        return any(self.game.move(shift) for shift in shifts if shift.move == direction)

    def action_blank(self) -> None:
        blanks = self.game.board.blanks
        self._blank = blanks[(blanks.index(self._blank) + 1) % len(blanks)]
        self._cancel_work("" if len(blanks) > 1 else "This puzzle has only one blank.")

    def _draw(self, status: str, hinted: int | Shift | None = None) -> None:
        blanks, shifts = self.game.board.blanks, self.game.last_shifts
        if self._blank not in blanks:  # a tile has filled it
            self._blank = shifts[-1].source if shifts else blanks[0]
        self._tiles.marked = self._blank if len(blanks) > 1 else None
        super()._draw(status, hinted)
