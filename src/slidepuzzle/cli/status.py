"""Exit statuses, and messages about what went wrong."""

from __future__ import annotations

import enum
import re

import click

from slidepuzzle.errors import SearchLimitError, UnsolvableError


class Status(enum.IntEnum):
    SOLVED = 0
    UNSOLVABLE = 1
    BAD_INPUT = 2
    LIMIT_REACHED = 3
    INTERRUPTED = 130  # these two are what a shell reports for the signals
    CLOSED_PIPE = 141


def status_of(error: BaseException) -> Status:
    if isinstance(error, UnsolvableError):
        return Status.UNSOLVABLE
    return Status.LIMIT_REACHED if isinstance(error, SearchLimitError | MemoryError) else Status.BAD_INPUT


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else in_option_terms(str(error))


def in_option_terms(message: str) -> str:
    """Spell the goals that the library suggests as the option that selects them."""
    return re.sub(r'goal="([\w-]+)"', r"--goal \1", message)


def printable(text: str) -> str:
    """Escape control characters, so that a file's name or content cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def complain(message: str) -> None:
    click.echo(f"slidepuzzle: {printable(message)}", err=True)
