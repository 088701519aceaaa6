"""Run one function on several threads, so that an error or Ctrl-C on any of them stops all."""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.02
_SECONDS_TO_START = 1.0  # an interrupted start can leave a thread listed that never gets to its work

_failures: ContextVar[tuple[list[BaseException], ...]] = ContextVar("failures", default=())


def is_abandoned() -> bool:
    """Whether this thread's work has lost its point, as a thread that it works with has failed."""
    return any(_failures.get())


def run_on_threads(
    count: int, work: Callable[[int, threading.Event], None], tick: Callable[[], None] = lambda: None
) -> None:
    """Call ``work(index, stop)`` for each index; the calling thread takes index 0.

    ``work`` may set ``stop``, and must return soon after that is set. An error sets it, and also makes
    ``is_abandoned`` true on all these threads. ``tick`` runs on the calling thread while it waits for
    the others. The first error is raised here, once every thread has ended. There is no lasting pool,
    so ``fork`` and the interpreter's exit have nothing to wait for.
    """
    stop = threading.Event()
    errors: list[BaseException] = []
    failures = (*_failures.get(), errors)
    begun: set[int] = set()
    ended: queue.SimpleQueue[int] = queue.SimpleQueue()  # Ctrl-C can leave an Event's lock held

    def guarded(index: int) -> None:
        begun.add(index)
        token = _failures.set(failures)
        try:
            work(index, stop)
        except BaseException as error:
            errors.append(error)
            stop.set()
        finally:
            _failures.reset(token)
            ended.put(index)

    threads: list[threading.Thread] = []
    try:
        for index in range(1, count):
            thread = threading.Thread(target=guarded, args=(index,), name="slidepuzzle", daemon=True)
            threads.append(thread)
            thread.start()
        guarded(0)
        running = count
        while running and not errors:
            with contextlib.suppress(queue.Empty):
                ended.get(timeout=_POLL_SECONDS)
                running -= 1
                continue
            tick()
        if not errors:
            for thread in threads:
                thread.join()
    except BaseException as error:
        errors.append(error)
        stop.set()
    if errors:
        _wait_until_gone(threads, begun)
        raise errors[0]


def _wait_until_gone(threads: list[threading.Thread], begun: set[int]) -> None:
    """``join`` fails on a thread whose ``start`` or ``join`` Ctrl-C has interrupted, so this polls."""
    deadline = time.monotonic() + _SECONDS_TO_START
    for index, thread in enumerate(threads, 1):
        while thread in threading.enumerate() and (index in begun or time.monotonic() < deadline):
            time.sleep(0.0005)


def map_on_threads(
    count: int, function: Callable[[Item], Result], items: Sequence[Item], tick: Callable[[], None]
) -> list[Result]:
    """The results, in order, of calls shared among up to ``count`` threads."""
    results: dict[int, Result] = {}
    waiting = deque(enumerate(items))

    def work(_: int, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            results[index] = function(item)

    run_on_threads(max(1, min(count, len(items))), work, tick)
    return [results[index] for index in range(len(items))]
