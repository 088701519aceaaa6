"""Draw the pictures of the manual's pages on puzzles, blocks, heuristics and reviews.

    python tools/draw_manual.py

It writes into ``docs/images``, and needs the ``image`` and ``plot`` extras.
"""

from __future__ import annotations

import doctest
import random
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

import slidepuzzle as sp
from slidepuzzle import render
from slidepuzzle.games import Fifteen

IMAGES = Path(__file__).parent.parent / "docs" / "images"
TILE_SIZE, SPACE = 56, 20


def side_by_side(name: str, *pictures: Image.Image) -> None:
    width = sum(picture.width + SPACE for picture in pictures) - SPACE
    sheet, x = Image.new("RGBA", (width, max(picture.height for picture in pictures))), 0
    for picture in pictures:
        sheet.paste(picture, (x, 0))
        x += picture.width + SPACE
    sheet.save(IMAGES / name, optimize=True)


def flag() -> Image.Image:
    """A red disc on white: its twelve outer pieces look the same."""
    picture = Image.new("RGB", (800, 800), "white")
    ImageDraw.Draw(picture).ellipse((215, 215, 585, 585), "#c8283c")
    return picture


def plot_heuristics() -> None:
    """Run the page's own examples, up to its plot."""
    names: dict[str, Any] = {}
    for example in doctest.DocTestParser().get_examples((IMAGES.parent / "heuristics.md").read_text("utf-8")):
        exec(example.source, names)
        if "figure" in names:
            names["figure"].savefig(IMAGES / "heuristics.png")
            return


def plot_review() -> None:
    """A player who makes a best move three times in four, and otherwise any."""
    game, dice = Fifteen.shuffled(4, rng=1), random.Random(1)
    while best := game.hint():
        game.move(best if dice.random() < 0.75 else dice.choice(game.legal_moves()))
    (IMAGES / "review.svg").write_text(game.review()._repr_svg_() + "\n", "utf-8")


def draw_blocks() -> None:
    klotski = sp.Blocks("BAAC/BAAC/DEEF/DGHF/I__J", goal="????/????/????/?AA?/?AA?")
    cars = sp.Blocks.rush_hour("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM")
    several = sp.Blocks("AB__/AACC/DE_F", goal="??A?/??AA/CC??")
    side_by_side("blocks.png", *(render.image(each, tile_size=48) for each in (klotski, cars, several)))
    with_an_l = sp.Blocks(several, goal="??A?/??AA/????")
    render.gif(sp.solve(with_an_l), IMAGES / "blocks-solution.gif", tile_size=TILE_SIZE)


def main() -> None:
    draw_blocks()
    plot_review()
    plot_heuristics()
    rate = sp.Puzzle("RATE/YOUR/MIND/PLA_", goal="RATE/YOUR/MIND/PAL_")
    euler = sp.Puzzle("_RBB/RRBB/RRBB/RRBB", goal="_BRB/BRBR/RBRB/BRBR")
    walled = sp.Puzzle("1 2 _ 4/5 # 3 7/8 # 6 _/9 10 11 12")
    side_by_side(
        "puzzle-rules.png", *(render.image(each, tile_size=TILE_SIZE) for each in (rate, euler, walled))
    )
    cut = render.cut(flag(), 4)
    side_by_side(
        "puzzle-cut.png",
        *(
            render.image(each, tile_size=TILE_SIZE, picture=flag(), numbers=True)
            for each in (cut, cut.shuffled(rng=1))
        ),
    )
    render.gif(sp.solve(rate, optimal=True), IMAGES / "puzzle-solution.gif", tile_size=TILE_SIZE)


if __name__ == "__main__":
    main()
