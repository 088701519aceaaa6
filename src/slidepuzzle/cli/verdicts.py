"""What ``review`` prints: one answer move by move, and the summary of many."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from slidepuzzle._runtime.text import in_columns, plural, printable
from slidepuzzle.moves import Convention, Shift
from slidepuzzle.search.review import Review


def move_by_move(review: Review, of: Convention) -> Iterator[str]:
    left = ["?" if distance is None else str(distance) for distance in review.distances]
    rows = [["", "move", "left", ""], ["", "", left[0], ""]]
    for index, shift in enumerate(review.shifts):
        mark = f"mistake: {_advice(review, index, of)}" if index in review.better else ""
        rows.append([str(index + 1), _move(review, shift, of), left[index + 1], mark])
    yield from in_columns(rows, "><><")
    yield f"{review}; {count_of_mistakes(review)}"


def mistake(review: Review, index: int) -> str:
    return f"{_move(review, review.shifts[index], 'tile')}: {_advice(review, index, 'tile')}"


def count_of_mistakes(review: Review) -> str:
    unjudged = len(review.unjudged)
    return plural(len(review.mistakes), "mistake") + f" proven, {plural(unjudged, 'move')} not judged" * bool(
        unjudged
    )


def _advice(review: Review, index: int, of: Convention) -> str:
    better = review.better[index]
    return "it was solved already" if better is None else f"{_move(review, better, of)} is better"


def _move(review: Review, shift: Shift, of: Convention) -> str:
    tile = printable(str(shift.tile))
    if review._problem.has_blocks:
        return f"{tile} {shift.move.name.lower()}"
    if review._problem.needs_shifts:
        tile += " at ({},{})".format(*shift.source)
    elif of == "blank":
        return f"blank {shift.move.inverse().name.lower()} ({tile})"
    return f"{tile} {shift.move.name.lower()}"


class Summary:
    """Counts by the proven distance of each problem."""

    def __init__(self) -> None:
        self._counts: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
        self.skipped = 0
        """Rows without a problem to solve."""

    def add(self, review: Review) -> None:
        counts = self._counts[review.best_cost if review.best_proven else None]
        counts["answers"] += 1
        counts["solved"] += review.solved
        counts["optimal"] += bool(review.optimal)
        counts["illegal"] += not review.legal
        counts["excess"] += review.excess or 0

    def lines(self) -> Iterator[str]:
        groups = [
            (str(each), self._counts[each])
            for each in sorted(each for each in self._counts if each is not None)
        ]
        groups += [("unproven", self._counts[None])] if None in self._counts else []
        names = ["answers", "solved", "optimal", "illegal"]
        rows = [["distance", *names, "mean excess"]]
        for name, counts in [*groups, ("all", sum(self._counts.values(), Counter[str]()))]:
            is_bound = name in ("unproven", "all") and self._counts.get(None, Counter())["solved"]
            mean = (
                f"{'>=' * bool(is_bound)}{counts['excess'] / counts['solved']:.2f}"
                if counts["solved"]
                else "-"
            )
            rows.append([name, *(str(counts[each]) for each in names), mean])
        yield from in_columns(rows, ">>>>>>")
        if self.skipped:
            yield f"{plural(self.skipped, 'row')} could not be reviewed"
