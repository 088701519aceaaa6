"""The boards behind both forms of the environment."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box

from slidepuzzle import render
from slidepuzzle._model.cells import ShapeLike, as_shape, neighbours
from slidepuzzle._model.directions import OFFSETS
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.solvability import require_possible
from slidepuzzle._runtime.options import Array, as_board_count, as_choice, brief, is_integer
from slidepuzzle.board import Board, read_goal
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError
from slidepuzzle.moves import Move
from slidepuzzle.rl import _episodes_kernel as episodes

Depth: TypeAlias = int | Literal["uniform"]

DEFAULT_DEPTH = 20
MAX_DEPTH = 1_000_000
STEP_REWARD = -1.0
RENDER_MODES = ("ansi", "rgb_array")
RENDER_FPS = 4
ACTIONS = "0 (up), 1 (down), 2 (left) or 3 (right)"
_SWAPS_A_SLICE = 1_000_000
_BLANK_DIRECTIONS = [OFFSETS.index(move.inverse().offset) for move in Move]


def as_depth(value: object) -> Depth:
    if isinstance(value, str) and value == "uniform":
        return "uniform"
    if is_integer(value) and 1 <= value <= MAX_DEPTH:
        return int(value)
    raise InvalidOptionError(
        f"scramble_depth must be a whole number from 1 to {MAX_DEPTH:,} or 'uniform', not {brief(value)}"
    )


def as_render_mode(mode: str | None) -> str | None:
    return None if mode is None else as_choice("render_mode", mode, RENDER_MODES)


def as_reset_options(options: dict[str, Any] | None, *names: str) -> dict[str, Any]:
    for name in options or ():
        as_choice("an option of reset", name, names)
    return options or {}


class Boards:
    """Boards of one shape and goal."""

    def __init__(self, count: int, shape: ShapeLike, goal: GoalLike, depth: Depth) -> None:
        self.shape = as_shape(shape)
        self.depth = as_depth(depth)
        self._goal = read_goal(goal, self.shape)
        self._cells = self._goal.tiles.size
        self.count = as_board_count("num_envs", count, self._cells)
        self._state = episodes.State(
            tiles=np.zeros((self.count, self._cells), np.int32),
            blanks=np.zeros(self.count, np.int64),
            misplaced=np.zeros(self.count, np.int64),
            streams=np.zeros(0, np.uint64),
            goal=self._goal.tiles.flatten(),
            sources=neighbours(*self.shape).take(_BLANK_DIRECTIONS, axis=1),
            home=int(self._goal.cell_of[0]),
            columns=self.shape[1],
        )
        self._legal = (self._state.sources >= 0).astype(np.int8)
        self.started = False

    def space(self) -> Box:
        """The observations of one board."""
        return Box(0, self._cells - 1, self.shape, np.int32)

    def as_start(self, tiles: Any) -> Board:
        """A user's board, if an episode can start from it."""
        goal = Board._of(self._goal.tiles, self._goal)
        board = Board(tiles)
        if board.shape != self.shape:
            raise InvalidBoardError(f"the board's shape is {board.shape}, and the environment's {self.shape}")
        if isinstance(tiles, Board) and tiles.goal != goal:
            raise InvalidBoardError("the board's goal is not the environment's; see Board.with_goal")
        board = Board(board, goal=goal)
        if board.is_solved():
            raise InvalidBoardError("the board is solved already, so an episode cannot start from it")
        require_possible(board._problem)
        return board

    def place(self, index: int, board: Board) -> None:
        tiles = board.tiles.ravel()
        self._state.tiles[index] = tiles
        self._state.blanks[index] = tiles.argmin()
        self._state.misplaced[index] = np.count_nonzero(tiles != self._state.goal)
        self.started = True

    def scramble(self, indexes: Array, streams: Array) -> None:
        state = self._state._replace(streams=streams)
        depth = episodes.UNIFORM if self.depth == "uniform" else self.depth
        size = max(1, _SWAPS_A_SLICE // (depth + self._cells))
        for first in range(0, len(indexes), size):
            episodes.scramble(state, indexes[first : first + size].astype(np.int64), depth)
        self.started = True

    def move(self, actions: Array) -> None:
        self.require_started()
        episodes.move(self._state, actions.astype(np.int64))

    def require_started(self) -> None:
        if not self.started:
            raise ResetNeeded("there is no board yet: call reset first")

    def observations(self) -> Array:
        return self._state.tiles.reshape(self.count, *self.shape).copy()

    def solved(self) -> Array:
        solved: Array = self._state.misplaced == 0
        return solved

    def masks(self) -> Array:
        self.require_started()
        return self._legal.take(self._state.blanks, axis=0)

    def board(self, index: int) -> Board:
        self.require_started()
        return Board._of(self._state.tiles[index], self._goal)

    def render(self, index: int, mode: str) -> Any:
        board = self.board(index)
        return render.text(board) if mode == "ansi" else np.array(render.image(board).convert("RGB"))
