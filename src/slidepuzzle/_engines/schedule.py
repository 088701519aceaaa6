"""Which engines of the table a run gets, and when.

A run that takes the best answer so far never compiles or builds. That is one with a time limit and without
``optimal=True``, or one in the background. While its engine is not ready, it runs the best that are.
"""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from slidepuzzle._engines.engine import Engine, Offer
from slidepuzzle._engines.run import Run
from slidepuzzle._engines.table import ENGINES
from slidepuzzle._model.metrics import MOVES
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime import worker
from slidepuzzle._runtime.jit.compiler import compile_side_by_side
from slidepuzzle._runtime.memory import in_memory
from slidepuzzle._runtime.options import brief
from slidepuzzle.errors import InvalidOptionError, SearchLimitError

_LEAST_PROOF = {True: Offer.SLOW_PROOF, None: Offer.QUICK_PROOF, False: Offer.INSTANT_PROOF}
# These numbers are choices. Most 15-puzzles are proven in the first try.
_FIRST_TRY_SHARE, _GOOD_SOLUTION_SHARE, _PROMISING_SHARE = 0.25, 0.4, 0.8
_TOO_SHORT_TO_COMPILE = 0.6  # seconds
_SHARE_WHILE_WORKERS_START = 0.7  # they make the caller's steps slow and uneven


class Turn(NamedTuple):
    engine: Engine
    share: float = 1.0
    """Of what is left of the limits."""


class Background(NamedTuple):
    """What a run on another thread is given."""

    spare: Run
    """Takes what lesser engines find meanwhile. With no time limit it is another run, so results repeat."""
    on_waiting: Callable[[], None]
    """Called when that has a solution, and all that is left is to wait for the worker."""


def check_optimal(optimal: bool | None) -> None:
    if optimal not in (None, True, False):
        raise InvalidOptionError(f"optimal must be True, False or None, not {brief(optimal)}")


def accepting(problem: Problem, engines: Sequence[Engine] = ENGINES) -> Iterator[tuple[Engine, Offer]]:
    """The engines that a problem may come to use, best first, with what each can do."""
    for engine in engines:
        if offer := engine.accepts(problem):
            yield engine, offer
            if engine.is_lookup:
                return


def preparations(problem: Problem, tables: str = "default") -> list[worker.Need]:
    """All that its engines can load in advance, each once."""
    engines = (engine for engine, _ in accepting(problem))
    needs = (each.prepares(problem, tables) if each.prepares else each.needs(problem) for each in engines)
    return list(dict.fromkeys(itertools.chain.from_iterable(needs)))


def best_offer(problem: Problem) -> Offer:
    return max((offer for _, offer in accepting(problem)), default=Offer.NOTHING)


def turns(
    problem: Problem,
    optimal: bool | None,
    is_limited: bool,
    engines: Sequence[Engine] = ENGINES,
    *,
    is_timed: bool = False,
) -> list[Turn]:
    """The engines to run, until one has a proof."""
    offers, least = list(accepting(problem, engines)), _LEAST_PROOF[optimal]
    good = [Turn(engine, _GOOD_SOLUTION_SHARE) for engine, offer in offers if offer == Offer.GOOD_SOLUTION]
    if not (proofs := [Turn(engine) for engine, offer in offers if offer >= least]):
        wanted = (Offer.ANYTIME_PROOF,) if optimal else (Offer.ANYTIME_PROOF, Offer.ANYTIME)
        anytime = [Turn(engine) for engine, offer in offers if offer in wanted][:1]
        may_try = is_timed and optimal is None
        tries = [Turn(each, _PROMISING_SHARE) for each, _ in offers if may_try and each.is_promising(problem)]
        return good[:1] + tries + anytime if tries else anytime
    if not is_limited:
        return proofs
    # A good solution gets a share, so that a proof that is cut short leaves one.
    tries = [Turn(engine, _FIRST_TRY_SHARE) for engine, offer in offers if offer >= Offer.QUICK_PROOF]
    return tries[:1] + good[:1] + proofs


def solve(run: Run, background: Background | None = None, engines: Sequence[Engine] = ENGINES) -> None:
    """Leave a solution in ``run``. A limit raises if there is none, or with ``optimal=True`` no proof."""
    if run.problem.is_solved():
        return run.offer(Path())
    run.waits = bool(run.optimal) or (background is None and not run.is_timed)
    plan = turns(
        run.problem, run.optimal, run.is_limited and run.best is None, engines, is_timed=run.is_timed
    )
    if not plan:
        return _solve_in_moves(run, engines)
    if run.checkpoint or run.executor:
        plan = [turn for turn in plan if turn.share != _FIRST_TRY_SHARE]  # it would only be done again
    spare = background.spare if background else run
    try:
        if background and not plan[0].engine.is_lookup:
            spare.waits, waits = False, run.waits
            _run_best_ready(spare, Offer.FIRST_SOLUTION, engines)  # a proof finds nothing until its end
            run.waits = waits
        _take_turns(run, plan, background, engines)
    except SearchLimitError as error:
        error.__traceback__ = None  # its frames hold the search's memory
        run.take(spare)
        if run.best is None:
            _run_best_ready(run, Offer.FIRST_SOLUTION, engines)
        if not run.proven and (run.optimal or run.best is None):
            raise run.limit_error(error.reason) from None
    if spare is not run:
        run.take(spare)


def _take_turns(run: Run, plan: list[Turn], background: Background | None, engines: Sequence[Engine]) -> None:
    finished: list[Engine] = []
    for index, (engine, share) in enumerate(plan):
        if engine in finished:
            continue
        if index:
            run.check()
        needs = engine.needs(run.problem)
        if run.waits and needs:
            compile_side_by_side(needs)
        elif not _loads(run, needs, engines):
            later = [need for turn in plan[index:] for need in turn.engine.needs(run.problem)]
            if not _run_lesser_engines(run, needs, later, background, engines):
                return
        if share == 1:
            engine.run(run)
        else:
            with run.within(share):
                engine.run(run)
                finished.append(engine)
        if run.proven:
            return


def _loads(run: Run, needs: Sequence[worker.Need], engines: Sequence[Engine]) -> bool:
    """Whether all are ready. Loading them is outside the limit if nothing else could give a solution."""
    if all(map(in_memory, needs)):
        return True
    is_spare = run.best is not None or _offering(run.problem, Offer.FIRST_SOLUTION, engines)
    with contextlib.nullcontext() if is_spare else run.clock.paused():
        return all(map(run.has, needs))


def _run_lesser_engines(
    run: Run,
    needs: Sequence[worker.Need],
    later: Sequence[worker.Need],
    background: Background | None,
    engines: Sequence[Engine],
) -> bool:
    """Ask the worker for what the plan needs, and work until ``needs`` are ready. Say whether to go on."""
    spare = background.spare if background else run
    with contextlib.suppress(SearchLimitError):  # first, as the workers compete for the processor
        _run_best_ready(spare, Offer.FIRST_SOLUTION, engines)
        _run_best_ready(spare, Offer.GOOD_SOLUTION, engines)
    first = _offering(run.problem, Offer.FIRST_SOLUTION, engines)[:1] if spare.best is None else []
    urgent = _request(first[0].needs(run.problem)) if first else []
    _request(later)
    requests = _request(needs)
    if spare.best is None:  # there is nothing to return, so the wait is outside the limit
        with run.clock.paused():
            run.wait_for(urgent or requests)
            if not (urgent and _run_best_ready(spare, Offer.FIRST_SOLUTION, engines)):
                return True
    if background:
        background.on_waiting()
    is_short = run.time_left < _TOO_SHORT_TO_COMPILE
    if run.is_timed:
        share = _SHARE_WHILE_WORKERS_START if is_short else 1
        with run.within(share, until=lambda: all(request.is_set() for request in requests)):
            _run_best_ready(run, Offer.ANYTIME, engines)
    if spare.proven or (is_short and not all(request.is_set() for request in requests)):
        return False
    run.wait_for(requests)
    return True


def _request(needs: Sequence[worker.Need]) -> list[threading.Event]:
    return [worker.request(need) for need in needs]


def _offering(problem: Problem, wanted: Offer, engines: Sequence[Engine]) -> list[Engine]:
    return [engine for engine, offer in accepting(problem, engines) if offer == wanted]


def _run_best_ready(run: Run, wanted: Offer, engines: Sequence[Engine]) -> bool:
    for engine in _offering(run.problem, wanted, engines):
        if all(map(run.has, engine.needs(run.problem))):
            engine.run(run)
            return True
    return False


def _solve_in_moves(run: Run, engines: Sequence[Engine]) -> None:
    """Under a metric that no engine knows, a solution in moves is still a solution. Nothing is proven."""
    if run.optimal or run.problem.metric is MOVES:
        raise InvalidOptionError(
            f"no engine can {'prove' if run.optimal else 'solve'} this in {run.problem.metric.name}"
        )
    in_moves = run.sub_run(run.problem.counting(MOVES))
    solve(in_moves, None, engines)
    assert in_moves.best is not None
    run.spend(in_moves.expanded, in_moves.generated)
    run.offer(in_moves.best)
