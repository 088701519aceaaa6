"""Moves and sequences of moves, as values that parse and print."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias, overload

from slidepuzzle._model.cells import Cell
from slidepuzzle._model.metrics import SLIDES
from slidepuzzle._model.paths import OFFSET_OF, OPPOSITE, Path, inverse, letter_of
from slidepuzzle._runtime.options import as_choice, brief
from slidepuzzle._text.moves import MAX_MOVES, compacted, read_letters
from slidepuzzle.errors import IllegalMoveError

__all__ = ["Move", "Moves", "Shift"]

Convention: TypeAlias = Literal["tile", "blank"]
MovesLike: TypeAlias = "str | Iterable[Move]"

_CHUNK = 1 << 16


class Move(enum.StrEnum):
    """The direction in which a tile travels. The blank goes the opposite way."""

    UP = "U"
    DOWN = "D"
    LEFT = "L"
    RIGHT = "R"

    @property
    def offset(self) -> tuple[int, int]:
        """The change in the tile's (row, column)."""
        return OFFSET_OF[self]

    def inverse(self) -> Move:
        """The move that takes this one back."""
        return Move(self.translate(OPPOSITE))


_BY_LETTER = {move.value: move for move in Move}


class Shift(NamedTuple):
    """One tile's move into a blank beside it, or one block's by a cell. Unlike a direction, it says which."""

    tile: int | str
    """A board's number, or a puzzle's label."""
    source: Cell
    """The (row, column) that it leaves, counted from 0. A block goes by its first cell in reading order."""
    target: Cell
    """The (row, column) that it enters."""

    @property
    def move(self) -> Move:
        """Its direction."""
        return _BY_LETTER[letter_of(self.source, self.target)]


class Moves(Sequence[Move]):
    """An immutable sequence of moves. Its length counts every tile moved.

    >>> moves = Moves("R2U")
    >>> str(moves), len(moves), moves.slide_count
    ('RRU', 3, 2)
    """

    __slots__ = ("_letters",)
    _letters: str

    def __init__(self, moves: MovesLike = "") -> None:
        if isinstance(moves, Moves):
            self._letters = moves._letters
            return
        if not isinstance(moves, str):
            moves = _join(moves)
        self._letters = read_letters(moves)

    @classmethod
    def _of(cls, letters: str) -> Moves:
        """Wrap letters that are known to be upper-case U, D, L and R."""
        moves = object.__new__(cls)
        moves._letters = letters
        return moves

    @classmethod
    def parse(cls, text: str, *, of: Convention = "tile") -> Moves:
        """Read letters (``RRU``, ``R2U``), words or arrows, in any case: bare, listed or numbered.

        With ``of="blank"`` the letters name the blank's direction, as textbooks do.
        """
        return cls._of(read_letters(text if isinstance(text, str) else _join(text), names_blank(of)))

    def format(self, *, of: Convention = "tile", compact: bool = False) -> str:
        """Write the moves: upper case for the tile's direction, lower case for the blank's."""
        text = compacted(self._letters) if compact else self._letters
        return text.translate(OPPOSITE).lower() if names_blank(of) else text

    def inverse(self) -> Moves:
        """The moves that take these back."""
        return Moves._of(inverse(self._letters))

    @property
    def slide_count(self) -> int:
        """The length when pushing several tiles of a line at once counts as one."""
        return SLIDES.price(Path(self._letters))

    def __len__(self) -> int:
        return len(self._letters)

    def __iter__(self) -> Iterator[Move]:
        return map(_BY_LETTER.__getitem__, self._letters)

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> Moves: ...
    def __getitem__(self, index: int | slice) -> Move | Moves:
        letters = self._letters[index]
        return Moves._of(letters) if isinstance(index, slice) else _BY_LETTER[letters]

    def __add__(self, other: MovesLike) -> Moves:
        return Moves._of(self._letters + Moves(other)._letters)

    def __eq__(self, other: object) -> bool:
        return self._letters == other._letters if isinstance(other, Moves) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._letters)

    def __reduce__(self) -> tuple[type[Moves], tuple[str]]:
        return Moves, (self._letters,)

    def __str__(self) -> str:
        return self._letters

    def __repr__(self) -> str:
        return f"Moves({self._letters!r})"


def names_blank(of: Convention) -> bool:
    return as_choice("of", of, ("tile", "blank")) == "blank"


def _join(moves: Iterable[Move]) -> str:
    """The letters of the moves. It stops just past the limit, as there may be no end to them."""
    parts: list[str] = []
    try:
        rest = iter(moves)
        while len(parts) * _CHUNK <= MAX_MOVES and (chunk := list(islice(rest, _CHUNK))):
            letters = "".join(chunk)
            is_plain = len(letters) == len(chunk) and not letters.strip("UDLR")
            parts.append(letters if is_plain else f",{','.join(chunk)},")
    except TypeError:
        raise IllegalMoveError(
            f"moves are text such as 'R2U' or a sequence of Move, not {brief(moves)}"
        ) from None
    return "".join(parts)
