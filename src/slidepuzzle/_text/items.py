"""What the steps of reading hand each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.problem import Problem
from slidepuzzle._text.cells import Row

PieceKind: TypeAlias = Literal["tiles", "blocks", "cars"]


class Rules(NamedTuple):
    """What a call's options say about everything that it reads."""

    kind: Literal["boards", "any", "puzzles"] = "boards"
    shape: Shape | None = None
    goal: Any = None
    """A name, ``"follows"``, text or an arrangement."""
    weights: Mapping[Any, int] | None = None
    blank: int | str | None = None
    column: str | None = None
    goal_column: str | None = None
    answer_column: str | None = None
    """A field that holds moves, however much they look like a board or its name like a goal's."""
    encoding: str | None = None
    is_solved: bool = False
    """For shuffling: a puzzle without a goal is its own."""
    pieces: PieceKind = "tiles"
    """Any other is only for the kind ``"puzzles"``."""
    note: Callable[[int | None, str], object] = lambda line, message: None
    """Is told of what was skipped or assumed, and on which line."""


class Gap(NamedTuple):
    """A line that is empty, or holds only separators or a rule."""

    line: int


class Title(NamedTuple):
    line: int
    text: str


class Size(NamedTuple):
    """A number on its own: the side of the next board."""

    line: int
    side: int


class Label(NamedTuple):
    """Words such as ``Start:``, which say what the next grid is."""

    line: int
    role: Literal["start", "goal", "weights"]
    value: str | None = None
    """What stands in place of a grid, as in ``Goal: snail``."""


class Grid(NamedTuple):
    """Cells that belong together, before it is known whether they are a board."""

    line: int
    rows: Sequence[Row]
    """The cells as numbers. Empty if they can only be a puzzle."""
    labels: Sequence[Any] | None = None
    """The rows as a puzzle takes them, if that is not the text of ``rows``. Empty if they cannot be one."""
    shape: Shape | None = None
    """What the text says that it is."""

    @property
    def written(self) -> Sequence[Any]:
        return [row.text for row in self.rows] if self.labels is None else self.labels


class Fault(NamedTuple):
    line: int
    message: str


class Record(NamedTuple):
    """All that a text says of one problem."""

    line: int
    tiles: Grid | Fault
    goal: Grid | Fault | str | None = None
    weights: Any = None
    is_puzzle: bool = False
    """Whether the text calls it one."""
    pieces: PieceKind = "tiles"
    """What the text says that they are."""


class Entry(NamedTuple):
    """A problem, or else what is wrong in its place. A row of a table that is skipped has neither."""

    line: int
    problem: Problem | None
    error: str | None = None
    own: Any = None
    """The user's own data: a table's row as a list, or the other keys of a JSON object as a dict."""
