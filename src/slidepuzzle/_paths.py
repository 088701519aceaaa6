"""The check for an option that names a file."""

from __future__ import annotations

import os

from slidepuzzle._options import PathLike, brief
from slidepuzzle.errors import InvalidOptionError


def as_path(name: str, value: object) -> PathLike:
    """``open`` would take a number for a file descriptor, and then close it."""
    if not isinstance(value, str | os.PathLike):
        raise InvalidOptionError(f"{name} must be a file's name, not {brief(value)}")
    return value
