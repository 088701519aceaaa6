"""Exhaust a small problem, level by level. That is every board of Rush Hour and Klotski but a very few."""

from __future__ import annotations

import bisect
import contextlib
import functools
import random
from collections.abc import Iterator, Sequence

import numpy as np

from slidepuzzle._engines.blocks import breadth_kernel as k
from slidepuzzle._engines.blocks import placements_kernel as placements
from slidepuzzle._engines.blocks import routes
from slidepuzzle._engines.blocks.routes_kernel import EXHAUSTED, FOUND, PAUSED
from slidepuzzle._engines.engine import Proven
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.tuning import STANDARD
from slidepuzzle._model.metrics import Metric
from slidepuzzle._model.polyominoes import lowest
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.solvability import unsolvable
from slidepuzzle._runtime.jit.compiler import Example, Kernels
from slidepuzzle._runtime.memory import Spares
from slidepuzzle._runtime.options import Array

_FIRST_SLICE, _CHILDREN_A_SLICE = 5000, 200_000
_MOST_LISTED = 300_000
_spares = Spares[k.Memory]()


def search(run: Run) -> None:
    """Leave a proof, or else the bound that was reached."""
    with _borrowed(run.tuning.word_nodes) as memory:
        for status in _slices(run, run.problem, memory):
            depth = memory.registers.item(k.DEPTH)
            run.prove(depth)
            if status == FOUND:
                run.offer(routes.path_through(run.problem, memory.slots[:depth]))
            elif status == EXHAUSTED:
                raise unsolvable()
            if run.proven:
                return


def search_many(run: Run, problems: Sequence[Problem]) -> list[Proven | None]:
    found: list[Proven | None] = []
    with _borrowed(run.tuning.word_nodes) as memory:
        for problem in problems:
            if FOUND in _slices(run, problem, memory):
                depth, expanded, generated = memory.registers[: k.COUNT].tolist()
                found.append(
                    Proven(routes.path_through(problem, memory.slots[:depth]), depth, expanded, generated)
                )
            else:
                found.append(None)
    return found


def farthest(problem: Problem, most: int, dice: random.Random) -> Problem | None:
    """Of the arrangements that moves lead to, one that is as far from a goal as any, or else ``most``.

    None if there is no goal among them. If they are too many to list, it is the problem itself.
    """
    if problem.tiles.size > placements.MOST:
        return problem
    with _borrowed(STANDARD.word_nodes) as memory:
        registers, nodes = memory.registers, memory.nodes

        def exhaust(keys: Array) -> bool:
            nodes[: len(keys), 0], nodes[: len(keys), 1] = keys, k.NO_LINK
            registers[: k.START], registers[k.WANTED] = 0, placements.NO_GOAL
            registers[k.COUNT] = len(keys)
            return _search(problem, problem.metric, memory, _MOST_LISTED) == EXHAUSTED

        registers[k.COUNT] = 0
        _search(problem, problem.metric, memory, 0)
        tested, wanted = registers[[k.TESTED, k.WANTED]]
        if not exhaust(registers[[k.START]]):
            return problem
        keys = nodes[: registers[k.COUNT], 0]
        if not (len(goals := keys[keys & tested == wanted]) and exhaust(goals)):
            return None
        first, end = registers.item(k.LEVEL), registers.item(k.COUNT)
        if registers[k.DEPTH] - 1 > most:
            depth_of = functools.partial(_depth, nodes)
            first, end = (bisect.bisect_left(range(end), each, key=depth_of) for each in (most, most + 1))
        return _arrangement(problem, memory.table, nodes.item(dice.randrange(first, end), 0))


def _depth(nodes: Array, node: int) -> int:
    depth = 0
    while (link := nodes.item(node, 1)) != k.NO_LINK:
        node, depth = link >> k.PARENT_AT, depth + 1
    return depth


def _arrangement(problem: Problem, table: Array, key: int) -> Problem:
    bodies, firsts = table[[placements.BODY, placements.FIRST]].tolist()
    cells = {}
    for number in problem.pieces.blocks or ():
        placement = firsts[number] + lowest(key >> firsts[number])
        cells[number], key = lowest(bodies[placement]), key ^ 1 << placement
    return problem.with_blocks_at(cells)


def _search(problem: Problem, metric: Metric, memory: k.Memory, budget: int) -> int:
    counted = placements.METRICS[metric.name]
    return k.search(memory, problem.tiles, problem.goal.tiles, problem.pieces.are_cars, counted, budget)


def _slices(run: Run, problem: Problem, memory: k.Memory) -> Iterator[int]:
    """How each slice of a search ends. There is none if the problem has too many cells."""
    registers = memory.registers
    registers[k.COUNT] = expanded = generated = 0
    status = PAUSED
    while status == PAUSED and problem.tiles.size <= placements.MOST:
        nodes = 1 + _CHILDREN_A_SLICE * expanded // generated if generated else _FIRST_SLICE
        status = _search(problem, run.problem.metric, memory, run.allowance(nodes))
        run.spend(registers.item(k.HEAD) - expanded, registers.item(k.GENERATED) - generated)
        yield status
        expanded, generated = registers.item(k.HEAD), registers.item(k.GENERATED)
        run.check()


def _borrowed(nodes: int) -> contextlib.AbstractContextManager[k.Memory]:
    def fit(memory: k.Memory | None) -> k.Memory:
        return _allocate(nodes) if memory is None or len(memory.nodes) != nodes + k.MOST_CHILDREN else memory

    return _spares.lend(fit)


def _allocate(nodes: int) -> k.Memory:
    room = nodes + k.MOST_CHILDREN
    return k.Memory(
        np.empty((placements.ROWS, placements.MOST + 1), np.int64),
        np.empty((room, 2), np.int64),
        np.empty(1 << (k.SLOTS_A_NODE * room - 1).bit_length(), np.int64),
        np.zeros(k.REGISTERS, np.int64),
    )


def _examples() -> Iterator[Example]:
    grid = np.empty((0, 0), np.int32)
    yield k.search, _allocate(0), grid, grid, False, 0, 0
    yield from routes.examples()


KERNELS = Kernels(_examples)
