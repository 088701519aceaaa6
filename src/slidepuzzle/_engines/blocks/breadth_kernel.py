"""Breadth-first search over arrangements that are one word each.

A node is two words: its arrangement, and ``parent << 12 | source << 6 | target``, the action that made it.
Every action can be taken back, so a child that is not new lies in the last two levels or the next. Only those
are put back when the hash table fills, which keeps it in the cache. It holds the lesser of an arrangement and
its mirror image, which are equally far from the goal.

Cars skip most children that are not new. Two actions that cross no common cell can be made in either order,
so after one, a car on lower bits moves only across a cell that it has left. Of the last actions of all
shortest ways to an arrangement, the one on the highest bits is never skipped, and so distances stay exact.
"""

from __future__ import annotations

from typing import NamedTuple

from slidepuzzle._engines.blocks.placements_kernel import (
    BODY,
    IN_MOVES,
    IN_PIECES,
    MIRROR,
    MOST,
    NEAR,
    OVERLAP,
    PASSED,
    RANGE,
    STOPS,
    Rules,
    list_placements,
    row_of,
    union,
)
from slidepuzzle._engines.blocks.routes_kernel import CELL_BITS, EXHAUSTED, FOUND, FULL, PAUSED
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import MIXER, Pointer, highest_bit, lowest_bit, popcount, raw
from slidepuzzle._runtime.options import Array

MOST_CHILDREN = 1024  # of one node: blocks times the placements that are free
SLOTS_A_NODE = 4
FEWEST_SLOT_BITS = 12
NO_LINK, PARENT_AT = MOST << 6 | MOST, 12

# Registers. No goal is nearer than DEPTH; the levels start at OLDER, LEVEL and NEXT_LEVEL.
DEPTH, HEAD, GENERATED, COUNT, OLDER, LEVEL, NEXT_LEVEL, SLOT_BITS, CROWDED = range(9)
START, TESTED, WANTED, STEPS, REGISTERS = range(9, 14)  # the ``Rules``


class Memory(NamedTuple):
    table: Array
    nodes: Array
    slots: Array
    """Arrangements, or 0. At the end, the actions of the solution."""
    registers: Array


class Seen(NamedTuple):
    nodes: Pointer
    slots: Pointer
    bits: int


@kernel
def search(memory: Memory, tiles: Array, goal: Array, are_cars: bool, metric: int, budget: int) -> int:
    """Begin if COUNT is 0, and expand up to ``budget`` nodes."""
    state, nodes, table = raw(memory.registers), raw(memory.nodes), memory.table
    if not state[COUNT]:
        _begin(memory, list_placements(table, tiles, goal, are_cars, metric))
    rules = Rules(state[START], state[TESTED], state[WANTED], state[STEPS])
    stop, room = state[HEAD] + budget, len(memory.nodes) - MOST_CHILDREN
    while rules.start and state[COUNT] <= room:
        if state[HEAD] == state[NEXT_LEVEL]:
            if state[HEAD] == state[COUNT]:
                return EXHAUSTED
            for node in range(state[HEAD], state[COUNT]):
                if nodes[2 * node] & rules.tested == rules.wanted:
                    _trace(memory, node)
                    return FOUND
            state[OLDER], state[LEVEL], state[NEXT_LEVEL] = state[LEVEL], state[HEAD], state[COUNT]
            state[DEPTH] += 1
        if state[HEAD] == stop:
            return PAUSED
        if state[COUNT] >= state[CROWDED]:
            _rehash(memory)
        seen, head, count, generated = (
            Seen(nodes, raw(memory.slots), state[SLOT_BITS]),
            state[HEAD],
            state[COUNT],
            0,
        )
        last, most = min(state[NEXT_LEVEL], stop), min(state[CROWDED], room)
        while head < last and count <= most:
            if are_cars:
                count, children = _expand_cars(table, seen, head, count, rules.steps, metric != IN_MOVES)
            else:
                count, children = _expand_blocks(table, seen, head, count, metric == IN_PIECES)
            head, generated = head + 1, generated + children
        state[HEAD], state[COUNT], state[GENERATED] = head, count, state[GENERATED] + generated
    return FULL


def _begin(memory: Memory, rules: Rules) -> None:
    for index in range(START):
        memory.registers[index] = 0
    for index in range(len(rules)):
        memory.registers[START + index] = rules[index]
    memory.nodes[0, 0], memory.nodes[0, 1], memory.registers[COUNT] = rules.start, NO_LINK, 1


def _expand_blocks(table: Array, seen: Seen, node: int, count: int, rests: bool) -> tuple[int, int]:
    """With ``rests``, the block that moved last has been everywhere that it can go."""
    key, overlap, near = seen.nodes[2 * node], row_of(table, OVERLAP), row_of(table, NEAR)
    mirror = row_of(table, MIRROR)
    image = union(mirror, key)
    once = twice = movers = children = 0
    rest = key
    while rest:
        hit, rest = overlap[lowest_bit(rest)], rest & rest - 1
        once, twice = once | hit, twice | once & hit
    rest = key & ~(rests << (seen.nodes[2 * node + 1] & MOST))
    while rest:
        source, rest = lowest_bit(rest), rest & rest - 1
        movers |= (near[source] & ~(twice | once & ~overlap[source]) != 0) << source
    while movers:
        source, movers = lowest_bit(movers), movers & movers - 1
        free = row_of(table, RANGE)[source] & ~(twice | once & ~overlap[source] | 1 << source)
        waiting = near[source] & free
        while waiting:
            target = lowest_bit(waiting)
            free &= ~waiting
            waiting = waiting & waiting - 1 | near[target] & free
            child = _write(seen, count, key, node, source, target)
            count += _insert(seen, min(child, image ^ mirror[source] ^ mirror[target]))
            children += 1
    return count, children


def _expand_cars(table: Array, seen: Seen, node: int, count: int, steps: int, runs: bool) -> tuple[int, int]:
    """The steps of all cars are found at once. A backward step has the bit of the placement entered."""
    key, link = seen.nodes[2 * node], seen.nodes[2 * node + 1]
    stops_on, stops_back = row_of(table, STOPS), row_of(table, STOPS + 1)
    on, back = steps & ~union(stops_on, key), steps & ~union(stops_back, key)
    left, last = link >> 6 & MOST, link & MOST
    later = -1 << last >> 1 if last < MOST else -1
    wakes_on = later | stops_on[left] | row_of(table, PASSED)[left] ^ row_of(table, PASSED)[last]
    wakes_back = later | stops_back[left] | row_of(table, PASSED + 1)[left] ^ row_of(table, PASSED + 1)[last]
    if runs:
        movers = key & ~(1 << last)
        on = _run_up(_run_up(movers & on, on) & wakes_on, on)
        back = _run_down(_run_down(movers >> 1 & back, back) & wakes_back, back)
    else:
        on, back = key & on & wakes_on, key >> 1 & back & wakes_back
    targets = on << 1 | back
    children = popcount(targets)
    for _ in range(children):
        target, targets = lowest_bit(targets), targets & targets - 1
        above, below = lowest_bit(key >> target) + target, highest_bit(key & ~(-1 << target))
        count += _insert(seen, _write(seen, count, key, node, above if back >> target & 1 else below, target))
    return count, children


def _run_up(seeds: int, free: int) -> int:
    """The bits of ``free`` from each seed up to the next gap. The top two bits are never free."""
    return free & ~(free + seeds) | seeds


def _run_down(seeds: int, free: int) -> int:
    for power in range(6):
        seeds, free = seeds | seeds >> (1 << power) & free, free & free >> (1 << power)
    return seeds


def _write(seen: Seen, count: int, key: int, parent: int, source: int, target: int) -> int:
    """The child is written in any case, and counted if it is new: a branch would be mispredicted."""
    seen.nodes[2 * count] = child = key ^ 1 << source ^ 1 << target
    seen.nodes[2 * count + 1] = parent << PARENT_AT | source << 6 | target
    return child


def _insert(seen: Seen, key: int) -> bool:
    mask = (1 << seen.bits) - 1
    slot = (key ^ key >> 29) * MIXER >> 64 - seen.bits & mask
    while min(seen.slots[slot], seen.slots[slot] ^ key):
        slot = slot + 1 & mask
    is_new: bool = seen.slots[slot] == 0
    seen.slots[slot] = key
    return is_new


def _rehash(memory: Memory) -> None:
    state = raw(memory.registers)
    live = state[COUNT] - state[OLDER]
    bits = min(max(highest_bit(8 * SLOTS_A_NODE * live), FEWEST_SLOT_BITS), highest_bit(memory.slots.size))
    seen = Seen(raw(memory.nodes), raw(memory.slots), bits)
    for slot in range(1 << bits):
        seen.slots[slot] = 0
    for node in range(state[OLDER], state[COUNT]):
        _insert(seen, min(seen.nodes[2 * node], union(row_of(memory.table, MIRROR), seen.nodes[2 * node])))
    state[SLOT_BITS], state[CROWDED] = bits, state[OLDER] + (1 << bits) // SLOTS_A_NODE


def _trace(memory: Memory, node: int) -> None:
    body = row_of(memory.table, BODY)
    for index in range(memory.registers[DEPTH] - 1, -1, -1):
        link = memory.nodes[node, 1]
        memory.slots[index] = lowest_bit(body[link >> 6 & MOST]) << CELL_BITS | lowest_bit(body[link & MOST])
        node = link >> PARENT_AT
