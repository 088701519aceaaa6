"""The constructive solver and the anytime policy. Every solution is replayed by independent code."""

import math
import time

import fakes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import distance, solves
from strategies import seeds, solvable_boards

import slidepuzzle as sp
from slidepuzzle import lab
from slidepuzzle._engines.beams.engine import improve
from slidepuzzle._engines.construction.engine import construct_solution
from slidepuzzle._tables import selection
from slidepuzzle._tables.patterns import ladders
from slidepuzzle._tables.tiers import named
from slidepuzzle.search.call import Call


def constructed(board):
    call = Call(board)
    construct_solution(call.run)
    return call.solution()


def walked(shape, steps, seed, goal=None):
    """The board after a random walk that never turns straight back."""
    rng, board, back = np.random.default_rng(seed), sp.Board.solved(shape, goal=goal), None
    for _ in range(steps):
        moves = [move for move in board.legal_moves() if move != back]
        move = moves[rng.integers(len(moves))]
        board, back = board.apply(move), move.inverse()
    return board


@settings(max_examples=400)
@given(solvable_boards(max_cells=150))
def test_construction_solves_every_shape_and_goal(board):
    assert solves(board, constructed(board).moves)


@pytest.mark.parametrize("shape", [(2, 256), (256, 2), (3, 256), (50, 50)])
@pytest.mark.parametrize("goal", ["standard", "snail"])
def test_construction_takes_under_three_moves_for_each_cell_and_line(shape, goal):
    board = sp.Board.random(shape, goal=goal, rng=0)
    solution = constructed(board)
    assert solves(board, solution.moves)
    assert solution.length < 3 * math.prod(shape) * sum(shape)


def test_construction_on_the_largest_board_ends_with_the_blank_at_home():
    board = sp.Board.random(256, rng=0)
    letters = str(constructed(board).moves)
    row, column = board.blank
    assert row + letters.count("U") - letters.count("D") == 255
    assert column + letters.count("L") - letters.count("R") == 255
    assert len(letters) < 8 / 3 * 256**3


@given(solvable_boards(max_cells=8))
def test_the_policy_brackets_the_true_distance(board):
    run = fakes.run_of(board, node_limit=100_000)
    improve(run)
    assert solves(board, run.best.letters)
    assert run.lower_bound <= distance(board) <= run.cost


def test_bounds_are_sound_on_published_boards():
    for name in ("korf100", "korf_felner50"):
        suite = lab.suite(name)[:12]
        for board, length in zip(suite, suite.lengths, strict=True):
            solution = sp.solve(board, optimal=False, node_limit=200_000)
            assert solves(board, solution.moves)
            assert solution.lower_bound <= length <= solution.length <= 1.35 * length


@given(solvable_boards(max_cells=300, min_cells=10), st.sampled_from([0, 1, 3000, 40_000, 200_000]))
def test_any_effort_gives_a_solution_no_longer_than_construction(board, nodes):
    solution = sp.solve(board, optimal=False, node_limit=nodes)
    assert solves(board, solution.moves)
    assert solution.lower_bound <= solution.length <= constructed(board).length
    assert (solution.length - solution.lower_bound) % 2 == 0
    assert solution.stats.expanded <= nodes


@settings(max_examples=20)
@given(solvable_boards(max_cells=300, min_cells=50), st.sampled_from([0, 0.002, 0.03]))
def test_any_time_limit_gives_a_solution(board, seconds):
    assert solves(board, sp.solve(board, time_limit=seconds, threads=3).moves)


def test_the_fixed_effort_repeats_on_any_number_of_threads():
    board = sp.Board.random(10, rng=1)
    first, second = sp.solve(board, threads=1), sp.solve(board, threads=4)
    assert first.moves == second.moves
    assert first.stats.expanded == second.stats.expanded > 0


@pytest.mark.parametrize("side", [8, 12, 20])
def test_more_effort_buys_a_shorter_solution(side):
    board = sp.Board.random(side, rng=2)
    lengths = [sp.solve(board, node_limit=nodes).length for nodes in (0, 1000 * side**2, 12_000 * side**2)]
    assert lengths[0] > lengths[1] > lengths[2]
    assert lengths[2] < 2 * sp.heuristics.manhattan(board)


@settings(max_examples=12)
@given(st.sampled_from([6, 30, (256, 256), (2, 100)]), st.sampled_from(["standard", "snail"]), seeds)
def test_a_nearly_solved_board_is_solved_optimally(shape, goal, seed):
    board = walked(shape, 20, seed, goal)
    solution = sp.solve(board)
    assert solves(board, solution.moves)
    assert solution.optimal
    assert solution.length <= 20


def test_a_long_walk_on_a_large_board_is_roughly_undone():
    board = walked(60, 400, seed=0)
    solution = sp.solve(board)
    assert solves(board, solution.moves)
    assert solution.length <= 800


@pytest.mark.parametrize("goal", ["standard", "blank-first", "snail"])
@pytest.mark.parametrize("corner", [(0, 0), (1, 66), (49, 30), (20, 20)])
def test_a_small_fault_far_from_the_blank_costs_little_more_than_the_way_there_and_back(goal, corner):
    tiles, (row, column) = np.array(sp.Board.solved((50, 70), goal=goal).tiles), corner
    tiles[row, column + 1 : column + 4] = np.roll(tiles[row, column + 1 : column + 4], 1)
    board = sp.Board(tiles, goal=goal)
    way = abs(board.blank[0] - row) + abs(board.blank[1] - column)
    for solution in (constructed(board), sp.solve(board, node_limit=200_000)):
        assert solves(board, solution.moves)
    assert solution.length <= 2 * way + 30


def test_meeting_the_lower_bound_ends_a_long_search():
    began = time.perf_counter()
    assert sp.solve(walked(12, 24, seed=1), time_limit=600).optimal
    assert time.perf_counter() - began < 300


def test_a_time_limit_is_used_and_progress_only_improves():
    reports = []
    solution = sp.solve(sp.Board.random(12, rng=3), time_limit=0.5, progress=reports.append)
    lengths = [report.best_length for report in reports]
    assert lengths == sorted(lengths, reverse=True)
    assert solution.length <= lengths[-1]
    assert solution.stats.seconds > 0.4


def test_an_error_in_progress_ends_the_search():
    def fail(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sp.solve(sp.Board.random(12, rng=3), time_limit=600, threads=2, progress=fail)


def test_prepared_tables_raise_the_lower_bound():
    boards = [sp.Board.random((7, 4), rng=seed) for seed in range(4)]
    geometry = boards[0]._problem.goal.frame.geometry
    sp.prepare((7, 4))
    assert selection.shared.in_memory_for_beam(geometry) is not None
    solutions = [sp.solve(board, node_limit=200_000) for board in boards]
    assert all(solves(solution.board, solution.moves) for solution in solutions)
    assert sum(solution.lower_bound for solution in solutions) > sum(sp.heuristics.linear_conflict(boards))


@pytest.mark.parametrize("shape", [5, 6, 7, (8, 6), (9, 4), (12, 4)])
@pytest.mark.parametrize("goal", ["standard", "snail"])
def test_tables_that_are_built_unasked_stay_under_256_megabytes(shape, goal):
    geometry = sp.Board.solved(shape, goal=goal)._problem.goal.frame.geometry
    patterns = named(ladders.for_beams(geometry), "default").tables
    spaces = {pattern.size: pattern.space_bytes for pattern in patterns}
    assert sum(pattern.table_bytes for pattern in patterns) + sum(spaces.values()) < 256e6


@pytest.mark.parametrize("shape", [(3, 60), (5, 40), (20, 20)])
def test_beams_improve_on_the_construction_of_long_and_of_large_boards(shape):
    board = sp.Board.random(shape, rng=0)
    assert sp.solve(board).length < 0.8 * sp.solve(board, node_limit=0).length
