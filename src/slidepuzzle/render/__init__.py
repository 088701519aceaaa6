"""Pictures of boards, puzzles, blocks and mazes. All but text and SVG need the ``image`` extra."""

from slidepuzzle.render._animation import gif
from slidepuzzle.render._cutting import cut
from slidepuzzle.render._stills import image, png, svg, text

__all__ = ["cut", "gif", "image", "png", "svg", "text"]
