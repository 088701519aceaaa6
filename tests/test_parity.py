"""Solvability against breadth-first search, and the boards that trip other solvers."""

import itertools
import re

import numpy as np
import oracles
import pytest
from hypothesis import given
from strategies import arrangements, shapes, solvable_boards

import slidepuzzle as sp


@pytest.mark.parametrize(
    ("shape", "goal"),
    [
        ((3, 3), "standard"),
        ((2, 4), "standard"),
        ((4, 2), "snail"),
        ((2, 2), "blank-first"),
        ((2, 3), [[5, 0, 1], [2, 4, 3]]),
        ((3, 2), [[5, 2], [0, 1], [3, 4]]),
    ],
)
def test_every_board_is_solvable_exactly_if_breadth_first_search_reaches_it(shape, goal):
    solved = sp.Board.solved(shape, goal=goal)
    reached = oracles.distances(oracles.flat(solved), shape[1])
    every = list(itertools.permutations(range(solved.tiles.size)))
    for cells, tiles in zip(every, np.array(every).reshape(-1, *shape), strict=True):
        assert sp.Board(tiles, goal=goal).is_solvable() == (cells in reached)


def reversed_pairs(values):
    return sum(first > second for first, second in itertools.combinations(values, 2))


@given(shapes(60).flatmap(arrangements))
def test_inversions_and_parity_match_a_count_of_pairs(tiles):
    cells = tiles.ravel().tolist()
    assert sp.parity.count_inversions(tiles) == reversed_pairs([tile for tile in cells if tile])
    assert sp.parity.permutation_parity(tiles) == reversed_pairs([tile or len(cells) for tile in cells]) % 2


def test_inversions_of_the_largest_reversed_board():
    tiles = np.arange(256 * 256)[::-1].reshape(256, 256)
    assert sp.parity.count_inversions(tiles) == 65535 * 65534 // 2


@given(solvable_boards(max_cells=100))
def test_a_move_keeps_solvability_and_a_swap_ends_it(board):
    assert all(board.apply(move).is_solvable() for move in board.legal_moves())
    swapped = np.where(np.isin(board.tiles, (1, 2)), 3 - board.tiles, board.tiles)
    assert not sp.parity.is_solvable(sp.Board(swapped, goal=board.goal))


@given(
    shapes(30).flatmap(
        lambda shape: arrangements(shape).flatmap(
            lambda tiles: arrangements(shape).map(lambda goal: sp.Board(tiles, goal=goal))
        )
    )
)
def test_the_reason_given_supports_the_verdict(board):
    words = sp.parity.explain(board)
    parities = [*re.findall(r"an (odd|even) number", words), "even"]
    assert (parities[0] == parities[1]) == board.is_solvable() == ("cannot" not in words)


@pytest.mark.parametrize(
    "text", ["1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0", "1 2 3/0 5 4", "1 0 3/2 4 5/6 7 8", "1 3 4/8 0 2/7 6 5"]
)
def test_known_unsolvable_boards_are_refused(text):
    with pytest.raises(sp.UnsolvableError, match="cannot reach the standard goal"):
        sp.solve(sp.Board.parse(text))


def test_the_explanation_counts_inversions_and_names_other_goals():
    assert "(1 inversion, an odd number)" in sp.parity.explain(sp.Board.parse("1 0 3/2 4 5/6 7 8"))
    assert sp.parity.explain(sp.Board.parse("1 3 4/8 0 2/7 6 5")).endswith('It can reach goal="snail".')


@pytest.mark.parametrize(
    ("text", "goal", "length"),
    [
        ("1 2 3 4/5 6 7 8/9 10 11 0/13 14 15 12", None, 1),
        ("1 3 4/8 0 2/7 6 5", "snail", 4),
        ("3 1 2/4 5 6/7 8 0", None, 16),
        ("0 8 7/6 5 4/3 2 1", None, 28),
        ("1 3 8/4 6 2/7 0 5", None, 11),
        ("4 1 3/7 2 6/0 5 8", None, 6),
        ("1 2 3/4 5 6/0 7 8", None, 2),
        ("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2", None, 52),
    ],
)
def test_boards_that_trip_other_solvers(text, goal, length):
    board = sp.Board.parse(text, goal=goal)
    solution = sp.solve(board)
    assert (solution.length, solution.optimal) == (length, True)
    assert oracles.solves(board, solution.moves)
