"""The textbook's algorithms, each with a heuristic of the caller's choice."""

from __future__ import annotations

import math
from collections.abc import Iterator

from slidepuzzle._engines.beams.engine import search_one_beam
from slidepuzzle._engines.beams.width import as_width
from slidepuzzle._engines.best_first.bidirectional import search_both_ways
from slidepuzzle._engines.best_first.frontier import Frontier
from slidepuzzle._engines.estimates.layout import Node
from slidepuzzle._engines.estimates.start import Start
from slidepuzzle._engines.ida.engine import NEVER_UNDO, Deepening
from slidepuzzle._engines.proof.iterations import prove_with
from slidepuzzle._engines.proof.nodes_kernel import PARTITIONS
from slidepuzzle._runtime.memory import as_memory_limit
from slidepuzzle._runtime.options import as_number
from slidepuzzle._tables.patterns.partitions import MAX_DEFAULT_CELLS
from slidepuzzle.board import BoardLike
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.heuristics.base import Compiled, Heuristic, HeuristicLike
from slidepuzzle.heuristics.default import as_heuristic
from slidepuzzle.heuristics.pattern_database import PartitionTables
from slidepuzzle.moves import Moves
from slidepuzzle.progress import ProgressCallback
from slidepuzzle.search.call import Call
from slidepuzzle.search.solution import Given, Solution


def ida_star(
    board: Given | BoardLike,
    *,
    heuristic: HeuristicLike | None = None,
    weight: float = 1.0,
    threads: int | None = None,
    textbook: bool = False,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[Given]:
    """Solve a board by iterative-deepening A*. The result is optimal if the heuristic is admissible.

    :param heuristic: one of :mod:`slidepuzzle.heuristics`, or a function of the tiles. The default is
        ``PatternDatabase()`` up to 25 cells and linear conflict above; Manhattan in textbook mode.
    :param weight: 1 or more; a node costs ``moves + weight * heuristic``, rounded down. Above 1 the search
        has one thread, and an admissible heuristic gives a solution at most that many times the shortest.
    :param threads: all cores by default. A function that is not jitted is called on one thread only.
    :param textbook: search as Korf (1985) did, for node counts that compare with the literature: one
        thread, a fixed move order, and no pruning but of the move that takes back the last.
    :param time_limit: seconds, including those for tables.
    :param node_limit: the nodes that may be expanded.
    :param progress: called with a :class:`Progress` about twenty times a second.
    :raises SearchLimitError: at a limit.
    """
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    with call as run:
        run.threads, weight = threads, as_number("weight", weight, least=1)
        if textbook and threads not in (None, 1):
            raise InvalidOptionError("textbook mode runs on one thread; leave out threads")
        chosen = as_heuristic(heuristic, run.problem.goal, table_cells=MAX_DEFAULT_CELLS, textbook=textbook)
        tables = [getattr(term, "tables", None) for term in chosen._terms(run.problem.goal)]
        partitions = tuple(each.partition for each in tables if isinstance(each, PartitionTables))
        if not textbook and weight == 1 and len(tables) == len(partitions) <= PARTITIONS:
            prove_with(run, partitions)  # the batched search overlaps their cache misses, and is faster
        else:
            Deepening(
                Start(run, chosen._terms),
                threads=run.threads,
                pruning_depth=NEVER_UNDO if textbook else None,
                textbook=textbook,
                weight=None if weight == 1 else weight,
            ).solve()
    return call.solution()


def optimal_solutions(
    board: Given | BoardLike,
    *,
    heuristic: HeuristicLike | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Iterator[Solution[Given]]:
    """Every shortest solution, once each. The search runs only as far as the iterator is advanced.

    :param heuristic: an admissible one. The default is that of :func:`a_star`; on a hard 5x5 board,
        pass ``PatternDatabase()``.
    :param time_limit: seconds from this call on. The limits cover all solutions together.
    """
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    chosen = as_heuristic(heuristic, call.run.problem.goal)
    if not chosen.admissible:
        raise InvalidOptionError(
            "this needs an admissible heuristic; if yours is, pass custom(function, admissible=True)"
        )
    return _each_solution(call, chosen)


def _each_solution(call: Call, heuristic: Heuristic) -> Iterator[Solution]:
    with call as run:
        start = Start(run, heuristic._terms)
        for directions in Deepening(start, pruning_depth=NEVER_UNDO).solutions():
            if len(directions) != run.lower_bound or not start.admissible:
                raise InvalidOptionError(f"{heuristic.name} was declared admissible, but it overestimates")
            yield Solution(call.face, Moves._of(run.frame.letters(directions)), run.lower_bound, run.stats())
            run.check()


def a_star(
    board: Given | BoardLike,
    *,
    heuristic: HeuristicLike | None = None,
    weight: float = 1.0,
    memory_limit: float | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[Given]:
    """Solve a board by A*, which keeps every board that it meets in memory.

    :param heuristic: one of :mod:`slidepuzzle.heuristics`, or a function of the tiles. The default is
        ``PatternDatabase()`` up to 16 cells and linear conflict above.
    :param weight: 1 or more; boards are taken in order of ``moves + weight * heuristic``. With an admissible
        heuristic, 1 gives an optimal solution, and more gives one at most that many times as long, sooner.
    :param memory_limit: bytes for the search's own boards; half of the machine's memory by default.
    :param time_limit: seconds, including those for tables.
    :param node_limit: the nodes that may be expanded.
    :param progress: called with a :class:`Progress` about twenty times a second.
    :raises SearchLimitError: at a limit, that of memory too.
    """
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    return _best_first(call, heuristic, as_number("weight", weight, least=1), memory_limit, strict=False)


def greedy(
    board: Given | BoardLike,
    *,
    heuristic: HeuristicLike | None = None,
    memory_limit: float | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[Given]:
    """Solve a board by always expanding the one that looks nearest the goal, and of equals the newest.

    No board is expanded twice. The solution may be of any length. The options are those of A*.
    """
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    return _best_first(call, heuristic, math.inf, memory_limit, strict=True)


def breadth_first(
    board: Given | BoardLike,
    *,
    memory_limit: float | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[Given]:
    """Solve a board optimally by expanding all boards in order of depth. The limits are those of A*."""
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    return _best_first(call, _ZERO, 1.0, memory_limit, strict=True)


def _zero(node: Node) -> int:
    return 0


_ZERO = Compiled("zero", _zero)


def _best_first(
    call: Call, heuristic: HeuristicLike | None, weight: float, memory_limit: float | None, *, strict: bool
) -> Solution:
    with call as run:
        limit = as_memory_limit(memory_limit)
        Frontier(
            Start(run, as_heuristic(heuristic, run.problem.goal)._terms), weight, limit, strict=strict
        ).solve()
    return call.solution()


def bidirectional(
    board: Given | BoardLike,
    *,
    heuristic: HeuristicLike | None = None,
    memory_limit: float | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[Given]:
    """Solve a board by searching from it and from its goal in turn. The limits are those of A*.

    BAE* stops at a shortest solution only if the heuristic is *consistent*: no move changes it by more
    than 1. So a proof is claimed only if ``heuristic.consistent`` is true. With any other, admissible
    or not, the search is the same, but the solution may be longer, and ``lower_bound`` is at most what
    the heuristic says at the two ends.

    :param heuristic: as for A*, but it also estimates the way back to ``board``, so a function must
        take ``(tiles, goal)``, and a promise of consistency must hold for every goal.
    """
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    with call as run:
        limit, chosen = as_memory_limit(memory_limit), as_heuristic(heuristic, run.problem.goal)
        search_both_ways(run, chosen._terms, limit, consistent=chosen.consistent)
    return call.solution()


def beam_search(
    board: Given | BoardLike,
    *,
    width: int = 1000,
    heuristic: HeuristicLike | None = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solution[Given]:
    """Search level by level, keeping only the ``width`` most promising boards of each.

    A wider beam takes longer in proportion, and tends to find a shorter solution. It always finds one:
    where a beam stops making progress, the board is finished a line at a time.

    :param width: the most boards in a level. It is lowered if they would not fit in about 1 GB.
        Above 100,000,000 it needs a limit, unless the board is small or nearly solved.
    :param heuristic: ranks the boards, and need not be admissible. The default is a score made for
        beams, which uses the pattern databases that are loaded, and works in stages on large boards.
    :param time_limit: seconds, not counting the one-time compile.
    :param node_limit: boards expanded.
    :param progress: called with a :class:`Progress` during long work.
    :raises SearchLimitError: at a limit. Its ``best`` is ``None``, as a beam has no solution until it ends.
    """
    call = Call(board, textbook_only=True, time_limit=time_limit, node_limit=node_limit, progress=progress)
    with call as run:
        width = as_width(run, width)
        search_one_beam(Start(run, as_heuristic(heuristic)._terms), width, heuristic is not None)
    return call.solution()
