"""The vector kernel expands the very nodes that a plain search does, on every kind of processor."""

import json
from pathlib import Path

import fakes
import numpy as np
import oracles
import processes
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding as llvm
from strategies import seeds

import slidepuzzle as sp
from slidepuzzle import lab
from slidepuzzle._engines.proof.subtrees import TreeSpec
from slidepuzzle._engines.proof.tree import Unlimited
from slidepuzzle._model.cells import neighbours
from slidepuzzle._model.directions import END
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._tables.automaton import PRUNED, automaton
from slidepuzzle._tables.patterns.database import load_database
from slidepuzzle._tables.patterns.partitions import as_partition

WHOLE_TREE = np.full((1, 1), END, np.uint8)


def random_spec(shape, size, count, seed, moves=16):
    """A board some moves from a random goal, under ``count`` random partitions into groups of ``size``."""
    rng = np.random.default_rng(seed)
    goal = rng.permutation(shape[0] * shape[1]).reshape(shape)
    board, last = sp.Board.solved(shape, goal=goal), None
    for _ in range(moves):
        onward = [move for move in board.legal_moves() if move.inverse() != last]
        board = board.apply(last := onward[rng.integers(len(onward))])
    frame = board._problem.goal.frame
    tiles = [label for label in range(goal.size) if label != frame.geometry.home]
    orders = [rng.permutation(tiles).tolist() for _ in range(count)]
    partitions = [as_partition(each[at : at + size] for at in range(0, len(tiles), size)) for each in orders]
    return TreeSpec(frame.geometry, frame.labels(board.tiles), tuple(partitions), 6 if goal.size <= 25 else 2)


def plain_iteration(spec, threshold):
    """The nodes expanded and generated, each valued from scratch; or None if there is a solution."""
    rows, columns, home = spec.geometry
    database, beside = load_database(spec.geometry, spec.partitions), neighbours(rows, columns)
    table = automaton(rows, columns, spec.automaton_depth).reshape(-1, 4)
    blank = spec.labels.tolist().index(home)
    stack, expanded, generated = [(spec.labels, blank, blank, 0)], 0, 0
    while stack:
        labels, blank, state, depth = stack.pop()
        if depth + (value := database.value(labels)) > threshold:
            continue
        if value == 0:
            return None
        expanded += 1
        for cell, onward in zip(beside[blank], table[state], strict=True):
            if onward != PRUNED:
                child, generated = labels.copy(), generated + 1
                child[[blank, cell]] = labels[[cell, blank]]
                stack.append((child, cell, onward, depth + 1))
    return expanded, generated


def check_every_iteration(spec):
    threshold = load_database(spec.geometry, spec.partitions).value(spec.labels) - 2
    with spec.tree() as tree:
        root = tree.root(spec.labels)
        while counts := plain_iteration(spec, threshold):
            assert tree.search(root, WHOLE_TREE, threshold, counter := Unlimited(), no_check) is None
            assert (counter.expanded, counter.generated) == counts
            assert tree.estimate(root, threshold, counts[0] + 1) == counts[0]
            threshold += 2
        assert tree.search(root, WHOLE_TREE, threshold, Unlimited(), no_check) == 0
        assert len(tree.open(spec.labels, 10**6, Unlimited(), no_check)) == threshold


# With groups of one or two, a large board has more groups than a vector has lanes.
CASES = [((2, 2), 1), ((3, 3), 4), ((5, 2), 8), ((4, 3), 5), ((4, 4), 3), ((5, 5), 1), ((10, 6), 2)]


@pytest.mark.parametrize(("shape", "size"), CASES)
@settings(max_examples=6)
@given(st.integers(1, 2), seeds)
def test_each_iteration_expands_what_a_plain_search_does(shape, size, count, seed):
    check_every_iteration(random_spec(shape, size, count, seed, 30 if size > 3 else 18))


def results_here():
    """After some checks against oracles: moves and counts, which no processor may change."""
    for shape, size in CASES[3:]:
        check_every_iteration(random_spec(shape, size, 2, seed=1, moves=24))
    korf = lab.suite("korf100").select(range(1, 13))
    solutions = sp.solve_many(korf, threads=1)
    solutions += [fakes.solve(board, tuning=fakes.SPLIT_EARLY, threads=1) for board in korf[:3]]
    assert [each.length for each in solutions] == [*korf.lengths, *korf.lengths[:3]]
    assert all(oracles.solves(each.board, each.moves) for each in solutions)
    return [[str(each.moves), each.stats.expanded] for each in (fakes.solve(b, threads=1) for b in korf)]


@pytest.mark.parametrize(("name", "features"), [("generic", ""), ("x86-64", "+avx,+avx2,+popcnt")])
def test_a_plainer_processor_finds_and_counts_the_same(name, features):
    if features and not llvm.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    code = f"""
        import json, sys
        sys.path[:0] = {[str(folder) for folder in Path(__file__).parents[:2]]!r}
        from test_vector_kernel import results_here
        from slidepuzzle._runtime.jit.lanes_lowering import LANES
        print(json.dumps([LANES, results_here()]))
    """
    output = processes.run(code, NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=features)
    assert json.loads(output) == [8, results_here()]
