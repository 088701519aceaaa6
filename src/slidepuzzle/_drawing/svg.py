"""Boards, puzzles and blocks as SVG."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator

from slidepuzzle._drawing import outlines, style
from slidepuzzle._drawing.lettering import LINE_HEIGHT, fit
from slidepuzzle._drawing.looks import Looks
from slidepuzzle._model.cells import Cell
from slidepuzzle._model.labels import WALL, Rows
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.text import printable


def svg(problem: Problem, tile_size: int | None = None) -> str:
    layout = style.lay_out(problem.shape, tile_size)
    width, height = (looks := Looks(problem)).size(layout)
    # No ids and no style sheet: in a notebook, those would reach the other pictures on the page.
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="{layout.font_size}" font-weight="bold" text-anchor="middle" fill="{style.INK}">',
        f"<title>A {problem.shape[0]}x{problem.shape[1]} sliding puzzle</title>",
        f'<rect width="{width}" height="{height}" rx="{layout.radius}" fill="{style.FRAME}"/>',
    ]
    if looks.target:
        parts.append(_boxes(outlines.dashes(looks.target, layout), style.RED))
    parts += _pieces(looks, looks.tiles, layout)
    if looks.has_legend:
        small, (x, y) = layout.halved, outlines.legend_corner(layout)
        parts += [
            f'<g transform="translate({x} {y})" font-size="{small.font_size}">',
            f'<rect width="{small.size[0]}" height="{small.size[1]}" fill="none" stroke="{style.TILE}"/>',
            *_pieces(looks, looks.goal, small),
            "</g>",
        ]
    return "\n".join([*parts, "</svg>"])


def _pieces(looks: Looks, rows: Rows, layout: style.Layout) -> Iterator[str]:
    for cell, label in looks.pieces(rows):
        x, y = layout.corner(*cell)
        if label == WALL:
            yield _boxes(layout.bricks, style.BRICK, x, y)
        else:
            yield _piece(layout, x, y, label, looks.colour(label, cell), looks.offsets(label))


def _boxes(boxes: Iterable[style.Box], fill: str, x: int = 0, y: int = 0) -> str:
    path = (f"M{x + left} {y + top}h{width}v{height}h-{width}z" for left, top, width, height in boxes)
    return f'<path d="{"".join(path)}" fill="{fill}"/>'


def _piece(layout: style.Layout, x: int, y: int, label: str, fill: str, offsets: tuple[Cell, ...]) -> str:
    boxes, (lines, size) = outlines.body(offsets, layout), fit(printable(label), layout)
    parts = [
        f'<rect x="{x + left}" y="{y + top}" width="{width}" height="{height}" rx="{layout.radius}" '
        f'fill="{fill}"/>'
        for left, top, width, height in boxes
    ]
    left, top, width, height = boxes[0]
    smaller = "" if size == layout.font_size else f' font-size="{size:.3g}"'
    for number, line in enumerate(lines):
        below_middle = (number - (len(lines) - 1) / 2) * LINE_HEIGHT
        baseline = y + top + height / 2 + (0.35 + below_middle) * size  # digits are 0.7 of the size tall
        parts.append(
            f'<text x="{x + left + width / 2:g}" y="{baseline:g}"{smaller}>{html.escape(line)}</text>'
        )
    return "".join(parts)
