"""Call a user's heuristic function from Python, and check what it returns."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from slidepuzzle._engines.estimates.layout import LARGEST, TOLERANCE
from slidepuzzle._model.goals import Goal
from slidepuzzle._runtime.options import Array, brief
from slidepuzzle.errors import InvalidOptionError

_LARGEST_WHOLE = 1 << 1000


def whole_moves(value: float) -> int:
    """Round a value up. Lengths are whole, so an admissible value stays so."""
    return math.ceil(min(max(value, 0.0), LARGEST) - TOLERANCE)


def tiles_of(labels: Array, goal: Goal) -> Array:
    """The boards ``[n, rows, columns]`` behind ``[n, cells]`` labels."""
    return goal.frame.tiles(labels).reshape(-1, *goal.shape)


@dataclass(frozen=True, eq=False)
class UserFunction:
    function: Callable[..., Any]
    name: str
    admissible: bool
    batched: bool

    @property
    def jitted(self) -> bool:
        """Whether kernels can call it."""
        function: Any = self.function
        is_dispatcher = type(function).__module__.startswith("numba.") and hasattr(function, "py_func")
        return is_dispatcher and not function.targetoptions.get("forceobj") and not self.batched

    @cached_property
    def takes_goal(self) -> bool:
        """Whether it needs a second argument."""
        try:
            parameters = inspect.signature(self.function).parameters.values()
        except (TypeError, ValueError):
            return False
        return sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters) == 2

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """The type of the tiles that it gets: int32, unless it was jitted for another only."""
        function: Any = self.function
        fixed = self.jitted and not function._can_compile
        return np.dtype(str(getattr(function.signatures[0][0], "dtype", "int32")) if fixed else "int32")

    def values(self, labels: Array, goal: Goal) -> Array:
        """A finite float64 for each row of labels."""
        boards = tiles_of(labels, goal).astype(self.dtype, copy=False)
        rest = (goal.tiles.astype(self.dtype),) if self.takes_goal else ()
        if self.batched:
            values = self._as_numbers(self.function(boards, *rest), (len(boards),))
        else:
            values = np.array([self._as_number(self.function(tiles, *rest)) for tiles in boards], np.float64)
        if not np.isfinite(values).all():
            first = int(np.isfinite(values).argmin())
            value = "NaN" if np.isnan(values[first]) else values[first]
            tiles = tiles_of(labels[first, None], goal)[0].tolist()
            where = repr(tiles) if labels.shape[1] <= 100 else brief(tiles)
            raise InvalidOptionError(
                f"the heuristic {brief(self.name)} gave {value} for {where}; values must be finite"
            )
        return values

    def _as_number(self, result: Any) -> Any:
        if isinstance(result, int):  # it may be too large for a float
            return max(-_LARGEST_WHOLE, min(result, _LARGEST_WHOLE))
        return result if isinstance(result, float | np.integer) else self._as_numbers(result, ())

    def _as_numbers(self, result: object, shape: tuple[int, ...]) -> Array:
        try:
            array = np.asarray(result)
        except ValueError:  # ragged lists
            array = np.asarray(None)
        numeric = array.dtype.kind in "biuf"
        if numeric and array.shape == shape:
            return array.astype(np.float64)
        wanted = f"one number for each board, an array of shape {shape}" if shape else "one number"
        got = f"an array of shape {array.shape}" if numeric and array.ndim else brief(result)
        raise InvalidOptionError(f"the heuristic {brief(self.name)} must return {wanted}, not {got}")
