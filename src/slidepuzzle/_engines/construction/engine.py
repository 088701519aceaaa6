"""The constructive solver: one outer line after another. It cannot fail, and takes linear time."""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from slidepuzzle._engines.construction.kernel import GRID, Work, play, solve_line
from slidepuzzle._engines.construction.region import Remainder, manhattan
from slidepuzzle._engines.estimates.conflicts import LINEAR_CONFLICT
from slidepuzzle._engines.estimates.evaluator import Evaluator
from slidepuzzle._engines.estimates.terms import measure
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.slides.crossings import Crossings
from slidepuzzle._model.directions import DOWN, LEFT, RIGHT, UP
from slidepuzzle._model.goals import as_goal
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.worker import Need

_CLOCKWISE = ((RIGHT, 1), (DOWN, 3), (UP, 0), (LEFT, 2))  # from each cell of a square: move, next cell
_HALF_WAY_ROUND = 6
_PYTHON_CELLS = 2500  # on larger boards, plain Python takes longer than compiling does
_MOVES_A_STEP = 6  # at most: one for the blank to get there, and five to carry the tile


def needs(problem: Problem) -> list[Need]:
    return [CONSTRUCTION] if problem.tiles.size > _PYTHON_CELLS else []


def construct_solution(run: Run) -> None:
    """Offer a solution, with no tables, and prove a cheap bound. Limits do not apply, but cancelling does."""
    if run.best is not None and run.lower_bound:
        return
    region = region_of(run)
    run.prove(_cheap_bound(run, region.compiled))
    if run.best is None:
        region.approach()
        construct(region, run.check_cancelled)
        run.offer(Path(region.letters(run.frame)))


def region_of(run: Run) -> Remainder:
    return Remainder(run.labels, run.frame.geometry, run.has(CONSTRUCTION))


def _cheap_bound(run: Run, compiled: bool) -> int:
    if run.problem.metric.pushes_lines:
        return Crossings(run.labels, run.frame.geometry).least_slides()
    if not compiled:
        return manhattan(run.labels, run.frame.geometry)
    return int(Evaluator([LINEAR_CONFLICT], run.problem.goal, no_check).values(run.labels[None]).item())


def construct(region: Remainder, check: Check) -> None:
    """Solve all that is left of a region."""
    while region.grid.shape != (2, 2):
        region.face_next_line()
        construct_line(region)
        region.drop_line()
        check()
    _turn_last_square(region)


def construct_line(region: Remainder) -> None:
    """Solve the top row of the region's grid."""
    grid = region.grid
    rows, columns = grid.shape
    origin, stride = grid[0, 0], region.geometry.columns
    row, column = region.place(region.blank, grid)
    state = (origin, grid[1, 0] - origin, grid[0, 1] - origin, rows, columns, stride, 0, 0, row, column, 0)
    directions = np.empty((columns + 1) * _MOVES_A_STEP * (rows + columns + 4), np.uint8)
    if region.compiled:
        count = solve_line(Work(np.array([state], GRID), region.labels, region.cells, directions))
    else:
        record = SimpleNamespace(**dict(zip(GRID.names or (), map(int, state), strict=True)))
        views: list[Any] = [[record], region.labels.data, region.cells.data, directions.data]
        count = solve_line.function(Work(*views))
    region.record(directions[:count], grid)


def _turn_last_square(region: Remainder) -> None:
    """Solve the last 2x2 square. Its 12 arrangements form one cycle, so go round that the shorter way."""
    for grid in (region.grid, region.grid.T):
        labels, goal = region.labels[grid].ravel().tolist(), grid.ravel().tolist()
        blank, directions = labels.index(region.geometry.home), bytearray()
        while labels != goal and len(directions) < _HALF_WAY_ROUND:
            direction, cell = _CLOCKWISE[blank]
            labels[blank], labels[cell], blank = labels[cell], labels[blank], cell
            directions.append(direction)
        if labels == goal:
            region.play(np.array(directions, np.uint8), grid)
            return
    raise AssertionError("the board is unsolvable")


def _examples() -> Iterator[Example]:
    labels, words, directions = np.zeros(4, np.int32), np.zeros(4, np.int64), np.zeros(0, np.uint8)
    yield solve_line, Work(np.zeros(1, GRID), labels, labels, directions)
    yield play, labels, labels, 0, words, directions
    terms = Evaluator([LINEAR_CONFLICT], as_goal(None, (2, 2)), no_check).terms(from_scratch=True)
    yield measure, terms, labels[None], words, words


CONSTRUCTION = Kernels(_examples)
