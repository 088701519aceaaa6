"""``slidepuzzle tables``: list, build or clear the cache."""

from __future__ import annotations

import warnings

import click

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.metrics import METRICS, MetricName
from slidepuzzle._runtime import worker
from slidepuzzle._runtime.storage import CacheWarning, cache_dir
from slidepuzzle._runtime.text import plural, printable
from slidepuzzle._tables import inventory
from slidepuzzle.board import Board
from slidepuzzle.cli.options import (
    SHAPE,
    goal_option,
)
from slidepuzzle.cli.progress import progress_bar
from slidepuzzle.cli.sources import resolve_goal
from slidepuzzle.errors import PuzzleError
from slidepuzzle.search.prepare import prepare


@click.group("tables")
def command() -> None:
    """List, build or clear the cached tables. SLIDEPUZZLE_CACHE_DIR moves the cache."""


@command.command("list")
def list_tables() -> None:
    """Show each table, its size, and whether it is damaged."""
    total = count = 0
    for table in inventory.stored_tables():
        note = "" if table.intact else "  damaged; it will be built again when needed"
        click.echo(f"{_megabytes(table.size):>10}  {printable(table.name)}{note}")
        total, count = total + table.size, count + 1
    click.echo(f"{plural(count, 'table')}, {_megabytes(total)}, in {printable(str(cache_dir()))}")


@command.command()
@click.argument("shapes", type=SHAPE, nargs=-1, metavar="[SHAPE]...")
@click.option("--large", is_flag=True, help="Build the stronger tables, such as 7-8 on 4x4.")
@click.option(
    "--metric", type=click.Choice(list(METRICS)), default="moves", help="What the solver is to count."
)
@goal_option
def build(shapes: tuple[Shape, ...], large: bool, metric: MetricName, goal: str | None) -> None:
    """Build the tables for each SHAPE, such as 4 or 3x5, and compile every kernel.

    The cache then serves where it cannot be written, as in a container's image.
    """
    from slidepuzzle.cli.rehearsal import OF_ENGINES, rehearse, rehearse_algorithms  # and all that it uses

    goals, folder = [resolve_goal(goal, shape) for shape in shapes], printable(str(cache_dir()))
    with warnings.catch_warnings():
        warnings.simplefilter("error", CacheWarning)
        worker.request(OF_ENGINES)
        try:
            for shape, tiles in zip(shapes, goals, strict=True):
                with progress_bar() as bar:
                    prepare(
                        shape, tables="large" if large else "default", goal=tiles, metric=metric, progress=bar
                    )
                rehearse_algorithms(Board.solved(shape, goal=tiles))
                click.echo(f"{shape[0]}x{shape[1]} is ready, in {folder}")
            click.echo("compiling the other kernels...")
            rehearse()
        except CacheWarning as warning:
            raise PuzzleError(str(warning)) from None
    click.echo(f"all kernels are ready, in {folder}")


@command.command()
def clear() -> None:
    """Remove all tables and compiled kernels. They are made again when needed."""
    click.echo(f"removed {_megabytes(inventory.clear())} from {printable(str(cache_dir()))}")


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
