"""What ``Puzzle`` and ``Blocks`` take, and a puzzle as text that is read back as itself."""

from __future__ import annotations

import contextlib
from typing import Any

from slidepuzzle._model.block_rules import as_square, blocks_problem
from slidepuzzle._model.goals import goal_name
from slidepuzzle._model.labels import bounded, too_large
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import puzzle_problem
from slidepuzzle._text import labels, rush_hour
from slidepuzzle._text.items import Grid, Rules
from slidepuzzle._text.problems import record_of
from slidepuzzle._text.reader import read, read_one
from slidepuzzle._text.source import Text
from slidepuzzle.errors import InvalidBoardError

_RULES = Rules("puzzles")


def read_puzzle(tiles: Any, goal: Any, weights: Any) -> Problem:
    tiles, goal, found = _read(tiles, goal, _RULES)
    if found and found.has_blocks:
        raise InvalidBoardError("the text says that these are blocks; use Blocks")
    return puzzle_problem(tiles, goal, found.pieces.weights if found and weights is None else weights)


def read_blocks(tiles: Any, goal: Any, cars: bool | None) -> Problem:
    """With None for ``cars``, the text may say."""
    if isinstance(tiles, str) and len(tiles) <= labels.MAX_TEXT:
        tiles = "\n".join(map(rush_hour.marker(tiles, bool(cars)), tiles.split("\n")))
    tiles, wanted, found = _read(tiles, goal, _RULES._replace(pieces="cars" if cars else "blocks", goal=goal))
    if found and cars in (None, found.pieces.are_cars):
        return found
    if cars and len(tiles) == 1 and wanted is None:
        tiles = as_square(tiles[0])
    return blocks_problem(tiles, wanted, bool(cars))


def _read(tiles: Any, goal: Any, rules: Rules) -> tuple[Any, Any, Problem | None]:
    """Rows of cells for both; and the problem in a text that is no bare grid, and so is read as a file."""
    for name, value in (("the puzzle", tiles), ("the goal", goal)):
        if isinstance(value, str) and len(value) > labels.MAX_TEXT:
            raise too_large(name)
    found = None
    if (
        isinstance(text := tiles, str)
        and text.strip()
        and (rush_hour.is_line(text.strip()) or not (tiles := labels.bare_rows(text)))
    ):
        found = read_one(text, rules)
        tiles, goal = found.rows, found.goal_rows if goal is None else goal
    if goal is not None and not goal_name(goal):
        grid = record_of(goal, _RULES).tiles if isinstance(goal, str) else None
        goal = _split(grid.written if isinstance(grid, Grid) else goal, "the goal")
    return _split(tiles, "the puzzle"), goal, found


def _split(value: Any, name: str) -> Any:
    rows = value.split() if isinstance(value, str) else value  # by now, such text is blank or faulty
    return rows if getattr(rows, "ndim", 1) > 1 else labels.split_labels(bounded(rows, name), name)


def puzzle_text(puzzle: Problem) -> str | None:
    """A puzzle and its goal. None if only JSON can hold it."""
    tiles, goal = labels.written(puzzle.rows), labels.written(puzzle.goal_rows)
    if tiles and goal and (tiles + goal).isprintable():
        forms = (
            [rush_hour.written(tiles)]
            if puzzle.has_blocks
            else [f"{tiles} {goal}", f"start: {tiles}\ngoal: {goal}"]
        )
        for text in forms:
            with contextlib.suppress(InvalidBoardError):
                if [entry.problem for entry in read(Text(text), Rules("any"))[1]] == [puzzle]:
                    return text
    return None
