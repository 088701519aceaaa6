"""The nodes of a search under pattern databases, and the memory that a batch of them passes through.

Most of a node is a *row* of ``Batch.rows``, which stays where it was written::

    3 bytes  link    the search's own; a child inherits it
    uint32   state   the automaton's
    uint8    labels  one a cell; the blank's cell holds junk
    int64    states  one a group, from ``states_at``

Only two words move about. A *list* keeps them in two columns that lie APART::

    node       | the row's offset in blocks: 22 bits | the blank's cell: 6 | the directions allowed: 4 |
    candidate  | its node's row | the cell that the blank goes to: 6 | direction: 2 | 0: 2 |
    slack      | the search's own: 4 bits | depth: 12 | in the second partition: 8 | in the first: 8 |

A move leaves g + h alone or raises it by 2, so *slack*, which is how far that may still rise, counts in twos.
A batch needs no threshold, and can hold nodes of several boards.
"""

from __future__ import annotations

from typing import NamedTuple

from numpy import int64

from slidepuzzle._runtime.jit.intrinsics import (
    BLOCK,
    BLOCK_BITS,
    copy_block,
    int64_at,
    uint32_at,
)
from slidepuzzle._runtime.jit.lanes import MOST_LANES, Lanes
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.lookup import partition_value

PARTITIONS = 2
LINK_MASK, STATE_AT, LABELS_AT = (1 << 24) - 1, 3, 7
DEPTH_AT, TAG_AT = 16, 28
DIRECTION_AT, CELL_AT, ROW_AT = 2, 4, 10
CELL_MASK, ALLOWED_MASK = (1 << ROW_AT - CELL_AT) - 1, (1 << CELL_AT) - 1
LEAST_ROW_BYTES = 2 * BLOCK
LIST_WORDS = 3 << 20
ROWS_BYTES = LEAST_ROW_BYTES * LIST_WORDS // 3  # a node has up to three candidates
APART = 4 * LIST_WORDS + 1344  # no multiple of 4,096, or both columns would share the sets of the cache

MAX_CANDIDATES = 2048
COLUMN = 4 * (MAX_CANDIDATES + 3 * MOST_LANES)


class Batch(NamedTuple):
    """Its arrays come as addresses, which compile much faster."""

    lookups: Array
    routes: int  # uint8[label, candidate's cell, direction, partition]: the group; the edge in its table
    groups: int  # uint32[partition, fact, group]
    automaton: int  # uint32[state * 4 + direction]: the next state, above the directions that it allows
    changes: int
    rows: int
    columns: int  # scratch
    cells: int
    row_bytes: int
    states_at: int
    second_at: int  # the second partition's states
    width: int  # of the board
    edges: int
    has_few_groups: bool  # whether a vector holds a fact of all of a partition's


def row_of(word: Lanes) -> Lanes:
    """As an offset in bytes."""
    return word >> ROW_AT << BLOCK_BITS


def word_of(row: Lanes) -> Lanes:
    return row << ROW_AT - BLOCK_BITS


def cell_of(word: Lanes) -> Lanes:
    return word >> CELL_AT & CELL_MASK


def direction_of(candidate: Lanes) -> Lanes:
    return candidate >> DIRECTION_AT & 3


def cell_change(batch: Batch, direction: Lanes) -> Lanes:
    """What a direction adds to the blank's cell."""
    is_vertical = (direction ^ direction >> 1 ^ 1) & 1
    return ((direction & 2) - 1) * (1 + is_vertical * (batch.width - 1))


def word_at(address: int) -> int:
    word: int = uint32_at(address)[0] + int64(0)
    return word


def depth_of(slack: Lanes) -> Lanes:
    return slack >> DEPTH_AT & (1 << TAG_AT - DEPTH_AT) - 1


def state_of(batch: Batch, row: int) -> int:
    return word_at(batch.rows + row + STATE_AT)


def link_of(batch: Batch, row: int) -> int:
    return word_at(batch.rows + row) & LINK_MASK


def set_link(batch: Batch, row: int, link: int, state: int) -> None:
    uint32_at(batch.rows + row)[0] = link
    uint32_at(batch.rows + row + STATE_AT)[0] = state


def copy_row(batch: Batch, target: int, source: int) -> None:
    """Most rows are two or three blocks long."""
    target, source = batch.rows + target, batch.rows + source
    copy_block(target, source)
    copy_block(target + BLOCK, source + BLOCK)
    copy_block(target + batch.row_bytes - BLOCK, source + batch.row_bytes - BLOCK)
    if batch.row_bytes > 3 * BLOCK:
        for offset in range(2 * BLOCK, batch.row_bytes - BLOCK, BLOCK):
            copy_block(target + offset, source + offset)


def allowed_in(batch: Batch, state: int) -> int:
    """The directions that a state of the automaton allows, as bits."""
    allowed = 0
    for direction in range(4):
        allowed |= (uint32_at(batch.automaton)[4 * state + direction] != 0) << direction
    return allowed


def value_in(batch: Batch, row: int, partition: int) -> int:
    """Of a row that no vector has written."""
    return partition_value(batch.lookups, partition, int64_at(batch.rows + row + batch.states_at))


def write_node(batch: Batch, at: int, row: int, blank: int, depth: int, threshold: int) -> int:
    """List the node of such a row. Return its value in the first partition, or -1 if it is over."""
    first, second, left = value_in(batch, row, 0), value_in(batch, row, 1), threshold - depth
    uint32_at(at)[0] = word_of(row) | blank << CELL_AT | allowed_in(batch, state_of(batch, row))
    uint32_at(at + APART)[0] = depth << DEPTH_AT | left - second >> 1 << 8 | left - first >> 1
    return first if max(first, second) <= left else -1
