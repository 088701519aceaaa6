"""Read a shortest solution from the table of all boards."""

from __future__ import annotations

from collections.abc import Sequence

from slidepuzzle._engines.engine import Proven
from slidepuzzle._engines.run import Run
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.memory import in_memory
from slidepuzzle._runtime.worker import Need
from slidepuzzle._tables.exact import AllBoards, ExactTable


def look_up(run: Run) -> None:
    run.offer_directions(_table(run).path(run.labels))
    run.prove(run.cost)


def look_up_many(run: Run, problems: Sequence[Problem]) -> list[Proven]:
    table = _table(run)
    frames = (problem.goal.frame for problem in problems)
    ways = (
        frame.letters(table.path(frame.labels(problem.tiles)))
        for frame, problem in zip(frames, problems, strict=True)
    )
    return [Proven(Path(letters), len(letters)) for letters in ways]


def prepares(problem: Problem, tables: str) -> list[Need]:
    return [AllBoards(problem.goal.frame.geometry)]


def _table(run: Run) -> ExactTable:
    """Limits are ignored: it is built in a moment."""
    run.tables_used[need := AllBoards(run.frame.geometry)] = None
    if not in_memory(need):
        with run.loading():
            need.load(no_check)
    return need.load(no_check)
