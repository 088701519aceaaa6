"""What the fitted score of a beam looks at: the tile in each cell, and the tiles in each two cells nearby.

A *term* picks one weight for each case. Terms know a tile only by its *way*, the rows and columns that it has
to go, so one set of weights serves every floor. A change here needs a new run of ``tools/fit_pair_score.py``.
"""

from __future__ import annotations

import functools
import math
from typing import NamedTuple, TypeAlias

import numpy as np

from slidepuzzle._engines.beams.floor import CLOSED, Floor
from slidepuzzle._model.directions import DOWN, LEFT, RIGHT, UP
from slidepuzzle._runtime.options import Array

_Part: TypeAlias = "tuple[Array, int]"
"""Numbers, and how many values they can take."""

_FAR = 5  # longer ways count as this
_SIGHT = 4  # along a line
AXIS = [(way, 0) for way in range(-_FAR, _FAR + 1)] + [(0, play) for play in (1, 2, 3)]
"""A tile's way along one axis, and its *play* there: 1 if its patch goes on backwards, plus 2 if forwards."""
BLANK_WAY = len(AXIS) ** 2
"""The number of a tile's way is ``len(AXIS) * rows + columns``, by their indices in ``AXIS``."""
WAYS = BLANK_WAY + 1

KINDS = [
    (down, right, walled)
    for down in range(-_SIGHT, _SIGHT + 1)
    for right in range(-_SIGHT, _SIGHT + 1)
    if (down or right) and (down * right == 0 or max(abs(down), abs(right)) <= 2)
    for walled in range(1 if down * right else 4)
]
"""Of pairs of cells: the offset; and in a line, 1 if walled above or on the left, plus 2 if opposite."""
OPPOSITES = np.array([KINDS.index((-down, -right, walled)) for down, right, walled in KINDS], np.int64)


class PairTerm(NamedTuple):
    """Its weights are a table, with a row for each case and a column for each class of kinds."""

    cases: Array
    """``[the first tile's way, the second's]``. Case 0 is that the term does not apply, and costs nothing."""
    columns: Array
    """``[kind]``"""
    shape: tuple[int, int]


class View(NamedTuple):
    """A floor as the terms see it."""

    ways: Array
    """``[cell, label]``"""
    away: Array
    """``[cell, label]``: the steps to the label's patch; 0 for the blank."""
    distances: Array
    """``[3, cell, label]``: what the step, square and cross of ``Weights`` are for."""
    scale: int
    """0 for 7x7, and 2 more for twice the open cells. Each of those three weights has a slope in it."""
    terms: Array
    """``[term, cell, label]``: the numbers of weights for single cells; 0 where a term does not apply."""
    size: int
    """How many such weights there are."""
    pairs: Array
    """``[pair]``: two cells and their kind, in order. Each pair is there both ways round."""


@functools.cache
def pair_terms() -> list[PairTerm]:
    axes = np.array(AXIS, np.int32)[
        np.array(np.divmod(np.arange(WAYS, dtype=np.int64) % BLANK_WAY, len(AXIS)))
    ]
    (down, play_down), (right, play_right) = axes.transpose(0, 2, 1)
    tile, play = np.arange(WAYS, dtype=np.int64) != BLANK_WAY, play_down * 4 + play_right
    tiles, plays = tile[:, None] & tile, (play > 0)[:, None] & tile
    rows_apart, columns_apart = down - down[:, None], right - right[:, None]
    in_line = tiles & ((down == 0) & (down[:, None] == 0) | (right == 0) & (right[:, None] == 0))
    by_kind = np.arange(len(KINDS), dtype=np.int64)
    by_offset = np.unique([kind[:2] for kind in KINDS], axis=0, return_inverse=True)[1].ravel()

    def term(columns: Array, applies: Array, *parts: _Part) -> PairTerm:
        cases, count = _cases(applies, 1, parts)
        return PairTerm(cases, columns, (1 + count, int(columns.max()) + 1))

    def first(most: int) -> _Part:
        return _offset(down[:, None], right[:, None], most)

    return [
        term(by_offset, tiles, _offset(rows_apart, columns_apart, _FAR + 1)),
        term(by_offset, tiles, first(3), _offset(down, right, 3)),
        term(by_offset, ~tile[:, None] & tile, _offset(down, right, 3)),
        term(by_offset, plays, (play[:, None], 16), _offset(down, right, 2)),
        term(by_offset, plays, (play[:, None], 16), (play, 16)),
        term(by_kind, tiles, _offset(rows_apart, columns_apart, 3)),
        term(by_kind, tiles, first(1), _offset(down, right, 1)),
        term(by_kind, in_line, _offset(rows_apart, columns_apart, _FAR + 1)),
    ]


def view(floor: Floor) -> View:
    targets, labels = floor.targets(), np.arange(len(floor.goal), dtype=np.int16)
    tile, (row, column) = labels != floor.home, np.divmod(labels, np.int16(floor.shape[1]))
    down, right = row.take(targets) - row[:, None], column.take(targets) - column[:, None]
    ways = _axis(floor, targets, down, UP) * len(AXIS) + _axis(floor, targets, right, LEFT)
    away = np.take_along_axis(floor.steps, targets, 1) * tile
    shorter, longer = np.minimum(abs(down), abs(right)), np.maximum(abs(down), abs(right))
    detour = (away - shorter - longer).clip(0)
    distances = np.stack([away, shorter**2 + (longer + detour) ** 2, shorter * (longer + detour)]) * tile

    scale = round(2 * math.log2((len(labels) - floor.goal.count(CLOSED)) / 49))
    grade, far = (np.array((scale > 0) + (scale > -2)), 3), _up_to(away, 8)
    place, from_home = _places(floor.beside), floor.steps[floor.home]
    blocked = _is_blocked(floor, down, UP).astype(np.int16) + _is_blocked(floor, right, LEFT)
    terms, size = [], 1
    for applies, *parts in (
        (tile, grade, _up_to(shorter, 8), _up_to(longer, 8)),
        (tile, grade, far, _up_to(from_home.take(targets), 24)),
        (tile, grade, far, _up_to(from_home[:, None], 24)),
        (tile, far, (place.take(targets), 18), (place[:, None], 18)),
        (tile, far, _up_to(detour // 2, 3), (blocked, 3), _up_to(shorter, 1)),
        (~tile, grade, _up_to(from_home[:, None], 24), (place[:, None], 18)),
    ):
        cases, count = _cases(applies, size, parts)
        terms.append(cases)
        size += count
    ways = np.where(tile, ways, BLANK_WAY).astype(np.uint8)
    return View(ways, away, distances, scale, np.stack(terms), size, _pairs(floor, row, column))


def _axis(floor: Floor, targets: Array, way: Array, back: int) -> Array:
    """``[cell, label]``: the index in ``AXIS``, along the axis of a direction."""
    goal, beside = np.array(floor.goal, np.int64), floor.beside
    goes_on = (beside >= 0) & (goal[beside] == goal[:, None])
    play = (goes_on[:, back] + np.int16(2) * goes_on[:, 3 - back]).take(targets) * (way == 0)
    return np.asarray(np.where(play, 2 * _FAR + play, way.clip(-_FAR, _FAR) + _FAR))


def _is_blocked(floor: Floor, way: Array, back: int) -> Array:
    """``[cell, label]``: whether the first step along that axis meets a wall."""
    closed = floor.beside[:, :, None] < 0
    return np.asarray((way < 0) & closed[:, back] | (way > 0) & closed[:, 3 - back])


def _places(beside: Array) -> Array:
    """For each cell, one of 18: how near a wall is along each axis, and whether it is in a square."""
    is_open = beside >= 0
    room = is_open.astype(np.int16) + (is_open & is_open[beside, np.arange(4, dtype=np.int64)])
    less, more = np.sort([room[:, [UP, DOWN]].min(axis=1), room[:, [LEFT, RIGHT]].min(axis=1)], axis=0)
    upright, across = [UP, UP, DOWN, DOWN], [LEFT, RIGHT, LEFT, RIGHT]
    in_square = (is_open[:, upright] & is_open[:, across] & is_open[beside[:, upright], across]).any(axis=1)
    return np.asarray(less * 3 + more + np.int16(9) * ~in_square)


def _pairs(floor: Floor, row: Array, column: Array) -> Array:
    """Those between which no wall forces a detour."""
    down, right, closed = row - row[:, None], column - column[:, None], floor.beside < 0
    is_near = (floor.steps == abs(down) + abs(right)) & (floor.steps <= _SIGHT)
    first, second = np.nonzero(is_near & (np.array(floor.goal, np.int64) != CLOSED))
    down, right, both = down[first, second], right[first, second], closed[first] & closed[second]
    walled = (down == 0) * (both[:, UP] + 2 * both[:, DOWN]) + (right == 0) * (
        both[:, LEFT] + 2 * both[:, RIGHT]
    )
    numbers = np.full((2 * _SIGHT + 1, 2 * _SIGHT + 1, 7), -1, np.int64)
    numbers[tuple(np.array(KINDS, np.int64).T)] = range(len(KINDS))
    pairs = np.stack([first, second, numbers[down, right, walled]], axis=1)
    return np.asarray(pairs[pairs[:, 2] >= 0], np.int32)


def _cases(applies: Array, first: int, parts: tuple[_Part, ...] | list[_Part]) -> tuple[Array, int]:
    """A number from ``first`` on for each combination of the parts' values, and how many there are."""
    flat = np.zeros((), np.int16)
    for values, size in parts:
        flat = flat * np.int16(size) + values.astype(np.int16)
    return np.asarray((flat + np.int16(first)) * applies), math.prod(size for _, size in parts)


def _up_to(values: Array, most: int) -> _Part:
    return values.clip(0, most), most + 1


def _offset(down: Array, right: Array, most: int) -> _Part:
    side = 2 * most + 1
    return (down.clip(-most, most) + most) * side + right.clip(-most, most) + most, side * side
