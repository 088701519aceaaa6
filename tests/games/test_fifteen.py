import copy
import json
import pickle
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest import mock

import fakes
import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import shapes, solvable_boards

import slidepuzzle as sp
from slidepuzzle.games import Fifteen

SAMPLE = Path(__file__).parents[1] / "data" / "fifteen_v1.json"


@given(solvable_boards(max_cells=20), st.lists(st.integers(0, 20), max_size=40))
def test_moves_match_the_oracle_and_undo_and_redo_retrace_them(board, tiles):
    game = Fifteen(board)
    states = [(board, 0)]
    for tile in tiles:
        before, legal = game.board, game.legal_moves()
        assert game.move(tile) is (tile in legal)
        if tile in legal:
            assert game.board == before.slide(tile)
            assert len(game.last_shifts) == (before.tiles != game.board.tiles).sum() - 1
            assert all(
                before.tiles[s.source] == s.tile == game.board.tiles[s.target] for s in game.last_shifts
            )
            states.append((game.board, game.move_count))
    assert oracles.replay(board, game.history) == oracles.flat(game.board)
    assert game.move_count == len(game.history)
    assert [(game.board, game.move_count) for _ in iter(game.undo, False)] == states[:-1][::-1]
    assert [(game.board, game.move_count) for _ in iter(game.redo, False)] == states[1:]


def test_moves_by_cell_and_direction():
    game = Fifteen([[1, 2, 3], [4, 5, 6], [0, 7, 8]])
    assert not any(map(game.move_cell, [(0, 1), (2, 0), (-1, 0), (2, 3)]))
    assert not any(map(game.move, [None, -1, 9]))
    for wrong in ("7", 7.0, True, (1, 2, 3)):
        with pytest.warns(UserWarning, match="nothing moved: a move is a tile's number"):
            assert not game.move(wrong)
    assert not game.move_direction("right")
    assert game.move_cell((2, 2))
    assert game.last_shifts == ((7, (2, 1), (2, 0)), (8, (2, 2), (2, 1)))
    assert (game.won, game.hint(), game.step(), game.solution()) == (True, None, None, sp.Moves())
    game.undo()
    assert game.move_direction(sp.Move.DOWN)
    assert game.last_shifts == ((4, (1, 0), (2, 0)),)
    assert not game.redo()


def test_a_shuffle_is_solvable_and_never_solved():
    distances = {oracles.distance(Fifteen.shuffled(2, rng=seed).board) for seed in range(200)}
    assert distances == {1, 2, 3, 4, 5, 6}


def test_a_shuffle_can_have_an_exact_distance():
    assert oracles.distance(Fifteen.shuffled((2, 3), distance=9, goal="snail", rng=0).board) == 9
    for distance, cause in ((0, "1 or more"), (32, "the most is 31")):
        with pytest.raises(sp.InvalidOptionError, match=cause):
            Fifteen.shuffled(3, distance=distance)


@given(shapes(max_cells=42))
def test_the_descending_start_is_solvable(shape):
    board = Fifteen.descending(shape).board
    assert board.is_solvable()
    assert oracles.flat(board)[:-3] == tuple(range(board.tiles.size - 1, 2, -1))
    assert oracles.flat(board)[-3:] in ((2, 1, 0), (1, 2, 0))


def test_loyds_puzzle_can_be_played_and_explains_itself():
    game = Fifteen.loyd()
    for ask in (game.hint, game.step, game.solution, lambda: game.hint(wait=False)):
        with pytest.raises(sp.UnsolvableError, match=r"1 inversion.*odd"):
            ask()
    assert game.move(13)


@given(solvable_boards(max_cells=6), st.lists(st.integers(1, 5), max_size=12))
def test_hints_stay_optimal_on_small_boards_when_the_player_strays(board, tiles):
    game = Fifteen(board)
    for tile in tiles:
        game.hint()
        game.move(tile)
    left = oracles.distance(game.board)
    assert oracles.solves(game.board, game.solution())
    assert len(list(iter(game.step, None))) == left


@pytest.fixture
def wayward():
    """A game whose solutions begin with a step away from the goal, and the boards that it asked about."""
    asked = []

    def solve(board, metric):
        asked.append(board)
        first = max(board.legal_moves(), key=lambda move: oracles.distance(board.apply(move)))
        found = sp.Solution(board, sp.Moves(first) + sp.solve(board.apply(first)).moves, 0, None)
        return mock.Mock(**{"result.return_value": found, "done.return_value": True})

    return fakes.game_with(solve), asked


@pytest.mark.parametrize("reloading", [False, True])
def test_hints_win_even_if_fresh_solutions_would_cycle(wayward, reloading):
    kind, asked = wayward
    game = kind.shuffled((2, 3), rng=1)
    game.step()
    game.move(game.legal_moves()[0])
    left = len(game.solution())
    asked.clear()
    for _ in range(left):
        game = kind.from_json(game.to_json()) if reloading else game
        game.step()
    assert game.won
    assert not asked


def test_straying_and_undoing_needs_no_solver(wayward):
    kind, asked = wayward
    game = kind.shuffled((2, 3), rng=1)
    plan = game.solution()
    for tile in game.legal_moves():
        if game.board.slide(tile) not in sp.Solution(game.board, plan[:2], 0, None).boards():
            game.move(tile)
            game.undo()
    assert (game.solution(), len(asked)) == (plan, 1)


def test_a_hint_that_does_not_wait_is_never_for_an_earlier_board():
    gate = threading.Event()

    class Gated:
        def __init__(self, board, metric):
            job = sp.solve_in_background(board)
            self.result, self.cancel, self.done = job.result, job.cancel, lambda: gate.is_set() and job.done()
            self._best_to_act_on = lambda wait: None

    game = fakes.game_with(Gated).shuffled((2, 4), rng=3)
    assert game.step(wait=False) is None
    assert copy.deepcopy(game).board == game.start
    game.move(game.legal_moves()[0])
    assert game.hint(wait=False) is None
    gate.set()
    while game.hint(wait=False) is None:
        time.sleep(0.001)
    assert len(game.solution()) == oracles.distance(game.board)
    assert oracles.solves(game.board, game.solution())


@given(solvable_boards(max_cells=12), st.lists(st.integers(1, 11), max_size=20), st.integers(0, 3))
def test_a_saved_game_keeps_its_goal_history_and_future(board, tiles, undos):
    game = Fifteen(board)
    for tile in tiles:
        game.move(np.int8(tile))
    for _ in range(undos):
        game.undo()
    loaded = pickle.loads(pickle.dumps(Fifteen.from_json(game.to_json())))
    assert (loaded.start, loaded.board, loaded.move_count) == (board, game.board, game.move_count)
    while game.redo():
        assert loaded.redo()
    assert loaded.history == game.history


def test_the_version_1_sample_opens(tmp_path):
    game = Fifteen.load(SAMPLE)
    assert (str(game.history), game.hint()) == ("DD", 1)
    game.save(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text()) == json.loads(SAMPLE.read_text()) | {
        "version": 3,
        "start_plan": None,
        "slidepuzzle.record": {"hints": 1, "undos": 0, "par_proven": False},
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "has version 4"),
        ({"version": 2, "start_plan": "D"}, "plan does not lead"),
        ({"history": ["D"]}, "action 1 is not a legal move"),
        ({"plan": "LR" * 600_000}, "has more than 1,000,"),
        ({"format": "other"}, "not a saved game"),
        ({"history": [2]}, "action 1 is not a legal move"),
        ({"start": [[1, 1], [2, 0]]}, "appears twice"),
        ({"plan": "L"}, "plan does not lead"),
        ({"plan": "RRR"}, "plan does not lead"),
        ({"detour": -1}, "does not fit"),
    ],
)
def test_a_damaged_save_is_refused_by_name(tmp_path, change, cause):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(sp.FileFormatError, match=rf"game\.json: .*{cause}"):
        Fifteen.load(tmp_path / "game.json")


json_values = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists)


@given(st.binary(), st.integers(0, 200), json_values)
def test_any_save_gives_a_game_or_our_own_error(noise, cut, value):
    sample = SAMPLE.read_bytes()
    fields = json.loads(sample)
    texts = [json.dumps(fields | {name: value}) for name in fields]
    for text in (noise, sample[:cut] + noise, "[" * 10_000, "9" * 10_000, *texts):
        try:
            game = Fifteen.from_json(text)
        except sp.FileFormatError:
            continue
        assert oracles.replay(game.start, game.history) == oracles.flat(game.board)


def test_games_import_nothing_heavy():
    script = (
        "import sys, slidepuzzle.games as games, slidepuzzle.render as render;"
        "game = games.Fifteen.shuffled(3); game.step(); render.svg(game.board);"
        "print({'numba', 'PIL', 'textual'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
