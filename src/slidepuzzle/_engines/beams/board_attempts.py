"""The attempts of the widening beams on a board."""

from __future__ import annotations

import contextlib

import numpy as np

from slidepuzzle._engines.beams.attempts import NEAR, VARIETY, WORK_A_SLICE, WORK_AN_ATTEMPT, Attempts
from slidepuzzle._engines.beams.driver import run_beam
from slidepuzzle._engines.beams.floor import Floor
from slidepuzzle._engines.beams.pair_score import MAX_CELLS
from slidepuzzle._engines.beams.stages import solve_in_stages
from slidepuzzle._engines.beams.task import NO_BOUND, whole_task
from slidepuzzle._engines.beams.weights import StageWeights, Weights
from slidepuzzle._engines.beams.width import AdaptiveWidth
from slidepuzzle._engines.construction.region import Remainder, manhattan
from slidepuzzle._engines.shortening.route import OutOfEffortError
from slidepuzzle._engines.slides import crossings
from slidepuzzle._model.paths import Path, inverse
from slidepuzzle._tables.patterns.database import Database

# A choice: the bound in slides is weaker, so closing the gap gets this many times the work.
_SLIDES_POLISH = 3


class BoardAttempts(Attempts):
    seconds_a_move, seconds_a_copied_move = 5e-8, 5e-9

    def __init__(self, database: Database | None, control: AdaptiveWidth, seed: int) -> None:
        super().__init__(control, seed, control.run.problem.tiles.size <= MAX_CELLS)
        self._database = None if self.side.inverse else database  # the inverse has its own home
        self._labels = self.side.labels

    def distance(self) -> int:
        return manhattan(self._labels, self.side.frame.geometry)

    def solve_ending(self, tail: int, width: int) -> None:
        run, control, frame, labels = self.run, self.control, self.side.frame, self._labels
        best, head = self.side.turned(self.best).letters, ""
        if tail:
            region = Remainder(np.arange(frame.geometry.cells, dtype=np.int64), frame.geometry)
            region.follow(frame.directions(inverse(best[-tail:])))
            labels, head = region.labels, best[:-tail]
        known = len(best) - len(head)
        self.estimate(manhattan(labels, frame.geometry), known)
        control.widest = width
        control.charge(WORK_AN_ATTEMPT + len(labels))
        if not control.width(0):
            return
        region, stages = Remainder(labels, frame.geometry), self._stages()
        bound = known - 2 if run.problem.counts_moves else NO_BOUND
        if self._database:
            task = whole_task(Floor.of(frame.geometry), labels, bound, self._database, stages.distance_weight)
            if not head:
                run.prove(task.least)
            if task.least >= known:
                return
            outcome = run_beam(task, control)
            if outcome.emptied:
                return
            region.follow(outcome.directions)
        if solve_in_stages(region, control, stages, bound):
            run.offer(self.side.turned(Path(head + region.letters(frame))))

    def polish(self, work: float) -> None:
        """In slides, search exhaustively if that may close the gap."""
        super().polish(work)
        run, control = self.run, self.control
        end, charged = control.work + _SLIDES_POLISH * work, run.generated

        def check(fraction: float | None = None) -> None:
            nonlocal charged
            control.charge(WORK_AN_ATTEMPT + min(WORK_A_SLICE, run.generated - charged))
            charged = run.generated
            if control.work >= end or not control.width(0):
                raise OutOfEffortError

        if run.problem.metric.pushes_lines and control.left() > 0 and run.cost - run.lower_bound <= NEAR:
            with contextlib.suppress(OutOfEffortError):
                crossings.prove(run, check)

    def _stages(self) -> StageWeights:
        stages = StageWeights(distance_weight=self.distance_weight())
        return stages._replace(line=self._vary(stages.line), whole=self._vary(stages.whole))

    def _vary(self, weights: Weights) -> Weights:
        square, conflict = self.rng.lognormal(0, VARIETY * self.varied, 2).tolist()
        return weights._replace(
            square=round(weights.square * square), conflict=round(weights.conflict * conflict)
        )
