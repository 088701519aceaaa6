"""The clock behind time limits and statistics. It stands still while a kernel compiles."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Iterator

_lock = threading.Lock()
_pausers = 0
_state: tuple[float, float | None] = (0.0, None)  # the seconds skipped so far; the reading while paused


def now() -> float:
    skipped, held = _state
    return time.perf_counter() - skipped if held is None else held


@contextlib.contextmanager
def paused() -> Iterator[None]:
    global _pausers, _state
    with _lock:
        _pausers += 1
        _state = (_state[0], now())
    try:
        yield
    finally:
        with _lock:
            _pausers -= 1
            if not _pausers:
                _state = (time.perf_counter() - now(), None)


def _restart_in_child() -> None:
    global _lock, _pausers, _state
    _lock, _pausers, _state = threading.Lock(), 0, (time.perf_counter() - now(), None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restart_in_child)
