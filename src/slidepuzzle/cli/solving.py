"""Solve the boards that a command is given: one with all threads, or many side by side."""

from __future__ import annotations

import dataclasses
import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import Generic, NamedTuple, TypeVar

from slidepuzzle._model.metrics import MetricName
from slidepuzzle._runtime.bar import summarise, summarise_many
from slidepuzzle._runtime.reporter import Reporter
from slidepuzzle.cli.sources import Given, with_is_many
from slidepuzzle.cli.status import Status, status_of
from slidepuzzle.errors import InvalidOptionError, PuzzleError, SearchLimitError, UnsolvableError
from slidepuzzle.progress import Progress
from slidepuzzle.puzzle import AnyFace
from slidepuzzle.search.batch import Options
from slidepuzzle.search.many import Rounds
from slidepuzzle.search.solution import Solution
from slidepuzzle.search.solve import solve

Result = TypeVar("Result")


class Outcome(NamedTuple):
    """What became of a board. At a limit, it may have both a solution and an error."""

    given: Given
    solution: Solution | None
    error: PuzzleError | None


@dataclasses.dataclass(kw_only=True)
class Work(Generic[Result]):
    """What a command does with its boards, and how far it has come."""

    done: int = 0
    share_done: Callable[[], float] | None = None
    """The share of the input that is answered, where that is known."""
    on_progress: Callable[[], object] = lambda: None
    _bar: Reporter = dataclasses.field(default_factory=lambda: Reporter(None))
    _began: float = 0.0

    def run(self, boards: Iterator[Given], deliver: Callable[[Result], None]) -> Status:
        """Deliver each result once those before it are."""
        raise NotImplementedError

    def wipe_bar(self) -> None:
        self._bar.close()

    def _open_bar(self, words: Callable[[Progress], str], time_limit: float | None = None) -> None:
        self.wipe_bar()
        self._bar, self._began = Reporter(True, words, time_limit), time.monotonic()

    def _open_bar_of_many(self) -> None:
        self._open_bar(lambda progress: f"{self.done:,} done, {summarise_many(progress)}")

    def _report_many(self, progress: Progress) -> None:
        self.on_progress()
        if self._bar.callback:
            share, seconds = self.share_done() if self.share_done else None, time.monotonic() - self._began
            left = seconds * (1 - share) / share if share else None
            self._bar.send(dataclasses.replace(progress, seconds=seconds, fraction=share, seconds_left=left))


@dataclasses.dataclass
class Solver(Work[Outcome]):
    """The options of ``solve``."""

    metric: MetricName | None
    optimal: bool | None
    time_limit: float | None
    threads: int | None
    checkpoint: str | None
    executor: Executor | None
    is_many: bool = False

    def run(self, boards: Iterator[Given], deliver: Callable[[Outcome], None]) -> Status:
        """Nothing is read past a board that is awaited."""
        pairs, status = with_is_many(boards), Status.SOLVED

        def finish(given: Given, result: Solution | PuzzleError) -> None:
            nonlocal status
            deliver(outcome := _outcome(given, result))
            self.done += 1
            if outcome.error is not None:
                status = max(status, status_of(outcome.error))

        try:
            for given, self.is_many in pairs:
                if self.checkpoint is not None and self.is_many:
                    raise InvalidOptionError(
                        "a checkpoint holds the search of one board, and there are several"
                    )
                if given.is_awaited or not self.is_many or self.executor is not None:
                    finish(given, self._solve_one(given))
                    self.on_progress()
                else:
                    self._solve_many(itertools.chain([given], (board for board, _ in pairs)), finish)
        finally:
            self.wipe_bar()
        return status

    def _solve_one(self, given: Given) -> Solution | PuzzleError:
        if isinstance(given.board, PuzzleError):
            return given.board
        label = f"line {given.line}: " if self.is_many and given.line else ""
        self._open_bar(lambda progress: label + summarise(progress, self.time_limit), self.time_limit)
        try:
            return solve(
                given.board,
                metric=self.metric,
                optimal=self.optimal,
                time_limit=self.time_limit,
                threads=self.threads,
                progress=self._bar.callback,
                checkpoint=self.checkpoint,
                executor=self.executor,
            )
        except (UnsolvableError, SearchLimitError) as error:
            return error
        finally:
            self.wipe_bar()

    def _solve_many(
        self, boards: Iterator[Given], finish: Callable[[Given, Solution | PuzzleError], None]
    ) -> None:
        waiting: deque[Given] = deque()

        def until_awaited() -> Iterator[AnyFace | PuzzleError]:
            for given in boards:
                waiting.append(given)
                yield given.board
                if given.is_awaited:
                    return

        def report(progress: Progress) -> None:
            for result in results.finished():
                finish(waiting.popleft(), result)
            self._report_many(progress)

        self._open_bar_of_many()
        options = Options(self.optimal, self.time_limit, None, self.threads, self.metric, True)
        results = Rounds(until_awaited(), None, options, None, report)
        for result in results:
            finish(waiting.popleft(), result)


def _outcome(given: Given, result: Solution | PuzzleError) -> Outcome:
    if isinstance(result, Solution):
        return Outcome(given, result, None)
    return Outcome(given, result.best if isinstance(result, SearchLimitError) else None, result)
