"""Say what each line is: a row, a gap, a title, a size, or boards that are complete in themselves."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from slidepuzzle._goals import GoalLike
from slidepuzzle._options import MAX_SIDE, Shape, as_shape, brief
from slidepuzzle.errors import InvalidBoardError
from slidepuzzle.formats.brackets import Nest
from slidepuzzle.formats.cells import Row, read_row, read_rows
from slidepuzzle.formats.source import MAX_LINE_LENGTH


class Gap(NamedTuple):
    """A line that is empty, or holds only separators or a ruled border."""

    line: int


class Title(NamedTuple):
    line: int
    text: str


class Size(NamedTuple):
    """A number on its own: the side of the next board."""

    line: int
    side: int


class Group(NamedTuple):
    """Rows that slashes or brackets hold together, with what the text says about them."""

    line: int
    rows: list[Row]
    shape: Shape | None = None
    goal: GoalLike = None
    may_be_many: bool = False


class Fault(NamedTuple):
    line: int
    message: str


Item: TypeAlias = Row | Gap | Title | Size | Group | Fault

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f")
    | dict.fromkeys("\u2018\u2019\u201c\u201d", '"')
    | dict.fromkeys("\u2013\u2014\u2212\u00b7", "-")
    | dict.fromkeys("\u2502\u2503\u2551", "|")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
)
_GAP = re.compile(r"[\s,;|\"']*+|(?=.*(?:[-=]{2}|-\+|[\u2500-\u257f]))[-=+:|\s\u2500-\u257f]++")
_SIZE = re.compile(r"\"?([0-9]{1,3})(?:\.0+)?\"?")
_DIMENSIONS = re.compile(r"[2-9][0-9]{0,2} ?[x\u00d7] ?[2-9]|[0-9]{1,3} ?[x\u00d7] ?[0-9]{2,3}")
_GAME_ID = re.compile(r"\"?([0-9]{1,18})x([0-9]{1,18}):(.*)")
_LABEL = re.compile(r" *[0-9]{1,18}[:)]\s")
_NEST_START = re.compile(
    r"(?:[0-9]{1,18}[\s,;]+|\w{1,40} ?= ?)?(\"?(?:(?:\w{1,8}\.)?(?:array|Board)\(|[\[({]).*)"
)
_REPR_GOAL = re.compile(r"(.*), ?goal=(?:['\"]([\w-]{1,40})['\"]|(\[[][0-9, ]*\]))\)")
_RECORD = re.compile(r"\{\s*\"[^\"]*\"\s*:")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_a-zA-Z]")
_NUMERIC = re.compile(r"[0-9.]+")
_HEXADECIMAL = re.compile(r"[0-9a-fA-FxX_.*/-]+")
_BREAKS = re.compile(r"[\s,;|\"'\[\](){}]+")
_LONGEST_TITLE = 100_000


def scan(lines: list[str]) -> Iterator[Item]:
    nest: Nest | None = None
    for line, text in enumerate(lines, 1):
        if len(text) > MAX_LINE_LENGTH:
            yield Fault(line, f"the line is longer than {MAX_LINE_LENGTH:,} characters, which is the limit")
            continue
        text, comment, _ = (text if text.isascii() else text.translate(_TYPOGRAPHY)).partition("#")
        if comment and _GAP.fullmatch(text):
            continue
        if nest is not None:
            try:
                nest.feed(line, text)
            except InvalidBoardError as error:  # this line may well be the next board, so read it afresh
                yield Fault(nest.line, f"a bracket is still open on line {line}, where {error}")
                nest = None
        if nest is None:
            try:
                item = _scan_line(line, text)
            except InvalidBoardError as error:
                item = Fault(line, str(error))
            if not isinstance(item, Nest):
                yield item
                continue
            nest = item
        if not nest.is_open:
            yield from _contents(nest)
            nest = None
    if nest is not None:
        yield Fault(nest.line, "a bracket is never closed")


def _scan_line(line: int, text: str) -> Item | Nest:
    if _GAP.fullmatch(text):
        return Gap(line)
    if label := _LABEL.match(text):
        text = text[label.end() :]
    bare = text.strip()
    if _RECORD.match(bare):
        return _record(line, bare)
    if game := _GAME_ID.fullmatch(bare):
        return Group(line, read_rows(line, game[3]), as_shape((int(game[2]), int(game[1]))))
    if (size := _SIZE.fullmatch(text.strip(" "))) and len(size[1]) == 1:
        return Size(line, int(size[1]))
    start = _NEST_START.fullmatch(bare)
    if not (start and start[1].lstrip('"')[0] not in "[({") and _is_title(bare, bool(start)):
        return Title(line, bare)
    if start:
        return _start_nest(line, start[1])
    rows = read_rows(line, text.replace("\\n", "/"))
    return rows[0] if len(rows) == 1 else Group(line, rows)


def _is_title(text: str, bracketed: bool) -> bool:
    """Whether a line is words. A row with a slip of the finger in it must not pass for a title."""
    if _DIMENSIONS.fullmatch(text) and (text[0] == text[-1] or len(text) > 3):
        return True
    if len(text) > _LONGEST_TITLE or text.lower() == text.upper() == text.encode("ascii", "ignore").decode():
        return False
    tokens = [token for token in _BREAKS.split(text) if token]
    numbers = sum(1 for token in tokens if _NUMERIC.fullmatch(token))
    words = [token for token in tokens if _WORD.search(token) and not _HEXADECIMAL.fullmatch(token)]
    if bracketed and "=" in text:
        return False
    if len(tokens) == 1:
        return bool(words) and (
            (text[0].isalpha() and text[0] not in "abcdefABCDEF") or _is_mostly_letters(text)
        )
    if words:
        return numbers <= len(tokens) // 2
    return bool(tokens) and all(token[0].isalpha() for token in tokens)  # column names: A, B, C or c1, c2, c3


def _is_mostly_letters(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _start_nest(line: int, text: str) -> Nest | Group:
    nest = Nest(line)
    with_goal = _REPR_GOAL.fullmatch(text) if "goal=" in text else None
    if not with_goal:
        nest.feed(line, text)
        return nest
    nest.feed(line, with_goal[1] + ")")
    if nest.is_open or len(nest.groups) != 1:
        raise InvalidBoardError("the brackets before the goal do not hold one board")
    goal: GoalLike = with_goal[2] or _load_json(with_goal[3])  # type: ignore[assignment]
    return Group(line, nest.groups[0], goal=goal)


def _contents(nest: Nest) -> Iterator[Item]:
    for rows in nest.groups:
        yield Group(nest.line if len(nest.groups) == 1 else rows[0].line, rows, may_be_many=True)
    if len(nest.loose) == 1:
        yield nest.loose[0]
    elif nest.loose:
        yield Group(nest.line, nest.loose, may_be_many=True)


def _record(line: int, text: str) -> Group:
    """One line of the command line's JSON output."""
    record = _load_json(text)
    rows = record.get("board") if isinstance(record, dict) else None
    if not isinstance(record, dict) or not isinstance(rows, list):
        raise InvalidBoardError(f'{brief(text)} has no list under "board"')
    if not any(isinstance(row, list) for row in rows):
        rows = [rows]
    cells = [
        read_row(line, json.dumps(row).removeprefix("[").removesuffix("]")) for row in rows[: MAX_SIDE + 1]
    ]
    return Group(line, cells, goal=record.get("goal"))


def _load_json(text: str) -> object:
    if text.count("[") + text.count("{") > 2 * (MAX_SIDE + 2):
        raise InvalidBoardError("there are more brackets than a board and its goal need")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InvalidBoardError(f"{brief(text)} is not valid JSON") from None
