"""The colours and measures that all pictures and front ends share."""

from __future__ import annotations

import colorsys
from typing import NamedTuple, TypeAlias

from slidepuzzle._model.cells import Shape
from slidepuzzle._runtime.options import as_count
from slidepuzzle.errors import InvalidOptionError

FRAME = "#263445"
TILE = "#f3e9d2"
TILE_AT_HOME = "#a8dadc"
INK = "#1d2733"
FLOOR = "#ffffff"
PLAYER = "#e02020"
GOAL = "#ffd500"
TRAIL = "#7cc4ea"
BRICK = "#66727f"
RED = "#f2564b"
_SHARED = ("#86aef5", "#f58f86", "#f7d154", "#8fce6e", "#c7a2ee", "#f7ab5e", "#f6b8dc", "#c2a887")

_BLOCK_COLOURS = (RED, _SHARED[0], *_SHARED[2:])

Box: TypeAlias = tuple[int, int, int, int]
"""x, y, width and height."""

MIN_TILE_SIZE = 8
MAX_PIXELS = 80_000_000  # Pillow warns of anything much larger as a decompression bomb


class Layout(NamedTuple):
    """Measures in pixels. Tiles are ``pitch`` apart, which is their side and one gap."""

    shape: Shape
    pitch: int

    @property
    def gap(self) -> int:
        return max(1, self.pitch // 16)

    @property
    def side(self) -> int:
        return self.pitch - self.gap

    @property
    def radius(self) -> int:
        return self.pitch // 10

    @property
    def digits(self) -> int:
        """The length of a board's largest number."""
        return len(str(self.shape[0] * self.shape[1] - 1))

    @property
    def font_size(self) -> int:
        return max(1, round(self.side * min(0.48, 1.35 / self.digits)))

    @property
    def bricks(self) -> list[Box]:
        """Those of a wall, from its cell's corner."""
        joint = max(1, self.gap // 2)
        marks = [round((self.side + joint) * quarter / 4) for quarter in range(5)]
        return [
            (marks[left], marks[row], marks[right] - marks[left] - joint, marks[row + 1] - marks[row] - joint)
            for row in range(4)
            for left, right in (((0, 1), (1, 3), (3, 4)) if row % 2 else ((0, 2), (2, 4)))
        ]

    @property
    def halved(self) -> Layout:
        return Layout(self.shape, self.pitch // 2)

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        return self.shape[1] * self.pitch + 3 * self.gap, self.shape[0] * self.pitch + 3 * self.gap

    def corner(self, row: float, column: float) -> tuple[int, int]:
        """The (x, y) of a tile's top left, also between cells."""
        return round(column * self.pitch) + 2 * self.gap, round(row * self.pitch) + 2 * self.gap


def lay_out(shape: Shape, tile_size: int | None) -> Layout:
    """By default tiles are 80 pixels apart, and closer on large boards as far as they stay legible."""
    if tile_size is None:
        return Layout(shape, min(80, max(32, 640 // max(shape))))
    return Layout(shape, as_count("tile_size", tile_size, least=MIN_TILE_SIZE, most=MAX_PIXELS))


def shared_colour(index: int) -> str:
    """A light colour for each set of identical tiles. After the chosen ones, hues go by the golden angle."""
    if index < len(_SHARED):
        return _SHARED[index]
    channels = colorsys.hls_to_rgb(index * 0.382 % 1, 0.62 + 0.09 * (index % 3), 0.7)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def block_colour(index: int) -> str:
    """The first is red, and no other is near it."""
    return _BLOCK_COLOURS[index] if index < len(_BLOCK_COLOURS) else shared_colour(index + 1)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InvalidOptionError(
            f"the picture would have more than {MAX_PIXELS:,} pixels; choose a smaller tile size"
        )
