"""The memory of one best-first search of blocks, and its slices."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from slidepuzzle._engines.best_first.graph import BOARD, SLOT_MASK, rehash, rehash_all
from slidepuzzle._engines.blocks import best_kernel as k
from slidepuzzle._engines.blocks import routes
from slidepuzzle._engines.blocks.kinds import Kinds, kinds_of
from slidepuzzle._engines.blocks.placements_kernel import METRICS
from slidepuzzle._engines.blocks.routes_kernel import EXHAUSTED, FOUND, FULL, PAUSED
from slidepuzzle._engines.run import Run
from slidepuzzle._model.block_rules import blocks_problem
from slidepuzzle._model.solvability import unsolvable
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.memory import reserve

A_STAR = k.Priorities(action=1)
_BUCKETS, _SEEN, _FIRST_SLOTS = 1 << 18, 1 << 20, 1 << 12
_WORK_A_SLICE = 200_000


class BestFirst:
    def __init__(self, run: Run, kinds: Kinds, firsts: list[int], weights: k.Priorities, memory: int) -> None:
        self._run, self._kinds, self._weights = run, kinds, weights
        words = -(-len(firsts) // 8)
        self._search = search = k.Search(
            reserve(memory + 8 * 2 * k.SPARE_WORDS, BOARD + words),
            np.zeros(_FIRST_SLOTS, np.int32),
            words,
            np.zeros(_BUCKETS, np.int64),
            np.zeros(_SEEN, np.uint8),
            np.zeros((k.SCRATCH_ROWS, run.problem.tiles.size), np.int64),
            np.zeros(k.REGISTERS, np.int64),
            METRICS[run.problem.metric.name],
        )
        search.nodes[1] = 0
        search.nodes[1, BOARD:].view(np.uint8)[: len(firsts)] = firsts
        pages = search.nodes.size // k.PAGE * k.PAGE
        search.registers[[k.COUNT, k.ROOM, k.PAGES, k.FLOOR]] = 2, _FIRST_SLOTS // 2, pages, k.SPARE_WORDS
        rehash(search, 1, 2)
        run.prove(int(kinds.bounds[kinds.of_block, firsts].sum()))

    @property
    def work(self) -> int:
        return int(self._search.registers[k.WORK])

    def step(self) -> int:
        """Search for a slice, give the run what is found, and return the kernel's reason for stopping."""
        run, search, registers = self._run, self._search, self._search.registers
        before = registers[: k.WORK].copy()
        work = min(_WORK_A_SLICE, self.work + _FIRST_SLOTS)
        status = k.search_best_first(search, self._kinds, self._weights, run.cost, work, run.allowance(work))
        run.spend(*(registers[: k.WORK] - before).tolist())
        if status == FOUND:
            run.offer(routes.path_through(run.problem, search.tops[: registers[k.DEPTH]]))
        if self._weights is A_STAR:
            is_over = status in (FOUND, EXHAUSTED) and run.best is not None
            run.prove(run.cost if is_over else min(run.cost, int(registers[k.LOWEST])))
        if status == EXHAUSTED and run.best is None:
            raise unsolvable()
        return (
            PAUSED if status == FULL and registers[k.COUNT] == registers[k.ROOM] and self._grow() else status
        )

    def _grow(self) -> bool:
        """Make the hash table larger, if the memory that is still unused would hold it."""
        search, registers = self._search, self._search.registers
        count, size = int(registers[k.COUNT]), search.slots.size * (4 if search.slots.size < 1 << 24 else 2)
        if size > SLOT_MASK or registers[k.PAGES] - count * search.nodes.shape[1] < k.SPARE_WORDS + size // 2:
            return False
        registers[[k.ROOM, k.FLOOR]] = size // 2, k.SPARE_WORDS + size // 2
        self._search = search = search._replace(slots=np.zeros(size, np.int32))
        rehash_all(search, count, self._run.check)
        return True


def _examples() -> Iterator[Example]:
    problem = blocks_problem([["A", "_"]], [["_", "A"]], cars=False)
    kinds, _ = kinds_of(problem)
    words = np.zeros((0, 0), np.int64)
    row = words.ravel()
    search = k.Search(words, np.zeros(0, np.int32), 1, row, np.zeros(0, np.uint8), words, row, 0)
    yield k.search_best_first, search, kinds, A_STAR, 0, 0, 0
    yield rehash, search, 0, 0


KERNELS = Kernels(_examples)
