"""Solve a block of cells that no one cell cuts in two, with one blank, as Surynek's BIBOX (2009) does.

Such a *room* is a ring with *ears*: paths that are added one by one, each between two cells that are there
already. So the last ear can be filled and closed, and what is left is a room again.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from slidepuzzle._engines.pebbles.ring import sort_ring
from slidepuzzle._engines.pebbles.walk import Walk
from slidepuzzle._engines.pebbles.ways import Way, cells_of, mask_of


class Room:
    """The blank and its goal must be in it, and its tiles able to reach theirs."""

    def __init__(self, walk: Walk, cells: Sequence[int]) -> None:
        self.walk, self.cells = walk, list(cells)
        """Those that are not closed yet."""
        self._mask = mask_of(cells)

    def is_solved(self) -> bool:
        return self.walk.has_solved(self.cells)

    def solve(self) -> None:
        while not self.is_solved():
            self.solve_next()

    def solve_next(self) -> None:
        """Close ears, up to the first that takes any moves. After the last, solve the ring."""
        ears, walk = self._ears, self.walk
        while len(ears) > 1:
            ear = ears.pop()
            is_solved = self._choose_tiles(ear[1:-1])
            rest = self._mask ^ mask_of(ear[1:-1])
            if not is_solved:
                self._fill(ear, rest)
            self._mask = rest
            del self.cells[2 - len(ear) :]
            if len(ears) == 1 and not self.is_solved():
                sort_ring(walk, ears[0], ear)
            elif not is_solved:
                return
        if not self.is_solved():
            home, second = ears[0][:2]
            walk.carry(walk.goal.tiles[second], second, self._mask)
            walk.go_to(1 << home, self._mask ^ 1 << second)

    @cached_property
    def _ears(self) -> list[Way]:
        """The ring, from the blank's goal; then each ear with its two ends. ``cells`` is put in that order.

        The goal is moved into a square if there is one, since that is a ring that needs no sorting.
        """
        ways, goal, whole = self.walk.ways, self.walk.goal, self._mask
        goal.go(ways.way(goal.blank, ways.in_squares(whole), whole)[1:])
        home, beside = goal.blank, ways.near[goal.blank] & whole
        rounds = [ways.way(cell, beside ^ 1 << cell, whole ^ 1 << home) for cell in cells_of(beside)]
        ears = [(home, *min(rounds, key=len))]
        self.cells, built = list(ears[0]), mask_of(ears[0])
        for layer in ways.layers(1 << home, whole):
            while layer := layer & ~built:
                cell = next(cells_of(layer))
                start = next(cells_of(ways.near[cell] & built))
                ear = ways.way(cell, ways.beside(built ^ 1 << start), whole ^ built)
                ears.append((start, *ear, next(cells_of(ways.near[ear[-1]] & (built ^ 1 << start)))))
                self.cells += ear
                built |= mask_of(ear)
        return ears

    @cached_property
    def _last_twins(self) -> tuple[int, int] | None:
        """Where in ``cells`` the two are that ask for one kind, and will be closed last."""
        seen: dict[int, int] = {}
        for index, cell in enumerate(self.cells):
            if (first := seen.setdefault(self.walk.kinds[self.walk.goal.tiles[cell]], index)) < index:
                return first, index
        return None

    def _choose_tiles(self, ear: Way) -> bool:
        """Give each cell the nearest tile of its kind. Return whether all have theirs.

        Each exchange of goals goes with one between the last twins, which keeps the parity.
        """
        walk, twins = self.walk, self._last_twins
        goal, tiles, kinds = walk.goal.tiles, walk.tiles, walk.kinds
        if twins and twins[1] < len(self.cells) - len(ear):
            one, other = (self.cells[index] for index in twins)
            for index, cell in enumerate(ear):
                kind, taken = kinds[goal[cell]], [goal[each] for each in ear[:index]]
                for layer in walk.ways.layers(1 << cell, self._mask):
                    if alike := [
                        tiles[at]
                        for at in cells_of(layer)
                        if kinds[tiles[at]] == kind and tiles[at] not in taken
                    ]:
                        break
                if goal[cell] not in alike:
                    place = goal.index(alike[0])
                    goal[cell], goal[place] = goal[place], goal[cell]
                    goal[one], goal[other] = goal[other], goal[one]
        return all(tiles[cell] == goal[cell] for cell in ear)

    def _fill(self, ear: Way, rest: int) -> None:
        """Push the tiles in at the start, the farthest first. Each push lets one out at the end."""
        walk, (start, *cells, end) = self.walk, ear
        if len(cells) == 1:
            return walk.carry(walk.goal.tiles[cells[0]], cells[0], self._mask)

        def push() -> None:
            walk.go_to(1 << end, rest ^ 1 << start)
            walk.go(ear[-2::-1])

        walk.go_to(rest, self._mask)
        for pushed, cell in enumerate(reversed(cells)):
            tile = walk.goal.tiles[cell]
            place = walk.tiles.index(tile)
            if place in cells:  # let it out, put it aside, and draw the others back
                depth = len(cells) - cells.index(place)
                for _ in range(depth):
                    push()
                if pushed:
                    aside = next(cells_of(walk.ways.near[end] & (rest ^ 1 << start)))
                    walk.carry(tile, aside, rest)
                    for _ in range(depth):
                        walk.go_to(1 << start, rest ^ 1 << aside)
                        walk.go(ear[1:])
            walk.carry(tile, start, rest)
            push()
