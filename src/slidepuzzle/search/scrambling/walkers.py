"""Reach a distance by random walks from the goal, with a proof after each stretch.

Only the costs of solutions steer a walk, never their moves, which may depend on the tables that happen to be
loaded. So a seed always gives the same arrangements.
"""

from __future__ import annotations

import random
import statistics
from collections.abc import Collection

from slidepuzzle._engines.blocks.breadth import farthest
from slidepuzzle._model.deals import redealt
from slidepuzzle._model.labels import MAX_CELLS
from slidepuzzle._model.position import Position
from slidepuzzle._model.problem import Problem
from slidepuzzle.search.scrambling.measured import reach_of
from slidepuzzle.search.solution import Solution

# These numbers are choices.
_FREE_STRETCHES = 12  # after these, the distance is a rare one, and the walk keeps to what brings it nearer
_PATIENCE = 300  # stretches in a row that bring it no nearer
_PATIENCE_WITHIN_REACH = 5000  # where the distance is known to exist, and proofs take milliseconds
_SETBACK_EVERY = 16
_PATIENCE_OF_DEALS, _MOST_LIFTED = 10_000, 5
_MOST_REPEATS = 300  # deals in a row that were met before: there are few others, if any
_TEMPERATURE = 0.1  # of the target: a deal that is worse by so much is kept one time in e


class Walker:
    """Looks for an arrangement that costs ``target``, or failing that, for the nearest among ``wanted``."""

    def __init__(self, solved: Problem, target: int, wanted: range, seed: int) -> None:
        self.target, self._wanted, self._dice = target, wanted, random.Random(seed)
        self._here, self._cost, self._last = solved, 0, -1
        self._proposed = -1
        self._mean_weight = statistics.fmean(solved.tile_weights())
        self._stretches = self._fruitless = 0
        self._nearest = target + 1
        self._patience = _PATIENCE_WITHIN_REACH if reach_of(solved) else _PATIENCE
        self._met: dict[Problem, Solution] = {}

    @property
    def is_tired(self) -> bool:
        return self._fruitless >= self._patience

    def propose(self) -> Problem:
        """Where another stretch ends. A move changes the distance by its price at most, so few overshoot."""
        position, last = Position(self._here), self._last
        actions = round(abs(self.target - self._cost) / self._mean_weight)
        if self._fruitless > _FREE_STRETCHES:
            actions = self._dice.randint(1, 1 + min(self._fruitless // _SETBACK_EVERY, 6))
        for _ in range(max(actions, 1) if self.target or self._stretches else 0):
            pushes = position.all_pushes()
            pushes = pushes if self._here.metric.pushes_lines else [push for push in pushes if len(push) == 1]
            onward = [push for push in pushes if not self._is_futile(position, last, push[0])]
            if push := self._dice.choice(onward or pushes or [range(0)]):
                position.make(push)
                last = push[-1]
        self._proposed = last
        return position.problem

    def _is_futile(self, position: Position, last: int, code: int) -> bool:
        """Whether it takes the last action back, or would have been part of it."""
        if last < 0 or code >> 2 != position.source(last):
            return False
        return code == position.opposite(last) or (self._here.metric.pushes_lines and code & 3 == last & 3)

    def learn(self, problem: Problem, solution: Solution | None) -> None:
        """Take the proof of what was proposed, if it has one."""
        if solution is None:
            self._fruitless += 1
            return
        miss = abs(solution.cost - self.target)
        self._stretches, self._fruitless = (
            self._stretches + 1,
            0 if miss < self._nearest else self._fruitless + 1,
        )
        self._nearest = min(self._nearest, miss)
        if solution.cost in self._wanted:
            self._met[problem] = solution
        if miss <= abs(self._cost - self.target) or self._takes_setback(solution.cost):
            self._here, self._cost, self._last = problem, solution.cost, self._proposed

    def _takes_setback(self, cost: int) -> bool:
        is_free = self._stretches <= _FREE_STRETCHES or self._fruitless % _SETBACK_EVERY == 0
        return is_free and cost < self.target

    def find(self, taken: Collection[Problem]) -> Solution | None:
        """What it has met of what is not taken: at its target, or once it is tired, the nearest."""
        met = (solution for problem, solution in self._met.items() if problem not in taken)
        nearest = min(met, key=lambda solution: abs(solution.cost - self.target), default=None)
        return nearest if nearest and (self.is_tired or nearest.cost == self.target) else None


class Dealer(Walker):
    """For blocks: a stretch puts a few elsewhere, and goes as far from the goal as moves then lead."""

    def __init__(self, origin: Problem, target: int, wanted: range, seed: int) -> None:
        super().__init__(origin, target, wanted, seed)
        self._cost, self._patience = -1 - target, _PATIENCE_OF_DEALS
        self._seen: set[Problem] = set()
        self._repeats = 0

    @property
    def is_tired(self) -> bool:
        return super().is_tired or self._repeats >= _MOST_REPEATS

    def learn(self, problem: Problem, solution: Solution | None) -> None:
        self._repeats = self._repeats + 1 if problem in self._seen else 0
        self._seen.add(problem)
        super().learn(problem, solution)

    def _takes_setback(self, cost: int) -> bool:
        loss = abs(cost - self.target) - abs(self._cost - self.target)
        return loss < _TEMPERATURE * self.target * self._dice.expovariate(1)

    def propose(self) -> Problem:
        """Deals that are seen to be unsolvable are not proposed, but count as stretches."""
        while True:
            deal = redealt(
                self._here, self._dice.randint(1, _MOST_LIFTED) if self._cost >= 0 else MAX_CELLS, self._dice
            )
            if (found := farthest(deal, self.target, self._dice)) or self.is_tired:
                return found or deal
            self._fruitless += 1
