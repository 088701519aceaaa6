"""The frontier and the visited boards of a best-first search."""

from __future__ import annotations

import contextlib
import math
from functools import cache

import numpy as np

from slidepuzzle._engines.best_first import graph as k
from slidepuzzle._engines.best_first import kernel as best_first
from slidepuzzle._engines.estimates.start import Slicer, Start
from slidepuzzle._model.cells import Geometry, distances
from slidepuzzle._runtime.memory import reserve
from slidepuzzle._runtime.options import Array

_BUCKETS = 1 << 18
_BUCKETS_A_MOVE = 64
_BATCH, _GROWTH_SHIFT = 32, 12
_FUNCTION_BATCH = 128
"""The nodes whose children a batched function gets at a time, once the queue has that many."""
_FIRST_BYTES = 64 << 20
"""Only a search that outgrows these reserves all that it may use: Windows commits what is reserved."""
_FIRST_SLOTS = 1 << 9
_FAST_GROWTH_SLOTS = 1 << 24
"""Up to this size the hash table grows eightfold, and then twofold."""
_MAX_LOAD = 0.7
_CALLS_A_SLICE = 16


class Frontier:
    """The nodes of one best-first search, which take real memory only as they are written.

    :param weight: of the heuristic against the moves made. If it is infinite, the search is greedy.
    :param strict: expand one node at a time. That is slower, but the order then depends on nothing but
        the heuristic's values.
    :param repeatable: let no timing bear on the order.
    :param opposite: the other end of a bidirectional search. It gets half of the memory, and each node
        keeps the state of its heuristic too.
    """

    def __init__(
        self,
        start: Start,
        weight: float,
        memory_limit: int,
        *,
        strict: bool = False,
        repeatable: bool = False,
        opposite: Start | None = None,
    ) -> None:
        self._start, self._run, self._memory_limit = start, start.run, memory_limit
        self._memory = memory_limit // 2 if opposite else memory_limit
        self._starts_small = self._memory > 4 * _FIRST_BYTES
        self._root_state = start.state[1:]
        if opposite:  # this root is the other end's goal
            state = opposite.evaluator.measure(opposite.goal_labels[None])[1]
            self._root_state = np.concatenate([self._root_state, state[1:]])
        self._terms = start.evaluator.terms()
        self._slicer = Slicer(start.run, repeatable)
        self.graph = self._new_graph(weight, strict)
        self._add_root()

    def _new_graph(self, weight: float, strict: bool) -> k.Graph:
        start, cells = self._start, self._start.labels.size
        bits = (cells - 1).bit_length()
        word, place = np.divmod(np.arange(cells, dtype=np.int64), 64 // bits)
        words = int(word[-1]) + 1
        # A power of two, so that whole costs stay exact; smaller where the values would not fit the buckets.
        scale = _BUCKETS / 16 / min(max(start.value, start.manhattan, 1), 1e300)
        value_cost = min(float(_BUCKETS_A_MOVE), 2.0 ** math.floor(math.log2(scale)))
        batched = start.evaluator.batched and not strict
        batch = 1 if strict else _FUNCTION_BATCH if batched else _BATCH
        # Of equal costs, the lowest value goes first.
        ties = int(max(value_cost, 1)) - 1 if weight == 1 else 0
        geometry, by_bytes = start.frame.geometry, bits == 4 and self._terms.only_manhattan
        return k.Graph(
            nodes=reserve(
                _FIRST_BYTES if self._starts_small else self._memory, k.BOARD + words + self._root_state.size
            ),
            slots=np.zeros(_FIRST_SLOTS, np.int32),
            sizes=np.zeros(_BUCKETS, np.int32),
            lists=np.empty((_BUCKETS, k.LISTS), np.int32),
            registers=np.zeros(k.REGISTERS, np.int64),
            words=words,
            label_mask=(1 << bits) - 1,
            position=word * 64 + place * bits,
            byte_distances=_byte_distances(geometry) if by_bytes else np.empty((0, 256), np.int16),
            move_cost=value_cost / weight,
            value_cost=value_cost,
            tie_limit=float(ties),
            reopens=weight < math.inf,
            level_mask=_BUCKETS - 1 if batched else ties,
            growth_shift=0 if batched else _GROWTH_SHIFT,
            labels=np.zeros((batch, cells), np.int32),
            state=start.state.copy(),
            children=np.empty((4 * batch, best_first.CHILD_BOARD + words), np.int64),
            asked_nodes=np.empty(4 * batch, np.int64),
            asked_labels=np.empty((4 * batch, cells), np.int32),
            asked_values=np.empty(4 * batch),
        )

    def _add_root(self) -> None:
        graph, start = self.graph, self._start
        root = graph.nodes[1]
        root[:] = 0
        np.bitwise_or.at(root, k.BOARD + graph.position // 64, start.labels << graph.position % 64)
        root[k.BOARD + graph.words :] = self._root_state
        graph.registers[[k.COUNT, k.ASKED, k.ROOM]] = 2, 1, self._room(_FIRST_SLOTS)
        graph.asked_nodes[0], graph.asked_values[0] = 1, start.value
        k.rehash(graph, 1, 2)

    def solve(self) -> None:
        """Expand the best nodes until the goal is the best, and offer the way to it."""
        with contextlib.closing(self):
            while (status := self._expand()) != best_first.FOUND:
                self._run.check()
                if status == best_first.FULL:
                    self.grow()
                elif status == best_first.ASKING:
                    self._call_functions()
            self._start.finish(self.path_to_goal())

    def _expand(self) -> int:
        """Expand the best nodes for one slice, and return the kernel's reason for stopping."""
        counts = self.graph.registers[k.EXPANDED : k.GENERATED + 1]
        status = self._slicer.run(best_first.search, (self.graph, self._terms), counts)
        # The frontier always held a node of an optimal path, which cost no more than that path's length.
        highest = (int(self.graph.registers[k.HIGHEST]) - self.graph.tie_limit) / self.graph.value_cost
        self._run.prove(self._start.bound(math.ceil(highest)))
        return status

    def path_to_goal(self) -> Array:
        goal = self.graph.nodes[self.graph.registers[k.GOAL]]
        directions = np.empty(goal[k.HEAD] >> k.MOVES_AT, np.uint8)
        return directions[: best_first.trace(self.graph, self._terms, directions)][::-1]

    def _call_functions(self) -> None:
        """Call the user's functions, which may be slow, for the boards that wait for them."""
        evaluator, count = self._start.evaluator, self.graph.registers.item(k.ASKED)
        step = count if evaluator.batched else _CALLS_A_SLICE
        for first in range(0, count, step):
            part = slice(first, min(first + step, count))
            self._start.raise_to_functions(self.graph.asked_values[part], self.graph.asked_labels[part])
            if part.stop < count:
                self._run.check()

    def close(self) -> None:
        """Free the memory now: a traceback may keep this object alive."""
        del self.graph

    def _room(self, slots: int) -> int:
        """The nodes that fit beside a hash table of this size."""
        nodes = self.graph.nodes
        return min(int(slots * _MAX_LOAD), (self._memory - 4 * slots) // nodes.strides[0], len(nodes))

    def grow(self) -> None:
        """Enlarge the hash table, or raise at the memory limit."""
        registers, size = self.graph.registers, self.graph.slots.size
        count, words = registers.item(k.COUNT), self.graph.nodes.shape[1]
        if self._starts_small and len(self.graph.nodes) < 8 * size * _MAX_LOAD:
            nodes, self._starts_small = reserve(self._memory, words), False
            if len(nodes) > len(self.graph.nodes):
                nodes[:count] = self.graph.nodes[:count]
                self.graph = self.graph._replace(nodes=nodes)
        larger = max(2 * size, min(8 * size, _FAST_GROWTH_SLOTS), key=self._room)
        if self._room(larger) <= registers[k.ROOM]:
            raise self._run.limit_error(
                "memory limit",
                f"the memory limit of {self._memory_limit:,} bytes was reached (ida_star needs far less)",
            )
        registers[k.ROOM] = self._room(larger)
        self.graph = self.graph._replace(slots=np.zeros(larger, np.int32))
        k.rehash_all(self.graph, count, self._run.check)


@cache
def _byte_distances(geometry: Geometry) -> Array:
    cells = np.arange(geometry.cells, dtype=np.int64)
    shares = np.zeros((16, 16), np.int16)  # [cell, label]
    shares[: cells.size, : cells.size] = distances(geometry.rows, geometry.columns)
    shares[cells, geometry.home] = cells << k.BLANK_AT
    return (shares[1::2, :, None] + shares[0::2, None, :]).reshape(8, 256)
