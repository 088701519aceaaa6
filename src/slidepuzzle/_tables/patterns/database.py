"""A pattern database: one or more partitions with their tables loaded, in the form that kernels read."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from slidepuzzle._model.cells import Geometry, neighbours
from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.memory import remember
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns import layout as lookup
from slidepuzzle._tables.patterns.lookup import evaluate
from slidepuzzle._tables.patterns.orders import changes
from slidepuzzle._tables.patterns.partitions import MAX_CELLS, MAX_GROUP, Group, Partition, sizes
from slidepuzzle._tables.patterns.pattern import Pattern, orient
from slidepuzzle._tables.patterns.space import edge_numbers
from slidepuzzle._tables.tiers import load_tables
from slidepuzzle.errors import InvalidOptionError

MAX_TABLE_BYTES = 2 << 30


@dataclass(frozen=True, eq=False)
class Database:
    geometry: Geometry
    partitions: tuple[Partition, ...]
    lookups: Array
    """``[partition, label]``: a lookup. It holds addresses, of tables that stay in memory for good."""
    slots: int
    """The groups of all partitions together."""

    @property
    def count(self) -> int:
        return len(self.partitions)

    def value(self, labels: Array) -> int:
        return evaluate(self.lookups, labels, np.zeros(self.slots, np.int64))

    def __str__(self) -> str:
        return f"pdb {sizes(self.partitions[0])}"


def _examples() -> Iterator[Example]:
    yield evaluate, np.zeros((0, 0, 0), np.int64), np.zeros(0, np.int32), np.zeros(0, np.int64)


EVALUATION = Kernels(_examples)


def patterns_of(geometry: Geometry, partitions: Iterable[Partition]) -> list[Pattern]:
    """The distinct tables behind these partitions."""
    return sorted({orient(geometry, group)[0] for partition in partitions for group in partition})


def load_partitions(geometry: Geometry, partitions: tuple[Partition, ...], check: Check) -> None:
    check_partitions(geometry, partitions)
    load_tables(patterns_of(geometry, partitions), check)


def load_database(geometry: Geometry, partitions: Iterable[Partition], check: Check = no_check) -> Database:
    partitions = tuple(partitions)

    def make() -> Database:
        load_partitions(geometry, partitions, check)
        lookups = np.zeros((len(partitions), geometry.cells, lookup.LOOKUP_WORDS), np.int64)
        lookups[..., lookup.SLOT] = lookup.NO_SLOT
        groups = [(partition, group) for partition, groups in enumerate(partitions) for group in groups]
        for slot, (partition, group) in enumerate(groups):
            lookups[partition, list(group)] = _lookups(geometry, group)
            lookups[partition, list(group), lookup.SLOT] = slot
        return Database(geometry, partitions, lookups, len(groups))

    return remember(("database", geometry, partitions), make, check)


def check_partitions(geometry: Geometry, partitions: tuple[Partition, ...]) -> None:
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


def _lookups(geometry: Geometry, group: Group) -> Array:
    """A lookup for each label of a group whose table is loaded."""
    pattern, image = orient(geometry, group)
    space = pattern.space(no_check)
    cell_map, cell_source, edges = _maps(geometry, image)
    arrays = {
        lookup.STEPS: space.steps,
        lookup.EDGE_MAP: edges,
        lookup.CHANGES: changes(pattern.size, pattern.columns),
        lookup.BITS: pattern.table(no_check),
        lookup.CELL_MAP: cell_map,
        lookup.CELL_SOURCE: cell_source,
        lookup.PLACEMENTS: space.placements,
    }
    lookups = np.zeros((len(group), lookup.LOOKUP_WORDS), np.int64)
    for field, table in arrays.items():
        lookups[:, field] = table.ctypes.data
    lookups[:, [lookup.PLACEMENT_COUNT, lookup.EDGE_COUNT]] = space.steps.shape
    lookups[:, lookup.ROW_WORDS] = pattern.table(no_check).size // 8 // math.factorial(pattern.size)
    lookups[:, lookup.GOAL] = remember(("goal", pattern), lambda: pattern.goal(space))
    lookups[:, lookup.MEMBER] = cell_map[list(group)].argsort().argsort()
    lookups[:, lookup.COLUMNS] = geometry.columns
    return lookups


def edge_map(geometry: Geometry, group: Group) -> Array:
    """``[blank, direction]``: that edge in the orientation of the group's table."""
    return _maps(geometry, orient(geometry, group)[1])[2]


def _maps(geometry: Geometry, cells: list[int]) -> tuple[Array, Array, Array]:
    """A lookup's CELL_MAP, CELL_SOURCE and EDGE_MAP, for a turn that sends each cell to one of these."""

    def make() -> tuple[Array, Array, Array]:
        beside, image = neighbours(geometry.rows, geometry.columns), np.array(cells, dtype=np.int64)
        turned = (beside[image][:, None, :] == image[beside][:, :, None]).argmax(axis=2)
        edge_map = edge_numbers(geometry.rows, geometry.columns)[image[:, None], turned]
        return image.astype(np.uint8), image.argsort().astype(np.uint8), np.ascontiguousarray(edge_map)

    return remember(("maps", geometry.rows, geometry.columns, *cells), make)
