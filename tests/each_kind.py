"""Solve a few problems of each kind, whose answers are known. It needs the library alone.

CI runs it on the lowest versions, frozen, and on a cache that `tables build` has filled.
"""

import slidepuzzle as sp
from slidepuzzle import heuristics, lab


def proven(problem, **options):
    solution = sp.solve(problem, **options)
    assert solution.optimal
    assert solution.board.apply(solution.shifts).is_solved()
    return solution.cost


def main():
    korf = lab.suite("korf100").select([1, 12, 79])
    hardest = sp.Board("8 6 7/2 5 4/3 0 1")
    klotski = sp.Blocks("BAAC/BAAC/DEEF/DGHF/I__J", goal="????/????/????/?AA?/?AA?")
    assert [proven(board) for board in korf] == [each.length for each in sp.solve_many(korf)] == [57, 45, 42]
    assert proven(hardest) == proven(sp.Puzzle("HFG/BED/C_A")) == 31
    assert proven(sp.Board.solved(4).apply("RRDDLU"), metric="slides") == 4
    assert proven(sp.Puzzle("_BA/C#A/_CB", goal="AAB/B#C/C__")) == 11
    assert (proven(klotski), proven(klotski, metric="moves")) == (81, 116)
    assert proven(sp.Blocks.rush_hour("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM")) == 60
    for heuristic in (heuristics.linear_conflict, heuristics.walking_distance, heuristics.PatternDatabase()):
        for search in (sp.ida_star, sp.a_star):
            assert search(korf[1], heuristic=heuristic).length == 45
    assert sp.bidirectional(hardest).length == sp.breadth_first(hardest).length == 31
    walls = sp.Puzzle("ABCDEF/G#HIJK/LMNOPQ/RSTU#V/WXYZa_").shuffled(rng=1)
    for far in (sp.Board.random(6, rng=1), sp.Board.random(20, rng=1), walls):
        for options in ({"node_limit": 300_000}, {"time_limit": 0.3}):
            assert far.apply(sp.solve(far, **options).shifts).is_solved()
    game = sp.games.Fifteen.shuffled(4, distance=20, rng=1)
    while not game.won:
        game.move(game.hint())
    assert game.review().excess == 0
    assert lab.compare([heuristics.manhattan], lab.random_suite(3, 2, rng=1)).environment["numba"]
    print("all solved")


if __name__ == "__main__":
    main()
