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
from slidepuzzle._engines.general import guide
from slidepuzzle._engines.general import search as searches
from slidepuzzle._engines.general.end import End
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.guide_kernel import fill_table
from slidepuzzle._engines.general.levels_kernel import search_levels
from slidepuzzle._engines.general.thresholds import Proof, Thresholds
from slidepuzzle._engines.general.widening import Widening
from slidepuzzle._engines.pebbles import engine as pebbles
from slidepuzzle._engines.run import Run
from slidepuzzle._model.labels import ANY
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.rules import puzzle_problem
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.memory import default_memory_limit
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._runtime.worker import Need
from slidepuzzle._tables.selection import QUICK_PROOF_CELLS

# In expanded nodes. These are choices.
_WORK_TO_PROVE, _WORK_TO_IMPROVE, _WORK_IN_HASTE = 1.6e7, 5e6, 4e5
_BACKWARDS_SHARE = 0.25  # of the work forwards, once there is a solution
_FIRST_WIDTH, _GROWTH = 100, 4
_BEAMS_ABOVE_CELLS = 16
_BEAMS_SHARE, _CLUMSY_BEAMS_SHARE = 1.0, 0.2  # of the widening searches' work, with one blank and with more
_THRESHOLDS_SHARE = 0.25  # of all else
_LEAP = 20  # a proof is tried once it takes at most so many times the work so far
_THRESHOLDS_START = 20_000
_LONGEST_PROOF = 5e10  # about an hour


def needs(problem: Problem) -> list[Need]:
    return [_KERNELS, *(rooms.needs(problem) if _takes_beams(problem) else ())]


def prepares(problem: Problem, tables: str) -> list[Need]:
    """A solved puzzle may stand for its shuffles, which are far from the goal."""
    return [_KERNELS, *(rooms.prepares(problem, tables) if _takes_beams(problem) else ())]


def search(run: Run) -> None:
    if pebbles.fits(run.problem):
        pebbles.construct_solution(run)
    _search(run)


def _takes_beams(problem: Problem) -> bool:
    """Whether the board's beams are worth their time."""
    return problem.tiles.size > _BEAMS_ABOVE_CELLS and pebbles.fits(problem)


def _examples() -> Iterator[Example]:
    graph = Graph(puzzle_problem([["_", "A", "A"]]))
    yield fill_table, guide.empty_fill(graph, (1,), 0, 0), 0
    scores = guide.Tables(1, ([], []), {}).guide(graph)
    yield search_levels, searches.allocate(graph, [0, 0], 1, 1, 1), graph.rules, scores, 0


_KERNELS = Kernels(_examples)


class _Beams:
    """Ever wider beams under the fitted score, from each end in turn. They prove nothing, but find more."""

    def __init__(self, control: AdaptiveWidth, ends: list[bool]) -> None:
        self.work, self._control, self._count = 0.0, control, 0
        self.share = _BEAMS_SHARE if len(control.run.problem.blanks) == 1 else _CLUMSY_BEAMS_SHARE
        self._ends = [rooms.RoomAttempts(control, int(end)) for end in ends]

    def step(self) -> None:
        control, (size, end) = self._control, divmod(self._count, len(self._ends))
        before, attempts = control.work, self._ends[end]
        attempts.solve_ending(0, _FIRST_WIDTH * _GROWTH ** min(size, 20))
        attempts.varied, control.reserve = True, 0.0
        self.work, self._count = self.work + control.work - before, self._count + 1


class _Worker:
    """The searches of one thread, from one end or both."""

    def __init__(self, run: Run, backwards: list[bool], memory: int) -> None:
        self._run, self.control = run, AdaptiveWidth(run, math.inf, memory)
        self.is_at_memory = False
        ends = [End(run, each) for each in backwards]
        self._widenings = [Widening(end, self.control) for end in ends]
        self.thresholds = [Thresholds(end, self.control) for end in ends]
        self._beams = _Beams(self.control, backwards) if _takes_beams(run.problem) else None

    def step(self) -> None:
        """One search, of the kind that is behind its share."""
        run, beams, widenings = self._run, self._beams, self._widenings
        self._allow()
        thresholds = min(self.thresholds, key=lambda each: each.work)
        spare = _THRESHOLDS_SHARE * self.control.work - sum(each.work for each in self.thresholds)
        if thresholds.next_work() <= min(spare + _THRESHOLDS_START, self.control.left()):
            thresholds.step()
        elif beams and beams.work <= beams.share * sum(each.work for each in widenings):
            beams.step()
        else:
            share = 1.0 if run.best is None else _BACKWARDS_SHARE
            widening = widenings[-1] if widenings[-1].work < share * widenings[0].work else widenings[0]
            widening.step()
            self.is_at_memory |= widening.is_at_memory

    def _allow(self) -> None:
        run, control = self._run, self.control
        if not run.is_limited and not run.optimal:
            small = sum(run.problem.is_open) <= QUICK_PROOF_CELLS
            enough = _WORK_IN_HASTE if run.optimal is False else _WORK_TO_PROVE if small else _WORK_TO_IMPROVE
            control.allowed = run.tuning.work_to_give_up if run.best is None else enough
        elif run.node_limit < math.inf:
            control.allowed = control.work + searches.START_WORK + run.allowance(sys.maxsize)
        run.check()
        if control.left() <= 0 and not run.proven:
            raise run.limit_error("time limit" if run.time_limit < math.inf else "gave up")


def _search(run: Run) -> None:
    """From both ends, if the goal is one arrangement. Only a time limit brings in threads."""
    ends = [False] if any(ANY in row for row in run.problem.goal_rows) else [False, True]
    memory = min(default_memory_limit(), run.tuning.proof_memory if run.optimal else MEMORY)
    threads = run.threads if run.time_limit < math.inf else 1
    shares = [[end] for end in ends] if threads > 1 and not run.optimal else [ends]
    workers = [_Worker(run, own, memory // len(shares)) for own in shares]

    def cheapest() -> Proof:
        proofs = (each.proof(threads, memory // 2) for worker in workers for each in worker.thresholds)
        return min(proofs, key=lambda proof: proof.work)

    def due() -> Proof | None:
        proof = cheapest()
        return proof if proof.work <= _LEAP * sum(worker.control.work for worker in workers) else None

    def is_worth_going_on() -> bool:
        """Now that no wider search fits in memory."""
        if run.optimal and run.best is not None:
            return run.is_limited or cheapest().work <= _LONGEST_PROOF
        return run.is_limited and not run.optimal

    def go_on(worker: _Worker) -> None:
        while not (run.proven or due()):
            if worker.is_at_memory and not is_worth_going_on():
                raise run.limit_error("memory limit")
            worker.step()

    while not run.proven:
        map_on_threads(threads, go_on, workers, run.check, until=lambda _: True)
        while not run.proven and (proof := due()):
            proof.step()
