"""Exhaustive searches of a puzzle from one end, to rising thresholds.

Each proves a bound. Their work grows so regularly that two foretell what a proof of the best solution takes.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from slidepuzzle._engines.beams.width import AdaptiveWidth
from slidepuzzle._engines.general import guide, search
from slidepuzzle._engines.general.end import End
from slidepuzzle._runtime import clock

# These numbers are choices, made on random boards with walls. No bound rests on them.
_GROWTH = 5  # from one threshold to the next, where the costs allow a choice
_REGULAR_WORK = 5000
_GAIN_A_MEMBER = 3  # in work, for each further tile in a group
_PATIENCE = 4  # a search is given up at so many times its expected work
_HOPE = 1.2  # a proof is tried if it is expected to take up to so many times the time that is left
_MOST_EXPONENT = 100


class Proof(NamedTuple):
    work: float
    """What it is expected to take; infinite if that is unknown, or beyond the limits."""
    step: Callable[[], None]


class Thresholds:
    def __init__(self, end: End, control: AdaptiveWidth) -> None:
        self.work = 0.0
        self._rate = math.inf  # work a second, on one thread
        self._end, self._control = end, control
        self._last, self._last_work, self._size = -1, 1.0, 0
        self._rise, self._slope = 0, math.inf

    def next_work(self) -> float:
        """Infinite until there are a solution and tables."""
        is_ready = self._end.run.best is not None and self._end.tables.size
        return search.START_WORK + self._expected(self._next()) if is_ready else math.inf

    def step(self) -> None:
        self._search(self._next())

    def proof(self, threads: int, memory: int) -> Proof:
        """With the size of groups that makes it cheapest."""
        end, control, size = self._end, self._control, self._end.tables.size
        if self._last_work < _REGULAR_WORK or not self._rise:
            return Proof(math.inf, self.step)
        searching = self._expected(end.limit)
        works = [
            searching / _GAIN_A_MEMBER**more
            + guide.work_to_build(end.graph, size + more, memory) * bool(more)
            for more in range(3)
        ]
        work = min(works)
        if work > min(control.allowed - control.work, _HOPE * threads * end.run.time_left * self._rate):
            return Proof(math.inf, self.step)
        return Proof(work, functools.partial(self._prove, size + works.index(work), threads))

    def _prove(self, size: int, threads: int) -> None:
        """Build larger tables and measure anew; or else search for all that would beat the best solution."""
        is_ready = size == self._end.tables.size
        self._end.grow_tables(size, self._control, threads)
        self._search(self._end.limit if is_ready else min(self._last, self._end.limit), threads)

    def _next(self) -> int:
        end, stride = self._end, self._end.graph.stride
        rise = min(2 * self._rise, round(math.log(_GROWTH) / self._slope))
        threshold = max(end.least, self._last + max(rise, stride))
        return end.limit - max(0, end.limit - threshold) // stride * stride

    def _expected(self, threshold: int) -> float:
        slope = self._slope if self._rise else 0
        exponent = min(slope * (threshold - self._last), _MOST_EXPONENT)
        return (
            self._last_work
            * math.exp(exponent)
            / float(_GAIN_A_MEMBER ** (self._end.tables.size - self._size))
        )

    def _search(self, threshold: int, threads: int = 1) -> None:
        end, control = self._end, self._control
        most = min(_PATIENCE * (self._expected(threshold) + _REGULAR_WORK), control.allowed - control.work)
        task = search.Task(
            end.graph, end.tables.guide(end.graph), end.values, lambda: min(threshold, end.limit), end.offer
        )
        before, began = control.work, clock.now()
        bound = search.backtrack(task, control, most, threads)
        work = max(control.work - before - search.START_WORK, 1.0)
        self.work, self._rate = (
            self.work + control.work - before,
            work / threads / max(clock.now() - began, 1e-9),
        )
        if bound is not None:
            end.prove(bound)
        if bound is None or bound <= task.limit():
            work = _PATIENCE * max(work, most)
        if threshold > self._last >= 0:
            if self._size == end.tables.size or not self._rise:
                self._slope = math.log(max(work / self._last_work, 1.1)) / (threshold - self._last)
            self._rise = threshold - self._last
        self._last, self._last_work, self._size = threshold, work, end.tables.size
