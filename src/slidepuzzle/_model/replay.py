"""The path of moves that a user names, by their tiles or by their cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from slidepuzzle._model.labels import as_label
from slidepuzzle._model.paths import OFFSET_OF, Path
from slidepuzzle._model.position import LETTERS, Position
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import brief, is_integer
from slidepuzzle.errors import IllegalMoveError, InvalidBoardError

Named: TypeAlias = tuple[Any, str] | tuple[Any, Any, Any]
"""A tile and a letter, of which one may be missing; or a tile, its cell and the next."""


class Attempt(NamedTuple):
    """The moves up to the first that is illegal."""

    path: Path
    ends: Sequence[int]
    """For each move as it was named, the length of the path after it."""
    end: Problem
    error: str | None


def attempt(problem: Problem, moves: str | Sequence[Named], *, pushes_lines: bool = True) -> Attempt:
    """With ``pushes_lines``, a tile that is named without its cell pushes those between it and the blank."""
    error, made = None, 0
    if isinstance(moves, str):
        cells = problem.tiles.ravel().tolist()
        try:
            for _ in problem.replay(Path(moves), cells):
                made += 1
        except IllegalMoveError as illegal:
            error = str(illegal)
        return Attempt(Path(moves[:made]), range(1, made + 1), problem.at(cells), error)
    position, codes, ends = Position(problem), list[int](), list[int]()
    try:
        for move in moves:
            push = _step(position, *move) if len(move) == 3 else find_push(position, *move, pushes_lines)
            position.make(push)
            codes += push
            ends.append(len(codes))
    except IllegalMoveError as illegal:
        error = f"move {len(ends) + 1} of {len(moves)} is illegal: {illegal}"
    return Attempt(position.path(codes), ends, position.problem, error)


def find_push(position: Position, tile: Any, letter: str = "", pushes_lines: bool = True) -> range:
    if tile is None:
        if len(position.blanks) > 1:
            raise IllegalMoveError("with several blanks a direction is no move; give solution.shifts")
        (row, column), (down, right) = divmod(min(position.blanks), position.columns), OFFSET_OF[letter]
        return _step(position, None, (row - down, column - right), (row, column))
    if not (cells := position.cells_of(_number(position.start, tile))):
        known = f"; tiles run from 1 to {len(position.tiles) - 1}" * position.start.is_numbered
        raise IllegalMoveError(f"there is no tile {brief(tile)}{known}")
    pushes = position.pushes(cells[0])
    for cell in cells[1:]:
        pushes += position.pushes(cell)
    if len(pushes) == 1 == len(pushes[0]) and not letter:
        return pushes[0]
    if not (pushes_lines or (pushes := [push for push in pushes if len(push) == 1])):
        raise IllegalMoveError(f"tile {tile} is not beside the blank")
    if not pushes:
        raise IllegalMoveError(f"tile {tile} is not in the blank's row or column")
    if len(pushes := [push for push in pushes if letter in ("", LETTERS[push[0] & 3])]) != 1:
        cause = (
            "could make several moves; give its direction or its Shift" if pushes else f"cannot go {letter}"
        )
        raise IllegalMoveError(f"tile {tile} {cause}")
    return pushes[0]


def _number(problem: Problem, tile: Any) -> int:
    """0 for what is no tile."""
    if problem.is_numbered and type(tile) is int:
        return tile
    try:
        label = as_label(tile, "a tile")
        return int(label) if problem.is_numbered else problem.pieces.labels.index(label)
    except (InvalidBoardError, ValueError):
        return 0


def _step(position: Position, tile: Any, source: Any, target: Any) -> range:
    try:
        (row, column), (to_row, to_column) = source, target
        is_shift = all(map(is_integer, (row, column, to_row, to_column)))
    except (TypeError, ValueError):
        is_shift = False
    if not is_shift:
        raise IllegalMoveError(f"a Shift is (tile, source, target), not {brief((tile, source, target))}")
    (rows, columns), labels = position.start.shape, position.start.pieces.labels
    source, target = (int(row), int(column)), (int(to_row), int(to_column))
    moved, entered = (
        position.tiles[r * columns + c] if 0 <= r < rows and 0 <= c < columns else -1
        for r, c in (source, target)
    )
    if moved <= 0:
        raise IllegalMoveError(f"there is no tile at {source}")
    if tile is not None and moved != _number(position.start, tile):
        raise IllegalMoveError(f"{source} holds {brief(labels[moved])}, not {brief(tile)}")
    if entered:
        raise IllegalMoveError(f"there is no blank at {target}")
    if (offset := (to_row - row, to_column - column)) not in OFFSET_OF.values():
        raise IllegalMoveError(f"{source} is not beside {target}")
    code = int(4 * (to_row * columns + to_column)) + list(OFFSET_OF.values()).index(offset)
    return range(code, code + 1)
