"""One call of a solver: its problem, its limits, its counts and the best that it knows."""

from __future__ import annotations

import contextlib
import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from slidepuzzle._engines.tuning import STANDARD, Tuning
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.solvability import require_possible
from slidepuzzle._runtime import clock, worker
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.memory import in_memory
from slidepuzzle._runtime.options import Array, as_count, as_number, as_threads, checked_threads
from slidepuzzle._runtime.reporter import Reporter
from slidepuzzle._runtime.threads import POLL_SECONDS, check_abandoned
from slidepuzzle._tables import selection
from slidepuzzle.errors import Reason, SearchLimitError
from slidepuzzle.progress import Phase, Progress, ProgressCallback, Stats

if TYPE_CHECKING:
    from concurrent.futures import Executor

NO_SOLUTION = sys.maxsize
_CAUSES = {
    "cancelled": "the search was cancelled",
    "gave up": "the default effort found no solution, and no proof that there is none; try a time_limit",
    "memory limit": "the search has filled the memory that it may use",
}


class Run:
    """Shared by every engine and thread of one search. Making one refuses what a rule shows to be unsolvable.

    An engine works in slices of 20 ms or less, and calls ``spend`` and ``check`` between them. It gives what
    it finds to ``offer`` and ``prove``. Only sound reasoning may call ``prove``.
    """

    waits = True
    """Whether it compiles and builds what is missing. If not, it uses only what it ``has``."""
    seconds_ahead = 0.0
    """What the caller expects its further searches of this kind to take. It earns stronger tables."""
    checkpoint: Any = None
    """An open ``Checkpoint``, for the engines that take one."""
    _until: Callable[[], bool] | None = None

    def __init__(
        self,
        problem: Problem,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        progress: ProgressCallback | None = None,
        optimal: bool | None = None,
        threads: int | None = 1,
        executor: Executor | None = None,
        tables: selection.TableSelector = selection.shared,
        tuning: Tuning = STANDARD,
        is_checked: bool = False,
    ) -> None:
        """``is_checked`` says that the rules of solvability have been asked already."""
        self.clock = clock.current()
        self._started = self.clock.now()
        if not is_checked:
            require_possible(problem)
        self.problem = problem
        if problem.is_textbook:
            self.frame = problem.goal.frame
            self.labels = self.frame.labels(problem.tiles)
        self.time_limit = math.inf if time_limit is None else as_number("time_limit", time_limit)
        self.node_limit = math.inf if node_limit is None else as_count("node_limit", node_limit, least=0)
        self.optimal, self.threads, self.executor = optimal, threads, executor
        self.tables, self.tuning = tables, tuning
        self.tables_used: dict[object, None] = {}
        """In order. Each prints as its name."""
        self.best: Path | None = None
        self.cost = NO_SOLUTION
        """That of ``best``."""
        self.lower_bound = self.expanded = self.generated = 0
        self.cancelled: list[bool] = []
        """Any thread may add to this; the next ``check`` then raises, in sub-runs too."""
        self.reporter = Reporter(progress)
        self._table_seconds = 0.0
        self._lock = threading.Lock()

    def sub_run(self, problem: Problem) -> Run:
        """A run on another problem, with what is left of the limits."""
        other = Run(problem, threads=self._threads, tables=self.tables, tuning=self.tuning)
        other.time_limit, other.node_limit = self.time_left, self._share_of_nodes(1.0)
        other.clock, other._started = self.clock, self.clock.now()
        other.cancelled, other.waits = self.cancelled, self.waits
        return other

    @property
    def threads(self) -> int:
        """None is every core. They are counted only when asked for, as most searches end before that."""
        return as_threads(self._threads)

    @threads.setter
    def threads(self, threads: int | None) -> None:
        self._threads = checked_threads(threads)

    @property
    def elapsed(self) -> float:
        return self.clock.now() - self._started

    @property
    def time_left(self) -> float:
        return self.time_limit - self.elapsed

    @property
    def is_timed(self) -> bool:
        return self.time_limit < math.inf

    @property
    def timed_threads(self) -> int:
        """For a search whose result depends on its threads: without a time limit, that must repeat."""
        return self.threads if self.is_timed else 1

    @property
    def is_limited(self) -> bool:
        return self.is_timed or self.node_limit < math.inf

    @property
    def proven(self) -> bool:
        return self.cost <= self.lower_bound

    def has(self, need: worker.Need) -> bool:
        """Whether the run may use it now."""
        if self.waits or in_memory(need):
            return True
        with self.loading() as check:
            return worker.has(need, check)

    def repays(self, nodes: float, overhead: float) -> bool:
        """Whether work of this many nodes repays a means that costs ``overhead`` nodes to set up."""
        return nodes >= overhead * self.tuning.overheads

    def allowance(self, nodes: int) -> int:
        """The nodes that the next slice may expand: this many, unless the node limit is nearer."""
        return int(max(0, min(nodes, self.node_limit - self.expanded)))

    def spend(self, expanded: int, generated: int) -> None:
        with self._lock:
            self.expanded += expanded
            self.generated += generated

    def offer(self, path: Path) -> None:
        """Keep a solution if it is the cheapest so far."""
        cost = self.problem.cost(path)
        with self._lock:
            if cost < self.cost:
                self.best, self.cost = path, cost

    def offer_directions(self, directions: Array) -> None:
        self.offer(Path(self.frame.letters(directions)))

    def prove(self, bound: int) -> None:
        """Record that no solution costs less than ``bound``."""
        with self._lock:
            self.lower_bound = max(self.lower_bound, bound)

    def take(self, other: Run) -> None:
        """Learn what another run on this problem knows."""
        self.prove(other.lower_bound)
        if other.best is not None:
            self.offer(other.best)

    def check(
        self, fraction: float | None = None, seconds_left: float | None = None, phase: Phase = "search"
    ) -> None:
        """Report progress when that is due, and raise ``SearchLimitError`` at a limit."""
        check_abandoned()
        if self.reporter.is_due():
            cost = None if self.best is None else self.cost
            rate = self.expanded / max(self.stats().seconds, 1e-9)
            self.reporter.send(
                Progress(
                    phase, self.lower_bound, cost, self.expanded, self.elapsed, rate, fraction, seconds_left
                )
            )
        if self.cancelled or (self._until and self._until()):
            raise self.limit_error("cancelled")
        if self.time_left <= 0:
            raise self.limit_error("time limit")
        if self.expanded >= self.node_limit:
            raise self.limit_error("node limit")

    def check_cancelled(self, fraction: float | None = None) -> None:
        """The check of work to which limits do not apply."""
        if self.cancelled:
            self.check()

    @contextlib.contextmanager
    def loading(self) -> Iterator[Check]:
        """Give the ``check`` that tables take. The block counts in the time limit, not in ``Stats``."""
        began = clock.now()

        def check(fraction: float | None = None) -> None:
            left = (clock.now() - began) * (1 - fraction) / fraction if fraction and fraction > 0.02 else None
            self.check(fraction or 0.0, left, "tables")

        try:
            yield check
        finally:
            self._table_seconds += clock.now() - began

    def wait_for(self, requests: Sequence[threading.Event], seconds: float = math.inf) -> None:
        """Wait at most this long for what the worker makes."""
        end = self.elapsed + seconds
        with self.loading() as check:
            for request in requests:
                while (left := end - self.elapsed) > 0 and not request.wait(
                    max(0.0, min(POLL_SECONDS, left, self.time_left))
                ):
                    check()

    @contextlib.contextmanager
    def within(self, share: float, until: Callable[[], bool] | None = None) -> Iterator[None]:
        """Give the block a share of what is left of each limit, and end it quietly there, or ``until``."""
        before = self.time_limit, self.node_limit, self._until
        self.time_limit = min(self.time_limit, self.elapsed + share * self.time_left)
        self.node_limit, self._until = self.expanded + self._share_of_nodes(share), until or self._until
        try:
            with contextlib.suppress(SearchLimitError):
                yield
        finally:
            self.time_limit, self.node_limit, self._until = before

    def _share_of_nodes(self, share: float) -> float:
        return math.inf if self.node_limit == math.inf else int(share * self.allowance(sys.maxsize))

    def default_work(self, in_haste: float, to_improve: float) -> float:
        """The nodes that a search without limits may take, by what it has found so far."""
        if self.is_limited or self.optimal:
            return math.inf
        if self.best is None:
            return self.tuning.work_to_give_up
        return in_haste if self.optimal is False else to_improve

    def stats(self) -> Stats:
        return Stats(self.expanded, self.generated, max(0.0, self.elapsed - self._table_seconds))

    def limit_error(self, reason: Reason, cause: str = "") -> SearchLimitError:
        """The layer that knows ``Solution`` fills in the error's ``best``."""
        if reason == "time limit":
            cause = f"the time limit of {self.time_limit:g} s was reached"
        elif reason == "node limit":
            cause = f"the limit of {self.node_limit:,} nodes was reached"
        known = f"a solution needs at least {self.problem.amount(self.lower_bound)}"
        if self.best is not None:
            known += f", and the best found has {self.cost:,}"
        return SearchLimitError(
            f"{cause or _CAUSES[reason]}; {known}", None, self.lower_bound, self.stats(), reason
        )
