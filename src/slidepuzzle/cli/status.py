"""Exit statuses, and messages about what went wrong."""

from __future__ import annotations

import contextlib
import enum
import errno
import io
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator

import click

from slidepuzzle._runtime.text import printable
from slidepuzzle.errors import SearchLimitError, UnsolvableError


class Status(enum.IntEnum):
    SOLVED = 0
    UNSOLVABLE = 1
    BAD_INPUT = 2
    LIMIT_REACHED = 3
    CRASHED = 70  # EX_SOFTWARE, of sysexits.h
    INTERRUPTED = 130  # these two are what a shell reports for the signals
    CLOSED_PIPE = 141


def status_of(error: BaseException) -> Status:
    if isinstance(error, UnsolvableError):
        return Status.UNSOLVABLE
    return Status.LIMIT_REACHED if isinstance(error, SearchLimitError | MemoryError) else Status.BAD_INPUT


def is_closed_pipe(error: BaseException) -> bool:
    """Windows calls a write to one an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else in_option_terms(str(error))


def in_option_terms(message: str) -> str:
    """Spell the keywords that the library suggests as the options that stand for them."""
    message = message.replace("as_puzzle=True", "--puzzle").replace("goal_column=", "goal-column=")
    message = re.sub(r"\b(blocks|cars)=True", r"--\1", message)
    message = re.sub(
        r"""\b(goal-column|goal|blank|column|encoding|of)=(["'])([\w:.-]+)\2""", r"--\1 \3", message
    )
    return re.sub(r"""\b(goal-column|blank|column)=(?=["'0-9])""", r"--\1 ", message)


def complain(message: str) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone
        click.echo(f"slidepuzzle: {printable(message)}", err=True)


def report_crash(error: BaseException) -> None:
    import traceback

    lines = "".join(traceback.format_exception(error)).splitlines()
    with contextlib.suppress(OSError):
        click.echo("\n".join(map(printable, lines)), err=True)
    complain("this is a fault in slidepuzzle, not in your input")


class Signalled(KeyboardInterrupt):
    """The process was told to end, or its terminal closed. The argument is the signal's number."""


@contextlib.contextmanager
def ending_in_order() -> Iterator[None]:
    """Make the signals that would end the process at once unwind it as Ctrl-C does, so that work is saved."""

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
        raise Signalled(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    ours = [number for number in numbers if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in ours:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def write_any_letter() -> None:
    """Files and pipes get UTF-8 on every system. A screen keeps its encoding, and escapes what that lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


@contextlib.contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning as one line, once, however often and from wherever it is raised."""
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (text := " ".join(str(message).split())) not in shown:
            shown.add(text)
            complain(f"warning: {text}")

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield
