"""One group's zero-aware pattern database: its identity, its cost, and how it is built.

Each move of a group's tile changes the value by exactly 1, so only bit 1 of each value is stored.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slidepuzzle._model.cells import Geometry
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.memory import in_memory
from slidepuzzle._runtime.options import Array, as_threads
from slidepuzzle._runtime.threads import check_abandoned, map_on_threads
from slidepuzzle._tables import store
from slidepuzzle._tables.patterns.build_kernel import RUN, Sweep, expand_layer
from slidepuzzle._tables.patterns.layout import OCCUPIED, REGION
from slidepuzzle._tables.patterns.orders import shifted_orders
from slidepuzzle._tables.patterns.partitions import Group, symmetries
from slidepuzzle._tables.patterns.space import Space, row_bits, space, spread

_EFFORT = 600_000
_SHARED_ABOVE_BYTES = 100e6  # smaller tables are built side by side instead
_RANGES = 24  # of placements, for two threads to share
_WORDS_A_LINE = 16
_WORDS_A_CHUNK = 1 << 16
_BUILD_SECONDS_A_BYTE = 6e-8
_LOAD_SECONDS_A_BYTE = 1e-9
_SPACE_SECONDS_A_STEP = 3e-8


class Pattern(NamedTuple):
    """A solved group, as bit masks of its cells and of the blank's region."""

    rows: int
    columns: int
    occupied: int
    region: int

    @property
    def size(self) -> int:
        return self.occupied.bit_count()

    @property
    def name(self) -> str:
        return f"patterns-{self.rows}x{self.columns}-{self.size}-{self.occupied:x}-{self.region:x}"

    @property
    def placements(self) -> float:
        """An estimate: the denser the tiles and the narrower the board, the more regions they make."""
        cells = self.rows * self.columns
        return math.comb(cells, self.size) * (1 + 28 * (self.size / cells) ** 2 / self.columns)

    @property
    def table_bytes(self) -> float:
        return self.placements * math.factorial(self.size) / 8

    @property
    def space_bytes(self) -> float:
        return self.placements * self.rows * self.columns * 8

    def seconds_to_load(self) -> float:
        """A rough cost, good for choosing between tables."""
        if in_memory(self.name):
            return 0.0
        steps = self.space_bytes / 4
        if store.on_disk(self.name):
            return self.table_bytes * _LOAD_SECONDS_A_BYTE + steps * _SPACE_SECONDS_A_STEP / 4
        return self.table_bytes * _BUILD_SECONDS_A_BYTE + steps * _SPACE_SECONDS_A_STEP

    def space(self, check: Check) -> Space:
        return space(self.rows, self.columns, self.size, check)

    def goal(self, within: Space) -> int:
        """The solved placement."""
        placements = within.placements
        solved = (placements[:, OCCUPIED] == self.occupied) & (placements[:, REGION] == self.region)
        return int(solved.argmax())

    def load(self, check: Check) -> None:
        self.space(check)
        self.table(check)

    def table(self, check: Check) -> Array:
        """A row of bits for each order."""

        def build(check: Check) -> Array:
            threads = min(as_threads(None), 2) if self.table_bytes > _SHARED_ABOVE_BYTES else 1
            return _transposed(search(self, check, threads), math.factorial(self.size), check)

        return store.fetch(self.name, build, np.uint8, check)


@lru_cache(maxsize=4096)
def orient(geometry: Geometry, group: Group) -> tuple[Pattern, list[int]]:
    """The pattern that stands for all turns and flips of this group, and where it sends each cell."""
    rows, columns, home = geometry

    def pattern(image: list[int]) -> Pattern:
        occupied = sum(1 << image[cell] for cell in group)
        free = ~occupied & (1 << geometry.cells) - 1
        region = 1 << image[home]
        while (grown := spread(region, rows, columns) & free) != region:
            region = grown
        return Pattern(rows, columns, occupied, region)

    return min((pattern(image), image) for image in symmetries(rows, columns))


def start_sweeps(pattern: Pattern, within: Space, threads: int, *, with_table: bool = True) -> list[Sweep]:
    """A sweep for each of one or two threads, with the goal pending at depth 0."""
    placements, bits = len(within.steps), row_bits(pattern.size)
    shape = (-(-placements // 64) * 64, bits // 64)
    seen, *pendings = (np.zeros(shape, np.int64) for _ in range(1 + threads))
    table = np.zeros(shape, np.int64) if with_table else seen  # whose bits are set already
    due = np.full(placements, -1, np.int16)
    shifted = np.pad(
        shifted_orders(pattern.size, pattern.columns), ((0, 0), (0, bits - math.factorial(pattern.size)))
    )
    goal = pattern.goal(within)
    pendings[0][goal, 0], due[goal] = 1, 0

    def sweep(own: Array, theirs: Array) -> Sweep:
        fresh, found = np.zeros(bits // 64, np.int64), np.zeros(_WORDS_A_LINE, np.int64)
        orders = np.empty(bits + RUN, np.uint16)
        return Sweep(within.steps, shifted, own, theirs, seen, table, due, fresh, orders, found)

    return list(map(sweep, pendings, pendings[::-1]))


def search(pattern: Pattern, check: Check, threads: int) -> Array:
    """The table in rows by placement, from one thread or two."""
    within = pattern.space(check)
    sweeps, placements = start_sweeps(pattern, within, threads), len(within.steps)
    idle, states, depth = sweeps.copy(), placements * math.factorial(pattern.size), 0
    size = placements if threads == 1 else -(-placements // _RANGES)

    def expand(placement: int) -> None:
        sweep, stop = idle.pop(), min(placement + size, placements)
        while placement < stop:
            check_abandoned()
            check((so_far := sum(each.found.item(0) for each in sweeps)) / states)
            effort = min(so_far + 1, _EFFORT)  # at first, most of the time goes into touching new pages
            placement = expand_layer(sweep, depth, placement, stop, effort)
        idle.append(sweep)

    while (sweeps[0].due == depth).any():
        map_on_threads(threads, expand, range(0, placements, size))
        depth += 1
    return sweeps[0].table


def _transposed(table: Array, orders: int, check: Check) -> Array:
    """Turn rows of bits by placement, which suit the build, into rows by order, which suit the search."""
    blocks = table.view(np.uint64).reshape(-1, 64, table.shape[1])
    result = np.empty((orders, len(blocks)), np.uint64)
    count = max(8, _WORDS_A_CHUNK // blocks[0].size)
    for start in range(0, len(blocks), count):
        check(1.0)
        chunk = blocks[start : start + count]
        for width in (32, 16, 8, 4, 2, 1):  # swap the off-diagonal quarters of ever smaller squares
            halves = chunk.reshape(len(chunk), -1, 2, width * table.shape[1])
            mask, distance = np.uint64((2**64 - 1) // (2**width + 1)), np.uint64(width)
            swapped = (halves[:, :, 0] >> distance ^ halves[:, :, 1]) & mask
            halves[:, :, 0] ^= swapped << distance
            halves[:, :, 1] ^= swapped
        result[:, start : start + count] = chunk.T.reshape(-1, len(chunk))[:orders]
    return result.view(np.uint8)
