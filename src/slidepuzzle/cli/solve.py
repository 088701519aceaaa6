"""``slidepuzzle solve``."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

import click

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.metrics import MetricName
from slidepuzzle._runtime.options import as_number, checked_threads, require_extra
from slidepuzzle._runtime.text import printable
from slidepuzzle.cli import answers, results
from slidepuzzle.cli.files import guard, output_format
from slidepuzzle.cli.options import (
    json_option,
    metric_option,
    puzzle_goal_option,
    reading_options,
    shape_option,
)
from slidepuzzle.cli.solving import Outcome, Solver
from slidepuzzle.cli.sources import Given, open_all, read_all, rules_of
from slidepuzzle.cli.status import Status, complain, describe
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.moves import Convention

_CONNECT_SECONDS = 10


@click.command("solve")
@click.argument("sources", metavar="[BOARD|PUZZLE|FILE|-]...", nargs=-1)
@puzzle_goal_option
@reading_options()
@shape_option
@metric_option("What to minimise")
@click.option(
    "--optimal/--no-optimal",
    default=None,
    help="Insist on a proven shortest solution, or ask only for a short one. "
    "By default, shapes on which that is quick get a proof.",
)
@click.option("--time-limit", type=float, metavar="SECONDS", help="The time for each board.")
@click.option("--threads", type=click.IntRange(1), metavar="N", help="The default is every core.")
@click.option(
    "--of",
    type=click.Choice(["tile", "blank"]),
    default="tile",
    help="Whose direction the letters name: the tile's (the default) or, in lower case, the blank's.",
)
@click.option("--compact", is_flag=True, help="Write RRU as R2U.")
@json_option
@click.option("--with-errors", is_flag=True, help='With --json, give bad boards an object too, with "error".')
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write a CSV table: the input's columns, then length, moves, optimal and error.",
)
@click.option(
    "--checkpoint",
    type=click.Path(dir_okay=False),
    metavar="PATH",
    help="Save the search of one board to this file, and resume from it. Implies --optimal.",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Share the optimal search among a Dask cluster's workers. Implies --optimal.",
)
def command(
    *,
    sources: tuple[str, ...],
    goal: str | None,
    shape: Shape | None,
    metric: MetricName | None,
    optimal: bool | None,
    time_limit: float | None,
    threads: int | None,
    of: Convention,
    compact: bool,
    as_json: bool,
    with_errors: bool,
    output: str | None,
    checkpoint: str | None,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Solve boards and puzzles from arguments, files or standard input.

    \b
    slidepuzzle solve "8 6 7/2 5 4/3 0 1"
    slidepuzzle solve boards.txt --goal blank-first --json
    slidepuzzle solve boards.csv -o results.csv
    slidepuzzle solve RATE/YOUR/MIND/PLA_ --goal RATE/YOUR/MIND/PAL_
    slidepuzzle solve AAB/AAC/__D --blocks --goal "???/?AA/?AA"

    A bad or unsolvable board is reported by its line, and the others are still solved.

    Exit status: 0 solved, 1 unsolvable, 2 bad input, 3 limit reached; of several boards, the highest.
    """
    if time_limit is not None:
        as_number("--time-limit", time_limit)
    if with_errors and not as_json:
        raise click.UsageError("--with-errors belongs to --json")
    if scheduler is not None:
        if optimal is False:
            raise click.UsageError("--scheduler shares an optimal search; leave out --no-optimal")
        optimal = True
    if output is not None:
        if as_json or output.lower().endswith((".json", ".jsonl")):
            raise click.UsageError("-o writes a CSV table; for JSON, use --json > FILE")
        output_format(output, "a table of results", as_json)
    checked_threads(threads)
    guard([None if output == "-" else output, checkpoint], [*(sources or ["-"]), goal])
    rules = rules_of(shape=shape, goal=goal, **reading)
    with _cluster(scheduler) as executor:
        solver = Solver(metric, optimal, time_limit, threads, checkpoint, executor)
        if output is not None:
            sys.exit(
                results.write_solutions(
                    output,
                    open_all(sources, rules),
                    solver,
                    of,
                    compact,
                    bool(rules.weights or rules.pieces != "tiles"),
                )
            )
        boards = read_all(sources, rules, live=checkpoint is None)
        sys.exit(_print(boards, solver, of, compact, as_json, with_errors))


def _print(
    boards: Iterator[Given], solver: Solver, of: Convention, compact: bool, as_json: bool, with_errors: bool
) -> Status:
    is_screen = sys.stdout is not None and sys.stdout.isatty()

    def show(outcome: Outcome) -> None:
        given, solution, error = outcome
        if is_screen or error or given.is_awaited:
            solver.wipe_bar()
        if error is not None:
            complain(given.place + describe(error))
        if as_json and (solution is not None or with_errors):
            click.echo(answers.as_json(outcome, of, compact, with_errors))
        elif solution is not None:
            click.echo(printable(given.place) * solver.is_many + answers.as_text(solution, of, compact))

    return solver.run(boards, show)


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    distributed = require_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InvalidOptionError(f"cannot use the scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
