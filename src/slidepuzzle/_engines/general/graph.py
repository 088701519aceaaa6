"""A puzzle as the kernels see it: a graph of open cells, and numbered tiles with colours."""

from __future__ import annotations

import copy
from collections import Counter

import numpy as np

from slidepuzzle._engines.general.guide_kernel import MAX_FOLLOWED_CELLS
from slidepuzzle._engines.general.levels_kernel import ANY, Rules
from slidepuzzle._model import labels
from slidepuzzle._model.cells import neighbours_among, steps_between
from slidepuzzle._model.labels import BLANK
from slidepuzzle._model.paths import Step
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import Array


class Graph:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        is_open = problem.is_open
        cells = np.flatnonzero(is_open)
        self.places = [divmod(cell, problem.shape[1]) for cell in cells.tolist()]
        start, goal = (
            [rows[row][column] for row, column in self.places] for rows in (problem.rows, problem.goal_rows)
        )
        self.labels = [BLANK, *(label for label in start if label != BLANK)]
        """Of each tile; the blanks are all tile 0."""
        self.start = (
            np.cumsum([label != BLANK for label in start]) * [label != BLANK for label in start]
        ).astype(np.uint8)
        blanks = start.count(BLANK)
        self.follows_blank = blanks == 1 and len(start) <= MAX_FOLLOWED_CELLS
        """Whether the tables know where the blank is."""
        self.branching = 4 * min(blanks * problem.reach, len(start))
        """No node has more children."""

        weights = [problem.pieces.weights.get(label, 1) for label in self.labels]
        # Tiles that the goal does not name differ only by weight.
        kinds = [
            label if label in (BLANK, *goal) else weight
            for label, weight in zip(self.labels, weights, strict=True)
        ]
        colour = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
        beside = neighbours_among(problem.shape, is_open)[cells]
        beside = np.where(beside < 0, -1, np.searchsorted(cells, beside))
        keys = np.random.default_rng(0).integers(-(2**63), 2**63, (len(colour), len(cells)), np.int64)
        keys[0] = 0
        self.rules = Rules(
            np.array(beside, np.int16),
            np.array([colour[kind] for kind in kinds], np.uint8),
            np.array(weights, np.int64),
            np.array([ANY if label == labels.ANY else colour[label] for label in goal], np.int16),
            keys,
            problem.reach,
            blanks == 1,
        )
        self.moved = np.where(beside < 0, np.arange(len(cells), dtype=np.int64)[:, None], beside).astype(
            np.int16
        )
        """``[cell, direction]``: the next cell, or at a wall the same one."""
        self.near = np.zeros(len(cells), np.int64)
        """For each cell, a bit for each of those; only if the blank is followed."""
        if self.follows_blank:
            self.near = np.bitwise_or.reduce(1 << self.moved.astype(np.int64), axis=1)
        self.named = [tile for tile in range(1, len(kinds)) if self.rules.colours[tile] in self.rules.wanted]
        """The tiles that the goal asks for."""
        self.is_distinct = len(colour) == len(cells)
        """Whether no two tiles or blanks are interchangeable. If some are, far more ways meet."""
        spare = Counter(start) - Counter(goal)
        self.spare = [spare[label] for label in self.labels]
        """For each tile, how many of its label end under a wildcard."""
        self.distances = steps_between(problem.shape, is_open)[np.ix_(cells, cells)].astype(np.int32)
        wanted = self.rules.wanted
        self.ends = [
            np.flatnonzero((wanted == own) | (wanted == ANY) & bool(count))
            for own, count in zip(self.rules.colours, self.spare, strict=True)
        ]
        """For each tile, the cells in which it may end."""
        self.away = np.array([self.distances[ends].min(axis=0) for ends in self.ends])
        """``[tile, cell]``: the steps to the nearest of those."""
        fixed_parity = blanks == 1 and BLANK in goal and problem.counts_moves
        self.stride = 2 if fixed_parity else 1
        """The costs of all solutions differ by multiples of this."""

    @property
    def cells(self) -> int:
        return len(self.places)

    def homes(self, tile: int) -> Array:
        """The cells that ask for this tile's colour."""
        return np.flatnonzero(self.rules.wanted == self.rules.colours[tile])

    def after(self, shifts: list[Step]) -> Graph:
        """The same tiles, so that tables still serve, from further along."""
        moved, cell = copy.copy(self), {place: number for number, place in enumerate(self.places)}
        moved.start = row = self.start.copy()
        for _, source, target in shifts:
            row[cell[target]], row[cell[source]] = row[cell[source]], 0
        return moved

    def shifts(self, steps: list[list[int]]) -> list[Step]:
        """The puzzle's shifts for steps from the start, each as a blank's cell, its direction and a count."""
        row, shifts = self.start.tolist(), []
        for target, direction, tiles in steps:
            for _ in range(tiles):
                source = self.rules.beside.item(target, direction)
                shifts.append((self.labels[row[source]], self.places[source], self.places[target]))
                row[target], row[source], target = row[source], 0, source
        return shifts
