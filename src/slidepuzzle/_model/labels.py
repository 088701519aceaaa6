"""Read the cells of a puzzle: labels, blanks, walls and wildcards."""

from __future__ import annotations

import math
import string
import unicodedata
from collections.abc import Iterable
from numbers import Real
from typing import TypeAlias

import numpy as np

from slidepuzzle._runtime.options import brief, is_integer
from slidepuzzle._runtime.text import plural
from slidepuzzle.errors import InvalidBoardError

Rows: TypeAlias = tuple[tuple[str, ...], ...]

BLANK, WALL, ANY = "_", "#", "?"
MAX_CELLS = 256
MAX_LABEL = 32
_PLAIN = frozenset(string.ascii_letters + "123456789_#?")


def as_label(value: object, where: str) -> str:
    """A cell's text. 7, 7.0, "7" and "07" are one label, and 0 is a blank."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    if is_integer(value) and 0 <= value < 10**MAX_LABEL:
        value = str(value)
    if not isinstance(value, str):
        raise InvalidBoardError(
            f"{where}: a label is text or a whole number of 0 or more, not {brief(value)}"
        )
    label = unicodedata.normalize("NFC", value.strip())
    if not label:
        raise InvalidBoardError(f'{where} is empty; write "{BLANK}" or 0 for a blank')
    if len(label) > MAX_LABEL:
        raise InvalidBoardError(f"{where}: a label has at most {MAX_LABEL} characters, not {len(label):,}")
    return label.lstrip("0") or BLANK if label.isascii() and label.isdigit() else label


def as_rows(value: object, name: str) -> Rows:
    """Rows of labels from nested lists, an array or a flat square of numbers.

    ``name`` is for messages.
    """
    grid = _grid(value, name)
    if sum(map(len, grid)) > MAX_CELLS:
        raise too_large(name)
    if not grid or not grid[0]:
        raise InvalidBoardError(f"{name} has no cells")
    for number, row in enumerate(grid, 1):
        if len(row) != len(grid[0]):
            raise InvalidBoardError(
                f"row {number} of {name} has {plural(len(row), 'cell')}, but row 1 has {len(grid[0])}"
            )
    for padded in (cell for row in grid for cell in row if isinstance(cell, str) and cell[:1] == "0" != cell):
        if (plain := padded.lstrip("0")).isdigit() and any(plain in map(_spelling, row) for row in grid):
            raise InvalidBoardError(f"{name} has both {padded} and {plain}, which are one label; rename one")
    return tuple(
        tuple(
            cell
            if type(cell) is str and cell in _PLAIN
            else as_label(cell, f"{place(row, column)} of {name}")
            for column, cell in enumerate(cells)
        )
        for row, cells in enumerate(grid)
    )


def _spelling(cell: object) -> str:
    return cell.strip() if isinstance(cell, str) else brief(cell)


def _grid(value: object, name: str) -> list[list[object]]:
    rows = bounded(np.asarray(value) if isinstance(value, np.matrix) else value, name)
    if any(isinstance(row, Real) for row in rows) and all(map(np.isscalar, rows)):
        return _square(rows, name)
    return [bounded(row, f"row {number} of {name}") for number, row in enumerate(rows, 1)]


def _square(cells: list[object], name: str) -> list[list[object]]:
    side = math.isqrt(len(cells))
    if side * side != len(cells):
        raise InvalidBoardError(
            f"{name} is a flat list of {len(cells)} cells, which is no square; give its rows"
        )
    return [cells[start : start + side] for start in range(0, len(cells), side)]


def place(row: int, column: int) -> str:
    return f"row {row + 1}, column {column + 1}"


def bounded(value: object, name: str) -> list[object]:
    if (
        isinstance(value, str | bytes | dict | set)
        or not isinstance(value, Iterable)
        or getattr(value, "ndim", 1) == 0
    ):
        raise InvalidBoardError(f"{name} must be a list of cells or rows, not {brief(value)}")
    items = [item for item, _ in zip(value, range(MAX_CELLS + 1), strict=False)]
    if len(items) > MAX_CELLS:
        raise too_large(name)
    return items


def too_large(name: str) -> InvalidBoardError:
    return InvalidBoardError(f"{name} is too large: a Puzzle or Blocks has at most {MAX_CELLS} cells")


def blank_first(label: str) -> tuple[bool, bool, int, str]:
    """The order of labels: the blank, numbers by size, and then text."""
    number = label.isascii() and label.isdigit()
    return label != BLANK, not number, len(label) * number, label
