"""Plain-Python references that share no code with the library."""

from collections import deque
from functools import cache

TILE_OFFSETS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def flat(board):
    return tuple(board.tiles.ravel().tolist())


def replay(board, moves):
    """The flat tiles after the moves; an illegal move fails the test."""
    rows, columns = board.shape
    cells = list(flat(board))
    row, column = divmod(cells.index(0), columns)
    for letter in str(moves):
        blank = row * columns + column
        row, column = row - TILE_OFFSETS[letter][0], column - TILE_OFFSETS[letter][1]
        assert 0 <= row < rows
        assert 0 <= column < columns
        cells[blank], cells[row * columns + column] = cells[row * columns + column], 0
    return tuple(cells)


def solves(board, moves):
    return replay(board, moves) == flat(board.goal)


def successors(cells, columns):
    blank = cells.index(0)
    for other in (blank - columns, blank + columns, blank - 1, blank + 1):
        if 0 <= other < len(cells) and (
            other // columns == blank // columns or other % columns == blank % columns
        ):
            child = list(cells)
            child[blank], child[other] = child[other], 0
            yield tuple(child)


@cache
def distances(goal, columns):
    """Breadth-first search: the distance of every flat board that can reach the flat ``goal``."""
    found = {goal: 0}
    queue = deque([goal])
    while queue:
        cells = queue.popleft()
        for child in successors(cells, columns):
            if child not in found:
                found[child] = found[cells] + 1
                queue.append(child)
    return found


def distance(board):
    return distances(flat(board.goal), board.shape[1])[flat(board)]
