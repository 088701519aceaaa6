"""The exact distances along someone's moves. Each proof starts from what the one beside it has shown."""

from __future__ import annotations

import bisect
import contextlib
import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from slidepuzzle._engines import schedule
from slidepuzzle._engines.engine import Offer
from slidepuzzle._engines.run import Run
from slidepuzzle._model.paths import Step, undone
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.replay import Attempt
from slidepuzzle.errors import SearchLimitError

_SECONDS_FOR_A_SLOW_PROOF = 3.0


class Way(NamedTuple):
    """A solution that is proven to be the cheapest."""

    cost: int
    steps: list[Step]


def new_run(problem: Problem) -> Run:
    return Run(problem, threads=None, is_checked=True)


def search(run: Run, seconds: float | None, *, improve: bool = False) -> None:
    """Try for a proof, for so long or else with a default effort. With ``improve``, a solution counts too."""
    if run.proven:
        return
    offer = schedule.best_offer(run.problem)
    if offer == Offer.SLOW_PROOF:
        seconds = seconds and seconds / (1 + improve)
        _solve(run, True, _SECONDS_FOR_A_SLOW_PROOF if seconds is None else seconds)
        if improve and not run.proven:
            _solve(run, None, seconds)
    else:
        ends_itself = offer > Offer.SLOW_PROOF or (offer == Offer.ANYTIME_PROOF and seconds is not None)
        _solve(run, ends_itself or None, seconds)


def _solve(run: Run, optimal: bool | None, seconds: float | None) -> None:
    run.optimal, run.time_limit = optimal, math.inf if seconds is None else run.elapsed + seconds
    with contextlib.suppress(SearchLimitError):
        schedule.solve(run)


class Distances:
    """``first`` is the way from the start, if that is proven. The seconds are for all searches together."""

    def __init__(self, start: Problem, made: Attempt, first: Way | None, seconds: float | None) -> None:
        self._start, self._made, self._seconds = start, made, seconds
        self._steps, self._ends = list(start.replay(made.path)), [0, *made.ends]
        self._is_solved = made.end.is_solved()
        self._known: dict[bytes, tuple[Problem, Way]] = {}
        self._at: list[tuple[Problem, Way] | None] = [None] * len(self._ends)
        reached = self._sweep(range(len(self._ends)), start, first) if first else 0
        self._sweep(range(len(self._ends) - 1, reached, -1), made.end, None)
        self.costs = tuple(each and each[1].cost for each in self._at)

    def move(self, index: int) -> list[Step]:
        return self._steps[self._ends[index] : self._ends[index + 1]]

    def _sweep(self, indexes: range, position: Problem, way: Way | None) -> int:
        """Prove one position after another, as far as that works. Return the index where it stopped."""
        for index in indexes:
            between = [] if index == indexes[0] else self.move(index - (indexes.step > 0))
            between = between if indexes.step > 0 else undone(between)
            position = position.after(position.path(between))
            left = len(self._steps) - self._ends[index]
            may_be_best = self._is_solved and way and left <= len(way.steps) + len(between)
            rest = self._steps[self._ends[index] :] if may_be_best else None
            if not (found := self._prove(position, way, between, rest)):
                return index
            self._at[index], way = found, found[1]
        return indexes.stop

    def _prove(
        self, position: Problem, near: Way | None, between: list[Step], rest: list[Step] | None = None
    ) -> tuple[Problem, Way] | None:
        """``near`` is the way from a position that is the steps ``between`` away, and ``rest`` a solution."""
        if (key := position.tiles.tobytes()) not in self._known:
            run = new_run(position)
            if rest is not None:  # it wins a tie, so that the rest of a perfect answer takes no search
                run.offer(position.path(rest))
            if near is not None:
                run.prove(near.cost - position.price(between))
                is_on_it = near.steps[: len(between)] == between
                steps = near.steps[len(between) :] if is_on_it else undone(between) + near.steps
                run.offer(position.path(steps))
            search(run, self._seconds and self._seconds / 2)
            if self._seconds:
                self._seconds = max(0.0, self._seconds - run.elapsed)
            if run.best is None or not run.proven:
                return None
            self._known[key] = position, Way(run.cost, list(position.replay(run.best)))
        return self._known[key]

    @cached_property
    def _action_starts(self) -> list[int]:
        starts: list[int] = self._start.metric.starts(self._made.path).tolist()
        return starts

    def _action(self, index: int) -> list[Step]:
        """The steps so far of an action that the next move may join."""
        if self._start.metric.joins is None or not (end := self._ends[index]):
            return []
        return self._steps[self._action_starts[bisect.bisect_left(self._action_starts, end) - 1] : end]

    def _onward(self, index: int) -> Way | None:
        """The cheapest way on. That may be below the distance, as a slide that has begun can go further."""
        if (here := self._at[index]) is None or not (action := self._action(index)):
            return here and here[1]
        best, price = here[1], self._start.price
        for position, more in _continuations(here[0], action):
            if (there := self._prove(position, here[1], more)) is None:
                return None
            if (cost := price(action + more) - price(action) + there[1].cost) < best.cost:
                best = Way(cost, more + there[1].steps)
        return best

    def judge(self) -> dict[int, list[Step] | None]:
        """For each move that is proven to raise the cost, a better action; for each in doubt, None."""
        found: dict[int, list[Step] | None] = {}
        after, price, metric = self._onward(0), self._start.price, self._start.metric
        for index in range(len(self._made.ends)):
            before, after = after, self._onward(index + 1)
            if before is None or after is None:
                found[index] = None
                continue
            action = self._action(index)
            if price(action + self.move(index)) - price(action) + after.cost > before.cost:
                ends = [*metric.starts(self._start.path(before.steps)).tolist()[1:], len(before.steps)]
                found[index] = before.steps[: ends[0]]
        return found


def _continuations(position: Problem, action: list[Step]) -> Iterator[tuple[Problem, list[Step]]]:
    """Each other position in which an action can end, and the steps that lead there."""
    found, seen = [(position, list[Step]())], {position}
    for here, more in found:
        for step in here.legal_steps():
            joins = len(here.metric.starts(here.path([(more or action)[-1], step]))) == 1
            if joins and (there := here.after(here.path([step]))) not in seen:
                seen.add(there)
                found.append((there, [*more, step]))
                yield found[-1]
