"""How a puzzle's effort is spent.

Searches grow wider until one drops nothing, which proves its answer, or that there is none. Once there is a
solution, the board's beams and the rising thresholds get their shares. When those foretell a proof that is
within reach, all threads turn to it, from the cheaper end.

Without a limit this ends after a fixed effort: about 10 s while there is no solution, and then 3 s up to 16
open cells and 1 s above. It keeps about 1 GB at most; with ``optimal=True``, 4 GB or half of the machine's.
"""

from __future__ import annotations

import math
import sys

from slidepuzzle._engines.beams.rooms import RoomAttempts
from slidepuzzle._engines.beams.width import AdaptiveWidth, memory_for
from slidepuzzle._engines.general.end import End
from slidepuzzle._engines.general.search import START_WORK
from slidepuzzle._engines.general.thresholds import Proof, Thresholds
from slidepuzzle._engines.general.widening import Widening
from slidepuzzle._engines.pebbles import engine as pebbles
from slidepuzzle._engines.run import Run
from slidepuzzle._model.problem import ANY_NUMBER, Problem
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._tables.selection import QUICK_PROOF_CELLS

# These numbers are choices. Work is in expanded nodes.
_WORK_TO_PROVE, _WORK_TO_IMPROVE, _WORK_IN_HASTE = 1.6e7, 5e6, 4e5
_LONGEST_PROOF = 5e10  # about an hour
_LEAP = 20  # a proof is due once it takes at most so many times the work so far
_THRESHOLDS_SHARE, _THRESHOLDS_START = 0.25, 20_000  # of all work; and what they get besides
_BACKWARDS_SHARE = 0.25  # of the widening forwards, once there is a solution
_BEAMS_SHARE, _CLUMSY_BEAMS_SHARE = 1.0, 0.2  # of the widening, with one blank and with more
_TABLES_MEMORY = 0.375  # of all, for each end
_FIRST_WIDTH, _GROWTH = 100, 4
_BEAMS_ABOVE_CELLS = 16


def takes_beams(problem: Problem) -> bool:
    """Whether the board's beams are worth their time."""
    return problem.tiles.size > _BEAMS_ABOVE_CELLS and pebbles.fits(problem)


def spend(run: Run) -> None:
    """From both ends, if the goal is one arrangement. Only a time limit brings in threads."""
    ends = [False] if ANY_NUMBER in run.problem.goal.tiles else [False, True]
    memory = memory_for(run)
    threads = run.timed_threads
    shares = [[end] for end in ends] if threads > 1 else [ends]
    workers = [_Worker(run, own, memory // len(shares)) for own in shares]

    def cheapest() -> Proof:
        room = _TABLES_MEMORY * memory
        proofs = (each.proof(threads, room) for worker in workers for each in worker.thresholds)
        return min(proofs, key=lambda proof: proof.work)

    def due() -> Proof | None:
        proof = cheapest()
        return proof if proof.work <= _LEAP * sum(worker.control.work for worker in workers) else None

    def goes_on_at_memory() -> bool:
        if run.optimal and run.best is not None:
            return run.is_limited or cheapest().work <= _LONGEST_PROOF
        return run.is_limited and not run.optimal

    def go_on(worker: _Worker) -> None:
        while not (run.proven or due()):
            if worker.is_at_memory and not goes_on_at_memory():
                raise run.limit_error("memory limit")
            worker.step()

    while not run.proven:
        map_on_threads(threads, go_on, workers, run.check, until=lambda _: True)
        while not run.proven and (proof := due()):
            proof.step()
            for worker in workers:
                worker.allow()


class _Worker:
    """The searches of one thread, from one end or both."""

    def __init__(self, run: Run, backwards: list[bool], memory: int) -> None:
        ends = self._ends = [End(run, each) for each in backwards]
        self._run, self._memory, self.control = run, memory, AdaptiveWidth(run, math.inf, memory)
        self.thresholds = [Thresholds(end, self.control) for end in ends]
        self._widenings = [Widening(end, self.control) for end in ends]
        self._beams = _Beams(self.control, backwards) if takes_beams(run.problem) else None
        self.allow()

    @property
    def is_at_memory(self) -> bool:
        return any(each.is_at_memory for each in self._widenings)

    def step(self) -> None:
        """One search, of the kind that is behind its share."""
        run, control, beams, widenings = self._run, self.control, self._beams, self._widenings
        if (left := control.left()) <= 0 and not run.proven:
            run.check()
            raise run.limit_error("time limit" if run.is_timed else "gave up")
        thresholds = min(self.thresholds, key=lambda each: each.work)
        spare = _THRESHOLDS_SHARE * control.work - sum(each.work for each in self.thresholds)
        if thresholds.next_work() < min(spare + _THRESHOLDS_START, left):
            thresholds.step()
        elif beams and beams.work <= beams.share * sum(each.work for each in widenings):
            beams.step()
        else:
            share = 1.0 if run.best is None else _BACKWARDS_SHARE
            (widenings[-1] if widenings[-1].work < share * widenings[0].work else widenings[0]).step()
        self.allow()

    def allow(self) -> None:
        """Set the work and the memory for searches, by what is known now."""
        run, control = self._run, self.control
        control.memory = max(self._memory - sum(end.tables.bytes for end in self._ends), self._memory // 4)
        if not run.is_limited and not run.optimal:
            small = sum(run.problem.is_open) <= QUICK_PROOF_CELLS
            control.allowed = run.default_work(_WORK_IN_HASTE, _WORK_TO_PROVE if small else _WORK_TO_IMPROVE)
        elif run.node_limit < math.inf:
            control.allowed = control.work + START_WORK + run.allowance(sys.maxsize)


class _Beams:
    """Ever wider beams under the fitted score, from each end in turn. They prove nothing, but find more."""

    def __init__(self, control: AdaptiveWidth, ends: list[bool]) -> None:
        self.work, self._control, self._count = 0.0, control, 0
        self.share = _BEAMS_SHARE if len(control.run.problem.blanks) == 1 else _CLUMSY_BEAMS_SHARE
        self._ends = [RoomAttempts(control, int(end)) for end in ends]

    def step(self) -> None:
        control, (size, end) = self._control, divmod(self._count, len(self._ends))
        before, attempts = control.work, self._ends[end]
        attempts.solve_ending(0, _FIRST_WIDTH * _GROWTH ** min(size, 20))
        attempts.varied, control.reserve = True, 0.0
        self.work, self._count = self.work + control.work - before, self._count + 1
