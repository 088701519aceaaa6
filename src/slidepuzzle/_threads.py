"""Run one function on several threads, so that an error or Ctrl-C on any of them stops all."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.02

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
    ended = [threading.Event() for _ in range(count)]  # a join that Ctrl-C interrupts cannot be repeated

    def guarded(index: int) -> None:
        token = _failures.set(failures)
        try:
            work(index, stop)
        except BaseException as error:
            errors.append(error)
            stop.set()
        finally:
            _failures.reset(token)
            ended[index].set()

    threads: list[threading.Thread] = []
    try:
        for index in range(1, count):
            thread = threading.Thread(target=guarded, args=(index,), name="slidepuzzle", daemon=True)
            thread.start()
            threads.append(thread)
        guarded(0)
        for event in ended:
            while not (errors or event.wait(_POLL_SECONDS)):
                tick()
    except BaseException as error:
        errors.append(error)
        stop.set()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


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
