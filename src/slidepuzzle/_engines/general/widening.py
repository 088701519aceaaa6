"""Ever wider searches of a puzzle from one end, with ever larger tables."""

from __future__ import annotations

from slidepuzzle._engines.beams.width import NARROWEST, AdaptiveWidth
from slidepuzzle._engines.general import guide, search
from slidepuzzle._engines.general.end import End
from slidepuzzle._engines.general.levels_kernel import Guide

# These numbers are choices, made on random boards with walls. No bound rests on them.
_GROWTH = 4
_TABLES_SHARE_OF_REST, _TABLES_BYTES = 0.45, 128 << 20
_VARIETY = 0.5
_ENDINGS, _ENDINGS_NARROWER, _WORTH_ENDINGS = (0.75, 0.5), 2, 1.3
_USUAL_RATIO, _CAUTION_A_RATIO, _MOST_CAUTION = 1.8, 2.0, 4.0


class Widening:
    def __init__(self, end: End, control: AdaptiveWidth) -> None:
        self.work = 0.0
        self.is_at_memory = False
        """Whether no wider search could keep more."""
        self._end, self._run, self._graph, self._control = end, end.run, end.graph, control
        self._varied, self._caution = False, 1.0
        self._width = end.run.tuning.first_width

    @property
    def _most_nodes(self) -> int:
        return self._control.memory // search.bytes_a_node(self._graph)

    def step(self) -> None:
        """One search, and then narrower ones of the best solution's endings."""
        run, control, before = self._run, self._control, self._control.work
        wanted = run.tuning.tables_share * self._width * self._levels()
        budget, size = min(wanted, _TABLES_SHARE_OF_REST * control.left()), 1
        while guide.work_to_build(self._graph, size + 1, _TABLES_BYTES) <= budget:
            size += 1
        self._end.grow_tables(size, control)
        if not run.proven and control.width(0):
            if (bound := self._search()) is not None:
                self._end.prove(bound)
            for share in _ENDINGS:
                self._improve_ending(share)
        self.work += control.work - before
        self.is_at_memory = 4 * self._width >= self._most_nodes
        self._varied |= self._width * self._levels() > min(control.left(), self._most_nodes)
        self._width = min(self._width * _GROWTH, self._most_nodes)

    def _scores(self) -> Guide:
        """A solution far above the bound shows that beams get stuck with tiles in the wrong order."""
        run, graph = self._run, self._graph
        if run.best is not None:
            excess = run.cost / max(run.lower_bound, 1) - _USUAL_RATIO
            self._caution = min(max(self._caution, 1 + _CAUTION_A_RATIO * excess), _MOST_CAUTION)
        distance_weight = self._end.rng.lognormal(0, _VARIETY, len(graph.labels)) if self._varied else 1.0
        return self._end.tables.guide(distance_weight, self._caution)

    def _levels(self) -> int:
        """About how deep a search goes."""
        graph = self._graph
        away = graph.away[graph.start, range(graph.cells)][graph.start != 0].sum()
        likely = 2 * int(away) + graph.cells + 10
        return likely if self._run.best is None else min(len(self._run.best.letters) + 1, 2 * likely)

    def _improve_ending(self, share: float) -> None:
        """Solve this share of the best solution anew. A beam from there is not crowded by other ways."""
        end, run, control, best = self._end, self._run, self._control, self._run.best
        if best is None or run.cost < _WORTH_ENDINGS * run.lower_bound or not control.width(0):
            return
        shifts = list(end.side.problem.replay(end.side.turned(best)))
        head = shifts[: int(len(shifts) * (1 - share))]
        graph, spent = self._graph.after(head), self._graph.problem.cost(self._graph.problem.path(head))
        values, levels = end.tables.values(graph), len(shifts) - len(head)
        assert values is not None
        control.expected, control.widest = levels, max(NARROWEST, self._width // _ENDINGS_NARROWER)
        task = search.Query(
            graph, self._scores(), values, lambda: end.limit - spent, lambda tail: end.offer(head + tail)
        )
        search.beam(task, self._capacity(levels), control)

    def _capacity(self, levels: int) -> int:
        control = self._control
        affordable = 3 * max(control.left(), 0) + NARROWEST * levels
        return int(min(2 * control.widest * levels, affordable, self._most_nodes))

    def _search(self) -> int | None:
        end, run, control, levels = self._end, self._run, self._control, self._levels()
        control.expected = levels * (1.0 if run.best is None else 0.7)  # a bound thins the last levels
        control.widest = self._width
        if run.best is None and self._width * levels < 8 * self._most_nodes:
            control.widest = min(control.widest, self._most_nodes // levels)
        task = search.Query(end.graph, self._scores(), end.values, lambda: end.limit, end.offer)
        return search.beam(task, self._capacity(levels), control)
