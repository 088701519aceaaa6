"""Put the lines of a text together into grids, and give each the goal and weights that stand beside it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Generator, Iterable, Iterator
from typing import Any, TypeAlias

from slidepuzzle._model.cells import as_shape
from slidepuzzle._model.goals import goal_follows
from slidepuzzle._model.labels import BLANK, MAX_CELLS, WALL
from slidepuzzle._runtime.options import brief
from slidepuzzle._text import grouping, labels, names
from slidepuzzle._text.cells import Row
from slidepuzzle._text.grouping import Item
from slidepuzzle._text.items import Fault, Gap, Grid, Label, Record, Rules, Size, Title
from slidepuzzle._text.scanner import Comment
from slidepuzzle.errors import InvalidBoardError

Part: TypeAlias = Grid | Record | Label | Fault
_GOAL_TITLE = re.compile(
    rf"(?i)^\W*+(?:{names.GOAL}|solution)\W*+$|\b(?:{names.GOAL}) {names.NOUN}\b|\bgoal\b"
)
_NOT_NUMBERS = re.compile(r"[^\s0-9,;|_.\0-]")
_TITLE_OR_ROW = 'may be a title or a row; put "# " before a title, or give as_puzzle=True'
_WALL_OR_COMMENT = (
    '"#" may be a wall or begin a comment; give as_puzzle=True for a wall, or remove the comment'
)


def records_of(items: Iterable[Item], rules: Rules, first_line: int = 1) -> Iterator[Record]:
    """A text that has lines before it goes on from an earlier one, so it has no title of its own."""
    gathered = grouping.gather(_find_puzzles(items, rules), rules.shape)
    return _pair_up(_grids(gathered, rules, first_line - 1), rules)


def _find_puzzles(items: Iterable[Item], rules: Rules) -> Iterator[Item]:
    """Rows of letters and walls would pass for titles and comments. Make grids of those that are not."""
    for is_paragraph, run in itertools.groupby(items, lambda item: isinstance(item, Row | Title)):
        lines: list[Row | Title] = []
        if is_paragraph:
            length = 0
            for each in run:
                lines.append(each)  # type: ignore[arg-type]
                if (length := length + len(lines[-1].text) + 1) > labels.MAX_TEXT or len(lines) > MAX_CELLS:
                    break
            is_numbers = rules.kind != "puzzles" and _are_numbers(lines)
            if not is_numbers and len(lines) <= MAX_CELLS and (found := _puzzle_in(lines, rules)):
                yield from found
                continue
        yield from (item for item in itertools.chain(lines, run) if not isinstance(item, Comment))


def _are_numbers(lines: list[Row | Title]) -> bool:
    """Whether there are rows, all of numbers, and nothing but words beside them."""
    return any(isinstance(each, Row) for each in lines) and all(
        not _NOT_NUMBERS.search(each.text) if isinstance(each, Row) else labels.is_prose(each.text)
        for each in lines
    )


def _puzzle_in(lines: list[Row | Title], rules: Rules) -> list[Item] | None:
    """The titles and the grid of a paragraph, unless that is to be read as numbers."""
    solid = [each.text for each in lines if not isinstance(each, Comment)]
    solid = solid or [each.text for each in lines if not labels.is_prose(each.text)][-1:]
    rows = [each for each in lines if not isinstance(each, Comment) or _may_be_walled(each.text, solid)]
    texts, top = [each.text for each in rows], 0
    while (
        top + 1 < len(rows)
        and isinstance(rows[top], Title)
        and not labels.is_like(texts[top], texts[top + 1 :], in_width=False)
    ):
        top += 1
    titles: list[Item] = [each for each in rows[:top] if not isinstance(each, Comment)]
    rows, texts = rows[top:], texts[top:]
    cells = [cell for row in labels.cells_of(texts) for cell in row]
    is_grid, numbers = labels.is_grid(texts), [each for each in rows if isinstance(each, Row)]
    has_blank = any(cell <= 0 for each in numbers for cell in each.cells)
    if rules.kind == "puzzles":
        is_meant = bool(numbers) or is_grid
    elif is_grid and WALL in cells and not has_blank:
        is_meant = bool(numbers) or len(rows) > 1
    elif numbers and all(
        grouping.is_board(each, rules.shape) for each in grouping.split(numbers, rules.shape)
    ):
        hidden = "".join(text.partition(WALL)[2] for text in texts).strip("# \t,;|")
        is_doubtful = (
            WALL in cells
            and len(set(map(len, labels.cells_of(texts)))) == 1
            and hidden
            and not labels.is_prose(hidden)
        )
        return [*titles, Fault(rows[0].line, _WALL_OR_COMMENT)] if is_doubtful else None
    else:
        is_ragged = BLANK in cells and not any(map(labels.is_prose, texts))
        has_letters = labels.has_letters(cells) and len(rows) > 1
        is_meant = (is_grid and WALL in cells) or ((is_grid or is_ragged) and has_letters)
    return [*titles, Grid(rows[0].line, (), tuple(texts))] if is_meant else None


def _may_be_walled(comment: str, rows: list[str]) -> bool:
    """Whether it may be one of these rows. Among letters, so may one of the wrong length."""
    if rows and labels.has_letters(list(rows[-1])) and comment.strip("#-= ") and not labels.is_prose(comment):
        return labels.is_like(comment, rows[-1:], in_width=False)
    return bool(rows) and (labels.is_like(comment, rows[-1:]) or labels.is_like(comment, rows[-2:]))


def _grids(items: Iterable[Item | list[Row]], rules: Rules, last_line: int) -> Iterator[Part]:
    """Each grid, with the size that stands before it, and without its titles."""
    titles: list[Title] = []
    size: Size | None = None
    has_begun = last_line > 0
    for item in itertools.chain(items, [None]):
        if isinstance(item, Title):
            titles.append(item)
        if isinstance(item, Title | Gap):
            continue
        first, *others = _split(item, rules) if isinstance(item, list) else [item]
        if titles:
            first = yield from _after_titles(titles, first, last_line if has_begun else None, rules)
            titles = []
        if size and isinstance(first, Grid):
            try:
                first = first._replace(line=size.line, shape=first.shape or as_shape(size.side))
            except InvalidBoardError as error:
                first = Fault(size.line, str(error))
        elif size and not isinstance(first, Fault):
            yield Fault(size.line, f"{size.side} stands alone, and no board of that size follows")
        size = first if isinstance(first, Size) else None
        yield from (each for each in (first, *others) if isinstance(each, Part))
        has_begun |= not isinstance(first, Label | Size)
        rows = item if isinstance(item, list) else item.rows if isinstance(item, Grid) else ()
        last_line = rows[-1].line if rows else first.line if first else 0


def _after_titles(
    titles: list[Title], item: Item | None, last_line: int | None, rules: Rules
) -> Generator[Fault, None, Item | None]:
    """Titles may stand above the first grid, above one of several lines, or at the head of a paragraph."""
    is_tall = isinstance(item, Grid) and _is_tall(item)
    heads = (
        item and last_line is not None and last_line + 1 < titles[0].line and titles[-1].line + 1 == item.line
    )
    if isinstance(item, Grid) and is_tall and _may_be_row(titles[-1].text, item):
        return Fault(titles[-1].line, f"{brief(titles[-1].text.strip())} {_TITLE_OR_ROW}")
    if (
        last_line is not None
        and rules.goal is None
        and isinstance(item, Grid)
        and _GOAL_TITLE.search(titles[-1].text)
    ):
        return Fault(
            titles[-1].line,
            f'{brief(titles[-1].text.strip())} may announce a goal; write "Goal:" or "Start:"',
        )
    for line, text in titles:
        has_blank = (
            BLANK in text and re.search(r"(?<![^\W_])_|_(?![^\W_])", text) and not labels.is_prose(text)
        )
        if (
            item
            and not has_blank
            and (is_tall or heads or last_line is None or isinstance(item, Label | Size))
        ):
            rules.note(line, f"skipped {brief(text.strip())} as a title")
        else:
            yield Fault(line, f"{brief(text.strip())} is not a board")
    return item


def _is_tall(grid: Grid) -> bool:
    """Whether it stands on several lines."""
    return grid.rows[0].line < grid.rows[-1].line if grid.rows else isinstance(grid.labels, tuple)


def _split(block: list[Row], rules: Rules) -> list[Item | None]:
    """Rows with a gap between them are one grid only as a board, whose numbers vouch for that."""
    return [
        Grid(rows[0].line, rows, None if len(rows) == 1 or _is_unbroken(rows) else ())
        for rows in grouping.split(block, rules.shape)
    ]


def _is_unbroken(rows: list[Row]) -> bool:
    steps = {then.line - row.line for row, then in itertools.pairwise(rows)}
    return steps == {1} or (steps == {2} and "|" in rows[0].text)


def _may_be_row(title: str, grid: Grid) -> bool:
    """Names of columns are no row of a board: A, B, C or c1, c2, c3."""
    if grid.rows and labels.is_prose(title):
        return False
    rows = [row for row in grid.written if isinstance(row, str)]
    if not rows or not grid.rows:
        return bool(rows) and labels.is_like(title, rows, in_width=False)
    ends = [ord(name[-1]) for name in re.findall(r"\w+", title)]
    counts_up = len(ends) > 1 and all(then - one in (1, -9) for one, then in itertools.pairwise(ends))
    is_size = sorted(map(int, re.findall(r"[0-9]{1,3}", title))) == sorted(
        (len(rows), len(grid.rows[-1].cells))
    )
    return not (counts_up or is_size) and labels.is_like(title, rows)


def _pair_up(items: Iterable[Part], rules: Rules) -> Iterator[Record]:
    """A goal or weights belong to the grid before them; but where none is before, to all grids after them."""
    follows = goal_follows(rules.goal)
    held: Record | None = None
    leading: dict[str, Any] = {}
    unused: Grid | Fault | Label | None = None  # the last that leads, if no grid has come since
    doubtful: int | None = None  # the line of the only goal, if several grids are before it and none after
    starts = goals = 0

    def release() -> Iterator[Record]:
        if held and follows and held.goal is None and isinstance(held.tiles, Grid):
            yield _faulty(held.line, "no goal follows this board")
        elif held:
            yield held

    for role, item in _roles(items, follows):
        if role == "start":
            yield from release()
            assert not isinstance(item, Label)
            held = item if isinstance(item, Record) else Record(item.line, item)
            if leading:
                held = held._replace(
                    **{key: value for key, value in leading.items() if getattr(held, key) is None}
                )
            starts, unused, doubtful = starts + 1, None, None
            continue
        item = item.tiles if isinstance(item, Record) else item
        value = item.value if isinstance(item, Label) else item
        goals += role == "goal"
        if (not starts or role in leading) and not (
            role == "goal" and unused and not isinstance(unused, Label)
        ):
            leading[role], unused = value, item
        elif held and getattr(held, role) is None:
            held = held._replace(**{role: value})  # type: ignore[arg-type]
            doubtful = item.line if role == "goal" and goals == 1 < starts and rules.goal is None else None
        else:
            yield from release()
            held = _faulty(item.line, f"the board before this has its {role} already")
    yield from release()
    if doubtful:
        yield _faulty(doubtful, "one goal ends several boards; if it is for them all, put it first")
    elif isinstance(unused, Grid | Fault) and not starts:
        yield Record(unused.line, unused)  # a file that holds only a goal
    elif unused:
        yield _faulty(unused.line, "no board follows this line")


def _roles(items: Iterable[Part], follows: bool) -> Iterator[tuple[str, Part]]:
    label: Label | None = None
    is_due = False
    for item in items:
        if isinstance(item, Label) and label and "goal" in (label.role, item.role):
            yield label.role, Fault(label.line, "the label has no board after it")
        if isinstance(item, Label) and item.value is None:
            label = item
            continue
        role = item.role if isinstance(item, Label) else label.role if label else ("start", "goal")[is_due]
        yield role, item
        label, is_due = None, follows and role == "start"
    if label:
        yield label.role, Fault(label.line, "the label has no board after it")


def _faulty(line: int, message: str) -> Record:
    return Record(line, Fault(line, message))
