"""Machine operations that Python has no name for. They exist only in kernels: ``lowering`` defines them.

A pointer indexes like a flat array, without the test for negative indices that arrays pay for.
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

Pointer: TypeAlias = Any

MIXER = 0x2545F4914F6CDD1D
"""An odd factor that spreads a word's bits, for hashing."""
BLOCK_BITS = 5
BLOCK = 1 << BLOCK_BITS
"""The bytes that ``copy_block`` moves."""


class Intrinsic(NamedTuple):
    name: str

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"only a kernel can call {self.name}")


raw = Intrinsic("raw")
"""``raw(array)``: a pointer to the first item of a contiguous array."""
address_of = Intrinsic("address_of")
"""``address_of(array)``: the address of the first item, as an int64."""
uint8_at, uint16_at = Intrinsic("uint8_at"), Intrinsic("uint16_at")
int16_at, int32_at, int64_at = Intrinsic("int16_at"), Intrinsic("int32_at"), Intrinsic("int64_at")
uint32_at = Intrinsic("uint32_at")
"""``int32_at(address)``: a pointer."""
array_at = Intrinsic("array_at")
"""``array_at(pointer, shape)``: a contiguous array."""
prefetch = Intrinsic("prefetch")
"""``prefetch(address)``: start to load a cache line. Any address is harmless."""
copy_block = Intrinsic("copy_block")
"""``copy_block(target, source)``: copy ``BLOCK`` bytes between two addresses."""
popcount = Intrinsic("popcount")
"""``popcount(value)``: the set bits of an int64."""
lowest_bit = Intrinsic("lowest_bit")
"""``lowest_bit(value)``: the position of the lowest set bit of an int64; 64 for 0."""
highest_bit = Intrinsic("highest_bit")
"""``highest_bit(value)``: the position of the highest; -1 for 0."""
call_for_int, call_for_float = Intrinsic("call_for_int"), Intrinsic("call_for_float")
"""``call_for_int(address, arguments)``: call a C function with a tuple of arguments."""
