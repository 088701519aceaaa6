"""A heuristic's error against exact distances, by distance."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from slidepuzzle._engines.estimates.layout import TOLERANCE
from slidepuzzle._model.cells import ShapeLike, as_shape
from slidepuzzle._model.goals import Goal, GoalLike
from slidepuzzle._runtime.options import Array, RngLike
from slidepuzzle._tables.exact import MAX_CELLS as MAX_EXACT_CELLS
from slidepuzzle.board import read_goal
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.heuristics.base import HeuristicLike, as_stack
from slidepuzzle.heuristics.default import as_heuristic
from slidepuzzle.lab.tabulate import Table, Tabular
from slidepuzzle.lab.verification import reference_boards, values_of

_HEADER = ["distance", "boards", "mean value", "mean error", "greatest error", "overestimated"]


class AccuracyRow(NamedTuple):
    """A heuristic on the boards at one distance. An error is the gap between value and distance, unsigned."""

    distance: int | None
    """None in the row for all boards."""
    boards: int
    """How many there are."""
    mean_value: float
    """The mean of their values."""
    mean_error: float
    """The mean of their errors."""
    max_error: float
    """The greatest error."""
    overestimated: float
    """The share, from 0 to 1, whose value is above the distance by more than a thousandth of a move."""


@dataclass(frozen=True, repr=False)
class Accuracy(Tabular):
    """What :func:`error_by_distance` found. It prints as a table."""

    heuristic: str
    """The heuristic's name."""
    exhaustive: bool
    """Whether every solvable board of the shape was drawn."""
    rows: tuple[AccuracyRow, ...]
    """One for each distance that has boards, nearest first. ``pandas.DataFrame`` takes them."""
    overall: AccuracyRow
    """The same figures for all the boards together."""

    def _table(self) -> Table:
        cells = [_HEADER, *map(_cells, (*self.rows, self.overall))]
        return Table(
            f"{self.heuristic}, on {'all ' * self.exhaustive}{self.overall.boards:,} boards",
            cells,
            [],
            name_columns=1,
        )


def error_by_distance(
    heuristic: HeuristicLike,
    shape: ShapeLike | None = None,
    *,
    data: tuple[ArrayLike, ArrayLike] | None = None,
    goal: GoalLike = None,
    samples: int | None = None,
    rng: RngLike = 0,
) -> Accuracy:
    """How far a heuristic is from the exact distance, at each distance. Give a shape or ``data``.

    :param shape: take the boards that :func:`verify` does: all of them up to 10 cells, and else a sample.
    :param data: ``(boards, distances)``, as :func:`training_data` gives them. The distances are trusted.
    :param goal: the goal of the shape, or of bare tiles in ``data``.
    :param samples: the boards in the sample, as for :func:`verify`.
    """
    chosen = as_heuristic(heuristic)
    if data is not None and shape is None and samples is None:
        tiles, distances, target = _as_data(data, goal)
    elif data is None and shape is not None:
        target = read_goal(goal, as_shape(shape))
        tiles, distances = reference_boards(target, samples, rng)
    else:
        raise InvalidOptionError("give either a shape, with samples if you wish, or data=(boards, distances)")
    order = distances.argsort(kind="stable")
    values, distances = values_of(chosen._bind(target), target, tiles)[order], distances[order]
    found, starts = np.unique(distances, return_index=True)
    layers = zip(found.tolist(), np.split(values, starts[1:]), np.split(distances, starts[1:]), strict=True)
    exhaustive = data is None and target.tiles.size <= MAX_EXACT_CELLS
    return Accuracy(
        chosen.name, exhaustive, tuple(_row(*each) for each in layers), _row(None, values, distances)
    )


def _as_data(data: tuple[ArrayLike, ArrayLike], goal: GoalLike) -> tuple[Array, Array, Goal]:
    try:
        boards, given = data
        distances = np.asarray(given)
    except (TypeError, ValueError):
        raise InvalidOptionError("data must be a pair: boards, and an array of their distances") from None
    if not distances.size:
        raise InvalidOptionError("data has no distances")
    if (stack := as_stack(boards, goal) if not isinstance(boards, list | tuple) or boards else None) is None:
        raise InvalidOptionError("the boards of data must be Boards, or an array of shape (n, rows, columns)")
    tiles, target = stack
    if distances.shape != (len(tiles),):
        raise InvalidOptionError(f"data has {len(tiles):,} boards, but distances of shape {distances.shape}")
    if distances.dtype.kind not in "iuf":
        raise InvalidOptionError(f"distances must be numbers, not of type {distances.dtype}")
    sound = (distances >= 0) & (distances < 2.0**53) & (distances == np.floor(distances))
    if not sound.all():
        at = int(sound.argmin())
        raise InvalidOptionError(f"a distance is a whole number from 0 up, not {distances[at]} (index {at})")
    return tiles, distances.astype(np.int64), target


def _row(distance: int | None, values: Array, distances: Array) -> AccuracyRow:
    excess = values - distances
    figures = values.mean(), abs(excess).mean(), abs(excess).max(), (excess > TOLERANCE).mean()
    return AccuracyRow(distance, len(values), *map(float, figures))


def _cells(row: AccuracyRow) -> list[str]:
    return [
        "all" if row.distance is None else str(row.distance),
        f"{row.boards:,}",
        *(f"{figure:.2f}" for figure in (row.mean_value, row.mean_error, row.max_error)),
        "<0.1%" if 0 < row.overestimated < 0.001 else f"{row.overestimated:.1%}",
    ]
