"""Pictures of boards and mazes. Text and SVG need nothing more; PNG and GIF need the ``image`` extra."""

from slidepuzzle.render._animation import gif
from slidepuzzle.render._raster import image, png
from slidepuzzle.render._svg import svg
from slidepuzzle.render._text import text

__all__ = ["gif", "image", "png", "svg", "text"]
