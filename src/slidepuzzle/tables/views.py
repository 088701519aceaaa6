"""Partitions with their tables loaded, in the form that kernels read. Each partition is one *view*."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from slidepuzzle import _layout as lane
from slidepuzzle._frame import Geometry, neighbours
from slidepuzzle._options import Array
from slidepuzzle._threads import map_on_threads
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.tables import store
from slidepuzzle.tables.partitions import MAX_CELLS, MAX_GROUP, Group, Partition
from slidepuzzle.tables.patterns import Pattern, orient
from slidepuzzle.tables.space import edge_numbers
from slidepuzzle.tables.store import Tick, no_tick

MAX_TABLE_BYTES = 2 << 30


@dataclass(frozen=True, eq=False)
class Views:
    geometry: Geometry
    partitions: tuple[Partition, ...]
    lanes: Array
    """``[view, label]``: a lane. It holds addresses, of tables that stay in memory for good."""
    slots: int
    """The groups of all views together."""

    @property
    def count(self) -> int:
        return len(self.partitions)


def patterns_of(geometry: Geometry, partitions: Iterable[Partition]) -> list[Pattern]:
    """The distinct tables behind these partitions."""
    return sorted({orient(geometry, group)[0] for partition in partitions for group in partition})


def seconds_to_load(geometry: Geometry, partitions: Iterable[Partition]) -> float:
    """A rough cost of loading or building what is missing; 0.0 if all is in memory."""
    return sum((pattern.seconds_to_load() for pattern in patterns_of(geometry, partitions)), 0.0)


def load_tables(geometry: Geometry, partitions: Iterable[Partition], tick: Tick = no_tick) -> None:
    partitions = tuple(partitions)
    _check(geometry, partitions)
    load_patterns(patterns_of(geometry, partitions), tick)


def load_patterns(patterns: list[Pattern], tick: Tick, threads: int = 1) -> None:
    costs = {pattern: pattern.seconds_to_load() + 1e-6 for pattern in patterns}
    total, done = sum(costs.values()), dict.fromkeys(patterns, 0.0)

    def report() -> None:
        tick(min(sum(done.values()) / total, 1.0))

    def load(pattern: Pattern) -> None:
        def own_tick(fraction: float) -> None:
            done[pattern] = fraction * costs[pattern]
            report()

        pattern.space(own_tick)
        pattern.table(own_tick)
        done[pattern] = costs[pattern]

    map_on_threads(threads, load, patterns, report)


def load_views(geometry: Geometry, partitions: Iterable[Partition], tick: Tick = no_tick) -> Views:
    partitions = tuple(partitions)

    def make() -> Views:
        load_tables(geometry, partitions, tick)
        lanes = np.zeros((len(partitions), geometry.cells, lane.LANE_WORDS), np.int64)
        lanes[..., lane.SLOT] = lane.NO_SLOT
        groups = [(view, group) for view, partition in enumerate(partitions) for group in partition]
        for slot, (view, group) in enumerate(groups):
            lanes[view, list(group)] = _lanes(geometry, group)
            lanes[view, list(group), lane.SLOT] = slot
        return Views(geometry, partitions, lanes, len(groups))

    return store.remember(("views", geometry, partitions), make, tick)


def _check(geometry: Geometry, partitions: tuple[Partition, ...]) -> None:
    if geometry.cells > MAX_CELLS:
        raise InvalidOptionError(f"pattern databases are for boards of up to {MAX_CELLS} cells")
    labels = [label for label in range(geometry.cells) if label != geometry.home]
    for partition in partitions:
        if sorted(label for group in partition for label in group) != labels:
            raise InvalidOptionError("a partition must hold every tile once")
    for pattern in patterns_of(geometry, partitions):
        if pattern.size > MAX_GROUP:
            raise InvalidOptionError(f"a group has at most {MAX_GROUP} tiles, not {pattern.size}")
        if (size := pattern.table_bytes + pattern.space_bytes) > MAX_TABLE_BYTES:
            raise InvalidOptionError(
                f"a group of {pattern.size} tiles on {geometry.cells} cells needs {size / 2**30:.0f} GB, "
                f"and the limit is {MAX_TABLE_BYTES >> 30} GB; use smaller groups"
            )


def _lanes(geometry: Geometry, group: Group) -> Array:
    """A lane for each label of a group whose table is loaded."""
    pattern, image = orient(geometry, group)
    space = pattern.space(no_tick)
    cell_map, cell_source, edge_map = store.remember(
        ("maps", geometry.rows, geometry.columns, *image), lambda: _maps(geometry, np.array(image))
    )
    arrays = {
        lane.STEPS: space.steps,
        lane.EDGE_MAP: edge_map,
        lane.WINDOWS: space.windows,
        lane.BITS: pattern.table(no_tick),
        lane.CELL_MAP: cell_map,
        lane.CELL_SOURCE: cell_source,
        lane.PLACEMENTS: space.placements,
    }
    lanes = np.zeros((len(group), lane.LANE_WORDS), np.int64)
    for field, array in arrays.items():
        lanes[:, field] = array.ctypes.data
    lanes[:, [lane.PLACEMENT_COUNT, lane.EDGE_COUNT]] = space.steps.shape
    lanes[:, lane.ROW_BYTES] = pattern.table(no_tick).size // math.factorial(pattern.size)
    lanes[:, lane.GOAL] = store.remember(("goal", pattern), lambda: pattern.goal(space))
    lanes[:, lane.MEMBER] = cell_map[list(group)].argsort().argsort()
    lanes[:, lane.COLUMNS] = geometry.columns
    return lanes


def _maps(geometry: Geometry, image: Array) -> tuple[Array, Array, Array]:
    beside = neighbours(geometry.rows, geometry.columns)
    turned = (beside[image][:, None, :] == image[beside][:, :, None]).argmax(axis=2)
    edge_map = edge_numbers(geometry.rows, geometry.columns)[image[:, None], turned]
    return image.astype(np.uint8), image.argsort().astype(np.uint8), np.ascontiguousarray(edge_map)
