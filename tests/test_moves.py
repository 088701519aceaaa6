"""Moves as values that parse and print."""

import itertools
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slidepuzzle as sp

runs = st.lists(st.tuples(st.sampled_from("UDLR"), st.integers(1, 300)), max_size=8)
sequences = st.text("UDLR") | runs.map(lambda runs: "".join(letter * count for letter, count in runs))


@given(sequences, st.sampled_from(["tile", "blank"]), st.booleans())
def test_what_is_written_is_read_back(letters, of, compact):
    moves = sp.Moves(letters)
    assert sp.Moves.parse(moves.format(of=of, compact=compact), of=of) == moves


@given(sequences)
def test_moves_behave_as_a_sequence_of_move(letters):
    moves = sp.Moves(letters)
    assert list(moves) == [sp.Move(letter) for letter in letters]
    assert str(moves[1::2]) == letters[1::2]
    assert moves == sp.Moves(list(moves)) == pickle.loads(pickle.dumps(moves)) == moves[:3] + moves[3:]
    assert list(moves.inverse()) == [move.inverse() for move in reversed(moves)]
    assert moves.slide_count == len(list(itertools.groupby(letters)))


def test_the_two_conventions_are_opposite():
    board = sp.Board.parse("1 2 3/4 0 5/7 8 6")
    assert board.apply("LU").is_solved()
    assert sp.Moves.parse("rd", of="blank") == sp.Moves("LU")
    assert sp.Moves("LU").format(of="blank") == "rd"


def test_compact_text_with_spaces_and_commas():
    assert str(sp.Moves.parse("r2, U\nl10")) == "RRU" + "L" * 10
    assert sp.Moves("RRULL").format(compact=True) == "R2UL2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("RRX", "character 3 is 'X'"),
        ("2R", "character 1 is '2'"),
        ("R 2", "character 3 is '2'"),
        ("R\u00b2", "character 2"),
        ("UR0", "'R0' at character 2"),
        ("R99999999999", "a count runs from 1 to 255"),
        ([1, 2], "sequence of Move"),
        (None, "sequence of Move"),
    ],
)
def test_bad_moves_are_refused_with_their_place(text, message):
    with pytest.raises(sp.IllegalMoveError, match=message):
        sp.Moves.parse(text)


@settings(max_examples=300)
@given(st.text() | st.text("UDLRudlr0129 ,-"))
def test_any_text_gives_moves_or_our_error(text):
    try:
        moves = sp.Moves.parse(text)
    except sp.IllegalMoveError:
        return
    assert set(str(moves)) == set(text.upper()) & set("UDLR")
