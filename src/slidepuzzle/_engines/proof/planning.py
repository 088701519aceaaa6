"""Choose, for one board and threshold, the direction and the two partitions whose sampled tree is smallest.

The trees of a board and of its inverse can differ severalfold. So can the trees of two pairs of partitions.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from slidepuzzle._engines.proof.preparation import Preparation, Ranking
from slidepuzzle._engines.proof.subtrees import TreeSpec
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.side import Side
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._tables import store
from slidepuzzle._tables.patterns.database import load_partitions, patterns_of
from slidepuzzle._tables.patterns.ladders import Partitions, for_proofs
from slidepuzzle._tables.patterns.partitions import Partition
from slidepuzzle._tables.tiers import Tier

SECONDS_A_NODE = 25e-9
_SMALLEST_SAMPLE, _USUAL_SAMPLE = 40, 300
_CHOOSE_ABOVE_NODES = 4_000_000
_SURVIVORS = 4  # one strategy in so many goes on to the next round
# Where a checkpoint joins runs:
_SHARE_OF_A_RUN = 0.05  # for each round of the choice
_KEPT_A_SIDE = 1  # strategies
_BUILD_ACROSS_RUNS_SECONDS = 5.0  # shorter runs might never finish one table


class Strategy(NamedTuple):
    side: Side
    spec: TreeSpec
    nodes: float = 0.0
    """The estimated size of the iteration."""

    @classmethod
    def of(cls, side: Side, partitions: tuple[Partition, ...], automaton_depth: int) -> Strategy:
        return cls(side, TreeSpec(side.frame.geometry, side.labels, partitions, automaton_depth))

    @property
    def seconds(self) -> float:
        """A rough time on one core."""
        return self.nodes * SECONDS_A_NODE

    @property
    def choice(self) -> tuple[bool, tuple[Partition, ...]]:
        return self.side.inverse, self.spec.partitions

    def estimated(self, threshold: int, sample: int = _USUAL_SAMPLE) -> Strategy:
        with self.spec.tree() as tree:
            return self._replace(nodes=tree.estimate(tree.root(self.spec.labels), threshold, sample))


class StrategyChooser:
    """Takes stronger tables once they are worth their cost, and keeps a ranking of strategies."""

    def __init__(
        self, run: Run, tier: Tier[Partitions], threads: int, kept: Preparation | None = None
    ) -> None:
        self._run, self._tier, self._threads, self._kept = run, tier, threads, kept
        self._sides = [Side.of(run.problem, inverse) for inverse in (False, True)]
        self.adapts = tier.name != "chosen"
        """False where the caller chose the partitions."""
        self.ranking = [Strategy.of(self._sides[0], tier.layout.first, tier.layout.automaton_depth)]
        """Strategies for the last threshold, best first."""

    def estimate(self, threshold: int) -> Strategy:
        """The best strategy so far, sampled at this threshold."""
        self.ranking[0] = self.ranking[0].estimated(threshold)
        return self.ranking[0]

    def choose(self, threshold: int, inverse: bool | None = None) -> Strategy:
        """After ``estimate``: the best strategy. ``inverse`` fixes the direction."""
        strategy = self.ranking[0]
        if not self.adapts:
            return strategy
        tier = self._affordable(strategy.seconds / self._threads)
        if tier is not self._tier:
            with self._loading() as check:
                self._run.tables_used[tier.load(check)[0]] = None
            self._tier = tier
            strategy = Strategy.of(self._sides[0], tier.layout.first, tier.layout.automaton_depth).estimated(
                threshold
            )
        if recalled := self._recall(threshold, inverse):
            self.ranking = [recalled[0].estimated(threshold), *recalled[1:]]
            return self.ranking[0]
        sides = self._sides if inverse is None else [self._sides[inverse]]
        rivals = [strategy] if inverse in (None, strategy.side.inverse) else []
        sampled = strategy.nodes * self._run.tuning.sampling_share
        if self._kept is not None:
            sampled = self._kept.fit(self._run, sampled, SECONDS_A_NODE, _SHARE_OF_A_RUN)
        room = max(sampled / threshold, _USUAL_SAMPLE)  # one round's samples, added up
        if self._run.repays(strategy.nodes, _CHOOSE_ABOVE_NODES) or not rivals:
            offers = [self._pairs(side, strategy.seconds if rivals else None) for side in sides]
            mixed = itertools.chain.from_iterable(itertools.zip_longest(*offers))
            rivals += (other for other in mixed if other and other.choice != strategy.choice)
        self.ranking = self._race(rivals[: int(room / _SMALLEST_SAMPLE)], threshold, room)
        self._keep(threshold)
        return self.ranking[0]

    def _affordable(self, seconds_ahead: float) -> Tier[Partitions]:
        """The tier to search with. Each table is stored once built, so a series of runs can share a build."""
        run, ladder = self._run, for_proofs(self._tier.geometry)
        if self._kept is None:
            return run.tables.for_proof(ladder, seconds_ahead, run.time_left, run.waits)
        if run.time_limit >= _BUILD_ACROSS_RUNS_SECONDS and not self._kept.is_stalled:
            tier = run.tables.for_proof(ladder, seconds_ahead, math.inf)
            if not all(store.on_disk(table.name) for table in tier.tables):
                return tier
        return run.tables.for_proof(ladder, self._kept.for_tables(seconds_ahead), self._seconds_left())

    def _seconds_left(self) -> float:
        """The time from which tables get their share. A series of runs does not end with this one."""
        return self._run.time_left if self._kept is None else self._kept.for_tables(self._run.time_limit)

    @contextlib.contextmanager
    def _loading(self) -> Iterator[Check]:
        """``Run.loading``, which also notes a newly stored table as a gain."""
        before = _stored_tables() if self._kept else 0
        try:
            with self._run.loading() as check:
                yield check
        finally:
            if self._kept and _stored_tables() > before:
                self._kept.gained = True

    def _keep(self, threshold: int) -> None:
        if self._kept is None:
            return
        choices: list[tuple[bool, tuple[Partition, ...]]] = []
        for strategy in self.ranking:
            if sum(inverse == strategy.side.inverse for inverse, _ in choices) < _KEPT_A_SIDE:
                choices.append(strategy.choice)
        self._kept.ranking = Ranking(threshold, self._tier.name, tuple(choices))

    def _recall(self, threshold: int, inverse: bool | None) -> list[Strategy]:
        """The strategies that an earlier run ranked, as far as their tables are ours, and are stored here."""
        ranking = self._kept.ranking if self._kept else None
        if ranking is None or (ranking.threshold, ranking.tier) != (threshold, self._tier.name):
            return []
        strategies = []
        for is_inverse, named in ranking.choices:
            side = self._sides[is_inverse]
            geometry = side.frame.geometry
            ours = [each for tier in for_proofs(geometry) for each in tier.layout.first + tier.layout.offered]
            if inverse not in (None, is_inverse) or not 0 < len(named) <= 2:
                continue
            if all(partition in ours for partition in named):
                partitions = tuple(ours[ours.index(partition)] for partition in named)
                if all(store.on_disk(pattern.name) for pattern in patterns_of(geometry, partitions)):
                    with self._loading() as check:
                        load_partitions(geometry, partitions, check)
                    strategies.append(Strategy.of(side, partitions, self._tier.layout.automaton_depth))
        return strategies

    def _pairs(self, side: Side, seconds: float | None) -> list[Strategy]:
        """A strategy for each pair of partitions, the most compact first; none if the tables cost too much.

        The inverse has another home, so it may need other tables. ``seconds`` is None if it is a must.
        """
        offered = tuple(dict.fromkeys(self._tier.layout.first + self._tier.layout.offered))
        if side.inverse:
            ahead, left = (
                (math.inf, math.inf) if seconds is None else (seconds / self._threads, self._seconds_left())
            )
            tier = self._run.tables.for_inverse(
                self._tier, side.frame.geometry, ahead, left if self._run.waits else 0.0
            )
            if tier is None or not (offered := tier.layout.offered or tier.layout.first * (seconds is None)):
                return []
            with self._loading() as check:
                load_partitions(tier.geometry, offered, check)
        pairs: list[tuple[Partition, ...]] = [
            (first, second) for at, second in enumerate(offered) for first in offered[:at]
        ]
        return [
            Strategy.of(side, pair, self._tier.layout.automaton_depth) for pair in pairs or [offered] if pair
        ]

    def _race(self, strategies: list[Strategy], threshold: int, room: float) -> list[Strategy]:
        """Rank the strategies in rounds, in which ever fewer get ever larger samples."""
        ranking, count = list(strategies), len(strategies)
        largest = min(self._run.tuning.largest_sample, _USUAL_SAMPLE * len(strategies) / 2)
        while count > 1 or not ranking[0].nodes:
            sample = int(min(max(room / count, _SMALLEST_SAMPLE), largest))

            def trial(strategy: Strategy, sample: int = sample) -> Strategy:
                self._run.check()
                return strategy.estimated(threshold, sample)

            trials = map_on_threads(self._threads, trial, ranking[:count], self._run.check)
            ranking[:count] = sorted(trials, key=lambda strategy: strategy.nodes)
            if count <= _SURVIVORS:
                break
            count = -(-count // _SURVIVORS)
        return ranking


def _stored_tables() -> int:
    return sum(1 for _ in store.folder().glob(f"*{store.SUFFIX}"))
