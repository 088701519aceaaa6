"""How wide a beam may be: a fixed width, or the width that will just use the effort that is left.

*Work* is counted in nodes of a small board. Nodes of large boards count for more, and so does
starting a beam, so that a given work takes about the same time on every board.
"""

from __future__ import annotations

import math

from slidepuzzle._engines.construction.region import manhattan
from slidepuzzle._engines.run import Run
from slidepuzzle._runtime import clock
from slidepuzzle._runtime.memory import as_memory_limit
from slidepuzzle._runtime.options import as_count, brief
from slidepuzzle.errors import InvalidOptionError

MEMORY = 1 << 30
"""The bytes that the beams of one search may use together."""
NARROWEST = 12

_FIRST_RATE = 4e6  # work a second, until it has been measured
_TAIL = 0.12  # the share of the expected moves that is always taken to lie ahead
_MAX_WIDTH = 100_000_000
_SMALL_CELLS = 12
_NEAR_MOVES = 20


def memory_for(run: Run) -> int:
    """The bytes for a search that both finds and proves."""
    return min(as_memory_limit(None), run.tuning.proof_memory if run.optimal else MEMORY)


def as_width(run: Run, width: object) -> int:
    """Check a user's width. A huge one means "keep every board", which ends soon only in a small search."""
    count = as_count("width", width)
    if count > _MAX_WIDTH and not (run.is_limited or _is_small(run)):
        raise InvalidOptionError(
            f"width must be at most {_MAX_WIDTH:,} without a time_limit or node_limit, not {brief(width)}"
        )
    return count


def _is_small(run: Run) -> bool:
    geometry = run.frame.geometry
    return geometry.cells <= _SMALL_CELLS or manhattan(run.labels, geometry) <= _NEAR_MOVES


class BeamWidth:
    """A fixed beam width. Beams ask between slices, so this is also where they meet the run's limits."""

    def __init__(self, run: Run, width: int, memory: int = MEMORY) -> None:
        self.run = run
        self.widest = width
        self.memory = memory
        self.work = 0.0

    def capacity(self, moves: int) -> int:
        """The width to allocate for, in a beam that starts after this many moves."""
        return self.widest

    def width(self, moves: int) -> int:
        """The width for the next slice, this many moves from the start; 0 to stop searching."""
        self.run.check()
        return self.widest

    def charge(self, work: float) -> None:
        self.work += work


class AdaptiveWidth(BeamWidth):
    """The width at which a beam ends within some work, or within the run's time at the measured speed."""

    def __init__(self, run: Run, work: float, memory: int) -> None:
        super().__init__(run, NARROWEST, memory)
        self.expected = 0.0
        """The moves that the attempt in hand is thought to need."""
        self.reserve = 0.0
        """The seconds that it needs for its last steps, once it has been told to stop."""
        self.allowed = work
        self._charged_at = clock.now()
        self._recent_work, self._recent_seconds = _FIRST_RATE * 1e-3, 1e-3

    def left(self) -> float:
        """The work that can still be done."""
        if self.run.proven:
            return 0.0
        timely = (self.run.time_left - self.reserve) * self._recent_work / self._recent_seconds
        return min(self.allowed - self.work, timely)

    def capacity(self, moves: int) -> int:
        return min(self.widest, max(NARROWEST, 2 * self.width(moves)))

    def width(self, moves: int) -> int:
        self.run.check()
        ahead = max(self.expected - moves, _TAIL * self.expected, 1)
        work = self.left()
        return int(min(self.widest, max(NARROWEST, work / ahead))) if work > 0 else 0

    def charge(self, work: float) -> None:
        """Count work, and update the speed: a mean over about the last tenth of the time so far."""
        super().charge(work)
        now = clock.now()
        seconds, self._charged_at = now - self._charged_at, now
        fading = math.exp(-seconds / (0.1 * self.run.elapsed + 0.01))
        self._recent_work = self._recent_work * fading + work
        self._recent_seconds = self._recent_seconds * fading + seconds
