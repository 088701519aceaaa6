"""One call of a public solver: what the user gave goes in, and a ``Solution`` or an error comes out."""

from __future__ import annotations

from typing import Any

from slidepuzzle._engines.run import Run
from slidepuzzle._face import Face
from slidepuzzle._model.metrics import as_metric
from slidepuzzle.board import as_face, textbook_problem
from slidepuzzle.errors import SearchLimitError
from slidepuzzle.moves import Moves
from slidepuzzle.search.solution import Solution


class Call:
    """Round its search, it is a context manager that wipes the bar and gives a limit's error its ``best``."""

    def __init__(
        self, given: object, metric: str | None = None, *, textbook_only: bool = False, **options: Any
    ) -> None:
        """``options`` are those of ``Run``."""
        self.face: Face[Any] = as_face(given)
        problem = textbook_problem(self.face) if textbook_only else self.face._problem
        self.run = Run(problem.counting(as_metric(metric)), **options)

    def __enter__(self) -> Run:
        return self.run

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.run.reporter.close()
        if isinstance(error, SearchLimitError) and error.best is None and self.run.best is not None:
            error.best = self.solution()

    def solution(self, run: Run | None = None) -> Solution:
        """The best so far, of this call's run or of another on its problem. There must be one."""
        return solution_of(self.face, run or self.run)


def solution_of(face: Face[Any], run: Run) -> Solution:
    best, metric = run.best, run.problem.metric.name
    assert best is not None
    return Solution(face, Moves._of(best.letters), run.lower_bound, run.stats(), metric, best.targets)
