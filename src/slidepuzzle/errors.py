"""The errors that the library raises on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

if TYPE_CHECKING:
    from slidepuzzle.progress import Stats

__all__ = [
    "FileFormatError",
    "IllegalMoveError",
    "InvalidBoardError",
    "InvalidOptionError",
    "MissingExtraError",
    "PlatformError",
    "PuzzleError",
    "SearchLimitError",
    "UnsolvableError",
]

Reason: TypeAlias = Literal["time limit", "node limit", "memory limit", "cancelled", "gave up"]


class PuzzleError(Exception):
    """The base of every error of this library."""


class InvalidBoardError(PuzzleError, ValueError):
    """The input is not a board, a shape or a goal."""


class IllegalMoveError(PuzzleError, ValueError):
    """A move cannot be read, or cannot be made on this board."""


class UnsolvableError(PuzzleError, ValueError):
    """No sequence of moves takes the board to its goal."""


class InvalidOptionError(PuzzleError, ValueError):
    """An option has a value that cannot be used."""


class FileFormatError(PuzzleError, ValueError):
    """A saved game, checkpoint or report is damaged, too new, or belongs to something else."""


class MissingExtraError(PuzzleError, ImportError):
    """A feature needs an optional dependency that is not installed."""


class PlatformError(PuzzleError, RuntimeError):
    """Kernels cannot be compiled with the installed Numba, or the system forbids running them."""


class SearchLimitError(PuzzleError):
    """A search reached a limit, or was cancelled, before it had the answer that was asked for."""

    best: Any | None
    """The best :class:`Solution` found so far, if any."""
    lower_bound: int
    """No solution is shorter than this."""
    stats: Stats
    """The work done until the limit."""
    reason: Reason
    """``"time limit"``, ``"node limit"``, ``"memory limit"``, ``"cancelled"`` or ``"gave up"``."""

    def __init__(
        self, message: str, best: Any | None, lower_bound: int, stats: Stats, reason: Reason = "gave up"
    ) -> None:
        super().__init__(message)
        self.best = best
        self.lower_bound = lower_bound
        self.stats = stats
        self.reason = reason

    def __reduce__(self) -> tuple[type[SearchLimitError], tuple[str, Any | None, int, Stats, Reason]]:
        return type(self), (str(self), self.best, self.lower_bound, self.stats, self.reason)
