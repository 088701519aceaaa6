"""Reviews, levels and games take blocks as they take tiles."""

import json
import pickle
from pathlib import Path

import pytest
from block_oracles import CORNER, HARDEST, KLOTSKI, METRICS, STUCK, WITH_AN_L, cost_of, layouts, least_cost
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle.games import Fifteen

DATA = Path(__file__).parents[1] / "data"


def test_a_review_finds_the_mistake_and_the_better_move():
    result = sp.review(CORNER, "D left, D right, A down, B left 2, C up left, D up 2, A right")
    assert (result.solved, result.cost, result.best_cost, result.metric) == (True, 6, 5, "pieces")
    assert (result.mistakes, result.better[0]) == ((0,), sp.Shift("A", (0, 0), (1, 0)))
    assert result.distances[:4] == (5, 6, 5, 4)
    broken = sp.review(CORNER, "A down, B left, C sideways")
    assert (broken.legal, broken.error_index, broken.cost) == (False, 2, 2)


@settings(max_examples=30)
@given(layouts(), st.sampled_from(METRICS), st.randoms())
def test_a_reviews_distances_are_those_of_a_plain_search(blocks, metric, dice):
    assume(least_cost(blocks, metric, most=300))
    boards, shifts = [blocks], []
    for _ in range(4):
        shifts.append(dice.choice(boards[-1].legal_moves()))
        boards.append(boards[-1].apply(shifts[-1:]))
    assert [*sp.review(blocks, shifts, metric=metric).distances] == [
        least_cost(each, metric) for each in boards
    ]
    perfect = sp.review(blocks, sp.solve(blocks, metric=metric).shifts, metric=metric)
    assert (perfect.optimal, perfect.mistakes, perfect.unjudged) == (True, (), ())


@pytest.mark.parametrize(("blocks", "metric"), [(HARDEST, None), (HARDEST, "moves"), (WITH_AN_L, "slides")])
def test_levels_are_distinct_have_the_same_pieces_and_cost_what_was_asked(blocks, metric):
    found = sp.levels(blocks, 6, distance=(4, 9), metric=metric, rng=1)
    assert [least_cost(level.board, metric or "pieces") for level in found] == [4, 5, 6, 7, 8, 9]
    assert {level.board._problem.pieces == blocks._problem.pieces for level in found} == {True}
    assert found == sp.levels(blocks, 6, distance=(4, 9), metric=metric, rng=1)


def test_cars_change_lanes_for_new_levels():
    found = sp.levels(HARDEST, 8, distance=15, rng=2)
    assert len({level.board for level in found}) == 8
    assert len({next(row for row in range(6) if "H" in level.board.tiles[row]) for level in found}) > 1
    assert {(level.cost, level.optimal) for level in found} == {(15, True)}


def test_a_distance_that_the_pieces_do_not_allow_is_refused():
    with pytest.raises(sp.InvalidOptionError, match="smaller distance"):
        sp.levels(CORNER, 1, distance=40, rng=1)
    with pytest.raises(sp.InvalidOptionError, match=r"only \d+ of 500"):
        sp.levels(CORNER, 500, distance=3, rng=1)


def test_a_game_counts_piece_moves_and_undoes_a_cell_at_a_time():
    game = Fifteen(CORNER)
    assert (game.move("B"), game.move("A"), game.move(sp.Shift("B", (0, 2), (0, 1)))) == (False, True, True)
    with pytest.raises(sp.IllegalMoveError, match="ambiguous"):
        game.move("B")
    with pytest.raises(sp.IllegalMoveError, match="one at a time"):
        game.move("B left right")
    assert (game.move("B up"), game.move("B left")) == (False, True)
    assert (game.cost, game.move_count, game.metric) == (2, 3, "pieces")
    assert game.undo()
    assert game.board == CORNER.apply("A down, B left")
    assert game.last_shifts == (sp.Shift("B", (0, 0), (0, 1)),)
    game.restart()
    assert game.move(sp.Shift("A", (1, 1), (2, 1)))  # any of its cells will do
    assert game.history == (sp.Shift("A", (0, 0), (1, 0)),)


@pytest.mark.parametrize(("metric", "cost"), [(None, 81), ("slides", 90), ("moves", 116)])
def test_hints_win_klotski_at_its_least_cost(metric, cost):
    game = Fifteen(KLOTSKI, metric=metric)
    while game.step():
        pass
    assert game.cost == cost_of(KLOTSKI, game.history, game.metric) == cost


@settings(max_examples=30)
@given(layouts(), st.sampled_from(METRICS), st.randoms())
def test_a_game_is_won_by_hints_across_detours_and_saves(blocks, metric, dice):
    assume(least_cost(blocks, metric, most=1000))
    game = Fifteen(blocks, metric=metric)
    for _ in range(6):
        assert game.move(dice.choice(game.legal_moves()))
        dice.choice([game.undo, game.hint, game.step])()
        loaded = Fifteen.from_json(game.to_json())
        assert (loaded.board, loaded.cost, loaded.to_json()) == (game.board, game.cost, game.to_json())
        game = loaded
    while game.step():
        pass
    assert game.cost == cost_of(blocks, game.history, metric)


def test_a_hopeless_game_says_so_and_a_level_has_its_par():
    with pytest.raises(sp.UnsolvableError):
        Fifteen(STUCK).hint()
    game = Fifteen.shuffled(HARDEST, distance=7, rng=3)
    assert (game.par, game.par_proven, game.board.cars) == (7, True, True)


def test_the_stored_samples_open():
    game = Fifteen.load(DATA / "fifteen_v3_blocks.json")
    assert (game.start, game.board, game.par) == (HARDEST, HARDEST.apply("M up, H right"), 60)
    assert game.redo()
    blocks, solution = pickle.loads((DATA / "blocks-1.pickle").read_bytes())
    assert (blocks, solution.board, solution.cost, solution.optimal) == (HARDEST, CORNER, 5, True)
    assert CORNER.apply(solution.shifts).is_solved()


@pytest.mark.parametrize(
    "damage",
    [
        {"history": [["A", 2, 1, "U"]]},
        {"plan": [["A", 2, 1, "R"]]},
        {"slidepuzzle.cars": 3},
        {"goal": [["A"]]},
    ],
)
def test_a_damaged_save_is_refused(damage):
    fields = json.loads((DATA / "fifteen_v3_blocks.json").read_text()) | damage
    with pytest.raises(sp.FileFormatError):
        Fifteen.from_json(json.dumps(fields))
