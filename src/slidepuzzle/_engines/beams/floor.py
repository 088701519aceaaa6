"""What a beam over a whole grid has to reach, and how far each tile has to go."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from slidepuzzle._model.cells import Geometry, Shape, neighbours_among, steps_between
from slidepuzzle._runtime.options import Array

CLOSED = -1


class Floor(NamedTuple):
    """A grid of up to 256 cells, whose open ones are connected.

    A *patch* is some cells that adjoin and ask for the same tiles. Those tiles are labelled with its first
    cell. On a board each cell is a patch, and so is the home anywhere.
    """

    shape: Shape
    home: int
    goal: tuple[int, ...]
    """The label that each cell asks for, or ``CLOSED``."""

    @classmethod
    def of(cls, geometry: Geometry) -> Floor:
        return cls(geometry[:2], geometry.home, tuple(range(geometry.cells)))

    @property
    def beside(self) -> Array:
        """``[cell, direction]``: the next open cell, or -1."""
        return neighbours_among(self.shape, self._is_open)

    @property
    def steps(self) -> Array:
        """``[cell, cell]``: the steps round the walls."""
        return steps_between(self.shape, self._is_open)

    @property
    def _is_open(self) -> tuple[bool, ...]:
        return tuple(label != CLOSED for label in self.goal)

    def targets(self) -> Array:
        """``[cell, label]``: the nearest cell of the label's patch."""
        goal, steps = np.array(self.goal, np.int64), self.steps
        targets = np.tile(np.arange(len(goal), dtype=np.int16), (len(goal), 1))
        for label in np.flatnonzero(np.bincount(goal[goal != CLOSED]) > 1).tolist():
            patch = np.flatnonzero(goal == label)
            targets[:, label] = patch[steps[patch].argmin(axis=0)]
        return targets
