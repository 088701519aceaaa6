"""Pattern databases, automata and exact tables, against plain searches and published counts."""

import itertools
from collections import deque
from pathlib import Path

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import seeds, shapes

from slidepuzzle._model.cells import Geometry, neighbours
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._tables.automaton import PRUNED, automaton
from slidepuzzle._tables.exact import exact_table
from slidepuzzle._tables.patterns import ladders, partitions
from slidepuzzle._tables.patterns.database import load_database, patterns_of
from slidepuzzle._tables.patterns.lookup import evaluate
from slidepuzzle._tables.patterns.orders import shifted_orders
from slidepuzzle._tables.patterns.pattern import Pattern, search
from slidepuzzle._tables.patterns.space import space
from slidepuzzle._tables.tiers import named
from slidepuzzle.errors import InvalidOptionError

COUNTS = {
    line.split()[0]: [int(count) for count in line.split()[1:]]
    for line in (Path(__file__).parents[1] / "data" / "distance_counts.txt").read_text().splitlines()[1:]
}


def group_distances(geometry, group):
    """The fewest moves of a group's own tiles, for each (cells of its tiles, cell of the blank)."""
    start = tuple(
        0 if cell == geometry.home else 2 + cell if cell in group else 1 for cell in range(geometry.cells)
    )
    found, queue = {start: 0}, deque([start])
    while queue:
        cells = queue.popleft()
        for child in oracles.successors(cells, geometry.columns):
            cost = child[cells.index(0)] > 1
            if found[cells] + cost < found.get(child, 1000):
                found[child] = found[cells] + cost
                queue.append(child) if cost else queue.appendleft(child)
    return found


@settings(max_examples=25)
@given(shapes(12, 6), seeds, st.integers(1, 3))
def test_a_pattern_database_is_the_sum_of_its_groups_own_moves(shape, seed, size):
    rng = np.random.default_rng(seed)
    home, *labels = rng.permutation(shape[0] * shape[1]).tolist()
    geometry = Geometry(*shape, home)
    partition = partitions.as_partition(labels[at : at + size] for at in range(0, len(labels), size))
    database = load_database(geometry, [partition])
    truths = [(group, group_distances(geometry, group)) for group in partition]
    for _ in range(30):
        board = rng.permutation(geometry.cells).astype(np.int32)
        expected = sum(
            truth[
                tuple(0 if label == home else 2 + label if label in group else 1 for label in board.tolist())
            ]
            for group, truth in truths
        )
        assert evaluate(database.lookups, board, np.zeros(database.slots, np.int64)) == expected


@pytest.mark.parametrize("shape", [(3, 3), (4, 2)])
def test_one_group_of_all_tiles_gives_the_true_distance(shape):
    geometry = Geometry(*shape, 0)
    database = load_database(geometry, [partitions.compact(geometry, 8)])
    states = np.zeros(1, np.int64)
    truth = oracles.distances(tuple(range(geometry.cells)), shape[1])
    assert all(
        evaluate(database.lookups, np.array(board, np.int32), states) == d for board, d in truth.items()
    )


@pytest.mark.parametrize(("side", "size", "placements"), [(4, 8, 35_347), (5, 6, 251_400)])
def test_spaces_have_the_placements_that_clausecker_and_reinefeld_count(side, size, placements):
    assert len(space(side, side, size, no_check).steps) == placements


@pytest.mark.parametrize("shape", ["2x3", "2x4", "3x3", "2x5"])
def test_exact_tables_match_the_published_counts(shape):
    columns, rows = map(int, shape.split("x"))
    assert exact_table(Geometry(rows, columns, 0)).counts == COUNTS[shape]


@pytest.mark.parametrize(
    ("rows", "columns", "depth", "start", "moves"),
    [
        (3, 3, 12, 4, 15),
        (4, 2, 12, 0, 20),
        (4, 4, 12, 5, 13),
        (4, 4, 14, 0, 15),
        (5, 5, 8, 24, 12),
        (7, 6, 2, 8, 8),
    ],
)
def test_the_automaton_leaves_a_shortest_path_to_every_board(rows, columns, depth, start, moves):
    table, beside = automaton(rows, columns, depth).tolist(), neighbours(rows, columns).tolist()
    first = tuple((cell - start) % (rows * columns) for cell in range(rows * columns))
    seen, layer, paths = {first}, {first}, [(first, start)]
    for length in range(1, moves + 1):
        layer = {child for board in layer for child in oracles.successors(board, columns)} - seen
        seen |= layer
        longer = []
        for (board, state), direction in itertools.product(paths, range(4)):
            if table[state * 4 + direction] != PRUNED:
                child, blank = list(board), board.index(0)
                cell = beside[blank][direction]
                assert cell >= 0
                child[blank], child[cell] = child[cell], 0
                longer.append((tuple(child), table[state * 4 + direction]))
        paths = longer
        assert layer <= {board for board, _ in paths}
        assert length > depth or len(paths) == len(layer)


@given(shapes(25, 10), seeds)
def test_every_tier_holds_partitions_and_the_default_fits_in_256_mb(shape, seed):
    geometry = Geometry(max(shape), min(shape), seed % (shape[0] * shape[1]))
    labels = [label for label in range(geometry.cells) if label != geometry.home]
    for tier in ladders.for_proofs(geometry):
        for partition in tier.layout.first + tier.layout.offered:
            assert sorted(itertools.chain(*partition)) == labels
    default = named(ladders.for_proofs(geometry), "default")
    assert sum(pattern.table_bytes for pattern in default.tables) <= 256e6


def test_the_four_groups_of_6_6_6_6_and_their_reflections_share_two_tables():
    geometry = Geometry(5, 5, 0)
    partition = partitions.named("6-6-6-6", geometry)
    assert (1, 2, 5, 6, 7, 12) in partition
    assert len(patterns_of(geometry, partitions.with_reflection(geometry, partition))) == 2


def test_a_table_too_large_to_build_is_refused_at_once():
    geometry = Geometry(5, 5, 0)
    with pytest.raises(InvalidOptionError, match="use smaller groups"):
        load_database(geometry, [partitions.compact(geometry, 8)])


def test_a_pattern_database_built_by_two_threads_is_the_same():
    pattern = Pattern(3, 4, 0b111111, 0b111111000000)
    assert np.array_equal(search(pattern, no_check, 2), search(pattern, no_check, 1))


@pytest.mark.parametrize(("size", "columns"), [(1, 2), (3, 8), (6, 5), (8, 4), (8, 8)])
def test_a_shift_gives_the_rank_of_the_shifted_permutation(size, columns):
    orders = np.array(list(itertools.permutations(range(size))))
    weights, table = size ** np.arange(size, dtype=np.int64)[::-1], shifted_orders(size, columns)
    for old, new in itertools.product(range(size), repeat=2):
        if abs(old - new) < columns:
            places = list(range(size))
            places.insert(size - 1 - new, places.pop(size - 1 - old))
            ranks = np.searchsorted(orders @ weights, orders[:, places] @ weights)
            assert np.array_equal(table[old * 8 + new], ranks)
