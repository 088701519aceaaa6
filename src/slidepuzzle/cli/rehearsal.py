"""Fill the cache with every kernel, by using each feature once on a tiny problem."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator

from slidepuzzle import heuristics, lab
from slidepuzzle._engines.schedule import preparations
from slidepuzzle._model.metrics import METRICS
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._tables.selection import QUICK_PROOF_CELLS
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board
from slidepuzzle.errors import InvalidOptionError, MissingExtraError
from slidepuzzle.puzzle import Puzzle
from slidepuzzle.search import algorithms
from slidepuzzle.search.solve import solve


def _examples() -> Iterator[Example]:
    faces = Blocks("AA_/B__", goal="???/?AA"), Puzzle("AB/A_"), Board.solved(4)
    problems = (face._problem.counting(metric) for face in faces for metric in METRICS.values())
    for need in dict.fromkeys(need for problem in problems for need in preparations(problem)):
        if isinstance(need, Kernels):
            yield from need.examples()


OF_ENGINES = Kernels(_examples)
"""A worker can compile these while the caller does the rest."""


def rehearse_algorithms(solved: Board) -> None:
    """Build the tables that the named algorithms and the built-in heuristics take on a small shape."""
    if solved.tiles.size <= QUICK_PROOF_CELLS:
        board = solved.apply(solved.legal_moves()[0])
        algorithms.ida_star(board)
        algorithms.a_star(board)
        with contextlib.suppress(InvalidOptionError):  # it refuses long boards
            heuristics.walking_distance(board)


def rehearse() -> None:
    board = Board("4 5 0/1 2 3")
    solve(board, metric="slides")
    for heuristic in (
        heuristics.manhattan,
        heuristics.hamming,
        heuristics.linear_conflict,
        heuristics.walking_distance,
        heuristics.PatternDatabase(),
        heuristics.PatternDatabase(blank=False),
    ):
        heuristic(board)
        algorithms.ida_star(board, heuristic=heuristic)
        algorithms.a_star(board, heuristic=heuristic)
    for search in (algorithms.bidirectional, algorithms.breadth_first, algorithms.greedy):
        search(board)
    algorithms.ida_star(lab.suite("korf100")[11], heuristic=heuristics.manhattan)  # enough nodes for batches

    with contextlib.suppress(MissingExtraError):
        environment = importlib.import_module("slidepuzzle.rl").SlidePuzzleEnv()
        environment.reset()
        environment.step(0)
    OF_ENGINES.load(no_check)
