"""Each picture of blocks shows a block as one piece, and the goal."""

import io
import itertools
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from block_oracles import CORNER, KLOTSKI, WITH_AN_L, layouts
from hypothesis import given, settings
from PIL import Image, ImageColor, ImageSequence

import slidepuzzle as sp
from slidepuzzle import render
from slidepuzzle._drawing import style

FRAME, RED = map(ImageColor.getrgb, (style.FRAME, style.RED))
RING = sp.Blocks("AAA_/ACA_/AAAB", goal="BAAA/_ACA/?AAA")


def test_text_outlines_the_blocks_beside_their_goal():
    assert render.text(WITH_AN_L).splitlines() == [
        "+---+---+-------+      +-------+---+---+",
        "| A | B |       |      |       | A |   |",
        "|   +---+-------+      |       |   +---+",
        "| A   A | C   C |  ->  |       | A   A |",
        "+---+---+---+---+      |       +-------+",
        "| D | E |   | F |      |               |",
        "+---+---+---+---+      +---------------+",
    ]


def test_labels_stay_text():
    blocks = sp.Blocks(
        [["<b>&", "<b>&", "_"], ["\x1b[2J", "猫", "_"]], goal=[["?", "<b>&", "<b>&"], ["?"] * 3]
    )
    assert "\x1b" not in render.text(blocks)
    texts = [each.text for each in ET.fromstring(render.svg(blocks)).findall(".//{*}text")]
    assert "".join(texts) == "<b>&\\x1b[2J猫"


def test_svg_has_one_rectangle_and_one_label_for_a_rectangular_block():
    root = ET.fromstring(render.svg(KLOTSKI))
    assert sorted(each.text for each in root.findall("{*}text")) == list("ABCDEFGHIJ")
    assert len(root.findall("{*}rect")) == 1 + 10
    assert [each.get("fill") for each in root.findall("{*}path")] == [style.RED]


@settings(max_examples=40)
@given(layouts())
def test_the_gap_between_two_cells_is_filled_just_where_they_are_of_one_block(blocks):
    layout = style.lay_out(blocks.shape, 48)
    unmarked = sp.Blocks(blocks, goal=[["#" if each == "#" else "?" for each in row] for row in blocks.tiles])
    image = render.image(unmarked, tile_size=48, numbers=False)
    for (row, column), (down, right) in itertools.product(np.ndindex(blocks.shape), ((0, 1), (1, 0))):
        if row + down < blocks.shape[0] and column + right < blocks.shape[1]:
            x, y = layout.corner(row + down, column + right)
            pixel = image.getpixel((x - 2, y + 20) if right else (x + 20, y - 2))
            label = blocks.tiles[row][column]
            assert (pixel != FRAME) == (
                label == blocks.tiles[row + down][column + right] and label not in "_#"
            )


def test_one_goal_is_marked_on_the_floor_and_several_are_drawn_beside_it():
    layout = style.lay_out(KLOTSKI.shape, None)
    image, (x, y) = render.image(KLOTSKI), layout.corner(5, 1)
    assert image.size == layout.size
    assert {image.getpixel((x + along, y - 2)) for along in range(2 * layout.side)} == {RED, FRAME}
    width = style.lay_out(RING.shape, None).size[0]
    beside = render.image(RING).crop((width, 0, 2 * width, 255))
    assert RED in {colour for _, colour in beside.getcolors(1 << 16)}
    legend = ET.fromstring(render.svg(RING)).find("{*}g")
    assert sorted(each.text for each in legend.findall("{*}text")) == list("?ABC")


@pytest.mark.parametrize("blocks", [WITH_AN_L, sp.Blocks(CORNER, goal="B??/?AA/?AA")])
def test_each_resting_frame_of_a_gif_is_the_still_picture(blocks):
    solution, file = sp.solve(blocks), io.BytesIO()
    render.gif(solution, file, tile_size=32)
    frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(Image.open(file))]
    for frame, board in zip(frames[::4], solution.boards(), strict=True):
        assert np.abs(frame - np.asarray(render.image(board, tile_size=32))).max() < 40


@pytest.mark.parametrize("tile_size", [8, 80])
def test_a_named_block_has_its_part_of_a_picture(tile_size):
    picture = Image.new("RGB", (40, 30), "#00ff00")
    image = render.image(RING, picture=picture, tile_size=tile_size)
    x, y = style.lay_out(RING.shape, tile_size).corner(0, 0)
    assert image.getpixel((x + tile_size // 2, y + tile_size // 2)) == (0, 255, 0)
    assert render.image(RING, tile_size=tile_size).size == image.size
