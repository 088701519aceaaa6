"""Solutions as animated GIFs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from slidepuzzle._drawing import style
from slidepuzzle._drawing.looks import Looks
from slidepuzzle._model.paths import Step
from slidepuzzle._model.problem import Problem
from slidepuzzle._runtime.options import as_number, brief, require_extra
from slidepuzzle.board import BoardLike, as_face
from slidepuzzle.errors import InvalidOptionError
from slidepuzzle.moves import MovesLike, Shift
from slidepuzzle.puzzle import AnyFace
from slidepuzzle.render._output import Output, writing
from slidepuzzle.render._stills import Picture
from slidepuzzle.search.solution import Solution

if TYPE_CHECKING:
    from PIL.Image import Image

    from slidepuzzle._drawing.painting import Painter

_MAX_PIXELS = 500_000_000  # over all frames: Pillow holds them in memory, at a byte a pixel
_FRAMES_A_MOVE = 4
_SHORTEST_FRAME = 2  # GIF counts in hundredths of a second, and browsers slow down anything shorter than 2
_FIRST_PAUSE, _LAST_PAUSE = 80, 200
_MAX_SECONDS_A_MOVE = 60


def gif(
    subject: Solution | BoardLike | AnyFace,
    path: Output,
    *,
    moves: MovesLike | Iterable[Shift] | None = None,
    seconds_per_move: float = 0.2,
    tile_size: int | None = None,
    picture: Picture | None = None,
    numbers: bool | None = None,
) -> None:
    """Write a looping animation of a solution, or of a board and any ``moves``, such as a game's history.

    A puzzle's ``moves`` may be shifts, as they must be with several blanks. Those of blocks name their
    labels. ``tile_size``, ``picture`` and ``numbers`` are those of :func:`image`. Tiles glide, unless the
    animation is so long that it has room for only one frame a move. ``path`` may also be an open binary file.
    """
    require_extra("PIL", "image")
    from slidepuzzle._drawing.painting import Painter

    board, shifts = _start_and_steps(subject, moves)
    if as_number("seconds_per_move", seconds_per_move, least=_SHORTEST_FRAME / 100) > _MAX_SECONDS_A_MOVE:
        raise InvalidOptionError(
            f"seconds_per_move must be {_MAX_SECONDS_A_MOVE} or less, not {brief(seconds_per_move)}"
        )
    layout = style.lay_out(board.shape, tile_size)
    painter = Painter(looks := Looks(board), layout, picture, numbers)
    width, height = looks.size(layout)
    hundredths = round(seconds_per_move * 100)
    room = _MAX_PIXELS // (width * height * max(1, len(shifts)))
    if not room:
        raise InvalidOptionError(
            f"{len(shifts):,} moves at {width}x{height} pixels are too much for a GIF; "
            "choose a smaller tile size or fewer moves"
        )
    steps = min(_FRAMES_A_MOVE, hundredths // _SHORTEST_FRAME, room)
    glide, spare = divmod(hundredths, steps)
    durations = [_FIRST_PAUSE, *([glide] * (steps - 1) + [glide + spare]) * len(shifts)]
    durations[-1] = max(durations[-1], _LAST_PAUSE)
    frames = _frames(painter, layout, shifts, steps)
    with writing(path, picture) as file:
        next(frames).save(
            file,
            "GIF",
            save_all=True,
            append_images=frames,
            duration=[10 * duration for duration in durations] if shifts else 10 * _LAST_PAUSE,
            loop=0,
            optimize=False,
        )


def _start_and_steps(subject: Any, moves: Any) -> tuple[Problem, list[Step]]:
    """An illegal move is refused here, before anything is drawn."""
    if isinstance(subject, Solution):
        subject, moves = subject.board, subject.shifts if moves is None else moves
    if moves is None:
        raise InvalidOptionError("there is nothing to animate: pass solve(board), or a board and moves=")
    start = as_face(subject)
    return start._problem, list(start._problem.replay(start._path(moves)))


def _frames(painter: Painter, layout: style.Layout, shifts: list[Step], steps: int) -> Iterator[Image]:
    """The start, then ``steps`` frames a move. They share a palette, so only what moves is redrawn."""
    reduce = painter.reducer()
    canvas, floor = reduce(painter.paint()), reduce(painter.floor())
    yield canvas.copy()
    for tile, (row, column), target in shifts:
        sprites = (painter.piece(str(tile), cell) for cell in (None, target))
        moving, resting = (sprite._replace(image=reduce(sprite.image)) for sprite in sprites)
        down, right = target[0] - row, target[1] - column
        corner = layout.corner(row, column)
        for step in range(1, steps + 1):
            moving.lift(canvas, corner, floor)
            corner = layout.corner(row + down * step / steps, column + right * step / steps)
            (resting if step == steps else moving).put(canvas, corner)
            yield canvas.copy()
