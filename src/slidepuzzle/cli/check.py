"""``slidepuzzle check``."""

from __future__ import annotations

import json
import sys
from typing import Any

import click

from slidepuzzle import parity
from slidepuzzle._model.cells import Shape
from slidepuzzle._model.solvability import verdict
from slidepuzzle._runtime.text import plural, printable
from slidepuzzle._text.writing import fields_of
from slidepuzzle.board import Board
from slidepuzzle.cli.answers import beside_own
from slidepuzzle.cli.files import guard
from slidepuzzle.cli.options import (
    json_option,
    puzzle_goal_option,
    reading_options,
    shape_option,
)
from slidepuzzle.cli.sources import read_all, rules_of, with_is_many
from slidepuzzle.cli.status import Status, complain, describe, in_option_terms
from slidepuzzle.errors import InvalidBoardError, SearchLimitError, UnsolvableError
from slidepuzzle.puzzle import AnyFace


@click.command("check")
@click.argument("sources", metavar="[BOARD|PUZZLE|FILE|-]...", nargs=-1)
@puzzle_goal_option
@reading_options()
@shape_option
@json_option
def command(
    *,
    sources: tuple[str, ...],
    goal: str | None,
    shape: Shape | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Say whether boards and puzzles can reach their goal, and why.

    Only blocks, and a puzzle that no rule decides, are searched.

    Exit status: 0 solvable, 1 unsolvable, 2 bad input, 3 undecided; of several boards, the highest.
    """
    guard([], [*(sources or ["-"]), goal])
    status = Status.SOLVED
    boards = read_all(
        sources,
        rules_of(shape=shape, goal=goal, **reading),
        live=True,
    )
    for given, is_many in with_is_many(boards):
        board = given.board
        if isinstance(board, InvalidBoardError):
            complain(f"{given.place}{describe(board)}")
            status = max(status, Status.BAD_INPUT)
            continue
        try:
            solvable, explanation = _decide(board)
        except SearchLimitError as error:
            complain(f"{given.place}{error}")
            status = max(status, Status.LIMIT_REACHED)
            continue
        if as_json:
            inversions = {"inversions": parity.count_inversions(board)} if isinstance(board, Board) else {}
            facts = {"solvable": solvable, **inversions, "explanation": explanation}
            click.echo(json.dumps(beside_own(facts | fields_of(board._problem) | given.fields, given)))
        else:
            place = given.place if is_many else ""
            click.echo(printable(f"{place}{'solvable' if solvable else 'unsolvable'}: {explanation}"))
        status = max(status, Status.SOLVED if solvable else Status.UNSOLVABLE)
    sys.exit(status)


def _decide(board: AnyFace) -> tuple[bool, str]:
    """Whether the goal can be reached, and the reason."""
    solvable, reason, _ = verdict(board._problem)
    if solvable is not None:
        return solvable, in_option_terms(reason)
    from slidepuzzle.search.solve import solve  # boards need not wait for this import

    try:
        return True, f"a search found a solution of {plural(solve(board, optimal=False).length, 'move')}"
    except UnsolvableError as error:
        return False, str(error)
