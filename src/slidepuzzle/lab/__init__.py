"""The heuristics lab: check a heuristic, and compare it with others on the standard suites."""

from slidepuzzle.lab.suites import Suite, random_suite, read_suite, suite

__all__ = ["Suite", "random_suite", "read_suite", "suite"]
