"""The progress bar: on standard error, only on a terminal or in a notebook, and only once work has lasted."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable

from slidepuzzle.progress import Progress

DELAY_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_WIDTH = 12


def is_watched() -> bool:
    """Whether standard error is a screen, and not a file or a pipe."""
    return sys.stderr is not None and (sys.stderr.isatty() or _is_notebook())


class Bar:
    """One line, which is drawn over itself. It changes no mode of the terminal, so nothing needs undoing."""

    def __init__(self, words: Callable[[Progress], str], time_limit: float | None = None) -> None:
        self._words = words
        self._time_limit = time_limit
        self._due = time.monotonic() + DELAY_SECONDS
        self._drawn = 0

    def update(self, progress: Progress) -> None:
        if time.monotonic() < self._due:
            return
        from rich.cells import cell_len, set_cell_size
        from rich.console import Console
        from rich.progress_bar import ProgressBar

        self._due = time.monotonic() + _REDRAW_SECONDS
        done = progress.fraction
        if done is None and self._time_limit:
            done = progress.seconds / self._time_limit
        console = Console(stderr=True, force_jupyter=False)
        console.no_color |= console.legacy_windows  # which would show the codes as text
        with console.capture() as bar:  # without a total, it pulses
            console.print(ProgressBar(None if done is None else 1, done or 0, _WIDTH), end="")
        words = self._words(progress)
        room = max(0, min(max(cell_len(words), self._drawn - _WIDTH - 1), console.width - _WIDTH - 2))
        self._drawn = _WIDTH + 1 + room
        _write(f"\r{' ' * self._drawn}\r{bar.get()} {set_cell_size(words, room)}\r")

    def wipe(self) -> None:
        """Clear the line. If work goes on, the bar comes back."""
        if self._drawn:
            _write(f"\r{' ' * self._drawn}\r")
        self._drawn, self._due = 0, time.monotonic() + DELAY_SECONDS


def summarise(progress: Progress, time_limit: float | None = None) -> str:
    """The words beside the bar. An estimate covers one table or one bound, as more may follow."""
    if progress.phase == "tables":
        parts = ["preparing tables"]
    else:
        share = f"{progress.fraction or 0:.0%}"  # a comparison has no bound
        parts = [f"at least {progress.lower_bound}" if progress.lower_bound else share]
        if progress.best_length is not None:
            parts.append(f"best {progress.best_length}")
        parts.append(f"{_rounded(progress.nodes_per_second)} nodes/s")
    allowed = float("inf") if time_limit is None else max(0.0, time_limit - progress.seconds)
    if progress.seconds_left is not None and progress.seconds_left < allowed:
        scope = " at this bound" if progress.phase == "search" and progress.lower_bound else ""
        parts.append(f"{_duration(progress.seconds_left)} left{scope}")
    elif allowed < float("inf"):
        parts.append(f"{_duration(allowed)} left")
    return ", ".join(parts)


def summarise_many(progress: Progress) -> str:
    """The words beside the bar of many searches, whose summed bounds say little."""
    if progress.phase == "tables":
        return summarise(progress)
    parts = [] if progress.fraction is None else [f"{progress.fraction:.0%}"]
    if progress.nodes_per_second:
        parts.append(f"{_rounded(progress.nodes_per_second)} nodes/s")
    left = progress.seconds_left
    parts.append(f"{_duration(progress.seconds)} so far" if left is None else f"{_duration(left)} left")
    return ", ".join(parts)


def _is_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


def _write(text: str) -> None:
    with contextlib.suppress(OSError, ValueError):  # a closed screen must not end a search
        sys.stderr.write(text)
        sys.stderr.flush()


def _rounded(count: float) -> str:
    return (
        f"{count / 1e6:.1f}M" if count >= 1e6 else f"{count / 1e3:.0f}k" if count >= 1e3 else f"{count:.0f}"
    )


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"
