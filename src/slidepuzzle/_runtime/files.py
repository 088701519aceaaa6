"""Users' files: the one guard on outputs, and the one way to write them."""

from __future__ import annotations

import contextlib
import errno
import glob
import io
import itertools
import os
import re
import stat
import sys
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO, AnyStr, BinaryIO

from slidepuzzle._runtime.options import PathLike
from slidepuzzle.errors import InvalidOptionError

PARTIAL_SUFFIX = ".partial"
LOCK_SUFFIX = ".lock"
_TAG_DIGITS = 12
_CHUNK = 4 << 20
_RENAME_PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5)
_FORMAT_ENDINGS = (
    "7z arrow bz2 csv db doc docx eps feather gif gz h5 hdf5 htm html ini ipynb jpeg jpg json jsonl latex "
    "markdown mat md ndjson npy npz ods odt parquet pdf pickle pkl png ppt pptx ps py rst rtf sql sqlite svg "
    "tab tar tex tif tiff toml tsv txt webp xls xlsb xlsm xlsx xml xz yaml yml zip zst"
)


def ending_of(path: PathLike) -> str:
    return Path(path).suffix[1:].lower()


def format_named(path: PathLike, written: Collection[str], noun: str) -> str:
    """The format that a name's ending asks for, which must be one of ``written``; "" if it names none."""
    ending = ending_of(path)
    if ending not in written and ending in _FORMAT_ENDINGS.split():
        raise InvalidOptionError(
            f"{os.fspath(path)}: {noun} is not written as .{ending}; end the name in .{' or .'.join(written)}"
        )
    return ending if ending in written else ""


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | int | None] = ()) -> None:
    """Refuse an output that is an input or another output, by any name or link, or that cannot be written.

    An input may be an open descriptor. Call this before the work.
    """
    files, inputs = [path for path in outputs if path is not None and not is_stream(path)], list(inputs)
    for path in files:
        check_not_an_input(path, inputs)
        _check_writable(path)
    for one, other in itertools.combinations(files, 2):
        if _is_same_file(one, other) or _spelling(one) == _spelling(other):
            raise InvalidOptionError(f"{os.fspath(other)} is named for two outputs; give each its own file")


def check_not_an_input(output: PathLike | int, inputs: Iterable[PathLike | int | None]) -> None:
    if any(source is not None and _is_same_file(output, source) for source in inputs):
        name = "standard output" if isinstance(output, int) else os.fspath(output)
        raise InvalidOptionError(f"{name} is also an input; write to another file")


def check_not_piped_in(output: PathLike, data: bytes) -> None:
    """A pipe does not tell which file feeds it, so refuse an output that holds every line that came."""
    if data.strip() and os.path.isfile(output) and not is_stream(output):
        unseen = set(data.splitlines())
        with open(output, "rb") as file:
            for line in file:
                unseen.difference_update(line.splitlines())
        if not any(map(bytes.strip, unseen)):
            raise InvalidOptionError(
                f"{os.fspath(output)} is also an input, through the pipe; write to another file"
            )


def _is_same_file(one: PathLike | int, other: PathLike | int) -> bool:
    first, second = _status(one), _status(other)
    return bool(first and second and stat.S_ISREG(first.st_mode) and os.path.samestat(first, second))


def _spelling(path: PathLike) -> str:
    """The usual file systems of Windows and macOS ignore case."""
    name = os.path.realpath(path)
    return name.casefold() if sys.platform in ("win32", "darwin") else name


def _check_writable(path: PathLike) -> None:
    """A rename would replace even a read-only file."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        code = errno.EISDIR
    elif not target.parent.is_dir():
        code = errno.ENOENT
    elif not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        code = errno.EACCES
    else:
        return
    raise OSError(code, os.strerror(code), os.fspath(path))


@contextlib.contextmanager
def replacing(path: PathLike, *, is_cache: bool = False) -> Iterator[BinaryIO]:
    """Write a file that takes the place of ``path`` only once the block has ended without an error.

    It keeps the old file's mode, and its owner and group where that is allowed. A pipe or a device stays
    in place and is written to. A file of the cache can be made again, so nobody waits until the disk has it.
    """
    with _naming(path):
        if is_stream(path):
            gathered = io.BytesIO()  # so that the writer may seek, and an error sends nothing
            yield gathered
            with _open_stream(path) as stream:
                stream.write(gathered.getvalue())
            return
        if not is_cache:
            _check_writable(path)
        target = Path(os.path.realpath(path))
        partial = target.with_name(f"{target.name}.{uuid.uuid4().hex[:_TAG_DIGITS]}{PARTIAL_SUFFIX}")
        try:
            with _create(partial, like=target) as file:
                yield file
                if not is_cache:
                    file.flush()
                    os.fsync(file.fileno())
            _rename(partial, target)
        except BaseException:
            with contextlib.suppress(OSError):
                partial.unlink()
            raise


def _rename(source: Path, target: Path) -> None:
    """Windows refuses while another program has either file open, as a virus scanner may for a moment."""
    for pause in _RENAME_PAUSES if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    try:
        os.replace(source, target)
    except PermissionError as error:
        advice = "; close it in any other program" * (sys.platform == "win32")
        raise PermissionError(error.errno, f"{error.strerror}{advice}") from None


class Growing:
    """An output that is written in pieces, which are kept however the work ends.

    If there is an older file, the pieces gather beside it, and replace it at ``finish``.
    """

    def __init__(self, path: PathLike) -> None:
        self._path, self._target, self._size = path, Path(os.path.realpath(path)), 0
        self.place = Path(path)
        """Where the pieces are now."""
        self._is_stream = is_stream(path)
        self.is_beside = not self._is_stream and self._target.exists()
        with _naming(path):
            if self.is_beside:
                stem, ending = self._target.stem, self._target.suffix
                names = (f"{stem}.unfinished-{number}{ending}" for number in itertools.count(1))
                self.place = next(itertools.filterfalse(os.path.lexists, map(self._target.with_name, names)))
            self._written = self.place if self.is_beside else self._target
            file = _open_stream(path) if self._is_stream else _create(self._written, like=self._target)
        self._file = file.detach()
        """Without a buffer, which could hold half a piece."""

    def isatty(self) -> bool:
        return self._file.isatty()

    def add(self, piece: bytes) -> None:
        """Write all of it, or none."""
        rest = memoryview(piece)
        try:
            with _naming(self._path):
                while rest:
                    rest = rest[self._file.write(rest) or 0 :]
        except BaseException:
            if not self._is_stream:
                with contextlib.suppress(OSError):
                    self._file.truncate(self._file.seek(self._size))
            raise
        self._size += len(piece)

    def finish(self) -> None:
        with _naming(self._path), self._file:
            if not self._is_stream:
                os.fsync(self._file.fileno())
        if self.is_beside:
            with _naming(self._path):
                _rename(self.place, self._target)
            self.place, self.is_beside = Path(self._path), False

    def abandon(self) -> None:
        """Leave the pieces where they are. If there are none, leave no file."""
        self._file.close()
        if not (self._size or self._is_stream):
            self._written.unlink(missing_ok=True)


@contextlib.contextmanager
def sole_use(path: PathLike, noun: str) -> Iterator[None]:
    """Keep other processes from a file that is saved again and again, and clear what killed ones left."""
    import filelock

    target = Path(os.path.realpath(path))
    lock = filelock.FileLock(f"{target}{LOCK_SUFFIX}")
    try:
        if target.parent.is_dir() and (target.is_file() or not target.exists()):  # filelock makes folders
            lock.acquire(timeout=0)
            tag = "[0-9a-f]" * _TAG_DIGITS
            for partial in target.parent.glob(f"{glob.escape(target.name)}.{tag}{PARTIAL_SUFFIX}"):
                partial.unlink()
    except filelock.Timeout:
        raise InvalidOptionError(
            f"{os.fspath(path)} is in use by another {noun}; wait for that to end, or use another path"
        ) from None
    except (OSError, NotImplementedError):
        pass  # the folder is read-only or has no locks, and its files must still open
    try:
        yield
    finally:
        if lock.is_locked:
            with contextlib.suppress(OSError):  # Windows refuses, and there filelock removes it
                os.unlink(lock.lock_file)
        lock.release()


@contextlib.contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    """Make errors name the file that the user knows."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(PARTIAL_SUFFIX)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def _create(path: Path, like: Path) -> io.BufferedWriter:
    old = _status(like)
    mode = 0o666 if old is None else 0o600  # private until it has the old file's rights
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    if old is not None:
        _copy_rights(old, file.fileno())
    return file


def _open_stream(path: PathLike) -> io.BufferedWriter:
    descriptor = _descriptor(path)  # opening it anew would empty a file that the shell appends to
    return open(path if descriptor is None else os.dup(descriptor), "wb")


def is_stream(path: PathLike) -> bool:
    """Whether the path names a pipe, a device or an open descriptor, such as ``/dev/stdout``."""
    status = _status(path)
    if status is None or stat.S_ISDIR(status.st_mode):
        return False
    return not stat.S_ISREG(status.st_mode) or _descriptor(path) is not None


def _status(path: PathLike | int) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, ValueError):
        return None


def _descriptor(path: PathLike) -> int | None:
    name = os.path.abspath(path)
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]+)", name):
        return int(numbered[1])
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _copy_rights(old: os.stat_result, descriptor: int) -> None:
    """Each step may be refused: only root gives files away, and some file systems have no modes."""
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, group)
        with contextlib.suppress(OSError):
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def read_limited(file: IO[AnyStr], limit: int) -> AnyStr:
    """Read an open file to its end, or until more than ``limit`` bytes or characters have come."""
    chunks = [file.read(_CHUNK)]
    size = len(chunks[0])
    while chunks[-1] and size <= limit:
        chunks.append(file.read(_CHUNK))
        size += len(chunks[-1])
    return chunks[0][:0].join(chunks)
