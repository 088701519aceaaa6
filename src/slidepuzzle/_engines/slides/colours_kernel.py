"""One iteration of IDA* over the graph of lines, a batch of nodes at a time.

Each depth has a row of nodes. A step takes a batch off the end of the deepest row that has any, and fills
the next row with its children. So a node's ancestors stay in place for as long as it does.

A table's entry is bit 1 of the distance. Bit 0 is the line's axis, and a node carries the rest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy import int64, uint32

from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import MIXER, int64_at, prefetch, raw, uint8_at
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.colours.graph import PLACE_BITS, Graph, cross, rank_of

BATCH = 128
ROW = BATCH << PLACE_BITS
VALUE_BITS = 8
RUNNING, FOUND, EXHAUSTED = range(3)
_SPLIT_DEPTH = 8

NODE = np.dtype(
    [
        ("board", np.int64),
        ("values", np.int64),  # VALUE_BITS bits for each table
        ("edge", np.int32),  # the one that it came by, as numbered from its own line
        ("parent", np.int32),
    ],
    align=True,
)
STATE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "goal",
            "last",  # the depth at which the goal must be
            "part",  # only this one of `parts` shares of the tree is searched
            "parts",
            "depth",
            "found",  # the goal's index in the last row
            "expanded",
            "generated",
        )
    ],
    align=True,
)


class Tree(NamedTuple):
    state: Array
    nodes: Array
    """``[depth, ROW]``."""
    counts: Array
    entries: Array
    """Scratch space for a row."""


def list_children(graph: Graph, parents: Array, first: int, end: int, children: Array) -> int:
    count, length = 0, graph.lengths[parents[first].edge >> PLACE_BITS]
    for index in range(first, end):
        parent = parents[uint32(index)]
        board, values, came = parent.board, parent.values, int64(parent.edge)
        start = came >> PLACE_BITS << PLACE_BITS
        for number in range(start, start + length - 1):
            edge, child = graph.edges[uint32(number + (number >= came))], children[uint32(count)]
            child.board, child.values, child.edge, child.parent = cross(edge, board), values, edge.back, index
            count += 1
    return count


def entry_of(graph: Graph, lookups: Array, table: int, board: int, line: int) -> int:
    lookup = lookups[uint32(table)]
    rank = rank_of(uint8_at(lookup.pairs), int64_at(lookup.steps), board, raw(graph.before)[line])
    entry: int = line * lookup.line_bits + rank
    return entry


def rises(address: int, entry: int, value: int) -> int:
    """1 if this entry, a neighbour of a vertex at distance ``value``, is farther than that; else 0."""
    up: int = ~(int64_at(address)[entry >> 6] >> (entry & 63) ^ value + 1 >> 1) & 1
    return up


def keep_within(
    graph: Graph, lookups: Array, table: int, children: Array, count: int, scratch: Array, left: int
) -> int:
    """Look up a row in one table, and drop the nodes that are more than ``left`` from the goal."""
    entries, address, shift, kept = raw(scratch), lookups[table].entries, VALUE_BITS * table & 63, 0
    for index in range(count):
        child = children[uint32(index)]
        entries[index] = entry = entry_of(graph, lookups, table, child.board, child.edge >> PLACE_BITS)
        prefetch(address + (entry >> 3))
    for index in range(count):
        child, target = children[uint32(index)], children[uint32(kept)]
        value = child.values >> shift & (1 << VALUE_BITS) - 1
        change = 2 * rises(address, entries[index], value) - 1
        target.board, target.values = child.board, child.values + (change << shift)
        target.edge, target.parent = child.edge, child.parent
        kept += value + change <= left
    return kept


def keep_part(children: Array, count: int, part: int, parts: int) -> int:
    kept = 0
    for index in range(count):
        child, target = children[index], children[kept]
        target.board, target.values = child.board, child.values
        target.edge, target.parent = child.edge, child.parent
        kept += (child.board * MIXER >> 40 & 0xFFFFFF) % parts == part
    return kept


@kernel
def descend(graph: Graph, lookups: Array, tree: Tree, budget: int) -> int:
    """Go on for at most ``budget`` expanded nodes."""
    state = tree.state[0]
    while state.depth >= 0:
        depth, end = state.depth, tree.counts[state.depth]
        if depth == state.last:
            for index in range(end):
                if tree.nodes[depth, index].board == state.goal:
                    state.found = index
                    return FOUND
        if depth == state.last or end == 0:
            state.depth -= 1
            continue
        if state.expanded >= budget:
            return RUNNING
        first, children = end - min(end, BATCH, budget - state.expanded), tree.nodes[depth + 1]
        count = list_children(graph, tree.nodes[depth], first, end, children)
        state.expanded += end - first
        state.generated += count
        for table in range(len(lookups)):
            count = keep_within(graph, lookups, table, children, count, tree.entries, state.last - depth - 1)
        if depth == _SPLIT_DEPTH:
            count = keep_part(children, count, state.part, state.parts)
        tree.counts[depth], tree.counts[depth + 1], state.depth = first, count, depth + 1
    return EXHAUSTED


@kernel
def distance(graph: Graph, lookups: Array, table: int, board: int, line: int, axis: int) -> int:
    """A vertex's value in one table, by walking downhill. ``axis`` is 0 for a row and 1 for a column."""
    address, entry = lookups[table].entries, entry_of(graph, lookups, table, board, line)
    value = 2 * (int64_at(address)[entry >> 6] >> (entry & 63) & 1) + axis  # modulo 4
    steps = place = 0
    while place < graph.lengths[line] and steps < 1 << VALUE_BITS:
        edge = graph.edges[line << PLACE_BITS | place]
        other, crossing = cross(edge, board), edge.back >> PLACE_BITS
        place += 1
        if not rises(address, entry_of(graph, lookups, table, other, crossing), value - steps):
            board, line, steps, place = other, crossing, steps + 1, 0
    return steps
