"""Beam search in stages, for boards of any size.

A beam over a large board brings the tiles near their goals with little waste, but beyond 16x16 never gets
them all there. So such beams only *sort* the board, a block at a time. Further beams then solve one outer
line each, until the rest is small enough for one beam. The constructive solver does what a beam leaves
undone.

The numbers here are choices that gave short solutions on random boards from 6x6 to 40x40; no script
reproduces them. They bear on the length of a solution, never on whether one is found.
"""

from __future__ import annotations

import math

import numpy as np

from slidepuzzle._engines.beams.driver import Outcome, run_beam
from slidepuzzle._engines.beams.floor import Floor
from slidepuzzle._engines.beams.pair_score import MAX_CELLS
from slidepuzzle._engines.beams.task import NO_BOUND, make_task, whole_task
from slidepuzzle._engines.beams.weights import StageWeights, Weights
from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.construction.engine import construct, construct_line
from slidepuzzle._engines.construction.region import Remainder, manhattan
from slidepuzzle._runtime.options import Array

_WHOLE_CELLS, _WHOLE_SIDE = 100, 16  # the most that a narrow beam is asked to solve at one go
_LIGHTLY_SCRAMBLED = 1.5  # the mean distance below which one beam tries a region of any size
_ROOM = 4  # the rows under a line's lowest tile that its beam may use

_BLOCK_SIDE = 13  # room for tiles to travel, in rows that are still cheap to copy
_SORTED = 2.2  # the *spread*, or root mean square of the tiles' distances, at which sorting ends
_BLANK_SHARE = 0.72  # the share of ``_blank_costs`` that is charged
_HORIZON = 3  # the depth by which the blank's costs fade away, in lengths of a block's beam
_FIRST_PRICE, _LAST_PRICE = 0.64, 0.16  # the squared distance that a move must gain, for each unit of spread
_DISCOUNT = 0.7  # of the price, after a sweep that found little to do


def solve_in_stages(
    region: Remainder, control: BeamWidth, weights: StageWeights, bound: int = NO_BOUND
) -> bool:
    """Solve a region, or return False on finding that this would take more than ``bound`` moves."""
    if region.is_solved():
        return True
    region.approach()
    is_whole = _suits_one_beam(region, control.width(0))
    if not is_whole and region.grid.size > manhattan(region.labels, region.geometry) / _LIGHTLY_SCRAMBLED:
        directions = _solve_whole(region, control, weights, NO_BOUND).directions
        region.play(directions, region.grid)
        region.crop()
        region.approach()
    if not (is_whole or _suits_one_beam(region)):
        _sort(region, control, weights.sort)
    while region.grid.shape != (2, 2) and control.width(region.length):
        if is_whole or _suits_one_beam(region):
            outcome = _solve_whole(region, control, weights, bound)
            if outcome.emptied and bound != NO_BOUND:
                return False
            region.play(outcome.directions, region.grid)
            if outcome.finished:
                return True
            region.crop()
            if region.grid.shape == (2, 2):
                break
        region.face_next_line()
        if not region.is_solved(region.grid[0]):
            _solve_line(region, control, weights.line)
        region.drop_line()
    construct(region, control.run.check)
    return True


def _suits_one_beam(region: Remainder, width: int = 0) -> bool:
    """Each unit of width takes on one more cell."""
    return max(region.grid.shape) <= _WHOLE_SIDE and region.grid.size <= _WHOLE_CELLS + width


def _solve_whole(region: Remainder, control: BeamWidth, weights: StageWeights, bound: int) -> Outcome:
    if region.is_solved():
        return Outcome(np.empty(0, np.uint8), finished=True, emptied=False)
    if region.grid.size > MAX_CELLS:
        task = make_task(region, region.grid, weights.whole, bound - region.length)
    else:
        floor = Floor.of(region.face_home())
        task = whole_task(
            floor, region.labels_on_grid(), bound - region.length, None, weights.distance_weight
        )
    return run_beam(task, control, region.length)


def _solve_line(region: Remainder, control: BeamWidth, weights: Weights) -> None:
    rows, _ = region.place(np.append(region.cells[region.grid[0]], region.blank), region.grid)
    band = region.grid[: rows.max() + 1 + _ROOM]
    outcome = run_beam(make_task(region, band, weights), control, region.length)
    region.play(outcome.directions, band)
    if not outcome.finished:
        construct_line(region)


def _sort(region: Remainder, control: BeamWidth, weights: Weights) -> None:
    """Sweep a block to and fro, asking less of each move whenever a sweep finds little to do."""
    blocks, price = _blocks(region.grid), _FIRST_PRICE
    while (spread := _spread(region)) > _SORTED and price > _LAST_PRICE:
        before = region.length
        for block in blocks:
            if not control.width(region.length):
                return
            _sort_block(region, block, control, weights, price * spread)
        if region.length - before < region.grid.size / 2:
            price *= _DISCOUNT
        blocks.reverse()


def _blocks(grid: Array) -> list[Array]:
    """Blocks that overlap by half or more, row by row, in alternate directions."""

    def starts(side: int) -> list[int]:
        last = max(0, side - _BLOCK_SIDE)
        return [round(start) for start in np.linspace(0, last, 1 + math.ceil(2 * last / _BLOCK_SIDE))]

    return [
        grid[top : top + _BLOCK_SIDE, left : left + _BLOCK_SIDE]
        for number, top in enumerate(starts(grid.shape[0]))
        for left in starts(grid.shape[1])[:: -1 if number % 2 else 1]
    ]


def _offsets(region: Remainder, grid: Array) -> Array:
    """``[axis, row, column]``: the way from each cell to its tile's goal."""
    offsets: Array = np.array(region.place(region.labels[grid], grid), dtype=np.int64) - np.indices(
        grid.shape, dtype=np.int64
    )
    return offsets


def _spread(region: Remainder) -> float:
    return math.sqrt(2 * (_offsets(region, region.grid) ** 2).mean())


def _sort_block(region: Remainder, block: Array, control: BeamWidth, weights: Weights, price: float) -> None:
    if len(walk := region.way_to(block)):
        region.play(walk, block)
    task = make_task(region, block, weights)
    costs = _blank_costs(region, block).ravel() * (_BLANK_SHARE * weights.square)
    costs -= costs[block.ravel() == region.blank]
    scoring = task.scoring._replace(blank_costs=costs.astype(np.int32), horizon=_HORIZON * block.size)
    task = task._replace(scoring=scoring, levels=block.size, price=int(price * weights.square))
    region.play(run_beam(task, control, region.length).directions, block)


def _blank_costs(region: Remainder, block: Array) -> Array:
    """A cost for the blank in each cell: what it gains merely by going against the tiles' mean direction.

    It could not come back without losing as much, so a beam that took this for progress would stick
    in a corner.
    """
    down, across = _offsets(region, block)
    by_row, by_column = (mean - 2 * mean.cumsum() for mean in (down.mean(axis=1), across.mean(axis=0)))
    costs: Array = by_row[:, None] + by_column
    return costs
