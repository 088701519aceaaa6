"""Give each tile one goal cell, by a least-cost matching. Tiles and goals are a problem's numbers."""

from __future__ import annotations

import functools

import lap
import numpy as np

from slidepuzzle._model.cells import steps_between
from slidepuzzle._model.orbits import Orbit
from slidepuzzle._model.parity import swap_parity
from slidepuzzle._model.problem import ANY_NUMBER, Problem
from slidepuzzle._runtime.options import Array

_NEVER = 1e9
_NAMED = 64  # a tile that the goal names matters so much more than one that ends under a wildcard


def least_cost(problem: Problem) -> int:
    """A lower bound."""
    return -(-least_moves(problem, tuple(problem.tile_weights())) // problem.reach)


@functools.lru_cache(maxsize=16)
def least_moves(problem: Problem, weights: tuple[int, ...] = (1,)) -> int:
    """Each goal cell needs a tile of its own, which must go at least the shortest way."""
    tiles, goal = problem.tiles.ravel(), problem.goal.tiles.ravel()
    sources, targets = np.flatnonzero(tiles > 0), np.flatnonzero(goal > 0)
    costs = np.zeros((len(sources),) * 2, np.float64)
    steps = steps_between(problem.shape, problem.is_open)
    ways = steps[np.ix_(sources, targets)] * np.array(weights, np.int64)[:, None]
    costs[:, : len(targets)] = np.where(tiles[sources, None] == goal[targets], ways, _NEVER)
    return int(costs[range(len(sources)), _match(costs)].sum()) if len(targets) else 0


def targets_of(orbit: Orbit, tiles: list[int], goal: list[int], steps: Array) -> list[int] | None:
    """For each cell of an orbit, where its tile goes. None if only the wrong parity would do.

    The costs are squared steps, since it is the farthest tiles that hold a solution up.
    """
    cells = np.array(orbit.cells, np.int64)
    held, wanted = (np.array(each, np.int64)[cells] for each in (tiles, goal))
    costs = steps[np.ix_(cells, cells)].astype(np.float64) ** 2
    costs = np.where(held[:, None] == wanted, _NAMED * costs, np.where(wanted == ANY_NUMBER, costs, _NEVER))
    indices = np.arange(len(cells), dtype=np.int64)
    if orbit.permutations == "rotations":
        turns = (indices + indices[:, None]) % len(cells)
        chosen = turns[costs[indices, turns].sum(axis=1).argmin()]
    else:
        chosen = _match(costs)
    if orbit.permutations == "even" and swap_parity(chosen.tolist()):
        rises = costs[:, chosen] - costs[indices, chosen, None]
        rises += rises.T + np.diag(np.full(len(cells), _NEVER))
        if rises.min() > _NEVER / 2:
            return None
        pair = list(divmod(int(rises.argmin()), len(cells)))
        chosen[pair] = chosen[pair[::-1]]
    targets: list[int] = cells[chosen].tolist()
    return targets


def _match(costs: Array) -> Array:
    """The column for each row. The solver takes a million for infinity, and a power of two scales exactly."""
    return np.asarray(lap.lapjv(costs / 2**24, return_cost=False)[0])
