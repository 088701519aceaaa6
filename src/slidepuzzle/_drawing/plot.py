"""The distance left after each move, as SVG. It needs no plotting library, so every notebook can show it."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence

_LEFT, _TOP, _WIDTH, _HEIGHT, _RIGHT, _BOTTOM = 56, 30, 460, 180, 24, 44
_LINE, _MISTAKE, _INK, _RULE = "#2563a8", "#d1342b", "#333", "#ddd"
_MOST_TICKS = 8


def distance_plot(distances: Sequence[int | None], mistakes: Collection[int]) -> str:
    """A None leaves a gap. A mistake is marked at the position that it led to."""
    moves, most = max(len(distances) - 1, 1), max(filter(None, distances), default=1)

    def x(move: int) -> float:
        return round(_LEFT + _WIDTH * move / moves, 1)

    def y(distance: int | None) -> float:
        return round(_TOP + _HEIGHT * (1 - (distance or 0) / most), 1)

    width, height = _LEFT + _WIDTH + _RIGHT, _TOP + _HEIGHT + _BOTTOM
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12" '
        f'fill="{_INK}"><title>The distance left after each move</title>',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        _text(_LEFT, 16, "distance left" + " (gaps are not proven)" * (None in distances), "start"),
        _text(_LEFT + _WIDTH / 2, height - 8, "moves made"),
        *(_text(x(move), y(0) + 18, f"{move:,}") for move in _ticks(moves)),
    ]
    for distance in _ticks(most):
        parts.append(f'<path d="M{_LEFT} {y(distance)}h{_WIDTH}" stroke="{_RULE}"/>')
        parts.append(_text(_LEFT - 8, y(distance) + 4, f"{distance:,}", "end"))
    for is_gap, run in itertools.groupby(enumerate(distances), lambda point: point[1] is None):
        if not is_gap:
            points = "L".join(f"{x(move)} {y(distance)}" for move, distance in run)
            parts.append(
                f'<path d="M{points}h0" fill="none" stroke="{_LINE}" stroke-width="2" stroke-linecap="round" '
                'stroke-linejoin="round"/>'
            )
    dots = [(x(index + 1), y(distances[index + 1])) for index in mistakes]
    if mistakes:
        dots.append((x(moves) - 52, 12))
        parts.append(_text(x(moves), 16, "mistake", "end"))
    parts += (f'<circle cx="{left}" cy="{top}" r="3" fill="{_MISTAKE}"/>' for left, top in dots)
    return "\n".join([*parts, "</svg>"])


def _ticks(most: int) -> range:
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return range(0, most + 1, next(step for step in steps if most <= _MOST_TICKS * step))


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{words}</text>'
