"""Pay ahead of time for what the first ``solve`` would otherwise wait for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from slidepuzzle._engines.run import Run
from slidepuzzle._engines.schedule import preparations
from slidepuzzle._face import Face
from slidepuzzle._model.cells import ShapeLike, is_shape
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.metrics import MetricName, as_metric
from slidepuzzle._runtime.checks import share
from slidepuzzle._runtime.jit.compiler import Kernels, compile_side_by_side
from slidepuzzle._runtime.options import as_choice, as_threads
from slidepuzzle._tables.tiers import Tier
from slidepuzzle.board import Board, BoardLike
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.progress import Progress, ProgressCallback
from slidepuzzle.puzzle import AnyFace

_BUILDS_AT_ONCE = 2  # each needs three or four times its table's size


def prepare(
    shape: ShapeLike | BoardLike | AnyFace,
    *,
    tables: Literal["default", "large"] = "default",
    goal: GoalLike = None,
    metric: MetricName | None = None,
    progress: ProgressCallback | None = None,
) -> None:
    """Compile the kernels, and build or load the tables, for boards of this shape and goal.

    This is optional: solvers do the same when they first need to. Later calls use whatever is loaded.

    :param shape: a side or (rows, columns); or a board, a puzzle or blocks, for others like it.
    :param tables: ``"large"`` takes stronger tables that cost more time and memory, such as 7-8 on 4x4.
    :param metric: the one that the calls will count. Each has its own tables.
    :raises InvalidOptionError: before any work, if memory or disk is too short for the large tables.
    """
    as_choice("tables", tables, ("default", "large"))
    problem = example_of(shape, goal)._problem.counting(as_metric(metric))
    needs = preparations(problem, tables)
    for need in needs:
        if tables == "large" and isinstance(need, Tier) and (shortage := need.shortage()):
            raise InvalidOptionError(f"the large tables need {shortage}; the default ones need less")
    kernels = [need for need in needs if isinstance(need, Kernels)]
    run = Run(problem.at(problem.goal.tiles) if problem.is_textbook else problem, progress=progress)
    with run.reporter, run.loading() as check:
        compile_side_by_side(kernels[:1])
        order, done = [need for need in needs if need not in kernels] + kernels[::-1], 0.0
        for index, need in enumerate(order):
            costs = [other.seconds_to_load() + 1e-6 for other in order[index:]]
            start, done = done, done + (1 - done) * costs[0] / sum(costs)
            need.load(share(check, start, done), min(as_threads(None), _BUILDS_AT_ONCE))
        run.reporter.send(Progress("tables", 0, None, 0, run.elapsed, 0.0, 1.0, 0.0))


def example_of(given: Any, goal: GoalLike) -> Face[Any]:
    """The board or puzzle that is given, or a solved board of the shape that is."""
    if isinstance(given, Face):
        if goal is not None:
            raise InvalidOptionError("a board or a puzzle has its own goal; leave out goal")
        return given
    is_board = isinstance(given, Iterable) and not is_shape(given)
    return Board(given, goal=goal) if is_board else Board.solved(given, goal=goal)
