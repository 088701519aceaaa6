"""Compile and build off the caller's GIL, for calls that take the best answer so far.

Such a call asks whether this process ``has`` what an engine needs, or can load it from the cache. If not,
it makes a ``request``, and runs a lesser engine until that is done.

A request runs in a new Python process, which fills the cache and outlives a short caller. That process
imports this package alone, never the caller's script. Where there is no Python to start, as in a frozen
application, or no cache to fill, a thread does the work instead.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import sys
import threading
import time
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import xxhash

from slidepuzzle._runtime import clock
from slidepuzzle._runtime.checks import Check, no_check
from slidepuzzle._runtime.memory import in_memory
from slidepuzzle._runtime.storage import cache_dir, locked
from slidepuzzle._runtime.threads import POLL_SECONDS, wait_for

if TYPE_CHECKING:
    from subprocess import Popen

_WORKERS_AT_ONCE = 2
_LIFE_SECONDS = 120.0
_EXIT_SECONDS = 10.0
_NICENESS = 5
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; from slidepuzzle._runtime.worker import work; work(sys.argv[1])"
)

_only_loading = ContextVar("only_loading", default=False)
_in_turn = ContextVar("in_turn", default=False)


class Need(Protocol):
    """Kernels or tables. It hashes and pickles, and once loaded is ``in_memory``."""

    def load(self, check: Check, threads: int = 1) -> object:
        """Take it from the cache, or else compile or build it."""

    def seconds_to_load(self) -> float:
        """A rough cost of that; 0.0 if nothing is left to do."""


class _NotStoredError(Exception):
    pass


def has(need: Need, check: Check = no_check) -> bool:
    """Whether it is in memory, after loading it if the cache holds it. This never compiles or builds."""
    if in_memory(need):
        return True
    requested = _requests.ended.get(need)
    return (requested is None or requested.is_set()) and _load_stored(need, check)


def _load_stored(need: Need, check: Check) -> bool:
    token = _only_loading.set(True)
    try:
        need.load(check)
    except _NotStoredError:
        return False
    finally:
        _only_loading.reset(token)
    return True


def about_to_make() -> None:
    """Call this before compiling or building."""
    if _only_loading.get():
        raise _NotStoredError


def outside_time_limit() -> contextlib.AbstractContextManager[None]:
    """Stop the clock, except under ``has``, whose caller's limit is in real time."""
    return contextlib.nullcontext() if _only_loading.get() else clock.paused()


def request_in_turn() -> None:
    """From now on each of this thread's requests waits for the last. Two workers made frames 100 ms late."""
    _in_turn.set(True)


class _Exiting(BaseException):
    pass


class _Requests:
    """The requests of this process. Each is carried out once."""

    def __init__(self) -> None:
        self.ended: dict[Need, threading.Event] = {}
        self.workers = threading.Semaphore(_WORKERS_AT_ONCE)
        self.busy: set[threading.Event] = set()
        """Those that are at work here, rather than waiting for another process."""
        self.unstarted: dict[str, None] = {}
        """The tasks that wait for a worker, in order. One last worker takes those that are left at exit."""
        self.last_in_turn: threading.Event | None = None
        self.last_worker: object = None
        self.exiting = False

    def check(self, fraction: float | None = None) -> None:
        if self.exiting:
            raise _Exiting


_requests = _Requests()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Requests.__init__(_requests))


def request(need: Need, *, is_missing: bool = False) -> threading.Event:
    """Have it made and loaded in the background. The event is set when that has ended, well or not.

    With ``is_missing`` the worker starts without a look at the cache, which takes 0.2 s beside a compile.
    """
    new = threading.Event()
    ended = _requests.ended.setdefault(need, new)
    if ended is new:
        _requests.busy.add(ended)
        after = None
        if _in_turn.get():
            after, _requests.last_in_turn = _requests.last_in_turn, ended
        threading.Thread(
            target=_serve, args=(need, ended, after, is_missing), name="slidepuzzle-request", daemon=True
        ).start()
    return ended


def _serve(need: Need, ended: threading.Event, after: threading.Event | None, is_missing: bool) -> None:
    def load() -> bool:
        return not is_missing and _load_stored(need, _requests.check)

    with contextlib.suppress(Exception, _Exiting):  # whoever needs the result meets the error again
        if not load():
            _requests.unstarted[task := pickle.dumps(need).hex()] = None
            if after is not None:
                wait_for(after, check=_requests.check)
            with locked(_lock_of(task), _requests.check):  # the worker of another process may be at it
                loaded = load()
            if not loaded:
                _run_worker(task, ended)
                _requests.check()
                need.load(_requests.check)
            _requests.unstarted.pop(task, None)
    _requests.busy.discard(ended)
    ended.set()


def _lock_of(task: str) -> Path:
    return cache_dir() / "kernels" / f"worker-{xxhash.xxh3_64_hexdigest(task.encode())}.kernel"


def _run_worker(task: str, ended: threading.Event) -> None:
    while not _requests.workers.acquire(timeout=POLL_SECONDS):
        _requests.check()
    try:
        del _requests.unstarted[task]
        if worker := _start_worker(task):
            _requests.busy.discard(ended)
            worker.wait()
            _requests.busy.add(ended)
    finally:
        _requests.workers.release()


def _start_worker(tasks: str) -> Popen[bytes] | None:
    import subprocess

    folder = cache_dir().absolute()
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    if getattr(sys, "frozen", False) or not is_python or not os.access(folder / "kernels", os.W_OK):
        return None
    with contextlib.suppress(OSError, RuntimeError):  # some Pythons start no process at exit
        return subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, tasks, *map(os.path.abspath, sys.path)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder.anchor,  # Windows could not remove any other while the worker lives
            env={
                **os.environ,
                "SLIDEPUZZLE_CACHE_DIR": str(folder),
                "PYTHONOPTIMIZE": str(sys.flags.optimize),  # it changes the byte code, and so a kernel's name
                "OPENBLAS_NUM_THREADS": "1",
            },
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    return None


def work(tasks: str) -> None:
    """The worker process. It ends early if the cache is removed."""
    folder, deadline = cache_dir() / "kernels", time.monotonic() + _LIFE_SECONDS

    def watch() -> None:
        while folder.is_dir() and time.monotonic() < deadline:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    for task in tasks.split(","):
        with locked(_lock_of(task)):
            pickle.loads(bytes.fromhex(task)).load(no_check)
    os._exit(0)


@atexit.register
def _stop_all() -> None:
    """Let threads leave the compiler and the kernels before the interpreter frees what they use."""
    _requests.exiting = True
    deadline = time.monotonic() + _EXIT_SECONDS
    while _requests.busy and time.monotonic() < deadline:
        time.sleep(0.005)
    if tasks := ",".join(list(_requests.unstarted)):
        _requests.last_worker = _start_worker(tasks)
