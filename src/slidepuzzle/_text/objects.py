"""JSON objects in a text: one a line, in an array, or broken over lines anywhere."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from slidepuzzle._model.cells import MAX_SIDE
from slidepuzzle._runtime.options import brief
from slidepuzzle._text import names
from slidepuzzle._text.fields import Fields
from slidepuzzle._text.items import Entry
from slidepuzzle._text.problems import Maker
from slidepuzzle._text.rows import RowReader
from slidepuzzle._text.source import MAX_LINE_LENGTH
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError

_OPENING = r'\{\s*+"[^"\n]*+"\s*+:'
START = re.compile(rf"^[ \t\[,]*+(?={_OPENING})", re.MULTILINE)
_NEXT = re.compile(rf"[][\s,]*+(?={_OPENING})")
_CLOSING = re.compile(r"(?:\s*+[],])*+")
_FLAT = r'[^{}"]++|"(?:[^"\\\n]++|\\.)*+"'
_OBJECT = re.compile(rf"\{{(?:{_FLAT}|" * 6 + "(?!)" + r")*+\}" * 6)
_NO_DIGITS = str.maketrans("", "", "0123456789")
_MOST_LAYOUTS, _MOST_BRACKETS = 64, 100 * MAX_SIDE


def pieces(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each object, and each stretch between them: its first line, its text, and whether it is an object."""
    position, line = 0, 1
    while start := (position and _NEXT.match(text, position)) or START.search(text, position):
        if (before := text[position : start.start()].rstrip(" \t\n[,")).strip(" \t\n],"):
            yield line, before, False
        line += text.count("\n", position, start.end())
        if found := _OBJECT.match(text, start.end(), start.end() + MAX_LINE_LENGTH):
            end = found.end()
        else:
            end = following.start() if (following := START.search(text, start.end() + 1)) else len(text)
        yield line, text[start.end() : end], True
        position = closing.end() if (closing := _CLOSING.match(text, end)) else end
        line += text.count("\n", start.end(), position)
    if position < len(text):
        yield line, text[position:], False


class ObjectReader:
    def __init__(self, maker: Maker) -> None:
        self._maker = maker
        self._readers: dict[tuple[Any, ...], RowReader] = {}

    def entry(self, line: int, text: str) -> Entry:
        record: dict[str, Any] = {}
        try:
            record = _load(text)
            fields = dict(flattened(record))
            header, row = list(fields), list(fields.values())
            reader = self._reader(header, row)
            problem = reader.read(row, line)
        except (InvalidBoardError, InvalidOptionError) as error:
            return Entry(line, None, re.sub(r"\bcolumn(s?)\b(?!=)", r"key\1", str(error)), record)
        used = {header[index] for index in reader.used}
        return Entry(line, problem, None, _without(record, used))

    def _reader(self, header: list[str], row: list[Any]) -> RowReader:
        """Objects share a reader if their keys are the same, and their values have the same outlines."""
        key = (*header, *map(_outline, row))
        if key not in self._readers:
            fields, column = Fields(header, [row], self._maker.rules), self._maker.rules.column
            places = fields.places() if column is None else [fields.named(column)]
            if column is not None and not places[0]:
                raise fields.missing(column)
            if not places:
                raise InvalidBoardError(f"none of the keys {', '.join(map(brief, header[:8]))} holds a board")
            place = fields.only(places)
            if len(self._readers) == _MOST_LAYOUTS:
                self._readers.clear()
            self._readers[key] = RowReader(fields, place, self._maker, declares=header[place[0]] == "puzzle")
        return self._readers[key]


def _outline(value: Any) -> tuple[int, ...]:
    """Enough to tell values that may be boards from those that are not."""
    text = str(value)
    digits = len(text) - len(text.translate(_NO_DIGITS))
    return min(digits, 9) * (digits > 2), "_" in text, "/" in text, "[[" in text, len(text) > 3


def _load(text: str) -> Any:
    def without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            raise InvalidBoardError("the object has a key twice")
        return record

    if len(text) > MAX_LINE_LENGTH:
        raise InvalidBoardError(f"an object runs on for more than {MAX_LINE_LENGTH:,} characters")
    if text.count("[") > _MOST_BRACKETS:
        raise InvalidBoardError("there are more brackets than a board and its goal need")
    try:
        return json.loads(text, object_pairs_hook=without_twins)
    except InvalidBoardError:
        raise
    except (ValueError, RecursionError):
        raise InvalidBoardError(f"{brief(text)} is not valid JSON") from None


def flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The keys of an inner object count too, as ``outer.inner``."""
    for key, value in record.items():
        if isinstance(value, dict) and not names.is_weights(key):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _without(record: dict[str, Any], used: set[str], prefix: str = "") -> dict[str, Any]:
    return {
        key: _without(value, used, f"{prefix}{key}.") if isinstance(value, dict) else value
        for key, value in record.items()
        if prefix + key not in used
    }
