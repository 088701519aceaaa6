"""Make a problem of rigid blocks, from what a user gives as its cells and goal."""

from __future__ import annotations

import contextlib
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from slidepuzzle._model.cells import Cell
from slidepuzzle._model.goals import goal_name
from slidepuzzle._model.labels import ANY, BLANK, WALL, Rows, as_rows, place
from slidepuzzle._model.paths import OFFSET_OF
from slidepuzzle._model.polyominoes import Polyomino, offsets_of
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import checked_goal, checked_tiles, each_cell
from slidepuzzle._runtime.options import brief
from slidepuzzle.errors import InvalidBoardError

RED_CAR = "A"
CAR_MARKS = {"o": BLANK, ".": BLANK, "x": WALL}


def blocks_problem(tiles: object, goal: object, cars: bool) -> Problem:
    """Cars without a goal are a board of Rush Hour."""
    rows = checked_tiles(_with_marks(as_rows(tiles, "the layout"), cars))
    held = _cells_by_label(rows)
    blocks = {label: _polyomino(label, cells, cars) for label, cells in held.items()}
    if goal_name(goal) or (goal is None and not cars):
        raise InvalidBoardError(
            f'blocks need a goal: a grid with the blocks that matter in their places, and "{ANY}" elsewhere'
        )
    wanted = checked_goal(
        _at_the_exit(rows, held) if goal is None else _with_marks(as_rows(goal, "the goal"), False), rows
    )
    asked, there = (sum(row.count(BLANK) for row in each) for each in (wanted, rows))
    if asked > there:
        raise InvalidBoardError(
            f'the goal has {asked} blanks, and the layout {there}; write "{ANY}" where anything may be'
        )
    for label, cells in _cells_by_label(wanted).items():
        if label not in blocks:
            raise InvalidBoardError(f"{place(*cells[0])} of the goal is {brief(label)}, which is no block")
        if odd := set(cells).symmetric_difference(blocks[label].at(cells[0])):
            cell = min(odd, key=lambda cell: (cell not in cells, min(cell) < 0, cell))
            is_off = not (0 <= cell[0] < len(rows) and 0 <= cell[1] < len(rows[0]))
            where = place(*cells[0] if is_off else cell)
            raise InvalidBoardError(f"block {brief(label)} has another shape in the goal, at {where}")
    return Problem.of_labels(rows, wanted, {}, blocks)


def option_for(puzzle: Problem, *, has_goal: bool) -> str | None:
    """``"blocks"`` or ``"cars"``, if it has identical tiles and would pass for those too."""
    if np.bincount(puzzle.tiles[puzzle.tiles > 0], minlength=1).max() < 2:
        return None
    readings: list[tuple[Rows, Rows | None, bool]] = [(puzzle.rows, puzzle.goal_rows, False)]
    for rows in () if has_goal else (puzzle.rows, as_square(puzzle.rows[0])):
        readings.append((rows, None, True))
    for rows, goal, cars in readings:
        with contextlib.suppress(InvalidBoardError):
            blocks_problem(rows, goal, cars)
            return "cars" if cars else "blocks"
    return None


def as_square(row: Sequence[str]) -> Rows:
    """The rows of a square of cars that is written on one line; or else just that line."""
    side = math.isqrt(len(row))
    side = side if side**2 == len(row) and side > 3 else len(row)
    return tuple(tuple(row[start : start + side]) for start in range(0, len(row), side))


def _with_marks(rows: Rows, cars: bool) -> Rows:
    """A dot is a blank. Cars in capitals, with none of our own blanks, are in Michael Fogleman's notation."""
    others = {label for row in rows for label in row} - CAR_MARKS.keys()
    is_his = cars and BLANK not in others and not any(map(str.islower, others))
    marks = CAR_MARKS if is_his else {".": BLANK}
    return tuple(tuple([marks.get(label, label) for label in row]) for row in rows)


def _cells_by_label(rows: Rows) -> dict[str, list[Cell]]:
    found = defaultdict(list)
    for cell, label in each_cell(rows):
        if label not in (BLANK, WALL, ANY):
            found[label].append(cell)
    return found


def _polyomino(label: str, cells: list[Cell], cars: bool) -> Polyomino:
    offsets, name = offsets_of(cells), "car" if cars else "block"
    if apart := _unjoined(offsets):
        raise InvalidBoardError(
            f"{name} {brief(label)} is in separate parts: {place(*cells[apart])} is not joined to "
            f"{place(*cells[0])}; give each {name} a label of its own"
        )
    if not cars:
        return Polyomino(offsets, "UDLR")
    if len(cells) == 1:
        raise InvalidBoardError(
            f'car {brief(label)} at {place(*cells[0])} has one cell, and so no lane; a wall is "{WALL}"'
        )
    is_upright = offsets[1] == (1, 0)
    if bent := [cell for cell, offset in zip(cells, offsets, strict=True) if offset[is_upright]]:
        raise InvalidBoardError(f"car {brief(label)} is not straight: {place(*bent[0])} is out of its lane")
    return Polyomino(offsets, "UD" if is_upright else "LR")


@lru_cache(maxsize=256)
def _unjoined(offsets: tuple[Cell, ...]) -> int:
    """The index of a cell that is not connected to the first; 0 if all are."""
    reached, rest = [offsets[0]], set(offsets[1:])
    for row, column in reached:
        near = rest.intersection((row + down, column + right) for down, right in OFFSET_OF.values())
        reached += near
        rest -= near
    return offsets.index(min(rest)) if rest else 0


def _at_the_exit(rows: Rows, held: dict[str, list[Cell]]) -> Rows:
    if "X" in held and "W" not in held:  # it is no 24th car, but the red one of the printed cards
        raise InvalidBoardError(
            f'"X" at {place(*held["X"][0])} may be the red car; call that "{RED_CAR}", or give a goal'
        )
    if not (red := held.get(RED_CAR)):
        raise InvalidBoardError(f'there is no goal, and no red car "{RED_CAR}" to take to the right edge')
    if red[0][0] != red[1][0]:
        raise InvalidBoardError(
            f'the red car "{RED_CAR}" at {place(*red[0])} is upright, so it cannot reach the right edge'
        )
    if WALL in rows[red[0][0]][-len(red) :]:
        raise InvalidBoardError(
            f"there is a wall where the red car would leave row {red[0][0] + 1}; leave out any frame"
        )
    free = (ANY,) * len(rows[0])
    lane = free[len(red) :] + (RED_CAR,) * len(red)
    return tuple(lane if row == red[0][0] else free for row in range(len(rows)))
