"""List the placements of a small problem, so that an arrangement is one word: a bit for each that is taken.

A *placement* is a place where a kind of block can lie. Blocks of one shape that the goal does not name are
one kind, and so interchangeable. Each car is a kind of its own, whose placements are adjacent bits. The
*step* of a car from one placement to the next has the bit of the first.
"""

from __future__ import annotations

from typing import NamedTuple

from slidepuzzle._runtime.jit.intrinsics import Pointer, lowest_bit, raw
from slidepuzzle._runtime.options import Array

MOST = 63
"""Of cells, and of placements: words stay positive. It is also the placement that stands for none."""
NO_GOAL = -1
IN_MOVES, IN_SLIDES, IN_PIECES = range(3)
METRICS = {"moves": IN_MOVES, "slides": IN_SLIDES, "pieces": IN_PIECES}

# Rows of the table, with a word for each placement:
BODY = 0  # its cells
NEAR = 1  # the placements that are a step away
RANGE = 2  # those that one action may cross
OVERLAP = 3  # those that share a cell with it
STOPS = 4  # two rows: the steps of cars, forwards and backwards, that enter one of its cells
PASSED = 6  # two rows: the same for the cells of its lane that lie before it
MIRROR = 8  # its image from left to right, if the problem is its own image; or else itself
# with a word for each cell:
COVERING, ENTERING = 9, 10  # two rows of the second
# and for each number:
HELD, WANTED, FORM, FIRST, END = range(12, 17)
ROWS = 17


class Rules(NamedTuple):
    start: int
    tested: int
    """An arrangement is a goal if it agrees with ``wanted`` in these bits."""
    wanted: int
    steps: int
    """The placements of cars that have a next one."""


def row_of(table: Array, row: int) -> Pointer:
    return raw(table[row])


def list_placements(table: Array, tiles: Array, goal: Array, are_cars: bool, metric: int) -> Rules:
    """``start`` is 0 if there are too many."""
    for index in range(ROWS * (MOST + 1)):
        raw(table)[index] = 0
    held, wanted, blocks, walls = row_of(table, HELD), row_of(table, WANTED), 0, 0
    for cell in range(tiles.size):
        number, asked = raw(tiles)[cell], raw(goal)[cell]
        blocks, walls = max(blocks, number), walls | (number < 0) << cell
        held[max(number, 0)] |= 1 << cell
        wanted[max(asked, 0)] |= (asked >= 0) << cell
    count = start = named = steps = 0
    is_possible = True
    for number in range(1, blocks + 1):
        first = count
        count = _list_kind(table, tiles, number, walls, are_cars, count)
        if count > MOST:
            return Rules(0, 0, 0, 0)
        _link(table, first, count, tiles.shape[1], metric)
        if are_cars:
            steps |= (1 << count - 1) - (1 << first)
        start |= _bit_of(table, number, held[number])
        named |= _bit_of(table, number, wanted[number])
        is_possible &= not wanted[number] or _bit_of(table, number, wanted[number]) != 0
    _find_conflicts(table, count, steps)
    tested, mirror = named | union(row_of(table, COVERING), wanted[0]), row_of(table, MIRROR)
    is_mirrored = not are_cars and _find_images(table, blocks, tiles.shape[1])
    if not (is_mirrored and union(mirror, tested) == tested and union(mirror, named) == named):
        for placement in range(count):
            mirror[placement] = 1 << placement
    return Rules(start, tested, named if is_possible else NO_GOAL, steps)


def _find_images(table: Array, blocks: int, columns: int) -> bool:
    """Whether each placement has its image in its own kind."""
    for number in range(1, blocks + 1):
        for placement in range(table[FIRST, number], table[END, number]):
            rest, image = table[BODY, placement], 0
            while rest:
                image |= 1 << lowest_bit(rest) + columns - 1 - 2 * (lowest_bit(rest) % columns)
                rest &= rest - 1
            table[MIRROR, placement] = _bit_of(table, number, image)
            if not table[MIRROR, placement]:
                return False
    return True


def _list_kind(table: Array, tiles: Array, number: int, walls: int, are_cars: bool, count: int) -> int:
    """Add a block's placements, unless they are those of an earlier one. Return the new count."""
    (rows, columns), body = tiles.shape, table[HELD, number]
    top, left, bottom, right, rest = lowest_bit(body) // columns, columns, 0, 0, body
    while rest:
        bottom, column = divmod(lowest_bit(rest), columns)
        left, right, rest = min(left, column), max(right, column), rest & rest - 1
    table[FORM, number] = form = body >> top * columns + left
    for other in range(1, number):
        if table[FORM, other] == form and not (are_cars or table[WANTED, other] | table[WANTED, number]):
            table[FIRST, number], table[END, number] = table[FIRST, other], table[END, other]
            return count
    up, down, back, on = top, rows - 1 - bottom, left, columns - 1 - right
    if are_cars and top == bottom:
        up = down = 0
        back = _room(table, tiles, top * columns + left, -1, back)
        on = _room(table, tiles, top * columns + right, 1, on)
    elif are_cars:
        back = on = 0
        up = _room(table, tiles, top * columns + left, -columns, up)
        down = _room(table, tiles, bottom * columns + left, columns, down)
    table[FIRST, number] = count
    for row in range(top - up, top + down + 1):
        for column in range(left - back, left + on + 1):
            table[BODY, min(count, MOST)] = body = form << row * columns + column
            count += not body & walls
    table[END, number] = count
    return count


def _room(table: Array, tiles: Array, cell: int, stride: int, length: int) -> int:
    """How far a car can ever go from one of its ends: it passes no wall, and no car of its lane."""
    room, is_across = 0, 0
    for _ in range(length):
        cell += stride
        if raw(tiles)[cell] < 0:
            break
        if raw(tiles)[cell]:
            other = table[HELD, raw(tiles)[cell]]
            is_across = lowest_bit(other & other - 1) - lowest_bit(other) != abs(stride)
        room += not raw(tiles)[cell] or is_across
    return room


def _link(table: Array, first: int, end: int, columns: int, metric: int) -> None:
    for one in range(first, end):
        row, column = divmod(lowest_bit(table[BODY, one]), columns)
        for other in range(first, end):
            other_row, other_column = divmod(lowest_bit(table[BODY, other]), columns)
            is_near = abs(other_row - row) + abs(other_column - column) == 1
            is_in_line = other_row == row or other_column == column
            table[NEAR, one] |= is_near << other
            table[RANGE, one] |= (
                is_near or metric == IN_PIECES or (is_in_line and metric == IN_SLIDES)
            ) << other


def _bit_of(table: Array, number: int, cells: int) -> int:
    for placement in range(table[FIRST, number], table[END, number]):
        if table[BODY, placement] == cells:
            return 1 << placement
    return 0


def _find_conflicts(table: Array, count: int, steps: int) -> None:
    body = row_of(table, BODY)
    for placement in range(count):
        _mark(row_of(table, COVERING), body[placement], placement)
        if steps >> placement & 1:
            _mark(row_of(table, ENTERING), body[placement + 1] & ~body[placement], placement)
            _mark(row_of(table, ENTERING + 1), body[placement] & ~body[placement + 1], placement)
    for placement in range(count):
        table[OVERLAP, placement] = union(row_of(table, COVERING), body[placement])
        for way in range(2):
            entering = row_of(table, ENTERING + way)
            table[STOPS + way, placement] = union(entering, body[placement])
            if steps >> placement & 1:
                passed = table[PASSED + way, placement] | entering[lowest_bit(body[placement])]
                table[PASSED + way, placement + 1] = passed


def _mark(words: Pointer, cells: int, placement: int) -> None:
    while cells:
        words[lowest_bit(cells)] |= 1 << placement
        cells &= cells - 1


def union(words: Pointer, indexes: int) -> int:
    """That of the words whose indexes are set bits."""
    found = 0
    while indexes:
        found, indexes = found | words[lowest_bit(indexes)], indexes & indexes - 1
    return found
