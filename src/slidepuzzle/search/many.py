"""Solve many boards: all at once, or as they come."""

from __future__ import annotations

import itertools
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sized
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from slidepuzzle._face import Face
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.metrics import MetricName
from slidepuzzle._model.solvability import require_possible
from slidepuzzle._runtime.options import MAX_BOARDS, as_batch, as_count, as_threads
from slidepuzzle._runtime.reporter import Reporter
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board, BoardLike, as_face, each_of
from slidepuzzle.errors import PuzzleError
from slidepuzzle.progress import ProgressCallback
from slidepuzzle.puzzle import Puzzle
from slidepuzzle.search.batch import Options, solve_batch
from slidepuzzle.search.solution import Given, Solution

if TYPE_CHECKING:
    from concurrent.futures import Executor

_ROUND_SECONDS = 0.25  # long enough that threads seldom wait for the last board of a round
_MOST_A_ROUND = 1024
_FEWEST_FOR_EXECUTOR = 256


def solve_many(
    boards: Iterable[Given | BoardLike],
    *,
    goal: GoalLike = None,
    metric: MetricName | None = None,
    optimal: bool | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
    executor: Executor | None = None,
) -> list[Solution[Given]]:
    """Solve boards side by side, and return the solutions in the same order.

    The options are those of :func:`solve`, and the limits hold for each board. All boards are checked
    before any is searched. ``progress`` is told the share of the boards that is done, and the sums of
    their lengths and bounds. With an ``executor``, each board is one task, which uses one thread unless
    ``threads`` says otherwise. The last share is 1. A call takes at most 10,000,000 boards.

    :param boards: whatever :func:`solve` takes, in any iterable, such as a column of text; or an array of
        shape (n, rows, columns), or (n, cells) for squares.
    :param goal: the goal of every board. By default a board has its own, and an array the standard one.
    """
    checked = solvable_boards(boards, goal)
    options = Options(optimal, time_limit, node_limit, threads, metric, keep_errors=False).checked(executor)
    with Reporter.of_many(progress, len(checked)) as reporter:
        solved = solve_batch(checked, options, executor, reporter, {})
        reporter.report_last()
    return cast("list[Solution]", [solved[index] for index in range(len(checked))])


def iter_solutions(
    boards: Iterable[Given | BoardLike | PuzzleError],
    *,
    goal: GoalLike = None,
    metric: MetricName | None = None,
    optimal: bool | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
    executor: Executor | None = None,
) -> Iterator[Solution[Given] | PuzzleError]:
    """Yield each board's solution, in order; or in its place, its :class:`PuzzleError`.

    It takes what :func:`solve_many` does, and endless input too. It reads as many boards ahead as it can
    solve in about half a second, and 1,024 at most; nothing runs between two requests for an item. An error
    among the boards is passed on. Errors in the options are raised at once.
    """
    options = Options(optimal, time_limit, node_limit, threads, metric, keep_errors=True)
    return iter(Rounds(boards, goal, options, executor, progress))


class Rounds:
    """The outcomes of boards that are read and solved some at a time."""

    def __init__(
        self,
        boards: Iterable[Any],
        goal: GoalLike,
        options: Options,
        executor: Executor | None,
        progress: ProgressCallback | None,
    ) -> None:
        self._items = (_solvable(item, goal) for item in each_of(boards))
        self._options, self._executor = options.checked(executor), executor
        self._reporter = Reporter.of_many(progress, len(boards) if isinstance(boards, Sized) else None)
        self._waiting: deque[PuzzleError | int] = deque()
        """For each item of this round, its error or its key in ``_solved``."""
        self._solved: dict[int, Solution | PuzzleError] = {}

    def finished(self) -> Iterator[Solution | PuzzleError]:
        """Take the next outcomes that are known. ``progress`` may, while a slow board holds up a round."""
        while self._waiting and (isinstance(key := self._waiting[0], PuzzleError) or key in self._solved):
            self._waiting.popleft()
            yield key if isinstance(key, PuzzleError) else self._solved.pop(key)

    def __iter__(self) -> Iterator[Solution | PuzzleError]:
        options, executor = self._options, self._executor
        size = _FEWEST_FOR_EXECUTOR if executor else min(as_threads(options.threads), _MOST_A_ROUND)
        fewest = 1 if options.optimal and not executor else size  # a long proof keeps all threads busy alone
        while True:
            began, taken, failure = time.perf_counter(), [], None
            try:
                for item in itertools.islice(self._items, size):
                    taken.append(item)
            except Exception as error:
                failure = error
            boards: list[Face[Any]] = []
            for item in taken:
                self._waiting.append(item if isinstance(item, PuzzleError) else len(boards))
                if isinstance(item, PuzzleError):
                    self._reporter.finish(0)
                else:
                    boards.append(item)
            solve_batch(boards, options, executor, self._reporter, self._solved)
            seconds = max(time.perf_counter() - began, 1e-6)
            yield from self.finished()
            if failure is not None:
                raise failure
            if len(taken) < size:
                return self._reporter.report_last()
            size = max(fewest, min(2 * size, _MOST_A_ROUND, int(2 * size * _ROUND_SECONDS / seconds)))


def solvable_boards(boards: Any, goal: GoalLike) -> list[Face[Any]]:
    """All of them, or the first one's error, with its index."""
    if isinstance(boards := each_of(boards), np.ndarray):
        as_count("the number of boards", len(boards), least=0, most=MAX_BOARDS)
    checked = []
    for index, item in enumerate(as_batch(boards)):
        board = _solvable(item, goal)
        if isinstance(board, PuzzleError):
            raise type(board)(f"boards[{index}]: {board}")
        checked.append(board)
    return checked


def _solvable(item: Any, goal: GoalLike) -> Face[Any] | PuzzleError:
    if isinstance(item, PuzzleError):
        return item
    try:
        board = (
            as_face(item)
            if goal is None
            else (type(item) if isinstance(item, Puzzle | Blocks) else Board)(item, goal=goal)
        )
        require_possible(board._problem)
    except PuzzleError as error:
        return error.with_traceback(None)
    return board
