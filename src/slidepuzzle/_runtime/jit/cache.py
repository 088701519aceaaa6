"""Where a kernel's machine code comes from: the cache on disk, else the compiler.

Each kernel is one checksummed object file that needs nothing of Numba, so a warm process never imports
that. Its name is a hash of the processor, versions and settings, the argument types, and the byte code and
constants of all that it calls. No source is read, so zipped and frozen installs are cached too. Any fault
means compiling again.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import xxhash

from slidepuzzle._runtime import worker
from slidepuzzle._runtime.jit.target import compiler_errors, processor
from slidepuzzle._runtime.storage import cache_dir, keep, locked, read_container
from slidepuzzle._version import __version__

ENTRY = "entry"
"""The one symbol of an object file."""

_NUMBA_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")
_COMPILER_MODULES = ("backend", "lowering", "intrinsics", "lanes_lowering", "lanes", "target")
_engines: dict[str, tuple[Any, int]] = {}
_loading, _compiling = threading.RLock(), threading.RLock()

if hasattr(os, "register_at_fork"):  # a child must not inherit LLVM's locks from a thread that it lacks
    for _lock in (_loading, _compiling):
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def address_of_code(
    function: Callable[..., Any],
    namesake: Callable[..., Any],
    kinds: tuple[Any, ...] | None,
    returns_float: bool,
) -> int:
    """The entry of a compiled function; see ``backend.compile_object``. The code stays loaded for good."""
    with worker.outside_time_limit():
        key = _hash((_platform(), _digest(function), _describe(kinds), returns_float))
        if key not in _engines:
            path = cache_dir() / "kernels" / f"{namesake.__name__}-{key}.kernel"
            if (code := read_container(path, key)) is None:
                worker.about_to_make()
                with locked(path), _compiling, _without_collector():
                    if (code := read_container(path, key)) is None:
                        code = np.frombuffer(_compile(function, kinds, returns_float), np.uint8)
                        keep(path, key, code)
            with _loading, compiler_errors():
                _engines.setdefault(key, _load(code.tobytes()))
    return _engines[key][1]


def _compile(function: Callable[..., Any], kinds: tuple[Any, ...] | None, returns_float: bool) -> bytes:
    with compiler_errors():
        from slidepuzzle._runtime.jit.backend import compile_object

        return compile_object(function, kinds, returns_float, ENTRY)


# CPython keeps frames in chunks of 16 KB, and maps one anew each time that a call crosses into it. Numba's
# deep calls lose up to 0.5 s a kernel so. A frame this large gets a chunk with room for them all.
_compile.__code__ = _compile.__code__.replace(co_stacksize=1 << 16)


@contextlib.contextmanager
def _without_collector() -> Iterator[None]:
    """Importing Numba and compiling make many objects and little garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _load(code: bytes) -> tuple[Any, int]:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), processor().machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    address = engine.get_function_address(ENTRY)
    engine.detach()  # never freed: at exit, a background thread may still be running the code
    return engine, address


@cache
def _platform() -> str:
    """All that machine code depends on besides its own function."""
    with _loading:
        parts: list[object] = [processor(), sys.modules["llvmlite"].__version__]
    parts += [__version__, sys.implementation.cache_tag, *map(os.environ.get, _NUMBA_SETTINGS)]
    for name in _COMPILER_MODULES:
        spec: Any = importlib.util.find_spec(f"{__package__}.{name}")
        parts.append(_describe(spec.loader.get_code(spec.name)))
    return _hash((parts, object.__basicsize__))


@cache
def _digest(function: FunctionType) -> str:
    names = function.__globals__
    used = [names[name] for name in function.__code__.co_names if name in names]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    return _hash([_describe(value) for value in (function.__code__, *used)])


def _describe(value: object) -> str:
    """Text that changes when the value does, and is the same in every process."""
    if isinstance(value, FunctionType):
        return _digest(value)
    if isinstance(value, CodeType):
        return _hash(
            (value.co_code, value.co_names, value.co_argcount, list(map(_describe, value.co_consts)))
        )
    if isinstance(value, np.ndarray):
        return _hash((value.dtype, value.shape, value.tobytes()))
    if isinstance(value, ModuleType):
        return value.__name__
    items = list(map(_describe, value)) if isinstance(value, tuple) else value
    return repr((items, getattr(value, "_fields", None)))


def _hash(value: object) -> str:
    return xxhash.xxh3_128_hexdigest(repr(value).encode())
