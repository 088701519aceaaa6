"""Rush Hour as Michael Fogleman writes it: ``o`` or ``.`` is empty, ``x`` a wall, and a capital a car."""

from __future__ import annotations

import re
from collections.abc import Callable

from slidepuzzle._model.block_rules import CAR_MARKS
from slidepuzzle._model.labels import BLANK, WALL
from slidepuzzle._text.items import Fault, Grid, Record

_SIDE = 6
_MARKS, _DOTS = str.maketrans(CAR_MARKS), str.maketrans(".", BLANK)
_COUNTS = r"""(?:-?[0-9]{1,12}+["\s,;|]++){0,3}+"""
_LINE = re.compile(
    rf"""["\s,;|]*+{_COUNTS}(?=[^\s,;]*?(?:AA|aa))([A-Za-z.]{{30,42}}+)(?:["\s,;|]++{_COUNTS}[0-9]*+"?)?(?:#.*)?"""
)
_ROW = re.compile(r"(?:[A-Zox._#?/\s,;|]|[0-9](?![0-9]))++")
_IN_OUR_MARKS = re.compile(rf"(?<![\w#/])(?=[A-Z_0#]{{0,34}}AA)[A-Z_0#]{{{_SIDE**2}}}(?![\w#/])")


def is_line(text: str) -> bool:
    return bool(_LINE.fullmatch(text))


def read_line(line: int, text: str) -> Record | None:
    """A board on one line, and any counts beside it."""
    if not (found := _LINE.fullmatch(text)):
        return None
    cells = found[1]
    if len(cells) != _SIDE**2:
        return Record(line, Fault(line, f"a line of Rush Hour has {_SIDE**2} cells, not {len(cells)}"))
    if cells.islower() or (cells.isupper() and "." not in cells):
        if "N" in cells.upper():  # cars are lettered in order
            return Record(
                line, Fault(line, 'in one letter case, "o" may be empty or a car; write "." for empty')
            )
        cells = cells.upper().replace("O", "o").replace("X", "x")
    if "X" in cells:
        return Record(
            line, Fault(line, '"X" may be the red car or a wall; write "A" for that car, "x" for a wall')
        )
    cells = cells.translate(_MARKS)
    rows = [cells[start : start + _SIDE] for start in range(0, len(cells), _SIDE)]
    return Record(line, Grid(line, (), rows), pieces="cars")


def written(rows: str) -> str:
    return rows.replace("/", "").replace(BLANK, "o").replace(WALL, "x")


def marker(whole: str, cars: bool) -> Callable[[str], str]:
    """A function that gives the lines of a text of blocks the blanks and walls of a puzzle."""
    marks = _MARKS if cars and BLANK not in whole else _DOTS

    def with_marks(text: str) -> str:
        if cars:
            text = _IN_OUR_MARKS.sub(lambda found: written(found[0].replace("0", BLANK)), text)
        return text.translate(marks) if _ROW.fullmatch(text) and not is_line(text) else text

    return with_marks
