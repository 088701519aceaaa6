"""The weights of a beam's score where ``pair_score`` does not serve: they suit any board, and need no table.

Every number here is a choice: it gave short solutions on random boards, but no script reproduces it.
``tools/tune_beam_weights.py`` measures a set of ``Weights``, and searches for a better one near it.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.directions import OFFSETS
from slidepuzzle._runtime.options import Array

_RING = (*OFFSETS, (-1, -1), (-1, 1), (1, -1), (1, 1))
_NO_PAIRS = np.zeros((0, 0), np.int32)

# What two touching tiles cost, by the way from one's goal to the other's. These tables are a choice. Tiles
# that must pass each other cost the most, since that takes moves which their distances do not show.
# Beyond its edge a table goes on by its slopes.
_SIDE_BY_SIDE = np.array(
    [[233, 325, 236], [119, 198, 176], [0, 100, 122], [0, 50, 84], [-25, 2, 37], [-62, -56, -36]]
)
"""``[along + 2, across]``: at their goals, such tiles are 1 along and 0 across."""
_SIDE_SLOPES = (35, -18)
_CORNER_TO_CORNER = np.array(
    [
        [390, 309, 230, 123, 109],
        [309, 259, 201, 95, 77],
        [230, 201, 0, 22, 49],
        [123, 95, 22, 0, 1],
        [109, 77, 49, 1, 14],
    ]
)
"""``[rows + 2, columns + 2]``: at their goals, such tiles are 1 row and 1 column apart."""
_CORNER_SLOPE = -15


class Weights(NamedTuple):
    """What each term of a score costs."""

    step: int
    """For each row and column between a tile and its goal."""
    square: int
    """For the square of their straight-line distance, which makes a beam see to the farthest tiles first."""
    cross: int = 0
    """For the product of the rows and the columns."""
    conflict: int = 0
    touching: int = 0
    """For tiles that touch, in percent of the tables above."""
    contact: int = 0
    """For any two tiles side by side. There are more of them when the blank is at an edge."""
    pull: int = 0
    """If this is not 0, the beam solves only the top row. See ``Scoring``."""
    reward: int = 0
    turn: int = 240
    """Only when slides count: the cost of a change of direction, and the gain of going straight on."""


class StageWeights(NamedTuple):
    """The weights of each stage of ``solve_in_stages``."""

    sort: Weights = Weights(step=6, square=24, cross=-4, turn=144)
    line: Weights = Weights(step=36, square=24, cross=12, conflict=136, pull=92, reward=80, turn=84)
    whole: Weights = Weights(step=-30, square=110, cross=65, conflict=660, touching=110, contact=50)
    distance_weight: float = 1.0
    """See ``PairScore.on``."""


@lru_cache(maxsize=64)
def tile_costs(side: int, weights: Weights) -> Array:
    """A tile's cost, by ``[rows away, columns away]``."""
    rows, columns = np.indices((side, side), np.int32)
    squares = rows**2 + columns**2
    costs: Array = weights.step * (rows + columns) + weights.square * squares + weights.cross * rows * columns
    return costs


@lru_cache(maxsize=64)
def rings(shape: Shape) -> Array:
    """``[cell, side]``: the eight cells round each. The cell itself stands in for those off the board."""
    rows, columns = np.indices(shape, dtype=np.int64).reshape(2, -1, 1)
    down, right = np.array(_RING, dtype=np.int64).T
    inside = (
        (rows + down >= 0) & (rows + down < shape[0]) & (columns + right >= 0) & (columns + right < shape[1])
    )
    cells: Array = (rows + down * inside) * shape[1] + columns + right * inside
    return cells.astype(np.int32)


def touching_terms(rows: Array, columns: Array, blank: int, weights: Weights) -> tuple[Array, Array]:
    """``Scoring.pairs`` and ``Scoring.codes``, for labels with these goals. ``blank`` is a label."""
    if not weights.touching:
        return _NO_PAIRS, _NO_PAIRS.ravel()
    reach = 1 << int(max(np.ptp(rows), np.ptp(columns))).bit_length()
    codes = ((rows - rows.min()) * 2 * reach + columns - columns.min()).astype(np.int32)
    codes[blank] = 4 * reach * reach
    return _pair_costs(reach, weights.touching, weights.contact), codes


@lru_cache(maxsize=16)
def _pair_costs(reach: int, percent: int, contact: int) -> Array:
    """``[difference of codes + a quarter of the length, side]``. The blank's code leads into the zeros."""
    rows, columns = np.indices((2 * reach, 2 * reach), dtype=np.int64) - reach
    costs = np.stack([_touching(rows, columns, *side) for side in _RING], axis=-1) * percent // 100
    costs[..., :4] += contact
    costs[reach, reach] = 0
    flat = costs.reshape(-1, len(_RING))[reach:]
    return np.pad(flat, ((0, 4 * reach * reach + reach), (0, 0))).astype(np.int32)


def _touching(rows: Array, columns: Array, down: int, right: int) -> Array:
    if down and right:
        rows, columns = rows * down, columns * right
        costs = _CORNER_TO_CORNER[rows.clip(-2, 2) + 2, columns.clip(-2, 2) + 2]
        costs += _CORNER_SLOPE * (abs(rows - 1) + abs(columns - 1))
    else:
        along, across = (rows * down, abs(columns)) if down else (columns * right, abs(rows))
        costs = _SIDE_BY_SIDE[along.clip(-2, 3) + 2, across.clip(0, 2)]
        costs += _SIDE_SLOPES[0] * abs(along - 1) + _SIDE_SLOPES[1] * across
    return np.asarray(costs)
