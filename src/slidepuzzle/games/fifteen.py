"""The sliding-tile game, on a board of any shape, on a puzzle or on blocks."""

from __future__ import annotations

import contextlib
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, cast, overload

from slidepuzzle._drawing.text import picture_of
from slidepuzzle._model import paths
from slidepuzzle._model.cells import Cell, ShapeLike
from slidepuzzle._model.goals import GoalLike
from slidepuzzle._model.metrics import MOVES, MetricName, as_metric
from slidepuzzle._runtime.options import PathLike, RngLike, as_count, as_number, is_integer
from slidepuzzle._runtime.versioned import Fields
from slidepuzzle.blocks import Blocks
from slidepuzzle.board import Board, BoardLike, as_face
from slidepuzzle.errors import FileFormatError, IllegalMoveError, InvalidOptionError, PuzzleError
from slidepuzzle.games import _starts
from slidepuzzle.games._game import Game, as_direction, is_direction, warn_of_wrong_kind
from slidepuzzle.games._plan import Effort, Plan
from slidepuzzle.games._saved import (
    OWN_KEYS,
    RECORD,
    SAVED_GAME,
    check_extra,
    longest_plan,
    read_start,
    start_fields,
)
from slidepuzzle.games._tiles import Push, Tiles
from slidepuzzle.grid import _as_cell
from slidepuzzle.moves import Move, Moves, MovesLike, Shift
from slidepuzzle.puzzle import AnyFace, Puzzle
from slidepuzzle.search.background import solve_in_background
from slidepuzzle.search.review import Review, review
from slidepuzzle.search.solution import Solution

__all__ = ["Fifteen"]

if TYPE_CHECKING:  # defaults make a bare ``Fifteen`` a game on a board; ``typing`` has them from Python 3.13
    from typing_extensions import TypeVar

    State = TypeVar("State", bound=Board | Puzzle | Blocks, default=Board)
    WithLabels = TypeVar("WithLabels", Puzzle, Blocks)
    Tile = TypeVar("Tile", default=int)
    Path = TypeVar("Path", bound=Sequence[Any], default=Moves)
else:
    State, Tile, Path = map(typing.TypeVar, ("State", "Tile", "Path"))

Shifts: TypeAlias = tuple[Shift, ...]
OnPuzzle: TypeAlias = "Fifteen[Puzzle, Shift, Shifts]"
AnyFifteen: TypeAlias = "Fifteen[Any, Any, Any]"


class Fifteen(Game[Push], Generic[State, Tile, Path]):
    """A game in progress: a board, a puzzle or blocks, its history, and a plan for hints.

    Where a game on a board gives a tile's number, the others give a :class:`~slidepuzzle.Shift`, and
    for :class:`~slidepuzzle.Moves` a tuple of shifts. A block moves by one cell at a time.

    :param board: a :class:`~slidepuzzle.Board`, its text or rows, a :class:`~slidepuzzle.Puzzle` or
        :class:`~slidepuzzle.Blocks`. It need not be solvable.
    :param plan: a solution of the board, or its moves. Hints follow it, and its cost is the :attr:`par`.
    :param metric: what hints, :attr:`par` and :attr:`cost` count, as in :func:`~slidepuzzle.solve`.

    >>> game = Fifteen([[1, 2, 3], [4, 5, 6], [0, 7, 8]])
    >>> game.move(2), game.move(8), game.move_count, game.won
    (False, True, 2, True)
    """

    _solver = staticmethod(solve_in_background)

    @overload
    def __init__(
        self: Fifteen[WithLabels, Shift, Shifts],
        board: WithLabels,
        *,
        plan: Solution | Iterable[Shift] | MovesLike | None = None,
        metric: MetricName | None = None,
    ) -> None: ...

    @overload
    def __init__(
        self: Fifteen[Board, int, Moves],
        board: BoardLike,
        *,
        plan: Solution | MovesLike | None = None,
        metric: MetricName | None = None,
    ) -> None: ...

    def __init__(self, board: Any, *, plan: Any = None, metric: MetricName | None = None) -> None:
        super().__init__()
        self._tiles = Tiles(as_face(board), as_metric(metric))
        self._move_count = 0
        self._last_made: Sequence[int] = ()
        self._plan, self._route = Plan(self._tiles, self._solver), Plan(self._tiles, self._solver)
        """The route leads back over the history, and then by the start's plan: hints never cost more."""
        self._start_plan: paths.Path | None = None
        self._par: int | None = None
        self._par_proven = self._is_hinted = False
        self._hint_count = self._undo_count = 0
        self._extra: dict[str, Any] = {}
        if plan is not None:
            self._begin_with(plan)

    def _begin_with(self, moves: object) -> None:
        if isinstance(moves, Solution):
            self._begin_with(moves._answer)
            self._par_proven = moves.optimal and moves._problem == self._tiles.start
            return
        plan = self.start._path(moves)
        if len(plan.letters) > (most := longest_plan(self.start)):
            raise InvalidOptionError(
                f"a plan for this board has at most {most:,} moves, not {len(plan.letters):,}"
            )
        if not self._tiles.start.after(plan).is_solved():
            raise InvalidOptionError("the plan does not lead from the board to its goal")
        self._plan, self._route = Plan(self._tiles, self._solver, plan), Plan(self._tiles, self._solver, plan)
        self._start_plan, self._par = plan, self._plan.cost

    @overload
    @classmethod
    def shuffled(
        cls,
        shape: WithLabels,
        *,
        distance: int | None = None,
        rng: RngLike = None,
        metric: MetricName | None = None,
    ) -> Fifteen[WithLabels, Shift, Shifts]: ...

    @overload
    @classmethod
    def shuffled(
        cls,
        shape: ShapeLike = 4,
        *,
        distance: int | None = None,
        goal: GoalLike = None,
        rng: RngLike = None,
        metric: MetricName | None = None,
    ) -> Self: ...

    @classmethod
    def shuffled(
        cls,
        shape: ShapeLike | Puzzle | Blocks = 4,
        *,
        distance: int | None = None,
        goal: GoalLike = None,
        rng: RngLike = None,
        metric: MetricName | None = None,
    ) -> AnyFifteen:
        """A game from a random board that is solvable and not yet solved.

        :param shape: a side, (rows, columns), or a puzzle or blocks whose pieces are to be shuffled.
        :param distance: a level of difficulty: exactly this many moves, by :func:`slidepuzzle.scramble`.
            The game then has a shortest solution as its plan, and in moves the distance as its :attr:`par`.
            For the others it is the cost in the metric, by :func:`slidepuzzle.levels`.
        :param rng: a seed or a generator. ``datetime.date.today()`` gives a daily puzzle.
        """
        as_metric(metric)
        start, plan = _starts.shuffled(shape, distance, goal, rng, metric)
        game = cls._from_start(start, metric)
        if plan is not None:
            game._begin_with(plan)
        return game

    @classmethod
    def _from_start(cls, start: AnyFace, metric: MetricName | None = None) -> Self:
        """A subclass may take nothing but a board, so only a metric that is not the default is passed."""
        make: Callable[..., Self] = cls
        return make(start) if metric in (None, start._problem.metric.name) else make(start, metric=metric)

    @classmethod
    def descending(cls, shape: ShapeLike = 4) -> Self:
        """The classic start: tiles from the largest down, with 1 and 2 swapped if that is unsolvable."""
        return cls._from_start(_starts.descending(shape))

    @classmethod
    def loyd(cls) -> Self:
        """Sam Loyd's 14-15 puzzle. It can be played but not won, and asking for a hint says why."""
        return cls._from_start(_starts.loyd())

    @property
    def start(self) -> State:
        """The board or puzzle before the first move."""
        return cast(State, self._tiles.first)

    @property
    def board(self) -> State:
        """The board or puzzle as it is now."""
        return cast(State, self._tiles.face)

    @property
    def metric(self) -> MetricName:
        """What hints, :attr:`par` and :attr:`cost` count: ``"moves"``, ``"slides"`` or ``"pieces"``."""
        return self._tiles.start.metric.name

    @property
    def move_count(self) -> int:
        """The tiles moved. Sliding a line counts each of its tiles."""
        return self._move_count

    @property
    def cost(self) -> int:
        """The player's score, counted as a solution's cost is: in the :attr:`metric`, and with weights."""
        start = self._tiles.start
        return self._move_count if start.counts_moves else start.cost(self._path_made())

    @property
    def par(self) -> int | None:
        """The cost of the plan that the game began with, or None if it began without one."""
        return self._par

    @property
    def par_proven(self) -> bool:
        """Whether nothing can beat :attr:`par`. It takes a plan that came with its proof."""
        return self._par_proven

    @property
    def hint_count(self) -> int:
        """The hints, steps and solutions given. Asking again before the next move does not count."""
        return self._hint_count

    @property
    def undo_count(self) -> int:
        """The undos, of which a restart is one."""
        return self._undo_count

    def undo(self) -> bool:
        """Take back the last action, and its cost. Return whether there was one."""
        self._undo_count += bool(self._done)
        return super().undo()

    def restart(self) -> None:
        """Undo every action, so that ``redo`` replays the game."""
        count = self._undo_count + bool(self._done)
        super().restart()
        self._undo_count = count

    def review(self, *, time_limit: float | None = None) -> Review[State]:
        """The :func:`~slidepuzzle.review` of the :attr:`history`."""
        return cast(
            "Review[State]", review(self.start, self.history, metric=self.metric, time_limit=time_limit)
        )

    @property
    def extra(self) -> dict[str, Any]:
        """Your own keys, such as a player's name. They are saved with the game, so values must suit JSON."""
        return self._extra

    @property
    def history(self) -> Path:
        """The moves that lead from :attr:`start` to :attr:`board`."""
        return cast(Path, self._tiles.shown(self._path_made(), from_start=True))

    def _path_made(self) -> paths.Path:
        return self._tiles.path([code for push in self._done for code in push.codes])

    @property
    def last_shifts(self) -> tuple[Shift, ...]:
        """Which tiles went where in the last legal move, step, undo or redo; nearest the blank first."""
        return tuple(map(self._tiles.shift_made, self._last_made))

    @property
    def won(self) -> bool:
        """Whether the board is at its goal."""
        return self._tiles.is_solved()

    def legal_moves(self) -> tuple[Tile, ...]:
        """The tiles that :meth:`move` accepts: those in line with a blank, in reading order.

        Among blocks, it is each step that one can take.
        """
        return tuple(self._tiles.name(push[-1]) for push in self._tiles.all_pushes())

    def move(self, tile: int | Move | str | Cell | Shift) -> bool:
        """Push a tile, and any between it and the blank, towards the blank. Return whether that was legal.

        :param tile: its number or label, its :class:`~slidepuzzle.Shift`, its cell as in :meth:`move_cell`,
            or its direction as in :meth:`move_direction`. Text that is both a label and a direction is the
            label. A block also takes a step in words: ``"A left"``. Anything else moves nothing and, unless
            it is None, gets a warning.
        :raises IllegalMoveError: if that fits several moves of a puzzle. A shift never does.
        """
        if type(tile) is int or self._tiles.names_tile(tile):
            if (push := self._tiles.push_tile(tile)) is not None:
                self._do(push)
            return push is not None
        if is_direction(tile):
            return self.move_direction(tile)
        if isinstance(tile, tuple) and len(tile) == 2 and all(map(is_integer, tile)):
            return self.move_cell(tile)
        warn_of_wrong_kind(tile, self._tiles.move_forms)
        return False

    def move_cell(self, cell: Cell) -> bool:
        """:meth:`move` the tile at (row, column). A cell off the board is an illegal move."""
        push = self._tiles.push_cell(_as_cell(cell))
        return push is not None and self.move(push.tile)

    def move_direction(self, direction: Move | str) -> bool:
        """:meth:`move` the one tile that can travel this way: ``Move.UP``, ``"U"`` or ``"up"``, and so on."""
        push = self._tiles.push_direction(as_direction(direction))
        return push is not None and self.move(push.tile)

    def hint(
        self,
        *,
        wait: bool = True,
        slide: bool = False,
        time_limit: float | None = None,
        node_limit: int | None = None,
    ) -> Tile | None:
        """The tile to move next, or None if the game is won. Following hints always wins.

        A solver runs if the game has no plan yet, and for the first hint after the player has left the plan.

        :param wait: if false, the solver runs on another thread and the answer is None until it has
            finished: ask again on each frame.
        :param slide: where the next moves go the same way, name the last of their tiles, which pushes
            the whole line. A game that counts slides always does.
        :param time_limit: the seconds that the solver has, if one runs. Less may give a longer way.
        :param node_limit: the same, counted in boards expanded.
        :raises UnsolvableError: with the reason, if the board cannot reach its goal.
        :raises SearchLimitError: if no rule shows a puzzle to be solvable, and no search does in its limits.
        """
        if not self._renew_plan(time_limit, node_limit, wait=wait):
            return None
        return cast(Tile, self._plan.next_tile(slide=slide or self._tiles.start.metric.pushes_lines))

    def _renew_plan(
        self, time_limit: float | None, node_limit: int | None, *, wait: bool, final: bool = False
    ) -> bool:
        """Whether there is a move to hint at. If so, that counts as a hint."""
        effort: Effort = {"metric": self.metric}
        if time_limit is not None:
            effort["time_limit"] = as_number("time_limit", time_limit)
        if node_limit is not None:
            effort["node_limit"] = as_count("node_limit", node_limit, least=0)
        if self.won:
            return False
        self._plan.adopt_if_cheaper(self._route)
        self._plan.renew(effort, wait=wait, final=final)
        if self._plan.ready and not self._is_hinted:
            self._hint_count, self._is_hinted = self._hint_count + 1, True
        return self._plan.ready

    def step(
        self,
        *,
        wait: bool = True,
        slide: bool = False,
        time_limit: float | None = None,
        node_limit: int | None = None,
    ) -> Tile | None:
        """Move the tile that :meth:`hint` names, and return it. If that is None, nothing moves."""
        tile: Any = self.hint(wait=wait, slide=slide, time_limit=time_limit, node_limit=node_limit)
        return tile if tile is not None and self.move(tile) else None

    def solution(self, *, time_limit: float | None = None, node_limit: int | None = None) -> Path:
        """All the moves that hints will give from here. Like :meth:`hint`, it may solve, or raise."""
        moves = self._plan.moves if self._renew_plan(time_limit, node_limit, wait=True, final=True) else None
        return cast(Path, self._tiles.shown(moves or paths.Path(), from_start=False))

    def to_json(self) -> str:
        """The game as versioned JSON, with its history, what can be redone, its plan and its extra keys."""
        return SAVED_GAME.encode(self._fields())

    @classmethod
    def from_json(cls, text: str | bytes) -> AnyFifteen:
        """The game that :meth:`to_json` wrote.

        :raises FileFormatError: if the text is something else, damaged, or of a later version.
        """
        return cls._from_fields(SAVED_GAME.decode(text))

    def save(self, path: PathLike) -> None:
        """Write :meth:`to_json` to a file. If that fails, an earlier file is left as it was."""
        SAVED_GAME.save(path, self._fields())

    @classmethod
    def load(cls, path: PathLike) -> AnyFifteen:
        """Read a file that :meth:`save` wrote. It may hold a game on a board, a puzzle or blocks."""
        return SAVED_GAME.load(path, cls._from_fields)

    def _fields(self) -> Fields:
        """What is saved. The plan is part of it, so that hints cannot cycle across saves and loads."""
        check_extra(self._extra)
        tiles, plan, start_plan = self._tiles, self._plan.moves, self._start_plan
        return {
            **start_fields(tiles.start),
            **({} if tiles.start.metric is MOVES else {"metric": self.metric}),
            "history": [tiles.stored(push.tile) for push in self._done],
            "redo": [tiles.stored(push.tile) for push in reversed(self._undone)],
            "plan": plan and tiles.stored(tiles.shown(plan, from_start=False)),
            "detour": self._plan.detour,
            "start_plan": start_plan and tiles.stored(tiles.shown(start_plan, from_start=True)),
            RECORD: {"hints": self._hint_count, "undos": self._undo_count, "par_proven": self._par_proven},
            **self._extra,
        }

    @classmethod
    def _from_fields(cls, fields: Fields) -> Self:
        """Replay a saved game, which checks each of its actions."""
        field, damaged = SAVED_GAME.field, SAVED_GAME.damaged
        history, redo = field(fields, "history", list), field(fields, "redo", list)
        detour = field(fields, "detour", int)
        try:
            game = cls._from_start(read_start(fields), fields.get("metric", "moves"))
            tiles = game._tiles
            plan = tiles.read_moves(fields, "plan", longest_plan(game.start, len(history) + len(redo)))
            if (start_plan := tiles.read_moves(fields, "start_plan", longest_plan(game.start))) is not None:
                game._begin_with(start_plan)
        except FileFormatError:
            raise
        except PuzzleError as error:
            raise damaged(str(error)) from None
        if detour > len(plan or ()):
            raise damaged(f"'detour' is {detour}, which does not fit the plan")
        for number, stored in enumerate(history + redo, 1):
            if not ((push := tiles.push_stored(stored)) and game.move(push.tile)):
                raise damaged(f"action {number} is not a legal move")
        for _ in redo:
            game.undo()
        path = None if plan is None else _solving_path(game.board, plan)
        game._plan, game._last_made = Plan(tiles, game._solver, path, detour), ()
        record = field(fields, RECORD, dict)
        game._hint_count, game._undo_count = field(record, "hints", int), field(record, "undos", int)
        game._par_proven = field(record, "par_proven", bool) and game._par is not None
        game._extra.update({key: value for key, value in fields.items() if key not in OWN_KEYS})
        return game

    def _apply(self, action: Push) -> None:
        self._make(action.codes)
        self._move_count += len(action.codes)

    def _revert(self, action: Push) -> None:
        self._make([self._tiles.opposite(step) for step in reversed(action.codes)])
        self._move_count -= len(action.codes)

    def _make(self, steps: Sequence[int]) -> None:
        self._last_made, self._is_hinted = steps, False
        self._tiles.make(steps)
        self._plan.follow(steps)
        self._route.follow(steps)

    def __reduce__(self) -> tuple[Callable[[str], AnyFifteen], tuple[str]]:
        return self.from_json, (self.to_json(),)  # a copy shares no list and no running solver

    def __str__(self) -> str:
        return picture_of(self._tiles.problem)

    def __repr__(self) -> str:
        rows, columns = self.start.shape
        return f"<{type(self).__name__} {rows}x{columns}: {self._score()}>"

    def _repr_html_(self) -> str:
        return f"<div>{self.board._repr_svg_()}<p>{self._score()}</p></div>"

    def _score(self) -> str:
        return f"{'won in ' * self.won}{self._tiles.start.amount(self.cost)}{self._par_words(', ')}"

    def _par_words(self, before: str) -> str:
        return (
            "" if self.par is None else f"{before}par {self.par:,}{' (not proven)' * (not self._par_proven)}"
        )


def _solving_path(board: AnyFace, moves: Sequence[Any]) -> paths.Path:
    with contextlib.suppress(IllegalMoveError):
        if board._problem.after(path := board._path(moves)).is_solved():
            return path
    raise SAVED_GAME.damaged("its plan does not lead to the goal")
