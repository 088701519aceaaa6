"""The table that ``-o`` writes: the user's columns and rows, with the results beside them."""

from __future__ import annotations

import itertools
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence

from slidepuzzle._model.metrics import MOVES
from slidepuzzle._runtime.files import ending_of
from slidepuzzle._runtime.text import plural
from slidepuzzle._text.fields import fold
from slidepuzzle._text.names import is_weights
from slidepuzzle._text.puzzles import puzzle_text
from slidepuzzle._text.source import checked
from slidepuzzle._text.writing import goal_text, tiles_text
from slidepuzzle.cli.sheet import Sheet, as_text
from slidepuzzle.cli.solving import Outcome, Result, Solver, Work
from slidepuzzle.cli.sources import Given, Source
from slidepuzzle.cli.status import Status, complain, describe
from slidepuzzle.errors import InvalidOptionError, PuzzleError
from slidepuzzle.moves import Convention

_PLAIN_COLUMNS = ["line", "input", "board", "goal"]
_WEIGHTS = re.compile(
    r"""(?:weight|costs|cost(?=\w*"\s*+:\s*+(?:{|"[^"]*=)))\w*"?\s*+[:=]\s*+["{\s]*+[^\s}"]""", re.IGNORECASE
)
_BLOCKS = re.compile(r'blocks"?\s*+[:=]|aa(?:[a-z.]{17}|(?<=[a-z.]{19}))', re.IGNORECASE)  # or a red car


def write_solutions(
    path: str, sources: list[Source], solver: Solver, of: Convention, compact: bool, has_cost: bool
) -> Status:
    has_cost = has_cost or solver.metric not in (None, MOVES.name) or any(map(_may_cost_more, sources))
    names = ["length", *["cost"] * has_cost, "moves", "optimal", "error"]
    return write(path, sources, solver, names, lambda outcome: _answers(outcome, of, compact, has_cost))


def write(
    path: str,
    sources: list[Source],
    work: Work[Result],
    names: list[str],
    cells: Callable[[Result], list[object]],
) -> Status:
    """Work and write row by row, so that whatever ends the work, the rows that are done stay.

    ``names`` are those of the added columns, of which the last is for errors.
    """
    layout, inputs, errors = _Layout(sources, names), _Inputs(sources), 0
    sheet = Sheet(path, delimiter_for(path, sources), layout.header, _code_page(sources))

    def add_skipped() -> None:
        for row in inputs.take_skipped():
            sheet.add([*map(as_text, layout.place(*row)), *[""] * len(names)])

    def add(result: Result) -> None:
        nonlocal errors
        add_skipped()
        sheet.add([*map(as_text, layout.place(*inputs.take())), *(added := cells(result))])
        errors += bool(added[-1])

    work.share_done, work.on_progress = inputs.share_done, lambda: sheet.flush_and_tell(work.wipe_bar)
    with sheet:
        status = work.run(inputs.boards(), add)
        add_skipped()
    note = f"; {errors} with an error, in the column {layout.header[-1]}" if errors else ""
    complain(f"wrote {plural(sheet.rows, 'row')} to {'standard output' if path == '-' else path}{note}")
    return status


class _Inputs:
    """The boards of all sources, and for each that is not yet answered, the cells that it came with."""

    def __init__(self, sources: list[Source]) -> None:
        self._sources = sources
        self._starts = [0, *itertools.accumulate(source.text.text.count("\n") + 1 for source in sources)]
        self._waiting: deque[tuple[int, Given, Sequence[str]]] = deque()
        self._line = 0

    def boards(self) -> Iterator[Given]:
        for index, source in enumerate(self._sources):
            for given, cells in _rows(source):
                self._waiting.append((index, given, cells))
                if not given.is_skipped:
                    yield given

    def take(self) -> tuple[int, Sequence[str]]:
        """The source's index and the cells of the next board to be answered."""
        index, given, cells = self._waiting.popleft()
        self._line = self._starts[index] + (given.line or 1)
        return index, cells

    def take_skipped(self) -> Iterator[tuple[int, Sequence[str]]]:
        while self._waiting and self._waiting[0][1].is_skipped:
            yield self.take()

    def share_done(self) -> float:
        return self._line / self._starts[-1]


class _Layout:
    """The output's columns. Sources share those of the same name, and an added name yields to the user's."""

    def __init__(self, sources: list[Source], answers: list[str]) -> None:
        columns: dict[tuple[str, int], int] = {}
        self._sources = sources
        self._places: list[list[int]] = []
        for source in sources:
            seen: Counter[str] = Counter()
            self._places.append([])
            for name in source.table.fields.header if source.table else _PLAIN_COLUMNS:
                seen[name] += 1
                self._places[-1].append(columns.setdefault((name, seen[name]), len(columns)))
        self._width = len(columns)
        self.header = [name for name, _ in columns]
        for name in ["source"] * (len(sources) > 1) + answers:
            taken = {other.strip().casefold() for other in self.header}
            names = itertools.chain([name], map(f"{name}_{{}}".format, itertools.count(2)))
            self.header.append(next(free for free in names if free.strip().casefold() not in taken))

    def place(self, index: int, cells: Sequence[str]) -> Sequence[str]:
        """A source's row under the header. Cells past its last column are joined to that one."""
        places, source = self._places[index], self._sources[index]
        if source.table and len(cells) > len(places):
            last = len(places) - 1
            cells = [*cells[:last], source.table.delimiter.join(cells[last:])]
        if len(self._sources) == 1:
            return cells
        row = [""] * self._width
        for place, cell in zip(places, cells, strict=True):
            row[place] = cell
        return [*row, source.name or ""]


def _rows(source: Source) -> Iterator[tuple[Given, Sequence[str]]]:
    """Each board with its cells. Outside a table, they are its line, its text as given, and its reading."""
    if source.table:
        yield from ((given, given.own) for given in source.boards)
        return
    lines = checked(source.text.text).split("\n")
    for given, following in itertools.pairwise(itertools.chain(source.boards, [None])):
        if given:
            start = (given.line or 1) - 1
            end = max(start + 1, following.line - 1) if following and following.line else len(lines)
            text = "\n".join(lines[start:end]).strip("\n")
            yield given, (str(start + 1), text, *_reading(given))


def _reading(given: Given) -> tuple[str, str]:
    if isinstance(given.board, PuzzleError):
        return "", ""
    problem = given.board._problem
    line = problem.pieces.are_cars and puzzle_text(problem)  # unlike rows, it says that they are cars
    return line or tiles_text(problem), goal_text(problem)


def _answers(outcome: Outcome, of: Convention, compact: bool, has_cost: bool) -> list[object]:
    _, solution, error = outcome
    message = "" if error is None else as_text(describe(error))
    if solution is None:
        return [*[""] * (3 + has_cost), message]
    moves = as_text(solution._in_words(of, compact))
    return [solution.length, *([solution.cost] if has_cost else ()), moves, solution.optimal, message]


def delimiter_for(path: str, sources: Sequence[Source] = ()) -> str:
    """Semicolons stay, as a spreadsheet that writes them also expects them."""
    if ending_of(path) in ("tsv", "tab"):
        return "\t"
    return ";" if sources and sources[0].table and sources[0].table.delimiter == ";" else ","


def _may_cost_more(source: Source) -> bool:
    """Whether it may hold weights or blocks, whose cost is not their length."""
    names = source.table.fields.header if source.table else ()
    has_pairs = any(mark in source.text.text for mark in "={")
    is_named = any(is_weights(name, surely=not has_pairs) or fold(name) == "blocks" for name in names)
    return is_named or any(each.search(source.text.text) for each in (_WEIGHTS, _BLOCKS))


def _code_page(sources: list[Source]) -> str | None:
    """A code page is only a guess. Written back in it, the user's text has the bytes that it came with."""
    pages = {source.text.code_page for source in sources if not source.text.text.isascii()}
    if len(pages) > 1:
        raise InvalidOptionError(
            "the inputs are in different encodings; give --encoding, or solve them apart"
        )
    return pages.pop() if pages else None
