"""Large puzzles with other rules: python benchmarks/large_puzzles.py [--quick]

Lengths under a time limit beside the open board's, and the time to a first solution on awkward floors.
"""

import argparse
import statistics
import time

import numpy as np
from harness import header, row

import slidepuzzle as sp


def numbered(is_open, blanks=1):
    cells, tiles = np.full(is_open.shape, "#", object), np.count_nonzero(is_open) - blanks
    cells[is_open] = [*range(1, tiles + 1), *["_"] * blanks]
    return sp.Puzzle(cells.tolist())


def walled(side, walls, seed, blanks=1):
    """A blank keeps at least half of the board in reach."""
    rng = np.random.default_rng(seed)
    while True:
        is_open = np.ones(side * side, bool)
        is_open[rng.choice(side * side - blanks, walls, replace=False)] = False
        puzzle = numbered(is_open.reshape(side, side), blanks).shuffled(rng=rng)
        if np.count_nonzero(np.array(puzzle.tiles) != puzzle.goal) > side * side / 2:
            return puzzle


def in_pairs(seed, scattered):
    """The open board of this seed, with one label for each two tiles."""
    board, labels = sp.Board.random(10, rng=seed), np.arange(99) // 2 + 1
    labels = np.append(0, np.random.default_rng(seed).permutation(labels) if scattered else labels)
    return sp.Puzzle(labels[board.tiles], goal=labels[board.goal.tiles])


LENGTHS = {
    "10x10, open": (lambda seed: sp.Board.random(10, rng=seed), None),
    "10x10, 5 walls": (lambda seed: walled(10, 5, seed), "1.5; goal 1.1"),
    "10x10, 5 walls and 2 blanks": (lambda seed: walled(10, 5, seed, 2), "-"),
    "10x10, pairs that end side by side": (lambda seed: in_pairs(seed, False), "0.9; goal 0.75"),
    "10x10, pairs that end anywhere": (lambda seed: in_pairs(seed, True), "0.9; goal 0.75"),
    "14x14, open": (lambda seed: sp.Board.random(14, rng=seed), None),
    "14x14, 4 walls": (lambda seed: walled(14, 4, seed), "1.5; goal 1.1"),
}


def floor(shape, walls, gaps=()):
    is_open = np.ones(shape, bool)
    for value, parts in ((False, walls), (True, gaps)):
        for part in parts:
            is_open[part] = value
    return is_open


AT = np.s_
FLOORS = {
    "6x5 of three corridors": (floor((5, 6), [AT[1::2, 1:-1]]), 1),
    "16x16, 5 walls": (floor((16, 16), [(1, 1), (4, 9), (8, 3), (11, 14), (14, 6)]), 1),
    "16x16, two rooms with a door, 4 blanks": (floor((16, 16), [AT[:, 8]], [(8, 8)]), 4),
    "16x16, a lattice, 3 blanks": (floor((16, 16), [AT[1::2, 1::2]]), 3),
    "3x85, a ring, 3 blanks": (floor((3, 85), [AT[1, 1:-1]]), 3),
    "3x85, a ring with a rung": (floor((3, 85), [AT[1, 1:-1]], [(1, 40)]), 1),
    "4x64, a ring with a niche, 2 blanks": (floor((4, 64), [AT[1, 1:-1], AT[3]], [(3, 5)]), 2),
    "2x128, a comb, 4 blanks": (floor((2, 128), [AT[1, ::2]]), 4),
    "2x128, a corridor with a niche, 70 blanks": (floor((2, 128), [AT[1]], [(1, 64)]), 70),
}


def solved(face, seconds):
    began, solution = time.perf_counter(), sp.solve(face, time_limit=seconds)
    seconds = time.perf_counter() - began
    assert face.apply(solution.shifts if isinstance(face, sp.Puzzle) else solution.moves).is_solved()
    return solution.length, solution.lower_bound, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="2 boards a row, in place of 10")
    seeds = range(2 if parser.parse_args().quick else 10)
    sp.prepare(10)
    sp.prepare(walled(10, 5, 0))

    header("Given 2 s", "Mean length", "Mean lower bound", "Beside the open board", "Target")
    for name, (make, target) in LENGTHS.items():
        length, bound, _ = map(statistics.fmean, zip(*(solved(make(seed), 2) for seed in seeds), strict=True))
        if target is None:
            plain = length
        row(name, f"{length:,.0f}", f"{bound:,.0f}", f"{length / plain:.2f}", target or "-")

    header("First solution", "Moves", "Seconds", "Target")
    for name, (is_open, blanks) in FLOORS.items():
        length, _, seconds = solved(numbered(is_open, blanks).shuffled(rng=1), 0)
        row(name, f"{length:,}", f"{seconds:.3f}", "1; goal 0.1")

    header("Limit", "Longest call", "Target")
    longest = max(solved(walled(16, 5, seed), 0.05)[2] for seed in seeds)
    row("16x16, 5 walls, `time_limit=0.05`", f"{longest:.3f} s", "0.07 s")


if __name__ == "__main__":
    main()
