"""Summaries as a table: plain, Markdown, LaTeX or HTML. Names stay text in each."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from slidepuzzle._runtime.text import in_columns, printable
from slidepuzzle.lab.rows import NO_HEURISTIC, Summary

_HEADER = "heuristic algorithm solved value expanded generated branching seconds length optimal"
PARTIAL_MEANS = "a mean with > has stopped searches up to their limit; one with * has only solved boards"
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[*`"}  # the first two would belong to the \\ before a row
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class Table(NamedTuple):
    title: str
    cells: list[list[str]]
    """The header, and then the body."""
    notes: list[str]
    header_rows: int = 1
    name_columns: int = 2
    """The first columns, which are aligned left."""

    def plain(self) -> str:
        cells = [[printable(cell) for cell in row] for row in self.cells]
        lines = in_columns(cells, ("<" * self.name_columns).ljust(len(cells[0]), ">"))
        return "\n".join([printable(self.title), *lines, *map(printable, self.notes)])

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"[\\|*`<\[&~$]|\b_|_\b", r"\\\g<0>", printable(text))

        cells = [[escaped(cell) for cell in row] for row in self.cells]
        header, *body = self._flat(cells)
        rule = ["---" if column < self.name_columns else "---:" for column in range(len(header))]
        table = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])
        return "\n\n".join([escaped(self.title), table, *map(escaped, self.notes)])

    def latex(self) -> str:
        def escaped(text: str) -> str:
            return printable(text).translate(_LATEX).replace("--", "-{}-")

        header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in self._flat(self.cells))
        sides = "".join("lr"[column >= self.name_columns] for column in range(len(self.cells[0])))
        return "\n".join(
            [
                r"% This needs \usepackage{booktabs}.",
                r"\begin{table}",
                r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
                rf"\caption{{{'. '.join(map(escaped, [self.title, *self.notes]))}}}",
                rf"\smallskip\makebox[\linewidth]{{\begin{{tabular}}{{{sides}}}",
                *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
                r"\end{tabular}}",
                r"\end{table}",
            ]
        )

    def html(self) -> str:
        def element(tag: str, text: str) -> str:
            return f"<{tag}>{html.escape(printable(text))}</{tag}>"

        tags = ["th"] * self.header_rows + ["td"] * (len(self.cells) - self.header_rows)
        rows = (
            "".join(element(tag, cell) for cell in row) for tag, row in zip(tags, self.cells, strict=True)
        )
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        notes = "".join(element("p", note) for note in self.notes)
        return f"<table>{element('caption', self.title)}{body}</table>{notes}"

    def _flat(self, cells: list[list[str]]) -> list[list[str]]:
        """With the header in one row."""
        header = [", ".join(filter(None, column)) for column in zip(*cells[: self.header_rows], strict=True)]
        return [header, *cells[self.header_rows :]]


class Tabular:
    """What prints as a table."""

    def _table(self) -> Table:
        raise NotImplementedError

    def to_markdown(self) -> str:
        """The table, in Markdown."""
        return self._table().markdown()

    def __repr__(self) -> str:
        return self._table().plain()

    def _repr_html_(self) -> str:
        return self._table().html()


def tabulate(title: str, summaries: Sequence[Summary], notes: list[str]) -> Table:
    if any(summary.solved < summary.boards for summary in summaries):
        notes = [*notes, PARTIAL_MEANS]
    return Table(title, [_HEADER.split(), *map(_cells, summaries)], notes)


def count_cell(summary: Summary, mean: float, digits: int = 0) -> str:
    """A mean over all searches, marked if it is only a lower bound."""
    return f"{'>' * (summary.solved < summary.boards)}{mean:,.{digits}f}"


def branching_cell(summary: Summary) -> str:
    return _solved_cell(summary, summary.branching, 3)


def _solved_cell(summary: Summary, mean: float | None, digits: int) -> str:
    """A mean over the solved boards, marked if there are others."""
    return "-" if mean is None else f"{mean:.{digits}f}{'*' * (summary.solved < summary.boards)}"


def _cells(summary: Summary) -> list[str]:
    return [
        summary.heuristic,
        summary.algorithm,
        f"{summary.solved}/{summary.boards}",
        "-" if summary.heuristic == NO_HEURISTIC else f"{summary.value:.2f}",
        count_cell(summary, summary.expanded),
        count_cell(summary, summary.generated),
        branching_cell(summary),
        count_cell(summary, summary.seconds, 4),
        _solved_cell(summary, summary.length, 2),
        _solved_cell(summary, summary.optimal_length, 2),
    ]
