"""The command line. Each command is imported only when it runs, so that ``--help`` is quick."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from slidepuzzle._runtime.text import printable
from slidepuzzle._version import __version__
from slidepuzzle.cli.status import (
    Signalled,
    Status,
    complain,
    describe,
    ending_in_order,
    is_closed_pipe,
    plain_warnings,
    report_crash,
    status_of,
    write_any_letter,
)
from slidepuzzle.errors import PuzzleError

__all__ = ["main"]

COMMANDS = {
    "solve": ("slidepuzzle.cli.solve", "Solve boards and puzzles from arguments, files or standard input."),
    "check": ("slidepuzzle.cli.check", "Say whether boards can be solved, and why."),
    "review": ("slidepuzzle.cli.review", "Judge an answer move by move, or score a file of answers."),
    "scramble": ("slidepuzzle.cli.scramble", "Make boards: random, or sets of levels at exact distances."),
    "bench": ("slidepuzzle.cli.bench", "Compare heuristics and algorithms on a suite of boards."),
    "tables": ("slidepuzzle.cli.tables", "List, build or clear the cached tables."),
    "play": (
        "slidepuzzle.cli.play.command",
        "Play the sliding puzzle, Klotski, Rush Hour, a maze or tic-tac-toe.",
    ),
    "render": ("slidepuzzle.cli.render", "Draw a board as text, SVG or PNG, or its solution as a GIF."),
}


def as_a_shell_would(arguments: list[str]) -> Iterator[str]:
    """Windows leaves wildcards to the program. Click's own way would make file names of ``--blank "*"``."""
    import glob

    for before, argument in zip(["", *arguments], arguments, strict=False):
        name = os.path.expanduser(argument) if argument.startswith(("~/", "~\\")) else argument
        yield from (before != "--blank" and sorted(glob.glob(name, recursive=True))) or [name]


class _LazyGroup(click.Group):
    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        if args is None and sys.platform == "win32":
            args = list(as_a_shell_would(sys.argv[1:]))
        return super().main(args, *others, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(COMMANDS[cmd_name][0]).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and turn what may go wrong into one line and an exit status."""
        try:
            write_any_letter()
            with plain_warnings(), ending_in_order():
                return super().invoke(ctx)
        except Signalled as stop:
            complain("told to stop")
            ctx.exit(128 + stop.args[0])
        except KeyboardInterrupt:
            complain("interrupted")
            ctx.exit(Status.INTERRUPTED)
        except (PuzzleError, OSError, MemoryError) as error:
            if is_closed_pipe(error):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails too
                ctx.exit(Status.CLOSED_PIPE)
            complain(describe(error))
            ctx.exit(status_of(error))
        except click.exceptions.Exit:
            raise
        except click.ClickException as error:
            vars(error)["message"] = "\n".join(map(printable, error.message.split("\n")))
            raise
        except Exception as error:
            report_crash(error)
            ctx.exit(Status.CRASHED)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="slidepuzzle", message="%(prog)s %(version)s")
def main() -> None:
    """Solve, check and make sliding-tile puzzles.

    \b
    slidepuzzle solve "8 6 7/2 5 4/3 0 1"
    """
