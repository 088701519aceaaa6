"""Exhaustive searches of a puzzle from one end, to rising thresholds.

Each proves a bound. Their work grows so regularly that it foretells what a proof of the best solution takes.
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
_REGULAR_WORK, _REGULAR_GROWTH = 100, 16  # smaller searches, or ones more alike, say little of the slope
_GAIN_A_MEMBER = 3  # the work is so many times less for each further tile in a group
_PATIENCE = 4  # a search is given up at so many times its expected work
_FIRST_WORK = 5000
_HOPE = 1.2  # a proof is tried if it is expected to take up to so many times the time that is left
_MOST_EXPONENT = 100


class Proof(NamedTuple):
    work: float
    """What it is expected to take; infinite if that is unknown, or beyond the limits."""
    step: Callable[[], None]


class _Measure(NamedTuple):
    threshold: int
    size: int
    """Of the tables' groups."""
    work: float


class Thresholds:
    def __init__(self, end: End, control: AdaptiveWidth) -> None:
        self.work = 0.0
        self._end, self._control = end, control
        self._measures = [_Measure(0, 0, 1.0)]
        self._slope = 0.0  # of the work's logarithm; 0 until it is known
        self._rate = math.inf  # work a second, on one thread

    def next_work(self) -> float:
        """Infinite until there are a solution and tables."""
        is_ready = self._end.run.best is not None and self._end.tables.size
        return search.START_WORK + self._expected(self._next()) if is_ready else math.inf

    def step(self) -> None:
        self._search(self._next(), 1)

    def proof(self, threads: int, memory: float) -> Proof:
        """With the size of groups that makes it cheapest."""
        end, control, size = self._end, self._control, self._end.tables.size
        if not self._slope:
            return Proof(math.inf, self.step)
        searching = self._expected(end.limit)
        works = [searching] + [
            searching / _GAIN_A_MEMBER**more + guide.work_to_build(end.graph, size + more, memory)
            for more in (1, 2)
        ]
        work = min(works)
        if work > min(control.allowed - control.work, _HOPE * threads * end.run.time_left * self._rate):
            return Proof(math.inf, self.step)
        return Proof(work, functools.partial(self._prove, size + works.index(work), threads))

    def _prove(self, size: int, threads: int) -> None:
        """Search for all that would beat the best solution; but with new tables, only measure anew."""
        self._end.grow_tables(size, self._control, threads)
        self._search(self._end.limit if self._measures[-1].size == size else self._next(), threads)

    def _next(self) -> int:
        end, last, stride = self._end, self._measures[-1], self._end.graph.stride
        first = next((each for each in self._measures if each.size == end.tables.size), last)
        rise = math.log(_GROWTH) / self._slope if self._slope else (last.threshold - first.threshold) / 2
        threshold = last.threshold + max(round(rise), stride) * (last.size == end.tables.size)
        return min(end.limit, end.rounded_up(max(end.least, threshold)))

    def _expected(self, threshold: int) -> float:
        last = self._measures[-1]
        exponent = self._slope * (threshold - last.threshold)
        exponent -= math.log(_GAIN_A_MEMBER) * (self._end.tables.size - last.size)
        return last.work * math.exp(min(exponent, _MOST_EXPONENT))

    def _search(self, threshold: int, threads: int) -> None:
        end, control = self._end, self._control
        most = min(_PATIENCE * (self._expected(threshold) + _FIRST_WORK), control.allowed - control.work)
        scores, before, began = end.tables.guide(), control.work, clock.now()
        task = search.Query(end.graph, scores, end.values, lambda: min(threshold, end.limit), end.offer)
        bound = search.backtrack(task, control, most, threads)
        self.work += control.work - before
        work = max(control.work - before - search.START_WORK, 1.0)
        self._rate = work / threads / max(clock.now() - began, 1e-9)
        if bound is not None:
            end.prove(bound)
        if bound is None or bound <= task.limit():
            work = _PATIENCE * max(work, most)
        for earlier in self._measures:
            is_alike = earlier.size == end.tables.size and earlier.threshold < threshold
            if is_alike and _REGULAR_WORK <= earlier.work <= work / _REGULAR_GROWTH:
                self._slope = math.log(work / earlier.work) / (threshold - earlier.threshold)
        self._measures.append(_Measure(threshold, end.tables.size, work))
