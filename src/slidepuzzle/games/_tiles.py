"""The tiles of a sliding game, and what its player and its saved file call their moves.

A push goes by its last tile, the one farthest from the blank: by that tile's number where numbers are the
labels, and else by its shift, as a label need not be unique.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from slidepuzzle._answers import follow
from slidepuzzle._face import Face
from slidepuzzle._model.cells import Cell
from slidepuzzle._model.metrics import SLIDES, Metric
from slidepuzzle._model.paths import OFFSET_OF, Path
from slidepuzzle._model.position import LETTERS, Position
from slidepuzzle._runtime.options import brief, is_integer
from slidepuzzle._runtime.versioned import Fields
from slidepuzzle.errors import IllegalMoveError
from slidepuzzle.games._game import is_direction
from slidepuzzle.games._saved import SAVED_GAME
from slidepuzzle.grid import _as_cell
from slidepuzzle.moves import Move, Moves, Shift


class Push(NamedTuple):
    """An action of the player's."""

    tile: Any
    """What ``move`` takes to make it."""
    codes: range


class Tiles(Position):
    """A method that looks for a push returns None if there is none, and raises if there are several."""

    def __init__(self, start: Face[Any], metric: Metric | None) -> None:
        super().__init__(start._problem.counting(metric))
        self.first = self._face = start
        self._shown = self.start
        self._by_number = self.start.is_numbered
        self.move_forms = (
            "a tile's number, a (row, column) or a direction"
            if self._by_number
            else "a Shift, a (row, column), a label or a direction"
        )

    @property
    def face(self) -> Any:
        """The board or puzzle as it is now."""
        if self._shown is not self.problem:
            self._shown, self._face = (
                self.problem,
                self.first._on(self.problem.counting(self.first._problem.metric)),
            )
        return self._face

    def shift(self, code: int) -> Shift:
        return Shift._make(self.step(code))

    def shift_made(self, code: int) -> Shift:
        """The same, for a move of the last push."""
        return self.shift(code)._replace(tile=self.start.pieces.labels[self.tiles[code >> 2]])

    def name(self, code: int) -> Any:
        return self.tiles[self.source(code)] if self._by_number else self.shift(code)

    def names_tile(self, value: object) -> bool:
        """Text is a direction only if no label looks like it: R is a tile of RATE YOUR MIND PAL."""
        if self._by_number or not isinstance(value, str):
            return isinstance(value, Shift) or is_integer(value)
        labels = map(str.upper, self.start.pieces.labels)
        return not is_direction(value) or (not isinstance(value, Move) and value.upper() in labels)

    def push_tile(self, tile: Any) -> Push | None:
        if isinstance(tile, Shift):
            return self._push_shift(tile)
        pushes = self.pushes_of(number := self.number_of(tile))
        if not number and self.start.has_blocks and isinstance(tile, str):
            return self._push_in_words(tile)
        if self._by_number:  # one cell and one blank
            return Push(number, pushes[0]) if pushes else None
        return self._only(pushes, lambda: brief(self.start.pieces.labels[number]))

    def _push_in_words(self, text: str) -> Push | None:
        made = follow(self.problem, text, "tile")
        if len(made.ends) > 1:
            raise IllegalMoveError(f"{brief(text)} is several steps, and a game takes one at a time")
        steps = () if made.error else self.problem.replay(made.path)
        return next((self._push_shift(Shift._make(step)) for step in steps), None)

    def _push_shift(self, shift: Shift) -> Push | None:
        """Any cell of a block may stand for it."""
        source = _as_cell(shift.source)
        for push in self.pushes_at(source):
            down, right = OFFSET_OF[LETTERS[push[0] & 3]]
            target = source[0] + down, source[1] + right
            if target == shift.target and self.number_at(source) == self.number_of(shift.tile):
                return Push(self.name(push[-1]), push)
        return None

    def push_cell(self, cell: Cell) -> Push | None:
        return self._only(self.pushes_at(cell), cell.__str__)

    def push_direction(self, direction: Move) -> Push | None:
        if self.start.has_blocks:
            pushes = self.all_pushes()
        else:
            down, right = direction.offset
            beside = (divmod(blank, self.columns) for blank in sorted(self.blanks))
            pushes = [push for row, column in beside for push in self.pushes_at((row - down, column - right))]
        return self._only(
            [push for push in pushes if LETTERS[push[0] & 3] == direction], direction.name.lower
        )

    def next_tile(self, codes: Sequence[int], *, slide: bool) -> Any:
        """The tile that makes the first move, or with ``slide`` all the first moves that are one push."""
        if not slide or self.start.has_blocks:
            return self.name(codes[0])
        return self.name(codes[[*SLIDES.starts(self.path(codes)).tolist(), len(codes)][1] - 1])

    def _only(self, pushes: list[range], name: Callable[[], str]) -> Push | None:
        if len(pushes) > 1:
            shifts = (self.shift(push[-1]) for push in pushes[:2])
            ways = " or ".join(f"{brief(s.tile)} {s.move.name.lower()} from {s.source}" for s in shifts)
            raise IllegalMoveError(
                f"{name()} is ambiguous: it could move {ways}; give a Shift from legal_moves()"
            )
        return Push(self.name(pushes[0][-1]), pushes[0]) if pushes else None

    def shown(self, path: Path, *, from_start: bool) -> Any:
        """A path as the player sees it: ``Moves``, or else shifts."""
        if self._by_number:
            return Moves._of(path.letters)
        return tuple(map(Shift._make, (self.start if from_start else self.problem).replay(path)))

    def stored(self, moves: Any) -> object:
        """For a saved game: a tile, or moves as they are ``shown``."""
        if isinstance(moves, Shift):
            return [moves.tile, *moves.source, moves.move.value]
        if isinstance(moves, tuple):
            return list(map(self.stored, moves))
        return str(moves) if isinstance(moves, Moves) else moves

    def push_stored(self, stored: object) -> Push | None:
        tile = stored if self._by_number else _read_shift(stored)
        return None if tile is None else self.push_tile(tile)

    def read_moves(self, fields: Fields, name: str, most: int) -> Sequence[Any] | None:
        """The field that holds at most so many moves, or null."""
        stored = SAVED_GAME.field(fields, name, (str if self._by_number else list) | None)
        if stored is None:
            return None
        too_long = SAVED_GAME.damaged(f"{name!r} has more than {most:,} moves")
        if len(stored) > most:
            raise too_long
        moves = Moves(stored) if self._by_number else list(map(_read_shift, stored))
        if len(moves) > most:
            raise too_long
        if not (
            self._by_number or all(isinstance(move, Shift) and self.number_of(move.tile) for move in moves)
        ):
            raise SAVED_GAME.damaged(f"each move of {name!r} must be [label, row, column, direction]")
        return moves


def _read_shift(stored: object) -> Shift | None:
    match stored:
        case [str(label), int(row), int(column), "U" | "D" | "L" | "R" as letter]:
            down, right = OFFSET_OF[letter]
            return Shift(label, (row, column), (row + down, column + right))
    return None
