"""``shorten``: other moves with the same effect, and no more of them."""

from __future__ import annotations

import contextlib
import math

from slidepuzzle._engines.shortening.route import OutOfEffortError, Route
from slidepuzzle._model.metrics import MetricName, as_metric
from slidepuzzle._model.paths import Path
from slidepuzzle._runtime import clock
from slidepuzzle._runtime.options import as_count, as_number
from slidepuzzle.board import BoardLike, as_face, textbook_problem
from slidepuzzle.moves import Moves, MovesLike

__all__ = ["shorten"]

_DEFAULT_SLICES = 400


def shorten(
    board: BoardLike,
    moves: MovesLike,
    *,
    metric: MetricName = "moves",
    window: int | None = None,
    time_limit: float | None = None,
) -> Moves:
    """Moves that lead to the same board as ``moves`` do, and are no more in number.

    All moves between two visits to one board are cut. Then longer and longer stretches are replaced by
    the shortest moves with the same effect. The moves need not solve the board. With neither option
    the effort is fixed, at a fraction of a second, and the result repeats.

    :param board: the board on which the moves start.
    :param moves: :class:`Moves`, or text such as ``"R2U"``.
    :param metric: with ``"slides"``, it is the slides that are no more in number, and that a window counts.
        The time is then felt from a window of about 16, and the blank keeps near each stretch.
    :param window: go on until no stretch of this many moves can be shortened. The time grows
        exponentially, and is felt from about 30.
    :param time_limit: stop after this many seconds.
    :raises IllegalMoveError: if a move cannot be made.

    >>> str(shorten(Board([[1, 2, 3], [4, 0, 5], [7, 8, 6]]), "DULU"))
    'LU'
    """
    deadline = clock.now() + (math.inf if time_limit is None else as_number("time_limit", time_limit))
    problem = textbook_problem(board).counting(as_metric(metric))
    widest = math.inf if window is None else as_count("window", window)
    slices = _DEFAULT_SLICES if window is None and time_limit is None else math.inf

    def check_time(fraction: float | None = None) -> None:
        if clock.now() >= deadline:
            raise OutOfEffortError

    def check_effort(fraction: float | None = None) -> None:
        nonlocal slices
        if (slices := slices - 1) <= 0:
            raise OutOfEffortError
        check_time()

    path, by_pushes = as_face(board)._path(moves), problem.metric.pushes_lines
    if by_pushes:  # fewer moves are quicker to find, and often fewer slides too
        fewer = shorten(board, path.letters, time_limit=None if time_limit is None else time_limit / 3)
        path = min(Path(str(fewer)), path, key=problem.cost)
    route = Route(problem, path.letters)
    if route.leaves_board():
        problem.after(path)  # raises, and names the move
    with contextlib.suppress(OutOfEffortError):
        route.cut_loops(check_time)
    while True:
        with contextlib.suppress(OutOfEffortError):
            (route.widen_slide_windows if by_pushes else route.widen_windows)(widest, check_effort)
        before = len(route)
        with contextlib.suppress(OutOfEffortError):
            route.cut_loops(check_time)
        if len(route) == before:
            found = Path(route.letters)
            return Moves._of(min(found, path, key=problem.cost).letters)
