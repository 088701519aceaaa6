"""What a game knows of how it was played."""

import json
from pathlib import Path

import pytest

import slidepuzzle as sp
from slidepuzzle.games import Fifteen

SIX = "4 1 3/7 2 6/0 5 8"
DATA = Path(__file__).parents[1] / "data"


def record(game):
    return game.hint_count, game.undo_count, game.par, game.par_proven


def test_hints_and_undos_are_counted_and_saved():
    game = Fifteen(SIX, plan=sp.solve(SIX))
    assert not game.undo()
    assert game.hint() == game.hint(wait=False) == game.step()
    assert all([game.step(), game.move(1), game.undo(), game.redo()])
    game.restart()
    game.extra["hints"] = "mine"
    again = Fifteen.from_json(game.to_json())
    assert record(game) == record(again) == (2, 2, 6, True)
    assert again.extra == {"hints": "mine"}


def test_each_version_opens_with_its_record():
    assert record(Fifteen.load(DATA / "fifteen_v3.json")) == (2, 1, 6, True)
    old = json.loads((DATA / "fifteen_v2.json").read_text()) | {"undos": 7, "slidepuzzle.record": 1}
    game = Fifteen.from_json(json.dumps(old))
    assert (game.hint_count, game.undo_count, game.par_proven) == (0, 0, False)
    assert (game.extra["undos"], game.extra["slidepuzzle.record_v2"]) == (7, 1)


@pytest.mark.parametrize(
    ("make", "is_proven"),
    [
        (lambda: Fifteen.shuffled(3, distance=9), True),
        (lambda: Fifteen.shuffled(6, distance=40), True),
        (lambda: Fifteen.shuffled(3, distance=9, metric="slides"), True),
        (lambda: Fifteen.shuffled(sp.Puzzle("AAB/BC_"), distance=5), True),
        (lambda: Fifteen(SIX, plan="DUDDLUUL"), False),
        (lambda: Fifteen(SIX, plan=sp.solve(SIX), metric="slides"), False),
    ],
)
def test_a_par_that_is_not_proven_says_so(make, is_proven):
    game = make()
    assert (game.par_proven, "not proven" not in repr(game)) == (is_proven, is_proven)


def test_a_game_is_reviewed_in_its_metric():
    for metric, cost, mistakes in (("moves", 4, (1,)), ("slides", 3, (1,))):
        game = Fifteen("1 2 3/4 5 6/0 7 8", metric=metric)
        assert all(map(game.move, (7, 7, 8)))
        review = game.review()
        assert (review.solved, review.cost, review.mistakes) == (True, cost, mistakes)
