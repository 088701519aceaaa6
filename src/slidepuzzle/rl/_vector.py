"""The environment of many boards, stepped together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from slidepuzzle._model.cells import ShapeLike
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._runtime.options import Array, as_count, brief, is_integer
from slidepuzzle.errors import IllegalMoveError, InvalidOptionError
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
from slidepuzzle.rl._streams import ManyStreams, streams_in

MAX_EPISODE_STEPS = 200
_NO_LIMIT = 2**63 - 1


class SlidePuzzleVectorEnv(Base, VectorEnv[Array, Any, Array]):
    """Many boards in one array. It plays as a ``SyncVectorEnv`` of :class:`SlidePuzzleEnv` does.

    :param num_envs: the number of boards.
    :param max_episode_steps: the step that truncates an episode. As in ``gymnasium.make``, -1 is no limit
        and None is the default, 200.

    The other options are those of :class:`SlidePuzzleEnv`.
    """

    metadata = {  # noqa: RUF012
        "render_modes": list(RENDER_MODES),
        "render_fps": RENDER_FPS,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        *,
        num_envs: int = 1,
        shape: ShapeLike = 4,
        goal: GoalLike = None,
        scramble_depth: Depth = DEFAULT_DEPTH,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._limit = _as_limit(max_episode_steps)
        self.render_mode = as_render_mode(render_mode)
        self._boards = Boards(num_envs, shape, goal, scramble_depth)
        self.num_envs = self._boards.count
        self.single_observation_space = self._boards.space()
        self.single_action_space = Discrete(len(Move))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._ended: Array = np.zeros(self.num_envs, np.bool_)
        self._seed(None)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start new episodes. Board ``i`` is seeded with ``seed + i``, or with ``seed[i]``.

        The options are ``"scramble_depth"``, which lasts, and a ``"reset_mask"`` of the boards to reset.
        """
        options = as_reset_options(options, "scramble_depth", "reset_mask")
        seeds = self._as_seeds(seed)
        chosen = self._as_mask(options.get("reset_mask"))
        self.scramble_depth = options.get("scramble_depth", self.scramble_depth)
        if is_integer(seed):
            self._seed(int(seed))
        self._restart(chosen, seeds)
        return self._boards.observations(), self._info(chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Make one action on each board. One whose episode ended in the last step is reset instead."""
        self._boards.move(self._as_actions(actions))
        self._steps += 1
        rewards = np.where(self._ended, 0.0, STEP_REWARD)
        if self._ended.any():
            self._restart(self._ended)
        terminated, truncated = self._boards.solved(), self._steps >= self._limit
        self._ended = terminated | truncated
        info = self._info(np.ones(self.num_envs, np.bool_))
        return self._boards.observations(), rewards, terminated, truncated, info

    def action_masks(self) -> Array:
        """Booleans of shape (num_envs, 4): which actions move a tile."""
        return self._boards.masks().astype(np.bool_)

    def render(self) -> tuple[Any, ...] | None:
        """Each board as text or as an RGB array; None without a ``render_mode``."""
        if self.render_mode is None:
            return None
        return tuple(self._boards.render(index, self.render_mode) for index in range(self.num_envs))

    def _seed(self, seed: int | None) -> None:
        """Make ``np_random`` as Gymnasium does, and have it carry on the boards' streams."""
        with streams_in(self.np_random, self.num_envs) as streams:
            super().reset(seed=seed)
        self._np_random = np.random.Generator(ManyStreams(self.np_random_seed, streams))

    def _restart(self, chosen: Array, seeds: Sequence[int | None] = ()) -> None:
        indexes = np.flatnonzero(chosen)
        with streams_in(self.np_random, self.num_envs) as streams:
            for index, seed in enumerate(seeds):
                if seed is not None and chosen[index]:
                    streams[index] = seed % 2**64
            self._boards.scramble(indexes, streams)
        self._steps[indexes] = 0
        self._ended[indexes] = False

    def _info(self, present: Array) -> dict[str, Any]:
        return {"action_mask": self._boards.masks(), "_action_mask": present}

    def _as_actions(self, actions: Any) -> Array:
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"actions must be integers of shape ({self.num_envs},), "
                f"not {array.dtype} of shape {array.shape}"
            )
        if array.min() < 0 or array.max() >= len(Move):
            index = np.argmax((array < 0) | (array >= len(Move)))
            raise IllegalMoveError(f"an action is {ACTIONS}, and actions[{index}] is {array[index]}")
        return array

    def _as_seeds(self, seed: object) -> Sequence[int | None]:
        if seed is None:
            return ()
        if not isinstance(seed, list | tuple):
            first = as_count("seed", seed, least=0)
            return range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise InvalidOptionError(f"a list of seeds must have length {self.num_envs}, not {len(seed)}")
        return [None if each is None else as_count("seed", each, least=0) for each in seed]

    def _as_mask(self, mask: Any) -> Array:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        chosen = np.array(mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InvalidOptionError(
                f"reset_mask must be booleans of shape ({self.num_envs},), not {brief(mask)}"
            )
        if not chosen.all():
            self._boards.require_started()
        return chosen


def _as_limit(steps: int | None) -> int:
    if steps is None:
        return MAX_EPISODE_STEPS
    return (
        _NO_LIMIT
        if is_integer(steps) and steps == -1
        else as_count("max_episode_steps", steps, most=_NO_LIMIT)
    )
