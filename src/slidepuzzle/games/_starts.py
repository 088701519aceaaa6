"""The boards and puzzles that a sliding-tile game can start from."""

from __future__ import annotations

import numpy as np

from slidepuzzle._model.cells import ShapeLike, as_shape
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.metrics import MOVES, MetricName, as_metric
from slidepuzzle._runtime.options import RngLike, as_count, as_rng
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.progress import Stats
from slidepuzzle.puzzle import AnyFace, Puzzle
from slidepuzzle.search.scrambling.levels import levels
from slidepuzzle.search.scrambling.scramble import scramble_with_solution
from slidepuzzle.search.solution import Solution
from slidepuzzle.search.solve import solve

_MOST_SHUFFLES = 100


def shuffled(
    shape: ShapeLike | Puzzle | Blocks,
    distance: int | None,
    goal: GoalLike,
    rng: RngLike,
    metric: MetricName | None,
) -> tuple[AnyFace, Solution | None]:
    """A random start that is solvable and not solved, and its plan if it has a distance."""
    if isinstance(shape, Puzzle | Blocks):
        if goal is not None:
            raise InvalidOptionError("a puzzle is shuffled with its own goal; leave out goal")
        if distance is None:
            return _unsolved(shape, as_rng(rng)), None
        (level,) = levels(shape, 1, distance=as_count("distance", distance), metric=metric, rng=rng)
        return level.board, level
    if distance is not None:
        board, moves = scramble_with_solution(shape, as_count("distance", distance), goal, rng)
        counted = board._problem.counting(as_metric(metric)).metric.name
        is_moves = counted == MOVES.name
        plans = [] if moves and is_moves else [solve(board, metric=counted)]
        if moves:
            plans.append(Solution(board, moves, len(moves) * is_moves, Stats(0, 0, 0.0), counted))
        return board, min(plans, key=lambda plan: plan.cost)
    generator = as_rng(rng)
    while (board := Board.random(shape, goal=goal, rng=generator)).is_solved():
        pass
    return board, None


def _unsolved(puzzle: Puzzle | Blocks, generator: np.random.Generator) -> Puzzle | Blocks:
    for _ in range(_MOST_SHUFFLES):
        if not (start := puzzle.shuffled(rng=generator)).is_solved():
            return start
    raise InvalidOptionError(
        f"{_MOST_SHUFFLES} shuffles all left this puzzle solved; its goal asks too little"
    )


def descending(shape: ShapeLike) -> Board:
    sides = as_shape(shape)
    tiles = np.arange(sides[0] * sides[1], dtype=np.int64)[::-1]
    if not Board(tiles.reshape(sides)).is_solvable():
        tiles[-3:-1] = 1, 2
    return Board(tiles.reshape(sides))


def loyd() -> Board:
    return Board([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 14, 0]])
