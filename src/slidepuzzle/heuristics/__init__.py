"""Estimates of the moves that a board needs: the built-in ones, their maximum, and your own."""

from slidepuzzle.heuristics.base import Heuristic, custom, maximum
from slidepuzzle.heuristics.builtin import (
    PatternDatabase,
    hamming,
    linear_conflict,
    manhattan,
    walking_distance,
)

__all__ = [
    "Heuristic",
    "PatternDatabase",
    "custom",
    "hamming",
    "linear_conflict",
    "manhattan",
    "maximum",
    "walking_distance",
]
