"""The algorithms as a comparison runs them: on one thread, and in one way for every kind of heuristic.

The public searches take the quickest way that a heuristic allows, which changes their node counts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from slidepuzzle._engines import schedule
from slidepuzzle._engines.best_first.frontier import Frontier
from slidepuzzle._engines.estimates.functions import UserFunction
from slidepuzzle._engines.estimates.start import Start
from slidepuzzle._engines.ida.engine import Deepening
from slidepuzzle._runtime.checks import no_check
from slidepuzzle._runtime.memory import as_memory_limit
from slidepuzzle._runtime.options import as_count, as_number, brief
from slidepuzzle._tables.patterns.partitions import sizes
from slidepuzzle.board import Board, goal_of
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.heuristics.base import Heuristic
from slidepuzzle.lab.rows import NO_TABLES, UNKNOWN
from slidepuzzle.search.algorithms import a_star, beam_search, bidirectional, breadth_first, greedy, ida_star
from slidepuzzle.search.call import Call
from slidepuzzle.search.solution import Solution
from slidepuzzle.search.solve import solve, solve_call

Algorithm: TypeAlias = Callable[..., Solution]
TUNED, CUSTOM = "solve", "custom"
NAMES = (
    "ida_star[:WEIGHT], textbook, a_star[:WEIGHT], batched_a_star[:WEIGHT], greedy, bidirectional, "
    "beam_search[:WIDTH], bfs, solve, solve:optimal"
)
_BY_NAME: dict[str, Algorithm] = {
    "ida_star": ida_star,
    "textbook": partial(ida_star, textbook=True),
    "greedy": greedy,
    "bidirectional": bidirectional,
    "beam_search": beam_search,
    "bfs": breadth_first,
    "solve": solve,
    "solve:optimal": partial(solve, optimal=True),
}
_RUN_AS_THEY_ARE: list[tuple[Algorithm, str]] = [
    (greedy, "greedy"),
    (bidirectional, "BAE*"),
    (beam_search, "beam"),
    (breadth_first, "breadth-first"),
]


@dataclass(frozen=True, slots=True)
class Searcher:
    """The code that runs an algorithm."""

    name: str
    """A row's ``engine``."""
    search: Algorithm
    takes_heuristic: bool = True


def as_searcher(algorithm: str | Algorithm) -> Searcher:
    if callable(algorithm):
        return _searcher_of(algorithm)
    try:
        function = _function_named(str(algorithm))
    except InvalidOptionError:
        raise
    except ValueError:  # of a weight or a width
        function = None
    if function is None:
        raise InvalidOptionError(f"unknown algorithm {brief(algorithm)}; use one of {NAMES}")
    return _searcher_of(function)


def _function_named(name: str) -> Algorithm | None:
    match name.split(":"):
        case ["ida_star", weight]:
            return partial(ida_star, weight=_as_weight(weight))
        case ["a_star" | "batched_a_star" as kind, *weights] if len(weights) <= 1:
            return partial(_repeatable_a_star, weight=_as_weight(*weights), batched=kind != "a_star")
        case ["beam_search", width]:
            return partial(beam_search, width=as_count("the width", int(width)))
    return _BY_NAME.get(name)


def _as_weight(text: str = "1") -> float:
    return as_number("the weight", float(text), least=1)


def _searcher_of(algorithm: Algorithm) -> Searcher:
    """The library's own searches, bare or under ``partial``, run as they do when they are named."""
    function, options = algorithm, {}
    if isinstance(algorithm, partial) and not algorithm.args:
        function = algorithm.func
        options = {name: value for name, value in algorithm.keywords.items() if name != "threads"}
    if function is ida_star:
        if options.pop("textbook", False):
            return Searcher("textbook IDA*", partial(ida_star, textbook=True, **options))
        return Searcher(
            "weighted IDA*" if "weight" in options else "IDA*", partial(_ordered_ida_star, **options)
        )
    if function is a_star or function is _repeatable_a_star:
        return Searcher(
            "batched A*" if options.get("batched") else "A*", partial(_repeatable_a_star, **options)
        )
    if function is solve:
        if other := options.keys() - {"optimal", "time_limit", "node_limit"}:
            raise InvalidOptionError(f"in a comparison, solve takes optimal= only, not {min(other)}=")
        return Searcher(TUNED, partial(_solve_on_one_thread, **options), takes_heuristic=False)
    name = next((name for known, name in _RUN_AS_THEY_ARE if known is function), CUSTOM)
    return Searcher(name, algorithm, takes_heuristic=function is not breadth_first)


def algorithm_name(algorithm: str | Algorithm) -> str:
    if isinstance(algorithm, partial):
        options = ", ".join(f"{name}={value!r}" for name, value in algorithm.keywords.items())
        return f"{algorithm_name(algorithm.func)}({options})"
    return getattr(algorithm, "__name__", str(algorithm))


def _ordered_ida_star(
    board: Board, *, heuristic: Heuristic, weight: float | None = None, **limits: Any
) -> Solution:
    """IDA* a node at a time, in a fixed move order, with the automaton that prunes duplicates."""
    call = Call(board, **limits)
    with call as run:
        weight = None if weight is None else as_number("weight", weight, least=1)
        Deepening(Start(run, heuristic._terms), weight=weight).solve()
    return call.solution()


def _repeatable_a_star(
    board: Board,
    *,
    heuristic: Heuristic,
    weight: float = 1.0,
    memory_limit: float | None = None,
    batched: bool = False,
    **limits: Any,
) -> Solution:
    """With ``batched``, every heuristic gets the large batches that suit a neural network; else none."""
    call = Call(board, **limits)
    with call as run:
        start = Start(run, heuristic._terms)
        start.evaluator.batched = batched
        Frontier(
            start, as_number("weight", weight, least=1), as_memory_limit(memory_limit), repeatable=True
        ).solve()
    return call.solution()


def _solve_on_one_thread(board: Board, *, tables_used: dict[object, None], **options: Any) -> Solution:
    call = Call(board, **options)
    call.run.tables_used = tables_used
    return solve_call(call, call.run.optimal, 1)


def load_needs(board: Board) -> None:
    """Under a time limit, ``solve`` would run lesser engines in place of those that are not ready."""
    for engine, _ in schedule.accepting(board._problem):
        for need in engine.needs(board._problem):
            need.load(no_check)


def tables_of(heuristic: Heuristic, board: Board) -> str:
    """What a heuristic looks up, such as ``"pdb 6-6-3 (2 lookups)"``."""
    names: Counter[str] = Counter()
    for term in heuristic._terms(goal_of(board)):
        if isinstance(term, UserFunction):
            names[UNKNOWN] = 1
        elif partition := getattr(term.tables, "partition", None):
            names[f"{term.name.replace('partition', 'pdb')} {sizes(partition)}"] += 1
        elif term.tables:
            names[term.name] += 1
    return ", ".join(name + f" ({n} lookups)" * (n > 1) for name, n in names.items()) or NO_TABLES
