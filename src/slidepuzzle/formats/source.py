"""From a file or a string to lines, within the limits."""

from __future__ import annotations

import codecs
from typing import IO

from slidepuzzle.errors import InvalidBoardError

MAX_BYTES = 64 << 20
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 2_000_000

_CHUNK = 1 << 20
_MARKS = (  # UTF-32 comes first, as its little-endian mark begins like UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TOO_LARGE = f"the input is larger than {MAX_BYTES >> 20} MB, which is the limit"


def read_text(file: IO[bytes] | IO[str]) -> str:
    """All the text of an open file. An endless one is refused as soon as it passes the limit."""
    data = bytearray()
    while chunk := file.read(_CHUNK):
        data += chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
        if len(data) > MAX_BYTES:
            raise InvalidBoardError(_TOO_LARGE)
    if data.startswith(_WORKBOOKS):
        raise InvalidBoardError("this is a workbook or an archive, not text; save the sheet as CSV")
    encoding = _encoding(bytes(data[:64]))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise InvalidBoardError(f"this is not text, or its {encoding.upper()} is cut short") from None
    return data.decode("cp1252", errors="replace")  # digits are the same in every Windows code page


def split_lines(text: str) -> list[str]:
    """The lines, as an editor numbers them."""
    if len(text) > MAX_BYTES:
        raise InvalidBoardError(_TOO_LARGE)
    if "\0" in text:
        raise InvalidBoardError("this is binary data, not text")
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a").removesuffix("\n")
    if text.count("\n") >= MAX_LINES:
        raise InvalidBoardError(f"the input has more than {MAX_LINES:,} lines, which is the limit")
    return text.split("\n")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4:  # UTF-16 without a mark: every other byte of ASCII is zero
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"
