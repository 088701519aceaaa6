"""Best-first search over arrangements of any size: A* for a proof, or a guided search for a solution.

A node is laid out and hashed as in ``best_first/graph.py``. Its board has a byte for each block's first cell,
ascending within a kind, and its head has its parent. A block may have hundreds of actions, so a child waits
as one word, and becomes a node only when its turn comes::

    entry:  | parent | block: 8 bits | target: 8 |

A bucket is a stack of entries in pages, whose first words link them. Nodes fill the memory from its start,
and pages from its end.

The guided search goes by the steps that blocks have left, and by the cells in use on the routes of those that
the goal names. Among equal guesses it prefers an action that it has not yet seen with that guess, so that the
many blocks that do not matter are not tried in every order.
"""

from __future__ import annotations

from typing import NamedTuple

from slidepuzzle._engines.best_first.graph import (
    HEAD,
    MOVES_AT,
    NEXT_MASK,
    board_of,
    copy_board,
    find_slot,
    hash_of,
    node_at,
)
from slidepuzzle._engines.blocks.kinds import Kinds
from slidepuzzle._engines.blocks.placements_kernel import IN_PIECES, IN_SLIDES
from slidepuzzle._engines.blocks.routes_kernel import CELL_BITS, CELL_MASK, EXHAUSTED, FOUND, FULL, PAUSED
from slidepuzzle._engines.estimates.layout import int64
from slidepuzzle._engines.estimates.terms import WORD
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import MIXER, Pointer, address_of, raw, uint8_at
from slidepuzzle._runtime.options import Array

PAGE = 32  # words
SPARE_WORDS = PAGE * 128 * 129
"""What one expansion may take: a page for each child."""
_PARENT_AT = 2 * CELL_BITS
_MOST_SEEN = 15

# Registers. Words from PAGES on are pages; COUNT may rise to ROOM, and PAGES fall to FLOOR.
EXPANDED, GENERATED, WORK, COUNT, ROOM, PAGES, FLOOR, FREE_PAGE, LOWEST, STAMP, DEPTH, REGISTERS = range(12)
# Rows of the scratch, with a word for each cell.
OWNER, CROWDING, STAMPS, QUEUE, SCRATCH_ROWS = range(5)


class Search(NamedTuple):
    nodes: Array
    slots: Array
    words: int
    tops: Array
    """For each bucket, the word of its next entry. Bucket 0 is for goals."""
    seen: Array
    """How often each action came with each guess, by a hash."""
    scratch: Array
    registers: Array
    metric: int


class Priorities(NamedTuple):
    """What a bucket is made of. With none for a step, it is the cost plus the bound, which makes A*."""

    action: int
    step: int = 0
    """For each cell of the block."""
    blocker: int = 0
    next_blocker: int = 0
    """In place of that, for a cell that the next step needs."""
    repeat: int = 0


@kernel
def search_best_first(
    search: Search, kinds: Kinds, weights: Priorities, limit: int, work: int, nodes: int
) -> int:
    """Look for a solution that costs less than ``limit``, for so much work and at most so many expansions."""
    state = raw(search.registers)
    work, nodes = state[WORK] + work, state[EXPANDED] + nodes
    while state[WORK] < work and state[EXPANDED] < nodes:
        used = (state[COUNT] + 1) * search.nodes.shape[1]
        if state[COUNT] >= state[ROOM] or state[PAGES] - used < state[FLOOR]:
            return FULL
        node, moved = 1, -1
        if state[EXPANDED]:
            entry = _pop(search)
            if not entry:
                return EXHAUSTED
            node, moved = _make_node(search, kinds, entry), entry & CELL_MASK
        if node:
            status = _expand(search, kinds, weights, node, moved, limit)
            if status != PAUSED:
                return status
    return PAUSED


def _firsts(search: Search, node: int) -> Pointer:
    return uint8_at(address_of(search.nodes) + node * search.nodes.strides[0] + WORD)


def _make_node(search: Search, kinds: Kinds, entry: int) -> int:
    """0 if its arrangement has one already."""
    state, parent, block, target = (
        raw(search.registers),
        entry >> _PARENT_AT,
        entry >> CELL_BITS & CELL_MASK,
        entry & CELL_MASK,
    )
    node, kind = state[COUNT], raw(kinds.of_block)
    copy_board(search, board_of(search, node), board_of(search, parent))
    firsts = _firsts(search, node)
    while block and kind[block - 1] == kind[block] and firsts[block - 1] > target:
        firsts[block], block = firsts[block - 1], block - 1
    while block + 1 < kinds.of_block.size and kind[block + 1] == kind[block] and firsts[block + 1] < target:
        firsts[block], block = firsts[block + 1], block + 1
    firsts[block] = target
    hashed = hash_of(search, board_of(search, node))
    slot = find_slot(search, board_of(search, node), hashed)
    state[WORK] += 4 + search.words
    if raw(search.slots)[slot]:
        return 0
    raw(search.slots)[slot] = hashed & ~(search.slots.size - 1) | node
    node_at(search, node)[HEAD] = (node_at(search, parent)[HEAD] >> MOVES_AT) + 1 << MOVES_AT | parent
    state[COUNT] += 1
    return int(node)


def _expand(search: Search, kinds: Kinds, weights: Priorities, node: int, moved: int, limit: int) -> int:
    state, firsts, cost = (
        raw(search.registers),
        _firsts(search, node),
        node_at(search, node)[HEAD] >> MOVES_AT,
    )
    bound = _lay_out(search, kinds, firsts)
    state[EXPANDED] += 1
    state[WORK] += kinds.of_block.size
    if cost + bound >= limit:
        return PAUSED
    if not bound:
        _trace(search, kinds, node, cost)
        return FOUND
    if cost + bound + 2 >= search.tops.size:  # A* would have no bucket for a child, nor the trace its room
        return FULL
    guess = _guess(search, kinds, weights, firsts) if weights.step else 0
    for block in range(kinds.of_block.size):
        kind, first = kinds.of_block[block], int64(firsts[block])
        count = 0 if first == moved and search.metric == IN_PIECES else _reach(search, kinds, block, first)
        if count <= 1:
            continue
        rest = 0
        if weights.step:
            _crowd(search, kinds, weights, block, first, -1)
            rest = guess - _share(search, kinds, weights, kind, first)
        for target in search.scratch[QUEUE, 1:count]:
            left = bound - kinds.bounds[kind, first] + kinds.bounds[kind, target]
            if cost + 1 + left < limit:
                value = _value(search, kinds, weights, kind, target, rest) if weights.step else left
                bucket = min((cost + 1) * weights.action + value, search.tops.size - 1) if left else 0
                _push(search, bucket, node << _PARENT_AT | block << CELL_BITS | target)
        if weights.step:
            _crowd(search, kinds, weights, block, first, 1)
        state[GENERATED] += count - 1
        state[WORK] += count - 1
    return PAUSED


def _lay_out(search: Search, kinds: Kinds, firsts: Pointer) -> int:
    """Give each cell its block, counted from 1, and return the bound."""
    owner, strides, bound = raw(search.scratch[OWNER]), raw(kinds.strides), 0
    for cell in range(search.scratch.shape[1]):
        owner[cell] = 0
    for block in range(kinds.of_block.size):
        kind, first = kinds.of_block[block], int64(firsts[block])
        bound += kinds.bounds[kind, first]
        for index in range(kinds.starts[kind], kinds.starts[kind + 1]):
            owner[first + strides[index]] = block + 1
    return bound


def _reach(search: Search, kinds: Kinds, block: int, first: int) -> int:
    """Fill the queue with a block's first cell, and then with those that one action can take it to."""
    queue, stamps, state = raw(search.scratch[QUEUE]), raw(search.scratch[STAMPS]), raw(search.registers)
    kind, head, count = kinds.of_block[block], 0, 1
    beside = raw(kinds.beside[kind])
    state[STAMP] += 1
    queue[0], stamps[first] = first, state[STAMP]
    while head < (count if search.metric == IN_PIECES else 1):
        for direction in range(4):
            cell = int64(beside[4 * queue[head] + direction])
            while cell >= 0 and _fits(search, kinds, block, cell) and stamps[cell] != state[STAMP]:
                queue[count], stamps[cell], count = cell, state[STAMP], count + 1
                cell = int64(beside[4 * cell + direction]) if search.metric == IN_SLIDES else -1
        head += 1
    return count


def _fits(search: Search, kinds: Kinds, block: int, first: int) -> bool:
    kind, owner, others = raw(kinds.of_block)[block], raw(search.scratch[OWNER]), 0
    for index in range(raw(kinds.starts)[kind], raw(kinds.starts)[kind + 1]):
        there = owner[first + raw(kinds.strides)[index]]
        others |= there * (there != block + 1)
    return not others


def _guess(search: Search, kinds: Kinds, weights: Priorities, firsts: Pointer) -> int:
    crowding, guess = raw(search.scratch[CROWDING]), 0
    for cell in range(search.scratch.shape[1]):
        crowding[cell] = 0
    for block in range(kinds.of_block.size):
        _crowd(search, kinds, weights, block, int64(firsts[block]), 1)
    for block in range(kinds.of_block.size):
        guess += _share(search, kinds, weights, kinds.of_block[block], int64(firsts[block]))
    return guess


def _crowd(search: Search, kinds: Kinds, weights: Priorities, block: int, first: int, sign: int) -> None:
    """Add what it costs others to lie on each cell of a named block's route, or take it away."""
    kind, scratch, state, weight = (
        kinds.of_block[block],
        search.scratch,
        raw(search.registers),
        weights.next_blocker,
    )
    state[STAMP] += 1
    while kinds.onward[kind, first] >= 0:
        first = int64(kinds.onward[kind, first])
        for index in range(kinds.starts[kind], kinds.starts[kind + 1]):
            cell = first + kinds.strides[index]
            if scratch[OWNER, cell] != block + 1 and scratch[STAMPS, cell] != state[STAMP]:
                scratch[STAMPS, cell] = state[STAMP]
                scratch[CROWDING, cell] += sign * weight
        weight = weights.blocker
        state[WORK] += 1


def _share(search: Search, kinds: Kinds, weights: Priorities, kind: int, first: int) -> int:
    """What a block at a place adds to the guess."""
    share = 0
    for index in range(kinds.starts[kind], kinds.starts[kind + 1]):
        share += (
            weights.step * kinds.steps[kind, first] + search.scratch[CROWDING, first + kinds.strides[index]]
        )
    return share


def _value(search: Search, kinds: Kinds, weights: Priorities, kind: int, target: int, rest: int) -> int:
    guess = rest + _share(search, kinds, weights, kind, target)
    slot = (guess << _PARENT_AT | kind << CELL_BITS | target) * MIXER >> 40 & search.seen.size - 1
    repeats = int64(search.seen[slot])
    search.seen[slot] = min(repeats + 1, _MOST_SEEN)
    return int(guess + weights.repeat * repeats)


def _push(search: Search, bucket: int, entry: int) -> None:
    state, memory, top = raw(search.registers), raw(search.nodes), raw(search.tops)[bucket]
    if not top & PAGE - 1:
        page = state[FREE_PAGE]
        if page:
            state[FREE_PAGE] = memory[page]
        else:
            state[PAGES] = page = state[PAGES] - PAGE
        memory[page], top = top, page + 1
    memory[top], raw(search.tops)[bucket] = entry, top + 1
    state[LOWEST] = min(state[LOWEST], bucket)


def _pop(search: Search) -> int:
    """0 if none waits."""
    state, memory, tops = raw(search.registers), raw(search.nodes), raw(search.tops)
    bucket = state[LOWEST]
    while bucket < search.tops.size and not tops[bucket]:
        bucket += 1
    if bucket == search.tops.size:
        return 0
    state[LOWEST], top = bucket, tops[bucket] - 1
    tops[bucket] = top
    if top & PAGE - 1 == 1:
        tops[bucket], memory[top - 1], state[FREE_PAGE] = memory[top - 1], state[FREE_PAGE], top - 1
    return int(memory[top])


def _trace(search: Search, kinds: Kinds, node: int, cost: int) -> None:
    """Write the actions over the buckets. One ends at each cell that is a first on only one side."""
    owner = search.scratch[OWNER]
    search.registers[DEPTH] = cost
    for index in range(cost - 1, -1, -1):
        parent, action = node_at(search, node)[HEAD] & NEXT_MASK, 0
        for cell in range(len(owner)):
            owner[cell] = 0
        for block in range(kinds.of_block.size):
            owner[_firsts(search, parent)[block]] += 1
            owner[_firsts(search, node)[block]] -= 1
        for cell in range(len(owner)):
            action |= cell << CELL_BITS if owner[cell] > 0 else cell if owner[cell] else 0
        search.tops[index], node = action, parent
