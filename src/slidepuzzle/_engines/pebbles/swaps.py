"""Moves with several blanks. A move is two bytes, its source and its target, so reversed bytes undo moves.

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
_UNMOVED = bytes(range(256))


def moves_of(trail: Sequence[int]) -> bytes:
    """Those of a blank that goes through these cells."""
    moves, cells = bytearray(2 * len(trail) - 2), bytes(trail)
    moves[::2], moves[1::2] = cells[1:], cells[:-1]
    return bytes(moves)


def shifts(way: Way, blanks: int) -> bytes:
    """Empty the end of a way, and fill its start. Any ``blanks`` between them end where they were."""
    stops = sorted(way.index(cell) for cell in cells_of(blanks) if cell in way[1:-1])
    legs = list(itertools.pairwise([0, *stops, len(way) - 1]))
    return b"".join(moves_of(way[start : end + 1]) for start, end in reversed(legs))


def make(moves: bytes, contents: list[int]) -> None:
    for source, target in zip(moves[::2], moves[1::2], strict=True):
        contents[source], contents[target] = contents[target], contents[source]


def clear(ways: Ways, cells: Sequence[int], blanks: int, allowed: int) -> tuple[bytes, int] | None:
    """Moves that empty these cells by the nearest blanks, and where the blanks are then; None if too few."""
    moves, wanted = b"", mask_of(cells)
    for cell in cells_of(wanted & ~blanks):
        if not (way := ways.way(cell, blanks & ~wanted, allowed)):
            return None
        moves += shifts(way[::-1], blanks & wanted)
        blanks ^= 1 << cell | 1 << way[-1]
    return moves, blanks


class _Pair(NamedTuple):
    head: int
    tail: int
    blanks: int
    steps: tuple[bytes, ...]


class _Detour(NamedTuple):
    """Moves that are still to be undone."""

    moves: bytes
    places: bytes
    """Where each cell's tile is after them."""
    blanks: int

    @classmethod
    def of(cls, moves: bytes, blanks: int) -> _Detour:
        make(moves[::-1], places := list(_UNMOVED))
        return cls(moves, bytes(places), blanks)


class Swaps:
    """Rearranges the tiles of a region, and leaves its blanks where they are."""

    def __init__(self, ways: Ways, region: int, blanks: int) -> None:
        self._ways, self._region = ways, region
        self._detours = [_Detour(b"", _UNMOVED, blanks)]
        """Here their places count from the start."""
        self._known: dict[tuple[Way, int], tuple[_Detour, bytes]] = {}
        self._moves = bytearray()

    def pass_along(self, cells: Sequence[int], others: int) -> bytes:
        """Take the first cell's tile to the last, and each other one back by one.

        Only ``others`` may part them: cells with blanks or tiles of other orbits. Such a tile stands on a
        junction, with all the blanks on a third side, so it can make way.
        """
        for one, other in itertools.pairwise(cells):
            if len(self._detours) > 1:
                self._pass_intruder(one, other, others)
            while True:
                _, places, blanks = self._detours[-1]
                between = blanks if len(self._detours) > 1 else others
                if way := self._ways.way(places[one], 1 << places[other], between | 1 << places[other]):
                    break
                self._moves += self._detours.pop().moves[::-1]
            exchange = self._approach(way)
            self._moves += exchange
        while len(self._detours) > 1:
            self._moves += self._detours.pop().moves[::-1]
        moves, self._moves = bytes(self._moves), bytearray()
        return moves

    def _pass_intruder(self, one: int, other: int, others: int) -> None:
        """A detour may have put a tile between the next two. Passing it is shorter than starting again."""
        _, places, blanks = self._detours[-1]
        way = self._ways.way(places[one], 1 << places[other], self._region)
        filled = [index for index, cell in enumerate(way) if not blanks >> cell & 1]
        if len(filled) == 3 and not others >> places.index(way[filled[1]]) & 1:
            exchange = self._approach(way[: filled[1] + 1])
            self._make(_Detour.of(exchange, self._detours[-1].blanks))

    def _approach(self, way: Way) -> bytes:
        """Bring the tiles at the ends of a way to a junction. Return the moves that would exchange them."""
        if (key := (way, self._detours[-1].blanks)) not in self._known:
            self._known[key] = self._search(*key)
        approach, exchange = self._known[key]
        self._make(approach)
        return exchange

    def _make(self, detour: _Detour) -> None:
        self._moves += detour.moves
        self._detours.append(detour._replace(places=self._detours[-1].places.translate(detour.places)))

    def _search(self, way: Way, blanks: int) -> tuple[_Detour, bytes]:
        """Breadth first, over the places of the pair."""
        cleared = clear(self._ways, way[1:-1], blanks, self._region ^ 1 << way[0] ^ 1 << way[-1])
        assert cleared is not None
        joined: tuple[bytes, ...] = cleared[0], *map(bytes, itertools.pairwise(way[:-1]))
        blanks = cleared[1] ^ 1 << way[0] ^ 1 << way[-2]
        queue, seen = (
            [_Pair(way[-1], way[-2], blanks, joined), _Pair(way[-2], way[-1], blanks, joined)],
            set(),
        )
        for head, tail, blanks, steps in queue:
            allowed, is_early = (
                self._region ^ 1 << head ^ 1 << tail,
                len(steps) - len(joined) < _TURNING_STEPS,
            )
            for one, other in itertools.combinations(cells_of(self._ways.near[head] & allowed), 2):
                if cleared := clear(self._ways, (one, other), blanks, allowed):
                    exchange = head, one, tail, head, head, other, one, head, head, tail, other, head
                    return _Detour.of(b"".join(steps) + cleared[0], cleared[1]), bytes(exchange)
            for cells in self._ways_on(head, allowed):
                key = head, cells, is_early and blanks
                if key not in seen and (cleared := clear(self._ways, cells, blanks, allowed)):
                    seen.add(key)
                    moves = cleared[0] + moves_of((cells[0], head, tail))
                    after = cleared[1] ^ 1 << cells[0] ^ 1 << tail, (*steps, moves)
                    queue += [_Pair(cells[0], head, *after), _Pair(head, cells[0], *after)][: 1 + is_early]
        raise AssertionError("the tiles are of different orbits")

    def _ways_on(self, head: int, allowed: int) -> Iterator[tuple[int, ...]]:
        """A cell for the head to enter; and if that is a junction, cells beyond it to empty first."""
        for cell in cells_of(self._ways.near[head] & allowed):
            beyond = list(cells_of(self._ways.near[cell] & allowed))
            for count in (2, 1, 0) if len(beyond) > 1 else (0,):
                for others in itertools.combinations(beyond, count):
                    yield cell, *others
