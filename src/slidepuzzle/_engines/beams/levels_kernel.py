"""Beam search: each level keeps the best-scored children of the level before.

A level is expanded in batches, into 32-byte children without boards. A histogram of their scores
gives a cutoff, and only the children that survive it get a board. They keep their order, so the whole
*trail* of a level is a bit for each possible child: node ``n`` of the next level is the n-th set bit.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy import int64, uint32

from slidepuzzle._engines.beams.scores_kernel import (
    SHARE_BITS,
    Scoring,
    add_conflicts,
    add_distance,
    add_fitted,
    add_guidance,
    add_pairs,
    add_partition,
    blank_share,
    bound_of,
    labels_of,
)
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import (
    BLOCK,
    address_of,
    copy_block,
    int64_at,
    lowest_bit,
    popcount,
    prefetch,
    raw,
    uint8_at,
)
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.lookup import lookup_of, slot_of

BATCH = 64
BINS = 2048
WORST = 2**31 - 1
RUNNING, FINISHED, STALLED = range(3)

STATE = np.dtype(
    [
        (name, np.int64)
        for name in (
            # Set by the caller, who may change them between slices.
            "width",
            "bound",  # the most moves that a solution may have
            "patience",  # the levels to go on without a better node
            "price",  # the score that a move must gain for its node to count as better
            "turn",  # the score that a change of direction adds, and that going straight on takes away
            # The level in hand.
            "depth",
            "nodes",
            "children",
            "cursor",  # the next node to expand; then, from `nodes` on, the next child to keep or drop
            "kept",
            "low",  # the least and greatest scores of the children
            "high",
            "leader",  # the source of the child with the least score
            "shift",  # a score's bin is (score - low) >> shift
            "cutoff",  # the last bin with survivors, which are `room` of its `tied` children
            "room",
            "tied",
            "credit",
            # The best node so far, or the finished one.
            "best_score",
            "best_depth",
            "best_source",
            "finished",
            "expanded",
            "generated",
        )
    ],
    align=True,
)


class Beam(NamedTuple):
    state: Array
    nodes: Array
    rows: Array
    """``[depth & 1, node]``: the bytes of a row, a multiple of ``BLOCK``."""
    children: Array
    states: Array
    """Each child's new group state in each partition, then scratch space for a batch."""
    seen: Array
    """Fingerprints of boards. A later one overwrites an earlier one, so a duplicate can get through."""
    histogram: Array
    trail: Array
    levels: Array
    """Where each level starts in the trail."""
    neighbours: Array
    keys: Array
    """Random numbers: a board's hash is the sum of ``keys[2 * label] * keys[2 * cell + 1]``."""


def seen_at(beam: Beam, key: int) -> int:
    return key >> 36 & len(beam.seen) - 1


def list_children(beam: Beam, state: Any, rows: Array, stop: int, label_mask: int) -> int:
    """Append every move of the nodes before ``stop``, but the one back. Returns the children's new end."""
    end: int = state.children
    beside, keys = raw(beam.neighbours), raw(beam.keys)
    for index in range(state.cursor, stop):
        node = beam.nodes[uint32(index)]
        back = 3 - (node.source & 3) if state.depth else -1
        for direction in range(4):
            child, cell = beam.children[uint32(end)], beside[int64(node.blank) * 4 + direction]
            child.source, child.blank = index * 4 + direction, cell
            end += (cell >= 0) & (direction != back)
    for index in range(state.children, end):
        child = beam.children[uint32(index)]
        node = beam.nodes[uint32(child.source >> 2)]
        child.label = label = labels_of(rows, child.source >> 2)[child.blank] & label_mask
        travel = keys[2 * int64(node.blank) + 1] - keys[2 * int64(child.blank) + 1]
        child.key, child.score, child.bounds = (
            node.key + keys[2 * int64(label)] * travel,
            node.score,
            node.bounds,
        )
        prefetch(address_of(beam.seen) + 4 * seen_at(beam, child.key))
    return end


def drop_duplicates(beam: Beam, first: int, end: int) -> int:
    seen, kept = raw(beam.seen), first
    for index in range(first, end):
        key = beam.children[uint32(index)].key
        copy_block(address_of(beam.children) + kept * BLOCK, address_of(beam.children) + index * BLOCK)
        kept += seen[seen_at(beam, key)] != np.int32(key >> 4)
        seen[seen_at(beam, key)] = key >> 4
    return kept


def score_children(beam: Beam, scoring: Scoring, depth: int, first: int, end: int) -> None:
    rows, blank_costs = beam.rows[depth & 1], raw(scoring.blank_costs)
    old_share, new_share = blank_share(scoring, depth), blank_share(scoring, depth + 1)
    for partition in range(len(scoring.lookups)):
        add_partition(scoring, partition, beam.children, beam.states, beam.nodes, rows, first, end)
    if len(scoring.fitted.costs):
        for index in range(first, end):
            child = beam.children[uint32(index)]
            row = uint8_at(address_of(rows) + (child.source >> 2) * rows.shape[1])
            add_fitted(scoring, child, int(int64(beam.nodes[uint32(child.source >> 2)].blank)), row)
        return
    for index in range(first, end):
        child = beam.children[uint32(index)]
        parent, labels = beam.nodes[uint32(child.source >> 2)], labels_of(rows, child.source >> 2)
        add_distance(scoring, child, parent.blank)
        child.score += blank_costs[child.blank] * new_share >> SHARE_BITS
        child.score -= blank_costs[parent.blank] * old_share >> SHARE_BITS
        if scoring.conflict_cost:
            add_conflicts(scoring, child, parent.blank, labels)
        if len(scoring.pairs):
            add_pairs(scoring, child, parent.blank, labels)
        if scoring.line:
            add_guidance(scoring, child, parent, labels)


def add_turns(beam: Beam, state: Any, first: int, end: int) -> None:
    for index in range(first, end):
        child = beam.children[uint32(index)]
        turned = (child.source ^ beam.nodes[uint32(child.source >> 2)].source) & 3
        child.score += state.turn if turned else -state.turn


def review_children(beam: Beam, scoring: Scoring, state: Any, first: int, end: int) -> None:
    """Note the range of scores and any finished child, and mark those that cannot keep to the bound."""
    low, high, leader, slack = state.low, state.high, state.leader, state.bound - state.depth - 1
    for index in range(first, end):
        child = beam.children[uint32(index)]
        if bound_of(scoring, child) > slack:
            child.score = WORST
            continue
        if child.score < low:
            low, leader = child.score, child.source
        high = max(high, child.score)
        finished = child.front == scoring.line if scoring.line else child.bounds == 0
        if finished and (not state.finished or child.score < state.best_score):
            state.finished, state.best_depth = 1, state.depth + 1
            state.best_score, state.best_source = child.score, child.source
    state.low, state.high, state.leader = low, high, leader


def choose_cutoff(beam: Beam, state: Any) -> None:
    low, shift, histogram = state.low, 0, raw(beam.histogram)
    while state.high - low >> shift >= min(BINS, 16 + 4 * state.children):
        shift += 1
    last = state.high - low >> shift
    for number in range(last + 2):
        histogram[number] = 0
    for index in range(state.children):
        histogram[min(beam.children[uint32(index)].score - low >> shift, last + 1)] += 1
    cutoff, room = 0, state.width
    while cutoff < last and histogram[cutoff] < room:
        room -= histogram[cutoff]
        cutoff += 1
    state.shift, state.cutoff, state.tied = shift, cutoff, histogram[cutoff]
    state.room, state.credit, state.kept = min(room, state.tied), 0, 0


def keep_survivors(beam: Beam, scoring: Scoring, state: Any, first: int, end: int) -> None:
    """Give the surviving children boards. Ties at the cutoff are thinned evenly, to keep the beam varied."""
    chosen, count, credit = raw(beam.histogram), 0, state.credit
    for index in range(first, end):
        rank = beam.children[uint32(index)].score - state.low >> state.shift
        credit += state.room * (rank == state.cutoff)
        lucky = credit >= state.tied
        credit -= state.tied * lucky
        chosen[count] = index
        count += (rank < state.cutoff) | lucky
    state.credit = credit
    old, new, size = beam.rows[state.depth & 1], beam.rows[~state.depth & 1], beam.rows.shape[2]
    trail, level, partitions = raw(beam.trail), beam.levels[state.depth], len(scoring.lookups)
    ways = scoring.fitted.ways
    for number in range(count):
        index, kept = chosen[number], state.kept + number
        child, row = beam.children[uint32(index)], address_of(new) + kept * size
        source = child.source
        for offset in range(0, size, BLOCK):
            copy_block(row + offset, address_of(old) + (source >> 2) * size + offset)
        labels, vacated = labels_of(new, kept), beam.neighbours[child.blank, 3 - (source & 3)]
        labels[child.blank] = labels_of(old, source >> 2)[vacated]
        labels[vacated] = child.label
        if len(ways):
            labels[vacated] |= int64(raw(ways)[vacated * len(ways) + child.label]) << 8
        for partition in range(partitions):
            slot = slot_of(lookup_of(scoring.lookups, partition, child.label))
            int64_at(row + scoring.states_at)[slot] = raw(beam.states)[index * partitions + partition]
        copy_block(address_of(beam.nodes) + kept * BLOCK, address_of(beam.children) + index * BLOCK)
        trail[level + (source >> 6)] |= int64(1) << (source & 63)
    state.kept += count


def close_expansion(beam: Beam, state: Any) -> int:
    """Decide whether to go on to another level, and if so make room for it in the trail."""
    depth = state.depth + 1
    if state.finished:
        return FINISHED
    if state.low == WORST:
        return STALLED
    if state.low + state.price * depth < state.best_score + state.price * state.best_depth:
        state.best_score, state.best_depth, state.best_source = state.low, depth, state.leader
    end = beam.levels[depth - 1] + (state.nodes >> 4) + 1
    if depth - state.best_depth > state.patience or depth == len(beam.levels) or end > len(beam.trail):
        return STALLED
    beam.levels[depth] = end
    for word in range(beam.levels[depth - 1], end):
        beam.trail[word] = 0
    choose_cutoff(beam, state)
    return RUNNING


def expand_batch(beam: Beam, scoring: Scoring, state: Any, count: int) -> None:
    if state.cursor == 0:
        state.children, state.low, state.high = 0, WORST, -WORST
    rows, first = beam.rows[state.depth & 1], state.children
    end = list_children(
        beam, state, rows, state.cursor + count, 0xFF if len(scoring.fitted.costs) else 0xFFFF
    )
    state.cursor += count
    state.expanded += count
    state.generated += end - first
    state.children = drop_duplicates(beam, first, end)
    score_children(beam, scoring, state.depth, first, state.children)
    if state.turn and state.depth:
        add_turns(beam, state, first, state.children)
    review_children(beam, scoring, state, first, state.children)


@kernel
def advance_beam(beam: Beam, scoring: Scoring, budget: int) -> int:
    """Go on for at most ``budget`` expanded nodes. Selecting survivors uses some of the budget too."""
    state, status = beam.state[0], RUNNING
    while budget > 0 and status == RUNNING:
        if state.cursor < state.nodes:
            count = min(BATCH, budget, state.nodes - state.cursor)
            expand_batch(beam, scoring, state, count)
            budget -= count
            if state.cursor == state.nodes:
                status = close_expansion(beam, state)
        else:
            first = state.cursor - state.nodes
            end = min(first + 4 * BATCH, state.children)
            keep_survivors(beam, scoring, state, first, end)
            state.cursor += end - first
            budget -= end - first >> 2
            if end == state.children:
                state.depth, state.nodes, state.cursor = state.depth + 1, state.kept, 0
    return status


@kernel
def trace(trail: Array, levels: Array, source: int, directions: Array) -> int:
    """Fill in the moves that lead to the child with this source, at the depth ``len(directions)``."""
    for depth in range(len(directions) - 1, -1, -1):
        directions[depth] = source & 3
        if depth:
            skip, word = source >> 2, levels[depth - 1]
            while popcount(trail[word]) <= skip:
                skip -= popcount(trail[word])
                word += 1
            bits = trail[word]
            for _ in range(skip):
                bits &= bits - 1
            source = (word - levels[depth - 1]) * 64 + lowest_bit(bits)
    return 0
