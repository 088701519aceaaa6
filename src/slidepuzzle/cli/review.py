"""``slidepuzzle review``."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

import click

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.metrics import MetricName
from slidepuzzle._runtime.options import as_number
from slidepuzzle._runtime.text import plural, printable
from slidepuzzle._text.writing import fields_of
from slidepuzzle.cli import results, verdicts
from slidepuzzle.cli.answers import beside_own
from slidepuzzle.cli.files import guard, load, output_format
from slidepuzzle.cli.options import (
    json_option,
    metric_option,
    puzzle_goal_option,
    reading_options,
    shape_option,
)
from slidepuzzle.cli.reviewing import Reviewer, Verdict, with_options
from slidepuzzle.cli.sheet import Sheet, as_text
from slidepuzzle.cli.sources import Source, open_all, read_subject, rules_of
from slidepuzzle.cli.status import Status, complain, in_option_terms
from slidepuzzle.errors import InvalidBoardError, PuzzleError
from slidepuzzle.moves import Convention
from slidepuzzle.search.review import COSTLY_KEYS, KEYS, review


@click.command("review")
@click.argument("source", metavar="BOARD|PUZZLE|FILE|-", required=False)
@click.argument("moves", metavar="[ANSWER]", nargs=-1)
@click.option(
    "--answer", default="answer", metavar="NAME", help="The column or JSON key that holds the answers."
)
@click.option(
    "--of", type=click.Choice(["tile", "blank"]), help="Whose the directions are. The default is the tile's."
)
@metric_option("What is counted")
@click.option(
    "--time-limit", type=float, metavar="SECONDS", help="For each answer's proof, and for its mistakes."
)
@click.option("--mistakes", is_flag=True, help="For a file: find each answer's distances and mistakes too.")
@puzzle_goal_option
@reading_options()
@shape_option
@json_option
@click.option("-o", "--output", metavar="FILE", help="For a file: write a table, or JSON lines to a .jsonl.")
def command(
    *,
    source: str | None,
    moves: tuple[str, ...],
    answer: str,
    of: Convention | None,
    metric: MetricName | None,
    time_limit: float | None,
    mistakes: bool,
    goal: str | None,
    shape: Shape | None,
    as_json: bool,
    output: str | None,
    **reading: Any,
) -> None:
    """Judge an answer move by move, or score a table or JSON lines of boards with their answers.

    \b
    slidepuzzle review "4 1 3/7 2 6/0 5 8" "down down left up up left"
    slidepuzzle review answers.jsonl -o scores.csv

    ANSWER may be a file too. A wrong answer is a result, so it leaves the exit status 0. That is 1 for an
    unsolvable board, and 2 for bad input.
    """
    if time_limit is not None:
        as_number("--time-limit", time_limit)
    if moves and output:
        raise click.UsageError("-o is for a file of answers; for this one, use --json > FILE")
    if output and output_format(output, "a file of scores", as_json, ["jsonl"]) == "jsonl":
        as_json = True
    is_file = len(moves) == 1 and (moves[0] == "-" or os.path.isfile(moves[0]))
    guard([None if output == "-" else output], [source or "-", goal, *moves[:is_file]])
    rules = rules_of(shape=shape, goal=goal, answer_column=answer, **reading)
    if source is not None and moves:
        board = read_subject(source, rules)
        text = load(moves[0], rules.encoding).text if is_file else " ".join(moves)
        result = review(board, text, of=of or "tile", metric=metric, time_limit=time_limit)
        if as_json:
            click.echo(json.dumps(fields_of(board._problem) | with_options(result.to_dict(mistakes=True))))
        else:
            click.echo(in_option_terms("\n".join(verdicts.move_by_move(result, of or "tile"))))
        return
    opened = _with_answers(open_all([] if source is None else [source], rules)[0], answer)
    reviewer = Reviewer(opened, answer, of, metric, time_limit, mistakes)
    status = (
        _write_table(reviewer, output) if output and not as_json else _write_lines(reviewer, output, as_json)
    )
    click.echo("\n".join(["", *reviewer.summary.lines()]), err=as_json or output == "-")
    sys.exit(status)


def _with_answers(source: Source, answer: str) -> Source:
    """Refuse at once what has no place for answers."""
    if source.table and len(source.table.fields.named(answer)) != 1:
        raise InvalidBoardError(
            f"{source.table.fields.missing(answer)}; --answer names the one with the answers"
        )
    if not source.table and "{" not in source.text.text:
        raise click.UsageError("give an ANSWER after the board, or a table or JSON lines with a field for it")
    return source


def _write_lines(reviewer: Reviewer, output: str | None, as_json: bool) -> Status:
    sheet, source = Sheet(output or "-"), reviewer.source
    lines, is_screen = source.text.text.count("\n") + 1, sys.stdout.isatty()
    reached = 0

    def add(verdict: Verdict) -> None:
        nonlocal reached
        (given, record), reached = verdict, verdict.given.line or 0
        if (is_screen and not output) or "message" not in record:
            reviewer.wipe_bar()
        if "message" not in record:
            sheet.flush()
            complain(given.place + record["error"])
        if as_json:
            problem = (
                {}
                if source.table or isinstance(given.board, PuzzleError)
                else fields_of(given.board._problem)
            )
            own = given._replace(own=reviewer.own_fields(given))
            sheet.add_line(json.dumps(beside_own(problem | record, own)))
        elif "message" in record:
            numbers = ", ".join(str(index + 1) for index in record.get("mistakes", ()))
            sheet.add_line(
                printable(given.place + record["message"]) + f"; mistakes: {numbers}" * bool(numbers)
            )

    reviewer.share_done = lambda: reached / lines
    reviewer.on_progress = lambda: sheet.flush_and_tell(reviewer.wipe_bar)
    with sheet:
        status = reviewer.run((given for given in source.boards if not given.is_skipped), add)
    if output and output != "-":
        complain(f"wrote {plural(sheet.rows, 'row')} to {output}")
    return status


def _write_table(reviewer: Reviewer, output: str) -> Status:
    """The keys of JSON objects become columns."""
    source, own = reviewer.source, list[str]()
    if not source.table:
        boards = list(source.boards)
        source = source._replace(boards=iter(boards))
        own = list(dict.fromkeys(key for given in boards for key in given.own or ()))
    ours = [*(key for key in KEYS if key != "error"), *COSTLY_KEYS * reviewer.mistakes, "error"]

    def cells(verdict: Verdict) -> list[object]:
        values = [*map(reviewer.own_fields(verdict.given).get, own), *map(verdict.record.get, ours)]
        return list(map(_cell, values))

    return results.write(output, [source], reviewer, own + ours, cells)


def _cell(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else as_text(str(value))
