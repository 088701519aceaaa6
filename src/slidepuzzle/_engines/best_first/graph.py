"""The nodes of A*: packed boards, a hash table and a bucket queue, all in arrays.

A node is a row of int64, and node 0 stands for none::

    | head | the board, packed into ``words`` | the heuristic's state, without the Manhattan distance |

    head:  | moves so far: 28 bits | stale: 1 | direction taken: 2 | next node in its list: 32 |

A shorter way to a known board makes a new node and marks the old one stale, so no heuristic has to be
consistent. There are no parent links: a parent is found by taking the move back. A slot of the hash
table holds a node under the table's mask, and more bits of the hash above it. A bucket is a stack,
dealt in turn onto ``LISTS`` linked lists, so that a pop knows which node to prefetch for several pops ahead.
"""

from __future__ import annotations

from typing import NamedTuple, Protocol

from slidepuzzle._engines.estimates.layout import int64
from slidepuzzle._engines.estimates.terms import WORD
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import MIXER, Pointer, address_of, int64_at, prefetch, raw
from slidepuzzle._runtime.options import Array

HEAD, BOARD = 0, 1
NEXT_MASK = (1 << 32) - 1
DIRECTION_AT, MOVES_AT = 32, 35
STALE = 1 << 34
BLANK_AT = 8
LISTS = 4
SLOT_MASK = (1 << 31) - 1
_WORDS_A_SLICE = 1 << 18

# Registers. No bucket below LOWEST holds a node; the buckets below HIGHEST were once all empty.
COUNT, ROOM, LOWEST, HIGHEST, ASKED, GOAL, EXPANDED, GENERATED, REGISTERS = range(9)


class Hashed(Protocol):
    """What hashing needs of a graph."""

    @property
    def nodes(self) -> Array: ...
    @property
    def slots(self) -> Array: ...
    @property
    def words(self) -> int: ...


class Graph(NamedTuple):
    nodes: Array
    slots: Array
    sizes: Array
    """The nodes in each bucket."""
    lists: Array
    """``[bucket, list]``: the first node."""
    registers: Array
    words: int
    label_mask: int
    position: Array
    """The bit at which each cell's label starts."""
    byte_distances: Array
    """``[byte, its value]``: those two cells' Manhattan distance, plus the blank's cell at ``BLANK_AT``.

    It is empty unless labels have four bits, and the Manhattan distance is the whole heuristic.
    """
    move_cost: float
    value_cost: float
    tie_limit: float
    """A node's bucket is ``moves * move_cost + value * value_cost + min(value, tie_limit)``."""
    reopens: bool
    """Whether a shorter way to a known board makes a new node."""
    level_mask: int
    """The buckets of a batch differ only in these bits."""
    growth_shift: int
    """A batch grows by one for every ``1 << growth_shift`` nodes, so small searches keep the strict order."""
    labels: Array
    """A row for each node of a batch."""
    state: Array
    children: Array
    asked_nodes: Array
    asked_labels: Array
    asked_values: Array


def node_at(graph: Hashed, node: int) -> Pointer:
    return int64_at(address_of(graph.nodes) + node * graph.nodes.strides[0])


def board_of(graph: Hashed, node: int) -> Pointer:
    return int64_at(address_of(graph.nodes) + node * graph.nodes.strides[0] + WORD * BOARD)


def hash_of(graph: Hashed, board: Pointer) -> int:
    mixed: int = board[0] * MIXER
    for word in range(1, graph.words):
        mixed = ((mixed ^ mixed >> 29) * MIXER ^ board[word]) * MIXER
    return (mixed ^ mixed >> 29) * MIXER >> 32 & SLOT_MASK


def copy_board(graph: Hashed, target: Pointer, board: Pointer) -> None:
    """The first word stands apart, here and elsewhere, as setting up a loop costs more than one word does."""
    target[0] = board[0]
    for word in range(1, graph.words):
        target[word] = board[word]


def find_slot(graph: Hashed, board: Pointer, hashed: int) -> int:
    """The slot that holds this board, or the empty one where it belongs."""
    slots, mask = raw(graph.slots), graph.slots.size - 1
    slot = hashed & mask
    while slots[slot]:
        if slots[slot] ^ hashed <= mask:
            other = board_of(graph, slots[slot] & mask)
            difference = other[0] ^ board[0]
            for word in range(1, graph.words):
                difference |= other[word] ^ board[word]
            if not difference:
                break
        slot = slot + 1 & mask
    return slot


def label_at(graph: Graph, board: Pointer, cell: int) -> int:
    position = raw(graph.position)[cell]
    return int(board[position >> 6] >> (position & 63) & graph.label_mask)


def pack_move(graph: Graph, board: Pointer, child: Pointer, blank: int, source: int) -> None:
    change = label_at(graph, board, blank) ^ label_at(graph, board, source)
    here, there = raw(graph.position)[blank], raw(graph.position)[source]
    if graph.words == 1:
        child[0] = board[0] ^ change << here ^ change << there
    else:
        copy_board(graph, child, board)
        child[here >> 6] ^= change << (here & 63)
        child[there >> 6] ^= change << (there & 63)


def top_list(graph: Graph, bucket: int) -> int:
    return bucket * LISTS + (int64(raw(graph.sizes)[bucket]) & LISTS - 1)


def push(graph: Graph, node: int, value: float) -> None:
    row, lists = node_at(graph, node), raw(graph.lists)
    cost = (row[HEAD] >> MOVES_AT) * graph.move_cost + value * graph.value_cost + min(value, graph.tie_limit)
    bucket = int64(min(cost, graph.sizes.size - 1.0))
    raw(graph.sizes)[bucket] += 1
    row[HEAD] |= lists[top_list(graph, bucket)] & NEXT_MASK
    lists[top_list(graph, bucket)] = node
    raw(graph.registers)[LOWEST] = min(raw(graph.registers)[LOWEST], bucket)


def pop(graph: Graph, bucket: int, node: int) -> None:
    raw(graph.lists)[top_list(graph, bucket)] = following = node_at(graph, node)[HEAD] & NEXT_MASK
    raw(graph.sizes)[bucket] -= 1
    prefetch(address_of(graph.nodes) + following * graph.nodes.strides[0])


def peek(graph: Graph, last: int) -> int:
    """The best node that is not stale, in the buckets up to ``last``; or 0."""
    bucket, node = raw(graph.registers)[LOWEST], 0
    while bucket <= last and not node:
        if raw(graph.sizes)[bucket]:
            node = int64(raw(graph.lists)[top_list(graph, bucket)])
            if node_at(graph, node)[HEAD] & STALE:
                pop(graph, bucket, node)
                node = 0
        else:
            bucket += 1
    raw(graph.registers)[LOWEST] = bucket
    return node


@kernel
def rehash(graph: Hashed, first: int, stop: int) -> int:
    """Put a range of nodes into the hash table, which does not hold their boards yet."""
    slots, mask, ahead = raw(graph.slots), graph.slots.size - 1, 16
    for node in range(first, stop):
        coming = board_of(graph, min(node + ahead, stop - 1))
        prefetch(address_of(graph.slots) + 4 * (hash_of(graph, coming) & mask))
        if not node_at(graph, node)[HEAD] & STALE:
            hashed = hash_of(graph, board_of(graph, node))
            slot = hashed & mask
            while slots[slot]:
                slot = slot + 1 & mask
            slots[slot] = hashed & ~mask | node
    return 0


def rehash_all(graph: Hashed, count: int, check: Check) -> None:
    step = _WORDS_A_SLICE // graph.nodes.shape[1]
    for first in range(1, count, step):
        check()
        rehash(graph, first, min(first + step, count))
