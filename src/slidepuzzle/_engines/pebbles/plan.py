"""Reduce a puzzle to rooms, each of which is solved with one blank.

In each region the blanks go to their goal cells. If there are several, swaps then bring each tile to its
room, or to its cell outside the rooms. What is left, one of the blanks can do alone.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np

from slidepuzzle._engines.pebbles.matching import targets_of
from slidepuzzle._engines.pebbles.room import Room
from slidepuzzle._engines.pebbles.swaps import Swaps, clear, make, moves_of, shifts
from slidepuzzle._engines.pebbles.walk import Walk
from slidepuzzle._engines.pebbles.ways import Ways, cells_of, mask_of
from slidepuzzle._model.cells import steps_between
from slidepuzzle._model.orbits import Orbit, orbits_of
from slidepuzzle._model.paths import LETTER_OF, Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.regions import Region, regions_of
from slidepuzzle._model.solvability import verdict
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.options import Array


class Reduction:
    """For a problem that the rules call solvable."""

    def __init__(self, problem: Problem, check: Check) -> None:
        self._problem, ways, ends = problem, Ways(problem.shape), verdict(problem).blanks
        self._parts = [
            _Part(problem, ways, region, homes, check)
            for region in regions_of(problem.rows)
            if (homes := [cell for cell in region.cells if cell in ends])
        ]

    def solve(self, solve_room: Callable[[Room], None], check: Check) -> Path:
        moves = np.frombuffer(b"".join(part.solve(solve_room, check) for part in self._parts), np.uint8)
        (rows, columns), sources, targets = self._problem.shape, moves[::2], moves[1::2]
        letters = np.zeros(512, np.uint8)
        for (down, right), letter in reversed(LETTER_OF.items()):  # in one column, a step of 1 is up or down
            letters[down * columns + right] = ord(letter)
        places = np.fromiter(np.ndindex(rows, columns), object)
        entered = places[targets].tolist() if self._problem.needs_shifts else ()
        return Path(letters[targets.astype(np.int16) - sources].tobytes().decode(), tuple(entered))


class _Part:
    """The plan for one region."""

    def __init__(self, problem: Problem, ways: Ways, region: Region, homes: list[int], check: Check) -> None:
        self._ways, self._region, self._check = ways, region, check
        self._steps = steps_between(problem.shape, problem.is_open)
        self._mask, self._homes = mask_of(region.cells), homes
        self._tiles: list[int] = problem.tiles.ravel().tolist()
        self._goal = [
            0 if cell in homes else number for cell, number in enumerate(problem.goal.tiles.ravel().tolist())
        ]
        blanks = mask_of(cell for cell in region.cells if not self._tiles[cell])
        cleared = clear(ways, homes, blanks, self._mask)
        assert cleared is not None
        self._head, self._trail = bytearray(cleared[0]), homes[-1:]
        make(cleared[0], self._tiles)
        parts = orbits_of(region, self._trail)
        if len(homes) > 1:
            self._sort([part for part in parts if part.permutations == "even"])
        elif self._head:  # as the start of the walk, these moves can be taken back
            self._head, self._trail = bytearray(), [self._head[1], *self._head[::2]]
        self._targets = list(range(len(self._tiles)))
        for part in (part for part in parts if len(part.cells) > 1):
            for cell, target in zip(part.cells, self._targets_of(part) or (), strict=True):
                self._targets[cell] = target

    def solve(self, solve_room: Callable[[Room], None], check: Check) -> bytes:
        kinds = [*self._goal]
        kinds[self._trail[-1]] = len(kinds)
        walk = Walk(self._ways, self._targets, self._trail, kinds, check)
        rooms = [block.cells for block in self._region.blocks if len(block.cells) > 2]
        while rooms and not walk.has_solved(self._region.cells):
            rooms.remove(cells := min(rooms, key=lambda cells: self._steps[walk.blank, list(cells)].min()))
            way = self._ways.way(walk.blank, mask_of(cells), self._mask)[1:]
            walk.go(way)
            walk.goal.go(way)
            if not (room := Room(walk, cells)).is_solved():
                while len(walk.trail) > 1 and walk.trail[-2] in cells:
                    walk.go(walk.trail[-2:-1])
                solve_room(room)
        walk.go(walk.goal.trail[-2::-1])
        moves = np.frombuffer(moves_of(walk.trail), np.uint16)
        return (
            bytes(self._head)
            + (moves[self._of_tiles(walk.trail)] if len(self._homes) > 1 else moves).tobytes()
        )

    def _of_tiles(self, trail: list[int]) -> Array:
        """For each step of the walk, whether it moves a tile, rather than another blank."""
        tiles, moved = [*self._tiles], []
        for target, source in itertools.pairwise(trail):
            tiles[target] = tile = tiles[source]
            moved.append(tile)
        return np.array(moved, np.bool_)

    def _targets_of(self, orbit: Orbit) -> list[int] | None:
        return targets_of(orbit, self._tiles, self._goal, self._steps)

    def _sort(self, rooms: list[Orbit]) -> None:
        """Leave only what one blank can do in these rooms."""
        blanks = mask_of(self._homes)
        self._swaps = Swaps(self._ways, self._mask, blanks)
        for orbit in orbits_of(self._region, self._homes):
            targets = self._targets_of(orbit)
            assert targets is not None
            if orbit.permutations == "rotations":
                self._turn(orbit.cells.index(targets[0]), len(targets))
            else:
                self._sort_orbit(dict(zip(orbit.cells, targets, strict=True)), rooms)
        for room in rooms:
            if self._targets_of(room) is None:
                first, *others = (cell for cell in room.cells if self._tiles[cell])
                self._pass_along(
                    [first, self._ways.way(first, mask_of(others), mask_of(room.cells))[-1]], blanks
                )

    def _turn(self, turns: int, tiles: int) -> None:
        """A region that is a ring: take each tile on, to the cell of one so many ahead of it."""
        (ring,) = (block.cells for block in self._region.blocks)
        start, others = ring.index(self._homes[0]), mask_of(self._homes[1:])
        way = ring[start:] + ring[: start + 1]
        tile = next(index for index, cell in enumerate(way) if self._tiles[cell])
        back = shifts(way[: tile + 1], others) + shifts(way[tile:], others)
        moves = back[::-1] * turns if 2 * turns < tiles else back * (tiles - turns)
        make(moves, self._tiles)
        self._head += moves

    def _sort_orbit(self, targets: dict[int, int], rooms: list[Orbit]) -> None:
        """From the farthest cell towards the largest room, give each the nearest tile that will do."""
        room_of = {cell: room.cells[0] for room in rooms for cell in room.cells}
        wants = {cell: room_of.get(target, target) for cell, target in targets.items()}
        others = self._mask ^ (left := mask_of(targets))
        largest = max((mask_of(room.cells) & left for room in rooms), key=int.bit_count, default=0)
        for layer in reversed(self._ways.layers(largest or left & -left, self._mask)):
            for cell in cells_of(layer & left):
                if wants[cell] != (wanted := room_of.get(cell, cell)):
                    sources = mask_of(each for each in cells_of(left) if wants[each] == wanted)
                    chain = [
                        each for each in self._ways.way(cell, sources, left | others)[::-1] if each in wants
                    ]
                    self._pass_along(chain, others)
                    wants.update(zip(chain, [wants[each] for each in chain[1:] + chain[:1]], strict=True))
                left ^= 1 << cell

    def _pass_along(self, chain: list[int], others: int) -> None:
        self._head += self._swaps.pass_along(chain, others)
        for one, other in itertools.pairwise(chain):
            self._tiles[one], self._tiles[other] = self._tiles[other], self._tiles[one]
        self._check()
