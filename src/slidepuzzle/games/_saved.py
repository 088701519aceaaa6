"""The file format of a saved sliding-tile game."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection
from typing import Any

from slidepuzzle._face import Face
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import brief
from slidepuzzle._runtime.versioned import Fields, JsonFormat
from slidepuzzle._text.writing import fields_of
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.puzzle import AnyFace, Puzzle

RECORD = "slidepuzzle.record"
"""Users may have ``hints`` or ``undos`` among their extra keys, so ours stand under a name of their own."""
_CARS = "slidepuzzle.cars"
_KEYS_OF_2 = ("start_plan", "metric", "weights")
OWN_KEYS = {
    "format",
    "version",
    "start",
    "goal",
    "history",
    "redo",
    "plan",
    "detour",
    *_KEYS_OF_2,
    RECORD,
    _CARS,
}


def _migration(version: int, new_keys: Collection[str], added: Fields) -> Callable[[Fields], Fields]:
    """From a version to the next. An extra key with the name of a new field is kept under another."""
    return lambda fields: {
        **{f"{key}_v{version}" if key in new_keys else key: value for key, value in fields.items()},
        **added,
    }


# Each action is one value, and stepping through a whole 100x100 board takes about two million.
# A plan is one string, which on the largest board has tens of megabytes.
SAVED_GAME = JsonFormat(
    "slidepuzzle.fifteen",
    version=3,
    noun="saved game",
    max_bytes=128 << 20,
    max_values=5_000_000,
    migrations=(
        _migration(1, _KEYS_OF_2, {"start_plan": None}),
        _migration(2, [RECORD, _CARS], {RECORD: {"hints": 0, "undos": 0, "par_proven": False}}),
    ),
)


def start_fields(start: Problem) -> Fields:
    return {_CARS if key == "cars" else key: value for key, value in fields_of(start, "start").items()}


def read_start(fields: Fields) -> AnyFace:
    """Only a puzzle has weights, though they may be empty. Only blocks say whether they are cars."""
    tiles, goal = SAVED_GAME.field(fields, "start", list), SAVED_GAME.field(fields, "goal", str | list)
    if _CARS in fields:
        return Blocks(tiles, goal=goal, cars=SAVED_GAME.field(fields, _CARS, bool))
    if "weights" in fields:
        return Puzzle(tiles, goal=goal, weights=SAVED_GAME.field(fields, "weights", dict))
    return Board(tiles, goal=goal)


def longest_plan(board: Face[Any], actions: int = 0) -> int:
    """Far more moves than a solver takes, plus the way back over the player's actions."""
    rows, columns = board.shape
    return 1_000_000 + (4 * rows * columns + actions) * (rows + columns)


def check_extra(extra: Fields) -> None:
    """Refuse what would not come back from a save."""
    for key, value in extra.items():
        if not isinstance(key, str) or key in OWN_KEYS:
            raise InvalidOptionError(
                f"an extra key is a string other than {', '.join(sorted(OWN_KEYS))}; not {brief(key)}"
            )
        try:
            json.dumps(value)
        except (TypeError, ValueError, RecursionError) as error:
            raise InvalidOptionError(f"extra[{brief(key)}] cannot be saved as JSON: {error}") from None
