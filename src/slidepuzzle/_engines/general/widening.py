"""Ever wider searches of a puzzle from one end, with ever larger tables."""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.beams.width import NARROWEST, AdaptiveWidth
from slidepuzzle._engines.general import beam, guide
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.levels_kernel import NONE, Guide
from slidepuzzle._engines.run import Run
from slidepuzzle._model.paths import Step, undone
from slidepuzzle.errors import UnsolvableError

# These numbers are choices, made on random boards with walls. No bound rests on them.
_GROWTH = 4
_TABLES_SHARE_OF_REST = 0.45
_VARIETY = 0.5
_ENDINGS, _ENDINGS_NARROWER, _WORTH_ENDINGS = (0.75, 0.5), 2, 1.3
_USUAL_RATIO, _CAUTION_A_RATIO, _MOST_CAUTION = 1.8, 2.0, 4.0


class Widening:
    """``backwards`` swaps the start and the goal, which must then have no wildcard."""

    def __init__(self, run: Run, control: AdaptiveWidth, backwards: bool) -> None:
        graph = Graph(run.problem.inverse() if backwards else run.problem)
        self.work = 0.0
        self.is_at_memory = False
        """Whether no wider search could keep more."""
        self._run, self._graph, self._control = run, graph, control
        self._rng, self._varied = np.random.default_rng(0), False
        self._backwards, self._caution = backwards, 1.0
        self._width = run.tuning.first_width
        self._tables: guide.Tables | None = None
        self._most_nodes = control.memory // beam.bytes_a_node(graph)

    def step(self) -> None:
        """One search, and then narrower ones of the best solution's endings."""
        run, control, graph, before = self._run, self._control, self._graph, self._control.work
        wanted = run.tuning.tables_share * self._width * self._levels()
        budget = min(wanted, _TABLES_SHARE_OF_REST * control.left())
        tables = self._tables = guide.affordable(graph, self._tables, budget, control, self._rng)
        if (values := tables.values(graph)) is None:
            raise _unsolvable("some tiles can never get past each other to their goals")
        self._prove(-(-max(values) // graph.rules.reach))
        if not run.proven and control.width(0):
            if (bound := self._search(self._scores(tables), values)) is not None:
                self._prove(bound)
            for share in _ENDINGS:
                self._improve_ending(tables, share)
        self.work += control.work - before
        self.is_at_memory = 4 * self._width >= self._most_nodes
        self._varied |= self._width * self._levels() > min(control.left(), self._most_nodes)
        self._width = min(self._width * _GROWTH, self._most_nodes)

    def _scores(self, tables: guide.Tables) -> Guide:
        """A solution far above the bound shows that beams get stuck with tiles in the wrong order."""
        run, graph = self._run, self._graph
        if run.best is not None:
            excess = run.cost / max(run.lower_bound, 1) - _USUAL_RATIO
            self._caution = min(max(self._caution, 1 + _CAUTION_A_RATIO * excess), _MOST_CAUTION)
        distance_weight = self._rng.lognormal(0, _VARIETY, len(graph.labels)) if self._varied else 1.0
        return tables.guide(graph, distance_weight, self._caution)

    def _levels(self) -> int:
        """About how deep a search goes."""
        graph = self._graph
        away = graph.away[graph.start, range(graph.cells)][graph.start != 0].sum()
        likely = 2 * int(away) + graph.cells + 10
        return likely if self._run.best is None else min(len(self._run.best.letters) + 1, 2 * likely)

    def _improve_ending(self, tables: guide.Tables, share: float) -> None:
        """Solve this share of the best solution anew. A beam from there is not crowded by other ways."""
        run, control, best = self._run, self._control, self._run.best
        if best is None or run.cost < _WORTH_ENDINGS * run.lower_bound or not control.width(0):
            return
        shifts = list(run.problem.replay(best))
        shifts = undone(shifts) if self._backwards else shifts
        head = shifts[: int(len(shifts) * (1 - share))]
        graph, spent = self._graph.after(head), self._graph.problem.cost(self._graph.problem.path(head))
        values, levels = tables.values(graph), len(shifts) - len(head)
        assert values is not None
        control.expected, control.widest = levels, max(NARROWEST, self._width // _ENDINGS_NARROWER)

        def limit() -> int:
            return run.cost - spent - graph.stride

        scores, capacity = self._scores(tables), self._capacity(levels)
        beam.search(graph, scores, values, capacity, control, limit, lambda tail: self._offer(head + tail))

    def _capacity(self, levels: int) -> int:
        control = self._control
        affordable = 3 * max(control.left(), 0) + NARROWEST * levels
        return int(min(2 * control.widest * levels, affordable, self._most_nodes))

    def _offer(self, shifts: list[Step]) -> None:
        self._run.offer(self._run.problem.path(undone(shifts) if self._backwards else shifts))

    def _search(self, scores: Guide, values: list[int]) -> int | None:
        run, control, graph, levels = self._run, self._control, self._graph, self._levels()
        control.expected = levels * (1.0 if run.best is None else 0.7)  # a bound thins the last levels
        control.widest = self._width
        if run.best is None and self._width * levels < 8 * self._most_nodes:
            control.widest = min(control.widest, self._most_nodes // levels)
        capacity = self._capacity(levels)

        def limit() -> int:
            return NONE if run.best is None else run.cost - graph.stride

        return beam.search(graph, scores, values, capacity, control, limit, self._offer)

    def _prove(self, bound: int) -> None:
        run = self._run
        if bound >= NONE:
            raise _unsolvable("no arrangement that it can reach is the goal")
        if run.best is not None:
            cost, stride = run.cost, self._graph.stride
            bound = min(cost, cost - (cost - bound) // stride * stride)
        run.prove(bound)


def _unsolvable(reason: str) -> UnsolvableError:
    return UnsolvableError(f"the puzzle cannot reach its goal: {reason}")
