"""The one reader: the problems in any text, each with the line on which it begins."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from slidepuzzle._model.cells import ShapeLike, as_shape
from slidepuzzle._model.goals import as_goal, goal_follows
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import PathLike, brief
from slidepuzzle._text import names, objects
from slidepuzzle._text.cells import as_blank
from slidepuzzle._text.items import Entry, Rules
from slidepuzzle._text.outlines import Outlines
from slidepuzzle._text.plain import read_plain
from slidepuzzle._text.problems import Maker
from slidepuzzle._text.records import records_of
from slidepuzzle._text.scanner import has_label, scan
from slidepuzzle._text.source import Text, as_encoding, checked, read_text
from slidepuzzle._text.table import Table, find_table
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError

_MOST_ALIKE = 3
_BARE, _outlines = Rules(), Outlines()
_TILES = re.compile(r"_|[0-9]\W+[0-9]|[0-9]{4}")
_GOAL_COMMENT = re.compile(rf"(?i)(?<!#)# ?(?:{names.SURELY_GOAL})\b.*")
_COUNT = re.compile(r"""(?:\s|#[^\n]*+)*+("?([0-9]{1,8})"?)[ \t,;]*+(?:#[^\n]*+)?\n(?=[^0-9]*+[0-9])""")


class _Faultless(Iterator[Entry]):
    """The boards of a plain text. Whoever needs no lines takes ``problems``, in two thirds of the time."""

    def __init__(self, lines: Iterator[int], problems: Iterator[Problem]) -> None:
        self._lines, self.problems = lines, problems

    def __next__(self) -> Entry:
        return Entry(next(self._lines), next(self.problems))


def rules_of(
    *,
    shape: ShapeLike | None = None,
    blank: object = None,
    blocks: bool = False,
    cars: bool = False,
    **options: Any,
) -> Rules:
    """Check a call's options."""
    rules = Rules(shape=None if shape is None else as_shape(shape), blank=as_blank(blank), **options)
    if blocks or cars:
        rules = rules._replace(kind="puzzles", pieces="cars" if cars else "blocks")
    for name in ("column", "goal_column"):
        if not isinstance(value := getattr(rules, name), str | None):
            raise InvalidOptionError(f"{name} is a name in the header, not {brief(value)}")
    if rules.kind == "puzzles" and rules.blank is not None:
        raise InvalidOptionError('blank is for boards; write a puzzle\'s blank as "_"')
    return rules._replace(encoding=as_encoding(rules.encoding))


def noting(rules: Rules, tell: Callable[[int | None, str], object]) -> Rules:
    """The rules, with a ``note`` that tells the first few of those that differ only in their numbers."""
    told: Counter[str] = Counter()

    def note(line: int | None, message: str) -> None:
        told[kind := re.sub("[0-9]+", "0", message)] += 1
        if told[kind] <= (_MOST_ALIKE if line else 1):
            tell(line, message + "; more like it are not named" * (told[kind] == _MOST_ALIKE))

    return rules._replace(note=note)


def read(source: Text, rules: Rules, *, first_line: int = 1) -> tuple[Table | None, Iterator[Entry]]:
    """The table, if it is one, and the entries. There is at least one, or the whole text is refused.

    A text that has lines before it goes on from an earlier one, and may be empty.
    """
    if isinstance(rules.goal, str) and objects.START.search(rules.goal):
        rules = rules._replace(goal=list(map(list, read_one(rules.goal, Rules("any")).rows)))
    text, maker = checked(source.text), Maker(rules)
    if source.code_page and rules.encoding is None:
        rules.note(
            None, f'the text is taken to be {source.code_page}; if letters look wrong, give encoding="..."'
        )
    if rules.goal is None and "#" in text and (comment := _GOAL_COMMENT.search(text)):
        line = first_line + text.count("\n", 0, comment.start())
        rules.note(line, f'{brief(comment[0])} is a comment, and is not read; if need be, give goal="..."')
    has_objects = "{" in text and objects.START.search(text)
    is_quoted = has_objects and text.count('"', 0, has_objects.end()) % 2
    table = find_table(source.text, rules) if first_line == 1 and (is_quoted or not has_objects) else None
    if table:
        return table, _some(table.entries(source.text, maker))
    if rules.goal_column is not None and not has_objects:
        raise InvalidBoardError(f"no column is named {brief(rules.goal_column)}, as this is no table")
    entries = _mixed(text, maker, first_line) if has_objects else _lines(text, maker, first_line)
    return None, entries if first_line > 1 or isinstance(entries, _Faultless) else _some(entries)


def bears_on_later(text: str, rules: Rules, *, is_first: bool) -> bool:
    """Whether lines after this text could not be read without it: it has a label, a count or a header."""
    lines = checked(text)
    return has_label(lines) or (is_first and bool(_COUNT.match(lines) or find_table(text, rules)))


def _some(entries: Iterator[Entry]) -> Iterator[Entry]:
    skipped = []
    for first in entries:
        skipped.append(first)
        if first.problem or first.error:
            return itertools.chain(skipped, entries)
    raise InvalidBoardError("there is no board in it")


def _mixed(text: str, maker: Maker, first_line: int) -> Iterator[Entry]:
    """Objects, and whatever stands between them. Words above the first are a title."""
    reader = objects.ObjectReader(maker)
    for line, piece, is_object in objects.pieces(text):
        if is_object:
            yield reader.entry(line + first_line - 1, piece)
            continue
        line += first_line - 1
        words = re.sub(r"(?m)^[ \t]*+(?://|# ).*", "", piece)
        is_telling = _TILES.search(words) or names.is_goal(words) or names.is_weights(words)
        if line > 1 or is_telling:
            yield from _lines(piece, maker, line)
            continue
        for number, title in enumerate(map(str.strip, piece.split("\n")), 1):
            if title and not title.startswith(("#", "```")):
                maker.rules.note(number, f"skipped {brief(title)} as a title")


def _lines(text: str, maker: Maker, first_line: int) -> Iterator[Entry]:
    rules = maker.rules
    is_plain = rules.kind != "puzzles" and not (rules.blank or rules.weights or goal_follows(rules.goal))
    if is_plain and (plain := read_plain(text, rules.shape)):
        with contextlib.suppress(InvalidBoardError):  # the general way says what is wrong with the goal
            goal = maker.board_goal(maker.goal, (plain.tiles.shape[1], plain.tiles.shape[2]))
            lines = itertools.count(plain.lines.start + first_line - 1, plain.lines.step)
            return _Faultless(lines, map(Problem, plain.tiles, itertools.repeat(goal)))

    def entries(text: str) -> Iterator[Entry]:
        return map(maker.entry, records_of(scan(text, rules, first_line), rules, first_line))

    found = entries(text)
    if first_line > 1 or not (number := _COUNT.match(text)) or not (first := next(found, None)):
        return found
    # A number on the first line is the first board's side, or else counts the boards. 1230 is a board too.
    count = int(number[2])
    if first.error or (count > 1000 and first.problem and first.problem.shape == (2, 2)):
        rest = list(itertools.islice(entries(text[: number.start(1)] + text[number.end(1) :]), count + 1))
        shapes = {entry.problem.shape for entry in rest if entry.problem}
        if len(rest) == count and shapes and (first.error or (2, 2) not in shapes):
            return iter(rest)
        if first.error and rest and rest[0].problem:
            first = first._replace(error=f"{first.error}; nor is {count} the number of boards")
    return itertools.chain([first], found)


def _log(name: str, line: int | None, message: str) -> None:
    """With no handler set up, this goes to standard error."""
    import logging

    logging.getLogger("slidepuzzle").warning("%s%s: %s", name, f", line {line}" * bool(line), message)


def read_file(path: PathLike | IO[str] | IO[bytes], rules: Rules) -> Iterable[Problem]:
    """Every problem in a file. The first bad one raises."""
    is_path = isinstance(path, str | os.PathLike)
    if not is_path and not hasattr(path, "read"):
        raise InvalidOptionError(f"path is a file's name or an open file, not {brief(path)}")
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else getattr(path, "name", "the file")
    try:
        with (
            open(path, "rb") if isinstance(path, str | os.PathLike) else contextlib.nullcontext(path) as file
        ):
            text = read_text(file, rules.encoding)
        _, entries = read(text, noting(rules, functools.partial(_log, name)))
        if isinstance(entries, _Faultless):
            return entries.problems
        problems = []
        for line, problem, error, _ in entries:
            if error:
                name = f"{name}, line {line}"
                raise InvalidBoardError(error)
            if problem is not None:
                problems.append(problem)
        return problems
    except InvalidBoardError as error:
        raise InvalidBoardError(f"{name}: {error}") from None


def read_one(text: str, rules: Rules) -> Problem:
    """The only problem in a text."""
    if not isinstance(text, str):
        raise InvalidBoardError(f"expected text, not {brief(text)}; for lists and arrays, use Board(tiles)")
    has_lines = "\n" in text.strip() or "\r" in text.strip()
    is_bare = rules.goal is None and rules == _BARE and not has_lines
    if is_bare and (tiles := _outlines.tiles(text)) is not None:
        return Problem(tiles, as_goal(None, (tiles.shape[0], tiles.shape[1])))
    entries = read(Text(text), noting(rules, functools.partial(_log, "the text")) if has_lines else rules)[1]
    found: Problem | None = None
    for line, problem, error, _ in entries:
        if error:
            raise InvalidBoardError(f"line {line}: {error}" if has_lines else error)
        if found and problem:
            raise InvalidBoardError(f"a second board begins on line {line}; use read_boards for many")
        found = found or problem
    assert found is not None
    if is_bare:
        _outlines.learn(text, found.tiles)
    return found
