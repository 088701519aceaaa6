"""``solve``: its options, and the run that they make."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slidepuzzle._engines import schedule
from slidepuzzle._engines.proof.checkpoint import open_checkpoint
from slidepuzzle._model.metrics import MetricName
from slidepuzzle._runtime.executors import check_executor
from slidepuzzle._runtime.options import PathLike
from slidepuzzle.board import BoardLike
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.progress import ProgressCallback
from slidepuzzle.search.call import Call
from slidepuzzle.search.solution import Given, Solution

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve(
    board: Given | BoardLike,
    *,
    metric: MetricName | None = None,
    optimal: bool | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
    checkpoint: PathLike | None = None,
    executor: Executor | None = None,
) -> Solution[Given]:
    """Solve a board of any shape and goal, a :class:`Puzzle` or :class:`Blocks`.

    :param board: a :class:`Board`, its text, its rows or an array; or a puzzle, or blocks.
    :param metric: ``"moves"``, the default, counts each cell travelled. ``"slides"`` counts a line of tiles
        that is pushed at once as one, or a block's straight run. ``"pieces"``, the default for blocks, counts
        any path of one piece as one.
    :param optimal: ``None`` proves a shortest solution on shapes where that is quick (up to 16 cells)
        and returns a short one elsewhere. ``True`` insists on a proof; ``False`` asks for none.
    :param time_limit: seconds. At the limit the best solution so far is returned. With ``optimal=True`` it
        is raised in a ``SearchLimitError``, and the one-time compile does not count.
    :param node_limit: the same, counted in boards expanded.
    :param threads: the most threads to use; by default all cores, once a search is long enough to gain.
    :param progress: called with a :class:`Progress` during long work, on the calling thread.
    :param checkpoint: a file from which the same call goes on if interrupted. Implies ``optimal=True``.
    :param executor: searches the subtrees of a long proof, in place of threads. Implies ``optimal=True``.
    :raises UnsolvableError: if the goal cannot be reached. For a board, that is before any search.
    """
    call = Call(board, metric, time_limit=time_limit, node_limit=node_limit, progress=progress)
    return solve_call(call, optimal, threads, checkpoint, executor)


def solve_call(
    call: Call,
    optimal: bool | None = None,
    threads: int | None = None,
    checkpoint: PathLike | None = None,
    executor: Executor | None = None,
) -> Solution:
    schedule.check_optimal(optimal)
    check_executor(executor)
    with call as run:
        run.optimal, run.threads, run.executor = optimal, threads, executor
        if checkpoint is not None or executor is not None:
            if optimal is False:
                raise InvalidOptionError(
                    "a checkpoint or an executor serves a proof; leave out optimal=False"
                )
            if not any(engine.is_distributable for engine, _ in schedule.accepting(run.problem)):
                raise InvalidOptionError(
                    "a checkpoint or an executor needs a plain board of up to 62 cells, counted in moves"
                )
            run.optimal = True
        if checkpoint is None:
            schedule.solve(run)
        else:
            with open_checkpoint(checkpoint, run) as run.checkpoint:
                if not run.proven:
                    schedule.solve(run)
                    run.checkpoint.save(None)
    return call.solution()
