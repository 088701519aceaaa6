"""Hypothesis strategies for shapes, goals and boards."""

import numpy as np
from hypothesis import strategies as st

import slidepuzzle as sp

seeds = st.integers(0, 2**32)


def shapes(max_cells, min_cells=4):
    sides = range(2, min(max_cells // 2, 256) + 1)
    return st.sampled_from([(r, c) for r in sides for c in sides if min_cells <= r * c <= max_cells])


def arrangements(shape):
    return seeds.map(lambda seed: np.random.default_rng(seed).permutation(shape[0] * shape[1]).reshape(shape))


def goals(shape):
    return st.sampled_from(["standard", "blank-first", "snail"]) | arrangements(shape)


@st.composite
def solvable_boards(draw, max_cells, min_cells=4):
    shape = draw(shapes(max_cells, min_cells))
    return sp.Board.random(shape, goal=draw(goals(shape)), rng=draw(seeds))
