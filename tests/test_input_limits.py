"""Input past the limits is refused, in a process whose memory and processor time are capped."""

import os
import subprocess
import sys

import numpy as np
import pytest

import slidepuzzle as sp

SCRIPT = """
import io, itertools, resource, slidepuzzle as sp

class Endless:
    def __init__(self, unit):
        self.unit = unit
    def read(self, size):
        return self.unit * (size // len(self.unit))

resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
try:
    {call}
except sp.PuzzleError as error:
    print(error)
"""

CASES = {
    'sp.read_boards(Endless(b"1 "))': "larger than 64 MB",
    'sp.read_boards(Endless(b"\\0"))': "larger than 64 MB",
    'sp.Board.parse("1\\n" * 30_000_000)': "more than 10,000,000 lines",
    'sp.Board.parse("1 " * 30_000_000)': "longer than 2,000,000 characters",
    'sp.Board.parse("1 " * 900_000)': "more than 65,536 tiles",
    'sp.Board.parse("1 2/" * 400_000)': "more than 256 rows",
    'sp.Board.parse(("1 " * 60_000 + "\\n") * 500)': "sides run from 2 to 256",
    'sp.Board.parse("9" * 1_000_000)': "is not a tile",
    'sp.Board.parse("-" * 1_000_000 + "1")': "is not a tile",
    'sp.Board.parse("[" * 1_000_000)': "nested more than 6 deep",
    'sp.Board.parse("[\\n" * 900_000)': "nested more than 6 deep",
    'sp.Board.parse("[" + "[1,2]," * 300_000 + "]")': "more than 256 rows",
    'sp.Board.parse("[" + ("[1,2]," * 300_000 + "\\n") * 30)': "more than 256 rows",
    'sp.Board.parse("[" + "1,2,3,4,5,6,7,8,9\\n" * 900_000)': "runs on for more than",
    """sp.Board.parse('{"board":' + "[" * 1_000_000)""": "more brackets",
    'sp.Board.parse("(" + ",goal=[" * 200_000)': "outside the brackets",
    'sp.Board.parse("99999x99999:1,2,3,0")': "sides run from 2 to 256",
    'sp.Board.parse("257\\n1 2\\n3 0")': "sides run from 2 to 256",
    'sp.Board.parse("\\n".join(f"{2 * n} {2 * n + 1}" for n in range(257)))': "256",
    'sp.Board.parse("\\n".join(f"{2 * n} {2 * n + 1}" for n in range(900_000)))': "more than 256 rows",
    'sp.Moves.parse("R99999999999")': "a count runs from 1 to 255",
    'sp.Moves.parse("R255" * 10_000_000)': "more than 100,000,000 moves",
    "sp.Moves(itertools.repeat(sp.Move.UP))": "more than 100,000,000 moves",
    "sp.Board.random(10**6)": "sides run from 2 to 256",
    "sp.scramble(256, distance=10**12)": "out of reach",
    "sp.grid.Grid((10**6, 10**6)).distances((0, 0))": "more than 20,000,000 cells",
    "sp.grid.Grid((1, 10**400)).distances((0, 5))": "more than 20,000,000 cells",
    "sp.grid.Grid(10**6, obstacles=[(0, 1), (5, 5)]).reachable((0, 0), 10**5)": "more than 20,000,000 cells",
    "sp.grid.Grid(10**6).shortest_path((0, 0), (10**5, 10**5))": "more than 20,000,000 cells",
    "sp.grid.Grid.diamond(10**6).distances((0, 10**6))": "more than 20,000,000 cells",
    "sp.games.Maze(10**6)": "4096",
    "sp.beam_search(sp.Board.random(4, rng=1), width=10**10)": "width must be at most 100,000,000",
    "sp.solve(sp.Board.random(4, rng=1), threads=10**9)": "threads must be at most 100,000",
    "sp.solve_many(itertools.repeat(sp.Board.solved(2)))": "more than 10,000,000 boards",
    "sp.lab.Suite(itertools.repeat(sp.Board.solved(2)))": "more than 10,000,000 boards",
    "sp.lab.Suite([sp.Board.solved(2)], numbers=itertools.count())": "one number of its own",
    "sp.lab.training_data(4, 10**11)": "count must be at most 10,000,000",
    "sp.lab.training_data(4, 10, max_distance=10**11)": "max_distance must be at most 10,000,000",
    "sp.lab.random_suite(4, 10**10)": "count must be at most 10,000,000",
    "sp.lab.random_suite(100, 10**6)": "count must be at most 100,000,",
    "sp.lab.verify(sp.heuristics.manhattan, 4, samples=10**10)": "samples must be at most 10,000,000",
    "sp.render.png(sp.Board.solved(2), 'unwritten.png', tile_size=10**6)": "pixels",
}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap on memory")
@pytest.mark.parametrize(("call", "message"), CASES.items())
def test_input_past_a_limit_is_refused_within_the_caps(call, message):
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(call=call)],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        timeout=120,
    )
    assert result.returncode == 0, result.stderr[-500:]
    assert message in result.stdout
    assert len(result.stdout) < 500


@pytest.mark.parametrize("path", [99, 1.5])
def test_a_path_must_be_a_name(path):
    board = sp.Board.solved(2)
    for call in (
        sp.games.Fifteen(board).save,
        sp.games.Fifteen.load,
        sp.lab.Report.load,
        sp.lab.compare(sp.heuristics.manhattan, [board]).save,
        lambda path: sp.lab.compare(sp.heuristics.manhattan, [board], checkpoint=path),
        lambda path: sp.render.png(board, path),
        lambda path: sp.render.gif(sp.solve(board), path),
    ):
        with pytest.raises(sp.InvalidOptionError, match="a file's name"):
            call(path)


def test_huge_numbers_are_taken_where_the_work_is_small():
    huge = sp.grid.Grid(10**6, obstacles=[(0, 2), (1, 1), (2, 0)])
    assert huge.distances((0, 0)) == {(0, 0): 0, (1, 0): 1, (0, 1): 1}
    assert len(huge.reachable((500, 500), 10)) == 221
    assert len(huge.shortest_path((500, 500), (510, 510), budget=10**400)) == 21
    assert len(sp.grid.Grid((2, 10**12), obstacles=[(0, 50), (1, 50)]).distances((0, 0))) == 100
    assert len(sp.lab.training_data(2, max_distance=10**12)[0]) == 12
    assert sp.lab.verify(sp.heuristics.manhattan, 2, samples=10**12).admissible
    assert sp.beam_search(sp.Board.solved(4).apply("D"), width=10**12).length == 1


def test_a_grid_refuses_only_searches_that_are_past_its_limit(monkeypatch):
    rng = np.random.default_rng(0)
    for _ in range(300):
        rows, columns = rng.integers(1, 25, 2).tolist()
        start, *blocked = map(tuple, rng.integers(0, (rows, columns), (rng.integers(1, 6), 2)).tolist())
        grid = sp.grid.Grid((rows, columns), obstacles=set(blocked) - {start})
        budget = int(rng.integers(60))
        reached = grid.reachable(start, budget)
        with monkeypatch.context() as patch:
            patch.setattr(sp.grid, "_MAX_REACHED", len(reached))
            assert grid.reachable(start, budget) == reached


def test_a_search_of_an_endless_map_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(sp.grid, "_MAX_REACHED", 1000)
    with pytest.raises(sp.InvalidOptionError, match="more than 1,000 cells"):
        sp.grid.Grid(lambda cell: True).distances((0, 0))
