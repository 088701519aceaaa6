"""The boards and puzzles in a command's arguments, files and standard input."""

from __future__ import annotations

import itertools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import click

from slidepuzzle._model.cells import Shape
from slidepuzzle._model.goals import GOAL_NAMES, goal_follows, goal_name
from slidepuzzle._runtime.options import brief
from slidepuzzle._text import reader
from slidepuzzle._text.items import Entry, Rules
from slidepuzzle._text.problems import as_weights
from slidepuzzle._text.source import Text
from slidepuzzle._text.table import Table
from slidepuzzle.board import Board, parse_goal
from slidepuzzle.cli import pipe
from slidepuzzle.cli.files import is_file, load, place_of
from slidepuzzle.cli.status import complain, in_option_terms
from slidepuzzle.errors import InvalidBoardError
from slidepuzzle.puzzle import AnyFace, face_on

_LOOSE_TILES = re.compile(r"(?:[0-9]{1,3}|[_xX])(?:/(?:[0-9]{1,2}|[_xX]))?[,/]?|/")


class Given(NamedTuple):
    """A board or puzzle that the user gave, or the reason why it is not one."""

    board: AnyFace | InvalidBoardError
    source: str | None = None
    line: int | None = None
    own: Any = None
    """Its row, if it stands in a table; or the other keys of its JSON object."""
    is_skipped: bool = False
    """Whether it is a row that stands for no board, such as a comment."""
    is_awaited: bool = False
    """Whether the next board may come only once this one is answered."""

    @property
    def place(self) -> str:
        """The beginning of a message about this board."""
        return place_of(self.source, self.line)

    @property
    def fields(self) -> dict[str, object]:
        """Where a board in a file stands, for JSON output."""
        return {"source": self.source, "line": self.line} if self.line else {}


class Source(NamedTuple):
    """An argument, a file or standard input, whose boards are read when they are asked for."""

    name: str | None
    text: Text
    table: Table | None
    boards: Iterator[Given]


def rules_of(
    *, goal: str | None = None, weights: str | None = None, as_puzzle: bool = False, **options: Any
) -> Rules:
    """What a command's options say about reading."""
    kind, costs = "puzzles" if as_puzzle else "any", None if weights is None else as_weights(weights)
    rules = reader.rules_of(kind=kind, weights=costs, **options)
    return rules._replace(
        goal=goal if goal is None or goal_follows(goal) else _goal_text(goal, rules.encoding)
    )


def resolve_goal(goal: str | None, shape: Shape | None = None) -> str | Board | None:
    """The value of ``--goal`` where no board is read, as the library takes it."""
    if goal_follows(goal):
        raise click.UsageError("--goal follows needs boards to read, each with its goal after it")
    if goal is None or goal_name(goal := _goal_text(goal)):
        return goal_name(goal)
    return parse_goal(goal, shape)


def _goal_text(goal: str, encoding: str | None = None) -> str:
    if goal_name(goal):  # even if a file has that name
        return goal
    if not os.path.exists(goal):
        if re.fullmatch(r"[A-Za-z -]*", goal):
            raise InvalidBoardError(
                f"unknown goal {brief(goal)}; use {', '.join(GOAL_NAMES)}, a board or a file"
            )
        if "?" in goal or not is_file(goal):
            return goal
    try:
        return load(goal, encoding).text
    except InvalidBoardError as error:
        raise InvalidBoardError(f"in the goal, {goal}: {error}") from None


def read_all(arguments: Sequence[str], rules: Rules, *, live: bool = False) -> Iterator[Given]:
    """The boards and puzzles in each argument, file, or ``-`` for standard input, which is the default.

    :param live: give the boards of a pipe as they arrive, rather than at its end.
    """
    for argument, name in _named(arguments, rules):
        try:
            is_live = live and argument == "-" and pipe.is_live(rules)
            boards = _read_pipe(name, rules) if is_live else _open(argument, name, rules).boards
            yield from (given for given in boards if not given.is_skipped)
        except InvalidBoardError as error:
            yield Given(error, name)


def open_all(arguments: Sequence[str], rules: Rules) -> list[Source]:
    """Each argument, loaded. One that is wrong as a whole raises here, before any work is done."""
    sources = []
    for argument, name in _named(arguments, rules):
        try:
            sources.append(_open(argument, name, rules))
        except InvalidBoardError as error:
            raise InvalidBoardError(f"{place_of(name)}{error}") from None
    return sources


def read_good(argument: str, rules: Rules, *, only_one: bool = False) -> Iterator[Any]:
    """The boards or puzzles in an argument, a file or standard input. The first bad one raises."""
    for index, given in enumerate(read_all([argument], rules)):
        if isinstance(given.board, InvalidBoardError):
            raise InvalidBoardError(f"{given.place}{given.board}")
        if index and only_one:
            raise InvalidBoardError(f"{given.place}a second board begins here, and only one is wanted")
        yield given.board


def read_subject(argument: str, rules: Rules) -> AnyFace:
    found: list[AnyFace] = list(read_good(argument, rules, only_one=True))
    return found[0]


def with_is_many(boards: Iterator[Given]) -> Iterator[tuple[Given, bool]]:
    """Each board, and whether there is known to be more than one."""
    first = list(itertools.islice(boards, 1))
    if first and not first[0].is_awaited:
        first += itertools.islice(boards, 1)
    yield from ((given, len(first) > 1) for given in first)
    yield from ((given, True) for given in boards)


def _named(arguments: Sequence[str], rules: Rules) -> Iterator[tuple[str, str | None]]:
    if not arguments and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError('give a board such as "8 6 7/2 5 4/3 0 1", a file, or - for standard input')
    if len(arguments) > 2 and all(map(_LOOSE_TILES.fullmatch, arguments)):
        arguments = [" ".join(arguments)]  # one board, typed without quotes
    for number, argument in enumerate(arguments or ["-"], 1):
        name = f"argument {number}" if len(arguments) > 1 else None
        yield (
            argument,
            "standard input" if argument == "-" else argument if _is_file(argument, rules) else name,
        )


def _is_file(argument: str, rules: Rules) -> bool:
    is_one_row = (
        "_" in argument
        and "." not in argument
        and (rules.kind == "puzzles" or not goal_name(rules.goal or "standard"))
    )
    return is_file(argument) and (os.path.exists(argument) or not is_one_row)


def _noting(rules: Rules, name: str | None, has_lines: bool = True) -> Rules:
    return reader.noting(
        rules,
        lambda line, note: complain(place_of(name, (has_lines and line) or None) + in_option_terms(note)),
    )


def _open(argument: str, name: str | None, rules: Rules) -> Source:
    has_lines = _is_file(argument, rules) or "\n" in argument
    text = load(argument, rules.encoding) if _is_file(argument, rules) else Text(argument)
    table, entries = reader.read(text, _noting(rules, name, has_lines))
    return Source(name, text, table, (_given(entry, name, has_lines) for entry in entries))


def _given(entry: Entry, name: str | None, has_line: bool = True) -> Given:
    line, problem, error, own = entry
    board = InvalidBoardError(error or "") if problem is None else face_on(problem)
    return Given(board, name, line if has_line else None, own, problem is None and not error)


def _read_pipe(name: str | None, rules: Rules) -> Iterator[Given]:
    noting = _noting(rules, name)
    for text, first_line, is_last in pipe.parts(rules):
        boards = (_given(entry, name) for entry in reader.read(text, noting, first_line=first_line)[1])
        for given, following in itertools.pairwise(itertools.chain(boards, [None])):
            if given:
                yield given if following or is_last else given._replace(is_awaited=True)
