"""The textbook table: nodes and effective branching factor by solution depth."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from slidepuzzle.lab.rows import Row, Summary, by_contender, depths_of, summarise
from slidepuzzle.lab.tabulate import PARTIAL_MEANS, Table, Tabular, branching_cell, count_cell


class DepthTable(Tabular):
    """What :meth:`Report.by_depth` gives. It prints as a table, and shows as one in Jupyter."""

    def __init__(self, suite: str, rows: Sequence[Row]) -> None:
        self._suite, self._rows, self._depths = suite, rows, depths_of(rows)
        groups: dict[int, list[Row]] = {}
        for row in rows:
            if row.number in self._depths:
                groups.setdefault(self._depths[row.number], []).append(row)
        self._means: dict[int, dict[tuple[str, str], Summary]] = {
            depth: {contender: summarise(own) for contender, own in by_contender(groups[depth]).items()}
            for depth in sorted(groups)
        }

    def records(self) -> list[dict[str, Any]]:
        """The ``depth`` and the fields of a :class:`Summary`, for each depth, heuristic and algorithm."""
        return [
            {"depth": depth} | {name: getattr(summary, name) for name in Summary.__dataclass_fields__}
            for depth, means in self._means.items()
            for summary in means.values()
        ]

    def _table(self) -> Table:
        contenders = list(by_contender(self._rows))
        names = [list(each) for each in zip(*contenders, strict=True)]
        shared = [each[0] for each in names if len(set(each)) == 1]
        header = [["", "", *each * 2] for each in names if len(set(each)) > 1]
        header.append(["depth", "boards", *["generated"] * len(contenders), *["branching"] * len(contenders)])
        body = []
        for depth, means in self._means.items():
            line = [means.get(contender) for contender in contenders]
            body.append(
                [str(depth), str(max(summary.boards for summary in means.values()))]
                + [count_cell(summary, summary.generated) if summary else "-" for summary in line]
                + [branching_cell(summary) if summary else "-" for summary in line]
            )
        title = f"{', '.join([self._suite, *shared])}: means by solution depth"
        return Table(title, header + body, self._notes(), header_rows=len(header), name_columns=0)

    def _notes(self) -> list[str]:
        notes = []
        if unproven := {row.number for row in self._rows if row.optimal_length is None} & self._depths.keys():
            notes.append(f"boards whose depth is only that of the shortest solution found: {len(unproven):,}")
        if unsolved := {row.number for row in self._rows} - self._depths.keys():
            notes.append(f"boards left out, as their depth is unknown: {len(unsolved):,}")
        if any(each.solved < each.boards for means in self._means.values() for each in means.values()):
            notes.append(PARTIAL_MEANS)
        return notes
