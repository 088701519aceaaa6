"""One end from which a puzzle is searched: its graph and tables, and how its findings reach the run."""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.general import guide
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.levels_kernel import NONE
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.side import Side
from slidepuzzle._model.paths import Step
from slidepuzzle._model.solvability import unsolvable


class End:
    """``backwards`` swaps the start and the goal, which must then have no wildcard."""

    def __init__(self, run: Run, backwards: bool) -> None:
        self.run, self.side = run, Side.of(run.problem, backwards)
        self.graph = Graph(self.side.problem)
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
                raise unsolvable("some tiles can never get past each other to their goals")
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

    def rounded_up(self, bound: int) -> int:
        """To a cost that a solution can have, but no further than the best one's. There must be one."""
        cost, stride = self.run.cost, self.graph.stride
        return min(cost, cost - (cost - bound) // stride * stride)

    def offer(self, shifts: list[Step]) -> None:
        self.run.offer(self.side.turned(self.side.problem.path(shifts)))

    def prove(self, bound: int) -> None:
        if bound >= NONE:
            raise unsolvable()
        self.run.prove(bound if self.run.best is None else self.rounded_up(bound))
