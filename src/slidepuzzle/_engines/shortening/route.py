"""Shorten a sequence of moves: cut its loops, and solve windows of it anew, optimally."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

import numpy as np

from slidepuzzle._engines.beams.driver import hash_keys
from slidepuzzle._engines.shortening.kernel import STATE, Loops, Windows, cut_loops, shorten_windows
from slidepuzzle._engines.shortening.slides import SlideRoute
from slidepuzzle._model.cells import Geometry, neighbours, neighbours_among
from slidepuzzle._model.directions import OFFSETS
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.options import Array

_SLICE = 1 << 16
_FIRST_WINDOW = 10
_WINDOW_GROWTH = 4
_TO_DIRECTIONS, _TO_LETTERS = bytes.maketrans(b"DRLU", bytes(range(4))), b"DRLU".ljust(256)


class OutOfEffortError(Exception):
    """Raised by a check to end the shortening. The route keeps what has been gained."""


class Route:
    """Directions of a problem's one blank. They are shortened in place, and stay valid if a check raises."""

    def __init__(self, problem: Problem, letters: str) -> None:
        self.geometry, self.start = Geometry(*problem.shape, 0), int((problem.tiles == 0).argmax())
        self._beside = neighbours_among(problem.shape, problem.is_open)
        self.directions = np.frombuffer(bytearray(letters.encode().translate(_TO_DIRECTIONS)), np.uint8)
        self.expanded = self.generated = 0
        """The nodes of the last slice of ``slide_window``."""

    def __len__(self) -> int:
        return len(self.directions)

    @property
    def letters(self) -> str:
        return self.directions.astype(np.uint8).tobytes().translate(_TO_LETTERS).decode()

    def leaves_board(self) -> bool:
        starts, steps = divmod(self.start, self.geometry.columns), np.array(OFFSETS, np.int8).T
        offsets = (step[self.directions].cumsum(dtype=np.int32) for step in steps)
        return any(
            start + offset.min(initial=0) < 0 or start + offset.max(initial=0) >= size
            for start, offset, size in zip(starts, offsets, self.geometry[:2], strict=True)
        )

    def cut_loops(self, check: Check) -> None:
        """Drop all moves between two visits to one board."""
        cells, hashes = np.arange(self.geometry.cells, dtype=np.int64), np.zeros(len(self) + 1, np.int64)
        table = np.zeros(1 << (len(self) * 3 // 2 + 1).bit_length(), np.int32)
        table[0] = 1  # the first board, whose hash is 0
        with self._editing() as (state, moves, beside):
            work = Loops(state, moves, cells, beside, hash_keys(len(cells)), hashes, table)
            while cut_loops(work, _SLICE):
                check()

    def widen_windows(self, widest: float, check: Check) -> None:
        """Slide ever wider windows, until no stretch of ``widest`` moves gets shorter."""
        window = _FIRST_WINDOW
        while True:
            window, before = int(min(window, widest)), len(self)
            last = window >= min(widest, before)
            self.slide_window(window, 1 if last else window // 4, check)
            if last and len(self) == before:
                return
            check()
            if len(self) > 0.98 * before:
                window += _WINDOW_GROWTH

    def widen_slide_windows(self, widest: float, check: Check) -> None:
        """The same in slides."""
        slides = SlideRoute(self.directions, self.geometry, self.start)
        try:
            slides.widen_windows(widest, check)
        finally:
            self.directions = slides.directions

    def slide_window(
        self, window: int, stride: int, check: Check, allowance: Callable[[int], int] = int
    ) -> None:
        """Re-solve each window optimally, in one pass. The check after its last slice is given 1."""
        cells, path = np.arange(self.geometry.cells, dtype=np.int64), np.empty(window + 1, np.int64)
        with self._editing() as (state, moves, beside):
            state["window"], state["stride"], left = window, stride, 1
            work = Windows(state, moves, cells, beside, *np.divmod(cells, self.geometry.columns), path)
            while left:
                state["expanded"] = state["generated"] = 0
                left = shorten_windows(work, allowance(_SLICE))
                self.expanded, self.generated = state["expanded"].item(), state["generated"].item()
                check(1 - left / max(len(moves), 1))

    @contextlib.contextmanager
    def _editing(self) -> Iterator[tuple[Array, Array, Array]]:
        """Give a kernel its state, moves and neighbours; then take its moves, even if a check raised."""
        state, moves = np.zeros(1, STATE), self.directions.copy()
        state["blank"] = self.start
        try:
            yield state, moves, self._beside
        finally:
            self.directions = np.concatenate(
                [moves[: state["written"].item()], moves[state["read"].item() :]]
            )


def _window_examples() -> Iterator[Example]:
    words = np.zeros(0, np.int64)
    work = Windows(np.zeros(1, STATE), np.zeros(0, np.uint8), words, neighbours(2, 2), words, words, words)
    yield shorten_windows, work, 0


def _loop_examples() -> Iterator[Example]:
    words, table = np.zeros(0, np.int64), np.zeros(0, np.int32)
    yield (
        cut_loops,
        Loops(np.zeros(1, STATE), np.zeros(0, np.uint8), words, neighbours(2, 2), words, words, table),
        0,
    )


WINDOWS, LOOPS = Kernels(_window_examples), Kernels(_loop_examples)
