"""Look for the solution with beams before an iteration of a proof has to."""

from __future__ import annotations

import itertools

from slidepuzzle._kernels.pattern_opening import MAX_BOUND
from slidepuzzle._threads import map_on_threads
from slidepuzzle.search.limits import Run
from slidepuzzle.search.proof.planning import Plan
from slidepuzzle.tables.views import load_views

_SHARE = 0.08  # of the iteration's time
_NODES_A_BEAM_NODE = 4.0  # in time
_NARROWEST, _WIDEST = 100, 150_000
_MOST_BEAMS = 8
_AT_ONCE = 2  # for the sake of memory


def find_first(run: Run, ranking: list[Plan], bound: int, threads: int) -> None:
    """Run a beam for each of the best plans, from both ends in turn, and offer what they find to ``run``."""
    from slidepuzzle.search.anytime.pattern_beam import find_within

    total = ranking[0].nodes * _SHARE / _NODES_A_BEAM_NODE / bound
    sides = ([plan for plan in ranking if plan.side.inverse == inverse] for inverse in (False, True))
    plans = [plan for pair in itertools.zip_longest(*sides) for plan in pair if plan]
    plans = plans[: min(_AT_ONCE * (1 + int(total / _WIDEST / _AT_ONCE)), _MOST_BEAMS)]
    width = int(min(total / len(plans), _WIDEST))
    if width < _NARROWEST:
        return

    def beam(plan: Plan) -> None:
        if run.proven:
            return
        within = MAX_BOUND if run.best is None else min(len(run.best) - 2, MAX_BOUND)
        views = load_views(plan.problem.geometry, plan.problem.partitions)
        directions = find_within(run, plan.problem.labels, views, within, width)
        if directions is not None:
            run.offer(plan.side.moves(directions))

    map_on_threads(min(threads, _AT_ONCE), beam, plans, run.check)
