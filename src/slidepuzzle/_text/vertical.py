"""Boards with one number a line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from slidepuzzle._model.cells import MIN_SIDE
from slidepuzzle._text.cells import MAX_BOARD_CELLS, MOST_LABELS, UNREADABLE, read_cell

_LONE = re.compile(
    r"""[ \t"]{0,9}+([0-9]{1,5}+|-1|[_.*?a-zA-Z\0-])((?:\.[0-9]{1,30}+)?(?:[eE]\+[0-9]{1,2})?)[ \t",;]*+"""
)
_EMPTY = re.compile(r"""[\s,;"]*+""")
_MOST_LINES = 2 * (MAX_BOARD_CELLS + MOST_LABELS)


def join_vertical(lines: Iterable[str]) -> Iterator[str]:
    """Put each such board on its first line, and leave its other lines empty.

    As in a grid, an empty line ends the board unless only new numbers come after it.
    """
    held: list[str] = []
    seen: set[str] = set()
    for is_lone, run in groupby(lines, lambda text: bool(_LONE.fullmatch(text))):
        while part := list(islice(run, _MOST_LINES if is_lone else 1)):
            cells = _cells(part) if is_lone else ()
            goes_on = seen.isdisjoint(cells) if is_lone else _EMPTY.fullmatch(part[0])
            if held and (not goes_on or len(held) >= _MOST_LINES):
                yield from _joined(held)
                held, seen = [], set()
            if held or is_lone:
                held += part
                seen.update(cells)
            else:
                yield part[0]
    yield from _joined(held)


def _cells(lines: list[str]) -> list[str]:
    """The text of each line's cell, with ``4`` for ``4.0``."""
    matches = filter(None, map(_LONE.fullmatch, lines))
    return [_whole(match[1] + match[2]) if match[2] else match[1] for match in matches]


def _whole(number: str) -> str:
    return number if (cell := read_cell(number)) == UNREADABLE else str(cell)


def _joined(lines: list[str]) -> list[str]:
    """The lines as one, unless they are sizes and rows with one character a tile."""
    cells = _cells(lines)
    has_small_tiles = "1" in cells and len({cell for cell in cells if len(cell) == 1}) > 2  # no side is 1
    has_rows = sum(len(cell) > len(str(len(cells))) for cell in cells) > 2
    if len(cells) < MIN_SIDE**2 or has_rows or not has_small_tiles:
        return lines
    return [" ".join(cells)] + [""] * (len(lines) - 1)
