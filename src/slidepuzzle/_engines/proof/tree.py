"""The search tree of one board under pattern databases: the arrays behind its kernels."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from slidepuzzle._engines.proof import (
    nodes_kernel,
    opening_kernel,
    sample_kernel,
    subtrees_kernel,
)
from slidepuzzle._engines.proof.batch import make_batch
from slidepuzzle._engines.proof.batch_kernel import COLUMNS_BYTES
from slidepuzzle._engines.proof.nodes_kernel import (
    APART,
    MAX_CANDIDATES,
    ROWS_BYTES,
    direction_of,
    row_of,
)
from slidepuzzle._engines.proof.opening_kernel import (
    FLIGHTS,
    MAX_BOARDS,
    MAX_DEPTH,
    Arena,
    Job,
    search_opening,
)
from slidepuzzle._engines.proof.roots_kernel import write_roots
from slidepuzzle._engines.proof.subtrees_kernel import Pool, search_subtrees
from slidepuzzle._model.cells import Geometry
from slidepuzzle._model.directions import END
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.jit.intrinsics import BLOCK
from slidepuzzle._runtime.memory import Spares, aligned
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.database import Database

SLICE = 400_000
_NO_AUTOMATON = np.zeros(0, np.int32)


class NodeCounter(Protocol):
    """The part of a ``Run`` that a search of the tree needs."""

    def allowance(self, nodes: int) -> int: ...
    def spend(self, expanded: int, generated: int) -> None: ...


class Unlimited:
    """A ``NodeCounter`` that only counts."""

    expanded = generated = 0

    def allowance(self, nodes: int) -> int:
        return nodes

    def spend(self, expanded: int, generated: int) -> None:
        self.expanded += expanded
        self.generated += generated


class Tree:
    """Scratch memory for one thread. ``open`` starts a board; ``search`` takes any subtrees of that board."""

    def __init__(self, database: Database, automaton: Array, memory: _Memory) -> None:
        self.database, self.automaton, self._memory, self._arena = database, automaton, memory, memory.arena
        self._batch = make_batch(database, automaton, memory.rows, memory.columns)
        self._rows = ROWS_BYTES // self._batch.row_bytes - MAX_BOARDS
        self._launches: dict[int, Array] = {}

    @property
    def threshold(self) -> int:
        """After ``open``: no solution is shorter than this."""
        return int(self._arena.flights["threshold"][0])

    def open(self, labels: Array, room: int, counter: NodeCounter, check: Check) -> Array | None:
        """Search best first. Return an optimal solution, or None once ``room`` nodes are kept."""
        length = self.open_each(labels[None], room, counter, check).item(0)[0]
        return None if length == opening_kernel.FULL else self.path(0, length).copy()

    def open_each(
        self, boards: Array, room: int, counter: NodeCounter, check: Check, *, every_move: bool = False
    ) -> Array:
        """The same for up to ``MAX_BOARDS`` rows of int32 labels. Return a view of their results."""
        job, counters = self._start(boards, room, every_move), self._memory.counters
        while True:
            flying = search_opening(self._batch, self._arena, job, counter.allowance(SLICE))
            counter.spend(counters.item(opening_kernel.EXPANDED), counters.item(opening_kernel.GENERATED))
            if not flying:
                return self._arena.results[: len(boards)]
            check()

    def _start(self, boards: Array, room: int, every_move: bool) -> Job:
        """Share the rows out among the flights. A node has at most three candidates, and the root four."""
        count = FLIGHTS if len(boards) > 1 else 1
        if count not in self._launches:
            flights = self._launches[count] = np.zeros(FLIGHTS, opening_kernel.FLIGHT)
            flights["board"] = opening_kernel.IDLE
            first = self._rows // count * np.arange(FLIGHTS, dtype=np.int64)
            flights["rows"] = self._batch.row_bytes * (MAX_BOARDS + first)
            flights["stack"] = self._memory.stack.ctypes.data + 3 * 4 * first
            flights["refused"] = self._memory.refused.ctypes.data + 3 * 4 * first
        self._arena.flights.view(np.int64)[:], self._memory.counters[:] = (
            self._launches[count].view(np.int64),
            0,
        )
        write_roots(self._batch, boards, self._memory.thresholds)
        return Job(len(boards), count, min(room, self._rows // count - MAX_CANDIDATES), every_move)

    def path(self, board: int, length: int) -> Array:
        """After ``open_each``: a view of one board's solution."""
        return self._memory.paths[board, :length]

    def frontier(self) -> Array:
        """After an ``open`` that ran out of room: subtrees that hold all that is left, deepest first."""
        flight, memory = self._arena.flights[0], self._memory
        waiting, refused = (
            (flight["top"] - flight["stack"]) // 4,
            (flight["refused_end"] - flight["refused"]) // 4,
        )
        moves, slacks = (
            np.concatenate([memory.stack[at:][:waiting], memory.refused[at:][:refused]]).astype(np.int64)
            for at in (0, APART // 4)
        )
        starts = memory.rows.view(np.int32)[:: BLOCK // 4]  # has the link of a row that begins there
        links, depths = row_of(moves) // BLOCK << 2 | direction_of(moves), nodes_kernel.depth_of(slacks)
        order = np.argsort(-depths, kind="stable")
        links, depths = links[order], depths[order]
        paths = np.full((len(links), depths[0] + 1), END, np.uint8)
        for depth in range(depths[0], -1, -1):
            count = np.count_nonzero(depths >= depth)
            paths[:count, depth] = links[:count] & 3
            links[:count] = starts[links[:count] >> 2] & nodes_kernel.LINK_MASK
        return paths

    def root(self, labels: Array) -> Array:
        """The row of a board, for ``estimate`` and ``search``."""
        write_roots(self._batch, labels[None], self._memory.thresholds)
        return self._memory.rows[: self._batch.row_bytes].copy()

    def estimate(self, root: Array, threshold: int, population: int) -> float:
        """About how many nodes a whole iteration expands, from a sample of this many at each depth."""
        self._memory.rows[: len(root)] = root
        size, weights = (
            min(population, self._rows // (4 * sample_kernel.ROOM)),
            self._memory.refused.view(np.float64),
        )
        return sample_kernel.estimate_tree(self._batch, self._memory.stack, weights, size, threshold)

    def search(
        self, root: Array, paths: Array, threshold: int, counter: NodeCounter, check: Check
    ) -> int | None:
        """Search depth first. Return the index of a subtree with a solution within ``threshold``, if any."""
        self._memory.rows[: len(root)] = root
        counters = np.zeros(subtrees_kernel.COUNTERS, np.int64)
        pool = Pool(self._memory.stack, self._memory.refused, counters)
        while True:
            result = search_subtrees(self._batch, pool, paths, threshold, counter.allowance(SLICE))
            counter.spend(counters.item(subtrees_kernel.EXPANDED), counters.item(subtrees_kernel.GENERATED))
            if result == subtrees_kernel.OVERFLOW:
                raise MemoryError("the search's stack overflowed")
            if result != subtrees_kernel.PAUSED:
                return None if result == subtrees_kernel.EXHAUSTED else result
            check()


class _Memory:
    """Arrays that are reused from search to search. Only the pages that a search touches cost anything."""

    def __init__(self) -> None:
        self.rows, self.columns = aligned(ROWS_BYTES), aligned(COLUMNS_BYTES)
        self.stack, self.refused = (aligned(2 * APART).view(np.uint32) for _ in range(2))
        self.thresholds, self.ranks = np.empty(MAX_BOARDS, np.int64), np.empty(MAX_DEPTH, np.int64)
        self.paths = np.empty((MAX_BOARDS, MAX_DEPTH), np.uint8)
        self.counters = np.zeros(opening_kernel.COUNTERS, np.int64)
        self.arena = Arena(
            np.zeros(FLIGHTS, opening_kernel.FLIGHT),
            np.zeros(MAX_BOARDS, opening_kernel.RESULT),
            thresholds=self.thresholds.ctypes.data,
            paths=self.paths.ctypes.data,
            ranks=self.ranks.ctypes.data,
            counters=self.counters.ctypes.data,
        )


_spares = Spares[Tree]()


def borrow(database: Database, automaton: Array) -> contextlib.AbstractContextManager[Tree]:
    """A tree that no other thread uses."""

    def fit(tree: Tree | None) -> Tree:
        if tree is not None and tree.database is database and tree.automaton is automaton:
            return tree
        return Tree(database, automaton, _Memory() if tree is None else tree._memory)

    return _spares.lend(fit)


def _without_tables() -> contextlib.AbstractContextManager[Tree]:
    """A tree whose arrays have the right types, and which must never be searched."""
    return borrow(Database(Geometry(2, 2, 0), ((), ()), np.zeros((2, 4, 0), np.int64), 0), _NO_AUTOMATON)


def _opening_examples() -> Iterator[Example]:
    with _without_tables() as tree:
        yield search_opening, tree._batch, tree._arena, Job(0, 0, 0, False), 0


def _root_examples() -> Iterator[Example]:
    with _without_tables() as tree:
        yield write_roots, tree._batch, np.zeros((0, 0), np.int32), tree._memory.thresholds


def _subtree_examples() -> Iterator[Example]:
    with _without_tables() as tree:
        words, counters = tree._memory.stack, tree._memory.counters
        yield sample_kernel.estimate_tree, tree._batch, words, np.zeros(0), 0, 0
        yield search_subtrees, tree._batch, Pool(words, words, counters), np.empty((0, 1), np.uint8), 0, 0


OPENING, ROOTS, SUBTREES = map(Kernels, (_opening_examples, _root_examples, _subtree_examples))
