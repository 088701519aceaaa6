"""Beams that need no tables: they score a board by its tiles' distances and linear conflicts."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slidepuzzle._options import MAX_SIDE, Array
from slidepuzzle.search.beam_driver import Task, cell_places, make_row, places
from slidepuzzle.search.region import Region

_NO_LANES = np.zeros((0, 0, 0), np.int64)
_PATIENCE = 60


class Weights(NamedTuple):
    """The terms of a score. Squaring the distances makes a beam see to the farthest tiles first."""

    step: int
    """For each row and column between a tile and its goal."""
    square: int
    """For the square of their straight-line distance."""
    cross: int = 0
    """For the product of the rows and the columns."""
    conflict: int = 0
    pull: int = 0
    """If this is not 0, the beam solves only the top row. See ``Scoring``."""
    reward: int = 0


@lru_cache(maxsize=64)
def tile_costs(side: int, step: int, square: int, cross: int) -> Array:
    """``[rows away, columns away]``."""
    rows, columns = np.indices((side, side), np.int32)
    costs: Array = step * (rows + columns) + square * (rows**2 + columns**2) + cross * rows * columns
    return costs


def distance_task(region: Region, grid: Array, weights: Weights) -> Task:
    """The task of solving a grid that holds the blank; or, with a pull, its top row.

    Tiles may have their goals off the grid, though then only a line can be finished.
    """
    from slidepuzzle._kernels.beam_scores import Scoring

    cells, line = cell_places(grid.shape), grid.shape[1] if weights.pull else 0
    rows, columns = region.place(region.labels[grid].ravel(), grid)
    blank = int((grid == region.blank).argmax())
    away = np.abs(rows - cells["row"]) + np.abs(columns - cells["column"])
    distance = int(away.sum() - away[blank])
    order = np.argsort(rows * 2 * MAX_SIDE + columns)
    labels = np.empty_like(order)  # ranked by goal, so the top row's tiles are labelled with their cells
    labels[order] = ranks = np.arange(grid.size)
    front = int((labels != ranks).argmax()) if line else 0
    row, states_at = make_row(labels)
    scoring = Scoring(
        cells=cells,
        goals=places(rows[order], columns[order]),
        costs=tile_costs(region.geometry.rows, weights.step, weights.square, weights.cross),
        tolls=np.zeros(grid.size, np.int32),
        horizon=1,
        lanes=_NO_LANES,
        columns=grid.shape[1],
        states_at=states_at,
        view_cost=0,
        conflict_cost=weights.conflict,
        line=line,
        pull=weights.pull,
        reward=weights.reward,
    )
    levels = 200 + (6 * int(away[order[:line]].sum()) + 20 * line if line else 3 * distance)
    return Task(scoring, row, blank, distance, levels, _PATIENCE, front=front, focus=int(order[front]))
