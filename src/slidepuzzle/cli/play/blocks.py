"""Blocks, full screen. One is chosen, and follows the arrows, a drag or a click on a blank."""

from __future__ import annotations

from typing import ClassVar

from slidepuzzle._model.cells import Cell
from slidepuzzle._model.labels import BLANK, WALL
from slidepuzzle._model.rules import each_cell
from slidepuzzle.blocks import Blocks
from slidepuzzle.cli.play.screen import Command, bindings
from slidepuzzle.cli.play.sliding import FIRST_COMMANDS, LAST_COMMANDS, SlidingApp
from slidepuzzle.cli.play.tiles import TilesView
from slidepuzzle.games.fifteen import Fifteen, Shifts
from slidepuzzle.moves import Move, Shift


class BlocksApp(SlidingApp):
    COMMANDS_SHOWN: ClassVar[list[Command]] = [
        *FIRST_COMMANDS,
        ("g", "Show goal", "goal"),
        ("b", "Next block", "choose(1)"),
        *LAST_COMMANDS,
    ]
    BINDINGS = bindings([*COMMANDS_SHOWN, ("tab", "", "choose(1)"), ("shift+tab", "", "choose(-1)")])
    game: Fifteen[Blocks, Shift, Shifts]

    def _set_up(self) -> None:
        self._reverse, self._chosen = True, ""
        self._grip: Cell | None = None
        """The cell by which the pointer holds the chosen block."""
        self._last: tuple[Shift, ...] = ()
        noun = self.game.start._problem.noun
        self._help = f"Drag a {noun}; or choose it, by a click or Tab, and press an arrow."
        self.note = f"A coloured floor is the goal of the {noun} with that colour."

    def _cells(self) -> list[Cell]:
        return [cell for cell, label in each_cell(self.game.board.tiles) if label == self._chosen]

    def _press(self, cell: Cell) -> str:
        label, self._grip = self.game.board.tiles[cell[0]][cell[1]], None
        if label not in (BLANK, WALL):
            self._chosen, self._grip = label, cell
            return "" if label in self._free() else "That one is stuck."
        nearest = min(self._cells(), key=lambda own: _apart(own, cell), default=cell)
        return "" if label == BLANK and self._bring(nearest, cell) != nearest else self._help

    def on_tiles_view_dragged(self, message: TilesView.Dragged) -> None:
        if self._grip is not None and self._grip in self._cells():
            before, self._grip = self._grip, self._bring(self._grip, message.cell)
            if self._grip != before:
                self._cancel_work()

    def on_mouse_up(self) -> None:
        self._grip = None

    def _bring(self, grip: Cell, target: Cell) -> Cell:
        """Move the chosen block while that brings a cell of it nearer to a target. Return where that ends."""
        for move in Move:
            ahead = grip[0] + move.offset[0], grip[1] + move.offset[1]
            if _apart(ahead, target) < _apart(grip, target) and not self.game.won and self._slide(move):
                return self._bring(ahead, target)
        return grip

    def _slide(self, direction: Move) -> bool:
        shifts = (shift for shift in self.game.legal_moves() if shift.tile == self._chosen)
        return any(self.game.move(shift) for shift in shifts if shift.move == direction)

    def _free(self) -> list[str]:
        return list(dict.fromkeys(str(shift.tile) for shift in self.game.legal_moves()))

    def action_choose(self, step: int) -> None:
        """The next of the blocks that can move."""
        if free := self._free():
            self._chosen = free[(free.index(self._chosen) + step) % len(free) if self._chosen in free else 0]
        self._cancel_work("" if free else "Nothing can move.")

    def _draw(self, status: str, hinted: int | Shift | None = None) -> None:
        """A hint chooses its block, and so does a move that was not the player's own."""
        if isinstance(hinted, Shift):
            self._chosen = str(hinted.tile)
        elif self.game.last_shifts not in ((), self._last):
            self._chosen = str(self.game.last_shifts[0].tile)
        self._last, self._chosen = self.game.last_shifts, self._chosen or next(iter(self._free()), "")
        self._tiles.marked = next(iter(self._cells()), None)
        super()._draw(status, hinted)


def _apart(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
