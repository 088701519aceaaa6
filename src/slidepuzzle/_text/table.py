"""A table of problems among other columns, as spreadsheets and pandas save it."""

from __future__ import annotations

import csv
import functools
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from slidepuzzle._model.goals import goal_follows
from slidepuzzle._runtime.options import brief
from slidepuzzle._runtime.text import plural
from slidepuzzle._text import names
from slidepuzzle._text.fields import NO_TILE, Fields, Place, fold
from slidepuzzle._text.items import Entry, Rules
from slidepuzzle._text.problems import Maker
from slidepuzzle._text.rows import RowReader
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError

NO_HEADER = "none"
"""The value of ``column`` which says that the first row is a board."""
_MOST_TITLES = _SAMPLE_ROWS = 20
_HEAD = re.compile(r"(?:[^\r\n]{0,1000000}+(?:\r\n?|\n|\Z)){0,600}+")
_SEP_LINE = re.compile(r'"?sep=([^"])"?[,;\t]*\s*', re.IGNORECASE)
_WORD, _CONTENT = re.compile(r"[^\W\d_]"), re.compile(r"[^\W_]")
_COLUMN_NUMBERS = re.compile(r'[,;\t"]*+(?:0"?(?:[,;\t]"?1\b|\s*$)|1"?[,;\t]"?2\b)')
_RULE = re.compile(
    rf"""(?i)"?(?:{names.SURELY_GOAL}|weights) ?(?:{names.NOUN})?"?[:=,;\t][\s,;"]*+"""
    rf"""(?:snail|blank|\w+ ?[=:/ ,] ?[0-9]|[0-9]{{4}})"""
)
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # errors differ by program and language, so no list will do


class Table(NamedTuple):
    """A header, and the place of the tiles in the rows below it."""

    line: int
    delimiter: str
    fields: Fields
    places: list[Place]

    def entries(self, text: str, maker: Maker) -> Iterator[Entry]:
        """One for each row but empty ones and repeats of the header."""
        rules, header, lines = maker.rules, self.fields.header, _lines(text)
        if goal_follows(rules.goal):
            raise InvalidBoardError(
                'a table has no goals that follow its boards; put them in a column named "goal"'
            )
        reader, width = RowReader(self.fields, self.fields.only(self.places), maker), len(header)
        for number, title in enumerate(lines[: self.line - 1], 1):
            if _RULE.match(title) and rules.goal is None and not rules.weights:
                raise InvalidBoardError(
                    f"{brief(title.strip())} stands above a table; give it as a column or an option"
                )
            if _CONTENT.search(title) and not (_SEP_LINE.fullmatch(title) or title.startswith("#")):
                rules.note(number, f"skipped {brief(title.strip())} as a title")
        for row in self.fields.sample if rules.goal is None else ():
            if names.is_goal(row[0], surely=True):
                rules.note(None, f"the row {brief(row[0])} is read as a board; a goal belongs in a column")
        after_gap = False
        for line, cells in islice(_records(lines, self.delimiter, self.line - 1), 1, None):
            cells = _fit(cells, width, self.delimiter)
            row = cells + [""] * (width - len(cells))
            try:
                _check_length(cells, width, max(reader.place))
                yield Entry(line, reader.read(row, line), None, row)
            except (InvalidBoardError, InvalidOptionError) as error:
                whole, leads = "".join(cells).strip(), 0 in reader.place
                is_heading = after_gap and width > 1 and not (leads or any(row[1:])) and _WORD.match(whole)
                may_be_data = len(cells) == width and (not leads or "/" in cells[0]) and whole[:2] != "# "
                if is_heading:
                    rules.note(line, f"skipped {brief(whole)} as a title")
                is_filler = (
                    is_heading or not _CONTENT.search(whole) or (_COMMENT.match(whole) and not may_be_data)
                )
                if whole and cells != header:
                    yield Entry(line, None, None if is_filler else str(error), row)
            after_gap = not any(cells)


def _check_length(cells: list[str], width: int, last_needed: int) -> None:
    if len(cells) == 1 < width and len(cells[0]) > csv.field_size_limit():
        raise InvalidBoardError(f"a cell has at most {csv.field_size_limit():,} characters")
    if not last_needed < len(cells) <= width:
        raise InvalidBoardError(f"the row has {plural(len(cells), 'cell')}, but the header has {width}")


def find_table(text: str, rules: Rules) -> Table | None:
    """The table that a text holds, or None if it is not one. Only its first lines are looked at."""
    column = rules.column
    if (column is None and "\n" not in text and "\r" not in text) or fold(column or "") == NO_HEADER:
        return None
    lines = _lines(head[0] if (head := _HEAD.match(text)) else "")
    if column is None:
        return _find_header(lines, rules)
    filled = list(islice((index for index, each in enumerate(lines) if _CONTENT.search(each)), _MOST_TITLES))
    tables = list(_headers(lines, filled, rules))
    found = [
        table._replace(places=[place])
        for table in tables
        if (place := table.fields.named(column)) and (table.delimiter != " " or len(place) > 1)
    ]
    if not found:
        headers = [each.fields for each in tables if each.delimiter != " "] or [Fields([], [], rules)]
        raise max(headers, key=lambda each: len(each.names)).missing(column)
    return max(found, key=lambda table: sum(map(bool, table.fields.names)))


def _find_header(lines: list[str], rules: Rules) -> Table | None:
    """The row above the first board that best names a place with boards in it."""
    found: list[Table] = []
    for table in _headers(lines, _top(lines, rules), rules):
        fields, header = table.fields, table.fields.header
        if any(other.fields.try_read(header, other.places[0]) for other in found):
            break
        is_comment = header[0].startswith("#") and bool(fields.names[0])
        is_title = not any(fields.names[1:]) and not (names.is_tiles(header[0]) and fields.count((0,)))
        if fields.sample and not is_title and (table.delimiter != " " or _WORD.search("".join(header))):
            fits = functools.partial(_is_a_place, fields)
            places = list(filter(fits, _numbers_as_names(fields)))
            places += fields.places(whole_boards=table.delimiter != " " and not is_comment, fits=fits)
            if any(fields.try_read(header, place) for place in places if len(place) == 1):
                break  # the rows have no header
            found += [table._replace(places=places)] if places else []

    def rank(table: Table) -> tuple[bool, bool, int]:
        """How much this row looks like the header, rather than a title above it or a bad row below."""
        fields, place = table.fields, table.places[0]
        fits = any(len(row) == len(fields.names) for row in fields.sample)
        return (
            len(place) > 1 or names.is_tiles(fields.header[place[0]]),
            fits,
            sum(map(bool, map(_WORD.search, fields.names))),
        )

    return max(found, key=rank, default=None)


def _is_a_place(fields: Fields, place: Place) -> bool:
    """Not if the columns are only part of the first row's board, as under ``a1,a2,a3,a4,b1,...``."""
    row = fields.sample[0]
    whole, part = (
        fields.try_read([",".join(cell.rstrip(",") for cell in row)], (0,)),
        fields.try_read(row, place),
    )
    if not (fields.count(place) or any(len(each) == len(fields.names) for each in fields.sample)):
        return False
    if whole and whole.is_numbered and not part and re.search(r"[\[/:,\t]", "".join(row)):
        return False
    return not (whole and whole.is_numbered and whole.tiles.size > (part.tiles.size if part else len(place)))


def _numbers_as_names(fields: Fields) -> list[Place]:
    """Bare numbers, if they name columns, as pandas writes them, rather than being the first board."""
    place = fields.groups.get("")
    if not place or fields.is_grid(place) or not fields.count(place):
        return []
    counts_up = list(place) == sorted(place)
    for index in set(range(len(fields.names))) - set(place):
        name, is_filled = fields.names[index], any(map(str.strip, fields.values(index)))
        is_known = counts_up and ((NO_TILE.fullmatch(name) and (name or is_filled)) or names.is_goal(name))
        if is_known or (_WORD.search(name) and fields.is_numeric(index)):
            return [place]
    first, last = int(fields.names[place[0]]), int(fields.names[place[-1]])
    has_largest = any(cell.strip() == str(len(place)) for index in place for cell in fields.values(index))
    if (
        counts_up
        and len(fields.sample[0]) == len(fields.names)
        and not has_largest
        and first <= 1
        and last - first == len(place) - 1
    ):
        raise InvalidBoardError(
            f"the row {first},{first + 1},...,{last} may be a header or a board; give "
            f"column={fields.name_of(place)!r} if it is a header, or column={NO_HEADER!r} if it is a board"
        )
    return []


def _top(lines: list[str], rules: Rules) -> list[int]:
    """The indexes of the lines that may be the header: those that stand before any tiles."""
    top: list[int] = []
    judge = Fields([], [], rules)
    for index, text in enumerate(lines):
        if not _CONTENT.search(text) or names.DATE.fullmatch(text):
            continue
        if _COLUMN_NUMBERS.match(text):
            return [*top, index]
        if len(top) > _MOST_TITLES or not _WORD.search(text) or text.lstrip().startswith(("[", "{")):
            break
        if judge.try_read([text], (0,)) or re.search(r"(?:^|[\s,;|])_(?:[\s,;|]|$)", text):
            break
        top.append(index)
    return top


def _headers(lines: list[str], indexes: list[int], rules: Rules) -> Iterator[Table]:
    """Each of these lines as a header, by each delimiter that it has. A chosen column may be the only one."""
    stated, alone = lines and _SEP_LINE.fullmatch(lines[0]), rules.column is not None
    for index in indexes[bool(stated) and indexes[:1] == [0] :]:
        delimiters = [mark for mark in (stated[1] if stated else "\t;,") if mark in lines[index]]
        for delimiter in delimiters or (", " if alone else " "):
            records = _records(lines, delimiter, index)
            header = next(records)[1]
            rows = (
                _fit(cells, len(header), delimiter)
                for _, cells in records
                if _CONTENT.search("".join(cells)) and (len(cells) == len(header) or cells[0][:2] != "# ")
            )
            is_named = any(fold(name)[:1].isalpha() for name in header)
            sample = [row for row in islice(rows, _SAMPLE_ROWS) if not (is_named and row == header)]
            if not any(map(names.is_tiles, header)) or any(len(row) <= len(header) for row in sample):
                sample = [row for row in sample if len(row) <= len(header)]
            if alone or len(header) > 1:
                yield Table(index + 1, delimiter, Fields(header, sample, rules), [])


def _lines(text: str) -> list[str]:
    """With their own line breaks, which a quoted cell keeps."""
    return io.StringIO(text.removeprefix("\ufeff").removesuffix("\x1a"), newline="").readlines()


def _records(lines: list[str], delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """The rows from ``lines[start]`` on, each with its first line. A stray quote spoils only its own row."""
    while start < len(lines):
        skips = delimiter == " " or (f'{delimiter} "' in lines[start] and '""' not in lines[start])
        if '"' not in lines[start] and not skips:
            start += 1
            yield start, lines[start - 1].rstrip("\r\n").split(delimiter)
            continue
        source = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=skips, strict=True)
        try:
            yield start + 1, next(reader) or [""]
            start += reader.line_num
        except csv.Error:  # The line that showed the fault may begin a good row. Those before it stand alone.
            first, start = start, max(start + 1, start + reader.line_num - 1)
            for index in range(first, start):
                is_short = len(lines[index]) <= csv.field_size_limit()
                line = lines[index].rstrip("\r\n")
                yield index + 1, next(csv.reader([line], delimiter=delimiter), [""]) if is_short else [line]


def _fit(cells: list[str], width: int, delimiter: str) -> list[str]:
    """Bring a row down to the header's width, where that loses nothing. A list may lack its quotes."""
    if len(cells) <= width or not any(map(str.strip, cells[width:])):
        return cells[:width]
    if width == 1 or " #" in cells[width - 1]:
        return [*cells[: width - 1], delimiter.join(cells[width - 1 :])]
    groups: list[list[str]] = []
    depth = 0
    for cell in cells:
        groups += [] if depth else [[]]
        groups[-1].append(cell)
        depth = max(0, depth + sum(map(cell.count, "[({")) - sum(map(cell.count, "])}")))
    return list(map(delimiter.join, groups)) if len(groups) == width and not depth else cells
