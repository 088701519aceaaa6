"""Say which fields of a record hold its tiles, its goal and its weights. A field is a column or a key.

The tiles are in the one place that holds a board: a field, or numbered or adjacent fields with a tile each.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from slidepuzzle._model.cells import MIN_SIDE, Shape
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import brief
from slidepuzzle._runtime.text import plural
from slidepuzzle._text import names
from slidepuzzle._text.items import Grid, Record, Rules
from slidepuzzle._text.problems import Maker, record_of
from slidepuzzle.errors import InvalidBoardError, InvalidOptionError

Place: TypeAlias = tuple[int, ...]
"""The index of a field, or of each tile's."""

FEWEST_TILES = 4
_MOST_EXTRA_COLUMNS, _MOST_LISTED = 8, 12
DIGITS = re.compile(r"[0-9]{1,9}")
_NUMBER = re.compile(r"\s*-?[0-9]{1,9}(?:[.,]0+)?\s*")
_FAILED_FORMULA = re.compile(f"#(?:{names.SPREADSHEET_ERROR})")
NO_TILE = re.compile(
    r"|id|index|no\.?|number|name|notes?|label|unnamed: 0|cost|length|moves|steps|depth|distance|optimal"
)


class Fields:
    """The names of a record's fields, with a sample of records."""

    def __init__(self, header: Sequence[str], sample: Sequence[Sequence[Any]], rules: Rules) -> None:
        self.header, self.sample, self.rules = header, sample, rules
        self.names = [fold(name) for name in header]
        answer = rules.answer_column and fold(rules.answer_column)
        self.open = [at for at, name in enumerate(self.names) if name != answer]
        """The fields that may say something of the problem."""
        self.groups = _numbered(self.names)
        quiet = {"goal": None, "weights": None, "note": Rules().note, "is_solved": False, "pieces": "tiles"}
        self._judge = Maker(rules._replace(kind="any", **quiet))  # type: ignore[arg-type]

    def named(self, column: str) -> Place:
        """The place that a name, the stem of numbered names, or a range ``first:last`` stands for."""
        name = fold(column)
        if self.names.count(name) > 1:
            raise InvalidBoardError(f"several columns are named {brief(column)}; rename all but one")
        if name in self.names:
            return (self.names.index(name),)
        for stem, place in self.groups.items():
            if name.rstrip(" _-") == stem.rstrip(" _-") or name == fold(self.name_of(place)):
                return place
        first, _, last = map(fold, name.partition(":"))
        if first in self.names and last in self.names:
            return tuple(range(self.names.index(first), self.names.index(last) + 1))
        return ()

    def name_of(self, place: Place) -> str:
        return ":".join(self.header[index].strip() for index in dict.fromkeys((place[0], place[-1])))

    def missing(self, column: str) -> InvalidBoardError:
        listed = ", ".join(map(brief, [name for name in self.header if name][:_MOST_LISTED]))
        return InvalidBoardError(
            f"no column is named {brief(column)}" + f"; the header has {listed}" * bool(listed)
        )

    def goals(self) -> list[Place]:
        """The places that are named like a goal."""
        if (column := self.rules.goal_column) is not None:
            if not self.named(column):
                raise self.missing(column)
            return [self.named(column)]
        groups = [place for stem, place in self.groups.items() if names.is_goal(stem)]
        grouped = {index for place in groups for index in place}
        return groups + [(at,) for at in self.open if names.is_goal(self.header[at]) and at not in grouped]

    def places(self, *, whole_boards: bool = True, fits: Callable[[Place], bool] = bool) -> list[Place]:
        """Every place that holds boards. ``whole_boards`` lets one field hold a board."""
        taken = {index for place in self.goals() for index in place}
        taken |= {at for at, name in enumerate(self.header) if names.is_goal(name, surely=True)}
        free = [at for at in self.open if at not in taken and not names.is_moves(self.header[at])]
        groups = [place for stem, place in self.groups.items() if stem and taken.isdisjoint(place)]
        found = [run for group in groups for run in self._runs(group)]
        if whole_boards:
            found += [(index,) for index in free if self._holds_boards(index)]
        found = list(filter(fits, found))
        if any(self._size(place) > FEWEST_TILES for place in found):  # a year can be a 2x2 board by chance
            found = [place for place in found if self._size(place) > FEWEST_TILES]
        if not found and "" not in self.groups and whole_boards:
            words = (
                at for at in free if self.names[at][:1].isalpha() and not NO_TILE.fullmatch(self.names[at])
            )
            found = self._runs(tuple(index for index in words if self.is_numeric(index, marks=True)))
        if not found:  # so that faulty boards are reported as such
            named = [(at,) for at in free if names.is_tiles(self.header[at]) and whole_boards]
            named = [
                place
                for place in named
                if any(len(str(each)) > FEWEST_TILES * (not taken) for each in self.values(place[0]))
            ]
            found = [place for place in groups + named if not self.is_grid(place)]
        return list(filter(fits, found))

    def only(self, places: list[Place]) -> Place:
        if len(places) > 1:
            options = " or ".join(f"column={brief(self.name_of(place))}" for place in places[:_MOST_LISTED])
            raise InvalidBoardError(f"several columns hold boards; choose with {options}")
        return places[0]

    def try_read(self, row: Sequence[Any], place: Place) -> Problem | None:
        try:
            return (
                self._judge.problem(tiles_at(row, place, self._judge.rules))
                if max(place) < len(row)
                else None
            )
        except (InvalidBoardError, InvalidOptionError):
            return None

    def count(self, place: Place) -> int:
        return sum(
            self.try_read(row, place) is not None
            for row in self.sample
            if len(row) > 1 or len(self.names) == 1
        )

    def values(self, index: int) -> list[Any]:
        return [row[index] for row in self.sample if index < len(row)]

    def is_numeric(self, index: int, *, marks: bool = False) -> bool:
        return any(
            _NUMBER.fullmatch(str(each)) or (marks and len(str(each)) <= 1) for each in self.values(index)
        )

    def is_grid(self, place: Place) -> bool:
        """Whether the second row brings new numbers, as the next row of one board does."""
        cells = {str(row[index]).strip() for row in self.sample[:2] for index in place if index < len(row)}
        numbers = {float(cell.replace(",", ".")) for cell in cells if _NUMBER.fullmatch(cell)}
        return len(place) > 1 and 2 * len(numbers) > 3 * len(place)

    def _size(self, place: Place) -> int:
        return next((found.tiles.size for row in self.sample if (found := self.try_read(row, place))), 0)

    def _holds_boards(self, index: int) -> bool:
        cells = (str(each).strip() for each in self.values(index))
        longest = max((len(cell) for cell in cells if not _FAILED_FORMULA.fullmatch(cell)), default=0)
        return (
            longest >= FEWEST_TILES
            and self.count((index,)) > (longest == FEWEST_TILES) * len(self.sample) // 2
        )

    def _runs(self, place: Place) -> list[Place]:
        """The runs of these fields, a tile in each, that are boards in the most rows."""
        size = math.prod(self.rules.shape) if self.rules.shape else math.isqrt(len(place)) ** 2
        if size < FEWEST_TILES or len(place) > size + _MOST_EXTRA_COLUMNS or self.is_grid(place):
            return []
        first = {str(self.sample[0][index]) for index in place if index < len(self.sample[0])}
        if size < len(place) and (
            len(self.sample[0]) <= max(place) or first >= set(map(str, range(1, len(place))))
        ):
            return []
        runs = [place[start : start + size] for start in range(len(place) - size + 1)]
        counts = list(map(self.count, runs))
        return [run for run, count in zip(runs, counts, strict=True) if 0 < count == max(counts)]


def tiles_at(
    row: Sequence[Any], place: Place, rules: Rules, line: int = 1, shape: Shape | None = None
) -> Record:
    value = joined(row, place)
    if len(place) > 1:
        if value.count(";") >= len(place) or re.search(r"[^;\s]\s++[^;\s]|[,/|]", value):
            raise InvalidBoardError("a tile's cell holds more than one whole number")
        shape = shape or rules.shape or (math.isqrt(len(place)),) * 2
        if math.prod(shape) != len(place) or min(shape) < MIN_SIDE:
            wanted = "the shape given" if rules.shape else "a square; give the shape"
            raise InvalidBoardError(f"{plural(len(place), 'column')} of tiles do not make {wanted}")
        cells = [cell.strip() or "_" for cell in value.split(";")]
        value = [cells[start : start + shape[1]] for start in range(0, len(cells), shape[1])]
    elif isinstance(value, dict) or value is None or not str(value).strip():
        raise InvalidBoardError("the board's cell is empty")
    elif isinstance(value, str | int) and not isinstance(value, bool):
        value = re.sub(r'^\s*+(?:="([0-9]+)"|([0-9]+)[.,]0+)\s*+$', r"\1\2", str(value))
        if re.fullmatch(r"[0-9][.,][0-9]+[eE]\+[0-9]+", value):
            raise InvalidBoardError(f"a spreadsheet has rounded {brief(value)}; store boards as text")
    record = record_of(value, rules, line)
    is_flat = isinstance(record.tiles, Grid) and len(record.tiles.rows) == 1 and shape
    return record._replace(tiles=record.tiles._replace(shape=shape)) if is_flat else record  # type: ignore[call-arg]


def joined(row: Sequence[Any], place: Place) -> Any:
    """A field's value, or the text of several."""
    if len(place) == 1:
        return row[place[0]]
    text = ";".join([str(row[index]) for index in place]).partition(" #")[0]
    return re.sub(r"(?<=[0-9])[.,]0++(?=;|$)", "", text) if "." in text or "," in text else text


def fold(name: str) -> str:
    return name.strip().lstrip("#").strip().casefold()


def _numbered(folded: list[str]) -> dict[str, Place]:
    """Fields whose names differ only in a number, in the order of those numbers, by what they share."""
    groups: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, name in enumerate(folded):
        if len(numbers := DIGITS.findall(name)) == 1:
            groups[DIGITS.sub("", name)].append((int(numbers[0]), index))
    return {
        stem: tuple(index for _, index in sorted(group))
        for stem, group in groups.items()
        if len(group) == len(dict(group)) >= FEWEST_TILES
    }
