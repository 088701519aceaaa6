"""This checkout beside the last release, taking turns. Each row's target is a ratio of 1 or more; that of
`solve_many` on 4x4 is 1.3, and that of proofs on 5x5 with two threads 1.5.

python benchmarks/release.py [--commit COMMIT] [--rounds N] [WORD ...]     the rows that have one of the words
"""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time

from harness import HERE, WORK, header, row, side_by_side

RELEASE = "894dea1"
PROGRAM = """
import io, json, logging, sys, time
import slidepuzzle as sp
from slidepuzzle import heuristics, lab

def randoms(shape, seeds):
    return [sp.Board.random(shape, rng=seed) for seed in seeds]

def costs(solutions):
    return [solution.cost for solution in solutions]

SOME_SECONDS = [210, 217, 220, 222, 226, 229]  # the first seeds from 200 on that take 0.2.0 from 2 to 10 s
logging.disable()
exec(sys.argv[1])
work, seconds = compile(sys.argv[2], "work", "eval"), []
while len(seconds) < 2 or sum(seconds) < 1.5:
    began = time.perf_counter()
    result = eval(work)
    seconds.append(time.perf_counter() - began)
    if seconds[0] > 12:
        break
print(json.dumps([result, min(seconds)]))
"""
KORF = "k = lab.suite('korf100').select([2, 5, 6, 9, 12])"
GAME = "g = sp.games.Fifteen({}); t = g.legal_moves()[0]"
WALLED = "sp.Puzzle('HBAEU/P#LCN/TRKSM/FGOJW/_DIQV')"

# A row's name; what is done first; what is timed, and must give the same on both sides.
ROWS = [
    ("1,000 of 3x3, one by one", "b = randoms(3, range(1000))", "costs(map(sp.solve, b))"),
    ("20,000 of 3x3, `solve_many`", "b = randoms(3, range(20_000))", "costs(sp.solve_many(b))"),
    (
        "300 of 4x4, one by one",
        "sp.prepare(4, tables='large'); b = randoms(4, range(300))",
        "costs(sp.solve(each, threads=1) for each in b)",
    ),
    (
        "500 of 4x4, `solve_many`",
        "sp.prepare(4, tables='large'); b = randoms(4, range(500))",
        "costs(sp.solve_many(b, threads=1))",
    ),
    (
        "six of 5x5, proven on two threads",
        "sp.prepare(5); b = randoms(5, SOME_SECONDS)",
        "costs(sp.solve(each, optimal=True, threads=2) for each in b)",
    ),
    (
        "the same six of 5x5 on one thread",
        "sp.prepare(5); b = randoms(5, SOME_SECONDS)",
        "costs(sp.solve(each, optimal=True, threads=1) for each in b)",
    ),
    ("Manhattan IDA\\*", KORF, "costs(sp.ida_star(b, heuristic=heuristics.manhattan, threads=1) for b in k)"),
    ("Manhattan A\\*", KORF, "costs(sp.a_star(b, heuristic=heuristics.manhattan) for b in k[2:])"),
    (
        "the lab, linear conflict",
        KORF,
        "[r.expanded for r in lab.compare(heuristics.linear_conflict, k).rows]",
    ),
    (
        "1,000 labels of 4x4",
        "sp.prepare(4, tables='large'); b = randoms(4, range(1000))",
        "lab.label(b)[0].tolist()",
    ),
    (
        "six of 4x4 in slides",
        "sp.prepare(4, metric='slides'); b = randoms(4, range(6))",
        "costs(sp.solve(each, metric='slides', threads=1) for each in b)",
    ),
    (
        "beams on 5x5, 10x10 and 20x20",
        "b = [sp.Board.random(n, rng=0) for n in (5, 10, 20)]",
        "len(costs(map(sp.solve, b)))",  # their lengths depend on the scores
    ),
    ("construction on 100x100", "b = randoms(100, [0])", "costs([sp.solve(b[0], node_limit=0)])"),
    (
        "Project Euler 244",
        "p = sp.Puzzle('_RBB/RRBB/RRBB/RRBB', goal='_BRB/BRBR/RBRB/BRBR')",
        "sp.solve(p).cost",
    ),
    (
        "six puzzles of 4x4 with a wall, proven",
        "p = [sp.Puzzle('ABCD/E#FG/HIJK/LMN_').shuffled(rng=seed) for seed in range(6)]",
        "costs(sp.solve(each, optimal=True) for each in p)",
    ),
    (
        "10,000 moves in a game",
        GAME.format("sp.Board.random(4, rng=0)"),
        "sum(g.move(t) for _ in range(10_000))",
    ),
    (
        "10,000 moves and undos on a puzzle",
        GAME.format(WALLED),
        "sum(g.move(t) and g.undo() for _ in range(10_000))",
    ),
    (
        "10,000 boards made and moved",
        "r = sp.Board.solved(4).tiles.tolist()",
        "len([sp.Board(r).apply('RD') for _ in range(10_000)])",
    ),
    (
        "reading 50,000 boards",
        "t = '\\n'.join(b.format() for b in randoms(4, range(500)) * 100)",
        "len(sp.read_boards(io.StringIO(t)))",
    ),
    (
        "reading 20,000 rows of a table",
        "t = 'id,board' + ''.join(f'\\n1,{b.format()}' for b in randoms(4, range(500)) * 40)",
        "len(sp.read_boards(io.StringIO(t)))",
    ),
    (
        "reading 5,000 JSON objects",
        "t = '\\n'.join(json.dumps({'board': b.tiles.tolist()}) for b in randoms(4, range(500)) * 10)",
        "len(sp.read_boards(io.StringIO(t)))",
    ),
    (
        "reading 5,000 grids with titles",
        "t = '\\n\\n'.join(f'Level 1\\n{b}' for b in randoms(4, range(500)) * 10)",
        "len(sp.read_boards(io.StringIO(t)))",
    ),
    (
        "10,000 results as records",
        "s = sp.solve_many(randoms(3, range(10_000)))",
        "len([each.to_dict() for each in s])",
    ),
]
PROCESSES = [
    ("a whole process, 3x3", "sp.solve(sp.Board.random(3, rng=0))", True),
    ("a whole process, 4x4", "sp.solve(sp.Board.random(4, rng=0))", True),
    ("first launch, 4x4", "sp.solve(sp.Board.random(4, rng=0))", False),
    ("first launch, 5,000 of 4x4", "sp.solve_many([sp.Board.random(4, rng=n) for n in range(5000)])", False),
    ("first launch, 5x5", "sp.solve(sp.Board.random(5, rng=0))", False),
    ("first launch, a first hint", "sp.games.Fifteen.shuffled(4, rng=1).hint()", False),
]


def unpacked(commit):
    folder = WORK / commit
    if not folder.exists():
        with (
            subprocess.Popen(
                ["git", "archive", commit, "src"], cwd=HERE.parent, stdout=subprocess.PIPE
            ) as git,
            tarfile.open(fileobj=git.stdout, mode="r|") as archive,
        ):
            archive.extractall(folder, filter="data")
    return folder / "src"


def python(source, cache, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(source), "SLIDEPUZZLE_CACHE_DIR": str(cache)}
    return subprocess.check_output([sys.executable, "-c", *arguments], env=environment)


def within_process(source, setup, work):
    def side():
        result, seconds = json.loads(python(source, WORK / "cache", PROGRAM, setup, work))
        return [json.dumps(result)], seconds

    return side


def whole_process(source, code, is_warm):
    def side():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            began = time.perf_counter()
            python(source, WORK / "cache" if is_warm else empty, f"import slidepuzzle as sp; {code}")
            seconds = time.perf_counter() - began
        time.sleep(0.2)  # a worker ends when its cache is gone
        return [], seconds

    return side


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--commit", default=RELEASE)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sources = unpacked(options.commit), HERE.parent / "src"
    header("Work", options.commit, "This checkout", "Ratio")
    for measure, rows in ((within_process, ROWS), (whole_process, PROCESSES)):
        for name, *work in rows:
            if not options.words or any(word in name for word in options.words):
                before, after = side_by_side(
                    *(measure(each, *work) for each in sources), rounds=options.rounds
                )
                row(name, f"{before:.3g} s", f"{after:.3g} s", f"{before / after:.2f}")


if __name__ == "__main__":
    main()
