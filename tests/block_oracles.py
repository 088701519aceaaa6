"""A plain search over the labels of blocks, layouts to try it on, and the classics."""

from hypothesis import strategies as st

import slidepuzzle as sp

WAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))
METRICS = ("moves", "slides", "pieces")
EXIT = "????/????/????/?AA?/?AA?"
KLOTSKI = sp.Blocks("BAAC/BAAC/DEEF/DGHF/I__J", goal=EXIT)
CORNER = sp.Blocks("AAB/AAC/__D", goal="???/?AA/?AA")
WITH_AN_L = sp.Blocks("AB__/AACC/DE_F", goal="??A?/??AA/????")
STUCK = sp.Blocks("AAB_/AAC_", goal="??AA/??AA")
HARDEST_LINE = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"  # Michael Fogleman found it
HARDEST = sp.Blocks.rush_hour(HARDEST_LINE)


class Rules:
    """A state has a set of cells for each label."""

    def __init__(self, blocks):
        cells = {(r, c): label for r, row in enumerate(blocks.tiles) for c, label in enumerate(row)}
        self.open = {cell for cell, label in cells.items() if label != "#"}
        self.labels = sorted(set(cells.values()) - {"_", "#"})
        self.start = tuple(frozenset(cell for cell in cells if cells[cell] == each) for each in self.labels)
        self.goal = {(r, c): label for r, row in enumerate(blocks.goal) for c, label in enumerate(row)}
        self.cars = blocks.cars

    def label_at(self, state):
        return {cell: label for label, block in zip(self.labels, state, strict=True) for cell in block}

    def is_goal(self, state):
        held = self.label_at(state)
        return all(self.goal[cell] in ("?", held.get(cell, "_")) for cell in self.open)

    def shifted(self, block, way, free):
        if self.cars and len({cell[way[0] != 0] for cell in block}) > 1:
            return None
        moved = frozenset((row + way[0], column + way[1]) for row, column in block)
        return moved if moved <= free else None

    def actions(self, state, metric):
        empty = self.open.difference(*state)
        for index, block in enumerate(state):
            free, places = empty | block, [block]
            for start in places:
                for way in WAYS:
                    place = start
                    while place := self.shifted(place, way, free):
                        places += [place] * (place not in places)
                        if metric != "slides":
                            break
                if metric != "pieces":
                    break
            yield from ((*state[:index], place, *state[index + 1 :]) for place in places[1:])


def least_cost(blocks, metric, most=None):
    """None if there is no solution; False if more than ``most`` arrangements do not show."""
    rules = Rules(blocks)
    level, seen, cost = [rules.start], {rules.start}, 0
    while level:
        if any(map(rules.is_goal, level)):
            return cost
        if most and len(seen) > most:
            return False
        level = {child for state in level for child in rules.actions(state, metric)} - seen
        seen |= level
        cost += 1
    return None


def cost_of(blocks, shifts, metric):
    """That of shifts which must be legal, and reach the goal."""
    rules, cost, last = Rules(blocks), 0, None
    state = list(rules.start)
    for label, source, target in shifts:
        index, way = rules.labels.index(label), (target[0] - source[0], target[1] - source[1])
        assert (source, way in WAYS) == (min(state[index]), True)
        state[index] = rules.shifted(state[index], way, rules.open.difference(*state) | state[index])
        assert state[index]
        action = {"moves": object(), "slides": (label, way), "pieces": label}[metric]
        cost, last = cost + (action != last), action
    assert rules.is_goal(state)
    return cost


def _grown(free, size, cars, dice):
    block, way = [dice.choice(sorted(free))], dice.choice(WAYS)
    while len(block) < size:
        near = {(r + d, c + e) for r, c in block for d, e in ([way] if cars else WAYS)} & free - {*block}
        if not near:
            break
        block.append(dice.choice(sorted(near)))
    return block


@st.composite
def layouts(draw):
    """Shapes or cars among walls. The goal is the end of a walk, or has one block anywhere that it fits."""
    dice = draw(st.randoms(use_true_random=True))
    cars = dice.random() < 0.35
    rows, columns = (dice.choice([4, 5, 5, 6] if cars else [1, 2, 3, 3, 4, 4, 5]) for _ in range(2))
    columns = max(columns, 3) if rows < 3 else columns
    grid = {(row, column): "_" for row in range(rows) for column in range(columns)}
    free, labels = set(grid), iter(dice.sample("ABCDEFGHIJKLMNPQRSTUVWXYZ", 25))
    blanks = min(len(grid) - 2, dice.randint(5, 12) if cars else dice.randint(1, 5))
    for _ in range(25):
        size = min(len(free) - blanks, dice.choice([2, 2, 3] if cars else [1, 1, 2, 2, 2, 3, 4, 5]))
        if size > 0 and len(block := _grown(free, size, cars, dice)) > cars:
            is_wall = len(free) < len(grid) and dice.random() < 0.07
            grid |= dict.fromkeys(block, "#" if is_wall else next(labels))
            free -= {*block}

    def as_rows(label_of):
        return [[label_of((row, column)) for column in range(columns)] for row in range(rows)]

    tiles = as_rows(grid.get)
    rules = Rules(sp.Blocks(tiles, goal=tiles, cars=cars))
    state = rules.start
    for _ in range(dice.choice([3, 30, 300, 300])):
        state = dice.choice([*rules.actions(state, "moves")] or [state])
    named = {*dice.sample(rules.labels, min(len(rules.labels), dice.choice([1, 1, 1, 2, 3, 25])))}
    held, keeps_blank = rules.label_at(state), dice.choice([0, 0, 0, 0.1, 1])
    if dice.random() < 0.25:
        named, keeps_blank = {label := min(named)}, 0
        block = state[rules.labels.index(label)]
        places = [{(r + d, c + e) for r, c in block} for d in range(-5, 6) for e in range(-5, 6)]
        held = dict.fromkeys(dice.choice([place for place in places if place <= rules.open]), label)

    def wanted(cell):
        label = held.get(cell, "_") if cell in rules.open else "#"
        return label if label in (*named, "#") or (label == "_" and dice.random() < keeps_blank) else "?"

    return sp.Blocks(tiles, goal=as_rows(wanted), cars=cars)
