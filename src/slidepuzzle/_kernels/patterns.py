"""Look-ups in pattern databases, for every kernel that uses them.

A group's *state* is one int64::

    | placement: 32 bits | value: 16 bits | order: 16 bits |

A move is two dependent loads from large tables. ``advance`` makes them in a row; a batched kernel makes
one a pass, at ``step_address`` and at ``entry_address``, and prefetches for the next pass.
"""

from __future__ import annotations

from numpy import int64

from slidepuzzle._kernels.intrinsics import (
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
from slidepuzzle._kernels.jit import inline, kernel
from slidepuzzle._layout import (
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
    FRACTION_BITS,
    FRACTION_MASK,
    GOAL,
    LANE_BYTES,
    MEMBER,
    NO_SLOT,
    NO_STEP,
    OCCUPIED,
    PLACEMENT_COUNT,
    PLACEMENT_WORDS,
    PLACEMENTS,
    RANGE,
    REGION,
    ROW_BYTES,
    SCALE,
    SHIFT_BITS,
    SHIFT_MASK,
    SLOT,
    STEPS,
    WINDOW_WORDS,
    WINDOWS,
)
from slidepuzzle._options import Array

ORDER_MASK = 0xFFFF
VALUE_AT = 16
VALUE_FIELD = 0xFFFF << VALUE_AT
PLACEMENT_AT = 32
LONGEST_WALK = 1000


@inline
def lane_of(lanes: Array, view: int, label: int) -> Pointer:
    return int64_at(address_of(lanes) + (view * lanes.shape[1] + label) * LANE_BYTES)


@inline
def slot_of(lane: Pointer) -> int:
    slot: int = lane[SLOT]
    return slot


@inline
def value_of(state: int) -> int:
    return (state & VALUE_FIELD) >> VALUE_AT


@inline
def step_address(lane: Pointer, state: int, move: int) -> int:
    """Where the step is for ``move``, which is ``blank * 4 + direction``."""
    edge = int64(uint8_at(lane[EDGE_MAP])[move])
    address: int = lane[STEPS] + 4 * ((state >> PLACEMENT_AT) * lane[EDGE_COUNT] + edge)
    return address


@inline
def stepped(lane: Pointer, state: int, step: int) -> int:
    """The state after a step, still with its old value."""
    window = int64_at(lane[WINDOWS] + 8 * WINDOW_WORDS * (step & SHIFT_MASK))
    digits = ((state & ORDER_MASK) * window[SCALE] & FRACTION_MASK) * window[RANGE] >> FRACTION_BITS
    change: int = int32_at(window[CHANGES])[digits]
    return (step >> SHIFT_BITS << PLACEMENT_AT | state & (VALUE_FIELD | ORDER_MASK)) + change


@inline
def entry_address(lane: Pointer, state: int) -> int:
    """The byte of the table that holds this state's bit."""
    address: int = lane[BITS] + (state & ORDER_MASK) * lane[ROW_BYTES] + (state >> PLACEMENT_AT + 3)
    return address


@inline
def rises(entry: int, state: int) -> int:
    """1 if the value of a ``stepped`` state goes up by one, 0 if it goes down: the two differ in bit 1."""
    bit: int = uint8_at(entry)[0] >> (state >> PLACEMENT_AT & 7)
    return ~(bit ^ state + (1 << VALUE_AT) >> VALUE_AT + 1) & 1


@inline
def revalued(state: int, up: int) -> int:
    return state + (2 * up - 1 << VALUE_AT)


@inline
def advance(lane: Pointer, state: int, blank: int, direction: int) -> int:
    """The state after the blank moves from cell ``blank`` onto this lane's label."""
    state = stepped(lane, state, int32_at(step_address(lane, state, blank * 4 + direction))[0])
    return revalued(state, rises(entry_address(lane, state), state))


@inline
def find_state(lanes: Array, view: int, lane: Pointer, labels: Pointer) -> int:
    """The state of this lane's group, with only the value's lowest two bits."""
    source, image, columns = uint8_at(lane[CELL_SOURCE]), uint8_at(lane[CELL_MAP]), lane[COLUMNS]
    band = occupied = order = members = blank = odd = 0
    orders = 1
    for cell in range(lanes.shape[1] - 1, -1, -1):
        label = labels[source[cell]]
        other = lane_of(lanes, view, label)
        if other[SLOT] == NO_SLOT:
            blank = cell
        elif other[SLOT] == lane[SLOT]:
            order += orders * popcount(members & (1 << other[MEMBER]) - 1)
            members |= 1 << other[MEMBER]
            orders *= popcount(members)
            occupied |= 1 << cell
            band += 1 << BAND_BITS * (cell // columns % BAND_ROWS)
            home = int64(image[label])
            odd ^= (cell // columns + cell % columns + home // columns + home % columns) & 1
    placements = int64_at(lane[PLACEMENTS])
    low, size = 0, lane[PLACEMENT_COUNT]
    while size > 1:
        half = size >> 1
        at = (low + half - 1) * PLACEMENT_WORDS
        low += half * (placements[at + BAND] < band + (placements[at + OCCUPIED] < occupied))
        size -= half
    while not placements[low * PLACEMENT_WORDS + REGION] >> blank & 1:
        low += 1
    state = low << PLACEMENT_AT | order
    high_bit: int = uint8_at(entry_address(lane, state))[0] >> (low & 7) & 1
    return state | (2 * high_bit + odd) << VALUE_AT


@inline
def step_downhill(lane: Pointer, state: int) -> int:
    """A neighbouring state whose value is one less; or the same state, if there is none."""
    placement = state >> PLACEMENT_AT
    steps = int32_at(lane[STEPS] + 4 * placement * lane[EDGE_COUNT])
    exits = ahead = int64_at(lane[PLACEMENTS])[placement * PLACEMENT_WORDS + EXITS]
    for _ in range(4):
        if ahead:
            prefetch(entry_address(lane, stepped(lane, state, steps[lowest_bit(ahead)])))
            ahead &= ahead - 1
    spare = EXIT_EDGES
    while exits or spare < lane[EDGE_COUNT]:
        step = steps[lowest_bit(exits) if exits else spare]
        spare += exits == 0
        exits &= exits - 1
        if step != NO_STEP:
            after = stepped(lane, state, step)
            if not rises(entry_address(lane, after), after):
                return revalued(after, 0)
    return state


@inline
def locate(lanes: Array, labels: Pointer, states: Pointer) -> bool:
    """Fill in every group's state, getting its value by walking downhill to the goal.

    False if a walk never arrives, which takes an unsolvable board and a group of all tiles but one.
    """
    for view in range(lanes.shape[0]):
        for label in range(lanes.shape[1]):
            lane = lane_of(lanes, view, label)
            if lane[SLOT] == NO_SLOT or lane[MEMBER]:
                continue
            start = find_state(lanes, view, lane, labels)
            state, value = start + (LONGEST_WALK << VALUE_AT), 0  # a multiple of 4, so as not to go below 0
            while state & ~VALUE_FIELD != lane[GOAL] << PLACEMENT_AT:
                state = step_downhill(lane, state)
                value += 1
                if value == LONGEST_WALK:
                    return False
            states[lane[SLOT]] = start & ~VALUE_FIELD | value << VALUE_AT
    return True


@inline
def view_value(lanes: Array, view: int, states: Pointer) -> int:
    """The sum of one view's groups."""
    total = 0
    for label in range(lanes.shape[1]):
        lane = lane_of(lanes, view, label)
        if lane[SLOT] != NO_SLOT and lane[MEMBER] == 0:
            total += value_of(states[lane[SLOT]])
    return total


@kernel
def evaluate(lanes: Array, labels: Array, states: Array) -> int:
    """``locate`` one board, and return the largest view's value, or -1."""
    if not locate(lanes, raw(labels), raw(states)):
        return -1
    best = 0
    for view in range(lanes.shape[0]):
        best = max(best, view_value(lanes, view, raw(states)))
    return best
