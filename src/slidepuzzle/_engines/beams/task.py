"""Describe a beam to the kernel: its root, its score and when it gives up."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slidepuzzle._engines.beams.floor import Floor
from slidepuzzle._engines.beams.pair_score import PairScore, PairTable, cached_view
from slidepuzzle._engines.beams.scores_kernel import BOUND_BITS, PLACE, Fitted, Scoring
from slidepuzzle._engines.beams.weights import Weights, rings, tile_costs, touching_terms
from slidepuzzle._engines.construction.region import Remainder
from slidepuzzle._model.cells import MAX_SIDE, Shape, neighbours
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.jit.intrinsics import BLOCK
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.database import Database
from slidepuzzle._tables.patterns.lookup import VALUE_AT, VALUE_FIELD, evaluate

NO_BOUND = 2**40
_NO_LOOKUPS = np.zeros((0, 0, 0), np.int64)
_NO_NUMBERS, _NO_TABLE = np.zeros(0, np.int32), np.zeros((0, 0), np.int32)
_NO_PLACES = np.zeros(0, PLACE)
_NOT_FITTED = Fitted(
    _NO_TABLE,
    _NO_TABLE.astype(np.int16),
    _NO_TABLE.astype(np.uint8),
    _NO_NUMBERS.astype(np.uint16),
    _NO_NUMBERS.astype(np.uint16),
    _NO_NUMBERS,
    np.zeros((0, 0, 0), np.int16),
    0,
)
_NO_TERMS = Scoring(
    _NO_PLACES,
    _NO_PLACES,
    _NO_TABLE,
    _NO_TABLE,
    _NO_TABLE,
    _NO_NUMBERS,
    _NOT_FITTED,
    _NO_NUMBERS,
    1,
    _NO_LOOKUPS,
)
_TURN = Weights(0, 0).turn


class Task(NamedTuple):
    """One beam's problem. See ``NODE`` for the root's fields, and ``STATE`` for those after ``levels``."""

    scoring: Scoring
    neighbours: Array
    row: Array
    """The root's bytes: its labels, then its group states."""
    root: tuple[int, ...]
    least: int
    """No solution of the grid has fewer moves."""
    levels: int
    """The depth at which to give up."""
    patience: int
    bound: int
    price: int = 0
    turn: int = 0
    """See ``Weights``."""


def whole_task(
    floor: Floor,
    labels: Array,
    bound: int = NO_BOUND,
    database: Database | None = None,
    distance_weight: float = 1.0,
    score: PairScore | None = None,
) -> Task:
    """The task of solving a floor, by the fitted score. A ``database`` must be for just that floor."""
    score = score or PairTable.of(floor, database is not None).load(no_check)
    fitted = score.on(cached_view(floor), floor.home, distance_weight)
    scoring, states = _NO_TERMS._replace(fitted=fitted), np.zeros(database.slots if database else 0, np.int64)
    # The levels and the patience are a choice: generous, as they only end a beam that has lost its way.
    if database:
        least = evaluate(database.lookups, labels.astype(np.int32), states)
        values = iter(((states & VALUE_FIELD) >> VALUE_AT).tolist())
        sums = [sum(next(values) for _ in partition) for partition in database.partitions]
        bounds = sum(value << BOUND_BITS * index for index, value in enumerate(sums))
        scoring = scoring._replace(
            lookups=database.lookups, states_at=_states_at(labels), partition_cost=score.move // len(sums)
        )
    else:
        least = bounds = int(np.take_along_axis(fitted.away, labels[:, None], 1).sum())
    root = (0, bounds, 0, 0, int((labels == floor.home).argmax()), 0, 0, 0)
    levels = min(max(bound, 0) + 1, 3 * least + 200)
    ways = np.take_along_axis(fitted.ways, labels[:, None], 1).ravel().astype(np.int64)
    return Task(
        scoring, floor.beside, _row(labels | ways << 8, states), root, least, levels, 100, bound, turn=_TURN
    )


def make_task(region: Remainder, grid: Array, weights: Weights, bound: int = NO_BOUND) -> Task:
    """The task of solving a grid that holds the blank; or, if the weights have a pull, its top row.

    Tiles may have their goals off the grid, though then only a line can be finished.
    """
    cells, line = _cell_places(grid.shape), grid.shape[1] if weights.pull else 0
    rows, columns = region.place(region.labels[grid].ravel(), grid)
    blank = int((grid == region.blank).argmax())
    order = np.argsort(rows * 2 * MAX_SIDE + columns)
    labels = np.empty_like(order)  # ranked by goal, so the top row's tiles are labelled with their cells
    labels[order] = ranks = np.arange(grid.size, dtype=np.int64)
    front = int((labels != ranks).argmax()) if line else 0
    away = np.abs(rows - cells["row"]) + np.abs(columns - cells["column"])
    least = int(away.sum() - away[blank])
    levels = 200 + (6 * int(away[order[:line]].sum()) + 20 * line if line else 3 * least)
    pairs, codes = touching_terms(rows[order], columns[order], labels[blank], weights)
    scoring = _NO_TERMS._replace(
        cells=cells,
        goals=_places(rows[order], columns[order]),
        costs=tile_costs(region.geometry.rows, weights),
        rings=rings(grid.shape),
        pairs=pairs,
        codes=codes,
        blank_costs=np.zeros(grid.size, np.int32),
        columns=grid.shape[1],
        conflict_cost=weights.conflict,
        line=line,
        pull=weights.pull,
        reward=weights.reward,
    )
    root = (0, least, 0, 0, blank, 0, front, int(order[front]))
    row = _row(labels, _NO_NUMBERS)
    return Task(scoring, neighbours(*grid.shape), row, root, least, levels, 60, bound, turn=weights.turn)


def _states_at(labels: Array) -> int:
    return -(-2 * len(labels) // 8) * 8


def _row(labels: Array, states: Array) -> Array:
    start = _states_at(labels)
    row = np.zeros(-(-(start + states.nbytes) // BLOCK) * BLOCK, np.uint8)
    row.view(np.uint16)[: len(labels)] = labels
    row[start : start + states.nbytes] = states.view(np.uint8)
    return row


def _places(rows: Array, columns: Array) -> Array:
    return np.stack([rows.ravel(), columns.ravel()], axis=1).astype(np.int32).view(PLACE).ravel()


@lru_cache(maxsize=256)
def _cell_places(shape: Shape) -> Array:
    return _places(*np.indices(shape, dtype=np.int64))
