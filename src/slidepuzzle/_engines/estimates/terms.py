"""A heuristic inside a search kernel: the largest of its *terms*, which are called by address.

A board's *state* is a row of int64::

    | Manhattan distance | the words of each compiled term |

Searches keep the Manhattan distance as their goal test. It is no part of a heuristic's value.
"""

from __future__ import annotations

from typing import NamedTuple

from numpy import inf

from slidepuzzle._engines.estimates.callbacks import FUNCTION, RECORD_WORDS
from slidepuzzle._engines.estimates.layout import UNSOLVABLE, int64
from slidepuzzle._model.directions import DOWN, LEFT, RIGHT, UP
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import (
    Pointer,
    address_of,
    call_for_float,
    call_for_int,
    int32_at,
    int64_at,
    raw,
)
from slidepuzzle._runtime.options import Array

MANHATTAN = 0
WORD = 8


class Terms(NamedTuple):
    """The arrays of an ``Evaluator``, for one thread."""

    columns: int
    home: int
    row_of: Array
    column_of: Array
    neighbours: Array
    width: int
    """The words of a state."""
    at_least_manhattan: bool
    only_manhattan: bool
    records: Array
    """A row for each compiled term."""
    user_functions: Array
    """The addresses of the jitted ones."""
    in_python: bool
    """Whether there are functions that only Python can call."""
    scratch: Array


def tile_distance(terms: Terms, label: int, cell: int) -> int:
    row_of, column_of = raw(terms.row_of), raw(terms.column_of)
    distance: int = abs(row_of[label] - row_of[cell]) + abs(column_of[label] - column_of[cell])
    return distance


def manhattan_of(terms: Terms, labels: Pointer) -> int:
    total = 0
    for cell in range(terms.row_of.size):
        total += tile_distance(terms, labels[cell], cell) * (labels[cell] != terms.home)
    return total


def closing_moves(terms: Terms, labels: Pointer, blank: int) -> int:
    """A bit for each direction that brings a tile nearer its goal; any value where there is no tile."""
    row_of, column_of = raw(terms.row_of), raw(terms.column_of)
    row, column, last = row_of[blank], column_of[blank], terms.row_of.size - 1
    up = row_of[labels[max(blank - terms.columns, 0)]] >= row
    left = column_of[labels[max(blank - 1, 0)]] >= column
    right = column_of[labels[min(blank + 1, last)]] <= column
    down = row_of[labels[min(blank + terms.columns, last)]] <= row
    return int(up << UP | left << LEFT | right << RIGHT | down << DOWN)


def compiled_value(terms: Terms, labels: Pointer, state: int, blank: int, direction: int, limit: int) -> int:
    """The largest compiled term. The state at address ``state`` is the parent's, but for its first word.

    The blank has just left cell ``blank``. Once the value is above ``limit`` the state is abandoned.
    """
    value, manhattan = 0, int64_at(state)[MANHATTAN]
    for term in range(len(terms.records)):
        record = int64_at(address_of(terms.records) + term * RECORD_WORDS * WORD)
        arguments = record, labels, state, manhattan, int64(blank), int64(direction)
        value = max(value, call_for_int(record[FUNCTION], arguments))
        if value > limit:
            break
    return value


def jitted_value(terms: Terms, labels: Pointer) -> float:
    """The largest value of the jitted functions; infinite if one fails or is not finite."""
    largest = -inf
    for index in range(terms.user_functions.size):
        value = call_for_float(raw(terms.user_functions)[index], (labels, raw(terms.scratch)))
        largest = max(largest, value) if abs(value) < inf else inf
    return largest


@kernel
def measure(terms: Terms, boards: Array, state: Array, values: Array) -> int:
    """Fill ``values`` for rows of labels, by terms that start from scratch. ``state`` ends as the last's."""
    for index in range(len(boards)):
        labels = int32_at(address_of(boards) + index * boards.strides[0])
        state[MANHATTAN] = manhattan_of(terms, labels)
        values[index] = compiled_value(terms, labels, address_of(state), 0, 0, UNSOLVABLE)
    return 0


@kernel
def measure_jitted(terms: Terms, boards: Array, values: Array) -> int:
    """Fill ``values`` with ``jitted_value``, and return how many were done before one failed."""
    for index in range(len(boards)):
        values[index] = jitted_value(terms, int32_at(address_of(boards) + index * boards.strides[0]))
        if values[index] == inf:
            return index
    return len(boards)
