"""The iterations of a proof under pattern databases, after its opening.

Before each long one, the search spends a small share on beams, whose solution spares the last and largest
iteration, and on picking the cheapest strategy.
"""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.construction.region import manhattan
from slidepuzzle._engines.deepening import deepen
from slidepuzzle._engines.proof import opening
from slidepuzzle._engines.proof.beams import find_first
from slidepuzzle._engines.proof.checkpoint import Checkpoint, Unfinished
from slidepuzzle._engines.proof.opening_kernel import MAX_THRESHOLD
from slidepuzzle._engines.proof.planning import Strategy, StrategyChooser
from slidepuzzle._engines.proof.preparation import Preparation
from slidepuzzle._engines.proof.subtrees import Iteration
from slidepuzzle._engines.proof.tree import SUBTREES
from slidepuzzle._engines.run import Run
from slidepuzzle._model.cells import neighbours
from slidepuzzle._model.directions import END
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.worker import Need
from slidepuzzle._tables.patterns import ladders
from slidepuzzle._tables.patterns.ladders import Partitions
from slidepuzzle._tables.patterns.partitions import Partition
from slidepuzzle._tables.tiers import Tier
from slidepuzzle.errors import InvalidOptionError

_NODES_A_SUBTREE = 100_000
_MOST_SUBTREES = 60_000
_BEAM_ABOVE_CELLS = 16
_PROMISING_CELLS, _PROMISING_DISTANCE = 36, 56  # a choice: most proofs there take under a second


def prove(run: Run) -> None:
    """Search with whatever tables pay."""
    tier = run.tables.for_proof(ladders.for_proofs(run.frame.geometry), 0, run.time_left, run.waits)
    opening.load(run, tier)
    _Proof(run, tier).finish()


def prove_with(run: Run, partitions: tuple[Partition, ...]) -> None:
    """The opening and the rest, with exactly these partitions, and without a beam."""
    tier = ladders.chosen(run.frame.geometry, partitions)
    opening.search_with(run, tier)
    if not run.proven:
        _Proof(run, tier).finish()


def is_promising(problem: Problem) -> bool:
    frame = problem.goal.frame
    is_small = frame.geometry.cells <= _PROMISING_CELLS
    return is_small and manhattan(frame.labels(problem.tiles), frame.geometry) <= _PROMISING_DISTANCE


def needs(problem: Problem) -> list[Need]:
    return [SUBTREES, *opening.needs(problem)]


def prepares(problem: Problem, tables: str) -> list[Need]:
    return [SUBTREES] if opening.prepares(problem, tables) else []


class _Proof:
    """Every threshold is a proven bound, so it may skip some, change tables between them, and resume."""

    def __init__(self, run: Run, tier: Tier[Partitions]) -> None:
        checkpoint: Checkpoint | None = run.checkpoint
        self._run, self._threads, self._executor, self._checkpoint = (
            run,
            run.threads,
            run.executor,
            checkpoint,
        )
        self._kept = checkpoint.preparation if checkpoint else None
        self._preparation = self._kept or Preparation()
        self._chooser = StrategyChooser(run, tier, run.threads, self._kept)
        self._resumed = checkpoint.unfinished if checkpoint else None
        self._going: tuple[Unfinished, Iteration] | None = None

    def finish(self) -> None:
        run = self._run
        least = manhattan(run.labels, run.frame.geometry)
        bound = max(run.lower_bound, least)
        run.prove(bound + (bound - least) % 2)  # thresholds rise by 2, so the first has a solution's parity
        try:
            self._save()
            deepen(run, run.lower_bound, self._iterate)
        finally:
            self._save()

    def _iterate(self, bound: int) -> int:
        run, began = self._run, self._run.stats().seconds
        if bound > MAX_THRESHOLD:
            raise InvalidOptionError(f"pattern databases prove solutions of up to {MAX_THRESHOLD} moves")
        self._advance()
        if self._chooser.adapts:
            run.tables.record(ladders.for_proofs(run.frame.geometry), run.stats().seconds - began)
        self._save()
        return run.lower_bound

    def _advance(self) -> None:
        """Raise the lower bound, or find a shorter solution."""
        run = self._run
        if (resumed := self._resumed) is not None:
            self._chooser.estimate(resumed.bound)
            strategy = self._chooser.choose(resumed.bound, resumed.inverse)
            self._exhaust(strategy, resumed.split(self._threads, run.lower_bound), singly=True)
            return
        threshold = self._next_threshold()
        strategy = self._chooser.estimate(threshold)
        if self._chooser.adapts and run.frame.geometry.cells > _BEAM_ABOVE_CELLS:
            self._save()
            options = run, strategy, threshold, self._threads, self._preparation
            if find_first(*options, across_runs=self._kept is not None, on_beam=self._save_beam):
                return
        strategy = self._chooser.choose(threshold)
        paths = self._split(strategy)
        if paths.ndim == 2:
            self._exhaust(strategy, Unfinished(threshold, strategy.side.inverse, paths, 1.0))
        else:
            run.offer(strategy.side.path(paths))
            run.prove(len(paths))

    def _save_beam(self) -> None:
        self._preparation.gained = True
        self._save()

    def _next_threshold(self) -> int:
        """A solution 4 over the lower bound is likely optimal; then only the threshold below it counts."""
        threshold = self._run.lower_bound
        return threshold + 2 if self._run.cost == threshold + 4 else threshold

    def _exhaust(self, strategy: Strategy, work: Unfinished, *, singly: bool = False) -> None:
        nodes = strategy.nodes * work.share
        iteration = Iteration(strategy.spec, work.bound, work.paths, nodes, singly=singly)
        self._going, self._resumed = (work, iteration), None
        self._save()
        path = iteration.search(self._run, self._threads, self._executor, self._save_if_due)
        if path is None:
            self._run.prove(work.bound + 2)
        else:
            # Should the descent be cut, the other subtrees stay: a deeper automaton may refuse this one.
            self._going, self._resumed = None, work.without(iteration.done).starting_with(path)
            self._run.offer(strategy.side.path(self._descend(strategy, path, work.bound)))
        self._going = self._resumed = None
        self._preparation.gained, self._preparation.setbacks = True, 0

    def _split(self, strategy: Strategy) -> Array:
        """Subtrees that cover the tree; or, as one row alone, an optimal solution met on the way."""
        room = int(
            min(max(strategy.nodes / _NODES_A_SUBTREE, self._run.tuning.fewest_subtrees), _MOST_SUBTREES)
        )
        with strategy.spec.tree() as tree:
            directions = tree.open(strategy.spec.labels, room, self._run, self._run.check)
            return tree.frontier() if directions is None else directions

    def _descend(self, strategy: Strategy, path: Array | None, threshold: int) -> Array:
        """Nodes carry no path, so search the subtree that holds a solution again, and so on down."""
        geometry, labels = strategy.spec.geometry, strategy.spec.labels.copy()
        beside, blank = neighbours(geometry.rows, geometry.columns), int((labels == geometry.home).argmax())
        strategy = strategy._replace(spec=strategy.spec._replace(labels=labels))
        directions: list[int] = []
        while True:
            assert path is not None
            for direction in path[path != END].tolist():
                cell = beside[blank, direction]
                labels[[blank, cell]], blank = labels[[cell, blank]], cell
                directions.append(direction)
            left = threshold - len(directions)
            strategy = strategy.estimated(left)
            paths = self._split(strategy)
            if paths.ndim == 1:
                return np.array([*directions, *paths], np.uint8)
            iteration = Iteration(strategy.spec, left, paths, strategy.nodes)
            path = iteration.search(self._run, self._threads, self._executor, self._save_if_due)

    def _save_if_due(self) -> None:
        if self._checkpoint is not None and self._checkpoint.is_due():
            self._save()

    def _save(self) -> None:
        if self._checkpoint is None:
            return
        if self._going is None:
            self._checkpoint.save(self._resumed)
        else:
            work, iteration = self._going
            self._preparation.gained |= bool(iteration.done.any())
            self._checkpoint.save(work.without(iteration.done))
