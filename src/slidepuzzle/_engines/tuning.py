"""The sizes at which engines change their means.

They are choices. No bound rests on any, so a test may pass small ones to send an easy problem a long way.
"""

from __future__ import annotations

from typing import NamedTuple


class Tuning(NamedTuple):
    overheads: float = 1.0
    """Scales the nodes from which batches, threads, an executor or a choice of strategy repay their cost."""

    # Proofs under pattern databases
    opening_nodes: int = 400_000
    fewest_subtrees: int = 1000
    sampling_share: float = 0.008
    """Of an iteration, for each round of the choice of a strategy."""
    largest_sample: int = 4000
    beam_shares: tuple[float, float] = (0.06, 0.15)
    """Of an iteration's time, for one beam: if it may be the last, and if larger ones are likely."""
    beam_widths: tuple[int, ...] = (120, 360, 1000, 3000, 9000, 27_000, 80_000, 250_000, 300_000, 300_000)
    """Two of the widest take up to 300 MB."""

    # Search by levels
    first_width: int = 100
    tables_share: float = 10.0
    """Of the next search's work."""
    widest_chunk: int = 30_000
    """The children for which a search that backtracks has room on each level."""
    work_to_give_up: float = 4e7
    proof_memory: int = 4 << 30

    # Blocks
    word_nodes: int = 1 << 20
    """What breadth first may keep, in 50 MB."""


STANDARD = Tuning()
