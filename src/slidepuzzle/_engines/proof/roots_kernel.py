"""Make nodes of boards. It is a kernel of its own, so that two processes can share the first compile."""

from __future__ import annotations

from slidepuzzle._engines.proof.batch_kernel import ROOTS, column
from slidepuzzle._engines.proof.nodes_kernel import LABELS_AT, Batch, set_link, value_in, write_node
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import address_of, int32_at, int64_at, raw, uint8_at
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns.layout import NO_SLOT, SLOT
from slidepuzzle._tables.patterns.lookup import locate, lookup_of


@kernel
def write_roots(batch: Batch, boards: Array, thresholds: Array) -> int:
    """Write rows of int32 labels into the first rows, and list them as ROOTS at their first thresholds."""
    for board in range(len(boards)):
        labels, row, blank = (
            int32_at(address_of(boards) + 4 * board * batch.cells),
            board * batch.row_bytes,
            0,
        )
        for cell in range(batch.cells):
            uint8_at(batch.rows + row + LABELS_AT)[cell] = labels[cell]
            if lookup_of(batch.lookups, 0, labels[cell])[SLOT] == NO_SLOT:
                blank = cell
        locate(batch.lookups, labels, int64_at(batch.rows + row + batch.states_at))
        threshold = raw(thresholds)[board] = max(value_in(batch, row, 0), value_in(batch, row, 1))
        set_link(batch, row, 0, blank)
        write_node(batch, column(batch, ROOTS) + 4 * board, row, blank, 0, threshold)
    return 0
