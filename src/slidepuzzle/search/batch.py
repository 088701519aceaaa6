"""Solve a list of boards side by side, each on a thread or a worker of its own."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from slidepuzzle._engines import schedule
from slidepuzzle._engines.engine import Engine, Offer
from slidepuzzle._engines.run import Run
from slidepuzzle._face import Face
from slidepuzzle._model.metrics import MetricName, as_metric
from slidepuzzle._runtime.executors import check_executor, results
from slidepuzzle._runtime.jit.compiler import compile_side_by_side
from slidepuzzle._runtime.options import as_count, as_number, as_threads, checked_threads
from slidepuzzle._runtime.reporter import Reporter
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle.errors import PlatformError, PuzzleError, UnsolvableError
from slidepuzzle.moves import Moves
from slidepuzzle.progress import ProgressCallback, Stats
from slidepuzzle.search.call import Call
from slidepuzzle.search.solution import Solution
from slidepuzzle.search.solve import solve_call

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome: TypeAlias = Solution | PuzzleError
_BOARDS_A_CHUNK, _CHUNKS_A_THREAD = 64, 4
_LOOKUPS_A_CHUNK = 500


class Options(NamedTuple):
    optimal: bool | None = None
    time_limit: float | None = None
    node_limit: int | None = None
    threads: int | None = None
    metric: MetricName | None = None
    keep_errors: bool = False
    """Whether a board's error is its outcome, rather than the end of the batch."""

    def checked(self, executor: Executor | None) -> Options:
        schedule.check_optimal(self.optimal)
        as_metric(self.metric)
        check_executor(executor)
        checked_threads(self.threads)
        return self._replace(
            time_limit=None if self.time_limit is None else as_number("time_limit", self.time_limit),
            node_limit=None if self.node_limit is None else as_count("node_limit", self.node_limit, least=0),
        )


class _Chunk(NamedTuple):
    first: int
    boards: Sequence[Face[Any]]
    engine: Engine | None
    """The one that takes them at one go, if any does."""
    ahead: int
    """The boards like these, from the first of them on."""


def solve_batch(
    boards: Sequence[Face[Any]],
    options: Options,
    executor: Executor | None,
    reporter: Reporter,
    solved: dict[int, Outcome],
) -> dict[int, Outcome]:
    """Put each outcome in ``solved``, under its board's index, as soon as it is known.

    No board may be one that a rule shows to be unsolvable.
    """
    cores = as_threads(options.threads)
    each = (cores if options.threads else 1) if executor else max(1, cores // max(len(boards), 1))
    options = options._replace(threads=each)
    paces: dict[object, float] = {}  # seconds a board, for each geometry
    progress = reporter.note if reporter.callback else None

    def finish(index: int, outcome: Outcome) -> None:
        if isinstance(outcome, UnsolvableError) and not options.keep_errors:
            raise UnsolvableError(f"boards[{index}]: {outcome}")
        solved[index] = outcome
        if progress and isinstance(outcome, Solution):
            reporter.finish(outcome.stats.expanded, outcome.lower_bound, outcome.cost)
        elif progress:
            reporter.finish(0)

    def solve_chunk(chunk: _Chunk) -> None:
        found: list[Solution | None] = [None]
        if len(chunk.boards) > 1:
            kind = _geometry_of(chunk.boards[0])
            found = _solve_together(chunk, options, progress, paces.get(kind, 0.0) * chunk.ahead)
            paces[kind] = sum(each.stats.seconds for each in found if each) / len(found)
        for index, (board, solution) in enumerate(zip(chunk.boards, found, strict=True), chunk.first):
            finish(index, _solve_task((board, options), progress) if solution is None else solution)

    if executor is not None:
        tasks = [(board, options) for board in boards]
        with contextlib.closing(results(executor, _solve_task, tasks, reporter.report)) as reports:
            for index, outcome in reports:
                finish(index, outcome)
        return solved
    chunks = list(_chunks(boards, min(_BOARDS_A_CHUNK, len(boards) // (_CHUNKS_A_THREAD * cores)), options))
    holds_gil = all(chunk.engine and chunk.engine.is_lookup for chunk in chunks)
    map_on_threads(1 if holds_gil else cores, solve_chunk, chunks, reporter.report)
    return solved


def _chunks(boards: Sequence[Face[Any]], size: int, options: Options) -> Iterator[_Chunk]:
    """Runs of boards that can be solved together; every other board is alone."""
    is_free = options.optimal is not False and options.time_limit is None and options.node_limit is None
    first = 0
    for _, group in itertools.groupby(boards, _geometry_of):
        alike = list(group)
        engine, offer = next(
            schedule.accepting(alike[0]._problem.counting(as_metric(options.metric))), (None, 0)
        )
        if not (engine and engine.run_many and (engine.is_lookup or (is_free and offer != Offer.SLOW_PROOF))):
            engine = None
        count = 1 if engine is None else _LOOKUPS_A_CHUNK if engine.is_lookup else max(size, 1)
        for start in range(0, len(alike), count):
            yield _Chunk(first + start, alike[start : start + count], engine, len(alike) - start)
        first += len(alike)


def _geometry_of(board: Face[Any]) -> object:
    problem = board._problem
    return problem.goal.frame.geometry if problem.pieces.is_textbook else problem.has_blocks


def _solve_together(
    chunk: _Chunk, options: Options, progress: ProgressCallback | None, seconds_ahead: float
) -> list[Solution | None]:
    """The time is shared out by nodes."""
    assert chunk.engine is not None
    assert chunk.engine.run_many is not None
    problems = [board._problem for board in chunk.boards]
    compile_side_by_side(chunk.engine.needs(problems[0]))
    run = Run(problems[0].counting(as_metric(options.metric)), progress=progress, is_checked=True)
    run.seconds_ahead = seconds_ahead
    found = chunk.engine.run_many(run, problems)
    each = run.stats().seconds / (run.generated + len(problems))
    run.check()
    least, metric = Stats(0, 0, each), run.problem.metric.name
    return [
        None
        if proven is None
        else Solution(
            board,
            Moves._of(proven.path.letters),
            proven.cost,
            Stats(proven.expanded, proven.generated, each * (proven.generated + 1))
            if proven.generated
            else least,
            metric,
            proven.path.targets,
        )
        for board, proven in zip(chunk.boards, found, strict=True)
    ]


def _solve_task(task: tuple[Face[Any], Options], progress: ProgressCallback | None = None) -> Outcome:
    board, (optimal, time_limit, node_limit, threads, metric, keep_errors) = task
    try:
        call = Call(board, metric, time_limit=time_limit, node_limit=node_limit, progress=progress)
        return solve_call(call, optimal, threads or 1)
    except PuzzleError as error:
        if isinstance(error, PlatformError) or not (keep_errors or isinstance(error, UnsolvableError)):
            raise
        return error.with_traceback(None)  # which would keep the search's memory
