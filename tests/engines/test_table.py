"""The table of engines: a new engine is one row, and a new metric one entry."""

from pathlib import Path as File

import fakes
import numpy as np
import oracles
import processes
import pytest

import slidepuzzle as sp
from slidepuzzle._engines import schedule
from slidepuzzle._engines.engine import Engine, Offer
from slidepuzzle._engines.table import ENGINES
from slidepuzzle._model.metrics import METRICS, Metric
from slidepuzzle._model.paths import Path

TOUR = File(__file__).with_name("tour.py")
BOARD = sp.Board("4 1 3/7 2 6/0 5 8")
PAIRS = sp.Puzzle((np.arange(64).reshape(8, 8) + 1) // 2)
PROOF = ["opening under pattern databases", "IDA* under pattern databases"]


@pytest.mark.parametrize(
    ("face", "metric", "optimal", "names"),
    [
        (BOARD, "moves", False, ["table of all boards"]),
        (sp.Puzzle("DAC/GBF/_EH"), "moves", None, ["table of all boards"]),
        (sp.Board.solved(4), "moves", None, PROOF),
        (sp.Board.solved(4), "moves", False, ["widening beams"]),
        (sp.Board.solved(4), "slides", None, ["IDA* under colour tables"]),
        (sp.Board.solved(5), "moves", None, ["widening beams"]),
        (sp.Board.solved(5), "moves", True, PROOF),
        (sp.Board.solved(5), "slides", True, ["IDA* under crossings"]),
        (sp.Board.solved(8), "moves", True, ["IDA* under linear conflict"]),
        (sp.Puzzle("AAB/B__"), "slides", None, ["search by levels"]),
        (PAIRS.shuffled(rng=0), "moves", None, ["widening beams in rooms"]),
        (PAIRS.shuffled(rng=0), "moves", True, ["search by levels"]),
        (PAIRS, "moves", None, ["search by levels"]),
    ],
)
def test_the_engines_of_a_call_can_be_read_without_running_any(face, metric, optimal, names):
    turns = schedule.turns(face._problem.counting(METRICS[metric]), optimal, is_limited=False)
    assert [turn.engine.name for turn in turns] == names


def test_a_time_limit_is_shared_with_the_proof_of_a_board_near_its_goal():
    def names(board, optimal=None):
        return [turn.engine.name for turn in schedule.turns(board._problem, optimal, True, is_timed=True)]

    near = sp.Board("1 3 8 _ 5/6 7 2 9 10/16 4 13 14 15/12 11 18 19 20/21 17 22 23 24")
    assert names(near) == ["narrow beams", *PROOF, "widening beams"]
    assert names(near, optimal=False) == names(sp.Board.random(5, rng=0)) == ["widening beams"]
    hard = sp.Board.random((6, 3), rng=0)
    solution = sp.solve(hard, time_limit=600)
    assert (solution.optimal, solution.length) == (True, sp.solve(hard, optimal=True).length)


def test_a_new_engine_is_one_row():
    def recite(run):
        run.offer(Path("DDLUUL"))
        run.prove(6)
        run.spend(7, 7)

    row = Engine("by heart", lambda problem: Offer.INSTANT_PROOF * (problem == BOARD._problem), recite)
    for board, expanded in ((BOARD, 7), (BOARD.apply("D"), 0)):
        schedule.solve(run := fakes.run_of(board), engines=(row, *ENGINES))
        assert (run.proven, run.expanded) == (True, expanded)


def test_a_new_metric_is_one_entry(monkeypatch):
    def same_axis(path):
        vertical = np.isin(list(path.letters), ["U", "D"])
        return vertical[1:] == vertical[:-1]

    monkeypatch.setitem(METRICS, "turns", Metric("turns", "turn", same_axis))
    solution = sp.solve(BOARD, metric="turns")
    assert oracles.solves(BOARD, solution.moves)
    assert (solution.cost, solution.optimal, solution.to_dict()["metric"]) == (4, False, "turns")
    assert sp.solve_many([BOARD], metric="turns") == [solution]
    game = sp.games.Fifteen(BOARD, metric="turns")
    while game.step():
        pass
    assert (game.won, sp.games.Fifteen.from_json(game.to_json()).cost) == (True, 4)
    with pytest.raises(sp.InvalidOptionError, match="no engine can prove this in turns"):
        sp.solve(BOARD, metric="turns", optimal=True)


def test_each_engine_needs_only_what_it_says_and_no_kernel_leaves_its_arrays(tmp_path):
    code = f"import runpy; runpy.run_path({str(TOUR)!r})"
    checks = {"NUMBA_BOUNDSCHECK": 1, "PYTHONFAULTHANDLER": 1}
    assert processes.run(code, SLIDEPUZZLE_CACHE_DIR=tmp_path, **checks) == "done"


@pytest.mark.parametrize("known", [0, 3, 12, 13])
def test_a_proof_is_right_whatever_bound_an_earlier_row_left(known):
    run = fakes.run_of(sp.scramble((3, 4), distance=14, rng=1), tables=fakes.FirstTier())
    run.prove(known)
    schedule.solve(run, engines=[engine for engine in ENGINES if engine.name == PROOF[1]])
    assert (run.cost, run.lower_bound) == (14, 14)
