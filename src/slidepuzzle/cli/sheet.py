"""A file, or standard output, to which whole rows are added: those of a table, or lines."""

from __future__ import annotations

import contextlib
import csv
import io
import re
import sys
import time
from collections.abc import Callable, Sequence

from slidepuzzle._runtime.files import Growing
from slidepuzzle._runtime.text import plural, printable
from slidepuzzle.cli.status import complain

_FORMULA = re.compile(r"[\t\r]|\s*+[-+=@\uff0b\uff0d\uff1d\uff20]")
_NUMBER = re.compile(r" *[-+]?(?:[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?|inf|) *")
_MOST_WAITING = 1 << 13  # characters
_SECONDS_BEFORE_NOTICE = 0.3


def as_text(cell: str) -> str:
    """A cell that no spreadsheet runs as a formula: an apostrophe goes before one. Numbers stay numbers."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


class Sheet:
    """As a context manager, it keeps the rows of work that ends early, and says where they are."""

    def __init__(
        self, path: str, delimiter: str = ",", header: Sequence[str] = (), code_page: str | None = None
    ) -> None:
        """Without a header it takes lines."""
        self._path, self._file = path, None if path == "-" else Growing(path)
        self._is_screen = (self._file or sys.stdout).isatty()
        self._waiting = io.StringIO(newline="")
        self._writer = csv.writer(self._waiting, delimiter=delimiter)
        self._notice_due = time.monotonic() + _SECONDS_BEFORE_NOTICE
        self._added = -bool(header)
        self.rows = 0
        """Those that are written, without the header."""
        self._encoding = (not self._is_screen and code_page) or "utf-8"
        if header and self._file and not (self._is_screen or code_page):
            self._waiting.write("\ufeff")  # without it, Excel does not take the file for UTF-8
        if header:
            self.add(list(map(as_text, header)))

    def add(self, row: Sequence[object]) -> None:
        self._writer.writerow([printable(str(cell)) for cell in row] if self._is_screen else row)
        self._count()

    def add_line(self, line: str) -> None:
        self._waiting.write(f"{line}\n")
        self._count()

    def _count(self) -> None:
        self._added += 1
        if self._waiting.tell() > _MOST_WAITING:
            self.flush()

    def flush(self) -> None:
        """The header waits for the first row, so that a call that is refused leaves nothing."""
        if self._added > self.rows:
            data = self._waiting.getvalue().encode(self._encoding, "backslashreplace")
            if self._file:
                self._file.add(data)
            else:
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()
            self._waiting.truncate(self._waiting.seek(0))
            self.rows = self._added

    def flush_and_tell(self, wipe_bar: Callable[[], None]) -> None:
        """Once, when the work lasts, say where its rows are. After a kill, nothing can be said."""
        self.flush()
        if self._file and self._file.is_beside and self.rows and time.monotonic() > self._notice_due:
            self._notice_due = float("inf")
            wipe_bar()
            complain(f"rows go to {self._file.place}, which replaces {self._path} once all are done")

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        is_whole = is_done = False
        try:
            with contextlib.suppress(OSError) if kind else contextlib.nullcontext():
                self.flush()
            if self._file and kind is None:
                is_done = True
                self._file.finish()
                is_whole = True
        finally:
            if self._file and not is_whole:
                self._file.abandon()
                older = f"; {self._path} is unchanged" * self._file.is_beside
                if self.rows:
                    state = "all is done, but not in place" if is_done else "stopped early"
                    complain(f"{state}: {self._file.place} has {plural(self.rows, 'row')}{older}")
