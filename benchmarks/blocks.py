"""Rush Hour and Klotski through solve_many, beside baseline/blocks.c, on one thread. Target 2x, goal 5x.

The folder has rush1000.txt, with lines of Michael Fogleman's database, and klotski30.txt, with lines of three
costs (moves, slides and pieces; -1 if there is no solution), a start and a goal.
"""

import argparse
import functools
import time
from pathlib import Path

from harness import compiled, header, row, run_baseline, side_by_side, timed

import slidepuzzle as sp


def text_of(rows):
    return "/".join(map("".join, rows))


def compare(name, boards, metric, published):
    """An unsolvable board would end solve_many, so those are timed one by one."""
    command = [compiled("blocks"), metric, *["cars"] * boards[0].cars]
    text = "\n".join(f"{text_of(each.tiles)} {text_of(each.goal)}" for each in boards)
    solvable = [each for each, cost in zip(boards, published, strict=True) if cost >= 0]

    def ours():
        costs, seconds = timed(lambda: sp.solve_many(solvable, metric=metric, threads=1))
        began = time.perf_counter()
        for index in (index for index, cost in enumerate(published) if cost < 0):
            (outcome,) = sp.iter_solutions([boards[index]], metric=metric, threads=1)
            costs.insert(index, -1 if isinstance(outcome, sp.UnsolvableError) else outcome)
        assert costs == published, "the costs are not the published ones"
        return costs, seconds + time.perf_counter() - began

    theirs, own = (
        1000 * each / len(boards) for each in side_by_side(lambda: run_baseline(command, text), ours)
    )
    row(name, metric, f"{theirs:.3f}", f"{own:.3f}", f"{theirs / own:.1f}x")


def counts_in(path):
    lines = [line.split() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [[int(word) for word in line if word.lstrip("-").isdigit()] for line in lines]


def make_levels():
    cars = sp.Blocks.rush_hour("BBGoKoCCGoKLHAAoKLHDDIJLoooIJoFFFoEE")
    header("Levels from 12 cars", "Seconds")
    for count, distance in ((10, 10), (10, 20), (10, 30), (31, (5, 35))):
        _, seconds = timed(functools.partial(sp.levels, cars, count, distance=distance, rng=1))
        row(f"{count} at {distance}", f"{seconds:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rush, klotski = folder / "rush1000.txt", folder / "klotski30.txt"
    cars, layouts = sp.read_puzzles(rush), sp.read_puzzles(klotski, blocks=True)
    sp.prepare(cars[0])
    header("Boards", "Metric", "blocks.c, ms a board", "slidepuzzle, ms a board", "Ratio")
    compare(f"{len(cars):,} of Rush Hour", cars, "slides", [counts[0] for counts in counts_in(rush)])
    for index, metric in enumerate(("moves", "slides", "pieces")):
        compare(
            f"{len(layouts)} of Klotski", layouts, metric, [counts[index] for counts in counts_in(klotski)]
        )
    make_levels()


if __name__ == "__main__":
    main()
