"""Scoring answers and making levels: python benchmarks/review.py"""

import json
import random
import tempfile
import time
from pathlib import Path

from harness import header, row, whole_process

import slidepuzzle as sp


def seconds(work, rounds=3):
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def answered(side, count):
    """Boards as text, with answers in words: a third each optimal, wasteful and cut short."""
    rows = []
    for index, best in enumerate(sp.solve_many(sp.Board.random(side, rng=seed) for seed in range(count))):
        moves = [best.moves, best.moves[:3] + best.moves[:3].inverse() + best.moves, best.moves[:-4]][
            index % 3
        ]
        rows.append({"board": best.board.format(), "answer": ", ".join(move.name.lower() for move in moves)})
    return rows


def clumsy_game(seed, length=150):
    """A random 4x4 that is solved in about so many moves, with mistakes all along."""
    board, dice = sp.Board.random(4, rng=seed), random.Random(seed)
    moves = sp.Moves()
    while len(moves) + len(best := sp.solve(board.apply(moves)).moves) < length:
        moves += [best[0] if best and dice.random() < 0.4 else dice.choice(board.apply(moves).legal_moves())]
    return board, moves + best


def score(rows):
    return [sp.review(each["board"], each["answer"]).to_dict() for each in rows]


def command(name, rows):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "answers.jsonl")).write_text("\n".join(map(json.dumps, rows)))
        return min(whole_process(["-m", "slidepuzzle", name, path])[1] for _ in range(3))


def main():
    header("Work", "Seconds", "Target")
    games = [clumsy_game(seed) for seed in range(100, 105)]
    slowest = max(seconds(lambda game=game: sp.review(*game).mistakes, 1) for game in games)
    row("the mistakes of a 150-move game on 4x4, the slowest of 5", f"{slowest:.2f}", "1")
    small, large = answered(3, 10_000), answered(4, 1000)
    row("10,000 answers on 3x3", f"{seconds(lambda: score(small)):.2f}", "2")
    row("the same, whole command", f"{command('review', small):.2f}", "")
    tiles = [
        each | {"answer": " ".join(str(shift.tile) for shift in sp.review(*each.values()).shifts)}
        for each in small
    ]
    row("the same answers as tiles", f"{seconds(lambda: score(tiles)):.2f}", "2")
    sp.prepare(4, tables="large")
    solving = seconds(lambda: [sp.solve(each["board"]) for each in large])
    row("1,000 answers on 4x4", f"{seconds(lambda: score(large)):.2f}", f"`solve` takes {solving:.2f}")
    row(
        "the same, whole command",
        f"{command('review', large):.2f}",
        f"`solve` takes {command('solve', large):.2f}",
    )
    sp.prepare(5)
    for side, count, distance in ((4, 100, (20, 30)), (4, 100, (50, 60)), (5, 10, 70)):
        taken = seconds(lambda: sp.levels(side, count, distance=distance, rng=1), 1)  # noqa: B023
        row(f"`levels({side}, {count}, distance={distance})`", f"{taken:.2f}", "")


if __name__ == "__main__":
    main()
