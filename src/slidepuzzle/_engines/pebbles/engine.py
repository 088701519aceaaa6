"""The constructive solver for other rules than the textbook's."""

from __future__ import annotations

from slidepuzzle._engines.pebbles.matching import least_cost
from slidepuzzle._engines.pebbles.plan import Reduction
from slidepuzzle._engines.pebbles.room import Room
from slidepuzzle._engines.run import Run
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.solvability import verdict


def fits(problem: Problem) -> bool:
    return bool(verdict(problem).solvable)


def construct_solution(run: Run) -> None:
    """Offer a solution, and prove a cheap bound. Limits do not apply, but cancelling does."""
    if not run.lower_bound:
        run.prove(least_cost(run.problem))
    if run.best is None:
        run.offer(Reduction(run.problem, run.check_cancelled).solve(Room.solve, run.check_cancelled))
