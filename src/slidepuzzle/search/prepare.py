"""Pay ahead of time for what the first ``solve`` would otherwise wait for."""

from __future__ import annotations

from typing import Literal

from slidepuzzle._frame import Geometry
from slidepuzzle._goals import GoalLike
from slidepuzzle._options import ShapeLike, as_choice, as_threads
from slidepuzzle.board import Board
from slidepuzzle.search.limits import Run
from slidepuzzle.search.solution import ProgressCallback
from slidepuzzle.search.solve import EXACT_CELLS
from slidepuzzle.tables import tiers
from slidepuzzle.tables.exact import exact_table
from slidepuzzle.tables.partitions import MAX_DEFAULT_CELLS
from slidepuzzle.tables.store import Tick, share
from slidepuzzle.tables.views import load_patterns

_BUILDS_AT_ONCE = 2  # each needs three times its table's size


def prepare(
    shape: ShapeLike,
    *,
    tables: Literal["default", "large"] = "default",
    goal: GoalLike = None,
    progress: ProgressCallback | None = None,
) -> None:
    """Compile the kernels, and build or load the tables, for boards of this shape and goal.

    This is optional: solvers do the same when they first need to. Later calls use whatever is loaded.

    :param tables: ``"large"`` takes stronger tables that cost more time and memory, such as 7-8 on 4x4.
    """
    as_choice("tables", tables, ("default", "large"))
    solved = Board.solved(shape, goal=goal)
    run = Run(solved, progress=progress)
    geometry = run.frame.geometry
    with run.loading() as tick:
        if geometry.cells <= EXACT_CELLS:
            exact_table(geometry, tick)
            return
        from slidepuzzle.search.anytime.policy import prepare_anytime

        if geometry.cells <= MAX_DEFAULT_CELLS:
            _prepare_proofs(run, geometry, tables, share(tick, 0, 0.95))
            tick = share(tick, 0.95, 1)
        prepare_anytime(solved._goal, tables, tick)


def _prepare_proofs(run: Run, geometry: Geometry, tables: str, tick: Tick) -> None:
    from slidepuzzle.search.proof.pattern_tree import borrow

    tier = tiers.tier_named(geometry, tables)
    load_patterns(tiers.all_patterns(tier), share(tick, 0, 0.85), min(as_threads(None), _BUILDS_AT_ONCE))
    loaded = tier.load(share(tick, 0.85, 1))
    with borrow(loaded.views, loaded.automaton) as tree:
        tree.compile(run.frame.labels(run.board.tiles), run)
