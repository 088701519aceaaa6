"""Drawing with Pillow. This module is imported only once a picture is asked for."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps, UnidentifiedImageError

from slidepuzzle._drawing import fonts, outlines, style
from slidepuzzle._drawing.lettering import LINE_HEIGHT, fit
from slidepuzzle._drawing.looks import Looks
from slidepuzzle._model.cells import Cell, Shape
from slidepuzzle._model.labels import ANY, BLANK, WALL, Rows
from slidepuzzle._runtime.options import PathLike, brief
from slidepuzzle.errors import FileFormatError, InvalidOptionError

_OVERSAMPLING = 4  # Pillow draws shapes without antialiasing
_THUMBNAIL = 16
_RIM = 1 / 16  # of a piece: JPEG and scaling blend it with its neighbours there


class Sprite(NamedTuple):
    image: Image.Image
    mask: Image.Image | None = None
    """What it covers, if that is not all of its rectangle."""
    left: int = 0
    """From its first cell to its left edge."""

    def put(self, canvas: Image.Image, corner: tuple[int, int]) -> None:
        canvas.paste(self.image, (corner[0] + self.left, corner[1]), self.mask)

    def lift(self, canvas: Image.Image, corner: tuple[int, int], floor: Image.Image) -> None:
        x, y = corner[0] + self.left, corner[1]
        canvas.paste(floor.crop((x, y, x + self.image.width, y + self.image.height)), (x, y), self.mask)


class Painter:
    """Draws the pieces of one problem, wherever they are."""

    def __init__(
        self,
        looks: Looks,
        layout: style.Layout,
        picture: PathLike | Image.Image | None,
        numbers: bool | None,
    ) -> None:
        style.check_size(*looks.size(layout))
        self._looks, self._layout = looks, layout
        self._original = None if picture is None else _open(picture)
        self._picture = self._original and self._spread(self._original)
        self._numbers = picture is None if numbers is None else numbers
        self._outside = functools.cache(functools.partial(_outside, layout))

    def _spread(self, picture: Image.Image) -> Image.Image:
        """A board's picture reaches under its frame. A puzzle's keeps to the grid, as ``cut`` divides it."""
        layout = self._layout
        if self._looks.is_board:
            return ImageOps.fit(picture, layout.size)
        spread, edge = Image.new("RGB", layout.size), 2 * layout.gap - layout.gap // 2
        grid = layout.shape[1] * layout.pitch, layout.shape[0] * layout.pitch
        spread.paste(ImageOps.fit(picture, grid), (edge, edge))
        return spread

    def paint(self) -> Image.Image:
        return self._with_pieces(self.floor(), self._looks.tiles)

    def floor(self) -> Image.Image:
        """All but the pieces and walls."""
        looks, layout = self._looks, self._layout
        canvas = Image.new("RGB", looks.size(layout), style.FRAME)
        _fill(canvas, style.RED, outlines.dashes(looks.target, layout))
        if looks.has_legend:
            legend = Painter(looks, layout.halved, self._original, self._numbers)._goal()
            ImageDraw.Draw(legend).rectangle((0, 0, legend.width - 1, legend.height - 1), outline=style.TILE)
            canvas.paste(legend, outlines.legend_corner(layout))
        return canvas

    def _goal(self) -> Image.Image:
        return self._with_pieces(Image.new("RGB", self._layout.size, style.FRAME), self._looks.goal)

    def _with_pieces(self, canvas: Image.Image, rows: Rows) -> Image.Image:
        for cell, label in self._looks.pieces(rows):
            sprite = self._wall() if label == WALL else self.piece(label, cell)
            sprite.put(canvas, self._layout.corner(*cell))
        return canvas

    def piece(self, label: str, cell: Cell | None) -> Sprite:
        """As it looks at a cell, or on its way between two. With no goal, it has no picture."""
        looks, offsets = self._looks, self._looks.offsets(label)
        home = cell if looks.is_home(label, cell) and label != ANY else looks.homes.get(label)
        outside, mask, left = self._outside(offsets)
        if self._picture is None or home is None:
            face = Image.new("RGB", outside.size, looks.colour(label, cell))
        else:
            x, y = self._layout.corner(*home)
            face = self._picture.crop((x + left, y, x + left + outside.width, y + outside.height))
        if self._numbers:
            x, y, width, height = outlines.body(offsets, self._layout)[0]
            self._write(face, label, (x - left, y, width, height))
        face.paste(style.FRAME, mask=outside)
        return Sprite(face, mask, left)

    def _wall(self) -> Sprite:
        wall = Image.new("RGB", (self._layout.side, self._layout.side), style.FRAME)
        _fill(wall, style.BRICK, self._layout.bricks)
        return Sprite(wall)

    def reducer(self) -> Callable[[Image.Image], Image.Image]:
        """A function that takes any of this painter's drawings to one palette, as a GIF needs."""
        looks, (width, height) = self._looks, self._looks.size(self._layout)
        sample = Image.new("RGB", (width, 2 * height))
        sample.paste(self._goal())
        spare = [
            cell for cell in np.ndindex(self._layout.shape) if looks.goal[cell[0]][cell[1]] in (BLANK, ANY)
        ]
        if looks.single and spare:
            self.piece(looks.single[0], None).put(sample, self._layout.corner(*spare[0]))
        sample.paste(self.paint(), (0, height))
        palette = sample.quantize(32 if self._picture is None and looks.is_board else 256)
        return lambda drawing: drawing.quantize(palette=palette, dither=Image.Dither.NONE)

    def _write(self, face: Image.Image, label: str, box: style.Box) -> None:
        draw, layout, side, (x, y, width, height) = ImageDraw.Draw(face), self._layout, self._layout.side, box
        text, name = fonts.legible(label)
        lines, size = fit(text, layout, functools.partial(fonts.width, name))
        weight = side // 64 if size >= layout.font_size * 0.6 else 0
        size *= 1 if self._picture is None else 0.6
        font = fonts.font(name, size if self._looks.is_board else max(1, size))
        for number, line in enumerate(lines):
            if self._picture is None:
                middle = x + width / 2, y + height / 2 + (number - (len(lines) - 1) / 2) * LINE_HEIGHT * size
                draw.text(middle, line, style.INK, font, "mm", stroke_width=weight)
            else:  # in a corner, and outlined so that it shows on any colour
                corner = x + side / 10, y + side / 10 + number * LINE_HEIGHT * size
                draw.text(
                    corner, line, "white", font, "lt", stroke_width=max(1, side // 36), stroke_fill=style.INK
                )


def _fill(canvas: Image.Image, colour: str, boxes: Iterable[style.Box]) -> None:
    for x, y, width, height in boxes:
        canvas.paste(colour, (x, y, x + width, y + height))


def thumbnails(picture: PathLike | Image.Image, shape: Shape) -> NDArray[np.int16]:
    """A row for each piece of a picture: its brightness and colours at a small size, without its rim."""
    whole, (rows, columns) = _open(picture), shape
    side = min(whole.width / columns, whole.height / rows)
    left, top = (whole.width - columns * side) / 2, (whole.height - rows * side) / 2
    pieces = []
    for row, column in np.ndindex(shape):
        x, y, inner = left + (column + _RIM) * side, top + (row + _RIM) * side, (1 - 2 * _RIM) * side
        piece = whole.resize(
            (_THUMBNAIL, _THUMBNAIL), Image.Resampling.BILINEAR, (x, y, x + inner, y + inner)
        )
        brightness, colours = piece.convert("L"), piece.reduce(4)  # JPEG keeps less of the colours' detail
        pieces.append(np.append(np.asarray(brightness, np.int16), np.asarray(colours, np.int16)))
    return np.stack(pieces)


def _outside(layout: style.Layout, offsets: tuple[Cell, ...]) -> tuple[Image.Image, Image.Image | None, int]:
    """A mask of what lies outside a piece with round corners; and the rest of its ``Sprite``."""
    boxes = outlines.body(offsets, layout)
    left = min(x for x, _, _, _ in boxes)
    size = max(x + width for x, _, width, _ in boxes) - left, max(y + height for _, y, _, height in boxes)
    scale = _OVERSAMPLING if max(size) < 512 or layout.side < 128 else 1
    large = Image.new("L", (size[0] * scale, size[1] * scale), 255)
    for x, y, width, height in boxes:
        ends = (x - left + width) * scale - 1, (y + height) * scale - 1
        ImageDraw.Draw(large).rounded_rectangle(
            ((x - left) * scale, y * scale, *ends), layout.radius * scale, 0
        )
    outside = large.reduce(scale)
    return outside, outside.point([255] * 255 + [0], "1") if len(boxes) > 1 else None, left


def _open(picture: PathLike | Image.Image) -> Image.Image:
    if isinstance(picture, Image.Image):
        return _flatten(picture)
    if not isinstance(picture, str | os.PathLike):
        raise InvalidOptionError(f"picture must be a path or a Pillow image, not {brief(picture)}")
    with open(picture, "rb") as file:
        try:
            return _flatten(Image.open(file))
        except UnidentifiedImageError:
            cause = "it is in no format that Pillow knows"
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            cause = str(error)
    raise FileFormatError(f"{os.fspath(picture)} cannot be read as a picture: {cause}")


def _flatten(picture: Image.Image) -> Image.Image:
    """RGB, upright as a camera meant it, with the colour of a tile behind any transparency."""
    if not picture.width or not picture.height:
        raise InvalidOptionError("the picture has no pixels")
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I;16"):  # converting would clip these to white
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    backing = Image.new("RGBA", upright.size, style.TILE)
    return Image.alpha_composite(backing, upright.convert("RGBA")).convert("RGB")
