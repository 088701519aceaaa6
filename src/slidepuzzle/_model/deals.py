"""Lift blocks off the board, and put them down elsewhere."""

from __future__ import annotations

import random
from functools import lru_cache

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.polyominoes import Polyomino, lowest
from slidepuzzle._model.problem import WALL_NUMBER, Problem

_TRIES = 10


def redealt(problem: Problem, count: int, dice: random.Random) -> Problem:
    """With ``count`` blocks at random places; or fewer, if those will not fit. It may be unsolvable."""
    blocks, tiles, columns = problem.pieces.blocks or {}, problem.tiles.ravel().tolist(), problem.shape[1]
    goal = problem.goal.tiles.ravel().tolist()
    walls = sum(1 << cell for cell, number in enumerate(tiles) if number == WALL_NUMBER)
    places = {number: _places(block, problem.shape) for number, block in blocks.items()}
    held = {number: places[number][tiles.index(number)] for number in blocks}
    for number in blocks.keys() & goal if problem.pieces.are_cars else ():
        axis, home = blocks[number].letters == "UD", divmod(goal.index(number), columns)
        places[number] = {c: m for c, m in places[number].items() if divmod(c, columns)[axis] == home[axis]}
    count = min(count, len(blocks))
    for attempt in range(_TRIES * count.bit_length()):
        lifted = dice.sample(list(blocks), count >> attempt // _TRIES)
        placed = {number: mask for number, mask in held.items() if number not in lifted}
        taken = walls + sum(placed.values())
        for number in sorted(lifted, key=lambda each: (len(places[each]), -len(blocks[each].offsets))):
            if not (free := [mask for mask in places[number].values() if not mask & taken]):
                break
            placed[number] = dice.choice(free)
            taken |= placed[number]
        else:
            held = placed
            break
    return problem.with_blocks_at({number: lowest(mask) for number, mask in held.items()})


@lru_cache(maxsize=256)
def _places(block: Polyomino, shape: Shape) -> dict[int, int]:
    """For each first cell at which it is on the board, a bit for each of its cells."""
    rows, columns = shape
    return {
        first: sum(1 << first + stride for stride in block.strides(columns))
        for first in range(rows * columns)
        if all(row < rows and 0 <= column < columns for row, column in block.at(divmod(first, columns)))
    }
