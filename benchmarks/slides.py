"""Fewest slides on random 15-puzzles, beside baseline/slides.c, on one thread. Target 4x, goal 10x."""

import argparse

from harness import WORK, compiled, header, row, run_baseline, side_by_side, timed

import slidepuzzle as sp


def baseline(boards):
    """The slides and the seconds of slides.c, without its building and loading."""
    return run_baseline([compiled("slides"), WORK], "\n".join(board.format("flat") for board in boards))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="20 boards once, not 100 three times")
    count, rounds = (20, 1) if parser.parse_args().quick else (100, 3)
    boards = [sp.Board.random(4, rng=1000 + seed, goal="blank-first") for seed in range(count)]
    sp.prepare(4, tables="large", goal="blank-first", metric="slides")
    theirs, ours = side_by_side(
        lambda: baseline(boards),
        lambda: timed(lambda: [sp.solve(board, metric="slides", threads=1) for board in boards]),
        rounds=rounds,
    )
    header("Boards", "slides.c, ms a board", "slidepuzzle, ms a board", "Ratio")
    row(count, f"{1000 * theirs / count:.1f}", f"{1000 * ours / count:.1f}", f"{theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
