"""What both forms of the environment share."""

from __future__ import annotations

import sys
from typing import Any

import gymnasium
import numpy as np

from slidepuzzle._model import frame, goals
from slidepuzzle.rl import _episodes_kernel
from slidepuzzle.rl._boards import Boards, Depth, as_depth
from slidepuzzle.rl._streams import ManyStreams

_DEPTH = "scramble_depth"

for _name, _module in (
    ("_geometry.goals", goals),
    ("_geometry.frame", frame),
    ("_kernels.episodes", _episodes_kernel),
):
    sys.modules[f"slidepuzzle.{_name}"] = _module  # as the pickles of 0.2.0 name them


class Base:
    _boards: Boards
    _np_random: np.random.Generator | None

    @property
    def scramble_depth(self) -> Depth:
        """The depth of the episodes to come. It can be set at any time, on any wrapper too."""
        return self._boards.depth

    @scramble_depth.setter
    def scramble_depth(self, depth: Depth) -> None:
        self._boards.depth = as_depth(depth)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """0.2.0 kept the streams apart from the generator."""
        getattr(super(), "__setstate__", vars(self).update)(state)  # a subclass may add EzPickle
        if vars(self._boards).pop("_generator", None):
            self._np_random = np.random.Generator(ManyStreams(None, self._boards._state.streams))


class _DepthOfWrapper:
    """Stable-Baselines3's ``set_attr`` assigns to the outermost wrapper, which passes nothing on.

    So Gymnasium's wrappers get this one attribute. Round any other environment it is a plain one.
    """

    def __get__(self, wrapper: Any, _: type) -> Any:
        if wrapper is None:
            return self
        if _passes_on(wrapper):
            return wrapper.env.scramble_depth
        if _DEPTH in vars(wrapper):
            return vars(wrapper)[_DEPTH]
        raise AttributeError(f"this wrapper has no attribute {_DEPTH!r}")

    def __set__(self, wrapper: Any, depth: Any) -> None:
        if _passes_on(wrapper):
            wrapper.env.scramble_depth = depth
        else:
            vars(wrapper)[_DEPTH] = depth

    def __delete__(self, wrapper: Any) -> None:
        vars(wrapper).pop(_DEPTH, None)


def _passes_on(wrapper: Any) -> bool:
    """Whether it wraps our environment, and took no depth of its own before it did."""
    return isinstance(getattr(wrapper, "unwrapped", None), Base) and _DEPTH not in vars(wrapper)


for _class in gymnasium.Wrapper, gymnasium.vector.VectorWrapper:
    setattr(_class, _DEPTH, _DepthOfWrapper())
