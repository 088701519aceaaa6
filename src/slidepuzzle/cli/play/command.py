"""``slidepuzzle play``: choose a game, its start and its front end."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any, Literal

import click
import numpy as np
from click.core import ParameterSource

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.metrics import MetricName
from slidepuzzle._runtime.options import require_extra
from slidepuzzle._text import rush_hour
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board
from slidepuzzle.cli.files import guard
from slidepuzzle.cli.options import (
    SHAPE,
    metric_option,
    puzzle_goal_option,
    reading_options,
    refuse_unused,
)
from slidepuzzle.cli.play import plain as play_plain
from slidepuzzle.cli.play.saving import Saver, saving
from slidepuzzle.cli.sources import read_subject, resolve_goal, rules_of
from slidepuzzle.errors import MissingExtraError
from slidepuzzle.games import Fifteen, Maze, TicTacToe
from slidepuzzle.games.fifteen import AnyFifteen
from slidepuzzle.puzzle import Puzzle

if TYPE_CHECKING:
    from slidepuzzle.cli.play.sliding import SlidingApp

__all__ = ["command"]

_STARTS = ("board", "distance", "descending", "loyd")
_CLASSICS = {
    "klotski": ("BAAC/BAAC/DEEF/DGHF/I__J", "????/????/????/?AA?/?AA?", None),
    "rush-hour": ("BBGoKoCCGoKLHAAoKLHDDIJLoooIJoFFFoEE", None, 15),
}
"""A layout, its goal, and the distance of the levels that are made from it, unless it is played as it is."""

_seed_option = click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="The same seed, the same game."
)
_plain_option = click.option("--plain", is_flag=True, help="Ask line by line; this needs no extra.")


class _Games(click.Group):
    """Takes a board, a puzzle or a file in the place of a game's name, as if ``--board`` stood before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, rest, _ = self.make_parser(ctx).parse_args(list(args))
        word = rest[0] if rest else ""
        is_board = not word.isalpha() or word in _CLASSICS or rush_hour.is_line(word) or os.path.exists(word)
        if rest and is_board and word not in self.commands:
            args = [*args[: -len(rest)], "--board", *rest]
        return super().parse_args(ctx, args)


@click.group(
    "play",
    cls=_Games,
    invoke_without_command=True,
    subcommand_metavar="[BOARD|PUZZLE|FILE|klotski|rush-hour|maze|tictactoe]",
)
@click.option("--size", "--shape", "shape", type=SHAPE, metavar="RxC", help="3, 4 (the default), 5, 3x5, ...")
@click.option("--distance", type=click.IntRange(1), metavar="N", help="Start exactly N moves from solved.")
@click.option("--descending", is_flag=True, help="Start with the tiles in descending order.")
@click.option("--loyd", is_flag=True, help="Start from Sam Loyd's 14-15 puzzle.")
@click.option("--board", metavar="BOARD|FILE", help="Start from this board or puzzle.")
@click.option("--shuffle", is_flag=True, help="Shuffle that board or puzzle first.")
@puzzle_goal_option
@reading_options()
@metric_option("What the score, hints and par count")
@_seed_option
@click.option("--save", metavar="FILE", help="Keep the game in this file, and resume it if the file exists.")
@click.option(
    "--reverse", is_flag=True, help="An arrow names the way a tile travels, not its side of the blank."
)
@_plain_option
@click.pass_context
def command(
    context: click.Context,
    /,
    seed: int | None,
    save: str | None,
    reverse: bool,
    plain: bool,
    **start: Any,
) -> None:
    """Play the sliding puzzle, Klotski or Rush Hour; or a maze, or tic-tac-toe.

    Click a tile, or press an arrow to slide the tile on that side of the blank. Drag a block, or choose it
    with Tab and press an arrow. rush-hour makes a new level each time, as hard as --distance says.
    """
    given = [name for name in context.params if context.get_parameter_source(name) != ParameterSource.DEFAULT]
    if context.invoked_subcommand:
        if given:
            raise click.UsageError(f"the options of {context.invoked_subcommand} go after its name")
        return
    is_classic = start["board"] in _CLASSICS
    _refuse_conflicts([name for name in given if name != "distance" or not (is_classic or start["shuffle"])])
    if is_classic:
        start["distance"] = start["distance"] or _CLASSICS[start["board"]][2]
    rng = np.random.default_rng(seed)
    guard([save], [start["board"], start["goal"], "-"])

    def begin() -> AnyFifteen:
        if save is None or not os.path.exists(save):
            return _new_game(rng, **start)
        game = Fifteen.load(save)
        if {*given} & {*start, "seed"}:
            raise click.UsageError(f"{save} holds a game: resume it with --save alone, or name a new file")
        return game

    with saving(save, begin) as (game, saver):
        if plain:
            (play_plain.fifteen if isinstance(game.board, Board) else play_plain.puzzle)(game, saver)
        else:
            _screen(game, rng, start["distance"], reverse, saver).play()


def _new_game(
    rng: np.random.Generator,
    *,
    shape: Shape | None,
    distance: int | None,
    descending: bool,
    loyd: bool,
    board: str | None,
    shuffle: bool,
    goal: str | None,
    metric: MetricName | None,
    **reading: Any,
) -> AnyFifteen:
    if board == "-":
        raise click.UsageError("standard input is for your moves; give --board as text or as a file")
    if board is not None:
        if board in _CLASSICS:
            refuse_unused(reading | {"shape": shape})
            board, goal, reading = _CLASSICS[board][0], goal or _CLASSICS[board][1], {"blocks": True}
        subject = read_subject(board, rules_of(shape=shape, goal=goal, **reading))
        if not (shuffle or distance):
            return Fifteen(subject, metric=metric)
        if isinstance(subject, Board):
            return Fifteen.shuffled(
                subject.shape, distance=distance, goal=subject.goal, rng=rng, metric=metric
            )
        return Fifteen.shuffled(subject, distance=distance, rng=rng, metric=metric)
    refuse_unused(reading | {"shuffle": shuffle})
    if loyd or descending:
        return Fifteen((Fifteen.loyd() if loyd else Fifteen.descending(shape or 4)).start, metric=metric)
    target = resolve_goal(goal, shape)
    sides = shape or (target.shape if isinstance(target, Board) else 4)
    return Fifteen.shuffled(sides, distance=distance, goal=target, rng=rng, metric=metric)


def _screen(
    game: AnyFifteen, rng: np.random.Generator, distance: int | None, reverse: bool, saver: Saver | None
) -> SlidingApp:
    _require_screen()
    from slidepuzzle.cli.play.blocks import BlocksApp
    from slidepuzzle.cli.play.fifteen import FifteenApp
    from slidepuzzle.cli.play.puzzle import PuzzleApp

    app = {Board: FifteenApp, Puzzle: PuzzleApp, Blocks: BlocksApp}[type(game.board)]
    return app(game, rng=rng, distance=distance, reverse=reverse, saver=saver)


@command.command()
@click.option("--size", "--shape", "shape", type=SHAPE, metavar="RxC", help="The default fills the window.")
@_seed_option
@_plain_option
def maze(shape: Shape | None, seed: int | None, plain: bool) -> None:
    """Steer the red square to the yellow one."""
    if plain:
        play_plain.maze(Maze(shape or 8, rng=seed))
        return
    _require_screen()
    from slidepuzzle.cli.play.maze import MazeApp

    MazeApp(shape, np.random.default_rng(seed)).play()


@command.command()
@click.option("--opponent", type=click.Choice(["rules", "perfect"]), default="rules", show_default=True)
@_seed_option
@click.option("--plain", is_flag=True, expose_value=False, help="This game always asks line by line.")
def tictactoe(opponent: Literal["rules", "perfect"], seed: int | None) -> None:
    """Get three in a row. You are X, and start."""
    rng = np.random.default_rng(seed)
    play_plain.tictactoe(lambda: TicTacToe(opponent=opponent, rng=rng))


def _refuse_conflicts(given: list[str]) -> None:
    starts = [name for name in _STARTS if name in given]
    if len(starts) > 1:
        raise click.UsageError(f"--{starts[0]} and --{starts[1]} both choose the start; give one")
    for start, option in (("loyd", "shape"), ("loyd", "goal"), ("descending", "goal")):
        if start in given and option in given:
            raise click.UsageError(f"--{start} has its own {option}")


def _require_screen() -> None:
    try:
        require_extra("textual", "play")
    except MissingExtraError as error:
        raise MissingExtraError(f"{error}; or play with --plain") from None
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("the full-screen game needs a terminal; use --plain")
