"""Checking a heuristic against exact distances."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from slidepuzzle._engines.estimates.evaluator import Evaluator
from slidepuzzle._engines.estimates.layout import TOLERANCE
from slidepuzzle._model.cells import Geometry, ShapeLike, as_shape
from slidepuzzle._model.directions import DOWN, LEFT, RIGHT, UP
from slidepuzzle._model.goals import Goal, GoalLike
from slidepuzzle._runtime.options import Array, RngLike, as_board_count, as_count, as_rng
from slidepuzzle._runtime.text import printable
from slidepuzzle._tables.exact import MAX_CELLS as MAX_EXACT_CELLS
from slidepuzzle.board import Board, read_goal
from slidepuzzle.heuristics.base import HeuristicLike
from slidepuzzle.heuristics.default import as_heuristic
from slidepuzzle.lab.labelling import beside
from slidepuzzle.lab.training import every_board, solved_sample

_SAMPLES = 5000
_SAMPLED_CELLS = 1 << 22
_BATCH = 1 << 14


class Jump(NamedTuple):
    """Two boards one move apart, and their values."""

    board: Board
    value: float
    neighbour: Board
    neighbour_value: float


@dataclass(frozen=True, repr=False)
class Verdict:
    """What :func:`verify` found. A sample can refute a property, but cannot prove it."""

    heuristic: str
    """The heuristic's name."""
    exhaustive: bool
    """Whether every solvable board was checked."""
    checked: int
    """The number of boards."""
    max_distance: int
    """The distance of the furthest of them."""
    overestimates: int
    """The boards whose value is above their distance."""
    worst: Board | None
    """The board whose value is furthest above its distance; of several, the nearest to the goal."""
    worst_value: float | None
    """Its value."""
    worst_distance: int | None
    """Its distance."""
    jumps: int
    """The pairs of boards, one move apart, whose values differ by more than 1."""
    worst_jump: Jump | None
    """The pair that differs most: ``(board, value, neighbour, neighbour_value)``."""

    @property
    def admissible(self) -> bool:
        """Whether no checked board is overestimated."""
        return not self.overestimates

    @property
    def consistent(self) -> bool:
        """Whether no checked move changes the value by more than 1, and no board is overestimated."""
        return not self.jumps and self.admissible

    def __repr__(self) -> str:
        scope = f"all {self.checked:,} boards"
        if not self.exhaustive:
            scope = f"a sample of {self.checked:,} boards, up to {self.max_distance} moves from the goal"
        holds = "" if self.exhaustive else " on this sample, which is no proof"
        lines = [f"{printable(self.heuristic)}, on {scope}:", f"admissible{holds}"]
        if self.worst is not None:
            lines[1] = (
                f"not admissible: it overestimates {self.overestimates:,}, worst on {self.worst.format()} "
                f"({self.worst_value:g} against {self.worst_distance})"
            )
        if self.worst_jump is None:
            lines.append(f"consistent{holds}" if self.admissible else "no move changes it by more than 1")
        else:
            board, value, neighbour, after = self.worst_jump
            lines.append(
                f"not consistent: {self.jumps:,} moves change it by more than 1, worst from "
                f"{board.format()} ({value:g}) to {neighbour.format()} ({after:g})"
            )
        return "\n  ".join(lines)


def verify(
    heuristic: HeuristicLike,
    shape: ShapeLike,
    *,
    goal: GoalLike = None,
    samples: int | None = None,
    rng: RngLike = 0,
) -> Verdict:
    """Check that a heuristic is admissible and consistent. Floats may err by a thousandth of a move.

    Up to 10 cells every board and move is checked. Above that, a sample is: boards along optimal
    solutions, and all moves from them.

    :param samples: the boards in the sample; by default 5,000, and fewer on very large shapes. At most
        10,000,000, and a billion tiles in all.
    """
    chosen, target = as_heuristic(heuristic), read_goal(goal, as_shape(shape))
    evaluate = partial(values_of, chosen._bind(target), target)
    tiles, distances = reference_boards(target, samples, rng)
    exhaustive = target.tiles.size <= MAX_EXACT_CELLS
    values = evaluate(tiles)
    excess = values - distances
    worst = int(np.lexsort((distances, -excess))[0])
    refuted = excess[worst] > TOLERANCE

    jumps, worst_jump, widest = 0, None, 1 + TOLERANCE
    value_of = _look_up(tiles, values) if exhaustive else evaluate
    for direction in (RIGHT, DOWN) if exhaustive else (UP, LEFT, RIGHT, DOWN):
        origins, _, moved = beside(tiles.reshape(len(tiles), -1), Geometry(*target.shape, 0), direction)
        after = value_of(moved.reshape(-1, *target.shape))
        gaps = abs(after - values[origins])
        jumps += int((gaps > 1 + TOLERANCE).sum())
        if gaps.max(initial=0) > widest:
            at, widest = gaps.argmax(), gaps.max()
            board, neighbour = Board._of(tiles[origins[at]], target), Board._of(moved[at], target)
            worst_jump = Jump(board, values[origins[at]].item(), neighbour, after[at].item())
    return Verdict(
        heuristic=chosen.name,
        exhaustive=exhaustive,
        checked=len(tiles),
        max_distance=int(distances.max()),
        overestimates=int((excess > TOLERANCE).sum()),
        worst=Board._of(tiles[worst], target) if refuted else None,
        worst_value=values[worst].item() if refuted else None,
        worst_distance=int(distances[worst]) if refuted else None,
        jumps=jumps,
        worst_jump=worst_jump,
    )


def reference_boards(goal: Goal, samples: int | None, rng: RngLike) -> tuple[Array, Array]:
    """The tiles and distances of every board of a small shape, or else of a sample."""
    cells, generator = goal.tiles.size, as_rng(rng)
    count = min(_SAMPLES, _SAMPLED_CELLS // cells) if samples is None else as_count("samples", samples)
    if cells <= MAX_EXACT_CELLS:
        return every_board(goal)
    return solved_sample(goal, as_board_count("samples", count, cells), None, generator)


def values_of(evaluator: Evaluator, goal: Goal, tiles: Array) -> Array:
    """The values of many boards, in batches that a user's function can hold."""
    parts = [tiles[start : start + _BATCH] for start in range(0, len(tiles), _BATCH)] or [tiles]
    return np.concatenate([evaluator.values(goal.frame.labels(part)) for part in parts])


def _look_up(tiles: Array, values: Array) -> Callable[[Array], Array]:
    """A function that finds the values of boards among these, so that none is evaluated twice."""
    weights = (tiles[0].size ** np.arange(tiles[0].size, dtype=np.int64)).reshape(tiles.shape[1:])
    keys = np.tensordot(tiles, weights)
    order = keys.argsort()
    sorted_keys, sorted_values = keys[order], values[order]
    return lambda boards: sorted_values[sorted_keys.searchsorted(np.tensordot(boards, weights))]
