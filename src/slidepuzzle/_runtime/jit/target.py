"""The processor that kernels are made for, and the error for an install that cannot make or run them."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from slidepuzzle.errors import PlatformError

TESTED = "numba>=0.61,<0.69", "llvmlite>=0.44,<0.51"
"""As in pyproject.toml."""


class Processor(NamedTuple):
    triple: str
    name: str
    features: tuple[str, ...]

    def machine(self) -> Any:
        """LLVM's ``TargetMachine``. Its loader wants static relocation on x86."""
        import llvmlite.binding as llvm

        target = llvm.Target.from_triple(self.triple)
        relocation = "static" if target.name.startswith("x86") else "default"
        return target.create_target_machine(
            self.name, ",".join(self.features), opt=3, reloc=relocation, jit=True
        )


@cache
def processor() -> Processor:
    """This one, or what Numba's variables name in its place. The cache's key and the compiler both ask here.

    :raises PlatformError: if the system would not let the code run.
    """
    with compiler_errors():
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
    try:
        llvm.check_jit_execution()
    except OSError as error:
        raise PlatformError(
            "this process may not make memory executable, which the solvers need; lift that rule of "
            "SELinux (execmem), systemd (MemoryDenyWriteExecute) or macOS (allow-unsigned-executable-memory)"
        ) from error
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES", "")
    if "NUMBA_CPU_FEATURES" not in os.environ and name != "generic":
        with contextlib.suppress(RuntimeError):  # LLVM cannot list them on every system
            features = llvm.get_host_cpu_features().flatten()
        if os.environ.get("NUMBA_ENABLE_AVX") == "0":
            features = features.replace("+avx", "-avx")
    return Processor(llvm.get_process_triple(), name or llvm.get_host_cpu_name(), tuple(features.split(",")))


@contextlib.contextmanager
def compiler_errors() -> Iterator[None]:
    """We use private parts of Numba, so a version that we have not seen may fail in any way."""
    try:
        yield
    except (PlatformError, MemoryError):
        raise
    except Exception as error:
        found = [
            f"{name} {getattr(sys.modules.get(name), '__version__', '(not loaded)')}"
            for name in ("numba", "llvmlite")
        ]
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise PlatformError(
            f"cannot compile with {' and '.join(found)} ({cause}); "
            f'install tested versions, with pip install --force-reinstall "{TESTED[0]}" "{TESTED[1]}"'
        ) from error
