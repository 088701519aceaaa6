"""The options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from slidepuzzle._model.cells import Shape, as_shape
from slidepuzzle._model.metrics import METRICS
from slidepuzzle._runtime.options import brief

Command = TypeVar("Command", bound=Callable[..., Any])
SHAPE_PATTERN = re.compile(r"([0-9]{1,9})(?:\s*[xX\u00d7,]\s*([0-9]{1,9}))?")


class _ShapeType(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    name = "RxC"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> Shape:
        if isinstance(value, tuple):
            return as_shape(value)
        if not (match := SHAPE_PATTERN.fullmatch(str(value).strip())):
            self.fail(f"{brief(value)} is not a side such as 4, or rows and columns such as 3x5", param, ctx)
        return as_shape((int(match[1]), int(match[2] or match[1])))


SHAPE = _ShapeType()
"""The type of a parameter such as ``4`` or ``3x5``. Its value is (rows, columns)."""

shape_option = click.option(
    "--shape", type=SHAPE, metavar="RxC", help="Rows and columns, for boards on one line that are not square."
)
goal_option = click.option(
    "--goal",
    metavar="GOAL",
    help="standard (blank last; the default), blank-first, snail, a board or a file.",
)
puzzle_goal_option = click.option(
    "--goal",
    metavar="GOAL",
    help="standard (blank last; the default), blank-first, snail, a board, a puzzle's goal "
    "(? is any tile), a file, or follows (each board is followed by its goal).",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each board.")


def metric_option(purpose: str) -> Callable[[Command], Command]:
    words = (
        f"{purpose}: moves of one cell; slides, where a push of a line or a block's straight run is one; or "
        "pieces, where any path of one piece is one. The default is moves, and for blocks pieces."
    )
    return click.option("--metric", type=click.Choice(list(METRICS)), help=words)


_FOR_PUZZLES = [
    click.option("--weights", metavar="A=3,B=2", help="What it costs to move these tiles; others cost 1."),
    click.option(
        "--puzzle",
        "as_puzzle",
        is_flag=True,
        help="Read puzzles, not boards: tiles may repeat, and # is a wall.",
    ),
    click.option("--blocks", is_flag=True, help="The cells of one label are one rigid block, as in Klotski."),
    click.option("--cars", is_flag=True, help="They are cars that keep to their lanes, as in Rush Hour."),
]
_FOR_BOARDS = [
    click.option("--blank", metavar="MARK", help="The number or mark that stands for the blank."),
    click.option("--column", metavar="NAME", help="The column or JSON key that holds the boards."),
    click.option(
        "--goal-column", metavar="NAME", help="The one that holds the goals, if its name does not say so."
    ),
    click.option(
        "--encoding", metavar="NAME", help="That of the input, such as cp1252. By default it is detected."
    ),
]


def reading_options(*, puzzles: bool = True) -> Callable[[Command], Command]:
    """The options of the reader. A command hands them on, as ``**reading``, to ``sources.rules_of``."""

    def add(command: Command) -> Command:
        for option in reversed(_FOR_PUZZLES * puzzles + _FOR_BOARDS):
            command = option(command)
        return command

    return add


def refuse_unused(reading: Mapping[str, Any]) -> None:
    if given := [name for name, value in reading.items() if value not in (None, False)]:
        option = given[0].removeprefix("as_").replace("_", "-")
        raise click.UsageError(f"--{option} needs a board, a puzzle or a file to read")
