"""Run every engine on just what it says that it needs, and then every other kernel, from an empty cache."""

import contextlib

import numba

import slidepuzzle as sp
from slidepuzzle import heuristics, lab, rl
from slidepuzzle._engines.engine import Offer
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.table import ENGINES
from slidepuzzle._engines.tuning import Tuning
from slidepuzzle._model.metrics import METRICS
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.storage import cache_dir

FACES = [
    *(sp.Board.random(shape, rng=1) for shape in (3, (2, 5), (5, 6), (9, 8))),
    sp.Puzzle("AAB/B#C/C__").shuffled(rng=1),
    sp.Puzzle("AABBCC/DDEEFF/GGHHII/JJKKLL/MMNNO_").shuffled(rng=1),
    sp.Puzzle("ABCDEFG/HI#JKLM/NOPQRST/UVWXYZa/bcdefgh/ijkl#mn/opqrst_").shuffled(rng=1),
    sp.Blocks("BAAC/BAAC/DEEF/DGHF/I__J", goal="????/????/????/?AA?/?AA?"),
    sp.Blocks.rush_hour("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"),
    sp.Blocks("AAB_____/A_BCC___/DD_EE_#_" + "/_#______" * 5, goal="????????/" * 6 + "??????AA/??????A?"),
]


def kernels():
    return set(cache_dir().glob("kernels/*.kernel"))


def run_engines():
    for engine in reversed(ENGINES):  # the modest ones first, so that they get nothing from the others
        problems = [face._problem.counting(metric) for face in FACES for metric in METRICS.values()]
        accepted = list(filter(engine.accepts, problems))
        assert accepted, engine.name
        for problem in accepted:
            if problem.tiles.size == 30 and "pattern" in engine.name:
                continue  # its tables take long
            for need in engine.needs(problem):
                need.load(no_check)
            tuning = Tuning(overheads=0, opening_nodes=40, fewest_subtrees=12, widest_chunk=20)
            run = Run(problem, node_limit=30_000, tuning=tuning)
            run.waits, before = False, kernels()
            with contextlib.suppress(sp.SearchLimitError):
                engine.run(run)
            may_wait = not engine.needs(problem) and engine.accepts(problem) == Offer.SLOW_PROOF
            assert may_wait or kernels() == before, f"{engine.name} compiled {kernels() - before}"
            assert run.best is None or problem.after(run.best).is_solved(), engine.name


def run_the_other_kernels():
    board = sp.scramble((3, 4), distance=24, rng=1)
    for heuristic in (heuristics.manhattan, heuristics.walking_distance, heuristics.PatternDatabase()):
        assert (
            sp.a_star(board, heuristic=heuristic).length
            == sp.ida_star(board, heuristic=heuristic).length
            == 24
        )
    assert sp.bidirectional(board).length == lab.label([board])[0].item() == 24
    hard = lab.suite("korf100").select([12])
    assert sp.ida_star(hard[0], heuristic=heuristics.manhattan, threads=1).length == hard.lengths[0]
    assert len(sp.shorten(board, sp.greedy(board).moves)) >= 24
    classic = heuristics.PatternDatabase([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11]], blank=False)
    assert 0 < classic(board) <= 24
    jitted = numba.njit(lambda tiles: 0)
    assert sp.a_star(board.goal.apply("RD"), heuristic=jitted).length == 2
    sp.prepare((5, 4))
    assert sp.solve(sp.Board.random((5, 4), rng=1), node_limit=30_000).lower_bound
    environment = rl.SlidePuzzleVectorEnv(num_envs=4)
    environment.reset(seed=0)
    environment.step([0, 1, 2, 3])


run_engines()
run_the_other_kernels()
print("done")
