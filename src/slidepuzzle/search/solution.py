"""What a search gives back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from slidepuzzle._answers import steps_text
from slidepuzzle._face import Face
from slidepuzzle._model.cells import Cell
from slidepuzzle._model.metrics import METRICS, MOVES, MetricName
from slidepuzzle._model.paths import Path
from slidepuzzle._model.problem import Problem
from slidepuzzle._text.writing import fields_of
from slidepuzzle.board import Board
from slidepuzzle.moves import Convention, Moves, Shift
from slidepuzzle.progress import Progress as Progress  # stored pickles look for these two here
from slidepuzzle.progress import Stats as Stats

Label = TypeVar("Label")
if TYPE_CHECKING:  # ``typing`` has defaults from Python 3.13
    import typing_extensions

    Solved = typing_extensions.TypeVar("Solved", bound=Face[Any], default=Any, covariant=True)
    Given = typing_extensions.TypeVar("Given", bound=Face[Any], default=Board)
    """What a solver was given: a puzzle, or else a board in any form."""
else:
    Solved, Given = TypeVar("Solved", covariant=True), TypeVar("Given")

_MOVES_SHOWN = 500


@dataclass(frozen=True, slots=True)
class Solution(Generic[Solved]):
    """Moves that take a board or a puzzle to its goal, and how good they are known to be.

    For a type checker it is a ``Solution[Board]``, ``Solution[Puzzle]`` or ``Solution[Blocks]``.
    """

    board: Solved
    """The board or puzzle that was solved."""
    moves: Moves
    """The direction of each move. With several blanks or blocks, only :attr:`shifts` can be replayed."""
    lower_bound: int
    """No solution of this board costs less than this."""
    stats: Stats = field(compare=False)
    """The work that it took."""
    metric: MetricName = field(default="moves", repr=False)
    """What was counted: ``"moves"``, ``"slides"`` or ``"pieces"``."""
    _targets: tuple[Cell, ...] = field(default=(), repr=False)

    @property
    def _problem(self) -> Problem:
        return self.board._problem.counting(METRICS[self.metric])

    @property
    def _path(self) -> Path:
        return Path(str(self.moves), self._targets)

    @property
    def length(self) -> int:
        """The number of moves, counting every tile moved."""
        return len(self.moves)

    @property
    def optimal(self) -> bool:
        """Whether it is proven that no solution costs less."""
        return self.cost == self.lower_bound

    @property
    def cost(self) -> int:
        """What was minimised: the moves, slides or piece moves, each at its tiles' greatest weight."""
        if self.metric == MOVES.name and not self.board._problem.pieces.weights:
            return len(self.moves._letters)
        return self._problem.cost(self._path)

    @property
    def shifts(self) -> tuple[Shift, ...]:
        """Each move as its tile, the cell that it leaves and the cell that it enters. A block has one for
        each cell that it travels, with its first cell in reading order.
        """
        return tuple(map(Shift._make, self._problem.replay(self._path)))

    @property
    def tiles(self: Solution[Face[Label]]) -> tuple[Label, ...]:
        """The number or label of the tile pushed at each move."""
        return tuple(tile for tile, _, _ in self._problem.replay(self._path))

    def boards(self) -> Iterator[Solved]:
        """The boards on the way, from the start to the goal: one more than there are moves."""
        yield self.board
        problem = self.board._problem
        cells = problem.tiles.ravel().tolist()
        for _ in problem.replay(self._path, cells):
            yield self.board._on(problem.at(cells))

    @property
    def _answer(self) -> Moves | tuple[Shift, ...]:
        """What ``apply`` takes for it."""
        return self.shifts if self._targets else self.moves

    def _in_words(self, of: Convention = "tile", compact: bool = False) -> str:
        """The letters, where those are enough."""
        if not self._targets:
            return self.moves.format(of=of, compact=compact)
        return steps_text(self.board._problem, self.shifts)

    def to_dict(self, *, of: Convention = "tile", compact: bool = False) -> dict[str, Any]:
        """What ``slidepuzzle solve --json`` prints: plain values, for JSON or for a row of a data frame.

        The options are those of :meth:`Moves.format`. The ``"moves"`` of blocks are words, with their labels.
        """
        problem, cost = self.board._problem, self.cost
        shifts = self.shifts if problem.needs_shifts else ()
        moves = (
            steps_text(problem, shifts) if problem.has_blocks else self.moves.format(of=of, compact=compact)
        )
        record: dict[str, Any] = {
            "moves": moves,
            "length": len(self.moves._letters),
            "optimal": cost == self.lower_bound,
            "lower_bound": self.lower_bound,
            "of": of,
        }
        if self.metric != MOVES.name or not problem.is_numbered:
            record |= {"cost": cost, "metric": self.metric}
            if problem.needs_shifts:
                record["shifts"] = [[tile, list(source), list(target)] for tile, source, target in shifts]
        record |= fields_of(problem)
        record["expanded"], record["seconds"] = self.stats.expanded, round(self.stats.seconds, 6)
        return record

    def _repr_html_(self) -> str:
        quality = "optimal" if self.optimal else f"at least {self.lower_bound:,} are needed"
        if self.cost != self.length:
            quality = f"cost {self.cost:,} in {self.metric}, {quality}"
        shown: object = self.moves[:_MOVES_SHOWN]
        if self.board._problem.has_blocks:
            import html

            shown = html.escape(steps_text(self.board._problem, self.shifts[:_MOVES_SHOWN]))
        letters = f"{shown}{'…' * (self.length > _MOVES_SHOWN)}"
        return (
            f"<div>{self.board._repr_svg_()}"
            f"<p>{self.length:,} move{'s' * (self.length != 1)}, {quality}</p>"
            f'<p><code style="overflow-wrap: anywhere">{letters}</code></p></div>'
        )


def _restore(solution: Solution, state: list[Any]) -> None:
    """Unpickle a solution of any release. 0.2.0 had a class for slides, and kept a puzzle's shifts."""
    first, rest = state[:4], state[4:]
    if type(solution) is SlideSolution:
        rest = ["slides"]
    elif type(solution) is PuzzleSolution:
        rest = [rest[1], first[0]._problem.path(rest[0]).targets]
    if type(solution) in (SlideSolution, PuzzleSolution):
        object.__setattr__(solution, "__class__", Solution)
    for index, each in enumerate(fields(Solution)):
        object.__setattr__(
            solution, each.name, [*first, *rest][index] if index < 4 + len(rest) else each.default
        )


# Set here, as the dataclasses of early Python 3.11 replace a method of this name.
Solution.__setstate__ = _restore  # type: ignore[attr-defined]
SlideSolution, PuzzleSolution = (type(name, (Solution,), {"__slots__": ()}) for name in ("Slide", "Puzzle"))
