"""One iteration of IDA* over a list of subtrees, depth first in batches, in little memory.

A subtree is the path to its root: a row of directions, filled up with END. A node's link is the number
of its subtree; the path below that is not kept. Row 0 is the whole tree's root. Each other row that has been
used belongs to a node on ``stack``, or is on ``free``.
"""

from __future__ import annotations

from typing import NamedTuple

from numpy import int64

from slidepuzzle._engines.proof.batch_kernel import (
    CANDIDATES,
    CHILDREN,
    ROWS,
    column,
    goals_among,
    keep_within_threshold,
    list_moves,
    write_children,
)
from slidepuzzle._engines.proof.nodes_kernel import (
    APART,
    CELL_AT,
    LABELS_AT,
    MAX_CANDIDATES,
    PARTITIONS,
    ROWS_BYTES,
    Batch,
    cell_change,
    copy_row,
    link_of,
    row_of,
    set_link,
    state_of,
    word_at,
    write_node,
)
from slidepuzzle._model.directions import END
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import address_of, int64_at, raw, uint8_at, uint32_at
from slidepuzzle._runtime.jit.lanes import VECTOR, load, store
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.lookup import advance, lookup_of, slot_of

EXPANDED, GENERATED, STACKED, FREE, STARTED, LAST_ROW = range(6)
COUNTERS = 6
PAUSED, EXHAUSTED, OVERFLOW = -1, -2, -3
BATCH = 4 * (MAX_CANDIDATES // 4)
"""In bytes of a column, as STACKED and FREE are."""


class Pool(NamedTuple):
    stack: Array  # a list of the nodes that wait, deepest last
    free: Array  # uint32: the offsets of unused rows
    counters: Array  # int64[COUNTERS], zero at first


def replay(batch: Batch, at: int, row: int, paths: Array, number: int, threshold: int) -> int:
    """Take a copy of the root along a path, and ``write_node``. -1 also if the automaton stops it."""
    copy_row(batch, row, 0)
    labels = uint8_at(batch.rows + row + LABELS_AT)
    states, path = int64_at(batch.rows + row + batch.states_at), number * paths.shape[1]
    blank = state = state_of(batch, 0)
    depth = 0
    while depth < paths.shape[1] and raw(paths)[path + depth] != END:
        direction = raw(paths)[path + depth] + int64(0)
        onward = word_at(batch.automaton + 4 * (state * 4 + direction))
        if not onward:
            return -1
        cell = blank + cell_change(batch, direction)
        labels[blank] = labels[cell]
        for partition in range(PARTITIONS):
            lookup = lookup_of(batch.lookups, partition, labels[cell])
            states[slot_of(lookup)] = advance(lookup, states[slot_of(lookup)], blank, direction)
        blank, state, depth = cell, onward >> CELL_AT, depth + 1
    set_link(batch, row, number, state)
    return write_node(batch, at, row, blank, depth, threshold)


@kernel
def search_subtrees(batch: Batch, pool: Pool, paths: Array, threshold: int, effort: int) -> int:
    """Go on for ``effort`` expansions. Return the number of a subtree with a solution within ``threshold``,
    or PAUSED, or EXHAUSTED once none has one."""
    counters, stack, free = raw(pool.counters), address_of(pool.stack), address_of(pool.free)
    top, unused = stack + counters[STACKED], free + counters[FREE]
    counters[EXPANDED] = counters[GENERATED] = 0
    while counters[EXPANDED] < effort:
        while unused < free + 5 * BATCH:
            counters[LAST_ROW] += batch.row_bytes
            if counters[LAST_ROW] + batch.row_bytes > ROWS_BYTES:
                return OVERFLOW
            uint32_at(unused)[0], unused = counters[LAST_ROW], unused + 4
        while top < stack + BATCH and counters[STARTED] < len(paths):
            value = replay(batch, top, word_at(unused - 4), paths, counters[STARTED], threshold)
            if value == 0:
                return int(counters[STARTED])
            counters[STARTED] += 1
            top, unused = top + 4 * (value > 0), unused - 4 * (value > 0)
        if top == stack:
            return EXHAUSTED

        parents = min(top - stack, BATCH, 4 * (effort - counters[EXPANDED]))
        end = list_moves(batch, top - parents, top, column(batch, CANDIDATES)) - column(batch, CANDIDATES)
        counters[EXPANDED] += parents >> 2
        counters[GENERATED] += end >> 2
        kept = keep_within_threshold(batch, end)

        top, unused = top - parents, unused - kept
        for at in range(0, kept, VECTOR):
            store(column(batch, ROWS) + at, load(unused + at))
        for at in range(0, parents, VECTOR):
            store(unused + at, row_of(load(top + at)))
        write_children(batch, kept)
        goal = goals_among(batch, 0, kept, threshold)
        if goal < kept:
            return link_of(batch, word_at(column(batch, ROWS) + goal))
        for at in range(0, kept, VECTOR):
            store(top + at, load(column(batch, CHILDREN) + at))
            store(top + at + APART, load(column(batch, CHILDREN) + at + APART))
        top, unused = top + kept, unused + parents
        counters[STACKED], counters[FREE] = top - stack, unused - free
    return PAUSED
