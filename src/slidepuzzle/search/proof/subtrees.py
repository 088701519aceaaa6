"""One iteration of IDA*, split into chunks of subtrees that threads or an executor search.

A bound is exhausted only when every chunk has reported. A chunk whose worker is lost is sent again.
"""

from __future__ import annotations

import contextlib
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from slidepuzzle import _clock
from slidepuzzle._frame import Geometry
from slidepuzzle._options import Array
from slidepuzzle._threads import run_on_threads
from slidepuzzle.search.limits import Run
from slidepuzzle.search.proof.pattern_tree import Tree, borrow
from slidepuzzle.search.remote import results
from slidepuzzle.tables.automaton import automaton
from slidepuzzle.tables.partitions import Partition
from slidepuzzle.tables.store import Tick, no_tick
from slidepuzzle.tables.views import load_views

_LOCAL_CHUNK_NODES = 500_000
_REMOTE_CHUNK_NODES = 2_000_000
_LEAST_CHUNKS_A_THREAD = 8
_LEAST_REMOTE_CHUNKS = 8  # each costs Dask several milliseconds
_MOST_CHUNKS = 8192
_SHARED_ABOVE_NODES = 50_000
_REMOTE_ABOVE_NODES = 3_000_000


class Problem(NamedTuple):
    """A board, and the names of the tables to search it with. It is all that travels to a worker."""

    geometry: Geometry
    labels: Array
    partitions: tuple[Partition, ...]
    automaton_depth: int

    def tree(self, tick: Tick = no_tick) -> contextlib.AbstractContextManager[Tree]:
        views = load_views(self.geometry, self.partitions, tick)
        return borrow(views, automaton(self.geometry.rows, self.geometry.columns, self.automaton_depth, tick))


class Iteration:
    """The search of some subtrees for a solution of at most ``bound`` moves; ``nodes`` estimates its size."""

    def __init__(self, problem: Problem, bound: int, paths: Array, nodes: float) -> None:
        self.problem, self.bound, self.paths, self.nodes = problem, bound, paths, nodes
        self.done = np.zeros(len(paths), np.bool_)
        """The subtrees that are known to hold no solution."""
        self._found: Array | None = None
        self._began = _clock.now()

    def search(
        self, run: Run, threads: int, executor: Executor | None, save: Callable[[], None]
    ) -> Array | None:
        """The path to a subtree that holds a solution, if there is one. ``save`` is called now and then."""
        before = run.expanded

        def tick() -> None:
            save()
            self._report(run, run.expanded - before)

        if executor is not None and self.nodes > _REMOTE_ABOVE_NODES:
            self._on_executor(run, executor, tick)
        else:
            self._on_threads(run, threads if self.nodes > _SHARED_ABOVE_NODES else 1, tick)
        assert self._found is not None or self.done.all()
        return self._found

    def _report(self, run: Run, expanded: int) -> None:
        """Trust the sampled estimate at first, and the share of the subtrees that is done as that grows."""
        share = np.count_nonzero(self.done) / max(len(self.done), 1)
        left = (1 - share) * (self.nodes * (1 - share) + expanded)
        seconds = (_clock.now() - self._began) * left / expanded if expanded else None
        run.check("search", expanded / max(expanded + left, 1), seconds)

    def _chunks(self, nodes_each: int, least: int) -> list[slice]:
        """Each takes every n-th subtree, so that they are about equally hard."""
        count = min(max(int(self.nodes / nodes_each), least), _MOST_CHUNKS, len(self.paths))
        return [slice(first, None, count) for first in range(count)]

    def _record(self, chunk: slice, index: int | None) -> None:
        if index is None:
            self.done[chunk] = True
        else:
            self._found = self.paths[chunk][index]

    def _on_threads(self, run: Run, threads: int, tick: Callable[[], None]) -> None:
        waiting: queue.SimpleQueue[slice] = queue.SimpleQueue()
        for chunk in self._chunks(_LOCAL_CHUNK_NODES, _LEAST_CHUNKS_A_THREAD * threads if threads > 1 else 1):
            waiting.put(chunk)

        def work(number: int, stop: threading.Event) -> None:
            def pause() -> None:
                if stop.is_set():
                    raise _Stopped
                run.check() if number else tick()

            with self.problem.tree() as tree, contextlib.suppress(queue.Empty, _Stopped):
                root = tree.root(self.problem.labels)
                while self._found is None:
                    chunk = waiting.get_nowait()
                    pause()
                    self._record(chunk, tree.search(root, self.paths[chunk].copy(), self.bound, run, pause))
                stop.set()

        run_on_threads(threads, work, tick)

    def _on_executor(self, run: Run, executor: Executor, tick: Callable[[], None]) -> None:
        chunks = self._chunks(_REMOTE_CHUNK_NODES, _LEAST_REMOTE_CHUNKS)
        tasks = ((self.problem, self.paths[chunk].copy(), self.bound) for chunk in chunks)
        with contextlib.closing(results(executor, search_chunk, tasks, tick)) as reports:
            for number, (index, expanded, generated) in reports:
                run.spend(expanded, generated)
                self._record(chunks[number], index)
                if self._found is not None:
                    return


class _Stopped(Exception):
    """Another thread has ended the iteration."""


class _Tally:
    expanded = generated = 0

    def allowance(self, nodes: int) -> int:
        return nodes

    def spend(self, expanded: int, generated: int) -> None:
        self.expanded += expanded
        self.generated += generated


def search_chunk(task: tuple[Problem, Array, int]) -> tuple[int | None, int, int]:
    """What a worker runs, on tables that it builds or loads itself."""
    problem, paths, bound = task
    tally = _Tally()
    with problem.tree() as tree:  # arrays may arrive read-only, which would compile the kernels again
        index = tree.search(tree.root(problem.labels.copy()), paths.copy(), bound, tally, lambda: None)
    return index, tally.expanded, tally.generated
