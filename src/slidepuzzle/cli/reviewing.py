"""Review the answers in the rows of a table, or in JSON objects."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from slidepuzzle._engines.engine import Offer
from slidepuzzle._engines.schedule import best_offer
from slidepuzzle._model.metrics import METRICS, MetricName
from slidepuzzle._runtime.options import brief
from slidepuzzle._text.fields import fold
from slidepuzzle._text.objects import flattened
from slidepuzzle.cli.solving import Work
from slidepuzzle.cli.sources import Given, Source
from slidepuzzle.cli.status import Status, describe, in_option_terms, status_of
from slidepuzzle.cli.verdicts import Summary
from slidepuzzle.errors import InvalidBoardError, PlatformError, PuzzleError
from slidepuzzle.moves import Convention
from slidepuzzle.progress import Progress
from slidepuzzle.search.many import iter_solutions
from slidepuzzle.search.review import review
from slidepuzzle.search.solution import Solution

_ROWS_A_ROUND = 2048
_NO_PROGRESS = Progress("search", 0, None, 0, 0.0, 0.0, None, None)


class Verdict(NamedTuple):
    given: Given
    record: dict[str, Any]
    """That of its review; or only an error, if the row has no problem to solve."""


@dataclasses.dataclass
class Reviewer(Work[Verdict]):
    """The options of ``review``. Where one is None, a row's field of that name may say."""

    source: Source
    answer: str
    of: Convention | None
    metric: MetricName | None
    time_limit: float | None
    mistakes: bool
    summary: Summary = dataclasses.field(default_factory=Summary)

    def run(self, boards: Iterator[Given], deliver: Callable[[Verdict], None]) -> Status:
        status = Status.SOLVED
        self._open_bar_of_many()
        try:
            while rows := [
                (given, self._options(given)) for given in itertools.islice(boards, _ROWS_A_ROUND)
            ]:
                known = self._solve_ahead(rows)
                for given, options in rows:
                    try:
                        record = self._review(given, options, known)
                    except PlatformError:
                        raise
                    except PuzzleError as error:
                        record, status = {"error": describe(error)}, max(status, status_of(error))
                        self.summary.skipped += 1
                    deliver(Verdict(given, record))
                    self.done += 1
                    self._report_many(_NO_PROGRESS)
        finally:
            self.wipe_bar()
        return status

    def own_fields(self, given: Given) -> dict[str, Any]:
        """The user's own keys, or all the cells of a table's row."""
        if self.source.table is None:
            return given.own or {}
        fields: dict[str, Any] = {}
        for name, cell in itertools.zip_longest(
            self.source.table.fields.header, given.own or (), fillvalue=""
        ):
            while name in fields:
                name += "_"
            fields[name] = cell
        return fields

    def _options(self, given: Given) -> dict[str, Any]:
        """The arguments of ``review``, which lack the answer if the row does."""
        fields = {fold(name): value for name, value in flattened(self.own_fields(given))}
        options = {"answer": fields[name]} if (name := fold(self.answer)) in fields else {}
        of, metric = (fold(str(fields.get(name))) for name in ("of", "metric"))
        options["of"] = self.of or ("blank" if of == "blank" else "tile")
        options["metric"] = self.metric or (metric if metric in METRICS else None)
        return options

    def _solve_ahead(self, rows: list[tuple[Given, dict[str, Any]]]) -> dict[object, Solution]:
        """Boards that are proven in an instant cost less side by side."""
        boards = dict.fromkeys(
            given.board
            for given, options in rows
            if not isinstance(given.board, PuzzleError)
            and options["metric"] in (None, given.board._problem.metric.name)
            and self.time_limit is None
            and best_offer(given.board._problem) >= Offer.QUICK_PROOF
        )
        found = iter_solutions(boards, progress=self._report_many)
        return {each.board: each for each in found if isinstance(each, Solution)}

    def _review(
        self, given: Given, options: Mapping[str, Any], known: dict[object, Solution]
    ) -> dict[str, Any]:
        if isinstance(given.board, PuzzleError):
            raise given.board
        if "answer" not in options:
            raise InvalidBoardError(f"there is no field {brief(self.answer)}; --answer names another")
        result = review(known.get(given.board, given.board), **options, time_limit=self.time_limit)
        if result.best and result.best.optimal:
            known[given.board] = result.best
        self.summary.add(result)
        return with_options(result.to_dict(mistakes=self.mistakes))


def with_options(record: dict[str, Any]) -> dict[str, Any]:
    return record | {
        name: in_option_terms(text) for name in ("error", "message") if 'of="' in (text := record[name] or "")
    }
