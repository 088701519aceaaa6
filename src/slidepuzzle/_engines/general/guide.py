"""The pattern tables of a puzzle: two partitions of its tiles into groups, made anew for each call."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.general.guide_kernel import (
    BATCH,
    DONE,
    MAX_MEMBERS,
    MAX_MOVES,
    OVERFLOW,
    TAIL,
    UNREACHED,
    Fill,
    fill_table,
)
from slidepuzzle._engines.general.levels_kernel import ANY, UNIT, Guide
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.options import Array
from slidepuzzle._runtime.threads import map_on_threads

Group: TypeAlias = tuple[int, ...]

_EFFORT = 200_000
_WORK_A_MEMBER, _WORK_A_FREE_MEMBER, _WORK_A_GROUP = 0.5, 0.2, 600  # in expanded nodes
# The score's numbers are choices, made on random boards with walls.
_SQUARE = 0.25
_MOVES_A_SLIDE = 2
_NO_TABLE = np.zeros(256, np.uint16)  # for a tile that is in no group


class Tables:
    """Groups of up to ``size`` tiles with their ``entries``. By default there are none."""

    def __init__(
        self,
        graph: Graph,
        size: int = 0,
        partitions: Sequence[Sequence[Group]] = ((), ()),
        entries: Mapping[Group, Array] = {},
    ) -> None:
        self.size, self._graph, self._partitions, self._entries = size, graph, partitions, entries
        self.bytes = sum(table.nbytes for table in entries.values())
        self._addresses = np.full((2, len(graph.labels)), _NO_TABLE.ctypes.data, np.int64)
        self._members = np.zeros((2, len(graph.labels), max(size, 1), 2), np.int64)
        for number, partition in enumerate(partitions):
            for group in partition:
                order = np.arange(len(group), dtype=np.int64)
                members = np.stack([group, _strides(graph, len(group))], axis=1)
                self._addresses[number, list(group)] = entries[group].ctypes.data
                self._members[number, list(group), : len(group)] = members[order[:, None] - order]

    def values(self, graph: Graph) -> list[int] | None:
        """Each partition's value of the start, for the same tiles; None if a group cannot reach its goal."""
        cells = np.zeros(len(graph.labels), np.int64)
        cells[graph.start] = range(graph.cells)
        blank = cells[0] * graph.follows_blank
        value = {
            group: table.item(cells[list(group)] @ _strides(graph, len(group)) + blank)
            for group, table in self._entries.items()
        }
        if UNREACHED in value.values():
            return None
        return [sum(map(value.__getitem__, each)) for each in self._partitions]

    def guide(self, distance_weight: Array | float = 1.0, caution: float = 1.0) -> Guide:
        """``distance_weight`` scales, for all or for each, the squared distance that puts far tiles first.

        ``caution`` scales what the tables know beyond the tiles' distances: that some are in the wrong order.
        """
        graph = self._graph
        trust, away = round(caution * UNIT / 2), graph.away.clip(0, 30)
        each = np.reshape(distance_weight, (-1, 1)) * (_SQUARE * UNIT) * away**2 - (2 * trust - UNIT) * away
        guesses = (np.minimum(graph.rules.weights, 100)[:, None] * each).astype(np.int32)
        guesses[0] = 0
        price = UNIT * (_MOVES_A_SLIDE if graph.rules.reach > 1 else 1)
        return Guide(self._addresses, self._members, guesses, graph.follows_blank, trust, price)


def work_to_build(graph: Graph, size: int, memory: float = math.inf) -> float:
    """In expanded nodes; infinite for tables that are too large, or no better than smaller ones."""
    tiles = len(graph.named)
    groups = 2 * math.ceil(tiles / size)
    entries = groups * graph.cells ** (size + graph.follows_blank)
    if size > 1 and (size > min(tiles, MAX_MEMBERS) or 2 * entries > memory):
        return math.inf
    each = size * (_WORK_A_MEMBER if graph.follows_blank else _WORK_A_FREE_MEMBER)
    return groups * (_WORK_A_GROUP + each * math.perm(graph.cells, size))


def build(graph: Graph, size: int, rng: np.random.Generator, check: Check, threads: int = 1) -> Tables:
    first = _partition(graph, size, [], rng, check)
    partitions = first, _partition(graph, size, first, rng, check)
    groups = sorted({*first, *partitions[1]})
    tables = map_on_threads(threads, lambda group: _table(graph, group, check), groups, check)
    return Tables(graph, size, partitions, dict(zip(groups, tables, strict=True)))


def _partition(
    graph: Graph, size: int, other: list[Group], rng: np.random.Generator, check: Check
) -> list[Group]:
    """Join tiles with one colour, or with goals near each other; rather those that ``other`` keeps apart.

    Each group starts at the loneliest goal, so corridors and dead ends, where order matters most, stay whole.
    """
    tiles, colours = graph.named, graph.rules.colours
    if size == 1:
        return [(tile,) for tile in tiles]
    ranks = [int(np.count_nonzero(colours[:tile] == colours[tile])) for tile in tiles]
    homes = [graph.homes(tile).take(rank, mode="wrap") for tile, rank in zip(tiles, ranks, strict=True)]
    apart = graph.distances[np.ix_(homes, homes)]
    narrow = 1 / np.maximum((graph.rules.beside[homes] >= 0).sum(axis=1), 1)
    bonds = (narrow + narrow[:, None]) / np.maximum(apart, 1) ** 2 * rng.uniform(0.9, 1.1, apart.shape)
    for group in other:
        together = np.isin(tiles, group)
        bonds[np.ix_(together, together)] *= 0.6
    bonds += 2 * (colours[tiles] == colours[tiles][:, None])
    np.fill_diagonal(bonds, 0)
    left, groups = list(range(len(tiles))), []
    while left:
        check()
        members = [left.pop(int(bonds[np.ix_(left, left)].sum(axis=1).argmin()))]
        while left and len(members) < size:
            members.append(left.pop(int(bonds[np.ix_(members, left)].sum(axis=0).argmax())))
        groups.append(tuple(sorted(tiles[member] for member in members)))
    return groups


def _strides(graph: Graph, size: int) -> Array:
    return np.array([graph.cells ** (member + graph.follows_blank) for member in range(size)], np.int64)


def _goals(graph: Graph, group: Group) -> Array:
    """A row for each way in which the group may end: the members' cells and, if followed, the blank's."""
    rules, goals = graph.rules, np.zeros((1, 0), np.uint8)
    tiles = (*group, *(0,) * graph.follows_blank)
    if all(len(graph.ends[tile]) == 1 for tile in tiles):
        return np.array([[graph.ends[tile].item() for tile in tiles]], np.uint8)
    for count, tile in enumerate(tiles, 1):
        ends = graph.ends[tile].astype(np.uint8)
        goals = np.column_stack([goals.repeat(len(ends), axis=0), np.tile(ends, len(goals))])
        alike = rules.colours[list(tiles[:count])] == rules.colours[tile]
        spare = (rules.wanted[goals[:, alike]] == ANY).sum(axis=1) <= graph.spare[tile]
        goals = goals[spare & (goals[:, :-1] != goals[:, -1:]).all(axis=1)]
    return goals


def _table(graph: Graph, group: Group, check: Check) -> Array:
    strides, goals = _strides(graph, len(group)), _goals(graph, group)
    blanks = goals[:, -1].astype(np.int64) * graph.follows_blank
    indices = goals[:, : len(group)] @ strides + blanks
    states = goals[:, : len(group)] @ (256 << 8 * np.arange(len(group), dtype=np.int64)) + blanks
    entries = int(strides[-1]) * graph.cells
    room = 1 << (2 * len(goals) + entries // 16 + 2 * MAX_MOVES).bit_length()
    while True:
        fill = empty_fill(graph, group, entries, room)
        fill.table[indices], fill.queue[: len(goals)], fill.ends[TAIL:] = 0, states, len(goals)
        while (status := fill_table(fill, _EFFORT)) not in (DONE, OVERFLOW):
            check()
        check()
        if status == DONE:
            return fill.table
        room *= 4


def empty_fill(graph: Graph, group: Group, entries: int, room: int) -> Fill:
    return Fill(
        np.full(entries, UNREACHED, np.uint16),
        np.empty(room, np.int64),
        np.zeros(3, np.int64),
        graph.moved,
        _strides(graph, len(group)),
        graph.rules.weights[list(group)],
        graph.near,
        np.empty(BATCH, np.int64),
        np.empty((MAX_MOVES + 1, 2), np.int64),
        graph.follows_blank,
    )
