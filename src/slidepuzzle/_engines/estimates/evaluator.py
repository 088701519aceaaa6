"""A heuristic that is ready for one goal: its tables are loaded and its functions compiled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from slidepuzzle._engines.estimates import callbacks
from slidepuzzle._engines.estimates.functions import UserFunction, tiles_of
from slidepuzzle._engines.estimates.layout import UNSOLVABLE, Node, Step
from slidepuzzle._engines.estimates.terms import Terms, measure, measure_jitted
from slidepuzzle._model import parity
from slidepuzzle._model.cells import Geometry, neighbours, tile_distances
from slidepuzzle._model.goals import Goal
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.options import Array, brief
from slidepuzzle.errors import InvalidOptionError, UnsolvableError

_CELLS_A_SLICE = 1 << 15


@dataclass(unsafe_hash=True)
class CompiledTerm:
    """What kernels need to know of a compiled heuristic."""

    name: str
    measure: Callable[[Node], int]
    """The value of a board, from scratch. It also fills ``node.state``."""
    update: Callable[[Node, Step], int] | None = None
    """The same value, sooner, from the parent's ``node.state``, which it brings up to date."""
    words: int = 0
    """The length of ``node.state``."""
    tables: Callable[[Geometry, Check], tuple[Array, ...]] | None = None
    """Loads ``node.tables``: one or two flat int32 arrays."""
    at_least_manhattan: bool = False
    """Declares that no value is below the Manhattan distance, so IDA* may cut a child off by that first."""
    is_manhattan: bool = False
    """Declares that the value is the Manhattan distance, which searches keep anyway."""
    from_distances: Callable[[Array], Array] | None = None
    """The values from each tile's distance, ``[n, cells]``, by NumPy: a plain call then loads no Numba."""


class Evaluator:
    """Gives a heuristic's values, to Python and to kernels. Any number of threads may share one."""

    def __init__(self, terms: list[CompiledTerm | UserFunction], goal: Goal, check: Check) -> None:
        self._goal, self._geometry = goal, goal.frame.geometry
        self._compiled = [term for term in terms if isinstance(term, CompiledTerm)]
        self.functions = [term for term in terms if isinstance(term, UserFunction)]
        self.in_python = [function for function in self.functions if not function.jitted]
        self.admissible = all(function.admissible for function in self.functions)
        self.batched = any(function.batched for function in self.functions)
        rows, columns, _ = self._geometry
        self._row_of, self._column_of = np.divmod(np.arange(rows * columns, dtype=np.int32), columns)
        self._tables = [term.tables(self._geometry, check) if term.tables else () for term in self._compiled]
        self._jitted = [self._compile(function) for function in self.functions if function.jitted]

    def _compile(self, function: UserFunction) -> Any:
        from slidepuzzle._engines.estimates.user_functions import compile_user_function

        callback = compile_user_function(function.function, function.takes_goal, function.dtype, self._goal)
        if callback is None:
            function.values(
                np.arange(self._geometry.cells, dtype=np.int64)[None], self._goal
            )  # to raise its own error
            raise InvalidOptionError(
                f"the jitted heuristic {brief(function.name)} must always return a number"
            )
        return callback

    def terms(self, *, from_scratch: bool = False) -> Terms:
        """What search kernels take. Each thread needs its own, and this evaluator must outlive it."""
        rows, columns, home = self._geometry
        beside, scratch = neighbours(rows, columns), np.zeros(3 * rows * columns + 8, np.int64)
        shared = [array.ctypes.data for array in (self._row_of, self._column_of, beside, scratch)]
        records, width = np.zeros((len(self._compiled), callbacks.RECORD_WORDS), np.int64), 1
        for record, term, tables in zip(records, self._compiled, self._tables, strict=True):
            update = None if from_scratch else term.update
            address = callbacks.compile_term(update or term.measure, update is not None)
            fields = [address, width, rows, columns, home, *shared]
            fields += [number for table in tables for number in (table.ctypes.data, table.size)]
            record[: len(fields)] = fields
            width += term.words
        return Terms(
            columns=columns,
            home=home,
            row_of=self._row_of,
            column_of=self._column_of,
            neighbours=beside,
            width=width,
            at_least_manhattan=any(term.at_least_manhattan for term in self._compiled),
            only_manhattan=not self.functions and all(term.is_manhattan for term in self._compiled),
            records=records,
            user_functions=np.array([function.address for function in self._jitted], np.int64),
            in_python=bool(self.in_python),
            scratch=scratch,
        )

    def values(self, labels: Array) -> Array:
        """The value of each row of labels: int64, or float64 if a user's function has a part in it."""
        labels = np.require(labels, np.int32, ["C", "W"])
        if not len(labels):
            return np.empty(0, np.float64 if self.functions else np.int64)
        parts = [function.values(labels, self._goal) for function in self.in_python]
        if self._jitted:
            parts.append(np.concatenate([self._jitted_values(part) for part in _slices(labels)]))
        by_numpy = [term.from_distances for term in self._compiled if term.from_distances]
        if len(by_numpy) < len(self._compiled):
            parts.append(np.concatenate([self.measure(part)[0] for part in _slices(labels)]))
        elif by_numpy:
            steps = tile_distances(labels, self._geometry)
            parts += [function(steps) for function in by_numpy]
        return reduce(np.maximum, parts)

    def measure(self, labels: Array) -> tuple[Array, Array]:
        """The compiled terms' value for each row of labels, and the kernels' state of the last row."""
        terms = self.terms(from_scratch=True)
        values, state = np.zeros(len(labels), np.int64), np.zeros(terms.width, np.int64)
        measure(terms, labels, state, values)
        if values[worst := values.argmax()] == UNSOLVABLE:
            raise UnsolvableError(parity.explain(tiles_of(labels[worst, None], self._goal)[0], self._goal))
        return values, state

    def function_values(self, labels: Array) -> Array:
        """The largest value of the user's functions, all called from Python, where their errors surface."""
        return reduce(np.maximum, [part.values(labels, self._goal) for part in self.functions])

    def _jitted_values(self, labels: Array) -> Array:
        values = np.empty(len(labels))
        if (done := measure_jitted(self.terms(from_scratch=True), labels, values)) < len(labels):
            values[done:] = self.function_values(labels[done:])
        return values


def _slices(labels: Array) -> list[Array]:
    """Split the rows into parts, so that Ctrl-C is heard between them."""
    size = max(1, _CELLS_A_SLICE // labels.shape[1])
    return [labels[start : start + size] for start in range(0, len(labels), size)]
