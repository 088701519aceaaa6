"""What the comparisons with the C baseline share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import slidepuzzle as sp

HERE = Path(__file__).parent
WORK = HERE / "_work"


def compiled(source, name=None, *flags):
    """The program of a file in baseline/."""
    program = WORK / (name or source)
    if not program.exists():
        WORK.mkdir(exist_ok=True)
        source = HERE / "baseline" / f"{source}.c"
        subprocess.run(["cc", "-O3", "-march=native", *flags, source, "-o", program], check=True)
    return program


def run_baseline(command, text):
    """The costs, and the sum of the seconds. Each baseline prints both for each board."""
    rows = [line.split() for line in subprocess.check_output(command, input=text, text=True).splitlines()]
    return [int(row[0]) for row in rows], sum(float(row[2]) for row in rows)


def baseline(boards, *, manhattan=False):
    """The lengths and the seconds of baseline.c, without its building and loading. Boards are blank-first."""
    side = boards[0].shape[0]
    program = compiled("baseline", f"baseline{side}", f"-DSIDE={side}")
    text = "\n".join(board.format("flat") for board in boards)
    return run_baseline([program, "--manhattan" if manhattan else WORK], text)


def timed(solve_all):
    """The lengths and the seconds of a call that returns proven solutions."""
    began = time.perf_counter()
    solutions = solve_all()
    seconds = time.perf_counter() - began
    assert all(
        s.optimal and s.board.apply(s.shifts if isinstance(s.board, sp.Blocks) else s.moves).is_solved()
        for s in solutions
    )
    return [solution.cost for solution in solutions], seconds


def side_by_side(*sides, rounds=3):
    """The best seconds of each side, taking turns. All must give the same lengths."""
    results = [[side() for side in sides] for _ in range(rounds)]
    assert len({tuple(lengths) for turn in results for lengths, _ in turn}) == 1, "the lengths differ"
    return [min(seconds for _, seconds in column) for column in zip(*results, strict=True)]


def whole_process(arguments, cache=None):
    """The output, seconds and peak megabytes of a fresh Python. Needs Linux."""
    environment = {**os.environ, **({"SLIDEPUZZLE_CACHE_DIR": str(cache)} if cache else {})}
    watched = (  # a child inherits its parent's peak, so the parent must be a small one
        "import resource, subprocess, sys, time; began = time.perf_counter(); "
        "subprocess.run([sys.executable, *sys.argv[1:]], check=True); "
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    *output, last = subprocess.check_output(
        [sys.executable, "-c", watched, *arguments], env=environment, text=True
    ).splitlines()
    seconds, kilobytes = map(float, last.split())
    return "\n".join(output), seconds, kilobytes * 1024 / 1e6


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
