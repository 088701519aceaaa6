"""For the best-first search: where each kind of block can lie, and how far that is from its goal."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from slidepuzzle._model.cells import neighbours
from slidepuzzle._model.labels import ANY
from slidepuzzle._model.polyominoes import Polyomino
from slidepuzzle._model.position import LETTERS
from slidepuzzle._model.problem import ANY_NUMBER, WALL_NUMBER, Problem
from slidepuzzle._model.solvability import unsolvable
from slidepuzzle._runtime.options import Array, brief

FAR = 1 << 12
_PRICES = {"moves": (1, 0), "slides": (0, 1), "pieces": (0, 0)}  # of one more step, and of a turn
_SIDES = [0, 3, 1, 2]  # of ``neighbours``, in the order of ``LETTERS``


class Kinds(NamedTuple):
    """Blocks of one shape are one kind, unless the goal names them. A block goes by its first cell."""

    of_block: Array
    """Ascending."""
    starts: Array
    """For each kind and one more, where its strides begin."""
    strides: Array
    """From a block's first cell to each."""
    beside: Array
    """``[kind, cell, direction]``: the cell after a step, or -1 if walls or its lane forbid that."""
    steps: Array
    """``[kind, cell]``: the fewest to a place that the goal allows it, were it alone."""
    bounds: Array
    """The same in actions. Their sum is a consistent heuristic, and is 0 only at a goal."""
    onward: Array
    """``[kind, cell]``: for a block that the goal names, the next cell of a shortest route; or -1."""


def kinds_of(problem: Problem) -> tuple[Kinds, list[int]]:
    """With the first cell of each block. It raises if a block could not reach its goal even alone."""
    tiles, goal, kinds = problem.tiles.ravel().tolist(), problem.goal.tiles.ravel(), problem.kinds()
    blocks = [(problem.pieces.blocks or {})[numbers[0]] for numbers in kinds]
    named = [numbers[0] * (numbers[0] in goal) for numbers in kinds]
    strides = [block.strides(problem.shape[1]) for block in blocks]
    beside = np.array([_beside(problem, block) for block in blocks])
    cells = np.arange(goal.size, dtype=np.int64)
    is_final = np.array(
        [
            cells == (goal == number).argmax()
            if number
            else (goal.take(cells[:, None] + own, mode="clip") == ANY_NUMBER).all(axis=1)
            for own, number in zip(strides, named, strict=True)
        ]
    )
    steps = _distances(beside, is_final, "moves")
    of_block = np.repeat(np.arange(len(kinds), dtype=np.int64), list(map(len, kinds)))
    firsts = [first for numbers in kinds for first in sorted(map(tiles.index, numbers))]
    for kind, first in zip(of_block, firsts, strict=True):
        if steps[kind, first] == FAR:
            name = f"{problem.noun} {brief(problem.pieces.labels[tiles[first]])}"
            aim = "its place" if named[kind] else f'cells that are all "{ANY}"'
            raise unsolvable(f"{name} could not get to {aim} even if it were alone")
    return Kinds(
        of_block,
        np.cumsum([0, *map(len, strides)], dtype=np.int64),
        np.concatenate(strides, dtype=np.int64),
        beside,
        steps,
        _distances(beside, is_final, problem.metric.name),
        np.where(np.array(named, np.bool_)[:, None] & (steps > 0), _downhill(beside, steps), np.int16(-1)),
    ), firsts


def _beside(problem: Problem, block: Polyomino) -> Array:
    (rows, columns), side = problem.shape, max(problem.shape)
    is_open = np.pad(problem.tiles != WALL_NUMBER, side)
    shifted = [is_open[side + down :, side + right :][:rows, :columns] for down, right in block.offsets]
    fits, near = np.all(shifted, axis=0).ravel(), neighbours(rows, columns)[:, _SIDES]
    may_go = [letter in block.letters for letter in LETTERS]
    return np.where(fits[:, None] & fits[near] & may_go, near, -1).astype(np.int16)


def _distances(beside: Array, is_final: Array, metric: str) -> Array:
    """Relax what is still to pay after a step along each axis."""
    step, turn = _PRICES[metric]
    owed = np.where([is_final, is_final], 0, FAR).astype(np.int16)
    while True:
        on = [_around(beside[..., 2 * axis : 2 * axis + 2], owed[axis]).min(axis=0) for axis in (0, 1)]
        if np.array_equal(less := np.minimum(np.minimum(owed, owed[::-1] + turn), np.add(on, step)), owed):
            return np.asarray(np.minimum(owed.min(axis=0) + (~is_final & (not step)), FAR), np.int16)
        owed = less


def _around(beside: Array, values: Array) -> Array:
    """``[direction, kind, cell]``: the value that is a step away."""
    near = np.moveaxis(beside, 2, 0)
    return np.where(near < 0, np.int16(FAR), np.take_along_axis(values[None], near, axis=2))


def _downhill(beside: Array, steps: Array) -> Array:
    return np.take_along_axis(beside, _around(beside, steps).argmin(axis=0)[..., None], axis=2)[..., 0]
