"""A board, full screen, with buttons for other sizes and the classic starts."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from slidepuzzle._model.cells import MAX_SIDE, MIN_SIDE, Cell, Shape
from slidepuzzle.board import goal_of
from slidepuzzle.cli.play.screen import Command, bindings
from slidepuzzle.cli.play.sliding import FIRST_COMMANDS, LAST_COMMANDS, SlidingApp
from slidepuzzle.games import Fifteen
from slidepuzzle.moves import Move


class FifteenApp(SlidingApp):
    COMMANDS_SHOWN: ClassVar[list[Command]] = [
        *FIRST_COMMANDS,
        ("3", "3x3", "side(3)"),
        ("4", "4x4", "side(4)"),
        ("5", "5x5", "side(5)"),
        ("+", "Larger", "grow(1)"),
        ("-", "Smaller", "grow(-1)"),
        ("d", "Descending", "descending"),
        ("l", "Loyd's 14-15", "loyd"),
        *LAST_COMMANDS,
    ]
    BINDINGS = bindings(COMMANDS_SHOWN)

    def _set_up(self) -> None:
        self._first_goal = self.game.board.goal

    def _press(self, cell: Cell) -> str:
        return "" if self.game.move_cell(cell) else "Only tiles in the blank's row or column can slide."

    def _slide(self, direction: Move) -> bool:
        return self.game.move_direction(direction)

    def _rules(self) -> str:
        name = goal_of(self.game.board).name
        return "" if name == "standard" else f", {name or 'custom'} goal"

    def action_shuffle(self) -> None:
        self._shuffle(self.game.board.shape)

    def action_side(self, side: int) -> None:
        self._shuffle((side, side))

    def action_grow(self, by: int) -> None:
        rows, columns = (min(max(side + by, MIN_SIDE), MAX_SIDE) for side in self.game.board.shape)
        if (rows, columns) != self.game.board.shape:
            self._shuffle((rows, columns))

    def action_descending(self) -> None:
        game = Fifteen(Fifteen.descending(self.game.board.shape).start, metric=self.game.metric)
        self._leave_for("start in descending order", partial(self._begin, game))

    def action_loyd(self) -> None:
        game = Fifteen(Fifteen.loyd().start, metric=self.game.metric)
        begin = partial(self._begin, game, "Sam Loyd's challenge: put 14 and 15 in order.")
        self._leave_for("start Loyd's 14-15", begin)

    def _shuffle(self, shape: Shape) -> None:
        self._leave_for("start a new {}x{}".format(*shape), partial(self._deal, shape))

    def _deal(self, shape: Shape) -> None:
        """Start a random game, with the first goal and distance if the shape is the same, or a named goal."""
        same = shape == self._first_goal.shape
        goal = self._first_goal if same else goal_of(self._first_goal).name
        deal = partial(Fifteen.shuffled, shape, goal=goal, metric=self.game.metric)
        if same and self._distance:
            self._deal_slowly(partial(deal, distance=self._distance))
        else:
            self._begin(deal(rng=self._rng.spawn(1)[0]))
