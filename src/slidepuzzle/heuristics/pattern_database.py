"""Additive pattern databases as a heuristic. ``_tables/patterns`` builds and reads them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from slidepuzzle._model.cells import Geometry
from slidepuzzle._model.goals import Goal
from slidepuzzle._runtime.checks import Check
from slidepuzzle._runtime.options import Array, as_choice, as_flag, brief, is_integer
from slidepuzzle._tables.patterns import classic, partitions
from slidepuzzle._tables.patterns.database import load_database
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.heuristics import _classic_kernel as classic_partition
from slidepuzzle.heuristics._partition_kernel import measure, update
from slidepuzzle.heuristics.base import Compiled, Heuristic, Term


@dataclass(frozen=True)
class PartitionTables:
    """The ``tables`` of the term for one partition."""

    partition: partitions.Partition

    def __call__(self, geometry: Geometry, check: Check) -> tuple[Array]:
        return (load_database(geometry, [self.partition], check).lookups.ravel().view("int32"),)


@dataclass(frozen=True)
class _ClassicTables:
    """The ``tables`` of the term for one partition that ignores the blank."""

    partition: partitions.Partition

    def __call__(self, geometry: Geometry, check: Check) -> tuple[Array]:
        return (classic.load_lookups(geometry, self.partition, check).ravel().view("int32"),)


class PatternDatabase(Heuristic):
    """Additive pattern databases. Tables are built at first use, and cached.

    :param partition: ``"5-5-5"``, ``"6-6-3"`` or ``"7-8"`` for 4x4, ``"6-6-6-6"`` for 5x5, or lists of up
        to 8 tiles that hold every tile once. The default suits any shape of up to 25 cells.
    :param reflect: also look up the board's mirror image, where the goal has one, and take the larger value.
    :param blank: keep track of the blank. False gives the classic tables of Korf and Felner (2002), whose
        entries are the least over the blank's cells: admissible, but weaker and not consistent. They
        take a byte for each way to place a group's tiles, and at most 8 GB a group.
    """

    def __init__(
        self,
        partition: str | Iterable[Iterable[int]] | None = None,
        *,
        reflect: bool = True,
        blank: bool = True,
    ) -> None:
        self._partition: str | list[list[int]] | None
        if isinstance(partition, str):
            self._partition = as_choice("a named partition", partition, partitions.NAMED)
        else:
            self._partition = None if partition is None else _as_groups(partition)
        self._reflect = bool(reflect)
        self._blank = self.consistent = as_flag("blank", blank)
        arguments = [repr(self._partition)] * (partition is not None) + ["reflect=False"] * (not reflect)
        arguments += ["blank=False"] * (not blank)
        self.name = f"PatternDatabase({', '.join(arguments)})"

    def _terms(self, goal: Goal) -> list[Term]:
        geometry = goal.frame.geometry
        if self._partition is None:
            partition = partitions.default(geometry)
        elif isinstance(self._partition, str):
            partition = partitions.named(self._partition, geometry)
        else:
            _require_all_tiles(self._partition, goal)
            partition = partitions.as_partition(goal.frame.label_of[g].tolist() for g in self._partition)
        looked_up = partitions.with_reflection(geometry, partition) if self._reflect else (partition,)
        return [(_term if self._blank else _classic_term)(each) for each in looked_up]


def _term(partition: partitions.Partition) -> Term:
    tables = PartitionTables(partition)
    return Compiled("partition", measure, update, 1 + len(partition), tables, at_least_manhattan=True)


def _classic_term(partition: partitions.Partition) -> Term:
    return Compiled(
        "classic partition",
        classic_partition.measure,
        classic_partition.update,
        1 + len(partition),
        _ClassicTables(partition),
        at_least_manhattan=True,
    )


def _as_groups(partition: Iterable[Iterable[int]]) -> list[list[int]]:
    try:
        groups = [list(group) for group in partition]
    except TypeError:
        raise InvalidOptionError(f"a partition is a name or lists of tiles, not {brief(partition)}") from None
    tiles = [tile for group in groups for tile in group]
    for tile in tiles:
        if not is_integer(tile) or tile < 1:
            raise InvalidOptionError(
                f"a partition holds tiles from 1 up, without the blank, not {brief(tile)}"
            )
    for tile, count in Counter(map(int, tiles)).items():
        if count > 1:
            raise InvalidOptionError(f"tile {tile} appears {count} times in the partition")
    return [[int(tile) for tile in group] for group in groups]


def _require_all_tiles(groups: list[list[int]], goal: Goal) -> None:
    given, wanted = {tile for group in groups for tile in group}, set(range(1, goal.tiles.size))
    if given != wanted:
        fault = f"has tile {max(given)}" if given - wanted else f"lacks tile {min(wanted - given)}"
        raise InvalidOptionError(
            f"the partition {fault}; on {goal.shape[0]}x{goal.shape[1]} it must hold tiles 1 to {len(wanted)}"
        )
