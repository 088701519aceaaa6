"""The first iterations of IDA*, without repeating any: every node is kept, and so is every refused move.

When a threshold is exhausted, its refused moves are the candidates of the next. They are taken deepest
first, as A* would, so the last iteration, most of the work of plain IDA*, usually ends early. The search
stops when its rows are used up; the candidates that are left then cover the rest of the tree. ``subtrees``
goes on from there in fixed memory.

A wide batch overshoots the goal, and a narrow one waits for memory. So several boards are in *flight*, and
each puts a few candidates into every batch. What a board finds does not depend on the others.

A node's link is its parent's row, above the direction taken. To find every optimal first move, the search
goes on after a solution, below the other first moves. Each node then holds its own first move, as a bit, in
its slack.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from slidepuzzle._engines.proof.batch_kernel import (
    CANDIDATES,
    CHILDREN,
    KEPT,
    MAX_PLACES,
    PLACE_AT,
    ROOTS,
    ROWS,
    TRAIL,
    append,
    column,
    goals_among,
    keep_within_threshold,
    list_moves,
    live_lanes,
    write_children,
)
from slidepuzzle._engines.proof.nodes_kernel import (
    ALLOWED_MASK,
    APART,
    ROW_AT,
    TAG_AT,
    Batch,
    allowed_in,
    cell_of,
    depth_of,
    direction_of,
    link_of,
    row_of,
    set_link,
    state_of,
    word_at,
)
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import (
    BLOCK,
    BLOCK_BITS,
    int64_at,
    prefetch,
    uint8_at,
    uint32_at,
)
from slidepuzzle._runtime.jit.lanes import VECTOR, load, signs
from slidepuzzle._runtime.options import Array

FLIGHT = np.dtype(
    [
        (name, np.int64)
        for name in (
            "board",  # its index, or IDLE
            "threshold",
            "rows",  # the offset of the row before its first
            "nodes",  # in those rows
            "room",  # the nodes at which it gives up
            "stack",  # the address of the list of its candidates, deepest last
            "top",  # and of their end
            "refused",  # the same for those over the threshold
            "refused_end",
            "end",  # of its candidates in the batch, and then of its children
            "goal",  # the row of a solution, or 0
        )
    ]
)
RESULT = np.dtype([(name, np.int64) for name in ("length", "expanded", "generated", "first_moves")])
"""The length may be FULL. The first moves are bits."""

STARTED, EXPANDED, GENERATED = range(3)
COUNTERS = 3
MAX_BOARDS, FLIGHTS = 64, 4
IDLE, FULL = -1, -2
MAX_DEPTH = 512
MAX_THRESHOLD = MAX_DEPTH - 8  # half of it must fit a byte of slack
NARROWEST, WIDEST = 64, MAX_PLACES // FLIGHTS
NODES_A_CANDIDATE = 128  # the batch of a large search is wider, as overshooting then matters less
GROWTH = 5  # each threshold multiplies the nodes by more than this


class Arena(NamedTuple):
    flights: Array  # FLIGHT[FLIGHTS]
    results: Array  # RESULT[MAX_BOARDS]
    thresholds: int  # address of int64[MAX_BOARDS]: the first of each board
    paths: int  # of uint8[MAX_BOARDS, MAX_DEPTH]: the solutions
    ranks: int  # of int64[MAX_DEPTH]: scratch
    counters: int  # of int64[COUNTERS]


class Job(NamedTuple):
    boards: int  # how many ROOTS
    flights: int
    room: int  # the nodes that each board may keep, roughly
    every_move: bool  # whether to find the optimal first moves, and no path


def take_off(batch: Batch, arena: Arena, job: Job, flight: Any) -> None:
    """List the moves of the next board."""
    flight.board = int64_at(arena.counters)[STARTED]
    int64_at(arena.counters)[STARTED] += 1
    node = column(batch, ROOTS) + 4 * flight.board
    flight.top = list_moves(batch, node, node + 4, flight.stack)
    flight.threshold, flight.refused_end = int64_at(arena.thresholds)[flight.board], flight.refused
    flight.nodes, flight.room, flight.goal = 0, job.room, 0
    for at in range(flight.stack, flight.top * job.every_move, 4):
        uint32_at(at + APART)[0] = word_at(at + APART) | 1 << TAG_AT + direction_of(word_at(at))
    result = arena.results[flight.board]
    result.generated = result.first_moves = 0


def raise_threshold(arena: Arena, flight: Any) -> None:
    """Sort the refused moves by depth onto the stack, with one more slack in each partition."""
    ranks = int64_at(arena.ranks)
    flight.threshold += 2
    for depth in range(flight.threshold + 1):
        ranks[depth] = 0
    for at in range(flight.refused, flight.refused_end, 4):
        ranks[depth_of(word_at(at + APART)) + 1] += 4
    ranks[0] = flight.stack
    for depth in range(flight.threshold):
        ranks[depth + 1] += ranks[depth]
    for at in range(flight.refused, flight.refused_end, 4):
        word, slack = word_at(at), word_at(at + APART)
        out = ranks[depth_of(slack)]
        ranks[depth_of(slack)] = out + 4
        uint32_at(out)[0], uint32_at(out + APART)[0] = word, slack + 0x0101
        prefetch(out + 2 * BLOCK)
        prefetch(out + APART + 2 * BLOCK)
    flight.top, flight.refused_end = flight.stack + flight.refused_end - flight.refused, flight.refused


def land(batch: Batch, arena: Arena, flight: Any, length: int) -> None:
    result, row = arena.results[flight.board], flight.goal
    result.length, result.expanded = length, flight.nodes
    for depth in range(length - 1 if row else -1, -1, -1):
        link = link_of(batch, row)
        uint8_at(arena.paths)[flight.board * MAX_DEPTH + depth], row = link & 3, link >> 2 << BLOCK_BITS
    flight.board = IDLE


def steer(batch: Batch, arena: Arena, job: Job, flight: Any) -> None:
    """Land, take off and raise thresholds, until it has candidates or there is no board left."""
    while flight.board != IDLE or int64_at(arena.counters)[STARTED] < job.boards:
        if flight.board == IDLE:
            take_off(batch, arena, job, flight)
        is_exhausted = flight.top == flight.stack
        if flight.goal or flight.threshold == 0 or (is_exhausted and arena.results[flight.board].first_moves):
            land(batch, arena, flight, flight.threshold)
        elif is_exhausted:
            raise_threshold(arena, flight)
            if GROWTH * flight.nodes > job.room:  # this one cannot be exhausted: try only its best candidates
                flight.room = min(job.room, flight.nodes * 3 // 2)
        elif flight.nodes >= flight.room or flight.threshold > MAX_THRESHOLD:
            land(batch, arena, flight, FULL)
        else:
            return


def take_candidates(arena: Arena, flight: Any, out: int, most: int) -> int:
    """Move some from its stack to a list, leaving out those whose first move is known to be optimal."""
    width = min(max(NARROWEST, flight.nodes // NODES_A_CANDIDATE), WIDEST, most)
    top, settled = flight.top, arena.results[flight.board].first_moves
    flight.top = max(flight.stack, top - 4 * width)
    for at in range(flight.top, top, VECTOR):
        keep = signs((load(at + APART) >> TAG_AT & settled) - 1) & live_lanes(at, top)
        out = append(out, load(at), load(at + APART), keep)
    return out


def place_children(batch: Batch, flight: Any, first: int, end: int, at: int, kept: int) -> int:
    """Give rows to those KEPT, from ``at`` on, that are its candidates, and keep the others as refused.

    Its candidates go from ``first`` to ``end``. Return where its children end.
    """
    candidates, nodes, out = column(batch, CANDIDATES), flight.nodes, flight.refused_end
    rows = flight.rows
    while at < kept and word_at(column(batch, TRAIL) + at) >> PLACE_AT << 2 < end:
        uint8_at(candidates)[word_at(column(batch, TRAIL) + at) >> PLACE_AT << 2] |= 1
        nodes += 1
        uint32_at(column(batch, ROWS) + at)[0] = rows + nodes * batch.row_bytes
        prefetch(batch.rows + rows + (nodes + NARROWEST) * batch.row_bytes)
        at += 4
    for each in range(candidates + first, candidates + end, VECTOR):
        keep = ~signs(load(each) << 31) & live_lanes(each, candidates + end)
        out = append(out, load(each), load(each + APART), keep)
    flight.nodes, flight.refused_end = nodes, out
    return at


def branch_off(batch: Batch, first: int, end: int) -> None:
    """Make the tree below each first move among some CHILDREN stand alone.

    The automaton starts afresh, or it would refuse a path for the sake of one with another first move.
    """
    for at in range(column(batch, CHILDREN) + first, column(batch, CHILDREN) + end, 4):
        node = word_at(at)
        if depth_of(word_at(at + APART)) == 1:
            link = link_of(batch, row_of(node))
            set_link(batch, row_of(node), link, cell_of(node))
            uint32_at(at)[0] = node & ~ALLOWED_MASK | allowed_in(batch, cell_of(node)) & ~(8 >> (link & 3))


def adopt_children(batch: Batch, arena: Arena, job: Job, flight: Any, first: int, end: int) -> None:
    """Link some CHILDREN to their parents, look for goals among them, and list their moves."""
    children, result, top = column(batch, CHILDREN), arena.results[flight.board], flight.top
    for at in range(column(batch, first), column(batch, end), 4):
        row, candidate = word_at(at + ROWS), word_at(at + KEPT)
        set_link(batch, row, candidate >> ROW_AT << 2 | direction_of(candidate), state_of(batch, row))
    goal = goals_among(batch, first, end, flight.threshold)
    while goal < end:
        result.first_moves |= (word_at(children + goal + APART) >> TAG_AT) * job.every_move
        flight.goal = 0 if job.every_move else word_at(column(batch, ROWS) + goal)
        goal = goals_among(batch, goal + 4, end, flight.threshold)
    if job.every_move:
        branch_off(batch, first, end)
    flight.top = list_moves(batch, children + first, children + end, top)
    result.generated += flight.top - top >> 2
    int64_at(arena.counters)[GENERATED] += flight.top - top >> 2


@kernel
def search_opening(batch: Batch, arena: Arena, job: Job, effort: int) -> int:
    """Go on for up to ``effort`` expansions, and return the number of boards that are still in flight.

    To start a job, ``write_roots``, set STARTED to 0, and give each flight rows, lists and the board IDLE.
    """
    counters, flights, candidates = int64_at(arena.counters), arena.flights, column(batch, CANDIDATES)
    counters[EXPANDED] = counters[GENERATED] = 0
    while True:
        end = flying = 0
        is_due = counters[EXPANDED] > 0 and effort - counters[EXPANDED] < MAX_PLACES
        for number in range(job.flights):
            steer(batch, arena, job, flights[number])
            if flights[number].board != IDLE:
                most, flying = 0 if is_due else effort - end // 4, flying + 1
                end = take_candidates(arena, flights[number], candidates + end, most) - candidates
            flights[number].end = end
        if is_due or not flying or not effort:
            return flying
        kept, first, children = keep_within_threshold(batch, end), 0, 0
        for number in range(job.flights):
            end = flights[number].end
            children = flights[number].end = place_children(
                batch, flights[number], first, end, children, kept
            )
            first = end
        write_children(batch, kept)
        first = 0
        for number in range(job.flights):
            if flights[number].end > first:
                adopt_children(batch, arena, job, flights[number], first, flights[number].end)
            first = flights[number].end
        counters[EXPANDED] += kept >> 2
