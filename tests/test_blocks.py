"""``Blocks`` as a value: its rules, its errors, and the moves that it takes."""

import pickle
import string

import numpy as np
import pytest
from block_oracles import CORNER, EXIT, HARDEST, HARDEST_LINE, KLOTSKI, STUCK, WITH_AN_L, Rules, layouts
from hypothesis import given
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle._answers import steps_text


def test_it_is_a_value_and_no_puzzle():
    same = sp.Blocks(np.array([list(row) for row in KLOTSKI.tiles]), goal=EXIT.split("/"))
    assert (same, hash(same)) == (KLOTSKI, hash(KLOTSKI))
    assert sp.Blocks(str(KLOTSKI), goal=KLOTSKI.goal) == sp.Blocks(sp.Puzzle(KLOTSKI)) == KLOTSKI
    assert sp.Puzzle(KLOTSKI) != KLOTSKI
    assert sp.Blocks(HARDEST, cars=False) != HARDEST
    for blocks in (KLOTSKI, HARDEST):
        assert eval(repr(blocks), vars(sp)) == pickle.loads(pickle.dumps(blocks)) == blocks
    assert (KLOTSKI.shape, KLOTSKI.blanks, KLOTSKI.cars, HARDEST.cars) == (
        (5, 4),
        ((4, 1), (4, 2)),
        False,
        True,
    )


@pytest.mark.parametrize(
    ("tiles", "goal", "cars", "cause"),
    [
        (
            "ABA/___",
            "???/??B",
            False,
            "'A' is in separate parts: row 1, column 3 is not joined to row 1, column 1",
        ),
        ("A_/_A", "A?/?A", False, "row 2, column 2 is not joined"),
        ("AA_/___", "??A/??A", False, "'A' has another shape in the goal, at row 2, column 3"),
        ("AA_/___", "???/?A?", False, "'A' has another shape in the goal, at row 2, column 3"),
        ("AA_/___", "???/??A", False, "'A' has another shape in the goal, at row 2, column 3"),
        ("AA_/___", "???/AAA", False, "'A' has another shape in the goal, at row 2, column 3"),
        ("AA_/___", "???/?ZZ", False, "row 2, column 2 of the goal is 'Z', which is no block"),
        ("AA_/A__", "?AA/?A?", True, "car 'A' is not straight: row 2, column 1"),
        ("AA_/B__", None, True, "car 'B' at row 2, column 1 has one cell"),
        ("BB_/___", None, True, 'no red car "A"'),
        ("A__/A__", None, True, "row 1, column 1 is upright"),
        (
            "AA...O/P..Q.O/PXXQ.O/P..Q../B...CC/B.RRR.",
            None,
            True,
            '"X" at row 3, column 2 may be the red car',
        ),
        ("#####/#AA_#/#####", None, True, "a wall where the red car would leave row 2"),
        ("AAB/C__", "___/_AA", False, 'the goal has 4 blanks, and the layout 2; write "[?]"'),
        ("AA_/___", None, False, "blocks need a goal"),
        ("AA_/___", "snail", False, "blocks need a goal"),
        ("AA_/___", "?AA", False, "goal"),
        ("AA/BB", "BB/AA", False, "blank"),
        ("/".join(["A" + "_" * 16] * 16), None, False, "256"),
        (sp.Puzzle("AB_", weights={"A": 2}), None, False, "no weights"),
    ],
)
def test_a_malformed_layout_is_refused_by_its_cell(tiles, goal, cars, cause):
    with pytest.raises(sp.InvalidBoardError, match=cause):
        sp.Blocks(tiles, goal=goal, cars=cars)


def test_a_dot_is_a_blank_and_a_line_of_cars_is_a_square():
    assert sp.Blocks("BAAC/BAAC/DEEF/DGHF/I..J", goal=EXIT) == KLOTSKI
    assert sp.Blocks("AA.._/BC.._", goal="?????/???AA").blanks == sp.Puzzle("AA___/BC___").blanks
    assert sp.Blocks.rush_hour("o" * 10 + "AA" + "o" * 13).shape == (5, 5)


def test_a_rule_or_a_search_shows_what_is_unsolvable():
    out_of_lane = sp.Blocks("AA_/___", goal="???/?AA", cars=True)
    swapped = sp.Blocks("ABCD/EFGH/IJKL/MON_", goal="ABCD/EFGH/IJKL/MNO_")
    for blocks in (STUCK, out_of_lane, swapped):
        assert not blocks.is_solvable()
        with pytest.raises(sp.UnsolvableError):
            sp.solve(blocks)


def test_the_answer_moves_the_users_own_labels():
    blocks = sp.Blocks(
        [["Cao Cao"] * 2 + ["Zhang"], ["Cao Cao"] * 2 + ["Ma"], [0, 0, 7]], goal="? ? ?/? ? ?/? ? Zhang"
    )
    solution = sp.solve(blocks)
    assert solution.shifts[-1] == sp.Shift("Zhang", (1, 2), (2, 2))
    assert [*solution.boards()][-1] == blocks.apply(solution.shifts)
    assert blocks.apply(solution.to_dict()["moves"]).is_solved()
    assert pickle.loads(pickle.dumps(solution)) == solution


@given(layouts())
def test_the_legal_moves_are_those_of_the_rules(blocks):
    rules = Rules(blocks)
    after = [Rules(blocks.apply([shift])).start for shift in blocks.legal_moves()]
    assert sorted(map(hash, after)) == sorted(map(hash, rules.actions(rules.start, "moves")))


@pytest.mark.parametrize(
    "answer",
    [
        "A down, B left x2, C up left, D up x2, A right",
        "a down; b left left; c up, c left; d 2 up; a right.",
        "AD BL2 CUL DU2 AR",
        "A D, B L2, C UL, D UU, A R",
        "1. Move A down\n2. Move block B 2 cells left\n3. C up, then left\n4. D up by 2\n5. A → ",
        "I think the big one must go first.\n<answer>A down B left 2 C up left D up 2 A right</answer>",
        '[["A", "down", 1], ["B", "left", 2], ["C", "up"], ["C", "left"], ["D", "up", 2], ["A", "right"]]',
        [("A", "down"), ("B", "left", 2), ("C", "up"), ("C", sp.Move.LEFT), ("D", "up", 2), ("A", "right")],
        "(A, down, 1), (B, left, 2), (C, up, 1), (C, left, 1), move(D, up, 2), A,right,1",
        "A down → B left two → C up → C left → D → up 2 → A right (→)",
        "A↓ B←2 C↑← D↑↑ A→",
        "**1.** A down\n**2.** B left 2\n**3.** C up left\n**4.** D up 2\n**5.** A right",
        "Step 1 - A down\nStep 2 - B left 2. C up left\nStep 3 - D up 2. A right",
        "1. A down\n2. B left 2. C up left\n3. D up 2. A right",
        "1. A down 2. B left x2 3. C up left 4. D up up 5. A right",
        ["A down", "B left 2", "C up left", "D up 2", "A right"],
    ],
)
def test_moves_as_people_write_them(answer):
    assert CORNER.apply(answer) == sp.Blocks("BCD/_AA/_AA", goal=CORNER.goal)


def test_cars_take_signed_counts():
    assert HARDEST.apply("M-1 H+1 K+1 E-2") == HARDEST.apply("M up, H right, K down, E left 2")


@pytest.mark.parametrize(
    ("blocks", "answer", "cause"),
    [
        (CORNER, "A right", "'A' cannot go right: 'B' is in the way"),
        (CORNER, "A down 2", "move 2 of 2 is illegal: block 'A' cannot go down: a wall or the edge"),
        (HARDEST, "A up", "car 'A' cannot go up: it keeps to its lane"),
        (CORNER, "Z left", "a move is the label of a block and then its direction"),
        (CORNER, "A down, L up", "character 9 is 'L'"),
        (HARDEST, "M up (U)", "only say the same again"),
        (HARDEST, "M up ↑", "only say the same again"),
        (CORNER, "D ← → A ↓", "only join the moves"),
        (CORNER, "D left, 2 right", "one count"),
        (CORNER, "A down, B", "'B', and no direction follows it"),
        (CORNER, sp.Moves("DL"), "a direction is no move"),
        (CORNER, [sp.Shift("B", (0, 0), (1, 0))], "holds 'A', not 'B'"),
        (CORNER, "A down 99999999999", "a count runs from 1"),
    ],
)
def test_an_illegal_move_is_explained(blocks, answer, cause):
    with pytest.raises(sp.IllegalMoveError, match=cause):
        blocks.apply(answer)


_ODD_LABELS = ["up", "Left", "x2", "1", "2", "12", "a", "A", "then", "big one", "U", "R2", "猫", "a,b", "car"]


@given(layouts(), st.permutations(_ODD_LABELS) | st.just(string.ascii_uppercase), st.randoms())
def test_written_moves_are_read_back_whatever_the_labels(blocks, labels, dice):
    names = dict(zip(Rules(blocks).labels, dice.sample(labels, len(labels)), strict=False))
    tiles = [
        [names.get(label, label * 3 if label.isalpha() else label) for label in row] for row in blocks.tiles
    ]
    start = end = sp.Blocks(tiles, goal=tiles, cars=blocks.cars)
    shifts = []
    while len(shifts) < 12 and end.legal_moves():
        shifts.append(dice.choice(end.legal_moves()))
        end = end.apply(shifts[-1:])
    assert start.apply(steps_text(start._problem, shifts)) == end


@pytest.mark.parametrize(
    "text",
    [
        HARDEST_LINE.replace("o", "."),
        f"60 {HARDEST_LINE} 2332",
        HARDEST_LINE.replace("o", "_").replace("x", "#"),
        HARDEST_LINE.replace("o", "0").replace("x", "#"),
        [list(HARDEST_LINE.replace("o", ".")[at : at + 6]) for at in range(0, 36, 6)],
        HARDEST_LINE.lower(),
        "\n".join(HARDEST_LINE[at : at + 6] for at in range(0, 36, 6)),
        "/".join(" ".join(HARDEST_LINE[at : at + 6]) for at in range(0, 36, 6)),
        "IBB#__/I__LDD/JAAL__/J_KEEM/FFK__M/GGHHHM",
    ],
)
def test_rush_hour_in_its_forms(text):
    assert sp.Blocks.rush_hour(text) == HARDEST
    assert HARDEST.goal[2] == tuple("????AA")


@pytest.mark.parametrize("blocks", [KLOTSKI, HARDEST, WITH_AN_L])
def test_a_shuffle_is_solvable_has_the_same_blocks_and_follows_its_seed(blocks):
    found = [blocks.shuffled(rng=seed) for seed in (1, 1, 2, 3)]
    assert found[0] == found[1] != found[2]
    for each in found:
        assert (each._problem.pieces, each.goal, each.is_solvable()) == (
            blocks._problem.pieces,
            blocks.goal,
            True,
        )
