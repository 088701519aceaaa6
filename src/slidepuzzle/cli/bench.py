"""``slidepuzzle bench``."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import json
import os
import re
import runpy
from typing import Any

import click

from slidepuzzle import heuristics, lab
from slidepuzzle._model.cells import Shape
from slidepuzzle._runtime.files import ending_of, replacing
from slidepuzzle._runtime.options import as_choice, brief, require_extra
from slidepuzzle._tables.patterns.partitions import MAX_DEFAULT_CELLS
from slidepuzzle.cli.blame import blaming_user_code
from slidepuzzle.cli.files import guard
from slidepuzzle.cli.options import (
    SHAPE,
    goal_option,
    reading_options,
    refuse_unused,
    shape_option,
)
from slidepuzzle.cli.progress import progress_bar
from slidepuzzle.cli.sources import read_good, resolve_goal, rules_of
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.heuristics.default import as_heuristic
from slidepuzzle.lab.report import report_format
from slidepuzzle.lab.suites import SUITE_NAMES

_CLASSICS = ("hamming", "manhattan", "linear_conflict", "walking_distance")
_PLOT_FORMATS = ("png", "svg", "pdf")
_RANDOM_BOARDS = 100
_PER_DEPTH = 10
_FILE = click.Path(dir_okay=False)


@click.command("bench")
@click.argument("source", metavar="[SUITE]", default="8-puzzle")
@click.option(
    "-H", "--heuristic", "names", multiple=True, metavar="NAME", help="A heuristic; may be repeated."
)
@click.option(
    "-a", "--algorithm", "algorithms", multiple=True, metavar="NAME", help="An algorithm; likewise."
)
@click.option(
    "--count", type=click.IntRange(1), metavar="N", help="Use the first N boards, or N random ones."
)
@click.option(
    "--per-depth",
    type=click.IntRange(0),
    metavar="N",
    help=f"Boards of each optimal length, or 0 for all.  [default: {_PER_DEPTH} of the 8-puzzle]",
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="For samples and random boards.")
@goal_option
@shape_option
@reading_options(puzzles=False)
@click.option("--time-limit", type=float, default=10, show_default=True, metavar="S", help="For each search.")
@click.option("--node-limit", type=click.IntRange(0), metavar="N", help="Nodes that each search may expand.")
@click.option("--threads", type=click.IntRange(1), default=1, metavar="N", help="Searches to run at a time.")
@click.option("--checkpoint", type=_FILE, help="Keep finished rows in this JSON file, and go on from it.")
@click.option("-o", "--output", type=_FILE, help="Save the report, as .json, .csv, .md or .tex.")
@click.option("--plot", type=_FILE, help="Save the plots, as .png, .svg or .pdf.")
@click.option("--by-depth", is_flag=True, help="Print nodes and branching factor by solution depth.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each search, or each depth.")
def command(
    *,
    source: str,
    names: tuple[str, ...],
    algorithms: tuple[str, ...],
    count: int | None,
    per_depth: int | None,
    seed: int,
    goal: str | None,
    shape: Shape | None,
    time_limit: float,
    node_limit: int | None,
    threads: int,
    checkpoint: str | None,
    output: str | None,
    plot: str | None,
    by_depth: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Compare heuristics and algorithms on a suite of boards.

    SUITE is 8-puzzle (the default), korf100, antipodes17, korf_felner50, a file of boards, or a shape such
    as 3x4 for random boards.

    Heuristics: hamming, manhattan, linear_conflict, walking_distance, pdb, a partition such as pdb:7-8, or
    your own as FILE.py:NAME or MODULE:NAME. The default is manhattan, linear_conflict and pdb.

    Algorithms: ida_star (the default), ida_star:WEIGHT, textbook, a_star[:WEIGHT], batched_a_star[:WEIGHT],
    greedy, bidirectional, beam_search[:WIDTH]; and, with no heuristic, bfs, solve and solve:optimal.
    """
    if output is not None:
        report_format(output)
    if plot is not None:
        as_choice("the suffix of --plot", ending_of(plot), _PLOT_FORMATS)
        require_extra("matplotlib", "plot").use("agg")
    guard(
        [output, plot, checkpoint], [None if source in SUITE_NAMES else source, goal, *map(_file_of, names)]
    )
    if source not in SUITE_NAMES and os.path.exists(source) and not per_depth:
        rules = rules_of(shape=shape, goal=goal, **reading)._replace(kind="boards")
        suite = lab.Suite(list(read_good(source, rules)), name=os.path.basename(source))[:count]
    else:
        refuse_unused(reading)
        suite = _suite(source, count, per_depth, seed, goal, shape)
    small = all(board.tiles.size <= MAX_DEFAULT_CELLS for board in suite)
    with blaming_user_code():
        chosen = [_heuristic(name) for name in names or ["manhattan", "linear_conflict"] + ["pdb"] * small]
    with blaming_user_code(), progress_bar() as progress:
        report = lab.compare(
            chosen,
            suite,
            algorithms=algorithms or "ida_star",
            time_limit=time_limit,
            node_limit=node_limit,
            threads=threads,
            progress=progress,
            checkpoint=checkpoint,
        )
    shown = report.by_depth() if by_depth else report
    try:
        if output:
            report.save(output)
        if plot:
            with replacing(plot) as file:
                report.plot().savefig(file, format=ending_of(plot))
    finally:  # neither a full disk nor a closed pipe may lose the results
        click.echo("\n".join(map(json.dumps, shown.records())) if as_json else str(shown))


def _suite(
    source: str, count: int | None, per_depth: int | None, seed: int, goal: str | None, shape: Shape | None
) -> lab.Suite:
    if source in SUITE_NAMES:
        if goal or shape:
            raise click.UsageError(f"{source} has its own goal and shape")
        if per_depth is None and source == "8-puzzle":
            per_depth = _PER_DEPTH
        return lab.suite(source, per_depth=per_depth or None, rng=seed)[:count]
    if per_depth:
        raise click.UsageError("--per-depth is for the standard suites, whose lengths are known")
    if not re.fullmatch(r"[0-9]+([xX][0-9]+)?", source):
        raise InvalidOptionError(
            f"{brief(source)} is not a file, a shape such as 3x4, or one of {', '.join(SUITE_NAMES)}"
        )
    size = SHAPE(source)
    return lab.random_suite(size, count or _RANDOM_BOARDS, goal=resolve_goal(goal, size), rng=seed)


def _heuristic(name: str) -> heuristics.Heuristic:
    if (classic := name.replace("-", "_")) in _CLASSICS:
        return as_heuristic(getattr(heuristics, classic))
    place, _, member = name.rpartition(":")
    if "pdb" in (name, place):
        return heuristics.PatternDatabase(member if place else None)
    if not place or (place.startswith(".") and not place.endswith(".py")):
        raise InvalidOptionError(
            f"unknown heuristic {brief(name)}; use {', '.join(_CLASSICS)}, pdb, pdb:PARTITION or FILE.py:NAME"
        )
    try:
        found = runpy.run_path(place) if place.endswith(".py") else vars(importlib.import_module(place))
    except (ImportError, SyntaxError) as error:
        raise InvalidOptionError(f"cannot import {brief(place)}: {error}") from None
    if found.get(member) is None:
        raise InvalidOptionError(f"{brief(place)} has nothing called {brief(member)}")
    return as_heuristic(found[member])


def _file_of(name: str) -> str | None:
    """The file that holds a heuristic of the user's."""
    place = name.rpartition(":")[0]
    if place.endswith(".py"):
        return place
    with blaming_user_code(), contextlib.suppress(ImportError, SyntaxError, ValueError):
        return getattr(importlib.util.find_spec(place), "origin", None)
    return None
