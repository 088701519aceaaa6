"""The fitted score of a beam over a whole floor, as the tables that the kernel reads."""

from __future__ import annotations

import functools
import math
from importlib import resources
from typing import Literal, NamedTuple

import numpy as np

from slidepuzzle._engines.beams.floor import CLOSED, Floor
from slidepuzzle._engines.beams.pair_terms import BLANK_WAY, KINDS, OPPOSITES, WAYS, View, pair_terms, view
from slidepuzzle._engines.beams.scores_kernel import GROUP, Fitted
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.memory import in_memory, remember
from slidepuzzle._runtime.options import Array

MAX_CELLS, OPEN_CELLS = 256, 64
_SECONDS_TO_LOAD = 0.02


class PairScore(NamedTuple):
    """The fitted weights, for any floor."""

    changes: Array
    """``[a tile's way, a kind, the other's way]``: what the pair costs more than with the blank for the
    tile; or if the other is the blank, just what it costs. A further kind costs nothing."""
    singles: Array
    distances: Array
    """The step, square and cross of ``Weights``; and below them, their slopes in ``View.scale``."""
    move: int
    """For one move in the mean of a pattern database's partitions."""

    def on(self, seen: View, home: int, distance_weight: float = 1.0) -> Fitted:
        """``distance_weight`` makes it care so much more for the farthest tiles."""
        weights = np.rint((1, seen.scale / 4) @ self.distances * (1, distance_weight, 1)).astype(np.int32)
        costs = self.singles.take(seen.terms).sum(axis=0, dtype=np.int32)
        costs += (weights[:, None, None] * seen.distances).sum(axis=0, dtype=np.int32)
        first, second, kind = seen.pairs.T
        counts = np.bincount(first, minlength=len(costs))
        starts = np.append(0, (counts + -counts % GROUP).cumsum()).astype(np.int32)
        others, kinds = np.ones(starts[-1], np.uint16), np.full(starts[-1], len(KINDS) * WAYS, np.uint16)
        places = (
            np.arange(len(first), dtype=np.int64) + (starts[1:] - (-counts % GROUP) - counts.cumsum())[first]
        )
        others[places], kinds[places] = 2 * second + 1, kind * WAYS
        return Fitted(
            costs - costs[:, home, None], seen.away, seen.ways, others, kinds, starts, self.changes, BLANK_WAY
        )


class PairTable(NamedTuple):
    """A ``Need``: the weights that were fitted for some floors."""

    floors: Literal["any", "walls", "open", "tables"]
    """``"open"`` is for small boards, and ``"tables"`` for up to 25 cells, beside a pattern database."""

    @classmethod
    def of(cls, floor: Floor, with_tables: bool = False) -> PairTable:
        if CLOSED in floor.goal:
            return cls("walls")
        is_small_board = len(set(floor.goal)) == len(floor.goal) <= OPEN_CELLS
        return cls("tables" if with_tables else "open" if is_small_board else "any")

    def load(self, check: Check, threads: int = 1) -> PairScore:
        def read() -> PairScore:
            with resources.files(__package__).joinpath(self.file_name).open("rb") as file:
                return tabulate(np.load(file)["weights"])

        return remember(self, read)

    def seconds_to_load(self) -> float:
        return 0.0 if in_memory(self) else _SECONDS_TO_LOAD

    @property
    def file_name(self) -> str:
        return f"pairs_{self.floors}.npz"


cached_view = functools.lru_cache(maxsize=32)(view)


def pair_costs(weights: Array) -> tuple[Array, Array]:
    """``[way, way, kind]``: the cost of a pair; and the weights that follow those of the pairs' terms."""
    costs = np.zeros((WAYS, WAYS, len(KINDS)), weights.dtype)
    for cases, columns, shape in pair_terms():
        table, weights = np.split(weights, [math.prod(shape)])
        costs += table.reshape(shape).take(columns, axis=1).take(cases, axis=0)
    return costs + costs.take(OPPOSITES, axis=2).transpose(1, 0, 2), weights


def tabulate(weights: Array) -> PairScore:
    """``weights`` has those of the pairs, of the single cells, of the distances, and last ``move``."""
    changes, rest = pair_costs(weights)
    changes[:BLANK_WAY, :BLANK_WAY] -= changes[BLANK_WAY, :BLANK_WAY]
    padded = np.zeros((WAYS, len(KINDS) + 1, WAYS), np.int16)
    padded[:, :-1] = changes.transpose(0, 2, 1)
    return PairScore(padded, rest[:-7], rest[-7:-1].reshape(2, 3), int(rest[-1]))
