"""Optimal 24-puzzles from Korf and Felner's 50: python benchmarks/optimal24.py [--quick | --all]

By default, the ten easiest beside the C baseline, on two threads and on two Dask workers.
With --all, each of the 50 on two threads. Stop that with Ctrl-C or --minutes: the same command goes on from
there. Delete benchmarks/_work/korf_felner50-* to start again.
"""

import argparse
import json
import math
import resource
import time

from harness import WORK, baseline, header, row, side_by_side, timed

import slidepuzzle as sp
from slidepuzzle import lab

SUITE = lab.suite("korf_felner50")
EASIEST = [1, 13, 25, 28, 30, 32, 37, 38, 40, 44]


def compare(numbers, rounds, with_baseline):
    from distributed import Client, LocalCluster

    suite = SUITE.select(numbers)

    def side(**options):
        def solve_all():
            lengths, seconds = timed(lambda: [sp.solve(board, optimal=True, **options) for board in suite])
            assert tuple(lengths) == suite.lengths
            return lengths, seconds

        return solve_all

    header(f"Boards {', '.join(map(str, numbers))}", "Seconds", "Speed-up", "Target")
    sides = [side(threads=1), side(threads=2)] + [lambda: baseline(list(suite))] * with_baseline
    one, two, *theirs = side_by_side(*sides, rounds=rounds)
    if theirs:
        row("the baseline", f"{theirs[0]:.1f}", "", "")
    row("one thread", f"{one:.1f}", f"{theirs[0] / one:.1f}x the baseline" if theirs else "", "8x")
    row("two threads", f"{two:.1f}", f"{one / two:.2f}x one thread", "1.8x")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        client.run(sp.prepare, 5)
        one, workers = side_by_side(
            side(threads=1), side(executor=client.get_executor(pure=False)), rounds=rounds
        )
    row("two Dask workers", f"{workers:.1f}", f"{one / workers:.2f}x one thread ({one:.1f} s)", "1.5x")


def prove_all(folder, minutes):
    """A board's seconds add up over the runs that worked on it. The processor's count both threads."""
    folder.mkdir(parents=True, exist_ok=True)
    deadline, total = time.perf_counter() + 60 * minutes, 0.0
    header("Board", "Length", "Nodes expanded", "Seconds", "Processor seconds")
    for number, board, length in zip(SUITE.numbers, SUITE, SUITE.lengths, strict=True):
        path, checkpoint = folder / f"{number}.json", folder / f"{number}.checkpoint"
        record = json.loads(path.read_text()) if path.exists() else {"seconds": 0, "processor": 0}
        if "expanded" not in record:
            began, used = time.perf_counter(), time.process_time()
            try:
                limit = max(0, deadline - began)
                solution = sp.solve(board, threads=2, checkpoint=checkpoint, time_limit=limit)
                assert solution.optimal
                assert solution.length == length
                assert board.apply(solution.moves).is_solved()
                record["expanded"] = solution.stats.expanded
            except (sp.SearchLimitError, KeyboardInterrupt):
                return print(f"\nStopped in board {number}. Run the same command to go on.")
            finally:
                record["seconds"] += time.perf_counter() - began
                record["processor"] += time.process_time() - used
                path.write_text(json.dumps(record))
        total += record["seconds"]
        row(
            number,
            length,
            f"{record['expanded']:,}",
            f"{record['seconds']:.1f}",
            f"{record['processor']:.1f}",
        )
    return print(f"\nAll 50 proven in {total / 60:.1f} min (goal: 60)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="only boards 38 and 40")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of so many")
    parser.add_argument("--no-baseline", action="store_true", help="leave out the baseline, which is slow")
    parser.add_argument("--tables", choices=["default", "large"], default="default")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--minutes", type=float, default=math.inf, help="with --all: stop after so many")
    options = parser.parse_args()
    sp.prepare(5, tables=options.tables)
    if options.all:
        prove_all(WORK / f"korf_felner50-{options.tables}", options.minutes)
    else:
        compare([38, 40] if options.quick else EASIEST, options.rounds, not options.no_baseline)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"\nPeak memory: {peak:.0f} MB (target with the default tables: 1 GB)")


if __name__ == "__main__":
    main()
