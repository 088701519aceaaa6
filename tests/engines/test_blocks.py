"""The search of blocks, against a plain one and the published counts."""

import concurrent.futures
import time

import pytest
from block_oracles import EXIT, HARDEST, KLOTSKI, METRICS, STUCK, cost_of, layouts, least_cost
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import slidepuzzle as sp
from slidepuzzle._engines import schedule
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.tuning import Tuning
from slidepuzzle._model.metrics import as_metric

CROWD = sp.Blocks(
    "AABCDDEF/AABCGHEF/IJJKGHLL/IMNKOOPQ/RMNSSTPQ/RUUVWTXX/YYZVWabc/d__efg__",
    goal="????????/" * 6 + "??????AA/??????AA",
)
"""Far too many arrangements to exhaust."""


@pytest.mark.parametrize(
    ("blocks", "costs"),
    [
        (KLOTSKI, (116, 90, 81)),
        (sp.Blocks("BAAC/DAAE/DF_E/GF_H/IIJJ", goal=EXIT), (131, 111, 99)),
        (sp.Blocks("BCDE/BFAA/GFAA/GHHI/__JJ", goal=EXIT), (179, 150, 138)),
        (sp.Blocks("AABB/AACC/DE__/FGHH/FGII", goal="????/????/????/AA??/AA??"), (83, 62, 59)),
        (sp.Blocks("AABB/AACD/__CD/EFFG/EHHI", goal="??AA/??AA/????/????/????"), (115, 93, 84)),
        (sp.Blocks("AB__/AACC/DE_F", goal="??A?/??AA/????"), (25, 19, 15)),
        (HARDEST, (103, 60, 60)),
    ],
    ids=["Klotski", "Century", "Super Century", "Dad's Puzzler", "Quzzle", "an L", "Rush Hour"],
)
@pytest.mark.parametrize("word_nodes", [1 << 20, 50])
def test_the_classics_have_their_published_counts(blocks, costs, word_nodes):
    for metric, cost in zip(METRICS, costs, strict=True):
        assert proven_cost(blocks, metric, word_nodes) == cost


def proven_cost(blocks, metric, word_nodes):
    """With few ``word_nodes``, breadth first leaves the work to best first."""
    problem = blocks._problem.counting(as_metric(metric))
    try:
        run = Run(problem, optimal=True, tuning=Tuning(word_nodes=word_nodes))
        schedule.solve(run)
    except sp.UnsolvableError:
        return None
    assert cost_of(blocks, problem.replay(run.best), metric) == run.cost == run.lower_bound
    return run.cost


@settings(max_examples=250)
@given(layouts(), st.sampled_from(METRICS))
def test_both_searches_agree_with_a_plain_one(blocks, metric):
    assume((cost := least_cost(blocks, metric, most=3000)) is not False)
    assert [proven_cost(blocks, metric, nodes) for nodes in (1 << 20, 1)] == [cost, cost]
    assert blocks.is_solvable() == (cost is not None)


@given(layouts(), st.sampled_from(METRICS), st.integers(1, 60))
def test_a_search_that_is_cut_short_claims_no_more_than_is_true(blocks, metric, node_limit):
    assume(cost := least_cost(blocks, metric, most=3000))
    try:
        solution = sp.solve(blocks, metric=metric, node_limit=node_limit)
    except sp.SearchLimitError as error:
        solution, bound = error.best, error.lower_bound
    else:
        bound = solution.lower_bound
    assert bound <= cost
    assert solution is None or cost <= solution.cost == cost_of(blocks, solution.shifts, metric)


@settings(max_examples=25)
@given(layouts(), st.sampled_from(METRICS))
def test_walls_out_to_256_cells_change_nothing(blocks, metric):
    def walled(rows):
        return [["#"] * 16] * (16 - len(rows)) + [["#"] * (16 - len(row)) + list(row) for row in rows]

    assume((cost := least_cost(blocks, metric, most=3000)) is not False)
    large = sp.Blocks(walled(blocks.tiles), goal=walled(blocks.goal), cars=blocks.cars)
    assert proven_cost(large, metric, 1 << 20) == cost


@settings(max_examples=15)
@given(st.lists(layouts(), min_size=8, max_size=16), st.sampled_from(METRICS))
def test_many_get_what_each_gets_alone(many, metric):
    costs = {blocks: cost for blocks in many if (cost := least_cost(blocks, metric, most=500)) is not False}
    found = sp.iter_solutions([*costs] * 4, metric=metric, threads=1)
    for (blocks, cost), result in zip([*costs.items()] * 4, found, strict=True):
        if cost is None:
            assert isinstance(result, sp.UnsolvableError)
        else:
            assert (cost_of(blocks, result.shifts, metric), result.cost, result.optimal) == (cost, cost, True)


def test_each_problem_of_a_batch_has_its_own_metric_and_a_fault_its_index():
    board = sp.Board.parse("4 1 3/7 2 6/0 5 8")
    found = sp.solve_many([KLOTSKI, board, HARDEST] + [KLOTSKI] * 30, threads=2)
    assert [(each.metric, each.cost) for each in found[:4]] == [
        ("pieces", 81),
        ("moves", 6),
        ("pieces", 60),
        ("pieces", 81),
    ]
    with pytest.raises(sp.UnsolvableError, match=r"boards\[1\]: "):
        sp.solve_many([KLOTSKI, STUCK])
    with concurrent.futures.ThreadPoolExecutor(2) as executor:
        assert sp.solve_many([KLOTSKI], metric="slides", executor=executor)[0].cost == 90


@pytest.mark.parametrize("metric", METRICS)
def test_a_space_too_large_to_exhaust_gets_an_answer_that_is_not_called_optimal(metric):
    solution = sp.solve(CROWD, metric=metric, optimal=False)
    assert 0 < solution.lower_bound < solution.cost == cost_of(CROWD, solution.shifts, metric)
    assert not solution.optimal


def test_a_limit_leaves_room_for_the_guided_search():
    roomy = sp.Blocks(
        "AAB____/AAC_D__/EFFGD__/____HH_/_I_____/___J_K_", goal="???????/" * 4 + "?????AA/?????AA"
    )
    solution = sp.solve(roomy, metric="moves", node_limit=5000)
    assert cost_of(roomy, solution.shifts, "moves") == solution.cost


def test_limits_end_a_proof_with_the_bound_so_far(report_always):
    reports = []
    with pytest.raises(sp.SearchLimitError) as stop:
        sp.solve(KLOTSKI, optimal=True, node_limit=2000, progress=reports.append)
    assert (stop.value.reason, stop.value.best) == ("node limit", None)
    assert 10 < reports[-1].lower_bound <= stop.value.lower_bound < 81
    assert stop.value.stats.expanded <= 2000
    with pytest.raises(sp.SearchLimitError) as stop:
        sp.solve(CROWD, optimal=True, time_limit=0.2)
    assert stop.value.reason == "time limit"


def test_loading_the_kernels_is_outside_a_time_limit(monkeypatch):
    def slowly(need, check):
        time.sleep(0.6)
        return True

    sp.prepare(KLOTSKI)
    monkeypatch.setattr("slidepuzzle._runtime.worker.has", slowly)
    for module in ("schedule", "run"):
        monkeypatch.setattr(f"slidepuzzle._engines.{module}.in_memory", lambda need: False)
    assert sp.solve(KLOTSKI, time_limit=1).cost == 81


def test_a_proof_stops_at_the_memory_cap():
    run = Run(CROWD._problem, optimal=True, tuning=Tuning(proof_memory=8 << 20))
    with pytest.raises(sp.SearchLimitError) as stop:
        schedule.solve(run)
    assert stop.value.reason == "memory limit"


def test_a_job_finishes_or_is_cancelled():
    assert sp.solve_in_background(KLOTSKI, metric="moves").result().cost == 116
    job = sp.solve_in_background(CROWD, optimal=True)
    while job.best is None:
        time.sleep(0.01)
    job.cancel()
    with pytest.raises(sp.SearchLimitError, match="cancelled"):
        job.result()
    assert CROWD.apply(job.best.shifts).is_solved()
