"""Puzzles with other rules: python benchmarks/puzzles.py [--walls FILE] [--seconds S] [--optimal]

FILE has a line for each board of Google's DevQuiz 2011, with its start and its goal; the boards are in
github.com/yatt/google-developer-day-devquiz-2011. Without it, random boards of the same kind are used.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from harness import header, row

import slidepuzzle as sp

CLASSICS = {
    "Project Euler 244": ("_RBB/RRBB/RRBB/RRBB", "_BRB/BRBR/RBRB/BRBR", 32),
    "RATE YOUR MIND PAL": ("RATE/YOUR/MIND/PLA_", "RATE/YOUR/MIND/PAL_", 26),
}


def random_walls(seed):
    """Sides of 3 to 6, a sixth of the cells walled, and a long random walk."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(3, 7, 2)
    cells = np.where(
        rng.random(shape) < 1 / 6, "#", np.arange(1, shape.prod() + 1).reshape(shape).astype(str)
    )
    cells[-1, -1] = "_"
    goal, blank = cells.copy(), tuple(shape - 1)
    for step in rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)], 30_000).tolist():
        cell = blank[0] + step[0], blank[1] + step[1]
        if 0 <= cell[0] < shape[0] and 0 <= cell[1] < shape[1] and cells[cell] != "#":
            cells[blank], cells[cell], blank = cells[cell], "_", cell
    return sp.Puzzle(cells, goal=goal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walls", type=Path, metavar="FILE")
    parser.add_argument("--boards", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--optimal", action="store_true", help="spend the time on proofs")
    parser.add_argument("--quick", action="store_true", help="20 boards")
    options = parser.parse_args()
    count = 20 if options.quick else options.boards
    sp.prepare(random_walls(0))

    header("Puzzle", "Proven in", "Target")
    for name, (start, goal, cost) in CLASSICS.items():
        began, solution = time.perf_counter(), sp.solve(sp.Puzzle(start, goal=goal))
        assert (solution.cost, solution.optimal) == (cost, True)
        row(name, f"{time.perf_counter() - began:.2f} s", "1 s")

    if options.walls:
        lines = [
            line.split()
            for line in options.walls.read_text().splitlines()
            if line and not line.startswith("# ")
        ]
        puzzles = [sp.Puzzle(start, goal=goal) for start, goal in lines[:count]]
    else:
        puzzles = [random_walls(seed) for seed in range(count)]
    solutions, longest = [], 0.0
    for puzzle in puzzles:
        began = time.perf_counter()
        try:
            solutions.append(sp.solve(puzzle, time_limit=options.seconds, optimal=options.optimal or None))
        except sp.SearchLimitError as error:
            solutions.append(error.best)
        longest = max(longest, time.perf_counter() - began)
    assert all(solution.board.apply(solution.shifts).is_solved() for solution in solutions)
    header("Boards with walls", "Proven", "Mean length", "Mean lower bound", "Longest call", "Target")
    row(
        len(puzzles),
        sum(each.optimal for each in solutions),
        f"{statistics.fmean(each.length for each in solutions):.3f}",
        f"{statistics.fmean(each.lower_bound for each in solutions):.3f}",
        f"{longest:.2f} s",
        "DevQuiz at 1 s: 54.0; goal 90% proven",
    )


if __name__ == "__main__":
    main()
