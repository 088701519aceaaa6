"""Fill a pattern table of a puzzle, backwards from its goals.

An entry is the least cost of moving a group's tiles to their goals, when other tiles move for nothing. Its
index adds up each member's cell times its stride and, if the one blank is followed, that blank's cell.
The queue is a ring of packed states: a byte for each member's cell, above one for the blank's. With weights,
a state may be queued again as its cost falls. States are taken in batches, so that their loads overlap.
"""

from __future__ import annotations

from typing import NamedTuple

from numpy import int64

from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import address_of, int64_at, lowest_bit, prefetch, raw
from slidepuzzle._runtime.options import Array

UNREACHED = 0xFFFF
MAX_MEMBERS = 6
MAX_FOLLOWED_CELLS = 63  # each is a bit of a positive int64
BATCH = 16
_ONES = 0x010101010101
MAX_MOVES = BATCH * 4 * MAX_MEMBERS
HEAD, TAIL, GOALS = range(3)
PAUSED, DONE, OVERFLOW = range(3)


class Fill(NamedTuple):
    table: Array  # uint16
    queue: Array  # int64; its length is a power of two
    ends: Array  # int64: HEAD and TAIL, which only grow; the GOALS, which were queued first
    beside: Array  # int16[cell, direction]: a cell; at a wall, the same one
    strides: Array  # int64[member]
    weights: Array  # int64[member]
    near: Array  # int64[cell]: a bit for each cell beside it
    indices: Array  # int64[BATCH]: scratch
    moves: Array  # int64[move, 2]: scratch, the index << 16 | the cost, and the state that each leads to
    follows_blank: bool


def list_moves(fill: Fill, state: int, index: int, listed: int) -> int:
    """Each member may go to where the blank can roam; or if that is not followed, to any cell without one."""
    table, beside, size = raw(fill.table), raw(fill.beside), len(fill.strides)
    cost = int64(table[index + (state & 0xFF) * fill.follows_blank])
    for member in range(size):
        source, stride = cell_of(state, member), raw(fill.strides)[member]
        after = min(cost + raw(fill.weights)[member], UNREACHED - 1)
        for direction in range(4):
            cell, move = int64(beside[source * 4 + direction]), int64_at(address_of(fill.moves) + 16 * listed)
            at = index + (cell - source) * stride + source * fill.follows_blank
            move[0], move[1] = at << 16 | after, (state & ~0xFF | source) + (cell - source << 8 + 8 * member)
            prefetch(address_of(fill.table) + 2 * at)
            if fill.follows_blank:
                listed += table[index + cell] == cost
            else:
                others = state >> 8 ^ cell * _ONES | -1 << 8 * size  # a byte is 0 if its member is there
                listed += others - _ONES & ~others & _ONES << 7 == 0
    return listed


def spread(fill: Fill, state: int, index: int, cost: int) -> int:
    """Let the one blank roam for nothing. Return the cells visited."""
    waiting, count = int64(1) << (state & 0xFF), 0
    free = ~waiting
    for member in range(len(fill.strides)):
        free &= ~(int64(1) << cell_of(state, member))
    while waiting:
        cell, count = lowest_bit(waiting), count + 1
        raw(fill.table)[index + cell], reached = cost, raw(fill.near)[cell] & free
        waiting, free = waiting & waiting - 1 | reached, free ^ reached
    return count


def cell_of(state: int, member: int) -> int:
    return state >> 8 + 8 * member & 0xFF


def index_of(fill: Fill, state: int) -> int:
    """Without the blank."""
    index = 0
    for member in range(len(fill.strides)):
        index += cell_of(state, member) * raw(fill.strides)[member]
    return index


@kernel
def fill_table(fill: Fill, effort: int) -> int:
    ends, table, indices = raw(fill.ends), raw(fill.table), raw(fill.indices)
    queue, mask = raw(fill.queue), len(fill.queue) - 1
    while ends[HEAD] < ends[TAIL]:
        if ends[TAIL] - ends[HEAD] + MAX_MOVES > mask:
            return OVERFLOW
        if effort <= 0:
            return PAUSED
        head, tail, count, listed = ends[HEAD], ends[TAIL], min(ends[TAIL] - ends[HEAD], BATCH), 0
        for number in range(count):
            state = queue[head + number & mask]
            indices[number] = index_of(fill, state)
            prefetch(address_of(fill.table) + 2 * (indices[number] + (state & 0xFF)))
        for number in range(count):
            state = queue[head + number & mask]
            if fill.follows_blank and head + number < ends[GOALS]:
                spread(fill, state, indices[number], 0)
            listed = list_moves(fill, state, indices[number], listed)
        for number in range(listed):
            move = int64_at(address_of(fill.moves) + 16 * number)
            at, cost, state = move[0] >> 16, move[0] & 0xFFFF, move[1]
            if cost < table[at]:
                table[at], queue[tail & mask], tail = cost, state, tail + 1
                if fill.follows_blank:
                    effort -= spread(fill, state, at - (state & 0xFF), cost)
        ends[HEAD], ends[TAIL], effort = head + count, tail, effort - listed - count
    return DONE
