"""Look-ups in pattern databases, for every kernel that uses them.

A group's *state* is one int64::

    | placement: 32 bits | value: 16 bits | order: 16 bits |

A move is two dependent loads from large tables. ``advance`` makes them in a row; a batched kernel makes
one a pass, at ``step_address`` and at ``entry_address``, and prefetches for the next pass.
"""

from __future__ import annotations

from numpy import int64

from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import (
    Pointer,
    address_of,
    int32_at,
    int64_at,
    lowest_bit,
    popcount,
    prefetch,
    raw,
    uint8_at,
)
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.layout import (
    BAND,
    BAND_BITS,
    BAND_ROWS,
    BITS,
    CELL_MAP,
    CELL_SOURCE,
    CHANGES,
    COLUMNS,
    EDGE_COUNT,
    EDGE_MAP,
    EXIT_EDGES,
    EXITS,
    GOAL,
    LOOKUP_BYTES,
    MEMBER,
    NO_SLOT,
    NO_STEP,
    OCCUPIED,
    PLACEMENT_COUNT,
    PLACEMENT_WORDS,
    PLACEMENTS,
    REGION,
    ROW_WORDS,
    SHIFT_BITS,
    SHIFT_MASK,
    SLOT,
    STEPS,
)
from slidepuzzle._tables.patterns.orders import change_offset

ORDER_MASK = 0xFFFF
VALUE_AT = 16
VALUE_FIELD = 0xFFFF << VALUE_AT
PLACEMENT_AT = 32
LONGEST_WALK = 1000  # a multiple of 4, so that adding it keeps the bits that a table holds
LOOKAHEAD = 3
WALKS_TOGETHER = 62  # lookups, as bits of one word


def lookup_of(lookups: Array, partition: int, label: int) -> Pointer:
    return int64_at(address_of(lookups) + (partition * lookups.shape[1] + label) * LOOKUP_BYTES)


def slot_of(lookup: Pointer) -> int:
    slot: int = lookup[SLOT]
    return slot


def value_of(state: int) -> int:
    return (state & VALUE_FIELD) >> VALUE_AT


def step_address(lookup: Pointer, state: int, move: int) -> int:
    """Where the step is for ``move``, which is ``blank * 4 + direction``."""
    edge = int64(uint8_at(lookup[EDGE_MAP])[move])
    address: int = lookup[STEPS] + 4 * ((state >> PLACEMENT_AT) * lookup[EDGE_COUNT] + edge)
    return address


def stepped(lookup: Pointer, state: int, step: int) -> int:
    """The state after a step, still with its old value."""
    change: int = int32_at(lookup[CHANGES] + change_offset(step & SHIFT_MASK, state & ORDER_MASK))[0]
    return (step >> SHIFT_BITS << PLACEMENT_AT | state & (VALUE_FIELD | ORDER_MASK)) + change


def entry_address(lookup: Pointer, state: int) -> int:
    """The word of the table that holds this state's bit."""
    address: int = lookup[BITS] + 8 * ((state & ORDER_MASK) * lookup[ROW_WORDS] + (state >> PLACEMENT_AT + 6))
    return address


def stored_bit(entry: int, state: int) -> int:
    """In the lowest bit, above which is junk."""
    bits: int = int64_at(entry)[0] >> (state >> PLACEMENT_AT & 63)
    return bits


def rises(entry: int, state: int) -> int:
    """1 if the value of a ``stepped`` state goes up by one, 0 if it goes down: the two differ in bit 1."""
    return (stored_bit(entry, state) ^ revalued(state, 0) >> VALUE_AT + 1) & 1


def revalued(state: int, up: int) -> int:
    return state - (1 << VALUE_AT) + (up << VALUE_AT + 1)


def advance(lookup: Pointer, state: int, blank: int, direction: int) -> int:
    """The state after the blank moves from cell ``blank`` onto this lookup's label."""
    state = stepped(lookup, state, int32_at(step_address(lookup, state, blank * 4 + direction))[0])
    return revalued(state, rises(entry_address(lookup, state), state))


def find_state(lookups: Array, partition: int, lookup: Pointer, labels: Pointer) -> int:
    """The state of this lookup's group, with only the value's lowest two bits."""
    source, image, columns = uint8_at(lookup[CELL_SOURCE]), uint8_at(lookup[CELL_MAP]), lookup[COLUMNS]
    band = occupied = order = members = blank = odd = 0
    orders = 1
    for cell in range(lookups.shape[1] - 1, -1, -1):
        label = labels[source[cell]]
        other = lookup_of(lookups, partition, label)
        if other[SLOT] == NO_SLOT:
            blank = cell
        elif other[SLOT] == lookup[SLOT]:
            order += orders * popcount(members & (1 << other[MEMBER]) - 1)
            members |= 1 << other[MEMBER]
            orders *= popcount(members)
            occupied |= 1 << cell
            band += 1 << BAND_BITS * (cell // columns % BAND_ROWS)
            home = int64(image[label])
            odd ^= (cell // columns + cell % columns + home // columns + home % columns) & 1
    placements = int64_at(lookup[PLACEMENTS])
    low, size = 0, lookup[PLACEMENT_COUNT]
    while size > 1:
        half = size >> 1
        at = (low + half - 1) * PLACEMENT_WORDS
        low += half * (placements[at + BAND] < band + (placements[at + OCCUPIED] < occupied))
        size -= half
    while not placements[low * PLACEMENT_WORDS + REGION] >> blank & 1:
        low += 1
    state = low << PLACEMENT_AT | order
    high_bit = stored_bit(entry_address(lookup, state), state) & 1
    return state | (2 * high_bit + odd) << VALUE_AT


def prefetch_neighbours(lookup: Pointer, state: int) -> None:
    placement = state >> PLACEMENT_AT
    steps = int32_at(lookup[STEPS] + 4 * placement * lookup[EDGE_COUNT])
    exits = int64_at(lookup[PLACEMENTS])[placement * PLACEMENT_WORDS + EXITS]
    for _ in range(min(popcount(exits), LOOKAHEAD)):
        prefetch(entry_address(lookup, stepped(lookup, state, steps[lowest_bit(exits)])))
        exits &= exits - 1


def step_downhill(lookup: Pointer, state: int) -> int:
    """A neighbouring state whose value is one less; or the same state, if there is none."""
    placement = state >> PLACEMENT_AT
    steps = int32_at(lookup[STEPS] + 4 * placement * lookup[EDGE_COUNT])
    exits, spare = int64_at(lookup[PLACEMENTS])[placement * PLACEMENT_WORDS + EXITS], EXIT_EDGES
    while exits or spare < lookup[EDGE_COUNT]:
        step = steps[lowest_bit(exits) if exits else spare]
        spare += exits == 0
        exits &= exits - 1
        if step != NO_STEP:
            after = stepped(lookup, state, step)
            if not rises(entry_address(lookup, after), after):
                prefetch(lookup[STEPS] + 4 * (after >> PLACEMENT_AT) * lookup[EDGE_COUNT])
                prefetch(lookup[PLACEMENTS] + 8 * ((after >> PLACEMENT_AT) * PLACEMENT_WORDS + EXITS))
                return revalued(after, 0)
    return state


def walk_together(lookups: Array, states: Pointer, leaders: int, first: int) -> bool:
    """Walk some groups downhill in turns, so that their loads overlap.

    ``leaders`` has a bit for one lookup of each group, counted from the lookup numbered ``first``.
    """
    base = address_of(lookups) + first * LOOKUP_BYTES
    for _ in range(LONGEST_WALK):
        waiting = leaders
        while waiting:
            lookup = int64_at(base + lowest_bit(waiting) * LOOKUP_BYTES)
            if states[lookup[SLOT]] & ~VALUE_FIELD == lookup[GOAL] << PLACEMENT_AT:
                leaders ^= waiting & -waiting
            else:
                prefetch_neighbours(lookup, states[lookup[SLOT]])
            waiting &= waiting - 1
        waiting = leaders
        while waiting:
            lookup = int64_at(base + lowest_bit(waiting) * LOOKUP_BYTES)
            states[lookup[SLOT]] = step_downhill(lookup, states[lookup[SLOT]])
            waiting &= waiting - 1
        if not leaders:
            return True
    return False


def locate(lookups: Array, labels: Pointer, states: Pointer) -> bool:
    """Fill in every group's state, getting its value by walking downhill to the goal.

    False if a walk never arrives, which takes an unsolvable board and a group of all tiles but one.
    """
    count, cells = lookups.shape[0] * lookups.shape[1], lookups.shape[1]
    for first in range(0, count, WALKS_TOGETHER):
        leaders = 0
        for walked in range(2):
            for number in range(first, min(count, first + WALKS_TOGETHER)):
                lookup = int64_at(address_of(lookups) + number * LOOKUP_BYTES)
                if lookup[SLOT] != NO_SLOT and not lookup[MEMBER]:
                    leaders |= 1 << number - first
                    start = find_state(lookups, number // cells, lookup, labels) + (LONGEST_WALK << VALUE_AT)
                    states[lookup[SLOT]] = start - (states[lookup[SLOT]] & VALUE_FIELD) * walked
            if not walked and not walk_together(lookups, states, leaders, first):
                return False
    return True


def partition_value(lookups: Array, partition: int, states: Pointer) -> int:
    """The sum of one partition's groups."""
    total = 0
    for label in range(lookups.shape[1]):
        lookup = lookup_of(lookups, partition, label)
        if lookup[SLOT] != NO_SLOT and lookup[MEMBER] == 0:
            total += value_of(states[lookup[SLOT]])
    return total


@kernel
def evaluate(lookups: Array, labels: Array, states: Array) -> int:
    """``locate`` one board, and return the largest partition's value, or -1."""
    if not locate(lookups, raw(labels), raw(states)):
        return -1
    best = 0
    for partition in range(lookups.shape[0]):
        best = max(best, partition_value(lookups, partition, raw(states)))
    return best
