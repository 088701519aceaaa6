"""The automaton that prunes duplicate paths (Taylor and Korf, 1993).

A path is *canonical* if no shorter path, and no equally long one earlier in direction order, has the
same effect. Every part of a canonical path is canonical, so a search may refuse any path that contains
a part that is not, and still reach each board by a shortest path. That holds for automata of different
depths within one search, but not beside a closed list.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from slidepuzzle._model.cells import Geometry, neighbours
from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.jit.intrinsics import MIXER
from slidepuzzle._runtime.memory import remember
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.store import fetch

MAX_CELLS = 25
PRUNED = -1
_CELLS_A_WORD = 12  # a board is two words of 5-bit cells; a 25th cell follows from the others
_CHUNK = 1 << 18


def default_depth(geometry: Geometry) -> int:
    return 12 if geometry.cells <= MAX_CELLS else 2


def automaton(rows: int, columns: int, depth: int, check: Check = no_check) -> Array:
    """``table[state * 4 + direction]`` is the next state, or ``PRUNED``. The first is the blank's cell."""
    if depth <= 2:
        return remember(("no-undo", rows, columns), lambda: _never_undo(rows, columns))
    return fetch(
        f"automaton2-{rows}x{columns}-{depth}", partial(_build, rows, columns, depth), np.int32, check
    )


def _never_undo(rows: int, columns: int) -> Array:
    """State ``(d + 1) * cells + cell``: the blank came to ``cell`` in direction ``d``."""
    beside = neighbours(rows, columns)
    table = np.tile(
        np.where(beside < 0, PRUNED, beside + np.arange(1, 5, dtype=np.int64) * len(beside)), (5, 1, 1)
    )
    for direction in range(4):
        table[direction + 1, :, 3 - direction] = PRUNED
    return table.astype(np.int32).ravel()


@dataclass
class _Level:
    """The canonical paths of one length from one cell, in direction order."""

    first: int  # the number of the first; the others follow
    blanks: Array
    boards: Array  # [2, paths]


class _Trie:
    """All canonical paths up to a depth. A path's *suffix* is the path without its first move."""

    def __init__(self, rows: int, columns: int, depth: int) -> None:
        self.beside = neighbours(rows, columns).astype(np.int64)
        self.size = cells = len(self.beside)
        room = cells * int(12 * 2.4**depth)  # untouched pages cost nothing
        self.children = np.zeros((room, 4), np.int32)  # 0 for none, as no path's child is a start
        self.suffix = np.zeros(room, np.int32)
        self.needed = np.zeros(room, np.bool_)  # whether a shortest refused path begins with this one
        self.needed[:cells] = True
        word, place = np.divmod(np.arange(cells, dtype=np.int64), _CELLS_A_WORD)
        self.weights = np.where(word == np.arange(2, dtype=np.int64)[:, None], np.int64(1) << 5 * place, 0)

    def start(self, cell: int) -> _Level:
        tiles = np.arange(len(self.beside), dtype=np.int64)
        tiles[[0, cell]] = cell, 0
        board = (self.weights @ tiles)[:, None]
        cells = np.arange(len(tiles), dtype=np.int64)
        if not np.array_equal(self._tile_at(board.repeat(len(tiles), axis=1), cells), tiles):
            raise RuntimeError(f"a packed board does not read back with NumPy {np.__version__}")
        return _Level(cell, np.array([cell], dtype=np.int64), board)

    def extend(self, level: _Level, earlier: Array, length: int) -> _Level:
        """The next level: paths whose suffix is canonical and whose board is not in ``earlier``."""
        paths = slice(level.first, level.first + len(level.blanks))
        suffixes = self.children[self.suffix[paths]] if length > 1 else self.beside[level.blanks]
        parent, direction = np.nonzero(suffixes >= (length > 1))
        blanks = self.beside[level.blanks[parent], direction]
        boards = level.boards[:, parent]
        boards += self._tile_at(boards, blanks) * (
            self.weights[:, level.blanks[parent]] - self.weights[:, blanks]
        )
        fresh = _is_first(np.concatenate([earlier, boards], axis=1))[earlier.shape[1] :]
        self.needed[level.first + parent[~fresh]] = True
        parent, direction = parent[fresh], direction[fresh]
        numbers = np.arange(self.size, self.size + len(parent), dtype=np.int64)
        self.children[level.first + parent, direction] = numbers
        self.suffix[numbers] = suffixes[parent, direction]
        self.size += len(parent)
        return _Level(self.size - len(parent), blanks[fresh], boards[:, fresh])

    def _tile_at(self, boards: Array, cells: Array) -> Array:
        word, place = np.divmod(cells, _CELLS_A_WORD)
        tiles: Array = np.where(word, boards[1], boards[0]) >> 5 * place & 31
        last = word == 2
        others = sum(boards[:, last] >> 5 * place & 31 for place in range(_CELLS_A_WORD))
        tiles[last] = sum(range(MAX_CELLS)) - np.sum(others, axis=0, dtype=np.int64)
        return tiles


def _is_first(boards: Array) -> Array:
    """False for a repeat of an earlier board. A clash of hashes can only hide a repeat, which is safe."""
    index_bits = boards.shape[1].bit_length()
    mixed = (boards[0] * MIXER ^ boards[1]) * 0x5851F42D4C957F2D
    order = (
        np.sort(mixed >> index_bits << index_bits | np.arange(boards.shape[1], dtype=np.int64))
        & (1 << index_bits) - 1
    )
    ordered = boards[:, order]
    first = np.ones(len(order), np.bool_)
    first[order[1:]] = (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)
    return first


def _build(rows: int, columns: int, depth: int, check: Check) -> Array:
    trie = _Trie(rows, columns, depth)
    cells = rows * columns
    levels = [[trie.start(cell)] for cell in range(cells)]
    ends = [cells]
    for length in range(1, depth + 1):
        for cell, own in enumerate(levels):
            check(0.9 * 2.0 ** (length - 1 - depth) * (1 + cell / cells))
            earlier = [level.boards for level in own[length % 2 :: 2]] or [np.empty((2, 0), np.int64)]
            level = trie.extend(own[-1], np.concatenate(earlier, axis=1), length)
            if length < depth:
                own.append(level)
        ends.append(trie.size)
    return _transitions(trie, ends, check)


def _transitions(trie: _Trie, ends: list[int], check: Check) -> Array:
    """A path's state is its longest suffix that is needed. ``ends`` bounds the paths of each length."""
    spans = [
        slice(start, min(start + _CHUNK, stop))
        for first, stop in pairwise(ends)
        for start in range(first, stop, _CHUNK)
    ]
    for span in reversed(spans):
        check(0.9)
        children = trie.children[span]
        trie.needed[span] |= (trie.needed[children] & (children > 0)).any(axis=1)
    needed = np.flatnonzero(trie.needed[: trie.size])
    state = np.empty(trie.size, np.int32)
    state[needed] = np.arange(len(needed), dtype=np.int64)
    for span in spans:
        check(0.95)
        state[span] = np.where(trie.needed[span], state[span], state[trie.suffix[span]])
    children = trie.children[needed]
    return np.where(children > 0, state[children], PRUNED)
