"""Plain searches over a Puzzle's labels, and puzzles with mixed rules to try them on."""

import heapq

from hypothesis import strategies as st

import slidepuzzle as sp


def flat(rows):
    return tuple(label for row in rows for label in row)


def slides(cells, shape, longest=1):
    """Each way to push up to ``longest`` tiles of a line into a blank: the new cells, and those tiles."""
    rows, columns = shape
    for blank in (cell for cell, label in enumerate(cells) if label == "_"):
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            after, moved, hole = list(cells), [], blank
            while len(moved) < longest:
                row, column = hole // columns + down, hole % columns + right
                source = row * columns + column
                if not (0 <= row < rows and 0 <= column < columns) or after[source] in ("_", "#"):
                    break
                moved.append(after[source])
                after[hole], after[source], hole = after[source], "_", source
                yield tuple(after), tuple(moved)


def matches(cells, goal):
    return all(wanted in ("?", label) for label, wanted in zip(cells, goal, strict=True))


def least_cost(puzzle, metric="moves"):
    """By Dijkstra's algorithm; None if there is no solution. A slide costs its heaviest tile."""
    start, goal, weights = flat(puzzle.tiles), flat(puzzle.goal), dict(puzzle.weights)
    longest = {"moves": 1, "slides": len(start)}[metric]
    costs, queue = {start: 0}, [(0, start)]
    while queue:
        cost, cells = heapq.heappop(queue)
        if cost > costs[cells]:
            continue
        if matches(cells, goal):
            return cost
        for after, moved in slides(cells, puzzle.shape, longest):
            total = cost + max(weights.get(label, 1) for label in moved)
            if total < costs.get(after, total + 1):
                costs[after] = total
                heapq.heappush(queue, (total, after))
    return None


def reachable(cells, shape):
    """Every arrangement that these flat cells can become, breadth first."""
    seen, queue = {cells}, [cells]
    for each in queue:
        for after, _ in slides(each, shape):
            if after not in seen:
                seen.add(after)
                queue.append(after)
    return queue


@st.composite
def puzzles(draw, max_cells=8):
    """Up to ``max_cells`` open cells, with walls, blanks, equal tiles, wildcards and weights.

    About half have a goal that a walk has reached; the others may be unsolvable.
    """
    shapes = [(r, c) for r in range(1, 6) for c in range(1, 6) if 2 <= r * c <= max_cells * 3 // 2]
    rows, columns = draw(st.sampled_from(sorted(shapes, key=lambda shape: -min(shape))))
    size, dice = rows * columns, draw(st.randoms(use_true_random=True))
    count = max(2, min(size, max_cells) - dice.choice([0, 0, 0, 1, 2]))
    blanks = min(dice.choice([1, 1, 1, 2, 2, 3]), count - 1)
    kinds = dice.choice([count, count, count - blanks - 1, 3, 2]) or 1
    labels = [chr(ord("A") + number % kinds) for number in range(count - blanks)]
    cells = labels + ["_"] * blanks + ["#"] * (size - count)
    dice.shuffle(cells)
    goal = tuple(cells)
    if draw(st.booleans()):
        others = iter(dice.sample(labels + ["_"] * blanks, count))
        goal = [label if label == "#" else next(others) for label in cells]
    else:
        for _ in range(dice.randrange(120)):
            goal = dice.choice([after for after, _ in slides(goal, (rows, columns))] or [goal])
    wild = dice.choice([0, 0, 0.2, 0.6])
    goal = ["?" if label != "#" and dice.random() < wild else label for label in goal]
    weights = {label: dice.randint(1, 5) for label in labels} if draw(st.booleans()) else None
    tiles, target = ([each[at : at + columns] for at in range(0, size, columns)] for each in (cells, goal))
    return sp.Puzzle(tiles, goal=target, weights=weights)


def _maze(rows, columns, dice):
    """Corridors without a loop, by a depth-first search."""
    cells, stack = {(0, 0)}, [(0, 0)]
    while stack:
        row, column = stack[-1]
        near = [(row + 2, column), (row - 2, column), (row, column + 2), (row, column - 2)]
        if near := [(r, c) for r, c in near if 0 <= r < rows and 0 <= c < columns and (r, c) not in cells]:
            stack.append(cell := dice.choice(near))
            cells |= {cell, ((row + cell[0]) // 2, (column + cell[1]) // 2)}
        else:
            stack.pop()
    return cells


@st.composite
def solvable_puzzles(draw, max_side=8):
    """Fair shuffles among scattered walls or in mazes, with any blanks, equal tiles, goal and wildcards."""
    dice = draw(st.randoms(use_true_random=True))
    rows, columns = dice.sample([dice.randint(1, max_side), dice.randint(2, max_side)], 2)
    every = [(row, column) for row in range(rows) for column in range(columns)]
    if dice.random() < 0.5:
        cells = _maze(rows, columns, dice) | set(dice.choices(every, k=dice.choice([0, 1, 2, 4, 8, 16])))
    else:
        cells = set(dice.sample(every, round(len(every) * dice.choice([1, 0.95, 0.9, 0.8, 0.7, 0.6]))))
    cells = sorted(cells | set(every[:2]))
    blanks = min(len(cells) - 1, dice.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 8, 1 + len(cells) // 2]))
    tiles = len(cells) - blanks
    kinds = dice.choice([tiles, tiles, tiles, tiles - 1, tiles // 2, 3, 2]) or 1
    labels = [str(1 + number % kinds) for number in range(tiles)] + ["_"] * blanks
    if dice.random() < 0.6:
        dice.shuffle(labels)
    label_of = dict(zip(cells, labels, strict=True))
    goal = [[label_of.get((row, column), "#") for column in range(columns)] for row in range(rows)]
    start = sp.Puzzle(goal, goal=goal).shuffled(rng=dice.randrange(1 << 30))
    wild = dice.choice([0, 0, 0, 0.03, 0.2, 0.7])
    return sp.Puzzle(
        start.tiles, goal=[["?" if dice.random() < wild else each for each in row] for row in goal]
    )


def solves(puzzle, shifts):
    """Replay shifts by the rules alone."""
    rows = [list(row) for row in puzzle.tiles]
    for label, (row, column), (to_row, to_column) in shifts:
        is_legal = (
            min(row, column, to_row, to_column) >= 0 and abs(row - to_row) + abs(column - to_column) == 1
        )
        if not is_legal or label in "_#" or (rows[row][column], rows[to_row][to_column]) != (label, "_"):
            return False
        rows[row][column], rows[to_row][to_column] = "_", label
    return matches(flat(rows), flat(puzzle.goal))
