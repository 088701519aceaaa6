"""Bidirectional search by BAE* (Sadhukhan 2013)."""

from __future__ import annotations

import contextlib

import numpy as np

from slidepuzzle._engines.best_first import bidirectional_kernel as k
from slidepuzzle._engines.best_first.frontier import Frontier
from slidepuzzle._engines.best_first.graph import ASKED
from slidepuzzle._engines.best_first.kernel import ASKING, FOUND, FULL, NO_LIMIT
from slidepuzzle._engines.estimates.functions import UserFunction
from slidepuzzle._engines.estimates.start import Slicer, Start, TermsFor
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.side import Side
from slidepuzzle._model.paths import Path
from slidepuzzle._runtime.options import brief
from slidepuzzle.errors import InvalidOptionError


def search_both_ways(run: Run, terms_for: TermsFor, memory_limit: int, *, consistent: bool) -> None:
    sides = Side.of(run.problem, inverse=False), Side.of(run.problem, inverse=True)
    for term in terms_for(run.problem.goal):
        if isinstance(term, UserFunction) and not term.takes_goal:
            raise InvalidOptionError(
                f"bidirectional search also estimates the way back to the start, but the heuristic "
                f"{brief(term.name)} knows only its own goal; give it two arguments, (tiles, goal)"
            )
    starts = [Start(run, terms_for, side) for side in sides]
    with contextlib.ExitStack() as stack:
        frontiers = [
            stack.enter_context(
                contextlib.closing(Frontier(start, 1.0, memory_limit, strict=True, opposite=other))
            )
            for start, other in (starts, starts[::-1])
        ]
        if starts[0].manhattan:
            _meet(starts, frontiers, consistent=consistent and all(start.admissible for start in starts))
            first, second = (
                side.path(each.path_to_goal()).letters for side, each in zip(sides, frontiers, strict=True)
            )
            starts[0].offer(first + second)
        else:
            run.offer(Path())


def _meet(starts: list[Start], frontiers: list[Frontier], *, consistent: bool) -> None:
    """Search until BAE*'s bound reaches the best meeting, which each frontier then has as its goal."""
    run, bridge = starts[0].run, _bridge(starts)
    registers, slicer = bridge.registers, Slicer(run)
    ahead, behind = (start.evaluator.terms() for start in starts)
    for frontier in frontiers:
        k.queue_root(frontier.graph)
    while True:
        status = slicer.run(
            k.search,
            (frontiers[0].graph, ahead, frontiers[1].graph, behind, bridge),
            registers[k.EXPANDED : k.GENERATED + 1],
        )
        if consistent:
            run.prove(min(registers.item(k.SHORTEST), registers.item(k.BOUND)))
        if status == FOUND:
            return
        run.check()
        if status == ASKING:
            count = frontiers[registers[k.TURN]].graph.registers.item(ASKED)
            for start, each in zip(starts, frontiers, strict=True):
                start.raise_to_functions(each.graph.asked_values[:count], each.graph.asked_labels[:count])
        elif status == FULL:
            frontiers[registers[k.TURN]].grow()


def _bridge(starts: list[Start]) -> k.Bridge:
    frames = [start.frame for start in starts]
    pairs = frames, frames[::-1]
    registers = np.zeros(k.REGISTERS, np.int64)
    registers[[k.SHORTEST, k.PARITY]] = NO_LIMIT, starts[0].manhattan % 2
    return k.Bridge(
        cells=np.array([other.cell_of[own.source] for own, other in pairs], np.int64),
        labels=np.array([other.label_of[own.tile_of] for own, other in pairs], np.int64),
        registers=registers,
    )
