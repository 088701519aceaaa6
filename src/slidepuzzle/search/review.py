"""Judge someone's moves: whether they are legal and solve the problem, and where they went wrong."""

from __future__ import annotations

import html
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Generic, cast

from slidepuzzle._answers import follow, other_convention
from slidepuzzle._drawing.plot import distance_plot
from slidepuzzle._face import Face
from slidepuzzle._model.metrics import MetricName, as_metric
from slidepuzzle._model.paths import Step
from slidepuzzle._model.solvability import require_possible
from slidepuzzle._runtime.options import as_number
from slidepuzzle._runtime.text import printable
from slidepuzzle.board import BoardLike, as_face
from slidepuzzle.moves import Convention, Shift
from slidepuzzle.search.call import solution_of
from slidepuzzle.search.distances import Distances, Way, new_run, search
from slidepuzzle.search.solution import Given, Solution, Solved

KEYS = (
    "legal",
    "solved",
    "optimal",
    "cost",
    "best_cost",
    "best_proven",
    "excess",
    "metric",
    "error",
    "error_index",
    "message",
)
COSTLY_KEYS = ("distances", "mistakes", "unjudged")


def review(
    problem: Given | Solution[Given] | BoardLike,
    answer: object,
    *,
    of: Convention = "tile",
    metric: MetricName | None = None,
    time_limit: float | None = None,
) -> Review[Given]:
    """Check an answer. It is lenient about notation and strict about rules, and a bad answer never raises.

    :param problem: whatever :func:`solve` takes; or a :class:`Solution`, whose proof is reused.
    :param answer: :ref:`moves in any form <moves>`, or a solution. Where moves are counted, a tile must be
        beside the blank; where slides are, it pushes the tiles between.
    :param of: ``"blank"`` if the directions are the blank's. It is never guessed.
    :param metric: by default that of :func:`solve`, or of the solution given as ``problem``.
    :param time_limit: seconds for :attr:`Review.best`, and as many again for the distances and mistakes. The
        one-time compile does not count. By default, a proof that may be slow is given up after 3 seconds.
    :raises UnsolvableError: if the problem cannot reach its goal.

    >>> result = review("1 2 3/4 0 5/7 8 6", "right, left, left, up")
    >>> result.solved, result.excess, result.mistakes
    (True, 2, (0,))
    """
    known = problem if isinstance(problem, Solution) else None
    name = known.metric if known and metric is None else metric
    seconds = None if time_limit is None else as_number("time_limit", time_limit)
    if isinstance(answer, Solution):
        answer = answer._answer
    return Review(known.board if known else as_face(problem), answer, of, name, seconds, known)


class Review(Generic[Solved]):
    """What :func:`review` found. Whatever takes a search is worked out when it is first asked for.

    Moves are numbered from 0, as the answer gives them: a tile that pushes a line is one, and ``R2`` is two.
    """

    board: Solved
    """The board or puzzle that was to be solved."""
    metric: MetricName
    """What is counted."""
    legal: bool
    """Whether every move can be read and made."""
    solved: bool
    """Whether the moves are legal, and end at the goal."""
    error: str | None
    """Why the first unreadable or illegal move is so."""
    error_index: int | None
    """That move's index."""
    cost: int
    """That of the moves made, up to any error."""

    def __init__(
        self,
        face: Face[Any],
        answer: object,
        of: Convention,
        metric: str | None,
        seconds: float | None,
        known: Solution | None,
    ) -> None:
        self._problem = problem = face._problem.counting(as_metric(metric))
        self.board, self.metric = cast(Solved, face), problem.metric.name
        self._seconds, self._known = seconds, known if known and known.metric == self.metric else None
        if known is None:
            require_possible(problem)
        pushes_lines = problem.metric.pushes_lines
        self._made = made = follow(problem, answer, of, pushes_lines=pushes_lines)
        self.legal = made.error is None
        self.solved = self.legal and made.end.is_solved()
        self._advice = "" if self.solved else other_convention(problem, answer, of, pushes_lines=pushes_lines)
        self.error = "there is no answer" if answer is None else made.error and made.error + self._advice
        self.error_index = None if self.legal else len(made.ends)
        self.cost = problem.cost(made.path)

    @cached_property
    def best(self) -> Solution[Solved] | None:
        """The cheapest solution known; its ``optimal`` says whether it is proven.

        None only for a :class:`Puzzle` or :class:`Blocks` that neither the answer nor a search within the
        limit has solved.
        """
        if self._known and self._known.optimal:
            return self._known
        run = new_run(self._problem)
        if self._made.end.is_solved():
            run.offer(self._made.path)
        if self._known:
            run.offer(self._known._path)
            run.prove(self._known.lower_bound)
        search(run, self._seconds, improve=True)
        return None if run.best is None else solution_of(self.board, run)

    @property
    def best_cost(self) -> int | None:
        """That of :attr:`best`."""
        return self.best.cost if self.best else None

    @property
    def best_proven(self) -> bool:
        """Whether nothing is cheaper than :attr:`best`."""
        return bool(self.best and self.best.optimal)

    @property
    def excess(self) -> int | None:
        """The cost above :attr:`best`, if the answer solves the problem. Without a proof, a lower bound."""
        return self.cost - self.best.cost if self.solved and self.best else None

    @property
    def optimal(self) -> bool | None:
        """Whether the answer is a cheapest solution. None if it is the best known, but not proven."""
        return self.excess == 0 and (self.best_proven or None)

    @property
    def distances(self) -> tuple[int | None, ...]:
        """The least cost to the goal: at the start, and after each move made. None where not proven."""
        return self._distances.costs

    @property
    def mistakes(self) -> tuple[int, ...]:
        """The indexes of the moves that are proven to lie on no cheapest way from where they were made.

        In slides or pieces, a move that goes on with the one before it is free, as it is in :attr:`cost`.
        """
        return tuple(self.better)

    @cached_property
    def better(self) -> Mapping[int, Shift | None]:
        """For each mistake, a best move, given as in :attr:`shifts`; or None if that was to stop."""
        named = -1 if self._problem.metric.pushes_lines else 0
        return {
            index: Shift._make(steps[named]) if steps else None
            for index, steps in self._judged.items()
            if steps is not None
        }

    @property
    def unjudged(self) -> tuple[int, ...]:
        """The indexes of the moves that may be mistakes or not, for want of a proof."""
        return tuple(index for index, steps in self._judged.items() if steps is None)

    @cached_property
    def shifts(self) -> tuple[Shift, ...]:
        """Each move made. For the push of a line, it is that of the last tile."""
        steps = list(self._problem.replay(self._made.path))
        return tuple(Shift._make(steps[end - 1]) for end in self._made.ends)

    @property
    def message(self) -> str:
        """The verdict in a line. It says so if the other ``of`` would have solved the problem."""
        amount = self._problem.amount(self.cost)
        if not (self.solved and (best := self.best)):
            return self.error or f"not solved after {amount}{self._advice}"
        return f"solved in {amount}{',' if best.optimal else ';'} {self._against(best)}"

    def _against(self, best: Solution[Solved]) -> str:
        if not best.optimal:
            return f"the least is from {best.lower_bound:,} to {best.cost:,}, not proven"
        return f"{self.excess:,} more than needed" if self.excess else "optimal"

    def to_dict(self, *, mistakes: bool = False) -> dict[str, Any]:
        """What ``slidepuzzle review --json`` adds to a row: plain values, for JSON or a data frame.

        :param mistakes: add ``distances``, ``mistakes`` and ``unjudged``, which take a search for most moves.
        """
        record = {key: getattr(self, key) for key in KEYS}
        return record | {key: list(getattr(self, key)) for key in COSTLY_KEYS * mistakes}

    @cached_property
    def _distances(self) -> Distances:
        best = self.best
        first = Way(best.cost, list(self._problem.replay(best._path))) if best and best.optimal else None
        return Distances(self._problem, self._made, first, self._seconds)

    @cached_property
    def _judged(self) -> dict[int, list[Step] | None]:
        return self._distances.judge()

    def __str__(self) -> str:
        return printable(self.message)

    def __repr__(self) -> str:
        state = "solved in" if self.solved else "not solved after" if self.legal else "illegal after"
        return f"<Review: {state} {self._problem.amount(self.cost)}{self._advice}>"

    def _repr_svg_(self) -> str:
        return distance_plot(self.distances, self.mistakes)

    def _repr_html_(self) -> str:
        return f"<div>{self._repr_svg_()}<p>{html.escape(str(self))}</p></div>"
