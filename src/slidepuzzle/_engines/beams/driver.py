"""Run a beam: allocate the kernel's memory, and call it in slices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slidepuzzle._engines.beams.floor import Floor
from slidepuzzle._engines.beams.levels_kernel import (
    BATCH,
    BINS,
    FINISHED,
    RUNNING,
    STATE,
    WORST,
    Beam,
    advance_beam,
    trace,
)
from slidepuzzle._engines.beams.scores_kernel import NODE
from slidepuzzle._engines.beams.task import Task, make_task, whole_task
from slidepuzzle._engines.beams.weights import StageWeights
from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.construction.region import Remainder
from slidepuzzle._engines.run import Run
from slidepuzzle._model.cells import Geometry
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.memory import aligned
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.database import Database
from slidepuzzle._tables.patterns.partitions import MAX_DEFAULT_CELLS

_SLICE_BYTES = 1 << 21  # the rows that one slice copies: about a millisecond's work
_MOST_SEEN = 1 << 20
_WIDEST = 1 << 22  # choosing a cutoff is not sliced, and takes some 20 ms at this width
_NODE_BYTES = 32
# Choices, so that a unit of work takes a similar time on any board. They are fixed, so that results repeat.
_START_WORK = 1500
_ROW_BYTES_A_WORK = 2500


class Outcome(NamedTuple):
    directions: Array
    """The way to a finished node, or else to the best one seen."""
    finished: bool
    emptied: bool
    """Whether every child was a duplicate or beyond the bound."""


@lru_cache(maxsize=64)
def hash_keys(cells: int) -> Array:
    """Two odd random numbers a cell, the same in every run."""
    return np.random.default_rng(0).integers(-(2**63), 2**63, 2 * cells, np.int64) | 1


def _bytes_a_node(task: Task) -> int:
    """The memory for each unit of width: two rows, a node, three children and the trail."""
    return (
        2 * len(task.row) + _NODE_BYTES + 3 * (_NODE_BYTES + 8 * len(task.scoring.lookups)) + task.levels // 2
    )


def start_beam(task: Task, width: int) -> Beam:
    """A beam at its root, with room for this width."""
    children = 3 * width + 2  # the root has four, and one past the end is written to
    beam = Beam(
        state=np.zeros(1, STATE),
        nodes=np.zeros(width, NODE),
        rows=aligned(2 * width * len(task.row)).reshape(2, width, -1),
        children=aligned(children * NODE.itemsize).view(NODE),
        states=np.empty(children * len(task.scoring.lookups) + 4 * BATCH, np.int64),
        seen=np.zeros(min(_MOST_SEEN, max(1 << 14, 16 << width.bit_length())), np.int32),
        histogram=np.empty(BINS + 1, np.int32),
        trail=np.empty(task.levels * (width // 16 + 1), np.int64),
        levels=np.zeros(task.levels, np.int64),
        neighbours=task.neighbours,
        keys=hash_keys(len(task.neighbours)),
    )
    beam.rows[0, 0], beam.nodes[0], state = task.row, task.root, beam.state[0]
    state["nodes"], state["bound"] = 1, task.bound
    state["patience"], state["price"] = task.patience, task.price
    return beam


def run_beam(task: Task, control: BeamWidth, moves: int = 0) -> Outcome:
    """Search until the task is finished or stalls, or its width falls to 0. ``moves`` come before it."""
    capacity = max(1, min(control.capacity(moves), control.memory // _bytes_a_node(task), _WIDEST))
    beam = start_beam(task, capacity)
    state = beam.state[0]
    if control.run.problem.metric.pushes_lines:
        state["turn"] = task.turn
    budget, status = _SLICE_BYTES // (len(task.row) + 128), RUNNING
    weight = 1 + len(task.row) / _ROW_BYTES_A_WORK
    control.charge(_START_WORK)
    while status == RUNNING and (width := control.width(moves + int(state["depth"]))):
        state["width"], state["expanded"], state["generated"] = min(width, capacity), 0, 0
        status = advance_beam(beam, task.scoring, control.run.allowance(budget))
        control.run.spend(int(state["expanded"]), int(state["generated"]))
        control.charge(weight * int(state["expanded"]))
    directions = np.empty(state["best_depth"], np.uint8)
    trace(beam.trail, beam.levels, int(state["best_source"]), directions)
    return Outcome(directions, status == FINISHED, status != RUNNING and state["low"] == WORST)


def find_within(
    run: Run,
    labels: Array,
    geometry: Geometry,
    bound: int,
    width: int,
    database: Database | None = None,
    distance_weight: float = 1.0,
) -> Array | None:
    """The directions of a solution of at most ``bound`` moves, if one beam of this width meets one."""
    database = database if geometry.cells <= MAX_DEFAULT_CELLS else None
    task = whole_task(Floor.of(geometry), labels, bound, database, distance_weight)
    if task.least > bound:
        return None
    if task.least == 0:
        return np.empty(0, np.uint8)
    outcome = run_beam(task, BeamWidth(run, width))
    return outcome.directions if outcome.finished else None


def _example_beam() -> tuple[Beam, Task]:
    region = Remainder(np.array([1, 0, 2, 3], np.int32), Geometry(2, 2, 0))
    task = make_task(region, region.whole, StageWeights().whole)
    return start_beam(task, 1), task


def _advance_example() -> Iterator[Example]:
    beam, task = _example_beam()
    yield advance_beam, beam, task.scoring, 0


def _trace_example() -> Iterator[Example]:
    beam, _ = _example_beam()
    yield trace, beam.trail, beam.levels, 0, np.zeros(0, np.uint8)


BEAM, TRACE = Kernels(_advance_example), Kernels(_trace_example)
"""Apart, as the first alone takes longer to compile than all else that a first ``solve`` needs."""
