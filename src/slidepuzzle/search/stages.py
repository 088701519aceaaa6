"""Beam search in stages, for boards of any size.

A beam over a large board brings the tiles near their goals with little waste, but never gets them all
there. So such beams only *sort* the board, a window at a time. Further beams then solve one outer line
each, until the rest is small enough for one beam. The constructive solver does what a beam leaves undone.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from slidepuzzle._frame import DOWN, LEFT, RIGHT, UP
from slidepuzzle._options import Array
from slidepuzzle.search.beam_driver import NO_BOUND, Outcome, run_beam
from slidepuzzle.search.construct import construct, construct_line
from slidepuzzle.search.distance_beam import distance_task
from slidepuzzle.search.pace import Pace
from slidepuzzle.search.region import Region, manhattan
from slidepuzzle.search.weights import Weights

_ROOM = 4  # the rows under a line's lowest tile that its beam may use


class Plan(NamedTuple):
    sort: Weights = Weights(step=6, square=24, cross=-4)
    line: Weights = Weights(step=36, square=24, cross=12, conflict=136, pull=92, reward=80)
    whole: Weights = Weights(step=-30, square=110, cross=65, conflict=660, touching=110, contact=50)
    whole_cells: int = 49
    """The largest region that one beam is asked to solve."""
    window: int = 13
    sorted_at: float = 2.2
    """The root mean square of the tiles' distances at which sorting ends."""
    toll: float = 0.72
    price: float = 0.64
    span: float = 0.9
    horizon: float = 3
    overlap: float = 0.5


def solve_in_stages(region: Region, pace: Pace, plan: Plan, bound: int = NO_BOUND) -> bool:
    """Solve a region, or return False on finding that this would take more than ``bound`` moves."""
    if region.is_solved():
        return True
    if region.grid.size > plan.whole_cells:
        if manhattan(region.labels, region.geometry) < region.grid.size:
            _unwind(region, pace, plan)
        _sort(region, pace, plan)
    while region.grid.shape != (2, 2) and pace.width(region.length):
        region.face_next_line()
        if region.grid.size <= plan.whole_cells:
            outcome = _solve_whole(region, pace, plan, bound)
            if outcome.finished:
                region.play(outcome.directions, region.grid)
                return True
            if outcome.emptied and bound != NO_BOUND:
                return False
        if not region.is_solved(region.grid[0]):
            _solve_line(region, pace, plan)
        region.drop_line()
    construct(region, pace.check)
    return True


def _solve_whole(region: Region, pace: Pace, plan: Plan, bound: int) -> Outcome:
    task = distance_task(region, region.grid, plan.whole)
    if not task.bounds:
        return Outcome(np.empty(0, np.uint8), finished=True, emptied=False)
    return run_beam(task._replace(bound=bound - region.length), pace, region.length)


def _unwind(region: Region, pace: Pace, plan: Plan) -> None:
    """A board that a short walk has scrambled is often solved by one beam, however large it is."""
    region.play(_solve_whole(region, pace, plan, NO_BOUND).directions, region.grid)
    region.crop()


def _solve_line(region: Region, pace: Pace, plan: Plan) -> None:
    rows, _ = region.place(np.append(region.cells[region.grid[0]], region.blank), region.grid)
    band = region.grid[: rows.max() + 1 + _ROOM]
    outcome = run_beam(distance_task(region, band, plan.line), pace, region.length)
    region.play(outcome.directions, band)
    if not outcome.finished:
        construct_line(region)


def _sort(region: Region, pace: Pace, plan: Plan) -> None:
    """Sweep a window to and fro over the region, until a sweep finds little to do."""
    if region.grid.size <= plan.whole_cells:
        return
    windows = _windows(region.grid, plan)
    price = plan.price
    while (spread := _spread(region)) > plan.sorted_at and price > plan.price / 4:
        before = region.length
        for window in windows:
            if not pace.width(region.length):
                return
            _sort_window(region, window, pace, plan, price * spread)
        if region.length - before < region.grid.size / 2:
            price *= 0.7
        windows.reverse()


def _windows(grid: Array, plan: Plan) -> list[Array]:
    """Windows that overlap by half, in the order of a plough."""
    height, width = (min(side, plan.window) for side in grid.shape)
    tops, lefts = (
        np.linspace(0, side - part, 1 + math.ceil((side - part) / part / plan.overlap))
        .round()
        .astype(int)
        .tolist()
        for side, part in zip(grid.shape, (height, width), strict=True)
    )
    return [
        grid[top : top + height, left : left + width]
        for number, top in enumerate(tops)
        for left in lefts[:: -1 if number % 2 else 1]
    ]


def _offsets(region: Region, grid: Array) -> Array:
    """``[axis, row, column]``: the way from each cell to its tile's goal."""
    offsets: Array = np.array(region.place(region.labels[grid], grid)) - np.indices(grid.shape)
    return offsets


def _spread(region: Region) -> float:
    return math.sqrt(2 * (_offsets(region, region.grid) ** 2).mean())


def _sort_window(region: Region, window: Array, pace: Pace, plan: Plan, price: float) -> None:
    row, column = region.place(region.blank, window)
    height, width = window.shape
    walk = [UP] * (row - height + 1) + [DOWN] * -row + [LEFT] * (column - width + 1) + [RIGHT] * -column
    if walk:
        region.play(np.array(walk, np.uint8), window)
    task = distance_task(region, window, plan.sort)
    tolls = _tolls(region, window).ravel() * (plan.toll * plan.sort.square)
    levels = max(2, int(plan.span * window.size))
    scoring = task.scoring._replace(
        tolls=(tolls - tolls[task.blank]).astype(np.int32), horizon=int(plan.horizon * levels) + 1
    )
    task = task._replace(scoring=scoring, levels=levels, price=int(price * plan.sort.square))
    region.play(run_beam(task, pace, region.length).directions, window)


def _tolls(region: Region, window: Array) -> Array:
    """What the blank gains in squared distance merely by going against the tiles' mean direction.

    It could not come back without losing as much, so a beam that took this for progress would stick
    in a corner.
    """
    down, across = _offsets(region, window)
    by_row, by_column = (mean - 2 * mean.cumsum() for mean in (down.mean(axis=1), across.mean(axis=0)))
    tolls: Array = by_row[:, None] + by_column
    return tolls
