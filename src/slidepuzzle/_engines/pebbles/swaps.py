"""Moves with several blanks. A move is a number: its source times 256, plus its target.

Two tiles that can change places at all can do so at a junction with two empty cells beside it, to which they
go one behind the other; undoing the way there then puts all other tiles back (Luna and Bekris, 2011; de
Wilde, ter Mors and Witteveen, 2014). A tile swaps with one after another on its way, and the undoing waits as
long as it can.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slidepuzzle._engines.pebbles.ways import Way, Ways, cells_of, mask_of

_TURNING_STEPS = 2  # the pair may back out of a junction so far, to let blanks pass


def shifts(way: Way, blanks: int) -> list[int]:
    """Take the blank at the start of a way to its end. Other blanks on it end where they were."""
    moves, empty = [], 0
    for index in range(1, len(way)):
        if not blanks >> way[index] & 1:
            for step in range(index, empty, -1):
                moves.append(way[step] << 8 | way[step - 1])
            empty = index
    return moves


def make(moves: Sequence[int], contents: list[int]) -> None:
    for move in moves:
        source, target = move >> 8, move & 255
        contents[source], contents[target] = contents[target], contents[source]


def clear(ways: Ways, cells: Sequence[int], blanks: int, allowed: int) -> tuple[list[int], int] | None:
    """Moves that empty these cells by the nearest blanks, and where the blanks are then; None if too few."""
    moves, wanted = [], mask_of(cells)
    for cell in cells_of(wanted & ~blanks):
        if not (way := ways.way(cell, blanks & ~wanted, allowed)):
            return None
        moves += shifts(way[::-1], blanks)
        blanks ^= 1 << cell | 1 << way[-1]
    return moves, blanks


class _Pair(NamedTuple):
    head: int
    tail: int
    blanks: int
    steps: tuple[list[int], ...]


class _Swap(NamedTuple):
    approach: list[int]
    retreat: list[int]
    exchange: list[int]
    blanks: int
    """After the approach."""


class Swaps:
    """Rearranges the tiles of a region, and leaves its blanks where they are."""

    def __init__(self, ways: Ways, region: int, blanks: int) -> None:
        self._ways, self._region, self._blanks = ways, region, blanks
        self._known: dict[tuple[Way, int], _Swap] = {}

    def pass_along(self, cells: Sequence[int], others: int) -> list[int]:
        """Take the first cell's tile to the last, and each other one back by one.

        Only ``others`` may part them: cells with blanks or tiles of other orbits. Such a tile stands on a
        junction, with all the blanks on a third side, so it can make way.
        """
        moves: list[int] = []
        origins, pending = list(range(len(self._ways.near))), list[_Swap]()
        for pair in itertools.pairwise(cells):
            while True:
                one, other = map(origins.index, pair)
                blanks = pending[-1].blanks if pending else self._blanks
                if way := self._ways.way(one, 1 << other, (blanks if pending else others) | 1 << other):
                    break
                make(retreat := pending.pop().retreat, origins)
                moves += retreat
            swap = self._known.get((way, blanks)) or self._known.setdefault(
                (way, blanks), self._search(way, blanks)
            )
            make(swap.approach, origins)
            pending.append(swap)
            moves += swap.approach + swap.exchange
        for swap in reversed(pending):
            moves += swap.retreat
        return moves

    def _search(self, way: Way, blanks: int) -> _Swap:
        """Bring the tiles at the ends of a way together, and search breadth first over the pair's places."""
        cleared = clear(self._ways, way[1:-1], blanks, self._region ^ 1 << way[0] ^ 1 << way[-1])
        assert cleared is not None
        blanks = cleared[1] ^ 1 << way[0] ^ 1 << way[-2]
        steps: tuple[list[int], ...] = (
            cleared[0] + [source << 8 | target for source, target in itertools.pairwise(way[:-1])],
        )
        queue, seen = [_Pair(way[-1], way[-2], blanks, steps), _Pair(way[-2], way[-1], blanks, steps)], set()
        for pair in queue:
            head, tail = pair[:2]
            allowed = self._region ^ 1 << head ^ 1 << tail
            for one, other in itertools.combinations(cells_of(self._ways.near[head] & allowed), 2):
                if cleared := clear(self._ways, (one, other), pair.blanks, allowed):
                    approach = [*itertools.chain(*pair.steps), *cleared[0]]
                    hops = (head, one), (tail, head), (head, other), (one, head), (head, tail), (other, head)
                    retreat = [(move & 255) << 8 | move >> 8 for move in reversed(approach)]
                    return _Swap(
                        approach, retreat, [source << 8 | target for source, target in hops], cleared[1]
                    )
            for cells in self._ways_on(head, allowed):
                is_early = len(pair.steps) <= _TURNING_STEPS
                key = head, cells, is_early and pair.blanks
                if key not in seen and (cleared := clear(self._ways, cells, pair.blanks, allowed)):
                    seen.add(key)
                    moves, blanks = cleared[0], cleared[1] ^ 1 << cells[0] ^ 1 << tail
                    steps = *pair.steps, [*moves, head << 8 | cells[0], tail << 8 | head]
                    queue += [_Pair(cells[0], head, blanks, steps), _Pair(head, cells[0], blanks, steps)][
                        : 1 + is_early
                    ]
        raise AssertionError("the tiles are of different orbits")

    def _ways_on(self, head: int, allowed: int) -> Iterator[tuple[int, ...]]:
        """A cell for the head to enter; and if that is a junction, cells beyond it to empty first."""
        for cell in cells_of(self._ways.near[head] & allowed):
            beyond = list(cells_of(self._ways.near[cell] & allowed))
            for count in (2, 1, 0) if len(beyond) > 1 else (0,):
                for others in itertools.combinations(beyond, count):
                    yield cell, *others
