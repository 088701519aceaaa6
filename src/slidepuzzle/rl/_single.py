"""The environment of one board."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np

from slidepuzzle._model.cells import ShapeLike
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._runtime.options import Array, as_count, brief
from slidepuzzle.board import Board
from slidepuzzle.errors import IllegalMoveError
from slidepuzzle.moves import Move
from slidepuzzle.rl._base import Base
from slidepuzzle.rl._boards import (
    ACTIONS,
    DEFAULT_DEPTH,
    RENDER_FPS,
    RENDER_MODES,
    STEP_REWARD,
    Boards,
    Depth,
    as_render_mode,
    as_reset_options,
)
from slidepuzzle.rl._streams import streams_in


class SlidePuzzleEnv(Base, gymnasium.Env[Array, Any]):
    """One board to solve, at a reward of -1 a step. ``gymnasium.make`` adds the step limit.

    :param shape: a side or (rows, columns).
    :param goal: as for :class:`~slidepuzzle.Board`.
    :param scramble_depth: the number of random moves from the goal to a start, or ``"uniform"``.
    :param render_mode: ``"ansi"`` or ``"rgb_array"``.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        *,
        shape: ShapeLike = 4,
        goal: GoalLike = None,
        scramble_depth: Depth = DEFAULT_DEPTH,
        render_mode: str | None = None,
    ) -> None:
        self._boards = Boards(1, shape, goal, scramble_depth)
        self.render_mode = as_render_mode(render_mode)
        self.observation_space = self._boards.space()
        self.action_space = gymnasium.spaces.Discrete(len(Move))

    @property
    def board(self) -> Board:
        """The board as it stands, with its goal."""
        return self._boards.board(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode. The options are ``"scramble_depth"``, which lasts, and a first ``"board"``."""
        options = as_reset_options(options, "scramble_depth", "board")
        seed = None if seed is None else as_count("seed", seed, least=0)
        start = self._boards.as_start(options["board"]) if "board" in options else None
        self.scramble_depth = options.get("scramble_depth", self.scramble_depth)
        super().reset(seed=seed)
        with streams_in(self.np_random, 1) as streams:
            if seed is not None:
                streams[0] = seed % 2**64
            if start is None:
                self._boards.scramble(np.zeros(1, np.int64), streams)
            else:
                self._boards.place(0, start)
        return self._boards.observations()[0], self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Move a tile up (0), down (1), left (2) or right (3). An illegal move only costs a step."""
        number = np.asarray(action)
        if number.shape or number.dtype.kind not in "iu" or not 0 <= int(number) < len(Move):
            raise IllegalMoveError(f"an action is {ACTIONS}, not {brief(action)}")
        self._boards.move(number.reshape(1))
        return (
            self._boards.observations()[0],
            STEP_REWARD,
            bool(self._boards.solved()[0]),
            False,
            self._info(),
        )

    def action_masks(self) -> Array:
        """Four booleans: which actions move a tile."""
        return self._boards.masks().reshape(-1).astype(np.bool_)

    def render(self) -> Any:
        """The board as text or as an RGB array; None without a ``render_mode``."""
        return None if self.render_mode is None else self._boards.render(0, self.render_mode)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._boards.masks()[0]}
