"""``slidepuzzle render``: draw a board, a puzzle or a maze."""

from __future__ import annotations

from typing import Any

import click

from slidepuzzle import render
from slidepuzzle._model.cells import Shape
from slidepuzzle._runtime.files import ending_of, replacing
from slidepuzzle._runtime.options import require_extra
from slidepuzzle.cli.files import guard
from slidepuzzle.cli.options import (
    puzzle_goal_option,
    reading_options,
    shape_option,
)
from slidepuzzle.cli.progress import progress_bar
from slidepuzzle.cli.sources import read_subject, rules_of
from slidepuzzle.games import Maze
from slidepuzzle.moves import Shift
from slidepuzzle.puzzle import AnyFace
from slidepuzzle.search.solve import solve

__all__ = ["command"]

_RULES = {"goal", "weights", "as_puzzle", "blocks", "cars", "blank", "column", "goal_column", "encoding"}
_OPTIONS_OF = {
    "board": {
        "txt": _RULES,
        "svg": {*_RULES, "tile_size"},
        "png": {*_RULES, "tile_size", "picture", "numbers"},
        "gif": {*_RULES, "tile_size", "picture", "numbers", "moves", "seconds_per_move"},
    },
    "maze": {"txt": {"seed", "solution"}, "png": {"seed", "solution", "tile_size"}},
}


@click.command("render")
@click.argument("source", metavar="BOARD|PUZZLE|FILE|-|maze")
@click.option(
    "-o", "--output", metavar="FILE", help="A .txt, .svg, .png or .gif file. Without one, print text."
)
@shape_option
@puzzle_goal_option
@reading_options()
@click.option("--tile-size", type=int, metavar="PIXELS", help="From one tile to the next.")
@click.option("--picture", metavar="FILE", help="Cut the tiles from this picture.")
@click.option("--numbers/--no-numbers", default=None, help="By default, tiles of a picture have no numbers.")
@click.option("--moves", metavar="MOVES", help="Animate these moves, and not a solution.")
@click.option("--seconds-per-move", type=float, metavar="S", help="The pace of a GIF; the default is 0.2.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The same seed, the same maze.")
@click.option("--solution", is_flag=True, help="Show the way through the maze.")
@click.pass_context
def command(
    context: click.Context,
    /,
    source: str,
    output: str | None,
    shape: Shape | None,
    goal: str | None,
    tile_size: int | None,
    picture: str | None,
    numbers: bool | None,
    moves: str | None,
    seconds_per_move: float | None,
    seed: int | None,
    solution: bool,
    **reading: Any,
) -> None:
    """Draw a board, a puzzle or blocks as text, SVG or PNG, or its solution as a GIF; or draw a new maze.

    \b
    slidepuzzle render "8 6 7/2 5 4/3 0 1" -o solution.gif
    slidepuzzle render maze --shape 20x30 --solution -o maze.png
    """
    kind = "txt" if output is None else ending_of(output)
    _refuse_misfits(context, "maze" if source == "maze" else "board", kind)
    guard([output], [None if source == "maze" else source, picture, goal])
    subject = (
        Maze(shape or 10, rng=seed)
        if source == "maze"
        else read_subject(
            source,
            rules_of(shape=shape, goal=goal, **reading),
        )
    )
    if output is None:
        click.echo(render.text(subject, solution=solution))
    elif kind == "png":
        render.png(subject, output, tile_size=tile_size, picture=picture, numbers=numbers, solution=solution)
    elif kind == "txt" or isinstance(subject, Maze):
        _write(output, render.text(subject, solution=solution))
    elif kind == "svg":
        _write(output, render.svg(subject, tile_size=tile_size))
    else:
        render.gif(
            subject,
            output,
            moves=_solve(subject) if moves is None else moves,
            seconds_per_move=0.2 if seconds_per_move is None else seconds_per_move,
            tile_size=tile_size,
            picture=picture,
            numbers=numbers,
        )


def _refuse_misfits(context: click.Context, subject: str, kind: str) -> None:
    kinds = _OPTIONS_OF[subject]
    if kind not in kinds:
        raise click.UsageError(f"for a {subject}, the output's name must end in .{' or .'.join(kinds)}")
    for name in sorted(context.params.keys() - kinds[kind] - {"source", "output", "shape"}):
        if context.get_parameter_source(name) != click.core.ParameterSource.DEFAULT:
            form = "text" if kind == "txt" else kind.upper()
            option = name.removeprefix("as_").replace("_", "-")
            raise click.UsageError(f"--{option} does not apply to a {subject} as {form}")


def _solve(board: AnyFace) -> tuple[Shift, ...]:
    require_extra("PIL", "image")  # before the wait, not after it
    with progress_bar() as progress:
        solution = solve(board, progress=progress)
    return solution.shifts


def _write(path: str, text: str) -> None:
    with replacing(path) as file:
        file.write(f"{text}\n".encode())
