"""Sliding-tile puzzles: boards, optimal and near-optimal solvers, games and a heuristics lab."""

from slidepuzzle import games, grid, heuristics, parity, render
from slidepuzzle._version import __version__
from slidepuzzle.board import Board
from slidepuzzle.errors import (
    FileFormatError,
    IllegalMoveError,
    InvalidBoardError,
    InvalidOptionError,
    MissingExtraError,
    PuzzleError,
    SearchLimitError,
    UnsolvableError,
)
from slidepuzzle.formats.reader import read_boards
from slidepuzzle.moves import Move, Moves
from slidepuzzle.scrambling.policy import scramble
from slidepuzzle.search.astar import a_star
from slidepuzzle.search.background import Job, solve_in_background
from slidepuzzle.search.beam import beam_search
from slidepuzzle.search.ida import ida_star, optimal_solutions
from slidepuzzle.search.many import solve_many
from slidepuzzle.search.prepare import prepare
from slidepuzzle.search.shortening import shorten
from slidepuzzle.search.solution import Progress, Solution, Stats
from slidepuzzle.search.solve import solve

__all__ = [
    "Board",
    "FileFormatError",
    "IllegalMoveError",
    "InvalidBoardError",
    "InvalidOptionError",
    "Job",
    "MissingExtraError",
    "Move",
    "Moves",
    "Progress",
    "PuzzleError",
    "SearchLimitError",
    "Solution",
    "Stats",
    "UnsolvableError",
    "__version__",
    "a_star",
    "beam_search",
    "games",
    "grid",
    "heuristics",
    "ida_star",
    "optimal_solutions",
    "parity",
    "prepare",
    "read_boards",
    "render",
    "scramble",
    "shorten",
    "solve",
    "solve_in_background",
    "solve_many",
]
