"""Choose, for one board and bound, the direction and the views whose sampled tree is cheapest.

Undoing a solution of the *inverse* board (the goal, with the board as its goal) solves the board, and the
two trees can differ tenfold. So can the trees of two partitions.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from slidepuzzle._options import Array
from slidepuzzle.board import Board
from slidepuzzle.moves import Moves
from slidepuzzle.search.subtrees import Problem
from slidepuzzle.tables.partitions import Partition

_MOST_VIEWS = 6
_LEAST_SAMPLE, _LARGEST_SAMPLE = 200, 3000
_NODES_A_SAMPLED_NODE = 150_000  # keeps the samples of a whole choice near 5% of the iteration


class Side(NamedTuple):
    """A board, or its inverse."""

    board: Board
    inverse: bool

    @classmethod
    def of(cls, board: Board, inverse: bool) -> Side:
        return cls(Board(board.goal.tiles, goal=board.tiles) if inverse else board, inverse)

    def problem(self, partitions: tuple[Partition, ...], automaton_depth: int) -> Problem:
        frame = self.board._goal.frame
        return Problem(frame.geometry, frame.labels(self.board.tiles), partitions, automaton_depth)

    def moves(self, directions: Array) -> Moves:
        """The solution of the original board."""
        moves = self.board._goal.frame.moves(directions)
        return moves.inverse() if self.inverse else moves


class Plan(NamedTuple):
    side: Side
    problem: Problem
    nodes: float
    """The estimated size of the iteration."""

    @property
    def seconds(self) -> float:
        """A rough time on one core. Each view adds a look-up for every node that the others let through."""
        return self.nodes * (25e-9 + 17e-9 * len(self.problem.partitions))


def sample_size(nodes: float) -> int:
    return int(min(max(nodes / _NODES_A_SAMPLED_NODE, _LEAST_SAMPLE), _LARGEST_SAMPLE))


def estimate(side: Side, problem: Problem, bound: int, sample: int) -> Plan:
    with problem.tree() as tree:
        return Plan(side, problem, tree.estimate(tree.root(problem.labels), bound, sample))


def choose_views(side: Side, offered: Problem, bound: int, sample: int, check: Callable[[], None]) -> Plan:
    """Add the best of the offered partitions, one at a time, while that pays."""

    def trial(partitions: tuple[Partition, ...]) -> Plan:
        check()
        return estimate(side, offered._replace(partitions=partitions), bound, sample)

    best: Plan | None = None
    rest = list(offered.partitions)
    chosen: tuple[Partition, ...] = ()
    while rest and len(chosen) < _MOST_VIEWS:
        trials = sorted((trial((*chosen, partition)) for partition in rest), key=lambda plan: plan.nodes)
        if best is not None and trials[0].seconds >= best.seconds:
            break
        best, chosen = trials[0], trials[0].problem.partitions
        rest = [plan.problem.partitions[-1] for plan in trials[1 : max(4, len(trials) * 2 // 3)]]
    assert best is not None
    return best
