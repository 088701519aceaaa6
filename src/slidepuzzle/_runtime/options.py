"""Checks for the options that many functions share."""

from __future__ import annotations

import datetime
import hashlib
import importlib
import itertools
import math
import numbers
import os
import random
from collections.abc import Collection, Iterable
from types import ModuleType
from typing import Any, TypeAlias, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray

from slidepuzzle._runtime.machine import cores
from slidepuzzle.errors import InvalidOptionError, MissingExtraError

Array: TypeAlias = NDArray[Any]
RngLike: TypeAlias = "int | str | datetime.date | np.random.Generator | None"
PathLike: TypeAlias = str | os.PathLike[str]
Item = TypeVar("Item")

MAX_BOARDS = 10_000_000
_MAX_TILES = 1_000_000_000
_MAX_THREADS = 100_000
_MAX_STARTED_THREADS = 1024  # more would gain nothing, and systems refuse to start them
_HUGE = 1e300


def is_integer(value: object) -> TypeGuard[int]:
    return type(value) is int or (isinstance(value, int | np.integer) and not isinstance(value, bool))


def brief(value: object) -> str:
    """Quote a user's value for a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an integer of thousands of digits, or endless nesting
        return f"a huge {type(value).__name__}"
    return text if len(text) <= 40 else text[:37] + "..."


def as_rng(rng: RngLike) -> np.random.Generator:
    """A generator from a seed. A date stands for its ISO text, and text for the SHA-256 of its UTF-8."""
    if isinstance(rng, datetime.datetime):
        raise InvalidOptionError("rng takes a date without a time of day: pass its .date(), or a string")
    if isinstance(rng, datetime.date):
        rng = rng.isoformat()
    if isinstance(rng, str):
        rng = int.from_bytes(hashlib.sha256(rng.encode("utf-8", "surrogatepass")).digest(), "big")
    if rng is None or isinstance(rng, np.random.Generator) or (is_integer(rng) and rng >= 0):
        return np.random.default_rng(rng)
    raise InvalidOptionError(
        f"rng is a seed of 0 or more, a string, a date or a numpy.random.Generator, not {brief(rng)}"
    )


def dice_from(generator: np.random.Generator) -> random.Random:
    """For single draws, at which it is much quicker than NumPy."""
    return random.Random(int(generator.integers(1 << 63, dtype=np.int64)))


def as_count(name: str, value: object, *, least: int = 1, most: int | None = None) -> int:
    if not is_integer(value) or value < least:
        raise InvalidOptionError(f"{name} must be a whole number of {least} or more, not {brief(value)}")
    if most is not None and value > most:
        raise InvalidOptionError(f"{name} must be at most {most:,}, not {brief(value)}")
    return int(value)


def as_board_count(name: str, value: object, cells: int) -> int:
    """A number of boards to be made and held in memory, each of this many cells."""
    return as_count(name, value, most=min(MAX_BOARDS, _MAX_TILES // cells))


def as_batch(boards: Iterable[Item]) -> list[Item]:
    """The boards in a list. An endless iterator is refused."""
    batch = list(itertools.islice(boards, MAX_BOARDS + 1))
    if len(batch) > MAX_BOARDS:
        raise InvalidOptionError(f"there are more than {MAX_BOARDS:,} boards; give them in smaller batches")
    return batch


def as_number(name: str, value: object, *, least: float = 0) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value < least or value != value:
        raise InvalidOptionError(f"{name} must be a number of {least:g} or more, not {brief(value)}")
    return float(value) if value < _HUGE else math.inf


def as_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InvalidOptionError(f"{name} must be True or False, not {brief(value)}")
    return bool(value)


def as_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InvalidOptionError(f"{name} must be one of {', '.join(map(repr, choices))}, not {brief(value)}")
    return value


def as_path(name: str, value: object) -> PathLike:
    """``open`` would take a number for a file descriptor, and then close it."""
    if not isinstance(value, str | os.PathLike):
        raise InvalidOptionError(f"{name} must be a file's name, not {brief(value)}")
    return value


def checked_threads(threads: int | None) -> int | None:
    """None stays, as counting the cores takes an import."""
    if threads is None:
        return None
    return min(as_count("threads", threads, most=_MAX_THREADS), _MAX_STARTED_THREADS)


def as_threads(threads: int | None) -> int:
    """None stands for every core that this process may use."""
    return checked_threads(threads) or cores()


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say in one line what to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'{module} is missing: install the "{extra}" extra, with pip install ".[{extra}]" '
            "in slidepuzzle's source folder"
        ) from error
