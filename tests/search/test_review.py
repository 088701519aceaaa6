"""Reviews, against plain searches."""

import json
import math
import pickle
import xml.etree.ElementTree as ET

import numpy as np
import oracles
import puzzle_oracles
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle import lab
from slidepuzzle._engines import schedule

SIX, TWO, LINE = "4 1 3/7 2 6/0 5 8", "1 2 3/4 0 5/7 8 6", "1 2 3/4 5 6/0 7 8"


@pytest.fixture
def searches(monkeypatch):
    runs, solve = [], schedule.solve
    monkeypatch.setattr(schedule, "solve", lambda run: runs.append(run) or solve(run))
    return runs


@pytest.mark.parametrize(
    "answer",
    [
        "DDLUUL",
        "d2 l u2 l",
        "Down, Down, LEFT, up, up, left.",
        "1. down\n2. down\n3. left\n4. up\n5. up\n6. left",
        '["down", "down", "left", "up", "up", "left"]',
        "↓↓←↑↑←",
        "7 4 1 2 5 8",
        "[7, 4, 1, 2, 5, 8]",
        [7, 4, 1, 2, 5, 8],
        np.array([7, 4, 1, 2, 5, 8]),
        ("down", "down", "left", "up", "up", "left"),
        "Let's see: 7 can't go up.\n<answer>\nD D L U U L\n</answer>\nDone!",
        r"So it's $\boxed{\text{7, 4, 1, 2, 5, 8}}$",
        sp.solve(SIX),
        sp.solve(SIX).moves,
        sp.solve(SIX).shifts,
        json.dumps(sp.solve(SIX).shifts),
    ],
)
def test_any_notation_is_read(answer):
    review = sp.review(SIX, answer)
    assert (review.legal, review.solved, review.optimal) == (True, True, True)
    assert (review.error, review.error_index, review.cost, review.excess) == (None, None, 6, 0)
    assert (review.distances, review.mistakes, review.unjudged) == ((6, 5, 4, 3, 2, 1, 0), (), ())


@pytest.mark.parametrize(
    ("answer", "index", "words"),
    [
        ("DDD", 2, "top edge"),
        ("DDLX", 3, "character 4"),
        ("down down banana left", 2, "banana"),
        ("down down down banana", 2, "top edge"),
        ("7 4 8", 2, "8 is not beside the blank"),
        ("7 4 99", 2, "no tile"),
        ("7 4 left", 1, "cannot go L"),
        ([7, 4, None, 2], 2, "None"),
        (["down", "down", 1.5], 2, "1.5"),
        ([4], 0, "4 is not beside the blank"),
        ("<answer>D</answer> or <answer>L</answer>", 0, "several answers"),
        (None, 0, "no answer"),
        (math.nan, 0, "nan"),
        ({"D": 1}, 0, "moves are"),
        (b"DD", 0, "moves are"),
    ],
)
def test_a_bad_answer_is_a_result_with_the_moves_before_its_fault(answer, index, words):
    review = sp.review(SIX, answer)
    assert (review.legal, review.solved, review.optimal, review.excess) == (False, False, False, None)
    assert (review.error_index, review.cost) == (index, index)
    assert words in review.error
    assert review.distances == (6, 5, 4, 3)[: index + 1]
    assert review.best.cost == 6


@given(
    st.text("UDLRud 0123789,.x*[]()'<>-\n", max_size=14)
    | st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=8),
    st.sampled_from([sp.Board(SIX), sp.Puzzle("RU_/_1D")]),
)
@settings(max_examples=400)
def test_no_answer_raises(answer, problem):
    review = sp.review(problem, answer)
    assert review.legal == (review.error is None) == (review.error_index is None)
    assert len(json.loads(json.dumps(review.to_dict(mistakes=True)))["distances"]) == len(review.shifts) + 1


def test_a_bad_problem_or_option_is_an_error():
    with pytest.raises(sp.UnsolvableError):
        sp.review("2 1 3/4 5 6/7 8 0", "")
    with pytest.raises(sp.InvalidBoardError):
        sp.review("1 1 3/4 5 6/7 8 0", "")
    for option in ({"of": "hole"}, {"metric": "miles"}, {"time_limit": -1}):
        with pytest.raises(sp.InvalidOptionError):
            sp.review(SIX, "D", **option)


def test_a_convention_is_never_guessed_but_the_message_names_the_other():
    assert sp.review(TWO, "rd", of="blank").solved
    legal, illegal = sp.review(TWO, "rd"), sp.review(SIX, "uurddr")
    assert (legal.legal, legal.solved, legal.error, illegal.error_index) == (True, False, None, 0)
    for text in (legal.message, str(legal), repr(legal), illegal.error):
        assert 'give of="blank"' in text
    assert 'give of="tile"' in sp.review(TWO, "LU", of="blank").message
    assert "of=" not in sp.review(TWO, "ru").message


def test_a_tile_pushes_a_line_only_where_slides_are_counted():
    assert sp.review(LINE, [8]).error_index == 0
    review = sp.review(LINE, [8], metric="slides")
    assert (review.solved, review.cost, review.distances, review.mistakes) == (True, 1, (1, 0), ())
    assert sp.review(LINE, "LL", metric="slides").distances == (1, 1, 0)
    assert sp.review(LINE, [7, 5], metric="slides").better == {1: sp.Shift(8, (2, 2), (2, 1))}


def wander(face, dice, moves):
    shifts = []
    for _ in range(moves):
        if legal := face._problem.legal_steps():
            shifts.append(sp.Shift(*dice.choice(legal)))
            face = face.apply(shifts[-1:])
    return shifts, face


@given(puzzle_oracles.puzzles(6), st.sampled_from(["moves", "slides"]), st.randoms(use_true_random=True))
def test_distances_and_mistakes_are_those_of_dijkstras_search(puzzle, metric, dice):
    assume(puzzle.is_solvable())
    best = sp.solve(puzzle, metric=metric)
    assert sp.review(puzzle, best.shifts, metric=metric).mistakes == ()
    shifts, end = wander(puzzle, dice, dice.randrange(6))
    shifts += sp.solve(end, metric=metric).shifts
    review = sp.review(puzzle, shifts, metric=metric)
    places = [puzzle.apply(shifts[:count]) for count in range(len(shifts) + 1)]
    truth = [puzzle_oracles.least_cost(place, metric) for place in places]
    assert (review.solved, review.distances, review.unjudged) == (True, tuple(truth), ())
    assert review.excess == review.cost - truth[0]
    assert bool(review.mistakes) == (review.excess > 0)
    if metric == "moves":
        prices = [puzzle.weights.get(shift.tile, 1) for shift in shifts]
        assert review.mistakes == tuple(
            i for i, price in enumerate(prices) if price + truth[i + 1] > truth[i]
        )
    for index, better in review.better.items():
        game = sp.games.Fifteen(puzzle, metric=metric)
        assert all(map(game.move, [*shifts[:index], *filter(None, [better])]))
        assert index not in game.review().mistakes


@pytest.mark.parametrize("shape", [(3, 3), (2, 4)])
@given(st.randoms(use_true_random=True))
def test_a_boards_distances_are_those_of_breadth_first_search(shape, dice):
    board = sp.Board.random(shape, rng=dice.randrange(1000))
    shifts, _ = wander(board, dice, 12)
    truth = tuple(oracles.distance(board.apply(shifts[:count])) for count in range(13))
    review = sp.review(board, [shift.tile for shift in shifts])
    assert review.distances == truth
    assert review.mistakes == tuple(index for index in range(12) if truth[index + 1] > truth[index])
    assert all(
        oracles.distance(board.apply([*shifts[:i], s])) == truth[i] - 1 for i, s in review.better.items() if s
    )


def test_a_long_answer_on_4x4_agrees_with_a_proof_of_each_position():
    board = lab.suite("korf100")[1]
    moves = sp.solve(board, optimal=False, node_limit=0).moves
    review = sp.review(board, moves)
    places = [board.apply(moves[:count]) for count in range(len(moves) + 1)]
    assert review.distances == tuple(each.cost for each in sp.solve_many(places))
    assert 2 * len(review.mistakes) == review.excess == len(moves) - 55 > 0


def test_searches_are_made_only_when_needed(searches):
    level = sp.solve(lab.suite("korf100")[1])
    searches.clear()
    review = sp.review(level.board, level.moves)
    assert (review.solved, review.cost, "55" in repr(review), len(searches)) == (True, 55, True, 0)
    assert (review.to_dict()["excess"], review.mistakes, len(searches)) == (0, (), 1)
    assert (sp.review(level, level.moves).distances, len(searches)) == (review.distances, 1)


def test_without_a_proof_nothing_is_claimed():
    board = sp.Board.random(8, rng=1)
    moves = sp.solve(board, node_limit=0).moves
    review = sp.review(board, moves + "DU", time_limit=0.3)
    assert (review.solved, review.best_proven, review.distances[0]) == (True, False, None)
    assert review.best.lower_bound < review.best.cost <= review.cost
    assert "not proven" in review.message
    assert review.distances[-3:] == (0, 1, 0)
    assert (review.mistakes[-1], review.better[len(moves)]) == (len(moves), None)
    assert all(None not in review.distances[index : index + 2] for index in review.mistakes)
    assert 0 in review.unjudged
    assert sp.review(board, moves, time_limit=0).optimal in (None, False)


def test_a_notebook_gets_a_plot_and_labels_stay_text():
    review = sp.review(TWO, "RLLU")
    assert len(ET.fromstring(review._repr_html_()).findall(".//{*}circle")) == 2  # one is the legend's
    hostile = sp.review(sp.Puzzle([["<b>", "_"]], goal=[["_", "<b>"]]), "\x1b<i>")
    assert ET.fromstring(hostile._repr_html_()).find(".//i") is None
    assert str(hostile).isprintable()
    assert pickle.loads(pickle.dumps(review)).to_dict(mistakes=True) == review.to_dict(mistakes=True)


@pytest.mark.parametrize("side", [4, 5, 7])
def test_with_no_time_the_bound_is_still_the_manhattan_distance_or_more(side):
    board = sp.Board.random(side, rng=1)
    best = sp.review(board, sp.solve(board, optimal=False), time_limit=0).best
    assert sp.heuristics.manhattan(board) <= best.lower_bound <= best.cost


@given(
    st.lists(st.sampled_from(["up", "Down", "LEFT", "right", "u", "D", "l", "R"]), min_size=1),
    st.sampled_from([" ", ", ", "\r\n", '", "', ". ", ";"]),
    st.sampled_from(["tile", "blank"]),
)
def test_bare_words_are_read_as_they_are_among_other_text(words, between, of):
    board, text = "1 2 3/4 0 5/7 8 6", between.join(words)
    assert sp.review(board, text, of=of).to_dict() == sp.review(board, f"Answer: {text}", of=of).to_dict()


@given(st.lists(st.sampled_from([2, 4, 5, 6, 8]), min_size=1), st.sampled_from([" ", ", ", "\r\n"]))
def test_bare_tiles_are_read_as_they_are_among_other_text(tiles, between):
    board, text = "1 2 3/4 0 5/7 8 6", between.join(map(str, tiles))
    found = [sp.review(board, each).to_dict() for each in (text, f"[{text}]", tiles, f"Answer: {text}")]
    assert found == found[:1] * 4
