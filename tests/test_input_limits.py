"""Input past the limits is refused, in a process whose memory and processor time are capped."""

import os
import subprocess
import sys

import pytest

import slidepuzzle as sp

pytest.importorskip("resource")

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
    'sp.Board.parse("1\\n" * 30_000_000)': "more than 1,000,000 lines",
    'sp.Board.parse("1 " * 30_000_000)': "longer than 2,000,000 characters",
    'sp.Board.parse("1 " * 900_000)': "more than 65,536 tiles",
    'sp.Board.parse("1 2/" * 400_000)': "more than 256 rows",
    'sp.Board.parse(("1 " * 60_000 + "\\n") * 500)': "give the shape",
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
