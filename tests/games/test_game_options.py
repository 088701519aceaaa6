"""Plans and par, the options of hints, extra keys, seeds, open files and notebooks."""

import copy
import datetime
import hashlib
import io
import json
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import fakes
import oracles
import pytest

import slidepuzzle as sp
from slidepuzzle.games import Fifteen, Maze
from slidepuzzle.lab import Report

DATA = Path(__file__).parents[1] / "data"
ROWS = [[4, 1, 3], [7, 2, 6], [0, 5, 8]]


@pytest.mark.parametrize(
    ("shape", "distance"),
    [(3, 20), (4, 18), ((2, 7), 12), ((3, 4), 34), ((3, 4), 46), (6, 130), ((9, 4), 60)],
)
def test_a_shuffle_keeps_its_shortest_solution(shape, distance):
    game = fakes.game_with(pytest.fail).shuffled(shape, distance=distance, rng=8)
    assert game.start == sp.scramble(shape, distance=distance, rng=8)
    assert game.par == len(game.solution()) == distance
    assert oracles.solves(game.board, game.solution())


def test_an_unlucky_walk_is_tried_again():
    game = Fifteen.shuffled(6, distance=140, rng=9)
    assert len(game.solution()) == 140
    assert oracles.solves(game.board, game.solution())


def test_a_restart_returns_to_the_first_plan():
    game = Fifteen(ROWS, plan="DDLUUL")
    for direction in "LDDLU":
        game.move(direction)
        game.hint()
    game = copy.copy(game)
    game.restart()
    assert (game.par, len(game.solution())) == (6, 6)


def test_a_plan_is_checked():
    assert Fifteen(ROWS, plan=sp.solve(sp.Board(ROWS))).par == 6
    assert Fifteen(ROWS).par is None
    with pytest.raises(sp.InvalidOptionError, match="does not lead"):
        Fifteen(ROWS, plan="DD")
    with pytest.raises(sp.IllegalMoveError):
        Fifteen(ROWS, plan="U")


def test_move_takes_directions_and_cells():
    game = Fifteen(ROWS)
    assert [game.move(how) for how in (sp.Move.UP, sp.Move.DOWN, "up", (2, 2))] == [False, True, True, True]
    assert str(game.history) == "DULL"


def test_hints_name_whole_slides():
    game = Fifteen(ROWS)
    assert list(iter(lambda: game.step(slide=True), None)) == [4, 1, 5, 8]
    assert (game.won, game.move_count) == (True, 6)


def test_the_effort_of_a_hint_reaches_the_solver():
    asked = []
    kind = fakes.game_with(lambda board, **limits: asked.append(limits) or sp.solve_in_background(board))
    assert kind(ROWS).hint(time_limit=0.25, node_limit=9) == 7
    assert asked == [{"metric": "moves", "time_limit": 0.25, "node_limit": 9}]
    with pytest.raises(sp.InvalidOptionError, match="time_limit"):
        Fifteen(ROWS, plan="DDLUUL").hint(time_limit=-1)


def test_the_version_2_sample_opens_whole():
    game = Fifteen.load(DATA / "fifteen_v2.json")
    assert (game.par, game.extra, game.hint()) == (6, {"player": "Ada"}, 1)
    assert json.loads(game.to_json()) == json.loads((DATA / "fifteen_v2.json").read_text()) | {
        "version": 3,
        "slidepuzzle.record": {"hints": 1, "undos": 0, "par_proven": False},
    }


def test_extra_keys_of_a_version_1_save_are_kept():
    fields = json.loads((DATA / "fifteen_v1.json").read_text()) | {"times": [1.5], "start_plan": 3}
    assert copy.copy(Fifteen.from_json(json.dumps(fields))).extra == {"times": [1.5], "start_plan_v1": 3}


@pytest.mark.parametrize("extra", [{"history": []}, {1: 2}, {"day": datetime.date(2026, 1, 1)}])
def test_extra_keys_that_cannot_be_saved_are_refused(extra):
    game = Fifteen(ROWS)
    game.extra.update(extra)
    with pytest.raises(sp.InvalidOptionError, match="extra"):
        game.to_json()


@pytest.mark.parametrize(
    ("load", "name"), [(Fifteen.load, "slidepuzzle.fifteen"), (Report.load, "slidepuzzle-report")]
)
@pytest.mark.parametrize("item", ["1,", "[],"])
def test_a_file_of_too_many_values_is_refused_before_it_is_parsed(tmp_path, load, name, item):
    path = tmp_path / "large.json"
    path.write_text(f'{{"format": "{name}", "version": 1, "history": [{item * 12_000_000}1]}}')
    tracemalloc.start()
    try:
        with pytest.raises(sp.FileFormatError, match=r"large\.json: .* values"):
            load(path)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_a_long_report_opens(tmp_path):
    fields = json.loads((DATA / "report-1.json").read_text())
    fields["rows"] = fields["rows"][:1] * 20_000
    (tmp_path / "long.json").write_text(json.dumps(fields, separators=(",", ":")))
    assert len(Report.load(tmp_path / "long.json").rows) == 20_000


def test_a_date_or_a_string_is_a_seed():
    day, number = datetime.date(2026, 3, 14), int(hashlib.sha256(b"2026-03-14").hexdigest(), 16)
    assert len({Fifteen.shuffled(rng=seed).board for seed in (day, "2026-03-14", number)}) == 1
    assert str(Maze(rng=day)) == str(Maze(rng=number)) != str(Maze(rng="2026-03-15"))
    with pytest.raises(sp.InvalidOptionError, match=r"\.date\(\)"):
        sp.Board.random(4, rng=datetime.datetime(2026, 3, 14, 12))


@pytest.mark.parametrize("kind", ["png", "gif"])
def test_a_picture_can_go_to_an_open_binary_file(tmp_path, kind):
    pytest.importorskip("PIL")
    write, subject = getattr(sp.render, kind), ROWS if kind == "png" else sp.solve(sp.Board(ROWS))
    write(subject, file := io.BytesIO())
    write(subject, tmp_path / "picture")
    assert file.getvalue() == (tmp_path / "picture").read_bytes()
    with pytest.raises(sp.InvalidOptionError, match='"wb"'):
        write(subject, io.StringIO())


def test_solutions_and_games_show_in_a_notebook():
    game = Fifteen(ROWS, plan="DDLUUL")
    game.step()
    for shown, words in (
        (sp.solve(game.start), ["6 moves, optimal", "DDLUUL"]),
        (game, ["1 move, par 6 (not proven)"]),
    ):
        picture, *captions = ElementTree.fromstring(shown._repr_html_())
        assert picture.tag.endswith("svg")
        assert ["".join(caption.itertext()) for caption in captions] == words
