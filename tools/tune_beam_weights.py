"""Search for better beam weights, one weight at a time, on seeded random boards.

    python tools/tune_beam_weights.py line --side 9
    python tools/tune_beam_weights.py sort --side 20 --boards 5

It starts from the weights in ``_engines/beams/weights.py``, which are choices and not its output. It prints
each gain, and at the end both sets' mean lengths on fresh boards: trust only a gain that shows there.
The seed is 0 unless given, and a run repeats. With the defaults it takes about 15 s on one core.
"""

from __future__ import annotations

import argparse
import statistics
import time

import numpy as np

from slidepuzzle import Board
from slidepuzzle._engines.beams.stages import solve_in_stages
from slidepuzzle._engines.beams.weights import StageWeights, Weights
from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.construction.region import Remainder
from slidepuzzle._engines.run import Run


def length(board: Board, weights: Weights, options: argparse.Namespace) -> int:
    """The moves that beams take with these weights in the chosen stage, and the standard ones elsewhere."""
    run, stages = Run(board._problem), StageWeights()
    geometry = run.frame.geometry
    region, control = Remainder(run.labels, geometry), BeamWidth(run, options.width)
    stages = stages._replace(sort=weights) if options.stage == "sort" else stages._replace(line=weights)
    solve_in_stages(region, control, stages)
    return len(region.letters(run.frame))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["sort", "line"])
    for name, default in {"side": 9, "boards": 20, "width": 200, "rounds": 3, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    options, began = parser.parse_args(), time.perf_counter()
    rng = np.random.default_rng(options.seed)
    tuning, fresh = ([Board.random(options.side, rng=rng) for _ in range(options.boards)] for _ in range(2))

    def mean(weights: Weights, boards: list[Board]) -> float:
        return statistics.fmean(length(board, weights, options) for board in boards)

    best = first = getattr(StageWeights(), options.stage)
    least = mean(first, tuning)
    for number in range(options.rounds):
        change = 0.4 / 2**number
        for name in Weights._fields:
            for factor in (1 + change, 1 - change):
                trial = best._replace(**{name: round(getattr(best, name) * factor)})
                if trial != best and (found := mean(trial, tuning)) < least:
                    best, least = trial, found
                    print(f"{least:.2f} moves: {best}", flush=True)
    print(f"fresh boards: {mean(first, fresh):.2f} moves at the start, {mean(best, fresh):.2f} with {best}")
    print(f"seed {options.seed}, {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
