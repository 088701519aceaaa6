"""A problem's cells as aligned text."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from slidepuzzle._model.labels import ANY, BLANK, Rows
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.text import printable

_JOINTS = {(False, False): " ", (True, False): "-", (False, True): "|", (True, True): "+"}
_ARROW = "  ->  "


def aligned(labels: Rows) -> str:
    return "\n".join(map(" ".join, _padded(labels)))


def picture_of(problem: Problem) -> str:
    """Tiles in columns; or blocks in outline, with their goal beside them."""
    if not problem.has_blocks:
        return aligned(problem.rows)
    pairs = zip(_outlined(problem.rows, BLANK), _outlined(problem.goal_rows, ANY), strict=True)
    return "\n".join(
        (_ARROW if index == problem.shape[0] else " " * len(_ARROW)).join(pair)
        for index, pair in enumerate(pairs)
    )


def _padded(labels: Rows) -> list[list[str]]:
    rows = [[label if label.isprintable() else printable(label) for label in row] for row in labels]
    width_of = _measure(rows)
    width = max(width_of(label) for row in rows for label in row)
    return [[" " * (width - width_of(label)) + label for label in row] for row in rows]


def _measure(rows: list[list[str]]) -> Callable[[str], int]:
    if all(label.isascii() for row in rows for label in row):
        return len
    from rich.cells import cell_len

    return cell_len


def _outlined(labels: Rows, empty: str) -> Iterator[str]:
    """A line runs between any two cells that differ."""
    shown = _padded(tuple(tuple(" " if label == empty else label for label in row) for row in labels))
    width = _measure(shown)(shown[0][0]) + 2
    edge: list[str | None] = [None] * (len(labels[0]) + 2)
    framed: list[list[str | None]] = [edge, *([None, *row, None] for row in labels), edge]
    for index, (above, below) in enumerate(itertools.pairwise(framed)):
        line = ""
        for (a, b), (c, d) in zip(itertools.pairwise(above), itertools.pairwise(below), strict=True):
            line += _JOINTS[a != c or b != d, a != b or c != d] + ("-" if b != d else " ") * width
        yield line[:-width]
        if index < len(shown):
            walls = (" |"[left != right] for left, right in itertools.pairwise(below))
            yield "".join(f"{wall} {text} " for wall, text in zip(walls, shown[index], strict=False)) + "|"
