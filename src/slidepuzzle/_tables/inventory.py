"""What the cache on disk holds."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from slidepuzzle._runtime.storage import MOST_BYTES, cached_files, is_litter, read_container
from slidepuzzle._tables import store


class StoredTable(NamedTuple):
    name: str
    size: int
    intact: bool


def stored_tables() -> Iterator[StoredTable]:
    """Every table, checked against its checksum."""
    for path in sorted(store.folder().glob(f"*{store.SUFFIX}")):
        with contextlib.suppress(FileNotFoundError):
            yield StoredTable(path.stem, path.stat().st_size, read_container(path, path.stem) is not None)


def clear() -> int:
    """Remove the tables and compiled kernels, and nothing else. Return the bytes freed."""
    freed = 0
    for folder in MOST_BYTES:
        for path, status in cached_files(folder):
            try:
                path.unlink()
                freed += status.st_size
            except FileNotFoundError:
                pass
            except PermissionError:
                if not is_litter(path):  # Windows keeps those that a worker has open
                    raise
    return freed
