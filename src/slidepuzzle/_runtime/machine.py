"""The cores and the memory that this process may use: the machine's, or less under a cgroup of Linux.

proclimits is asked only there. On Windows it calls a function that Wine lacks, and games are played on that.
"""

from __future__ import annotations

import math
import os
import sys
from functools import cache


def cores() -> int:
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(own, _quota() or own)


@cache
def _quota() -> int | None:
    if sys.platform == "linux":
        import proclimits

        if limit := proclimits.get_cpu_limit():
            return math.ceil(limit)
    return None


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
