"""The cores and the memory that this process may use: the machine's, or less under a cgroup of Linux.

proclimits is asked only there. On Windows it calls a function that Wine lacks, and games are played on that.
"""

from __future__ import annotations

import math
import os
import sys
from functools import cache

_BYTES_A_THREAD = 256 << 20  # a proof takes up to 110 MB of them, and the rest is for tables


def cores() -> int:
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([own, *_quotas()]))


@cache
def _quotas() -> list[int]:
    """The threads that a cgroup has time for, and those that it has memory for."""
    found = []
    if sys.platform == "linux":
        import proclimits

        if limit := proclimits.get_cpu_limit():
            found.append(math.ceil(limit))
        if budget := proclimits.get_memory_budget():
            found.append(budget.limit // _BYTES_A_THREAD)
    return found


@cache
def total_memory() -> int:
    return _memory()[0]


def free_memory() -> int:
    """The bytes that can still be taken without swapping, or being killed."""
    return _memory()[1]


def _memory() -> tuple[int, int]:
    import psutil

    machine = psutil.virtual_memory()
    if sys.platform == "linux":
        import proclimits

        if budget := proclimits.get_memory_budget():
            return min(machine.total, budget.limit), min(machine.available, budget.available)
    return machine.total, machine.available
