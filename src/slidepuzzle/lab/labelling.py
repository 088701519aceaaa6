"""The exact distance and every optimal move of many boards."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slidepuzzle._engines import schedule
from slidepuzzle._engines.proof import opening
from slidepuzzle._engines.proof.opening_kernel import FULL, MAX_BOARDS
from slidepuzzle._engines.run import Run
from slidepuzzle._face import Face
from slidepuzzle._model.cells import Geometry, neighbours
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.jit.compiler import compile_side_by_side
from slidepuzzle._runtime.options import Array, as_threads
from slidepuzzle._runtime.reporter import Reporter
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._tables.exact import MAX_CELLS as MAX_EXACT_CELLS
from slidepuzzle._tables.exact import exact_table
from slidepuzzle._tables.selection import QUICK_PROOF_CELLS
from slidepuzzle.board import BoardLike
from slidepuzzle.errors import InvalidBoardError
from slidepuzzle.moves import Move
from slidepuzzle.progress import ProgressCallback
from slidepuzzle.search.many import solvable_boards

_CHUNKS_A_THREAD = 8


def label(
    boards: Iterable[BoardLike],
    *,
    goal: GoalLike = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The exact distances of boards, of shape ``(n,)``, and their optimal moves, of shape ``(n, 4)``.

    A move is optimal if some shortest solution begins with it. The columns are in :class:`Move`'s order:
    up, down, left, right. For many 4x4 boards, call ``prepare(4, tables="large")`` first. Above 16 cells
    each board takes up to four proofs.

    :param boards: boards with one shape and goal, as :func:`~slidepuzzle.solve_many` takes them.
    :param threads: all cores by default.
    :raises UnsolvableError: before any search, with the board's index.
    """
    cores, checked = as_threads(threads), _alike(solvable_boards(boards, goal))
    reporter = Reporter.of_many(progress, len(checked))
    distances, best = np.zeros(len(checked), np.int64), np.zeros((len(checked), 4), np.bool_)
    size = max(1, min(MAX_BOARDS, len(checked) // (_CHUNKS_A_THREAD * cores)))
    if is_small := bool(checked) and checked[0].tiles.size <= MAX_EXACT_CELLS:
        size, cores = 10_000, 1

    def work(start: int) -> None:
        chunk = checked[start : start + size]
        run = Run(chunk[0], progress=reporter.note)
        found, by_direction = (_look_up if is_small else search_for_labels)(chunk, run)
        distances[start : start + size] = found
        best[start : start + size] = by_direction[:, run.frame.directions("".join(Move))]
        for index, distance in enumerate(found.tolist()):
            reporter.finish(0 if index else run.expanded, distance, distance)

    with reporter:
        map_on_threads(cores, work, range(0, len(checked), size), reporter.report)
        reporter.report_last()
    return distances, best


def beside(labels: Array, geometry: Geometry, only: int | None = None) -> tuple[Array, Array, Array]:
    """For every move of rows of labels: the row's index, the blank's direction, and the row after it.

    ``only`` keeps one direction.
    """
    blanks = (labels == geometry.home).argmax(axis=1)
    cells = neighbours(geometry.rows, geometry.columns)[blanks]
    owners, directions = np.nonzero((cells >= 0) & [only in (None, each) for each in range(4)])
    after, each, sources = labels[owners], np.arange(len(owners), dtype=np.int64), cells[owners, directions]
    after[each, blanks[owners]], after[each, sources] = after[each, sources], geometry.home
    return owners, directions, after


def _alike(boards: list[Face[Any]]) -> list[Problem]:
    problems = [board._problem for board in boards]
    for index, problem in enumerate(problems):
        if not problem.is_textbook:
            raise InvalidBoardError(f"boards[{index}] is a Puzzle; only plain boards can be labelled")
        if problem.goal is not problems[0].goal and not np.array_equal(
            problem.goal.tiles, problems[0].goal.tiles
        ):
            raise InvalidBoardError(f"boards[{index}] has another shape or goal than boards[0]")
    return problems


def _look_up(boards: list[Problem], run: Run) -> tuple[Array, Array]:
    """Distances, and optimal moves by the frame's directions."""
    geometry, labels = run.frame.geometry, run.frame.labels(np.array([board.tiles for board in boards]))
    owners, directions, after = beside(labels, geometry)
    table, best = exact_table(geometry), np.zeros((len(boards), 4), np.bool_)
    distances = table.distances(labels)
    best[owners, directions] = table.distances(after) < distances[owners]
    return distances, best


def search_for_labels(boards: list[Problem], run: Run) -> tuple[Array, Array]:
    """The same, from each board's opening, or else from proofs."""
    geometry, labels = run.frame.geometry, run.frame.labels(np.array([board.tiles for board in boards]))
    distances, first_moves = _open(run, labels)
    best = first_moves[:, None] >> np.arange(4, dtype=np.int64) & 1 == 1
    for index in np.flatnonzero(distances == FULL).tolist():
        path = _prove(run, boards[index])
        distances[index], best[index, path[:1]] = len(path), True
        for direction in beside(labels[index, None], geometry)[1].astype(np.uint8)[:, None]:
            if len(path) and not best[index, direction]:
                after_move = boards[index].after(Path(run.frame.letters(direction)))
                best[index, direction] = len(_prove(run, after_move)) < len(path)
    return distances, best


def _open(run: Run, labels: Array) -> tuple[Array, Array]:
    """Each board's distance, and its optimal first directions as bits. With ``FULL``, some may be missing."""
    geometry = run.frame.geometry
    if geometry.cells > QUICK_PROOF_CELLS:
        return np.full(len(labels), FULL, np.int64), np.zeros(len(labels), np.int64)
    compile_side_by_side(opening.needs(run.problem))
    with opening.opened(run, labels, every_move=True) as (_, results):
        return results["length"].copy(), results["first_moves"].copy()


def _prove(run: Run, problem: Problem) -> Array:
    own = Run(problem, progress=lambda progress: run.check(), optimal=True, tables=run.tables)
    schedule.solve(own)
    assert own.best is not None
    run.spend(own.expanded, own.generated)
    return run.frame.directions(own.best.letters)
