"""The first thresholds of a proof under pattern databases, in one kernel. Most boards end here."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from slidepuzzle._engines.engine import Proven
from slidepuzzle._engines.proof.opening_kernel import FULL
from slidepuzzle._engines.proof.tree import OPENING, ROOTS, Tree, borrow
from slidepuzzle._engines.run import Run
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.worker import Need
from slidepuzzle._tables.patterns import ladders
from slidepuzzle._tables.patterns.database import Database
from slidepuzzle._tables.patterns.ladders import Partitions
from slidepuzzle._tables.patterns.partitions import MAX_DEFAULT_CELLS
from slidepuzzle._tables.tiers import Tier, at_hand, up_to


def needs(problem: Problem) -> list[Need]:
    return [OPENING, ROOTS, at_hand(ladders.for_proofs(problem.goal.frame.geometry))]


def prepares(problem: Problem, tables: str) -> list[Need]:
    """On larger boards few proofs can finish, so they pay for their own."""
    if problem.tiles.size > MAX_DEFAULT_CELLS:
        return []
    tiers = up_to(ladders.for_proofs(problem.goal.frame.geometry), tables)
    return [OPENING, ROOTS, ladders.with_inverses(tiers[-1]), *tiers]


def search(run: Run) -> None:
    ladder, room = ladders.for_proofs(run.frame.geometry), run.tuning.opening_nodes
    tier = run.tables.for_proof(ladder, 0, run.time_left, run.waits)
    if (checkpoint := run.checkpoint) is not None:
        checkpoint.save(checkpoint.unfinished)
        if checkpoint.is_resumed:
            # An opening cannot be resumed, and might fill every run.
            room = min(room, run.tuning.fewest_subtrees)
        if checkpoint.preparation.is_stalled:
            with run.loading():  # no run has had the time for the cheapest tables, so this one takes it
                tier.load(no_check)
    run.tables.record(ladder, search_with(run, tier, room))


def search_with(run: Run, tier: Tier[Partitions], room: int | None = None) -> float:
    """Return the seconds that it took."""
    tables, began = load(run, tier), run.clock.now()
    with borrow(*tables) as tree:

        def check(fraction: float | None = None) -> None:
            run.prove(tree.threshold)
            run.check()

        directions = tree.open(run.labels, room or run.tuning.opening_nodes, run, check)
        run.prove(tree.threshold)
        if directions is not None:
            run.offer_directions(directions)
    return run.clock.now() - began


def search_many(run: Run, problems: Sequence[Problem]) -> list[Proven | None]:
    frames = [problem.goal.frame for problem in problems]
    labels = np.array([frame.labels(problem.tiles) for frame, problem in zip(frames, problems, strict=True)])
    with opened(run, labels) as (tree, results):
        return [
            None
            if length == FULL
            else Proven(Path(frames[index].letters(tree.path(index, length))), length, expanded, generated)
            for index, (length, expanded, generated, _) in enumerate(results.tolist())
        ]


@contextlib.contextmanager
def opened(run: Run, labels: Array, *, every_move: bool = False) -> Iterator[tuple[Tree, Array]]:
    """Search the openings of up to ``MAX_BOARDS`` rows of labels. Give the tree, and their results in it."""
    ladder = ladders.for_proofs(run.frame.geometry)
    tables, began = load(run, run.tables.for_proof(ladder, run.seconds_ahead, run.time_left)), run.elapsed
    with borrow(*tables) as tree:
        results = tree.open_each(labels, run.tuning.opening_nodes, run, run.check, every_move=every_move)
        run.tables.record(ladder, run.elapsed - began)
        yield tree, results


def load(run: Run, tier: Tier[Partitions]) -> tuple[Database, Array]:
    with run.loading() as check:
        database, automaton = tier.load(check)
    run.tables_used[database] = None
    return database, automaton
