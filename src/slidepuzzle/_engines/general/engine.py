"""The search by levels, as a row of the table of engines."""

from __future__ import annotations

from collections.abc import Iterator

from slidepuzzle._engines.beams import rooms
from slidepuzzle._engines.general import effort, guide
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.guide_kernel import fill_table
from slidepuzzle._engines.general.levels_kernel import search_levels
from slidepuzzle._engines.general.search import allocate
from slidepuzzle._engines.pebbles import engine as pebbles
from slidepuzzle._engines.run import Run
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import puzzle_problem
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.worker import Need


def needs(problem: Problem) -> list[Need]:
    return [_KERNELS, *(rooms.needs(problem) if effort.takes_beams(problem) else ())]


def prepares(problem: Problem, tables: str) -> list[Need]:
    """A solved puzzle may stand for its shuffles, which are far from the goal."""
    return [_KERNELS, *(rooms.prepares(problem, tables) if effort.takes_beams(problem) else ())]


def search(run: Run) -> None:
    if pebbles.fits(run.problem):
        pebbles.construct_solution(run)
    if not run.proven:
        effort.spend(run)


def _examples() -> Iterator[Example]:
    graph = Graph(puzzle_problem([["_", "A", "A"]]))
    yield fill_table, guide.empty_fill(graph, (1,), 0, 0), 0
    yield search_levels, allocate(graph, [0, 0], 1, 1, 1), graph.rules, guide.Tables(graph).guide(), 0


_KERNELS = Kernels(_examples)
