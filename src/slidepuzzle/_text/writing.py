"""Write problems: their tiles in the main forms, their goals, and both as JSON."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from slidepuzzle._model.labels import Rows as LabelRows
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import as_choice
from slidepuzzle._text.labels import written
from slidepuzzle.errors import InvalidOptionError

Style: TypeAlias = Literal["line", "grid", "csv", "json", "flat", "compact", "sized", "tatham"]
Rows: TypeAlias = list[list[int]]


def tiles_text(problem: Problem) -> str:
    """The tiles on one line."""
    return write_tiles(problem.tiles.tolist(), "line") if problem.is_numbered else _labels_text(problem.rows)


def goal_text(problem: Problem) -> str:
    """The goal's name, or else its tiles on one line."""
    if problem.is_numbered:
        return problem.goal.name or write_tiles(problem.goal.tiles.tolist(), "line")
    return _labels_text(problem.goal_rows)


def stored_goal(problem: Problem) -> str | list[list[Any]]:
    """The goal as files hold it: its name, or else its rows."""
    if problem.is_numbered:
        return problem.goal.name or problem.goal.tiles.tolist()
    return list(map(list, problem.goal_rows))


def fields_of(problem: Problem, key: str | None = None) -> dict[str, Any]:
    """A problem in the form of JSON that is read back. ``key`` replaces the usual one for its tiles."""
    if problem.is_numbered:
        return {key or "board": problem.tiles.tolist(), "goal": stored_goal(problem)}
    tiles, weights = list(map(list, problem.rows)), dict(problem.pieces.weights)
    if problem.has_blocks:
        return {key or "blocks": tiles, "goal": stored_goal(problem), "cars": problem.pieces.are_cars}
    return {key or "puzzle": tiles, "goal": stored_goal(problem), "weights": weights}


def _labels_text(rows: LabelRows) -> str:
    return written(rows) or json.dumps(rows, ensure_ascii=False)


def write_tiles(rows: Rows, style: str) -> str:
    return STYLES[as_choice("style", style, STYLES)](rows)


def _join(rows: Rows, between_cells: str, between_rows: str) -> str:
    return between_rows.join(between_cells.join(map(str, row)) for row in rows)


def _grid(rows: Rows) -> str:
    width = len(str(len(rows) * len(rows[0]) - 1))
    return "\n".join(" ".join(f"{tile:>{width}}" for tile in row) for row in rows)


def _compact(rows: Rows) -> str:
    if len(rows) * len(rows[0]) > 16:
        raise InvalidOptionError("the compact style has one character a tile, so it holds at most 16 cells")
    between_rows = "" if len(rows) == len(rows[0]) else "/"
    return between_rows.join("".join(f"{tile:x}" for tile in row) for row in rows)


def _sized(rows: Rows) -> str:
    if len(rows) != len(rows[0]):
        raise InvalidOptionError("the sized style gives one side, so it holds only square boards")
    return f"{len(rows)}\n{_grid(rows)}"


STYLES: dict[str, Callable[[Rows], str]] = {
    "line": lambda rows: _join(rows, " ", "/"),
    "grid": _grid,
    "csv": lambda rows: _join(rows, ",", "\n"),
    "json": str,
    "flat": lambda rows: _join(rows, " ", " "),
    "compact": _compact,
    "sized": _sized,
    "tatham": lambda rows: f"{len(rows[0])}x{len(rows)}:{_join(rows, ',', ',')}",
}
