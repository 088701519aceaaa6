"""The engine for puzzles with other rules, against a plain Dijkstra search."""

import gc

import fakes
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from puzzle_oracles import least_cost, puzzles

import slidepuzzle as sp
from slidepuzzle._engines.beams.width import MEMORY, BeamWidth
from slidepuzzle._engines.general import guide, search
from slidepuzzle._engines.general.end import End
from slidepuzzle._engines.general.graph import Graph
from slidepuzzle._engines.tuning import Tuning

EULER = sp.Puzzle("_RBB/RRBB/RRBB/RRBB", goal="_BRB/BRBR/RBRB/BRBR")
WALLED = sp.Puzzle("HBAEU/P#LCN/TRKSM/FGOJW/_DIQV")
FAR = sp.Puzzle("ABCDEF/GH#IJK/LMNOPQ/RSTUVW/XYZabc/defgh_").shuffled(rng=1)


def checked(solution):
    assert solution.board.apply(solution.shifts).is_solved()
    assert solution.lower_bound <= solution.cost
    return solution


@pytest.mark.parametrize(
    ("start", "goal", "cost"),
    [
        ("111/222/33_", "332/221/11_", 24),
        ("RATE/YOUR/MIND/PLA_", "RATE/YOUR/MIND/PAL_", 26),
        ("_RBB/RRBB/RRBB/RRBB", "_BRB/BRBR/RBRB/BRBR", 32),
        ("1 4 _ 7/9 2 3 5/6 _ 10 13/8 11 14 12", "1 4 7 5/9 2 3 _/_ 11 10 13/6 8 14 12", 5),
        ("213/456/7__", "123/456/7__", 12),
        ("168/452/#3_", "123/456/#8_", 16),
        ("867/254/3_1", "123/???/???", 21),
    ],
)
def test_known_costs_are_proven(start, goal, cost):
    solution = checked(sp.solve(sp.Puzzle(start, goal=goal)))
    assert (solution.cost, solution.length, solution.optimal) == (cost, cost, True)


def test_weights_are_paid():
    solution = checked(sp.solve(sp.Puzzle("867/254/3_1", weights={tile: tile for tile in range(1, 9)})))
    assert (solution.cost, solution.optimal) == (136, True) == (sum(map(int, solution.tiles)), True)


@settings(max_examples=400)
@given(puzzles(), st.sampled_from(["moves", "slides"]), st.sampled_from([1, 100]), st.sampled_from([2, 1e9]))
def test_costs_and_bounds_match_dijkstra_without_the_rules_of_solvability(puzzle, metric, width, tables):
    expected, tuning = least_cost(puzzle, metric), Tuning(first_width=width, tables_share=tables)
    if expected is not None:
        solution = checked(fakes.solve(puzzle, metric=metric, tuning=tuning, is_checked=True))
        assert (solution.cost, solution.lower_bound) == (expected, expected)
    elif has_tiles(puzzle) and not puzzle._problem.is_textbook:
        with pytest.raises(sp.UnsolvableError):
            fakes.solve(puzzle, metric=metric, tuning=tuning, is_checked=True)


def backtrack(puzzle, metric, limit, *, chunk, size=2, threads=1, memory=MEMORY, work=3e5):
    """The bound that one search gives, and the cost of what it has found."""
    run = fakes.run_of(puzzle, metric, tuning=Tuning(widest_chunk=chunk), is_checked=True)
    end, control = End(run, False), BeamWidth(run, 1, memory)
    end.grow_tables(size, control, threads)
    task = search.Query(end.graph, end.tables.guide(), end.values, lambda: min(limit, end.limit), end.offer)
    bound = search.backtrack(task, control, work, threads)
    assert run.best is None or run.problem.after(run.best).is_solved()
    return run.cost if run.proven else bound, run.best and run.cost


@settings(max_examples=300)
@given(puzzles(), st.sampled_from(["moves", "slides"]), st.integers(0, 100), st.integers(1, 3), st.data())
def test_backtracking_finds_the_least_cost_and_nothing_below(puzzle, metric, chunk, size, data):
    cost = least_cost(puzzle, metric)
    assume(cost)
    options = {"chunk": chunk, "size": size, "threads": data.draw(st.integers(1, 3))}
    cramped, _ = backtrack(puzzle, metric, cost, memory=data.draw(st.integers(1000, 50_000)), **options)
    assert cramped is None or cramped <= cost
    below = backtrack(puzzle, metric, cost - 1, **options)
    bound, found = backtrack(puzzle, metric, cost + data.draw(st.integers(0, 3)), **options)
    assume(None not in (below[0], bound))  # narrow chunks miss duplicates, and a few such searches are huge
    assert below == (cost, None)
    assert cost - 1 <= bound <= cost == found


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("chunk", [8, 1000])
def test_backtracking_finds_published_lengths(chunk, threads):
    for puzzle, length in walled_in([12, 55, 79]):
        options = {"chunk": chunk, "size": 4, "threads": threads, "work": 1e9}
        assert backtrack(puzzle, "moves", length - 1, **options) == (length, None)
        assert backtrack(puzzle, "moves", length + 2, **options)[1] == length


def test_no_level_is_left_half_done_at_any_width_of_chunk():
    puzzle = sp.Puzzle("#C#/#BD/#_G/AFE", goal="#C#/#BD/#EF/A_G")
    assert {backtrack(puzzle, "slides", 5, chunk=chunk) for chunk in range(0, 200, 4)} == {(5, 5)}


def test_backtracking_makes_do_with_little_room_and_proves_no_more_than_it_saw():
    ((puzzle, length),) = walled_in([12])
    assert backtrack(puzzle, "moves", length - 1, chunk=30_000, memory=30_000, work=1e8) == (length, None)
    bound, found = backtrack(puzzle, "moves", length, chunk=100, memory=3000)
    assert (found, bound <= length) == (None, True)
    assert backtrack(puzzle, "moves", length - 1, chunk=100, threads=2, work=5000) == (None, None)


def has_tiles(puzzle):
    have, want = ([label for row in rows for label in row] for rows in (puzzle.tiles, puzzle.goal))
    return all(have.count(label) >= want.count(label) for label in want if label != "?")


def walled_in(numbers):
    """Some of Korf's 100 with a wall outside the board, and their published lengths."""
    suite = sp.lab.suite("korf100").select(numbers)
    for board, length in zip(suite, suite.lengths, strict=True):
        start, goal = ([[*row, "#"] for row in each.tiles.tolist()] for each in (board, board.goal))
        yield sp.Puzzle(start, goal=goal), length


def test_a_published_length_is_kept_when_a_wall_is_added_outside_the_board():
    for puzzle, length in walled_in([12, 55, 79]):
        assert checked(sp.solve(puzzle, optimal=True)).length == length


@pytest.mark.parametrize("limits", [{}, {"time_limit": 60, "threads": 3}])
def test_a_proof_may_have_far_more_nodes_than_fit_in_memory(limits):
    for puzzle, length in walled_in([1, 3]):
        solution = checked(fakes.solve(puzzle, optimal=True, tuning=Tuning(proof_memory=8 << 20), **limits))
        assert (solution.length, solution.optimal) == (length, True)
        assert solution.stats.expanded * search.bytes_a_node(Graph(puzzle._problem)) > 16 << 20


@pytest.mark.parametrize("limits", [{"node_limit": 100_000}, {"time_limit": 0.1, "threads": 2}])
def test_the_tables_go_with_the_call_even_if_its_error_is_kept(limits):
    def alive():
        return sum(type(each) is guide.Tables for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = alive()
        with pytest.raises(sp.SearchLimitError) as caught:
            sp.solve(FAR, optimal=True, **limits)
        assert (alive(), caught.value.best.optimal) == (before, False)
    finally:
        gc.enable()


def test_a_proof_that_is_out_of_reach_is_given_up():
    with pytest.raises(sp.SearchLimitError, match="memory") as caught:
        fakes.solve(FAR, optimal=True, tuning=Tuning(proof_memory=8 << 20))
    assert not checked(caught.value.best).optimal


@pytest.mark.parametrize("cells", [62, 63, 64, 65])
def test_the_blank_is_followed_into_the_last_cell(cells):
    goal = np.array(["#"] * (72 - cells) + [*map(str, range(1, cells)), "_"]).reshape(8, 9)
    start = goal.copy()
    start[-2:, -2:] = goal[-2:, -2:].ravel()[[1, 2, 0, 3]].reshape(2, 2)
    assert backtrack(sp.Puzzle(start, goal=goal), "moves", 6, chunk=8)[1] == 4


@pytest.mark.parametrize("blanks", [1, 2])
def test_a_large_puzzle_without_walls_is_solved_under_any_limit(blanks):
    goal = np.arange(144).reshape(12, 12) // 2 + 1
    goal.flat[-blanks:] = 0
    puzzle = sp.Puzzle(np.random.default_rng(blanks).permutation(goal.ravel()).reshape(12, 12), goal=goal)
    rough, better = (checked(sp.solve(puzzle, node_limit=nodes)) for nodes in (0, 300_000))
    assert better.length < rough.length


def test_a_large_puzzle_near_its_goal_is_proven_however_many_tiles_are_out_of_place():
    goal = np.array(["#", *map(str, range(1, 143)), "_"]).reshape(12, 12)
    winding = ("R" * 11 + "DD" + "L" * 11 + "DD") * 2
    start = sp.Puzzle(goal, goal=goal).apply(winding + "RDLU" + "RRD")
    solution = checked(sp.solve(start))
    assert start._problem.misplaced() > 50
    assert solution.optimal
    assert solution.length <= len(winding) + 7


def test_limits_leave_the_best_so_far_and_repeat():
    first, second = (checked(sp.solve(WALLED, node_limit=150_000)) for _ in range(2))
    assert first == second
    assert not first.optimal
    assert first.stats.expanded <= 150_000
    with pytest.raises(sp.SearchLimitError) as caught:
        sp.solve(WALLED, optimal=True, node_limit=150_000)
    assert (caught.value.reason, checked(caught.value.best).optimal) == ("node limit", False)
    assert checked(sp.solve(WALLED, node_limit=10)).cost > first.cost


def test_a_default_limit_and_the_memory_end_what_cannot_be_decided():
    odd = sp.Puzzle("BACDE/F#GHI/JKLMN/OPQRS/TUVW_")
    with pytest.raises(sp.SearchLimitError, match="no proof that there is none"):
        fakes.solve(odd, is_checked=True, tuning=Tuning(work_to_give_up=200_000))
    with pytest.raises(sp.SearchLimitError, match="memory"):
        fakes.solve(odd, optimal=True, is_checked=True, tuning=Tuning(proof_memory=1 << 20))


def test_puzzles_are_solved_in_bulk_on_two_threads_and_in_the_background():
    solutions = sp.solve_many([EULER, sp.Board.parse("4 1 3/7 2 6/0 5 8"), sp.Puzzle("DAC/GBF/_EH")])
    assert [solution.cost for solution in solutions] == [32, 6, 6]
    assert checked(sp.solve(EULER, time_limit=60, threads=2)).optimal
    seen = []
    job = sp.solve_in_background(WALLED, time_limit=600, progress=seen.append)
    while not (seen and job.best):
        with pytest.raises(TimeoutError):
            job.result(0.01)
    job.cancel()
    assert checked(job.result()).board == WALLED


def test_a_checkpoint_is_refused(tmp_path):
    with pytest.raises(sp.InvalidOptionError, match="plain board"):
        sp.solve(EULER, checkpoint=tmp_path / "proof.json")


def test_caution_leaves_the_score_of_distances_alone():
    puzzle = sp.Puzzle("CA#/B_D/FEG", goal="AB#/CDE/FG_", weights={"A": 3})
    graph = Graph(puzzle._problem)
    tables = guide.build(graph, 3, np.random.default_rng(0), lambda: None)
    weighted = graph.rules.weights[1:, None] * graph.away[1:]
    plain, cautious = (tables.guide(1.0, caution) for caution in (1.0, 3.0))
    assert cautious.trust == 3 * plain.trust
    assert np.array_equal(*(each.guesses[1:] + 2 * each.trust * weighted for each in (plain, cautious)))
