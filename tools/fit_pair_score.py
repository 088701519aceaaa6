"""Fit the weights of the beam's score, and write them into ``_engines/beams/``.

    python tools/fit_pair_score.py any       for any floor, from nothing: 12 minutes on two cores
    python tools/fit_pair_score.py walls     for floors with walls, from those weights: 8 minutes
    python tools/fit_pair_score.py open      for boards of up to 64 cells, from the same: 4 minutes
    python tools/fit_pair_score.py tables    beside pattern databases, from the last: 3 minutes

Each round solves random floors with the score so far. At every third level of a beam, one board is on the way
to the solution; logistic regression learns to rank it above rivals from the same level. No board of a
standard suite is used. The seed is 0 unless given.
"""

from __future__ import annotations

import argparse
import functools
import math
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np

from slidepuzzle import Board
from slidepuzzle._engines.beams import pair_score
from slidepuzzle._engines.beams.driver import start_beam
from slidepuzzle._engines.beams.floor import CLOSED, Floor
from slidepuzzle._engines.beams.levels_kernel import RUNNING, Beam, advance_beam
from slidepuzzle._engines.beams.pair_terms import AXIS, BLANK_WAY, KINDS, OPPOSITES, View, pair_terms, view
from slidepuzzle._engines.beams.scores_kernel import BOUND_BITS, BOUND_MASK, Scoring
from slidepuzzle._engines.beams.task import whole_task
from slidepuzzle._model.cells import Geometry
from slidepuzzle._model.labels import BLANK, WALL
from slidepuzzle._model.parity import swap_parity
from slidepuzzle._model.regions import regions_of
from slidepuzzle._runtime.jit.compiler import kernel
from slidepuzzle._runtime.options import Array
from slidepuzzle._tables.patterns import ladders
from slidepuzzle._tables.patterns.database import load_database
from slidepuzzle._tables.tiers import named


class Round(NamedTuple):
    width: int
    nodes: float
    rate: float
    sides: tuple[int, ...]


SMALL = (5, 6, 6, 7, 7, 8)
MIXED = (5, 6) * 12 + (7,) * 8 + (10,) * 4 + (8, 9, 13)
FALLING = (0.01,) * 5 + (0.007, 0.005, 0.003, 0.002)
SCHEDULES = {
    "any": [
        *[Round(100, 2e7, 0.012, SMALL)] * 4,
        *[Round(200, 6e7, 0.012, MIXED)] * 8,
        *[Round(400, 1.5e8, 0.009, MIXED)] * 8,
        *[Round(800, 3e8, 0.005, MIXED)] * 4,
    ],
    "open": [
        Round(600, 1.6e8, rate, (5, 5, 6, 6, 6, 7, 7, 7, 8)) for rate in (0.007,) * 4 + (0.004, 0.003, 0.002)
    ],
    "walls": [Round(500, 1.4e8, rate, (5, 6, 6, 7, 8, 10, 10, 13)) for rate in FALLING],
    "tables": [Round(300, 6e7, rate, (5,)) for rate in (0.015,) * 3 + (0.008,) * 3 + (0.004, 0.002)],
}
STEPS, GAMES_A_STEP, CONTESTS_A_GAME, DECAY = (
    70,
    240,
    {"any": 0.3, "open": 0.5, "tables": 1.0, "walls": 0.25},
    3,
)
ROUNDS_KEPT, THREADS = 5, 2
EVERY, RIVALS = 3, 9
UNIT = 256  # of a stored weight, in log odds
FIRST_GUESS = [0.4, 0.25, 0.2, 0, 0, 0, 0]  # step, square and cross; their slopes; move
MOVE = 0.6

advance = advance_beam.function


class Game(NamedTuple):
    """The contests of one beam, as ``[contest, board]``. The first board of each is its winner."""

    seen: View
    boards: Array
    values: Array
    nodes: int
    stalled: bool
    share: float
    """Of its contests, that one step of the descent draws."""


def random_floor(floors: str, sides: tuple[int, ...], rng: np.random.Generator) -> Floor:
    side = int(rng.choice(sides))
    if floors == "open":
        return Floor.of(Geometry(side, side, int(rng.integers(side * side) * rng.integers(2))))
    shape = side, int(side if rng.random() < 0.7 else rng.integers(3, side + 1))
    goal = np.arange(math.prod(shape), dtype=np.int64)
    if rng.random() < (1 if floors == "walls" else 0.35):  # what walls leave of the largest block
        rows = np.where(rng.random(shape) < rng.uniform(0.1, 1) / side, WALL, BLANK).tolist()
        blocks = [block for region in regions_of(rows) for block in region.blocks if not block.is_ring]
        if len(kept := max((block.cells for block in blocks), key=len, default=())) > 8:
            goal[~np.isin(goal, kept)] = CLOSED
    cells = np.flatnonzero(goal != CLOSED)
    home = int(cells[0] if rng.random() < 0.6 else rng.choice(cells))
    if rng.random() < (0.15 if floors == "walls" else 0.45 if side > 7 else 0.12):  # patches
        size = rng.choice([2, 2, 2, 2, 2, 3, 5, 12])
        directions = [0, 1] if size > 3 or rng.random() < 0.3 else [rng.integers(2)]
        beside = Floor(shape, home, tuple(goal.tolist())).beside
        for cell in cells[cells != home]:
            other = beside[cell, rng.choice(directions)]
            if other not in (-1, home) and np.count_nonzero(goal == goal[other]) < size:
                goal[cell] = goal[other]
    return Floor(shape, home, tuple(goal.tolist()))


def random_labels(floor: Floor, rng: np.random.Generator) -> Array:
    goal = np.array(floor.goal, np.int64)
    targets, cells = np.arange(len(goal), dtype=np.int64), np.flatnonzero(goal != CLOSED)
    while True:
        targets[cells] = rng.permutation(cells)
        if swap_parity(targets.tolist()) == floor.steps[floor.home, (targets == floor.home).argmax()] % 2:
            return np.where(goal == CLOSED, targets, goal[targets])


@kernel
def record(beam: Beam, scoring: Scoring, sources: Array, boards: Array, bounds: Array) -> int:
    """Run a beam, keeping each node's source, and the boards of some levels."""
    state, status, depth = beam.state[0], RUNNING, 0
    while status == RUNNING:
        status = advance(beam, scoring, max(1, state.nodes >> 1))
        if state.depth > depth + 1:
            return 0
        if state.depth > depth:
            depth = state.depth
            sources[depth, -1] = state.nodes
            for node in range(state.nodes):
                sources[depth, node] = beam.nodes[node].source
                if depth % EVERY == 0:
                    bounds[depth // EVERY, node] = beam.nodes[node].bounds
                    for cell in range(boards.shape[2]):
                        boards[depth // EVERY, node, cell] = beam.rows[depth & 1, node, 2 * cell]
    return 1


def play(score: pair_score.PairScore, floors: str, plan: Round, rng: np.random.Generator) -> Game:
    database, tables = None, floors == "tables"
    if tables:
        goal = Board.solved(5) if rng.random() < 0.5 else Board.random(5, rng=rng)  # an inverse has any home
        geometry = Board.solved(5, goal=goal.tiles)._problem.goal.frame.geometry
        layout = named(ladders.for_proofs(geometry), "default").layout
        partitions = layout.offered or layout.first
        database = load_database(geometry, [partitions[at] for at in rng.permutation(len(partitions))[:2]])
        floor = Floor.of(geometry)
    else:
        floor = random_floor(floors, plan.sides, rng)
    task = whole_task(floor, random_labels(floor, rng), database=database, score=score)
    sources = np.zeros((task.levels + 1, plan.width + 1), np.int32)
    boards = np.empty((task.levels // EVERY + 1, plan.width, len(floor.goal)), np.uint8)
    bounds, beam = np.zeros(boards.shape[:2], np.int64), start_beam(task, plan.width)
    state = beam.state[0]
    state["width"] = plan.width
    complete = record(beam, task.scoring, sources, boards, bounds)
    length, source = int(state["best_depth"]), int(state["best_source"])
    winners = np.zeros(length, np.int64)
    for depth in range(length - 1, 0, -1) if complete else ():
        winners[depth] = source >> 2
        source = sources.item(depth, source >> 2)
    end = complete * length - (2 if state["finished"] else 10) * EVERY
    depths = np.arange(2 * EVERY, end, EVERY, dtype=np.int64)
    chosen = rng.integers(0, sources[depths, -1:], (len(depths), 1 + RIVALS))
    chosen[:, 0] = winners[depths]
    packed = bounds[depths[:, None] // EVERY, chosen] * tables
    values = (((packed & BOUND_MASK) + (packed >> BOUND_BITS)) / 2).astype(np.float32)
    kept = boards[depths[:, None] // EVERY, chosen]
    return Game(
        pair_score.cached_view(floor),
        kept,
        values,
        int(state["expanded"]),
        not state["finished"],
        CONTESTS_A_GAME[floors],
    )


def play_round(score: pair_score.PairScore, floors: str, plan: Round, rng: np.random.Generator) -> list[Game]:
    games, nodes = [], plan.nodes / THREADS
    while nodes > 0:
        games.append(play(score, floors, plan, rng))
        nodes -= games[-1].nodes
    return games


def twins() -> Array:
    """For each weight, the first of those that a turn or a flip of the board exchanges with it."""
    flipped = np.array([AXIS.index((-way, (0, 2, 1, 3)[play])) for way, play in AXIS], np.int64)
    ways = np.arange(BLANK_WAY, dtype=np.int64).reshape(len(AXIS), -1)
    images = [
        (ways.T, [(right, down, walled) for down, right, walled in KINDS]),
        (
            ways[flipped],
            [(-down, right, walled if down else (0, 2, 1, 3)[walled]) for down, right, walled in KINDS],
        ),
    ]
    found, start = [], 0
    for cases, columns, shape in pair_terms():
        numbers = start + np.arange(math.prod(shape), dtype=np.int64).reshape(shape)
        found.append(numbers.ravel())
        start += numbers.size
        links = []
        for image, kinds in images:
            way, rows, classes = np.append(image, BLANK_WAY), np.arange(shape[0]), np.arange(shape[1])
            rows[cases], classes[columns] = cases[way][:, way], columns[[KINDS.index(kind) for kind in kinds]]
            links.append((rows, classes))
        for rows, classes in links * 4:
            numbers[:] = np.minimum(numbers, numbers[rows][:, classes])
    singles = view(Floor.of(Geometry(2, 2, 0))).size + len(FIRST_GUESS)
    return np.concatenate([*found, np.arange(start, start + singles, dtype=np.int64)])


@numba.njit(fastmath=True, nogil=True)  # type: ignore[untyped-decorator]
def add_slopes(
    seen: View, boards: Array, values: Array, costs: Array, singles: Array, by_costs: Array, by_singles: Array
) -> None:
    """Add the gradient of the winners' negative log likelihood, but for what all boards share."""
    (count, cells), slope = boards.shape[1:], seen.scale / 4
    ways, varies = np.empty((cells, count), np.uint8), np.empty(cells, np.bool_)
    for contest in range(len(boards)):
        for cell in range(cells):
            varies[cell] = (boards[contest, :, cell] != boards[contest, 0, cell]).any()
            for board in range(count):
                ways[cell, board] = seen.ways[cell, boards[contest, board, cell]]
        varied = [cell for cell in range(cells) if varies[cell]]
        pairs = [(a, b, kind) for a, b, kind in seen.pairs if a < b and (varies[a] or varies[b])]
        scores = singles[-1] * values[contest]
        for cell in varied:
            for board in range(count):
                label = boards[contest, board, cell]
                for term in range(len(seen.terms)):
                    scores[board] += singles[seen.terms[term, cell, label]]
                for term in range(3):
                    scores[board] += (singles[term - 7] + slope * singles[term - 4]) * seen.distances[
                        term, cell, label
                    ]
        for first, second, kind in pairs:
            for board in range(count):
                scores[board] += costs[kind, ways[first, board], ways[second, board]]
        slopes = np.exp(scores.min() - scores)
        slopes /= -slopes.sum()
        slopes[0] += 1
        by_singles[-1] += (slopes * values[contest]).sum()
        for cell in varied:
            for board in range(count):
                label = boards[contest, board, cell]
                for term in range(len(seen.terms)):
                    by_singles[seen.terms[term, cell, label]] += slopes[board]
                for term in range(3):
                    by_singles[term - 7] += slopes[board] * seen.distances[term, cell, label]
                    by_singles[term - 4] += slopes[board] * seen.distances[term, cell, label] * slope
        for first, second, kind in pairs:
            for board in range(count):
                by_costs[kind, ways[first, board], ways[second, board]] += slopes[board]


@numba.njit(nogil=True)  # type: ignore[untyped-decorator]
def add_rows(rows: Array, cases: Array, total: Array) -> None:
    for row in range(len(rows)):
        for kind in range(rows.shape[1] if cases[row] else 0):
            total[cases[row], kind] += rows[row, kind]


def gradient(weights: Array, games: list[Game], pool: ThreadPoolExecutor, rng: np.random.Generator) -> Array:
    costs, singles = pair_score.pair_costs(weights)
    costs = np.ascontiguousarray(costs.transpose(2, 0, 1))

    def of_some(rng: np.random.Generator) -> tuple[Array, Array]:
        slopes = np.zeros_like(costs), np.zeros_like(singles)
        for game in (games[at] for at in rng.integers(len(games), size=GAMES_A_STEP // THREADS)):
            drawn = rng.random(len(game.boards)) < game.share
            add_slopes(game.seen, game.boards[drawn], game.values[drawn], costs, singles, *slopes)
        return slopes

    parts = zip(*pool.map(of_some, rng.spawn(THREADS)), strict=True)
    by_costs, by_singles = (functools.reduce(np.add, part) for part in parts)
    rows = (by_costs + by_costs[OPPOSITES].transpose(0, 2, 1)).reshape(len(KINDS), -1).T.copy()
    by_terms = []
    for cases, columns, shape in pair_terms():
        add_rows(rows, cases.ravel(), total := np.zeros((shape[0], len(KINDS)), np.float32))
        by_terms.append(np.add.reduceat(total, np.unique(columns, return_index=True)[1], axis=1).ravel())
    by_singles[0] = 0
    return np.concatenate([*by_terms, by_singles])


def descend(
    weights: Array,
    games: list[Game],
    twin: Array,
    rate: float,
    pool: ThreadPoolExecutor,
    rng: np.random.Generator,
) -> None:
    """Adam, at a falling rate."""
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        slopes = np.bincount(twin, gradient(weights, games, pool, rng), len(twin))[twin] + DECAY * weights
        mean += 0.15 * (slopes - mean)
        square += 0.05 * (slopes**2 - square)
        direction = mean / (1 - 0.85**step) / (np.sqrt(square / (1 - 0.95**step)) + 3)
        weights -= rate * min(1, 2.05 - 2 * step / STEPS) * direction


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("floors", choices=SCHEDULES)
    parser.add_argument("--seed", type=int, default=0)
    options, began = parser.parse_args(), time.perf_counter()
    rng, twin, rounds = np.random.default_rng([options.seed, 1879]), twins(), []
    weights = np.zeros(len(twin), np.float32)
    weights[-len(FIRST_GUESS) :] = FIRST_GUESS
    path = Path(pair_score.__file__).with_name(pair_score.PairTable(options.floors).file_name)
    if options.floors != "any":
        before = pair_score.PairTable("open" if options.floors == "tables" else "any")
        weights[:] = np.load(path.with_name(before.file_name))["weights"] / UNIT
    if options.floors == "tables":  # their value takes the place of the Manhattan distance
        weights[-1], weights[-len(FIRST_GUESS)] = MOVE, weights[-len(FIRST_GUESS)] - MOVE
    with ThreadPoolExecutor(THREADS) as pool:
        for number, plan in enumerate(SCHEDULES[options.floors]):
            score = pair_score.tabulate(np.rint(weights * UNIT).astype(np.int16))
            jobs = [pool.submit(play_round, score, options.floors, plan, own) for own in rng.spawn(THREADS)]
            rounds.append([game for job in jobs for game in job.result()])
            stalls = sum(game.stalled for game in rounds[-1])
            print(
                f"round {number}: {stalls} of {len(rounds[-1])} stalled",
                flush=True,
            )
            del rounds[: -min(ROUNDS_KEPT, 1 + number // (3 if options.floors == "any" else 1))]
            descend(weights, [game for games in rounds for game in games], twin, plan.rate, pool, rng)
            np.savez_compressed(path, weights=np.rint(weights * UNIT).astype(np.int16))
    print(f"wrote {path.name} after {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
