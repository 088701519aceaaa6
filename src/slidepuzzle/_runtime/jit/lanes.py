"""Vectors of ``LANES`` unsigned 32-bit numbers. They exist only in kernels: ``lanes_lowering`` defines them.

The operators ``+ - * & | ^ << >>`` work lane by lane, and a plain number stands for itself in every lane.
A *column* is the address of a word for each lane, and a *wide* column has 64 bits for each. Nothing needs to
be aligned.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from slidepuzzle._runtime.jit.intrinsics import Intrinsic

Lanes: TypeAlias = Any

FEWEST_LANES, MOST_LANES = 8, 16
LANES: Any = Intrinsic("LANES")
"""One of those two, by the processor. What a kernel counts or finds must not depend on it."""
VECTOR: Any = Intrinsic("VECTOR")
"""The bytes of a vector."""

load = Intrinsic("load")
"""``load(column)``: a vector."""
store = Intrinsic("store")
"""``store(column, lanes)``: write a vector, or one number to every lane."""
store_pairs = Intrinsic("store_pairs")
"""``store_pairs(wide_column, low, high)``."""
store_addresses = Intrinsic("store_addresses")
"""``store_addresses(wide_column, low, high, offsets)``: add offsets to addresses that come in halves, and
write them in an order that ``gather_at`` and ``prefetch_at`` know."""
signs = Intrinsic("signs")
"""``signs(lanes)``: the top bit of each, that of the first lane as bit 0."""
permute = Intrinsic("permute")
"""``permute(lanes, indexes)``: each lane takes the one that its index names, modulo ``LANES``."""
compress = Intrinsic("compress")
"""``compress(lanes, keep)``: the lanes whose bits are set in ``keep``, and junk after them."""
gather, gather_pairs = Intrinsic("gather"), Intrinsic("gather_pairs")
"""``gather(base, column)``: the word at ``base`` plus each offset. ``gather_pairs`` gives the next too."""
gather_at = Intrinsic("gather_at")
"""``gather_at(wide_column)``: the word at each address."""
prefetch_at = Intrinsic("prefetch_at")
"""``prefetch_at(wide_column)``: start to load the cache line at each address."""
