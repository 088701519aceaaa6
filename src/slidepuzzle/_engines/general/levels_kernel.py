"""Breadth-first heuristic search (Zhou and Hansen, 2006) of a puzzle, with a limit on each level's width.

Children whose cost and bound exceed ``limit`` are pruned. Of the rest, a level keeps the best scored that
are new, or cheaper than before. No solution within the limit costs less than ``dropped``, the least cost and
bound of a child that found no room; so a search that drops nothing is a proof. All nodes are kept, and are
compared in full.

Given a ``chunk`` in place of a width, it backtracks: it expands only so many nodes of a level before it goes
on to their children, and comes back for the rest. The levels are then a stack of a few megabytes. Some
duplicates get through, so it needs a ``limit`` to end.

A *row* holds the tile in each cell, 0 for a blank; and then the cell of each tile, for 0 the one last
emptied. Tiles of one *colour* are interchangeable: rows that differ only in those are duplicates. In a
*step*, some tiles in line move by one cell, at their top weight.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy import int64, uint32

from slidepuzzle._engines.general.guide_kernel import MAX_MEMBERS
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import (
    BLOCK,
    Pointer,
    address_of,
    copy_block,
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
            "chunk",  # NONE, unless it backtracks
            "floor",  # the depth to which it may go back
            "patience",  # the levels to go on without coming nearer, once something has been dropped
            "depth",
            "cursor",  # the next node to expand; at ``stop``, ``taken`` is the next child
            "stop",
            "end",  # of the level
            "nodes",
            "children",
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
PAUSED, ENDED, WIDE = -1, -2, -3
AHEAD = 8
BATCH = 32  # children that are valued together


class Rules(NamedTuple):
    beside: Array  # int16[cell, direction]: a cell or -1
    colours: Array  # uint8[tile]
    weights: Array  # int64[tile]
    wanted: Array  # int16[cell]: a colour or ANY
    keys: Array  # int64[colour, cell]: random, and 0 for the blank
    reach: int  # the most tiles in a step
    one_blank: bool


class Guide(NamedTuple):
    tables: Array  # int64[partition, tile]: the address of its group's table
    members: Array  # int64[partition, tile, member, 2]: a tile of its group, itself first, and the stride
    guesses: Array  # int32[tile, cell]: a part of the score that bounds nothing
    follows_blank: bool
    trust: int  # the score of a unit of either partition's value
    price: int  # the score of a unit of cost


class Search(NamedTuple):
    state: Array
    nodes: Array
    rows: Array  # uint8[node, a multiple of BLOCK]
    children: Array
    entries: Array  # int64[new child, partition, 2]: scratch for ``find_entries``
    order: Array  # int32[child]
    closed: Array  # int64: 0, or a node's index + 1 under the top half of its key; a power of two long
    stack: Array  # int64[depth, 2]: the cursor and the end of each level above, if it backtracks
    bins: Array  # int32[BINS + 1]: scratch
    steps: Array  # int64: scratch, a node's index << 10 | a blank's cell << 2 | its direction


def bound_of(rules: Rules, node: Any) -> int:
    """No solution through this node costs less."""
    value: int = max(node.first, node.second)
    return int(node.cost + (value if rules.reach == 1 else (value + rules.reach - 1) // rules.reach))


def distance_of(guide: Guide, node: Any) -> int:
    return int((node.first + node.second) * guide.trust + node.guess)


def find_entries(guide: Guide, cells: Pointer, group: int, source: int, target: int, found: Pointer) -> None:
    """Put in ``found`` the addresses of a group's entries before and after its first member moves.

    No other group's value changes.
    """
    size = guide.members.shape[2]
    members, others = int64_at(address_of(guide.members) + 16 * size * group), raw(guide.tables)[group]
    for member in range(1, MAX_MEMBERS):  # a constant range compiles to straight code
        if member == size:
            break
        others += 2 * int64(cells[members[2 * member]]) * members[2 * member + 1]
    found[0] = before = others + 2 * (source * members[1] + target * guide.follows_blank)
    found[1] = after = others + 2 * (target * members[1] + source * guide.follows_blank)
    prefetch(before)
    prefetch(after)


def row_of(search: Search, index: int) -> Pointer:
    return uint8_at(address_of(search.rows) + index * search.rows.shape[1])


def cells_of(search: Search, rules: Rules, index: int) -> Pointer:
    return uint8_at(address_of(search.rows) + index * search.rows.shape[1] + len(rules.wanted))


def list_steps(search: Search, rules: Rules, index: int, listed: int) -> int:
    """Leave out the way back: the parent has as cheap a step to all that lies there."""
    node, row, steps = search.nodes[uint32(index)], row_of(search, index), raw(search.steps)
    emptied = int64(cells_of(search, rules, index)[0])
    back = emptied * 4 + 3 - node.direction if node.tiles else -1
    blank, end = (emptied, emptied + 1) if rules.one_blank else (0, len(rules.wanted))
    while blank < end:
        if row[blank] == 0:
            for direction in range(4):
                step = blank * 4 + direction
                steps[listed] = index << 10 | step
                listed += (raw(rules.beside)[step] >= 0) & (step != back)
        blank += 1
    return listed


def add_children(search: Search, rules: Rules, guide: Guide, step: int, first: int, count: int) -> int:
    """Write a child for each length of a listed step, without its values, after ``count`` new ones."""
    parent, blank, direction, size = step >> 10, step >> 2 & 0xFF, step & 3, len(rules.wanted)
    node, row, cells = search.nodes[uint32(parent)], row_of(search, parent), cells_of(search, rules, parent)
    key, guess, beside = node.key, int64(node.guess), raw(rules.beside)
    target, source, tiles, weight = blank, int(int64(beside[step & 0x3FF])), 0, 0
    while row[source]:
        tile, child = int(int64(row[source])), search.children[uint32(first + count + tiles)]
        for partition in range(2):
            found = int64_at(address_of(search.entries) + 32 * (count + tiles) + 16 * partition)
            find_entries(guide, cells, partition * guide.tables.shape[1] + tile, source, target, found)
        guess += raw(guide.guesses)[tile * size + target] - raw(guide.guesses)[tile * size + source]
        keys = int64_at(address_of(rules.keys) + 8 * size * int64(raw(rules.colours)[tile]))
        key ^= keys[source] ^ keys[target]
        weight, tiles = max(weight, raw(rules.weights)[tile]), tiles + 1
        child.key, child.parent, child.cost, child.guess = key, parent, node.cost + weight, guess
        child.blank, child.direction, child.tiles = blank, direction, tiles
        if rules.reach == 1:
            return count + 1
        cells[tile], target, source = target, source, int(int64(beside[source * 4 + direction]))
        if source < 0:
            break
    for _ in range(tiles):
        cells[row[target]], target = target, beside[target * 4 + 3 - direction]
    return count + tiles


def value_children(search: Search, rules: Rules, state: Any, count: int) -> None:
    """Read the entries of the new children, and keep those within the limit."""
    start, kept, limit, first, second = state.children, state.children, state.limit, 0, 0
    for index in range(count):
        child = search.children[uint32(start + index)]
        entries = int64_at(address_of(search.entries) + 32 * index)
        parent = search.nodes[uint32(child.parent)]
        if child.tiles == 1:  # a longer step goes on from the one before it
            first, second = parent.first, parent.second
        first += int(int64(uint16_at(entries[1])[0]) - int64(uint16_at(entries[0])[0]))
        second += int(int64(uint16_at(entries[3])[0]) - int64(uint16_at(entries[2])[0]))
        search.children[uint32(kept)] = child
        search.children[uint32(kept)].first, search.children[uint32(kept)].second = first, second
        kept += max(first, second) <= (limit - child.cost) * rules.reach
    state.children, state.generated = kept, state.generated + count


def expand_batch(search: Search, rules: Rules, guide: Guide, state: Any, stop: int) -> None:
    """Expand some of the nodes before ``stop``. Those whose children might find no room are dropped."""
    index, listed, count = state.cursor, 0, 0
    if state.children + len(search.entries) > len(search.children):
        state.dropped = min(state.dropped, bound_of(rules, search.nodes[index]))
        state.cursor += 1
        return
    while index < stop and listed < BATCH:
        listed, index = list_steps(search, rules, index, listed), index + 1
    for number in range(listed):
        count = add_children(search, rules, guide, raw(search.steps)[number], state.children, count)
    value_children(search, rules, state, count)
    state.cursor, state.expanded = index, state.expanded + index - state.cursor


def sort_children(search: Search, guide: Guide, state: Any) -> None:
    """By score, to within a bin; or not at all, if all will fit."""
    order, bins, count = raw(search.order), raw(search.bins), state.children
    if count <= state.width:
        for index in range(count):
            order[index] = index
        return
    low, high, shift = NONE, -NONE, 0
    for index in range(count):
        score = distance_of(guide, search.children[index]) + guide.price * search.children[index].cost
        low, high = min(low, score), max(high, score)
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
    size, offset = search.rows.shape[1], 0
    new, old = address_of(search.rows) + index * size, address_of(search.rows) + child.parent * size
    while offset < size:
        copy_block(new + offset, old + offset)
        offset += BLOCK
    row, cells, target = row_of(search, index), cells_of(search, rules, index), int64(child.blank)
    for _ in range(child.tiles):
        source = int64(raw(rules.beside)[target * 4 + child.direction])
        tile = uint8_at(old)[source]
        row[target], cells[tile], target = tile, target, source
    row[target], cells[0] = 0, target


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


def keep(search: Search, rules: Rules, child: Any, index: int, probes: bool) -> bool:
    """Make a node of the child, unless one as cheap has the same colours.

    A search that backtracks tries one slot, and overwrites it: most entries are of nodes that are gone.
    """
    closed, mask, key = raw(search.closed), len(search.closed) - 1, child.key
    write_row(search, rules, child, index)
    slot = key & mask
    while True:
        other = (closed[slot] & 0xFFFFFFFF) - 1
        if closed[slot] >> 32 == key >> 32 and 0 <= other < index and is_same(search, rules, index, other):
            if search.nodes[uint32(other)].cost <= child.cost:
                return False
            break
        if not (probes and closed[slot]):
            break
        slot = slot + 1 & mask
    closed[slot], search.nodes[uint32(index)] = key >> 32 << 32 | index + 1, child
    return True


def take_children(search: Search, rules: Rules, guide: Guide, state: Any, stop: int) -> int:
    """Keep or drop those before ``stop``. Return PAUSED, or the index of a goal as soon as one is kept."""
    order, last, limit = raw(search.order), state.children - 1, state.limit
    is_beam, taken, nodes, found = state.chunk == NONE, state.taken, state.nodes, PAUSED
    is_lost = is_beam and state.dropped < NONE and state.depth - state.leader_depth > state.patience
    full = 0 if is_lost else min(state.end + state.width, len(search.nodes))
    while taken < stop and found == PAUSED:
        child, taken = search.children[uint32(order[taken])], taken + 1
        if bound_of(rules, child) > limit:
            continue
        if nodes >= full:
            state.dropped = min(state.dropped, bound_of(rules, child))
            continue
        coming = search.children[uint32(order[min(taken + AHEAD, last)])]
        prefetch(address_of(search.children) + NODE_BYTES * order[min(taken + 2 * AHEAD, last)])
        prefetch(address_of(search.closed) + 8 * (coming.key & len(search.closed) - 1))
        prefetch(address_of(search.rows) + coming.parent * search.rows.shape[1])
        if keep(search, rules, child, nodes, is_beam):
            if is_beam and distance_of(guide, child) < state.nearest:
                state.nearest, state.leader_depth = distance_of(guide, child), state.depth
            if child.first == 0 and is_goal(search, rules, nodes):
                found = nodes
            nodes += 1
    state.taken, state.nodes = taken, nodes
    return found


def next_chunk(search: Search, state: Any) -> int:
    """Go down to the newest nodes, or else back to a level that has some left."""
    if state.nodes > state.end:
        if state.depth < len(search.stack):
            search.stack[state.depth, 0], search.stack[state.depth, 1] = state.cursor, state.end
        state.depth, state.cursor, state.end = state.depth + 1, state.end, state.nodes
    while state.cursor == state.end and state.depth > state.floor:
        state.depth -= 1
        state.cursor, state.end = search.stack[state.depth, 0], search.stack[state.depth, 1]
    if state.cursor == state.end or state.depth == state.floor:
        return ENDED
    chunk = state.chunk
    if chunk < NONE:  # it shrinks as the stack fills, so that deep levels find room too
        chunk = 1 + (chunk - 1) * (len(search.nodes) - state.end) // len(search.nodes)
    state.stop, state.nodes = min(state.end, state.cursor + chunk), state.end
    state.children = state.taken = 0
    return WIDE if state.stop < state.end and state.floor == NONE else PAUSED


@kernel
def search_levels(search: Search, rules: Rules, guide: Guide, effort: int) -> int:
    """Expand ``effort`` nodes at most. Return the index of a goal within the limit, PAUSED or ENDED.

    The first level that must be split gives WIDE. The caller makes it the floor, and hands out its nodes.
    """
    state, status = search.state[0], PAUSED
    effort *= 4
    while effort > 0 and status == PAUSED:
        if state.cursor < state.stop:
            before = state.cursor
            expand_batch(search, rules, guide, state, min(state.stop, before + (effort + 3 >> 2)))
            effort -= 4 * (state.cursor - before)
            if state.cursor == state.stop:
                sort_children(search, guide, state)
        elif state.taken < state.children:
            stop = min(state.children, state.taken + effort)
            effort -= stop - state.taken
            status = take_children(search, rules, guide, state, stop)
        else:
            status = next_chunk(search, state)
    return status
