"""The sets of tables that a shape can use, from cheap to strong, and when to move up."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from slidepuzzle._frame import Geometry
from slidepuzzle._options import Array
from slidepuzzle.tables import automaton, partitions, store
from slidepuzzle.tables.partitions import Partition, compact, with_reflection
from slidepuzzle.tables.store import Tick
from slidepuzzle.tables.views import Views, load_tables, load_views, patterns_of, seconds_to_load

UNASKED_BYTES = 256e6
"""Larger tiers are built only when they are asked for by name."""
_SMALL_ABOVE_CELLS = 16
_STRONG_AUTOMATON = 14

_seconds_searched: defaultdict[Geometry, float] = defaultdict(float)


class Tier(NamedTuple):
    name: str
    geometry: Geometry
    first: tuple[Partition, ...]
    """The views to start with."""
    others: tuple[Partition, ...]
    """More partitions, from which a long search picks those that suit its board."""
    automaton_depth: int

    @property
    def partitions(self) -> tuple[Partition, ...]:
        return self.first + self.others

    def automaton(self, tick: Tick) -> Array:
        return automaton.automaton(self.geometry.rows, self.geometry.columns, self.automaton_depth, tick)

    def load(self, tick: Tick) -> Loaded:
        if (loaded := _loaded.get((self.geometry, self.name))) is None:
            load_tables(self.geometry, self.partitions, store.share(tick, 0, 0.9))
            loaded = Loaded(
                self, load_views(self.geometry, self.first), self.automaton(store.share(tick, 0.9, 1))
            )
            _loaded[self.geometry, self.name] = loaded
        return loaded

    def is_allowed(self) -> bool:
        """Whether it is small enough to build unasked, or has been built already."""
        patterns = patterns_of(self.geometry, self.partitions)
        return sum(pattern.table_bytes for pattern in patterns) <= UNASKED_BYTES or all(
            store.in_memory(pattern.name) or store.on_disk(pattern.name) for pattern in patterns
        )


class Loaded(NamedTuple):
    tier: Tier
    views: Views
    automaton: Array


_loaded: dict[tuple[Geometry, str], Loaded] = {}


@lru_cache(maxsize=256)
def tiers(geometry: Geometry) -> tuple[Tier, ...]:
    """Cheapest first. One is named "default"; the last is what "large" means."""
    depth = automaton.default_depth(geometry)

    def tier(name: str, partition: Partition, depth: int, others: tuple[Partition, ...] = ()) -> Tier:
        first = with_reflection(geometry, partition)
        return Tier(name, geometry, first, tuple(other for other in others if other not in first), depth)

    if geometry.cells > partitions.MAX_DEFAULT_CELLS:
        return (tier("small", compact(geometry, 2), depth), tier("default", compact(geometry, 4), depth))
    default = partitions.default(geometry)
    if geometry.cells <= _SMALL_ABOVE_CELLS:
        large = partitions.named("7-8", geometry) if geometry[:2] == (4, 4) else compact(geometry, 8)
        return tier("default", default, depth), tier("large", large, _STRONG_AUTOMATON)
    large = partitions.named("7-7-7-3", geometry) if geometry[:2] == (5, 5) else compact(geometry, 7)
    catalogue = partitions.catalogue(geometry)
    return (
        tier("small", compact(geometry, 4), depth),
        tier("basic", default, depth),
        tier("default", default, _STRONG_AUTOMATON, catalogue),
        tier("large", default, _STRONG_AUTOMATON, (*catalogue, *with_reflection(geometry, large))),
    )


def tier_named(geometry: Geometry, name: str) -> Tier:
    return next((tier for tier in tiers(geometry) if tier.name == name), tiers(geometry)[-1])


def record_search(geometry: Geometry, seconds: float) -> None:
    _seconds_searched[geometry] += seconds


def strongest_loaded(geometry: Geometry) -> Loaded | None:
    for tier in reversed(tiers(geometry)):
        if loaded := _loaded.get((geometry, tier.name)):
            return loaded
    return None


def worth_loading(current: Tier, seconds_ahead: float, seconds_left: float) -> Tier:
    """The strongest tier that costs no more than this process has searched, and is about to, on this shape."""
    geometry = current.geometry
    budget = min(_seconds_searched[geometry] + seconds_ahead, seconds_left / 2)
    for tier in reversed(tiers(geometry)):
        if tier.name == current.name or (
            seconds_to_load(geometry, tier.partitions) <= budget and tier.is_allowed()
        ):
            return tier
    return current
