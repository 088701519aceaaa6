"""Read the problem in a table's row or a JSON object, with the rules that its other fields state."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import Any

from slidepuzzle._model.cells import MAX_SIDE, MIN_SIDE, Shape
from slidepuzzle._model.goals import as_goal, goal_name, shared_goal
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import brief
from slidepuzzle._text import names
from slidepuzzle._text.cells import MARKS
from slidepuzzle._text.fields import DIGITS, FEWEST_TILES, Fields, Place, joined, tiles_at
from slidepuzzle._text.items import Rules
from slidepuzzle._text.outlines import Outlines
from slidepuzzle._text.problems import Maker, written_goal
from slidepuzzle.errors import InvalidBoardError

_NO_CELL = str.maketrans("", "", " \t\r\n,;|/[]()'\"")
_SCALAR = re.compile(r"-?[0-9]{0,3}(?:[.,][0-9]*)?|true|false|yes|no|none|nan|n/a", re.IGNORECASE)
_UNREAD = dict.fromkeys(("walls", "obstacles"), 'write them as "#" among the tiles') | {
    "blank": 'give blank="..."'
}
_TRUTHS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0", ""), False)
_ROWS, _COLUMNS = ("rows", "n_rows", "height", "h"), ("columns", "cols", "n_cols", "width", "w")
_SIDES = (*_ROWS, *_COLUMNS, "shape", "size", "dims", "dimensions")


class RowReader:
    """Reads a table's rows, or JSON objects with the same keys, once the place of their tiles is known."""

    def __init__(self, fields: Fields, place: Place, maker: Maker, *, declares: bool = False) -> None:
        self._fields, self.place, self._maker, self._declares = fields, place, maker, declares
        rules, indexes = maker.rules, [at for at in fields.open if at not in place]
        self._goals = [each for each in fields.goals() if each != place]
        self._weights = [at for at in indexes if names.is_weights(fields.header[at])]
        self._sides = [at for at in indexes if fields.names[at] in _SIDES]
        self._rules = [at for at in indexes if fields.names[at] in _UNREAD]
        self._cars = [at for at in indexes if fields.names[at] == "cars"]
        self._has_blocks = fields.names[place[0]] == "blocks" and bool(self._goals)
        self._outlines = Outlines()
        self._sure = {each for each in self._goals if names.is_goal(fields.name_of(each), surely=True)}
        self._sure |= {each for each in self._goals if len(each) > 1 or rules.goal_column is not None}
        self._has_ten_digits = list("0123456789") in (sorted(str(each)) for each in fields.values(place[0]))
        self.used = set(place)
        """The fields that are no longer the user's own: the tiles, and the last record's goal and weights."""
        for other in fields.places() if rules.column is not None and rules.goal is None else ():
            if set(other).isdisjoint(place):
                self._pass_over(other)

    def _pass_over(self, other: Place) -> None:
        fields, name = self._fields, brief(self._fields.name_of(other))
        settle = f"if it has the goals, give goal_column={name}"
        theirs, ours = ({fields.try_read(row, at) for row in fields.sample} for at in (other, self.place))
        if len(theirs) == 1 < len(ours) and not self._goals:
            raise InvalidBoardError(f'{name} never changes; {settle}, and if not, goal="standard"')
        fields.rules.note(None, f"{name} holds boards too, and is not used; {settle}")

    def read(self, row: Sequence[Any], line: int) -> Problem:
        text, maker = str(joined(row, self.place)), self._maker
        if self._has_ten_digits and not maker.rules.shape and sorted(text.strip()) == list("123456789"):
            raise _lost_zero(text.strip())  # it would pass for a 3x3 board
        goals, weights = self._rules_of(row, text) if self._goals or self._weights else ({}, {})
        context = repr([row[at] for at in self._sides]) if self._sides else ""
        is_simple = len(goals) < 2 and not (weights or self._rules or self._has_blocks)
        wanted = str(*goals.values()) if is_simple and maker.goal is None else ""
        if is_simple and (tiles := self._outlines.tiles(text, context)) is not None:
            shape = tiles.shape[0], tiles.shape[1]
            if not wanted or goal_name(wanted):
                return Problem(
                    tiles, as_goal(wanted, shape) if wanted else maker.board_goal(maker.goal, shape)
                )
            if (target := self._outlines.tiles(wanted, "goal")) is not None and target.shape == shape:
                return Problem(tiles, shared_goal(target))
        problem = self._parse(row, line, goals, weights)
        if problem.is_numbered:
            self._outlines.learn(text, problem.tiles, context)
            self._outlines.learn(wanted, problem.goal.tiles, "goal")
        return problem

    def _rules_of(self, row: Sequence[Any], tiles: str) -> tuple[dict[Place, Any], dict[int, Any]]:
        """The row's goals and weights, by their places."""
        goals = {each: joined(row, each) for each in self._goals if self._is_goal(row, each, tiles)}
        weights = {at: row[at] for at in self._weights if _are_weights(row[at], self._fields.header[at])}
        self.used = {*self.place, *weights, *itertools.chain(*goals)}
        return goals, weights

    def _parse(
        self, row: Sequence[Any], line: int, goals: dict[Place, Any], weights: dict[Any, Any]
    ) -> Problem:
        rules, header = self._maker.rules, self._fields.header
        record = tiles_at(row, self.place, rules, line, self._shape(row))
        if len(goals) + (record.goal is not None) > 1 and rules.goal is None:
            options = " or ".join(f"goal_column={brief(self._fields.name_of(place))}" for place in goals)
            raise InvalidBoardError(f"there are several goals; choose with {options}")
        if len(weights) > 1:
            raise InvalidBoardError("several columns are named like weights; rename all but one")
        for goal in goals.values():
            record = record._replace(
                goal=written_goal(goal if isinstance(goal, list) else str(goal), rules, line)
            )
        record = record._replace(
            weights=next(iter(weights.values()), record.weights), is_puzzle=self._declares
        )
        if self._has_blocks and record.pieces == "tiles":
            self.used.update(self._cars)
            are_cars = any(_is_true(row[at], header[at]) for at in self._cars)
            record = record._replace(pieces="cars" if are_cars else "blocks")
        try:
            problem = self._maker.problem(record)
        except InvalidBoardError:
            digits = str(joined(row, self.place)).strip()
            if len(digits) > FEWEST_TILES and sorted(digits) == list("123456789"[: len(digits)]):
                raise _lost_zero(digits) from None
            raise
        for at in self._rules:
            if not _agrees(row[at], name := self._fields.names[at], problem, rules):
                raise InvalidBoardError(f"{brief(header[at])} may change the problem; {_UNREAD[name]}")
        return problem

    def _shape(self, row: Sequence[Any]) -> Shape | None:
        """What the other fields say that a flat list's shape is."""
        rows = columns = 0
        for at in self._sides:
            name, numbers = self._fields.names[at], list(map(int, DIGITS.findall(str(row[at]))))
            if len(numbers) == 1 and name in (*_ROWS, *_COLUMNS):
                rows, columns = (numbers[0], columns) if name in _ROWS else (rows, numbers[0])
            elif len(numbers) == 2 and "." not in str(row[at]):
                rows, columns = numbers
        cells = len(DIGITS.findall(str(joined(row, self.place)))) if rows or columns else 0
        rows, columns = rows or cells // max(columns, 1), columns or cells // max(rows, 1)
        return (rows, columns) if MIN_SIDE <= min(rows, columns) <= max(rows, columns) <= MAX_SIDE else None

    def _is_goal(self, row: Sequence[Any], place: Place, tiles: str) -> bool:
        """Under a name such as ``end``, only what looks like the tiles is a goal."""
        value, name = joined(row, place), self._fields.names[place[0]]
        text = "" if value is None else str(value).strip().strip(";")
        if not text or (_SCALAR.fullmatch(text) and name != "goal"):
            return False
        if place in self._sure or goal_name(text):
            return True
        own, theirs = (len(each.translate(_NO_CELL)) for each in (text, tiles))
        if 2 * own < theirs or (names.is_moves(name) and not re.search(r"/|\[\[", text)):
            return False
        found = self._fields.try_read(row, place)
        return bool(found and found.tiles.size > FEWEST_TILES) or (
            abs(own - theirs) <= 1 and not names.DATE.match(text) and not names.is_moves(name)
        )


def _are_weights(value: Any, name: str) -> bool:
    text = str(value or "").strip()
    return "=" in text or "{" in text or (not _SCALAR.fullmatch(text) and names.is_weights(name, surely=True))


def _is_true(value: Any, name: str) -> bool:
    if (text := str(value or "").strip().lower()) not in _TRUTHS:
        raise InvalidBoardError(f"{brief(name)} must be true or false, not {brief(value)}")
    return _TRUTHS[text]


def _agrees(value: Any, name: str, problem: Problem, rules: Rules) -> bool:
    """Whether a field about walls or the blank says nothing new. It may give the blank's mark or place."""
    if name != "blank":
        return value in (None, "", [], "[]", 0, "0") or bool((problem.tiles < 0).any())
    (row, column), numbers = problem.blanks[0], list(map(int, DIGITS.findall(str(value))))
    index = row * problem.shape[1] + column
    return (
        rules.blank is not None
        or str(value).strip() in MARKS
        or numbers in ([], [0], [index], [index + 1], [row, column], [column, row], [row + 1, column + 1])
    )


def _lost_zero(digits: str) -> InvalidBoardError:
    return InvalidBoardError(
        f"{digits} has no blank; if a spreadsheet dropped its leading zero, write 0{digits} as text"
    )
