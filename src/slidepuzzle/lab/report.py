"""The result of a comparison: shown, saved and loaded."""

from __future__ import annotations

import csv
import io
import platform
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from importlib import metadata
from typing import Any, get_type_hints

from slidepuzzle._runtime.files import format_named, replacing
from slidepuzzle._runtime.options import PathLike, as_path, as_threads, brief
from slidepuzzle._runtime.text import printable
from slidepuzzle._runtime.versioned import Fields, JsonFormat
from slidepuzzle._version import __version__
from slidepuzzle.lab.depths import DepthTable
from slidepuzzle.lab.plots import draw
from slidepuzzle.lab.rows import (
    LIMITS,
    NO_HEURISTIC,
    NO_TABLES,
    SOLVED,
    STATUSES,
    UNKNOWN,
    WRONG,
    Row,
    Summary,
    by_contender,
    summarise,
)
from slidepuzzle.lab.tabulate import Table, Tabular, tabulate

_SINCE_VERSION_2 = {"engine": UNKNOWN, "tables": UNKNOWN, "fault": ""}


def _from_version_1(saved: Fields) -> Fields:
    rows = REPORT.field(saved, "rows", list)
    return {**saved, "rows": [row | _SINCE_VERSION_2 if isinstance(row, dict) else row for row in rows]}


# The limit is a choice: some three million rows, which take several times their size in memory.
# A row has at least 13 bytes a value, so a denser file is refused before it is parsed.
REPORT: JsonFormat = JsonFormat(
    "slidepuzzle-report",
    version=2,
    noun="report",
    max_bytes=1 << 30,
    max_values=100_000,
    bytes_per_value=10,
    migrations=(_from_version_1,),
)
_FIELDS = {field.name: get_type_hints(Row)[field.name] for field in fields(Row)}
# New columns go last, for those who read the CSV by position.
_COLUMNS = (*(name for name in _FIELDS if name not in _SINCE_VERSION_2), "branching", *_SINCE_VERSION_2)


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """What :func:`compare` measured. It prints as a table of means, and shows as one in Jupyter."""

    suite: str
    """The suite's name."""
    rows: tuple[Row, ...]
    """One for each search that finished or met a limit."""
    planned: int
    """The searches that were asked for: more than there are rows, in the file of an interrupted run."""
    time_limit: float | None
    """The seconds that each search had."""
    node_limit: int | None
    """The nodes that each search could expand."""
    environment: dict[str, str]
    """The machine, and the versions of Python and the libraries."""

    def summary(self) -> list[Summary]:
        """The means of each heuristic and algorithm. ``pandas.DataFrame`` takes the list."""
        return [summarise(rows) for rows in by_contender(self.rows).values()]

    def records(self) -> list[dict[str, Any]]:
        """A dictionary for each row, with its ``branching``. ``pandas.DataFrame`` takes the list."""
        return [{name: getattr(row, name) for name in _COLUMNS} for row in self.rows]

    def by_depth(self) -> DepthTable:
        """The textbook table: mean nodes generated and effective branching factor at each solution depth.

        A board's depth is its optimal length, or else the length of the shortest solution that was found.
        """
        return DepthTable(self.suite, self.rows)

    def plot(self, axes: Sequence[Any] | None = None) -> Any:
        """Draw nodes against depth and value against true distance, and return the Matplotlib figure.

        It needs the ``plot`` extra. Depth is as in :meth:`by_depth`; if no board has one, numbers stand in.

        :param axes: two Matplotlib axes to draw on, in place of a new figure.
        """
        return draw(self.suite, self.rows, axes)

    def to_latex(self) -> str:
        """The table of means, for LaTeX with the booktabs package."""
        return self._table().latex()

    def save(self, path: PathLike) -> None:
        """Write the report in the format that the name's ending asks for.

        ``.csv`` has the rows, and ``.md`` and ``.tex`` the table of means. ``.json``, or an ending that names
        no format, has everything, for :meth:`load`.

        :raises InvalidOptionError: if the ending names another format.
        """
        ending = report_format(as_path("path", path))
        if ending in ("json", ""):
            save_json(self, path)
            return
        text = (
            self._csv()
            if ending == "csv"
            else f"{self.to_latex() if ending == 'tex' else self.to_markdown()}\n"
        )
        with replacing(path) as file:
            file.write(text.encode())

    @classmethod
    def load(cls, path: PathLike) -> Report:
        """Read a report that was saved as JSON.

        :raises FileFormatError: if the file is something else, damaged, of a later version, or over 1 GB.
        """
        return REPORT.load(path, decode)

    def _table(self) -> Table:
        title = f"{self.suite}: means for a board"
        limits = [f"{self.time_limit:g} s"] if self.time_limit is not None else []
        limits += [f"{self.node_limit:,} nodes"] if self.node_limit is not None else []
        if limits:
            title += f", with at most {' and '.join(limits)} each"
        return tabulate(title, self.summary(), list(self._notes()))

    def _notes(self) -> Iterator[str]:
        if len(self.rows) < self.planned:
            yield f"interrupted: {len(self.rows):,} of {self.planned:,} searches have run"
        if stopped := Counter(row.status for row in self.rows if row.status in LIMITS):
            yield "stopped: " + ", ".join(f"{count} ({status})" for status, count in stopped.items())
        for (heuristic, algorithm), rows in by_contender(self.rows).items():
            if wrong := [row for row in rows if row.status == WRONG]:
                yield (
                    f"wrong answers: {len(wrong):,} by {algorithm} with {heuristic}; "
                    f"on board {wrong[0].number}, {wrong[0].fault}"
                )
            tables = Counter(row.tables for row in rows if row.tables != NO_TABLES)
            if heuristic == NO_HEURISTIC and tables:
                yield f"tables of {algorithm}: " + "; ".join(f"{name} ({n:,})" for name, n in tables.items())
        if 0 < (old := sum(row.engine == UNKNOWN for row in self.rows)) < len(self.rows):
            yield f"rows from an older checkpoint, whose engine may differ: {old:,}"

    def _csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(_COLUMNS)
        writer.writerows(map(_as_cell, record.values()) for record in self.records())
        return text.getvalue()


def report_format(path: PathLike) -> str:
    return format_named(path, ("json", "csv", "md", "markdown", "tex"), "a report")


def save_json(report: Report, path: PathLike, **more: object) -> None:
    head = {name: value for name, value in vars(report).items() if name != "rows"}
    rows = [{name: getattr(row, name) for name in _FIELDS} for row in report.rows]
    REPORT.save(path, {**head, "rows": rows, **more}, decode)


def this_environment() -> dict[str, str]:
    return {
        "platform": platform.platform(),
        "processor": _processor(),
        "cores": str(as_threads(None)),
        "python": platform.python_version(),
        "slidepuzzle": __version__,
        **{library: metadata.version(library) for library in ("numpy", "numba")},
    }


def _processor() -> str:
    try:
        with open("/proc/cpuinfo", encoding="utf-8") as lines:
            return next(line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    except (OSError, StopIteration):
        return platform.processor() or platform.machine()


def _as_cell(value: object) -> object:
    """Escape a value for CSV, so that a spreadsheet does not run text as a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)


def decode(saved: Fields) -> Report:
    field = REPORT.field
    environment = field(saved, "environment", dict)
    return Report(
        suite=field(saved, "suite", str),
        rows=tuple(map(_decode_row, field(saved, "rows", list))),
        planned=field(saved, "planned", int),
        time_limit=field(saved, "time_limit", float | None),
        node_limit=field(saved, "node_limit", int | None),
        environment={name: field(environment, name, str) for name in environment},
    )


def _decode_row(saved: object) -> Row:
    row = Row(**{name: REPORT.field(saved, name, kind) for name, kind in _FIELDS.items()})
    if row.status not in STATUSES or (row.status == SOLVED) != (row.length is not None):
        raise REPORT.damaged(f"a row has the status {brief(row.status)}")
    return row
