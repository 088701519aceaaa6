"""The command group, and solve, check and scramble, as a user runs them."""

import json
import os
import select
import signal
import subprocess
import sys

import oracles
import pytest
from click.testing import CliRunner

import slidepuzzle as sp
from slidepuzzle._runtime.bar import summarise
from slidepuzzle.cli import COMMANDS, main

EASY = "1 2 3/4 0 5/7 8 6"
SNAIL = "1 3 4/8 0 2/7 6 5"
ROSETTA = "15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"
ENDLESS = sp.Board.random(6, rng=0).format()  # no proof of this one will end
PROGRAM = [sys.executable, "-m", "slidepuzzle"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_help_lists_every_command_without_importing_any():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"], capture_output=True, text=True
    )
    assert all(f"  {name} " in result.stdout for name in COMMANDS)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numba", "rich", "textual", "slidepuzzle.cli.sources"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert run(name, "--help").stdout.startswith("Usage:")


def test_version():
    assert run("--version").stdout == f"slidepuzzle {sp.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ([EASY], "2 moves (optimal, standard goal): LU"),
        (EASY.replace("/", " ").split(), "2 moves (optimal, standard goal): LU"),
        (EASY.split(), "2 moves (optimal, standard goal): LU"),
        ([EASY, "--of", "blank"], "2 moves (optimal, standard goal, the blank's direction): rd"),
        (["123456078", "--compact"], "2 moves (optimal, standard goal): L2"),
        (["1 2 3 4 0 5", "--shape", "3x2"], "1 move (optimal, standard goal): L"),
        (["--goal", "blank-first", "--", "-12345678"], "0 moves (optimal, blank-first goal): already solved"),
        (["3 2/0 1", "--goal", "3 2/1 0"], "1 move (optimal, goal 3 2/1 0): L"),
    ],
)
def test_solve_prints_the_length_the_goal_and_the_moves(arguments, output):
    result = run("solve", *arguments)
    assert (result.exit_code, result.stdout, result.stderr) == (0, output + "\n", "")


def test_json_holds_a_proven_solution_and_is_read_back():
    result = run("solve", ROSETTA, "--json", "--threads", 1)
    (record,) = records(result)
    assert (record["length"], record["optimal"], record["lower_bound"]) == (52, True, 52)
    assert oracles.solves(sp.Board.parse(ROSETTA), record["moves"])
    assert sp.Board.parse(result.stdout) == sp.Board.parse(ROSETTA)


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input_in_utf16(arguments):
    result = run("solve", *arguments, stdin="1;2;3\r\n4;;5\r\n7;8;6\r\n".encode("utf-16"))
    assert result.stdout.endswith(": LU\n")


def test_bad_boards_are_reported_by_line_and_the_rest_are_solved(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text(f"{EASY}\n1 1 3/4 5 6/7 8 0\n{SNAIL}\n413726058\n")
    result = run("solve", path, "--json")
    assert [(record["line"], record["length"]) for record in records(result)] == [(1, 2), (4, 6)]
    assert "boards.txt, line 2: tile 1 appears twice" in result.stderr
    assert f"boards.txt, line 3: {SNAIL} cannot reach the standard goal" in result.stderr
    assert "--goal snail" in result.stderr
    assert result.exit_code == 2
    assert f"{path}, line 4: 6 moves" in run("solve", path).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["solve", SNAIL], 1, "cannot reach"),
        (["solve", "1 2 3 4 5 0"], 2, "give the shape"),
        (["solve", "missing.txt"], 2, "missing.txt: No such file"),
        (["solve", "2026-boards.txt"], 2, "2026-boards.txt: No such file"),
        (["solve", "41372605z"], 2, "'41372605z' is not a tile"),
        (["solve", "."], 2, ".: "),
        (["solve", ""], 2, "no board"),
        (["solve", EASY, "--optimul"], 2, "--optimul"),
        (["solve", EASY, "--goal", "spiral"], 2, "unknown goal 'spiral'"),
        (["solve", EASY, "--goal", "1 2/3 0"], 2, "the goal is 2x2, but the board is 3x3"),
        (["solve", EASY, "--shape", "three"], 2, "not a side"),
        (["solve", EASY, "--shape", "300"], 2, "sides run from 2 to 256"),
        (["solve", EASY, "--time-limit", "nan"], 2, "--time-limit must be"),
        (["solve", EASY, EASY, "--checkpoint", "unused"], 2, "one board"),
        (["scramble", "3", "--distance", "32"], 2, "the most is 31"),
        (["scramble", "3", "--shape", "4"], 2, "differ"),
        (["unknown"], 2, "No such command"),
    ],
)
def test_a_failure_has_a_message_and_a_status(arguments, status, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_input_cannot_drive_the_terminal():
    result = run("check", "\x1b[2J.txt", "1 2/3 \x1b[2J")
    assert result.stderr.count("\\x1b") == 2


def test_at_the_time_limit_the_best_solution_is_printed_as_unproven():
    result = run("solve", ENDLESS, "--optimal", "--time-limit", 0.2, "--json")
    (record,) = records(result)
    assert (result.exit_code, record["optimal"]) == (3, False)
    assert oracles.solves(sp.Board.parse(ENDLESS), record["moves"])
    assert "time limit" in result.stderr


def test_a_checkpoint_is_written_and_belongs_to_its_board(tmp_path):
    path = tmp_path / "search"
    for _ in range(2):
        assert run("solve", ROSETTA, "--checkpoint", path).stdout.startswith("52 moves (optimal")
    assert run("solve", EASY, "--checkpoint", path).exit_code == 2


def test_a_scheduler_is_used():
    distributed = pytest.importorskip("distributed")
    hard = "15 10 8 12/11 14 9 13/2 6 5 1/3 7 4 0"  # 80 moves: long enough to be shared out
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        address = cluster.scheduler_address
        assert run("solve", ROSETTA, "--scheduler", address).stdout.startswith("52 moves (optimal")
        run("solve", hard, "--goal", "blank-first", "--scheduler", address, "--optimal")
        assert cluster.scheduler.n_tasks > 0


def test_check_explains_each_board():
    result = run("check", EASY, SNAIL)
    assert result.exit_code == 1
    assert result.stdout.startswith(f"argument 1: solvable: {EASY} can reach the standard goal")
    assert f"argument 2: unsolvable: {SNAIL} cannot" in result.stdout
    (record,) = records(run("check", SNAIL, "--goal", "snail", "--json"))
    assert (record["solvable"], record["inversions"], record["goal"]) == (True, 9, "snail")


@pytest.mark.parametrize("output", [["--json"], ["--style", "grid"], ["--style", "tatham"], []])
def test_scrambles_are_piped_into_solve(output):
    arguments = ["scramble", "2x4", "--distance", 14, "--count", 3, "--seed", 1, "--goal", "snail", *output]
    boards = run(*arguments).stdout
    assert run(*arguments).stdout == boards
    solved = records(
        run("solve", "--json", *([] if "--json" in output else ["--goal", "snail"]), stdin=boards)
    )
    assert [(record["length"], record["goal"]) for record in solved] == [(14, "snail")] * 3
    assert len({record["moves"] for record in solved}) > 1


def test_scramble_defaults_to_a_random_fifteen_puzzle():
    assert sp.Board.parse(run("scramble", "--seed", 3).stdout) == sp.Board.random(4, rng=3)


def test_the_words_beside_the_bar():
    progress = sp.Progress("search", 88, 96, 10**9, 50.0, 11.5e6, 0.25, 300.0)
    assert summarise(progress) == "at least 88, best 96, 11.5M nodes/s, 5 min left at this bound"
    assert summarise(progress, time_limit=60).endswith("nodes/s, 10 s left")


def test_a_closed_pipe_ends_quietly():
    command = [*PROGRAM, "scramble", "--count", "10000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix_only
def test_a_terminal_shows_progress_and_ctrl_c_ends_quietly():
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [*PROGRAM, "solve", ENDLESS, "--optimal", "--threads", "1"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    )

    def read_until(words):
        shown = b""
        while words not in shown:
            assert select.select([screen], [], [], 300)[0], shown
            shown += os.read(screen, 4096)
        return shown

    try:
        assert b"at least" in read_until(b"nodes/s")
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in read_until(b"interrupted")
        assert (process.communicate()[0], process.returncode) == (b"", 130)
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)


def test_a_cache_that_cannot_be_written_is_one_plain_line(tmp_path):
    (tmp_path / "tables").touch()
    result = subprocess.run(
        [*PROGRAM, "bench", "--count", "2", "-H", "pdb", "-H", "walking_distance"],
        env={**os.environ, "SLIDEPUZZLE_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    (line,) = result.stderr.splitlines()
    assert line.startswith("slidepuzzle: warning: cannot store tables or kernels in ")


def test_a_heuristic_that_does_not_parse_is_bad_input(tmp_path):
    (tmp_path / "mine.py").write_text("def h(:")
    result = run("bench", "-H", f"{tmp_path / 'mine.py'}:h")
    assert result.exit_code == 2
    assert "mine.py, line 1" in result.stderr
