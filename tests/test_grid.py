import itertools

import numpy as np
import pytest
from hypothesis import given
from strategies import seeds

import slidepuzzle as sp
from slidepuzzle.grid import Grid


def apart(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@given(seeds)
def test_searches_match_floyd_warshall_on_random_maps(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random((6, 7)) < 0.9
    cells = list(map(tuple, np.argwhere(mask).tolist()))
    start, *others = (cells[index] for index in rng.permutation(len(cells)))
    obstacles, occupied, free = others[:3], others[3:6], [start, *others[6:]]
    walls = [pair for pair in itertools.combinations(cells, 2) if apart(*pair) == 1 and rng.random() < 0.2]
    joined = np.array([[apart(a, b) == 1 and tuple(sorted((a, b))) not in walls for b in free] for a in free])
    costs = np.where(joined, 1, np.inf)
    np.fill_diagonal(costs, 0)
    for via in range(len(free)):
        costs = np.minimum(costs, costs[:, [via]] + costs[[via]])
    expected = {cell: cost for cell, cost in zip(free, costs[0], strict=True) if cost < np.inf}

    grid = Grid(mask, obstacles=obstacles, walls=walls)
    assert grid.distances(start, occupied=occupied) == expected
    assert grid.reachable(start, 3, occupied=occupied) == {c: n for c, n in expected.items() if n <= 3}
    for end in cells:
        path = grid.shortest_path(start, end, occupied=occupied)
        if end not in expected:
            assert path is None
            continue
        assert (path[0], path[-1], len(path) - 1) == (start, end, expected[end])
        assert all(joined[free.index(a), free.index(b)] for a, b in itertools.pairwise(path))


def test_movers_block_each_other_and_may_have_their_own_budgets():
    corridor = Grid((1, 6))
    assert corridor.reachable_many([(0, 0), (0, 2)], [5, 2], occupied=[(0, 4)]) == [
        {(0, 0): 0, (0, 1): 1},
        {(0, 2): 0, (0, 1): 1, (0, 3): 1},
    ]
    assert corridor.reachable_many(np.array([[0, 5]]), 1) == [{(0, 5): 0, (0, 4): 1}]


def test_a_diamond_is_the_same_map_in_every_form():
    cells = Grid.diamond(3).distances((3, 3))
    assert len(cells) == 25
    assert (0, 0) not in Grid.diamond(3)
    assert Grid.diamond(3).neighbours((0, 3)) == [(1, 3)]
    mask = [[(row, column) in cells for column in range(7)] for row in range(7)]
    assert Grid(set(cells)).distances((3, 3)) == Grid(mask).distances((3, 3)) == cells


def test_work_does_not_grow_with_the_map():
    asked = set()
    endless = Grid(lambda cell: asked.add(cell) or True)
    assert len(endless.reachable((0, 0), 10)) == len(asked) == 221
    assert len(endless.shortest_path((0, 0), (-3, 4))) == 8
    assert endless.shortest_path((0, 0), (-3, 4), budget=6) is None
    assert Grid(10**9, obstacles=[(5, 5)]).shortest_path((0, 0), (5, 5)) is None


def test_a_wall_function_can_be_one_way():
    slope = Grid(2, walls=lambda cell, other: other[0] < cell[0])
    assert len(slope.shortest_path((0, 0), (1, 1))) == 3
    assert slope.shortest_path((1, 1), (0, 0)) is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Grid([(0, 0), (0, 1)]), "an outline is"),
        (lambda: Grid([[True], [True, False]]), "an outline is"),
        (lambda: Grid((0, 3)), "rows must be"),
        (lambda: Grid(3, obstacles=(1, 1)), "a cell is"),
        (lambda: Grid(3, walls=[((0, 0), (1, 1))]), "neighbouring"),
        (lambda: Grid(3).reachable((3, 0), 1), "off the map"),
        (lambda: Grid(3, obstacles=[(0, 0)]).distances((0, 0)), "an obstacle"),
        (lambda: Grid(3).reachable((0, 0), -1), "budget"),
        (lambda: Grid(3).reachable_many([(0, 0)], [1, 2]), "2 budgets"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(sp.InvalidOptionError, match=cause):
        call()
