"""Standard input as it arrives, cut after boards that stand on one line."""

from __future__ import annotations

import errno
import io
import os
import queue
import re
import stat
import sys
import threading
import time
from collections.abc import Iterator

from slidepuzzle._model.goals import goal_follows
from slidepuzzle._text import rush_hour
from slidepuzzle._text.items import Rules
from slidepuzzle._text.reader import bears_on_later, read_one
from slidepuzzle._text.source import MAX_BYTES, MAX_LINE_LENGTH, Text, checked, read_text
from slidepuzzle.errors import InvalidBoardError

_PAUSE_SECONDS = 0.005  # what arrives with no longer pause than this is read as one text
_GATHER_SECONDS = 0.25
_CHUNK = 1 << 16
_MOST_GATHERED = 1 << 20
_FEWEST_ON_A_LINE = 9  # fewer numbers on a line may well be a row of a grid
_NUMBER = re.compile(r"[0-9]+")


def is_live(rules: Rules) -> bool:
    """Whether standard input is a pipe or a terminal, and the options let a line stand for itself."""
    try:
        is_file = stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
    except (AttributeError, OSError, ValueError):
        return False
    return not is_file and not goal_follows(rules.goal) and rules.column is None


def parts(rules: Rules) -> Iterator[tuple[Text, int, bool]]:
    """Stretches of standard input, each with its first line and whether it is the last.

    It is cut only after a whole board, and never in a table or a labelled file.
    """
    pending, offset, may_cut = bytearray(), 0, True
    for data in _arrivals(sys.stdin.fileno()):
        pending += data
        if len(pending) > MAX_BYTES:
            break
        end = pending.rfind(b"\n") + 1
        if not (may_cut and b"\n" in data and _ends_whole(pending[:end], rules)):
            continue
        text = None if b"\0" in pending else _decoded(pending[:end], rules)
        if text is None or bears_on_later(text.text, rules, is_first=not offset):
            may_cut = False
            continue
        yield text, offset + 1, False
        offset += checked(text.text).count("\n") + 1
        del pending[:end]
    yield _decoded(pending, rules), offset + 1, True


def _decoded(data: bytearray, rules: Rules) -> Text:
    return read_text(
        io.BytesIO(data), rules.encoding or ("ascii" if data.isascii() and b"\0" not in data else None)
    )


def _arrivals(descriptor: int) -> Iterator[bytes]:
    """What arrives between pauses. A thread reads, as Windows cannot wait for a pipe with a time limit."""
    chunks: queue.Queue[bytes | OSError] = queue.Queue(16)

    def read() -> None:
        try:
            with open(descriptor, "rb", buffering=0, closefd=False) as raw:  # UTF-8 from Windows' console too
                while chunk := raw.read(_CHUNK):
                    chunks.put(chunk)
            chunks.put(b"" if chunk is not None else OSError(errno.EAGAIN, os.strerror(errno.EAGAIN)))
        except OSError as error:
            chunks.put(error)

    threading.Thread(target=read, name="slidepuzzle-input", daemon=True).start()
    while True:
        gathered, end = bytearray(), time.monotonic() + _GATHER_SECONDS
        while len(gathered) < _MOST_GATHERED and time.monotonic() < end:
            try:
                chunk = chunks.get(timeout=_PAUSE_SECONDS if gathered else _GATHER_SECONDS)
            except queue.Empty:
                break
            if isinstance(chunk, OSError):
                raise InvalidBoardError(chunk.strerror)
            if not chunk:
                yield bytes(gathered)
                return
            gathered += chunk
        yield bytes(gathered)


def _ends_whole(data: bytearray, rules: Rules) -> bool:
    """Whether the last line is a board in itself, and neither a row of a grid nor inside brackets."""
    tail = data[-MAX_LINE_LENGTH:].rstrip().rsplit(b"\n", 2)[-2:]
    *before, last = (line.decode(errors="replace").strip().removeprefix("\ufeff") for line in tail)
    if data.count(b"[") > data.count(b"]") or data.count(b"{") > data.count(b"}"):
        return False
    if not _is_whole(last, rules):
        return False
    width = len(_NUMBER.findall(last))
    return not any(len(_NUMBER.findall(line)) == width > 0 and not _is_whole(line, rules) for line in before)


def _is_whole(line: str, rules: Rules) -> bool:
    """Whether a line is meant as a board or puzzle in itself, be it a good one or not."""
    if line.startswith(("#", "//")) and not ("/" in line and "_" in line):
        return False
    if rush_hour.is_line(line):
        return True
    if "/" in line or line.startswith('{"') or rules.kind == "puzzles":
        return "/" in line or line.startswith('{"')
    tiles = list(line) if line.isdigit() else _NUMBER.findall(line)
    if len(tiles) >= _FEWEST_ON_A_LINE and len(set(tiles)) < len(tiles):
        return True  # no row of a grid repeats a tile
    try:
        board = read_one(line, Rules(shape=rules.shape, blank=rules.blank))
    except InvalidBoardError:
        return False
    return bool(rules.shape) or board.tiles.size >= _FEWEST_ON_A_LINE
