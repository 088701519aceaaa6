"""Say what each line is: a row, a gap, a title, a size, a label, or grids that are complete in themselves."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from slidepuzzle._model.cells import as_shape
from slidepuzzle._model.goals import goal_name
from slidepuzzle._model.labels import ANY, BLANK, WALL
from slidepuzzle._text import grouping, labels, names, rush_hour
from slidepuzzle._text.brackets import Nest, undecorated
from slidepuzzle._text.cells import Row, read_row, read_rows, split_rows, with_mark
from slidepuzzle._text.grouping import Item
from slidepuzzle._text.items import Fault, Gap, Grid, Label, Record, Rules, Size, Title
from slidepuzzle._text.source import MAX_LINE_LENGTH, iter_lines
from slidepuzzle._text.vertical import join_vertical
from slidepuzzle.errors import InvalidBoardError

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f")
    | dict.fromkeys("\u2018\u2019\u201c\u201d", '"')
    | dict.fromkeys("\u2013\u2014\u2212\u00b7", "-")
    | dict.fromkeys("\u2502\u2503\u2551", "|")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
)
# A wall in quotes is a cell, and so are spreadsheets' errors.
_COMMENT = re.compile(rf"""#(?!["'] *+[],)]|{names.SPREADSHEET_ERROR})""")
_GAP = re.compile(r"[\s,;|\"']*+|\s*+(?:```|~~~)\w*+\s*+")
_BORDER = re.compile(r"[-=+:,;|\s\u2500-\u257f]{2,}+")
_SIZE = re.compile(r"\"?([0-9]{1,3})(?:\.0+)?\"?")
_DIMENSIONS = re.compile(
    r"([0-9]+) ?x ?\1|(?![0-9]x[0-9]$)[0-9]{1,3}(?:x| ?\u00d7 ?)[0-9]{1,3}"
)  # 2x3 may be a row
_GAME_ID = re.compile(r"\"?([0-9]{1,18})x([0-9]{1,18}):(.*)")
_LABEL = re.compile(r" *[0-9]{1,18}[:)]\s")
_ROLE = re.compile(
    rf"""(?:##+ )?[\s,;"*]{{0,40}}+"""
    rf"""(?:(?P<goal>(?P<sure>{names.SURELY_GOAL})|(?:{names.GOAL})(?=[ _-]?[a-z:=]))"""
    rf"""|{names.START}|(?:board|puzzle)(?= *+[:=])|puzzle$)(?:[ _-]?{names.NOUN})?"""
    r"""(?: ?[0-9]{1,9}(?=[\s,;"]*+(?:[:=]|$)))?(?: ?\([^()]{0,20}\)(?=:))?"""
    r"""(?:(?:\**+ *+[:=])?[\s,;"*]*+$|\**+ *+[:=](?:\*\*)? *+| ++(?=[0-9_\[(]))""",
    re.IGNORECASE,
)
_WEIGHTS = re.compile(r"\s*+(?:tile[ _-]?)?(?:weights|costs)\s*+[:=](.*)", re.IGNORECASE)
_COSTS = r"(?:(?:-?[0-9]{1,9}+[\s,;]++){1,3}+(?=\S*[A-Z]))?"  # published ones, before a puzzle of letters
_PAIR = re.compile(_COSTS + r"([^\s,/]++(?:/[^\s,/]++)++)[\s,]++([^\s,/]++(?:/[^\s,/]++)++)")
_SPACED_NUMBERS = re.compile(r" *+[0-9_]{1,5}+(?: ++[0-9_]++){2}[0-9_ /]*+")
_JOINT = re.compile(r"[+|\u250c-\u254b\u2552-\u256c]")
_NEST_START = re.compile(
    r"(?:[0-9]{1,18}[\s,;]+|\w{1,40} ?= ?)?(\"?(?:(?:\w{1,8}\.)?(?:array|Board)\(|[\[({]).*)"
)
_REPR_GOAL = re.compile(r"(.*), ?goal=(?:['\"]([\w-]{1,40})['\"]|(\[[][0-9, ]*\]))\)")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_a-zA-Z]")
_LETTER = re.compile(r"[^\W\d_]")
_NUMERIC = re.compile(r"[0-9.]+")
_HEXADECIMAL = re.compile(r"[0-9a-fA-FxX_.*/\0-]+")
_BREAKS = re.compile(r"[\s,;|\"'\[\](){}]+")
_LONGEST_TITLE = 100_000


class Comment(Title):
    """A line that begins with ``#``, which may yet prove to be a wall."""


def scan(text: str, rules: Rules, first_line: int = 1) -> Iterator[Item]:
    """The items of a text that ``source.checked`` has passed."""
    lines = _plain_lines(text)
    if isinstance(mark := rules.blank, str):
        lines = (with_mark(line, mark) for line in lines)
    if rules.pieces != "tiles":
        with_marks = rush_hour.marker(text, rules.pieces == "cars")
        lines = (with_marks(line) for line in lines)
    nest: Nest | None = None
    was_frame, blank = False, rules.blank if isinstance(rules.blank, int) else None
    for line, whole in enumerate(lines if rules.kind == "puzzles" else join_vertical(lines), first_line):
        if len(whole) > MAX_LINE_LENGTH:
            yield Fault(line, f"the line is longer than {MAX_LINE_LENGTH:,} characters, which is the limit")
            continue
        if nest is None and _SPACED_NUMBERS.fullmatch(
            whole
        ):  # most lines, which need none of the questions below
            rows, was_frame = [read_row(line, part, blank) for part in split_rows(whole)], False
            yield Grid(line, rows) if len(rows) > 1 else rows[0]
            continue
        if nest is None and not whole:
            was_frame = False
            yield Gap(line)
            continue
        is_frame = bool(_BORDER.fullmatch(whole) and _JOINT.search(whole) and not _GAP.fullmatch(whole))
        is_within_frame, was_frame = is_frame and not was_frame, is_frame
        if is_within_frame:
            continue
        if nest is not None:
            try:
                nest.feed(line, _without_comment(whole))
            except InvalidBoardError as error:  # this line may well be the next board, so read it afresh
                yield Fault(nest.line, f"a bracket is still open on line {line}, where {error}")
                nest = None
        if nest is None:
            label, rest = _split_label(line, whole)
            if label:
                yield label
            try:
                item = _scan_line(line, rest, blank)
            except InvalidBoardError as error:
                item = Fault(line, str(error))
            if not isinstance(item, Nest):
                yield item
                continue
            nest = item
        if not nest.is_open:
            yield from _contents(nest, rules)
            nest = None
    if nest is not None:
        yield Fault(nest.line, "a bracket is never closed")


def has_label(text: str) -> bool:
    return any(_WEIGHTS.match(line) or _ROLE.match(line) for line in _plain_lines(text))


def _plain_lines(text: str) -> Iterator[str]:
    return (each if each.isascii() else each.translate(_TYPOGRAPHY) for each in iter_lines(text))


def _without_comment(text: str) -> str:
    return _COMMENT.split(text, 1)[0] if "#" in text else text


def _split_label(line: int, text: str) -> tuple[Label | None, str]:
    """A label such as ``Goal:`` at the start of a line, and the rest. Words after it make it a title."""
    if weights := _WEIGHTS.match(text):
        return Label(line, "weights", weights[1].strip()), ""
    if not (role := _ROLE.match(text)):
        return None, text
    rest = text[role.end() :]
    bare = _without_comment(rest).strip(" \t,;\"'")
    if role["goal"] and (goal_name(bare) or (role["sure"] and re.fullmatch(r"[A-Za-z][a-z-]+", bare))):
        return Label(line, "goal", bare), ""
    is_words = "goal=" not in rest and _is_title(undecorated(bare)) and not labels.is_grid(split_rows(rest))
    if _SIZE.fullmatch(bare) or (is_words and not _PAIR.fullmatch(bare)):
        return None, text
    return Label(line, "goal" if role["goal"] else "start"), rest


def _scan_line(line: int, whole: str, blank: int | None) -> Item | Nest:
    if numbered := _LABEL.match(whole):
        whole = whole[numbered.end() :]
    if cars := rush_hour.read_line(line, whole):
        return cars
    if "/" in whole and (puzzle := _puzzle_on_a_line(line, whole.strip(), blank)):
        return puzzle
    text = _without_comment(whole)
    if text != whole and whole.strip()[0] == whole.strip()[-1] == "|":  # no comment is framed
        text = whole
    if _GAP.fullmatch(text) or _BORDER.fullmatch(text):
        return Gap(line) if text == whole else Comment(line, whole)
    bare = text.strip()
    if game := _GAME_ID.fullmatch(bare):
        return Grid(line, read_rows(line, game[3], blank), (), as_shape((int(game[2]), int(game[1]))))
    if (
        (size := _SIZE.fullmatch(text.strip(" ")))
        and len(size[1]) == 1
        and "#" not in whole[len(text) :][:2].rstrip("# ") + whole.strip()[-1]
    ):
        return Size(line, int(size[1]))
    if start := _NEST_START.fullmatch(bare):
        if "goal=" in bare or not _is_title(undecorated(start[1])) or re.match(r"[\[({]{2}", start[1]):
            return _start_nest(line, start[1], blank)
        return Title(line, whole)
    if _is_title(bare):
        return Title(line, whole)
    rows = read_rows(line, text.replace("\\n", "/"), blank)
    if len(rows) > 1:
        return Grid(line, rows)
    return rows[0] if text == whole else rows[0]._replace(text=whole)


def _puzzle_on_a_line(line: int, text: str, blank: int | None) -> Grid | Record | None:
    """A start and a goal; or rows between slashes that would otherwise pass for a comment or a title."""
    if pair := _PAIR.fullmatch(text):
        grids = [_slashed(line, part, blank) for part in pair.groups()]
        if any(labels.is_grid(grid.written) for grid in grids) and not re.match(
            r"#[0-9]+/", text.replace("#", "", text.count("#") > 1)
        ):
            return Record(line, grids[0], grids[1])
    if not (WALL in text or _LETTER.search(text)):
        return None
    rows = split_rows(text)
    is_marked = BLANK in text or ANY in text
    if labels.is_grid(rows) and (is_marked or not labels.is_prose(text)):
        return Grid(line, (), rows) if WALL in text else _slashed(line, text, blank)
    is_faulty = is_marked and not labels.is_spaced(text) and text.isupper()
    return (
        Grid(line, (), rows) if is_faulty or (_without_comment(text).endswith("/") and WALL in text) else None
    )


def _slashed(line: int, text: str, blank: int | None) -> Grid:
    is_letters = labels.has_letters(text.replace("/", "").replace(",", "").replace(" ", ""))
    return Grid(line, () if is_letters else read_rows(line, text, blank), split_rows(text))


def _is_title(text: str) -> bool:
    """Whether a line is words. A row with a slip of the finger in it must not pass for a title."""
    if _DIMENSIONS.fullmatch(text):
        return True
    if len(text) > _LONGEST_TITLE or not _LETTER.search(text):
        return False
    tokens = [token for token in _BREAKS.split(text) if token]
    has_words = any(_WORD.search(token) and not _HEXADECIMAL.fullmatch(token) for token in tokens)
    if len(tokens) == 1:
        is_mostly_letters = len(_LETTER.findall(text)) > sum(map(str.isdigit, text))
        return has_words and (is_mostly_letters or not _HEXADECIMAL.match(text))
    if has_words:
        return sum(1 for token in tokens if _NUMERIC.fullmatch(token)) <= len(tokens) // 2
    return all(token[0].isalpha() for token in tokens)  # column names: A, B, C or c1, c2, c3


def _start_nest(line: int, text: str, blank: int | None) -> Nest | Record:
    nest = Nest(line, blank)
    if not (with_goal := _REPR_GOAL.fullmatch(text) if "goal=" in text else None):
        nest.feed(line, text)
        return nest
    nest.feed(line, with_goal[1] + ")")
    if nest.is_open or len(nest.groups) != 1:
        raise InvalidBoardError("the brackets before the goal do not hold one board")
    (goal := Nest(line, None)).feed(line, with_goal[3] or "")
    return Record(
        line,
        Grid(line, nest.groups[0]),
        with_goal[2] or Grid(line, [*itertools.chain(*goal.groups, goal.loose)]),
    )


def _contents(nest: Nest, rules: Rules) -> Iterator[Grid | Row]:
    """A list of lists may be a grid, or flat boards."""
    if len(nest.loose) == 1 and not nest.groups:
        yield nest.loose[0]
        return
    for group in filter(None, [*nest.groups, nest.loose]):
        boards = [group] if rules.kind == "puzzles" else grouping.split(group, rules.shape)
        for rows in boards:
            yield Grid(nest.line if len(boards) == 1 >= len(nest.groups) else rows[0].line, rows)
