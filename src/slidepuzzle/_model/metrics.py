"""The metrics, and the one place that prices moves.

A metric divides a path into *actions*, and each action costs the weight of its heaviest tile.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from slidepuzzle._model.cells import MAX_SIDE
from slidepuzzle._model.paths import Path
from slidepuzzle._runtime.options import Array, as_choice

MetricName: TypeAlias = Literal["moves", "slides", "pieces"]
_ANY_WIDTH = 2 * MAX_SIDE  # that the rows fit in


class Metric(NamedTuple):
    name: MetricName
    unit: str
    """What one action is called."""
    joins: Callable[[Path], Array] | None
    """For each move but the first, whether it is of the same action as the one before. None: it never is."""
    pushes_lines: bool = False
    """Whether an action is the push of one or more tiles of a line. Engines then aim at such pushes."""

    def starts(self, path: Path) -> Array:
        """The index of each action's first move."""
        if self.joins is None or not path.letters:
            return np.arange(len(path.letters), dtype=np.int64)
        return np.flatnonzero(np.append(True, ~self.joins(path)))

    def price(self, path: Path, weights: Sequence[int] = ()) -> int:
        """``weights`` has that of each tile moved, unless all are 1."""
        if weights and self.joins is None:
            return sum(weights)
        if weights:
            return int(np.maximum.reduceat(np.array(weights, np.int64), self.starts(path)).sum())
        if self.joins is None or not path.letters:
            return len(path.letters)
        return len(path.letters) - int(np.count_nonzero(self.joins(path)))


def _same_push(path: Path) -> Array:
    """A tile that follows the last one, in line, is pushed along with it."""
    joins = _same_letter(path)
    if path.targets:
        sources, targets = path.cells(_ANY_WIDTH)
        joins &= targets[1:] == sources[:-1]
    return joins


def _same_piece(path: Path) -> Array:
    """What leaves the cell that the last piece has entered is that piece."""
    sources, targets = path.cells(_ANY_WIDTH)
    joins: Array = sources[1:] == targets[:-1]
    return joins


def _same_run(path: Path) -> Array:
    return _same_letter(path) & _same_piece(path)


def _same_letter(path: Path) -> Array:
    letters = np.frombuffer(path.letters.encode(), np.uint8)
    joins: Array = letters[1:] == letters[:-1]
    return joins


MOVES = Metric("moves", "move", None)
SLIDES = Metric("slides", "slide", _same_push, pushes_lines=True)
PIECES = Metric("pieces", "piece move", _same_piece)
BLOCK_SLIDES = Metric("slides", "slide", _same_run)
"""What slides are among blocks, which push nothing."""
METRICS: dict[str, Metric] = {metric.name: metric for metric in (MOVES, SLIDES, PIECES)}


def as_metric(name: object) -> Metric | None:
    """None stands for a problem's own."""
    return None if name is None else METRICS[as_choice("metric", name, METRICS)]
