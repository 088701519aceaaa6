"""Each board draws its starts from its own *stream*, a 64-bit state that the kernel advances.

The streams are kept inside the state of the environment's ``np_random``, so restoring that repeats the
starts.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from slidepuzzle._runtime.options import Array
from slidepuzzle.errors import InvalidOptionError

_PLAIN_STATE: Any = vars(np.random.PCG64)["state"]


class ManyStreams(np.random.PCG64):
    """The usual bit generator, with the streams of many boards as a further part of its state."""

    def __init__(self, seed: Any = None, streams: Any = ()) -> None:
        super().__init__(seed)
        self.streams = np.array(streams, np.uint64)

    @property
    def state(self) -> Any:
        return {**_PLAIN_STATE.__get__(self), "streams": self.streams.tolist()}

    @state.setter
    def state(self, state: Any) -> None:
        _PLAIN_STATE.__set__(self, {**state, "bit_generator": type(self).__name__})
        self.streams = np.array(state.get("streams", ()), np.uint64)

    def __reduce__(self) -> Any:
        return ManyStreams, (self.seed_seq,), self.state


@contextlib.contextmanager
def streams_in(generator: np.random.Generator, count: int) -> Iterator[Array]:
    """The streams of so many boards. What is written to them lasts, if the generator has room for it."""
    bits = generator.bit_generator
    if isinstance(bits, ManyStreams) and len(bits.streams):
        if len(bits.streams) != count:
            raise InvalidOptionError(f"np_random has the state of {len(bits.streams)} boards, not of {count}")
        yield bits.streams
    elif isinstance(bits, np.random.PCG64) and count == 1:  # any 128 bits are a state, and we take half
        state: Any = bits.state
        high, low = divmod(state["state"]["state"], 2**64)
        yield (streams := np.array([low], np.uint64))
        state["state"]["state"] = high << 64 | int(streams[0])
        bits.state = state
    else:
        yield generator.integers(2**64, size=count, dtype=np.uint64)
