"""``metric="slides"`` on plain boards, against a plain breadth-first search."""

import itertools
import random
from functools import cache
from pathlib import Path

import fakes
import pytest

import slidepuzzle as sp
from slidepuzzle._engines.slides.crossings import Crossings, prove
from slidepuzzle._engines.tuning import Tuning
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.storage import read_container
from slidepuzzle._tables.colours import colouring as colours
from slidepuzzle._tables.colours.colouring import Colouring

ROSETTA = sp.Board.parse("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2")


@cache
def ball(rows, columns, seed, most=25_000):
    """Boards near a random goal, with their fewest slides: a few of each distance."""
    goal = tuple(random.Random(seed).sample(range(rows * columns), rows * columns))
    seen, level, found = {goal}, [goal], []
    for distance in itertools.count():
        found += [(tiles, distance) for tiles in random.Random(seed).sample(level, min(3, len(level)))]
        if not level or len(seen) > most:
            break
        reached = [each for tiles in level for each in one_slide(tiles, rows, columns)]
        level = [each for each in dict.fromkeys(reached) if each not in seen]
        seen.update(level)

    def grid(tiles):
        return [list(tiles[row * columns :][:columns]) for row in range(rows)]

    return [(sp.Board(grid(tiles), goal=grid(goal)), distance) for tiles, distance in found]


def one_slide(tiles, rows, columns):
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        now, (row, column) = list(tiles), divmod(tiles.index(0), columns)
        while 0 <= row + down < rows and 0 <= column + right < columns:
            blank, row, column = row * columns + column, row + down, column + right
            now[blank], now[row * columns + column] = now[row * columns + column], 0
            yield tuple(now)


def assert_solves(board, solution):
    assert board.apply(solution.moves).is_solved()
    assert solution.lower_bound <= solution.cost == solution.moves.slide_count


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (4, 2), (3, 3), (3, 4), (2, 8), (5, 3), (4, 4), (4, 5)])
def test_proofs_match_breadth_first_search(shape, seed):
    for board, distance in ball(*shape, seed):
        solution = sp.solve(board, metric="slides", optimal=True)
        assert_solves(board, solution)
        assert (solution.cost, solution.optimal) == (distance, True)


@pytest.mark.parametrize("shape", [(2, 3), (3, 3), (4, 4)])
def test_the_search_without_tables_is_exact_and_its_bound_is_sound(shape):
    for board, distance in ball(*shape, 0):
        run = fakes.run_of(board, metric="slides")
        assert Crossings(run.labels, run.frame.geometry).least_slides() <= distance
        prove(run)
        assert board.apply(run.best.letters).is_solved()
        assert sp.Moves(run.best.letters).slide_count == run.lower_bound == distance


@pytest.mark.parametrize(("board", "slides"), [("7 0 4/5 6 2/3 8 1", 18), ("3 6 7/8 5 1/0 4 2", 19)])
def test_published_boards(board, slides):
    assert sp.solve(sp.Board.parse(board), metric="slides").cost == slides
    assert sp.solve(sp.Puzzle(board, goal="123/456/78_"), metric="slides").cost == slides


def test_threads_find_the_published_count():
    solution = fakes.solve(ROSETTA, tuning=Tuning(overheads=0), metric="slides", threads=2)
    assert_solves(ROSETTA, solution)
    assert (solution.cost, solution.optimal) == (31, True)


def test_a_limit_leaves_an_answer_or_raises_with_it():
    solution = sp.solve(ROSETTA, metric="slides", node_limit=2000)
    assert_solves(ROSETTA, solution)
    assert solution.lower_bound <= 31 <= solution.cost
    assert solution.stats.expanded <= 2000
    with pytest.raises(sp.SearchLimitError, match="slides") as caught:
        sp.solve(ROSETTA, metric="slides", node_limit=2000, optimal=True)
    assert_solves(ROSETTA, caught.value.best)


def test_many_boards_and_the_background():
    boards, distances = zip(*ball(3, 3, 0), strict=True)
    assert tuple(each.cost for each in sp.solve_many(boards, metric="slides")) == distances
    assert sp.solve_in_background(boards[-1], metric="slides").result(60).cost == distances[-1]


@pytest.mark.parametrize("shape", [(4, 4), (6, 6), (3, 12), (12, 12)])
def test_short_solutions_have_fewer_slides_than_those_in_moves(shape):
    board = sp.Board.random(shape, rng=3)
    solution = sp.solve(board, metric="slides", optimal=False)
    assert_solves(board, solution)
    assert solution.cost < sp.solve(board, optimal=False).moves.slide_count


def test_shortening_reaches_the_fewest_slides():
    for board, distance in ball(3, 3, 0)[:36]:
        moves = sp.shorten(board, sp.solve(board).moves, metric="slides", window=40)
        assert board.apply(moves).is_solved()
        assert moves.slide_count == distance


@pytest.mark.parametrize("shape", [(2, 5), (4, 4), (9, 7)])
def test_shortening_keeps_the_effect_and_never_adds_slides(shape):
    board = sp.Board.random(shape, rng=2)
    for moves in (
        sp.solve(board, optimal=False, node_limit=0).moves,
        sp.solve(board, metric="slides", optimal=False).moves[:-3],
    ):
        shorter = sp.shorten(board, moves, metric="slides")
        assert board.apply(shorter) == board.apply(moves)
        assert shorter.slide_count <= moves.slide_count


def test_the_stored_sample_is_what_a_build_gives():
    colouring = Colouring(3, 3, 0, (0, 0, 1, 1, 1, 2, 2, 2))
    stored = read_container(
        Path(__file__).parents[1] / "data" / "slides-1" / f"{colouring.name}.table", colouring.name
    )
    assert stored.tobytes() == colours._build(colouring, no_check).tobytes()
