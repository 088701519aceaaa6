"""Compile a user's jitted heuristic into a C function, which searches call by its address."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import TypingError

from slidepuzzle._runtime import clock


@lru_cache(maxsize=128)
def compile_user_function(function: Any, takes_goal: bool, dtype: np.dtype[Any], goal: Any) -> Any:
    """A ``cfunc`` of the labels and of scratch for two boards; None if the function cannot be called so.

    It gives NaN if the function raises: the caller repeats the call from Python to get the exception.
    The shape is a constant here, which spares the inlined function its divisions.
    """
    rows, columns = goal.shape
    cells = rows * columns
    tile_of, frame_cell, goal_tiles = goal.frame.tile_of, goal.frame.cell_of, goal.tiles.flatten()

    def callback(labels: Any, scratch: Any) -> float:
        for cell in range(cells):
            scratch[cell] = tile_of[np.uint32(labels[frame_cell[cell]])]
            if takes_goal:
                scratch[cells + cell] = goal_tiles[cell]
        boards = numba.carray(scratch, (2, rows, columns))
        try:
            return float(call(boards))
        except Exception:
            return np.nan

    if function._can_compile:  # else its signature is fixed, and it is called as it is
        options = function.targetoptions | {"forceinline": True, "locals": function.locals}
        function = numba.jit(**options)(function.py_func)
    call = numba.njit(forceinline=True)(
        (lambda boards: function(boards[0], boards[1])) if takes_goal else lambda boards: function(boards[0])
    )
    signature = types.float64(types.CPointer(types.int32), types.CPointer(numba.from_dtype(dtype)))
    try:
        with clock.paused():
            return numba.cfunc(signature)(callback)
    except TypingError:
        return None
