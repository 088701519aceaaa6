"""Choose how to make a board at an exact distance, and how to prove that distance."""

from __future__ import annotations

from slidepuzzle._model.cells import ShapeLike, as_shape
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._runtime.options import RngLike, as_count, as_rng, dice_from
from slidepuzzle._tables import exact
from slidepuzzle.board import Board, goal_of
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.moves import Moves
from slidepuzzle.search.scrambling import measured, walks
from slidepuzzle.search.scrambling.levels import levels

__all__ = ["scramble"]


def scramble(shape: ShapeLike, *, distance: int, goal: GoalLike = None, rng: RngLike = None) -> Board:
    """A random board whose shortest solution has exactly ``distance`` moves.

    Up to 10 cells, every such board is equally likely. Up to 15 cells, on 4x4, and for up to 30 moves on any
    shape, a search proves the distance. Otherwise each move of the scramble takes a tile further from its
    goal, so the Manhattan distance is the proof; such boards are easier for a solver than most at their
    distance. For sets of distinct, typical boards, and for puzzles, use :func:`levels`; for a uniformly
    random board, :meth:`Board.random`.

    :param distance: up to the greatest there is on 10 cells or fewer; 48 on 3x4; 70 on 2x6, 3x5 and 4x4;
        86 on 2x7; about 85 on 5x5, and more on larger boards.
    :param rng: a seed (a number, a string or a date) or a generator. The same seed gives the same board.
    :raises InvalidOptionError: if the distance is out of reach.
    """
    return scramble_with_solution(shape, distance, goal, rng)[0]


def scrambles(shape: ShapeLike, count: int, distance: int, goal: GoalLike, rng: RngLike) -> list[Board]:
    """Distinct boards: those of ``scramble`` with one generator, up to the first repeat, and then levels."""
    generator, boards = as_rng(rng), dict[Board, None]()
    while len(boards) < count:
        if (board := scramble(shape, distance=distance, goal=goal, rng=generator)) in boards:
            more = levels(shape, count, distance=distance, goal=goal, rng=generator)
            boards |= dict.fromkeys(level.board for level in more)
        boards[board] = None
    return list(boards)[:count]


def scramble_with_solution(
    shape: ShapeLike, distance: int, goal: GoalLike, rng: RngLike
) -> tuple[Board, Moves | None]:
    """A scramble, and the shortest solution that proved its distance, or None if a table did."""
    solved = Board.solved(as_shape(shape), goal=goal)
    distance = as_count("distance", distance, least=0)
    generator = as_rng(rng)
    frame = goal_of(solved).frame
    geometry = frame.geometry
    name = f"{solved.shape[0]}x{solved.shape[1]}"

    if geometry.cells <= exact.MAX_CELLS:
        table = exact.exact_table(geometry)
        if distance >= len(table.counts):
            raise InvalidOptionError(
                f"no {name} board is {distance} moves from this goal; the most is {len(table.counts) - 1}"
            )
        tiles = frame.tiles(generator.choice(table.layer(distance)))
        return Board._of(tiles, goal_of(solved)), None

    dice = dice_from(generator)
    if distance <= measured.SHORT:
        return measured.walk_out(solved, distance, measured.short_solution, dice)
    if reach := measured.reach_of(solved._problem):
        if distance > reach.greatest:
            raise InvalidOptionError(
                f"a distance of {distance} is out of reach on {name}; the limit there is {reach.greatest}"
            )
        if distance < reach.common:
            return measured.walk_out(solved, distance, measured.shortest_solution, dice)
        return measured.draw(solved, distance, generator)
    if distance > walks.MAX_LENGTH:
        raise InvalidOptionError(
            f"a distance of {distance} is out of reach; the limit is {walks.MAX_LENGTH:,}"
        )
    reached = walks.rise(solved, distance, dice)
    if isinstance(reached, int):
        raise InvalidOptionError(
            f"a distance of {distance} is out of reach on {name}, where this scramble got to {reached}; "
            "ask for less, or take a random board"
        )
    return reached
