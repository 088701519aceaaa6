"""Make a problem of labelled tiles, from what a user gives as its cells, goal and weights."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from slidepuzzle._model.cells import Cell
from slidepuzzle._model.goals import GOAL_NAMES, as_goal, goal_name
from slidepuzzle._model.labels import ANY, BLANK, WALL, Rows, as_label, as_rows, blank_first, place
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import as_count, brief
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError

MAX_WEIGHT = 1000


def puzzle_problem(tiles: object, goal: object = None, weights: Mapping[Any, int] | None = None) -> Problem:
    rows = checked_tiles(as_rows(tiles, "the puzzle"))
    if goal is None or goal_name(goal):
        wanted = _in_order(rows, goal_name(goal) or "standard")
    else:
        wanted = checked_goal(as_rows(goal, "the goal"), rows)
    return Problem.of_labels(rows, wanted, _checked_weights({} if weights is None else weights, rows))


def each_cell(rows: Rows) -> Iterator[tuple[Cell, str]]:
    return (((row, column), label) for row, labels in enumerate(rows) for column, label in enumerate(labels))


def _in_order(tiles: Rows, name: str) -> Rows:
    cells, (rows, columns) = dict(each_cell(tiles)), (len(tiles), len(tiles[0]))
    order = [cell for cell, label in cells.items() if label != WALL]
    if name == "snail" and min(rows, columns) > 1:
        numbers = as_goal(name, (rows, columns)).tiles
        order.sort(key=lambda cell: numbers[cell] or len(cells))
    labels = sorted((cells[cell] for cell in order), key=blank_first)
    blanks = labels.count(BLANK) * (name != "blank-first")
    cells.update(zip(order, labels[blanks:] + labels[:blanks], strict=True))
    return tuple(tuple(cells[row, column] for column in range(columns)) for row in range(rows))


def checked_tiles(tiles: Rows) -> Rows:
    labels = {label: cell for cell, label in each_cell(tiles)}
    if ANY in labels:
        raise InvalidBoardError(f'{place(*labels[ANY])} of the puzzle is "{ANY}", which only a goal may hold')
    if BLANK not in labels:
        raise InvalidBoardError(f'the puzzle has no blank; write it as "{BLANK}" or 0')
    return tiles


def checked_goal(goal: Rows, tiles: Rows) -> Rows:
    """A wildcard over a wall becomes that wall. Other tiles than the puzzle's are for a solver to refuse."""
    theirs, ours = (f"{len(rows)}x{len(rows[0])}" for rows in (goal, tiles))
    if theirs != ours:
        names = f"; the named goals are {', '.join(GOAL_NAMES)}" * (len(goal) == 1 < len(tiles))
        raise InvalidBoardError(f"the goal is {theirs}, but the puzzle is {ours}{names}")
    for (cell, wanted), (_, label) in zip(each_cell(goal), each_cell(tiles), strict=True):
        if (wanted == WALL) != (label == WALL) and wanted != ANY:
            has, lacks = ("goal", "puzzle") if wanted == WALL else ("puzzle", "goal")
            raise InvalidBoardError(f"{place(*cell)} is a wall in the {has}, but not in the {lacks}")
    return tuple(
        tuple(WALL if label == WALL else wanted for wanted, label in zip(*pair, strict=True))
        for pair in zip(goal, tiles, strict=True)
    )


def _checked_weights(weights: Mapping[Any, int], tiles: Rows) -> dict[str, int]:
    if not isinstance(weights, Mapping):
        raise InvalidOptionError(f"weights must map labels to whole numbers, not {brief(weights)}")
    stock = Counter(label for _, label in each_cell(tiles))
    found: dict[str, int] = {}
    for key, value in weights.items():
        try:
            label = as_label(key, "a key of weights")
        except InvalidBoardError as error:
            raise InvalidOptionError(str(error)) from None
        if label in (BLANK, WALL) or not stock[label]:
            raise InvalidOptionError(f"weights names {brief(key)}, which is no tile of the puzzle")
        weight = as_count(f"the weight of {brief(key)}", value, most=MAX_WEIGHT)
        if found.setdefault(label, weight) != weight:
            raise InvalidOptionError(f"weights gives {brief(label)} two costs, {found[label]} and {weight}")
    return {label: weight for label, weight in found.items() if weight > 1}
