"""How a beam scores the children of its nodes. Scores are whole numbers, and lower is better.

A score is a sum of up to seven terms, each updated from the parent's:

- every tile's cost for the rows and columns between it and its goal;
- the values of all partitions of a pattern database;
- the pairs of tiles that are in their goal line but in the wrong order;
- a cost for each two tiles that touch, by where their goals are to each other;
- fitted costs for each cell and each two nearby, which replace the distances and pairs on up to 256 cells;
- a cost for the blank's cell, which fades with depth;
- in a stage that solves the top row, the blank's distance from the first tile missing there.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy import int64

from slidepuzzle._runtime.jit.intrinsics import (
    Pointer,
    address_of,
    int16_at,
    int32_at,
    int64_at,
    prefetch,
    raw,
    uint16_at,
)
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.lookup import (
    entry_address,
    lookup_of,
    revalued,
    rises,
    slot_of,
    step_address,
    stepped,
)

NODE = np.dtype(
    [
        ("key", np.int64),  # a hash of the board
        ("bounds", np.int64),  # BOUND_BITS bits for each partition's value; or else the tiles' distances
        ("score", np.int32),  # counted from the root's
        ("source", np.int32),  # the parent's index * 4 + the direction
        ("blank", np.uint16),
        ("label", np.uint16),  # the tile that moved last
        ("front", np.uint16),  # the first cell of the top row whose tile is missing
        ("focus", np.uint16),  # the cell where that tile is
    ],
    align=True,
)
BOUND_BITS = 10
BOUND_MASK = (1 << BOUND_BITS) - 1
SHARE_BITS = 10
RING = 8
GROUP = 8  # pairs that are added up without a branch

PLACE = np.dtype([("row", np.int32), ("column", np.int32)], align=True)


class Fitted(NamedTuple):
    """A ``PairScore`` on one floor. In a row, each label then has its tile's way as its high byte."""

    costs: Array  # int32[cell, label]: more than the blank's there
    away: Array  # int16[cell, label]
    ways: Array  # uint8[cell, label]
    others: Array  # uint16[pair]: its second cell, as the byte of a row that has the way
    kinds: Array  # uint16[pair]: its kind, times the number of ways
    starts: Array  # int32[cell + 1]: the first of the cell's pairs, which fill whole groups
    changes: Array  # int16[way, kind, way]
    blank_way: int


class Scoring(NamedTuple):
    """What stays the same through one beam. A *row* holds a node's uint16 labels, then its group states."""

    cells: Array
    """The ``PLACE`` of each cell."""
    goals: Array
    """The ``PLACE`` of each label's goal, which may be off a board that is a block of a larger one."""
    costs: Array
    """``[rows away, columns away]``."""
    rings: Array
    """The ``RING`` cells round each cell."""
    pairs: Array
    """``[the other tile's code - a tile's code + len(pairs) // 4, side]``; empty to leave pairs out."""
    codes: Array
    fitted: Fitted
    """Empty to leave it out."""
    blank_costs: Array
    """The cost of the blank's being in each cell."""
    horizon: int
    """The depth by which the blank's costs have faded away."""
    lookups: Array
    columns: int = 0
    states_at: int = 0
    """The bytes of a row before its states."""
    partition_cost: int = 0
    conflict_cost: int = 0
    line: int = 0
    """The cells that a stage must solve; 0 for the whole board."""
    pull: int = 0
    """The cost of each step between the blank and the focus."""
    reward: int = 0
    """The gain for each cell before the front."""


def add_distance(scoring: Scoring, child: Any, to: int) -> None:
    """Account for the child's tile having moved to cell ``to``."""
    goal, old, new = scoring.goals[child.label], scoring.cells[child.blank], scoring.cells[np.uint32(to)]
    old_rows, old_columns = abs(old.row - goal.row), abs(old.column - goal.column)
    new_rows, new_columns = abs(new.row - goal.row), abs(new.column - goal.column)
    width, costs = scoring.costs.shape[1], raw(scoring.costs)
    child.score += costs[new_rows * width + new_columns] - costs[old_rows * width + old_columns]
    child.bounds += new_rows + new_columns - old_rows - old_columns


def add_pairs(scoring: Scoring, child: Any, to: int, labels: Pointer) -> None:
    """Account for touching tiles. None costs beside itself or the blank, so the parent's board serves."""
    pairs, codes, rings = raw(scoring.pairs), raw(scoring.codes), raw(scoring.rings)
    origin, change = len(scoring.pairs) // 4 - codes[child.label], 0
    for side in range(RING):
        change += pairs[(origin + codes[labels[rings[to * RING + side]]]) * RING + side]
        change -= pairs[(origin + codes[labels[rings[child.blank * RING + side]]]) * RING + side]
    child.score += change


def fitted_cost(fitted: Fitted, cell: int, label: int, row: Pointer) -> int:
    """What this tile would cost in this cell, more than the blank."""
    at, others, kinds = cell * len(fitted.costs) + label, raw(fitted.others), raw(fitted.kinds)
    size = 2 * fitted.changes.shape[1] * fitted.changes.shape[2]
    changes = int16_at(address_of(fitted.changes) + int64(raw(fitted.ways)[at]) * size)
    cost, pair, end = (
        int64(raw(fitted.costs)[at]),
        int64(raw(fitted.starts)[cell]),
        raw(fitted.starts)[cell + 1],
    )
    while pair < end:
        for each in range(GROUP):
            cost += changes[int64(kinds[pair + each]) + int64(row[others[pair + each]])]
        pair += GROUP
    return int(cost)


def add_fitted(scoring: Scoring, child: Any, to: int, row: Pointer) -> None:
    """``row`` is the parent's bytes. The tile is lifted off it meanwhile."""
    fitted, label, cell = scoring.fitted, int(int64(child.label)), int(int64(child.blank))
    way, row[2 * cell + 1] = row[2 * cell + 1], fitted.blank_way
    child.score += fitted_cost(fitted, to, label, row) - fitted_cost(fitted, cell, label, row)
    row[2 * cell + 1] = way
    if not len(scoring.lookups):
        away, count = raw(fitted.away), len(fitted.away)
        child.bounds += away[to * count + label] - away[cell * count + label]


def blank_share(scoring: Scoring, depth: int) -> int:
    """The part of the blank's cost that counts at this depth, in ``SHARE_BITS`` bits."""
    return (max(0, scoring.horizon - depth) << SHARE_BITS) // scoring.horizon


def add_conflicts(scoring: Scoring, child: Any, to: int, labels: Pointer) -> None:
    """Count the pairs that the tile makes or breaks, if it enters or leaves its goal row or column."""
    goal, old, new = scoring.goals[child.label], scoring.cells[child.blank], scoring.cells[np.uint32(to)]
    columns, pairs = scoring.columns, 0
    if old.row != new.row:
        sign = int64(goal.row == new.row) - int64(goal.row == old.row)
        for column in range(columns if sign else 0):
            other = scoring.goals[labels[goal.row * columns + column]]
            crossed = (other.column < goal.column) != (column < new.column)
            pairs += (other.row == goal.row) & (column != new.column) & crossed
    else:
        sign = int64(goal.column == new.column) - int64(goal.column == old.column)
        for row in range(len(scoring.cells) // columns if sign else 0):
            other = scoring.goals[labels[row * columns + goal.column]]
            crossed = (other.row < goal.row) != (row < new.row)
            pairs += (other.column == goal.column) & (row != new.row) & crossed
    child.score += sign * pairs * scoring.conflict_cost


def guidance(scoring: Scoring, node: Any) -> int:
    blank, focus = scoring.cells[node.blank], scoring.cells[node.focus]
    steps = abs(blank.row - focus.row) + abs(blank.column - focus.column)
    value: int = scoring.pull * steps - scoring.reward * int64(node.front)
    return value


def add_guidance(scoring: Scoring, child: Any, parent: Any, labels: Pointer) -> None:
    """Move the front and the focus. ``labels`` is the parent's board."""
    front, focus = int64(parent.front), int64(parent.focus)
    if child.blank < front or child.label == front:
        front, focus = int64(child.label), int64(parent.blank)
    if focus == front:
        front += 1
        while front < scoring.line and labels[front] == front:
            front += 1
        focus = front if front < scoring.line else int64(child.blank)
        while front < scoring.line and labels[focus] != front:
            focus += 1
    child.front, child.focus = front, focus
    child.score += guidance(scoring, child) - guidance(scoring, parent)


def add_partition(
    scoring: Scoring,
    partition: int,
    children: Array,
    states: Array,
    nodes: Array,
    rows: Array,
    first: int,
    end: int,
) -> None:
    """Look up one partition for a batch of children, in three passes that each prefetch for the next."""
    lookups, partitions = scoring.lookups, len(scoring.lookups)
    base, after = address_of(rows) + scoring.states_at, raw(states)
    waiting = int64_at(address_of(states) + 8 * (len(states) - (end - first)))
    for index in range(first, end):
        child = children[np.uint32(index)]
        lookup, parent = lookup_of(lookups, partition, child.label), int64(child.source) >> 2
        state = int64_at(base + parent * rows.shape[1])[slot_of(lookup)]
        move = int64(nodes[np.uint32(parent)].blank) * 4 + (child.source & 3)
        after[index * partitions + partition] = state
        waiting[index - first] = address = step_address(lookup, state, move)
        prefetch(address)
    for index in range(first, end):
        lookup = lookup_of(lookups, partition, children[np.uint32(index)].label)
        state = stepped(lookup, after[index * partitions + partition], int32_at(waiting[index - first])[0])
        after[index * partitions + partition] = state
        waiting[index - first] = address = entry_address(lookup, state)
        prefetch(address)
    for index in range(first, end):
        child, state = children[np.uint32(index)], after[index * partitions + partition]
        up = rises(waiting[index - first], state)
        after[index * partitions + partition] = revalued(state, up)
        child.bounds += 2 * up - 1 << BOUND_BITS * partition
        child.score += (2 * up - 1) * scoring.partition_cost


def bound_of(scoring: Scoring, node: Any) -> int:
    """The moves that a node needs at least."""
    best = 0 if len(scoring.lookups) else node.bounds
    for partition in range(len(scoring.lookups)):
        best = max(best, node.bounds >> BOUND_BITS * partition & BOUND_MASK)
    return best


def labels_of(rows: Array, index: int) -> Pointer:
    return uint16_at(address_of(rows) + index * rows.shape[1])
