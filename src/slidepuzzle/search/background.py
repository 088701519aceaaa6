"""Solve on another thread while the caller's loop goes on."""

from __future__ import annotations

import atexit
import contextlib
import math
import threading
import time
import weakref
from collections.abc import Callable, Generator
from contextvars import Context
from typing import Any, Generic

from slidepuzzle._engines import schedule
from slidepuzzle._model.metrics import MetricName
from slidepuzzle._runtime import clock, worker
from slidepuzzle._runtime.options import as_number, as_threads
from slidepuzzle._runtime.threads import wait_for
from slidepuzzle.board import BoardLike
from slidepuzzle.errors import SearchLimitError
from slidepuzzle.progress import ProgressCallback
from slidepuzzle.search.call import Call
from slidepuzzle.search.solution import Given, Solution, Solved

__all__ = ["Job", "solve_in_background"]

_EXIT_SECONDS = 0.5
_running: weakref.WeakSet[Job] = weakref.WeakSet()


class Job(Generic[Solved]):
    """A search that :func:`solve_in_background` started. Any thread may use it, and asyncio may await it."""

    def __init__(self, call: Call) -> None:
        self._call, self._run = call, call.run
        self._spare = call.run if call.run.is_timed else call.run.sub_run(call.run.problem)
        self._has_enough = threading.Event()
        """Set at the end, or when there is a solution and all that is left is to wait for kernels."""
        self._outcome: Solution | BaseException | None = None
        self._ended = threading.Event()
        self._on_end: list[Callable[[], None]] = []
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._work, name="slidepuzzle", daemon=True)
        self._thread.start()

    @property
    def best(self) -> Solution[Solved] | None:
        """The shortest solution so far, or None before the first. It never waits."""
        outcome = self._outcome
        if isinstance(outcome, Solution):
            return outcome
        if isinstance(outcome, SearchLimitError):
            return outcome.best
        known = [self._call.solution(run) for run in (self._run, self._spare) if run.best is not None]
        return min(known, key=lambda solution: solution.cost, default=None)

    def done(self) -> bool:
        """Whether :meth:`result` would answer without waiting."""
        return self._ended.is_set()

    def cancel(self) -> None:
        """End the job with what it has found. This does not wait, and does nothing to a job that is done."""
        self._run.cancelled.append(True)
        self._run.take(self._spare)
        error = self._run.limit_error("cancelled")
        best = error.best = None if self._run.best is None else self._call.solution()
        self._end(best if best is not None and (best.optimal or not self._run.optimal) else error)

    def result(self, timeout: float | None = None) -> Solution[Solved]:
        """Wait for the job to end, and return what :func:`solve` would, or raise what it would.

        :param timeout: the most seconds to wait.
        :raises TimeoutError: if the job is still running then. It goes on.
        :raises SearchLimitError: if the job was cancelled before it had a solution, or, with
            ``optimal=True``, before it had a proof.
        """
        if not wait_for(self._ended, math.inf if timeout is None else as_number("timeout", timeout)):
            raise TimeoutError(f"the search is still running after {timeout:g} s; best has its result so far")
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        assert self._outcome is not None
        return self._outcome

    def __await__(self) -> Generator[Any, None, Solution[Solved]]:
        """``await job`` gives :meth:`result` in asyncio. Cancelling the task that waits cancels the job."""
        import asyncio

        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # the loop is closed
                loop.call_soon_threadsafe(ended.set)

        self._on_end.append(wake)
        try:
            if not self.done():
                yield from ended.wait().__await__()
        except asyncio.CancelledError:
            self.cancel()
            raise
        return self.result()

    def __repr__(self) -> str:
        best = self.best
        found = "no solution" if best is None else f"{best.length} moves"
        return f"<Job {'done' if self.done() else 'running'}, {found}>"

    def _best_to_act_on(self, wait: bool) -> Solution | None:
        """``best``, once that is worth acting on."""
        return self.best if wait_for(self._has_enough, math.inf if wait else 0) else None

    def _work(self) -> None:
        self._run.reporter.owner = threading.get_ident()
        clock.use(self._run.clock)
        worker.request_in_turn()
        try:
            with self._call as run:
                schedule.solve(run, schedule.Background(self._spare, self._has_enough.set))
            self._end(self._call.solution())
        except BaseException as error:
            self._end(error)

    def _end(self, outcome: Solution | BaseException) -> None:
        with self._lock:
            if self._outcome is None:
                self._outcome = outcome
        self._run.reporter.close()
        self._ended.set()
        self._has_enough.set()
        for callback in self._on_end:
            callback()


def solve_in_background(
    board: Given | BoardLike,
    *,
    metric: MetricName | None = None,
    optimal: bool | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Job[Given]:
    """Start :func:`solve` on another thread, and return at once.

    It takes the options of :func:`solve` except ``checkpoint`` and ``executor``. ``progress`` is called on
    the job's thread, and by default one core is left to the caller. A job that is still running does not
    delay the program's exit.

    :raises UnsolvableError: here, as are errors in the options.
    """
    schedule.check_optimal(optimal)
    threads = max(1, as_threads(threads) - (threads is None))
    options = {"time_limit": time_limit, "node_limit": node_limit, "optimal": optimal, "threads": threads}
    job: Job[Given] = Job(
        Context().run(lambda: Call(board, metric, textbook_only=False, progress=progress, **options))
    )  # with its own clock
    _running.add(job)
    return job


@atexit.register
def _stop_all() -> None:
    """Let kernels return before the interpreter frees the tables that they read."""
    jobs, deadline = list(_running), time.monotonic() + _EXIT_SECONDS
    for job in jobs:
        job._run.cancelled.append(True)
    for job in jobs:
        job._thread.join(max(0.0, deadline - time.monotonic()))
