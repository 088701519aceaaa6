"""Sets of levels, against plain searches."""

from collections import Counter

import numpy as np
import oracles
import puzzle_oracles
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle.heuristics import linear_conflict, manhattan
from slidepuzzle.search.scrambling.layers import layers_of


def boards(levels):
    assert all(level.optimal and level.board.apply(level.shifts).is_solved() for level in levels)
    assert len({level.board for level in levels}) == len(levels)
    return [level.board for level in levels]


@pytest.mark.parametrize(("shape", "goal"), [(3, "standard"), ((2, 4), "snail")])
def test_small_boards_have_their_breadth_first_distance(shape, goal):
    levels = sp.levels(shape, 50, distance=(8, 17), goal=goal, rng=1)
    assert [oracles.distance(board) for board in boards(levels)] == sorted([*range(8, 18)] * 5)
    assert [level.cost for level in levels] == sorted([*range(8, 18)] * 5)
    assert levels[0].board.goal == sp.Board.solved(shape, goal=goal)


def test_walks_give_even_proven_and_repeatable_sets():
    levels = sp.levels(4, 33, distance=(20, 30), rng="a seed")
    assert Counter(level.cost for level in levels) == dict.fromkeys(range(20, 31), 3)
    assert all(sp.ida_star(level.board, heuristic=linear_conflict).cost == level.cost for level in levels)
    assert boards(levels) == boards(sp.levels(4, 33, distance=(20, 30), rng="a seed"))
    assert boards(levels) != boards(sp.levels(4, 33, distance=(20, 30), rng="another"))


def test_what_one_distance_lacks_the_others_make_up_for():
    assert Counter(level.cost for level in sp.levels(4, 40, distance=(1, 5))) == {
        1: 2,
        2: 4,
        3: 10,
        4: 12,
        5: 12,
    }
    assert [level.cost for level in sp.levels(3, 3, distance=(10, 99))] == [10, 20, 31]


@pytest.mark.parametrize(
    ("shape", "distance", "there"), [(3, 4, 16), (3, 31, 2), (4, (0, 3), 17), (4, 10, 1948)]
)
def test_all_that_there_are_can_be_had_and_an_error_tells_their_number(shape, distance, there):
    """The counts are those of OEIS A089473 and A089484."""
    assert len(boards(sp.levels(shape, there, distance=distance))) == there
    with pytest.raises(sp.InvalidOptionError, match=f"only {there:,} of"):
        sp.levels(shape, there + 1, distance=distance)


@given(puzzle_oracles.puzzles(5), st.sampled_from(["moves", "slides"]), st.integers(0, 6))
@settings(max_examples=40)
def test_a_puzzles_levels_are_its_arrangements_at_those_costs(puzzle, metric, low):
    assume(puzzle.is_solvable())
    every = (
        sp.Puzzle(np.reshape(cells, puzzle.shape).tolist(), goal=puzzle.goal, weights=puzzle.weights)
        for cells in puzzle_oracles.reachable(puzzle_oracles.flat(puzzle.tiles), puzzle.shape)
    )
    costs = {each: puzzle_oracles.least_cost(each, metric) for each in every}
    truth = {each: cost for each, cost in costs.items() if low <= cost <= low + 2}
    with pytest.raises(sp.InvalidOptionError, match=f"only {len(truth)} of" if truth else "none of"):
        sp.levels(puzzle, len(truth) + 1, distance=(low, low + 2), metric=metric)
    if truth:
        levels = sp.levels(puzzle, len(truth), distance=(low, low + 2), metric=metric)
        assert {level.board: level.cost for level in levels} == truth


@pytest.mark.parametrize(
    ("puzzle", "metric", "distance"),
    [
        (sp.Puzzle("ABCD/E#FG/HIJK/LM__"), "moves", 18),
        (sp.Puzzle("ABCD/EFGH/IJKL/MNO_", goal="ABCD/????/????/????"), "moves", 14),
        (sp.Puzzle("ABCD/EFGH/IJK_", weights={"A": 3, "K": 2}), "moves", 37),
        (sp.Board.solved((3, 4)), "slides", 17),
    ],
)
def test_walks_reach_a_cost_under_any_rules(puzzle, metric, distance):
    levels = sp.levels(puzzle, 3, distance=distance, metric=metric, rng=2)
    assert [sp.solve(board, metric=metric, optimal=True).cost for board in boards(levels)] == [distance] * 3
    assert all(
        board.goal == puzzle.goal and level.metric == metric for level in levels for board in [level.board]
    )


def test_walks_end_on_typical_boards():
    """The mean Manhattan distance is near that of all boards at the distance."""
    solved = sp.Board.solved(4)
    every = layers_of(solved._problem, 17, 17, 10**6).rows[17]
    truth = np.mean([manhattan(sp.Board(row.reshape(4, 4))) for row in every[::100]])
    assert (
        abs(np.mean([manhattan(each) for each in boards(sp.levels(4, 300, distance=17, rng=1))]) - truth)
        < 0.4
    )
    assert all(manhattan(board) < 45 for board in boards(sp.levels(5, 5, distance=45, rng=1)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"distance": 71}, "out of reach on 5x5.* 70 moves"),
        ({"distance": (9, 3)}, "9 or more"),
        ({"distance": "20-30"}, "a number, or"),
        ({"distance": -1}, "0 or more"),
        ({"distance": 5, "metric": "miles"}, "metric"),
    ],
)
def test_a_bad_request_is_refused(options, words):
    with pytest.raises(sp.InvalidOptionError, match=words):
        sp.levels(5, 3, **options)


def test_progress_ends_with_all_of_them():
    reports = []
    sp.levels(4, 5, distance=25, progress=reports.append)
    assert reports[-1].fraction == 1


def test_the_greatest_stated_distance_on_4x4_is_reached():
    assert [level.cost for level in sp.levels(4, 4, distance=70, rng=3)] == [70] * 4
