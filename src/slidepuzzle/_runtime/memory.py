"""This process's memory: what it keeps for good, and how much a search may take."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar, cast

import numpy as np

from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.machine import total_memory
from slidepuzzle._runtime.options import Array, as_number
from slidepuzzle._runtime.threads import POLL_SECONDS

T = TypeVar("T")
_MOST_ROWS, _MOST_SPARES = 1 << 30, 4


_memory: dict[object, object] = {}
_locks: dict[object, threading.Lock] = {}

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_locks.clear)


def remember(key: object, make: Callable[[], T], check: Check = no_check) -> T:
    """Call ``make`` once in this process, however many threads ask."""
    if key not in _memory:
        lock = _locks.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=POLL_SECONDS):
            check()
        try:
            if key not in _memory:
                _memory[key] = make()
        finally:
            lock.release()
    return cast(T, _memory[key])


def in_memory(key: object) -> bool:
    return key in _memory


def as_memory_limit(memory_limit: float | None) -> int:
    """The bytes that a ``memory_limit=`` argument means. None is half of what this process may use."""
    if memory_limit is None:
        return total_memory() // 2
    return int(min(as_number("memory_limit", memory_limit, least=1), 1 << 60))


class Spares(Generic[T]):
    """The memory of searches that are over. Fresh pages would take longer to touch than most searches do."""

    def __init__(self) -> None:
        self._idle: list[T] = []

    @contextlib.contextmanager
    def lend(self, fit: Callable[[T | None], T]) -> Iterator[T]:
        """What ``fit`` makes of a spare, or of None. No other thread uses it meanwhile."""
        try:
            lent: T | None = self._idle.pop()
        except IndexError:
            lent = None
        lent = fit(lent)
        try:
            yield lent
        finally:
            if len(self._idle) < _MOST_SPARES:
                self._idle.append(lent)


def aligned(size: int) -> Array:
    """Bytes that begin with a cache line."""
    room = np.empty(size + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][:size]


def reserve(size: int, words: int) -> Array:
    """As many rows of words as fit in ``size`` bytes, or as the system promises. Only use takes memory."""
    count = min(size // (8 * words), _MOST_ROWS)
    while count > 2:
        try:
            return np.empty((count, words), np.int64)
        except MemoryError:
            count //= 2
    return np.empty((2, words), np.int64)
