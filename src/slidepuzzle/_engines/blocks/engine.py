"""The search of blocks, as a row of the table of engines.

What breadth first cannot exhaust goes to two searches in turns. A* proves, and a guided search finds
solutions, each time with more regard to their cost. Without a limit that ends after about 10 s while there is
no solution, and else after 3. They keep about 1 GB at most; with ``optimal=True``, 4 GB or half of the
machine's.
"""

from __future__ import annotations

import random

from slidepuzzle._engines.beams.width import memory_for
from slidepuzzle._engines.blocks import best, breadth
from slidepuzzle._engines.blocks.best import A_STAR, BestFirst
from slidepuzzle._engines.blocks.best_kernel import Priorities
from slidepuzzle._engines.blocks.kinds import Kinds, kinds_of
from slidepuzzle._engines.blocks.placements_kernel import METRICS
from slidepuzzle._engines.blocks.routes_kernel import EXHAUSTED, FOUND, FULL, PAUSED
from slidepuzzle._engines.engine import Offer
from slidepuzzle._engines.run import Run
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.worker import Need

# These numbers are choices. No bound rests on them.
_WORK_A_NODE = 10  # so that effort is counted as it is for tiles
_WORK_TO_IMPROVE, _WORK_IN_HASTE = 1.2e7, 2e5
_SHARE_BESIDE_PROOF = 0.25  # of the work of A*, for a guided search that only has to lower its limit
_BREADTH_SHARE = 0.6  # of a limit, as it finds nothing until its end
_GUIDED_MEMORY = 0.25
_STEP, _BLOCKERS, _REPEATS = 8, (0, 2, 4, 8), (0, 2, 2, 8, 8, 16)
_FIRST_WEIGHTS = Priorities(1, _STEP, 4, 12, 8)
_RISE, _FALL, _MOST_ACTION = 2.0, 0.7, 64.0
_FIRST_PATIENCE, _LEAST_PATIENCE, _PATIENCE_GROWTH = 4e7, 3e6, 1.3  # in work


def accepts(problem: Problem) -> Offer:
    return Offer.ANYTIME_PROOF if problem.has_blocks and problem.metric.name in METRICS else Offer.NOTHING


def needs(problem: Problem) -> list[Need]:
    return [best.KERNELS, breadth.KERNELS]


def search(run: Run) -> None:
    if run.is_limited and not run.optimal and run.best is None:
        with run.within(_BREADTH_SHARE):
            breadth.search(run)
    else:
        breadth.search(run)
    if not run.proven:
        _take_turns(run)


def _take_turns(run: Run) -> None:
    kinds, firsts = kinds_of(run.problem)
    memory = memory_for(run)
    guide = _Guide(run, kinds, firsts, int(_GUIDED_MEMORY * memory))
    proof: BestFirst | None = BestFirst(run, kinds, firsts, A_STAR, memory - guide.memory)
    proving = 0
    while not run.proven:
        run.check()
        if proving + guide.work > _WORK_A_NODE * run.default_work(_WORK_IN_HASTE, _WORK_TO_IMPROVE):
            raise run.limit_error("gave up")
        share = _SHARE_BESIDE_PROOF if run.optimal and run.best is not None else 1
        if proof and (guide.is_done or guide.work > share * proving):
            status, proving = proof.step(), proof.work
            if status == FULL:
                proof, guide.memory = None, memory
        elif guide.is_done or (run.optimal and not proof):
            raise run.limit_error("memory limit")
        else:
            guide.step()


class _Guide:
    """One guided search after another. The cost counts for more after a success, and else for less."""

    def __init__(self, run: Run, kinds: Kinds, firsts: list[int], memory: int) -> None:
        self.memory, self.work = memory, 0
        self.is_done = False
        """Whether a search has seen all that could beat the best solution. Only A* makes that a proof."""
        self._run, self._kinds, self._firsts, self._dice = run, kinds, firsts, random.Random(0)
        self._search: BestFirst | None = None
        self._weights, self._action, self._patience = _FIRST_WEIGHTS, 1.0, _FIRST_PATIENCE

    def step(self) -> None:
        run = self._run
        search = self._search = self._search or BestFirst(
            run, self._kinds, self._firsts, self._weights, self.memory
        )
        before, status = search.work, search.step()
        self.work, self.is_done = self.work + search.work - before, status == EXHAUSTED
        if status == FOUND:
            self._action, self._patience = _RISE * self._action, max(_LEAST_PATIENCE, 4 * search.work)
        elif status != PAUSED or search.work > self._patience:
            self._action, self._patience = max(1.0, _FALL * self._action), _PATIENCE_GROWTH * self._patience
        else:
            return
        blocker, repeat = self._dice.choice(_BLOCKERS), self._dice.choice(_REPEATS)
        self._search, self._action = None, min(self._action, _MOST_ACTION)
        self._weights = Priorities(round(self._action), _STEP, blocker, blocker + _STEP, repeat)
