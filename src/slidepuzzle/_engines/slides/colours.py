"""Prove the fewest slides on boards of up to 16 cells, by IDA* with colour tables."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from slidepuzzle._engines.deepening import deepen
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.slides.colours_kernel import (
    FOUND,
    NODE,
    ROW,
    RUNNING,
    STATE,
    VALUE_BITS,
    Tree,
    descend,
    distance,
)
from slidepuzzle._model.cells import Geometry
from slidepuzzle._model.directions import DOWN, LEFT, RIGHT, UP
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._runtime.worker import Need
from slidepuzzle._tables.colours.colouring import graph_of, packed
from slidepuzzle._tables.colours.graph import LOOKUP, PLACE_BITS
from slidepuzzle._tables.colours.ladders import Lookups, Views, for_slides
from slidepuzzle._tables.tiers import Tier, at_hand, up_to

_SLICE = 1 << 15
_NODES_FOR_THREADS = 30_000  # in the threshold before
_PARTS_A_THREAD = 8
_GROWTH = 4  # what the thresholds to come are expected to take, in times the last


class View:
    """The solutions whose last slide is along a row: of the board, or else of its transpose."""

    def __init__(self, labels: Array, geometry: Geometry, transposed: bool, lookups: Lookups) -> None:
        cells = np.arange(geometry.cells, dtype=np.int64).reshape(geometry[:2])
        cells = cells.T if transposed else cells
        self._rows, self._columns = cells.shape
        self._graph, self._lookups = graph_of(*cells.shape), lookups.rows
        self._steps = ((LEFT, RIGHT), (UP, DOWN))[:: -1 if transposed else 1]
        goal, board = cells.ravel().tolist(), labels[cells].ravel().tolist()
        self._home = divmod(goal.index(geometry.home), self._columns)
        self._blank = row, column = divmod(board.index(geometry.home), self._columns)
        goal.remove(geometry.home)
        tiles = [0 if label == geometry.home else goal.index(label) for label in board]
        start = self._home[0] * self._columns
        self._goal = packed([*range(start), 0, *range(start, len(goal))])
        self._roots = [
            self._root(tiles, slice(row * self._columns, None), 0),
            self._root(tiles, slice(column, None, self._columns), 1),
        ]

    def _root(self, tiles: list[int], cells: slice, axis: int) -> tuple[int, list[int], int]:
        """The board, values and edge of the vertex for a first slide along the line that starts ``cells``."""
        tiles, moved, place = tiles.copy(), tiles[cells], self._blank[1 - axis]
        moved.insert(0, moved.pop(place))
        tiles[cells] = moved
        board, line = packed(tiles), self._blank[axis] + axis * self._rows
        tables = range(len(self._lookups))
        values = [distance(self._graph, self._lookups, table, board, line, axis) for table in tables]
        return board, values, line << PLACE_BITS | place

    def search(self, run: Run, slides: int, part: int = 0, parts: int = 1) -> Array | None:
        """The directions of a solution of this many slides, given that there is none of fewer."""
        board, values, edge = self._roots[(slides - 1) % 2]
        if max(values) >= slides:
            return None
        nodes = np.empty((slides, ROW), NODE)
        tree = Tree(np.zeros(1, STATE), nodes, np.ones(slides, np.int64), np.empty(ROW, np.int64))
        nodes[0, 0] = board, sum(value << VALUE_BITS * table for table, value in enumerate(values)), edge, 0
        tree.state[0] = self._goal, slides - 1, part, parts, 0, 0, 0, 0
        state, status = tree.state[0], RUNNING
        while status == RUNNING:
            run.check()
            state["expanded"] = state["generated"] = 0
            status = descend(self._graph, self._lookups, tree, run.allowance(_SLICE))
            run.spend(int(state["expanded"]), int(state["generated"]))
        return self._path(nodes, int(state["found"])) if status == FOUND else None

    def _path(self, nodes: Array, index: int) -> Array:
        stops = [self._home]
        for row in nodes[::-1]:
            _, _, edge, index = row[index].item()
            line, place = divmod(edge, 1 << PLACE_BITS)
            stops.append((line, place) if line < self._rows else (place, line - self._rows))
        directions: list[int] = []
        for here, there in itertools.pairwise(reversed(stops)):
            for steps, way in zip(self._steps, (there[1] - here[1], there[0] - here[0]), strict=True):
                directions += [steps[way > 0]] * abs(way)
        return np.array(directions, np.uint8)


def prove(run: Run) -> None:
    """Raise the bound a slide at a time, with stronger tables as the search earns them."""
    ladder = for_slides(run.frame.geometry)
    views: dict[Tier[Views], list[View]] = {}
    nodes, seconds = 0, 0.0  # of the threshold before

    def iterate(slides: int) -> int:
        nonlocal nodes, seconds
        if (tier := run.tables.for_proof(ladder, _GROWTH * seconds, run.time_left, run.waits)) not in views:
            with run.loading() as check:
                tables = tier.load(check, run.threads)
                views[tier] = [View(run.labels, tier.geometry, bool(turn), tables[turn]) for turn in range(2)]
        expanded, began = run.expanded, run.elapsed
        try:
            threads = run.threads if run.repays(nodes, _NODES_FOR_THREADS) else 1
            return slides if _find(run, views[tier], slides, threads) else slides + 1
        finally:
            nodes, seconds = run.expanded - expanded, run.elapsed - began
            run.tables.record(ladder, seconds)

    deepen(run, max(1, run.lower_bound), iterate)


def _find(run: Run, views: list[View], slides: int, threads: int) -> bool:
    """Offer a solution of this many slides, if there is one."""
    parts = 1 if threads == 1 else _PARTS_A_THREAD * threads

    def search(task: tuple[int, View]) -> bool:
        if (directions := task[1].search(run, slides, task[0], parts)) is not None:
            run.offer_directions(directions)
        return directions is not None

    tasks = list(itertools.product(range(parts), views))
    return any(map_on_threads(threads, search, tasks, run.check, until=bool))


def needs(problem: Problem) -> list[Need]:
    return [_KERNELS, at_hand(for_slides(problem.goal.frame.geometry))]


def prepares(problem: Problem, tables: str) -> list[Need]:
    return [_KERNELS, *up_to(for_slides(problem.goal.frame.geometry), tables)]


def _examples() -> Iterator[Example]:
    graph, lookups, words = graph_of(2, 2), np.zeros(0, LOOKUP), np.zeros(0, np.int64)
    yield distance, graph, lookups, 0, 0, 0, 0
    yield descend, graph, lookups, Tree(np.zeros(1, STATE), np.zeros((0, ROW), NODE), words, words), 0


_KERNELS = Kernels(_examples)
