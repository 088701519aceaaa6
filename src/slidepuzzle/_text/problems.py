"""Make a board, a puzzle or blocks of a record. It is blocks only if the options or the text say so.

Whatever reads as a board is a board. Anything else is a puzzle if it has mostly letters, a wall, a ``?``,
weights or a goal with the same tiles; but among numbers, a repeat needs a goal that has one too.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from slidepuzzle._model.block_rules import blocks_problem, option_for
from slidepuzzle._model.cells import MAX_SIDE, Shape
from slidepuzzle._model.goals import Goal, as_goal, goal_follows, goal_name
from slidepuzzle._model.labels import ANY, BLANK, WALL
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import puzzle_problem
from slidepuzzle._runtime.options import Array, brief
from slidepuzzle._text import labels, rush_hour
from slidepuzzle._text.cells import read_row, with_mark
from slidepuzzle._text.items import Entry, Fault, Grid, Record, Rules
from slidepuzzle._text.layouts import Layout, RowError, name_of, read_flat, read_grid
from slidepuzzle._text.records import records_of
from slidepuzzle._text.scanner import scan
from slidepuzzle._text.source import checked
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError

_HINT = "if these tiles are meant, give as_puzzle=True"
_LETTERS = re.compile(r"[\w/#?]+")
_WEIGHT = re.compile(r"""\s*+["']?(\S.*?)["']?\s*[=:]\s*+([0-9]{1,9})\s*+""")


class Maker:
    """Makes the problems of one text, under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.goal = None if goal_follows(rules.goal) else written_goal(rules.goal, rules)
        if isinstance(self.goal, Fault):
            raise InvalidBoardError(f"in the goal, {self.goal.message}")
        self._goals: dict[Shape, Goal] = {}
        self._numbering: tuple[int, ...] = ()  # what stood before the last flat board
        self._has_said_blank = self._has_said_blocks = False

    def entry(self, record: Record) -> Entry:
        try:
            return Entry(record.line, self.problem(record))
        except (InvalidBoardError, InvalidOptionError) as error:
            return Entry(error.line if isinstance(error, RowError) else record.line, None, str(error))

    def problem(self, record: Record) -> Problem:
        rules, tiles = self.rules, record.tiles
        goal = record.goal if self.goal is None else self.goal
        weights = rules.weights or (as_weights(record.weights) if record.weights else None)
        if isinstance(tiles, Fault):
            raise RowError(tiles.line, tiles.message)
        if isinstance(goal, Fault):
            raise RowError(goal.line, f"in the goal, {goal.message}")
        if (pieces := {rules.pieces, record.pieces}) != {"tiles"}:
            return self._blocks(tiles.written, goal, weights, "cars" in pieces)
        is_one_row = record.is_puzzle and len(tiles.written) == 1 and isinstance(tiles.written[0], list)
        if rules.kind == "puzzles" or not tiles.rows or is_one_row:
            return self._puzzle(tiles.written, goal, weights, record.is_puzzle, None)
        try:
            layout = self._layout(tiles, rules.shape)
        except InvalidBoardError as error:
            return self._puzzle(tiles.written, goal, weights, record.is_puzzle, error)
        if not (layout.has_blank or self._has_said_blank):
            self._has_said_blank = True
            rules.note(
                record.line, f"no cell is marked as the blank, so it is taken to be {len(layout.tiles)}"
            )
        array = np.array(layout.tiles, np.int32)
        if isinstance(goal, Grid) and any(ANY in str(row) for row in goal.written):
            return self._puzzle(array.reshape(layout.shape).tolist(), goal, weights, False, None)
        try:
            board = Problem.of_numbers(array, self.board_goal(goal, layout.shape))
        except InvalidBoardError as error:
            if not record.is_puzzle:
                raise
            return self._puzzle(tiles.written, goal, weights, True, error)
        if weights or (record.is_puzzle and rules.kind != "boards"):
            puzzle = puzzle_problem(board.rows, board.goal_rows, weights)
            return self._allowed(puzzle) if puzzle.pieces.weights or rules.kind != "boards" else board
        return board

    def board_goal(self, goal: Any, shape: Shape) -> Goal:
        if goal is self.goal and shape in self._goals:
            return self._goals[shape]
        try:
            target = as_goal(_goal_tiles(goal, shape) if isinstance(goal, Grid) else goal, shape)
        except InvalidBoardError as error:
            if isinstance(goal, Grid) and goal is not self.goal:
                raise RowError(goal.line, str(error)) from None
            raise
        if goal is self.goal:
            self._goals[shape] = target
        return target

    def _layout(self, grid: Grid, shape: Shape | None) -> Layout:
        if len(grid.rows) == 1:
            layout = read_flat(grid.rows[0], grid.shape or shape, self._numbering)
        else:
            layout = read_grid(list(grid.rows), None if grid.shape else shape)
        self._numbering = layout.labels
        if grid.shape and (layout.shape != grid.shape or (grid.labels == () and layout.labels)):
            raise InvalidBoardError(
                f"the size says {name_of(grid.shape)}, but the tiles after it do not fit that"
            )
        if shape and layout.shape != shape:
            raise InvalidBoardError(
                f"the board is {name_of(layout.shape)}, but the shape given is {name_of(shape)}"
            )
        return layout

    def _puzzle(
        self, rows: Any, goal: Any, weights: Any, is_declared: bool, as_board: InvalidBoardError | None
    ) -> Problem:
        """``as_board`` is why it is no board. That is raised, unless it was meant as a puzzle."""
        rules = self.rules
        if as_board and (rules.blank is not None or not rows):
            raise as_board
        wanted = (
            labels.split_labels(rows, "the goal") if goal is None and rules.is_solved else _goal_rows(goal)
        )
        tiles, target = _cells(rows), _cells(wanted) if goal is not None else []
        is_sure = is_declared or rules.kind == "puzzles"
        is_marked = labels.has_letters(tiles) or WALL in tiles
        is_slip = not (is_sure or labels.has_letters(tiles)) and _repeats(tiles) != _repeats(target)
        has_rules = not is_slip and (
            ANY in target or weights or _repeats(tiles) or sorted(tiles) == sorted(target)
        )
        is_meant = is_sure or (is_marked or has_rules if len(rows) > 1 else is_marked and target)
        try:
            puzzle = puzzle_problem(labels.split_labels(rows), wanted, weights)
        except InvalidBoardError as error:
            is_nearer = is_meant and BLANK in tiles + target and (is_marked or target)
            raise (error if is_nearer else as_board or error) from None
        if as_board and not is_meant:
            if len(rows) > 1 and rules.kind == "any":
                as_board.args = (f"{as_board}; {_HINT}",)
            raise as_board
        if is_slip and (target or _repeats(tiles)):
            cells, name = (tiles, "puzzle") if _repeats(tiles) else (target, "goal")
            twice = next(cell for cell in cells if cell not in (WALL, ANY) and cells.count(cell) > 1)
            raise InvalidBoardError(f"{twice!r} appears more than once in the {name}; {_HINT}")
        puzzle, is_doubtful = self._allowed(puzzle), not (is_sure or weights or self._has_said_blocks)
        if is_doubtful and (option := option_for(puzzle, has_goal=goal is not None)):
            self._has_said_blocks = True
            rules.note(
                None, f"equal labels are taken for identical tiles; if they are rigid, give {option}=True"
            )
        return puzzle

    def _blocks(self, rows: Any, goal: Any, weights: Any, cars: bool) -> Problem:
        if self.rules.kind == "boards":
            raise InvalidBoardError("these are blocks, and no plain board; use Blocks or read_puzzles")
        if weights:
            raise InvalidBoardError("blocks take no weights")
        return self._allowed(blocks_problem(labels.split_labels(rows), _goal_rows(goal), cars))

    def _allowed(self, puzzle: Problem) -> Problem:
        if self.rules.shape not in (None, puzzle.shape):
            raise InvalidBoardError(f"the puzzle is {name_of(puzzle.shape)}, which is not the shape given")
        if self.rules.kind == "boards":
            raise InvalidBoardError(
                "walls, letters, twins, wildcards or weights make it no plain board; use read_puzzles"
            )
        return puzzle


def _goal_rows(goal: Any) -> Any:
    if isinstance(goal, Grid):
        return labels.split_labels(goal.written, "the goal")
    return np.asarray(goal).tolist() if hasattr(goal, "__array__") else goal


def _goal_tiles(goal: Grid, shape: Shape) -> Array:
    """A goal may write its blank as the boards do, or in a usual way."""
    has_blank = any(row.blank in row.cells for row in goal.rows)
    rows = [row if has_blank else row._replace(blank=None) for row in goal.rows]
    if not rows:
        raise InvalidBoardError("the goal has walls or letters, but the board has none")
    try:
        found = read_flat(rows[0], goal.shape or shape) if len(rows) == 1 else read_grid(rows, None)
    except InvalidBoardError as error:
        raise InvalidBoardError(f"in the goal, {error}") from None
    return np.reshape(found.tiles, found.shape)


def _cells(rows: Any) -> list[str]:
    return list(itertools.chain(*labels.cells_of(rows))) if isinstance(rows, list | tuple) else []


def _repeats(cells: list[str]) -> bool:
    tiles = [cell for cell in cells if cell not in (WALL, ANY)]
    return len(set(tiles)) < len(tiles)


def record_of(value: Any, rules: Rules, line: int = 1) -> Record:
    """What a value that is to hold one grid says: a cell, a value in JSON, or an option."""
    if isinstance(value, list):
        blank, mark = (rules.blank, None) if isinstance(rules.blank, int) else (None, rules.blank)
        is_nested = any(isinstance(row, list | tuple | np.ndarray) for row in value)
        if not is_nested and value and all(isinstance(row, str) and len(row) > 2 for row in value):
            return record_of("/".join(value), rules, line)
        rows = value[: MAX_SIDE + 2] if is_nested else [value]
        texts = (
            json.dumps(row, default=_plain).removeprefix("[").removesuffix("]").replace('"', "")
            for row in rows
        )
        numbers = [read_row(line, with_mark(text, mark) if mark else text, blank) for text in texts]
        return Record(line, Grid(line, numbers, value))
    text = checked(str(value))
    is_letters = _LETTERS.fullmatch(text) and "/" in text and labels.has_letters(text.replace("/", ""))
    if rules.pieces != "tiles":
        text = rush_hour.marker(text, rules.pieces == "cars")(text)
    is_labels = rules.kind == "puzzles" or (is_letters and BLANK in text)
    if is_labels and not rush_hour.is_line(text) and (bare := labels.bare_rows(text)):
        return Record(line, Grid(line, (), bare))
    own = rules._replace(goal=None, note=lambda _, message: rules.note(line, message))
    found = list(itertools.islice(records_of(scan(text, own, line), own), 2))
    if len(found) == 1 or (found and isinstance(found[0].tiles, Fault)):
        return found[0]
    cause = "a second board begins here, and only one is wanted" if found else "there is no board in it"
    return Record(line, Fault(line, cause))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def written_goal(value: Any, rules: Rules, line: int = 1) -> Any:
    """A goal's name, its grid, or what is wrong with it. An array stays as it is."""
    if isinstance(value, str) and (goal_name(value) or re.fullmatch(r" *+[A-Za-z][A-Za-z -]*", value)):
        return goal_name(value) or value
    return record_of(value, rules, line).tiles if isinstance(value, str | list) else value


def as_weights(value: Any) -> Mapping[Any, int]:
    """A mapping, or its text: ``A=3,B=2`` or JSON."""
    if isinstance(value, Mapping):
        return value
    weights: dict[str, int] = {}
    for part in filter(str.strip, re.split(r"[,;]|(?<=[0-9])\s++(?![=:])", str(value).strip().strip("{}"))):
        if not (match := _WEIGHT.fullmatch(part[:100])):
            raise InvalidOptionError(
                f"in the weights, {brief(part)} is not a label and a whole cost, such as A=3"
            )
        if weights.setdefault(match[1], int(match[2])) != int(match[2]):
            raise InvalidOptionError(f"in the weights, {brief(match[1])} has two costs")
    return weights
