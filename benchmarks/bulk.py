"""From file to file, time grows linearly, and solving takes most of a run of 4x4 boards.

Usage: python benchmarks/bulk.py [--quick]
"""

import argparse
import csv
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import header, row, whole_process

import slidepuzzle as sp
from slidepuzzle.cli import results
from slidepuzzle.cli.solving import Solver
from slidepuzzle.cli.sources import open_all, rules_of

SLACK = 1.2  # times what linear growth would give
MOST_FOR_SHARES = 100_000  # the stages are timed apart, which holds every board in memory


def write_boards(path, side, count):
    """A table of random solvable boards."""
    rng = np.random.default_rng(0)
    with open(path, "w") as file:
        file.write("id,board\n")
        file.writelines(f"{number},{sp.Board.random(side, rng=rng).format()}\n" for number in range(count))


def file_to_file(path, output, count):
    """The seconds and peak megabytes of the whole command."""
    _, seconds, megabytes = whole_process(["-m", "slidepuzzle", "solve", str(path), "-o", str(output)])
    with open(output, encoding="utf-8-sig", newline="") as file:
        assert sum(line["optimal"] == "True" for line in csv.DictReader(file)) == count
    return seconds, megabytes


def shares(path, output):
    """The shares of reading, solving and writing, each timed alone."""
    began = time.perf_counter()
    (source,) = open_all([str(path)], rules_of())
    boards = list(source.boards)
    read = time.perf_counter()
    solver = Solver("moves", None, None, None, None, None)
    outcomes = []
    solver.run(iter(boards), outcomes.append)
    solved = time.perf_counter()

    def replay(given, deliver):
        for _, outcome in zip(given, outcomes, strict=True):
            deliver(outcome)

    solver.run = replay
    results.write_solutions(str(output), [source._replace(boards=iter(boards))], solver, "tile", False, False)
    times = np.diff([began, read, solved, time.perf_counter()])
    return [f"{share:.0%}" for share in times / times.sum()]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="a hundredth as many boards")
    scale = 100 if parser.parse_args().quick else 1
    header("Shape", "A tenth", "All", "Peak memory", "Growth", "Target", "Reading", "Solving", "Writing")
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder) / "in.csv", Path(folder) / "results.csv"
        for side, count in ((3, 1_000_000 // scale), (4, 100_000 // scale)):
            sp.prepare(side, tables="large" if scale == 1 else "default")
            runs = []
            for size in (count // 10, count):
                write_boards(path, side, size)
                runs.append((size, *file_to_file(path, output, size)))
                if size <= MOST_FOR_SHARES:
                    stages = shares(path, output)
            times = [f"{size:,} in {seconds:.1f} s" for size, seconds, _ in runs]
            growth, target = f"{runs[1][1] / runs[0][1]:.1f}x", f"at most {10 * SLACK:.0f}x"
            row(f"{side}x{side}", *times, f"{runs[1][2]:.0f} MB", growth, target, *stages)


if __name__ == "__main__":
    main()
