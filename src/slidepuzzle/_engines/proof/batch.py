"""A pattern database and an automaton, in the form that vector lanes read."""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.proof.batch_kernel import MAX_GROUPS, ROW_BYTES
from slidepuzzle._engines.proof.nodes_kernel import CELL_AT, LABELS_AT, LEAST_ROW_BYTES, PARTITIONS, Batch
from slidepuzzle._runtime.jit.intrinsics import BLOCK
from slidepuzzle._runtime.jit.lanes import FEWEST_LANES
from slidepuzzle._runtime.memory import remember
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.automaton import PRUNED
from slidepuzzle._tables.patterns import layout
from slidepuzzle._tables.patterns.database import Database, edge_map, load_database
from slidepuzzle._tables.patterns.orders import CHANGES


def make_batch(database: Database, automaton: Array, rows: Array, columns: Array) -> Batch:
    """A single partition stands for both."""
    if database.count < PARTITIONS:
        database = load_database(database.geometry, database.partitions * PARTITIONS)
    height, width, _ = database.geometry
    states_at = _round_up(LABELS_AT + height * width, 8)
    _, ahead = remember(("looking ahead", id(automaton)), lambda: (automaton, _looking_ahead(automaton)))
    routes, facts = remember(("routes", database), lambda: _routes_and_facts(database))
    return Batch(
        database.lookups,
        routes=routes.ctypes.data,
        groups=facts.ctypes.data,
        automaton=ahead.ctypes.data,
        changes=CHANGES.ctypes.data,
        rows=rows.ctypes.data,
        columns=columns.ctypes.data,
        cells=height * width,
        row_bytes=max(_round_up(states_at + 8 * database.slots, BLOCK), LEAST_ROW_BYTES),
        states_at=states_at,
        second_at=states_at + 8 * len(database.partitions[0]),
        width=width,
        edges=2 * height * width - height - width,
        has_few_groups=max(map(len, database.partitions)) <= FEWEST_LANES,
    )


def _routes_and_facts(database: Database) -> tuple[Array, Array]:
    cells = database.geometry.cells
    routes = np.zeros((cells, cells, 4, PARTITIONS, 2), np.uint8)
    facts = np.zeros((PARTITIONS, ROW_BYTES + 1, MAX_GROUPS), np.uint32)
    for partition, groups in enumerate(database.partitions):
        for number, group in enumerate(groups):
            routes[list(group), :, :, partition, 0] = number
            routes[list(group), :, :, partition, 1] = edge_map(database.geometry, group)[
                :, ::-1
            ]  # the tile's way
            lookup = database.lookups[partition, group[0]]
            halves = lookup[[layout.STEPS, layout.BITS]].view(np.uint32)
            facts[partition, :, number] = *halves, 8 * lookup[layout.ROW_WORDS]
    return routes, facts


def _looking_ahead(automaton: Array) -> Array:
    """``Batch.automaton``, in which 0 is a pruned move. With it, a node reads one entry instead of five."""
    allowed = np.packbits(automaton.reshape(-1, 4) != PRUNED, axis=1, bitorder="little")[:, 0]
    return np.where(automaton == PRUNED, 0, automaton << CELL_AT | allowed[automaton]).astype(np.uint32)


def _round_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit
