"""The work queue for threads. An error or Ctrl-C on any of them stops all."""

from __future__ import annotations

import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable, Iterable, Sized
from contextvars import ContextVar, copy_context
from typing import TypeVar

from slidepuzzle._runtime import clock
from slidepuzzle._runtime.checks import Check, no_check

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_SECONDS = 0.02
_SECONDS_TO_START = 1.0  # an interrupted start can leave a thread listed that never gets to its work

# A flag for each queue that this thread works for. They are lists, as Ctrl-C can leave an Event's lock held.
_stops: ContextVar[tuple[list[bool], ...]] = ContextVar("stops", default=())


class _Abandoned(BaseException):
    """Unwinds a thread whose queue has stopped. It never leaves ``map_on_threads``."""


def check_abandoned() -> None:
    """Part of every search's check: stop if another thread has failed, or has found what all look for."""
    if any(_stops.get()):
        raise _Abandoned


def wait_for(event: threading.Event, seconds: float = math.inf, check: Check = no_check) -> bool:
    """Whether it is set in time. On Windows, Ctrl-C does not end one long wait."""
    deadline = time.monotonic() + seconds
    while not event.wait(max(0.0, min(POLL_SECONDS, deadline - time.monotonic()))):
        if time.monotonic() >= deadline:
            return False
        check()
    return True


def map_on_threads(
    count: int,
    function: Callable[[Item], Result],
    items: Iterable[Item],
    check: Check = no_check,
    *,
    until: Callable[[Result], bool] = lambda result: False,
) -> list[Result]:
    """Call ``function`` on each item, on up to ``count`` threads, and return the results in order.

    The calling thread is one of them, and runs ``check`` while it waits for the others. Items are taken
    one at a time, under a lock. The first result that satisfies ``until``, or the first error, stops the
    other calls at their next ``check_abandoned``, and they give no result. The error is raised here once
    every thread has ended. There is no lasting pool, so ``fork`` and exit have nothing to wait for.
    """
    waiting, lock = enumerate(items), threading.Lock()
    results: dict[int, Result] = {}
    stop: list[bool] = []

    def work() -> None:
        while not stop:
            with lock:
                entry = next(waiting, None)
            if entry is None:
                return
            results[entry[0]] = result = function(entry[1])
            if until(result):
                stop.append(True)

    _run_on_threads(max(1, min(count, len(items))) if isinstance(items, Sized) else count, work, stop, check)
    return [results[index] for index in sorted(results)]


def _run_on_threads(count: int, work: Callable[[], None], stop: list[bool], check: Check) -> None:
    errors: list[BaseException] = []
    stops = (*_stops.get(), stop)
    clock.current()  # the helpers share it, as they do the rest of the caller's context
    begun: set[int] = set()
    ended: queue.SimpleQueue[int] = queue.SimpleQueue()

    def fail(error: BaseException) -> None:
        if not (stop and isinstance(error, _Abandoned)):  # else it comes from an outer queue, and goes there
            errors.append(error)
        stop.append(True)

    def guarded(index: int) -> None:
        begun.add(index)
        token = _stops.set(stops)
        try:
            work()
        except BaseException as error:
            fail(error)
        finally:
            _stops.reset(token)
            ended.put(index)

    threads: list[threading.Thread] = []
    try:
        for index in range(1, count):
            thread = threading.Thread(
                target=copy_context().run, args=(guarded, index), name="slidepuzzle", daemon=True
            )
            threads.append(thread)
            thread.start()
        guarded(0)
        running = count
        while running and not stop:
            with contextlib.suppress(queue.Empty):
                ended.get(timeout=POLL_SECONDS)
                running -= 1
                continue
            check()
        if not errors:
            for thread in threads:
                thread.join()
    except BaseException as error:
        errors.append(error)
        stop.append(True)
    if errors:
        _wait_until_gone(threads, begun)
        try:
            raise errors[0]
        finally:
            errors.clear()  # an error holds this frame, and that circle would keep its search's memory


def _wait_until_gone(threads: list[threading.Thread], begun: set[int]) -> None:
    """``join`` fails on a thread whose ``start`` or ``join`` Ctrl-C has interrupted, so this polls."""
    deadline = time.monotonic() + _SECONDS_TO_START
    for index, thread in enumerate(threads, 1):
        while thread in threading.enumerate() and (index in begun or time.monotonic() < deadline):
            time.sleep(0.0005)
