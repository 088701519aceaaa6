"""Mean solution lengths under time limits, against their targets.

    python benchmarks/anytime.py                      every row that needs no outside files
    python benchmarks/anytime.py --deepcubea DIR      and DeepCubeA's boards
    python benchmarks/anytime.py --rows 10x10 --boards 3 --seconds 0.1 10
    python benchmarks/anytime.py --plot               docs/images/anytime.png, instead of the table

DIR holds deepcubea24.txt, deepcubea35.txt and deepcubea48.txt: a line for each board with its number,
the length that DeepCubeA found, and its tiles. The boards are in github.com/forestagostinelli/DeepCubeA.
Each row runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

import slidepuzzle as sp
from slidepuzzle import lab

PLOT = Path(__file__).parents[1] / "docs" / "images" / "anytime.png"
PLOT_SIDES = (5, 7, 10, 20)
PLOT_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3)
PLOT_BOARDS = 5
QUICK_BOARDS, QUICK_SECONDS = 2, 1.0


class Row(NamedTuple):
    source: str
    side: int
    boards: int
    seconds: float
    target: float | None
    megabytes: int | None = None


ROWS = {
    "korf-felner-20ms": Row("korf_felner50", 5, 50, 0.02, 110),
    "korf-felner-1s": Row("korf_felner50", 5, 50, 1, 102.5),
    "deepcubea24": Row("deepcubea24", 5, 30, 2, 90.37),
    "deepcubea35": Row("deepcubea35", 6, 30, 10, 128.33),
    "deepcubea48": Row("deepcubea48", 7, 30, 10, 247.5),
    "10x10": Row("random", 10, 20, 1, 1005),
    "20x20": Row("random", 20, 10, 2, 17_000),
    "100x100": Row("random", 100, 3, 5, 1_580_000, megabytes=500),
}


def boards_of(row, folder):
    """The boards, and the name and mean of the lengths to compare with."""
    if row.source == "random":
        boards = [sp.Board.random(row.side, rng=seed) for seed in range(row.boards)]
        return boards, "Manhattan", statistics.fmean(sp.heuristics.manhattan(boards))
    if row.source.startswith("deepcubea"):
        table = np.loadtxt(folder / f"{row.source}.txt", dtype=int)[: row.boards]
        return [sp.Board(line[2:].reshape(row.side, -1)) for line in table], "DeepCubeA", table[:, 1].mean()
    suite = lab.suite(row.source)[: row.boards]
    return list(suite), "optimal", statistics.fmean(suite.lengths)


def solve_all(boards, seconds, threads):
    """The mean length and the longest time."""
    lengths, times = [], []
    for board in boards:
        began = time.perf_counter()
        solution = sp.solve(board, optimal=False, time_limit=seconds, threads=threads)
        times.append(time.perf_counter() - began)
        if not board.apply(solution.moves).is_solved():
            raise SystemExit(f"a wrong solution for {board!r}")
        lengths.append(solution.length)
    return statistics.fmean(lengths), max(times)


def measure(row, options):
    boards, other, compared = boards_of(row, options.deepcubea)
    sp.prepare(row.side, goal=boards[0].goal.tiles, tables=options.tables)
    length, longest = solve_all(boards, row.seconds, options.threads)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    target = verdict = "-"
    if row.target is not None:
        target = f"{row.target:,}" + (f", {row.megabytes} MB" if row.megabytes else "")
        on_time = longest <= row.seconds + max(0.02, row.seconds / 10)
        met = length <= row.target and on_time and megabytes <= (row.megabytes or megabytes)
        verdict = "yes" if met else "NO"
    return (
        f"| {row.source}, {row.side}x{row.side} | {len(boards)} | {row.seconds:g} s | {longest:.3f} s "
        f"| {length:,.2f} | {target} | {verdict} | {other} {compared:,.2f} | {megabytes:,.0f} MB |"
    )


def chosen_rows(options):
    """A target holds only for its own time and boards."""
    for name in options.rows or ROWS:
        full = ROWS[name]
        if full.source.startswith("deepcubea") and options.deepcubea is None:
            print(f"skipping {name}: it needs --deepcubea DIR", file=sys.stderr)
            continue
        boards = options.boards or (QUICK_BOARDS if options.quick else full.boards)
        for seconds in options.seconds or [
            min(full.seconds, QUICK_SECONDS) if options.quick else full.seconds
        ]:
            row = full._replace(boards=boards, seconds=seconds)
            yield row if row == full else row._replace(target=None)


def plot(options):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    times = options.seconds or PLOT_SECONDS[: 3 if options.quick else None]
    count = options.boards or (QUICK_BOARDS if options.quick else PLOT_BOARDS)
    for side in PLOT_SIDES:
        boards, _, distance = boards_of(Row("random", side, count, 0, None), None)
        sp.prepare(side, tables=options.tables)
        lengths = [solve_all(boards, seconds, options.threads)[0] for seconds in times]
        label = f"{side}x{side}: {lengths[0]:,.0f} to {lengths[-1]:,.0f} moves"
        axes.plot(times, np.divide(lengths, distance), marker="o", label=label)
        print(label, flush=True)
    axes.set(xscale="log", xlabel="time limit", ylabel="mean length / Manhattan distance")
    axes.set_title(f"More time buys shorter solutions ({count} random boards of each size)")
    axes.set_xticks(times, [f"{seconds:g} s" for seconds in times])
    axes.minorticks_off()
    axes.set_ylim(bottom=1)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(options.plot, dpi=110)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="two boards a row, and at most a second each")
    parser.add_argument("--deepcubea", type=Path, metavar="DIR")
    parser.add_argument("--rows", nargs="+", choices=ROWS)
    parser.add_argument("--boards", type=int, help="only the first so many of each row")
    parser.add_argument("--seconds", type=float, nargs="+", help="these time limits instead")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--tables", choices=("default", "large"), default="default")
    parser.add_argument("--plot", type=Path, nargs="?", const=PLOT, metavar="FILE")
    options = parser.parse_args()
    if options.plot:
        plot(options)
        return
    print("| Boards | Count | Limit | Longest | Mean length | Target | Met | Compare | Peak memory |")
    print("| --- " * 9 + "|", flush=True)
    for row in chosen_rows(options):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print(pool.submit(measure, row, options).result(), flush=True)


if __name__ == "__main__":
    main()
