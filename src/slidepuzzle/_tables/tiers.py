"""A *tier* is a set of tables that a search can use, and a *ladder* a shape's tiers, from cheap to strong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from slidepuzzle._model.cells import Geometry
from slidepuzzle._runtime.checks import Check, share
from slidepuzzle._runtime.machine import free_memory
from slidepuzzle._runtime.memory import in_memory, remember
from slidepuzzle._runtime.threads import map_on_threads
from slidepuzzle._tables import store

_UNASKED_BYTES, _SURELY_FREE_BYTES = 256e6, 32e6
_COPIES_TO_BUILD = 4  # of a table, at the peak of its build


class Table(Protocol):
    """One file of the store."""

    @property
    def name(self) -> str: ...

    @property
    def table_bytes(self) -> float: ...

    def seconds_to_load(self) -> float: ...

    def load(self, check: Check) -> object: ...


class Layout(Protocol):
    """How a kind of search looks its tables up."""

    def tables(self, geometry: Geometry) -> Sequence[Table]: ...

    def assemble(self, geometry: Geometry, check: Check) -> Any:
        """What its kernels read, once the tables are loaded."""


AnyLayout = TypeVar("AnyLayout", bound=Layout, covariant=True)


@dataclass(frozen=True, eq=False)
class Tier(Generic[AnyLayout]):
    """A ``Need``."""

    name: str
    geometry: Geometry
    layout: AnyLayout
    by_request: bool = False
    """Whether only ``prepare`` builds it, even if its tables are small."""

    @cached_property
    def tables(self) -> Sequence[Table]:
        return self.layout.tables(self.geometry)

    def load(self, check: Check, threads: int = 1) -> Any:
        def make() -> Any:
            load_tables(self.tables, share(check, 0, 0.9), threads)
            return self.layout.assemble(self.geometry, share(check, 0.9, 1))

        return remember(self, make, check)

    def seconds_to_load(self) -> float:
        return 0.0 if in_memory(self) else sum(table.seconds_to_load() for table in self.tables)

    def is_on_disk(self) -> bool:
        return all(in_memory(table.name) or store.on_disk(table.name) for table in self.tables)

    def is_allowed(self) -> bool:
        """Whether it may be built unasked, or has been built already."""
        is_small = sum(table.table_bytes for table in self.tables) <= _UNASKED_BYTES
        return ((is_small and not self.by_request) or self.is_on_disk()) and not self.shortage()

    def shortage(self) -> str | None:
        """What this machine lacks for it, in words."""
        absent = [table for table in self.tables if not in_memory(table.name)]
        new = [table.table_bytes for table in absent if not store.on_disk(table.name)]
        memory = sum(table.table_bytes for table in absent) + _COPIES_TO_BUILD * max(new, default=0)
        if memory > _SURELY_FREE_BYTES and memory > (free := free_memory()):
            return f"{memory / 1e6:,.0f} MB of memory, and {free / 1e6:,.0f} MB are free"
        if self.name == "large" and sum(new) > (free := store.free_bytes()):
            where = f"{store.folder()}, which has {free / 1e6:,.0f} MB free (SLIDEPUZZLE_CACHE_DIR moves it)"
            return f"{sum(new) / 1e6:,.0f} MB in {where}"
        return None


Ladder: TypeAlias = tuple[Tier[AnyLayout], ...]
"""One tier is named "default", and the last is what "large" means."""


def named(ladder: Ladder[AnyLayout], name: str) -> Tier[AnyLayout]:
    return next((tier for tier in ladder if tier.name == name), ladder[-1])


def up_to(ladder: Ladder[AnyLayout], name: str) -> Ladder[AnyLayout]:
    """A new process starts on the cheaper tiers, so a cache is complete only with those."""
    return ladder[: ladder.index(named(ladder, name)) + 1]


def at_hand(ladder: Ladder[AnyLayout]) -> Tier[AnyLayout]:
    """The strongest tier that is in memory, or else the cheapest."""
    return next((tier for tier in reversed(ladder) if in_memory(tier)), ladder[0])


def load_tables(tables: Sequence[Table], check: Check, threads: int = 1) -> None:
    costs = {table: table.seconds_to_load() + 1e-6 for table in tables}
    total, done = sum(costs.values()), dict.fromkeys(tables, 0.0)

    def report(fraction: float | None = None) -> None:
        check(min(sum(done.values()) / total, 1.0))

    def load(table: Table) -> None:
        def own_check(fraction: float | None = None) -> None:
            done[table] = (fraction or 0.0) * costs[table]
            report()

        table.load(own_check)
        done[table] = costs[table]

    map_on_threads(threads, load, tables, report)
