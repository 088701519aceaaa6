"""No command writes over an input, and an older output stays whole until the new one is."""

import csv
import io
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

import slidepuzzle as sp
from slidepuzzle.cli import as_a_shell_would, main

SIX = "4 1 3/7 2 6/0 5 8"
ENDLESS = sp.Board.random(8, rng=0).format()
PROGRAM = [sys.executable, "-m", "slidepuzzle"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and terminals")
windows_only = pytest.mark.skipif(os.name != "nt", reason="other systems rename over an open file")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("in.csv").write_text(f"name,board\nfirst,{SIX}\nsecond,{SIX}\n")
    Path("one.txt").write_text(f"{SIX}\n")
    Path("out.csv").write_text("older\n")
    for name in ("goal.txt", "goal.csv", "goal.svg", "goal"):
        Path(name).write_text("1 2 3/4 5 6/7 8 0\n")
    Path("my_idea.py").write_text("def h(tiles):\n    return 0\n")
    Image.new("RGB", (90, 90), "red").save("cat.png")


def run(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def rows(name):
    return list(csv.DictReader(io.StringIO(Path(name).read_text("utf-8-sig"))))


@pytest.mark.parametrize("command", ["solve in.csv", "review in.csv --answer name", "scramble 3"])
def test_json_is_not_written_under_the_name_of_a_table(command):
    before, result = files(), run(f"{command} --json -o out.csv")
    assert (result.exit_code, files()) == (2, before)


def test_a_goals_name_is_not_taken_for_a_file():
    Path("snail").write_text("1 2 3/4 5 6/7 8 0\n")
    assert "snail goal" in run("solve 134802765 --goal snail").stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.csv", "puzzle,goal,weight\nAB/_C,AB/C_,C=3\n"),
        ("in.jsonl", '{"puzzle": "AB/_C", "goal": "AB/C_", "cost": {"C": 3}}\n'),
    ],
)
def test_a_table_of_results_has_the_cost_wherever_weights_were_read(name, text):
    Path(name).write_text(text)
    run(f"solve {name} -o out.csv")
    assert [(row["length"], row["cost"]) for row in rows("out.csv")] == [("1", "3")]


def test_wildcards_are_expanded_for_windows_but_a_blanks_mark_is_not():
    given = ["solve", "g*.txt", "--blank", "*", "1 2/3 *", "--goal", "??/?_", "$PATH", "~ 1/2 3"]
    assert list(as_a_shell_would(given)) == ["solve", "goal.txt", *given[2:]]
    done = subprocess.run([*PROGRAM, "solve", "1 2/* 3", "--blank", "*"], capture_output=True, text=True)
    assert done.stdout.startswith("1 move")


@windows_only
def test_an_output_that_another_program_has_open_is_waited_for_a_moment():
    with open("out.csv") as reader:
        threading.Timer(0.2, reader.close).start()
        sp.games.Fifteen(SIX).save("out.csv")
    assert sp.games.Fifteen.load("out.csv").board == sp.Board(SIX)


@windows_only
def test_rows_are_kept_beside_an_output_that_stays_open():
    with open("out.csv"):
        result = run("solve in.csv -o out.csv")
    assert "all is done, but not in place" in result.stderr
    assert "out.csv: Access" in result.stderr
    assert "close it in any other program" in result.stderr
    assert (result.exit_code, len(rows("out.unfinished-1.csv"))) == (2, 2)
    assert Path("out.csv").read_text() == "older\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve in.csv -o ./in.csv", "also an input"),
        ("solve in.csv --goal goal.txt -o goal.txt", "also an input"),
        ("solve one.txt --checkpoint one.txt", "also an input"),
        ("solve one.txt --checkpoint new -o new", "two outputs"),
        ("bench in.csv -o in.csv", "also an input"),
        ("bench in.csv --goal goal.csv -o goal.csv", "also an input"),
        ("bench in.csv --goal goal.svg --plot goal.svg", "also an input"),
        ("bench in.csv --goal goal --checkpoint goal", "also an input"),
        ("bench -H my_idea.py:h -o my_idea.py", "not written as .py"),
        ("bench -H my_idea.py:h --checkpoint my_idea.py", "also an input"),
        ("bench -H my_idea:h --checkpoint my_idea.py", "also an input"),
        ("bench --checkpoint run.json -o run.json", "two outputs"),
        ("render one.txt -o one.txt", "also an input"),
        ("render one.txt --picture cat.png -o cat.png", "also an input"),
        ("play one.txt --save one.txt --plain", "also an input"),
        ("solve in.csv -o out.csv --threads 200000", "at most 100,000"),
        ("solve in.csv -o out.csv --checkpoint c.json", "one board"),
        ("solve in.csv -o new.csv --checkpoint c.json", "one board"),
        ("solve in.csv -o cat.png", "not written as .png"),
        ("solve one.txt --scheduler tcp://127.0.0.1:1 --no-optimal", "leave out --no-optimal"),
    ],
)
def test_a_refused_call_changes_no_file(command, cause):
    before, result = files(), run(command)
    assert (result.exit_code, files()) == (2, before)
    assert cause in result.stderr


@posix_only
@pytest.mark.parametrize(
    "script",
    [
        "{} solve -o in.csv < in.csv",
        "cat in.csv | {} solve -o in.csv",
        "head -n 2 in.csv | {} solve /dev/stdin -o in.csv",
        "cat in.csv | {} bench /dev/stdin -o in.csv",
        "cat one.txt | {} render - -o one.txt",
        "{} solve in.csv >> in.csv",
        "{} check one.txt >> one.txt",
    ],
)
def test_a_file_on_a_standard_stream_counts(script):
    before = files()
    done = subprocess.run(script.format(" ".join(PROGRAM)), shell=True, capture_output=True, text=True)
    assert (done.returncode, files()) == (2, before)
    assert "also an input" in done.stderr


def test_a_pipe_or_a_copy_may_still_replace_an_older_output():
    for _ in range(2):
        subprocess.run([*PROGRAM, "solve", "-o", "out.csv"], input=Path("in.csv").read_bytes(), check=True)
    shutil.copy("in.csv", "copy.csv")
    assert run("solve in.csv -o copy.csv").exit_code == 0
    assert rows("out.csv") == rows("copy.csv")
    assert not list(Path().glob("*unfinished*"))


def test_a_picture_is_not_drawn_over_its_source():
    before, board = files(), sp.Board.parse(SIX)
    with Image.open("cat.png") as opened:
        for picture in ("cat.png", opened):
            with pytest.raises(sp.InvalidOptionError, match="also an input"):
                sp.render.png(board, "cat.png", picture=picture)
            with pytest.raises(sp.InvalidOptionError, match="also an input"):
                sp.render.gif(sp.solve(board), Path("cat.png"), picture=picture)
    assert files() == before


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interruption_keeps_the_older_output_and_every_row_that_is_done(name):
    number, kept = getattr(signal, name), Path("out.unfinished-2.csv")
    Path("many.txt").write_text("\n".join([*[SIX] * 50, ENDLESS]))
    Path("out.unfinished-1.csv").write_text("from last time")
    with subprocess.Popen(
        [*PROGRAM, "solve", "many.txt", "-o", "out.csv", "--optimal"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert kept.name in process.stderr.readline()
            deadline = time.monotonic() + 120
            while len(rows(kept)) < 50 and time.monotonic() < deadline:
                time.sleep(0.05)
            process.send_signal(number)
            assert process.wait(120) == (-number if name == "SIGKILL" else 128 + number)
            assert name == "SIGKILL" or f"{kept.name} has 50 rows" in process.stderr.read()
        finally:
            process.kill()
    assert [row["length"] for row in rows(kept)] == ["6"] * 50
    assert (Path("out.csv").read_text(), Path("out.unfinished-1.csv").read_text()) == (
        "older\n",
        "from last time",
    )


@posix_only
def test_a_full_disk_keeps_the_older_output_and_whole_rows():
    import resource

    Path("many.txt").write_text("\n".join([SIX] * 2000))
    done = subprocess.run(
        [*PROGRAM, "solve", "many.txt", "-o", "out.csv"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    kept = rows("out.unfinished-1.csv")
    assert (done.returncode, Path("out.csv").read_text()) == (2, "older\n")
    assert f"out.unfinished-1.csv has {len(kept)} rows" in done.stderr
    assert {(row["moves"], row["optimal"], row["error"]) for row in kept} == {("DDLUUL", "True", "")}


@posix_only
def test_a_table_on_a_terminal_is_only_text():
    Path("in.csv").write_text(f"name,board\n\x1b[2Jx\x07,{SIX}\n")
    ours, theirs = os.openpty()
    subprocess.run([*PROGRAM, "solve", "in.csv", "-o", "-"], stdout=theirs, check=True)
    shown = os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert rb"\x1b[2Jx\x07," in shown
    assert "\x1b[2Jx\x07," in run("solve in.csv -o -").stdout_bytes.decode()


@pytest.mark.parametrize("command", ["render", "solve", "solve -o -", "scramble"])
def test_redirected_output_is_utf8_whatever_the_code_page(command):
    arguments = [*PROGRAM, *command.split(), "漢A/B_", "--goal", "漢A/B_"]
    done = subprocess.run(arguments, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (done.returncode, "漢" in done.stdout.decode()) == (0, True)


def test_a_crash_has_a_status_of_its_own(monkeypatch):
    monkeypatch.setattr("numpy.array", lambda *_, **__: 1 / 0)
    result = run("check one.txt")
    assert (result.exit_code, "ZeroDivisionError" in result.stderr) == (70, True)


@pytest.mark.parametrize("goal", ["blank-first", "snail", "8,7,6,5,4,3,2,1,0"])
def test_a_scramble_carries_its_goal(goal):
    boards = run(f"scramble 3 --goal {goal} --distance 4 --count 3").stdout
    solved = CliRunner().invoke(main, ["solve"], input=boards).stdout
    assert solved.count("4 moves (optimal") == 3
    assert {sp.solve(board).length for board in sp.read_boards(io.StringIO(boards))} == {4}
    assert run(f"scramble 3 --goal {goal} --style line").stdout.count("/") == 2
    assert run("scramble 3").stdout.count("/") == 2
