"""The table of engines, best first. ``solve``, ``prepare``, the worker, hints and the lab all go by it."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from slidepuzzle._engines import exact
from slidepuzzle._engines.beams import engine as beams
from slidepuzzle._engines.beams import numpy_engine, rooms
from slidepuzzle._engines.blocks import breadth
from slidepuzzle._engines.blocks import engine as blocks
from slidepuzzle._engines.construction import engine as construction
from slidepuzzle._engines.engine import Engine, Offer
from slidepuzzle._engines.general import engine as general
from slidepuzzle._engines.ida import engine as ida
from slidepuzzle._engines.pebbles import engine as pebbles
from slidepuzzle._engines.proof import iterations, opening
from slidepuzzle._engines.slides import colours, crossings
from slidepuzzle._model.cells import MAX_SIDE
from slidepuzzle._model.metrics import MOVES, SLIDES, Metric
from slidepuzzle._model.problem import Problem
from slidepuzzle._tables.patterns.partitions import MAX_CELLS as _PATTERN_CELLS
from slidepuzzle._tables.selection import QUICK_PROOF_CELLS as _QUICK_CELLS

_TINY_CELLS, _ALL_CELLS = 9, MAX_SIDE**2
_EITHER = MOVES, SLIDES


def _boards(metrics: tuple[Metric, ...], offers: Mapping[int, Offer]) -> Callable[[Problem], Offer]:
    """Accept textbook rules. ``offers`` has what the engine does on up to so many cells, rising."""

    def accepts(problem: Problem) -> Offer:
        if problem.is_textbook and problem.metric in metrics:
            for cells, offer in offers.items():
                if problem.tiles.size <= cells:
                    return offer
        return Offer.NOTHING

    return accepts


def _others(
    offer: Offer, fits: Callable[[Problem], bool] = lambda problem: True
) -> Callable[[Problem], Offer]:
    """Accept tiles under other rules than the textbook's."""
    return lambda problem: (
        offer
        if not (problem.is_textbook or problem.has_blocks) and problem.metric in _EITHER and fits(problem)
        else Offer.NOTHING
    )


_BY_PATTERNS = _boards((MOVES,), {_QUICK_CELLS: Offer.QUICK_PROOF, _PATTERN_CELLS: Offer.SLOW_PROOF})
_ANYTIME, _GOOD, _FIRST = (
    _boards(_EITHER, {_ALL_CELLS: offer})
    for offer in (Offer.ANYTIME, Offer.GOOD_SOLUTION, Offer.FIRST_SOLUTION)
)

ENGINES: tuple[Engine, ...] = (
    Engine(
        "table of all boards",
        _boards((MOVES,), {_TINY_CELLS: Offer.INSTANT_PROOF}),
        exact.look_up,
        prepares=exact.prepares,
        run_many=exact.look_up_many,
        is_lookup=True,
        is_distributable=True,
    ),
    Engine(
        "opening under pattern databases",
        _BY_PATTERNS,
        opening.search,
        opening.needs,
        opening.prepares,
        run_many=opening.search_many,
        is_promising=iterations.is_promising,
        is_distributable=True,
    ),
    Engine(
        "IDA* under pattern databases",
        _BY_PATTERNS,
        iterations.prove,
        iterations.needs,
        iterations.prepares,
        is_promising=iterations.is_promising,
        is_distributable=True,
    ),
    Engine(
        "IDA* under linear conflict",
        _boards((MOVES,), {_PATTERN_CELLS: Offer.NOTHING, _ALL_CELLS: Offer.SLOW_PROOF}),
        ida.prove_by_conflicts,
    ),
    Engine(
        "IDA* under colour tables",
        _boards((SLIDES,), {_TINY_CELLS: Offer.INSTANT_PROOF, _QUICK_CELLS: Offer.QUICK_PROOF}),
        colours.prove,
        colours.needs,
        colours.prepares,
    ),
    Engine(
        "IDA* under crossings",
        _boards((SLIDES,), {_ALL_CELLS: Offer.SLOW_PROOF}),
        crossings.prove,
        crossings.needs,
    ),
    Engine("widening beams", _ANYTIME, beams.improve, beams.needs, beams.prepares),
    Engine("narrow beams", _GOOD, beams.search_briefly, beams.needs),
    Engine(
        "widening beams in rooms",
        _others(Offer.ANYTIME, rooms.is_far),
        rooms.improve,
        rooms.needs,
        rooms.prepares,
    ),
    Engine("search by levels", _others(Offer.ANYTIME_PROOF), general.search, general.needs, general.prepares),
    Engine("search of blocks", blocks.accepts, blocks.search, blocks.needs, run_many=breadth.search_many),
    Engine("widening beams in NumPy", _ANYTIME, numpy_engine.improve, construction.needs),
    Engine("narrow beam in NumPy", _GOOD, numpy_engine.search_briefly, construction.needs),
    Engine("construction", _FIRST, construction.construct_solution, construction.needs),
    Engine(
        "construction by ears and swaps",
        _others(Offer.FIRST_SOLUTION, pebbles.fits),
        pebbles.construct_solution,
    ),
)
