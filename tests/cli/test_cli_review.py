"""From a set of levels to the scores of its answers."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import slidepuzzle as sp
from slidepuzzle.cli import main

SIX, TWO = "4 1 3/7 2 6/0 5 8", "1 2 3/4 0 5/7 8 6"
ROWS = [
    {"id": 1, "board": SIX, "answer": "down down left up up left", "cost": "$0.02"},
    {"id": 2, "board": TWO, "answer": "RLLU"},
    {"id": 3, "board": "1 1 3/4 5 6/7 8 0", "answer": "L"},
    {"id": 4, "board": TWO, "answer": "=cmd\x1b[2J"},
    {"id": 5, "board": TWO, "answer": "rd"},
]
SUMMARY = """
distance  answers  solved  optimal  illegal  mean excess
       2        3       1        0        1         2.00
       6        1       1        1        0         0.00
     all        4       2        1        1         1.00
1 row could not be reviewed
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(arguments), input=stdin, catch_exceptions=False)


def save(rows, name, delimiter=","):
    with open(name, "w", encoding="utf-8", newline="") as file:
        if name.endswith(".jsonl"):
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        else:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)
    return name


def records(text):
    return list(map(json.loads, text.splitlines()))


def test_one_answer_is_shown_with_its_mistakes_and_better_moves():
    result = run("review", TWO, "right", "left", "left", "up")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "   move     left",
        "               2",
        "1  4 right     3  mistake: 5 left is better",
        "2  4 left      2",
        "3  5 left      1",
        "4  6 up        0",
        "solved in 4 moves, 2 more than needed; 1 mistake",
    ]
    assert "give --of blank" in run("review", TWO, "rd").stdout
    Path("reply.txt").write_text("1. left\n2. up", "utf-16")
    assert json.loads(run("review", TWO, "reply.txt", "--json").stdout)["distances"] == [2, 1, 0]


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv"])
def test_a_file_is_scored_past_its_bad_row_and_summed_up(name):
    result = run("review", save(ROWS, name))
    assert (result.exit_code, result.stdout.endswith(SUMMARY)) == (2, True)
    assert "tile 1 appears twice" in result.stderr
    assert "\x1b" not in result.output
    result = run("review", name, "--json", "--mistakes")
    found = records(result.stdout)
    assert result.stderr.endswith(SUMMARY)
    assert [(int(row["id"]), row["answer"]) for row in found] == [(row["id"], row["answer"]) for row in ROWS]
    assert [row.get("mistakes") for row in found] == [[], [0], None, [], [0, 1]]
    assert (found[0]["cost"], found[0]["input_cost"]) == (6, "$0.02")
    assert sp.review(TWO, "RLLU").to_dict().items() <= found[1].items()
    run("review", name, "-o", "out.jsonl", "--mistakes")
    assert Path("out.jsonl").read_text() == result.stdout


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv"])
def test_a_table_of_scores_keeps_the_users_fields_as_text(name):
    assert run("review", save(ROWS, name), "-o", "out.csv").stdout == SUMMARY
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["id"], row["excess"]) for row in rows] == list(
        zip("12345", ["0", "2", "", "", ""], strict=True)
    )
    assert (rows[0]["cost"], rows[0]["cost_2"], rows[3]["answer"][:2]) == ("$0.02", "6", "'=")
    assert "appears twice" in rows[2]["error"]


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv"])
@pytest.mark.parametrize("field", ["reply", "Final", "final_answer"])
def test_the_answers_field_is_never_taken_for_a_board_or_a_goal(name, field):
    save([{"board": SIX, field: "1 2 3 4 5 6 7 0 8"}], name, ";")
    (row,) = records(run("review", name, "--answer", field.lower(), "--json").stdout)
    assert (row["best_cost"], row["error_index"]) == (6, 0)


def test_a_missing_field_is_named():
    for name in ("in.jsonl", "in.csv"):
        result = run("review", save([{"board": SIX, "moves": "D"}], name))
        assert (result.exit_code, "--answer names" in result.stderr) == (2, True)
    assert "give an ANSWER" in run("review", SIX).stderr
    assert run("review", "in.csv", "--answer", "moves", "-o", "in.csv").exit_code == 2


SETS = [
    ["3", "--distance", "8-11"],
    ["3x4", "--distance", "8-11", "--goal", "snail"],
    ["3", "--distance", "8-11", "--metric", "slides"],
    ["#AB/CD_/E_A", "--distance", "8-11", "--weights", "A=2"],
]


@pytest.mark.parametrize("arguments", SETS)
@pytest.mark.parametrize("name", ["set.txt", "set.jsonl", "set.csv", "set.tsv"])
def test_a_set_is_read_back_by_solve_and_review(arguments, name):
    assert run("scramble", *arguments, "--count", "8", "--seed", "1", "-o", name).exit_code == 0
    metric = "slides" if "slides" in arguments else "moves"
    costs = [8, 8, 9, 9, 10, 10, 11, 11]
    solved = run("solve", name, "--metric", metric, "--of", "blank", "--json").stdout
    assert [row.get("cost", row["length"]) for row in records(solved)] == costs
    field = "shifts" if "shifts" in solved else "moves"
    scores = records(run("review", "--answer", field, "--json", stdin=solved).stdout)
    assert [(row["cost"], row["optimal"]) for row in scores] == [(cost, True) for cost in costs]
    if name == "set.csv":
        run("solve", name, "--metric", metric, "-o", "solved.csv")
        scores = records(run("review", "solved.csv", "--answer", "moves", "--json").stdout)
        assert [(int(row["distance"]), row["excess"]) for row in scores] == [(cost, 0) for cost in costs]


def test_one_distance_keeps_its_seeded_boards_but_repeats_none():
    rng = np.random.default_rng(1)
    boards = [sp.scramble(4, distance=20, rng=rng).format() for _ in range(3)]
    assert run("scramble", "--distance", "20", "--count", "3", "--seed", "1").stdout.splitlines() == boards
    assert len(set(run("scramble", "3", "--distance", "4", "--count", "16").stdout.splitlines())) == 16
    result = run("scramble", "3", "--distance", "4", "--count", "20")
    assert (result.exit_code, result.stdout, "only 16" in result.stderr) == (2, "", True)


def test_play_shows_the_review_after_a_win():
    output = run("play", TWO, "--plain", stdin="4\n4\n2\nundo\nhint\n5\n6\n").stdout
    assert output.splitlines()[-3:] == [
        "You won in 4 moves!",
        "That is 2 more than needed; 1 mistake, 1 hint, 1 undo.",
        "Move 1, 4 right: 5 left is better.",
    ]


@pytest.mark.parametrize("cell", ["#DIV/0!", "#N/A", "#NAME?"])
def test_a_failed_formula_in_another_column_is_no_board(cell):
    Path("answers.csv").write_text(f"board,score,answer\n{TWO},{cell},LU\n{TWO},7,RLLU\n")
    result = run("review", "answers.csv", "--json")
    assert [json.loads(line)["excess"] for line in result.stdout.splitlines()] == [0, 2]


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "#ERROR!", "#WERT!", "#BLOCKED!"])
def test_a_failed_formula_in_place_of_a_board_is_reported(cell):
    Path("answers.csv").write_text(f"board,answer\n{TWO},LU\n{cell},LU\n{TWO},RLLU\n")
    rows = [json.loads(line) for line in run("review", "answers.csv", "--json").stdout.splitlines()]
    assert [bool(row.get("error")) for row in rows] == [False, True, False]
    solved = run("solve", "answers.csv")
    assert (solved.exit_code, "line 3" in solved.stderr) == (2, True)
