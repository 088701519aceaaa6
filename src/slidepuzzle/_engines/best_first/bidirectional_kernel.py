"""BAE*: two best-first searches, one from each end, that expand a node in turn.

Each end has its own graph, in its own frame. A new node is *translated* into the other end's frame,
where the other heuristic measures it and the other hash table is asked for it. Its priority is::

    moves + ahead + (moves - behind)

*Ahead* estimates the moves to the other end, and *behind* those back to its own, so the bracket is the
known error of the other end's heuristic. The GOAL registers of the graphs hold the best meeting.
A node keeps the state of its own end's heuristic, and after it that of the other's.
"""

from __future__ import annotations

from typing import NamedTuple

from numpy import inf

from slidepuzzle._engines.best_first.graph import (
    ASKED,
    BOARD,
    COUNT,
    GOAL,
    HEAD,
    LOWEST,
    MOVES_AT,
    ROOM,
    Graph,
    find_slot,
    hash_of,
    label_at,
    node_at,
    peek,
    push,
)
from slidepuzzle._engines.best_first.kernel import (
    ASKING,
    BLANK,
    FOUND,
    FULL,
    NO_LIMIT,
    PARENT,
    PAUSED,
    add_child,
    child_at,
    function_value,
    take_batch,
)
from slidepuzzle._engines.estimates.layout import int64
from slidepuzzle._engines.estimates.terms import (
    MANHATTAN,
    WORD,
    Terms,
    compiled_value,
    manhattan_of,
)
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.jit.intrinsics import Pointer, address_of, int32_at, int64_at, raw
from slidepuzzle._runtime.options import Array

# Registers. TURN is the end that expands next, and SHORTEST the length of the best meeting. With a
# consistent heuristic, a solution that is shorter than SHORTEST has at least BOUND moves.
# WAITING is 1 while the children of a turn are not yet queued.
TURN, WAITING, SHORTEST, BOUND, PARITY, EXPANDED, GENERATED, REGISTERS = range(8)


class Bridge(NamedTuple):
    """What the two ends share."""

    cells: Array
    """``[end, cell]``: that cell in the other end's frame."""
    labels: Array
    """``[end, label]``: that label in the other end's frame."""
    registers: Array


def asked_labels_at(graph: Graph, index: int) -> Pointer:
    return int32_at(address_of(graph.asked_labels) + index * graph.asked_labels.strides[0])


def words_at(graph: Graph, node: int, first: int) -> Pointer:
    return int64_at(address_of(graph.nodes) + node * graph.nodes.strides[0] + WORD * first)


def measure_asked(graph: Graph, terms: Terms, index: int, left: int, before: Pointer, after: Pointer) -> bool:
    """Fill a row of ``asked_values``. False if Python must still call the user's functions.

    The blank has just left cell ``left``. The heuristic's state goes from ``before`` to ``after``.
    """
    labels, state, direction = asked_labels_at(graph, index), raw(graph.state), 0
    for each in range(4):
        cell = raw(terms.neighbours)[left * 4 + each]
        if cell >= 0 and labels[cell] == terms.home:
            direction = each
    state[MANHATTAN] = manhattan = manhattan_of(terms, labels)
    for word in range(1, terms.width):
        state[word] = before[word - 1]
    value = float(compiled_value(terms, labels, address_of(graph.state), left, direction, NO_LIMIT))
    for word in range(1, terms.width):
        after[word - 1] = state[word]
    estimate = function_value(terms, labels, manhattan)
    graph.asked_values[index] = max(value, estimate) if estimate < inf else value
    return estimate < inf


def translate(graph: Graph, other: Graph, bridge: Bridge, board: Pointer, index: int) -> int:
    """Write a board into a row of both graphs' ``asked_labels``. Return the other's node for it, or 0."""
    end, packed = bridge.registers[TURN], child_at(other, 0)[1]
    for word in range(other.words):
        packed[word] = 0
    for cell in range(graph.position.size):
        asked_labels_at(graph, index)[cell] = label = label_at(graph, board, cell)
        there, renamed = bridge.cells[end, cell], bridge.labels[end, label]
        asked_labels_at(other, index)[there] = renamed
        position = raw(other.position)[there]
        packed[position >> 6] |= renamed << (position & 63)
    return int64(raw(other.slots)[find_slot(other, packed, hash_of(other, packed))]) & other.slots.size - 1


def add_children(
    graph: Graph, terms: Terms, other: Graph, other_terms: Terms, bridge: Bridge, count: int
) -> bool:
    """Make nodes of the listed children, and note meetings. False if their values are not yet complete."""
    complete = True
    for index in range(count):
        child, board = child_at(graph, index)
        node, asked = add_child(graph, child, board), graph.registers[ASKED]
        if not node:
            continue
        graph.asked_nodes[asked], graph.registers[ASKED] = node, asked + 1
        twin = translate(graph, other, bridge, board, asked)
        if twin:
            length = (node_at(graph, node)[HEAD] >> MOVES_AT) + (node_at(other, twin)[HEAD] >> MOVES_AT)
            if length < bridge.registers[SHORTEST]:
                bridge.registers[SHORTEST], graph.registers[GOAL], other.registers[GOAL] = length, node, twin
        left, first = child[BLANK], BOARD + graph.words
        before, after = words_at(graph, child[PARENT], first), words_at(graph, node, first)
        complete &= measure_asked(graph, terms, asked, left, before, after)
        left, first = bridge.cells[bridge.registers[TURN], left], first + terms.width - 1
        before, after = words_at(graph, child[PARENT], first), words_at(graph, node, first)
        complete &= measure_asked(other, other_terms, asked, left, before, after)
    return complete


def queue_children(graph: Graph, other: Graph) -> None:
    for asked in range(graph.registers[ASKED]):
        node = graph.asked_nodes[asked]
        error = (node_at(graph, node)[HEAD] >> MOVES_AT) - other.asked_values[asked]
        push(graph, node, max(graph.asked_values[asked] + error, 0.0))
    graph.registers[ASKED] = 0


def least_priority(graph: Graph) -> int:
    peek(graph, graph.sizes.size - 1)
    return int64(graph.registers[LOWEST] / graph.value_cost)


@kernel
def search(forward: Graph, ahead: Terms, backward: Graph, behind: Terms, bridge: Bridge, budget: int) -> int:
    """Expand at most ``budget`` nodes, and say why it stopped. FULL and ASKING concern the end in TURN."""
    registers = raw(bridge.registers)
    registers[EXPANDED] = registers[GENERATED] = 0
    while True:
        graph, other = (backward, forward) if registers[TURN] else (forward, backward)
        terms, other_terms = (behind, ahead) if registers[TURN] else (ahead, behind)
        if registers[WAITING]:
            queue_children(graph, other)
            registers[TURN], registers[WAITING] = 1 - registers[TURN], 0
            continue
        bound = (least_priority(graph) + least_priority(other) + 1) // 2
        registers[BOUND] = bound + (bound + registers[PARITY] & 1)
        if registers[SHORTEST] <= registers[BOUND]:
            return FOUND
        if registers[EXPANDED] == budget:
            return PAUSED
        if graph.registers[ROOM] - graph.registers[COUNT] < 4:
            return FULL
        meeting = graph.registers[GOAL]
        count = take_batch(graph, terms, 1)
        if count < 0:  # the best node is the other end's root, though the heuristic's bound falls short
            graph.registers[GOAL] = meeting
            return FOUND
        registers[EXPANDED] += 1
        registers[GENERATED] += count
        registers[WAITING] = 1
        if not add_children(graph, terms, other, other_terms, bridge, count):
            return ASKING


@kernel
def queue_root(graph: Graph) -> int:
    push(graph, 1, graph.asked_values[0])
    graph.registers[ASKED] = 0
    return 0
