"""Estimate the size of an iteration by following a weighted sample of each depth (after Chen, 1992).

A node stands for ``weight`` nodes of the real tree. It is kept with a chance that grows with the subtree
to be expected below it, and its weight is divided by that chance, so the estimate is unbiased.

Row 0 is the root. The layers take the halves of the list and of the rows in turn. A row's weight has the
index of its first block.
"""

from __future__ import annotations

from slidepuzzle._engines.proof.batch_kernel import (
    CANDIDATES,
    CHILDREN,
    KEPT,
    ROWS,
    column,
    keep_within_threshold,
    list_moves,
    write_children,
)
from slidepuzzle._engines.proof.nodes_kernel import (
    APART,
    ROW_AT,
    Batch,
    state_of,
    word_at,
    word_of,
    write_node,
)
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import Pointer, address_of, raw, uint32_at
from slidepuzzle._runtime.options import Array

ROOM = 5  # rows in a layer for each node of the sample: it has up to 4 children, and rounding adds one
GOLDEN_RATIO = 0.6180339887498949
PARENTS = 4 * 512  # in bytes of a column


def expected_subtree(slack: int) -> float:
    """Each unit of slack makes a subtree about four times as large."""
    first, second = slack & 0xFF, slack >> 8 & 0xFF
    return float(1 << min(min(first, second) + (first + second >> 1), 60))


def thin(first: int, end: int, weights: Pointer, size: int, phase: float) -> int:
    """Compact a layer to about ``size`` nodes, by systematic sampling, and return its new end."""
    total, out = 0.0, first
    for at in range(first, end, 4):
        total += weights[word_at(at) >> ROW_AT] * expected_subtree(word_at(at + APART))
    for at in range(first, end, 4):
        node, slack = word_at(at), word_at(at + APART)
        chance = min(1.0, weights[node >> ROW_AT] * expected_subtree(slack) * (size / total))
        uint32_at(out)[0], uint32_at(out + APART)[0] = node, slack
        weights[node >> ROW_AT] /= chance
        is_kept = phase + chance >= 1.0
        phase, out = phase + chance - is_kept, out + 4 * is_kept
    return out


def expand(batch: Batch, first: int, end: int, weights: Pointer, row: int, out: int) -> int:
    """Append the children of some nodes to a list, in rows from ``row`` on. Return the list's new end."""
    candidates = column(batch, CANDIDATES)
    kept = keep_within_threshold(batch, list_moves(batch, first, end, candidates) - candidates)
    for at in range(0, kept, 4):
        uint32_at(column(batch, ROWS) + at)[0] = row
        weights[word_of(row) >> ROW_AT] = weights[word_at(column(batch, KEPT) + at) >> ROW_AT]
        row += batch.row_bytes
    write_children(batch, kept)
    for at in range(0, kept, 4):
        uint32_at(out + at)[0] = word_at(column(batch, CHILDREN) + at)
        uint32_at(out + at + APART)[0] = word_at(column(batch, CHILDREN) + at + APART)
    return out + kept


@kernel
def estimate_tree(batch: Batch, nodes: Array, weights: Array, size: int, threshold: int) -> float:
    """``nodes`` is a list, and ``weights`` float64; both are scratch."""
    start, half, total = address_of(nodes), 4 * ROOM * size, 0.0
    first, end = start, start + 4 * (write_node(batch, start, 0, state_of(batch, 0), 0, threshold) >= 0)
    raw(weights)[0] = 1.0
    for depth in range(threshold):
        if end - first > 4 * size:
            end = thin(first, end, raw(weights), size, depth * GOLDEN_RATIO % 1.0)
        for at in range(first, end, 4):
            total += raw(weights)[word_at(at) >> ROW_AT]
        other = out = 2 * start + half - first
        for at in range(first, end, PARENTS):
            row = (out - start >> 2) * batch.row_bytes
            out = expand(batch, at, min(end, at + PARENTS), raw(weights), row, out)
        first, end = other, out
    return total
