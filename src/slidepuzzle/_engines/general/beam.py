"""One search of a puzzle at one width: the kernel's memory, and its slices."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.levels_kernel import (
    BATCH,
    BINS,
    ENDED,
    NODE,
    NONE,
    STATE,
    Guide,
    Search,
    search_levels,
)
from slidepuzzle._model.paths import Step
from slidepuzzle._runtime.options import Array

_SLICE_CELLS = 200_000
START_WORK = 2000


def bytes_a_node(graph: Graph) -> int:
    """A node, its row, up to four slots of the closed list, and a share of the children."""
    return NODE.itemsize + graph.cells + 8 + 32 + 18


def search(
    graph: Graph,
    guide: Guide,
    values: list[int],
    capacity: int,
    control: BeamWidth,
    limit: Callable[[], int],
    found: Callable[[list[Step]], None],
) -> int | None:
    """Keep at most ``capacity`` nodes, and call ``found`` with each solution in the limit.

    Return a bound that no solution is below: ``NONE`` if there is none at all, and None if it was stopped.
    """
    arrays = allocate(graph, values, capacity, control.widest)
    state, rules, run = arrays.state[0], graph.rules, control.run
    branching = 1 + int(np.count_nonzero(graph.start == 0)) * rules.reach
    effort, result = 1 + _SLICE_CELLS // (graph.cells + 10 * branching), 0
    control.charge(START_WORK)
    while result != ENDED and (width := control.width(int(state["depth"]))):
        state["width"], state["limit"], state["expanded"], state["generated"] = width, limit(), 0, 0
        result = search_levels(arrays, rules, guide, run.allowance(effort))
        run.spend(int(state["expanded"]), int(state["generated"]))
        control.charge(int(state["expanded"]) * (0.4 + graph.cells / 200) + int(state["generated"]) / 4)
        if result >= 0:
            found(graph.shifts(_steps(arrays.nodes, result)))
    return min(int(state["dropped"]), limit() + 1, NONE) if result == ENDED else None


def allocate(graph: Graph, values: list[int], capacity: int, width: int) -> Search:
    """A search at its root, which has these ``values`` in the two partitions."""
    branching = min(4 * int(np.count_nonzero(graph.start == 0)) * graph.rules.reach, 24)
    children = min(width * branching, capacity // 2) + 8 * graph.cells * graph.rules.reach + BATCH
    arrays = Search(
        state=np.zeros(1, STATE),
        nodes=np.zeros(capacity, NODE),
        rows=np.empty((capacity, -(-graph.cells // 8) * 8), np.uint8),
        children=np.empty(children, NODE),
        entries=np.empty((BATCH + 4 * graph.cells, 2, 2), np.int64),
        order=np.empty(children, np.int32),
        closed=np.zeros(1 << (capacity * 3 // 2).bit_length(), np.int64),
        bins=np.empty(BINS + 2, np.int32),
        cells=np.zeros(256, np.int64),
    )
    arrays.rows[0, : graph.cells] = graph.start
    arrays.nodes[0]["first"], arrays.nodes[0]["second"] = values
    state = arrays.state[0]
    state["end"], state["nodes"], state["dropped"], state["nearest"] = 1, 1, NONE, NONE
    state["patience"] = 30 + graph.cells
    return arrays


def _steps(nodes: Array, index: int) -> list[list[int]]:
    parents, path = nodes["parent"], []
    while index:
        path.append(index)
        index = parents.item(index)
    return [list(step) for step in nodes[path[::-1]][["blank", "direction", "tiles"]].tolist()]
