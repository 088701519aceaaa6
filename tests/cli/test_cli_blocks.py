"""Blocks through each command, and both front ends of ``play``."""

import asyncio
import csv
import json

import numpy as np
import pytest
from block_oracles import CORNER, HARDEST, HARDEST_LINE, KLOTSKI, WITH_AN_L
from click.testing import CliRunner
from PIL import Image

import slidepuzzle as sp
from slidepuzzle.cli import main
from slidepuzzle.cli.play.blocks import BlocksApp
from slidepuzzle.games import Fifteen

SMALL = "AAB/AAC/__D", "--goal", "???/?AA/?AA"


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def test_solve_prints_the_labels_and_review_reads_them():
    head, moves = run("solve", *SMALL, "--blocks").stdout.strip().split(": ")
    assert head == "5 piece moves in 8 moves (optimal, goal ???/?AA/?AA)"
    assert "solved in 5 piece moves, optimal; 0 mistakes" in run("review", *SMALL, "--blocks", moves).stdout
    assert run("solve", *SMALL, "--blocks", "--metric", "slides").stdout.startswith("6 slides in 8 moves")


def test_without_the_flag_equal_labels_are_tiles_and_a_note_says_so():
    result = run("solve", *SMALL, "--json")
    assert "puzzle" in json.loads(result.stdout)
    assert "give --blocks" in result.stderr
    assert not run("solve", *SMALL, "--puzzle").stderr


def test_a_line_of_rush_hour_is_no_file_name():
    for line in (HARDEST_LINE, HARDEST_LINE.replace("o", ".")):
        assert run("solve", line).stdout.startswith("60 piece moves")
    assert run("solve", stdin=f"60 {HARDEST_LINE} 2332\n").stdout.startswith("60 piece moves")


def test_check_searches():
    assert run("check", HARDEST_LINE).exit_code == 0
    result = run("check", "AAB_/AAC_", "--goal", "??AA/??AA", "--blocks")
    assert (result.exit_code, result.stdout[:10]) == (1, "unsolvable")


def test_a_table_of_results_has_the_cost_and_can_be_reviewed(tmp_path):
    (source := tmp_path / "rush.txt").write_text(f"60 {HARDEST_LINE} 2332\n")
    run("solve", source, "-o", table := tmp_path / "results.csv")
    (row,) = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert (row["board"], row["cost"], row["optimal"]) == (HARDEST_LINE, "60", "True")
    scored = run("review", table, "--column", "board", "--answer", "moves", "--json")
    assert json.loads(scored.stdout).items() >= {"optimal": True, "cost": 60, "metric": "pieces"}.items()


@pytest.mark.parametrize("name", ["levels.csv", "levels.jsonl", "levels.txt"])
@pytest.mark.parametrize("given", [[HARDEST_LINE], [*SMALL, "--blocks"]])
def test_levels_are_read_back_as_blocks(tmp_path, name, given):
    run("scramble", *given, "--count", 2, "--distance", "3-4", "--seed", 1, "-o", tmp_path / name)
    assert [(each.cost, each.metric) for each in sp.solve_many(sp.read_puzzles(tmp_path / name))] == [
        (3, "pieces"),
        (4, "pieces"),
    ]


def test_a_level_in_moves_says_so():
    made = run("scramble", HARDEST_LINE, "--distance", 6, "--metric", "moves", "--seed", 1)
    assert json.loads(made.stdout)["metric"] == "moves"


def test_render_draws_and_animates(tmp_path):
    assert run("render", HARDEST_LINE).stdout == sp.render.text(HARDEST) + "\n"
    run("render", *SMALL, "--blocks", "--moves", "A down, B left 2", "-o", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames == 1 + 3 * 4


def test_the_plain_game_takes_whole_paths_and_explains_what_is_illegal():
    answers = "a right\nA\nb left 2\nhint\nC\nc\nc left\nDU2\nA right\n"
    output = run("play", *SMALL, "--blocks", "--plain", stdin=answers).output
    for part in (
        "'B' is in the way",
        "Hint: C up\n",
        "Type one of: C down; C left",
        "You won in 5 piece moves!",
    ):
        assert part in output


def test_klotski_is_saved_and_resumed(tmp_path):
    run("play", "klotski", "--plain", "--save", save := tmp_path / "game.json", stdin="I right\n")
    assert Fifteen.load(save).board == KLOTSKI.apply("I right")
    assert "Block (1 piece move so far)" in run("play", "--plain", "--save", save, stdin="").output


@pytest.mark.parametrize(("options", "par"), [([], 15), (["--distance", 4], 4)])
def test_rush_hour_deals_a_level(options, par):
    output = run("play", "rush-hour", "--plain", "--seed", 1, *options, stdin="step\n" * 80).output
    assert f"You won in {par} piece moves!" in output


def on_screen(game, act, **options):
    async def session():
        app = BlocksApp(game, rng=np.random.default_rng(0), **options)
        async with app.run_test(size=(80, 24)) as pilot:
            await act(app, pilot)

    asyncio.run(session())


def offset(app, row, column):
    width, height, left, top = app._tiles._placement()
    return left + column * width + 2, top + row * height + 1


async def until(pilot, condition):
    async with asyncio.timeout(120):
        while not condition():
            await pilot.pause(0.05)


def test_keys_choose_a_block_and_move_it():
    async def act(app, pilot):
        await pilot.press("down", "tab", "left", "left")
        assert app.game.board == CORNER.apply("A down, B left 2")
        await pilot.press("u", "right", "shift+tab", "h")
        await until(pilot, lambda: app._tiles.hinted)
        hint, before = app._tiles.hinted, app.game.board
        await pilot.press(hint.move.name.lower())
        assert app.game.board == before.apply([hint])
        await pilot.press("s")
        await until(pilot, lambda: app.game.won)

    on_screen(Fifteen(CORNER), act)


def test_the_mouse_drags_a_block_or_sends_it_to_a_blank():
    from textual.events import MouseMove

    async def act(app, pilot):
        await pilot.mouse_down("#view", offset=offset(app, 1, 3))
        for cell in ((0, 3), (0, 0), (9, 9), (0, 3)):
            app._tiles.post_message(MouseMove(app._tiles, *offset(app, *cell), 0, 0, 1, False, False, False))
            await pilot.pause()
        assert app.game.board == WITH_AN_L.apply("C up")
        for cell in ((2, 1), (1, 3)):
            await pilot.click("#view", offset=offset(app, *cell))
        assert (app.game.board, app.game.cost) == (WITH_AN_L.apply("C up, E right up right"), 2)

    on_screen(Fifteen(WITH_AN_L), act)


def test_a_block_is_one_piece_on_the_screen_and_a_new_level_has_the_same_distance():
    async def act(app, pilot):
        def colour(x, y):
            return next(iter(app._tiles.render_line(y).crop(x, x + 1))).style.bgcolor

        (left, y), (right, _) = offset(app, 2, 1), offset(app, 2, 2)
        assert len({colour(x, y) for x in range(left, right)}) == 1
        assert colour(*offset(app, 2, 4)) != colour(*offset(app, 0, 4))  # the goal's floor
        await pilot.press("n")
        await until(pilot, lambda: app.game.par == 6)

    on_screen(Fifteen(HARDEST), act, distance=6)
