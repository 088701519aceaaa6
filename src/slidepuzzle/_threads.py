"""Run one function on several threads, so that an error or Ctrl-C on any of them stops all."""

from __future__ import annotations

import threading
from collections.abc import Callable

_POLL_SECONDS = 0.02


def run_on_threads(
    count: int, work: Callable[[int, threading.Event], None], tick: Callable[[], None] = lambda: None
) -> None:
    """Call ``work(index, stop)`` for each index; the calling thread takes index 0.

    ``work`` must return soon after ``stop`` is set, and may set it. ``tick`` runs on the calling thread
    while it waits for the others. The first error is raised here, once every thread has ended.
    There is no lasting pool, so ``fork`` and the interpreter's exit have nothing to wait for.
    """
    stop = threading.Event()
    errors: list[BaseException] = []

    def guarded(index: int) -> None:
        try:
            work(index, stop)
        except BaseException as error:
            errors.append(error)
            stop.set()

    threads: list[threading.Thread] = []
    try:
        for index in range(1, count):
            thread = threading.Thread(target=guarded, args=(index,), name="slidepuzzle", daemon=True)
            thread.start()
            threads.append(thread)
        work(0, stop)
        for thread in threads:
            thread.join(_POLL_SECONDS)
            while thread.is_alive():
                tick()
                thread.join(_POLL_SECONDS)
    except BaseException as error:
        errors.append(error)
        stop.set()
        for thread in threads:
            thread.join()
    if errors:
        raise errors[0]
