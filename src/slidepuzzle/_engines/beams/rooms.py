"""The widening beams for other rules: they solve the rooms of the construction's plan."""

from __future__ import annotations

import contextlib
import functools
import itertools

import numpy as np

from slidepuzzle._engines.beams import attempts
from slidepuzzle._engines.beams.attempts import FIXED_WORK, WORK_AN_ATTEMPT, Attempts
from slidepuzzle._engines.beams.driver import BEAM, TRACE, run_beam
from slidepuzzle._engines.beams.floor import CLOSED, Floor
from slidepuzzle._engines.beams.pair_score import PairTable
from slidepuzzle._engines.beams.task import NO_BOUND, whole_task
from slidepuzzle._engines.beams.width import AdaptiveWidth
from slidepuzzle._engines.pebbles.engine import construct_solution, fits
from slidepuzzle._engines.pebbles.matching import least_moves
from slidepuzzle._engines.pebbles.plan import Reduction
from slidepuzzle._engines.pebbles.room import Room
from slidepuzzle._engines.pebbles.ways import cells_of, mask_of
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.shortening.route import WINDOWS
from slidepuzzle._model.cells import Shape
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import ANY_NUMBER, Problem
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.worker import Need

# These numbers are choices.
_FAR_CELLS = 36
_FAR_MOVES, _FAR_MOVES_WITH_BLANKS = 160, 400  # the beams move only one blank
_WORK_A_CELL = 100  # what Python does for an attempt or a beam, beside the kernel


def is_far(problem: Problem) -> bool:
    """Whether it is too far from its goal for the search by levels."""
    far = _FAR_MOVES if len(problem.blanks) == 1 else _FAR_MOVES_WITH_BLANKS
    return problem.misplaced() > _FAR_CELLS and fits(problem) and least_moves(problem) > far


def needs(problem: Problem) -> list[Need]:
    return [BEAM, TRACE, WINDOWS]


def prepares(problem: Problem, tables: str) -> list[Need]:
    return [*needs(problem), PairTable("walls"), PairTable("any")]


def improve(run: Run) -> None:
    """Search until a limit, or with a fixed effort if there is none. Only a time limit brings in threads."""
    construct_solution(run)
    if not run.proven:
        run.check()
        work = FIXED_WORK if not run.is_limited else run.node_limit - run.expanded
        attempts.search(run, RoomAttempts, work, run.timed_threads)


class RoomAttempts(Attempts):
    seconds_a_move, seconds_a_copied_move = 2e-6, 1e-6

    def __init__(self, control: AdaptiveWidth, seed: int) -> None:
        super().__init__(control, seed, ANY_NUMBER not in control.run.problem.goal.tiles)
        self._distance = least_moves(self.side.problem)

    @functools.cached_property
    def _whole_plan(self) -> Reduction:
        return Reduction(self.side.problem, self.run.check)

    def distance(self) -> int:
        return self._distance

    def solve_ending(self, tail: int, width: int) -> None:
        start, head, known = self.side.problem, Path(), len(self.best.letters)
        if tail:
            best = self.side.turned(self.best)
            start = start.after(head := Path(best.letters[:-tail], best.targets[:-tail]))
        self.estimate(least_moves(start) if tail else self._distance, tail or known)
        self.control.widest = width
        self.control.charge(WORK_AN_ATTEMPT + _WORK_A_CELL * start.tiles.size)
        if not (self.control.width(0) and fits(start)):  # moves may have led to where no rule decides
            return
        plan = Reduction(start, self.run.check) if tail else self._whole_plan
        is_priced = start.counts_moves and not self.best.targets
        solve_room = functools.partial(self._solve_room, (tail or known) - 1 if is_priced else NO_BOUND)
        with contextlib.suppress(_TooLongError):
            found = plan.solve(solve_room, self.run.check)
            self.run.offer(self.side.turned(Path(head.letters + found.letters, head.targets + found.targets)))

    def _solve_room(self, bound: int, room: Room) -> None:
        """Where a beam stalls, the farthest ear that it leaves unsolved is constructed."""
        control, walk, weight = self.control, room.walk, self.distance_weight()
        while not room.is_solved():
            if control.width(made := len(walk.trail) - 1):
                floor, labels = _floor_of(room, self.run.problem.shape)
                control.charge(_WORK_A_CELL * len(labels))
                task = whole_task(floor, labels, bound - made, None, weight)
                outcome = run_beam(task, control, made)
                if outcome.emptied and bound - made <= task.levels:
                    raise _TooLongError
                cells = itertools.accumulate(
                    outcome.directions.tolist(), floor.beside.item, initial=walk.blank
                )
                walk.go(list(cells)[1:])
            if not room.is_solved():
                room.solve_next()


class _TooLongError(Exception):
    pass


def _floor_of(room: Room, shape: Shape) -> tuple[Floor, Array]:
    """With the label in each cell."""
    walk, kinds = room.walk, dict[int, list[int]]()
    for cell in room.cells:
        kinds.setdefault(walk.kinds[walk.goal.tiles[cell]], []).append(cell)
    goal = [CLOSED] * len(walk.tiles)
    for cells in kinds.values():
        for first in sorted(cells):
            if goal[first] == CLOSED:
                for cell in cells_of(sum(walk.ways.layers(1 << first, mask_of(cells)))):
                    goal[cell] = first
    labels = np.arange(len(goal), dtype=np.int64)
    label_of = {walk.goal.tiles[cell]: goal[cell] for cell in room.cells}
    labels[room.cells] = [label_of[walk.tiles[cell]] for cell in room.cells]
    return Floor(shape, walk.goal.blank, tuple(goal)), labels
