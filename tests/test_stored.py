"""The pickles of each release open whole, its seeds give the same, and stored JSON has a size limit."""

import json
import pickle
from pathlib import Path

import oracles
import pytest

import slidepuzzle as sp
from slidepuzzle._runtime.versioned import JsonFormat

DATA = Path(__file__).parent / "data"
BOARD = sp.Board.parse("4 1 3/7 2 6/0 5 8")


def needs_numpy_2():
    pytest.importorskip("numpy", "2.0")  # which wrote the arrays and generators in some samples


def unpickled(name):
    """The sample, after a second trip through today's pickling."""
    return pickle.loads(pickle.dumps(pickle.loads((DATA / "pickles-0.1.0" / f"{name}.pickle").read_bytes())))


def test_a_board_keeps_its_goal():
    board, same = (
        unpickled("board"),
        sp.Board.parse("14 1 9 6/4 8 12 5/7 2 3 0/10 11 13 15", goal="blank-first"),
    )
    assert (board, hash(board), board.apply("U")) == (same, hash(same), same.apply("U"))
    assert board.goal.tiles.ravel().tolist() == list(range(16))


def test_moves_and_a_solution():
    moves, solution = unpickled("moves"), unpickled("solution")
    assert moves == solution.moves == sp.Moves("DDLUUL")
    assert oracles.solves(BOARD, moves)
    assert (solution.board, solution.length, solution.lower_bound, solution.optimal) == (BOARD, 6, 6, True)
    assert solution.stats.seconds > 0
    assert "DDLUUL" in repr(solution)


def test_a_game_of_fifteen_keeps_its_history_redo_and_plan():
    game = unpickled("fifteen")
    assert (game.start, str(game.history), game.move_count) == (BOARD, "DD", 2)
    assert '"plan": "LUUL"' in game.to_json()
    assert game.redo()
    assert str(game.history) == "DDLL"
    game.restart()
    assert game.board == BOARD


def test_a_maze_can_be_finished():
    needs_numpy_2()
    maze = unpickled("maze")
    assert (maze.walls == sp.games.Maze((4, 5), rng=1).walls).all()
    assert (maze.position, maze.move_count, str(maze.solution())) == ((2, 0), 2, "RDRRR")
    assert maze.redo()
    while maze.step():
        pass
    assert (maze.won, maze.move_count) == (True, 7)


def test_tictactoe_keeps_its_opponent():
    needs_numpy_2()
    game = unpickled("tictactoe")
    assert game.board == "    X   O"
    assert game.redo()
    assert game.board == "X O X   O"
    assert game.move(2)
    assert (game.last_reply, game.winner) == (6, "O")


def test_a_report_equals_its_json():
    report, saved = unpickled("report"), sp.lab.Report.load(DATA / "report-1.json")
    assert (report, report.to_markdown()) == (saved, saved.to_markdown())


def test_a_search_limit_error():
    error = unpickled("search_limit_error")
    assert isinstance(error, sp.SearchLimitError)
    assert str(error).startswith("the limit of 1,000 nodes was reached")
    assert (error.best, error.lower_bound, error.stats.expanded) == (None, 39, 1000)
    assert error.reason == "gave up"  # the default, as 0.1.0 stored no reason


@pytest.fixture
def second():
    """The samples of release 0.2.0."""
    needs_numpy_2()
    return pickle.loads(pickle.dumps(pickle.loads((DATA / "pickles-0.2.0" / "others.pickle").read_bytes())))


@pytest.mark.parametrize(
    ("name", "metric", "cost"), [("solution", "moves", 6), ("slides", "slides", 4), ("blanks", "slides", 10)]
)
def test_each_class_of_solution_opens_as_the_one(second, name, metric, cost):
    solution = second[name]
    assert (type(solution), solution.metric, solution.cost, solution.optimal) == (
        sp.Solution,
        metric,
        cost,
        True,
    )
    assert solution.board.apply(solution.shifts).is_solved()


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("game", {"metric": "slides", "history": [4, 1], "redo": [5], "plan": "UUL", "detour": 2}),
        ("puzzle game", {"weights": {"A": 3}, "redo": [["A", 0, 1, "L"]], "detour": 1}),
    ],
)
def test_games_with_other_rules_can_be_finished(second, name, saved):
    game = second[name]
    assert json.loads(game.to_json()).items() >= saved.items()
    assert game.redo()
    while game.step():
        pass
    assert game.won


def test_the_other_samples_of_the_second_release(second):
    assert second["report"] == sp.lab.Report.load(DATA / "report-2.json")
    assert (second["maze"].move_count, second["tictactoe"].board) == (2, "  OX     ")
    assert (second["progress"].phase, second["move"], second["shift"].move) == ("tables", "U", "D")
    assert (second["error"].reason, second["error"].best.length) == ("node limit", 206)


def test_the_samples_of_the_third_release():
    needs_numpy_2()
    review, envs = pickle.loads((DATA / "pickles-0.3.0" / "others.pickle").read_bytes())
    assert (review.solved, review.excess, list(review.mistakes)) == (True, 2, [1])
    assert sp.Board(envs.reset()[0][1]).format() == "2 3 0/5 6 8/1 7 4"


def test_the_heuristics_of_the_second_release():
    stored = pickle.loads((DATA / "pickles-0.2.0" / "heuristics.pickle").read_bytes())
    assert [heuristic("8 6 7/2 5 4/3 0 1") for heuristic in stored] == [23, 3]


@pytest.mark.parametrize(
    ("draw", "released"),
    [
        (lambda: sp.Board.random(4, rng=1).format(), "1 12 7 10/14 4 5 8/0 9 2 13/11 6 3 15"),
        (lambda: sp.Board.random((2, 5), goal="snail", rng=2).format(), "7 0 2 6 9/5 3 4 8 1"),
        (lambda: sp.scramble(3, distance=20, rng=3).format(), "2 5 6/7 3 4/1 8 0"),
        (lambda: sp.scramble(4, distance=30, rng=3).format(), "1 6 3 2/10 4 7 8/9 5 12 15/14 13 11 0"),
        (
            lambda: sp.scramble(5, distance=24, rng=3).format(),
            "12 1 3 4 5/6 2 11 8 9/16 17 7 14 10/21 18 13 19 15/22 23 0 24 20",
        ),
        (lambda: sp.games.Fifteen.shuffled(3, rng=4).board.format(), "0 2 1/8 6 7/3 4 5"),
        (lambda: str(sp.games.Maze((6, 7), rng=6).solution()), "RRRDLDRDLDDRRRR"),
        (lambda: sp.lab.random_suite(3, 2, rng=7)[1].format(), "2 3 8/4 1 5/6 0 7"),
        (
            lambda: sp.Puzzle("AAB/B#C/C__").shuffled(rng=5).tiles,
            (("B", "_", "A"), ("C", "#", "_"), ("C", "B", "A")),
        ),
        (
            lambda: sp.Puzzle("ABC/DEF/GH_").shuffled(rng=5).tiles,
            (("B", "_", "A"), ("F", "G", "C"), ("H", "E", "D")),
        ),
    ],
)
def test_a_seed_gives_what_it_gave_in_the_release(draw, released):
    assert draw() == released


def test_json_past_the_size_limit_is_refused(tmp_path):
    notes, path = JsonFormat("notes", version=1, noun="note", max_bytes=1 << 20), tmp_path / "note.json"
    notes.save(path, {"text": "x" * 1_000_000})
    assert len(notes.load(path, dict)["text"]) == 1_000_000
    with pytest.raises(sp.FileFormatError, match="would not load: it is larger than 1 MB"):
        notes.save(path, {"text": "x" * 9_000_000})
    assert len(notes.load(path, dict)["text"]) == 1_000_000
    path.write_text(path.read_text().replace("x", "xx"))
    with pytest.raises(sp.FileFormatError, match=r"note\.json: this is not a note: it is larger than 1 MB"):
        notes.load(path, dict)


def test_what_is_saved_loads(tmp_path):
    game, path = sp.games.Fifteen(BOARD), tmp_path / "game.json"
    game.extra["txt"] = 'a,[\\"' * 6_000_000
    game.save(path)
    assert sp.games.Fifteen.load(path).extra == game.extra
    game.extra["txt"], good = [0] * 5_000_001, path.read_bytes()
    with pytest.raises(sp.FileFormatError, match="would not load: it has more than 5,000,000 values"):
        game.save(path)
    with pytest.raises(sp.FileFormatError, match=r"would not load: .*'time_limit'"):
        sp.lab.Report("suite", (), 0, float("nan"), None, {}).save(path)
    assert path.read_bytes() == good
