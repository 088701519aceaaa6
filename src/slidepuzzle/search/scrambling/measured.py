"""Scrambles whose distance an optimal search proves.

Only the lengths of solutions choose the board, never their moves, which may depend on the tables that
happen to be loaded. So a seed always gives the same board.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slidepuzzle._model.cells import tile_distances
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import Array
from slidepuzzle.board import Board, goal_of
from slidepuzzle.moves import Moves
from slidepuzzle.search.scrambling.walks import Walk
from slidepuzzle.search.solve import solve


class Reach(NamedTuple):
    common: int
    """From here on, enough random boards have the distance that drawing them beats walking."""
    greatest: int


SHORT = 30
"""Up to this distance, a search in plain Python is over before the kernels would have been compiled."""
REACH = {
    (4, 3): Reach(SHORT, 48),
    (6, 2): Reach(38, 70),
    (7, 2): Reach(56, 86),
    (5, 3): Reach(44, 70),
    (4, 4): Reach(44, 70),
}
"""The shapes, as frames have them, on which any board is solved quickly.

They do not follow ``QUICK_PROOF_CELLS``, because they decide which board a seed gives.
"""

_FAIR_DRAWS = 24
_LARGEST_POOL = 1 << 15


def reach_of(problem: Problem) -> Reach | None:
    is_plain = problem.is_textbook and problem.counts_moves
    return REACH.get(problem.goal.frame.geometry[:2]) if is_plain else None


def short_solution(board: Board) -> Moves:
    """A shortest solution, by IDA* in plain Python: a short scramble never waits for the compiler."""
    manhattan = int(_manhattan(board.tiles.reshape(1, -1), board)[0])
    walk = Walk(board)
    trails = (walk.finish(manhattan, detours) for detours in itertools.count())
    return walk.way_back(next(filter(None, trails)))


def shortest_solution(board: Board) -> Moves:
    return solve(board, optimal=True).moves


def walk_out(
    solved: Board, distance: int, solver: Callable[[Board], Moves], dice: random.Random
) -> tuple[Board, Moves]:
    """The first board at the distance on a random walk. A move changes it by 1, so no stretch overshoots."""
    walk = Walk(solved)
    came_from = -1
    while missing := distance - len(moves := solver(walk.board())):
        for _ in range(missing):
            cell = dice.choice([cell for cell in walk.exits() if cell != came_from])
            came_from = walk.blank
            walk.step(cell)
    return walk.board(), moves


def draw(solved: Board, distance: int, rng: np.random.Generator) -> tuple[Board, Moves]:
    """Draw random boards until one is at the distance.

    The first draws are uniform. If the distance is too rare for that, take boards that are further
    away and walk them back, or the furthest-looking of ever more boards.
    """
    for attempt in itertools.count():
        pool = min(1 << max(0, attempt - _FAIR_DRAWS), _LARGEST_POOL)
        board = _furthest_of(pool, solved, distance, rng)
        found = len(solution := shortest_solution(board))
        if found == distance or (found > distance and attempt >= _FAIR_DRAWS):
            break
    for nearer in range(found - 1, distance - 1, -1):
        moves = board.legal_moves()
        neighbours = (board.apply(moves[index]) for index in rng.permutation(len(moves)))
        solutions = ((neighbour, shortest_solution(neighbour)) for neighbour in neighbours)
        board, solution = next(pair for pair in solutions if len(pair[1]) == nearer)
    return board, solution


def _furthest_of(pool: int, solved: Board, distance: int, rng: np.random.Generator) -> Board:
    """A solvable board that the Manhattan distance does not rule out, the furthest by it of a random pool."""
    while True:
        tiles = rng.permuted(np.tile(solved.tiles.ravel(), (pool, 1)), axis=1)
        manhattan = _manhattan(tiles, solved)
        possible = np.flatnonzero((manhattan <= distance) & (manhattan % 2 == distance % 2))
        if possible.size:
            board = Board._of(tiles[possible[manhattan[possible].argmax()]], goal_of(solved))
            if board.is_solvable():
                return board


def _manhattan(tiles: Array, like: Board) -> Array:
    """The Manhattan distance of each row of flat tiles."""
    frame = goal_of(like).frame
    total: Array = tile_distances(frame.labels(tiles.reshape(-1, *like.shape)), frame.geometry).sum(axis=1)
    return total
