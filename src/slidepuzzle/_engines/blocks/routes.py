"""The path of a search's actions."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from slidepuzzle._engines.blocks.routes_kernel import SCRATCH_ROWS, write_steps
from slidepuzzle._model.paths import Path
from slidepuzzle._model.position import path_of
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.jit.compiler import Example
from slidepuzzle._runtime.options import Array


def path_through(problem: Problem, actions: Array) -> Path:
    cells = problem.tiles.size
    scratch, codes = np.empty((SCRATCH_ROWS, cells), np.int64), np.empty(len(actions) * cells, np.int32)
    return path_of(problem, codes[: write_steps(problem.tiles, actions, scratch, codes)])


def examples() -> Iterator[Example]:
    words = np.empty((0, 0), np.int64)
    yield write_steps, np.empty((0, 0), np.int32), words.ravel(), words, np.empty(0, np.int32)
