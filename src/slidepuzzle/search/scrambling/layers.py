"""Every arrangement at each distance from a goal, as far as they are few enough to list."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slidepuzzle._model.cells import neighbours
from slidepuzzle._model.problem import ANY_NUMBER, Problem
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables import exact

_CHILDREN_EACH = 8


class Layers(NamedTuple):
    rows: dict[int, Array]
    """For each cost that some arrangement has, a row of numbers for each."""
    reach: float
    """All arrangements that cost less than this are here."""


def layers_of(problem: Problem, low: int, high: int, room: int) -> Layers:
    """Those from ``low`` to ``high``, by a search that stops after about ``room`` arrangements."""
    if problem.is_textbook and problem.counts_moves and problem.tiles.size <= exact.MAX_CELLS:
        frame = problem.goal.frame
        table = exact.exact_table(frame.geometry)
        costs = range(low, min(high + 1, len(table.counts)))
        return Layers({cost: frame.tiles(table.layer(cost)) for cost in costs}, math.inf)
    if problem.has_blocks:  # their levels need not be reachable from one another
        return Layers({}, 0)
    goals = goal = problem.goal.tiles.reshape(1, -1)
    if (goal == ANY_NUMBER).any():  # the goals are those among all that moves can reach
        around = _spread(problem, problem.tiles.reshape(1, -1), math.inf, room)
        if around.reach < math.inf:
            return Layers({}, 0)
        rows = np.concatenate(list(around.rows.values()))
        goals = rows[((rows == goal) | (goal == ANY_NUMBER)).all(axis=1)]
    found = _spread(problem, goals, high, room)
    return found._replace(rows={cost: rows for cost, rows in found.rows.items() if cost >= low})


def _spread(problem: Problem, seeds: Array, most: float, room: int) -> Layers:
    """Dijkstra's algorithm, a layer at a time. Taking an action back costs what making it does."""
    dtype = np.min_scalar_type(-problem.tiles.size - 1)
    as_bytes = np.dtype((np.void, dtype.itemsize * problem.tiles.size))
    waiting: defaultdict[int, list[Array]] = defaultdict(list, {0: [seeds.astype(dtype)]})
    seen: set[bytes] = set()
    layers: dict[int, Array] = {}
    made = 0
    while waiting:
        if (cost := min(waiting)) > most:
            return Layers(layers, cost)
        keys: Array = np.concatenate(waiting.pop(cost)).view(as_bytes).ravel()
        if fresh := [key for key in dict.fromkeys(keys.tolist()) if key not in seen]:
            seen.update(fresh)
            layers[cost] = rows = np.frombuffer(b"".join(fresh), dtype).reshape(len(fresh), -1)
            for price, children in _actions(problem, rows):
                waiting[cost + price].append(children)
                made += len(children)
                if len(seen) > room or made > _CHILDREN_EACH * room:
                    return Layers(layers, cost + 1)
    return Layers(layers, math.inf)


def _actions(problem: Problem, rows: Array) -> Iterator[tuple[int, Array]]:
    """The arrangements after one action, in groups of one price."""
    labels = problem.pieces.labels[: problem.tiles.size + 1]
    weights = np.array([problem.pieces.weights.get(label, 1) for label in labels], np.int64)
    for beside in neighbours(*problem.shape).T:
        owners, blanks = np.nonzero(rows == 0)
        after, prices = rows[owners], np.zeros(len(owners), np.int64)
        while len(after):
            sources, each = beside[blanks], np.arange(len(after), dtype=np.int64)
            tiles = np.where(sources >= 0, after[each, sources], 0)
            after[each, blanks], after[each, sources] = tiles, 0
            can = tiles > 0
            after, blanks, prices = after[can], sources[can], np.maximum(prices[can], weights[tiles[can]])
            yield from ((price, after[prices == price]) for price in np.unique(prices).tolist())
            if not problem.metric.pushes_lines:
                break
