"""Arguments that name files, and places in them."""

from __future__ import annotations

import contextlib
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import IO

import click

from slidepuzzle._runtime.files import (
    check_not_an_input,
    check_not_piped_in,
    check_outputs,
    format_named,
    read_limited,
)
from slidepuzzle._text import rush_hour
from slidepuzzle._text.source import MAX_BYTES, Text, read_text
from slidepuzzle.errors import InvalidBoardError

_TABLES = ("csv", "tsv", "tab")
_OUTPUTS = "slidepuzzle.outputs"
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,4}$")
_FILE_NAME = re.compile(r"[^\n]*\.[A-Za-z][A-Za-z0-9]{1,4}|(?![0-9]{3})(?=.*[g-wyzG-WYZ])[^\s,;]+")


def place_of(source: str | None, line: int | None = None) -> str:
    parts = [part for part in (source, line and f"line {line}") if part]
    return f"{', '.join(parts)}: " if parts else ""


def is_file(argument: str) -> bool:
    """Whether it names a file, or was meant to. A puzzle has rows of one length, or no small letters."""
    if argument == "-" or os.path.exists(argument):
        return True
    if len(argument) > 1000 or not _FILE_NAME.fullmatch(argument) or rush_hour.is_line(argument):
        return False
    is_grid = len(set(map(len, argument.split("/")))) == 1 and "/" in argument
    return bool(_SUFFIX.search(argument)) or not (is_grid or argument == argument.upper())


def load(argument: str, encoding: str | None = None) -> Text:
    try:
        return read_text(_opened(argument), encoding)
    except OSError as error:
        raise InvalidBoardError(error.strerror or str(error)) from None


def _opened(argument: str) -> IO[bytes]:
    """A copy of a file, or of standard input for ``-``."""
    if argument == "-" and sys.stdin is None:
        raise InvalidBoardError("it is closed")
    with contextlib.nullcontext(sys.stdin.buffer) if argument == "-" else open(argument, "rb") as file:
        data, is_pipe = read_limited(file, MAX_BYTES), not file.seekable()
    if is_pipe and (context := click.get_current_context(silent=True)):
        for output in context.meta.get(_OUTPUTS, ()):
            check_not_piped_in(output, data)
    return io.BytesIO(data)


def output_format(output: str, noun: str, as_json: bool, others: Sequence[str] = ()) -> str:
    """The format of ``-o``: a table's, one of the ``others``, or "" if its name does not say."""
    ending = format_named(output, (*_TABLES, "txt", *others), noun)
    if as_json and ending in _TABLES:
        raise click.UsageError(
            f"--json does not write a .{ending}; end the name in .jsonl, or leave out --json"
        )
    return ending


def guard(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Every command calls this before it reads. ``-`` is standard input, and standard output is an output."""
    files = click.get_current_context().meta[_OUTPUTS] = [path for path in outputs if path is not None]
    sources = [_descriptor(sys.stdin) if path == "-" else path for path in inputs]
    check_outputs(files, sources)
    if (descriptor := _descriptor(sys.stdout)) is not None:
        check_not_an_input(descriptor, sources)


def _descriptor(stream: IO[str] | None) -> int | None:
    with contextlib.suppress(OSError, ValueError):
        return stream.fileno() if stream else None
    return None
