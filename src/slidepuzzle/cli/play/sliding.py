"""What the sliding games share on the screen. Solvers run on other threads, and a timer awaits them."""

from __future__ import annotations

import itertools
import os
import threading
from collections.abc import Callable
from functools import partial
from typing import Literal, TypeVar

import numpy as np

from slidepuzzle import render
from slidepuzzle._model.cells import Cell
from slidepuzzle._runtime.text import printable
from slidepuzzle.cli.play import words as play_words
from slidepuzzle.cli.play.saving import Saver
from slidepuzzle.cli.play.screen import Command, GameApp, bindings
from slidepuzzle.cli.play.tiles import TilesView
from slidepuzzle.cli.status import describe
from slidepuzzle.errors import PuzzleError
from slidepuzzle.games.fifteen import AnyFifteen, Fifteen
from slidepuzzle.moves import Move, Shift

Result = TypeVar("Result")
Wish = Literal["hint", "step", "solve"]

_SECONDS_A_MOVE = 0.12
_MISTAKES_SHOWN = 2

FIRST_COMMANDS: list[Command] = [
    ("n", "Shuffle", "shuffle"),
    ("u", "Undo", "undo"),
    ("r", "Redo", "redo"),
    ("h", "Hint", "wish('hint')"),
    ("t", "Step", "wish('step')"),
    ("s", "Solve / Stop", "wish('solve')"),
]
LAST_COMMANDS: list[Command] = [("p", "Save PNG", "png"), ("q", "Quit", "leave")]


class SlidingApp(GameApp):
    BINDINGS = bindings([("escape", "Stop", "stop")])

    def __init__(
        self,
        game: AnyFifteen,
        *,
        rng: np.random.Generator,
        distance: int | None = None,
        reverse: bool = False,
        saver: Saver | None = None,
    ) -> None:
        self._tiles = TilesView(game.board)
        super().__init__(self._tiles)
        self.game = game
        self._rng, self._distance = rng, distance
        self._reverse = reverse
        self._wish: Wish | None = None
        self._redraws = 0
        self._saver = saver
        self._is_begun = saver is not None
        """Whether the player has moved or asked for a hint, or has chosen to keep this very game."""
        arrows = "to slide a tile that way" if reverse else "to slide the tile on that side of the blank"
        self._help = f"Click a tile, or press an arrow {arrows}."
        self._set_up()

    def _set_up(self) -> None:
        """Take note of the first game."""

    def _press(self, cell: Cell) -> str:
        """Answer a click on a cell, and return what to tell the player."""
        raise NotImplementedError

    def _slide(self, direction: Move) -> bool:
        """Answer an arrow, and return whether a tile moved."""
        raise NotImplementedError

    def _rules(self) -> str:
        """What the title says after the shape."""
        return ""

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_A_MOVE, self._poll_solver)
        self.set_interval(_SECONDS_A_MOVE, self._save)
        self._cancel_work(self._help)

    def _would_lose_game(self, *, by_quitting: bool) -> bool:
        return self._is_begun and not self.game.won and not (by_quitting and self._saver)

    def _ask(self, question: str) -> None:
        self._cancel_work(question)

    def _save(self) -> None:
        if self._saver and (fault := self._saver.keep(self.game)):
            self._status.update(printable(fault))

    def on_tiles_view_pressed(self, message: TilesView.Pressed) -> None:
        (row, column), (rows, columns) = message.cell, self.game.board.shape
        if 0 <= row < rows and 0 <= column < columns:
            self._cancel_work(self._help if self._tiles.shows_goal else self._press(message.cell))

    def action_arrow(self, side: str) -> None:
        move = Move[side.upper()]
        moved = self._slide(move if self._reverse else move.inverse())
        self._cancel_work("" if moved else self._help)

    def action_undo(self) -> None:
        self._cancel_work("" if self.game.undo() else "There is nothing to undo.")

    def action_redo(self) -> None:
        self._cancel_work("" if self.game.redo() else "There is nothing to redo.")

    def action_stop(self) -> None:
        self._cancel_work("Stopped." if self._wish else "")

    def action_wish(self, wish: Wish) -> None:
        if wish == self._wish == "solve":
            self.action_stop()
            return
        self._wish, self._is_begun = wish, True
        self._draw("Thinking... The first time takes longer. Esc stops.")
        self._poll_solver()

    def action_goal(self) -> None:
        if self._tiles.shows_goal:
            self._cancel_work(self._help)
        else:
            self._cancel_work("This is the goal; ? is any tile. Press g or click to play on.")
            self._tiles.shows_goal, self._tiles.marked = True, None

    def action_shuffle(self) -> None:
        deal = partial(Fifteen.shuffled, self.game.start, distance=self._distance, metric=self.game.metric)
        self._leave_for("shuffle", partial(self._deal_slowly, deal))

    def _deal_slowly(self, deal: Callable[..., AnyFifteen]) -> None:
        self._cancel_work("Shuffling...")
        self._in_background(partial(deal, rng=self._rng.spawn(1)[0]), self._begin, daemon=True)

    def action_png(self) -> None:
        names = (f"slidepuzzle-{number}.png" for number in itertools.count(1))
        name = next(name for name in names if not os.path.lexists(name))
        self._cancel_work("Saving...")
        save = partial(render.png, self.game.board, name)
        self._in_background(save, lambda _: self._draw(f"Saved {name}."), daemon=False)

    def _in_background(
        self, work: Callable[[], Result], then: Callable[[Result], None], *, daemon: bool
    ) -> None:
        """Work on another thread. If the player has gone on, drop the result."""
        asked = self._redraws

        def finish(result: Result) -> None:
            if self._redraws == asked:
                then(result)

        def run() -> None:
            try:
                self.call_later(finish, work())
            except (PuzzleError, OSError) as error:
                self.call_later(self._draw, describe(error))

        threading.Thread(target=run, daemon=daemon).start()

    def _poll_solver(self) -> None:
        if self._wish is None:
            return
        try:
            tile = self.game.hint(wait=False) if self._wish == "hint" else self.game.step(wait=False)
        except PuzzleError as error:
            self._cancel_work(play_words.no_hint(self.game, error))
            return
        if self.game.won:
            self._cancel_work()
        elif tile and self._wish == "solve":
            self._draw(f"Solving: {play_words.to_go(self.game)} to go. Any move, or s, stops.")
        elif tile and self._wish == "hint":
            way = play_words.to_go(self.game)
            self._cancel_work(f"Hint: move {play_words.tile(tile)}. That way takes {way}.", tile)
        elif tile:
            self._cancel_work(f"Moved {play_words.tile(tile)}.")

    def _begin(self, game: AnyFifteen, status: str = "") -> None:
        self.game, self._is_begun = game, False
        self._cancel_work(status or self._help)

    def _cancel_work(self, status: str = "", hinted: int | Shift | None = None) -> None:
        """Give up any hint or solve that is under way, and wait for the player."""
        self._wish = None
        self._draw(status, hinted)

    def _draw(self, status: str, hinted: int | Shift | None = None) -> None:
        board, score = self.game.board, play_words.score(self.game)
        self._redraws += 1
        self._is_begun |= self.game.move_count > 0
        self._tiles.board, self._tiles.hinted, self._tiles.shows_goal = board, hinted, False
        title = f"{board.shape[0]}x{board.shape[1]}{self._rules()}  ·  {score}{self.game._par_words('  ·  ')}"
        victory = play_words.victory(self.game) if self.game.won and not status else ""
        self.show(title, status or victory)
        self._save()
        if victory:

            def show_review(lines: list[str]) -> None:
                self.show(title, " ".join([victory, *lines[: 1 + _MISTAKES_SHOWN]]))

            self._in_background(play_words.review(self.game), show_review, daemon=True)
