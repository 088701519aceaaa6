"""Sets of distinct problems with proven costs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from slidepuzzle._engines.blocks.deals import NODES_A_DEAL
from slidepuzzle._engines.engine import Offer
from slidepuzzle._engines.schedule import best_offer
from slidepuzzle._face import Face
from slidepuzzle._model.cells import ShapeLike
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.metrics import MetricName, as_metric
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import RngLike, as_board_count, as_count, as_rng, brief, is_integer
from slidepuzzle._runtime.reporter import Reporter
from slidepuzzle.board import BoardLike
from slidepuzzle.errors import InvalidOptionError, SearchLimitError
from slidepuzzle.progress import ProgressCallback
from slidepuzzle.search.many import iter_solutions, solve_many
from slidepuzzle.search.prepare import example_of
from slidepuzzle.search.scrambling.layers import layers_of
from slidepuzzle.search.scrambling.measured import reach_of
from slidepuzzle.search.scrambling.walkers import Dealer, Walker
from slidepuzzle.search.solution import Given, Solution
from slidepuzzle.search.solve import solve

_MOST_COST = 1_000_000
_LISTED_CELLS, _LISTED_A_LEVEL = 2_000_000, 8  # in all arrangements; 3x3 has 1.6 million
_WALKERS_AT_ONCE = 256
_SECONDS_A_PROOF = 60.0
# By metric, for boards of up to so many cells: the distances up to which proofs are quick.
_GREATEST = {"moves": {16: 90, 25: 70, 36: 60, math.inf: 50}, "slides": {16: 36, math.inf: 20}}


def levels(
    shape: Given | ShapeLike | BoardLike,
    count: int,
    *,
    distance: int | tuple[int, int],
    goal: GoalLike = None,
    metric: MetricName | None = None,
    rng: RngLike = None,
    progress: ProgressCallback | None = None,
) -> list[Solution[Given]]:
    """Distinct problems, spread evenly over a range of costs, easiest first, each as its proven solution.

    Where all problems of a cost can be listed, each is equally likely. Others come from random walks.

    :param shape: a side or (rows, columns); or a board, a puzzle or blocks, for other arrangements of its
        pieces. Cars keep their directions, and may change lanes.
    :param distance: the least cost of a solution, or a range of them with both ends included.
        :doc:`review` has the limits.
    :param rng: a seed (a number, a string or a date) or a generator. The same seed gives the same problems.
    :raises InvalidOptionError: if there are fewer, with their number; or if the distance is out of reach.

    >>> [level.cost for level in levels(3, 4, distance=(10, 16), rng=1)]
    [10, 12, 14, 16]
    """
    face = example_of(shape, goal)
    count = as_board_count("count", count, face._problem.tiles.size)
    with Reporter.of_many(progress, count) as reporter:
        found = _Maker(face, metric, _as_range(distance), as_rng(rng), reporter).make(count)
        reporter.report_last()
    return sorted(found, key=lambda solution: solution.cost)


def _as_range(distance: Any) -> range:
    ends = (distance, distance) if is_integer(distance) else distance
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        raise InvalidOptionError(f"distance is a number, or (least, greatest), not {brief(distance)}")
    low = as_count("distance", ends[0], least=0)
    return range(low, as_count("the greatest distance", ends[1], least=low, most=_MOST_COST) + 1)


class _Maker:
    def __init__(
        self,
        face: Face[Any],
        metric: MetricName | None,
        wanted: range,
        rng: np.random.Generator,
        reporter: Reporter,
    ) -> None:
        problem = face._problem.counting(as_metric(metric))
        self._face, self._metric = face, problem.metric.name
        self._wanted, self._rng, self._reporter = wanted, rng, reporter
        if problem.has_blocks:
            self._origin = problem
        elif np.array_equal(np.sort(problem.tiles, axis=None), np.sort(problem.goal.tiles, axis=None)):
            self._origin = problem.at(problem.goal.tiles)
        else:
            self._origin = problem.after(solve(face, optimal=False)._path)
        self._taken: dict[Problem, Solution] = {}
        self._words = f"{wanted[0]:,} to " * (len(wanted) > 1) + f"{problem.amount(wanted[-1])} from the goal"

    def make(self, count: int) -> Iterable[Solution]:
        problem, wanted = self._origin, self._wanted
        room = max(_LISTED_CELLS // problem.tiles.size, _LISTED_A_LEVEL * count)
        listed, reach = layers_of(problem, wanted[0], wanted[-1], room)
        supply = {cost: len(rows) for cost, rows in listed.items()}
        if reach <= wanted[-1]:
            self._check_reach()
            unit = math.gcd(*problem.tile_weights())
            supply |= {cost: count for cost in wanted if cost >= reach and cost % unit == 0}
        if (total := sum(supply.values())) < count:
            raise InvalidOptionError(
                f"{f'only {total:,}' if total else 'none'} of these problems {'are' if total > 1 else 'is'} "
                f"{self._words}, and {count:,} {'was' if count == 1 else 'were'} asked for"
            )
        quotas = _spread_evenly(count, supply)
        for cost in filter(quotas.get, listed):
            drawn = list(map(problem.at, self._rng.choice(listed[cost], quotas.pop(cost), replace=False)))
            for solution in self._prove(drawn):
                self._take(solution)
        targets = sorted(quotas.elements(), reverse=True)
        at_once = 1 if problem.has_blocks else _WALKERS_AT_ONCE  # deals gain nothing from a batch
        for part in (targets[:1], targets[1:]):  # if the hardest is out of reach, one walk shows that
            for start in range(0, len(part), at_once):
                self._walk(part[start : start + at_once], count)
        return self._taken.values()

    def _check_reach(self) -> None:
        problem = self._origin
        if not problem.is_textbook:
            return
        limits = _GREATEST.get(self._metric, {})
        greatest = next((limits[cells] for cells in limits if problem.tiles.size <= cells), _MOST_COST)
        if reach := reach_of(problem):
            greatest = reach.greatest
        if self._wanted[-1] > greatest:
            rows, columns = problem.shape
            raise InvalidOptionError(
                f"a distance of {self._wanted[-1]:,} is out of reach on {rows}x{columns}, where levels are "
                f"quick to find and prove up to {problem.amount(greatest)}"
            )

    def _walk(self, targets: Sequence[int], count: int) -> None:
        seeds = self._rng.integers(1 << 63, size=len(targets), dtype=np.int64).tolist()
        walkers = [
            (Dealer if self._origin.has_blocks else Walker)(self._origin, each, self._wanted, seed)
            for each, seed in zip(targets, seeds, strict=True)
        ]
        while walkers:
            proposed, going = [walker.propose() for walker in walkers], []
            for walker, problem, solution in zip(walkers, proposed, self._try(proposed), strict=True):
                walker.learn(problem, solution)
                if found := walker.find(self._taken):
                    self._take(found)
                elif walker.is_tired:
                    raise InvalidOptionError(
                        f"only {len(self._taken):,} of {count:,} problems {self._words} were found, as a "
                        f"long walk did not reach {walker.target:,}; ask for fewer, or for a smaller distance"
                    )
                else:
                    going.append(walker)
            walkers = going

    def _faces(self, problems: list[Problem]) -> list[Face[Any]]:
        return [self._face._on(problem.counting(self._face._problem.metric)) for problem in problems]

    def _try(self, problems: list[Problem]) -> Sequence[Solution | None]:
        """A deal of blocks may have no solution, or none that is quick to prove."""
        if not self._origin.has_blocks:
            return self._prove(problems)
        self._reporter.report()
        found = iter_solutions(
            self._faces(problems), metric=self._metric, optimal=True, node_limit=NODES_A_DEAL, threads=1
        )
        return [each if isinstance(each, Solution) else None for each in found]

    def _prove(self, problems: list[Problem]) -> list[Solution]:
        limit = None if best_offer(self._origin) >= Offer.QUICK_PROOF else _SECONDS_A_PROOF
        try:
            return solve_many(
                self._faces(problems),
                metric=self._metric,
                optimal=True,
                time_limit=limit,
                progress=self._reporter.callback and self._reporter.note,
            )
        except SearchLimitError as error:
            raise InvalidOptionError(
                f"problems that are {self._words} are out of reach, as proofs are not quick: {error}"
            ) from None

    def _take(self, solution: Solution) -> None:
        self._taken[solution._problem] = solution
        self._reporter.finish(solution.stats.expanded, solution.cost, solution.cost)


def _spread_evenly(count: int, supply: dict[int, int]) -> Counter[int]:
    """How many to take of each cost. What one lacks, the others make up for."""
    quotas: Counter[int] = Counter()
    while left := count - quotas.total():
        costs = [cost for cost in sorted(supply) if quotas[cost] < supply[cost]]
        if left >= len(costs):
            quotas.update({cost: min(left // len(costs), supply[cost] - quotas[cost]) for cost in costs})
        elif left == 1:
            quotas[costs[len(costs) // 2]] += 1
        else:
            quotas.update(costs[round(at * (len(costs) - 1) / (left - 1))] for at in range(left))
    return quotas
