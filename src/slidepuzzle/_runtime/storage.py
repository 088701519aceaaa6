"""The cache on disk: its checksummed containers, its locks, and the bounds on its growth.

A container is ``MAGIC``, then as little-endian 64-bit numbers the format version, the hash of a
*key* that says what the payload is, the payload's size and the payload's hash, then the payload.
"""

from __future__ import annotations

import contextlib
import os
import struct
import time
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs
import xxhash

from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.files import LOCK_SUFFIX, PARTIAL_SUFFIX, replacing
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.threads import POLL_SECONDS

MAGIC = b"SLIDEPZL"
VERSION = 1
_PATIENCE_SECONDS = 300.0  # after that, a process that holds a lock is taken to be suspended
_HEADER = struct.Struct("<8sQQQQ")
_CHUNK = 4 << 20
MOST_BYTES = {"kernels": 64 << 20, "tables": 8 << 30}
"""For each folder. A folder's files end in its name, without the s."""
_UNUSED_SECONDS = 30 * 86400
_IN_USE_SECONDS = 3600
_NOWHERE = Path(os.devnull)


class CacheWarning(RuntimeWarning):
    """A table or a kernel could not be stored."""


def cache_dir() -> Path:
    """The folder for tables and compiled kernels. ``SLIDEPUZZLE_CACHE_DIR`` moves it.

    A user without a home gets none: from a shared temporary folder we would run what others had put there.
    """
    try:
        chosen = os.environ.get("SLIDEPUZZLE_CACHE_DIR") or platformdirs.user_cache_path("slidepuzzle", False)
        return Path(chosen).expanduser()
    except RuntimeError:
        return _NOWHERE


def keep(path: Path, key: str, payload: Array, check: Check = no_check) -> None:
    """Store a container, or warn that it cannot be. The caller holds its lock."""
    try:
        for abandoned in path.parent.glob(f"{path.name}.*{PARTIAL_SUFFIX}"):
            abandoned.unlink()
        write_container(path, key, payload, check)
    except OSError as error:
        folder = cache_dir()
        why = "without a home folder" if folder == _NOWHERE else f"in {folder} ({error.strerror})"
        _warn_once(why)


@cache  # Python's own record of warnings is wiped whenever Numba compiles
def _warn_once(why: str) -> None:
    warnings.warn(
        f"cannot store tables or kernels {why}, so each process makes them again; "
        "set SLIDEPUZZLE_CACHE_DIR to a folder with room",
        CacheWarning,
        stacklevel=1,
    )


def write_container(path: Path, key: str, payload: Array, check: Check = no_check) -> None:
    """Store a contiguous array's bytes. ``check`` runs between chunks and may raise."""
    data = payload.reshape(-1).view(np.uint8)
    digest = xxhash.xxh3_64()
    path.parent.mkdir(parents=True, exist_ok=True)
    _prune(room_for=(path.parent.name, data.size))
    with replacing(path, is_cache=True) as file:
        file.seek(_HEADER.size)
        for start in range(0, data.size, _CHUNK):
            check()
            chunk = data[start : start + _CHUNK].data
            digest.update(chunk)
            file.write(chunk)
        file.seek(0)
        file.write(_HEADER.pack(MAGIC, VERSION, _hash(key), data.size, digest.intdigest()))


def read_container(path: Path, key: str, check: Check = no_check) -> Array | None:
    """The stored bytes, or None if the file is absent, unreadable, damaged or holds something else."""
    try:
        with path.open("rb") as file:
            magic, version, key_hash, size, checksum = _HEADER.unpack(file.read(_HEADER.size))
            stored = os.fstat(file.fileno()).st_size - _HEADER.size
            if (magic, version, key_hash, size) != (MAGIC, VERSION, _hash(key), stored):
                return None
            data = np.empty(size, np.uint8)
            digest = xxhash.xxh3_64()
            for start in range(0, size, _CHUNK):
                check()
                chunk = data[start : start + _CHUNK].data
                digest.update(chunk[: file.readinto(chunk)])
    except (OSError, struct.error):
        return None
    if digest.intdigest() != checksum:
        return None
    with contextlib.suppress(OSError):
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))  # many systems keep no times of access
    return data


def cached_files(folder: str) -> list[tuple[Path, os.stat_result]]:
    """Our own files in a folder of the cache, with their locks and what killed processes left of them."""
    name, found = f"*.{folder[:-1]}", []
    for pattern in (name, f"{name}.*{PARTIAL_SUFFIX}", f"{name}{LOCK_SUFFIX}"):
        for path in (cache_dir() / folder).glob(pattern):
            with contextlib.suppress(OSError):
                found.append((path, path.stat()))
    return found


def is_litter(path: Path) -> bool:
    return path.suffix in (PARTIAL_SUFFIX, LOCK_SUFFIX)


def _prune(room_for: tuple[str, int]) -> None:
    """Drop what has gone unused for a month, and then the least recently used, until a new file fits.

    Versions play no part, as several installs may share the cache. What was used in the last hour stays.
    """
    now = time.time()
    for folder, most in MOST_BYTES.items():
        total = room_for[1] if folder == room_for[0] else 0
        files = [(now - max(s.st_atime, s.st_mtime), s.st_size, path) for path, s in cached_files(folder)]
        for idle, size, path in sorted(files):
            if idle > _IN_USE_SECONDS and (is_litter(path) or idle > _UNUSED_SECONDS or total + size > most):
                with contextlib.suppress(OSError):
                    path.unlink()
            else:
                total += size


def _hash(key: str) -> int:
    return xxhash.xxh3_64_intdigest(key.encode())


@contextlib.contextmanager
def locked(path: Path, check: Check = no_check) -> Iterator[None]:
    """Keep other processes from making the same file. Writes are atomic, so the lock only saves work."""
    import filelock

    lock = filelock.FileLock(f"{path}{LOCK_SUFFIX}")
    give_up = time.monotonic() + _PATIENCE_SECONDS
    try:
        while not lock.is_locked and time.monotonic() < give_up:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                lock.acquire(timeout=POLL_SECONDS, poll_interval=POLL_SECONDS / 2)
            except filelock.Timeout:
                check()
            except (OSError, NotImplementedError):
                break
        yield
    finally:
        lock.release()
