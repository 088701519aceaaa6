"""Put the tiles of a ring in order, with one blank and the help of an ear, which ends as it was.

The ring and the ear are three paths between two cells. Going down and up them in turn moves only three or
four tiles (Wilson, 1974). If all but one of those are in the ear, then that walk and its reverse, in turn,
each exchange a tile of the ring with the one that the last of them took. An ear on a ring of more than four
cells has room for three, as the grid has no shorter way round a wall than eight cells.
"""

from __future__ import annotations

import itertools

from slidepuzzle._engines.pebbles.walk import Arrangement, Walk
from slidepuzzle._engines.pebbles.ways import Way, mask_of


def sort_ring(walk: Walk, ring: Way, ear: Way) -> None:
    """The ring may still have to be turned. A square is always in order, as the parity is right."""
    held, wanted = ([each.tiles[cell] for cell in ring if cell != each.blank] for each in (walk, walk.goal))
    turns = [wanted[turn:] + wanted[:turn] for turn in range(len(wanted))]
    wanted = max(turns, key=lambda turned: sum(map(int.__eq__, held, turned)))
    if held == wanted:
        return
    port, exchange = _exchange(len(walk.tiles), ring, ear)
    taken, allowed = -1, mask_of(ring)
    while wrong := [index for index, tile in enumerate(held) if tile != wanted[index]]:
        index = wanted.index(taken) if taken in wanted else wrong[0]
        walk.carry(taken := held[index], port, allowed)
        walk.go_to(1 << ear[0], allowed ^ 1 << port)
        walk.go(exchange[1:])
        held[index], exchange = walk.tiles[port], exchange[::-1]


def _exchange(cells: int, ring: Way, ear: Way) -> tuple[int, Way]:
    """A cell of the ring, and a walk from the ear's start and back that changes no other there."""
    start = ring.index(ear[0])
    round_trip = ring[start:] + ring[: start + 1]
    end = round_trip.index(ear[-1])
    paths = round_trip[: end + 1], round_trip[end:][::-1], ear
    loops = {
        (down, up): paths[down][1:] + paths[up][-2::-1] for down, up in itertools.permutations(range(3), 2)
    }

    def after(*walks: Way) -> Arrangement:
        moved = Arrangement(range(cells), ear[:1])
        for each in walks:
            moved.go(each)
        return moved

    core = loops[0, 1], loops[2, 0], loops[1, 2]
    leads = {key: {tile: cell for cell, tile in enumerate(after(loop).tiles)} for key, loop in loops.items()}
    first = frozenset(cell for cell, tile in enumerate(after(*core).tiles) if cell != tile)
    queue: list[tuple[frozenset[int], list[tuple[int, int]]]] = [(first, [])]
    seen = {first}
    for places, keys in queue:
        if len(outside := places.difference(ear[1:-1])) == 1:
            back = [loops[up, down] for down, up in reversed(keys)]
            return min(outside), tuple(after(*back, *core, *map(loops.__getitem__, keys)).trail)
        for key, lead in leads.items():
            if (moved := frozenset(map(lead.__getitem__, places))) not in seen:
                seen.add(moved)
                queue.append((moved, [*keys, key]))
    raise AssertionError("the ear is too short")
