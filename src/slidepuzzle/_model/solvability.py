"""Whether a problem can reach its goal, as far as rules can tell without a search.

The blanks of each region are taken to their goal, and then each orbit must be able to take the labels that
the goal has on its cells. Where wildcards leave the blanks a choice of cells, every choice is tried.
"""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from slidepuzzle._model import parity
from slidepuzzle._model.labels import ANY, place
from slidepuzzle._model.orbits import Orbit, orbits_of
from slidepuzzle._model.problem import Problem
from slidepuzzle._model.regions import Region, regions_of
from slidepuzzle._runtime.options import brief
from slidepuzzle._runtime.text import plural
from slidepuzzle.errors import UnsolvableError

MAX_CHOICES = 500
"""Of cells for a region's blanks to end on. One blank never has as many."""


class Verdict(NamedTuple):
    solvable: bool | None
    """None if only a search can tell."""
    reason: str
    blanks: frozenset[int] = frozenset()
    """If it is solvable, cells on which the blanks can end, in those regions that are not solved yet."""


_SOLVABLE = Verdict(True, "every tile can reach its place")


@functools.lru_cache(maxsize=1024)
def verdict(problem: Problem) -> Verdict:
    """Exact, but for some puzzles that have wildcards, several blanks and corridors all at once.

    Of blocks it says nothing, unless each is one cell.
    """
    if _has_large_blocks(problem):
        return Verdict(None, "no rule decides for blocks")
    if problem.is_numbered:
        return Verdict(
            parity.can_reach(problem.tiles, problem.goal), parity.explain(problem.tiles, problem.goal)
        )
    judge = _Judge(problem)
    if lack := judge.shortage(range(len(judge.labels))):
        return Verdict(
            False, f"the goal has other tiles: {lack.wanted} of {brief(lack.label)}, not {lack.held}"
        )
    verdicts = [judge.region(region) for region in regions_of(problem.rows)]
    found = min(verdicts, key=lambda each: (False, None, True).index(each.solvable))
    if (
        found.solvable is False
        and problem.is_textbook
        and problem.rows == Problem(problem.tiles, problem.goal).rows
    ):
        return Verdict(False, f"the parity is wrong: {parity.explain(problem.tiles, problem.goal)}")
    return found._replace(blanks=frozenset().union(*(each.blanks for each in verdicts)))


def require_possible(problem: Problem) -> None:
    """Raise if a rule shows that the goal is out of reach."""
    if parity.can_reach(problem.tiles, problem.goal) if problem.is_textbook else _has_large_blocks(problem):
        return
    solvable, reason, _ = verdict(problem)
    if solvable is False:
        raise UnsolvableError(reason) if problem.is_numbered else unsolvable(reason)


def unsolvable(reason: str = "no arrangement that it can reach is the goal") -> UnsolvableError:
    return UnsolvableError(f"the puzzle cannot reach its goal: {reason}")


def _has_large_blocks(problem: Problem) -> bool:
    return any(len(block.offsets) > 1 for block in (problem.pieces.blocks or {}).values())


class _Shortage(NamedTuple):
    label: str
    wanted: int
    held: int
    place: str
    """A cell where the goal has the label, and the puzzle has not."""


class _Judge:
    """A puzzle's flat goal, and flat labels that change as its blanks are moved."""

    def __init__(self, problem: Problem) -> None:
        self.labels = [label for row in problem.rows for label in row]
        self.goal = [label for row in problem.goal_rows for label in row]
        self.columns = problem.shape[1]

    def place(self, cell: int) -> str:
        return place(*divmod(cell, self.columns))

    def shortage(self, cells: Sequence[int]) -> _Shortage | None:
        """A label of which the goal has more on these cells than they hold."""
        held = Counter(self.labels[cell] for cell in cells)
        for label, wanted in Counter(self.goal[cell] for cell in cells).items():
            if label != ANY and wanted > held[label]:
                cell = next(cell for cell in cells if self.goal[cell] == label != self.labels[cell])
                return _Shortage(label, wanted, held[label], self.place(cell))
        return None

    def region(self, region: Region) -> Verdict:
        blanks = region.blanks(self.labels)
        wrong = [cell for cell in region.cells if self.goal[cell] not in (ANY, self.labels[cell])]
        if not wrong:
            return _SOLVABLE
        if not blanks:
            return Verdict(
                False,
                f"{self.place(wrong[0])} is walled off from every blank, so {brief(self.labels[wrong[0]])} "
                f"cannot make way for {brief(self.goal[wrong[0]])}",
            )
        if lack := self.shortage(region.cells):
            return Verdict(
                False,
                f"the region of {lack.place} is walled off, and holds {lack.held} of {brief(lack.label)} "
                f"where the goal has {lack.wanted}",
            )
        return self._try_blanks(region, blanks)

    def _try_blanks(self, region: Region, blanks: list[int]) -> Verdict:
        fixed = region.blanks(self.goal)
        wild = [cell for cell in region.cells if self.goal[cell] == ANY]
        faults: list[str] = []
        for chosen in itertools.combinations(wild, len(blanks) - len(fixed)):
            if len(faults) == MAX_CHOICES:
                return Verdict(None, "the wildcards leave the blanks too many places to try")
            targets = [*fixed, *chosen]
            region.move_blanks(self.labels, targets)
            fault = next(filter(None, map(self._fault, orbits_of(region, targets))), None)
            if fault is None:
                return _SOLVABLE._replace(blanks=frozenset(targets))
            faults.append(fault)
        if len(set(faults)) == 1:
            return Verdict(False, faults[0])
        return Verdict(
            False, f"no choice of wildcards for a blank to end on will do; with the first, {faults[0]}"
        )

    def _fault(self, orbit: Orbit) -> str | None:
        """Why the orbit cannot take the goal's labels, if it cannot."""
        if lack := self.shortage(orbit.cells):
            label = brief(lack.label)
            if lack.held:
                return (
                    f"a dead end or a narrow passage lets only {lack.held} of {label} into the part "
                    f"round {lack.place}, where the goal has {lack.wanted}"
                )
            return f"a dead end or a narrow passage keeps {label} from its place at {lack.place}"
        held, wanted = ([labels[cell] for cell in orbit.cells] for labels in (self.labels, self.goal))
        if orbit.permutations == "rotations" and not _can_rotate(held, wanted):
            return (
                f"the ring through {self.place(min(orbit.cells))} keeps its tiles in the order "
                f"{_listed(held)}, but the goal has {_listed(wanted)}"
            )
        if orbit.permutations == "even" and _is_odd(held, wanted):
            return (
                f"the parity is wrong: with the blank in its place, the {plural(len(held), 'tile')} that can "
                f"get to {self.place(orbit.cells[0])} are an odd number of swaps from the goal. "
                "Swapping any two of them mends that."
            )
        return None


def _can_rotate(held: list[str], wanted: list[str]) -> bool:
    needs = [(index, label) for index, label in enumerate(wanted) if label != ANY]
    return any(all(held[index - turn] == label for index, label in needs) for turn in range(len(held)))


def _is_odd(held: list[str], wanted: list[str]) -> bool:
    """Whether only odd permutations will do. Two equal tiles, or two wildcards, allow either kind."""
    if len(set(held)) < len(held) or wanted.count(ANY) > 1:
        return False
    home = {label: index for index, label in enumerate(wanted)}
    return bool(parity.swap_parity([home[label if label in home else ANY] for label in held]))


def _listed(labels: list[str]) -> str:
    return ", ".join(map(brief, labels[:12])) + ", ..." * (len(labels) > 12)
