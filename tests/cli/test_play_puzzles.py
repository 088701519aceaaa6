"""``slidepuzzle play`` on puzzles, plain and full screen."""

import asyncio

import numpy as np
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from slidepuzzle import Puzzle
from slidepuzzle.cli import main
from slidepuzzle.cli.play.puzzle import PuzzleApp
from slidepuzzle.games import Fifteen


def play(*arguments, answers=""):
    return CliRunner().invoke(main, ["play", *map(str, arguments), "--plain"], input=answers)


def test_the_plain_game_takes_labels_cells_and_directions_and_offers_a_choice():
    result = play("_Q_/#hS", "--goal", "Q__/#hS", "--puzzle", answers="q\n2,1\nh\n2 2 UP\n1,2 left\n")
    assert "Type one of: 1,2 left; 1,2 right" in result.output
    assert result.output.count("Illegal move") == 3
    assert "You won in 1 move!\nThat is optimal;" in result.output


def test_a_puzzle_from_a_file_is_saved_with_its_weights_and_metric(tmp_path):
    (path := tmp_path / "puzzle.txt").write_text("_AB\n#CC\n")
    save = tmp_path / "game.json"
    rules = ["--goal", "AB_/#CC", "--weights", "A=5", "--metric", "slides", "--puzzle"]
    assert "Hint: B left (type 1,3 left)" in play(path, *rules, "--save", save, answers="hint\n").output
    assert "holds a game" in play("--save", save, "--metric", "moves").stderr
    assert "You won in 5 points" in play("--save", save, answers="step\n").output


def test_a_board_counts_slides():
    assert "You won in 1 slide!" in play("1 2 3/4 5 6/0 7 8", "--metric", "slides", answers="s\n").output


def test_a_shuffle_and_an_unsolvable_puzzle():
    assert "You won" not in play("AAB/BC_", "--puzzle", "--shuffle", "--seed", 1).output
    assert "no solution" in play("21_/3#4/567", "--goal", "12_/3#4/567", answers="hint\n").output


@pytest.mark.parametrize(
    ("arguments", "cause"), [("--weights A=2", "needs a board"), ("mase", "No such command")]
)
def test_bad_options_are_named(arguments, cause):
    assert cause in play(*arguments.split()).stderr


def run(puzzle, act):
    async def session():
        app = PuzzleApp(Fifteen(puzzle), rng=np.random.default_rng(0))
        async with app.run_test(size=(80, 24)) as pilot:
            await act(app, pilot)

    asyncio.run(session())


def test_the_marked_blank_settles_clicks_and_arrows():
    async def act(app, pilot):
        async def click(row, column):
            width, height, left, top = app._tiles._placement()
            await pilot.click("#view", offset=(left + column * width + 2, top + row * height + 1))

        for blank, after in ((2, "__A"), (0, "A__")):
            await click(0, blank)
            await click(0, 1)
            assert "".join(app.game.board.tiles[0]) == after
            await pilot.press("u")
        await pilot.press("g")
        assert [app._tiles._look((0, column))[0] for column in range(3)] == ["B", "A", "_"]
        await pilot.press("g", "b", "down")
        assert app.game.board.tiles == Puzzle("_AC/B#_").tiles
        await pilot.press("s")
        async with asyncio.timeout(120):
            while not app.game.won:
                await pilot.pause(0.05)

    run(Puzzle("_A_/B#C", goal="BA_/_#C"), act)


def test_labels_are_inert_and_wide_ones_keep_the_columns():
    async def act(app, pilot):
        lines = [app._tiles.render_line(y).text for y in range(app._tiles.size.height)]
        upper, lower = (next(line for line in lines if label in line) for label in ("[b]x", "\\x1b[2J"))
        assert cell_len(upper[: upper.index("Y")]) == cell_len(lower[: lower.index("Z")])
        assert "\x1b" not in "".join(lines) + app.note

    run(Puzzle([["猫犬", "[b]x", "Y"], ["\x1b[2J", "_", "Z"]]), act)
