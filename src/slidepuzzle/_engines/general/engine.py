"""How a puzzle's effort is spent.

Searches grow wider until one drops nothing, which proves its answer, or that there is none. The board's beams
get a share beside them. Without a limit they end after a fixed effort: about 10 s while there is no solution,
and then 3 s up to 16 open cells and 1 s above. They keep about 1 GB of nodes at most; with ``optimal=True``,
4 GB or half of the machine's memory.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator

from slidepuzzle._engines.beams import rooms
from slidepuzzle._engines.beams.width import MEMORY, AdaptiveWidth
from slidepuzzle._engines.general import beam, guide
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.guide_kernel import fill_table
from slidepuzzle._engines.general.levels_kernel import search_levels
from slidepuzzle._engines.general.widening import Widening
from slidepuzzle._engines.pebbles import engine as pebbles
from slidepuzzle._engines.run import Run
from slidepuzzle._model.labels import ANY, WALL
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import puzzle_problem
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.memory import default_memory_limit
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._runtime.worker import Need
from slidepuzzle._tables.selection import QUICK_PROOF_CELLS

# In expanded nodes. These are choices.
_WORK_TO_PROVE, _WORK_TO_IMPROVE, _WORK_IN_HASTE = 1.2e7, 3e6, 3e5
_BACKWARDS_SHARE = 0.25  # of the work forwards, once there is a solution
_FIRST_WIDTH, _GROWTH = 100, 4
_BEAMS_ABOVE_CELLS = 16
_BEAMS_SHARE = 0.2  # of the work of the searches by levels


def needs(problem: Problem) -> list[Need]:
    return [_KERNELS, *(rooms.needs(problem) if _takes_beams(problem) else ())]


def prepares(problem: Problem, tables: str) -> list[Need]:
    """A solved puzzle may stand for its shuffles, which are far from the goal."""
    return [_KERNELS, *(rooms.prepares(problem, tables) if _takes_beams(problem) else ())]


def search(run: Run) -> None:
    if pebbles.fits(run.problem):
        pebbles.construct_solution(run)
    _widen(run, run.optimal, run.threads)


def _takes_beams(problem: Problem) -> bool:
    """Whether the board's beams are worth their time."""
    return problem.tiles.size > _BEAMS_ABOVE_CELLS and pebbles.fits(problem)


def _examples() -> Iterator[Example]:
    graph = Graph(puzzle_problem([["_", "A", "A"]]))
    yield fill_table, guide.empty_fill(graph, (1,), 0, 0), 0
    scores = guide.Tables(1, ([], []), {}).guide(graph, 1.0)
    yield search_levels, beam.allocate(graph, [0, 0], 1, 1), graph.rules, scores, 0


_KERNELS = Kernels(_examples)


class _Beams:
    """Ever wider beams under the fitted score, from each end in turn. They prove nothing, but find more."""

    def __init__(self, control: AdaptiveWidth, ends: list[bool]) -> None:
        self.work, self._control, self._count = 0.0, control, 0
        self._ends = [rooms.RoomAttempts(control, int(end)) for end in ends]

    def step(self) -> None:
        control, (size, end) = self._control, divmod(self._count, len(self._ends))
        before, attempts = control.work, self._ends[end]
        attempts.solve_ending(0, _FIRST_WIDTH * _GROWTH ** min(size, 20))
        attempts.varied, control.reserve = True, 0.0
        self.work, self._count = self.work + control.work - before, self._count + 1


def _widen(run: Run, optimal: bool | None, threads: int) -> None:
    """From both ends, if the goal is one arrangement. Only a time limit brings in a second thread."""
    ends = [False] if any(ANY in row for row in run.problem.goal_rows) else [False, True]
    memory = min(default_memory_limit(), run.tuning.proof_memory if optimal else MEMORY)
    shared = threads > 1 and len(ends) > 1 and run.time_limit < math.inf and not optimal
    small = sum(label != WALL for row in run.problem.rows for label in row) <= QUICK_PROOF_CELLS
    enough = _WORK_IN_HASTE if optimal is False else _WORK_TO_PROVE if small else _WORK_TO_IMPROVE

    def go_on(own: list[bool]) -> None:
        control = AdaptiveWidth(run, math.inf, memory // (1 + shared))
        searches = [Widening(run, control, backwards) for backwards in own]
        beams = _Beams(control, own) if _takes_beams(run.problem) else None
        while not run.proven:
            if not run.is_limited and not optimal:
                control.allowed = run.tuning.work_to_give_up if run.best is None else enough
            elif run.node_limit < math.inf:
                control.allowed = control.work + beam.START_WORK + run.allowance(sys.maxsize)
            run.check()
            if control.left() <= 0:
                raise run.limit_error("time limit" if run.time_limit < math.inf else "gave up")
            if beams and beams.work <= _BEAMS_SHARE * (control.work - beams.work):
                beams.step()
                continue
            share = 1.0 if run.best is None else _BACKWARDS_SHARE
            turn = searches[-1] if searches[-1].work < share * searches[0].work else searches[0]
            turn.step()
            if turn.is_at_memory and not run.proven and (optimal or not run.is_limited):
                raise run.limit_error("memory limit")

    map_on_threads(1 + shared, go_on, [[end] for end in ends] if shared else [ends], run.check)
