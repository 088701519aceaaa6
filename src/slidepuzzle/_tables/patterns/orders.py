"""How a move changes the *order* of a group: the rank of its tiles' permutation, read row by row.

*Shift* ``old * MAX_GROUP + new`` takes the tile at one place to another. Places count from the last tile, so
that groups of all sizes share the tables here. In factorial base, a shift changes only the order's digits
from one place to the other. So it takes those out, and looks up the change in a row that is short enough to
stay in the processor's cache.
"""

from __future__ import annotations

import itertools
import math
from functools import cache

import numpy as np

from slidepuzzle._runtime.jit.intrinsics import address_of, raw
from slidepuzzle._runtime.jit.lanes import MOST_LANES, Lanes, load, permute
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.partitions import MAX_GROUP

_ROW = math.factorial(MAX_GROUP) + 16
CHANGES = np.zeros((MAX_GROUP**2, _ROW), np.int32)
"""``[shift, digits]``: what the order gains, for the shifts in use. Untouched pages cost nothing."""

# By place, in every lane: the values of the digits up to it; 2 ** 32 over that; and 2 ** 16 over its unit.
_UNITS = np.resize([math.factorial(place) for place in range(MAX_GROUP)], MOST_LANES).astype(np.int64)
_PERIODS = (_UNITS * (np.arange(MOST_LANES, dtype=np.int64) % MAX_GROUP + 1)).astype(np.uint32)
_SCALES = (-(-(1 << 32) // _PERIODS.astype(np.int64))).astype(np.uint32)
_SHARES = (-(-(1 << 16) // _UNITS)).astype(np.uint32)
# By shift.
_PLACES = np.indices((MAX_GROUP, MAX_GROUP), np.int64).reshape(2, -1)
_SCALE_OF = _SCALES[_PLACES.max(axis=0)].astype(np.int64)
_VALUES_OF = _PERIODS[_PLACES.max(axis=0)] // _UNITS[_PLACES.min(axis=0)]


def _offset(shift: Lanes, order: Lanes, scale: Lanes, values: Lanes) -> Lanes:
    """Divide by multiplying. The fraction is rounded up by less than one order in 8! is worth."""
    digits = ((order * scale >> 16 & 0xFFFF) + 1) * values >> 16
    return shift * _ROW + digits << 2


def change_offset(shift: int, order: int) -> int:
    """Where the change is, in bytes of ``CHANGES``."""
    offset: int = _offset(shift, order, raw(_SCALE_OF)[shift], raw(_VALUES_OF)[shift])
    return offset


def change_offsets(shift: Lanes, order: Lanes) -> Lanes:
    old, new = shift >> 3, shift & 7
    rise = new - old & 0 - (old - new >> 31)
    period, share = (
        permute(load(address_of(_PERIODS)), old + rise),
        permute(load(address_of(_SHARES)), new - rise),
    )
    return _offset(shift, order, permute(load(address_of(_SCALES)), old + rise), period * share >> 16)


@cache
def changes(size: int, columns: int) -> Array:
    """``CHANGES``, with the shifts of a group on a board of this width."""
    for old, new in itertools.permutations(range(size), 2):
        if (span := abs(old - new) + 1) <= columns:
            heads = list(itertools.permutations(range(max(old, new) + 1), span))
            rank = {head: number for number, head in enumerate(heads)}
            moved = [rank[head[1:] + head[:1] if old > new else head[-1:] + head[:-1]] for head in heads]
            gains = np.array(moved, np.int64) - np.arange(len(heads), dtype=np.int64)
            CHANGES[old * MAX_GROUP + new, : len(heads)] = math.factorial(min(old, new)) * gains
    return CHANGES


def shifted_orders(size: int, columns: int) -> Array:
    """``[shift, order]``: the next order."""
    orders, table = np.arange(math.factorial(size), dtype=np.int64), changes(size, columns).ravel()
    rows = zip(itertools.count(), _SCALE_OF, _VALUES_OF)
    return np.array([orders + table[_offset(shift, orders, *row) >> 2] for shift, *row in rows], np.uint16)
