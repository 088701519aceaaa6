"""Games and maps against their targets: python benchmarks/games.py [--quick]"""

import argparse
import statistics
import time

import numpy as np

import slidepuzzle as sp
from slidepuzzle.games import Fifteen, Maze
from slidepuzzle.grid import Grid

FRAME_SECONDS = 1 / 60
UNITS = {"µs": 1e-6, "ms": 1e-3, "s": 1}


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_time(work, repeats):
    return statistics.median(timed(work) for _ in range(repeats))


def move(side):
    """The mean over legal moves at random, whole lines among them, with a plan to keep up."""
    rng = np.random.default_rng(0)
    game = Fifteen.shuffled(side, rng=rng)
    game.hint()
    tiles = []
    for _ in range(5000):
        tiles.append(int(rng.choice(game.legal_moves())))
        game.move(tiles[-1])
    game.restart()
    return timed(lambda: [game.move(tile) for tile in tiles]) / len(tiles)


def slowest_hint(side):
    game = Fifteen.shuffled(side, rng=1)
    times = []
    while game.step():
        times.append(timed(game.hint))
    return max(times)


def latest_frame(seconds):
    """A 60 Hz loop beside one long search, and then beside the short searches behind hints."""
    job = sp.solve_in_background(sp.Board.random(5, rng=2), time_limit=seconds)
    lateness = []
    run_frames(lambda: not job.done(), lateness)
    assert job.result().moves
    for seed in range(20):
        game = Fifteen.shuffled(5, rng=seed)
        run_frames(lambda game=game: game.hint(wait=False) is None, lateness)
    return max(lateness)


def latest_idle_frame(seconds):
    """What the operating system alone does to the same loop."""
    end, lateness = time.perf_counter() + seconds, []
    run_frames(lambda: time.perf_counter() < end, lateness)
    return max(lateness)


def run_frames(busy, lateness):
    """Record how long after it was due each frame had done its work."""
    due, going = time.perf_counter(), True
    while going:
        due = max(due + FRAME_SECONDS, time.perf_counter())
        time.sleep(max(0, due - time.perf_counter()))
        going = busy()
        lateness.append(time.perf_counter() - due)


def reach(side):
    grid, centre = Grid(side), (side // 2, side // 2)
    return median_time(lambda: grid.reachable(centre, 10), 200)


def measurements(quick):
    yield "a move, 4x4", move(4), 20, "µs"
    yield "the slowest hint on a kept plan, 4x4", slowest_hint(4), 1, "ms"
    if not quick:
        sp.prepare(5)
        yield "the slowest hint on a kept plan, 5x5", slowest_hint(5), 1, "ms"
        yield "the latest frame at 60 Hz while a 5x5 solves", latest_frame(5), 10, "ms"
        yield "the same loop with no solver, as a control", latest_idle_frame(15), 10, "ms"
    yield "a 30x30 maze", median_time(lambda: Maze(30, rng=0), 50), 10, "ms"
    yield "a 1000x1000 maze", median_time(lambda: Maze(1000, rng=0), 1 if quick else 3), 5, "s"
    for side in (30, 1_000_000):
        yield f"cells within 10 steps, on a map of side {side:,}", reach(side), 1, "ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out what needs the 5x5 tables")
    quick = parser.parse_args().quick
    print("| Work | Time | Target | Met |\n| --- | --- | --- | --- |")
    for work, seconds, target, unit in measurements(quick):
        figure = seconds / UNITS[unit]
        print(f"| {work} | {figure:.3g} {unit} | {target} {unit} | {'yes' if figure <= target else 'no'} |")


if __name__ == "__main__":
    main()
