"""``slidepuzzle scramble``."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

import click

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.metrics import MOVES, MetricName
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import as_rng, brief
from slidepuzzle._text import rush_hour
from slidepuzzle._text.puzzles import puzzle_text
from slidepuzzle._text.writing import STYLES, Style, fields_of, goal_text, tiles_text, write_tiles
from slidepuzzle.board import Board
from slidepuzzle.cli.files import guard, output_format
from slidepuzzle.cli.options import (
    SHAPE,
    SHAPE_PATTERN,
    json_option,
    metric_option,
    puzzle_goal_option,
    reading_options,
    refuse_unused,
)
from slidepuzzle.cli.results import delimiter_for
from slidepuzzle.cli.sheet import Sheet, as_text
from slidepuzzle.cli.sources import read_subject, resolve_goal, rules_of
from slidepuzzle.puzzle import AnyFace
from slidepuzzle.search.scrambling.levels import levels
from slidepuzzle.search.scrambling.scramble import scrambles

_DISTANCE = re.compile(r"\s*([0-9]{1,9})\s*(?:(?:[-\u2013:]|\.\.)\s*([0-9]{1,9})\s*)?")


def _as_distance(_: object, __: object, value: str | None) -> int | tuple[int, int] | None:
    if value is None:
        return None
    if not (match := _DISTANCE.fullmatch(value)):
        raise click.BadParameter(f"{brief(value)} is not a number such as 20, or a range such as 20-30")
    return (int(match[1]), int(match[2])) if match[2] else int(match[1])


@click.command("scramble")
@click.argument("size", metavar="[SHAPE|PUZZLE|FILE]", required=False)
@click.option("--shape", type=SHAPE, metavar="RxC", help="The same as SHAPE.")
@click.option(
    "--distance",
    callback=_as_distance,
    metavar="N|A-B",
    help="The cost of the best solution, or a range of them.",
)
@metric_option("What the distance counts")
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="How many boards to make.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The same seed gives the same boards.")
@puzzle_goal_option
@reading_options()
@click.option(
    "--style", type=click.Choice(list(STYLES)), help="Write bare tiles in this form, without their goal."
)
@json_option
@click.option(
    "-o", "--output", metavar="FILE", help="Write a table; or JSON lines to a .jsonl, text to a .txt."
)
def command(
    *,
    size: str | None,
    shape: Shape | None,
    distance: int | tuple[int, int] | None,
    metric: MetricName | None,
    count: int,
    seed: int | None,
    goal: str | None,
    style: Style | None,
    as_json: bool,
    output: str | None,
    **reading: Any,
) -> None:
    """Make solvable boards: uniformly random, or distinct ones at exact distances from solved.

    SHAPE is a side such as 4, which is the default, or rows and columns such as 3x5.

    A board with another goal than the standard one is printed as JSON, which holds that goal.
    A PUZZLE is shuffled fairly, and printed with its goal: by default, the puzzle as it is given. Blocks are
    put down afresh, so a board of Rush Hour gives new ones with its cars.
    """
    ending = output_format(output, "a set of boards", as_json, ["jsonl"]) if output else "txt"
    guard([None if output == "-" else output], [None if size is None or _is_shape(size) else size, goal])
    example, rng = _example(size, shape, goal, reading), as_rng(seed)
    if not isinstance(example, Board) and style not in (None, "line"):
        raise click.UsageError("--style is for boards, and this is a puzzle")
    made: Iterable[tuple[Problem, int | None]]
    if distance is None:
        draws = (
            example.shuffled(rng=rng)
            if not isinstance(example, Board)
            else Board.random(example.shape, goal=example, rng=rng)
            for _ in range(count)
        )
        made = ((each._problem, None) for each in draws)
    elif isinstance(example, Board) and isinstance(distance, int) and metric in (None, MOVES.name):
        made = ((each._problem, distance) for each in scrambles(example.shape, count, distance, example, rng))
    else:
        found = levels(example, count, distance=distance, metric=metric, rng=rng, progress=True)
        made = ((each._problem, each.cost) for each in found)
    if as_json or ending in ("txt", "jsonl"):
        with (sheet := Sheet(output or "-")):
            for index, (problem, cost) in enumerate(made):
                is_json = as_json or ending == "jsonl"
                text = (not is_json and _text(problem, cost, style, isinstance(distance, tuple))) or _json(
                    problem, cost
                )
                sheet.add_line(f"\n{text}" if index and "\n" in text else text)
    else:
        _write_table(output or "-", itertools.starmap(_cells, made))


def _example(size: str | None, shape: Shape | None, goal: str | None, reading: dict[str, Any]) -> AnyFace:
    """The puzzle that is given, or else the boards' goal."""
    sides: Shape | None = None
    target: str | Board | None = None
    if size is not None and (
        reading["as_puzzle"] or reading["blocks"] or reading["cars"] or not _is_shape(size)
    ):
        subject = read_subject(size, rules_of(shape=shape, goal=goal, is_solved=True, **reading))
        if not isinstance(subject, Board):
            return subject
        target = subject.goal if goal else subject
    else:
        refuse_unused(reading)
        sides = None if size is None else SHAPE(size)
    if sides and shape and sides != shape:
        raise click.UsageError("SHAPE and --shape differ; give one of them")
    target = resolve_goal(goal, sides or shape) if target is None else target
    return Board.solved(
        sides or shape or (target.shape if isinstance(target, Board) else (4, 4)), goal=target
    )


def _is_shape(source: str) -> bool:
    """Whether an argument was meant as a shape, even if a file has that name."""
    if SHAPE_PATTERN.fullmatch(source.strip()):
        return True
    return not (
        source == "-"
        or os.path.exists(source)
        or rush_hour.is_line(source)
        or any(mark in source for mark in "/\n.")
    )


def _costs(problem: Problem, cost: int | None) -> dict[str, Any]:
    fields = {} if cost is None else {"distance": cost}
    return (
        fields
        if problem.metric is MOVES and not problem.has_blocks
        else fields | {"metric": problem.metric.name}
    )


def _json(problem: Problem, cost: int | None) -> str:
    return json.dumps(fields_of(problem) | _costs(problem, cost))


def _text(problem: Problem, cost: int | None, style: Style | None, shows_cost: bool) -> str | None:
    """None where text would lose something that JSON keeps."""
    if not problem.is_numbered:
        return puzzle_text(problem) if cost is None else None
    if style is None and (problem.goal.name != "standard" or problem.metric is not MOVES):
        return None
    text = write_tiles(problem.tiles.tolist(), style or "line")
    return f"{text}  # {problem.amount(cost or 0)} to the standard goal" if shows_cost and not style else text


def _cells(problem: Problem, cost: int | None) -> dict[str, Any]:
    cells = fields_of(problem)
    cells |= {next(iter(cells)): tiles_text(problem), "goal": goal_text(problem)}
    if weights := cells.pop("weights", None):
        cells["weights"] = json.dumps(weights, ensure_ascii=False)
    return cells | _costs(problem, cost)


def _write_table(path: str, rows: Iterator[dict[str, Any]]) -> None:
    first = next(rows)
    with (sheet := Sheet(path, delimiter_for(path), list(first))):
        for row in itertools.chain([first], rows):
            sheet.add([as_text(str(cell)) for cell in row.values()])
