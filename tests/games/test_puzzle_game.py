"""Games on puzzles, and games that count slides."""

import copy
import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import fakes
import numpy as np
import pytest

import slidepuzzle as sp
from slidepuzzle import Move, Puzzle, Shift
from slidepuzzle.games import Fifteen

SAMPLE = Path(__file__).parents[1] / "data" / "fifteen_v2_puzzle.json"
# The costs are from an independent search.
CASES = [
    (Puzzle("111/222/33_", goal="332/221/11_"), "moves", 24),
    (Puzzle("213/456/7__"), "moves", 12),
    (Puzzle("168/452/#3_", goal="123/456/#8_"), "moves", 16),
    (Puzzle("867/254/3_1", goal="123/???/???"), "moves", 21),
    (Puzzle("867/254/3_1", weights={n: n for n in range(1, 9)}), "moves", 136),
    (Puzzle("7_4#/562#/381#"), "slides", 18),
    (sp.Board([[3, 6, 7], [8, 5, 1], [0, 4, 2]]), "slides", 19),
]


def stray(game, count, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        moves = game.legal_moves()
        assert game.move(moves[rng.integers(len(moves))])


def test_a_line_slides_to_the_nearest_blank_and_never_through_a_wall():
    game = Fifteen(Puzzle("AB_C_/D#EFG"))
    assert {(shift.tile, shift.move) for shift in game.legal_moves()} == {
        *(("A", "R"), ("B", "R"), ("C", "L"), ("C", "R"), ("E", "U"), ("G", "U"))
    }
    assert not any(map(game.move, ["D", "Z", "_", "#", "", (1, 1), (0, 2), (9, 9), 7]))
    assert not game.move(Shift("B", (0, 0), (0, 1)))
    assert game.move("A")
    assert game.last_shifts == game.history == (Shift("B", (0, 1), (0, 2)), Shift("A", (0, 0), (0, 1)))
    assert (game.board.tiles[0], game.move_count) == (tuple("_ABC_"), 2)
    assert (game.undo(), game.board, game.redo()) == (True, game.start, True)


@pytest.mark.parametrize("move", ["C", (0, 3), "up", Move.RIGHT, "A"])
def test_an_ambiguous_move_is_an_error_and_moves_nothing(move):
    game = Fifteen(Puzzle("AA_C_/D#EFG"))
    with pytest.raises(sp.IllegalMoveError, match=r"ambiguous: it could move .* or "):
        game.move(move)
    assert game.board == game.start


def test_a_label_is_not_taken_for_a_direction():
    game = Fifteen(Puzzle("RA/7_"))
    assert not game.move("R")
    assert not game.move("r")
    assert game.move(Move.RIGHT)
    assert game.move(7)
    assert game.move("down")


def test_a_board_takes_the_shifts_of_its_solution():
    game = Fifteen([[4, 1, 3], [7, 2, 6], [0, 5, 8]])
    assert not game.move(Shift(7, (1, 0), (0, 0)))
    assert all(map(game.move, sp.solve(game.board).shifts))
    assert game.won


@pytest.mark.parametrize(("start", "metric", "cost"), CASES)
def test_hints_win_at_the_least_cost_and_from_wherever_the_player_strays(start, metric, cost):
    game = Fifteen(start, metric=metric)
    assert start.apply(game.solution()).is_solved()
    steps = sum(1 for _ in iter(game.step, None))
    assert (game.won, game.cost) == (True, cost)
    assert steps == (cost if metric == "slides" else game.move_count)
    again = Fifteen(start, plan=game.history, metric=metric)
    stray(again, 9)
    while not again.won:
        again.step(wait=False)
    assert (again.par, start.apply(again.history).is_solved()) == (cost, True)


def test_hints_retrace_the_way_if_the_solver_gives_up():
    class Beaten:
        def __init__(self, *args, **options):
            self.done, self._best_to_act_on = (lambda: True), (lambda wait: None)

        def result(self):
            raise sp.SearchLimitError("no solution found", None, 0, sp.Stats(0, 0, 0.0))

    kind = fakes.game_with(Beaten)
    game = kind(Puzzle("AAB/B__", goal="AAB/B__"), plan=[])
    stray(game, 7)
    with pytest.raises(sp.SearchLimitError):
        kind(game.board).hint()
    while game.step():
        pass
    assert game.won


def test_a_hint_says_why_a_puzzle_has_no_solution():
    with pytest.raises(sp.UnsolvableError, match="ring"):
        Fifteen(Puzzle("21_/3#4/567", goal="12_/3#4/567")).hint()


def test_a_shuffle_is_repeatable_and_reaches_every_unsolved_arrangement():
    ring = Puzzle("12/3_")
    starts = [Fifteen.shuffled(ring, rng=seed).start for seed in range(120)]
    assert len(set(starts)) == 11
    assert all(start.is_solvable() and not start.is_solved() for start in starts)
    assert Fifteen.shuffled(ring, rng=5).start == starts[5]
    with pytest.raises(sp.InvalidOptionError, match="asks too little"):
        Fifteen.shuffled(Puzzle("12/3_", goal="??/??"))
    assert sp.solve(Fifteen.shuffled(ring, distance=3).start).cost == 3
    with pytest.raises(sp.InvalidOptionError, match="7 moves from the goal"):
        Fifteen.shuffled(ring, distance=7)
    with pytest.raises(sp.InvalidOptionError, match="metric"):
        Fifteen(ring, metric="clicks")


def test_the_par_of_a_shuffle_counts_slides_and_is_saved():
    game = Fifteen.from_json(Fifteen.shuffled(3, distance=20, rng=1, metric="slides").to_json())
    assert (game.metric, game.par) == ("slides", sp.solve(game.start, metric="slides").cost)


def test_the_saved_sample_opens_and_is_written_the_same():
    game = Fifteen.load(SAMPLE)
    assert game.start == Puzzle("_AA/#猫_", goal="AA_/#_猫", weights={"猫": 3})
    assert json.loads(game.to_json()) == json.loads(SAMPLE.read_text("utf-8")) | {
        "version": 3,
        "slidepuzzle.record": {"hints": 0, "undos": 0, "par_proven": False},
    }
    for twin in (pickle.loads(pickle.dumps(game)), copy.copy(game)):
        assert (twin.metric, twin.par, twin.cost, twin.extra) == ("slides", 4, 1, {"player": "Ada"})
        assert (twin.hint(), twin.redo(), twin.won) == (Shift("猫", (1, 1), (1, 2)), True, True)
    assert ElementTree.fromstring(game._repr_html_())[1].text == "1 point, par 4 (not proven)"


@pytest.mark.parametrize(
    "damage",
    [
        {"history": [["A", 0, 2, "U"]]},
        {"history": [3]},
        {"plan": [["猫", 1, 1, "U"]]},
        {"plan": [[]]},
        {"plan": "R"},
        {"start_plan": [["A", 9, 9, "L"]]},
        {"weights": {"Z": 2}},
        {"weights": None},
        {"metric": []},
        {"goal": [["A"]]},
    ],
)
def test_a_damaged_save_is_refused(damage):
    with pytest.raises(sp.FileFormatError, match="damaged"):
        Fifteen.from_json(json.dumps(json.loads(SAMPLE.read_text("utf-8")) | damage))


def test_keys_of_version_1_are_not_taken_for_rules():
    fields = json.loads(SAMPLE.with_name("fifteen_v1.json").read_text()) | {"weights": 1, "metric": "km"}
    assert Fifteen.from_json(json.dumps(fields)).extra == {"weights_v1": 1, "metric_v1": "km"}
