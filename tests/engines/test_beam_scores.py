"""The beam kernel updates each score from its parent's. Here every one is worked out from scratch."""

import functools
import itertools
from pathlib import Path

import fakes
import numpy as np
import pytest

import slidepuzzle as sp
from slidepuzzle._engines.beams import pair_score
from slidepuzzle._engines.beams import weights as tables
from slidepuzzle._engines.beams.driver import run_beam, start_beam
from slidepuzzle._engines.beams.floor import CLOSED, Floor
from slidepuzzle._engines.beams.levels_kernel import RUNNING, advance_beam
from slidepuzzle._engines.beams.pair_terms import pair_terms, view
from slidepuzzle._engines.beams.task import make_task, whole_task
from slidepuzzle._engines.beams.width import BeamWidth
from slidepuzzle._engines.construction.region import Remainder
from slidepuzzle._model.cells import Geometry
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._tables.patterns.database import load_database
from slidepuzzle._tables.patterns.lookup import evaluate
from slidepuzzle._tables.patterns.partitions import compact, with_reflection

STAGES = tables.StageWeights()
WIDTH, LEVELS, HORIZON = 6, 40, 25


def clamp(value, low, high):
    return max(low, min(value, high))


def pair_cost(side, goals_apart, weights):
    (down, right), (rows, columns) = side, goals_apart
    if down and right:
        rows, columns = rows * down, columns * right
        cost = tables._CORNER_TO_CORNER[clamp(rows, -2, 2) + 2][clamp(columns, -2, 2) + 2]
        return (cost + tables._CORNER_SLOPE * (abs(rows - 1) + abs(columns - 1))) * weights.touching // 100
    along, across = rows * down + columns * right, abs(columns if down else rows)
    cost = tables._SIDE_BY_SIDE[clamp(along, -2, 3) + 2][min(across, 2)]
    cost += tables._SIDE_SLOPES[0] * abs(along - 1) + tables._SIDE_SLOPES[1] * across
    return cost * weights.touching // 100 + weights.contact


def score(goals, blank, columns, weights):
    """The terms of the tiles and of the top row. ``goals`` maps each tile's place to its goal's."""
    total = 0
    for place, goal in goals.items():
        down, right = abs(place[0] - goal[0]), abs(place[1] - goal[1])
        total += weights.step * (down + right) + weights.square * (down**2 + right**2)
        total += weights.cross * down * right
    for (one, its_goal), (other, others_goal) in itertools.combinations(sorted(goals.items()), 2):
        for axis in (0, 1):
            in_line = one[axis] == other[axis] == its_goal[axis] == others_goal[axis]
            total += weights.conflict * (in_line and its_goal > others_goal)
        side = (other[0] - one[0], other[1] - one[1])
        if weights.touching and max(map(abs, side)) == 1:
            total += pair_cost(side, (others_goal[0] - its_goal[0], others_goal[1] - its_goal[1]), weights)
    if weights.pull:
        front = next(column for column in range(columns) if goals.get((0, column)) != (0, column))
        focus = next(place for place, goal in goals.items() if goal == (0, front))
        total += weights.pull * (abs(blank[0] - focus[0]) + abs(blank[1] - focus[1])) - weights.reward * front
    return total


def fitted_costs(seen, table, labels):
    """Straight from the stored weights."""
    path = Path(pair_score.__file__).with_name(table.file_name)
    weights, total = stored(path), 0
    ways = seen.ways[range(len(labels)), labels]
    first, second, kinds = seen.pairs.T
    for cases, columns, shape in pair_terms():
        part, weights = np.split(weights, [shape[0] * shape[1]])
        total += part.reshape(shape)[cases[ways[first], ways[second]], columns[kinds]].sum()
    assert len(weights) == seen.size + 7
    total += weights[seen.terms[:, range(len(labels)), labels]].sum()
    by_distance = np.rint(weights[-7:-4] + seen.scale / 4 * weights[-4:-1])
    return total + by_distance @ seen.distances[:, range(len(labels)), labels].sum(axis=1)


@functools.cache
def stored(path):
    return np.load(path)["weights"].astype(np.int64)


def nodes_of(task):
    """The depth, labels and record of every node that the beam keeps, from the root on."""
    beam, depth, status = start_beam(task, WIDTH), -1, RUNNING
    state = beam.state[0]
    state["width"] = WIDTH
    while status == RUNNING and depth < LEVELS:
        if state["depth"] > depth:
            depth = int(state["depth"])
            for row, node in zip(beam.rows[depth & 1, : state["nodes"]], beam.nodes, strict=False):
                yield depth, row.view(np.uint16)[: len(task.neighbours)].tolist(), node
        status = advance_beam(beam, task.scoring, 1)
    assert depth >= 15


@pytest.mark.parametrize("goal", ["standard", "snail"])
@pytest.mark.parametrize("stage", ["whole", "line", "sort"])
def test_incremental_scores_equal_scores_from_scratch(stage, goal):
    run = fakes.run_of(sp.Board.random(9 if stage == "sort" else (7, 6), goal=goal, rng=1))
    region = Remainder(run.labels, run.frame.geometry)
    grid, weights = region.whole, getattr(STAGES, stage)
    if stage == "line":
        region.face_next_line()
        grid = region.grid
    elif stage == "sort":  # a block, whose tiles have goals outside it
        grid = grid[2:8, 1:7]
        region.play(region.way_to(grid), grid)
    task, columns = make_task(region, grid, weights), grid.shape[1]
    at_root = int((grid == region.blank).argmax())
    blank_costs = np.random.default_rng(0).integers(-90, 90, grid.size, np.int32) * (stage == "sort")
    blank_costs -= blank_costs[at_root]
    task = task._replace(scoring=task.scoring._replace(blank_costs=blank_costs, horizon=HORIZON))
    goal_of = sorted(map(tuple, np.transpose(region.place(region.labels[grid].ravel(), grid)).tolist()))
    blank_label, root = int(task.row.view(np.uint16)[at_root]), None

    for depth, labels, node in nodes_of(task):
        blank = labels.index(blank_label)
        goals = {divmod(cell, columns): goal_of[label] for cell, label in enumerate(labels) if cell != blank}
        expected = score(goals, divmod(blank, columns), columns, weights)
        expected += int(blank_costs[blank]) * (max(0, HORIZON - depth) * 1024 // HORIZON) // 1024
        root = expected if root is None else root
        assert (node["score"], node["blank"]) == (expected - root, blank)
        assert node["bounds"] == sum(
            abs(a - b) for at, to in goals.items() for a, b in zip(at, to, strict=True)
        )


def floor_of(plan):
    """Equal letters are a patch, "." is a cell of its own, and "_" is the home."""
    cells = plan.replace("/", "")
    goal = [
        CLOSED if each == "#" else cell if each in "._" else cells.index(each)
        for cell, each in enumerate(cells)
    ]
    return Floor((plan.count("/") + 1, plan.index("/")), cells.index("_"), tuple(goal))


def steps_to(floor, label):
    columns, steps = floor.shape[1], {cell: 0 for cell, own in enumerate(floor.goal) if own == label}
    for cell in (queue := list(steps)):
        for other, own in enumerate(floor.goal):
            apart = abs(cell // columns - other // columns) + abs(cell % columns - other % columns)
            if own != CLOSED and apart == 1 and other not in steps:
                steps[other] = steps[cell] + 1
                queue.append(other)
    return steps


@pytest.mark.parametrize(
    ("plan", "with_tables"),
    [
        ("_.../..../..../..../....", True),
        ("..../._../..../..../....", True),
        ("/".join(["_" + "." * 15] + ["." * 16] * 15), False),
        ("AA.#.../A#...BB/...##BB/C._..../C....#./.......", False),
    ],
    ids=["tables", "tables and another home", "largest", "walls and patches"],
)
def test_incremental_fitted_scores_equal_scores_from_scratch(plan, with_tables):
    floor, database, singles = floor_of(plan), None, []
    goal, rng = np.array(floor.goal), np.random.default_rng(0)
    start, blank = np.where(goal == CLOSED, range(len(goal)), goal), floor.home
    for direction in rng.integers(4, size=20_000).tolist():
        if (cell := floor.beside[blank, direction]) >= 0:
            start[[blank, cell]], blank = start[[cell, blank]], cell
    if with_tables:
        geometry = Geometry(*floor.shape, floor.home)
        partitions = with_reflection(geometry, compact(geometry, 3))
        database = load_database(geometry, partitions)
        singles = [load_database(geometry, [partition]) for partition in partitions]
    seen, root, steps = view(floor), None, functools.cache(functools.partial(steps_to, floor))
    table = pair_score.PairTable.of(floor, with_tables)
    move = table.load(no_check).move

    for _, words, node in nodes_of(whole_task(floor, start, database=database)):
        labels = [word & 255 for word in words]
        values = [
            evaluate(one.lookups, np.array(labels, np.int32), np.zeros(one.slots, np.int64))
            for one in singles
        ]
        expected = fitted_costs(seen, table, labels) + sum(move // len(values) * value for value in values)
        root = expected if root is None else root
        assert (node["score"], node["blank"]) == (expected - root, labels.index(floor.home))
        tiles = [
            (cell, label) for cell, label in enumerate(labels) if goal[cell] != CLOSED and label != floor.home
        ]
        packed = sum(value << 10 * index for index, value in enumerate(values))
        assert node["bounds"] == (packed if values else sum(steps(label)[cell] for cell, label in tiles))


def test_the_fitted_score_finds_shorter_solutions_than_the_one_for_any_size():
    def length(seed, fitted):
        run = fakes.run_of(sp.Board.random(5, rng=seed))
        region = Remainder(run.labels, run.frame.geometry)
        task = (
            whole_task(Floor.of(region.geometry), run.labels)
            if fitted
            else make_task(region, region.whole, STAGES.whole)
        )
        return len(run_beam(task, BeamWidth(run, 100)).directions)

    assert sum(length(seed, False) - length(seed, True) for seed in range(20)) > 40


@pytest.mark.parametrize("bound", [-30, 0, 3])
def test_a_beam_whose_bound_is_used_up_ends_empty(bound):
    run = fakes.run_of(sp.Board.random(5, rng=0))
    assert run_beam(whole_task(Floor.of(run.frame.geometry), run.labels, bound), BeamWidth(run, 100)).emptied
