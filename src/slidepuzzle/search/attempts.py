"""The things that one thread of the anytime policy can try. Each offers what it finds to the run."""

from __future__ import annotations

import numpy as np

from slidepuzzle._options import Array
from slidepuzzle.moves import Moves
from slidepuzzle.search.beam_driver import run_beam
from slidepuzzle.search.pace import NARROWEST, Budget
from slidepuzzle.search.pattern_beam import pattern_task, weights_for
from slidepuzzle.search.region import Region, manhattan
from slidepuzzle.search.shortening import route_of, slide_window
from slidepuzzle.search.stages import Plan, solve_in_stages
from slidepuzzle.tables.views import Views

_VARIETY = 0.25  # the spread of the logarithm of a varied weight
_NEAR = 12  # with at most this between the bounds, an exhaustive search may close the gap
_WORK_A_SLICE = 6000  # of shortening
_SHORT_ENOUGH = 60
_FIRST_WINDOW = 12
_WINDOW_GROWTH = 4
_ENDING = 20  # the last moves of a solution, which a narrow beam finds as well as a wide one


class Attempts:
    def __init__(
        self, budget: Budget, views: Views | None, rng: np.random.Generator, *, varied: bool = False
    ) -> None:
        self._budget, self._views, self._rng, self._varied = budget, views, rng, varied
        self._run = run = budget.run
        self._labels = run.frame.labels(run.board.tiles)
        self._window = _FIRST_WINDOW
        self._first = True

    @property
    def _best(self) -> Moves:
        assert self._run.best is not None
        return self._run.best

    def expected_moves(self) -> float:
        """The levels that beams from the start will take."""
        return self._levels(self._labels, len(self._best))

    def from_start(self, width: int) -> None:
        self._search(self._labels, Moves(), len(self._best), width)

    def from_midway(self) -> None:
        """Solve anew from some way along the best solution, as widely as the effort allows."""
        best, frame, work = self._best, self._run.frame, self._budget.left()
        tail = int(min(len(best) * self._rng.uniform(0.3, 0.9), work / NARROWEST / 4)) + 1
        region = Region(np.arange(frame.geometry.cells), frame.geometry)
        region.follow(frame.directions(best[-tail:].inverse()))
        self._varied = True
        self._search(region.labels, best[:-tail], tail, max(NARROWEST, int(work / tail)))

    def polish(self, work: float) -> None:
        """Spend up to this work on exhaustive search: of the whole solution if it is near, else of windows."""
        run, budget, best = self._run, self._budget, self._best
        whole = len(best) - run.lower_bound <= _NEAR
        if budget.left() <= 0 or (len(best) <= _SHORT_ENOUGH and not whole) or (self._views and not whole):
            return
        end = budget.work + work

        def go_on(expanded: int, generated: int) -> bool:
            run.spend(expanded, generated)
            budget.charge(_WORK_A_SLICE)
            budget.check()
            return budget.work < end and budget.left(len(best) * 5e-9) > 0

        window = len(best) if whole else self._window
        route, complete = slide_window(route_of(run.board, best), window, max(1, window // 3), go_on)
        run.offer(run.frame.moves(route.directions))
        if complete and window >= len(best):
            run.prove(len(route.directions))
        elif complete:
            self._window += _WINDOW_GROWTH

    def compile(self) -> None:
        self.from_start(NARROWEST)
        slide_window(route_of(self._run.board, self._best), _FIRST_WINDOW, 1, lambda *_: False)

    def _levels(self, labels: Array, known: int) -> float:
        distance = manhattan(labels, self._run.frame.geometry)
        likely = min(known, 1.7 * distance + 6 * min(distance, len(labels)))
        return max(likely - _ENDING, likely / 2, 1) if self._views else max(1.2 * likely, 1)

    def _search(self, labels: Array, head: Moves, known: int, width: int) -> None:
        """Look for a solution of ``labels`` in fewer moves than ``known``."""
        run, budget = self._run, self._budget
        budget.widest, budget.expected = width, self._levels(labels, known)
        factor = float(self._rng.lognormal(0, _VARIETY)) if self._varied else 1.0
        first, self._first = self._first, False
        budget.charge(1000)
        if self._views:
            weights = weights_for(run.frame.geometry)
            task, least = pattern_task(
                labels, self._views, weights._replace(square=round(weights.square * factor)), known - 2
            )
            if not head:
                run.prove(least)
            if not 0 < least < known:
                return
            outcome = run_beam(task, budget)
            if outcome.finished:
                run.offer(head + run.frame.moves(outcome.directions))
            if outcome.finished or not first:
                return
        plan, region = Plan(), Region(labels, run.frame.geometry)
        if self._varied:
            plan = plan._replace(
                whole=plan.whole._replace(square=round(plan.whole.square * factor)), price=plan.price * factor
            )
        if solve_in_stages(region, budget, plan, known - 2):
            run.offer(head + region.moves(run.frame))
