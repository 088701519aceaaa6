"""The path of moves that a user names, by their tiles or by their cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from slidepuzzle._model.paths import LETTER_OF, OFFSET_OF, WAY_OF, Path
from slidepuzzle._model.position import LETTERS, Position
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import brief, is_integer
from slidepuzzle.errors import IllegalMoveError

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
    problem = position.start
    if tile is None:
        if problem.needs_shifts:
            where = "among blocks" if problem.has_blocks else "with several blanks"
            raise IllegalMoveError(f"{where} a direction is no move; give solution.shifts")
        (row, column), (down, right) = divmod(min(position.blanks), position.columns), OFFSET_OF[letter]
        return _step(position, None, (row - down, column - right), (row, column))
    if not (number := position.number_of(tile)):
        known = f"; tiles run from 1 to {len(position.tiles) - 1}" * problem.is_numbered
        raise IllegalMoveError(f"there is no {problem.noun} {brief(tile)}{known}")
    if problem.has_blocks:
        return _step_of_block(position, number, letter)
    pushes = position.pushes_of(number)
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


def _step_of_block(position: Position, number: int, letter: str) -> range:
    problem = position.start
    steps = [step for step in position.pushes_of(number) if letter in ("", LETTERS[step[0] & 3])]
    if len(steps) == 1:
        return steps[0]
    assert problem.pieces.blocks is not None
    block, labels = problem.pieces.blocks[number], problem.pieces.labels
    name = f"{problem.noun} {brief(labels[number])}"
    if not letter:
        raise IllegalMoveError(f"{name} {'can go several ways; give one' if steps else 'cannot move'}")
    first = divmod(position.tiles.index(number), position.columns)
    if letter not in block.letters:
        cause = "it keeps to its lane"
    else:
        other = position.number_at(block.obstacle(position.tiles, problem.shape, first, letter) or first)
        cause = f"{brief(labels[other]) if other > 0 else 'a wall or the edge'} is in the way"
    raise IllegalMoveError(f"{name} cannot go {WAY_OF[letter]}: {cause}")


def _step(position: Position, tile: Any, source: Any, target: Any) -> range:
    try:
        (row, column), (to_row, to_column) = source, target
        is_shift = all(map(is_integer, (row, column, to_row, to_column)))
    except (TypeError, ValueError):
        is_shift = False
    if not is_shift:
        raise IllegalMoveError(f"a Shift is (tile, source, target), not {brief((tile, source, target))}")
    source, target = (int(row), int(column)), (int(to_row), int(to_column))
    problem, moved = position.start, position.number_at(source)
    if moved <= 0:
        raise IllegalMoveError(f"there is no {problem.noun} at {source}")
    if tile is not None and moved != position.number_of(tile):
        raise IllegalMoveError(f"{source} holds {brief(problem.pieces.labels[moved])}, not {brief(tile)}")
    if position.number_at(target) and not problem.has_blocks:
        raise IllegalMoveError(f"there is no blank at {target}")
    if not (letter := LETTER_OF.get((to_row - row, to_column - column))):
        raise IllegalMoveError(f"{source} is not beside {target}")
    if problem.has_blocks:
        return _step_of_block(position, moved, letter)
    code = 4 * (target[0] * position.columns + target[1]) + LETTERS.index(letter)
    return range(code, code + 1)
