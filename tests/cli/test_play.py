import asyncio
import os
import runpy
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import oracles
import pytest
from click.testing import CliRunner

import slidepuzzle as sp
from slidepuzzle.cli import main
from slidepuzzle.cli.play.fifteen import FifteenApp
from slidepuzzle.cli.play.maze import MazeApp
from slidepuzzle.games import Fifteen, Maze

NEARLY = [[1, 2, 3], [4, 0, 5], [7, 8, 6]]
PATIENCE = 120  # seconds; only a hang takes this long


def play(*arguments, answers=""):
    return CliRunner().invoke(main, ["play", *map(str, arguments)], input=answers)


def test_the_plain_game_refuses_illegal_moves_and_announces_the_win(monkeypatch):
    monkeypatch.setitem(sys.modules, "textual", None)
    answers = b"1\n99\n\xff\x1b[2J\n\nhint\n5\nundo\nredo\nstep\n"
    result = play("--plain", "--board", NEARLY, answers=answers)
    assert result.exit_code == 0
    assert result.output.count("Illegal move") == 3
    assert "Hint: 5" in result.output
    assert "\x1b" not in result.output
    assert result.output.endswith(
        "1 2 3\n4 5 6\n7 8 _\n\nYou won in 2 moves!\nThat is optimal; 0 mistakes, 2 hints, 1 undo.\n"
    )
    assert "--plain" in play().stderr


def test_the_plain_game_explains_loyds_puzzle_and_ends_with_the_input():
    result = play("--plain", "--loyd", answers="hint\n12\n")
    assert result.exit_code == 0
    assert "no solution" in result.output
    assert "1 move so far" in result.output


def test_a_game_is_resumed_from_its_file_and_no_other_file_is_overwritten(tmp_path):
    path = tmp_path / "game.json"
    play("--plain", "--board", NEARLY, "--save", path, answers="5\nquit\n")
    assert "holds a game" in play("--plain", "--size", 4, "--save", path).stderr
    assert "You won in 2 moves" in play("--plain", "--save", path, answers="6\n").output
    path.write_text("notes")
    assert "not a saved game" in play("--plain", "--save", path).stderr
    assert path.read_text() == "notes"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--loyd --descending", "give one"),
        ("--loyd --size 3", "its own shape"),
        ("--size 3 --distance 40 --plain", "the most is 31"),
        ("--plain maze", "after its name"),
        ("--size 3", "needs a terminal"),
    ],
)
def test_bad_options_are_named(arguments, cause):
    result = play(*arguments.split())
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_the_plain_maze_can_be_walked():
    way = Maze(4, rng=1).solution()
    result = play("maze", "--plain", "--size", 4, "--seed", 1, answers="\n".join(["up", "x", *way]))
    assert result.output.count("Illegal move") == 2
    assert f"You won in {len(way)} moves" in result.output


def test_tictactoe_asks_again_announces_the_end_and_plays_again():
    answers = "0\nx\n1\n1\n" + "step\n" * 4 + "maybe\ny\n" + "step\n" * 5 + "n\n"
    output = play("tictactoe", "--opponent", "perfect", "--seed", 0, answers=answers).output
    assert [output.count(words) for words in ("not a cell", "is taken", "a tie", "Play again")] == [
        2,
        1,
        2,
        3,
    ]
    assert "You win!" in play("tictactoe", answers="step\n" * 5).output
    assert "O wins." in play("tictactoe", "--opponent", "perfect", answers="1\n2\n4\n").output


def drive(app, script):
    async def session():
        async with app.run_test(size=(80, 24)) as pilot:
            await script(pilot)

    asyncio.run(session())


def fifteen_app(board, **options):
    return FifteenApp(Fifteen(board), rng=np.random.default_rng(0), **options)


def status(app):
    return str(app.query_one("#status").render())


def place_of(app, text):
    """Where the view shows a text, as (x, y)."""
    view = app.query_one("#view")
    lines = [view.render_line(y).text for y in range(view.size.height)]
    return next((line.index(text), y) for y, line in enumerate(lines) if text in line)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(("reverse", "keys"), [(False, ["right", "down"]), (True, ["left", "up"])])
def test_arrows_slide_tiles(reverse, keys):
    app = fifteen_app(NEARLY, reverse=reverse)

    async def script(pilot):
        await pilot.press(*keys)
        await until(lambda: status(app).endswith("undos."))
        assert status(app) == "You won in 2 moves! That is optimal; 0 mistakes, 0 hints, 0 undos."

    drive(app, script)


@pytest.mark.parametrize("side", [3, 5, 10, 40])
def test_a_click_slides_the_tile_that_is_drawn_there(side):
    board = sp.Board.solved(side)
    app, tile = fifteen_app(board), side * side - 2

    async def script(pilot):
        await pilot.click("#view", offset=place_of(app, f" {tile} "))
        await until(lambda: app.game.move_count)
        assert app.game.board == board.slide(tile)

    drive(app, script)


def test_hint_step_solve_and_stop():
    app = fifteen_app([[8, 6, 7], [2, 5, 4], [3, 0, 1]])

    async def script(pilot):
        await pilot.click(next(button for button in app.query("Button") if button.name == "Hint"))
        await until(lambda: "31 moves" in status(app))
        await pilot.press("t")
        assert app.game.move_count == 1
        await pilot.press("s", "s")
        stopped = app.game.move_count
        await pilot.pause(0.3)
        assert app.game.move_count == stopped
        assert status(app) == "Stopped."
        await pilot.press("s")
        await until(lambda: app.game.won)
        assert status(app).startswith("You won in 31 moves!")

    drive(app, script)


def test_new_games_loyd_and_saving_a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("slidepuzzle-1.png").write_text("mine")
    app = fifteen_app(sp.Board.solved((2, 3), goal="snail"), distance=7)

    async def script(pilot):
        await pilot.press("n")
        await until(lambda: not app.game.won)
        assert oracles.distance(app.game.board) == 7
        await pilot.press("5", "plus")
        assert app.game.board.goal == sp.Board.solved(6, goal="snail")
        await pilot.press("l", "s")
        assert "no solution" in status(app)
        await pilot.press("p")
        await until(lambda: status(app) == "Saved slidepuzzle-2.png.")

    drive(app, script)
    assert Path("slidepuzzle-1.png").read_text() == "mine"
    assert Path("slidepuzzle-2.png").read_bytes().startswith(b"\x89PNG")


def test_the_maze_is_steered_with_the_arrows():
    app = MazeApp((3, 3), np.random.default_rng(0))

    async def script(pilot):
        await pilot.press("up")
        assert (app.game.position, status(app)) == ((0, 0), "There is a wall.")
        await pilot.press(*(move.name.lower() for move in app.game.solution()))
        assert status(app).startswith("You won")

    drive(app, script)


def test_the_pygame_example_is_won_by_clicking_its_hints(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pygame_fifteen.py"))
    pygame, game = example["pygame"], Fifteen(sp.Board.solved(4).apply("R2DLD"))
    window = example["Window"](game)

    def click(position):
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=position, button=1))
        assert window.frame(1)

    deadline = time.monotonic() + PATIENCE
    for _ in range(5):
        click(example["HINT_BUTTON"].center)
        while window.hint is None and time.monotonic() < deadline:
            time.sleep(1 / 60)
            window.frame(1 / 60)
        lit = [(x, y) for x in range(20, 400, 100) for y in range(20, 400, 100)]
        [position] = [point for point in lit if window.screen.get_at(point) == pygame.Color("#ffd500")]
        click(position)
    assert game.won
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    window.run()


@pytest.mark.parametrize("key", ["4", "n", "plus", "d", "l", "q"])
def test_a_game_in_progress_is_not_lost_to_one_key(key):
    app = fifteen_app(sp.Board.parse("4 1 3/7 2 6/0 5 8"))
    game = app.game

    async def script(pilot):
        await pilot.press("up", key, key)
        assert (app.game, "Press y" in status(app)) == (game, True)
        await pilot.press("up", "y")
        assert (app.game, game.move_count) == (game, 2)
        await pilot.press(key, "y")
        assert app.game is not game or app.return_code == 0

    drive(app, script)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal and signals")
@pytest.mark.parametrize("end", ["SIGHUP", "SIGKILL"])
@pytest.mark.parametrize(("options", "keys"), [(["--plain"], b"7\n"), ([], b"\x1b[A")])
def test_a_saved_game_outlives_its_terminal(tmp_path, options, keys, end):
    path, (ours, theirs) = tmp_path / "game.json", os.openpty()
    command = [sys.executable, "-m", "slidepuzzle", "play", "--board", "413726058", "--save", path, *options]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            os.close(theirs)
            shown = b""
            while b"0 moves" not in shown:
                shown += os.read(ours, 4096)
            os.write(ours, keys)
            deadline = time.monotonic() + PATIENCE
            while not Fifteen.load(path).move_count and time.monotonic() < deadline:
                if select.select([ours], [], [], 0.05)[0]:
                    os.read(ours, 4096)
            os.close(ours)
            process.send_signal(getattr(signal, end))
            process.wait(PATIENCE)
        finally:
            process.kill()
    assert str(Fifteen.load(path).history) == "D"
