"""One search of a puzzle, at one width or to one threshold: the kernel's memory, and its slices."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.levels_kernel import (
    BATCH,
    BINS,
    NODE,
    NONE,
    PAUSED,
    STATE,
    WIDE,
    Guide,
    Search,
    search_levels,
)
from slidepuzzle._model.paths import Step
from slidepuzzle._runtime.jit.intrinsics import BLOCK
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.threads import map_on_threads

START_WORK = 2000
# These numbers are choices.
_SLICE_CELLS = 400_000
_CLOSED_A_CHILD, _FULL_LEVELS = 4, 8
_WIDER_FOR_DUPLICATES = 16
_PIECES = 32


class Query(NamedTuple):
    graph: Graph
    guide: Guide
    values: list[int]
    """Of the start, in each partition."""
    limit: Callable[[], int]
    """The most that a solution may cost. It may fall meanwhile."""
    found: Callable[[list[Step]], None]
    """Called with each such solution."""


def bytes_a_node(graph: Graph) -> int:
    """A node, its row, up to three slots of the closed list, and a share of the children."""
    return NODE.itemsize + _row_bytes(graph) + 24 + 18


def beam(task: Query, capacity: int, control: BeamWidth) -> int | None:
    """Keep at most ``capacity`` nodes.

    Return a bound that no solution is below: ``NONE`` if there is none at all, and None if it was stopped.
    """
    children = min(control.widest * min(task.graph.branching, 24), capacity // 2)
    arrays = allocate(task.graph, task.values, capacity, children, capacity * 3 // 2)
    control.charge(START_WORK)
    return None if _advance(task, arrays, control, control.width) == PAUSED else _bound(task, [arrays])


def backtrack(task: Query, control: BeamWidth, most_work: float, threads: int = 1) -> int | None:
    """Search all that is within the limit, which there must be. Return as ``beam`` does.

    The first wide level is cut into pieces. Each thread has a copy of the levels above it.
    """
    graph, end, levels = task.graph, control.work + most_work, task.limit() + 2
    most_nodes = control.memory // bytes_a_node(graph) // threads
    widest = control.run.tuning.widest_chunk * (1 if graph.is_distinct else _WIDER_FOR_DUPLICATES)
    chunk = 1 + int(min(widest, most_work / 4, most_nodes / _FULL_LEVELS)) // graph.branching
    children = chunk * graph.branching
    capacity = 1 + min(children * levels, most_nodes)

    def fresh() -> Search:
        return allocate(graph, task.values, capacity, children, _CLOSED_A_CHILD * children, levels)

    def width(depth: int) -> int:
        control.run.check()
        return NONE if control.work < end and not control.run.proven else 0

    searches = [first := fresh()]
    first.state["chunk"] = chunk
    control.charge(START_WORK)
    if (status := _advance(task, first, control, width)) != WIDE:
        return None if status == PAUSED else _bound(task, searches)
    first.state["floor"] = first.state["depth"]
    start, stop = first.state["cursor"].item(), first.state["end"].item()
    for _ in range(1, threads):
        control.run.check()
        searches.append(copy := fresh())
        copy.nodes[:stop], copy.rows[:stop] = first.nodes[:stop], first.rows[:stop]
        copy.state[:], copy.closed[:] = first.state, first.closed
    size, idle = min(chunk, 1 + (stop - start) // (_PIECES * threads)), [*searches]

    def search_piece(cursor: int) -> int:
        state = (arrays := idle.pop()).state[0]
        state["cursor"], state["stop"], state["nodes"] = cursor, min(cursor + size, stop), stop
        state["children"] = state["taken"] = 0
        if (status := _advance(task, arrays, control, width)) != PAUSED:
            idle.append(arrays)
        return status

    cursors = range(start, stop, size)
    ends = map_on_threads(threads, search_piece, cursors, control.run.check, until=PAUSED.__eq__)
    return None if PAUSED in ends else _bound(task, searches)


def _advance(task: Query, arrays: Search, control: BeamWidth, width_at: Callable[[int], int]) -> int:
    """Go on until the kernel ends or meets a wide level; or until the width is 0, which gives PAUSED."""
    graph, state, run = task.graph, arrays.state[0], control.run
    effort = 1 + _SLICE_CELLS // (graph.cells + 5 * graph.branching)
    while width := width_at(int(state["depth"])):
        state["width"], state["limit"], state["expanded"], state["generated"] = width, task.limit(), 0, 0
        result = search_levels(arrays, graph.rules, task.guide, run.allowance(effort))
        run.spend(int(state["expanded"]), int(state["generated"]))
        control.charge(int(state["expanded"]) * (0.4 + graph.cells / 200) + int(state["generated"]) / 4)
        if result >= 0:
            task.found(graph.shifts(_steps(arrays.nodes, result)))
        elif result != PAUSED:
            return int(result)
    return PAUSED


def _bound(task: Query, searches: list[Search]) -> int:
    return min(task.limit() + 1, NONE, *(int(arrays.state["dropped"].item()) for arrays in searches))


def _row_bytes(graph: Graph) -> int:
    return -(-2 * graph.cells // BLOCK) * BLOCK


def allocate(
    graph: Graph, values: list[int], nodes: int, children: int, closed: int, levels: int = 0
) -> Search:
    """A search at its root, which has these ``values`` in the two partitions."""
    batch = BATCH * graph.rules.reach + graph.branching
    arrays = Search(
        state=np.zeros(1, STATE),
        nodes=np.empty(nodes, NODE),
        rows=np.empty((nodes, _row_bytes(graph)), np.uint8),
        children=np.empty(children + batch, NODE),
        entries=np.empty((batch, 2, 2), np.int64),
        order=np.empty(children + batch, np.int32),
        closed=np.zeros(1 << closed.bit_length(), np.int64),
        stack=np.empty((levels, 2), np.int64),
        bins=np.empty(BINS + 2, np.int32),
        steps=np.empty(BATCH + 4 * graph.cells, np.int64),
    )
    arrays.rows[0, : graph.cells] = graph.start
    arrays.rows[0, graph.cells + graph.start.astype(np.int64)] = range(graph.cells)
    arrays.nodes[:1], state = 0, arrays.state[0]
    arrays.nodes[0]["first"], arrays.nodes[0]["second"] = values
    state["stop"] = state["end"] = state["nodes"] = 1
    state["chunk"] = state["floor"] = state["dropped"] = state["nearest"] = NONE
    state["patience"] = 30 + graph.cells
    return arrays


def _steps(nodes: Array, index: int) -> list[list[int]]:
    parents, path = nodes["parent"], []
    while index:
        path.append(index)
        index = parents.item(index)
    return [list(step) for step in nodes[path[::-1]][["blank", "direction", "tiles"]].tolist()]
