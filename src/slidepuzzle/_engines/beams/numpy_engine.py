"""Beams that need no compiled code, for a call whose kernels or tables are not ready."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from slidepuzzle._engines.beams.array_beam import ArrayBeam
from slidepuzzle._engines.beams.weights import StageWeights, rings, tile_costs, touching_terms
from slidepuzzle._engines.construction.engine import construct, construct_line, construct_solution, region_of
from slidepuzzle._engines.run import Run
from slidepuzzle._model.cells import Geometry
from slidepuzzle._model.paths import Path
from slidepuzzle._runtime.options import Array

# These numbers are choices: the first beam takes a few hundredths of a second.
_BEAM_CELLS = 25
_FIRST_WIDTH, _WIDEST = 150, 20_000
_GROWTH = 3
_PATIENCE = 15
_LOOKUPS_A_CHUNK = 16_000  # larger temporary arrays would each come fresh from the operating system


def search_briefly(run: Run) -> None:
    """A few hundredths of a second, on a small board."""
    construct_solution(run)
    if not run.proven:
        _attempt(run, _FIRST_WIDTH)


def improve(run: Run) -> None:
    construct_solution(run)
    width = _GROWTH * _FIRST_WIDTH
    while width <= _WIDEST and not run.proven:
        _attempt(run, width)
        width *= _GROWTH


def _attempt(run: Run, width: int) -> None:
    """Construct outer lines until the rest is small and a beam finishes it."""
    region, check = region_of(run), run.check
    region.approach()
    while region.grid.shape != (2, 2) and not region.is_solved():
        if (grid := region.grid).size <= _BEAM_CELLS:
            geometry = Geometry(grid.shape[0], grid.shape[1], int((grid == region.geometry.home).argmax()))
            beam = ArrayBeam(geometry, _scorer(geometry), run, check, patience=_PATIENCE)
            region.play(beam.search(region.labels_on_grid(), width), grid)
            if region.is_solved():
                break
        region.face_next_line()
        construct_line(region)
        region.drop_line()
        check()
    if not region.is_solved():
        construct(region, check)
    run.offer(Path(region.letters(run.frame)))


@lru_cache(maxsize=16)
def _scorer(geometry: Geometry) -> Callable[[Array], Array]:
    """The beam kernel's score without tables, summed from scratch: a cost for each of some pairs of cells."""
    cells, weights = np.arange(geometry.cells, dtype=np.int64), StageWeights().whole
    rows, columns = np.divmod(cells, geometry.columns)
    costs = np.zeros((geometry.cells,) * 4, np.int32)  # two cells, then their labels
    away = tile_costs(max(geometry[:2]), weights)[abs(rows[:, None] - rows), abs(columns[:, None] - columns)]
    costs[cells[:, None], cells[:, None], cells, cells] = away
    pairs, codes = touching_terms(rows, columns, geometry.home, weights)
    touching = pairs[len(pairs) // 4 + codes - codes[:, None]].transpose(2, 0, 1)
    ring = rings(geometry[:2])
    first, side = np.nonzero(ring > cells[:, None])
    costs[first, ring[first, side]] = touching[side]
    for line in (rows, columns):
        in_order = (line[:, None] == line) & (cells[:, None] < cells)
        for one, other in np.argwhere(in_order).tolist():
            costs[one, other] += weights.conflict * (in_order.T & (line == line[one]))
    costs[..., geometry.home, :] = costs[..., geometry.home] = 0
    first, second = np.nonzero(costs.any(axis=(2, 3)))
    flat, starts = (
        costs[first, second].ravel(),
        np.arange(len(first), dtype=np.int32)[:, None] * len(cells) ** 2,
    )

    def values(boards: Array) -> Array:
        totals, step = np.empty(len(boards), np.int32), _LOOKUPS_A_CHUNK // len(first)
        for start in range(0, len(boards), step):
            labels = np.ascontiguousarray(boards[start : start + step].T)
            index = (labels * len(cells))[first] + labels[second] + starts
            flat.take(index).sum(axis=0, out=totals[start : start + step])
        return totals

    return values
