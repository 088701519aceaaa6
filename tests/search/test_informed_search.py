"""IDA*, A* and all optimal solutions, with the built-in heuristics."""

from functools import cache, partial

import fakes
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import distance, distances, flat, solves, successors
from strategies import solvable_boards

import slidepuzzle as sp
from slidepuzzle import lab
from slidepuzzle._engines.best_first import frontier
from slidepuzzle._engines.estimates.start import Start
from slidepuzzle._engines.ida.depth_first import DepthFirstSearch
from slidepuzzle._engines.ida.engine import Deepening
from slidepuzzle._engines.tuning import Tuning
from slidepuzzle._tables.automaton import automaton
from slidepuzzle.heuristics import (
    PatternDatabase,
    custom,
    hamming,
    linear_conflict,
    manhattan,
    maximum,
    walking_distance,
)
from slidepuzzle.search.call import Call

HEURISTICS = [None, hamming, manhattan, linear_conflict, walking_distance, PatternDatabase(reflect=False)]
HEURISTICS.append(maximum(*HEURISTICS[1:], PatternDatabase()))
TEXTBOOK = partial(sp.ida_star, textbook=True)
SOLVERS = [sp.ida_star, TEXTBOOK, sp.a_star]
KORF = lab.suite("korf100")
ROSETTA = sp.Board.parse("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2")


def assert_optimal(solution, length):
    assert solves(solution.board, solution.moves)
    assert (solution.length, solution.optimal) == (length, True)


@settings(max_examples=25)
@given(solvable_boards(max_cells=8))
def test_every_solver_and_heuristic_matches_breadth_first_search(board):
    for solver in SOLVERS:
        for heuristic in HEURISTICS:
            assert_optimal(solver(board, heuristic=heuristic), distance(board))


@pytest.mark.parametrize(("shape", "step"), [((2, 4), 5), ((3, 3), 61)])
def test_lengths_are_optimal_at_every_depth(shape, step):
    exact = list(distances(flat(sp.Board.solved(shape)), shape[1]).items())[::-step]
    for number, (cells, length) in enumerate(exact):
        board = sp.Board([cells[start : start + shape[1]] for start in range(0, len(cells), shape[1])])
        heuristic = HEURISTICS[2 + number % 5]
        assert_optimal(SOLVERS[number % 3](board, heuristic=heuristic), length)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("3 1 2/4 5 6/7 8 0", 16),
        ("0 8 7/6 5 4/3 2 1", 28),
        ("1 3 8/4 6 2/7 0 5", 11),
        ("1 2 3/4 5 6/7 8 0", 0),
        ("1 2 3 4/5 6 7 8/9 10 11 0/13 14 15 12", 1),
    ],
)
def test_boards_that_trip_other_solvers(solver, text, length):
    for heuristic in HEURISTICS:
        assert_optimal(solver(sp.Board.parse(text), heuristic=heuristic), length)


@pytest.mark.parametrize(("number", "generated"), [(2, 15_300_442), (9, 1_650_696), (12, 546_344)])
def test_textbook_mode_generates_the_nodes_of_korfs_table(number, generated):
    solution = TEXTBOOK(KORF[number - 1], heuristic=manhattan)
    assert_optimal(solution, KORF.lengths[number - 1])
    assert solution.stats.generated == generated


@pytest.mark.parametrize("heuristic", HEURISTICS[1:])
def test_updates_by_one_move_search_the_same_tree_as_values_from_scratch(heuristic):
    board = sp.scramble((3, 4), distance=13 if heuristic is hamming else 22, goal="snail", rng=2)
    scratch = custom(lambda tiles, goal: heuristic(tiles, goal=goal), admissible=True)
    for solver in (TEXTBOOK, sp.a_star):
        updated, plain = solver(board, heuristic=heuristic), solver(board, heuristic=scratch)
        assert (updated.moves, updated.stats.generated) == (plain.moves, plain.stats.generated)


@pytest.mark.parametrize("heuristic", [manhattan, linear_conflict, HEURISTICS[-1]])
def test_threads_and_large_tables_of_nodes_keep_lengths_optimal(heuristic):
    boards = KORF.select([9, 12, 19, 30, 31])
    for board, length in zip(boards, boards.lengths, strict=True):
        assert_optimal(sp.ida_star(board, heuristic=heuristic, threads=3), length)
        assert_optimal(sp.a_star(board, heuristic=heuristic), length)


@pytest.mark.parametrize("shape", [(2, 256), (70, 3), (9, 9), 256])
@pytest.mark.parametrize("solver", [sp.ida_star, sp.a_star])
def test_a_large_board_near_its_goal_is_solved(solver, shape):
    goal = sp.Board.solved(shape)
    moves = "R" * (goal.shape[1] - 1) + "D" * (goal.shape[0] - 1) + "L"
    assert_optimal(solver(goal.apply(moves)), len(moves))


@given(solvable_boards(max_cells=8), st.sampled_from([1.1, 1.5, 3, 1e9, float("inf")]))
def test_a_weight_bounds_the_length_and_proves_nothing_false(board, weight):
    solution = sp.a_star(board, heuristic=manhattan, weight=weight)
    assert solves(board, solution.moves)
    assert solution.lower_bound <= distance(board) <= solution.length
    assert solution.length <= weight * max(distance(board), 1)


def test_weighted_search_solves_a_random_6x6():
    board = sp.Board.random(6, rng=0)
    solution = sp.a_star(board, weight=4)
    assert solves(board, solution.moves)
    assert not solution.optimal


@pytest.mark.parametrize("solver", [*SOLVERS, partial(sp.ida_star, threads=2)])
def test_limits_and_progress_end_a_search(solver):
    hard = lab.suite("antipodes17")[0]
    with pytest.raises(sp.SearchLimitError, match="1,000 nodes") as caught:
        solver(hard, heuristic=manhattan, node_limit=1000)
    assert caught.value.stats.expanded == 1000
    assert manhattan(hard) <= caught.value.lower_bound <= 80
    with pytest.raises(sp.SearchLimitError, match="time limit"):
        solver(hard, heuristic=manhattan, time_limit=0.1)

    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solver(hard, heuristic=manhattan, progress=interrupt)


@pytest.mark.parametrize("limit", [1, 10_000, 3_000_000])
def test_a_star_raises_at_its_memory_limit(limit):
    with pytest.raises(sp.SearchLimitError, match="memory limit") as caught:
        sp.a_star(KORF[0], heuristic=manhattan, memory_limit=limit)
    assert limit // 100 <= caught.value.stats.expanded <= limit // 16


@pytest.mark.parametrize("search", [sp.a_star, sp.bidirectional])
def test_only_a_search_that_outgrows_its_first_memory_reserves_the_rest(search, monkeypatch):
    sizes, reserve = [], frontier.reserve
    monkeypatch.setattr(frontier, "reserve", lambda size, words: sizes.append(size) or reserve(size, words))
    monkeypatch.setattr(frontier, "_FIRST_BYTES", 1 << 20)
    assert search("4 1 3/7 2 6/0 5 8", heuristic=manhattan, memory_limit=1 << 30).length == 6
    assert max(sizes) == 1 << 20
    assert search(KORF[11], heuristic=manhattan, memory_limit=1 << 30).length == 45
    assert max(sizes) >= 1 << 29


@pytest.mark.parametrize(
    "call",
    [
        partial(sp.a_star, weight=0.5),
        partial(sp.a_star, weight=float("nan")),
        partial(sp.a_star, memory_limit="1 GB"),
        partial(sp.a_star, heuristic="manhattan"),
        partial(sp.ida_star, heuristic=PatternDatabase),
        partial(sp.ida_star, threads=0),
        partial(TEXTBOOK, threads=2),
        partial(sp.optimal_solutions, heuristic=lambda tiles: 0),
    ],
)
def test_bad_options_are_refused(call):
    with pytest.raises(sp.InvalidOptionError):
        call(ROSETTA)


@pytest.mark.parametrize("solver", [*SOLVERS, sp.optimal_solutions])
def test_an_unsolvable_board_is_refused_at_once(solver):
    with pytest.raises(sp.UnsolvableError):
        solver(sp.Board.parse("1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"))


@settings(max_examples=30)
@given(solvable_boards(max_cells=8), st.sampled_from(HEURISTICS))
def test_all_optimal_solutions_are_found_once_each(board, heuristic):
    exact = distances(flat(board.goal), board.shape[1])

    @cache
    def paths(cells):
        nearer = [child for child in successors(cells, board.shape[1]) if exact[child] < exact[cells]]
        return sum(map(paths, nearer)) or 1

    solutions = list(sp.optimal_solutions(board, heuristic=heuristic))
    assert len(solutions) == len({solution.moves for solution in solutions}) == paths(flat(board))
    for solution in solutions:
        assert_optimal(solution, distance(board))


def test_rosetta_codes_board_has_two_optimal_solutions_found_lazily():
    first, second = sp.optimal_solutions(ROSETTA)
    assert {first.moves.format(of="blank").lower(), second.moves.format(of="blank").lower()} == {
        "rrrulddluuuldrurdddrullulurrrddldluurddlulurruldrdrd",
        "rrruldluuldrurdddluulurrrdlddruldluurddlulurruldrrdd",
    }
    assert first.stats.expanded < second.stats.expanded


@pytest.mark.parametrize(
    ("shape", "goal", "moves"),
    [
        (4, "snail", 44),
        ((3, 4), None, 42),
        ((5, 3), "snail", 42),
        ((2, 6), "blank-first", 46),
        ((8, 2), None, 44),
    ],
)
def test_the_manhattan_short_cuts_agree_with_linear_conflict(shape, goal, moves):
    """These paths are longer than the part that the batched kernel records."""
    board = sp.scramble(shape, distance=moves, goal=goal, rng=1)
    assert_optimal(sp.a_star(board, heuristic=manhattan), moves)
    for heuristic, threads in ((linear_conflict, 2), (manhattan, 1), (manhattan, 3)):
        assert_optimal(without_overheads(board, heuristic, threads), moves)


def without_overheads(board, heuristic, threads, progress=None):
    """IDA* that takes to batches and threads at once."""
    call = Call(board, tuning=Tuning(overheads=0), progress=progress)
    Deepening(Start(call.run, heuristic._terms), threads=threads).solve()
    return call.solution()


def test_manhattan_batches_expand_the_nodes_that_a_walk_does():
    start = Start(fakes.run_of(ROSETTA), manhattan._terms)
    search, counts = DepthFirstSearch(start, automaton(4, 4, 12)), []
    for walk in (search.advance, search.advance_to_any):
        search.restart(46)
        assert not walk(start.run.check)
        counts.append((start.run.expanded, start.run.generated))
    assert counts[0][0] > 10_000
    assert counts[1] == (2 * counts[0][0], 2 * counts[0][1])


def test_an_iteration_on_threads_reports_progress_and_expands_each_node_once(report_always):
    counts = []
    for threads in (1, 3):
        reports = []
        without_overheads(KORF[8], linear_conflict, threads, reports.append)
        fractions = [report.fraction or 0 for report in reports if report.phase == "search"]
        assert threads > 1 or any(0 < each < 1 for each in fractions)  # helpers may take all of the work
        counts.append({report.lower_bound: report.expanded for report in reversed(reports)}[46])
    assert counts[0] == counts[1] > 0


def test_manhattan_batches_stop_exactly_at_a_node_limit():
    with pytest.raises(sp.SearchLimitError) as caught:
        sp.ida_star(ROSETTA, heuristic=manhattan, threads=1, node_limit=300_007)
    assert caught.value.stats.expanded == 300_007


@pytest.mark.parametrize("database", [1, 2, 3, 6])
@pytest.mark.parametrize("size", [1, 2, 4])
def test_ida_star_is_optimal_with_any_number_of_groups_and_views(size, database):
    suite = lab.suite("korf100").select([9, 12])
    tiles = list(range(1, 16))
    orders = [tiles[turn:] + tiles[:turn] for turn in range(database)]
    partitions = [[order[start : start + size] for start in range(0, 15, size)] for order in orders]
    heuristic = maximum(*(PatternDatabase(partition, reflect=False) for partition in partitions))
    solutions = [sp.ida_star(board, heuristic=heuristic) for board in suite]
    assert tuple(solution.length for solution in solutions) == suite.lengths
    assert all(solution.board.apply(solution.moves).is_solved() for solution in solutions)
