"""Calls that take the best answer so far need no compiler, and the cache fills behind them."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import fakes
import processes
import pytest
from hypothesis import given, settings
from strategies import solvable_boards

import slidepuzzle as sp
from slidepuzzle._engines.beams import numpy_engine
from slidepuzzle._engines.construction.engine import construct_solution
from slidepuzzle._engines.run import Run

ONE_KERNEL = """
    import sys
    import slidepuzzle as sp
    print(sp.heuristics.linear_conflict(sp.Board.parse("2 1 3/5 4 6/7 8 0")), "numba" in sys.modules)
"""


class WithoutKernels(Run):
    def has(self, need):
        return False


def test_a_game_gets_hints_at_once_and_the_shortest_later_without_ever_compiling_in_its_process(tmp_path):
    code = """
    import sys
    import slidepuzzle as sp
    board = sp.Board.parse("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2")
    first = sp.solve(board, time_limit=0.01)
    assert board.apply(first.moves).is_solved() and not first.optimal
    game = sp.games.Fifteen(board)
    assert game.hint() in game.legal_moves()
    print(len(game.solution()), sp.solve(board, time_limit=200).optimal, "numba" in sys.modules)
    """
    assert processes.run(code, SLIDEPUZZLE_CACHE_DIR=tmp_path) == "52 True False"


def test_a_puzzle_with_a_limit_is_answered_before_any_kernel_is_compiled(tmp_path):
    code = """
    import os, pathlib
    import slidepuzzle as sp
    puzzle = sp.Puzzle("168/452/#3_", goal="123/456/#8_")
    assert puzzle.apply(sp.solve(puzzle, time_limit=0.01).shifts).is_solved()
    print(list(pathlib.Path(os.environ["SLIDEPUZZLE_CACHE_DIR"]).glob("kernels/search_levels-*.kernel")))
    """
    assert processes.run(code, SLIDEPUZZLE_CACHE_DIR=tmp_path) == "[]"


def test_the_work_of_a_short_process_is_finished_after_it(tmp_path):
    short = "import slidepuzzle as sp; sp.solve(sp.Board.random(6, rng=0), time_limit=0.01)"
    processes.run(short, SLIDEPUZZLE_CACHE_DIR=tmp_path)
    for _ in range(1200):
        if {"advance_beam", "solve_line", "trace", "shorten_windows"} <= {
            path.name.split("-")[0] for path in tmp_path.glob("kernels/*.kernel")
        }:
            return
        threading.Event().wait(0.1)
    pytest.fail("the beam was never compiled")


def test_the_worker_compiles_the_byte_code_that_its_caller_has(tmp_path):
    code = (
        "import sys; from slidepuzzle._runtime import worker; "
        "from slidepuzzle._engines.beams.driver import TRACE; "
        "worker.request(TRACE).wait(); print(worker.has(TRACE), 'numba' in sys.modules)"
    )
    environment = {**os.environ, "SLIDEPUZZLE_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-OO", "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["True", "False"], done.stderr


def test_a_frozen_application_starts_no_process(tmp_path):
    code = """
    import sys
    sys.frozen = True
    sys.addaudithook(lambda event, what: "Popen" in event and "worker" in str(what[1]) and print(what))
    from slidepuzzle._runtime import worker
    from slidepuzzle._engines.proof.tree import OPENING, ROOTS
    for need in (OPENING, ROOTS):
        worker.request(need).wait()
    """
    assert processes.run(code, SLIDEPUZZLE_CACHE_DIR=tmp_path) == ""
    assert list(tmp_path.glob("kernels/search_opening-*.kernel"))


def test_a_zipped_install_caches_its_kernels_even_with_the_jit_disabled(tmp_path):
    package = Path(sp.__file__).parent
    archive = shutil.make_archive(tmp_path / "app", "zip", package.parent, package.name)
    environment = {"SLIDEPUZZLE_CACHE_DIR": tmp_path / "cache", "PYTHONPATH": archive, "NUMBA_DISABLE_JIT": 1}
    code = ONE_KERNEL + "    assert '.zip' in sp.__file__"
    assert [processes.run(code, **environment) for _ in range(2)] == ["8 True", "8 False"]


@settings(max_examples=25)
@given(board=solvable_boards(max_cells=42))
def test_numpy_alone_solves_any_shape_and_goal_as_the_constructor_or_better(board):
    compiled, run = fakes.run_of(board), WithoutKernels(board._problem)
    construct_solution(compiled)
    construct_solution(run)
    assert run.best == compiled.best
    numpy_engine.search_briefly(run)
    assert board.apply(run.best.letters).is_solved()
    assert run.lower_bound <= compiled.lower_bound <= run.cost <= compiled.cost


@pytest.mark.parametrize(("side", "most"), [(4, 70), (5, 150), (10, 2500)])
def test_the_first_answers_are_short(side, most):
    for seed in range(3):
        run = WithoutKernels(sp.Board.random(side, rng=seed)._problem)
        numpy_engine.search_briefly(run)
        assert run.cost <= most


@pytest.mark.parametrize("optimal", [None, True])
def test_a_proof_that_is_cut_short_leaves_a_good_answer(optimal):
    sp.prepare(4)
    try:
        best = fakes.solve(sp.Board.random(4, rng=398), node_limit=100_000, threads=1, optimal=optimal)
    except sp.SearchLimitError as error:
        best = error.best
    assert best.length <= 66
    assert best.stats.expanded <= 100_000
