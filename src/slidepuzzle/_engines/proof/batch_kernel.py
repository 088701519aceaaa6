"""Expand a batch of nodes with pattern databases, one child in each vector lane.

A search calls ``list_moves``, ``keep_within_threshold`` and ``write_children``. Counts are in bytes of a
column, and are called ``end``.

A gather takes two instructions for each lane, and any other operation one for all of them. So a pass gathers
through a column that the pass before it wrote, which spares taking a vector apart. A large table is
prefetched a pass ahead.
"""

from __future__ import annotations

import numpy as np

from slidepuzzle._engines.proof.nodes_kernel import (
    ALLOWED_MASK,
    APART,
    CELL_AT,
    COLUMN,
    DEPTH_AT,
    DIRECTION_AT,
    LABELS_AT,
    PARTITIONS,
    ROW_AT,
    STATE_AT,
    Batch,
    cell_change,
    cell_of,
    copy_row,
    depth_of,
    direction_of,
    row_of,
    word_at,
    word_of,
)
from slidepuzzle._runtime.jit.intrinsics import (
    address_of,
    int64_at,
    lowest_bit,
    popcount,
    uint8_at,
    uint32_at,
)
from slidepuzzle._runtime.jit.lanes import (
    LANES,
    MOST_LANES,
    VECTOR,
    Lanes,
    compress,
    gather,
    gather_at,
    gather_pairs,
    load,
    permute,
    prefetch_at,
    signs,
    store,
    store_addresses,
    store_pairs,
)
from slidepuzzle._tables.patterns.layout import SHIFT_BITS, SHIFT_MASK
from slidepuzzle._tables.patterns.lookup import ORDER_MASK, VALUE_AT, revalued
from slidepuzzle._tables.patterns.orders import change_offsets

# Columns of ``Batch.columns``. The first three are lists. The candidates that are still within the threshold
# are KEPT, each with its SLACK, its TRAIL, and for each partition so far a group's new state, in two columns
# from STATES. The search fills ROWS with the children's offsets. The rest are each pass's own.
#     route  | the edge in the group's table: 8 bits | the group: 8 |
#     trail  | its place among the candidates: 10 bits | label: 6 | its route in the second partition |
#     state  | the group: 6 bits | value: 10 | order: 16 |  and  | placement |
CANDIDATES, CHILDREN, ROOTS, KEPT, SLACK, TRAIL, ROWS = range(0, 7 * COLUMN, COLUMN)
ROUTE, WANTED, FIRST, SECOND = range(7 * COLUMN, 11 * COLUMN, COLUMN)
WIDE, OTHER_WIDE, STATES = range(11 * COLUMN, 17 * COLUMN, 2 * COLUMN)
COLUMNS_BYTES = APART + ROOTS + COLUMN
LABEL_AT, PLACE_AT, GROUP_AT = 16, 22, 26
MAX_PLACES = 1 << 32 - PLACE_AT
# The facts in ``Batch.groups``: the halves of two addresses, and the length of a row of the table.
STEPS_LOW, STEPS_HIGH, BITS_LOW, BITS_HIGH, ROW_BYTES = range(5)
MAX_GROUPS = 64
NUMBERS = np.arange(MOST_LANES, dtype=np.uint32)


def column(batch: Batch, offset: int) -> int:
    return batch.columns + offset


def live_lanes(at: int, end: int) -> int:
    """A bit for each lane of the vector at ``at`` that lies before ``end``."""
    return (1 << min(end - at >> 2, LANES)) - 1


def append(out: int, word: Lanes, slack: Lanes, keep: int) -> int:
    """Write some lanes at the end of a list, and return its new end."""
    store(out, compress(word, keep))
    store(out + APART, compress(slack, keep))
    more: int = popcount(keep)
    return out + 4 * more


def list_moves(batch: Batch, first: int, end: int, out: int) -> int:
    """Append the candidates of some nodes to a list, and return its new end. All three are addresses.

    A node takes four lanes, so the order is the same for vectors of any width.
    """
    numbers = load(address_of(NUMBERS))
    parent, direction = numbers >> 2, numbers & 3
    move = (cell_change(batch, direction) << CELL_AT) + (direction << DIRECTION_AT)
    for at in range(first, end, VECTOR // 4):
        node, slack = permute(load(at), parent), permute(load(at + APART), parent)
        out = append(
            out,
            (node & ~ALLOWED_MASK) + move,
            slack,
            signs(node << 31 - direction) & live_lanes(4 * at, 4 * end),
        )
    return out


def fact_of(batch: Batch, partition: int, fact: int, route: Lanes) -> Lanes:
    facts = batch.groups + 4 * MAX_GROUPS * (partition * (ROW_BYTES + 1) + fact)
    if batch.has_few_groups:
        return permute(load(facts), route)
    store(column(batch, SECOND), (route & 0xFF) << 2)
    return gather(facts, column(batch, SECOND))


def find_routes(batch: Batch, first: int, end: int) -> None:
    """Each pass goes from the address ``first`` to ``end`` in column 0."""
    for at in range(first, end, VECTOR):
        store(at + WANTED, row_of(load(at + CANDIDATES)) + cell_of(load(at + CANDIDATES)))
    for at in range(first, end, VECTOR):
        label = gather(batch.rows + LABELS_AT, at + WANTED) & 0xFF
        store(at + WANTED, label * (16 * batch.cells) + (load(at + CANDIDATES) & (1 << ROW_AT) - 1))
        store(at + TRAIL, label << LABEL_AT)
    places = load(address_of(NUMBERS)) << PLACE_AT
    for at in range(first, end, VECTOR):
        routes = gather(batch.routes, at + WANTED)
        store(at + ROUTE, routes)
        store(at + TRAIL, places | load(at + TRAIL) | routes >> 16)
        store(at + WANTED, row_of(load(at + CANDIDATES)) + ((routes & 0xFF) << 3))
        places = places + (LANES << PLACE_AT)


def prefetch_wide(first: int, end: int) -> None:
    for at in range(first + WIDE, 2 * end - first + WIDE, 2 * VECTOR):
        prefetch_at(at)


def find_entries(batch: Batch, partition: int, first: int, end: int) -> None:
    """Move each tile in its group's state, which is WANTED, and prefetch the table's word for the new one."""
    states = batch.rows + (batch.second_at if partition else batch.states_at)
    orders, routes, wide = STATES + 2 * partition * COLUMN, TRAIL if partition else ROUTE, WIDE - first
    for at in range(first, end, VECTOR):
        (order, placement), route = gather_pairs(states, at + WANTED), load(at + routes)
        low, high = fact_of(batch, partition, STEPS_LOW, route), fact_of(batch, partition, STEPS_HIGH, route)
        store_addresses(2 * at + wide, low, high, placement * batch.edges + (route >> 8 & 0xFF) << 2)
        store(at + orders, order | route << GROUP_AT)
    prefetch_wide(first, end)
    for at in range(first, end, VECTOR):
        step = gather_at(2 * at + wide)
        store(at + WANTED, change_offsets(step & SHIFT_MASK, load(at + orders) & ORDER_MASK))
        store(at + orders + COLUMN, step >> SHIFT_BITS)
    for at in range(first, end, VECTOR):
        order, route = load(at + orders) + gather(batch.changes, at + WANTED), load(at + routes)
        low, high = fact_of(batch, partition, BITS_LOW, route), fact_of(batch, partition, BITS_HIGH, route)
        row = (order & ORDER_MASK) * fact_of(batch, partition, ROW_BYTES, route)
        store_addresses(2 * at + wide, low, high, row + (load(at + orders + COLUMN) >> 5 << 2))
        store(at + orders, revalued(order, 0))
    prefetch_wide(first, end)


def keep_within(partition: int, first: int, end: int) -> int:
    """Read the bits, and compress the candidates that have the slack for them. Return their new ``end``."""
    orders, out = STATES + 2 * partition * COLUMN, first
    words, slacks = (KEPT, SLACK) if partition else (CANDIDATES, CANDIDATES + APART)
    for at in range(first, end, VECTOR):
        lower, placement, slack = load(at + orders), load(at + orders + COLUMN), load(at + slacks)
        up = (gather_at(2 * at + WIDE - first) >> (placement & 31) ^ lower >> VALUE_AT + 1) & 1
        keep = ~signs((slack >> 8 * partition & 0xFF) - up) & live_lanes(at, end)
        word, trail = compress(load(at + words), keep), compress(load(at + TRAIL), keep)
        if partition:
            store(out + STATES, compress(load(at + STATES), keep))
            store(out + STATES + COLUMN, compress(load(at + STATES + COLUMN), keep))
        store(out + orders, compress(lower + (up << VALUE_AT + 1), keep))
        store(out + orders + COLUMN, compress(placement, keep))
        store(out + SLACK, compress(slack - (up << 8 * partition), keep))
        store(out + KEPT, word)
        store(out + TRAIL, trail)
        store(out + WANTED, row_of(word) if partition else row_of(word) + ((trail & 0xFF) << 3))
        out += 4 * popcount(keep)
    store(out + KEPT, word_at(first + KEPT))  # the lanes past the end repeat the first, so they load safely
    store(out + TRAIL, word_at(first + TRAIL))
    store(out + WANTED, word_at(first + WANTED))
    return out


def keep_within_threshold(batch: Batch, end: int) -> int:
    """Try the second partition on the survivors of the first. Return the ``end`` of those KEPT."""
    first = column(batch, 0)
    store(first + CANDIDATES + end, word_at(first + CANDIDATES))
    find_routes(batch, first, first + end)
    find_entries(batch, 0, first, first + end)
    end = keep_within(0, first, first + end)
    find_entries(batch, 1, first, end)
    return keep_within(1, first, end) - first


def write_children(batch: Batch, end: int) -> None:
    """Write those KEPT into their ROWS, and list them as CHILDREN."""
    rows, first, automaton = batch.rows, column(batch, 0), batch.automaton
    for at in range(first, first + end, VECTOR):
        entry = (gather(rows + STATE_AT, at + WANTED) << 4) + (load(at + KEPT) & 3 << DIRECTION_AT)
        store_addresses(2 * at + WIDE - first, automaton, automaton >> 32, entry)
    prefetch_wide(first, first + end)
    for at in range(first, first + end, VECTOR):
        candidate, row = load(at + KEPT), load(at + ROWS)
        store(at + FIRST, row + cell_of(candidate) - cell_change(batch, direction_of(candidate)))
        store(at + ROUTE, load(at + TRAIL) >> LABEL_AT & (1 << PLACE_AT - LABEL_AT) - 1)
        store(at + CHILDREN + APART, load(at + SLACK) + (1 << DEPTH_AT))
    for at in range(first, first + end, VECTOR):
        onward, row, cell = gather_at(2 * at + WIDE - first), load(at + ROWS), cell_of(load(at + KEPT))
        store(at + CHILDREN, word_of(row) | cell << CELL_AT | onward & ALLOWED_MASK)
        store(at + SECOND, onward >> CELL_AT)
        for partition in range(PARTITIONS):
            orders, states_at = (
                at + STATES + 2 * partition * COLUMN,
                batch.second_at if partition else batch.states_at,
            )
            order = load(orders)
            store_pairs(2 * at + WIDE + 2 * partition * COLUMN - first, order, load(orders + COLUMN))
            store(orders, row + states_at + (order >> GROUP_AT << 3))
    words, states = uint32_at(first), int64_at(first)
    for index in range(end >> 2):
        row = words[index + ROWS // 4]
        copy_row(batch, row, words[index + WANTED // 4])
        uint32_at(rows + STATE_AT + row)[0] = words[index + SECOND // 4]
        uint8_at(rows + LABELS_AT)[words[index + FIRST // 4]] = words[index + ROUTE // 4]
        int64_at(rows + words[index + STATES // 4])[0] = states[index + WIDE // 8]
        int64_at(rows + words[index + (STATES + 2 * COLUMN) // 4])[0] = states[index + OTHER_WIDE // 8]


def goals_among(batch: Batch, first: int, end: int, threshold: int) -> int:
    """The place of the first goal among the CHILDREN from ``first`` on, or else ``end``."""
    for at in range(first, end, VECTOR):
        slack = load(column(batch, CHILDREN) + APART + at)
        goals = signs(threshold - 1 - depth_of(slack) - ((slack & 0xFF) << 1)) & live_lanes(at, end)
        if goals:
            place: int = lowest_bit(goals)
            return at + 4 * place
    return end
