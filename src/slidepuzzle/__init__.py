"""Sliding-tile puzzles: boards, optimal and near-optimal solvers, games and a heuristics lab."""

import importlib as _importlib
import typing as _typing

from slidepuzzle._version import __version__ as __version__

if _typing.TYPE_CHECKING:
    from slidepuzzle import errors as _errors
    from slidepuzzle import games as games
    from slidepuzzle import grid as grid
    from slidepuzzle import heuristics as heuristics
    from slidepuzzle import lab as lab
    from slidepuzzle import parity as parity
    from slidepuzzle import render as render
    from slidepuzzle.blocks import Blocks as Blocks
    from slidepuzzle.board import Board as Board
    from slidepuzzle.board import read_boards as read_boards
    from slidepuzzle.errors import FileFormatError as FileFormatError
    from slidepuzzle.errors import IllegalMoveError as IllegalMoveError
    from slidepuzzle.errors import InvalidBoardError as InvalidBoardError
    from slidepuzzle.errors import InvalidOptionError as InvalidOptionError
    from slidepuzzle.errors import MissingExtraError as MissingExtraError
    from slidepuzzle.errors import PlatformError as PlatformError
    from slidepuzzle.errors import PuzzleError as PuzzleError
    from slidepuzzle.errors import UnsolvableError as UnsolvableError
    from slidepuzzle.moves import Move as Move
    from slidepuzzle.moves import Moves as Moves
    from slidepuzzle.moves import Shift as Shift
    from slidepuzzle.progress import Progress as Progress
    from slidepuzzle.progress import Stats as Stats
    from slidepuzzle.puzzle import Puzzle as Puzzle
    from slidepuzzle.puzzle import read_puzzles as read_puzzles
    from slidepuzzle.search.algorithms import a_star as a_star
    from slidepuzzle.search.algorithms import beam_search as beam_search
    from slidepuzzle.search.algorithms import bidirectional as bidirectional
    from slidepuzzle.search.algorithms import breadth_first as breadth_first
    from slidepuzzle.search.algorithms import greedy as greedy
    from slidepuzzle.search.algorithms import ida_star as ida_star
    from slidepuzzle.search.algorithms import optimal_solutions as optimal_solutions
    from slidepuzzle.search.background import Job as Job
    from slidepuzzle.search.background import solve_in_background as solve_in_background
    from slidepuzzle.search.many import iter_solutions as iter_solutions
    from slidepuzzle.search.many import solve_many as solve_many
    from slidepuzzle.search.prepare import prepare as prepare
    from slidepuzzle.search.review import Review as Review
    from slidepuzzle.search.review import review as review
    from slidepuzzle.search.scrambling.levels import levels as levels
    from slidepuzzle.search.scrambling.scramble import scramble as scramble
    from slidepuzzle.search.shorten import shorten as shorten
    from slidepuzzle.search.solution import Solution as Solution
    from slidepuzzle.search.solve import solve as solve

    class SearchLimitError(_errors.SearchLimitError):
        """``errors`` stands below ``Solution``, and so cannot name it."""

        best: Solution | None

else:  # each name is imported on first use, so that the command line starts without NumPy
    _SUBMODULES = ("games", "grid", "heuristics", "lab", "parity", "render")
    _NAMES = {
        "blocks": ("Blocks",),
        "board": ("Board", "read_boards"),
        "errors": (
            "FileFormatError",
            "IllegalMoveError",
            "InvalidBoardError",
            "InvalidOptionError",
            "MissingExtraError",
            "PlatformError",
            "PuzzleError",
            "SearchLimitError",
            "UnsolvableError",
        ),
        "moves": ("Move", "Moves", "Shift"),
        "progress": ("Progress", "Stats"),
        "puzzle": ("Puzzle", "read_puzzles"),
        "search.algorithms": (
            "a_star",
            "beam_search",
            "bidirectional",
            "breadth_first",
            "greedy",
            "ida_star",
            "optimal_solutions",
        ),
        "search.background": ("Job", "solve_in_background"),
        "search.many": ("iter_solutions", "solve_many"),
        "search.prepare": ("prepare",),
        "search.review": ("Review", "review"),
        "search.scrambling.levels": ("levels",),
        "search.scrambling.scramble": ("scramble",),
        "search.shorten": ("shorten",),
        "search.solution": ("Solution",),
        "search.solve": ("solve",),
    }
    _MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = sorted([*_SUBMODULES, *_MODULE_OF])

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return _importlib.import_module(f"{__name__}.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
