"""Breadth-first heuristic search (Zhou and Hansen, 2006) of a puzzle, with a limit on each level's width.

Children whose cost and bound exceed ``limit`` are pruned. Of the rest, a level keeps the best scored that
are new, or cheaper than before. No solution within the limit costs less than ``dropped``, the least cost and
bound of a child that found no room; so a search that drops nothing is a proof. All nodes are kept, and are
compared in full.

A *row* holds the tile in each cell, 0 for a blank. Tiles of one *colour* are interchangeable: rows that
differ only in those are duplicates. In a *step*, some tiles in line move by one cell, at their top weight.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy import int64

from slidepuzzle._engines.general.guide_kernel import MAX_MEMBERS
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import (
    Pointer,
    address_of,
    int64_at,
    prefetch,
    raw,
    uint8_at,
    uint16_at,
)
from slidepuzzle._runtime.options import Array

NODE = np.dtype(
    [
        ("key", np.int64),  # a hash of the colours
        ("parent", np.int32),
        ("cost", np.int32),
        ("first", np.int32),  # the two partitions' values
        ("second", np.int32),
        ("guess", np.int32),  # the sum of ``Guide.guesses``
        # The step that led here: the cell that was filled, the blank's direction, and the tiles moved.
        ("blank", np.uint8),
        ("direction", np.uint8),
        ("tiles", np.uint8),
    ],
    align=True,
)
NODE_BYTES = NODE.itemsize
STATE = np.dtype(
    [
        (name, np.int64)
        for name in (
            "width",  # the caller may change these two between slices
            "limit",
            "patience",  # the levels to go on without coming nearer, once something has been dropped
            "depth",
            "cursor",  # the next node to expand; after the last, ``taken`` is the next child
            "end",  # of the level
            "nodes",
            "children",
            "unvalued",  # further children, whose entries are on their way from memory
            "taken",
            "dropped",
            "nearest",  # the least score of a node without its cost, and that node's depth
            "leader_depth",
            "expanded",
            "generated",
        )
    ],
    align=True,
)
NONE = 2**40
ANY = -1
BINS = 4096
UNIT = 16  # the score of one move
PAUSED, ENDED = -1, -2
AHEAD = 8
BATCH = 32  # children that are valued together


class Rules(NamedTuple):
    beside: Array  # int16[cell, direction]: a cell or -1
    colours: Array  # uint8[tile]
    weights: Array  # int64[tile]
    wanted: Array  # int16[cell]: a colour or ANY
    keys: Array  # int64[colour, cell]: random, and 0 for the blank
    reach: int  # the most tiles in a step


class Guide(NamedTuple):
    tables: Array  # int64[partition, tile]: the address of its group's table, or 0
    members: Array  # int64[partition, tile, member, 2]: a tile of its group, and that tile's stride
    guesses: Array  # int32[tile, cell]: a part of the score that bounds nothing
    one_blank: bool
    trust: int  # the score of a unit of either partition's value
    price: int  # the score of a unit of cost


class Search(NamedTuple):
    state: Array
    nodes: Array
    rows: Array  # uint8[node, a multiple of 8]
    children: Array
    entries: Array  # int64[unvalued child, partition, 2]: scratch for ``find_entries``
    order: Array  # int32[child]
    closed: Array  # int64: 0, or a node's index + 1 under the top half of its key; a power of two long
    bins: Array  # int32[BINS + 1]: scratch
    cells: Array  # int64[256]: scratch, where each tile is


def bound_of(rules: Rules, node: Any) -> int:
    """No solution through this node costs less."""
    value: int = max(node.first, node.second)
    return int(node.cost + (value if rules.reach == 1 else (value + rules.reach - 1) // rules.reach))


def distance_of(guide: Guide, node: Any) -> int:
    return int((node.first + node.second) * guide.trust + node.guess)


def find_entries(
    guide: Guide, cells: Pointer, partition: int, tile: int, target: int, found: Pointer
) -> None:
    """Put in ``found`` the addresses of a group's entries before and after one of its tiles moves.

    With one blank, no other group's value changes.
    """
    at, size = partition * guide.tables.shape[1] + tile, guide.members.shape[2]
    table, source, before, change = raw(guide.tables)[at], cells[tile], 0, 0
    if table == 0:
        found[0] = found[1] = address_of(guide.tables)
        return
    members = int64_at(address_of(guide.members) + 16 * size * at)
    for member in range(MAX_MEMBERS):  # a constant range compiles to straight code
        before += cells[members[2 * member]] * members[2 * member + 1]
        change += (members[2 * member] == tile) * members[2 * member + 1]
        if member + 1 == size:
            break
    found[0] = table + 2 * (before + target * guide.one_blank)
    found[1] = table + 2 * (before + change * (target - source) + source * guide.one_blank)
    prefetch(found[0])
    prefetch(found[1])


def add_steps(search: Search, rules: Rules, guide: Guide, state: Any, blank: int, direction: int) -> None:
    """List the children of the node at the cursor in which this blank goes this way, without their values."""
    node, row = search.nodes[state.cursor], row_of(search, state.cursor)
    cells, beside, size = raw(search.cells), raw(rules.beside), len(rules.wanted)
    key, guess = node.key, int64(node.guess)
    target, tiles, weight = blank, 0, 0
    while tiles < rules.reach and beside[target * 4 + direction] >= 0 and row[beside[target * 4 + direction]]:
        source = int64(beside[target * 4 + direction])
        tile, child = int(int64(row[source])), search.children[state.children + state.unvalued]
        for partition in range(2):
            found = int64_at(address_of(search.entries) + 32 * state.unvalued + 16 * partition)
            find_entries(guide, cells, partition, tile, target, found)
        guess += raw(guide.guesses)[tile * size + target] - raw(guide.guesses)[tile * size + source]
        keys = int64_at(address_of(rules.keys) + 8 * size * int64(raw(rules.colours)[tile]))
        key ^= keys[source] ^ keys[target]
        weight, tiles = max(weight, raw(rules.weights)[tile]), tiles + 1
        cells[tile], target = target, int(source)
        child.key, child.parent, child.cost, child.guess = key, state.cursor, node.cost + weight, guess
        child.blank, child.direction, child.tiles = blank, direction, tiles
        state.unvalued += 1
    for _ in range(tiles):
        cells[row[target]], target = target, beside[target * 4 + 3 - direction]


def value_children(search: Search, rules: Rules, state: Any) -> None:
    """Read the entries of the newest children, and keep those within the limit."""
    start, kept, first, second = state.children, state.children, 0, 0
    for index in range(state.unvalued):
        child, entries = search.children[start + index], int64_at(address_of(search.entries) + 32 * index)
        if child.tiles == 1:  # a longer step goes on from the one before it
            first, second = search.nodes[child.parent].first, search.nodes[child.parent].second
        first += int(int64(uint16_at(entries[1])[0]) - int64(uint16_at(entries[0])[0]))
        second += int(int64(uint16_at(entries[3])[0]) - int64(uint16_at(entries[2])[0]))
        search.children[kept] = child
        child = search.children[kept]
        child.first, child.second = first, second
        kept += bound_of(rules, child) <= state.limit
    state.children, state.generated, state.unvalued = kept, state.generated + state.unvalued, 0


def row_of(search: Search, index: int) -> Pointer:
    return uint8_at(address_of(search.rows) + index * search.rows.shape[1])


def expand(search: Search, rules: Rules, guide: Guide, state: Any) -> None:
    """Leave out the way back: the parent has as cheap a step to all that lies there."""
    node, row, size = search.nodes[state.cursor], row_of(search, state.cursor), len(rules.wanted)
    if state.children + state.unvalued + 4 * size * rules.reach >= len(search.children):
        state.dropped = min(state.dropped, bound_of(rules, node))
        return
    cells, blanks, count = raw(search.cells), raw(search.bins), 0
    for cell in range(size):
        cells[row[cell]] = cell
    if guide.one_blank:
        blanks[0], count = cells[0], 1
    else:
        for cell in range(size):
            blanks[count] = cell
            count += row[cell] == 0
    emptied = int64(node.blank)
    for _ in range(node.tiles):
        emptied = raw(rules.beside)[emptied * 4 + node.direction]
    back = emptied * 4 + 3 - node.direction if node.tiles else -1
    for step in range(4 * count):
        if blanks[step >> 2] * 4 + (step & 3) != back:
            add_steps(search, rules, guide, state, int(int64(blanks[step >> 2])), step & 3)
    state.expanded += 1


def sort_children(search: Search, guide: Guide, state: Any) -> None:
    """By score, to within a bin; or not at all, if all will fit."""
    order, bins, count = raw(search.order), raw(search.bins), state.children
    low, high, shift = NONE, -NONE, 0
    for index in range(count):
        order[index] = index
        score = distance_of(guide, search.children[index]) + guide.price * search.children[index].cost
        low, high = min(low, score), max(high, score)
    if count <= state.width:
        return
    while high - low >> shift >= min(BINS, 4 * count):
        shift += 1
    for number in range((high - low >> shift) + 2):
        bins[number] = 0
    for placing in range(2):
        for index in range(count):
            child = search.children[index]
            number = distance_of(guide, child) + guide.price * child.cost - low >> shift
            if placing:
                order[bins[number]] = index
            bins[number + 1 - placing] += 1
        for number in range(0 if placing else high - low >> shift):
            bins[number + 1] += bins[number]


def write_row(search: Search, rules: Rules, child: Any, index: int) -> None:
    size = search.rows.shape[1]
    new, old = (
        int64_at(address_of(search.rows) + index * size),
        int64_at(address_of(search.rows) + child.parent * size),
    )
    for word in range(size >> 3):
        new[word] = old[word]
    row, target = row_of(search, index), int64(child.blank)
    for _ in range(child.tiles):
        source = raw(rules.beside)[target * 4 + child.direction]
        row[target], row[source], target = row[source], 0, source


def is_same(search: Search, rules: Rules, one: int, other: int) -> bool:
    colours, ours, theirs, differences = raw(rules.colours), row_of(search, one), row_of(search, other), 0
    for cell in range(len(rules.wanted)):
        differences += colours[ours[cell]] != colours[theirs[cell]]
    return differences == 0


def is_goal(search: Search, rules: Rules, index: int) -> bool:
    wanted, row, wrong = raw(rules.wanted), row_of(search, index), 0
    for cell in range(len(rules.wanted)):
        wrong += wanted[cell] != ANY and wanted[cell] != raw(rules.colours)[row[cell]]
    return wrong == 0


def keep(search: Search, rules: Rules, guide: Guide, state: Any, child: Any) -> bool:
    """Make a node of the child, unless one as cheap has the same colours."""
    closed, mask, index = raw(search.closed), len(search.closed) - 1, state.nodes
    write_row(search, rules, child, index)
    slot = child.key & mask
    while closed[slot]:
        other = (closed[slot] & 0xFFFFFFFF) - 1
        if closed[slot] >> 32 == child.key >> 32 and is_same(search, rules, index, other):
            if search.nodes[other].cost <= child.cost:
                return False
            break
        slot = slot + 1 & mask
    closed[slot], search.nodes[index] = child.key >> 32 << 32 | index + 1, child
    state.nodes += 1
    if distance_of(guide, child) < state.nearest:
        state.nearest, state.leader_depth = distance_of(guide, child), state.depth
    return True


def take_child(search: Search, rules: Rules, guide: Guide, state: Any) -> bool:
    """Keep or drop the next child. True if it has become a node, and is a goal."""
    order = raw(search.order)
    child, coming = (
        search.children[order[state.taken]],
        search.children[order[min(state.taken + AHEAD, state.children - 1)]],
    )
    state.taken += 1
    if bound_of(rules, child) > state.limit:
        return False
    lost = state.dropped < NONE and state.depth - state.leader_depth > state.patience
    if lost or state.nodes - state.end >= state.width or state.nodes == len(search.nodes):
        state.dropped = min(state.dropped, bound_of(rules, child))
        return False
    prefetch(
        address_of(search.children) + NODE_BYTES * order[min(state.taken + 2 * AHEAD, state.children - 1)]
    )
    prefetch(address_of(search.closed) + 8 * (coming.key & len(search.closed) - 1))
    prefetch(address_of(search.rows) + coming.parent * search.rows.shape[1])
    is_new = keep(search, rules, guide, state, child)
    return is_new and child.first == 0 and is_goal(search, rules, state.nodes - 1)


@kernel
def search_levels(search: Search, rules: Rules, guide: Guide, effort: int) -> int:
    """Expand ``effort`` nodes at most. Return the index of a goal within the limit, PAUSED or ENDED."""
    state = search.state[0]
    effort *= 4
    while effort > 0:
        if state.cursor < state.end:
            expand(search, rules, guide, state)
            state.cursor += 1
            effort -= 4
            if state.unvalued >= BATCH or state.cursor == state.end or effort <= 0:
                value_children(search, rules, state)
            if state.cursor == state.end:
                sort_children(search, guide, state)
        elif state.taken < state.children:
            effort -= 1
            if take_child(search, rules, guide, state):
                return int(state.nodes - 1)
        elif state.nodes == state.end:
            return ENDED
        else:
            state.depth, state.end, state.children, state.taken = state.depth + 1, state.nodes, 0, 0
    return PAUSED
