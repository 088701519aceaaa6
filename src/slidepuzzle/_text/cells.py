"""Split a piece of a line into rows of cells, read as numbers."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from slidepuzzle._model.cells import MAX_SIDE
from slidepuzzle._runtime.options import brief, is_integer
from slidepuzzle.errors import InvalidOptionError

EMPTY = -1
"""Nothing between two separators: the blank, or padding."""
UNREADABLE, MARKED = -2, -3
MARK = "\0"
"""What the scanner writes for the user's own mark for the blank. No text holds this."""
MAX_BOARD_CELLS = MAX_SIDE**2

MARKS = dict.fromkeys(("_", "__", "___", ".", "-", "*", "x", "X", "-1", "-1.0"), 0) | {
    "": EMPTY,
    MARK: MARKED,
}
_MOST_DIGITS = 18
_CHARACTERS = {digit: int(digit, 16) for digit in "0123456789abcdefABCDEF"} | dict.fromkeys("_.-*xX", 0)
_CHARACTERS[MARK] = MARKED
_NUMBER = re.compile(r"\+?[0-9]{1,18}(\.[0-9]{0,30})?([eE][+-]0[0-9])?")
_PACKED = re.compile(r"(?:0[xX])?([0-9a-fA-F_.*xX\0-]{2,64})")
_IN_CELL = r"""[^\s,;|/"'\[\](){}:=\ufeff]"""
_SMALL = {str(number): number for number in range(1000)}
_WORDS = re.compile(r" *+[0-9a-fA-F_]{3,16}+(?:[ ,;\t]++[0-9a-fA-F_]{3,16}+)++ *+")
_NOT_DIGITS = re.compile(r"[^0-9]+")
_DECIMAL_POINT = re.compile(r"[0-9]+\.0+")
_DECIMAL_COMMAS = re.compile(r"(?:[0-9]++,0++|[;\t|_ ])++")
_SEPARATOR = re.compile(r"[,;|\t]")
_PUNCTUATION = re.compile(r"[,;|]")
_SLASHED_WORD = re.compile(r"[nN]/[aA]|DIV/0")
_MOST_ROWS = MAX_SIDE + 2  # enough to show that there are too many
MOST_LABELS = 2
"""A board's number and, in tables of results, its length."""
_SHORTEST_PACKED_BOARD = 6  # no tile has this many digits


class Row(NamedTuple):
    """Cells that were written side by side: a row of a grid, or a whole board."""

    line: int
    text: str
    cells: list[int]
    fault: str | None = None
    packed: bool = False
    """Whether each character was a cell."""
    blank: int | None = None
    """The number that stands for the blank, if the user has named one."""
    stray: str = ""
    """The first mark that is not a tile."""

    @property
    def filled(self) -> list[int]:
        return [cell for cell in self.cells if cell != EMPTY]


def read_rows(line: int, text: str, blank: int | None = None) -> list[Row]:
    is_quoted, text = '"' in text or "'" in text, text.replace('"', "").replace("'", "")
    if _WORDS.fullmatch(text) and len(set(map(len, words := re.findall(r"\w+", text)))) == 1:
        is_square = is_quoted and len(words) == len(words[0])
        if is_square or len(words[0]) >= _SHORTEST_PACKED_BOARD:  # rows or boards, and none is a number
            return [read_row(line, word, blank) for word in words]
    if ",0" in text and text.count(",") < len(_SEPARATOR.findall(text)) and _DECIMAL_COMMAS.fullmatch(text):
        text = text.replace(",", ".")
    if _is_joined_rows(text.strip(" \t,;")):
        text = text.strip(" \t,;").replace("_", "/")
    return [read_row(line, part, blank) for part in split_rows(text)]


def split_rows(text: str) -> list[str]:
    """Slashes end rows, and so does one separator where another parts the cells."""
    if "/" in text and not _SLASHED_WORD.search(text):
        return text.strip(" /").split("/", _MOST_ROWS)[:_MOST_ROWS]
    for separator in ";|\t," if _SEPARATOR.search(text) else "":
        if separator in text:
            parts = text.strip(separator + " ").split(separator, _MOST_ROWS)[:_MOST_ROWS]
            if len(parts) > 1 and all(len(_tokens(part.strip())) > 1 for part in parts):
                return parts
    return [text]


def unframed(text: str) -> str:
    """A row without the bars on both its sides. Its cells keep their columns."""
    bare = text.strip(" ")
    return bare[1:-1] if len(bare) > 2 and bare[0] == bare[-1] == "|" else text


def read_row(line: int, text: str, blank: int | None = None) -> Row:
    tokens = _tokens(unframed(text))
    if len(tokens) > MAX_BOARD_CELLS + MAX_SIDE:
        return Row(line, "", [UNREADABLE], f"more than {MAX_BOARD_CELLS:,} tiles; sides run up to {MAX_SIDE}")
    is_padded = "  " in text and "|" in text  # spaces in a frame stand for a cell
    if len(tokens) - tokens.count("") <= MOST_LABELS + 1 and not is_padded and (packed := _unpack(tokens)):
        return Row(line, text, packed, None, True, blank)
    cells = [_SMALL.get(token) or read_cell(token) for token in tokens]
    if UNREADABLE not in cells:
        return Row(line, text, cells, None, False, blank)
    token = tokens[cells.index(UNREADABLE)]
    fault = f"{brief(token)} is not a tile; tiles are whole numbers from 1, and the blank is 0"
    if len(tokens) == 1 and len(marks := _NOT_DIGITS.findall(token[:65])) == 1 and len(marks[0]) == 1:
        token = marks[0]
    return Row(line, text, cells, fault, False, blank, token)


def as_blank(blank: object) -> int | str | None:
    """The ``blank`` option as a number, or else a mark. None stands for the marks that are always read."""
    if blank is None:
        return None
    text = blank.strip() if isinstance(blank, str) else brief(int(blank)) if is_integer(blank) else ""
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text)
    if not re.fullmatch(r"""[^\s,;|/"']{1,32}""", text):
        raise InvalidOptionError(f'blank is a number or a short mark, such as 8 or "b", not {brief(blank)}')
    return None if text in MARKS else text


def with_mark(line: str, mark: str) -> str:
    """The line with ``MARK`` for the user's mark, where that is a cell. Lines of words stay as they are."""
    if not (any(map(str.isdigit, line)) or line.strip(" \t,;\"'") == mark):
        return line
    escaped = re.compile(re.escape(mark), re.IGNORECASE)
    packed = rf"|(?=[^\s0-9]{{0,16}}[0-9])[0-9a-f_{escaped.pattern}]{{2,64}}" if len(mark) == 1 else ""
    cell = rf"(?i)(?<!{_IN_CELL})(?:{escaped.pattern}{packed})(?!{_IN_CELL})"
    return re.sub(cell, lambda match: escaped.sub(MARK, match[0]), line)


def blank_hint(mark: str) -> str:
    """The end of a message that suggests the ``blank`` option, if the mark could be one."""
    return (
        f'. If {mark} is the blank, give blank="{mark}"' if 0 < len(mark) <= 8 and mark.isprintable() else ""
    )


def _is_joined_rows(text: str) -> bool:
    """Whether ``_`` parts rows, as in ``413_726_x58``. It is the blank where there is no other."""
    if "_" not in text or not _PACKED.fullmatch(text):
        return False
    parts = text.split("_")
    if len(parts[0]) < 2 or any(len(part) != len(parts[0]) for part in parts):
        return False
    return len(parts) > 2 or (len(text) != 9 and any(_CHARACTERS[cell] <= 0 for cell in "".join(parts)))


def _tokens(text: str) -> list[str]:
    """Each cell's text. Beside punctuation, tabs are only space. Where spaces part cells, none is empty."""
    most = MAX_BOARD_CELLS + MAX_SIDE
    if not _SEPARATOR.search(text):
        return text.split(None, most) or [""]
    separator = _PUNCTUATION if _PUNCTUATION.search(text) else _SEPARATOR
    parts = [part.split(None, most) for part in separator.split(text, most)]
    empty = [""] * (len(parts) > 1 and max(map(len, parts)) < 2)
    return [token for part in parts for token in part or empty] or [""]


def read_cell(token: str) -> int:
    if token.isdigit() and token.isascii() and len(token) <= _MOST_DIGITS:
        return int(token)
    if token in MARKS:
        return MARKS[token]
    if not _NUMBER.fullmatch(token):
        return UNREADABLE
    value = Decimal(token)
    return int(value) if value == int(value) else UNREADABLE


def _unpack(tokens: list[str]) -> list[int] | None:
    """Split a token into one-character cells: ``413`` alone, or ``413726058`` after a number or blanks."""
    *labels, word = [token for token in tokens if token] or [""]
    match = _PACKED.fullmatch(word)
    if not match or _DECIMAL_POINT.fullmatch(word):
        return None
    if len(tokens) > 1 and (len(word) < _SHORTEST_PACKED_BOARD or not all(map(str.isdigit, labels))):
        return None
    return [_CHARACTERS[character] for character in match[1]]
