"""Keep the file of ``--save`` up to date, so that no end of the process loses the game."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterator

from slidepuzzle._runtime.files import sole_use
from slidepuzzle.cli.status import describe
from slidepuzzle.errors import PuzzleError
from slidepuzzle.games.fifteen import AnyFifteen, Fifteen

_FREE_SECONDS, _SHARE_OF_TIME = 1.0, 0.1  # for saving, which takes long only in a huge game


class Saver:
    """Front ends call ``keep`` whenever the game may have changed."""

    def __init__(self, path: str, game: AnyFifteen) -> None:
        self.path, self.game = path, game
        self._saved: object = None
        self._due = -math.inf

    def keep(self, game: AnyFifteen) -> str | None:
        """Save, if that is needed and has not taken too much of the time. Return what went wrong."""
        self.game, began = game, time.monotonic()
        state = game, game.move_count, game.last_shifts, game.hint_count, game.undo_count
        if state == self._saved or began < self._due:
            return None
        self._saved = state
        try:
            game.save(self.path)
        except (OSError, PuzzleError) as error:
            return f"The game could not be saved: {describe(error)}"
        earliest = began - _FREE_SECONDS / _SHARE_OF_TIME
        self._due = max(self._due, earliest) + (time.monotonic() - began) / _SHARE_OF_TIME
        return None


@contextlib.contextmanager
def saving(path: str | None, begin: Callable[[], AnyFifteen]) -> Iterator[tuple[AnyFifteen, Saver | None]]:
    """Save before play, so that a path that cannot be written fails at once, and after it."""
    if path is None:
        yield begin(), None
        return
    with sole_use(path, "game"):
        saver = Saver(path, begin())
        saver.game.save(path)
        try:
            yield saver.game, saver
        except BaseException:
            Fifteen.from_json(saver.game.to_json()).save(path)  # a signal may have cut a move in two
            raise
        saver.game.save(path)
