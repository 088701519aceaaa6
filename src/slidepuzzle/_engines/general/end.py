"""One end from which a puzzle is searched: its graph and tables, and how its findings reach the run."""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.general import guide
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.levels_kernel import NONE
from slidepuzzle._engines.run import Run
from slidepuzzle._model.paths import Step, undone
from slidepuzzle.errors import UnsolvableError


class End:
    """``backwards`` swaps the start and the goal, which must then have no wildcard."""

    def __init__(self, run: Run, backwards: bool) -> None:
        self.run, self.backwards = run, backwards
        self.graph = Graph(run.problem.inverse() if backwards else run.problem)
        self.rng = np.random.default_rng(0)
        self.tables = guide.Tables(self.graph)
        self.values = [0, 0]
        """Of the start, in each partition."""

    def grow_tables(self, size: int, control: BeamWidth, threads: int = 1) -> None:
        """Have groups of at least this size, and prove their bound."""
        if size > self.tables.size:
            tables = guide.build(self.graph, size, self.rng, self.run.check, threads)
            control.charge(guide.work_to_build(self.graph, size))
            if (values := tables.values(self.graph)) is None:
                raise _unsolvable("some tiles can never get past each other to their goals")
            self.tables, self.values = tables, values
            self.prove(self.least)

    @property
    def least(self) -> int:
        """The tables' bound."""
        return -(-max(self.values) // self.graph.rules.reach)

    @property
    def limit(self) -> int:
        """The most that a better solution may cost."""
        return NONE if self.run.best is None else self.run.cost - self.graph.stride

    def turned(self, shifts: list[Step]) -> list[Step]:
        """This end's solution for the puzzle's, and the other way round."""
        return undone(shifts) if self.backwards else shifts

    def offer(self, shifts: list[Step]) -> None:
        self.run.offer(self.run.problem.path(self.turned(shifts)))

    def prove(self, bound: int) -> None:
        run = self.run
        if bound >= NONE:
            raise _unsolvable("no arrangement that it can reach is the goal")
        if run.best is not None:
            cost, stride = run.cost, self.graph.stride
            bound = min(cost, cost - (cost - bound) // stride * stride)
        run.prove(bound)


def _unsolvable(reason: str) -> UnsolvableError:
    return UnsolvableError(f"the puzzle cannot reach its goal: {reason}")
