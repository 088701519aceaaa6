"""Some solution at once, then ever wider beams for as long as the effort lasts."""

from __future__ import annotations

import functools
import math

from slidepuzzle._engines.beams import attempts
from slidepuzzle._engines.beams.array_beam import ArrayBeam
from slidepuzzle._engines.beams.attempts import FIXED_WORK
from slidepuzzle._engines.beams.board_attempts import BoardAttempts
from slidepuzzle._engines.beams.driver import BEAM, TRACE, run_beam
from slidepuzzle._engines.beams.floor import Floor
from slidepuzzle._engines.beams.pair_score import OPEN_CELLS, PairTable
from slidepuzzle._engines.beams.stages import solve_in_stages
from slidepuzzle._engines.beams.task import whole_task
from slidepuzzle._engines.beams.weights import StageWeights
from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.construction.engine import CONSTRUCTION, construct_solution
from slidepuzzle._engines.construction.region import Remainder
from slidepuzzle._engines.estimates.start import Start
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.shortening.route import LOOPS, WINDOWS
from slidepuzzle._engines.slides.crossings import CROSSINGS
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime import worker
from slidepuzzle._tables.patterns import ladders
from slidepuzzle._tables.patterns.database import EVALUATION, Database
from slidepuzzle._tables.patterns.partitions import MAX_DEFAULT_CELLS
from slidepuzzle._tables.tiers import up_to


def needs(problem: Problem) -> list[worker.Need]:
    return [BEAM, CONSTRUCTION, TRACE, WINDOWS if problem.counts_moves else CROSSINGS]


def prepares(problem: Problem, tables: str) -> list[worker.Need]:
    geometry = problem.goal.frame.geometry
    found: list[worker.Need] = [
        *needs(problem),
        WINDOWS,
        LOOPS,
        PairTable("open" if geometry.cells <= OPEN_CELLS else "any"),
    ]
    if problem.counts_moves and (ladder := ladders.for_beams(geometry)):
        found += [EVALUATION, *up_to(ladder, tables)]
        found += [PairTable("tables")] * (geometry.cells <= MAX_DEFAULT_CELLS)
    return found


def improve(run: Run) -> None:
    """Search until a limit, or with a fixed effort if there is none.

    Only a time limit brings in more threads, and tables that are not in memory: the rest repeats.
    """
    construct_solution(run)
    database = _database(run)
    if run.proven:
        return
    run.check()
    if not run.is_timed:
        return _search(run, database, FIXED_WORK if run.node_limit == math.inf else run.node_limit, 1)
    wanted = run.problem.counts_moves and run.tables.for_beam(run.frame.geometry, run.time_left)
    if wanted and (wanted.seconds_to_load() or not database):
        requests = [worker.request(wanted), worker.request(EVALUATION)]
        _search(run, database, min(FIXED_WORK / 4, FIXED_WORK * run.time_left / 2), 1)
        if run.proven:
            return
        run.wait_for(requests, run.tables.patience(wanted, run.time_left))
        database = _database(run)
    _search(run, database, math.inf, run.threads)


def search_briefly(run: Run) -> None:
    construct_solution(run)
    if not run.proven:
        _search(run, _database(run), min(FIXED_WORK / 8, run.node_limit - run.expanded), 1)


def search_one_beam(start: Start, width: int, by_heuristic: bool) -> None:
    """One beam, ranked by the start's heuristic or else by the built-in scores. Stages do the rest."""
    run, control = start.run, BeamWidth(start.run, width)
    region, database = Remainder(start.labels, run.frame.geometry), None if by_heuristic else _database(run)
    if by_heuristic and not region.is_solved():
        one_by_one = bool(start.evaluator.in_python) and not start.evaluator.batched
        beam = ArrayBeam(run.frame.geometry, start.evaluator.values, run, run.check, one_by_one)
        region.follow(beam.search(start.labels, width))
    elif database and not region.is_solved():
        task = whole_task(Floor.of(region.geometry), region.labels, database=database)
        region.follow(run_beam(task, control).directions)
    solve_in_stages(region, control, StageWeights())
    start.offer(region.letters(run.frame))


def _database(run: Run) -> Database | None:
    """Prove the bound of the tables that are in memory, and give them if they can guide a beam."""
    database = run.problem.counts_moves and run.tables.in_memory_for_beam(run.frame.geometry)
    if not (database and run.has(EVALUATION)):
        return None
    run.tables_used[database] = None
    run.prove(database.value(run.labels))
    return database if database.geometry.cells <= MAX_DEFAULT_CELLS else None


def _search(run: Run, database: Database | None, work: float, threads: int) -> None:
    attempts.search(run, functools.partial(BoardAttempts, database), work, threads)
