"""Files of blocks: layouts, and the lines of Michael Fogleman's database of Rush Hour."""

import io
import json

import pytest
from block_oracles import CORNER, EXIT, HARDEST, HARDEST_LINE, KLOTSKI

import slidepuzzle as sp

EASY_LINE = "ooooooooBoooAABooooooooooooooooooooo"
EASY = sp.Blocks.rush_hour("______/__B___/AAB___/______/______/______")
START = "BAAC/BAAC/DEEF/DGHF/I__J"


def read(text, **options):
    return sp.read_puzzles(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "text",
    [
        "{0}\n{1}\n",
        "60 {0} 2332\n02 {1} 25\n",
        "# moves, board, cluster\r\n\r\n60 {0} 2332\r\n\r\n02 {1} 25",
        "Rush Hour, the hardest first\n60\t{0}\t2332\n2\t{1}\t25\n",
        "60,{0},2332\n2,{1},25\n",
        "moves;board;cluster\n60;{0};2332\n;;\n2;{1};25\n",
        'Board,Note\n"{0}",hard\n"{1}",easy\n',
        '{{"board": "{0}", "moves": 60}}\n{{"board": "{1}", "moves": 2}}\n',
    ],
)
@pytest.mark.parametrize("options", [{}, {"blocks": True}, {"cars": True}])
def test_lines_of_rush_hour_need_no_option(text, options):
    assert read(text.format(HARDEST_LINE, EASY_LINE), **options) == [HARDEST, EASY]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (HARDEST_LINE[:-1], "line 2: a line of Rush Hour has 36 cells, not 35"),
        (HARDEST_LINE.replace("x", "X"), "line 2: .* may be the red car or a wall"),
        (HARDEST_LINE.replace("BB", "Bo"), "line 2: car 'B' at row 1, column 2 has one cell"),
        (HARDEST_LINE.replace("GG", "BB"), "line 2: car 'B' is in separate parts: row 6, column 1"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(sp.InvalidBoardError, match=cause):
        read(f"{EASY_LINE}\n{line}\n")


@pytest.mark.parametrize(
    "text",
    [
        f"{START} {EXIT}",
        f"116 90 81 {START} {EXIT}",
        f"Klotski\n\nStart:\n{START}\nGoal:\n{EXIT}\n".replace("/", "\n"),
        f"start: {START}\ngoal: {EXIT}\n",
        f"name,start,goal\nKlotski,{START},{EXIT}\n",
        json.dumps({"puzzle": KLOTSKI.tiles, "goal": KLOTSKI.goal}),
    ],
)
def test_a_layout_is_blocks_only_if_the_option_says_so(text):
    assert read(text, blocks=True) == [KLOTSKI]
    assert read(text) == [sp.Puzzle(KLOTSKI)]


def test_text_that_could_be_either_gets_a_note_unless_an_option_says_which(caplog):
    read(f"{START} {EXIT}", as_puzzle=True)
    read("ABA/BA_ AAA/BB_")
    assert not caplog.text
    read(f"{START} {EXIT}")
    assert "if they are rigid, give blocks=True" in caplog.text


def test_cars_in_other_marks_take_the_option_and_else_get_a_note(caplog):
    lines = [each.replace("o", "_").replace("x", "#") for each in (HARDEST_LINE, EASY_LINE)]
    assert read("\n".join(lines), cars=True) == [HARDEST, EASY]
    assert read(
        json.dumps({"grid": [list(row) for row in ("......", "..B...", "AAB...", *["......"] * 3)]}),
        cars=True,
    ) == [EASY]
    assert read("A A B\nA A C\n. . D\n", blocks=True, goal=CORNER.goal) == [CORNER]
    assert read(f"{START} {EXIT}".replace("_", "."), blocks=True) == [KLOTSKI]
    for text in ("______/__B___/AAB___", f"{lines[1]}\n{lines[1]}"):
        caplog.clear()
        read(text)
        assert "give cars=True" in caplog.text


def test_what_is_written_says_that_it_is_blocks():
    for blocks in (CORNER, HARDEST, sp.Blocks(HARDEST, cars=False)):
        assert read(json.dumps(sp.solve(blocks).to_dict())) == [blocks]
    assert read(f"Blocks,Goal\n{START},{EXIT}\n") == [KLOTSKI]


def test_readers_of_tiles_refuse_blocks():
    with pytest.raises(sp.InvalidBoardError, match="these are blocks"):
        sp.read_boards(io.StringIO(HARDEST_LINE))
    with pytest.raises(sp.InvalidBoardError, match="these are blocks"):
        sp.Puzzle(HARDEST_LINE)
    with pytest.raises(sp.InvalidBoardError, match="no weights"):
        read(f"{START} {EXIT}", blocks=True, weights={"A": 2})
