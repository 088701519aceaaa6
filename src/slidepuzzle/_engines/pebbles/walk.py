"""One blank's walk among tiles that each have one goal cell. Any other blanks count as tiles."""

from __future__ import annotations

from collections.abc import Sequence

from slidepuzzle._engines.pebbles.ways import Ways
from slidepuzzle._runtime.checks import Check


class Arrangement:
    """The tile in each cell, and the blank's trail, less any steps that it took back at once."""

    def __init__(self, tiles: Sequence[int], trail: Sequence[int]) -> None:
        self.tiles, self.trail = list(tiles), list(trail)

    @property
    def blank(self) -> int:
        return self.trail[-1]

    def go(self, cells: Sequence[int]) -> None:
        """Move the blank through these cells, which do not turn back."""
        tiles, trail, back = self.tiles, self.trail, 0
        here, own = trail[-1], tiles[trail[-1]]
        for cell in cells:
            tiles[here] = tiles[cell]
            here = cell
        tiles[here] = own
        while back < len(cells) and len(trail) > 1 and trail[-2] == cells[back]:
            trail.pop()
            back += 1
        trail += cells[back:]


class Walk(Arrangement):
    """A tile's number is that of its goal cell. Tiles of one *kind* may end in each other's cells."""

    def __init__(
        self, ways: Ways, tiles: Sequence[int], trail: Sequence[int], kinds: Sequence[int], check: Check
    ) -> None:
        super().__init__(tiles, trail)
        self.ways, self.kinds, self._check = ways, kinds, check
        self.goal = Arrangement(range(len(tiles)), [tiles[self.blank]])
        """Its blank may be moved too, which gives an interim goal. Undoing that ends the solution."""

    def go_to(self, goals: int, allowed: int) -> None:
        self.go(self.ways.way(self.blank, goals, allowed)[1:])

    def carry(self, tile: int, goal: int, allowed: int) -> None:
        """Bring a tile to a cell. No one cell may cut the allowed ones: the blank has to get round it."""
        self._check()
        ways, cell = self.ways, self.tiles.index(tile)
        for nearer in reversed(ways.layers(1 << goal, allowed, 1 << cell)[:-1]):
            way = ways.way(self.trail[-1], ways.near[cell] & nearer, allowed ^ 1 << cell)
            self.go((*way[1:], cell))
            cell = way[-1]

    def has_solved(self, cells: Sequence[int]) -> bool:
        kinds, tiles, goal = self.kinds, self.tiles, self.goal.tiles
        return all(kinds[tiles[cell]] == kinds[goal[cell]] for cell in cells)
