"""Where a table comes from: this process's memory, else the cache on disk, else a build."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from numpy.typing import DTypeLike

from slidepuzzle._runtime import worker
from slidepuzzle._runtime.checks import Check, no_check, share
from slidepuzzle._runtime.memory import remember
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.storage import cache_dir, keep, locked, read_container

SUFFIX = ".table"


def folder() -> Path:
    return cache_dir() / "tables"


def path_of(name: str) -> Path:
    return folder() / f"{name}{SUFFIX}"


def on_disk(name: str) -> bool:
    return os.path.isfile(path_of(name))


def free_bytes() -> int:
    """On the disk of the folder, which may not exist yet."""
    path = folder().absolute()
    return shutil.disk_usage(next(filter(os.path.exists, (path, *path.parents)), ".")).free


def fetch(
    name: str,
    build: Callable[[Check], Array],
    dtype: DTypeLike,
    check: Check = no_check,
) -> Array:
    """The flat array with this name. A name must change whenever the meaning of its bytes does.

    A file that fails its checksum is built again. If it cannot be stored, it is used from memory.
    """

    def read() -> Array | None:
        data = read_container(path_of(name), name, check)
        return None if data is None else data.view(dtype)

    def make() -> Array:
        if (table := read()) is not None:
            return table
        worker.about_to_make()
        with locked(path_of(name), check):
            if (table := read()) is None:  # whoever held the lock has not built it
                table = build(check).astype(dtype, copy=False).reshape(-1)
                keep(path_of(name), name, table, share(check, 1, 1))
        return table

    return remember(name, make, check)
