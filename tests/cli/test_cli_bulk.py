"""The command line on many boards: tables of results, pipes and progress."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import oracles
import pytest
from click.testing import CliRunner

import slidepuzzle as sp
from slidepuzzle._runtime import bar
from slidepuzzle._text.items import Rules
from slidepuzzle.cli import main, pipe

SIX, TWO, TYPO, SNAIL = "4 1 3/7 2 6/0 5 8", "1 2 3/4 0 5/7 8 6", "1 1 3/4 5 6/7 8 0", "1 3 4/8 0 2/7 6 5"
PROGRAM = [sys.executable, "-m", "slidepuzzle"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(arguments), input=stdin, catch_exceptions=False)


def save(text, name="in.csv"):
    with open(name, "w", encoding="utf-8", newline="") as file:
        file.write(text)
    return name


def table(name="out.csv", delimiter=","):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def column(name):
    return [row[name] for row in table()]


@pytest.mark.parametrize("mark", [",", ";"])
def test_columns_and_rows_are_kept_and_a_bad_row_costs_only_itself(mark):
    rows = [
        ("name", "board", "Length"),
        ("Zoë", SIX, "9"),
        ("b", TYPO, ""),
        ("c", SNAIL, "-1"),
        ("d", TWO, "x"),
    ]
    result = run("solve", save("\n".join(map(mark.join, rows))), "-o", "out.csv")
    found = table(delimiter=mark)
    assert result.exit_code == 2
    assert list(found[0]) == [*rows[0], "length_2", "moves", "optimal", "error"]
    assert [tuple(row.values())[:3] for row in found] == rows[1:]
    assert [row["length_2"] for row in found] == ["6", "", "", "2"]
    assert [bool(row["error"]) for row in found] == [False, True, True, False]
    assert oracles.solves(sp.Board.parse(SIX), found[0]["moves"])


def test_formulas_are_written_as_text():
    notes = ["=1+1", "@SUM(A1)", "-2+3", "+A1", "-2.5", "plain"]
    run("solve", save("=note,board\n" + "".join(f"{note},{TWO}\n" for note in notes)), "-o", "out.csv")
    assert column("'=note") == [f"'{note}" for note in notes[:4]] + notes[4:]


def test_input_that_is_no_table_keeps_its_text():
    texts = [SIX, "1 2 3\n4 0 5\n7 8 6", TYPO, "AB/_C AB/C_"]
    run("solve", save("\n\n".join(texts), "in.txt"), "-o", "out.csv")
    assert (column("input"), column("length")) == (texts, ["6", "2", "", "1"])


def test_a_table_of_puzzles():
    run("solve", save("id,puzzle,goal\n1,AB/_C,AB/C_\n2,168/452/#3_,123/456/#8_\n"), "-o", "out.csv")
    assert (column("id"), column("length")) == (["1", "2"], ["1", "16"])


def test_several_inputs_share_their_columns():
    run("solve", save(f"a,board\n1,{SIX}\n"), save(f"board,b\n{TWO},2\n", "more.csv"), "-o", "out.csv")
    assert (column("board"), column("b"), column("source")) == ([SIX, TWO], ["", "2"], ["in.csv", "more.csv"])


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink, None])
def test_the_input_is_never_replaced(link):
    save(SIX)
    if link:
        link("in.csv", "out.csv")
    result = run("solve", "in.csv", "-o", "out.csv" if link else "./in.csv")
    assert (result.exit_code, os.path.getsize("in.csv")) == (2, len(SIX))


def test_a_missing_input_leaves_old_results_alone():
    save("old", "out.csv")
    assert (run("solve", "missing.csv", "-o", "out.csv").exit_code, os.path.getsize("out.csv")) == (2, 3)


@posix_only
def test_ctrl_c_keeps_the_rows_that_are_done():
    save("\n".join([SIX, sp.Board.random(6, rng=0).format()]))
    command = [*PROGRAM, "solve", "in.csv", "-o", "out.csv", "--optimal", "--threads", "1"]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            while process.poll() is None and not (os.path.exists("out.csv") and table()):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert (process.wait(120), column("length")) == (130, ["6"])
        finally:
            process.kill()


def test_json_has_errors_only_when_asked():
    text = f"{SIX}\n{TYPO}\n{SNAIL}\n"
    assert len(run("solve", "--json", stdin=text).stdout.splitlines()) == 1
    records = map(json.loads, run("solve", "--json", "--with-errors", stdin=text).stdout.splitlines())
    assert [(record["line"], bool(record["error"])) for record in records] == [
        (1, False),
        (2, True),
        (3, True),
    ]


def test_a_pipe_is_answered_line_by_line_and_grids_stay_whole():
    command = [*PROGRAM, "solve", "--json", "--with-errors"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes) as process, ThreadPoolExecutor(1) as reader:

        def ask(*lines):
            for line in lines:
                print(line, file=process.stdin)
                time.sleep(0.03)
            record = json.loads(reader.submit(process.stdout.readline).result(120))
            return record["line"], record.get("length")

        try:
            assert [ask(SIX), ask(TYPO), ask("123405786")] == [(1, 6), (2, None), (3, 2)]
            assert [ask("hello", TWO), ask()] == [(4, None), (5, 2)]
            assert [ask("", "1 2 3 0", "5 6 7 4", "", SIX), ask()] == [(7, 1), (10, 6)]
            process.stdin.close()
            assert process.wait(120) == 2
        finally:
            process.kill()


@pytest.mark.parametrize(
    "head",
    ["\ufeffGoal: snail", "## Goal: snail", '"Goal:" snail', "costs: 1=3", "tile weights: 1=3", '"2",'],
)
def test_a_pipe_is_not_cut_after_a_line_that_bears_on_later_ones(head, monkeypatch):
    monkeypatch.setattr(pipe, "_arrivals", lambda _: [f"{head}\n{SIX}\n".encode(), f"{TWO}\n".encode()])
    monkeypatch.setattr(sys, "stdin", sys.__stdin__)
    assert len(list(pipe.parts(Rules()))) == 1


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("4 1 3/7 2 6/b 5 8", ["--blank", "b"]),
        (f"a,b\n{TWO},{SIX}\n", ["--column", "b"]),
        (f"{SIX}\n1 2 3/4 5 6/7 8 0\n", ["--goal", "follows"]),
    ],
)
def test_every_command_reads_with_the_same_options(text, options):
    name = save(text)
    assert run("solve", name, *options).stdout.startswith("6 moves")
    assert run("check", name, *options).stdout.startswith(f"solvable: {SIX}")
    assert run("render", name, *options).stdout == run("render", SIX).stdout
    assert json.loads(run("bench", name, "-H", "manhattan", "--json", *options).stdout)["length"] == 6
    assert run("scramble", name, *options).exit_code == 0
    assert run("play", "--plain", "--board", name, *options, stdin="q\n").exit_code == 0


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("is_old", [False, True])
def test_the_bar_sends_no_codes_to_an_old_console_of_windows(is_old, monkeypatch):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_old)
    monkeypatch.setattr(bar, "DELAY_SECONDS", -1)
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    bar.Bar(bar.summarise).update(sp.Progress("tables", 0, None, 0, 1.0, 0.0, 0.5, 1.0))
    assert "preparing tables" in screen.getvalue()
    assert ("\x1b" in screen.getvalue()) != is_old


@pytest.mark.parametrize(
    "call",
    [
        lambda board: sp.solve_many([board] * 2, progress=True),
        lambda board: list(sp.iter_solutions(iter([board] * 2), progress=True)),
        lambda _: sp.solve(sp.Board.random(6, rng=0), node_limit=10**6, progress=True),
        lambda board: sp.prepare(3, progress=True),
    ],
)
@pytest.mark.parametrize("stream", [Screen, io.StringIO])
def test_progress_true_draws_a_bar_on_a_screen_and_wipes_it(call, stream, monkeypatch, report_always):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(bar, "DELAY_SECONDS", 0)
    call(sp.Board.parse("5 1 2 4/9 6 3 8/13 10 7 11/0 14 15 12"))
    shown = sys.stderr.getvalue()
    if stream is Screen:
        assert shown.strip()
        assert shown.split("\r")[-2].isspace()
    else:
        assert not shown
