"""Look for the solution with beams before an iteration of a proof has to.

A proof's beams form one series: from the board and from its inverse in turn, and ever wider. The two ends
fail on different boards, so a pair finds more than one beam of twice the width.
"""

from __future__ import annotations

from collections.abc import Callable

from slidepuzzle._engines.beams import driver
from slidepuzzle._engines.proof.opening_kernel import MAX_THRESHOLD
from slidepuzzle._engines.proof.planning import SECONDS_A_NODE, Strategy
from slidepuzzle._engines.proof.preparation import Preparation
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.side import Side
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._tables.patterns.database import load_database

# These numbers are choices. A solution that a beam finds spares about half of an iteration.
_SHARE_OF_A_RUN = 0.4  # for one beam, where a checkpoint joins runs
_NODES_A_BEAM_NODE = 10.0  # in time
_DISTANCE_WEIGHTS = (1.0, 0.9, 1.1)


def find_first(
    run: Run,
    strategy: Strategy,
    threshold: int,
    threads: int,
    preparation: Preparation,
    *,
    across_runs: bool = False,
    on_beam: Callable[[], None] = lambda: None,
    find_within: Callable[..., Array | None] = driver.find_within,
) -> bool:
    """Go on with the series while it is cheap beside the iteration, until ``run.best`` is shorter.

    Return whether it is. ``preparation`` counts the beams, and ``on_beam`` is called after each.
    """
    within = min(run.cost - 2, MAX_THRESHOLD)
    share, widths = run.tuning.beam_shares[within > threshold], run.tuning.beam_widths

    def beam(number: int) -> None:
        if run.cost <= min(within, threshold):
            return
        side, width = Side.of(run.problem, number % 2 == 1), widths[number // 2]
        if across_runs:
            seconds_a_node = SECONDS_A_NODE * _NODES_A_BEAM_NODE
            width = 1 + int(
                preparation.fit(run, width * threshold, seconds_a_node, _SHARE_OF_A_RUN) / threshold
            )
        geometry, distance_weight = (
            side.frame.geometry,
            _DISTANCE_WEIGHTS[number // 2 % len(_DISTANCE_WEIGHTS)],
        )
        has_tables = side.inverse == strategy.side.inverse
        database = load_database(geometry, strategy.spec.partitions) if has_tables else None
        directions = find_within(run, side.labels, geometry, within, width, database, distance_weight)
        if directions is not None:
            run.offer(side.path(directions))
        preparation.beams = max(preparation.beams, number + 1)
        on_beam()

    while (number := preparation.beams) < 2 * len(widths):
        if widths[number // 2] * threshold * _NODES_A_BEAM_NODE > share * strategy.nodes:
            break
        map_on_threads(threads, beam, range(number, number // 2 * 2 + 2), run.check)
        if run.cost <= within:
            return True
    return False
