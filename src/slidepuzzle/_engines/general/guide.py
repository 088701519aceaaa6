"""The pattern tables of a puzzle: two partitions of its tiles into groups, made anew for each call."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from slidepuzzle._engines.beams.width import BeamWidth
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
from slidepuzzle._runtime.options import Array

Group: TypeAlias = tuple[int, ...]

_EFFORT = 200_000
_WORK_AN_ENTRY, _WORK_A_GROUP = 0.05, 600  # in expanded nodes
_WORK_A_FREE_MOVE = 0.08
_MOST_BYTES = 128 << 20
# The score's numbers are choices, made on random boards with walls.
_SQUARE = 0.25
_MOVES_A_SLIDE = 2


class Tables(NamedTuple):
    size: int
    partitions: tuple[list[Group], list[Group]]
    entries: dict[Group, Array]

    def values(self, graph: Graph) -> list[int] | None:
        """Each partition's value of the start; None if some group can never reach its goal."""
        cells = np.zeros(len(graph.labels), np.int64)
        cells[graph.start] = range(graph.cells)
        value = {
            group: table.item(cells[list(group)] @ _strides(graph, len(group)) + cells[0] * graph.one_blank)
            for group, table in self.entries.items()
        }
        return (
            None
            if UNREACHED in value.values()
            else [sum(map(value.__getitem__, each)) for each in self.partitions]
        )

    def guide(self, graph: Graph, distance_weight: Array | float, caution: float = 1.0) -> Guide:
        """``distance_weight`` scales, for all or for each, the squared distance that puts far tiles first.

        ``caution`` scales what the tables know beyond the tiles' distances: that some are in the wrong order.
        """
        tiles = len(graph.labels)
        tables, members = np.zeros((2, tiles), np.int64), np.zeros((2, tiles, self.size, 2), np.int64)
        for number, partition in enumerate(self.partitions):
            for group in partition:
                tables[number, list(group)] = self.entries[group].ctypes.data
                members[number, list(group), : len(group)] = np.stack(
                    [group, _strides(graph, len(group))], axis=1
                )
        trust, away = round(caution * UNIT / 2), graph.away.clip(0, 30)
        each = np.reshape(distance_weight, (-1, 1)) * (_SQUARE * UNIT) * away**2 - (2 * trust - UNIT) * away
        guesses = (np.minimum(graph.rules.weights, 100)[:, None] * each).astype(np.int32)
        guesses[0] = 0
        price = UNIT * (_MOVES_A_SLIDE if graph.rules.reach > 1 else 1)
        return Guide(tables, members, guesses, graph.one_blank, trust, price)


def affordable(
    graph: Graph, known: Tables | None, budget: float, control: BeamWidth, rng: np.random.Generator
) -> Tables:
    """The largest tables that this much work builds, if they are larger than those ``known``."""
    size = 1
    while _work_to_build(graph, size + 1) <= budget:
        size += 1
    if known is not None and known.size >= size:
        return known
    tables = build(graph, size, rng, control.run.check)
    control.charge(_work_to_build(graph, size))
    return tables


def _work_to_build(graph: Graph, size: int) -> float:
    """In expanded nodes; infinite for tables that are too large, or no better than smaller ones."""
    tiles = len(_named_tiles(graph))
    groups = 2 * math.ceil(tiles / size)
    if size > 1 and (
        size > min(tiles, MAX_MEMBERS) or 2 * groups * graph.cells ** (size + graph.one_blank) > _MOST_BYTES
    ):
        return math.inf
    each = _WORK_AN_ENTRY * (graph.cells - size) if graph.one_blank else _WORK_A_FREE_MOVE * size
    return groups * (_WORK_A_GROUP + each * math.perm(graph.cells, size))


def build(graph: Graph, size: int, rng: np.random.Generator, check: Callable[[], None]) -> Tables:
    first = _partition(graph, size, [], rng, check)
    partitions = first, _partition(graph, size, first, rng, check)
    return Tables(
        size, partitions, {group: _table(graph, group, check) for group in {*first, *partitions[1]}}
    )


def _named_tiles(graph: Graph) -> list[int]:
    return [tile for tile in range(1, len(graph.labels)) if graph.rules.colours[tile] in graph.rules.wanted]


def _partition(
    graph: Graph, size: int, other: list[Group], rng: np.random.Generator, check: Callable[[], None]
) -> list[Group]:
    """Join tiles with one colour, or with goals near each other; rather those that ``other`` keeps apart.

    Each group starts at the loneliest goal, so corridors and dead ends, where order matters most, stay whole.
    """
    tiles, colours = _named_tiles(graph), graph.rules.colours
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
    return np.array([graph.cells ** (member + graph.one_blank) for member in range(size)], np.int64)


def _goals(graph: Graph, group: Group) -> Array:
    """A row for each way in which the group may end: the members' cells and, if it is alone, the blank's."""
    rules, goals = graph.rules, np.zeros((1, 0), np.uint8)
    tiles = (*group, *(0,) * graph.one_blank)
    if all(len(graph.ends[tile]) == 1 for tile in tiles):
        return np.array([[graph.ends[tile].item() for tile in tiles]], np.uint8)
    for count, tile in enumerate(tiles, 1):
        ends = graph.ends[tile].astype(np.uint8)
        goals = np.column_stack([goals.repeat(len(ends), axis=0), np.tile(ends, len(goals))])
        alike = rules.colours[list(tiles[:count])] == rules.colours[tile]
        spare = (rules.wanted[goals[:, alike]] == ANY).sum(axis=1) <= graph.spare[tile]
        goals = goals[spare & (goals[:, :-1] != goals[:, -1:]).all(axis=1)]
    return goals


def _table(graph: Graph, group: Group, check: Callable[[], None]) -> Array:
    strides, goals = _strides(graph, len(group)), _goals(graph, group)
    blanks = goals[:, -1].astype(np.int64) * graph.one_blank
    indices = goals[:, : len(group)] @ strides + blanks
    states = goals[:, : len(group)] @ (256 << 8 * np.arange(len(group), dtype=np.int64)) + blanks
    entries = int(strides[-1]) * graph.cells
    room = 1 << (2 * len(goals) + entries // 16 + 2 * MAX_MOVES).bit_length()
    while True:
        fill = empty_fill(graph, group, entries, room)
        fill.table[indices], fill.queue[: len(goals)], fill.ends[TAIL] = 0, states, len(goals)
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
        graph.rules.beside,
        _strides(graph, len(group)),
        graph.rules.weights[list(group)],
        np.full(graph.cells, -1, np.int8),
        np.empty(graph.cells + 1, np.int64),
        np.empty(BATCH, np.int64),
        np.empty((MAX_MOVES, 3), np.int64),
        graph.one_blank,
    )
