"""Messages that the full-screen and plain front ends share."""

from __future__ import annotations

from collections.abc import Callable

from slidepuzzle import parity
from slidepuzzle._drawing.text import aligned
from slidepuzzle._runtime.text import plural, printable
from slidepuzzle.board import Board
from slidepuzzle.cli import verdicts
from slidepuzzle.errors import PuzzleError, UnsolvableError
from slidepuzzle.games import Fifteen, Maze, TicTacToe
from slidepuzzle.games.fifteen import AnyFifteen
from slidepuzzle.moves import Shift
from slidepuzzle.puzzle import Puzzle

_SECONDS_TO_REVIEW = 2.0


def score(game: AnyFifteen | Maze | TicTacToe) -> str:
    return (
        game._tiles.start.amount(game.cost) if isinstance(game, Fifteen) else plural(game.move_count, "move")
    )


def to_go(game: AnyFifteen) -> str:
    """The cost of the plan behind the last hint. Unlike ``solution``, this never waits for a solver."""
    return game._tiles.start.amount(game._plan.cost)


def victory(game: AnyFifteen | Maze) -> str:
    return f"You won in {score(game)}!"


def review(game: AnyFifteen) -> Callable[[], list[str]]:
    """A function that gives the review of the game as it is now. It may be called on another thread."""
    result = game.review(time_limit=_SECONDS_TO_REVIEW)
    helps = f"{plural(game.hint_count, 'hint')}, {plural(game.undo_count, 'undo')}"

    def lines() -> list[str]:
        shown = [f"Move {index + 1}, {verdicts.mistake(result, index)}." for index in result.mistakes]
        verdict = result._against(result.best) if result.best else str(result)
        verdict = f"That is {verdict}" if result.best_proven else verdict.capitalize()
        return [f"{verdict}; {verdicts.count_of_mistakes(result)}, {helps}.", *shown]

    return lines


def tile(hint: int | Shift) -> str:
    return f"{printable(str(hint.tile))} {hint.move.name.lower()}" if isinstance(hint, Shift) else str(hint)


def goal(puzzle: Puzzle) -> str:
    return aligned(puzzle.goal)


def weights(puzzle: Puzzle) -> list[str]:
    return [f"{printable(label)} costs {weight}" for label, weight in puzzle.weights.items()]


def no_hint(game: AnyFifteen, error: PuzzleError) -> str:
    if not isinstance(error, UnsolvableError):
        return f"There is no hint: {printable(str(error))}"
    if isinstance(game.board, Board):
        return _wrong_parity(game.board)
    return f"There is no solution, as {printable(str(error))}."


def _wrong_parity(board: Board) -> str:
    swaps, steps = ("odd", "even") if parity.permutation_parity(board) else ("even", "odd")
    return (
        "There is no solution. Every move is one swap and one step of the blank. This board is an "
        f"{swaps} number of swaps from its goal, but the blank is an {steps} number of steps from its place."
    )
