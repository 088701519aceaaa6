"""Each call in a new process with an empty cache: python benchmarks/first_launch.py"""

import json
import tempfile
import time

from harness import header, row, whole_process

LIMITED = """
import json, sys, time
import slidepuzzle as sp
seed = int(sys.argv[2])
board = sp.Puzzle(sys.argv[1]).shuffled(rng=seed) if "#" in sys.argv[1] else None
board = board or sp.Board.random(int(sys.argv[1]), rng=seed)
began = time.perf_counter()
solution = sp.solve(board, time_limit=0.5)
assert board.apply(solution.moves).is_solved()
print(json.dumps([time.perf_counter() - began, solution.length]))
"""
PLAY = """
import json, sys, time
from slidepuzzle.games import Fifteen
game = Fifteen.shuffled(int(sys.argv[1]), rng=1)
began = due = time.perf_counter()
first, late, frame = None, 0.0, 0
while time.perf_counter() < began + 20:
    tile, frame = game.hint(wait=False), frame + 1
    if tile is not None:
        first = first or time.perf_counter() - began
        if frame % 30 == 0:
            game.move(tile if frame % 90 else game.legal_moves()[0])
    time.sleep(max(0, due + 1 / 60 - time.perf_counter()))
    late, due = max(late, time.perf_counter() - due - 1 / 60), time.perf_counter()
print(json.dumps([first, late]))
"""


def cold(program, *arguments):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        output, _, _ = whole_process(["-c", program, *map(str, arguments)], cache)
    time.sleep(0.2)  # a worker ends when its cache is gone
    return json.loads(output)


def main():
    header("From an empty cache", "Figure", "Target")
    for side, most in [(4, 70), (5, 150), (10, 2500)]:
        seconds, lengths = zip(*(cold(LIMITED, side, seed) for seed in range(8)), strict=True)
        figure = f"{max(seconds):.2f} s, {max(lengths):,} moves"
        row(f"`time_limit=0.5` on {side}x{side}, the worst of 8", figure, f"0.7 s, {most:,} moves")
    seconds, _ = zip(*(cold(LIMITED, "123/456/#7_", seed) for seed in range(8)), strict=True)
    row("the same on 3x3 with a wall", f"{max(seconds):.2f} s", "0.7 s")
    for side in (4, 5):
        first, late = cold(PLAY, side)
        row(
            f"first hint on {side}x{side}; latest frame in 20 s",
            f"{first:.2f} s; {late * 1e3:.0f} ms",
            "0.3 s; 50 ms",
        )


if __name__ == "__main__":
    main()
