"""A container's limits bound the defaults."""

import os
import sys
from types import SimpleNamespace

import psutil
import pytest

from slidepuzzle._runtime import machine
from slidepuzzle._runtime.memory import as_memory_limit
from slidepuzzle._runtime.options import as_threads

if sys.platform != "linux":
    pytest.skip("cgroups are Linux's", allow_module_level=True)


@pytest.fixture
def limit(monkeypatch):
    """Sets the limits of a machine with 64 cores and 1,000 bytes, of which 800 are free."""

    def set_limits(cores, memory):
        monkeypatch.setattr("proclimits.get_cpu_limit", lambda: cores)
        monkeypatch.setattr("proclimits.get_memory_budget", lambda: memory)

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=1000, available=800))
    for name in ("_quotas", "total_memory"):
        monkeypatch.setattr(machine, name, getattr(machine, name).__wrapped__)
    monkeypatch.setattr("slidepuzzle._runtime.memory.total_memory", machine.total_memory)
    return set_limits


@pytest.mark.parametrize(("quota", "threads"), [(None, 64), (0.5, 1), (2.0, 2), (2.5, 3), (100.0, 64)])
def test_a_quota_bounds_the_threads_unless_they_are_given(limit, quota, threads):
    limit(quota, None)
    assert (as_threads(None), as_threads(5)) == (threads, 5)


@pytest.mark.parametrize(("megabytes", "threads"), [(100, 1), (1024, 4), (100_000, 64)])
def test_no_more_threads_start_than_a_containers_memory_holds(limit, megabytes, threads):
    limit(None, SimpleNamespace(limit=megabytes << 20))
    assert as_threads(None) == threads


@pytest.mark.parametrize(
    ("budget", "default", "free"), [(None, 500, 800), ((200, 50), 100, 50), ((3000, 2000), 500, 800)]
)
def test_a_budget_bounds_the_memory(limit, budget, default, free):
    limit(None, budget and SimpleNamespace(limit=budget[0], available=budget[1]))
    assert (as_memory_limit(None), machine.free_memory()) == (default, free)
