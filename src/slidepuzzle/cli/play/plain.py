"""The games as questions and answers, for any terminal or pipe. The end of the input ends the game."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Callable, Collection

import click

from slidepuzzle._model.labels import as_label
from slidepuzzle._runtime.options import brief
from slidepuzzle._runtime.text import printable
from slidepuzzle.cli.play import words as play_words
from slidepuzzle.cli.play.saving import Saver
from slidepuzzle.cli.status import complain
from slidepuzzle.errors import IllegalMoveError, InvalidBoardError, SearchLimitError, UnsolvableError
from slidepuzzle.games import Fifteen, Maze, TicTacToe
from slidepuzzle.games._game import as_direction, is_direction
from slidepuzzle.games.fifteen import AnyFifteen, OnPuzzle
from slidepuzzle.moves import Shift

_VERBS = "hint, step, undo, redo or quit"
_LONGEST_ANSWER = 1000
_SHORT_VERBS = {"h": "hint", "s": "step", "q": "quit"}
_CELL = re.compile(r"([0-9]{1,3})\s*[,\s]\s*([0-9]{1,3})")


def fifteen(game: Fifteen, saver: Saver | None) -> None:
    def move(answer: str) -> str | None:
        tile, last = _number(answer), game.board.tiles.size - 1
        if not 0 < tile <= last:
            return f"Illegal move: {brief(answer)} is not a tile from 1 to {last}, nor {_VERBS}."
        return None if game.move(tile) else f"Illegal move: tile {tile} is not in the blank's row or column."

    click.echo(f"Slide the tiles into this order:\n\n{game.board.goal}\n\nType a tile's number, or {_VERBS}.")
    if _play(game, "Tile", move, lambda: game.won, saver=saver):
        _celebrate(game)


def puzzle(game: AnyFifteen, saver: Saver | None) -> None:
    problem, labels = game.start._problem, {label.lower() for row in game.start.tiles for label in row}
    typed = play_words.tile if problem.has_blocks else _typed

    def move(answer: str) -> str | None:
        shifts = _meant(game, answer)
        if len(shifts) > 1:
            return f"That fits several moves. Type one of: {'; '.join(map(typed, shifts))}"
        if not shifts and not problem.has_blocks:
            return f"Illegal move: {brief(answer)} names no tile that can slide to a blank."
        try:
            shifts = shifts or list(map(Shift._make, game.board._problem.replay(game.board._path(answer))))
        except IllegalMoveError as error:
            return printable(f"{str(error)[0].upper()}{str(error)[1:]}.")
        for shift in shifts:
            game.move(shift)
        return None

    if problem.has_blocks:
        click.echo("Slide the blocks on the left until they are as on the right.")
        click.echo(f"Type a label and its way, such as A left or A down 2 right. Or type {_VERBS}.")
    else:
        click.echo(f"Slide the tiles into this order:\n\n{play_words.goal(game.start)}\n")
        if game.start.weights:
            click.echo(f"To move, {', '.join(play_words.weights(game.start))}.")
        click.echo(
            "Type a tile's label, or its row and column such as 1,2; add up, down, left or right if it can "
            f"go several ways. Or type {_VERBS}."
        )
    if _play(game, problem.noun.title(), move, lambda: game.won, labels, saver):
        _celebrate(game)


def _celebrate(game: AnyFifteen) -> None:
    click.echo(play_words.victory(game))
    click.echo("\n".join(play_words.review(game)()))


def _meant(game: OnPuzzle, answer: str) -> list[Shift]:
    """The legal moves that fit a tile, a direction, or a tile and then a direction."""
    if (named := _named(game, answer)) is not None:
        return named
    *tile, way = answer.rsplit(maxsplit=1)
    if not is_direction(way):
        return []
    shifts = (_named(game, tile[0]) or []) if tile else game.board.legal_moves()
    return [shift for shift in shifts if shift.move == as_direction(way)]


def _named(game: OnPuzzle, text: str) -> list[Shift] | None:
    """The legal moves of the tiles with a label, or of the one at a cell; None if the text is neither."""
    labels = {label for row in game.board.tiles for label in row}
    with contextlib.suppress(InvalidBoardError):
        text = as_label(text, "the answer")
    if fitting := {text} & labels or {label for label in labels if label.lower() == text.lower()}:
        return [shift for shift in game.legal_moves() if shift.tile in fitting]
    if cell := _CELL.fullmatch(text):
        source = int(cell[1]) - 1, int(cell[2]) - 1
        return [shift for shift in game.legal_moves() if shift.source == source]
    return None


def _typed(shift: Shift) -> str:
    return f"{shift.source[0] + 1},{shift.source[1] + 1} {shift.move.name.lower()}"


def maze(game: Maze) -> None:
    def move(answer: str) -> str | None:
        try:
            return None if game.move(answer) else "Illegal move: there is a wall."
        except IllegalMoveError as error:
            return f"Illegal move: {error}."

    click.echo(f"Take @ to *. Type u, d, l or r, or {_VERBS}.")
    if _play(game, "Direction", move, lambda: game.won):
        click.echo(play_words.victory(game))


def tictactoe(new_game: Callable[[], TicTacToe]) -> None:
    def move(answer: str) -> str | None:
        cell = _number(answer)
        if not 1 <= cell <= 9:
            return f"{brief(answer)} is not a cell from 1 to 9."
        if not game.move(cell):
            return f"Cell {cell} is taken."
        if game.last_reply:
            click.echo(f"O takes {game.last_reply}.")
        return None

    def over() -> bool:
        return game.over

    click.echo(f"You are X. Type a cell from 1 to 9, or {_VERBS}.")
    game = new_game()
    while _play(game, "Cell", move, over):
        click.echo({"X": "You win!", "O": "O wins.", None: "It's a tie."}[game.winner])
        while (answer := _ask("Play again? (y/n)")) not in ("y", "yes"):
            if answer in ("n", "no", None):
                return
        game = new_game()


def _play(
    game: AnyFifteen | Maze | TicTacToe,
    question: str,
    move: Callable[[str], str | None],
    over: Callable[[], bool],
    labels: Collection[str] = (),
    saver: Saver | None = None,
) -> bool:
    """Draw and ask until the game is over, or return False if the player leaves.

    ``move`` returns None if the game has changed, and else what to tell the player. A letter among
    ``labels`` is not short for a verb.
    """
    click.echo(f"\n{game}\n")
    while not over():
        answer = _ask(f"{question} ({play_words.score(game)} so far)", labels)
        if answer is None:
            return False
        if not answer:
            continue
        try:
            remark = _obey(game, answer, move)
        except (UnsolvableError, SearchLimitError) as error:
            assert isinstance(game, Fifteen)
            remark = play_words.no_hint(game, error)
        if saver and (fault := saver.keep(saver.game)):
            complain(fault)
        click.echo(remark or f"\n{game}\n")
    return True


def _obey(game: AnyFifteen | Maze | TicTacToe, answer: str, move: Callable[[str], str | None]) -> str | None:
    match answer.lower():
        case "hint":
            hint = game.hint()
            if isinstance(hint, Shift) and isinstance(game, Fifteen):
                typed = f" (type {_typed(hint)})" * (not game.board._problem.has_blocks)
                return f"Hint: {play_words.tile(hint)}{typed}"
            return f"Hint: {getattr(hint, 'name', str(hint)).lower()}"
        case "step" if isinstance(game, Fifteen):
            game.step()
            return None
        case "step":
            return move(str(game.hint()))
        case "undo":
            return None if game.undo() else "There is nothing to undo."
        case "redo":
            return None if game.redo() else "There is nothing to redo."
    return move(answer)


def _ask(question: str, labels: Collection[str] = ()) -> str | None:
    """The answer, in lower case unless there are labels; or None for ``quit`` and at the end of the input."""
    click.echo(f"{question}: ", nl=False)
    line = sys.stdin.buffer.readline(_LONGEST_ANSWER) if sys.stdin else b""
    if not line.endswith(b"\n") or not sys.stdin.isatty():
        click.echo()  # no terminal has ended the line
    answer = line.decode("utf-8-sig", "replace").strip()
    word = answer.lower()
    if word in _SHORT_VERBS and word not in labels:
        answer = word = _SHORT_VERBS[word]
    return None if not line or word in ("quit", "exit") else answer if labels else word


def _number(answer: str) -> int:
    """The answer as a number; otherwise 0, which is neither a tile nor a cell."""
    return int(answer) if answer.isdecimal() else 0
