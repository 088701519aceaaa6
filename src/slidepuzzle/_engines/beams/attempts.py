"""What one thread of the widening beams can try, and in which order. Each attempt offers what it finds."""

from __future__ import annotations

import abc
import contextlib
from collections.abc import Callable

import numpy as np

from slidepuzzle._engines.beams.pair_score import MAX_CELLS
from slidepuzzle._engines.beams.width import MEMORY, NARROWEST, AdaptiveWidth
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.shortening.route import OutOfEffortError, Route
from slidepuzzle._engines.side import Side
from slidepuzzle._model.paths import Path
from slidepuzzle._runtime.threads import map_on_threads

FIXED_WORK = 1_600_000
"""The effort without a limit: 0.2 to 0.4 s."""

# These numbers are choices. They share out the effort, and never bear on whether a solution is valid.
VARIETY = 0.2  # the spread of the logarithm of a varied weight
NEAR = 12  # with at most this between the bounds, an exhaustive search may close the gap
WORK_AN_ATTEMPT = 1000
WORK_A_SLICE = 6000  # of shortening
_FIRST_WINDOW, _WINDOW_GROWTH = 12, 4
_CLUMSY = 1.8  # only a solution this many times its lower bound has windows that are worth a search
_ENDING = 20  # the last moves of a solution, which a narrow beam finds as well as a wide one
_FIRST_WIDTH, _GROWTH = 48, 8
_HOPELESS_WIDTH = 0.25  # a beam would get too little of the way to repay constructing the rest again
_FILLS_MEMORY = 1_000_000  # so that a wider beam would only be the same one again
# Each further thread needs this much more width and time, or the threads only queue for the GIL.
_WIDTH_A_THREAD, _SECONDS_A_THREAD = 40, 0.008
_SECONDS_A_LINE = 1e-4  # to construct it, beside its moves


class Attempts(abc.ABC):
    """The run must have a solution. Odd seeds solve from the other end if they can; others above 0 vary."""

    seconds_a_move: float
    seconds_a_copied_move: float
    """Generous times for the steps that cannot be left out: constructing moves, and handling them."""

    def __init__(self, control: AdaptiveWidth, seed: int, can_turn: bool) -> None:
        self.control, self.run = control, control.run
        self.side = Side.of(self.run.problem, can_turn and seed % 2 == 1)
        self.rng, self.varied = np.random.default_rng(seed), seed > self.side.inverse
        self._window = _FIRST_WINDOW

    @abc.abstractmethod
    def distance(self) -> int:
        """The sum of the tiles' distances at the start."""

    @abc.abstractmethod
    def solve_ending(self, tail: int, width: int) -> None:
        """Solve anew from so many moves before the end of this side's best; from the start for 0."""

    @property
    def best(self) -> Path:
        assert self.run.best is not None
        return self.run.best

    def affordable_width(self) -> float:
        """The width at which an attempt from the start would use all the effort that is left."""
        self.estimate(self.distance(), len(self.best.letters))
        return self.control.left() / self.control.expected

    def widen(self) -> None:
        """Widen by leaps, so that the last beam gets most of the effort; then use up what it leaves."""
        control, width = self.control, _FIRST_WIDTH
        while (affordable := self.affordable_width()) > _HOPELESS_WIDTH:
            last = affordable < _GROWTH * width or width > _FILLS_MEMORY
            before = control.work
            self.solve_ending(0, max(NARROWEST, int(2 * affordable)) if last else width)
            self.polish((control.work - before) / 16)
            if last:
                break
            width *= _GROWTH
        control.reserve, self.varied = len(self.best.letters) * self.seconds_a_copied_move, True
        while control.width(0):
            work = control.left()
            tail = 1 + int(
                max(0, min(len(self.best.letters) * self.rng.uniform(0.4, 1), work / NARROWEST / 8))
            )
            self.solve_ending(tail, max(NARROWEST, int(work / tail)))
            self.polish(control.left() / 3)

    def polish(self, work: float) -> None:
        """Spend some work on exhaustive search: of the whole solution if that may end, else of windows."""
        run, control, best = self.run, self.control, self.best
        control.reserve = len(best.letters) * self.seconds_a_copied_move
        near = run.problem.is_textbook and run.cost - run.lower_bound <= NEAR
        is_worth_it = near or run.cost > _CLUMSY * run.lower_bound
        if control.left() <= 0 or not (is_worth_it and run.problem.counts_moves) or best.targets:
            return
        route, end = Route(run.problem, best.letters), control.work + work

        def check(fraction: float | None = None) -> None:
            run.spend(route.expanded, route.generated)
            control.charge(max(WORK_A_SLICE, route.expanded))
            if (control.work >= end or not control.width(0)) and fraction != 1:
                raise OutOfEffortError

        window = len(route) if near else self._window
        with contextlib.suppress(OutOfEffortError):
            route.slide_window(window, 1 + window // 3, check, run.allowance)
            if window < len(best.letters):
                self._window += _WINDOW_GROWTH
            elif run.problem.is_textbook:  # other rules have other goals than the one that this reaches
                run.prove(len(route))
        run.offer(Path(route.letters))

    def estimate(self, distance: int, known: int) -> None:
        """Tell the width control what tiles at this distance will take, given a solution's length."""
        cells = self.run.problem.tiles.size
        likely = min(known, 1.7 * distance + 6 * min(distance, cells))
        levels = max(likely - _ENDING, likely / 2) if cells <= MAX_CELLS else 1.25 * likely
        self.control.expected = max(levels, 1)
        constructing = (
            2 * likely * self.seconds_a_move + min(sum(self.run.problem.shape), distance) * _SECONDS_A_LINE
        )
        self.control.reserve = constructing + len(self.best.letters) * self.seconds_a_copied_move

    def distance_weight(self) -> float:
        return self.rng.lognormal(0, VARIETY / 2) if self.varied else 1.0


def search(run: Run, attempts: Callable[[AdaptiveWidth, int], Attempts], work: float, threads: int) -> None:
    """Each thread widens on its own, with its own end or scores: the best of their beams is kept."""
    if threads > 1:
        width = attempts(AdaptiveWidth(run, work, MEMORY), 0).affordable_width()
        threads = min(
            threads, 1 + int(max(0, min(width / _WIDTH_A_THREAD, run.time_left / _SECONDS_A_THREAD)))
        )

    def work_on(seed: int) -> None:
        attempts(AdaptiveWidth(run, work, MEMORY // threads), seed).widen()

    map_on_threads(threads, work_on, range(threads), run.check)
