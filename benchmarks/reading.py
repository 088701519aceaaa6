"""Reading grows linearly, with the number of boards and with their size.

Usage: python benchmarks/reading.py [--quick]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import slidepuzzle as sp

STYLES = ("flat", "line", "grid", "csv", "json")
SLACK = 1.5  # times what linear growth would give


def seconds_to_read(folder, side, count, style):
    """The best of three readings of a file of random boards."""
    rng = np.random.default_rng(0)
    texts = [sp.Board.random(side, rng=rng).format(style) for _ in range(min(count, 1000))]
    path = Path(folder) / "boards.txt"
    path.write_text(("\n\n" if "\n" in texts[0] else "\n").join(texts * (count // len(texts))))
    times = []
    for _ in range(3):
        started = time.thread_time()
        boards = sp.read_boards(path)
        times.append(time.thread_time() - started)
        assert len(boards) == count
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="a tenth as many boards")
    scale = 1 if parser.parse_args().quick else 10
    pairs = [((4, 1000 * scale), (4, 10_000 * scale)), ((25, 10 * scale), (80, 10 * scale))]
    print("| Style | Smaller file | Larger file | Growth | Target |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for pair in pairs:
            small, large = (side * side * count for side, count in pair)
            for style in STYLES:
                times = [seconds_to_read(folder, side, count, style) for side, count in pair]
                files = " | ".join(
                    f"{count:,} of {side}x{side}: {seconds:.3f} s"
                    for (side, count), seconds in zip(pair, times, strict=True)
                )
                growth, target = times[1] / times[0], SLACK * large / small
                print(f"| {style} | {files} | {growth:.1f}x | at most {target:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
