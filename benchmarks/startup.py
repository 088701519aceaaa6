"""First runs, table builds and 8-puzzles: python benchmarks/startup.py [--quick]

To compare with the slidingpuzzle package, first run: pip install --no-deps slidingpuzzle
"""

import argparse
import importlib.util
import tempfile
import time
from pathlib import Path

from harness import header, row, whole_process

import slidepuzzle as sp


def best_of_three(arguments, cache):
    return min(whole_process(arguments, cache)[1] for _ in range(3))


def processes(quick):
    def solve(side):
        return ["-m", "slidepuzzle", "solve", sp.Board.random(side, rng=0).format()]

    with tempfile.TemporaryDirectory() as cache:
        row("`slidepuzzle --help`", f"{best_of_three(['-m', 'slidepuzzle', '--help'], cache):.2f} s", "0.3 s")
        row("a random 3x3, the first time ever", f"{whole_process(solve(3), cache)[1]:.2f} s", "0.5 s")
        row("a random 4x4, the first time ever", f"{whole_process(solve(4), cache)[1]:.1f} s", "15 s")
        row("a random 4x4, after that", f"{best_of_three(solve(4), cache):.2f} s", "2 s")
        if quick:
            return
        row("a random 5x5, the first time ever", f"{whole_process(solve(5), cache)[1]:.1f} s", "")
        row("a random 5x5, after that", f"{best_of_three(solve(5), cache):.2f} s", "")
    for work, build, target in [
        ("7-8", ["4", "--large"], "30 s, 1 GB, 200 MB on disk"),
        ("the default 5x5 tables", ["5"], "30 s"),
    ]:
        with tempfile.TemporaryDirectory() as cache:
            arguments = ["-m", "slidepuzzle", "tables", "build", *build]
            _, first, _ = whole_process(arguments, cache)
            tables = list(Path(cache).glob("tables/*"))
            disk = sum(path.stat().st_size for path in tables) / 1e6
            for path in tables:
                path.unlink()
            _, seconds, peak = whole_process(arguments, cache)
            figure = f"{seconds:.0f} s ({first:.0f} s with compiling), {peak:.0f} MB, {disk:.0f} MB on disk"
            row(f"building {work}", figure, target)


def seconds_each(solve, boards):
    solve(boards[0])
    began = time.perf_counter()
    lengths = [solve(board) for board in boards]
    return (time.perf_counter() - began) / len(boards), lengths


def eight_puzzles(quick):
    header("Random 3x3 boards", "Time each", "Optimal", "Target")
    boards = [sp.Board.random(3, rng=seed) for seed in range(5000)]
    seconds, lengths = seconds_each(lambda board: sp.solve(board).length, boards)
    row("slidepuzzle", f"{seconds * 1e6:.0f} µs", "all", "100 µs")
    if importlib.util.find_spec("slidingpuzzle"):
        import slidingpuzzle

        def solve(board):
            return len(slidingpuzzle.search(slidingpuzzle.from_rows(*board.tiles.tolist())).solution)

        seconds, theirs = seconds_each(solve, boards[: 10 if quick else 100])
        optimal = sum(ours == length for ours, length in zip(lengths, theirs, strict=False))
        row("slidingpuzzle, its default A*", f"{seconds * 1e3:.0f} ms", f"{optimal} of {len(theirs)}", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="build no large tables")
    quick = parser.parse_args().quick
    header("A whole process", "Figure", "Target")
    processes(quick)
    eight_puzzles(quick)


if __name__ == "__main__":
    main()
